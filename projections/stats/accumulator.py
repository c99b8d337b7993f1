"""Per-unit totals. The GM's events and the players' events are both reduced to calls of these methods."""

from collections.abc import Collection, Sequence
from typing import Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from combatlog.model.events import Term
from combatlog.model.sheets import Side
from projections.stats import report as r
from projections.stats.campaign import FIGURES, ClosedBattle, add_figures, get_side_order, sum_battles
from projections.stats.dice_stats import AnyRoll, add_roll, set_percentile
lazy from projections.filters import Selection

MAX_WOUNDS = 5  # listed for each fall


class UnitTracker(Struct):
    """One unit's figures in the open battle, and the state needed to update them."""

    key: str
    stats: r.UnitStats
    curves: dict[str, r.Curve] = {}
    status_times: dict[str, r.StatusTime] = {}
    gained_at: dict[str, int] = {}  # the count of selected steps when each current status was gained
    counted_round: dict[str, int] = {}  # last round counted for each status
    wounds: list[r.Wound] = []
    wound_count: int = 0
    last_attacker: int | None = None  # tracker index
    is_idle: bool = False  # a foe of the previous battle that has had no part in this one


class StatsAccumulator(Struct):
    """A `key` identifies a unit while it is in the battle. An empty `source` is no unit."""

    players: bool = False
    step: int = 0
    action: int = 0
    round: int = 0
    has_started: bool = False  # the open battle has left its first phase
    session: int = 0
    session_title: str = ""
    is_selected: bool = False  # whether the current action counts; the others only update the state
    selected_count: int = 0  # of the earlier steps
    selected_round: int = 0  # the round at the end of the last selected step
    closed: list[ClosedBattle] = []  # never mutated
    battle: r.BattleStats | None = None
    trackers: list[UnitTracker] = []
    present: dict[str, int] = {}  # tracker index by key
    non_units: dict[str, int] = {}  # tracker index by name, for rollers who are no unit

    def copy(self) -> StatsAccumulator:
        clone = msgspec.msgpack.decode(msgspec.msgpack.encode(replace(self, closed=[])), type=StatsAccumulator)
        clone.closed = self.closed.copy()
        return clone

    def begin_action(self, number: int, is_selected: bool = True) -> None:
        if self.is_selected and (battle := self.battle):
            self.selected_count += 1
            battle.first, battle.last = battle.first or self.step, self.step
            if self.round != self.selected_round:
                self.selected_round, battle.rounds = self.round, battle.rounds + 1
                self._count_rounds()
        self.step, self.action, self.is_selected = self.step + 1, number, is_selected

    def open_session(self, title: str) -> None:
        """A battle belongs to the session in which it starts."""
        self.session, self.session_title = self.session + 1, title
        if self.battle and not self.has_started:
            self.battle.session, self.battle.session_title = self.session, title

    def set_title(self, title: str) -> None:
        if self.battle:
            self.battle.title = title

    def open_battle(self, number: int) -> None:
        """Units that stay from the previous battle must be added again."""
        self._close_battle()
        self.round, self.selected_round, self.has_started = 0, 0, False
        self.battle = r.BattleStats(number, 0, 0, session=self.session, session_title=self.session_title)

    def begin_round(self, number: int) -> None:
        self.has_started = True
        if number != self.round:
            self.round = number
            self._count_rounds()

    def add_unit(self, key: str, name: str, side: Side, is_idle: bool = False) -> None:
        # A PC may return from the bench, and a chat's speaker may roll before a counter change creates their unit.
        earlier = (
            index for index, each in enumerate(self.trackers) if each.key == key and each.stats.side == side == "pc"
        )
        index = self.non_units.pop(name) if name in self.non_units else next(earlier, None)
        self.present[key] = self._add_tracker(name) if index is None else index
        tracker = self.trackers[self.present[key]]
        tracker.key, stats = key, tracker.stats
        stats.side, tracker.is_idle = side, is_idle
        if self.players and side == "foe":
            stats.taken = stats.prevented = stats.healed = stats.regained = None

    def remove_unit(self, key: str) -> None:
        if key in self.present:
            self.set_statuses(key, ())
            del self.present[key]

    def rename_unit(self, key: str, name: str) -> None:
        self.trackers[self.present[key]].stats.name = name

    def set_pool(
        self, key: str, pool: str, value: int, maximum: int | None, scale: Literal["exact", "band"] = "exact"
    ) -> None:
        tracker = self.trackers[self.present[key]]
        if not (curve := tracker.curves.get(pool)):
            tracker.curves[pool] = r.Curve(pool, maximum, [r.Point(self.step, self.action, value)], scale)
            return
        points = curve.points
        if maximum is not None:
            curve.maximum = max(maximum, curve.maximum or 0)
        if pool == "hp" and points[-1].value < value >= (maximum or points[0].value):
            tracker.wounds, tracker.wound_count = [], 0  # at full HP, earlier wounds have no part in the next fall
        # The first point stays, so that a change in the action that added the unit is visible.
        if len(points) > 1 and points[-1].step == self.step:
            points.pop()
        if points[-1].value != value:
            points.append(r.Point(self.step, self.action, value))

    def add_contest(self, source: str, target: str, hit: bool) -> None:
        if not self.is_selected:
            return
        if attacker := self._find_stats(source):
            attacker.attacks += 1
            attacker.hits += hit
        if defender := self._find_stats(target):
            defender.attacked += 1
            defender.evaded += not hit

    def add_damage(self, source: str, key: str, amount: r.Figure, prevented: int = 0, cause: str = "") -> None:
        """`amount` is None if it is withheld from players."""
        tracker, attacker = self.trackers[self.present[key]], self._find_stats(source) if source != key else None
        if self.is_selected:
            stats = tracker.stats
            stats.taken, stats.prevented = (
                add_figures(stats.taken, amount or 0),
                add_figures(stats.prevented, prevented),
            )
            if attacker:
                attacker.dealt = add_figures(attacker.dealt, amount or 0)
        if amount != 0:
            wound = r.Wound(self.action, attacker.name if attacker else "", cause, amount)
            tracker.wounds = [*tracker.wounds[1 - MAX_WOUNDS :], wound]
            tracker.wound_count += 1
            tracker.last_attacker = self.present[source] if attacker else None

    def add_hp_change(self, source: str, key: str, change: int) -> None:
        """Count healing, or an edit of HP in either direction."""
        if change < 0:
            self.add_damage(source, key, -change)
        elif self.is_selected:
            stats = self.trackers[self.present[key]].stats
            stats.regained = add_figures(stats.regained, change)
            if healer := self._find_stats(source):
                healer.healed = add_figures(healer.healed, change)

    def add_roll(self, key: str, roll: AnyRoll) -> None:
        if not self.is_selected:
            return
        if (index := self.present.get(key)) is None:
            if (name := roll.speaker or "GM") not in self.non_units:
                self.non_units[name] = self._add_tracker(name)
            index = self.non_units[name]
        if (stats := self.trackers[index].stats).luck is None:
            stats.luck = r.Luck()
        add_roll(stats.luck, roll)

    def set_statuses(self, key: str, names: Collection[str]) -> None:
        tracker = self.trackers[self.present[key]]
        if not (names or tracker.gained_at):
            return
        for name in [name for name in tracker.gained_at if name not in names]:
            tracker.status_times[name].actions += self.selected_count - tracker.gained_at.pop(name)
        for name in names:
            tracker.status_times.setdefault(name, r.StatusTime(name))
            tracker.gained_at.setdefault(name, self.selected_count)
        self._count_round(tracker)

    def add_fall(self, key: str) -> None:
        tracker = self.trackers[self.present[key]]
        stats, wounds = tracker.stats, tracker.wounds
        if self.battle and self.is_selected:
            stats.fell += 1
            if wounds and wounds[-1].action == self.action and tracker.last_attacker is not None:
                self.trackers[tracker.last_attacker].stats.felled += 1
            unlisted_count = tracker.wound_count - len(wounds)
            fall = r.Fall(stats.name, stats.side, self.step, self.action, self.round, wounds, unlisted_count)
            self.battle.falls.append(fall)
        tracker.wounds, tracker.wound_count = [], 0

    def build_report(self, selection: Selection | None = None) -> r.Stats:
        final = self.copy()
        final.begin_action(0)
        final._close_battle()
        battles = final.closed if selection is None else _filter_battles(final.closed, selection.unit_names)
        return r.Stats([battle for battle, _ in battles], sum_battles(battles), self.players, selection is not None)

    def _find_stats(self, key: str) -> r.UnitStats | None:
        index = self.present.get(key)
        return None if index is None else self.trackers[index].stats

    def _add_tracker(self, name: str) -> int:
        self.trackers.append(UnitTracker(name, r.UnitStats(name, None)))
        return len(self.trackers) - 1

    def _count_rounds(self) -> None:
        for index in self.present.values():
            if (tracker := self.trackers[index]).gained_at:
                self._count_round(tracker)

    def _count_round(self, tracker: UnitTracker) -> None:
        for name in tracker.gained_at if self.is_selected else ():
            if tracker.counted_round.get(name, 0) != self.round:
                tracker.counted_round[name] = self.round
                tracker.status_times[name].rounds += 1

    def _close_battle(self) -> None:
        """End the open battle at the step before the current one. It is omitted if none of its steps is selected."""
        for key in list(self.present):
            self.remove_unit(key)
        if (battle := self.battle) and battle.first:
            trackers = [each for each in self.trackers if not each.is_idle or _has_activity(each)]
            trackers.sort(key=lambda tracker: get_side_order(tracker.stats))
            battle.units = [_build_unit_stats(tracker, battle) for tracker in trackers]
            self.closed.append((battle, [tracker.key for tracker in trackers]))
        self.trackers, self.non_units = [], {}


