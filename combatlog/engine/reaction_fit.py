"""Decides whether a reaction skill fits a recorded action. Cost, range and limits are left to validation."""

from collections.abc import Iterator, Sequence

from combatlog.engine.action_facts import ActionFacts, TargetOutcome
from combatlog.engine.attack_rules import DIRECT
from combatlog.engine.draft import GameRules
from combatlog.engine.effects.context import is_attack_skill
from combatlog.engine.effects.evaluation import evaluate_predicate
from combatlog.engine.effects.skills import is_hostile
from combatlog.engine.reactions import build_reaction_context, get_window
from combatlog.engine.recorded_actions import read_action_facts
from combatlog.model import events as e
from combatlog.model.actions import Action
from combatlog.model.commands import ChangeHp
from combatlog.model.reducer import apply_events
from combatlog.model.sheets import Skill
from combatlog.model.state import Battle, Unit

DAMAGE_WINDOWS = ("before-damage", "after-damage")
PROTECTIONS = frozenset(("reduce", "redirect"))
ATTACKER_SELECTORS = frozenset(("hit", "damage", "kind", "their-evade", "their-defence", "their-ignore", "set-off"))


def list_fitting_targets(rules: GameRules, before: Battle, action: Action, unit: Unit, skill: Skill) -> list[str]:
    """Return the ids of the targets for which `unit` can answer `action` with `skill`. `before` precedes `action`."""
    window, targets = get_window(skill, skill.timing), []
    for cause, start, end in _iter_segments(action):
        events = action.events[start:end]
        if window != "after-damage":
            last = (e.Rolled, e.Damaged) if window == "before-check" else (e.Damaged,)
            events = events[: next((index for index, each in enumerate(events) if isinstance(each, last)), None)]
        battle = apply_events(before.copy(), (*action.events[:start], *events))
        if unit.id not in battle.units or not all(target in battle.units for target in cause.targets):
            continue
        facts, reactor = read_action_facts(rules, battle, cause, events), battle.units[unit.id]
        for target in _list_candidates(rules, battle, facts, reactor, skill, window):
            context = build_reaction_context(rules, battle, facts, reactor, skill, (), target)
            if evaluate_predicate(context, skill.requires) and evaluate_predicate(context, skill.target_filter):
                targets.append(target)
    return list(dict.fromkeys(targets))


def _iter_segments(action: Action) -> Iterator[tuple[e.Declared | ChangeHp, int, int]]:
    """Yield the cause of each answerable part of `action`, with the range of the events that follow it."""
    boundaries = [index for index, event in enumerate(action.events) if type(event) is e.Continued]
    for command, start, end in zip(action.commands, (0, *boundaries), (*boundaries, len(action.events)), strict=False):
        if isinstance(command, ChangeHp) and command.does != "heal" and end - start > bool(start):
            yield command, start, end
        for index in range(start, end):
            event = action.events[index]
            if isinstance(event, e.Declared) and event.verb in ("attack", "use", "move"):
                yield event, index + 1, end


def _list_candidates(
    rules: GameRules, battle: Battle, facts: ActionFacts, unit: Unit, skill: Skill, window: str
) -> Sequence[str]:
    """Return the units involved in the action that the operations and modifiers of `skill` can affect."""
    operations: set[str] = {effect.does for effect in skill.effects}
    selectors = {modifier.selector for modifier in skill.modifiers} - operations
    if not _has_window(facts, skill, window, operations, selectors):
        return ()
    attackers = [facts.user] if facts.user else []
    defenders = _list_defenders(rules, facts, unit, skill, window, operations | selectors)
    if skill.area == "self":
        if (
            "reroll" in operations
            or {"hit", "evade"} <= selectors
            or (not (operations or selectors) and window != "damage-roll")
        ):
            involved = attackers + defenders
        else:
            involved = attackers if selectors & ATTACKER_SELECTORS or window == "damage-roll" else defenders
        # A condition may let a bystander react, but only the unit that takes damage can reduce its own.
        return [unit.id] if unit.id in involved or (skill.requires and not operations & PROTECTIONS) else []
    if selectors and selectors <= ATTACKER_SELECTORS:
        return attackers
    if "evade" in selectors or "taken" in selectors:
        return defenders
    allies = [each for each in defenders if battle.units[each].side == unit.side]
    if is_hostile(rules, skill) or ("negate" in operations and skill.requires):
        opponents = [each for each in (*defenders, *attackers) if battle.units[each].side != unit.side]
        # A plain counterattack may also name the unit that it protects.
        is_plain = operations & {"damage", "lose"} and not (skill.requires or skill.target_filter)
        return opponents + allies if is_plain and facts.user in opponents else opponents
    return allies if operations & PROTECTIONS or "heal" in operations else defenders + attackers


def _list_reached(facts: ActionFacts) -> list[TargetOutcome]:
    return [each for each in facts.outcomes if (each.hit or each.saved) and not each.cancelled]


def _is_damaging(facts: ActionFacts) -> bool:
    return facts.skill.kind == DIRECT or any(effect.does == "damage" for effect in facts.skill.effects)


def _has_window(facts: ActionFacts, skill: Skill, window: str, operations: set[str], selectors: set[str]) -> bool:
    """Return whether the action has the step that `skill` answers. A condition or a negation can answer any action."""
    if window == "damage-roll":
        return bool(_list_reached(facts)) and (_is_damaging(facts) or "heal" in selectors)
    if skill.timing in DAMAGE_WINDOWS and facts.outcomes and not _list_reached(facts):
        return False
    if "negate" in operations or (skill.requires and not selectors & {"hit", "evade"}):
        return True
    return (is_attack_skill(facts.skill) or not facts.user) and (window in DAMAGE_WINDOWS or bool(facts.skill.check))


def _list_defenders(
    rules: GameRules, facts: ActionFacts, unit: Unit, skill: Skill, window: str, clauses: set[str]
) -> list[str]:
    """Return the action's targets, or their coverers, on which the operations and selectors `clauses` can act."""
    reached = _list_reached(facts)
    if clauses & {*PROTECTIONS, "taken"}:
        is_cover = "redirect" in clauses
        damaged = reached if _is_damaging(facts) else []
        return [each.taker for each in damaged if not is_cover or each.taker == each.target != unit.id]
    if window == "after-damage" and "heal" in clauses and not (skill.requires or is_hostile(rules, skill)):
        return [each.taker for each in reached if each.hp_lost]
    if window in ("before-check", "after-check") or (skill.requires and skill.timing not in DAMAGE_WINDOWS):
        return [unit_id for each in facts.outcomes for unit_id in (each.target, each.taker)]
    return [each.taker for each in reached]
