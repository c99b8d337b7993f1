"""Fold the GM's events, secret or not, and emit the players' events."""

from collections.abc import Callable, Mapping, Sequence
from itertools import count
from typing import Any

from msgspec.structs import replace

from combatlog.engine.damage import DIRECT
from combatlog.engine.roster import FIRST_NUMBER
from combatlog.engine.ruleset import RuleSet
from combatlog.model import events as e
from combatlog.model.reducer import REDUCERS
from combatlog.model.sheets import ActiveEffect, find_skill
from combatlog.model.state import ENDED, Unit
from projections.event_properties import is_secret_roll, is_shared_turn_end, is_trigger_announced
from projections.players import events as p
from projections.players.hidden_values import HiddenValues
from projections.players.labels import HIDDEN_LABEL, LabelFilter
from projections.players.state import KnownUnit, RedactionState

COMMAND_BOUNDARIES = frozenset({e.Continued, e.TurnEnded, e.PhaseEntered})
# The only event types that reach their handler when their `unit` is not visible.
SECRET_UNIT_EVENT_TYPES = frozenset(
    {e.Revealed, e.Unbenched, e.Declared, e.Reacted, e.Rolled, e.StatusChanged, e.ActiveEffectChanged, e.Triggered}
)


def redact_events(
    rules: RuleSet, state: RedactionState, events: Sequence[e.Event], disclose: bool = False
) -> tuple[list[p.PlayerEvent], RedactionState]:
    """Return the players' events for the `events` of one action, and the next state. `state` is not mutated.

    With `disclose`, which is for evidence, they include the rolls and sums of visible foes, and the rules applied.
    """
    redactor = EventRedactor(rules, state.copy(), events, disclose)
    redactor.apply_events()
    return redactor.output, redactor.state


