"""The positions of a branch's turns, rounds and findings."""

from bisect import bisect_left, bisect_right
from collections.abc import Container
from functools import cached_property

from msgspec.structs import replace

from combatlog.errors import Refused
from combatlog.history.branch_view import BranchView
from combatlog.history.results import filter_violations
from combatlog.i18n import tr
from combatlog.model import events as e
lazy from projections.audit import build_audit


class ReplayIndex:
    """A position is a count of selected actions. That of a turn or round includes the action that opens it."""

    def __init__(self, view: BranchView, selected: Container[int] | None = None) -> None:
        entries = [
            entry for entry in view.tree.iter_ancestors(view.head) if selected is None or entry[1].number in selected
        ][::-1]
        if not entries:
            raise Refused(tr("There are no actions to show."))
        self._view, self._refs = view, [None, *(ref for ref, _ in entries)]
        self.actions = [action for _, action in entries]
        self.rounds: list[int] = []
        self.turns: list[int] = []
        round = 0
        for position, action in enumerate(self.actions, 1):
            for event in action.events:
                if type(event) is e.BattleOpened or (type(event) is e.PhaseEntered and event.round != round):
                    round = getattr(event, "round", 0)
                    self.rounds.append(position)
                    self.turns.append(position)
                elif type(event) is e.TurnOpened:
                    self.turns.append(position)

    @cached_property
    def findings(self) -> list[int]:
        numbers = {finding.action for finding in filter_violations(build_audit(self._view).findings)}
        return [position for position, action in enumerate(self.actions, 1) if action.number in numbers]

    def get_view(self, position: int) -> BranchView:
        return replace(self._view, head=self._refs[position])

    def find_position(self, number: int) -> int:
        if (ref := self._view.find_action(number)[0]) not in self._refs:
            raise Refused(tr("Action #{number} does not match the filter.", number=number))
        return self._refs.index(ref)


def find_adjacent(positions: list[int], position: int, direction: int) -> int | None:
    """Return the item of the sorted `positions` after `position`, or before it if `direction` is negative."""
    index = bisect_right(positions, position) if direction > 0 else bisect_left(positions, position) - 1
    return positions[index] if 0 <= index < len(positions) else None
