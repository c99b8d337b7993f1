"""Parses the text of one field of a form, with the same grammar as a line."""

import re

from combatlog.i18n import tr
from combatlog.model.commands import Roll
from combatlog.model.formula_parser import normalize_operators
from combatlog.model.sheets import Status
from combatlog.parser import literals
from combatlog.parser.context import ParseContext
from combatlog.parser.rolls import parse_unit_roll
from combatlog.parser.scanner import Scanner, Token

BARE_FACES = re.compile(r"[0-9]+(?:\s*[,\s]\s*[0-9]+)+")


def parse_roll_text(context: ParseContext, unit_id: str, text: str) -> Roll:
    """A field holds one roll, so `3,4` is the faces of real dice. `unit_id` is the roller, or "" for the GM."""
    faces = BARE_FACES.fullmatch(normalize_operators(text).strip())
    scanner = Scanner(f"[{faces[0]}]" if faces else text)
    token = scanner.require_token(tr("a roll"), "2d6+3")
    _require_end(scanner)
    roller = context.battle.units.get(unit_id)
    return parse_unit_roll(context.rules, roller, token) if roller else literals.parse_roll(context.rules, token)


def parse_status_text(context: ParseContext, text: str) -> tuple[tuple[Status, ...], tuple[Status, ...]]:
    """Return the statuses to add and to remove, from text such as `+poison:2 -daze`. The `+` is optional."""
    scanner, statuses = Scanner(text), literals.StatusArguments(context.rules, context.resolve_unit)
    for token in scanner:
        if not (statuses.accept_token(token) or statuses.accept_token(Token(f"+{token.text}", token.column - 1))):
            raise token.create_error(tr("{word} is not a status.", word=token.text))
    _require_end(scanner)
    return statuses.gains, statuses.cures


def _require_end(scanner: Scanner) -> None:
    if rest := scanner.line[scanner.position :].strip():
        raise Token(rest, scanner.position).create_unexpected_error()
