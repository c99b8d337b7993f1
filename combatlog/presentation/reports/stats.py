"""Draw the statistics as terminal text."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import repeat
from operator import itemgetter

from combatlog.i18n import tr
from combatlog.presentation.stats_tables import TEXT, CurveChart, FallList, Series, Table, build_sections
from combatlog.presentation.text.lines import Line, escape_controls, make_line, measure_width
from combatlog.words import Vocabulary
from projections.stats.report import Stats

LINE_WIDTH = 80
TITLE_WIDTH = 58
NAME_WIDTH = 20
SPARKLINE_WIDTH = 32
BAR_GLYPHS = "▁▂▃▄▅▆▇█"


def render_stats(words: Vocabulary, report: Stats) -> list[Line]:
    lines: list[Line] = []
    notes: dict[str, None] = {}
    for section in build_sections(words, report):
        rounds = f" · {tr('rounds: {count}', count=section.rounds)}" if section.rounds else ""
        lines += [], make_line(("bold", f"━━ {_clip_middle(section.title, TITLE_WIDTH)}"), rounds)
        for chart in section.charts:
            lines.append([])
            if isinstance(chart, Table):
                lines += _render_table(chart)
                notes[chart.note] = None
            else:
                lines.append([("bold", chart.title)])
                lines += _render_curves(chart) if isinstance(chart, CurveChart) else _render_falls(chart)
    for note in filter(None, notes):
        lines += [], *(make_line(("dim", sentence)) for sentence in re.split(r"(?<=\.) |(?<=。)(?=.)", note))
    return lines[1:] or [
        make_line(
            tr("Nothing is counted under this filter.") if report.filtered else tr("Nothing has been played yet.")
        )
    ]


def _render_table(table: Table) -> Iterator[Line]:
    title, *names = _pad_names(table.title, *[row.name for row in table.rows])
    columns = []
    for head, tone, cells in zip(
        table.heads, table.tones, zip(*[row.cells for row in table.rows], strict=True), strict=True
    ):
        texts = list(map(itemgetter(0), cells))
        if tone == TEXT:
            columns.append(_pad_names(head, *texts))
        else:  # a figure's length is its width
            head_width = _measure_text(head)
            width = max(head_width, *map(len, texts))
            columns.append((" " * (width - head_width) + head, *map(str.rjust, texts, repeat(width))))
    heads, *texts = map("  ".join, zip(*columns, strict=True))
    yield [("bold", title), ("dim", f"  {heads}")]
    for row, name, text in zip(table.rows, names, texts, strict=True):
        yield [(row.side or "", name), ("", f"  {text}")]


def _render_curves(chart: CurveChart) -> Iterator[Line]:
    names = _pad_names(*[row.name for row in chart.rows])
    for row, name in zip(chart.rows, names, strict=True):
        yield [(row.side or "", name), ("", f"  {_draw_sparkline(row, chart.first, chart.last)}  {row.summary}")]


def _draw_sparkline(series: Series, first: int, last: int) -> str:
    """Each cell shows the lowest value in its range of steps, so that a brief fall stays visible."""
    step_count = last - first + 1
    width, text = min(SPARKLINE_WIDTH, step_count), ""
    for (step, value), (next_step, _) in zip(series.points, [*series.points[1:], (last + 1, 0)], strict=True):
        glyph = "·" if value <= 0 else BAR_GLYPHS[max(0, value * len(BAR_GLYPHS) // series.top - 1)]
        start = ((min(step, last) - first + 1) * width - 1) // step_count
        end = max(start, ((next_step - first) * width - 1) // step_count)
        # The glyphs' code points are in order of height.
        text = text[:start].ljust(start) + min(text[start:] or glyph, glyph) + glyph * (end - start)
    return text


def _render_falls(falls: FallList) -> Iterator[Line]:
    for fall in falls.rows:
        yield [(fall.side or "", _clip_middle(fall.name, NAME_WIDTH)), ("", f" {fall.when}")]
        for text in _wrap_wounds(fall.wounds, LINE_WIDTH - 2):
            yield [("", f"  {text}")]


def _wrap_wounds(wounds: list[str], width: int) -> Iterator[str]:
    """Join `wounds` with commas, breaking lines only between them."""
    text = ", ".join(wounds)
    if len(wounds) > 1 and (2 * len(text) > width and _measure_text(text) > width):
        yield from _wrap_wounds(wounds[: len(wounds) // 2], width)
        yield from _wrap_wounds(wounds[len(wounds) // 2 :], width)
    elif text:
        yield _clip_middle(text, width) if len(wounds) == 1 else text


@lru_cache(maxsize=1024)
def _pad_names(*names: str) -> tuple[str, ...]:
    """Clip `names`, and pad them to one width."""
    texts = [_clip_middle(name, NAME_WIDTH) for name in names]
    column_width = max(map(_measure_text, texts))
    return tuple(text + " " * (column_width - _measure_text(text)) for text in texts)


@lru_cache(maxsize=1024)
def _clip_middle(text: str, width: int) -> str:
    """Keep the end of `text`, which is all that distinguishes copies of a foe."""
    if _measure_text(text := escape_controls(text)) <= width:
        return text
    head, tail = text[:-3][:width], text[-3:]
    while _measure_text(f"{head}…{tail}") > width:
        head = head[:-1]
    return f"{head}…{tail}"


@lru_cache(maxsize=1024)
def _measure_text(text: str) -> int:
    """A wound's text is unique because of its numbers, so only its words are measured with the Unicode tables."""
    words = text.split(" ")
    if len(words) > 1:
        return sum(map(_measure_text, words)) + len(words) - 1
    return len(text) if text.isascii() else measure_width([("", text)])