class EventRedactor:
    """Redacts one action. Each handler in `REDACTORS` sees the battle just before its event."""

    def __init__(self, rules: RuleSet, state: RedactionState, events: Sequence[e.Event], disclose: bool) -> None:
        self.rules, self.state, self._events, self._disclose = rules, state, events, disclose
        self.units, self.known_units = state.battle.units, state.known_units
        self.output: list[p.PlayerEvent] = []
        self._labels = LabelFilter(rules, state, disclose)
        self._actor_id = self._joiner_id = ""  # of the current command
        self._is_area_empty = False  # the current command's area has no visible unit, so players expect no roll
        self._event_index = 0
        self._hidden_trigger_ends: list[int] = []  # the index of the last outcome of each of the hidden triggers

    def apply_events(self) -> None:
        state, units, known_units, events = self.state, self.units, self.known_units, self._events
        trigger_ends = self._hidden_trigger_ends
        in_hidden_tab = False  # once a counter changes in a hidden tab, the rest of the action is its consequence
        battle, output, has_hidden_values = state.battle, self.output, bool(state.hidden_values)
        for self._event_index, event in enumerate(events):
            redact, apply, has_unit, needs_tracking = EVENT_STEPS[event_type := type(event)]
            unit_id = event.unit if has_unit else ""  # type: ignore[union-attr]
            if needs_tracking:
                if event_type in COMMAND_BOUNDARIES:
                    self._actor_id = self._joiner_id = ""
                    self._is_area_empty = False
                elif getattr(event, "secret", False):
                    in_hidden_tab = has_hidden_values = True
            while trigger_ends and trigger_ends[-1] < self._event_index:
                del trigger_ends[-1], self._labels.hidden_triggers[-1]
            if has_hidden_values and (in_hidden_tab or unit_id in state.hidden_values) and unit_id in units:
                values = state.hidden_values.get(unit_id, HiddenValues()).apply_event(units[unit_id], event)
                state.hidden_values = state.hidden_values | {unit_id: values}
            before = units[unit_id] if unit_id in known_units and not in_hidden_tab else None
            is_visible = before or (not in_hidden_tab and (not unit_id or event_type in SECRET_UNIT_EVENT_TYPES))
            if redact and is_visible and (redacted := redact(self, event)):
                output.append(redacted)
                if self._disclose:
                    self._cite_rule(event)
            if apply:
                apply(battle, event)
                if before and before.side == "foe" and (after := units.get(unit_id, before)) is not before:
                    self._emit_foe_changes(before, after)

    def _cite_rule(self, event: e.Event) -> None:
        is_secret_check = type(event) is e.Contested and event.source not in self.known_units  # a critical has a rule
        if (rule := getattr(event, "rule", "")) and not is_secret_check:
            self.output.append(p.RuleCited(rule))

    def get_unit_ref(self, unit_id: str) -> p.UnitRef:
        return known.ref if (known := self.known_units.get(unit_id)) else p.SECRET_UNIT

    def _get_optional_ref(self, unit_id: str) -> p.UnitRef | None:
        return self.get_unit_ref(unit_id) if unit_id else None

    def _is_visible_pc(self, unit_id: str) -> bool:
        return unit_id in self.known_units and self.known_units[unit_id].ref.side == "pc"

    def _emit_foe_changes(self, before: Unit, after: Unit) -> None:
        known = self.known_units[after.id]
        if after.pools is not before.pools or after.maxima is not before.maxima or after.condition != before.condition:
            band, hp = known.get_band(before), after.hp
            if hp > known.peak_hp and hp != before.hp:
                known = self.known_units[after.id] = replace(known, peak_hp=hp)
            if hp > 0 and after.able and band != (new_band := known.get_band(after)):
                self.output.append(p.BandChanged(known.ref, new_band))
        if (facts := self.rules.get_public_facts(after)) and facts != self.rules.get_public_facts(before):
            self.output.append(p.SheetLearned(known.ref, facts))

    def _add_known_unit(self, unit: Unit) -> p.Appeared:
        state = self.state
        state.appearance_count += 1
        used_numbers = {known.number for known in (self.known_units | state.absent_units).values()}
        number = next(number for number in count(FIRST_NUMBER[unit.side]) if number not in used_numbers)
        hp = state.hidden_values.get(unit.id, HiddenValues()).mask_unit(unit).pools.get("hp")
        ref = p.UnitRef(state.appearance_count, unit.name, unit.side)
        self.known_units[unit.id] = KnownUnit(ref, number, hp or 0, state.innate_statuses.get(unit.id, frozenset()))
        return p.Appeared(ref, number, hp if unit.side == "pc" else None)

    def redact_joined(self, event: e.Joined) -> p.Appeared | None:
        state, self._joiner_id = self.state, event.joiner.id
        # The id may have belonged to a unit that has left.
        state.innate_statuses = {key: value for key, value in state.innate_statuses.items() if key in self.units}
        state.hidden_values = {key: value for key, value in state.hidden_values.items() if key in self.units}
        state.hidden_effects = frozenset(key for key in state.hidden_effects if key[0] in self.units)
        return None if event.joiner.secret else self._add_known_unit(event.joiner)

    def redact_battle_opened(self, event: e.BattleOpened) -> p.BattleOpened:
        state = self.state
        state.absent_units = {key: known for key, known in state.absent_units.items() if key in state.battle.bench}
        return p.BattleOpened(event.number)

    def redact_left(self, event: e.Left | e.Benched) -> p.Left:
        known = self.known_units.pop(event.unit)
        if isinstance(event, e.Benched) or event.retired:
            self.state.absent_units = self.state.absent_units | {event.unit: known}
        return p.Left(known.ref, isinstance(event, e.Benched))

    def redact_unbenched(self, event: e.Unbenched) -> p.Appeared | None:
        if not (known := self.state.absent_units.get(event.unit)):
            return None
        self.state.absent_units = {key: other for key, other in self.state.absent_units.items() if key != event.unit}
        self.known_units[event.unit] = known
        for key in [key for key, other in self.known_units.items() if other.ref.id > known.ref.id]:
            self.known_units[key] = self.known_units.pop(key)  # restore the order of appearance
        return p.Appeared(known.ref, known.number, self.state.battle.bench[event.unit].pools.get("hp"), True)

    def redact_revealed(self, event: e.Revealed) -> p.Appeared | None:
        return None if event.unit in self.known_units else self._add_known_unit(self.units[event.unit])

    def redact_renamed(self, event: e.Renamed) -> p.Renamed:
        known = self.known_units[event.unit]
        self.known_units[event.unit] = replace(known, ref=(ref := replace(known.ref, name=event.after)))
        return p.Renamed(ref, event.before)

    def redact_phase(self, event: e.PhaseEntered) -> p.PhaseEntered:
        turning = event.round != self.state.battle.round or event.side is not None or event.phase == ENDED
        return p.PhaseEntered(event.phase, event.round, event.side, turning)

    def redact_acted(self, event: e.ActedChanged) -> None:
        for unit_id in () if is_shared_turn_end(event) else event.units:
            if unit_id in self.known_units and self.units[unit_id].able:
                self.output.append(p.TurnChanged(self.get_unit_ref(unit_id), "acted" if event.acted else "again"))

    def redact_declared(self, event: e.Declared) -> p.Declared | None:
        self._actor_id = event.unit
        targets = tuple(dict.fromkeys(map(self.get_unit_ref, event.targets)))
        visible_targets = tuple([target for target in targets if target is not p.SECRET_UNIT])
        if known := self.known_units.get(event.unit):
            if visible_targets or event.square:  # an area can include a secret unit that nobody chose
                self._is_area_empty, targets = bool(targets) and not visible_targets, visible_targets
            if event.skill:
                self._labels.verdicts[event.skill] = True
            options = event.options if known.ref.side == "pc" else ()
            return p.Declared(
                known.ref, event.verb, event.skill, targets, event.checked, event.damaging, options, event.square
            )
        if event.skill:
            self._labels.verdicts[event.skill] = False
        return (
            p.Declared(p.SECRET_UNIT, "attack", "", visible_targets, event.checked, True) if visible_targets else None
        )

    def redact_reacted(self, event: e.Reacted) -> p.Reacted | None:
        is_visible, is_pc = not event.unit or event.unit in self.known_units, self._is_visible_pc(event.unit)
        if event.skill:
            self._labels.verdicts[event.skill] = is_visible
        if not is_visible or (event.verb == "reroll" and not is_pc):
            return None
        unit, target = self._get_optional_ref(event.unit), self._get_optional_ref(event.target)
        more_targets = tuple(self.get_unit_ref(key) for key in event.more_targets if key in self.known_units)
        return p.Reacted(
            unit, event.verb, event.skill, target, event.cancels, event.options if is_pc else (), more_targets
        )

    def redact_triggered(self, event: e.Triggered) -> p.Triggered | None:
        unit = self.units[event.unit]
        if unit.id not in self.known_units or not self._labels.is_public(event.name):
            self._labels.hidden_triggers.append(event.name)
            self._hidden_trigger_ends.append(self._event_index + event.event_count)
            return None
        is_announced = is_trigger_announced(unit, self._events, self._event_index)
        return p.Triggered(self.get_unit_ref(unit.id), event.name) if is_announced else None

    def redact_rolled(self, event: e.Rolled) -> p.Roll | None:
        # The GM's roll for `damage` or `heal` may target a secret unit, so only its outcome is shown.
        # A discarded roll of the GM lacks the `secret` flag even when its replacement has it.
        is_open_gm_roll = not event.unit and event.purpose == "roll" and not event.discarded
        known, labels = self.known_units.get(event.unit), self._labels
        is_open_unit_roll = known and (known.ref.side == "pc" or (self._disclose and event.purpose != "roll"))
        if not (is_open_unit_roll or is_open_gm_roll or event.source == "imported") or is_secret_roll(event):
            return None
        if self._is_area_empty and event.purpose in ("hit", "damage", "lose"):
            return None
        label = "" if event.label and labels.is_known_secret(event.label) else event.label
        dice_changes = event.dice_changes and labels.redact_terms(event.dice_changes)
        return p.Roll(
            known.ref if known else None, event.purpose, event.total, event.source, event.formula, event.faces,
            event.sides, labels.redact_terms(event.terms), dice_changes, event.critical, event.fumble, event.success,
            event.discarded, label, event.speaker, event.verdict, event.versus,
        )  # fmt: skip

    def redact_contested(self, event: e.Contested) -> p.Contested | None:
        known = self.known_units.get(event.target)
        return p.Contested(self.get_unit_ref(event.source), known.ref, event.hit, event.save) if known else None

    def redact_damaged(self, event: e.Damaged) -> p.PcDamaged | p.FoeDamaged | p.DamageDisclosed | None:
        known, source = self.known_units[event.unit], self._get_optional_ref(event.source)
        terms, cause = self._labels.redact_terms(event.terms), event.terms[0].label
        if is_cause_hidden := terms[0].label == HIDDEN_LABEL:
            terms = (e.Term("damage", terms[0].value), *terms[1:])
        if known.ref.side == "pc":
            return p.PcDamaged(known.ref, source, event.amount, event.before, event.after, terms)
        if any(name == cause for name, _ in known.innate_statuses):
            return None
        is_from_pc = source is not None and source.side == "pc"
        if cause == "damage":
            is_amount_public = is_from_pc or not source
        else:
            is_amount_public = cause in known.inflicted_statuses or (is_from_pc and self._labels.is_public(cause))
        if self._disclose and source != p.SECRET_UNIT and not is_cause_hidden:
            return p.DamageDisclosed(known.ref, source, terms)
        amount = terms[0].value if is_amount_public else None
        return p.FoeDamaged(known.ref, source, terms[0].label, amount, event.kind == DIRECT)

    def redact_healed(self, event: e.Healed) -> p.Healed | None:
        unit, source = self.get_unit_ref(event.unit), self._get_optional_ref(event.source)
        if unit.side == "pc":
            return p.Healed(unit, source, event.amount, event.before, event.after)
        is_hidden = event.source not in self.known_units or self._hidden_trigger_ends
        return None if is_hidden else p.Healed(unit, source)

    def redact_value(
        self, unit_id: str, key: str, before: int | str | None, after: int | str | None, imported: str | None = None
    ) -> p.ValueChanged | None:
        if not self._is_visible_pc(unit_id):
            return None
        before = None if imported == "opening" else before
        return p.ValueChanged(self.get_unit_ref(unit_id), key, before, after, imported)

    def redact_status(self, event: e.StatusChanged) -> p.StatusChanged | None:
        state, unit, before, after = self.state, self.units[event.unit], event.before, event.after
        known, innate = self.known_units.get(unit.id), state.innate_statuses.get(unit.id, frozenset())
        inflicted = known.inflicted_statuses if known else frozenset()
        if unit.side == "foe" and after:
            if unit.id == self._joiner_id:
                if after.value is not None or after.condition:
                    innate |= {(after.name, after.condition)}
            elif known and (not before or (after.value or 0) > (before.value or 0)):
                innate -= {(after.name, after.condition)}
                # The total is public only if players know every part of it.
                is_public = self._is_visible_pc(self._actor_id) and (
                    after.name in inflicted or not unit.status(after.name)
                )
                inflicted = inflicted | {after.name} if is_public else inflicted - {after.name}
            state.innate_statuses = state.innate_statuses | {unit.id: innate}
        if not known:
            return None
        updated = self.known_units[unit.id] = replace(known, innate_statuses=innate, inflicted_statuses=inflicted)
        old, new = state.redact_status(known, before), state.redact_status(updated, after)
        if old:
            self._labels.verdicts.setdefault(old.name, True)  # a status can end before the roll that it modifies
        return p.StatusChanged(known.ref, old, new) if old != new else None

    def redact_active_effect(self, event: e.ActiveEffectChanged) -> p.ActiveEffectChanged | None:
        state, known, before, after = self.state, self.known_units.get(event.unit), event.before, event.after
        old = state.redact_active_effect(event.unit, before) if known else None
        if before and (event.unit, before.name) not in state.hidden_effects:
            self._labels.verdicts.setdefault(before.name, True)  # an effect can end before the roll that it modifies
        if after and not (before and (before.name, before.source) == (after.name, after.source)):
            key = {(event.unit, after.name)}
            is_public = known and self._is_new_effect_public(known, after)
            state.hidden_effects = state.hidden_effects - key if is_public else state.hidden_effects | key
        new = state.redact_active_effect(event.unit, after) if known else None
        return p.ActiveEffectChanged(known.ref, old, new) if known and old != new else None

    def redact_prevented(self, event: e.Prevented) -> p.Prevented | None:
        unit = self.get_unit_ref(event.unit)
        if unit.side == "foe" and not self._is_visible_pc(self._actor_id):
            return None
        return p.Prevented(unit, event.name, event.cause if self._labels.is_public(event.cause) else "")

    def _is_new_effect_public(self, bearer: KnownUnit, effect: ActiveEffect) -> bool:
        if self._hidden_trigger_ends or self._labels.is_known_secret(effect.name):
            return False
        if source_id := effect.source or self._actor_id:
            if source_id not in self.known_units:
                return False
            return not find_skill(self.units[source_id].skills, effect.name) or self._labels.is_public(effect.name)
        return bearer.ref.side == "pc"  # the GM's shift of a foe's sheet value is part of that sheet


