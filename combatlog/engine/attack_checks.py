"""The check of an action, and each target's defence against it."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from combatlog.engine.action_facts import ActionFacts, TargetOutcome
from combatlog.engine.draft import Draft
from combatlog.engine.effects.context import Context
from combatlog.engine.effects.evaluation import Match, find_modifiers, is_prevented
from combatlog.engine.reactions import record_roll
from combatlog.engine.rolls import missing_roll_error
from combatlog.engine.rules import SAVES
from combatlog.model.commands import Roll
from combatlog.model.events import Contested, Rolled
from combatlog.model.sheets import Skill
from combatlog.model.state import Unit


def resolve_checks(
    draft: Draft, context: Context, action: ActionFacts, typed_roll: Roll | None, evade: Mapping[str, Roll]
) -> None:
    """Roll the check of `action` and each defence, and set the results in `action.outcomes`."""
    rules, battle, skill = draft.rules, context.battle, action.skill
    attacker = battle.units[action.user]
    attack = action.check = _roll_attack(draft, context, action, attacker, typed_roll)
    for outcome in action.outcomes:
        if skill.difficulty:
            _compare_with_difficulty(context, outcome, attack, skill.difficulty)
            continue
        target, defence = battle.units[outcome.target], None
        if target.able and (target.side != attacker.side or target.id in evade or _harms_ally(action, target)):
            defence = outcome.defence = _roll_defence(draft, context, attacker, target, skill, evade.get(target.id))
            if not defence and rules.needs_defence and rules.hits(battle, attack, None)[0]:
                raise missing_roll_error(draft, target.id, "evade")
        is_hit, rule = rules.hits(battle, attack, defence)
        outcome.hit, outcome.failed_check = is_hit, is_hit and defence is not None
        draft.emit(Contested(attacker.id, target.id, is_hit, attack.total, defence.total if defence else None, rule))


def resolve_saves(context: Context, action: ActionFacts, difficulty: int, evade: Mapping[str, Roll]) -> None:
    """Roll each target's saving throw. A target that has fallen fails without a roll, unless one is typed."""
    draft, attacker = context.get_draft(), context.battle.units[action.user]
    for outcome in action.outcomes:
        target = context.battle.units[outcome.target]
        if target.able or target.id in evade:
            outcome.defence = _roll_defence(draft, context, attacker, target, action.skill, evade.get(target.id))
            if not outcome.defence:
                raise missing_roll_error(draft, target.id, "evade")
        total = outcome.defence.total if outcome.defence else None
        outcome.saved = total is not None and total >= difficulty
        outcome.hit = not outcome.saved
        draft.emit(Contested(attacker.id, target.id, outcome.hit, difficulty, total, SAVES, save=True))


def _roll_attack(draft: Draft, context: Context, action: ActionFacts, attacker: Unit, typed: Roll | None) -> Rolled:
    skill = action.skill
    purpose, matches = "check" if skill.difficulty else "hit", []
    if draft.has_abilities:
        by_target = [
            _find_check_modifiers(replace(context, target=outcome.target), attacker, outcome.target, purpose, skill)
            for outcome in action.outcomes
        ]
        matches = find_common_matches(by_target)
    basis = draft.rules.attack_basis(context.battle, attacker, skill)
    if rolled := record_roll(draft, attacker.id, purpose, typed, basis, context, matches):
        return rolled
    raise missing_roll_error(draft, attacker.id, "hit")


def _roll_defence(
    draft: Draft, context: Context, attacker: Unit, target: Unit, skill: Skill, typed: Roll | None
) -> Rolled | None:
    if context.target != target.id:
        context = replace(context, target=target.id)
    matches = _find_check_modifiers(context, target, attacker.id, "evade", skill) if draft.has_abilities else []
    basis = draft.rules.defence_basis(context.battle, attacker, target, skill)
    key = draft.rules.get_formula_key("evade", skill)
    return record_roll(draft, target.id, "evade", typed, basis, context, matches, "" if key == "evasion" else key)


def _find_check_modifiers(context: Context, roller: Unit, opponent: str, purpose: str, skill: Skill) -> list[Match]:
    matches = find_modifiers(context, roller, purpose) + find_modifiers(context, roller, "fumble")
    if key := context.rules.get_formula_key(purpose, skill):
        matches += find_modifiers(context, roller, key)
    if opponent != roller.id:
        matches += find_modifiers(context, context.battle.units[opponent], f"their-{purpose}")
    if matches and any(map(_is_penalty, matches)) and is_prevented(context, roller, "check-penalty"):
        return [match for match in matches if not _is_penalty(match)]
    return matches


def _is_penalty(match: Match) -> bool:
    operation = match.modifier.operation
    return operation == "disadvantage" or (operation == "add" and match.estimate_total() < 0)


def find_common_matches(by_target: Sequence[list[Match]]) -> list[Match]:
    """Return the modifiers that apply against every target, and so belong to a roll that the targets share."""
    if len(by_target) == 1:
        return by_target[0]
    return [match for match in by_target[0] if all(match in others for others in by_target[1:])]


def _compare_with_difficulty(context: Context, outcome: TargetOutcome, check: Rolled, key: str) -> None:
    """A target whose sheet lacks the difficulty `key` is left to the GM, and counts as a success."""
    target = context.battle.units[outcome.target]
    difficulty = context.rules.get_value(context.battle, target, key) if key in target.sheet else None
    outcome.hit = not check.fumble and (check.critical or check.total >= (difficulty or 0))
    context.get_draft().emit(Contested(check.unit, target.id, outcome.hit, check.total, difficulty))


def _harms_ally(action: ActionFacts, ally: Unit) -> bool:
    """Return whether `action` deals damage to `ally`, which then defends against it."""
    effects = action.skill.effects
    return ally.id != action.user and any(each.does in ("damage", "lose") and each.to == "target" for each in effects)
