"""Reports made of titled lists."""

from msgspec import Struct

from combatlog.presentation.text.lines import Line, make_line


class Section(Struct):
    title: str
    items: list[Line]


def format_sections(sections: list[Section]) -> list[Line]:
    return [
        line
        for section in sections
        if section.items
        for line in (make_line(("bold", section.title)), *(make_line("  ", item) for item in section.items))
    ]
