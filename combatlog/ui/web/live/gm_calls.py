"""Answers the calls of the GM's page."""

from functools import partial

from combatlog.application.actors import GM
from combatlog.application.handlers import Result
from combatlog.application.queries import run_query
from combatlog.application.queries.history import has_simulate_argument
from combatlog.application.session import build_stale_request_error
from combatlog.errors import Refused
from combatlog.history.results import ActionRecorded, CorrectionReport, HeadMoved
from combatlog.i18n import tr
from combatlog.model.commands import Command, React
from combatlog.parser import requests as r
from combatlog.presentation.preview import render_preview
from combatlog.presentation.text.formatting import format_finding
from combatlog.presentation.text.lines import Line
from combatlog.presentation.text.results import format_result
from combatlog.ui.web.live import protocol as p
from combatlog.ui.web.live.action_forms import FormView, ResolvedForm
from combatlog.ui.web.live.choices import Choice, list_templates
from combatlog.ui.web.live.form_context import FormContext
from combatlog.ui.web.live.form_fields import WAIVER_FIELD
from combatlog.ui.web.live.library import SheetLibrary
from combatlog.ui.web.live.menus import build_setting_request, build_table_menu, build_unit_view
from combatlog.ui.web.live.previews import Preview, build_preview, format_odds, list_violation_flags
from combatlog.ui.web.live.reactions import list_legal_reactions, list_ruled_reactions
from combatlog.ui.web.live.reports import build_report, parse_query
from combatlog.ui.web.live.samples import SAMPLE_DIRECTORY, list_samples, read_sample_lines
from combatlog.ui.web.live.submissions import Receipt, ReceiptCache, execute_with_answers, require_no_text
from combatlog.ui.web.live.table import LiveTable
from combatlog.ui.web.widgets import Field
lazy from combatlog.ui.web.live import win_chances

QUERY_TABS = frozendict(audit="audit", branches="branches", stats="review", review="review")


