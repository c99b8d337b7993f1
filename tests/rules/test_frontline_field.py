"""The five conditions of the field."""

import pytest

from combatlog.model import events as e
from tests.rules.fight import remove_events

rule = pytest.mark.rule
TEAMS = "pc Aki 20; pc Bo 20 at=back; foe Wolf1 5; foe Wolf2 5 at=back; foe Wolf3 5 at=back"


@rule("no-escape")
def test_with_no_escape_nobody_uses_the_safe_area(frontline):
    frontline(
        TEAMS,
        """戦場 逃走不能
        try place Bo safe; start first=pc => no-escape:text
        start first=pc
        try Bo move safe => no-escape:text
        try foe Rat 1 at=safe => no-escape:text
        field -no-escape
        Bo move safe
        field no-escape => no-escape:text""",
    )


@rule("ambush")
def test_an_ambushed_side_starts_all_in_front_and_may_then_spread_out(frontline):
    fight = frontline(
        TEAMS,
        """place Aki safe; field ambushed=pc
        start first=pc
        expect Aki position=front
        expect Bo position=front
        expect Wolf2 position=back""",
    )
    assert fight.validate_edited(remove_events(e.Moved, unit="bo")) == "ambush:text"
    fight.play_script("Bo move back\nBo done\nexpect Bo position=back")


@rule("encircled")
def test_an_encircled_side_is_held_in_front(frontline):
    fight = frontline(TEAMS, "field encircled=pc\nstart first=pc\nexpect Bo position=front")
    assert fight.validate_edited(remove_events(e.Moved)) == "encircled:text"
    fight.play_script("try Bo move back => encircled:text\ntry Bo move safe => encircled:text\nnext\nWolf1 move back")


@pytest.mark.parametrize("line", ["Aki attack Wolf1 9/1 5", "place Wolf3 safe", "remove Wolf2", "pc Mei 9"])
def test_encirclement_lifts_for_good_the_moment_the_numbers_are_level(frontline, line):
    fight = frontline(TEAMS, "field encircled=pc; start first=pc\nexpect field.encircled=pc", line)
    assert fight.validate_edited(remove_events(e.FieldChanged)) == "encircled:text"
    fight.play_script("foe Bear*3 9\nexpect field.encircled=-\nBo move back")


def test_numbers_that_are_level_for_a_moment_within_one_next_lift_encirclement(frontline):
    frontline(
        TEAMS,
        """field encircled=pc; effect poison at=turn-end lose; effect burn at=round-end lose
        start first=pc; status Wolf1 +poison:5; status Bo +burn:20; next
        next
        expect field.encircled=-""",
    )


@rule("narrow")
def test_a_narrow_front_holds_so_many_able_units(frontline):
    frontline(
        TEAMS,
        """field narrow=4 => refused
        field narrow=1
        try place Bo front; prepare => narrow:text
        start first=pc
        try Bo move front => narrow:text
        try foe Bear 9 => narrow:text
        try field narrow=2; Bo move front; field narrow=1 => narrow:text
        lose Aki 20
        Bo move front""",
    )


def test_in_a_narrow_place_the_able_step_up_in_joining_order(frontline):
    frontline(
        TEAMS,
        """foe Bear*2 9 at=back; field narrow=2; start first=pc
        lose Wolf1,Wolf2 5; next
        expect Wolf2 position=back
        expect Wolf3 position=front
        expect Bear1 position=front
        expect Bear2 position=back""",
    )


@rule("distant")
def test_a_distant_fight_has_no_front_no_melee_and_no_collapse(frontline):
    fight = frontline(TEAMS, "field distant\nprepare\nexpect Aki position=back")
    assert fight.validate_edited(remove_events(e.Moved)) == "distant:default"
    fight.play_script(
        """start first=pc
        try Aki move front => distant:text
        try Aki attack Wolf1 9/1 1 => distant:text
        Aki attack Wolf1 magic 9/1 1
        Bo move safe
        foe Hawk 5; next
        expect Wolf1 position=back
        expect Hawk position=back"""
    )


def test_a_distant_fight_cannot_be_an_ambush_or_an_encirclement(frontline):
    frontline(
        TEAMS,
        """field distant ambushed=pc => refused
        try field encircled=foe
        field distant
        field encircled=foe => refused""",
    )