# None marks an event type that is never shown to players.
REDACTORS: Mapping[type, Callable[[EventRedactor, Any], p.PlayerEvent | None] | None] = {
    e.Joined: EventRedactor.redact_joined,
    e.Revealed: EventRedactor.redact_revealed,
    e.Renamed: EventRedactor.redact_renamed,
    e.PhaseEntered: EventRedactor.redact_phase,
    e.ActedChanged: EventRedactor.redact_acted,
    e.Declared: EventRedactor.redact_declared,
    e.Reacted: EventRedactor.redact_reacted,
    e.Rolled: EventRedactor.redact_rolled,
    e.Contested: EventRedactor.redact_contested,
    e.Damaged: EventRedactor.redact_damaged,
    e.Healed: EventRedactor.redact_healed,
    e.StatusChanged: EventRedactor.redact_status,
    e.ActiveEffectChanged: EventRedactor.redact_active_effect,
    e.Prevented: EventRedactor.redact_prevented,
    e.Triggered: EventRedactor.redact_triggered,
    e.BattleOpened: EventRedactor.redact_battle_opened,
    e.Left: EventRedactor.redact_left,
    e.Benched: EventRedactor.redact_left,
    e.Unbenched: EventRedactor.redact_unbenched,
    e.SessionOpened: lambda _, event: p.SessionOpened(event.title),
    e.BattleTitled: lambda _, event: p.BattleTitled(event.title),
    e.UnitUpdated: lambda r, event: p.SheetUpdated(r.get_unit_ref(event.unit)) if event.after.side == "pc" else None,
    e.StockChanged: lambda r, event: r.redact_value(event.unit, event.item, event.before, event.after),
    e.ScenarioOpened: lambda *_: p.ScenarioOpened(),
    e.FirstStrikeWon: lambda _, event: p.FirstStrikeWon(event.side),
    e.TurnEnded: lambda r, event: p.TurnChanged(r.get_unit_ref(event.unit), "passed" if event.passed else "ended"),
    e.Waited: lambda r, event: p.TurnChanged(r.get_unit_ref(event.unit), "waited"),
    e.PoolChanged: lambda r, event: r.redact_value(event.unit, event.pool, event.before, event.after, event.imported),
    e.MaximumChanged: lambda r, event: r.redact_value(event.unit, f"max-{event.pool}", event.before, event.after),
    e.SheetChanged: lambda r, event: (
        None if event.rule else r.redact_value(event.unit, event.key, event.before, event.after)
    ),
    e.Tagged: lambda r, event: r.redact_value(event.unit, "tags", None, ", ".join(event.tags)),
    e.ConditionChanged: lambda r, event: p.ConditionChanged(r.get_unit_ref(event.unit), event.after),
    e.Moved: lambda r, event: p.Moved(r.get_unit_ref(event.unit), event.after),
    e.FieldChanged: lambda _, event: p.SettingChanged("field", event.name, event.value),
    e.OptionChanged: lambda _, event: p.SettingChanged("option", event.name, event.value),
    e.Noted: lambda _, event: p.MessagePosted(event.speaker, event.text) if event.public else None,
    **dict.fromkeys(
        (e.TeamTurnEnded, e.RoundEnded, e.TurnOpened, e.Answered, e.Counted, e.EffectDefined, e.Continued, e.Reminded)
    ),
}
# For each event type: its redactor and reducer, whether it has a `unit`, and whether it ends a command or has a tab.
EVENT_STEPS = {
    event_type: (
        REDACTORS.get(event_type),
        reducer,
        hasattr(event_type, "unit"),
        event_type in (*COMMAND_BOUNDARIES, e.PoolChanged, e.StatusChanged),
    )
    for event_type, reducer in REDUCERS.items()
}
