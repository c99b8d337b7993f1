"""Down, rescue and out of action."""

import pytest

from combatlog.model import events as e
from tests.rules.fight import append_events, remove_events, replace_events

rule = pytest.mark.rule
STARTED = "pc Aki 20; pc Bo 10; foe Imp 5; foe Ogre 9 lp=2; start first=pc"


@rule("down")
@pytest.mark.parametrize("line", ["damage Bo 99", "lose Bo 10", "set Bo hp=0", "Aki attack Bo 9/1 10"])
def test_at_0_hp_a_unit_is_down_and_loses_one_life_point(frontline, line):
    frontline(STARTED, line, "expect Bo hp=0 lp=2 condition=down\nlose Bo 5; set Bo hp=0\nexpect Bo hp=0 lp=2")


def test_a_fall_that_costs_nothing_or_is_paid_for_twice_is_a_breach(frontline):
    fight = frontline(STARTED, "lose Bo 10")
    assert fight.validate_edited(remove_events(e.PoolChanged)) == "down:text"
    assert fight.validate_edited(remove_events(e.ConditionChanged)) == "down:text"
    assert (
        fight.play_script("lose Bo 1").validate_edited(append_events(e.PoolChanged("bo", "lp", 2, 1))) == "down:default"
    )


@rule("down-cannot-act")
def test_the_fallen_take_no_action(frontline):
    frontline(
        STARTED,
        """lose Bo,Imp 10
        expect order=Aki,Ogre
        try Bo move back => down-cannot-act:default
        Aki attack Ogre 9/1 1
        try Imp react Guard Ogre reduce=1 => down-cannot-act:default
        next
        Imp attack Aki 9/1 4 => down-cannot-act:default
        expect Aki hp=16""",
    )


def test_a_unit_that_falls_in_its_own_turn_may_still_close_it(frontline):
    frontline(STARTED, "Bo use Martyr Bo lose=10\nBo done\nexpect active=-")


@rule("rescue")
def test_rescue_is_a_main_action_that_gives_1_hp_and_the_turn_back(frontline):
    fight = frontline(
        STARTED, "try Aki rescue Bo => rescue:default\nlose Bo 10\nAki rescue Bo\nexpect Bo hp=1 lp=2 condition=able"
    )
    assert fight.validate_edited(remove_events(e.ConditionChanged)) == "rescue:text"
    fight.play_script("try Aki attack Imp 9/1 1 => one-main-action:default\nBo attack Imp 9/1 1")


def test_healing_brings_back_a_pc_or_a_foe_with_life_points(frontline):
    frontline(
        STARTED,
        """lose Bo,Ogre 10
        Aki use Mend Bo heal=99; heal Ogre 2
        expect Bo hp=10 condition=able
        expect Ogre hp=2 lp=1 condition=able""",
    )


def test_a_table_sets_the_hp_that_rescue_gives(frontline):
    frontline(STARTED, "option rescue-hp=4; lose Bo 10\nAki rescue Bo\nexpect Bo hp=4")


@rule("out-of-action")
def test_with_no_life_points_a_unit_is_out_and_help_is_a_breach_that_takes_effect(frontline):
    fight = frontline(STARTED, "lose Imp 5\nexpect Imp lp=0 condition=out")
    assert fight.validate_edited(replace_events(e.ConditionChanged, after="down")) == "out-of-action:text"
    fight.play_script(
        """set Bo lp=1; lose Bo 10
        try heal Bo 3 => out-of-action:default
        Aki rescue Bo => out-of-action:text
        expect Bo hp=1 lp=0 condition=able
        lose Bo 1
        expect Bo lp=0 condition=out
        pc Mei 9 lp=0
        expect Mei condition=out"""
    )