class GmCalls:
    def __init__(self, table: LiveTable) -> None:
        self._table, self._session, self._receipts = table, table.session, ReceiptCache()
        self.library = SheetLibrary(table.session.rules)

    def answer_call(self, call_id: str, call: p.Call) -> object:
        self._table.publish_to_gm()
        view = self._session.view
        match call:
            case p.Submit():
                try:
                    return self._receipts.submit_once(GM, call_id, partial(self._submit_request, call))
                finally:
                    self._table.publish_to_gm()
            case p.GetPreview(str() as line):
                return Preview(lines=[render_preview(self._session, line)])
            case p.GetPreview(request) if not isinstance(request, str):
                return build_preview(self._session, require_no_text(request))
            case p.GetChoices():
                return self._list_choices(call)
            case p.GetForm(form):
                return self._describe_form(form)
            case p.GetOdds(form):
                resolved = self._resolve_form(form)
                return partial(format_odds, view.rules, resolved.context.battle, resolved.build_command())
            case p.GetReport(query):
                return build_report(view, parse_query(query))
            case p.GetStatistics():
                return self._table.get_statistics(for_gm=True)
            case p.GetUnit(key):
                return build_unit_view(view, FormContext.create_for_gm(view).find_unit(key))
            case p.GetLibrary():
                return self.library.build_view()
            case p.GetMenu():
                return build_table_menu(view)
            case p.Simulate():
                return win_chances.prepare_simulation_report(view, call)
            case p.Review(battle):
                return win_chances.prepare_graph(view, battle)
        raise AssertionError(f"no handler for {type(call).__name__}")

    def _list_choices(self, call: p.GetChoices) -> list[Choice]:
        context = FormContext.create_for_gm(self._session.view, call.mode, call.number)
        if call.mode == "react":
            ruled = list_ruled_reactions(context, context.find_unit(call.unit) if call.unit else None)
            templates = [*list_legal_reactions(context), *ruled]
        else:
            templates = list_templates(context, context.find_unit(call.unit))
        return [template.choice for template in templates]

    def _find_original(self, form: p.ActionForm) -> tuple[Command | None, str | None]:
        """Return the command that the form edits, and its waiver."""
        view = self._session.view
        if form.mode == "amend":
            action = view.find_action(form.number)[1]
            return action.commands[0] if len(action.commands) == 1 else None, action.waiver
        declared = (each.command for each in view.timeline.declarations.values() if each.declaration == form.number)
        return next(declared, None) if form.mode == "accept" else None, None

    def _resolve_form(self, form: p.ActionForm) -> ResolvedForm:
        context = FormContext.create_for_gm(self._session.view, form.mode, form.number)
        return ResolvedForm(context, form, self._find_original(form)[0])

    def _build_form_request(self, form: p.ActionForm, command: Command) -> r.Request:
        waiver = self._find_original(form)[1] if form.choice is None else None
        record = r.RecordAction((command,), form.fields.get(WAIVER_FIELD, "").strip() or waiver)
        match form.mode:
            case "amend":
                return r.Amend(form.number, record)
            case "insert":
                return r.Insert(form.number, record)
            case "accept":
                return r.AcceptDeclaration(form.number, record)
        return record

    def _describe_form(self, form: p.ActionForm) -> FormView:
        resolved = self._resolve_form(form)
        context, (view, command) = resolved.context, resolved.build_view_and_command()
        if not command:
            return view
        request = self._build_form_request(form, command)
        if form.mode == "amend" and command == self._find_original(form)[0] and not form.fields.get(WAIVER_FIELD):
            return view  # nothing has been changed yet
        preview = view.preview = build_preview(self._session, request)
        if isinstance(command, React):
            preview.has_odds = False
        elif form.mode in ("record", "accept") or preview.has_odds:  # a correction's report lists its own findings
            preview.flags = list_violation_flags(context.rules, context.battle, command)
        if preview.flags or WAIVER_FIELD in form.fields:
            view.fields.append(Field(WAIVER_FIELD, tr("Allow it, because"), placeholder=tr("optional")))
        return view

    def _build_request(self, source: p.Submittable) -> r.Request:
        match source:
            case str():
                return self._session.parse_line(source)
            case p.ActionForm():
                return self._build_form_request(source, self._resolve_form(source).build_command())
            case p.UnitForm() | p.SheetsForm():
                return self.library.build_request(self._session.view, source)
            case p.SettingForm():
                return build_setting_request(self._session.view, source)
        assert not isinstance(source, p.SampleForm)
        return require_no_text(source)

    def _submit_request(self, call: p.Submit) -> Receipt:
        session, source = self._session, call.request
        is_stale = call.version is None or call.branch != session.branch or session.has_changed_since(call.version)
        if is_stale and not isinstance(source, str):
            raise build_stale_request_error()
        if isinstance(source, p.SampleForm):
            return self._play_sample(source)
        request = self._build_request(source)
        if isinstance(request, r.Query):
            return self._answer_query(request)
        if is_stale:
            raise build_stale_request_error()
        if call.is_behind and isinstance(source, str) and isinstance(request, r.RecordAction):
            raise Refused(tr("You are behind: this is an earlier action."), hint=tr("Go to the latest action first."))
        line, outcome = execute_with_answers(session, request, call.answers, call.version or 0)
        assert not isinstance(outcome, r.Query)
        return Receipt(line, self._format_outcome(outcome), session.view.timeline.version, session.branch)

    def _answer_query(self, query: r.Query) -> Receipt:
        view, arguments = self._session.view, query.arguments
        if not arguments and query.name in QUERY_TABS:
            return Receipt(query.text, [], tab=QUERY_TABS[query.name])
        if query.name in ("simulate", "review"):
            return Receipt(query.text, [], simulation=p.Simulate(0, (), arguments, query.name == "review"))
        if query.name == "diff" and has_simulate_argument(view, arguments):
            summaries = run_query(view, r.Query("diff", arguments[:-1])).lines
            return Receipt(query.text, [], simulation=p.Simulate(0, tuple(each.branch for each in summaries)))
        return Receipt(query.text, [], report=build_report(view, query))

    def _format_outcome(self, outcome: Result) -> list[Line]:
        """The log already shows a new action, and the page's own controls show the branch and the disputes."""
        if isinstance(outcome, ActionRecorded):
            return [format_finding(self._session.rules, finding) for finding in outcome.findings]
        return format_result(self._session.view, outcome) if isinstance(outcome, CorrectionReport | HeadMoved) else []

    def _play_sample(self, form: p.SampleForm) -> Receipt:
        session = self._session
        if form.name not in dict(list_samples(session.view)) or session.view.battle.units:
            raise Refused(tr("That action is no longer available."))
        session.load_directory = str(SAMPLE_DIRECTORY)
        try:
            with session.transaction():
                for line in read_sample_lines(session.rules, form.name):
                    session.execute_line(line)
        finally:
            session.load_directory = None
        return Receipt("", [], session.view.timeline.version, session.branch)
