"""Resolves an attack or skill in any game: check, defence, amounts, reactions and operations, in that order."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from combatlog.engine.action_facts import ActionFacts, TargetOutcome
from combatlog.engine.attack_amounts import AttackAmounts
from combatlog.engine.attack_checks import resolve_checks, resolve_saves
from combatlog.engine.attack_plan import HEALING_STEP, STEPS, AttackPlan, get_attack_plan
from combatlog.engine.attack_rules import DIRECT, PendingDamage
from combatlog.engine.draft import Draft
from combatlog.engine.effects.context import NO_ORIGIN, Context, is_attack_skill
from combatlog.engine.effects.evaluation import find_modifiers
from combatlog.engine.effects.skills import is_operation_due
from combatlog.engine.effects.triggers import fire_event, fire_state_changes
from combatlog.engine.reactions import list_reaction_targets, open_window, prepare_reactions
from combatlog.engine.rules import SAVES
from combatlog.model.commands import Act, Roll
from combatlog.model.events import Contested, Damaged, Term, sum_terms
from combatlog.model.reducer import apply_events
from combatlog.model.sheets import Effect, Skill
lazy from combatlog.engine import reaction_effects
lazy from combatlog.engine.effects.operations import apply_operation, list_recipients


def resolve_attack(
    draft: Draft,
    source: str,
    skill: Skill,
    targets: Sequence[str],
    rolls: Mapping[str, Roll],
    evade: Mapping[str, Roll],
    amounts: Mapping[str, Mapping[str, Roll]] = frozendict(),
) -> None:
    """Resolve `skill` with no declaration, as for the GM's `damage`. `amounts` are by purpose, then by target."""
    origin = replace(NO_ORIGIN, skill=skill)
    outcomes = tuple([TargetOutcome(target, target) for target in targets])
    action = draft.action = ActionFacts(source, skill, skill.tags, origin, None, outcomes)
    context = Context(draft.rules, draft.battle.copy(), source, targets[0], source, action, draft, origin)
    resolve_action(draft, context, action, rolls, evade, amounts)


def resolve_action(
    draft: Draft,
    context: Context,
    action: ActionFacts,
    rolls: Mapping[str, Roll],
    evade: Mapping[str, Roll],
    typed: Mapping[str, Mapping[str, Roll]],
) -> None:
    if not action.outcomes:
        action.outcomes, context = (TargetOutcome(action.user, action.user),), replace(context, target=action.user)
    amounts, skill, reactions = AttackAmounts(draft, action, rolls, typed), action.skill, draft.reactions
    has_triggers = draft.has_abilities and is_attack_skill(skill)
    is_negated = _open_first_window(draft, action) if reactions else False
    plan = get_attack_plan(skill.effects)
    if plan.early and not is_negated:
        index = len(draft.events)
        _apply_other_effects(context, action, amounts, plan.early)
        context = replace(context, battle=apply_events(context.battle.copy(), draft.events[index:]))
    # An action that is negated before its check rolls nothing.
    is_stopped = is_negated and any(reactions[number].cancels for number in draft.declared_reactions & reactions.keys())
    if not is_stopped:
        if has_triggers:
            for outcome in action.outcomes:
                fire_event(draft, "targeted", outcome.target, action.user, outcome.target)
        if skill.check:
            resolve_checks(draft, context, action, rolls.get("hit"), evade)
        else:
            _resolve_without_check(context, action, evade)
    if reactions:
        open_window(draft, "after-check")
        _redirect_outcomes(draft, action, is_negated)
    if not is_stopped:
        amounts.roll_shared(context, plan.shared_rolls)
    if reactions:
        open_window(draft, "damage-roll")
        open_window(draft, "before-damage")
        _add_reductions(draft, action.outcomes)
        reaction_effects.apply_reaction_effects(draft, late=False)
    for outcome in action.outcomes:
        if not outcome.cancelled:
            inner = context if context.target == outcome.target else replace(context, target=outcome.target)
            _apply_target_effects(draft, inner, action, amounts, outcome, plan)
            if has_triggers or reactions or plan.others:
                outcome.is_felled = context.battle.units[outcome.taker].able and not draft.units[outcome.taker].able
            if has_triggers and action.user:
                fire_event(draft, "hit" if outcome.hit else "missed", action.user, action.user, outcome.target)
                fire_event(draft, "was-hit" if outcome.hit else "evaded", outcome.target, action.user, outcome.target)
    others = () if is_negated else plan.others
    if others:
        _apply_other_effects(context, action, amounts, [effect for effect in others if effect.does != "extra-turn"])
    if draft.has_abilities:
        fire_state_changes(draft)
    if reactions:
        open_window(draft, "after-damage")
        reaction_effects.apply_reaction_effects(draft, late=True)
    if others:
        _apply_other_effects(context, action, amounts, [effect for effect in others if effect.does == "extra-turn"])


def _open_first_window(draft: Draft, action: ActionFacts) -> bool:
    """Return whether a reaction negates the whole action."""
    prepare_reactions(draft, action)
    open_window(draft, "before-check")
    is_targeted = any(outcome.target == action.user for outcome in action.outcomes)
    return any(
        reaction.cancels and reaction.target == action.user and (not is_targeted or reaction.unit != action.user)
        for reaction in draft.reactions.values()
    )


def _resolve_without_check(context: Context, action: ActionFacts, evade: Mapping[str, Roll]) -> None:
    if isinstance(action.command, Act) and action.command.miss:
        for outcome in action.outcomes:
            outcome.hit = False
            context.get_draft().emit(Contested(action.user, outcome.target, False, 0, None))
    elif action.skill.save is not None:
        resolve_saves(context, action, action.skill.save, evade)


