"""Rolled faces compared with their expected values."""

import re
from functools import lru_cache
from math import erf, sqrt

from msgspec.structs import astuple

from combatlog.model.events import Rolled
from projections.stats.report import Luck
lazy from projections.players.events import Roll

type AnyRoll = Rolled | Roll
ROLL_UNDER = re.compile("<(?!>)")


def add_roll(luck: Luck, roll: AnyRoll) -> None:
    faces, sides = roll.faces, roll.sides
    luck.rolls += 1
    luck.criticals += roll.critical
    luck.fumbles += roll.fumble
    if faces and len(faces) == len(sides):
        pips, (mean, variance) = sum(faces), _compute_moments(sides)
        luck.dice += len(faces)
        luck.pips += pips
        luck.expected += mean
        luck.edge += mean - pips if "<" in roll.formula and ROLL_UNDER.search(roll.formula) else pips - mean
        luck.variance += variance


def sum_luck(parts: list[Luck]) -> Luck | None:
    if not parts:
        return None
    total = Luck(*map(sum, zip(*(astuple(part)[:-1] for part in parts), strict=True)))  # all fields but `percentile`
    set_percentile(total)
    return total


def set_percentile(luck: Luck) -> None:
    """Use the normal approximation, in which a tie counts as half."""
    if luck.variance:
        luck.percentile = round((1 + erf(luck.edge / sqrt(2 * luck.variance))) / 2, 4)


@lru_cache(maxsize=256)
def _compute_moments(sides: tuple[int, ...]) -> tuple[float, float]:
    """Return the mean and the variance of the sum of dice with these `sides`."""
    return (sum(sides) + len(sides)) / 2, (sum(each * each for each in sides) - len(sides)) / 12
