"""The prompt application and its key bindings."""

import asyncio
import sys
from contextlib import suppress

from prompt_toolkit.buffer import Buffer
from prompt_toolkit.document import Document
from prompt_toolkit.filters import Condition
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.keys import Keys
from prompt_toolkit.layout import BufferControl, Dimension, Window
from prompt_toolkit.layout.processors import BeforeInput

from combatlog.application.backups import BackupMonitor
from combatlog.application.queries import run_query
from combatlog.application.session import Session
from combatlog.errors import Refused
from combatlog.history.steps import MAIN
from combatlog.i18n import tr
from combatlog.model.state import Battle
from combatlog.parser.requests import Query
from combatlog.presentation.reports import format_report
from combatlog.presentation.text.formatting import format_refusal
from combatlog.presentation.text.lines import Line, make_line
from combatlog.presentation.text.wrapping import truncate_line
from combatlog.progress import progress_listener
from combatlog.ui.prompt.completion_bar import CompletionBar
from combatlog.ui.prompt.controller import PromptController
from combatlog.ui.prompt.footer import format_footer
from combatlog.ui.prompt.input_history import InputHistory
from combatlog.ui.prompt.paste import drain_typeahead, split_pasted_text
from combatlog.ui.prompt.widgets import create_application, to_fragments
from combatlog.ui.terminal.console import get_terminal_width, print_lines
from combatlog.ui.terminal.progress_bar import show_progress
from combatlog.words import normalize_name

POLL_INTERVAL = 0.25  # seconds between checks for another process's writes


def run_prompt(session: Session, log: str) -> None:
    """Run the prompt until the GM exits, and then print the board on the normal screen."""
    with BackupMonitor(log) as monitor:
        Prompt(session, monitor).run_application()
    with suppress(OSError):  # the terminal may have been closed
        state = run_query(session.view, Query("state"))
        print_lines(format_report(session.rules, "state", state, columns=get_terminal_width()), sys.stdout)
        if monitor.damage:
            print_lines(format_refusal(monitor.damage), sys.stderr)


