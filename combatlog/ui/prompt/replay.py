"""`combatlog replay LOG` in the terminal. It writes nothing until a what-if is started."""

from collections.abc import Container
from contextlib import suppress

from prompt_toolkit.buffer import Buffer
from prompt_toolkit.filters import Condition
from prompt_toolkit.key_binding import KeyBindings
from prompt_toolkit.keys import Keys
from prompt_toolkit.layout import BufferControl, Window
from prompt_toolkit.layout.processors import BeforeInput

from combatlog.application.line_reader import resolve_action_number
from combatlog.application.session import Session
from combatlog.errors import Refused
from combatlog.i18n import tr
from combatlog.parser.requests import CreateBranch
from combatlog.presentation.text.formatting import format_refusal
from combatlog.presentation.text.lines import Line, make_line
from combatlog.presentation.text.wrapping import truncate_line, wrap_line
from combatlog.progress import progress_listener
from combatlog.ui.prompt.application import run_prompt
from combatlog.ui.prompt.log_pane import LogPane
from combatlog.ui.prompt.replay_index import ReplayIndex, find_adjacent
from combatlog.ui.prompt.screen import ScreenLayout
from combatlog.ui.prompt.widgets import create_application, to_fragments


def run_replay(session: Session, log: str, selected: Container[int] | None = None) -> None:
    """Step through the session's branch. If a what-if is started, open the prompt on it."""
    screen = ReplayScreen(session, selected)
    with suppress(EOFError, KeyboardInterrupt), progress_listener.set(None):
        screen.app.run()
    if screen.has_forked:
        run_prompt(session, log)


class ReplayScreen:
    def __init__(self, session: Session, selected: Container[int] | None = None) -> None:
        self.has_forked = False
        self._session, self._index, self._layout = session, ReplayIndex(session.view, selected), ScreenLayout()
        self._buffer = Buffer(multiline=False)
        self._is_naming = False  # the input is a what-if's name, and not an action's number
        self._seek_position(1)
        control = BufferControl(self._buffer, [BeforeInput(lambda: to_fragments(self._format_label()))])
        self.app = create_application(
            self._draw_screen, Window(control, height=1), self._format_footer, self._create_key_bindings()
        )

    def _create_key_bindings(self) -> KeyBindings:
        keys, index = KeyBindings(), self._index
        is_idle = Condition(lambda: not self._is_naming and not self._buffer.text)
        # Each letter is also bound in its full-width and Hangul forms, for an active IME.
        for names, handler in {
            ("right", " ", "\u3000"): lambda: self._seek_position(self._position + 1),
            ("left",): lambda: self._seek_position(self._position - 1),
            ("down",): lambda: self._seek_boundary(index.turns, 1),
            ("up",): lambda: self._seek_boundary(index.turns, -1),
            ("pagedown", "]"): lambda: self._seek_boundary(index.rounds, 1),
            ("pageup", "["): lambda: self._seek_boundary(index.rounds, -1),
            ("home",): lambda: self._seek_position(1),
            ("end",): lambda: self._seek_position(len(index.actions)),
            ("f", "ｆ", "ㄹ", "tab"): lambda: self._seek_finding(1),
            ("F", "Ｆ", "s-tab"): lambda: self._seek_finding(-1),
            ("s-up",): lambda: self._log_pane.scroll_pages(-1),
            ("s-down",): lambda: self._log_pane.scroll_pages(1),
            ("w", "ｗ", "ㅈ"): self._ask_branch_name,
            ("q", "ｑ", "ㅂ"): self._exit_application,
        }.items():
            for name in names:
                keys.add(name, filter=is_idle)(lambda _, handler=handler: handler())
        keys.add("enter")(lambda _: self._handle_enter())
        keys.add("escape")(lambda _: self._seek_position(self._position))
        for name in ("c-c", "c-d", Keys.SIGINT):
            keys.add(name)(lambda _: self._exit_application() if is_idle() else self._seek_position(self._position))
        return keys

    def _seek_position(self, position: int) -> None:
        self._position = min(max(position, 1), len(self._index.actions))
        self._action = self._index.actions[self._position - 1]
        self._log_pane = LogPane(self._index.get_view(self._position), remind=False)
        self._message: Line = []
        self._is_naming = False
        self._buffer.reset()

    def _seek_boundary(self, positions: list[int], direction: int) -> None:
        self._seek_position(
            find_adjacent(positions, self._position, direction) or (len(self._index.actions) if direction > 0 else 1)
        )

    def _seek_finding(self, direction: int) -> None:
        if position := find_adjacent(self._index.findings, self._position, direction):
            self._seek_position(position)
        else:
            self._message = make_line(
                tr("There is no later finding.") if direction > 0 else tr("There is no earlier finding.")
            )

    def _ask_branch_name(self) -> None:
        self._is_naming, self._message = True, []

    def _exit_application(self) -> None:
        self.app.exit()

    def _handle_enter(self) -> None:
        text = self._buffer.text.strip()
        try:
            if self._is_naming:
                self._session.refresh()
                name = text.strip('"＂“”') or self._find_unused_name()
                self._session.execute_request(CreateBranch(name, self._action.number))
                self.has_forked = True
                self.app.exit()
            else:
                self._seek_position(
                    self._index.find_position(resolve_action_number(self._session.view, text))
                    if text
                    else self._position + 1
                )
        except Refused as refusal:
            self._message = format_refusal(refusal)[0]
            if not self._is_naming:
                self._buffer.reset()

    def _find_unused_name(self) -> str:
        branches = self._session.view.timeline.branches
        return next(name for number in range(1, len(branches) + 2) if (name := f"try{number}") not in branches)

    def _format_label(self) -> Line:
        if self._is_naming:
            return make_line(("bold", tr("Name of the what-if after #{number}:", number=self._action.number) + " "))
        return make_line(("dim", tr("Go to action:") + " "))

    def _draw_screen(self, columns: int, rows: int) -> list[Line]:
        status = tr("replay {position}/{count}", position=self._position, count=len(self._index.actions))
        return self._layout.draw_screen(self._log_pane, status, columns, rows)

    def _format_footer(self, columns: int) -> list[Line]:
        text = make_line(("dim", f"#{self._action.number} > "), self._action.text)
        hints = tr("←→ action · ↑↓ turn · PgUp PgDn round · f finding · w what-if · q leaves")
        return [
            *(wrap_line(self._message, columns, 0)[:3] if self._message else [truncate_line(text, columns)]),
            truncate_line([("dim", hints)], columns),
        ]
