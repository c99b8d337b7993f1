"""Team turns, a unit's turn, and MP."""

import pytest

from combatlog.model import events as e
from combatlog.model.sheets import Effect, Skill
from tests.rules.fight import build_sheet, remove_events

rule = pytest.mark.rule
STARTED = "pc Aki 20 mp=3; pc Bo 20; foe Imp*2 30 mp=2; start first=pc"


@rule("team-turn")
def test_a_team_acts_in_any_order_and_the_rest_pass(frontline):
    frontline(
        STARTED,
        """try Imp1 attack Aki 9/1 3 => team-turn:text
        Bo attack Imp1 9/1 3
        expect active=Bo order=Bo,Aki,Imp1,Imp2
        expect Bo acted=false
        next
        expect side=foe round=1 active=- order=Imp1,Imp2
        expect Aki acted=true
        next
        expect side=pc round=2 order=Aki,Bo,Imp1,Imp2""",
    )


@rule("one-turn")
def test_a_unit_has_one_turn_a_round(frontline):
    frontline(
        STARTED,
        """Aki use Look timing=sub
        Bo done
        expect order=Imp1,Imp2
        try Aki attack Imp1 9/1 3 => one-turn:text
        try Bo attack Imp1 9/1 3 => one-turn:text
        set Bo acted=false
        Bo attack Imp1 9/1 3""",
    )


@rule("one-main-action")
def test_a_turn_has_any_number_of_sub_actions_and_one_main(frontline):
    frontline(
        STARTED,
        """Aki use Look timing=sub; Aki move back; Aki move front; Aki use Jab Imp1 timing=sub hit=9 evade=1
        Aki attack Imp1 9/1 3
        try Aki attack Imp1 9/1 3 => one-main-action:text
        try Aki use Trip Imp1 hit=9 evade=1 => one-main-action:text
        try Aki use Pray timing=main => one-main-action:text
        try Aki use Pray => one-main-action:default
        Bo use Pray
        Bo attack Imp1 9/1 3 => one-main-action:default""",
    )


@rule("sub-before-main")
def test_sub_actions_come_first(frontline):
    frontline(
        STARTED,
        """Aki attack Imp1 9/1 3
        try Aki use Look timing=sub => sub-before-main:text
        try Aki clear poison => sub-before-main:text
        try Aki move back => sub-before-main:default
        try place Aki back
        Aki done""",
    )


def test_a_table_can_make_changing_rows_the_main_action(frontline):
    frontline(STARTED, "option row-change=main\nAki move back\nAki attack Imp1 ranged 9/1 3 => one-main-action:default")


@rule("mp-refill")
def test_mp_is_refilled_as_its_own_teams_turn_starts(frontline):
    fight = frontline(STARTED, "Aki use Pray cost=3; set Imp1 mp=0\nnext\nexpect Aki mp=0\nexpect Imp1 mp=2")
    assert fight.validate_edited(remove_events(e.PoolChanged)) == "mp-refill:text"
    fight.play_script("next\nexpect Aki mp=3")


@rule("mp-cost")
def test_a_cost_cannot_exceed_the_mp_left(frontline):
    fight = frontline(STARTED, "Aki use Look timing=sub cost=2\nexpect Aki mp=1")
    assert fight.validate_edited(remove_events(e.PoolChanged)) == "mp-cost:default"
    fight.play_script("try Aki use Pray cost=1\nAki use Pray cost=2 => mp-cost:default\nexpect Aki mp=0")


def test_a_cost_is_unchecked_when_the_sheet_gives_no_mp(frontline):
    assert frontline(STARTED, "Bo use Pray cost=2\nexpect Bo mp=0").get_unchecked_rules() == ["mp-cost"]


@rule("use-limit")
def test_a_skill_brings_its_timing_cost_and_limit(frontline):
    dart = Skill("Dart", "sub", "ranged", cost=1, check="sheet", limit=1, per="round", effects=(Effect("damage", "4"),))
    frontline(
        """foe Imp 30 at=back; foe Ogre 30; start first=pc
        Aki use dart Imp 9/1
        expect Imp hp=26
        expect Aki mp=2
        try Aki use Dart Imp 9/1 => use-limit:default
        Aki attack Ogre 9/1 3
        next; next
        Aki use Dart Imp 9/1 7 cost=0
        expect Imp hp=19
        expect Aki mp=3""",
        sheets=[build_sheet("Aki", "pc", dart, mp=3)],
    )


def test_a_newcomer_joins_the_order_and_a_removal_ends_only_that_turn(frontline):
    frontline(
        STARTED,
        """Bo use Look timing=sub
        pc Mei 9
        expect active=Bo order=Bo,Aki,Mei,Imp1,Imp2
        remove Bo
        expect active=- side=pc order=Aki,Mei,Imp1,Imp2""",
    )
