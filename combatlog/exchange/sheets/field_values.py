"""Coerce the values of a sheet file to tokens, which the line language's literal parsers validate."""

import re
from typing import Any
from unicodedata import normalize

from combatlog import limits
from combatlog.engine.ruleset import RuleSet
from combatlog.errors import Refused
from combatlog.exchange.sheets.document import locate_errors
from combatlog.i18n import tr
from combatlog.model.formula import check_number_limit
from combatlog.model.formula_parser import normalize_operators
from combatlog.parser import literals
from combatlog.parser.scanner import Token
from combatlog.words import normalize_name

UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
SQUARES = re.compile(r"(?i)([0-9]{1,3})\s*(?:sq|マス)?|至近(?:距離|\(0sq\))?")
NUMBER_DECORATIONS = re.compile(r"(?i)^[×x](?=[0-9])|(?<=[0-9])(?:sq$|,(?=[0-9]{3}(?![0-9])))")
BLANKS = ("", "-", "―", "なし", "無し")
QUOTES = str.maketrans("“”「」", '""""')


def to_text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int) or (isinstance(value, float) and value.is_integer()):
        return str(check_number_limit(int(value)))
    if not isinstance(value, str | float):
        raise Refused(tr("Expected a number or text."))
    if len(text := str(value)) > limits.MAX_LINE_LENGTH:
        raise Refused(tr("A text can be {limit} characters long.", limit=limits.MAX_LINE_LENGTH))
    if UNSTORABLE.search(text):
        raise Refused(tr("This value contains characters that are not text."))
    return text.strip()


def to_token(value: object) -> Token:
    return Token(normalize("NFKC", to_text(value)).translate(QUOTES), 0)


def to_tokens(value: object) -> list[Token]:
    """Accept a list or a comma-separated string."""
    found = (
        [to_token(each) for each in to_list(value)]
        if isinstance(value, list)
        else to_token(value).split_at(literals.COMMAS)
    )
    return [Token(each.text.strip(), 0) for each in found if each.unquoted]


def parse_tags(rules: RuleSet, value: object) -> tuple[str, ...]:
    """Parse tags, with or without the rulebook's square brackets."""
    return tuple(rules.parse_tag_name(literals.parse_name(Token(tag.text.strip("[]"), 0))) for tag in to_tokens(value))


def parse_squares(value: object) -> int | None:
    """Parse a range such as `4`, `4Sq` or `至近`. Return None for any other text."""
    found = SQUARES.fullmatch(to_token(value).text)
    return int(found[1] or 0) if found else None


def to_table(value: object) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise Refused(tr("Expected a table of keys and values."))
    return value


def to_list(value: object) -> list[Any]:
    """Return the non-null items of `value`. A scalar is a list of one."""
    return [each for each in (value if isinstance(value, list) else [value]) if each is not None]


def get_label(value: object) -> str:
    """Return the name that identifies a table in an error location."""
    name = value.get("name") or value.get("label") if isinstance(value, dict) else value
    return name if isinstance(name, str) else ""


def get_optional_number(fields: dict[str, Any], key: str, minimum: int = -limits.MAX_NUMBER) -> int | None:
    """Parse `fields[key]`, allowing forms such as `×3`, `2Sq` and `1,200`. Return None for a blank or a dash."""
    with locate_errors(key):
        if is_blank(fields.get(key)):
            return None
        return literals.parse_integer(Token(NUMBER_DECORATIONS.sub("", to_token(fields[key]).text), 0), minimum)


def is_blank(value: object) -> bool:
    return value is None or normalize_operators(to_text(value)) in BLANKS


def build_missing_key_error(key: str) -> Refused:
    return Refused(tr("{key} is missing.", key=key))


def get_required_token(fields: dict[str, Any], key: str) -> Token:
    if fields.get(key) in (None, ""):
        raise build_missing_key_error(key)
    with locate_errors(key):
        return to_token(fields[key])


def make_unique_name(name: str, name_counts: dict[str, int]) -> str:
    """Return `name`, or `NAME(2)` for its second occurrence, and record it in `name_counts`."""
    candidate = name
    while normalize_name(candidate) in name_counts:
        name_counts[normalize_name(name)] += 1
        candidate = literals.parse_name(Token(f"{name}({name_counts[normalize_name(name)]})", 0))
    name_counts[normalize_name(candidate)] = 1
    return candidate
