"""What players know of the units, and the battle state that is built from it."""

from msgspec import Struct
from msgspec.structs import replace

from combatlog.engine.ruleset import RuleSet
from combatlog.model.sheets import Side, Status, Until
from combatlog.model.state import Battle, Condition, Setting, Unit
from projections.battle import StatusState, find_group_leaders, get_shifts
from projections.players.events import Band, UnitRef
from projections.players.hidden_values import HiddenValues

StatusKeys = frozenset[tuple[str, str]]  # name and condition
HIDDEN_EFFECT_NAME = "effect"


class PlayerUnit(Struct):
    id: int
    name: str
    number: int
    side: Side
    condition: Condition
    band: Band
    pools: dict[str, int]  # empty for a foe, as is `maxima`
    maxima: dict[str, int]
    position: str | None
    acted: bool
    waiting: bool
    statuses: list[StatusState]
    marks: tuple[str, ...]
    known: dict[str, str]  # the facts of a foe's sheet that the rules make public
    effects: list[StatusState] = []
    group: int = 0  # the number of the first unit of its shared turn, if it has one


class PlayerBattle(Struct):
    rules: str
    battle: int
    round: int
    phase: str
    side: Side | None
    active: str | None
    field: dict[str, Setting]
    options: dict[str, Setting]
    units: list[PlayerUnit]
    order: list[str]
    slots: dict[str, bool]  # empty unless a PC is active
    grid: list[list[str]]
    title: str = ""
    session: int = 0
    session_title: str = ""


class KnownUnit(Struct, frozen=True):
    """A visible unit. `number` is assigned among visible units, since a gap would reveal a secret one."""

    ref: UnitRef
    number: int
    peak_hp: int  # stands in for the maximum of a unit that has none
    innate_statuses: StatusKeys = frozenset()  # part of a foe's sheet, and so not shown
    inflicted_statuses: frozenset[str] = frozenset()  # given by a PC, and so shown with their values

    def get_band(self, unit: Unit) -> Band:
        hp, maximum = unit.hp, unit.maxima.get("hp", self.peak_hp)
        return "fallen" if not unit.able else "unhurt" if hp >= maximum else "hurt" if hp * 2 > maximum else "bloodied"


class RedactionState(Struct):
    """The real battle and the players' knowledge of it. The dicts are keyed by the GM's unit ids."""

    battle: Battle
    known_units: dict[str, KnownUnit] = {}
    appearance_count: int = 0
    # Copies share the rest, so they are replaced and never mutated.
    absent_units: dict[str, KnownUnit] = {}  # benched, or removed in this battle; their numbers are not reused
    innate_statuses: dict[str, StatusKeys] = {}  # of secret foes too
    hidden_effects: frozenset[tuple[str, str]] = frozenset()  # the bearer and name of each secret active effect
    hidden_values: dict[str, HiddenValues] = {}

    def copy(self) -> RedactionState:
        return replace(self, battle=self.battle.copy(), known_units=self.known_units.copy())

    def redact_status(self, known: KnownUnit, status: Status | None) -> StatusState | None:
        if not status or (status.name, status.condition) in known.innate_statuses:
            return None
        if known.ref.side == "pc" or status.name in known.inflicted_statuses:
            return StatusState(status.name, status.value, status.condition, status.rounds, *self._redact_until(status))
        return StatusState(status.name, None, "", None)

    def redact_active_effect(self, unit_id: str, effect: Status | None) -> StatusState | None:
        """A secret effect is omitted on a foe, and has no name on a PC. A foe's effect has no value."""
        if not effect:
            return None
        is_pc, is_hidden = self.known_units[unit_id].ref.side == "pc", (unit_id, effect.name) in self.hidden_effects
        if is_hidden:
            return (
                StatusState(HIDDEN_EFFECT_NAME, None, "", effect.rounds, *self._redact_until(effect)) if is_pc else None
            )
        value, shifts = (effect.value, get_shifts(effect)) if is_pc else (None, ())
        return StatusState(effect.name, value, "", effect.rounds, *self._redact_until(effect), shifts)

    def _redact_until(self, status: Status) -> tuple[Until, str]:
        if not status.anchor:
            return status.until, ""
        return (status.until, known.ref.name) if (known := self.known_units.get(status.anchor)) else ("", "")


