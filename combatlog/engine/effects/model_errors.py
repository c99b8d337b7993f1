"""Finds what the types of the effect model cannot rule out: unknown words, and amounts that are not formulas."""

import re
from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import astuple

from combatlog.engine.effects.action_tests import OUTCOME_TESTS
from combatlog.engine.effects.evaluation import (
    ACTION_REFERENCES,
    REFERENCE,
    ROLES,
    UNIT_REFERENCES,
    split_reference,
)
from combatlog.engine.effects.status_operations import MAX_COPIES
from combatlog.engine.schema import Schema
from combatlog.errors import Refused
from combatlog.i18n import tr
from combatlog.model.formula import COMPARISONS
from combatlog.model.formula_parser import parse_formula
from combatlog.model.modifiers import Modifier, Predicate
from combatlog.model.sheets import Effect

NUMERIC_SELECTORS = (
    "hit", "evade", "check", "their-hit", "their-evade", "damage", "lose", "heal", "taken", "healed", "defence",
    "their-defence", "cost", "reach", "move", "forced-move", "status-given", "status-taken", "barrier",
)  # fmt: skip
WORD_SELECTORS = ("kind", "area", "timing")
FLAG_SELECTORS = ("tag", "action-tag", "immune", "ignore", "their-ignore", "forbid", "fumble", "set-off")
AREA = re.compile(r"self|square|(targets|wide|line):[0-9]{1,2}")
REQUIRED_FIELDS = {"status": "status", "pool": "names", "tag": "names", "untag": "names", "remind": "text"}


def find_model_error(rules: Schema, value: object) -> str | None:
    """Return a message for the first invalid predicate, modifier or operation anywhere in `value`, or None."""
    return next(_iter_errors(rules, value), None)


def _iter_errors(rules: Schema, value: object) -> Iterator[str]:
    if isinstance(value, Modifier):
        yield from _iter_modifier_errors(rules, value)
    elif isinstance(value, Predicate):
        yield from _iter_predicate_errors(rules, value)
    elif isinstance(value, Effect):
        yield from _iter_operation_errors(rules, value)
    for part in astuple(value) if isinstance(value, Struct) else value if isinstance(value, tuple) else ():
        yield from _iter_errors(rules, part)


def _iter_modifier_errors(rules: Schema, modifier: Modifier) -> Iterator[str]:
    selector, amount = modifier.selector, modifier.amount
    numeric = (*NUMERIC_SELECTORS, *rules.numbers, *rules.formulas, *rules.selectors)
    if selector in WORD_SELECTORS:
        choices = {"kind": rules.kinds, "timing": (*rules.timings, "action")}.get(selector)
        if not (amount in choices if choices else AREA.fullmatch(amount)):
            yield _format_unknown(amount, choices or ("targets:N", "square", "wide:N", "line:N"))
    elif selector not in FLAG_SELECTORS and selector not in numeric:
        yield _format_unknown(selector, (*numeric, *WORD_SELECTORS, *FLAG_SELECTORS))
    elif selector in numeric and not modifier.operation.endswith("advantage"):
        yield from _iter_amount_errors(rules, amount, allows_dice=modifier.operation == "add")


def _iter_predicate_errors(rules: Schema, predicate: Predicate) -> Iterator[str]:
    names = predicate.names
    if predicate.test == "compare":
        if len(names) != 3 or names[1] not in COMPARISONS:
            yield tr("A comparison is an amount, an operator such as <=, and another amount.")
        for amount in names[::2]:
            yield from _iter_amount_errors(rules, amount, allows_dice=False)
    choices = {"result": (*OUTCOME_TESTS, "critical", "fumble", "targeted"), "is": (*ROLES, "ally", "enemy")}
    for name in names if predicate.test in choices else ():
        if name not in choices[predicate.test]:
            yield _format_unknown(name, choices[predicate.test])


def _iter_operation_errors(rules: Schema, effect: Effect) -> Iterator[str]:
    field = REQUIRED_FIELDS.get(effect.does, "names" if effect.does == "cure" and not effect.status else "")
    if field and not getattr(effect, field):
        yield tr("The operation {operation} needs {field}.", operation=effect.does, field=field)
    if (effect.count or 0) > MAX_COPIES:
        yield tr("Numbers go up to {limit}.", limit=MAX_COPIES)
    if effect.amount:
        yield from _iter_amount_errors(rules, effect.amount, allows_dice=True)
    if effect.does == "pool" and effect.names and not rules.is_pool(effect.names[0]):
        yield _format_unknown(effect.names[0], rules.pools)


def _iter_amount_errors(rules: Schema, amount: str, *, allows_dice: bool) -> Iterator[str]:
    for reference in REFERENCE.findall(amount):
        _, key, argument = split_reference(reference)
        if key in ("allies", "enemies") and not (argument.isascii() and argument.isdigit()):
            yield _format_unknown(reference, (f"{key}.N",))
        known = (*rules.numbers, *rules.formulas, *UNIT_REFERENCES)
        if reference not in ACTION_REFERENCES and key not in known and not rules.is_pool(key.removeprefix("max-")):
            yield _format_unknown(reference, (*known, *rules.pools, *ACTION_REFERENCES))
    try:
        if parse_formula(REFERENCE.sub("(1)", amount)).sides and not allows_dice:
            yield tr("{text} has dice, and must be a plain number.", text=amount)
    except Refused as error:
        yield error.message


def _format_unknown(word: str, choices: tuple[str, ...]) -> str:
    return tr("{word} is not one of: {choices}", word=word, choices=", ".join(choices))
