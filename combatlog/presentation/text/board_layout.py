"""Arranges the two teams and the grid in the fewest rows."""

from combatlog.presentation.text.lines import DEFAULT_WIDTH, Line, make_line, measure_width
from combatlog.presentation.text.wrapping import (
    join_side_by_side,
    measure_max_width,
    truncate_line,
    wrap_line,
)

Team = list[tuple[Line, Line]]  # for each unit: its aligned columns, and its space-separated notes


def lay_out_board(teams: list[Team], grid_lines: list[Line], columns: int, *, truncate: bool = False) -> list[Line]:
    """Put the grid to the right of the teams or below them. With `truncate`, notes are truncated, not wrapped."""
    layouts = [_lay_out_teams(teams, columns, truncate) + grid_lines]
    if grid_lines and (width := columns - measure_max_width(grid_lines) - 2) >= max(map(_measure_minimum_width, teams)):
        block = _lay_out_teams(teams, width, truncate)
        offset = max(measure_max_width(block) + 2, min(columns, DEFAULT_WIDTH) - measure_max_width(grid_lines))
        layouts.insert(0, join_side_by_side(block, grid_lines, offset))
    return min(layouts, key=len)


def _lay_out_teams(teams: list[Team], width: int, truncate: bool) -> list[Line]:
    stacked = [row for team in teams for row in _format_team(team, width, truncate)]
    if len(teams) < 2 or sum(map(_measure_minimum_width, teams)) >= width:
        return stacked
    left, right = teams
    natural_widths = [measure_max_width([make_line(*unit) for unit in team]) + 1 for team in teams]
    middle = min(width, DEFAULT_WIDTH) // 2  # the gap between the teams stops growing at DEFAULT_WIDTH
    # The median keeps the right team at `middle`, unless one team needs columns that the other does not use.
    offset = sorted((natural_widths[0], middle, width - natural_widths[1] + 1))[1]
    offset = min(max(offset, _measure_minimum_width(left) + 1), width - _measure_minimum_width(right))
    return min(
        join_side_by_side(
            _format_team(left, offset - 1, truncate), _format_team(right, width - offset, truncate), offset
        ),
        stacked,
        key=len,
    )


def _measure_minimum_width(team: Team) -> int:
    return measure_max_width([columns for columns, _ in team])


def _format_team(team: Team, width: int, truncate: bool) -> list[Line]:
    if truncate:
        return [truncate_line(make_line(*unit), width) for unit in team]
    return [row for columns, notes in team for row in _wrap_notes(columns, notes, width)]


def _wrap_notes(columns: Line, notes: Line, width: int) -> list[Line]:
    """Append `notes` to `columns`, and wrap between notes at `width`."""
    rows, gap = [list(columns)], ""
    for note in notes[::2]:
        if measure_width(rows[-1]) + measure_width(make_line(gap, note)) > width:
            rows.append(make_line(" " * 8, note))
        else:
            rows[-1] += make_line(gap, note)
        gap = " "
    return [wrapped_row for row in rows for wrapped_row in wrap_line(row, width)]
