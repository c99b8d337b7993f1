"""Decide which names of skills, statuses and active effects players may read in the events of one action."""

from msgspec.structs import replace

from combatlog.engine.rules import HOME_MADE, MODIFIERS
from combatlog.engine.ruleset import RuleSet
from combatlog.model.events import Term
from projections.players.state import RedactionState

NAMING_RULES = (MODIFIERS, HOME_MADE)  # a term with one of these rules is named after a skill, status or effect
HIDDEN_LABEL = "modifier"


class LabelFilter:
    """With `disclose`, the skills of visible foes are public. Those of secret units never are."""

    def __init__(self, rules: RuleSet, state: RedactionState, disclose: bool) -> None:
        self._rules, self._state, self._disclose = rules, state, disclose
        self.verdicts: dict[str, bool] = {}  # whether each name that this action has used is public
        self.hidden_triggers: list[str] = []  # the names of those that caused the current event

    def is_public(self, name: str) -> bool:
        if self.is_known_secret(name):
            return False
        return name in self.verdicts or any(self._has_public_source(key, name) for key in self._state.known_units)

    def is_known_secret(self, name: str) -> bool:
        return name in self.hidden_triggers or self.verdicts.get(name) is False

    def redact_terms(self, terms: tuple[Term, ...]) -> tuple[Term, ...]:
        for term in terms:
            if term.rule in NAMING_RULES or term.label in self.verdicts or self.hidden_triggers:
                return tuple(map(self._redact_term, terms))
        return terms

    def _redact_term(self, term: Term) -> Term:
        is_hidden = not self.is_public(term.label) if term.rule in NAMING_RULES else self.is_known_secret(term.label)
        return replace(term, label=HIDDEN_LABEL, rule=term.rule and MODIFIERS) if is_hidden else term

    def _has_public_source(self, unit_id: str, name: str) -> bool:
        state = self._state
        unit = state.battle.units[unit_id]
        if unit.statuses and state.redact_status(state.known_units[unit_id], unit.status(name)):
            return True
        for effect in unit.active_effects:
            if effect.name == name and (unit_id, name) not in state.hidden_effects:
                return True
        if unit.side == "pc" or self._disclose or "skills" in self._rules.get_public_facts(unit):
            return name in [skill.name for skill in unit.skills]
        return False
