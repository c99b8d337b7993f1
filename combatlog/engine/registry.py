"""Rule sets are found through the `combatlog.rulesets` entry points."""

from functools import cache
from importlib import import_module
from typing import cast
lazy from importlib.metadata import entry_points

from combatlog.engine.rules import Rule
from combatlog.engine.ruleset import RuleSet
from combatlog.errors import Refused
from combatlog.i18n import tr
from combatlog.words import normalize_name

GROUP = "combatlog.rulesets"
# These are entry points too, but importing the library that finds them would add a quarter to every command.
BUNDLED = ("frontline", "loghorizon", "freeform")


def list_ruleset_names() -> list[str]:
    return sorted(entry_points(group=GROUP).names)


@cache
def load_ruleset(name: str) -> RuleSet:
    if name in BUNDLED:
        return cast(RuleSet, import_module(f"{GROUP}.{name}").RULES)
    for entry in entry_points(group=GROUP, name=name):
        return cast(RuleSet, entry.load())
    hint = tr("Installed: {names}.", names=", ".join(list_ruleset_names()))
    raise Refused(tr("The rule set {name} is not installed.", name=name), hint=hint)


def find_rule(rules: RuleSet, word: str) -> Rule | None:
    """Return a rule by its id, with or without the game's name in front."""
    return rules.book.get(normalize_name(word)) or rules.book.get(f"{rules.name}.{rules.parse_status_name(word)}")