def remove_secret_units(battle: Battle) -> Battle:
    """Return the battle to pass to rule queries whose answer a secret unit must not affect."""
    units = {unit_id: unit for unit_id, unit in battle.units.items() if not unit.secret}
    if len(units) == len(battle.units):
        return battle
    deeds = {unit_id: deeds for unit_id, deeds in battle.deeds.items() if unit_id in units}
    return replace(battle, units=units, deeds=deeds, turn=battle.turn if battle.turn in units else None)


class PlayerBattleBuilder:
    """Builds a PlayerBattle for each state, and reuses the PlayerUnit of every unit that has not changed."""

    def __init__(self, rules: RuleSet, turns: bool = True) -> None:
        """Without `turns`, the order, active unit, slots, marks, groups and grid stay empty, which is much faster."""
        self._rules, self._has_turns = rules, turns
        self._unit_cache: dict[str, tuple[Unit, KnownUnit, PlayerUnit]] = {}

    def build_header(self, battle: Battle) -> PlayerBattle:
        """Return the battle without its units and turns."""
        rules = self._rules
        return PlayerBattle(
            rules.name, battle.number or 1, battle.round, battle.phase or rules.first_phase, battle.side, None,
            battle.field, battle.options, [], [], {}, [], battle.title, battle.session, battle.session_title,
        )  # fmt: skip

    def build_battle(self, state: RedactionState) -> PlayerBattle:
        rules, known_units, battle = self._rules, state.known_units, state.battle
        if len(known_units) < len(battle.units):
            battle = remove_secret_units(battle)
        if state.hidden_values:
            hidden = {unit_id: values for unit_id, values in state.hidden_values.items() if unit_id in known_units}
            masked = {unit_id: values.mask_unit(battle.units[unit_id]) for unit_id, values in hidden.items()}
            battle = replace(battle, units=battle.units | masked)
        built = self.build_header(battle)
        marks, cache, units = rules.get_marks(battle) if self._has_turns else {}, self._unit_cache, built.units
        for unit_id, known in known_units.items():
            unit, unit_marks, cached = battle.units[unit_id], marks.get(unit_id, ()), cache.get(unit_id)
            if cached and cached[0] is unit and cached[1] is known and cached[2].marks == unit_marks:
                units.append(cached[2])
            else:
                units.append(self._build_unit(state, unit, unit_marks))
        if self._has_turns:
            self._add_turns(built, state, battle)
        return built

    def _add_turns(self, built: PlayerBattle, state: RedactionState, battle: Battle) -> None:
        rules, known_units = self._rules, state.known_units
        order, active = rules.order(battle), rules.get_active_unit(battle)
        if not active and order and battle.round and rules.get_unit_ended_by_next(state.battle):
            active = order[0]  # a secret unit is active, and a missing turn marker would reveal it
        built.order, built.grid = [unit.name for unit in order], rules.get_grid(battle)
        if active:
            built.active, built.slots = active.name, rules.get_slots(battle) if active.side == "pc" else {}
        if battle.options and (leaders := find_group_leaders(rules, battle)):  # only a table option shares turns
            numbers = [known_units[leaders[key]].number if key in leaders else 0 for key in known_units]
            built.units = [replace(unit, group=number) for unit, number in zip(built.units, numbers, strict=True)]

    def _build_unit(self, state: RedactionState, unit: Unit, marks: tuple[str, ...]) -> PlayerUnit:
        known, is_pc = state.known_units[unit.id], unit.side == "pc"
        built = PlayerUnit(
            known.ref.id, unit.name, known.number, unit.side, unit.condition, known.get_band(unit),
            unit.pools if is_pc else {}, unit.maxima if is_pc else {}, unit.position, unit.acted, unit.waiting,
            [], marks, {} if is_pc else self._rules.get_public_facts(unit), [],
        )  # fmt: skip
        self._unit_cache[unit.id] = unit, known, built
        if unit.statuses or unit.active_effects:
            built.statuses += filter(None, [state.redact_status(known, status) for status in unit.statuses])
            built.effects += filter(None, [state.redact_active_effect(unit.id, each) for each in unit.active_effects])
            if any(status.anchor for status in unit.statuses + unit.active_effects):  # an anchor can be renamed
                del self._unit_cache[unit.id]
        return built
