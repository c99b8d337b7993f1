"""Handles the requests of players' seats. Every refusal is derived from what players can see."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from combatlog import limits
from combatlog.application.actors import Seat, list_seats
from combatlog.application.handlers import build_action, get_action_number
from combatlog.application.line_reader import resolve_player_number
from combatlog.errors import Forbidden, Refused
from combatlog.history import steps as s
from combatlog.history.branch_view import BranchView
from combatlog.history.disputes import open_dispute
from combatlog.history.recording import record_action
from combatlog.history.timeline import Declaration
from combatlog.i18n import tr
from combatlog.model.commands import Act, React
from combatlog.parser import requests as r
from combatlog.parser.commands import parse_command
from combatlog.parser.context import ParseContext
from combatlog.parser.formatter import format_command
from combatlog.parser.scanner import Scanner
from projections.players.seat import get_seat_battle

# The fields that choose among what the sheet and the rules allow. Any other field states a number or a ruling.
CHOICE_FIELDS = frozenset(
    ("unit", "verb", "skill", "targets", "target", "more_targets", "square", "no_target", "secondary", "to", "push")
) | {"options", "boost", "answers"}


class SeatReceipt(Struct, frozen=True):
    """All that a seat is told about its request. It holds no version and none of the GM's numbers."""

    status: Literal["pending", s.Resolution, "objected"]
    text: str = ""  # the declared line
    reason: str = ""  # the GM's reason for declining


type SeatResult = tuple[*tuple[s.Step, ...], SeatReceipt]


def handle_seat_request(view: BranchView, seat: Seat, request: r.SeatRequest | r.OpenDispute) -> SeatResult:
    """`view` is the head of main."""
    if seat not in list_seats(view):
        raise Forbidden(tr("This seat's PC is not at the table."))
    if isinstance(request, r.OpenDispute):
        return _record_objection(view, seat, request)
    latest = view.timeline.declarations.get(seat.unit)
    if isinstance(request, r.WithdrawDeclaration):
        if not latest or latest.status != "pending":
            raise Refused(tr("There is no pending declaration to withdraw."))
        return s.DeclarationResolved(latest.declaration, "withdrawn"), SeatReceipt("withdrawn", latest.text)
    if latest and request.request_id and latest.request_id == request.request_id:
        return (SeatReceipt(latest.status, latest.text, latest.reason),)
    _check_text(request.request_id)
    command, text = validate_declaration(view, request.command)
    declared = s.Declared(seat.unit, command, text, request.request_id)
    if accepted := _try_auto_accept(view, command):
        return declared, *accepted, SeatReceipt("accepted", text)
    return declared, SeatReceipt("pending", text)


def list_pending_declarations(view: BranchView) -> list[Declaration]:
    """Return the declarations that await the GM, oldest first."""
    present = view.with_branch(s.MAIN).battle.units
    pending = (
        each for each in view.timeline.declarations.values() if each.status == "pending" and each.unit in present
    )
    return sorted(pending, key=lambda each: each.declaration)


def validate_declaration(view: BranchView, command: Act | React) -> tuple[Act | React, str]:
    """Return `command` as the parser gives it against the players' view, and its line as players read it."""
    context = ParseContext(view.rules, get_seat_battle(view).battle)
    player_number = command.answers if isinstance(command, React) else 0
    line = format_command(context, replace(command, answers=0) if player_number else command)
    _check_text(line)
    try:
        parsed, *_ = parse_command(context, scanner := Scanner(line))
    except Refused as error:
        error.column = None
        raise
    if not isinstance(parsed, Act | React) or parsed.unit != command.unit or line[scanner.position :].strip():
        raise Refused(tr("A value in the request would be read as another command: {line}", line=line))
    if isinstance(parsed, React) and player_number:
        return replace(parsed, answers=resolve_player_number(view, player_number)), f"{line} P{player_number}"
    return parsed, line


def _try_auto_accept(view: BranchView, command: Act | React) -> tuple[s.Step, s.Step] | None:
    """Return the steps that play `command`, if the table lets legal declarations through and this is one."""
    if view.battle.options.get("declarations") != "auto" or not _is_routine(view, command):
        return None
    text = format_command(ParseContext(view.rules, view.battle), command)
    try:
        step, outcome = record_action(view, build_action(view, r.RecordAction((command,), text=text)))
    except Refused:  # the cause may be a secret, so only the GM sees it, on accepting
        return None
    if outcome.findings:
        return None
    return step, s.DeclarationResolved(view.timeline.version + 1, "accepted", get_action_number(outcome))


def _is_routine(view: BranchView, command: Act | React) -> bool:
    """Return whether the sheet and the rules decide every number of `command`, and it is the PC's turn to use it."""
    rules, battle, unit = view.rules, view.battle, view.battle.units.get(command.unit)
    if not unit or not unit.able or (command.skill and not rules.find_skill(unit, command.skill)):
        return False
    if command.verb in rules.granted_verbs:
        return False
    syntax = rules.verb_syntax.get(command.verb)
    choices = {field: getattr(command, field) for field in CHOICE_FIELDS if hasattr(command, field)}
    if isinstance(command, React):
        if command.verb == "reroll":
            return not any(change.roll for change in command.changes) and bool(rules.reroll_fate)
        return command == React(**choices, taker=unit.id * rules.reactions[command.verb].takes_attack)
    if syntax == "move" or (syntax == "attack" and command.kind in rules.basic_attack_kinds):
        choices["kind"] = command.kind
    if syntax == "clear" and all(cure.name in rules.statuses for cure in command.cures):  # the rules judge only these
        choices["cures"] = command.cures
    active = rules.get_active_unit(battle)
    is_own_turn = bool(battle.side) or (bool(battle.round) and (not active or active.id == unit.id))
    return is_own_turn and command == Act(**choices)


def _record_objection(view: BranchView, seat: Seat, request: r.OpenDispute) -> SeatResult:
    _check_text(claim := " ".join(request.claim.split()))
    number = resolve_player_number(view, request.action)
    objections = [each for each in view.timeline.disputes if each.seat == seat.unit and each.status == "open"]
    if any((each.action, each.text) == (number, claim) for each in objections):
        return (SeatReceipt("objected"),)
    if len(objections) >= limits.MAX_OPEN_OBJECTIONS:
        raise Refused(tr("A seat can have {limit} open objections.", limit=limits.MAX_OPEN_OBJECTIONS))
    return open_dispute(view, number, claim, seat.unit)[0], SeatReceipt("objected")


def _check_text(text: str) -> None:
    if len(text) > limits.MAX_SEAT_TEXT_LENGTH:
        raise Refused(tr("A line can be {limit} characters long.", limit=limits.MAX_SEAT_TEXT_LENGTH))
    Scanner(text)  # refuses the characters that cannot be stored
