"""A pass that a worker shares gives the same result as one process does."""

import pytest
from msgspec.structs import replace

from combatlog.model.events import Rolled
from combatlog.storage.integrity import verify_file
from projections.audit_worker import start_player_audit
from projections.player_audit import build_player_audit
from tests.storage.logs import flip_bit, forge_step, verify_log


@pytest.fixture
def breached_fight(table, monkeypatch):
    """Record 5 has a roll, and action 6 a breach. The log counts as large enough for a worker."""
    for module in ("combatlog.storage.integrity", "projections.audit_worker"):
        monkeypatch.setattr(f"{module}.is_worth_forking", lambda _: True)
    fight = table("frontline")
    attack = "Aki attack Ogre hit=9 evade=1 damage=1"
    for line in ("pc Aki hp=90", "foe Ogre hp=90", "start first=pc", "roll 2d6", attack, attack):
        fight.session.execute_line(line)
    return fight


def forge_faces(step):
    events = tuple(replace(each, faces=(7, 7)) if type(each) is Rolled else each for each in step.action.events)
    return replace(step, action=replace(step.action, events=events))


@pytest.mark.parametrize(
    ("damage_log", "damaged_record"),
    [
        (lambda path: None, None),
        (lambda path: forge_step(path, 5, forge_faces), 5),
        (lambda path: flip_bit(path, 6), 6),
        (lambda path: (forge_step(path, 5, forge_faces), flip_bit(path, 6)), 5),
    ],
    ids=["intact", "forged dice", "flipped bit", "both"],
)
def test_verify_finds_the_same_first_problem_with_a_worker(breached_fight, damage_log, damaged_record):
    damage_log(breached_fight.path)
    result = verify_file(str(breached_fight.path))
    assert (result, result.record) == (verify_log(breached_fight.path), damaged_record)


def test_the_audit_of_a_worker_is_used_only_for_the_log_that_it_read(breached_fight):
    session = breached_fight.session
    with start_player_audit(str(breached_fight.path)) as find_findings:
        findings = find_findings(session.view)
        assert findings == build_player_audit(session.view).findings != []
        session.execute_line("undo")
        assert find_findings(session.view) == []
