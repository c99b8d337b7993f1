"""Adds the GM's answer for a `MissingRoll` to the request that raised it."""

from contextlib import suppress

from msgspec.structs import replace

from combatlog.application.line_reader import CommandScope, format_line, validate_request
from combatlog.engine.attack_rules import AMOUNT_PURPOSES
from combatlog.errors import MissingRoll, Refused
from combatlog.history.branch_view import BranchView
from combatlog.i18n import tr
from combatlog.model.commands import Act, Start
from combatlog.model.events import Rolled
from combatlog.parser import literals
from combatlog.parser import requests as r
from combatlog.parser.attacks import SLASHES, get_roll_targets
from combatlog.parser.context import ParseContext
from combatlog.parser.edits import edit_command
from combatlog.parser.lines import take_waiver
from combatlog.parser.scanner import Scanner, Token


def can_supply_roll(view: BranchView, request: r.Request, missing: MissingRoll) -> bool:
    """A reroll that lacks its new dice must give them in its own line."""
    if not missing.action:
        return _find_command(view, request if request.text else validate_request(view, request)) is not None
    supplied = request.rolls if isinstance(request, r.ReplayingRequest) else ()
    if any(
        (each.action, each.unit, each.purpose) == (missing.action, missing.unit, missing.purpose) for each in supplied
    ):
        return False
    events = view.find_action(missing.action)[1].events
    rolled = [(event.unit, event.purpose) for event in events if type(event) is Rolled]
    return isinstance(request, r.Correction) or (missing.unit, missing.purpose) not in rolled


def supply_roll(view: BranchView, request: r.Request, missing: MissingRoll, answer: str) -> r.Request:
    """For the request's own roll, `answer` may continue with more arguments of the command, as in `12/8 9`."""
    scanner = Scanner(answer)
    if not (token := scanner.take_token()):
        raise Refused(tr("Type a total (12), real dice ([3,4]), or dice for us to roll (2d6+1)."))
    if missing.action and isinstance(request, r.ReplayingRequest):
        scanner.require_end()
        roll = (literals.parse_amount if missing.purpose in AMOUNT_PURPOSES else literals.parse_unsigned_roll)(
            view.rules, token
        )
        return replace(
            request, rolls=(*request.rolls, r.SuppliedRoll(missing.action, missing.unit, missing.purpose, roll))
        )
    request = request if request.text else validate_request(view, request)
    if not (found := _find_command(view, request)) or not (record := r.get_record(request)):
        raise missing
    context, index, command = found
    edits = [_convert_to_field(context, command, missing, token), *scanner]
    waiver = take_waiver(scanner)
    record = CommandScope.from_request(view, request).replace_command(
        record if waiver is None else replace(record, waiver=waiver),
        index,
        edit_command(context, command, edits),
        " ".join(edit.text for edit in edits),
    )
    if not isinstance(request, r.RecordHolder):
        return record
    request = replace(request, record=record)
    with suppress(Refused):  # a line that loads a file keeps its typed text
        return replace(request, text=format_line(view, request))
    return request


def _find_command(view: BranchView, request: r.Request) -> tuple[ParseContext, int, Act | Start] | None:
    """Return the first command of `request` that lacks a roll, with its context and index."""
    scope, record = CommandScope.from_request(view, request), r.get_record(request)
    context = scope.context
    for index, command in enumerate(record.commands if record else ()):
        with suppress(MissingRoll):
            if record and index < len(record.commands) - 1:
                context = scope.apply_command(context, command)
                continue
        return (context, index, command) if isinstance(command, Act | Start) else None
    return None


def _convert_to_field(context: ParseContext, command: Act | Start, missing: MissingRoll, token: Token) -> Token:
    if token.split_field() or (missing.purpose == "hit" and token.find_separators(SLASHES)):
        return token
    key, text = missing.purpose, token.text
    if isinstance(command, Start):
        key = "first" if context.match_keyword(token, ("pc", "foe")) else str(context.battle.units[missing.unit].number)
    elif missing.unit in (targets := get_roll_targets(context, command)) and key == "evade":
        index = targets.index(missing.unit)  # the answer is one value a target, from the missing one onwards
        text = "," * index + text + "," * (len(targets) - index - len(token.split_at(literals.COMMAS)))
    return Token(text, token.column).to_field(key)
