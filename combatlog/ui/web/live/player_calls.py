"""Answers the calls of a seat or a spectator, from the players' projection alone."""

from functools import partial

from msgspec.structs import replace

from combatlog.application.actors import Actor, Seat
from combatlog.application.queries.sheet import build_unit_sheet
from combatlog.errors import Conflict, Forbidden, Refused, UnreadableLog
from combatlog.i18n import tr
from combatlog.model.commands import Act, React
from combatlog.parser import requests as r
from combatlog.presentation.reports import format_report
from combatlog.ui.web.live import protocol as p
from combatlog.ui.web.live.action_forms import FormView, ResolvedForm
from combatlog.ui.web.live.form_context import FormContext
from combatlog.ui.web.live.previews import Preview, list_violation_flags
from combatlog.ui.web.live.reports import build_evidence_report, convert_outline
from combatlog.ui.web.live.submissions import Receipt, ReceiptCache, require_no_text
from combatlog.ui.web.live.table import LiveTable
from combatlog.ui.web.widgets import Report
from projections.evidence import build_action_evidence
from projections.players.projection import get_player_numbers


class PlayerCalls:
    def __init__(self, table: LiveTable) -> None:
        self._table, self._receipts = table, ReceiptCache()

    def answer_call(self, actor: Actor, call_id: str, call: p.Call) -> object:
        if isinstance(call, p.GetStatistics):
            return self._table.get_statistics(for_gm=False)
        match actor, call:
            case Seat() as seat, p.Submit(request):
                return self._receipts.submit_once(seat, call_id, partial(self._submit_request, seat, call_id, request))
            case Seat() as seat, p.GetForm(form):
                return self._describe_form(seat, form)
            case Seat() as seat, p.GetReport(("sheet",)):
                return self._build_sheet_report(seat)
            case Seat(), p.GetReport(("evidence", number)) if number.isdecimal() and len(number) < 10:
                view = self._table.main_view
                return build_evidence_report(view, build_action_evidence(view, int(number)))
        raise _build_forbidden_error()

    def _resolve_form(self, seat: Seat, form: p.ActionForm) -> ResolvedForm:
        context = FormContext.create_for_seat(self._table.main_view)
        if form.unit != context.keys.get(seat.unit):
            raise Forbidden(tr("A seat can act only for its own PC."))
        if form.mode != "record" or form.choice is None:
            raise _build_forbidden_error()
        return ResolvedForm(context, form)

    def _describe_form(self, seat: Seat, form: p.ActionForm) -> FormView:
        """The preview has no outcome and no odds, since they would reveal a foe's sheet."""
        resolved = self._resolve_form(seat, form)
        context, (view, command) = resolved.context, resolved.build_view_and_command()
        if command:
            view.preview = Preview(flags=list_violation_flags(context.rules, context.battle, command))
        return view

    def _submit_request(self, seat: Seat, call_id: str, source: p.Submittable) -> Receipt:
        request: r.Request
        if isinstance(source, p.ActionForm):
            command = self._resolve_form(seat, source).build_command()
            assert isinstance(command, Act | React)
            if isinstance(command, React):
                number = get_player_numbers(self._table.main_view).find_player_number(command.answers)
                command = replace(command, answers=number or 0)
            request = r.Declare(command, call_id)
        elif isinstance(source, r.OpenDispute | r.WithdrawDeclaration):
            request = require_no_text(source)
        else:
            raise _build_forbidden_error()
        session = self._table.session
        try:
            session.execute_request(request, actor=seat)
        except Refused as refusal:
            # A storage error names the log's file or the number of a record.
            if isinstance(refusal, Conflict | UnreadableLog) or session.event_store.file.path in str(refusal):
                raise Refused(tr("The table could not save this. Try again, or tell the GM.")) from None
            raise
        self._table.publish_to_players()
        return Receipt("", [])

    def _build_sheet_report(self, seat: Seat) -> Report:
        view = self._table.main_view
        context = FormContext.create_for_seat(view)
        unit = context.find_unit(context.keys.get(seat.unit, ""))
        return Report(
            unit.name,
            convert_outline(format_report(view.rules, "sheet", build_unit_sheet(view.rules, context.battle, unit))),
        )


def _build_forbidden_error() -> Refused:
    return Forbidden(tr("Only the GM can send this request."))
