"""The roles and the state in which a predicate, an amount or an operation is evaluated."""

from collections.abc import Collection

from msgspec import Struct

from combatlog.engine.action_facts import AbilityOrigin, ActionFacts
from combatlog.engine.draft import Draft, GameRules
from combatlog.engine.rules import MODIFIERS
from combatlog.model.sheets import Skill
from combatlog.model.state import Battle, Unit
from combatlog.words import normalize_name

NO_ORIGIN = AbilityOrigin("", MODIFIERS)
# An `action` predicate with one of these compares the positions of the attacker and the target.
CLOSE_RANGE, LONG_RANGE = "close-range", "long-range"
HARMFUL_OPERATIONS = ("damage", "lose", "defeat")


class Context(Struct, frozen=True, gc=False):
    rules: GameRules
    battle: Battle  # in an action, the snapshot from before its check
    unit: str = ""  # the role `self`
    target: str = ""
    attacker: str = ""
    action: ActionFacts | None = None
    draft: Draft | None = None  # None where nothing may be rolled or emitted
    origin: AbilityOrigin = NO_ORIGIN
    keywords: Collection[str] | None = None  # of a damage or a status, in place of those of `action`
    lost: int | None = None  # the HP lost to the damage that fired a trigger
    candidate: str = ""
    resolving: tuple[tuple[str, str], ...] = ()  # the units and selectors being evaluated, to stop recursion

    def get_role(self, role: str) -> Unit | None:
        if role == "source":
            unit_id = self.origin.holder.source if self.origin.holder else self.unit
        else:
            unit_id = self.unit if role == "self" else getattr(self, role)
        return self.battle.units.get(unit_id)

    def get_draft(self) -> Draft:
        assert self.draft, "an operation needs a context that was created from a draft"
        return self.draft

    def get_keywords(self) -> Collection[str]:
        """Return the names that an `action` predicate matches."""
        if self.keywords is not None or not self.action:
            return self.keywords or ()
        # The clauses of a reaction skill test the answered action; passive abilities test the reaction.
        return get_action_keywords(self.rules, (self.origin.skill and self.action.answered) or self.action)


def create_context(draft: Draft, unit: str, target: str = "") -> Context:
    """Return a context on the current state of `draft`, within the action that it is resolving."""
    action = draft.action
    attacker = (action.answered or action).user if action else ""
    return Context(draft.rules, draft.battle, unit, target, attacker, action, draft)


def get_action_keywords(rules: GameRules, action: ActionFacts) -> frozenset[str]:
    if action.keywords is None:
        skill = action.skill
        is_single = skill.area == "targets" and skill.size == 1
        keywords = {*action.tags, skill.timing or rules.main_timing, skill.name, normalize_name(skill.name)}
        keywords.add(f"area:{'single' if is_single else skill.area}")
        is_attack = is_attack_skill(skill)
        if is_attack or "movement" in skill.tags:
            keywords.add(skill.kind)
        if is_attack:
            keywords.update(("attack", f"versus:{rules.get_formula_key('evade', skill)}"))
            if action.user and not skill.name:
                keywords.add("basic-attack")
        action.keywords = frozenset(keywords - {""})
    return action.keywords


def is_attack_skill(skill: Skill) -> bool:
    """Return whether `skill` has an opposed check, or damages its targets."""
    return bool(skill.check and not skill.difficulty) or any(
        effect.does in HARMFUL_OPERATIONS and effect.to == "target" for effect in skill.effects
    )
