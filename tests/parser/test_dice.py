from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from combatlog.engine.dice import derive_faces
from combatlog.errors import Refused
from combatlog.model.events import RollKey
from combatlog.model.formula_parser import parse_formula


@pytest.mark.parametrize(
    ("text", "thrown", "total"),
    [
        ("2D", [3, 4], 7),
        ("d20", [17], 17),
        ("2d6+1d4*2-1", [1, 2, 3], 8),
        ("(1+1)d(2*3)", [6, 5], 11),
        ("-1d6+10", [4], 6),
        ("1d10/4", [7], 1),
        ("1d10/4U", [5], 2),
        ("1d10/4C", [5], 2),
        ("1d10/4R", [6], 2),
        ("1d10/4R", [5], 1),
        ("1d10/4F", [7], 1),
        ("4d6KH3", [1, 5, 3, 6], 14),
        ("4d6KL1", [2, 5, 3, 6], 2),
        ("4d6DH1", [1, 5, 3, 6], 9),
        ("4d6DL2", [1, 5, 3, 6], 11),
        ("2d20MAX", [4, 19], 19),
        ("2d20MIN", [4, 19], 4),
        ("４ｄ＋５３", [1, 1, 1, 1], 57),
        ("２ｄ６ー１", [2, 2], 3),
    ],
)
def test_additive_notation_gives_its_total(text, thrown, total):
    formula = parse_formula(text)
    assert formula.accepts_faces(thrown) and formula.compute_total(thrown) == total


@pytest.mark.parametrize(
    ("text", "thrown", "verdict"),
    [
        ("2d6>=7", [3, 4], (True, False, False)),
        ("2d6<>7", [3, 4], (False, False, False)),
        ("2d6>=99", [6, 6], (False, False, False)),
        ("3LH+1>=99", [6, 1, 6], (True, True, False)),
        ("3LH+9>=5", [1, 1, 1], (False, False, True)),
        ("3LH", [1, 1, 2], (None, False, False)),
    ],
)
def test_only_a_log_horizon_check_has_criticals_and_fumbles(text, thrown, verdict):
    result = parse_formula(text).compute_result(thrown)
    assert (result.success, result.critical, result.fumble) == verdict


@pytest.mark.parametrize(
    "text", ["", "2x6", "1d0", "1 2", "999999999d6", "1d6/0", "(" * 99 + "1" + ")" * 99, "9" * 400]
)
def test_a_malformed_or_huge_roll_is_refused(text):
    with pytest.raises(Refused):
        formula = parse_formula(text)
        formula.compute_total([1] * len(formula.sides))


@settings(max_examples=400)
@given(st.lists(st.sampled_from([*"0126dD()+-*/<>=UR ", "LH", "KH", "DL", "MAX", "99999", "６", "²"]), max_size=12))
def test_any_formula_is_rolled_or_refused(parts):
    try:
        formula = parse_formula("".join(parts))
        assert isinstance(formula.compute_result(formula.sides).total, int)
    except Refused as refusal:
        assert refusal.message


@pytest.mark.parametrize(("sides", "limit"), [(6, 20.5), (20, 43.8)])
def test_our_dice_are_uniform(sides, limit):
    """Chi-squared at one in a thousand."""
    slots = (RollKey(1, round, "aki", "hit", nth) for round in range(100) for nth in range(20))
    counts = Counter(face for slot in slots for face in derive_faces("a fixed secret", slot, [sides] * 6))
    expected = counts.total() / sides
    assert set(counts) == set(range(1, sides + 1))
    assert sum((count - expected) ** 2 / expected for count in counts.values()) < limit


def test_a_die_more_leaves_the_others_as_they_were():
    slot = RollKey(1, 1, "aki", "hit", 0)
    assert derive_faces("secret", slot, [6] * 9)[:5] == derive_faces("secret", slot, [6] * 5)
