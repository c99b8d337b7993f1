"""The state passed to rule checks, and the findings that they report."""

from collections.abc import Callable, Mapping
from typing import Any, Literal

from msgspec import Struct

from combatlog.engine.draft import GameRules
from combatlog.engine.messages import DeferredMessage
from combatlog.engine.rules import Origin, is_rule_disabled
from combatlog.engine.schema import Schema
from combatlog.model.actions import Action
from combatlog.model.events import Declared, Event, Prevented, Triggered
from combatlog.model.state import Battle

Verdict = Literal["breach", "waived", "unchecked", "house"]


class Finding(Struct, frozen=True, omit_defaults=True):
    """A finding in the reader's language."""

    action: int
    rule: str
    verdict: Verdict
    origin: Origin
    text: str
    reason: str = ""  # the GM's, for a waiver


class FindingRecord(Struct, frozen=True, array_like=True):
    """A finding that is independent of language, and can therefore be checkpointed."""

    action: int
    rule: str
    verdict: Verdict
    origin: Origin
    message: DeferredMessage | str  # a string is displayed as it is
    reason: str = ""

    def render(self, rules: Schema) -> Finding:
        text = self.message if isinstance(self.message, str) else self.message.render(rules.words)
        return Finding(self.action, self.rule, self.verdict, self.origin, text, self.reason)


class Hearing:
    """State passed to rule checks while one action is validated.

    A segment is the run of events from one declaration or step of the round to the next.
    """

    def __init__(
        self,
        rules: GameRules,
        before: Battle,
        battle: Battle,
        segment_events: list[Event],
        action: Action,
        waivers: Mapping[int, str | None],
    ) -> None:
        self.rules = rules
        self.before = before  # at the start of the segment
        self.battle = battle  # before the current event; for an outcome check, at the end of the segment
        self.units = battle.units
        self.segment_events = segment_events
        self.declared: Declared | None = None  # the declaration that opened the segment
        self.record = action
        self.command_index = 0  # of the command in `record` that is being validated
        self.action = action.number  # or the number of a reaction, while that is validated
        self.findings: list[FindingRecord] = []
        self._waivers = waivers

    def get_events[E](self, kind: type[E]) -> list[E]:
        """Return the segment's events of type `kind`, so far."""
        return [event for event in self.segment_events if type(event) is kind]

    def is_altered(self) -> bool:
        """Return whether a trigger or an exemption has acted in the segment, which may change a rule's result."""
        return any(type(event) is Triggered or type(event) is Prevented for event in self.segment_events)

    def breach(self, rule: str, text: DeferredMessage | str, origin: Origin | None = None) -> None:
        """Report a breach. Pass `origin` if it rests on a clause whose source differs from the rule's."""
        waiver = self.record.waiver if self.action == self.record.number else self._waivers.get(self.action)
        self._add_finding(rule, "breach" if waiver is None else "waived", text, origin, waiver or "")

    def unchecked(self, rule: str, text: DeferredMessage | str) -> None:
        """Report that the data needed to check `rule` is missing."""
        self._add_finding(rule, "unchecked", text, None, "")

    def _add_finding(
        self, rule: str, verdict: Verdict, text: DeferredMessage | str, origin: Origin | None, reason: str
    ) -> None:
        if is_rule_disabled(self.battle, rule):
            if verdict == "unchecked":
                return
            verdict = "house"
        finding = FindingRecord(self.action, rule, verdict, origin or self.rules.book[rule].origin, text, reason)
        if finding not in self.findings:
            self.findings.append(finding)


Checks = Mapping[type, tuple[Callable[[Hearing, Any], None], ...]]
