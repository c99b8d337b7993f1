"""Parse an amount in TOML: dice and numbers, with sheet values by their bare names or as references in braces."""

import re

from combatlog.engine.ruleset import RuleSet
from combatlog.exchange.sheets import field_values
from combatlog.exchange.sheets.toml_keys import find_key, parse_key
from combatlog.model.formula_parser import normalize_operators, parse_formula
from combatlog.parser.scanner import Token

ACTION_VALUES = ("value", "check", "targets", "lost", "cost", "round", "distance")
# A reference in braces, or a word that is not dice notation.
REFERENCE = re.compile(
    r"\{(?P<braced>[^{}]*)\}|(?<![\w.])(?!(?:D|LH)(?:[0-9]|\b)|ー)(?P<bare>(?:\w+\.)*(?:max-)?[^\W\d][\w.]*)",
    re.IGNORECASE,
)


def parse_amount(rules: RuleSet, value: object) -> str:
    """Return `value` in the form of the effect model: `magic + 2d6` is `{magic}+2D6`."""
    text, references = field_values.to_token(value).text, []

    def replace_reference(match: re.Match[str]) -> str:
        references.append(_parse_reference(rules, match["bare"] or match["braced"].strip()))
        return "(1)"

    parse_formula(REFERENCE.sub(replace_reference, text))
    parts = ["".join(normalize_operators(part).upper().split()) for part in REFERENCE.split(text)[::3]]
    terms = (f"{{{reference}}}{part}" for reference, part in zip(references, parts[1:], strict=True))
    return (parts[0] + "".join(terms)).removeprefix("+")


def _parse_reference(rules: RuleSet, text: str) -> str:
    """Translate the key of `text` to English. A key with no role or argument must be one that the game knows."""
    *prefixes, key = text.split(".")
    keys = (*rules.numbers, *rules.formulas, *rules.pools, *(f"max-{pool}" for pool in rules.pools), *ACTION_VALUES)
    if prefixes and prefixes[-1] in ("status", "count", "equipped"):
        key = rules.parse_status_name(key) if prefixes[-1] == "status" else rules.parse_tag_name(key)
    elif prefixes or (rules.is_pool(key) and not find_key(rules, Token(key, 0), keys)):
        key = find_key(rules, Token(key, 0), keys) or key.lower()
    else:
        key = parse_key(rules, Token(key, 0), keys)
    return ".".join((*map(str.lower, prefixes), key))
