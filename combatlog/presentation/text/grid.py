"""The grid, with each unit's number on its square."""

from combatlog.presentation.text.lines import Line, align_columns, make_line
from projections.battle import BattleState, UnitState

Grid = list[list[str]]


def format_grid(state: BattleState, grid: Grid, max_units: int = 3) -> list[Line]:
    """Draw `grid`. A square with more than `max_units` units ends in a plus sign."""
    if not grid:
        return []
    units_by_square: dict[str | None, list[UnitState]] = {}
    for unit in state.units:
        units_by_square.setdefault(unit.position, []).append(unit)
    rows: list[list[Line]] = [[[], *(make_line(("dim", square[0])) for square in grid[0])]]
    for row in grid:
        rows.append(
            [
                make_line(("dim", row[0][1:].rjust(2))),
                *(_format_square(units_by_square.get(square, []), max_units) for square in row),
            ]
        )
    return [row[:-1] for row in align_columns(rows)]


def crop_grid(state: BattleState, grid: Grid) -> Grid:
    """Return the bounding rectangle of the occupied squares."""
    occupied = {unit.position for unit in state.units}
    points = [(y, x) for y, row in enumerate(grid) for x, square in enumerate(row) if square in occupied]
    if not points:
        return []
    ys, xs = zip(*points, strict=True)
    return [row[min(xs) : max(xs) + 1] for row in grid[min(ys) : max(ys) + 1]]


def _format_square(units: list[UnitState], max_units: int) -> Line:
    visible_units = sorted(units, key=lambda unit: unit.condition != "able")[:max_units]
    numbers = (
        make_line((unit.side if unit.condition == "able" else "dim", str(unit.number)), ",") for unit in visible_units
    )
    return make_line(make_line(*numbers)[:-1] or [("dim", "· ")], "+" * (len(units) > max_units))
