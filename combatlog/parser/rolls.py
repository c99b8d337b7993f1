"""Parses the rolls of a unit's command: signed rolls, sheet values in formulas, and one roll for each target."""

import re
from collections.abc import Callable, Sequence

from combatlog.engine.ruleset import RuleSet
from combatlog.i18n import tr
from combatlog.model.commands import Roll
from combatlog.model.formula_parser import expand_d66, parse_formula
from combatlog.model.state import Unit
from combatlog.parser import literals
from combatlog.parser.scanner import Token
from combatlog.words import normalize_name

SHEET_KEY = r"(?<!\w)(max-\w+|[^\W\d]\w*)"
IME_MINUS = r"^ー|(?<=[\d)])ー|ー(?=[\d(])"  # elsewhere it is the long vowel of a name


def parse_unit_roll(rules: RuleSet, roller: Unit, token: Token, *, is_amount: bool = False) -> Roll:
    """A roll with a sign is relative to the one that the sheet gives."""
    relative = literals.has_sign(token) and not token.find_separators(":")
    formula = parse_sheet_formula(rules, roller, token) or (relative and literals.parse_formula_text(token))
    if formula:
        return Roll(formula=formula, relative=relative)
    return (literals.parse_amount if is_amount else literals.parse_roll)(rules, token)


def parse_sheet_formula(rules: RuleSet, roller: Unit, token: Token, *, with_target: bool = False) -> str:
    """Return `token` as a formula with `{key}` for each sheet value that it names, or "" if it names none."""
    if not any(map(str.isalpha, token.text)) or token.find_separators(":"):
        return ""
    parts = re.split(SHEET_KEY, re.sub(IME_MINUS, "-", token.text))
    keys = (*roller.sheet, *roller.pools, *(f"max-{pool}" for pool in roller.maxima), *rules.numbers, *rules.formulas)
    found = {name: key for name in parts[1::2] if (key := rules.words.find_keyword(normalize_name(name), keys))}
    if not found:
        return ""
    parts = [f"{{{found[part]}}}" if part in found else expand_d66(part).upper() for part in parts]
    with literals.locate_errors(token):
        formula = parse_formula("".join("(1)" if part.startswith("{") else part for part in parts), token.text)
    if formula.comparison and not with_target:
        raise token.create_error(tr("Only `roll` takes a target number."))
    return "".join(parts)


def parse_rolls_by_target(
    key: str, token: Token, targets: Sequence[str], parse: Callable[[str, Token], Roll]
) -> dict[str, Roll]:
    """Parse one comma-separated value for each target. An empty value leaves that target's roll to the sheet."""
    parts = token.split_at(literals.COMMAS)
    if len(parts) != len(targets):
        message = tr(
            "{field} takes one value a target: {targets} here, not {values}.",
            field=key,
            targets=len(targets),
            values=len(parts),
        )
        raise token.create_error(message, literals.format_field_hint(key, ",".join([parts[0].text] * len(targets))))
    return {target: parse(target, part) for target, part in zip(targets, parts, strict=True) if part.text}
