"""The state of an action while it is decided. Each event is applied as soon as it is emitted."""

from abc import abstractmethod
from collections.abc import Callable, Container, Iterable, Mapping
from typing import Any

from combatlog.engine.action_facts import ActionFacts
from combatlog.engine.attack_rules import AttackRules
from combatlog.engine.dice import Dice
from combatlog.engine.display import Display
from combatlog.engine.passives import get_passive_index
from combatlog.engine.rules import DURATIONS, is_rule_disabled
from combatlog.engine.schema import Schema
from combatlog.engine.targeting import Targeting
from combatlog.engine.turn_structure import TurnStructure
from combatlog.model import events as e
from combatlog.model.commands import Act, React
from combatlog.model.reducer import REDUCERS
from combatlog.model.sheets import ActiveEffect, Period, Status
from combatlog.model.state import Battle, Condition, Unit

ABILITY_EVENTS = frozenset({e.StatusChanged, e.ActiveEffectChanged, e.Joined, e.Unbenched, e.UnitUpdated})


class GameRules(Schema, TurnStructure["Draft"], AttackRules["Draft"], Targeting, Display):
    """The interface through which the engine calls a rule set. `RuleSet` implements it."""

    deeds: Mapping[str, Callable[[Draft, Act], None]]  # the handler of each of a unit's verbs

    @abstractmethod
    def get_value(self, battle: Battle, unit: Unit, key: str) -> int:
        """Return the sheet number `key` of `unit`, with its modifiers."""


class Draft:
    observed_types: Container[type] = ABILITY_EVENTS
    selects_secondary_targets = False  # if so, the first candidates stand in for a missing `also=`

    def __init__(self, rules: GameRules, battle: Battle, dice: Dice, may_have_abilities: bool = True) -> None:
        """`may_have_abilities` may be `has_abilities` of the draft that produced `battle`, which saves a scan."""
        self.rules = rules
        self.initial_battle = battle
        self.battle = battle.copy()
        self.units = self.battle.units
        self.dice = dice
        self.events: list[e.Event] = []
        self.reactions: dict[int, React] = {}  # to the current command, by action number
        self.declared_reactions: set[int] = set()  # the reactions that have been declared and paid for
        self.changed_rolls: set[tuple[int, str]] = set()  # the rolls that they have changed, by reaction and purpose
        self.pending_units: set[str] = set()  # units that the rule set must update before the line ends
        self.action: ActionFacts | None = None  # the action that is being resolved
        self.trigger_depth = self.trigger_count = 0
        self.scanned_event_count = 0  # the events that have been searched for triggers
        # False only if there is no status, active effect, passive skill, skill modifier or reaction to look for.
        self.has_abilities = False
        for unit in self.units.values() if may_have_abilities else ():
            if unit.statuses or unit.active_effects or (unit.skills and get_passive_index(unit.skills).has_passives):
                self.has_abilities = True
                break
        self.watchers: list[str] | None = None  # the units with triggers on others' events; None until it is needed

    def emit(self, event: e.Event) -> None:
        event_type = type(event)
        if event_type in self.observed_types:
            self.observe_event(event)
        self.events.append(event)
        if apply := REDUCERS[event_type]:
            apply(self.battle, event)

    def observe_event(self, event: e.Event) -> None:
        """Called just before an event of `observed_types` is applied."""
        self.has_abilities, self.watchers = True, None

    def run_declaration(self, declare: Callable[[Draft, Act], Any], act: Act) -> Any:
        """Run the step of `act` before its check, and return its `Context`. A subclass may reuse an earlier result."""
        return declare(self, act)

    def is_rule_enabled(self, rule: str) -> bool:
        """Return False for an automatic rule that the table has turned off."""
        return not (self.battle.options and is_rule_disabled(self.battle, rule) and self.rules.book[rule].automatic)

    def set_pool(self, unit: str, pool: str, value: int, rule: str = "") -> None:
        before = self.units[unit].pools.get(pool)
        if value != before and self.is_rule_enabled(rule):
            self.emit(e.PoolChanged(unit, pool, before or 0, value, rule))

    def add_to_pool(self, unit: str, pool: str, amount: int, rule: str = "") -> None:
        """Raise or lower a pool that the unit has, stopping at 0."""
        if amount and (before := self.units[unit].pools.get(pool)) is not None:
            self.set_pool(unit, pool, max(0, before + amount), rule)

    def set_condition(self, unit: str, condition: Condition, rule: str = "") -> None:
        if condition != (before := self.units[unit].condition):
            self.emit(e.ConditionChanged(unit, before, condition, rule))

    def set_acted(self, units: Iterable[Unit], acted: bool, rule: str = "") -> None:
        if changed := tuple([unit.id for unit in units if unit.acted != acted or unit.waiting]):
            self.emit(e.ActedChanged(changed, acted, rule))

    def move_unit(self, unit: str, position: str, rule: str = "") -> None:
        if position != (before := self.units[unit].position) and self.is_rule_enabled(rule):
            self.emit(e.Moved(unit, before, position, rule))

    def swap_status(self, unit: str, before: Status | None, after: Status | None, rule: str = "") -> None:
        """Replace a status, or an active effect, of `unit`. None stands for no status."""
        if before == after or not self.is_rule_enabled(rule):
            return
        if isinstance(before, ActiveEffect | None) and isinstance(after, ActiveEffect | None):
            self.emit(e.ActiveEffectChanged(unit, before, after, rule))
        else:
            self.emit(e.StatusChanged(unit, before, after, rule))
            self.rules.after_status(self, unit, before, after)

    def end_if_single_use(self, unit: str, status: Status | None) -> None:
        """End `status` if it lasts until its next use, and `unit` still has it."""
        if (
            status
            and status.until == "use"
            and status in (*self.units[unit].statuses, *self.units[unit].active_effects)
        ):
            self.rules.end_statuses(self, unit, (status,), DURATIONS)

    def increment_count(self, per: Period, unit: str, what: str) -> None:
        self.emit(e.Counted(per, unit, what, self.battle.get_count(per, unit, what) + 1))

    def enter_phase(self, phase: str) -> None:
        self.emit(e.PhaseEntered(phase, self.battle.round))

    def get_actor(self) -> Unit | None:
        """Return the unit whose turn is open."""
        return self.units[self.battle.turn] if self.battle.turn else None