class Prompt:
    def __init__(self, session: Session, monitor: BackupMonitor | None = None) -> None:
        self._monitor = monitor
        self.controller = PromptController(session, self._raise_if_interrupted)
        self.buffer = Buffer(multiline=False, on_text_insert=lambda _: self._expand_edit_shorthand())
        self._completion_bar = CompletionBar(session, self.buffer)
        self._history = InputHistory(self.controller.history, self.buffer)
        self._is_stale = False  # another process advanced the turn while this line was being typed
        self._recalled_line = ""  # the line that `#9=` has just expanded to, until it is edited
        control = BufferControl(self.buffer, [BeforeInput(lambda: to_fragments(self._format_label()))])
        input_window = Window(control, height=Dimension(1, 3), dont_extend_height=True, wrap_lines=True)
        self.app = create_application(
            self.controller.draw_screen, input_window, self._format_footer, self._create_key_bindings()
        )
        self.app.pre_run_callables.append(self._start_polling)

    def run_application(self) -> None:
        # EOFError means that the terminal was closed. Every line is already saved.
        with suppress(EOFError, KeyboardInterrupt), progress_listener.set(None):
            self.app.run()

    def _create_key_bindings(self) -> KeyBindings:
        keys, controller, history = KeyBindings(), self.controller, self._history
        for key, handler in {
            "enter": self._handle_enter,
            "tab": lambda _: self._completion_bar.cycle_completion(1),
            "s-tab": lambda _: self._completion_bar.cycle_completion(-1),
            **dict.fromkeys(("up", "c-p"), lambda _: history.browse_history(1)),
            **dict.fromkeys(("down", "c-n"), lambda _: history.browse_history(-1)),
            "c-r": lambda _: history.search_history(1),
            "pageup": lambda _: controller.log_pane.scroll_pages(-1),
            "pagedown": lambda _: controller.log_pane.scroll_pages(1),
            "escape": self._handle_escape,
            "c-c": self._handle_interrupt,
            Keys.SIGINT: self._handle_interrupt,
            "c-d": self._handle_eof,
            "c-z": lambda _: self.app.suspend_to_background(),
            Keys.BracketedPaste: lambda event: self._handle_paste(event.data),
        }.items():
            keys.add(key)(handler)
        for names, search_handler in {
            ("up", "c-p"): lambda _: history.search_history(1),
            ("down", "c-n"): lambda _: history.search_history(-1),
            ("enter", "tab", "s-tab"): lambda _: history.finish_search(accept=True),
            ("escape", "c-c", "c-d", "c-g", Keys.SIGINT): lambda _: history.finish_search(accept=False),
            (Keys.BracketedPaste,): lambda event: self.buffer.insert_text(" ".join(event.data.splitlines())),
        }.items():
            for name in names:  # a later binding overrides an earlier one
                keys.add(name, filter=Condition(lambda: history.is_searching))(search_handler)
        return keys

    def _format_label(self) -> Line:
        controller = self.controller
        if self._history.is_searching:
            return make_line(("bold", tr("Search:") + " "))
        branch = make_line(("whatif", f" {controller.session.branch} ")) if controller.session.branch != MAIN else []
        return make_line(
            truncate_line(branch, 20),
            ("bold", f"{controller.dialog.get_label(controller.session.rules)} " if controller.dialog else "> "),
        )

    def _format_footer(self, columns: int) -> list[Line]:
        if self._history.is_searching:
            return [truncate_line(row, columns) for row in self._history.format_search_rows()]
        return format_footer(self.controller, self._completion_bar, self.buffer.text, columns)

    def _handle_enter(self, event: KeyPressEvent) -> None:
        controller, line = self.controller, self.buffer.text
        if line and line == self._recalled_line:
            self._recalled_line = ""
        elif normalize_name(line).strip() in ("quit", "exit") and not controller.dialog:
            self.app.exit()
        elif self._is_stale and line:
            self._is_stale = False
            warning = tr("The turn moved on while you typed. Press Enter again if the line still applies.")
            self._set_input(line, make_line(("warn", warning)))
        else:
            self._submit_lines(line)
            if controller.message and controller.input_text:
                controller.pasted_lines.extend(drain_typeahead(event))

    def _submit_lines(self, line: str) -> None:
        """Submit `line` and then the pasted lines, until one is not accepted."""
        controller = self.controller
        with show_progress() as progress_bar:
            is_accepted = controller.submit_line(line)
            while is_accepted and controller.pasted_lines:
                line = controller.pasted_lines.popleft()
                if not line.endswith("\n"):  # the paste's last line has no line feed
                    controller.set_input(line)
                    break
                is_accepted = not line.strip() or controller.submit_line(line[:-1])
        if progress_bar.was_painted:
            self.app.renderer.clear()
        self._sync_buffer()

    def _raise_if_interrupted(self) -> None:
        """Read the pending keys while the event loop is blocked. In raw mode, Ctrl-C is a key and sends no signal."""
        queue = self.app.key_processor.input_queue
        queue.extend(self.app.input.read_keys())
        if any(press.key == Keys.ControlC for press in queue):
            queue.clear()
            raise Refused(tr("Stopped."))

    def _handle_paste(self, text: str) -> None:
        if "\r" in text or "\n" in text:
            document = self.buffer.document
            first, *others = split_pasted_text(document.text_before_cursor + text + document.text_after_cursor)
            self.controller.pasted_lines.extendleft(reversed(others))
            self._submit_lines(first.removesuffix("\n"))
        else:
            self.buffer.insert_text(text)

    def _expand_edit_shorthand(self) -> None:
        with suppress(Refused):  # Enter reports the refusal
            if not self._history.is_searching and (recalled := self.controller.expand_edit_shorthand(self.buffer.text)):
                self._set_input(recalled)
                self._recalled_line = recalled

    def _handle_escape(self, _: KeyPressEvent) -> None:
        if self.controller.dialog:
            self.controller.cancel_dialog()
            self._sync_buffer()
        else:
            self.controller.set_reply([])

    def _handle_interrupt(self, event: KeyPressEvent) -> None:
        controller, line = self.controller, self.buffer.text
        if controller.dialog:
            self._handle_escape(event)
        elif line or controller.pasted_lines:
            for pending_line in (*reversed(controller.pasted_lines), line):
                controller.add_to_history(pending_line.removesuffix("\n"))
            controller.pasted_lines.clear()
            self._set_input("", make_line(("dim", tr("↑ brings the line back."))))
        elif event.is_repeat:
            self.app.exit()
        else:
            self._set_input("", make_line(("dim", tr("Everything is saved. Ctrl-D, or Ctrl-C again, leaves."))))

    def _handle_eof(self, event: KeyPressEvent) -> None:
        if self.buffer.text:
            self.buffer.delete()
        elif self.controller.dialog or self.controller.pasted_lines:
            self._handle_interrupt(event)
        else:
            self.app.exit()

    def _set_input(self, text: str, message: Line | None = None) -> None:
        self.controller.set_input(text, message)
        self._sync_buffer()

    def _sync_buffer(self) -> None:
        self._recalled_line, self._is_stale = "", False
        self._history.reset_state()
        self.buffer.reset(Document(self.controller.input_text, self.controller.cursor))

    def _start_polling(self) -> None:
        self.app.create_background_task(self._poll_changes())

    async def _poll_changes(self) -> None:
        while True:
            await asyncio.sleep(POLL_INTERVAL)
            if self._monitor and not self.controller.dialog and self.controller.report_damage(self._monitor.damage):
                self.app.invalidate()
            before = _get_turn_key(self.controller.log_pane.view.battle)
            if self.controller.poll_changes():
                self._is_stale |= (
                    bool(self.buffer.text) and _get_turn_key(self.controller.log_pane.view.battle) != before
                )
                self.app.invalidate()


def _get_turn_key(battle: Battle) -> object:
    return battle.number, battle.round, battle.phase, battle.side, battle.turn, [u.acted for u in battle.units.values()]
