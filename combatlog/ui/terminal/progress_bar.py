"""The progress display: one transient row on stderr."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from math import inf
from time import monotonic

from combatlog.i18n import tr
from combatlog.presentation.text.lines import Line, make_bar, make_line
from combatlog.progress import progress_listener
from combatlog.ui.terminal.console import get_terminal_width, render_for_stream, supports_ansi
lazy from combatlog.presentation.text.wrapping import truncate_line

DISPLAY_DELAY = 1.0  # seconds of work before the row appears
IDLE_TIMEOUT = 2.0  # seconds without a report, after which the next one starts a new delay
REPAINT_INTERVAL = 0.1  # seconds
BAR_WIDTH = 24
ERASE_ROW = "\r\x1b[2K"


class ProgressBar:
    """Paints synchronously, with no refresh thread, so that it also works while the prompt's event loop is blocked."""

    def __init__(self) -> None:
        self.was_painted = self._is_visible = False
        self._next_paint_time = monotonic() + DISPLAY_DELAY
        self._last_report_time = inf

    def update_row(self, label: str, done: int, total: int | None) -> None:
        now = monotonic()
        if now - self._last_report_time > IDLE_TIMEOUT and not self._is_visible:
            self._next_paint_time = now + DISPLAY_DELAY
        self._last_report_time = now
        if done == total:
            self.erase_row()
        elif now >= self._next_paint_time:
            self._next_paint_time, self.was_painted, self._is_visible = now + REPAINT_INTERVAL, True, True
            row = truncate_line(_format_progress(label, done, total), get_terminal_width() - 1)
            print(ERASE_ROW + render_for_stream([row], sys.stderr).rstrip(), end="", file=sys.stderr, flush=True)

    def erase_row(self) -> None:
        if self._is_visible:
            self._is_visible = False
            print(ERASE_ROW, end="", file=sys.stderr, flush=True)


@contextmanager
def show_progress() -> Iterator[ProgressBar]:
    """Display the progress that the block reports, if stderr is a terminal."""
    bar = ProgressBar()
    with progress_listener.set(bar.update_row if supports_ansi(sys.stderr) else None):
        try:
            yield bar
        finally:
            bar.erase_row()


def _format_progress(label: str, done: int, total: int | None) -> Line:
    if not total:
        return make_line(f"{tr(label)} {done:,}")
    return make_line(f"{tr(label)} ", make_bar(done / total, BAR_WIDTH, "good"), f" {done / total:.0%}")
