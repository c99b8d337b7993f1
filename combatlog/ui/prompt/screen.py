"""The screen above the input: a title bar, the board, a separator, and the log pane."""

from combatlog.history.branch_view import BranchView
from combatlog.history.steps import MAIN, Ref
from combatlog.i18n import tr
from combatlog.presentation.text.board import format_board_body, format_heading
from combatlog.presentation.text.lines import Line, make_line, measure_width, pad_line
from combatlog.presentation.text.wrapping import truncate_line
from combatlog.ui.prompt.log_pane import LogPane
from projections.battle import build_battle_state


class ScreenLayout:
    """Caches the boards of one head and width, since most keys change only the input."""

    def __init__(self) -> None:
        self._cache_key: tuple[Ref | None, int] | None = None
        self._heading: Line = []
        self._boards: dict[int, list[Line]] = {}  # by maximum row count

    def draw_screen(self, log_pane: LogPane, status: str, columns: int, rows: int) -> list[Line]:
        view = log_pane.view
        # The pane gets at least a quarter of the rows, and more for a long result, but the board keeps a third.
        board = self._draw_board(view, columns, rows - 2 - rows // 4)
        if len(board) > (reduced_rows := max(rows // 3, rows - 2 - log_pane.count_new_rows(columns))):
            board = self._draw_board(view, columns, reduced_rows)
        pane_rows, rows_below = log_pane.get_visible_rows(columns, height := max(1, rows - 2 - len(board)))
        what_if = view.branch != MAIN
        title = _format_title_bar(
            self._heading, f"{tr('WHAT-IF {name}', name=view.branch) if what_if else MAIN} · {status}", columns
        )
        warning = tr("Not the real fight. `switch main` goes back.") if what_if else ""
        scroll_hint = tr("{count} more rows: PgDn", count=rows_below) if rows_below else ""
        lines = [
            title,
            *board,
            _format_separator(warning, scroll_hint, columns),
            *[make_line()] * (height - len(pane_rows)),
            *pane_rows,
        ]
        for index in (0, len(board) + 1) if what_if else ():
            lines[index] = [("whatif", text) for _, text in lines[index]]
        return [truncate_line(line, columns) for line in lines[:rows]]

    def _draw_board(self, view: BranchView, columns: int, rows: int) -> list[Line]:
        if self._cache_key != (view.head, columns):
            self._cache_key, self._boards = (view.head, columns), {}
        if rows not in self._boards:
            # MAIN omits the what-if tag: the title bar shows it, where a long heading cannot truncate it.
            state = build_battle_state(view.rules, view.battle, MAIN)
            self._heading = format_heading(view.rules, state)
            self._boards[rows] = format_board_body(view.rules, state, view.rules.get_grid(view.battle), columns, rows)
        return self._boards[rows]


def _format_title_bar(left: Line, status: str, columns: int) -> Line:
    right = truncate_line([("dim", status)], columns * 2 // 3)
    left_width = columns - measure_width(right)
    return make_line(pad_line(truncate_line(left, left_width - 1), left_width), right)


def _format_separator(warning: str, scroll_hint: str, columns: int) -> Line:
    left, right = (
        make_line(("dim", warning and f"── {warning} ")),
        make_line(("bold", scroll_hint and f" {scroll_hint} "), ("dim", "──")),
    )
    left = truncate_line(left, columns - measure_width(right))
    return make_line(left, ("dim", "─" * (columns - measure_width(left) - measure_width(right))), right)
