"""One handler for each of the GM's requests that writes. A handler returns steps, and writes nothing itself."""

from collections.abc import Callable, Mapping
from typing import Any

from msgspec import Struct

from combatlog.errors import Refused
from combatlog.history import steps as s
from combatlog.history.branch_view import BranchView
from combatlog.history.recording import record_action
from combatlog.history.results import ActionRecorded, BranchSwitched, CorrectionReport, Outcome
from combatlog.i18n import tr
from combatlog.model.actions import Action
from combatlog.model.commands import Roll
from combatlog.parser import requests as r
from combatlog.parser.context import get_pending_declaration
lazy from combatlog.history import branch_operations, corrections, disputes


class SeatRuled(Struct, frozen=True):
    """The GM declined a declaration, or revoked a link."""

    verb: str
    unit: str  # a PC's name, or empty for the spectators


type Result = Outcome | SeatRuled
type HandlerResult = tuple[*tuple[s.Step, ...], Result]


def build_action(view: BranchView, record: r.RecordAction, number: int = 0) -> Action:
    """Return the undecided action of `record`, with the next free number by default."""
    return Action(number or view.timeline.actions + 1, record.text, record.commands, waiver=record.waiver)


def get_action_number(outcome: ActionRecorded | CorrectionReport) -> int:
    return outcome.action.number if isinstance(outcome, ActionRecorded) else outcome.subject


def _index_rolls(request: r.ReplayingRequest) -> Mapping[tuple[int, str, str], Roll]:
    return {(each.action, each.unit, each.purpose): each.roll for each in request.rolls}


def _create_branch(view: BranchView, request: r.CreateBranch) -> HandlerResult:
    step = branch_operations.create_branch(view, request.name, request.after)
    return step, BranchSwitched(step.branch, True, step.after)


def _accept_declaration(view: BranchView, request: r.AcceptDeclaration) -> HandlerResult:
    declaration = get_pending_declaration(view.timeline.declarations, request.declaration)
    if view.branch != s.MAIN:
        raise Refused(
            tr("A declaration is played on main, and this is a what-if."), hint=tr("`switch main` goes back.")
        )
    assert request.record  # the parser supplies the declared command
    step, outcome = record_action(view, build_action(view, request.record), _index_rolls(request))
    status: s.Resolution = "accepted" if request.record.commands == (declaration.command,) else "edited"
    return step, s.DeclarationResolved(request.declaration, status, get_action_number(outcome)), outcome


def _decline_declaration(view: BranchView, request: r.DeclineDeclaration) -> HandlerResult:
    unit_id = get_pending_declaration(view.timeline.declarations, request.declaration).unit
    step = s.DeclarationResolved(request.declaration, "declined", reason=request.reason)
    return step, SeatRuled(request.verb, _get_unit_name(view, unit_id))


def _get_unit_name(view: BranchView, unit_id: str) -> str:
    return (view.battle.units | view.battle.bench)[unit_id].name if unit_id else ""


REQUEST_HANDLERS: dict[type, Callable[[BranchView, Any], HandlerResult]] = {
    r.RecordAction: lambda view, request: record_action(view, build_action(view, request), _index_rolls(request)),
    r.Amend: lambda view, request: corrections.amend_action(
        view, build_action(view, request.record, request.action), request.text, _index_rolls(request)
    ),
    r.Insert: lambda view, request: corrections.insert_action(
        view, request.action, build_action(view, request.record), request.text, _index_rolls(request)
    ),
    r.Drop: lambda view, request: corrections.drop_action(view, request.action, request.text, _index_rolls(request)),
    r.Reorder: lambda view, request: corrections.reorder_action(
        view, request.action, request.after, request.text, _index_rolls(request)
    ),
    r.Waive: lambda view, request: corrections.waive_action(view, request.action, request.reason, request.text),
    r.Undo: lambda view, request: branch_operations.undo_steps(view, request.count),
    r.Redo: lambda view, request: branch_operations.redo_steps(view, request.count),
    r.CreateBranch: _create_branch,
    r.KeepBranch: lambda view, request: branch_operations.keep_branch(view, request.name),
    r.OpenDispute: lambda view, request: disputes.open_dispute(view, request.action, request.claim),
    r.SettleDispute: lambda view, request: disputes.settle_dispute(
        view, request.dispute, request.status, request.ruling
    ),
    r.AcceptDeclaration: _accept_declaration,
    r.DeclineDeclaration: _decline_declaration,
    r.RevokeLink: lambda view, request: (
        s.LinkRevoked(request.seat),
        SeatRuled(request.verb, _get_unit_name(view, request.seat)),
    ),
}
