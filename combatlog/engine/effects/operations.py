"""Finds the recipients of an operation, and applies it to them."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from combatlog.engine.attack_rules import DIRECT, PendingDamage
from combatlog.engine.effects import status_operations
from combatlog.engine.effects.context import Context
from combatlog.engine.effects.evaluation import (
    build_modifier_terms,
    end_single_uses,
    find_modifiers,
    resolve_amount,
    roll_amount,
    select_units,
)
from combatlog.engine.effects.movement import apply_move
from combatlog.engine.effects.skills import is_operation_due
from combatlog.engine.effects.status_operations import MAX_COPIES
from combatlog.engine.rules import CUSTOM_ABILITY_RULES
from combatlog.errors import Refused
from combatlog.i18n import tr
from combatlog.model import events as e
from combatlog.model.events import sum_terms
from combatlog.model.modifiers import Selection
from combatlog.model.sheets import Effect, find_skill
from combatlog.model.state import Unit


def list_recipients(context: Context, effect: Effect) -> list[str]:
    if effect.to == "selection":
        return _select_recipients(context, effect, effect.selection or Selection())
    unit = context.get_role(effect.to)
    return [unit.id] if unit else []


def _select_recipients(context: Context, effect: Effect, selection: Selection) -> list[str]:
    draft = context.get_draft()
    command = context.action.command if context.action and context.origin.skill else None
    if command and command.secondary and (_is_chosen(selection) or not _has_chosen_selection(context)):
        return [unit for unit in command.secondary if unit in draft.units]
    if selection.named:
        return []
    candidates = list_candidates(replace(context, battle=draft.battle), effect)
    anywhere = list_candidates(context, replace(effect, selection=replace(selection, within=None)))
    centre = context.get_role(selection.around)
    unplaced = [
        unit
        for unit in anywhere
        if selection.within is not None and (not centre or context.rules.measure_distance(centre, unit) is None)
    ]
    if not unplaced and (selection.count is None or len(candidates) <= selection.count):
        return [unit.id for unit in candidates]
    if not command:
        if unplaced:
            draft.emit(e.Reminded(context.unit, context.origin.label, effect.text))
        return [unit.id for unit in candidates[: selection.count]]
    if effect.optional:
        return []
    if draft.selects_secondary_targets:
        return [unit.id for unit in (candidates + unplaced)[: selection.count]]
    raise Refused(
        tr("{skill} has a secondary target, and the line names none.", skill=context.origin.label),
        hint=tr("Add one of these: {options}", options=", ".join(f"also={u.name}" for u in candidates + unplaced)),
    )


def _is_chosen(selection: Selection) -> bool:
    return selection.named or selection.count is not None


def _has_chosen_selection(context: Context) -> bool:
    effects = context.origin.skill.effects if context.origin.skill else ()
    return any(effect.selection and _is_chosen(effect.selection) for effect in effects)


def list_candidates(context: Context, effect: Effect) -> list[Unit]:
    """Return the units that the selection of `effect` allows. Only `revive` affects a unit that has fallen."""
    units = select_units(context, effect.selection or Selection())
    return [unit for unit in units if unit.able != (effect.does == "revive")]


def compute_amount(context: Context, effect: Effect) -> int | None:
    """Return the amount of an operation that has no roll of its own, or None if it has no amount."""
    if not effect.amount and not effect.plus:
        return None
    amount = "+".join([*filter(None, [effect.amount]), *[f"{{{key}}}" for key in effect.plus]])
    return roll_amount(context, context.unit, resolve_amount(context, amount), context.origin.label)


def apply_operation(context: Context, effect: Effect, unit_id: str, amount: int | None) -> None:
    if (unit := context.get_draft().units.get(unit_id)) and (apply := OPERATIONS.get(effect.does)):
        apply(context, effect, unit, amount)


def _get_cause(context: Context) -> tuple[str, str]:
    """Return the source unit and the rule to record for damage or healing."""
    origin = context.origin
    rule = "" if origin.rule in CUSTOM_ABILITY_RULES else origin.rule
    return origin.holder.source if origin.holder else context.unit, rule


def _deal_damage(context: Context, effect: Effect, unit: Unit, amount: int | None) -> None:
    draft, skill, (source, rule) = context.get_draft(), context.origin.skill, _get_cause(context)
    kind = DIRECT if effect.does == "lose" else effect.kind or (skill and skill.kind) or draft.rules.kinds[0]
    tags = context.action.tags if skill and context.action else ()
    if amount or skill:
        draft.rules.harm(draft, unit.id, PendingDamage(amount or 0, kind, source, tags, (), context.origin.label, rule))
    if effect.names:
        draft.rules.set_off_statuses(draft, unit.id, effect.names)


def _heal_unit(context: Context, _: Effect, unit: Unit, amount: int | None) -> None:
    draft, amount = context.get_draft(), amount or 0
    if not amount and context.origin.holder:
        return
    matches = find_modifiers(replace(context, target=unit.id), unit, "healed")
    terms = build_modifier_terms(context, amount, matches)
    if terms:
        terms.insert(0, e.Term("heal", amount))
        amount = sum_terms(terms)
        draft.emit(e.Rolled(unit.id, "healed", amount, "fixed", terms=tuple(terms)))
    draft.rules.heal_unit(draft, unit.id, amount, *_get_cause(context))
    end_single_uses(draft, matches)


def _change_pool(context: Context, effect: Effect, unit: Unit, amount: int | None) -> None:
    draft, pool = context.get_draft(), effect.names[0]
    if (before := unit.pools.get(pool)) is None:
        return
    value = max(0, (amount or 0) + (0 if "set" in effect.names[1:] else before))
    if pool != draft.rules.fate_pool:
        value = min(value, max(before, unit.maxima.get(pool, value)))
    draft.set_pool(unit.id, pool, value, context.origin.rule)
    draft.rules.after_set(draft, unit.id, pool)


def _change_tags(context: Context, effect: Effect, unit: Unit, amount: int | None) -> None:
    tags, count = list(unit.tags), effect.count if amount is None else amount
    for name in effect.names:
        if effect.does == "tag":
            tags += [name] * min(1 if count is None else count, MAX_COPIES - tags.count(name))
            continue
        for _ in range(tags.count(name) if count is None else min(count, tags.count(name))):
            tags.remove(name)
    if tuple(tags) != unit.tags:
        context.get_draft().emit(e.Tagged(unit.id, tuple(tags)))


def _revive_unit(context: Context, _: Effect, unit: Unit, amount: int | None) -> None:
    draft = context.get_draft()
    if unit.condition == "down":
        draft.rules.heal_unit(draft, unit.id, max(1 if amount is None else amount, unit.hp) - unit.hp, context.unit, "")
        if draft.units[unit.id].hp > 0:
            draft.set_condition(unit.id, "able")


def _restore_use(context: Context, effect: Effect, unit: Unit, _: int | None) -> None:
    draft = context.get_draft()
    for name in effect.names or (context.origin.label,):
        skill = find_skill(unit.skills, name)
        if skill and (count := draft.battle.get_count(skill.per, unit.id, skill.name)):
            draft.emit(e.Counted(skill.per, unit.id, skill.name, count - 1))


def _set_acted(context: Context, effect: Effect, unit: Unit, _: int | None) -> None:
    if unit.able:
        context.get_draft().set_acted([unit], effect.does == "acted")


# `reduce`, `redirect`, `negate` and `reroll` change the answered action, so `engine/reactions.py` reads them.
OPERATIONS: dict[str, Callable[[Context, Effect, Unit, int | None], None]] = {
    "damage": _deal_damage,
    "lose": _deal_damage,
    "heal": _heal_unit,
    "status": status_operations.give_status,
    "cure": status_operations.cure_statuses,
    "apply": status_operations.give_active_effect,
    "pool": _change_pool,
    "tag": _change_tags,
    "untag": _change_tags,
    "move": apply_move,
    "defeat": lambda context, effect, unit, _: context.rules.defeat_unit(
        context.get_draft(), unit.id, "out" if effect.kind == "out" else "down"
    ),
    "revive": _revive_unit,
    "extra-turn": lambda context, _, unit, __: context.rules.grant_extra_turn(context.get_draft(), unit.id),
    "acted": _set_acted,
    "unacted": _set_acted,
    "restore": _restore_use,
    "remind": lambda context, effect, *_: context.get_draft().emit(
        e.Reminded(context.unit, context.origin.label, effect.text)
    ),
}


def run_operations(
    context: Context, effects: Sequence[Effect], get_amount: Callable[[Context, Effect], int | None] = compute_amount
) -> None:
    """Apply each of `effects` that is due to its recipients, with one amount for all of them."""
    for effect in effects:
        if is_operation_due(context, effect) and (recipients := list_recipients(context, effect)):
            amount = get_amount(context, effect)
            for unit_id in recipients:
                apply_operation(context, effect, unit_id, amount)
