"""The map: squares, distances and areas."""

import re
from collections.abc import Iterator
from functools import cache
from string import ascii_lowercase

from combatlog.model.sheets import Skill
from combatlog.model.state import Battle, Unit

SQUARE = r"[a-z][1-9][0-9]?"
MAP = r"(?:[1-9]|1[0-9]|2[0-6])x[1-9][0-9]?"
DIRECTIONS = ((1, 0), (-1, 0), (0, 1), (0, -1))
Point = tuple[int, int]


def is_square(word: str) -> bool:
    return bool(re.fullmatch(SQUARE, word))


@cache
def parse_square(square: str) -> Point:
    return ascii_lowercase.index(square[0]) + 1, int(square[1:])


def measure_distance(one: str, other: str) -> int:
    (x, y), (u, v) = parse_square(one), parse_square(other)
    return abs(x - u) + abs(y - v)


def get_map_size(battle: Battle) -> Point:
    width, _, height = str(battle.field.get("map", "8x8")).partition("x")
    return int(width), int(height)


def list_squares(battle: Battle) -> list[list[str]]:
    """Return the map by rows, extended to include every unit; empty if no unit has a position."""
    points = [parse_square(unit.position) for unit in battle.units.values() if unit.position]
    if not points:
        return []
    width, height = (max(axis) for axis in zip(get_map_size(battle), *points, strict=True))
    return [[f"{column}{row}" for column in ascii_lowercase[:width]] for row in range(1, height + 1)]


def list_units_in_area(battle: Battle, origin: str | None, skill: Skill, square: str) -> list[Unit]:
    """Return the units in the area of `skill` when it is put on `square`.

    A line points away from `origin`, contains `square`, and starts as near to `origin` as it can.
    """
    if skill.area != "line" or not origin or origin == square:
        return _list_units_around(battle, square, skill.size if skill.area == "wide" else 0)
    (x, y), (u, v) = parse_square(origin), parse_square(square)
    is_horizontal = abs(u - x) >= abs(v - y)
    gap = u - x if is_horizontal else v - y
    direction, back = 1 if gap > 0 else -1, min(abs(gap), skill.size - 1)
    dx, dy = (direction, 0) if is_horizontal else (0, direction)
    return _list_units_on_line(battle, (u - dx * back, v - dy * back), (dx, dy), skill.size)


def iter_area_placements(battle: Battle, origin: str, reach: int, skill: Skill) -> Iterator[list[Unit]]:
    """Yield the units in each area that `skill` can cover from `origin`."""
    for square in [each for row in list_squares(battle) for each in row if measure_distance(origin, each) <= reach]:
        if skill.area == "line":
            yield from (_list_units_on_line(battle, parse_square(square), step, skill.size) for step in DIRECTIONS)
        else:
            yield _list_units_around(battle, square, skill.size if skill.area == "wide" else 0)


def _list_units_around(battle: Battle, centre: str, radius: int) -> list[Unit]:
    return [
        unit for unit in battle.units.values() if unit.position and measure_distance(centre, unit.position) <= radius
    ]


def _list_units_on_line(battle: Battle, start: Point, step: Point, length: int) -> list[Unit]:
    points = [(start[0] + step[0] * index, start[1] + step[1] * index) for index in range(min(length, 100))]
    return [unit for unit in battle.units.values() if unit.position and parse_square(unit.position) in points]
