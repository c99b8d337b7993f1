"""Parses `set`, which assigns or shifts pools and sheet values."""

from msgspec.structs import replace

from combatlog.i18n import tr
from combatlog.model.commands import SetValues
from combatlog.model.formula_parser import normalize_operators
from combatlog.model.state import Unit
from combatlog.parser import literals
from combatlog.parser.context import ParseContext
from combatlog.parser.gm_commands import take_units
from combatlog.parser.scanner import Scanner, Token
from combatlog.parser.settings import SELECTORS
from combatlog.parser.sheet_values import can_be_negative, parse_sheet_values, parse_typed_sheet_key
from combatlog.words import format_example_hint

PROPERTIES = ("acted", "at", "tags")
SELECTOR_BY_FORMULA = frozendict(accuracy="hit", evasion="evade", power="damage")


def parse_set(context: ParseContext, scanner: Scanner) -> SetValues:
    rules, example = context.rules, "set Aki hp=12"
    targets = take_units(context, scanner, example)
    tokens, durations = [], []
    for token in scanner.require_tokens(tr("a value"), example):
        assignment, *suffixes = token.split_at(literals.TILDES)
        tokens += [assignment] if assignment.text else []
        durations += suffixes
    if len(durations) > 1 or not tokens:
        raise durations[-1].create_unexpected_error(format_example_hint("set Aki armor-=2 ~1"))
    duration = literals.parse_duration(rules, durations[0], context.resolve_unit) if durations else None
    command, seen = SetValues(targets, duration=duration), dict[str, None]()
    units = [context.battle.units[target] for target in targets]
    for token in tokens:
        key, value, shift = _parse_assignment(context, units, token, is_temporary=bool(duration))
        if duration and (shift is None or (key not in SELECTORS and key not in rules.numbers)):
            message = tr("Only a shift of a sheet number or a roll can have a duration.")
            raise token.create_error(message, format_example_hint(f"set Aki {(*rules.numbers, 'hit')[0]}-=2 ~1"))
        keys = [key]
        if shift is not None:
            command = replace(command, shifts=command.shifts | {key: shift})
        elif key == "acted":
            command = replace(command, acted=literals.parse_boolean(rules, value))
        elif key == "at":
            command = replace(command, position=literals.parse_position(rules, value))
        elif key == "tags":
            command = replace(command, tags=literals.parse_tags(rules, value))
        else:
            keys = list(values := parse_sheet_values(rules, key, value))
            command = replace(command, values=command.values | values)
        for key in keys:
            literals.add_unique(seen, key, None, Token(key, token.column))
    return command


def _parse_assignment(
    context: ParseContext, units: list[Unit], token: Token, is_temporary: bool
) -> tuple[str, Token, int | None]:
    """Return the key, the value, and the amount of the shift if the assignment is one."""
    rules, pools = context.rules, [pool for unit in units for pool in unit.pools]
    if not (field := token.split_field()):
        raise token.create_unexpected_error(format_example_hint("hp=12"))
    name, value = field
    operator = normalize_operators(name.text[-1:])
    is_long_vowel = name.text.endswith("ー") and not _is_known_key(context, name.get_slice(0, -1), pools)
    if is_compound := operator in ("+", "-") and not is_long_vowel:
        name = name.get_slice(0, -1)
    key = parse_typed_sheet_key(rules, name, (*PROPERTIES, *SELECTORS * is_temporary), pools)
    if key in PROPERTIES and is_compound:
        raise token.create_unexpected_error(literals.format_field_hint(key, value.text))
    if key in PROPERTIES or not (is_compound or literals.has_sign(value)):
        return key, value, None
    if is_compound:
        shift = literals.parse_integer(value, 0) * (-1 if operator == "-" else 1)
    elif (shift := literals.parse_integer(value)) < 0 and can_be_negative(rules, key) and not is_temporary:
        message = tr("{word} could lower the value, or set it to a negative number.", word=token.text)
        raise token.create_error(
            message, literals.format_choice_hint(f"{name.text}-={-shift}", f"{name.text}=({shift})")
        )
    if is_temporary:
        return SELECTOR_BY_FORMULA.get(key, key), value, shift
    for unit in units:
        _require_number(context, unit, key, token)
    return key, value, shift


def _is_known_key(context: ParseContext, token: Token, pools: list[str]) -> bool:
    rules = context.rules
    name = token.text.removeprefix("最大").removeprefix("max-")
    return bool(rules.words.find_keyword(name, (*pools, *rules.sheet_keys, *SELECTORS)))


def _require_number(context: ParseContext, unit: Unit, key: str, token: Token) -> None:
    """A missing sheet number counts as 0, but a formula or a missing pool cannot be shifted."""
    rules = context.rules
    value = unit.maxima.get(key[4:]) if key.startswith("max-") else unit.pools.get(key, unit.sheet.get(key))
    if not isinstance(value, int) and not (value is None and key in rules.numbers):
        name = rules.words.translate_keyword(key, "sheet")
        message = tr("{name} has no number for {key} to shift.", name=unit.name, key=name)
        raise token.create_error(message, literals.format_field_hint(key, "2d6+3" if key in rules.formulas else "3"))
