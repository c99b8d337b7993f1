"""Escapes text for Markdown, and converts a report to it."""

import re

from combatlog.presentation.text.lines import Line, escape_controls, render_lines

MARKDOWN_SYNTAX = "\\`*_[]<>#|&~!"  # the backslash is first, so that it is escaped only once
LIST_MARKER = re.compile(r"^(\d*)([-+.)])")


def escape_markdown(text: str) -> str:
    """Escape inline markup and control characters. The result is safe anywhere but at the start of a line."""
    text = escape_controls(text)
    for character in MARKDOWN_SYNTAX:  # several times faster than a regular expression's `sub`
        if character in text:
            text = text.replace(character, "\\" + character)
    return text


def format_list_item(text: str) -> str:
    return "- " + LIST_MARKER.sub(r"\1\\\2", escape_markdown(text.strip())) + "\n"


def convert_to_markdown(title: str, lines: list[Line]) -> str:
    """Convert the output of `format_sections` to headings and lists."""
    return f"# {escape_markdown(title)}\n" + "".join(
        format_list_item(text) if text.startswith(" ") else f"\n## {escape_markdown(text)}\n\n"
        for text in render_lines(lines).splitlines()
    )
