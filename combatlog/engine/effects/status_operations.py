"""The operations that give and remove statuses and active effects."""

from msgspec.structs import asdict, replace

from combatlog.engine.effects.context import Context
from combatlog.engine.effects.evaluation import (
    REFERENCE,
    build_modifier_terms,
    end_single_uses,
    find_modifiers,
    find_named_modifier,
    format_operand,
    is_status_named,
    resolve_reference,
)
from combatlog.engine.rules import CUSTOM_ABILITY_RULES
from combatlog.engine.statuses import stack_status
from combatlog.model.events import Prevented, sum_terms
from combatlog.model.modifiers import Modifier
from combatlog.model.sheets import Ability, ActiveEffect, Effect, Status
from combatlog.model.state import Unit

MAX_COPIES = 100  # of one tag or status that operations give a unit
# References that have a value only during the use that applies an ability.
USE_REFERENCES = ("source.", "paid.", "cost")


def give_status(context: Context, effect: Effect, unit: Unit, amount: int | None) -> None:
    if not (status := effect.status):
        return
    draft = context.get_draft()
    if status.anchor or status.holds:
        status = _bind_roles(context, status)
    if amount is not None:
        status = replace(status, value=amount)
    if _is_immune(context, unit, status):
        return
    if status.value is not None:
        user = context.get_role("self")
        matches = find_modifiers(context, user, "status-given") if user else []
        matches += find_modifiers(context, unit, "status-taken")
        matches = [match for match in matches if not match.modifier.names or status.name in match.modifier.names]
        value = status.value + sum_terms(build_modifier_terms(context, status.value, matches))
        end_single_uses(draft, matches)
        if value <= 0 and (matches or amount is not None):
            if matches:
                draft.emit(Prevented(unit.id, status.name, matches[-1].origin.label))
            return
        status = replace(status, value=value)
    held_count = sum(held.name == status.name for held in unit.statuses)
    for _ in range(min(effect.count or 1, MAX_COPIES - held_count)):
        if "add" in effect.names:
            stack_status(draft, unit.id, status, "add", "")
        else:
            draft.rules.gain_status(draft, unit.id, status)


def _is_immune(context: Context, unit: Unit, status: Status) -> bool:
    match = find_named_modifier(context, unit, "immune", (status.name, context.rules.get_status_category(status)))
    if match:
        context.get_draft().emit(Prevented(unit.id, status.name, match.origin.label))
        context.get_draft().end_if_single_use(match.bearer, match.origin.holder)
    return match is not None


def _bind_roles(context: Context, status: Status) -> Status:
    """Replace a role in `status.anchor` with the id of its unit, and set `status.source`."""
    command = context.action and context.action.command
    if command and status in command.gains:  # a typed anchor is already an id
        return status
    anchor = {"self": context.unit, "target": context.target}.get(status.anchor, status.anchor)
    return replace(status, anchor=anchor, source=context.unit)


def give_active_effect(context: Context, effect: Effect, unit: Unit, amount: int | None) -> None:
    draft, origin = context.get_draft(), context.origin
    duration = _bind_roles(context, effect.status or Status(""))
    fields = asdict(duration)
    fields["name"] = duration.name or origin.label
    fields["value"] = duration.value if amount is None else amount
    ability = _resolve_use_references(context, effect.ability or Ability())
    applied = ActiveEffect(**fields, ability=ability, group=effect.group, options=origin.options)
    if _is_immune(context, unit, applied):
        return
    # Only what the unit had before this use is replaced, so that one skill can apply several abilities.
    earlier = context.battle.units.get(unit.id, unit).active_effects
    replaced = [
        held
        for held in unit.active_effects
        if any(held is each for each in earlier)
        if held.name == applied.name or (held.group and held.group == applied.group)
    ]
    for held in replaced[1:]:
        draft.swap_status(unit.id, held, None)
    draft.swap_status(unit.id, replaced[0] if replaced else None, applied)


def _resolve_use_references(context: Context, ability: Ability) -> Ability:
    def resolve[T: (Modifier, Effect)](part: T) -> T:
        amount = REFERENCE.sub(
            lambda found: (
                format_operand(resolve_reference(context, found[1].removeprefix("source.")))
                if found[1].startswith(USE_REFERENCES)
                else found[0]
            ),
            part.amount,
        )
        return replace(part, amount=amount)

    triggers = [replace(each, operations=tuple(map(resolve, each.operations))) for each in ability.triggers]
    return replace(ability, modifiers=tuple(map(resolve, ability.modifiers)), triggers=tuple(triggers))


def list_curable(context: Context, effect: Effect, unit: Unit) -> list[Status]:
    """Return the statuses and active effects of `unit` that the `names` of a `cure` operation cover."""
    return [
        status
        for status in (*unit.statuses, *unit.active_effects)
        if (not status.locked or status == context.origin.holder)
        and any(is_status_named(context, status, name) for name in effect.names)
    ]


def cure_statuses(context: Context, effect: Effect, unit: Unit, amount: int | None) -> None:
    draft = context.get_draft()
    if effect.status:
        draft.rules.cure_statuses(
            draft, unit.id, [effect.status if amount is None else replace(effect.status, value=amount)]
        )
        return
    curable, command = list_curable(context, effect, unit), context.action and context.action.command
    if command and context.origin.skill:  # the line's `-status` words choose; then the oldest goes first
        curable.sort(key=lambda status: not any(is_status_named(context, status, cure.name) for cure in command.cures))
    curable = curable[: effect.count]
    if amount is not None:
        draft.rules.cure_statuses(draft, unit.id, [replace(status, value=amount) for status in curable])
    elif curable:
        rule = context.origin.rule
        draft.rules.end_statuses(draft, unit.id, curable, "" if rule in CUSTOM_ABILITY_RULES else rule)