def compute_prevented(terms: Sequence[Term], amount: int) -> int:
    """Return how much the reductions among `terms` took off the damage and its bonuses, leaving `amount`."""
    return max(0, sum([term.value for term in terms if term.value > 0 and term.label != "floor"]) - amount)


def _filter_battles(battles: list[ClosedBattle], unit_names: Collection[str]) -> list[ClosedBattle]:
    """Keep only the units in `unit_names`, if it has any, and drop the battles in which nothing was counted."""
    filtered = []
    for battle, keys in battles:
        rows = [
            (unit, key)
            for unit, key in zip(battle.units, keys, strict=True)
            if not unit_names or unit.name in unit_names
        ]
        falls = [fall for fall in battle.falls if not unit_names or fall.name in unit_names]
        if any(unit.luck or any(getattr(unit, name) for name in FIGURES) for unit, _ in rows):
            filtered.append((replace(battle, units=[unit for unit, _ in rows], falls=falls), [key for _, key in rows]))
    return filtered


def _has_activity(tracker: UnitTracker) -> bool:
    return bool(tracker.stats.luck) or any(len(curve.points) > 1 for curve in tracker.curves.values())


def _build_unit_stats(tracker: UnitTracker, battle: r.BattleStats) -> r.UnitStats:
    stats = tracker.stats
    stats.statuses = list(tracker.status_times.values())
    if stats.luck:
        set_percentile(stats.luck)
    for curve in tracker.curves.values():
        points = curve.points
        if points[0].step < battle.first or points[-1].step > battle.last:  # only under a filter
            earlier = [replace(point, step=battle.first) for point in points if point.step < battle.first]
            curve.points = earlier[-1:] + [point for point in points if battle.first <= point.step <= battle.last]
        if curve.points:
            stats.curves.append(curve)
    return stats