def _redirect_outcomes(draft: Draft, action: ActionFacts, is_negated: bool) -> None:
    for reaction in draft.reactions.values():
        for target in list_reaction_targets(draft, reaction):
            if outcome := _find_outcome(action.outcomes, target):
                outcome.taker = reaction.taker or outcome.taker
                outcome.cancelled |= reaction.cancels
    for outcome in action.outcomes:
        if outcome.cancelled or is_negated:
            outcome.cancelled, outcome.hit = True, False


def _add_reductions(draft: Draft, outcomes: Sequence[TargetOutcome]) -> None:
    for reaction in draft.reactions.values():
        targets = list_reaction_targets(draft, reaction)
        reached = [outcome for target in targets if (outcome := _find_outcome(outcomes, target))]
        if not reached and draft.action and draft.action.user in targets:  # it weakens the attacker's whole attack
            reached = list(outcomes)
        if reached and (term := reaction_effects.roll_reduction(draft, reaction)):
            for outcome in reached:
                outcome.reductions += (term,)


def _find_outcome(outcomes: Sequence[TargetOutcome], unit: str) -> TargetOutcome | None:
    """Return the outcome that a reaction for `unit` answers: its own, or else one that it takes for another."""
    reaching = [outcome for outcome in outcomes if unit in (outcome.target, outcome.taker)]
    return max(reaching, key=lambda outcome: (outcome.hit, outcome.target == unit), default=None)


def _is_due(effect: Effect, outcome: TargetOutcome) -> bool:
    if outcome.saved and effect.does in ("damage", "lose") and effect.to == "target":
        return True
    return effect.on == "always" or (effect.on == "miss") != outcome.hit


def _apply_target_effects(
    draft: Draft,
    context: Context,
    action: ActionFacts,
    amounts: AttackAmounts,
    outcome: TargetOutcome,
    plan: AttackPlan,
) -> None:
    rules = draft.rules
    taker = outcome.taker if outcome.hit or outcome.saved else outcome.target
    for effect in plan.damage:
        if _is_due(effect, outcome) and is_operation_due(context, effect):
            _deal_damage(draft, context, action, amounts, outcome, effect, taker)
    if outcome.failed_check:
        rules.after_failed_defence(draft, context.battle, context.battle.units[action.user], action.skill, outcome)
    if not plan.riders:
        return
    has_riders = outcome.hp_lost != 0 or rules.riders_apply_without_damage(draft)
    cures = []
    for effect in plan.riders:
        is_denied = not has_riders and effect.on == "hit" and STEPS.get(effect.does) != HEALING_STEP
        if is_denied or not _is_due(effect, outcome) or not is_operation_due(context, effect):
            continue
        if effect.does == "cure" and effect.status and not effect.amount:
            cures.append(effect.status)  # removed together, since one status may bring another back
            continue
        if cures:
            rules.cure_statuses(draft, taker, cures)
            cures = []
        total = amounts.get_total(context, effect)
        if effect.does == "heal" and total is not None:
            total += sum_terms(amounts.build_target_terms(context, effect, total))
        apply_operation(context, effect, taker, total)
    if cures:
        rules.cure_statuses(draft, taker, cures)


def _deal_damage(
    draft: Draft,
    context: Context,
    action: ActionFacts,
    amounts: AttackAmounts,
    outcome: TargetOutcome,
    effect: Effect,
    taker: str,
) -> None:
    total = amounts.get_total(context, effect) or 0
    terms = amounts.build_target_terms(context, effect, total) if draft.has_abilities else ()
    if outcome.saved:
        full = total + sum_terms(terms)
        terms += (Term("save", full // 2 - full, SAVES),)
    if effect.does == "lose":
        damage = PendingDamage(total, DIRECT, action.user, action.tags, bonuses=terms, is_own=True)
        draft.rules.harm(draft, taker, damage)
    else:
        kind = effect.kind or action.skill.kind
        if draft.has_abilities and (user := context.battle.units.get(action.user)):
            for match in find_modifiers(context, user, "kind"):
                kind, terms = match.amount, (*terms, Term(match.origin.label, 0, match.origin.rule))
                draft.end_if_single_use(match.bearer, match.origin.holder)
        damage = PendingDamage(total, kind, action.user, action.tags, outcome.reductions, bonuses=terms, is_own=True)
        outcome.reductions, outcome.kind = (), kind
        index = len(draft.events)
        lost = outcome.hp_lost = draft.rules.harm(draft, taker, damage) + (outcome.hp_lost or 0)
        outcome.is_harmed = lost != 0 or any(type(e) is Damaged and e.amount for e in draft.events[index:])
    if effect.names:
        context.rules.set_off_statuses(draft, taker, effect.names)


def _apply_other_effects(context: Context, action: ActionFacts, amounts: AttackAmounts, effects: list[Effect]) -> None:
    """Apply operations outside the per-target steps. Each applies once: on any hit, or on a miss of every target."""
    for effect in effects:
        if effect.on == "miss" and effect.to != "target" and any(outcome.hit for outcome in action.outcomes):
            continue
        outcomes = [
            each for each in action.outcomes if _is_due(effect, each) and (effect.to != "target" or not each.cancelled)
        ]
        contexts = [replace(context, target=outcome.target) for outcome in outcomes]
        due = [inner for inner in contexts if is_operation_due(inner, effect)]
        for inner in due if effect.to == "target" else due[:1]:
            if recipients := list_recipients(inner, effect):
                inner = replace(inner, lost=sum([outcome.hp_lost or 0 for outcome in outcomes]))
                total = amounts.get_total(inner, effect)
                for unit in recipients:
                    apply_operation(inner, effect, unit, total)
