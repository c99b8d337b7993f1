"""Fits styled lines to a width with rich, which is imported only when a line does not fit."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import zip_longest
from typing import cast

lazy from rich.console import Console
lazy from rich.segment import Segment
lazy from rich.style import Style
lazy from rich.table import Table
lazy from rich.text import Text

from combatlog.presentation.text.lines import Line, escape_controls, make_line, measure_width, pad_line
from combatlog.presentation.text.lines import Style as StyleName

# rich breaks lines only at white space. U+001F is white space of width 0, and `escape_controls` removes any that a
# user typed, so it can mark the break opportunities of Japanese text: after a kana, a kanji or closing punctuation,
# and not before a character that may not start a line.
SOFT_BREAK = "\x1f"
JAPANESE_BREAK = "(?<=[ぁ-ん一-鿿、。）］」》〕])(?![、。）］」》〕ぁぃぅぇぉっゃゅょー：\\s]|$)"


def truncate_line(line: Line, width: int) -> Line:
    """Return `line`, ending in an ellipsis if it is wider than `width`."""
    if measure_width(line) <= width:
        return line
    text = _to_text(line)
    text.truncate(max(0, width - 1), overflow="crop")
    text.rstrip()
    return [*_to_line(text.render(_get_console())), ("dim", "…" * (width > 0))]


def wrap_line(line: Line, width: int, indent: int = 4, max_rows: int | None = None) -> list[Line]:
    """Word-wrap `line` to `width`, with a hanging indent of at most `indent`, and truncate it after `max_rows`."""
    if measure_width(line) <= width:
        return [line]
    console, indent, text = _get_console(), min(indent, width // 4), _to_text(line, JAPANESE_BREAK)
    first_row = text.wrap(console, max(2, width))[0]
    remainder = text[len(text.plain) - len(text.plain[len(first_row) :].lstrip()) :]
    other_rows = remainder.wrap(console, max(2, width - indent)) if remainder else ()
    rows = [
        _to_line(first_row.render(console)),
        *(make_line(" " * indent, _to_line(row.render(console))) for row in other_rows),
    ]
    if max_rows and rows[max_rows:]:
        rows[max_rows - 1 :] = [truncate_line(make_line(rows[max_rows - 1], " " * width), width)]
    return rows


def format_table(rows: Sequence[Sequence[Line]], width: int) -> list[Line]:
    """Lay `rows` out in columns, and wrap the widest cells until the table fits `width`."""
    table, console = Table.grid(padding=(0, 2, 0, 0)), _get_console()
    for _ in rows[0]:
        table.add_column(overflow="fold")
    for row in rows:
        table.add_row(*map(_to_text, row))
    return list(map(_to_line, console.render_lines(table, console.options.update_width(width), pad=False)))


def join_side_by_side(left: list[Line], right: list[Line], offset: int) -> list[Line]:
    """Join two blocks row by row, with `right` starting at column `offset`."""
    rows = zip_longest(left, right, fillvalue=make_line())
    return [pad_line(left_row, offset) + right_row if right_row else left_row for left_row, right_row in rows]


def measure_max_width(lines: list[Line]) -> int:
    return max(map(measure_width, lines), default=0)


@cache
def _get_console() -> Console:
    return Console(color_system=None, legacy_windows=False)


def _to_text(line: Line, break_pattern: str = "") -> Text:
    """Convert `line`. The style name passes through rich unchanged, in the style's `link` field."""
    text = Text()
    for style, content in line:
        content = escape_controls(content)
        text.append(re.sub(break_pattern, SOFT_BREAK, content) if break_pattern else content, Style(link=style))
    return text


def _to_line(segments: Iterable[Segment]) -> Line:
    return [
        (cast("StyleName", style and style.link) or "", text.replace(SOFT_BREAK, "")) for text, style, _ in segments
    ]
