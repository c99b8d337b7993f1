"""The base class of a game: the parts in `GameRules`, their default implementations, and the game's checks."""

from collections.abc import Collection, Mapping, Sequence

from combatlog.engine import statuses
from combatlog.engine.checks import ARITHMETIC_CHECKS, merge_checks
from combatlog.engine.damage import restore_hp
from combatlog.engine.draft import Draft, GameRules
from combatlog.engine.effect_checks import EFFECT_PERMISSIONS
from combatlog.engine.effects import values
from combatlog.engine.effects.context import Context
from combatlog.engine.effects.skills import filter_area_targets, get_base_reach
from combatlog.engine.hearing import Checks, Hearing
from combatlog.engine.rules import SHARED_RULES, Rule
from combatlog.engine.schema import Choices as Choices
from combatlog.model.events import Declared, Reacted
from combatlog.model.sheets import Skill, Status
from combatlog.model.state import Battle, Condition, Unit
from combatlog.words import Vocabulary, Words


class RuleSet(GameRules):
    def __init__(
        self, book: Mapping[str, Rule], words: Words, permissions: Checks | None = None, outcomes: Checks | None = None
    ) -> None:
        """A permission sees the battle just before its event; an outcome check sees it at the end of the segment."""
        self.book = {**book, **SHARED_RULES}
        self.words = Vocabulary(words)
        self.permissions = merge_checks(ARITHMETIC_CHECKS, EFFECT_PERMISSIONS, permissions or {})
        self.outcomes = outcomes or {}

    def check_invariants(self, hearing: Hearing) -> None:
        """Validate whatever must hold after every command."""

    def grant_extra_turn(self, draft: Draft, unit: str) -> None:
        draft.set_acted([draft.units[unit]], False)

    def pay_costs(self, draft: Draft, declaration: Declared | Reacted, skill: Skill) -> None:
        if skill.limit is not None:
            draft.increment_count(skill.per, declaration.unit, skill.name)

    def get_value(self, battle: Battle, unit: Unit, key: str) -> int:
        return values.get_value(self, battle, unit, key)

    def get_reach(self, battle: Battle, unit: Unit, skill: Skill) -> int | None:
        return get_base_reach(Context(self, battle, unit.id), unit, skill)

    def list_area_targets(self, battle: Battle, unit: Unit, skill: Skill, square: str) -> list[Unit]:
        in_area = [each for each in battle.units.values() if each.position == square]
        return filter_area_targets(self, battle, unit, skill, in_area)

    def defeat_unit(self, draft: Draft, unit: str, condition: Condition) -> None:
        draft.set_pool(unit, "hp", min(0, draft.units[unit].hp))
        self.after_set(draft, unit, "hp")
        if condition == "out":
            draft.set_condition(unit, condition)

    def heal_unit(self, draft: Draft, unit: str, amount: int, source: str, rule: str) -> None:
        restore_hp(draft, unit, amount, source, rule)
        self.after_set(draft, unit, "hp")

    def gain_status(self, draft: Draft, unit: str, status: Status, rule: str = "") -> None:
        effect = draft.battle.effects.get(status.name)
        statuses.stack_status(draft, unit, status, effect.stack if effect else "add", rule)

    def cure_statuses(self, draft: Draft, unit: str, cures: Sequence[Status]) -> None:
        statuses.cure_statuses(draft, unit, cures)

    def end_statuses(self, draft: Draft, unit: str, ending: Collection[Status], rule: str) -> None:
        for status in ending:
            draft.swap_status(unit, status, None, rule)
