"""The `move` operation."""

from msgspec.structs import replace

from combatlog.engine.effects.context import Context
from combatlog.engine.effects.evaluation import build_modifier_terms, end_single_uses, find_modifiers, is_prevented
from combatlog.model.events import Moved, sum_terms
from combatlog.model.modifiers import Modifier, Predicate
from combatlog.model.sheets import Ability, ActiveEffect, Effect
from combatlog.model.state import Unit

FREE_MOVE = "free-move"
IS_PLAIN_MOVE = Predicate("action", ("run", "dash", "shift"))


def apply_move(context: Context, effect: Effect, unit: Unit, amount: int | None) -> None:
    draft, is_forced = context.get_draft(), "forced" in effect.names
    if is_forced and is_prevented(context, unit, "forced-move"):
        return
    user = draft.units.get(context.unit, unit)
    limit = None if amount is None else _compute_limit(context, user, unit if is_forced else None, amount)
    destination = _get_destination(context, effect, user, unit)
    if destination and destination != unit.position:
        mode = effect.kind or "run"
        draft.emit(Moved(unit.id, unit.position, destination, "", mode, limit, effect.names))
        if "swap" in effect.names and unit.position and (other := _get_swap_partner(context, user, unit)):
            draft.emit(Moved(other.id, other.position, unit.position, "", mode))
    elif not destination and limit and unit.position:
        held = next((each for each in unit.active_effects if each.name == FREE_MOVE), None)
        draft.swap_status(unit.id, held, _build_free_move(context, effect, limit))


def _compute_limit(context: Context, user: Unit, pushed: Unit | None, amount: int) -> int:
    matches = find_modifiers(context, user, "move") + (find_modifiers(context, pushed, "forced-move") if pushed else [])
    terms = build_modifier_terms(context, amount, matches)
    end_single_uses(context.get_draft(), matches)
    return max(0, amount + sum_terms(terms))


def _get_swap_partner(context: Context, user: Unit, unit: Unit) -> Unit | None:
    return context.get_draft().units.get(context.target) if unit.id == user.id else user


def _get_destination(context: Context, effect: Effect, user: Unit, unit: Unit) -> str | None:
    if "swap" in effect.names:
        partner = _get_swap_partner(context, user, unit)
        return partner.position if partner else None
    if "to-self" in effect.names:
        return user.position
    if "to-target" in effect.names:
        return context.get_draft().units.get(context.target, unit).position
    action = context.action
    if "later" in effect.names or not action or not action.command or not context.origin.skill:
        return None
    if unit.id == user.id:
        return action.command.to
    moves_user = any(each.does == "move" and each.to == "self" for each in action.skill.effects)
    return action.command.push or ("" if moves_user else action.command.to)


def _build_free_move(context: Context, effect: Effect, limit: int) -> ActiveEffect:
    """Return an active effect that makes the bearer's next `move` free, with the distance `limit`."""
    exemptions = ("blocking",) * (effect.kind in ("shift", "teleport")) + ("forbid",) * ("forced" in effect.names)
    modifiers = [Modifier("timing", "action", "replace"), Modifier("move", str(limit), "replace")]
    modifiers += [Modifier("ignore", names=exemptions)] if exemptions else []
    ability = Ability(tuple(replace(modifier, when=IS_PLAIN_MOVE) for modifier in modifiers))
    return ActiveEffect(FREE_MOVE, limit, until="use", source=context.unit, ability=ability)
