"""Checks, hate and damage."""

from collections.abc import Sequence

from msgspec.structs import replace

from combatlog.engine import damage
from combatlog.engine.action_facts import TargetOutcome
from combatlog.engine.attack_rules import DIRECT, PendingDamage
from combatlog.engine.draft import Draft
from combatlog.engine.effects.context import Context, create_context, get_action_keywords
from combatlog.engine.effects.evaluation import (
    Match,
    build_modifier_terms,
    find_modifiers,
    find_named_modifier,
    is_prevented,
    list_tags,
)
from combatlog.engine.rolls import Basis, build_skill_bonus
from combatlog.engine.rules import is_rule_disabled
from combatlog.model.events import Term
from combatlog.model.formula import grade_check
from combatlog.model.sheets import Effect, Skill
from combatlog.model.state import Battle, Unit
from combatlog.rulesets.loghorizon import rules, statuses

DEFENCES = {"physical": "pdef", "magic": "mdef"}
FIXED_DIE = 3
WEAPON_ATTACK = Skill("", "major", range="weapon", check="sheet", effects=(Effect("damage", "1d6", ("attack",)),))
MAGIC_ATTACK = Skill("", "major", range=4, check="sheet", effects=(Effect("damage", "1d6", ("magic",)),))


def get_hate_top(battle: Battle) -> list[str]:
    tops: list[str] = []
    most = None
    for unit in battle.units.values():
        if unit.side == "pc" and unit.condition == "able":
            hate = unit.pools.get("hate", 0)
            if most is None or hate > most:
                tops, most = [unit.id], hate
            elif hate == most:
                tops.append(unit.id)
    return tops


def get_attack_formula(unit: Unit, skill: Skill) -> str:
    return str(unit.sheet.get("accuracy", "")) if skill.check in ("", "sheet") else skill.check


def get_defence_key(skill: Skill) -> str:
    return skill.versus or ("resistance" if skill.kind == "magic" else "evasion")


def build_attack_basis(unit: Unit, skill: Skill) -> Basis:
    bonus, dice = build_skill_bonus(skill)
    return Basis(get_attack_formula(unit, skill), bonus, (), dice, grade_check, FIXED_DIE)


def build_defence_basis(battle: Battle, attacker: Unit, unit: Unit, skill: Skill) -> Basis:
    is_under = unit.side == "pc" and "gimmick" not in attacker.tags and unit.id not in get_hate_top(battle)
    has_bonus = is_under and not is_rule_disabled(battle, rules.HATE_UNDER)
    modifiers = (Term("hate-under", 2, rules.HATE_UNDER),) if has_bonus else ()
    return Basis(str(unit.sheet.get(get_defence_key(skill), "")), (), modifiers, (), grade_check, FIXED_DIE)


def deal_damage(draft: Draft, unit: str, pending: PendingDamage) -> int:
    return damage.deal_damage(draft, unit, pending, DEFENCES.get(pending.kind, ""), rules.DAMAGE, _find_best_cancel)


def _find_best_cancel(context: Context, unit: Unit) -> Match | None:
    return _find_highest(context, unit, "cancel")


def _find_highest(context: Context, unit: Unit, selector: str) -> Match | None:
    """Return the largest modifier of `selector`. One that a skill gives is ignored where the status would be."""
    best = max(find_modifiers(context, unit, selector), key=Match.estimate_total, default=None)
    return None if best and best.origin.label != selector and is_prevented(context, unit, selector) else best


def incapacitate_at_zero_hp(draft: Draft, unit: str) -> None:
    if draft.units[unit].hp <= 0 and draft.units[unit].able:
        statuses.incapacitate_unit(draft, unit)


def deal_extra_damage(draft: Draft, snapshot: Battle, attacker: Unit, outcome: TargetOutcome) -> None:
    """Deal hate damage, Pursuit and Weakness, computed for `outcome.target`, to `outcome.taker`."""
    target = snapshot.units[outcome.target]
    is_against_foe = target.side == "pc" and attacker.side == "foe"
    has_hate = is_against_foe and target.pools.get("hate")
    if (has_hate or draft.has_abilities) and draft.is_rule_enabled(rules.EXTRA_DAMAGE):
        context = Context(draft.rules, snapshot, target.id, target.id, attacker.id, draft.action, draft)
        if has_hate and target.id in get_hate_top(snapshot):
            _deal_hate_damage(context, attacker, target, draft.units[outcome.taker])
        if draft.has_abilities:
            if outcome.kind and draft.action:  # a modifier may have changed the kind that Weakness tests
                keywords = get_action_keywords(draft.rules, draft.action).difference(draft.rules.kinds)
                context = replace(context, keywords=keywords | {outcome.kind})
            _set_off_statuses(context, target, outcome.taker, ("pursuit", "weakness"))
    if is_against_foe:
        draft.add_to_pool(target.id, "hate", -1, rules.HATE_DROP)


def _deal_hate_damage(context: Context, attacker: Unit, target: Unit, taker: Unit) -> None:
    draft, hate, multiplier = context.get_draft(), target.pools["hate"], attacker.get_stat("multiplier")
    if not draft.is_rule_enabled(rules.HATE_DAMAGE) or "gimmick" in list_tags(context, attacker):
        return
    terms = build_modifier_terms(context, multiplier, find_modifiers(context, attacker, "multiplier"))
    if (terms or hate * multiplier > 0) and not is_prevented(context, taker, "hate-damage"):
        bonuses = tuple([replace(term, value=term.value * hate) for term in terms])
        pending = PendingDamage(
            hate * multiplier, DIRECT, attacker.id, (), (), "hate-damage", rules.HATE_DAMAGE, bonuses
        )
        deal_damage(draft, taker.id, pending)


def set_off_statuses(draft: Draft, unit: str, names: Sequence[str]) -> None:
    _set_off_statuses(create_context(draft, unit, unit), draft.units[unit], unit, names)


def _set_off_statuses(context: Context, target: Unit, taker: str, names: Sequence[str]) -> None:
    """Deal the highest Pursuit and Weakness of `target`, where they are in `names`, to `taker`."""
    draft, attacker = context.get_draft(), context.get_role("attacker")
    is_all, is_kept = (attacker and find_named_modifier(context, attacker, "set-off", (n,)) for n in ("all", "keep"))
    for name in [name for name in ("pursuit", "weakness") if name in names]:
        highest = _find_highest(context, target, name)
        if not highest or (taker != target.id and is_prevented(context, draft.units[taker], name)):
            continue
        for match in find_modifiers(context, target, name) if is_all and name == "pursuit" else [highest]:
            origin, amount = match.origin, match.estimate_total()
            if amount > 0:
                deal_damage(
                    draft, taker, PendingDamage(amount, DIRECT, context.attacker, (), (), origin.label, origin.rule)
                )
            # A reaction may already have cured the Pursuit.
            if name == "pursuit" and not is_kept and origin.holder in draft.units[target.id].statuses:
                draft.swap_status(target.id, origin.holder, None, origin.rule)
