import pytest

from combatlog.engine.effects.model_errors import find_model_error
from combatlog.engine.registry import load_ruleset
from combatlog.model.modifiers import Modifier, Predicate
from combatlog.model.sheets import Effect, Skill


@pytest.mark.parametrize(
    ("part", "expected"),
    [
        (Modifier("armour", "1"), "armour is not one of"),
        (Modifier("kind", "sonic", "replace"), "sonic is not one of"),
        (Modifier("area", "wide", "replace"), "wide is not one of"),
        (Modifier("taken", "1d6", "divide"), "must be a plain number"),
        (Modifier("hit", "1", when=Predicate("compare", ("{hp}", "~", "1"))), "A comparison is"),
        (Modifier("hit", "1", when=Predicate("result", ("won",))), "won is not one of"),
        (Effect("damage", "{luck}+1d6"), "luck is not one of"),
        (Effect("damage", "{enemies.near}"), "enemies.N"),
        (Effect("damage", "2d6+"), "is not a roll"),
        (Effect("pool", "1", names=("mana",)), "mana is not one of"),
        (Effect("cure"), "needs names"),
        (Effect("tag", names=("spark",), count=101), "up to 100"),
    ],
)
def test_an_invalid_part_of_a_skill_is_named(part, expected):
    skill = Skill("Odd", **{"modifiers" if isinstance(part, Modifier) else "effects": (part,)})
    assert expected in find_model_error(load_ruleset("loghorizon"), skill)
