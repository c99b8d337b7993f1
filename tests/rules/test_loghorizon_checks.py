"""Checks, fate and limits."""

import pytest

from combatlog.model import events as e
from combatlog.model.sheets import Effect, Skill
from tests.rules.fight import build_sheet, remove_events, replace_events

rule = pytest.mark.rule
STARTED = """pc Ran 40 initiative=9 accuracy=3d6+2 evasion=2d6 attack=10 magic=20 fate=2
    foe Imp 90 initiative=7 evasion=2d6+1 resistance=1d6+8 accuracy=2d6; foe Rat 90 accuracy=11 evasion=12; start"""


@rule("check")
def test_accuracy_meets_evasion_or_for_magic_resistance(loghorizon):
    fight = loghorizon(STARTED, "Ran attack Imp hit=[3,4,5] evade=[2,3] damage=[4]\nexpect Imp hp=76")
    assert (fight.get_roll("hit").total, fight.get_roll("evade").total) == (14, 6)
    fight.play_script("undo\nRan attack Imp magic hit=[3,4,5] evade=[2] damage=[4]\nexpect Imp hp=66")
    assert fight.get_roll("evade").total == 10


def test_a_skill_names_its_defence_and_adds_to_its_check(loghorizon):
    lull = Skill("Lull", check="sheet", check_dice=1, check_bonus=2, versus="resistance")
    fight = loghorizon(
        "foe Imp 9 evasion=1 resistance=17; start\nMei use Lull Imp hit=[2,3,4]",
        sheets=[build_sheet("Mei", "pc", lull, accuracy="2d6+1")],
    )
    assert (fight.get_roll("hit").total, fight.get_roll("evade").total) == (12, 17)


def test_typed_faces_must_be_as_many_as_are_due_and_never_fewer_than_one(loghorizon):
    loghorizon(
        STARTED,
        """try Ran attack Imp hit=[3,4] evade=1 => check:supplement
        try Ran attack Imp hit=9 evade=[3,4,5] => check:supplement
        try Ran attack Rat hit=9 evade=[3,4] => check:supplement
        status Imp +dazed +confused +swimming
        try Ran attack Imp hit=9 evade=[3]
        try Ran attack Imp hit=9 evade=[3,4] => check:supplement""",
    )


def test_the_count_of_dice_is_unchecked_without_a_sheet(loghorizon):
    assert (
        "check" in loghorizon("pc Ran 9; foe Imp 9; start\nRan attack Imp hit=[3,4,5,6] evade=30").get_unchecked_rules()
    )


def test_a_fixed_value_is_not_rolled_and_a_die_is_worth_3_on_it(loghorizon):
    fight = loghorizon(STARTED, "status Rat +dazed +confused\nRan attack Rat hit=9")
    assert (fight.get_roll("evade").total, fight.get_roll("evade").faces) == (6, ())
    assert (
        fight.play_script(
            "set Rat fate=2\nImp done\nRat use Bite Ran hit=9 evade=1\nundo\nRat attack Ran boost=2 damage=1"
        )
        .get_roll("hit")
        .total
        == 14
    )


@rule("opposed")
@pytest.mark.parametrize(
    ("hit", "evade", "hits"),
    [
        ("[1,1,1]+30", "[1,1]", False),
        ("[1,1,2]", "[1,1]+30", True),
        ("[6,6,6]", "[6,6]", False),
        ("[6,1,6]", "30", True),
        ("[6,5,5]", "30", False),
        ("9", "9", False),
        ("10", "9", True),
    ],
)
def test_fumbles_then_criticals_then_the_higher_total_decide(loghorizon, hit, evade, hits):
    fight = loghorizon(STARTED, f"Ran attack Imp hit={hit} evade={evade} damage=5\nexpect Imp hp={90 - 5 * hits}")
    assert fight.validate_edited(replace_events(e.Contested, hit=not hits)) == "opposed:supplement"


@rule("fate")
def test_a_fate_point_adds_a_die(loghorizon):
    fight = loghorizon(STARTED, "Ran attack Imp fate=1\nexpect Ran fate=1")
    assert len(fight.get_roll("hit").faces) == 4
    assert fight.validate_edited(remove_events(e.PoolChanged)) == "fate:supplement"
    fight.play_script("Imp attack Ran damage=1\nRan react Luck boost=1\nexpect Ran fate=0")
    assert len(fight.get_roll("evade").faces) == 3


def test_a_fate_point_rerolls_a_check_and_nothing_else(loghorizon):
    loghorizon(
        STARTED,
        """Ran attack Imp hit=[1,2,3] evade=12 damage=5
        try Ran reroll damage=9 => fate:supplement
        Ran reroll hit=[4,5,6]
        expect Imp hp=85
        expect Ran fate=1""",
    )


def test_a_fate_point_removes_a_bad_status_and_takes_no_action(loghorizon):
    loghorizon(
        STARTED,
        """status Ran +dazed +pursuit:4 +rigor +fatigue:2
        try Ran clear fatigue fate => fate:supplement
        Ran clear dazed,pursuit fate
        expect phase=setup
        expect Ran fate=0 statuses=fatigue:2,rigor
        Ran clear rigor fate => fate:supplement
        expect Ran fate=0""",
    )


@rule("use-limit")
@pytest.mark.parametrize("per", ["round", "scene", "scenario"])
def test_a_skill_is_limited_to_so_many_uses_in_its_period(loghorizon, per):
    trick = Skill("Trick", "action", limit=2, per=per, effects=(Effect("heal", "1"),))
    fight = loghorizon("start\nMei use Trick; Mei use Trick", sheets=[build_sheet("Mei", "pc", trick)])
    for period, line in (("round", "next; next; next"), ("scene", "end; start"), ("scenario", "scenario")):
        fight.play_script(f"try Mei use Trick => use-limit:supplement\n{line}")
        if period == per:
            break
    fight.play_script("Mei use Trick")
