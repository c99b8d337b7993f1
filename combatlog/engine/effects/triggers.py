"""Fires triggers. A turn flow calls the `run_` functions at the matching steps of the round.

Triggers of one event fire in joining order of their bearers. A unit's passive skills fire first, then its statuses,
and then its active effects, each in the order in which it was gained.
"""

from collections.abc import Collection

from msgspec.structs import replace

from combatlog.engine.action_facts import AbilityOrigin
from combatlog.engine.draft import Draft
from combatlog.engine.effects.abilities import get_ability_index, has_abilities
from combatlog.engine.effects.context import Context
from combatlog.engine.effects.evaluation import evaluate_predicate, is_status_prevented
from combatlog.engine.rules import CUSTOM_ABILITY_RULES
from combatlog.engine.statuses import run_periodic_effects
from combatlog.errors import Refused
from combatlog.i18n import tr
from combatlog.model import events as e
from combatlog.model.sheets import ActiveEffect, Status, Trigger, TriggerEvent
from combatlog.model.state import Unit
lazy from combatlog.engine.effects import durations
lazy from combatlog.engine.effects.auras import update_auras
lazy from combatlog.engine.effects.operations import run_operations

MAX_TRIGGER_DEPTH = 8
MAX_TRIGGERS_PER_COMMAND = 2000
STATE_CHANGES = frozenset((e.ConditionChanged, e.Moved, e.StatusChanged, e.ActiveEffectChanged))


def run_round_start(draft: Draft) -> None:
    if draft.has_abilities:
        durations.expire_at_round_start(draft)
        if draft.battle.round == 1:
            _fire_for_all(draft, "scene-start")
        _fire_for_all(draft, "round-start")


def run_turn_start(draft: Draft, unit: str) -> None:
    if draft.has_abilities:
        durations.expire_at_turn_start(draft, unit)
        run_periodic_effects(draft, [draft.units[unit]], "turn-start", "")
        fire_event(draft, "turn-start", unit, target=unit)


def run_turn_end(draft: Draft, unit: str) -> None:
    if draft.has_abilities:
        fire_event(draft, "turn-end", unit, target=unit)
        for bearer in list(draft.units.values()):  # what lasts for this turn ends with it, whoever bears it
            if bearer.id != unit and bearer.active_effects:
                _fire_own_triggers(draft, bearer, "turn-end", only_until="turn")
        durations.expire_at_turn_end(draft, unit)


def run_cleanup(draft: Draft) -> None:
    _fire_for_all(draft, "cleanup")


def run_round_end(draft: Draft) -> None:
    _fire_for_all(draft, "round-end")


def run_scene_end(draft: Draft) -> None:
    if draft.has_abilities:
        _fire_for_all(draft, "scene-end")
        durations.expire_at_scene_end(draft)


def run_unit_joined(draft: Draft, unit: str) -> None:
    if draft.battle.is_running:
        _fire_own_triggers(draft, draft.units[unit], "scene-start")


def finish_command(draft: Draft) -> None:
    """Fire the triggers that are still due, and update what depends on the resulting state."""
    draft.action = None
    if draft.has_abilities:
        fire_state_changes(draft)
        durations.expire_unsustained(draft)
        update_auras(draft)
    draft.scanned_event_count, draft.trigger_count = len(draft.events), 0


def fire_state_changes(draft: Draft) -> None:
    """Fire `down`, `moved` and `status-gained` for the events that have been emitted since the last call."""
    depth = draft.trigger_depth
    while events := draft.events[draft.scanned_event_count :]:
        draft.scanned_event_count = len(draft.events)
        for event in events:
            if type(event) in STATE_CHANGES:
                _fire_state_change(draft, event)
        draft.trigger_depth += 1  # what these triggers emitted is one level deeper
    draft.trigger_depth = depth


def _fire_state_change(draft: Draft, event: e.Event) -> None:
    attacker = draft.action.user if draft.action else ""
    if type(event) is e.ConditionChanged and event.before == "able":
        fire_event(draft, "down", event.unit, attacker, event.unit)
    elif type(event) is e.Moved:
        fire_event(draft, "moved", event.unit, attacker, event.unit, (event.mode or "run", *event.constraints))
    elif isinstance(event, e.StatusChanged | e.ActiveEffectChanged) and event.after and not event.before:
        keywords = (event.after.name, draft.rules.get_status_category(event.after))
        fire_event(draft, "status-gained", event.unit, attacker, event.unit, keywords)


