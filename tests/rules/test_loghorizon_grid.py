"""Range, movement and blocking."""

import pytest

from combatlog.model.sheets import Skill
from tests.rules.fight import build_sheet

rule = pytest.mark.rule
STARTED = "pc Ran 40 initiative=9 speed=2 range=1 at=a1; pc Mei 40 at=a2; foe Imp*2 30 at=a2; start"


@rule("range")
def test_a_basic_attack_reaches_the_weapons_range_or_4_by_straight_steps(loghorizon):
    loghorizon(
        STARTED,
        """try Ran attack Imp1 1/9
        place Imp1 b2; place Imp2 c3
        try Ran attack Imp1 1/9 => range:supplement
        try Ran attack Imp2 magic 1/9
        place Imp2 d3
        try Ran attack Imp2 magic 1/9 => range:supplement""",
    )


@pytest.mark.parametrize(
    ("area", "size", "squares", "reached"),
    [
        ("square", 1, "b2 b2", True),
        ("square", 1, "b1 b2", False),
        ("square", 1, "c2 c2", False),
        ("wide", 1, "d1 c2", True),
        ("wide", 1, "d1 b3", False),
        ("line", 3, "c1 e1", True),
        ("line", 3, "c1 f1", False),
        ("line", 3, "b1 c2", False),
        ("targets", 2, "c1 a3", True),
        ("targets", 2, "c1 a4", False),
    ],
)
def test_an_area_within_range_holds_all_the_targets(loghorizon, area, size, squares, reached):
    one, other = squares.split()
    loghorizon(
        f"foe Imp 9 at={one}; foe Rat 9 at={other}; start",
        "Mei use Blast Imp,Rat" + ("" if reached else " => range:supplement"),
        sheets=[build_sheet("Mei", "pc", Skill("Blast", range=2, area=area, size=size), at="a1")],
    )


@rule("movement")
@pytest.mark.parametrize(("mode", "near", "far"), [("", "b2", "c2"), ("dash", "c3", "d3"), ("shift", "b1", "b2")])
def test_each_movement_mode_has_its_distance(loghorizon, mode, near, far):
    loghorizon(
        STARTED,
        f"try Ran move {near} {mode}\nRan move {far} {mode} => movement:supplement\nexpect Ran position={far}",
    )


@pytest.mark.parametrize("mode", ["dash", "shift"])
def test_dash_and_shift_spend_the_minor(loghorizon, mode):
    loghorizon(
        STARTED,
        f"""try Ran move b1; Ran use Aim timing=minor
        try Ran use Aim timing=minor; Ran move b1 {mode} => one-per-timing:supplement action-order:text
        Ran move b1 {mode}
        try Ran use Aim timing=minor => one-per-timing:supplement
        Ran use Strike""",
    )


def test_the_map_is_8_by_8_unless_the_field_says_otherwise(loghorizon):
    loghorizon(STARTED, "place Ran h8\ntry Ran move i8 => movement:supplement\nfield map=10x12\nRan move i9")


def test_without_positions_range_and_movement_are_unchecked(loghorizon):
    fight = loghorizon("pc Ran 9 speed=2 range=0; foe Imp 9; start\nRan move\nRan attack Imp 1/9")
    assert fight.get_unchecked_rules() == ["movement", "range"]


@rule("blocking")
def test_a_block_ends_the_move_in_the_first_blockers_square(loghorizon):
    loghorizon(
        STARTED,
        """place Imp2 a3
        Ran move a5 dash
        expect Ran position=a5
        Imp2 block Ran
        expect Ran position=a3
        undo
        Imp1 block Ran
        Imp2 block Ran
        expect Ran position=a2""",
    )


@pytest.mark.parametrize(
    ("before", "move", "blocker"),
    [
        ("status Imp1 +dazed", "a3", "Imp1"),
        ("status Imp1 +rigor", "a3", "Imp1"),
        ("place Imp1 b2", "a3", "Imp1"),
        ("place Imp1 a1", "a2 shift", "Imp1"),
        ("", "a3", "Mei"),
    ],
)
def test_only_a_free_opponent_on_the_way_blocks_and_never_a_shift(loghorizon, before, move, blocker):
    loghorizon(STARTED, before, f"Ran move {move}\n{blocker} block Ran => blocking:supplement")


@rule("flying")
def test_only_a_flier_blocks_a_flier(loghorizon):
    loghorizon(STARTED, "status Ran,Imp2 +flying\nRan move a3\ntry Imp1 block Ran => flying:supplement\nImp2 block Ran")


@rule("swimming")
def test_a_swimmer_blocks_only_swimmers(loghorizon):
    loghorizon(
        STARTED,
        """status Imp1 +swimming
        Ran move a3
        Imp1 block Ran => swimming:supplement
        undo 2
        status Ran +swimming
        Ran move a3
        Imp1 block Ran""",
    )
