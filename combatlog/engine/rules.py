"""A rule, as the audit cites it."""

from typing import Literal

from msgspec import Struct

from combatlog.i18n import N_
from combatlog.model.state import Battle

Origin = Literal["text", "supplement", "default"]


class Rule(Struct, frozen=True):
    id: str
    origin: Origin
    text: str
    automatic: bool = False  # the product carries it out, and stops doing so when a table turns it off


class RuleBook(dict[str, Rule]):
    """One game's rules, by id."""

    def __init__(self, game: str) -> None:
        super().__init__()
        self._game = game

    def rule(self, name: str, origin: Origin, text: str, *, automatic: bool = False) -> str:
        """Add a rule, and return its id."""
        rule = Rule(f"{self._game}.{name}", origin, text, automatic)
        self[rule.id] = rule
        return rule.id


def is_rule_disabled(battle: Battle, rule: str) -> bool:
    return battle.options.get(rule) == "off"


SHARED_RULES = RuleBook("log")
SUMS = SHARED_RULES.rule("sums", "default", N_("The terms of a recorded number add up to it."))
CONTINUITY = SHARED_RULES.rule("continuity", "default", N_("Each change starts from the value that the last one left."))
MODIFIERS = SHARED_RULES.rule(
    "modifiers", "default", N_("A skill or an active effect changes a number only as its modifiers say.")
)
HOME_MADE = SHARED_RULES.rule(
    "statuses", "default", N_("A home-made status does what its definition says, once for each point of its value.")
)
CUSTOM_ABILITY_RULES = (MODIFIERS, HOME_MADE)  # cited by the abilities that are not built into a game
DURATIONS = SHARED_RULES.rule("durations", "default", N_("A status or an active effect ends when its duration does."))
SAVES = SHARED_RULES.rule(
    "saves", "default", N_("A target whose roll reaches the save takes half damage, rounded down, and no other effect.")
)
