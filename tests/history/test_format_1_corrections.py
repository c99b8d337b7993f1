"""Actions that were stored without intents."""

import shutil
from pathlib import Path

import pytest
from msgspec.structs import replace

from combatlog.application.session import Session
from tests.storage.logs import verify_log

FROZEN = Path(__file__).parent.parent / "frozen"


def get_units(session):
    return [replace(unit, skills=()) for unit in session.view.battle.units.values()]


@pytest.mark.parametrize("game", ["frontline", "loghorizon"])
def test_a_format_1_log_is_corrected_and_restored(game, tmp_path):
    path = shutil.copy(FROZEN / f"{game}.combatlog", tmp_path)
    with Session.open(path) as session:
        expected_units, actions = get_units(session), session.view.get_actions()
        inserted = session.execute_line(f"insert #{actions[0].number} effect unused at=round-end heal").subject
        assert get_units(session) == expected_units
        session.execute_line(f"drop #{inserted}")
        assert get_units(session) == expected_units
        assert [action.void for action in session.view.get_actions()] == [action.void for action in actions]
    assert verify_log(path).intact
