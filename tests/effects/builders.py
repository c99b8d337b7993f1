"""Short constructors for the effect model."""

from combatlog.model.modifiers import Predicate
from combatlog.model.sheets import Ability, Effect, Skill, Status, Trigger
from tests.rules.fight import build_sheet

CHECKS = {"accuracy": "2d6+4", "evasion": "2d6", "resistance": "2d6"}


def build_predicate(test, *names, subject="self"):
    return Predicate(test, names, subject)


def build_passive(name, *modifiers, triggers=(), aura=None):
    return Skill(name, "constant", passive=Ability(modifiers, triggers, aura))


def build_trigger_skill(name, event, *operations, when=None, watches="self"):
    return build_passive(name, triggers=(Trigger(event, operations, when, watches),))


def build_apply(*modifiers, triggers=(), to="target", amount="", group="", **duration):
    return Effect(
        "apply", amount, status=Status("", **duration), to=to, ability=Ability(modifiers, triggers), group=group
    )


def build_strike(*operations, name="Strike", damage="{attack}+1d6", **fields):
    defaults = {"timing": "major", "check": "sheet", "area": "targets", "range": 4}
    return Skill(name, effects=(Effect("damage", damage), *operations), **defaults | fields)


def build_hero(*skills, name="Aki", **values):
    defaults = {"hp": 100, "attack": 10, "magic": 8, "fate": 3, "initiative": 9, "speed": 2, "range": 1, "at": "c3"}
    return build_sheet(name, "pc", *skills, **defaults | CHECKS | values)


def build_monster(*skills, name="Ogre", **values):
    defaults = {"hp": 100, "attack": 10, "pdef": 3, "mdef": 5, "multiplier": 2, "initiative": 1, "range": 4, "at": "c3"}
    return build_sheet(name, "foe", *skills, **defaults | CHECKS | values)
