"""Expands shorthand into keywords. Shorthand is only digits and punctuation, so that an IME can stay on."""

import re

from combatlog.parser.context import ParseContext
from combatlog.parser.literals import COMMAS, DASHES
from combatlog.parser.scanner import Scanner, Token

OPERATORS = ">@+" + DASHES
MAX_OPERATOR_COUNT = 200  # that are tried as the end of the unit names
STANDALONE = re.compile(r"([.。])|([<>])([0-9]*)|(.+)\?")


def expand_shorthand(context: ParseContext, scanner: Scanner) -> None:
    """Replace the next token with its expansion, if it is shorthand."""
    if not (token := scanner.take_token()):
        return
    following = scanner.try_peek_token()
    if following and following.text[0] in OPERATORS + "?" and context.find_units(token.unquoted):
        token = _join_spaced_tokens(token, scanner)
    is_word = token.text.isascii() and token.text.isalnum()
    scanner.push_tokens(*([token] if is_word else _expand_token(context, token) or [token]))


def _join_spaced_tokens(token: Token, scanner: Scanner) -> Token:
    """`1 > 11` is `1>11`."""
    text = token.text
    for following in scanner:
        text += following.text
        if following.text.strip(OPERATORS):
            break
    return Token(text, token.column)


def _expand_token(context: ParseContext, token: Token) -> list[Token] | None:
    def make_token(text: str) -> Token:
        return Token(text, token.column)

    if context.find_units(token.unquoted):
        return None
    if match := STANDALONE.fullmatch(token.text):
        if match[2]:
            return [make_token("undo" if match[2] == "<" else "redo"), *([token.get_slice(1)] if match[3] else [])]
        return [make_token("next")] if match[1] else [make_token("why"), token.get_slice(0, -1)]
    if token.text == "?":
        return [make_token("help")]
    # Operators are tried from the right, because a name may contain a long vowel.
    for index in reversed(token.find_separators(OPERATORS)[:MAX_OPERATOR_COUNT]):
        left, sign, right = token.get_slice(0, index), token.text[index], token.get_slice(index + 1)
        is_double_dash = sign in DASHES and right.text[:1] in tuple(DASHES)
        amount = right.get_slice(is_double_dash)
        is_amount = amount.text[:1] in tuple("0123456789[「")
        # A dash may be part of a mistyped name, so only a whole name or a number can stand before one.
        exact = sign in DASHES and (sign != "-" or not is_amount)
        if not right.text or not all(
            context.find_units(part.unquoted, exact=exact)
            or part.text.isdecimal()
            or context.find_group(part) is not None
            for part in left.split_at(COMMAS)
        ):
            continue
        if sign in ">@":
            return [left, make_token("attack" if sign == ">" else "move"), right]
        if is_amount:
            return [make_token("heal" if sign == "+" else "lose" if is_double_dash else "damage"), left, amount]
        return [make_token("status"), left, token.get_slice(index)]
    return None
