"""Writes a name as the token that the parser reads back as that name."""

import re

from combatlog.model.state import Unit
from combatlog.words import Vocabulary, get_name_key, normalize_name

QUOTATION_MARK = re.compile('["＂“”「」]')
BARE_WORD = re.compile(r"(?![dD]\d)[^\W\dー]\w*")
SEPARATOR = re.compile(r"[\s;；!！,，、=＝\[［]|[/／]{2}")


def quote_separators(text: str) -> str:
    """Quote `text` only if it would be split into several tokens. For a path, a pattern or a completion."""
    return f'"{text}"' if SEPARATOR.search(text) else text


def quote_word(word: str) -> str:
    """Quote `word` unless it cannot be read as anything else, such as a number or a die."""
    return word if BARE_WORD.fullmatch(word) else f'"{word}"'


def is_quotable(word: str) -> bool:
    return not QUOTATION_MARK.search(word)


def format_unit_reference(words: Vocabulary, unit: Unit) -> str:
    """Use the unit's number if its name cannot be typed, or would be read as the number of another unit."""
    key = get_name_key(unit.name)
    if not is_quotable(unit.name) or key != normalize_name(unit.name) or key.isdecimal():
        return str(unit.number)
    return f'"{unit.name}"' if words.is_keyword(unit.name) else quote_word(unit.name)
