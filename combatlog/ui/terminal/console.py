"""Writes styled lines to a stream, and inspects the terminal."""

import os
import sys
from collections.abc import Iterable
from typing import TextIO
lazy from shutil import get_terminal_size

lazy from rich.console import get_windows_console_features

from combatlog.presentation.text.lines import DEFAULT_WIDTH, Line, escape_controls, render_lines

ANSI_CODES = frozendict(bold="1", dim="2", good="32", warn="33", bad="31", pc="1;36", foe="1;35", whatif="30;43")


def print_lines(lines: Iterable[Line], stream: TextIO) -> None:
    stream.write(render_for_stream(lines, stream))
    stream.flush()


def render_for_stream(lines: Iterable[Line], stream: TextIO) -> str:
    use_colour = supports_ansi(stream) and not os.environ.get("NO_COLOR")
    return "".join(map(_render_ansi, lines)) if use_colour else render_lines(lines)


def supports_ansi(stream: TextIO) -> bool:
    if not stream.isatty() or os.environ.get("TERM") == "dumb":
        return False
    return sys.platform != "win32" or get_windows_console_features().vt  # off in the classic console


def is_interactive() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def get_terminal_width() -> int:
    return get_terminal_size().columns if sys.stdout.isatty() or "COLUMNS" in os.environ else DEFAULT_WIDTH


def _render_ansi(line: Line) -> str:
    spans = ((style, escape_controls(text)) for style, text in line if text)
    return (
        "".join(f"\x1b[{ANSI_CODES[style]}m{text}\x1b[0m" if style else text for style, text in spans).rstrip() + "\n"
    )
