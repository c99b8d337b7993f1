"""The prompt's state and its handling of submitted lines, independent of prompt_toolkit."""

import re
from collections import deque
from collections.abc import Callable
from contextlib import nullcontext

from combatlog.application.handlers import Result
from combatlog.application.line_reader import resolve_action_number
from combatlog.application.session import Session
from combatlog.errors import MissingRoll, Refused
from combatlog.history.results import ActionRecorded, CorrectionReport
from combatlog.i18n import tr
from combatlog.parser.requests import Correction, KeepBranch, Query, Request
from combatlog.parser.scanner import is_blank
from combatlog.presentation.preview import render_preview
from combatlog.presentation.responses import build_response
from combatlog.presentation.text.corrections import format_confirmation
from combatlog.presentation.text.formatting import format_refusal
from combatlog.presentation.text.lines import DEFAULT_WIDTH, Line, make_line
from combatlog.progress import poll_cancellation
from combatlog.ui.prompt.dialogs import ConfirmationDialog, Dialog, RollDialog
from combatlog.ui.prompt.log_pane import LogPane
from combatlog.ui.prompt.screen import ScreenLayout
from combatlog.words import normalize_name

EDIT_SHORTHAND = re.compile(r"\s*([#p][0-9]{1,10})=\s*")
CANCELLABLE_QUERIES = ("simulate", "review", "diff")  # those that run playouts


