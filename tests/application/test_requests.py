"""Typed requests get the same checks as lines."""

import msgspec
import pytest

from combatlog.application.session import CHECKPOINT_INTERVAL
from combatlog.errors import Conflict, MissingRoll, Refused
from combatlog.parser.requests import Request

SETUP = "pc Aki 20; foe Gob*2 10\nstart first=pc"
ATTACK = {"type": "act", "unit": "aki", "verb": "attack", "targets": ["gob1"]}
ROLLS = {"rolls": {"hit": {"total": 12}, "damage": {"total": 4}}, "evade": {"gob1": {"total": 8}}}


def decode_record(*commands):
    return msgspec.convert({"type": "record", "commands": commands}, Request)


def test_a_decoded_request_is_stored_with_its_line(table):
    fight = table("frontline", SETUP)
    action = fight.session.execute_request(decode_record(ATTACK | ROLLS, {"type": "next"})).action
    assert action.text == "Aki attack Gob1 hit=12 evade=8 damage=4; next"
    fight.run_script("expect Gob1 hp=6\nexpect side=foe")


@pytest.mark.parametrize(
    "command",
    [
        ATTACK | ROLLS | {"unit": "nobody"},
        ATTACK | ROLLS | {"verb": "explode"},
        ATTACK | ROLLS | {"kind": "magic; end"},
        ATTACK | {"rolls": {"hit": {"formula": "2d"}, "damage": {"total": -4}}},
        {"type": "hp", "does": "lose", "targets": ["aki"], "amount": {"total": 10**12}},
        {"type": "hp", "does": "lose", "targets": [], "amount": {}},
        {"type": "hp", "does": "lose", "targets": ["aki"], "amount": {"formula": "1; lose Gob1 9"}},
        {"type": "note", "text": "two\nlines"},
        {"type": "option", "options": {"ties": "nobody"}},
        {"type": "post", "chat": 1, "speaker": "Aki", "text": "hello"},
    ],
)
def test_an_invalid_decoded_command_is_refused(table, command):
    fight = table("frontline", SETUP)
    with pytest.raises(Refused):
        fight.session.execute_request(decode_record(command))
    assert fight.session.view.timeline.version == 3


def test_a_request_for_an_older_version_is_a_conflict(table):
    session = table("frontline", SETUP).session
    session.execute_request(decode_record({"type": "next"}), expected_version=3)
    with pytest.raises(Conflict):
        session.execute_request(decode_record({"type": "next"}), expected_version=3)


@pytest.mark.parametrize(
    ("line", "answers", "stored"),
    [
        ("1>11", ["12", "8", "4"], "Aki attack Gob1 hit=12 evade=8 damage=4"),
        ("1>11", ["12/8 4"], "Aki attack Gob1 hit=12 evade=8 damage=4"),
        ("1>11,12 hit=12 damage=1 !", ["8", "9"], "Aki attack Gob1,Gob2 hit=12 evade=8,9 damage=1 !"),
        (
            "1>11 5/8; 1>12 9/8; next",
            ["3"],
            "Aki attack Gob1 hit=5 evade=8; Aki attack Gob2 hit=9 evade=8 damage=3; next",
        ),
        ("insert #2 1>11 9/8", ["2"], "Aki attack Gob1 hit=9 evade=8 damage=2"),
        ("amend #2 start", ["foe"], "start first=foe"),
    ],
)
def test_a_supplied_roll_becomes_part_of_the_command(table, line, answers, stored):
    session = table("frontline", SETUP).session
    request = session.parse_line(line)
    for answer in answers:
        with pytest.raises(MissingRoll) as missing:
            session.execute_request(request)
        assert session.can_supply_roll(request, missing.value)
        request = session.supply_roll(request, missing.value, answer)
    session.execute_request(request)
    assert session.view.get_actions()[-1].text == stored


@pytest.mark.parametrize(("line_count", "expected"), [(CHECKPOINT_INTERVAL - 3, 0), (CHECKPOINT_INTERVAL, 1)])
def test_closing_after_much_play_refreshes_the_checkpoints_once(table, monkeypatch, line_count, expected):
    session, views = table("freeform").session, []
    monkeypatch.setattr("combatlog.application.session.refresh_checkpoints", views.append)
    with session.transaction():
        for _ in range(line_count):
            session.execute_line("note quiet")
    session.close()
    session.close()
    assert len(views) == expected
