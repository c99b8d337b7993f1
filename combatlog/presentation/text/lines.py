"""Styled text. Styles are stored beside the text, so a name cannot inject markup or an escape sequence."""

import re
from collections.abc import Iterable, Sequence
from typing import Literal

lazy from rich.cells import cell_len

type Style = Literal["", "bold", "dim", "good", "warn", "bad", "pc", "foe", "whatif"]
Span = tuple[Style, str]
Line = list[Span]

DEFAULT_WIDTH = 80
# C0 and C1 controls, line separators, bidirectional overrides and lone surrogates.
CONTROL_CHARACTERS = "[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"


def make_line(*parts: str | Span | Line) -> Line:
    spans: Line = []
    for part in parts:
        spans += [("", part)] if isinstance(part, str) else [part] if isinstance(part, tuple) else part
    return spans


def escape_controls(text: str) -> str:
    """Replace tabs and line feeds with spaces, and other control characters with their escape sequences."""
    if text.isprintable():
        return text
    return re.sub(
        CONTROL_CHARACTERS,
        lambda match: " " if match[0] in "\t\n" else match[0].encode("unicode_escape").decode(),
        text,
    )


def get_plain_text(line: Line) -> str:
    return escape_controls("".join([text for _, text in line]))


def render_lines(lines: Iterable[Line]) -> str:
    return "".join([get_plain_text(line).rstrip(" ") + "\n" for line in lines])


def measure_width(line: Line) -> int:
    """Return the width in terminal cells. A Japanese or Korean character takes two."""
    text = get_plain_text(line)
    return len(text) if text.isascii() else cell_len(text)


def pad_line(line: Line, width: int) -> Line:
    return [*line, ("", " " * (width - measure_width(line)))]


def align_columns(rows: Sequence[Sequence[str | Span | Line]], gap: str = " ", indent: str = "") -> list[Line]:
    """Pad each cell to its column's width, omitting empty columns. Unlike `format_table`, this never wraps."""
    cells = [[make_line(cell) for cell in row] for row in rows]
    widths = [max(map(measure_width, column)) for column in zip(*cells, strict=True)]
    return [
        make_line(indent, *(*(pad_line(cell, width), gap) for cell, width in zip(row, widths, strict=True) if width))
        for row in cells
    ]


def make_bar(fraction: float, width: int, style: Style) -> Line:
    """Return a bar that is empty only if `fraction` <= 0, and full only if `fraction` >= 1."""
    filled = 0 if fraction <= 0 else width if fraction >= 1 else min(width - 1, max(1, round(fraction * width)))
    return [(style, "█" * filled), ("dim", "░" * (width - filled))]
