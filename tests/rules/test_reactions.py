"""Reactions, which work alike in every game."""

import pytest

from combatlog.model import events as e
from combatlog.model.sheets import Effect, Skill, Status
from tests.rules.fight import build_sheet

TEAMS = "pc Mei 30; pc Tor 30; foe Ogre 30"
STARTS = {"frontline": "start first=foe", "loghorizon": "set Ogre initiative=9; start", "freeform": "start"}


@pytest.fixture(params=STARTS)
def started_fight(request, fight):
    return lambda *scripts, **more: fight(request.param, TEAMS, STARTS[request.param], *scripts, **more)


@pytest.mark.parametrize(
    ("answer", "mei", "tor"),
    [
        ("reduce=4", 24, 30),
        ("reduce=99", 30, 30),
        ("evade=+3", 30, 30),
        ("hit=-2", 20, 30),
        ("hit=5", 30, 30),
        ("damage=+5", 15, 30),
        ("damage=2", 28, 30),
        ("redirect=Tor", 30, 20),
        ("cancel", 30, 30),
        ("heal=4", 24, 30),
    ],
)
def test_a_reaction_reworks_the_attack_and_one_undo_takes_it_off(started_fight, answer, mei, tor):
    started_fight(
        f"""Ogre attack Mei 12/9 10
        remember hit
        Tor react Trick Mei {answer}
        expect Mei hp={mei}
        expect Tor hp={tor}
        undo
        expect same=hit"""
    )


def test_a_reaction_for_one_target_leaves_the_others_alone(started_fight):
    started_fight("Ogre use Sweep Mei,Tor hit=12 evade=9,9 damage=10\nTor react Guard Mei cancel\nexpect Tor hp=20")


def test_a_reroll_keeps_the_old_roll_on_record_and_the_other_dice_as_they_were(started_fight):
    fight = started_fight("Ogre attack Mei hit=20d6 evade=1 damage=5d4")
    hit, damage = fight.get_roll("hit"), fight.get_roll("damage")
    fight.play_script("reroll hit it fell off the table")
    assert [each.faces for each in fight.get_events(e.Rolled) if each.discarded] == [hit.faces]
    assert fight.get_roll("hit").faces != hit.faces
    assert (fight.get_roll("hit").source, fight.get_roll("damage")) == ("rerolled", damage)


def test_a_reaction_that_turns_a_miss_into_a_hit_needs_the_damage(started_fight):
    started_fight("Ogre attack Mei 9/12\nMei react Stumble evade=-5 => refused")


def test_a_skill_on_the_sheet_supplies_the_reaction(started_fight):
    effects = (Effect("heal", "3"), Effect("damage", "4"), Effect("status", status=Status("tired"), to="self"))
    started_fight(
        """Ogre attack Mei 12/9 10
        Sol react Ward Mei
        Sol react Thorns Mei
        expect Mei hp=28
        expect Ogre hp=26
        expect Sol statuses=tired""",
        sheets=[
            build_sheet(
                "Sol",
                "pc",
                Skill("Ward", "before-damage", effects=(Effect("reduce", "5"),)),
                Skill("Thorns", "after-damage", effects=effects),
            )
        ],
    )


def test_a_reduction_that_the_sheet_cannot_work_out_is_asked_for(started_fight):
    ward = Skill("Ward", effects=(Effect("reduce", "1d6", ("recovery",)),))
    started_fight("Ogre attack Mei 12/9 10\nSol react Ward Mei => refused", sheets=[build_sheet("Sol", "pc", ward)])


def test_a_change_to_the_damage_roll_counts_once_for_a_skill_with_two(started_fight):
    twice = Skill("Twice", effects=(Effect("damage", "3"), Effect("damage", "3")))
    started_fight(
        "Imp use Twice Mei\nOgre react Cheer Mei damage=+5\nexpect Mei hp=19",
        sheets=[build_sheet("Imp", "foe", twice, initiative=20)],
    )


def test_a_barrier_helps_only_if_it_comes_before_the_damage(loghorizon):
    loghorizon(
        TEAMS,
        """set Ogre initiative=9; start
        Ogre attack Mei 12/9 10
        Tor react Ward Mei +barrier:12
        expect Mei hp=30 statuses=barrier:2
        undo
        Tor react Ward Mei +barrier:12 timing=after-damage
        expect Mei hp=20 statuses=barrier:12
        Mei react Dodge reduce=10
        expect Mei hp=30 statuses=barrier:12""",
    )


def test_a_unit_reacts_once_at_each_timing_of_an_attack(loghorizon):
    loghorizon(
        TEAMS,
        """set Ogre initiative=9; start
        Ogre attack Mei 12/9 10
        Tor react Guard Mei reduce=1 cost=2
        Mei react Guard reduce=1
        Tor react Warn Mei evade=+1
        try Tor react Ward Mei reduce=1 => one-per-timing:text
        try Tor react Smash Mei timing=major => timing:text
        Tor react Knack Mei timing=text
        Tor react Knack Mei timing=text
        expect Mei hp=22
        expect Tor hate=2""",
    )


def test_a_late_reduction_takes_back_a_down_and_its_life_point(frontline):
    frontline(
        TEAMS,
        """set Tor mp=3; start first=foe
        Ogre attack Mei 12/9 30
        try Tor react Guard Mei reduce=1 cost=4 => mp-cost:default
        Tor react Guard Mei reduce=1 cost=2
        expect Mei hp=1 lp=3 condition=able
        expect Tor mp=1 acted=false""",
    )
