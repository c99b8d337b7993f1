"""Splits a report into parts that each fit one chat message."""

from itertools import batched

from combatlog.presentation.text.lines import Line, get_plain_text, make_line

MAX_MESSAGE_LENGTH = 2000  # characters; Discord's limit
MAX_PART_LENGTH = MAX_MESSAGE_LENGTH - 16  # leaves room for the part's label


def split_into_messages(lines: list[Line]) -> list[Line]:
    """If `lines` exceed one message, label each part as in `(1/3)`, and put a blank line between parts."""
    parts: list[list[Line]] = [[]]
    length = 0
    for line in (*_split_long_line(line) for line in lines):
        line_length = len(get_plain_text(line)) + 1
        if length + line_length > MAX_PART_LENGTH:
            parts.append([])
            length = 0
        parts[-1].append(line)
        length += line_length
    if len(parts) == 1:
        return lines
    return [*([], make_line(("dim", f"({number}/{len(parts)})")), *part) for number, part in enumerate(parts, 1)][1:]


def _split_long_line(line: Line) -> list[Line]:
    text = get_plain_text(line)
    if len(text) < MAX_PART_LENGTH:
        return [line]
    return [make_line("".join(chunk)) for chunk in batched(text, MAX_PART_LENGTH - 1, strict=False)]
