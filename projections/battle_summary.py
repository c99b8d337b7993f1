"""The result and key moments of a battle, from the GM's events or from the players'."""

from collections.abc import Sequence
from typing import Any, Literal

from msgspec import Struct

from combatlog.i18n import tr
from combatlog.model import events as e
from combatlog.model.sheets import Side
from combatlog.model.state import ENDED, Battle, Condition, Unit
from projections.formatting import format_band
from projections.players import events as p
from projections.players.state import PlayerBattle, PlayerUnit

type Result = Literal["not-started", "in-progress", "won", "lost", "ended"]

MOMENT_TYPES = frozenset({e.Damaged, p.PcDamaged, p.FoeDamaged, e.ConditionChanged, p.ConditionChanged})


class KeyMoment(Struct):
    action: int
    round: int
    text: str


class UnitSummary(Struct):
    name: str
    side: Side
    hp: str
    condition: Condition


class BattleSummary(Struct):
    battle: int
    title: str
    result: Result  # for the PCs
    rounds: int
    moments: list[KeyMoment]
    fallen_pcs: list[str]
    units: list[UnitSummary]  # when the battle ended


class BattleSummarizer:
    """Collects one battle's largest hit, each PC's fall, and the fall of the last foe."""

    def __init__(self, number: int) -> None:
        self.number, self._title, self._rounds, self._has_ended = number, "", 0, False
        self._units: Sequence[Unit | PlayerUnit] = ()
        self._has_started = False  # some tables fight without ever typing `start`
        self._action_count = self._largest_amount = 0
        # Each moment is stored with its position, because an `insert` puts action numbers out of order.
        self._largest_hit: list[tuple[int, KeyMoment]] = []
        self._last_foe_fall: list[tuple[int, KeyMoment]] = []
        self._pc_falls: list[tuple[int, KeyMoment]] = []
        self._fallen_names: set[str] = set()  # of the units that are down or out now
        self._fallen_pcs: dict[str, None] = {}

    def add_action(self, number: int, events: Sequence[Any], after: Battle | PlayerBattle) -> None:
        self._title = after.title
        if self._has_ended:
            return
        self._action_count += 1
        self._has_started |= after.phase == "chat"  # a fight that was found in an imported chat has no rounds
        self._rounds, self._has_ended = max(self._rounds, after.round), after.phase == ENDED
        self._units = tuple(after.units.values()) if isinstance(after, Battle) else after.units
        if MOMENT_TYPES.isdisjoint(map(type, events)):
            return
        attackers: dict[object, object] = {}
        for event in events:
            if type(event) not in MOMENT_TYPES:
                continue
            if type(event) is e.ConditionChanged or type(event) is p.ConditionChanged:
                self._add_condition_change(number, event, attackers.get(event.unit))
                continue
            attackers[event.unit], self._has_started = event.source, True
            amount = (event.thrown or 0) if type(event) is p.FoeDamaged else event.amount
            if event.source and amount > self._largest_amount:
                self._add_largest_hit(number, event, amount)

    def build_summary(self) -> BattleSummary:
        result = self._get_result()
        moments = [*self._largest_hit, *self._pc_falls, *(self._last_foe_fall if result == "won" else ())]
        moments.sort(key=lambda item: item[0])
        units = [UnitSummary(unit.name, unit.side, _format_hp(unit), unit.condition) for unit in self._units]
        return BattleSummary(
            self.number,
            self._title,
            result,
            self._rounds,
            [moment for _, moment in moments],
            list(self._fallen_pcs),
            units,
        )

    def _get_result(self) -> Result:
        able_sides = {unit.side for unit in self._units if unit.condition == "able"}
        has_fallen = any(unit.condition != "able" for unit in self._units)
        if len(able_sides) == 1 and (self._last_foe_fall if "pc" in able_sides else has_fallen):
            return "won" if "pc" in able_sides else "lost"
        if self._has_ended:
            return "ended"
        return "in-progress" if self._rounds or self._has_started else "not-started"

    def _add_largest_hit(self, number: int, event: e.Damaged | p.PcDamaged | p.FoeDamaged, amount: int) -> None:
        source, target = self._find_unit(event.source), self._find_unit(event.unit)
        if source and target:
            damage = tr("{amount} before defences", amount=amount) if type(event) is p.FoeDamaged else amount
            text = tr("Largest hit: {name} on {target}, {damage}", name=source.name, target=target.name, damage=damage)
            self._largest_amount, self._largest_hit = amount, [self._create_moment(number, text)]

    def _add_condition_change(
        self, number: int, event: e.ConditionChanged | p.ConditionChanged, attacker_key: object
    ) -> None:
        if not (unit := self._find_unit(event.unit)):
            return
        if (event.after if isinstance(event, e.ConditionChanged) else event.condition) == "able":
            self._fallen_names.discard(unit.name)
        elif unit.name not in self._fallen_names:
            self._fallen_names.add(unit.name)
            if attacker := self._find_unit(attacker_key):
                text = tr("{name} takes down {target}", name=attacker.name, target=unit.name)
            else:
                text = tr("{name} falls", name=unit.name)
            if unit.side == "pc":
                self._fallen_pcs[unit.name] = None
                self._pc_falls.append(self._create_moment(number, text))
            else:
                self._last_foe_fall = [self._create_moment(number, text)]

    def _create_moment(self, number: int, text: str) -> tuple[int, KeyMoment]:
        return self._action_count, KeyMoment(number, self._rounds, text)

    def _find_unit(self, key: object) -> Unit | PlayerUnit | p.UnitRef | None:
        if isinstance(key, p.UnitRef):
            return None if key == p.SECRET_UNIT else key
        return next((unit for unit in self._units if unit.id == key), None)


def _format_hp(unit: Unit | PlayerUnit) -> str:
    if "hp" in unit.pools:
        return "/".join(str(values["hp"]) for values in (unit.pools, unit.maxima) if "hp" in values)
    return format_band(unit.band) if isinstance(unit, PlayerUnit) and unit.side == "foe" else ""
