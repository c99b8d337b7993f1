"""Damage, the statuses that ride on it, and falling."""

import pytest

from combatlog.model import events as e
from combatlog.model.sheets import Status
from tests.rules.fight import append_events, remove_events, replace_events

rule = pytest.mark.rule
STARTED = "pc Ran 40 initiative=9; pc Mei 40 initiative=1; foe Imp*2 90 pdef=8 mdef=4 initiative=5; start"


def remove_reductions(amount):
    return replace_events(e.Damaged, terms=(e.Term("damage", amount),), amount=amount, after=90 - amount)


@rule("damage")
@pytest.mark.parametrize(("kind", "lost"), [("", 14), ("magic", 18), ("penetrating", 22), ("direct", 27)])
def test_each_kind_meets_its_own_reductions(loghorizon, kind, lost):
    loghorizon(
        STARTED,
        f"""status Imp1 +cancel:2 +barrier:3
        Ran use Strike Imp1 {kind} damage=30
        Imp2 react Guard Imp1 reduce=3{" => direct-damage:supplement" if kind == "direct" else ""}
        expect Imp1 hp={90 - lost} statuses=cancel:2""",
    )


def test_damage_that_skips_the_defence_is_a_breach(loghorizon):
    assert loghorizon(STARTED, "damage Imp1 20").validate_edited(remove_reductions(20)) == "damage:supplement"


def test_the_floor_of_0_comes_before_the_barrier(loghorizon):
    loghorizon(STARTED, "status Imp1 +barrier:5\ndamage Imp1 3\nexpect Imp1 hp=90 statuses=barrier:5")


def test_one_damage_roll_serves_all_targets(loghorizon):
    fight = loghorizon(STARTED, "Ran use Blast Imp1,Imp2 direct damage=5d6")
    assert fight.get_unit("Imp1").hp == fight.get_unit("Imp2").hp == 90 - fight.get_roll("damage").total


@rule("cancel")
@pytest.mark.parametrize(("tags", "lost"), [("cold", 28), ("fire", 15), ("poison,piercing", 13)])
def test_only_the_best_matching_cancel_counts(loghorizon, tags, lost):
    fight = loghorizon(
        STARTED,
        f"""status Imp1 +cancel:2 +cancel(fire):15 +cancel(fire):5 +cancel(poison):17
        Ran use Blast Imp1 penetrating tags={tags} damage=30
        expect Imp1 hp={90 - lost} statuses=cancel:15,cancel:17,cancel:2,cancel:5""",
    )
    assert fight.validate_edited(remove_reductions(30)) == "cancel:supplement"


@rule("barrier")
def test_the_highest_barrier_stays_absorbs_even_loss_and_ends_at_0(loghorizon):
    fight = loghorizon(STARTED, "status Imp1 +barrier:6 +barrier:10 +barrier:8\nlose Imp1 4")
    assert fight.validate_edited(remove_reductions(4)) == "barrier:supplement"
    assert fight.validate_edited(remove_events(e.StatusChanged)) == "barrier:supplement"
    fight.play_script("expect Imp1 hp=90 statuses=barrier:6\nlose Imp1 6\nexpect Imp1 hp=90 statuses=-")


@rule("riders")
def test_statuses_land_only_if_the_attacks_own_damage_takes_hp(loghorizon):
    fight = loghorizon(
        STARTED,
        """status Imp1 +barrier:1 +weakness:5
        Ran use Sweep Imp1,Imp2 hit=9 evade=1,1 damage=9 +rigor
        expect Imp1 hp=85 statuses=weakness:5
        expect Imp2 hp=89 statuses=rigor""",
    )
    assert fight.validate_edited(append_events(e.StatusChanged("imp1", None, Status("rigor")))) == "riders:supplement"


def test_an_attack_with_no_damage_lands_its_statuses_on_a_hit(loghorizon):
    loghorizon(
        STARTED, "Ran use Hex Imp1,Imp2 hit=9 evade=1,9 +rigor\nexpect Imp1 statuses=rigor\nexpect Imp2 statuses=-"
    )


@rule("incapacitated")
def test_at_0_hp_a_unit_is_down_and_acted_and_takes_no_action_or_check(loghorizon):
    fight = loghorizon(STARTED, "set Mei hate=2; status Mei +pursuit:1\nlose Mei 99")
    assert fight.validate_edited(remove_events(e.ConditionChanged)) == "incapacitated:supplement"
    assert fight.validate_edited(remove_events(e.ActedChanged)) == "incapacitated:supplement"
    fight.play_script(
        """expect Mei hp=0 condition=down acted=true
        try Mei use Stance timing=setup => incapacitated:supplement
        Ran done
        Imp1 use Stomp Mei hit=2 evade=30 +rigor
        expect Mei hate=2 statuses=pursuit:1,rigor
        Mei react Flinch reduce=1 => incapacitated:supplement"""
    )


@pytest.mark.parametrize(
    "revival",
    [
        "status Mei -incapacitated; heal Mei 5",
        "heal Mei 5\nexpect Mei condition=down\nstatus Mei -戦闘不能",
        "Ran use Revive Mei heal=5 -incapacitated",
    ],
)
def test_only_a_cure_that_leaves_hp_lifts_it_and_the_unit_stays_acted_until_setup(loghorizon, revival):
    loghorizon(
        STARTED,
        "lose Mei 40\nstatus Mei -incapacitated\nexpect Mei condition=down",
        revival,
        """expect Mei hp=5 condition=able acted=true
        Ran done; next; next; next
        expect Mei acted=false""",
    )


def test_the_dead_are_out_until_that_is_cured(loghorizon):
    loghorizon(
        STARTED,
        """lose Mei 40; status Mei +dead
        status Mei -incapacitated; heal Mei 1
        expect Mei condition=out
        undo
        status Mei -dead
        expect Mei condition=down""",
    )
