"""The drafts of a playout, which stop at a breach and can reuse a part of an earlier decision."""

from collections.abc import Callable
from typing import override

from msgspec import Struct
from msgspec.structs import replace

from combatlog.engine.action_facts import ActionFacts
from combatlog.engine.draft import Draft
from combatlog.engine.effects.context import Context
from combatlog.engine.hearing import FindingRecord
from combatlog.engine.legal_checks import CheckingDraft
from combatlog.model.commands import Act
from combatlog.model.events import Event
from combatlog.model.reducer import apply_events
from combatlog.simulation.state_graph import AbstractState


class IllegalChoiceError(Exception):
    """Stops a draft at its first breach."""


class Declaration(Struct, frozen=True):
    """The result of one call of `Draft.run_declaration`."""

    start_index: int  # of `events` in the draft's events
    events: list[Event]
    context: Context
    action: ActionFacts


class Decision(Struct, frozen=True):
    """How far some commands can be decided on an abstract state."""

    is_legal: bool = True
    events: list[Event] = []  # all of them, or those up to the end of `declaration`
    state: AbstractState | None = None  # after `events`
    has_abilities: bool = True  # after `events`
    declaration: Declaration | None = None  # None if the decision is complete


class SampleDraft(Draft):
    """For measuring an action, whether or not it is legal."""

    selects_secondary_targets = True


class PlayoutDraft(CheckingDraft):
    selects_secondary_targets = True
    decision: Decision | None = None

    @override
    def handle_findings(self, findings: list[FindingRecord]) -> None:
        for finding in findings:
            if finding.verdict == "breach":
                raise IllegalChoiceError

    @override
    def run_declaration(self, declare: Callable[[Draft, Act], Context], act: Act) -> Context:
        decision = self.decision
        if not decision or not (declaration := decision.declaration) or declaration.start_index != len(self.events):
            return declare(self, act)
        self.events += declaration.events
        apply_events(self.battle, declaration.events)
        self.has_abilities, self.watchers = decision.has_abilities, None
        self.action = _copy_action(declaration.action)
        return replace(declaration.context, battle=self.battle.copy(), action=self.action, draft=self)


class RecordingDraft(PlayoutDraft):
    """Keeps its last declaration, unless a trigger or an expiry left more behind than events."""

    declaration: Declaration | None = None

    @override
    def run_declaration(self, declare: Callable[[Draft, Act], Context], act: Act) -> Context:
        index = len(self.events)
        context = declare(self, act)
        if self.action and context.battle == self.battle and not (self.trigger_count or self.pending_units):
            action, template = _copy_action(self.action), replace(context, battle=None, action=None, draft=None)
            self.declaration = Declaration(index, self.events[index:], template, action)
        return context


def _copy_action(action: ActionFacts) -> ActionFacts:
    return replace(action, outcomes=tuple(map(replace, action.outcomes)))
