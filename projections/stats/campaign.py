"""Totals over several battles."""

from collections.abc import Sequence
from operator import attrgetter

from combatlog.i18n import tr
from combatlog.model.sheets import Side
from projections.stats.dice_stats import sum_luck
from projections.stats.report import BattleStats, CampaignStats, Figure, StatusTime, UnitStats

ClosedBattle = tuple[BattleStats, list[str]]  # with a key for each unit, which a rename does not change
FIGURES = (
    *("dealt", "taken", "prevented", "healed", "regained"),
    *("attacks", "hits", "attacked", "evaded", "felled", "fell"),
)


def add_figures(first: Figure, second: Figure) -> Figure:
    """A sum with a withheld part is withheld."""
    return None if first is None or second is None else first + second


def get_side_order(unit: UnitStats) -> int:
    return ("pc", "foe", None).index(unit.side)


def sum_battles(battles: Sequence[ClosedBattle]) -> CampaignStats:
    groups: dict[tuple[Side | None, str], list[UnitStats]] = {}
    for battle, keys in battles:
        for unit, key in zip(battle.units, keys, strict=True):
            groups.setdefault((unit.side, "" if unit.side == "foe" else key), []).append(unit)
    foes = _sum_units(tr("All foes"), "foe", groups.pop(("foe", ""), []))
    units = sorted((_sum_units(parts[-1].name, parts[-1].side, parts) for parts in groups.values()), key=get_side_order)
    return CampaignStats(len(battles), sum(battle.rounds for battle, _ in battles), units, foes)


def _sum_units(name: str, side: Side | None, parts: list[UnitStats]) -> UnitStats:
    total, times = UnitStats(name, side), dict[str, StatusTime]()
    for figure in FIGURES:
        values = list(map(attrgetter(figure), parts))
        setattr(total, figure, None if None in values else sum(values))
    for status in [*part.statuses for part in parts]:
        time = times.setdefault(status.name, StatusTime(status.name))
        time.rounds += status.rounds
        time.actions += status.actions
    total.luck, total.statuses = sum_luck([part.luck for part in parts if part.luck]), list(times.values())
    return total
