"""The two rows under the input."""

from combatlog.i18n import tr
from combatlog.presentation.text.lines import Line, make_line
from combatlog.presentation.text.wrapping import truncate_line, wrap_line
from combatlog.ui.prompt.completion_bar import CompletionBar
from combatlog.ui.prompt.controller import PromptController


def format_footer(controller: PromptController, completion_bar: CompletionBar, line: str, columns: int) -> list[Line]:
    status = controller.format_status_line(line)
    rows = wrap_line(truncate_line(status, 5 * columns), columns, 0)
    if controller.pasted_lines:
        hints = make_line(
            ("warn", tr("Pasted lines still to play: {count}. Ctrl-C drops them.", count=len(controller.pasted_lines)))
        )
    elif line or controller.dialog:
        hints = [] if controller.dialog else completion_bar.format_row(columns)
    else:
        hints = make_line(("dim", tr("? help · Tab completes · < undo · #9= edit · PgUp scrolls · Ctrl-D leaves")))
    if status is controller.message:  # a refusal may wrap to four rows
        return [*rows[:4], truncate_line(hints, columns)][: max(2, min(len(rows), 4) + bool(controller.pasted_lines))]
    if hints or not rows[1:]:
        return [truncate_line(status, columns), truncate_line(hints, columns)]
    return wrap_line(status, columns, 0, max_rows=2)