class PromptController:
    def __init__(self, session: Session, raise_if_cancelled: Callable[[], None] = lambda: None) -> None:
        self.session, self._raise_if_cancelled = session, raise_if_cancelled
        self.set_reply([])
        self.dialog: Dialog | None = None
        self.input_text, self.cursor = "", 0  # the input buffer's contents after a submit or a cancel
        self.message: Line = []  # shown while the input equals `input_text`
        self.history = [action.text for action in session.view.get_latest_actions(100)[1]]
        self.pasted_lines: deque[str] = deque()
        self._layout, self._columns = ScreenLayout(), DEFAULT_WIDTH
        self._damage: Refused | None = None
        self._cached_preview: tuple[object, Line] = (None, [])

    def draw_screen(self, columns: int, rows: int) -> list[Line]:
        self._columns = columns
        return self._layout.draw_screen(
            self.log_pane, tr("LOG DAMAGED") if self._damage else tr("saved"), columns, rows
        )

    def report_damage(self, damage: Refused | None) -> bool:
        """Show `damage` the first time that it is set. Return whether the screen needs a repaint."""
        if not damage or self._damage:
            return False
        self._damage = damage
        self.set_reply(format_refusal(damage))
        return True

    def format_status_line(self, line: str) -> Line:
        """Return the line under the input: a refusal, a dialog's hint, or the preview of `line`."""
        if self.message and line == self.input_text:
            return self.message
        key = line, self.dialog, self.session.branch, self.session.view.timeline.version
        if self._cached_preview[0] != key:
            self._cached_preview = key, self._render_preview(line)
        return self._cached_preview[1]

    def _render_preview(self, line: str) -> Line:
        if not (dialog := self.dialog):
            return render_preview(self.session, line)
        if isinstance(dialog, ConfirmationDialog) or dialog.missing.action or not line.strip():
            return make_line(("dim", dialog.get_hint()))
        try:
            return render_preview(self.session, self.session.supply_roll(dialog.request, dialog.missing, line))
        except Refused as refusal:
            return make_line(("dim", str(refusal)))

    def submit_line(self, line: str) -> bool:
        """Execute `line`, or answer the open dialog. Return False if it is refused or opens a dialog."""
        self.set_input("")
        try:
            match self.dialog:
                case ConfirmationDialog(request, version) if self.dialog.is_confirmed(line):
                    return self._execute_request(request, version)
                case ConfirmationDialog():
                    self.cancel_dialog()
                case RollDialog(request, missing):
                    return self._execute_request(self.session.supply_roll(request, missing, line))
                case None if is_blank(line):
                    self.set_reply([])
                    return True
                case None if amend_line := self.expand_edit_shorthand(line):
                    self.set_input(amend_line)
                case None:
                    return self._execute_request(self.session.parse_line(line))
        except Refused as refusal:
            self._show_refusal(line, refusal)
        return False

    def cancel_dialog(self) -> None:
        """Close the dialog, and restore its line to the input."""
        if dialog := self.dialog:
            self.dialog = None
            self.set_reply([])
            self.set_input(dialog.request.text, make_line(("dim", tr("Nothing was changed."))))

    def expand_edit_shorthand(self, line: str) -> str:
        """Return the `amend` line for the shorthand `#9=` or `P9=`, or an empty string for any other `line`."""
        if self.dialog or not (match := EDIT_SHORTHAND.fullmatch(normalize_name(line))):
            return ""
        _, action = self.session.view.find_action(resolve_action_number(self.session.view, match[1]))
        return f"{self.session.rules.words.translate_keyword('amend')} #{action.number} {action.text}"

    def poll_changes(self) -> bool:
        """Load the records that other processes have written. Return whether the screen needs a repaint."""
        previous_view = self.log_pane.view
        try:
            self.session.refresh()
        except Refused as refusal:
            if self.log_pane.reply != (lines := format_refusal(refusal)):
                self.set_reply(lines)
                return True
        if self.session.view.head == previous_view.head:
            return False
        self.set_reply([make_line(("warn", tr("Another program has written to this fight.")))])
        return True

    def set_input(self, text: str, message: Line | None = None, cursor: int | None = None) -> None:
        self.input_text, self.message = text, message or []
        self.cursor = len(text) if cursor is None else min(cursor, len(text))

    def set_reply(self, reply: list[Line], *, scroll_to_end: bool = False) -> None:
        self.log_pane = LogPane(self.session.view, reply, scroll_to_end=scroll_to_end)

    def add_to_history(self, line: str) -> None:
        if line.strip() and self.history[-1:] != [line]:
            self.history.append(line)

    def _execute_request(self, request: Request, confirmed_version: int = 0) -> bool:
        """`confirmed_version` is the version of the log at which the GM confirmed `request`."""
        if self.dialog:
            self.set_reply([])
        session, self.dialog, echo = self.session, None, make_line(("dim", f"> {request.text}"))
        try:
            if confirmed_version:
                session.refresh()
            version = session.view.timeline.version
            if isinstance(request, Correction | KeepBranch) and confirmed_version != version:
                outcome = session.preview_request(request)
                self.set_reply([echo, *format_confirmation(session.view, outcome)])
                self.dialog = ConfirmationDialog(request, version)
                return False
            self._show_result(echo, session.execute_request(request))
        except Refused as refusal:
            if isinstance(refusal, MissingRoll) and session.can_supply_roll(request, refusal):
                self.dialog = RollDialog(request, refusal)
                self.set_reply([echo, make_line(("warn", refusal.message))] if refusal.action else [echo])
            else:
                self._show_refusal(request.text, refusal)
            return False
        self.add_to_history(request.text)
        return True

    def _show_result(self, echo: Line, outcome: Result | Query) -> None:
        if isinstance(outcome, Query):
            with poll_cancellation(self._raise_if_cancelled) if outcome.name in CANCELLABLE_QUERIES else nullcontext():
                lines = [echo, *build_response(self.session, outcome, self._columns).render_lines()]
            self.set_reply(lines, scroll_to_end=outcome.name in ("log", "history"))
        elif isinstance(outcome, ActionRecorded) or self._is_latest_reaction(outcome):  # already in the log pane
            self.set_reply([])
        else:
            self.set_reply(build_response(self.session, outcome).render_lines())

    def _is_latest_reaction(self, outcome: Result) -> bool:
        if not isinstance(outcome, CorrectionReport) or outcome.verb != "react":
            return False
        return outcome.subject == self.session.view.last_number

    def _show_refusal(self, line: str, refusal: Refused) -> None:
        if self.session.view.head != self.log_pane.view.head:  # another process wrote first
            self.set_reply([])
        self.set_input(line, format_refusal(refusal)[0], refusal.column)
