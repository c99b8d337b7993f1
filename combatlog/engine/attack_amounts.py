"""The amounts of an action's operations. Each is rolled once for all targets, unless it depends on the target."""

from collections.abc import Mapping

from msgspec.structs import replace

from combatlog.engine.action_facts import AbilityOrigin, ActionFacts
from combatlog.engine.attack_checks import find_common_matches
from combatlog.engine.attack_plan import depends_on_target
from combatlog.engine.attack_rules import AMOUNT_PURPOSES
from combatlog.engine.draft import Draft
from combatlog.engine.effects.context import Context
from combatlog.engine.effects.evaluation import (
    Match,
    build_modifier_terms,
    end_single_uses,
    find_modifiers,
    resolve_amount,
)
from combatlog.engine.reactions import resolve_roll
from combatlog.engine.rolls import build_amount_basis, missing_roll_error
from combatlog.model.commands import Roll
from combatlog.model.events import Term
from combatlog.model.formula_parser import parse_formula
from combatlog.model.modifiers import Modifier
from combatlog.model.sheets import Effect
lazy from combatlog.engine.effects.operations import compute_amount


class AttackAmounts:
    def __init__(
        self, draft: Draft, action: ActionFacts, rolls: Mapping[str, Roll], by_target: Mapping[str, Mapping[str, Roll]]
    ) -> None:
        """`rolls` are the typed rolls by purpose. `by_target` are those that were typed for each target."""
        self._draft, self._action, self._typed, self._typed_by_target = draft, action, {**rolls}, by_target
        self._totals: dict[tuple[int, str], int | None] = {}
        self._matches: dict[int, list[Match]] = {}  # those in the shared roll of each operation
        self._final: list[int] = []  # the operations whose total was typed

    def roll_shared(self, context: Context, effects: list[Effect]) -> None:
        """Roll the `shared_rolls` of the plan, whether or not the attack hits."""
        for effect in effects:
            if not (self._typed_by_target and self._is_per_target(effect)):
                self._totals[id(effect), ""] = self._roll_amount(context, effect, "")

    def get_total(self, context: Context, effect: Effect) -> int | None:
        """Return the amount of `effect` for `context.target`, and end the single-use modifiers in it."""
        if (total := self._totals.get((id(effect), ""))) is None:
            total = self._compute_total(context, effect)
        if self._matches:
            end_single_uses(self._draft, self._matches.get(id(effect), ()))
        return total

    def _compute_total(self, context: Context, effect: Effect) -> int | None:
        target = context.target if self._is_per_target(effect) else ""
        is_rolled = effect.does in AMOUNT_PURPOSES
        if (key := (id(effect), target)) not in self._totals:
            self._totals[key] = (
                self._roll_amount(context, effect, target) if is_rolled else compute_amount(context, effect)
            )
        if self._totals[key] is None and is_rolled:
            raise missing_roll_error(self._draft, self._action.user, effect.does)
        return self._totals[key]

    def build_target_terms(self, context: Context, effect: Effect, total: int) -> tuple[Term, ...]:
        """Return the terms of the modifiers that apply to `context.target` but not to every target."""
        if len(self._action.outcomes) < 2 or id(effect) in self._final or self._is_per_target(effect):
            return ()
        shared = self._matches.get(id(effect), ())
        matches = [match for match in self._find_matches(context, effect) if match not in shared]
        terms = build_modifier_terms(context, total, matches)
        end_single_uses(self._draft, matches)
        return tuple(terms)

    def _is_per_target(self, effect: Effect) -> bool:
        return effect.to == "target" and (effect.does in self._typed_by_target or depends_on_target(effect))

    def _find_matches(self, context: Context, effect: Effect) -> list[Match]:
        action, user = self._action, context.battle.units.get(self._action.user)
        if not user or effect.to == "selection" or (effect.to != "target" and effect.does != "heal"):
            return []
        key = context.rules.get_formula_key(effect.does, action.skill)
        return find_modifiers(context, user, effect.does) + (find_modifiers(context, user, key) if key else [])

    def _find_roll_matches(self, context: Context, effect: Effect, target: str) -> list[Match]:
        if target or len(self._action.outcomes) < 2:
            return self._find_matches(context, effect)
        contexts = [replace(context, target=outcome.target) for outcome in self._action.outcomes]
        return find_common_matches([self._find_matches(each, effect) for each in contexts])

    def _take_typed_roll(self, effect: Effect, target: str) -> Roll | None:
        purpose = effect.does
        if target:
            return self._typed_by_target.get(purpose, {}).get(target) or self._typed.get(purpose)
        if effect.to != "target" and any(e.does == purpose and e.to == "target" for e in self._action.skill.effects):
            return None
        return self._typed.get(purpose) if effect.when else self._typed.pop(purpose, None)

    def _roll_amount(self, context: Context, effect: Effect, target: str) -> int | None:
        draft, action, purpose = self._draft, self._action, effect.does
        typed = self._take_typed_roll(effect, target) if self._typed or target else None
        matches = self._find_roll_matches(context, effect, target) if draft.has_abilities else []
        basis = build_amount_basis(context.battle.units.get(action.user), effect)
        if action.check and action.check.critical and purpose == "damage":
            matches = [*matches, *_list_critical_dice(context, action.user, basis.formula, typed)]
        rolled = resolve_roll(draft, action.user, purpose, typed, basis, context, matches)
        if not rolled:
            return None
        draft.emit(rolled)
        if matches or self._matches:
            self._matches[id(effect)] = matches
        if typed and typed.total is not None:
            self._final.append(id(effect))
        return rolled.total


def _list_critical_dice(context: Context, user: str, formula: str, typed: Roll | None) -> list[Match]:
    """Return a match that repeats the dice of the damage, if the game doubles them on a critical hit."""
    if not (rule := context.rules.get_critical_dice_rule(context.battle)):
        return []
    formulas = [formula] if not (typed and typed.formula) else [typed.formula, formula * typed.relative]
    parsed = [parse_formula(resolve_amount(context, text).lstrip("+")) for text in formulas if text and text[0] != "-"]
    dice = "+".join(f"{group.count}D{group.sides}" for each in parsed for group in each.dice_groups)
    return [Match(Modifier("damage"), AbilityOrigin("critical", rule), user, dice)] if dice else []
