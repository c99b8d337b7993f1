"""Deployment, preparation and first strike."""

import pytest

from combatlog.model import events as e
from tests.rules.fight import replace_events

rule = pytest.mark.rule
TEAMS = "pc Aki 20; pc Bo 20; foe Imp*2 10"


@rule("not-all-back")
def test_a_side_deploys_somebody_in_front(frontline):
    frontline(
        TEAMS,
        """expect Aki position=front
        place Aki back
        try prepare
        place Bo back
        try prepare => not-all-back:text
        try start first=pc => not-all-back:text
        place Bo safe
        try start first=pc => not-all-back:default
        place Aki safe
        try start first=pc
        place Imp1,Imp2 back
        try prepare => not-all-back:text
        field distant
        start first=pc""",
    )


def test_the_rows_are_judged_once_as_deployment_ends(frontline):
    frontline(TEAMS, "prepare\nAki move back\nBo move back\nstart first=pc\nexpect Aki position=back")


@rule("foes-prepare-first")
def test_no_foe_prepares_after_a_pc_has(frontline):
    frontline(
        TEAMS,
        """prepare
        expect phase=preparation round=0 side=- order=Imp1,Imp2,Aki,Bo
        Bo done
        Imp1 use Roar
        Aki use Stretch
        try Imp2 done
        Imp2 use Roar => foes-prepare-first:text""",
    )


@rule("preparation-no-interference")
def test_preparation_touches_only_ones_own_team(frontline):
    frontline(
        TEAMS,
        """prepare
        try Aki use Bless Bo +bless:1
        try Aki use Hex Bo,Imp1 +hex => preparation-no-interference:text
        Imp1 attack Aki 9/1 3 => preparation-no-interference:text
        expect Aki hp=17""",
    )


def test_preparation_is_one_turn_each_and_round_1_gives_another(frontline):
    frontline(
        TEAMS,
        """prepare
        Aki use Stretch
        try Aki use Pray timing=main => one-main-action:default
        Bo use Stretch
        try Aki use Pray => one-turn:text
        start first=pc
        expect active=- order=Aki,Bo,Imp1,Imp2""",
    )


def test_nobody_acts_during_deployment(frontline):
    frontline(TEAMS, "Aki move back\nnext => refused\nBo attack Imp1 9/1 3 => team-turn:text")


@rule("first-strike")
def test_the_best_single_total_leads_every_round(frontline):
    fight = frontline(TEAMS, "start Aki=11 Bo=11 Imp1=2 Imp2=12\nexpect round=1 side=foe")
    assert fight.validate_edited(replace_events(e.FirstStrikeWon, side="pc")) == "first-strike:text"
    fight.play_script("next\nexpect round=1 side=pc\nnext\nexpect round=2 side=foe\nstart => refused")


def test_a_tied_first_strike_goes_to_the_pcs_unless_the_table_says_otherwise(frontline):
    fight = frontline(TEAMS, "start Aki=9 Bo=2 Imp1=9 Imp2=9\nexpect side=pc")
    assert fight.validate_edited(replace_events(e.FirstStrikeWon, side="foe")) == "first-strike:default"
    fight.play_script("undo\noption first-strike-tie=foe\nstart Aki=9 Bo=2 Imp1=9 Imp2=9\nexpect side=foe")


def test_first_strike_adds_agility_and_intellect(frontline):
    fight = frontline(
        """pc Aki 20 agility=2 知力=3 strength=9; foe Imp 10
        try start Aki=[3,4] Imp=12
        start Aki=[3,4] Imp=13
        expect side=foe
        undo
        start Imp=6
        expect side=pc"""
    )
    (rolled, _) = fight.get_events(e.Rolled)
    assert (len(rolled.faces), rolled.total) == (2, sum(rolled.faces) + 5)


def test_a_sheet_that_cannot_roll_first_strike_is_offered_the_way_round(frontline):
    assert "start first=pc" in frontline(TEAMS).table.send_line("start")["error"]


@rule("first-strike")
def test_a_unit_in_the_safe_area_does_not_roll_for_first_strike(frontline):
    frontline(
        "pc Aki 20; pc Bo 20 at=safe; foe Imp 10",
        """start Aki=6 Bo=12 Imp=11 => refused
        start Aki=6 Imp=11
        expect side=foe""",
    )
