"""Parses the keys and values of a sheet."""

from collections.abc import Iterable

from msgspec.structs import replace

from combatlog import limits
from combatlog.engine.ruleset import RuleSet
from combatlog.errors import suggest_close_match
from combatlog.i18n import tr
from combatlog.model.sheets import Sheet
from combatlog.parser import literals
from combatlog.parser.context import ParseContext
from combatlog.parser.scanner import Token
from combatlog.parser.settings import SELECTORS
from combatlog.words import format_example_hint, normalize_name

KEY_TYPO_SIMILARITY = 0.85  # a new pool's name that is this similar to a built-in key is refused as a likely typo


def parse_sheet_key(rules: RuleSet, token: Token, extra_keys: tuple[str, ...] = ()) -> str:
    """Return the English key of a pool, `max-POOL`, number or formula."""
    keys = (*rules.sheet_keys, *extra_keys)
    text = normalize_name(token.unquoted)
    for prefix in ("max-", "maxー", "最大", "최대"):
        if text.startswith(prefix) and len(text) > len(prefix):
            pool = token.get_slice(len(prefix))
            return "max-" + (
                rules.words.find_keyword(pool.unquoted, rules.pools) or _parse_custom_pool(rules, pool, rules.pools)
            )
    return rules.words.find_keyword(text, keys) or _parse_custom_pool(rules, token, keys)


def _parse_custom_pool(rules: RuleSet, token: Token, keys: tuple[str, ...]) -> str:
    return (
        key
        if rules.is_pool(key := normalize_name(literals.parse_name(token)))
        else literals.parse_keyword(rules, token, keys, "sheet")
    )


def parse_typed_sheet_key(rules: RuleSet, token: Token, extra_keys: tuple[str, ...], known: Iterable[str] = ()) -> str:
    """Like `parse_sheet_key`, but refuse an unquoted new pool that is probably a misspelt key."""
    key, keys = parse_sheet_key(rules, token, extra_keys), (*rules.sheet_keys, *extra_keys, *known)
    if key.removeprefix("max-") in keys or '"' in token.text:
        return key
    if token.text.endswith(("+", "-")):
        raise token.create_unexpected_error(format_example_hint("set Aki hp+=5"))
    if rules.words.find_keyword(key, SELECTORS):
        hint = tr("It can be: {choices}.", choices=", ".join(map(rules.words.translate_keyword, keys)))
        raise token.create_error(tr("{word} is not known here.", word=key), hint)
    if hint := suggest_close_match(key, keys, KEY_TYPO_SIMILARITY):
        raise token.create_error(
            tr("{word} is not known here.", word=key), f"{hint} {tr('If not, put the name in quotes.')}"
        )
    return key


def parse_sheet_values(rules: RuleSet, key: str, token: Token) -> dict[str, int | str]:
    """Return one value, or two for a pool that is written `12/20`."""
    if token.text.startswith("(") and literals.is_integer(inner := token.get_slice(1, -1)) and token.text[-1] == ")":
        token = inner
    if key in rules.formulas + rules.rolled_numbers:
        return {
            key: literals.parse_integer(token) if literals.is_integer(token) else literals.parse_formula_text(token)
        }
    minimum = -limits.MAX_NUMBER if can_be_negative(rules, key) else 0
    current, *maxima = token.split_at("/・")
    if len(maxima) == 1 and rules.is_pool(key) and not key.startswith("max-"):
        return {key: literals.parse_integer(current, minimum), f"max-{key}": literals.parse_integer(maxima[0], 0)}
    return {key: literals.parse_integer(token, minimum)}


def can_be_negative(rules: RuleSet, key: str) -> bool:
    return not key.startswith("max-") and (rules.negative_pools or not rules.is_pool(key))


def parse_sheet_arguments(context: ParseContext, sheet: Sheet, tokens: Iterable[Token]) -> Sheet:
    """Return `sheet` with the values, statuses and flags in `tokens`."""
    rules, statuses = context.rules, literals.StatusArguments(context.rules, context.resolve_unit)
    given_keys, file_values = set[str](), sheet.values
    for token in tokens:
        if token.text.startswith("+") and statuses.accept_token(token):
            continue
        if field := token.split_field():
            key, value = parse_typed_sheet_key(rules, field[0], ("at", "tags"), file_values), field[1]
        elif context.match_keyword(token, ("secret",)):
            sheet = replace(sheet, secret=True)
            continue
        elif token.text[0].isdecimal() and "hp" not in sheet.values:
            key, value = "hp", token
        else:
            raise token.create_unexpected_error(tr("Quote a name that has spaces."))
        if key == "at":
            sheet, keys = replace(sheet, position=literals.parse_position(rules, value)), {key}
        elif key == "tags":
            sheet, keys = replace(sheet, tags=sheet.tags + literals.parse_tags(rules, value)), {key}
        elif key in file_values and literals.has_sign(value):
            message = tr("{word} could replace the file's value, or be added to it.", word=token.text)
            raise token.create_error(
                message,
                literals.format_choice_hint(f"{key}=({value.text})", f"; set … {key}{value.text[0]}={value.text[1:]}"),
            )
        else:
            values = parse_sheet_values(rules, key, value)
            sheet, keys = replace(sheet, values=sheet.values | values), set(values)
        if repeated := keys & given_keys:
            name = rules.words.translate_keyword(min(repeated), "sheet")
            raise token.create_error(tr("{name} is named twice.", name=name), tr("Quote a name that has spaces."))
        given_keys |= keys
    return replace(sheet, statuses=sheet.statuses + statuses.gains)
