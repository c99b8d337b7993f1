import re
from pathlib import Path
from random import Random

import pytest

from tests.storage.logs import verify_log

FIGHTS = Path(__file__).with_name("fights")
CASES = [
    case for path in sorted(FIGHTS.glob("*.case")) for case in re.split(r"(?m)^case ", path.read_text("utf-8"))[1:]
]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.partition("\n")[0])
def test_a_worked_fight_gives_its_figures_and_reopens_whole(table, monkeypatch, case):
    monkeypatch.setattr("os.urandom", Random(0).randbytes)  # the log's secret, and therefore its dice
    heading, _, script = case.partition("\n")
    fight = table(heading.partition(":")[0])
    fight.session.load_directory = str(FIGHTS)
    fight.run_script(script + "\nswitch main")
    live = fight.battle
    fight.reopen_log()
    assert fight.battle == live
    assert verify_log(fight.path).intact
