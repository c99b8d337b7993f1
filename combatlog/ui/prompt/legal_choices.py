"""The skills, targets, positions and options that the rules allow now, for completion."""

from functools import cache, cached_property

from combatlog.engine.legal_actions import ActionChoice, TargetChoices, list_action_choices, list_target_choices
from combatlog.history.branch_view import BranchView
from combatlog.model.commands import Act, React
from combatlog.model.modifiers import Option
from combatlog.model.state import Unit
from combatlog.words import normalize_name
from projections.usable_skills import find_open_reactions


class LegalChoices:
    """Caches its results, because completion runs at every key and `view` does not change."""

    def __init__(self, view: BranchView) -> None:
        self._view = view
        rules, battle = view.rules, view.battle
        self._get_choices = cache(lambda unit_id: list_action_choices(rules, battle, unit_id))
        self._targets: dict[tuple[str, str, str], TargetChoices] = {}

    @cached_property
    def _reactions(self) -> list[React]:
        return find_open_reactions(self._view)

    def list_verbs(self, unit: Unit) -> list[str]:
        return [
            *(choice.command.verb for choice in self._list_legal(unit)),
            *(item.verb for item in self._list_reactions(unit)),
        ]

    def list_skills(self, unit: Unit, verb: str) -> list[str]:
        commands = self._list_reactions(unit) if verb == "react" else [item.command for item in self._list_legal(unit)]
        return [command.skill for command in commands if command.skill]

    def list_targets(self, unit: Unit, verb: str, skill_name: str) -> list[str]:
        """Return the names of the legal targets on the side that the action is meant for, then the legal squares."""
        units = self._view.battle.units
        if verb in self._view.rules.reactions:
            reactions = _filter_by_skill([item for item in self._list_reactions(unit) if item.verb == verb], skill_name)
            return [units[reaction.target].name for reaction in reactions if reaction.target in units]
        if not (choice := self._find_choice(unit, verb, skill_name)) or choice.selects == "none":
            return []
        if (key := (unit.id, verb, choice.command.skill)) not in self._targets:
            self._targets[key] = list_target_choices(self._view.rules, self._view.battle, choice.command)
        targets = self._targets[key]
        names = [
            target.name
            for target in (units[unit_id] for unit_id, violations in targets.units.items() if not violations)
            if (target.side != unit.side and target.able if choice.hostile else target.side == unit.side)
        ]
        return names + [position for position, violations in targets.positions.items() if not violations]

    def list_options(self, unit: Unit, verb: str, skill_name: str) -> list[Option]:
        if verb == "react":
            names = [reaction.skill for reaction in _filter_by_skill(self._list_reactions(unit), skill_name)]
            return [*skill.options for skill in unit.skills if skill.name in names]
        return list(choice.options) if (choice := self._find_choice(unit, verb, skill_name)) else []

    def _list_legal(self, unit: Unit) -> list[ActionChoice]:
        return [choice for choice in self._get_choices(unit.id) if not choice.violations]

    def _list_reactions(self, unit: Unit) -> list[React]:
        return [reaction for reaction in self._reactions if reaction.unit == unit.id]

    def _find_choice(self, unit: Unit, verb: str, skill_name: str) -> ActionChoice | None:
        """Return the first match, which for a basic attack or a move has the default kind."""
        choices: list[ActionChoice] = self._get_choices(unit.id)
        commands = _filter_by_skill([choice.command for choice in choices if choice.command.verb == verb], skill_name)
        return next((choice for choice in choices if choice.command in commands), None)


def _filter_by_skill[C: (Act, React)](commands: list[C], skill_name: str) -> list[C]:
    """Return the commands whose skill is `skill_name` or, if there are none, starts with it."""
    name = normalize_name(skill_name)
    exact = [command for command in commands if normalize_name(command.skill) == name]
    return exact or [command for command in commands if normalize_name(command.skill).startswith(name)]
