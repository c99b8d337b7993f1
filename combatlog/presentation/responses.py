"""The response to a request, as JSON data and as styled lines."""

from collections.abc import Callable

from msgspec import Struct

from combatlog.errors import Refused
from combatlog.i18n import tr
from combatlog.presentation.text.lines import DEFAULT_WIDTH, Line, make_line
lazy from combatlog.application.handlers import Result, SeatRuled
lazy from combatlog.application.queries import run_query
lazy from combatlog.application.session import Session
lazy from combatlog.history.branch_view import BranchView
lazy from combatlog.history.results import ActionRecorded, CorrectionReport, DisputeChanged, HeadMoved, Outcome
lazy from combatlog.parser.requests import Query
lazy from combatlog.presentation.reports import format_report
lazy from combatlog.presentation.text.results import format_result, narrate_disputed_action
lazy from projections.room_sync import find_room_fixes
lazy from projections.step_history import format_step


class Response(Struct):
    data: object
    render_lines: Callable[[], list[Line]]
    failed: bool = False  # exit status 1


def build_response(session: Session, outcome: Result | Query, columns: int = DEFAULT_WIDTH) -> Response:
    """Build the response to what `Session.execute_request` returned. A query is run here, and may raise `Refused`."""
    view = session.view
    if isinstance(outcome, Query):
        name, data = outcome.name, run_query(view, outcome)
        return Response({"ok": True, "result": data}, lambda: format_report(view.rules, name, data, columns=columns))
    if isinstance(outcome, SeatRuled):
        return Response({"ok": True, "findings": [], "result": outcome}, lambda: [make_line(_format_ruling(outcome))])
    return Response({"ok": True, **_serialize_outcome(view, outcome)}, lambda: format_result(view, outcome))


def serialize_refusal(refusal: Refused) -> dict[str, object]:
    return {"ok": False, "error": str(refusal)} | ({} if refusal.column is None else {"column": refusal.column + 1})


def _format_ruling(ruling: SeatRuled) -> str:
    if ruling.verb == "decline":
        return tr("{name}'s declaration is declined.", name=ruling.unit)
    if ruling.unit:
        return tr("{name}'s link is revoked. The GM's page shows the new one.", name=ruling.unit)
    return tr("The spectators' link is revoked. The GM's page shows the new one.")


def _serialize_outcome(view: BranchView, outcome: Outcome) -> dict[str, object]:
    if isinstance(outcome, ActionRecorded):
        return {"action": outcome.action.number, "findings": outcome.findings}
    if isinstance(outcome, CorrectionReport):
        result = {
            "verb": outcome.verb,
            "action": outcome.subject,
            "changes": outcome.changes,
            "reworked": outcome.reworked,
            "void": [action.number for action in outcome.void],
            "restored": [action.number for action in outcome.restored],
            "partly_void": [action.number for action in outcome.partly_void],
            "retargets": outcome.retargets,
            "passes": outcome.passes,
            "overwrites": outcome.overwrites,
            "room_fixes": find_room_fixes(view, outcome.changes),
        }
        numbered = {"action": outcome.subject} if outcome.verb in ("react", "insert") else {}
        return {**numbered, "findings": outcome.findings, "result": result}
    if isinstance(outcome, HeadMoved):
        steps = [format_step(step) for step in outcome.steps]
        result = {"verb": outcome.verb, "steps": steps, "changes": outcome.changes}
        if outcome.verb == "keep":
            result["discarded"] = [{"action": action.number, "text": action.text} for action in outcome.discarded]
        return {"findings": outcome.findings, "result": result}
    if isinstance(outcome, DisputeChanged):
        dispute = outcome.dispute
        result = {"dispute": dispute.dispute, "action": dispute.action, "status": dispute.status}
        return {"findings": [], "result": result | {"story": narrate_disputed_action(view, dispute)}}
    return {"findings": [], "result": outcome}