def fire_event(
    draft: Draft,
    event: TriggerEvent,
    unit: str,
    attacker: str = "",
    target: str = "",
    keywords: Collection[str] | None = None,
    lost: int | None = None,
) -> None:
    """Fire the triggers of `unit` for `event`, and those of other units that watch it."""
    if draft.watchers is None:
        draft.watchers = [
            each.id
            for each in draft.units.values()
            if has_abilities(each) and get_ability_index(draft.rules, draft.battle, each).watches_others
        ]
    for bearer_id in (
        [each for each in draft.units if each == unit or each in draft.watchers] if draft.watchers else (unit,)
    ):
        bearer = draft.units.get(bearer_id)
        if bearer and (due := _list_triggers(draft, bearer, event, is_own=bearer_id == unit)):
            context = Context(
                draft.rules,
                draft.battle,
                bearer.id,
                target,
                attacker,
                draft.action,
                draft,
                keywords=keywords,
                lost=lost,
            )
            for trigger, origin in due:
                _fire_trigger(replace(context, origin=origin), trigger)


def _fire_for_all(draft: Draft, event: TriggerEvent) -> None:
    if draft.has_abilities:
        for unit in list(draft.units.values()):
            _fire_own_triggers(draft, unit, event)


def _fire_own_triggers(draft: Draft, unit: Unit, event: TriggerEvent, only_until: str = "") -> None:
    for trigger, origin in _list_triggers(draft, unit, event, is_own=True):
        holder = origin.holder
        if not only_until or (
            holder and holder.until == only_until and not holder.anchor and trigger.watches == "self"
        ):
            _fire_trigger(Context(draft.rules, draft.battle, unit.id, unit.id, draft=draft, origin=origin), trigger)


def _list_triggers(draft: Draft, unit: Unit, event: str, *, is_own: bool) -> list[tuple[Trigger, AbilityOrigin]]:
    if not (unit.skills or unit.statuses or unit.active_effects):
        return []
    found = get_ability_index(draft.rules, draft.battle, unit).triggers.get(event)
    if not found:
        return []
    # A fall stops a unit's passive skills, and being out stops all but its built-in statuses.
    is_falling = is_own and event == "down"
    return [
        (trigger, origin)
        for trigger, origin in found
        if is_own or trigger.watches == "any"
        if unit.able
        or is_falling
        or (origin.holder and (unit.condition == "down" or origin.rule not in CUSTOM_ABILITY_RULES))
    ]


def _fire_trigger(context: Context, trigger: Trigger) -> None:
    draft, origin, holder = context.get_draft(), context.origin, context.origin.holder
    unit = draft.units[context.unit]
    if holder and holder not in (unit.active_effects if isinstance(holder, ActiveEffect) else unit.statuses):
        return  # an earlier trigger of the same event removed it
    if not evaluate_predicate(context, trigger.when):
        return
    if type(holder) is Status and is_status_prevented(context, unit, holder):
        return
    draft.trigger_count += 1
    if draft.trigger_depth >= MAX_TRIGGER_DEPTH or draft.trigger_count > MAX_TRIGGERS_PER_COMMAND:
        raise Refused(
            tr("{skill} of {name} is in a loop of triggers that does not end.", skill=origin.label, name=unit.name),
            hint=tr("Nothing was recorded. Remove one of the effects in the loop, or give its trigger a condition."),
        )
    is_recorded = origin.rule in CUSTOM_ABILITY_RULES and any(each.does != "remind" for each in trigger.operations)
    action, index = draft.action, len(draft.events)
    draft.action, draft.trigger_depth = None, draft.trigger_depth + 1
    context = replace(context, battle=draft.battle.copy())
    draft.end_if_single_use(unit.id, holder)
    run_operations(context, trigger.operations)
    draft.action, draft.trigger_depth = action, draft.trigger_depth - 1
    if is_recorded and (event_count := len(draft.events) - index):
        source = holder.source if holder else unit.id
        draft.events.insert(index, e.Triggered(unit.id, origin.label, trigger.event, event_count, source))
