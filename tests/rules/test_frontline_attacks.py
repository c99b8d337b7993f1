"""Checks, evasion and damage."""

import pytest

from combatlog.model import events as e
from combatlog.model.sheets import Skill
from tests.rules.fight import build_sheet, replace_events

rule = pytest.mark.rule
STARTED = """pc Aki 20 strength=1 agility=2 intellect=4 spirit=8 power=1d6+2; pc Bo 20
    foe Imp*2 30 armor=2 strength=50 agility=1 intellect=2; start first=pc"""


@rule("check")
@pytest.mark.parametrize(("kind", "bonus"), [("", 3), ("melee", 3), ("ranged", 6), ("magic", 12)])
def test_each_kind_adds_its_two_abilities_and_evasion_always_the_same_two(frontline, kind, bonus):
    fight = frontline(STARTED, f"Aki attack Imp1 {kind} hit=[3,4] evade=[2,3]")
    assert (fight.get_roll("hit").total, fight.get_roll("evade").total) == (7 + bonus, 5 + 3)
    hit = fight.play_script(f"undo\nAki attack Imp1 {kind}").get_roll("hit")
    assert (hit.sides, hit.total) == ((6, 6), sum(hit.faces) + bonus)


def test_a_check_with_the_wrong_ability_or_the_wrong_dice_is_a_breach(frontline):
    fight = frontline(STARTED, "try Aki attack Imp1 hit=[3,4,5] evade=1 => check:supplement")
    fight.play_script("Aki attack Imp1 hit=[3,4] evade=1")
    assert fight.validate_edited(replace_events(e.Declared, kind="magic")) == "check:text"


def test_a_skill_may_have_dice_of_its_own(frontline):
    aki = build_sheet("Aki", "pc", Skill("Flurry", check="3d6+1"))
    fight = frontline("foe Imp 9; start first=pc\nAki use Flurry Imp hit=[3,4,5] evade=1", sheets=[aki])
    assert fight.get_roll("hit").total == 13


@rule("evasion")
def test_one_roll_meets_each_targets_own_evasion_and_success_cancels_everything(frontline):
    fight = frontline(
        STARTED,
        """Aki use Sweep Imp1,Imp2 hit=9 evade=8,10 damage=6 lose=1 +slow
        expect Imp1 hp=25 statuses=slow
        expect Imp2 hp=30 statuses=-""",
    )
    assert fight.validate_edited(replace_events(e.Contested, hit=True)) == "evasion:text"
    fight.play_script("undo\nAki attack Imp1,Imp2 hit=9 evade=1,1 => target-count:default")
    assert [hit.terms[0].value for hit in fight.get_events(e.Damaged)] == [fight.get_roll("damage").total] * 2


def test_the_defender_wins_a_tie_unless_the_table_says_otherwise(frontline):
    fight = frontline(STARTED, "Aki attack Imp1 9/9 5\nexpect Imp1 hp=30")
    assert fight.validate_edited(replace_events(e.Contested, hit=True)) == "evasion:default"
    fight.play_script("option ties=attacker\nBo attack Imp1 9/9 5\nexpect Imp1 hp=27")


def test_a_downed_unit_cannot_evade(frontline):
    fight = frontline(STARTED, "lose Bo 20; next\nImp1 attack Bo hit=3 evade=20 damage=1 +curse")
    assert (
        fight.play_script("expect Bo statuses=curse").validate_edited(replace_events(e.Contested, hit=False))
        == "evasion:default"
    )


@rule("critical")
@pytest.mark.parametrize(
    ("hit", "evade", "hits"),
    [
        ("[1,1]+30", "[1,1]", False),
        ("30:fumble", "2", False),
        ("2", "[1,1]+30", True),
        ("[6,6]+30", "[6,6]", False),
        ("30", "2:crit", False),
        ("[6,6]", "30", True),
    ],
)
def test_fumbles_and_criticals_decide_in_their_order_and_add_no_damage(frontline, hit, evade, hits):
    fight = frontline(STARTED, f"Aki attack Imp1 hit={hit} evade={evade} damage=5\nexpect Imp1 hp={30 - 3 * hits}")
    assert fight.validate_edited(replace_events(e.Contested, hit=not hits)) == "critical:default"


@rule("damage")
@pytest.mark.parametrize("kind", ["melee", "ranged", "magic"])
def test_armour_comes_off_every_kind_of_attack(frontline, kind):
    fight = frontline(STARTED, f"Aki attack Imp1 {kind} 9/1 7\nexpect Imp1 hp=25")
    assert (
        fight.validate_edited(replace_events(e.Damaged, terms=(e.Term("damage", 7),), amount=7, after=23))
        == "damage:text"
    )


def test_damage_stops_at_0_and_a_status_still_lands(frontline):
    frontline(STARTED, "Aki attack Imp1 9/1 1 +poison:1\nexpect Imp1 hp=30 statuses=poison:1")


@rule("direct-loss")
def test_nothing_reduces_direct_loss(frontline):
    fight = frontline(STARTED, "Aki use Drain Imp1 lose=7\nImp2 react Guard Imp1 reduce=5\nexpect Imp1 hp=23")
    terms = (e.Term("damage", 7), e.Term("armor", -2))
    assert fight.validate_edited(replace_events(e.Damaged, terms=terms, amount=5, after=25)) == "direct-loss:text"
