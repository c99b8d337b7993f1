"""Run a game's preconditions while a command is decided, to find its violations before it is played."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cached_property
from typing import override

from combatlog.engine.decide import decide_commands
from combatlog.engine.dice import Dice, Grade
from combatlog.engine.draft import ABILITY_EVENTS, Draft
from combatlog.engine.hearing import FindingRecord, Hearing
from combatlog.engine.ruleset import RuleSet
from combatlog.errors import MissingRoll
from combatlog.model import events as e
from combatlog.model.actions import Action
from combatlog.model.commands import Command, React
from combatlog.model.formula import Formula
from combatlog.model.state import Battle

# The events that state a unit's choice. Checks of the other events validate the engine's arithmetic.
CHOICE_EVENTS = frozenset({e.Declared, e.Reacted, e.TurnOpened, e.Moved, e.Healed})


class CheckingDraft(Draft):
    """A draft that validates each choice of `record` just before its event is applied."""

    rules: RuleSet
    observed_types = CHOICE_EVENTS | ABILITY_EVENTS
    record: Action  # set before the first event

    @cached_property
    def hearing(self) -> Hearing:
        return Hearing(self.rules, self.initial_battle, self.battle, self.events, self.record, {})

    @override
    def observe_event(self, event: e.Event) -> None:
        if type(event) not in CHOICE_EVENTS:
            super().observe_event(event)
            return
        hearing = self.hearing
        for each in (event, *reversed(self.events)):
            if type(each) is e.Declared:
                hearing.declared = each
                break
        hearing.action = event.action if type(event) is e.Reacted else hearing.record.number
        for check in self.rules.permissions.get(type(event), ()):
            check(hearing, event)
        if hearing.findings:
            self.handle_findings(hearing.findings)

    def handle_findings(self, findings: list[FindingRecord]) -> None:
        """Called after each choice once there is a finding. A subclass may raise, to stop deciding."""


class RecordedDice(Dice):
    """Dice that repeat the faces in `events`, and otherwise show each die's median. They use no secret."""

    def __init__(self, events: Iterable[e.Event] = ()) -> None:
        super().__init__("")
        self._rolls = [event for event in events if type(event) is e.Rolled and event.slot]

    @override
    def roll_faces(
        self, battle: Battle, roller: str, purpose: str, formula: Formula, grade: Grade | None
    ) -> tuple[tuple[int, ...], None]:
        faces: tuple[int, ...] = ()
        for index, rolled in enumerate(self._rolls):
            if rolled.slot and (rolled.slot.roller, rolled.slot.purpose) == (roller, purpose):
                faces = self._rolls.pop(index).faces[: len(formula.sides)]
                break
        return faces + tuple((sides + 1) // 2 for sides in formula.sides[len(faces) :]), None


def decide_with_checks(
    rules: RuleSet, battle: Battle, action: Action, reactions: Mapping[int, React] | None = None
) -> CheckingDraft:
    """Decide `action` with its recorded dice, as far as the first roll that no sheet supplies."""
    draft = CheckingDraft(rules, battle, RecordedDice(action.events))
    draft.record = action
    with suppress(MissingRoll):
        decide_commands(draft, action.commands, reactions)
    return draft


def find_violations(rules: RuleSet, battle: Battle, command: Command) -> list[FindingRecord]:
    """Return the breaches that `command` would commit on `battle`. Raise Refused if it cannot be decided."""
    findings = decide_with_checks(rules, battle, Action(0, "", (command,))).hearing.findings
    return [finding for finding in findings if finding.verdict == "breach"]
