"""Damage and healing. A rule set supplies its defence value, its own reductions, and the result of reaching 0 HP."""

from collections.abc import Callable, Iterable

from msgspec.structs import replace

from combatlog.engine.attack_rules import DIRECT as DIRECT
from combatlog.engine.attack_rules import PendingDamage as PendingDamage
from combatlog.engine.draft import Draft
from combatlog.engine.effects.context import Context, get_action_keywords
from combatlog.engine.effects.evaluation import Match, build_modifier_terms, end_single_uses, find_modifiers
from combatlog.engine.effects.triggers import fire_event
from combatlog.model.events import Damaged, Healed, Term, get_term_value, sum_terms
from combatlog.model.modifiers import Modifier
from combatlog.model.sheets import Ability
from combatlog.model.state import Unit

BARRIER = Ability((Modifier("barrier", "{value}"),))  # for a status that is temporary HP


def deal_damage(
    draft: Draft,
    unit_id: str,
    damage: PendingDamage,
    defence_key: str,
    rule: str,
    find_reduction: Callable[[Context, Unit], Match | None] | None = None,
) -> int:
    """Apply `damage`, and return the HP lost.

    The order is: reactions, the sheet number `defence_key`, the match from `find_reduction`, `taken` modifiers,
    a floor of 0, and a barrier. Direct damage skips the first three.
    """
    unit, is_direct = draft.units[unit_id], damage.kind == DIRECT
    defence = unit.get_stat(defence_key) if defence_key and not is_direct else 0
    reductions = [] if is_direct else [*damage.reductions, Term(defence_key, -defence, rule)]
    if not draft.has_abilities:
        lost = _apply_damage(draft, unit, damage, *_build_damage_terms(damage, reductions), rule)
        if lost >= unit.hp:
            draft.rules.after_set(draft, unit_id, "hp")
        return lost
    context = _create_damage_context(draft, unit_id, damage)
    applied = []
    if not is_direct:
        if defence_key:
            applied += _add_defence_modifiers(context, unit, defence_key, reductions)
        if find_reduction and (match := find_reduction(context, unit)):
            applied.append(match)
            reductions += [replace(term, value=-term.value) for term in build_modifier_terms(context, 0, [match])]
    taken = [
        match for match in find_modifiers(context, unit, "taken") if not is_direct or DIRECT in match.modifier.names
    ]
    subtotal = damage.amount + sum_terms((*damage.bonuses, *reductions))
    modifiers = build_modifier_terms(context, subtotal, taken, minimum=0)
    terms, total = _build_damage_terms(damage, (*reductions, *modifiers))
    barrier = max(find_modifiers(context, unit, "barrier"), key=Match.estimate_total, default=None) if total else None
    absorbed = min(barrier.estimate_total(), total) if barrier else 0
    if barrier and absorbed > 0:
        terms.append(Term(barrier.origin.label, -absorbed, barrier.origin.rule))
        total -= absorbed
    lost = _apply_damage(draft, draft.units[unit_id], damage, terms, total, rule)
    if barrier and absorbed > 0 and (holder := barrier.origin.holder):
        left = (holder.value or 0) - absorbed
        draft.swap_status(unit_id, holder, replace(holder, value=left) if left > 0 else None, barrier.origin.rule)
    end_single_uses(draft, applied + taken)
    if draft.units[unit_id].hp <= 0:
        draft.rules.after_set(draft, unit_id, "hp")
    if lost:
        fire_event(draft, "damaged", unit_id, damage.source, unit_id, context.keywords, lost)
        if damage.source:
            fire_event(draft, "dealt", damage.source, damage.source, unit_id, context.keywords, lost)
    return lost


def _create_damage_context(draft: Draft, unit_id: str, damage: PendingDamage) -> Context:
    """Return the context in which `action` predicates test the tags and the kind of `damage`."""
    action, keywords = draft.action, {*damage.tags, damage.kind}
    if damage.is_own and action:
        keywords |= get_action_keywords(draft.rules, action).difference(draft.rules.kinds)
    return Context(draft.rules, draft.battle, unit_id, unit_id, damage.source, action, draft, keywords=keywords)


def _add_defence_modifiers(context: Context, unit: Unit, key: str, reductions: list[Term]) -> list[Match]:
    matches = find_modifiers(context, unit, key) + find_modifiers(context, unit, "defence")
    if (attacker := context.get_role("attacker")) and attacker is not unit:
        matches += find_modifiers(context, attacker, "their-defence")
    base = unit.get_stat(key)
    terms = build_modifier_terms(context, base, matches)
    if (value := base + sum_terms(terms)) < min(base, 0):  # a lowered defence adds no damage
        terms[-1] = replace(terms[-1], value=terms[-1].value - value + min(base, 0))
    reductions += [replace(term, value=-term.value) for term in terms]
    return matches


def _build_damage_terms(damage: PendingDamage, reductions: Iterable[Term]) -> tuple[list[Term], int]:
    """Return the terms of damage after reductions, with a floor of 0, and their sum."""
    terms = [Term(damage.label, damage.amount), *damage.bonuses, *filter(get_term_value, reductions)]
    total = sum_terms(terms)
    return (terms, total) if total >= 0 else ([*terms, Term("floor", -total)], 0)


def _apply_damage(draft: Draft, unit: Unit, damage: PendingDamage, terms: list[Term], amount: int, rule: str) -> int:
    """Subtract `amount`, the sum of `terms`, from HP, stopping at 0, and return the HP lost."""
    before = unit.hp
    after = before - amount if amount < before else min(before, 0)
    draft.emit(Damaged(unit.id, amount, before, after, tuple(terms), damage.kind, damage.source, damage.rule or rule))
    return before - after


def restore_hp(draft: Draft, unit: str, amount: int, source: str, rule: str) -> None:
    """Raise HP, up to the maximum."""
    healed, amount = draft.units[unit], max(0, amount)
    after = max(healed.hp, min(healed.hp + amount, healed.maxima.get("hp", healed.hp + amount)))
    draft.emit(Healed(unit, amount, healed.hp, after, source, rule))
