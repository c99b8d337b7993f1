"""Find the dice that were seen and then discarded by an undo or a correction."""

from typing import Literal

from msgspec import Struct

from combatlog.history import steps as s
from combatlog.history.branch_view import BranchView
from combatlog.model.actions import Action
from combatlog.model.events import Joined, Rolled
from projections.runner import RecordProjection


class DiscardedRoll(Struct):
    action: int
    roller: str
    roll: Rolled
    by: Literal["reroll", "undo or correction"]


class DiscardedRollState(Struct):
    head: s.Ref | None = None
    unit_names: dict[str, str] = {}
    rolls: dict[str, DiscardedRoll] = {}  # by roll identity
    first_actions: dict[str, int] = {}  # the action that first showed each roll that was ever discarded


class DiscardedRollProjection(RecordProjection[DiscardedRollState]):
    """Compares the branch before and after each step. A roll that a later step restores is not discarded."""

    state_type = DiscardedRollState

    def __init__(self, view: BranchView) -> None:
        self._tree, self._branch = view.tree, view.branch
        self.name = "discarded-rolls" if view.branch == s.MAIN else ""

    def create_state(self) -> DiscardedRollState:
        return DiscardedRollState()

    def apply_record(self, state: DiscardedRollState, record: s.Record) -> None:
        step = record.step
        if getattr(step, "branch", "") != self._branch:
            return
        if type(step) is s.Recorded:
            state.head = s.Ref(record.version)
            self._restore_rolls(state, step.action)
        elif isinstance(step, s.UndoableStep):
            self._move_head(state, s.get_head_after(record.version, step))
        elif type(step) is s.Branched:
            self._move_head(state, step.head)
        elif isinstance(step, s.Undone | s.Redone):
            for version in step.steps:
                target = self._tree.store.get_record(version).step
                assert isinstance(target, s.UndoableStep)
                if type(step) is s.Redone:
                    self._move_head(state, s.get_head_after(version, target))
                else:  # undoing an import discards no dice: they are still in the chat
                    is_import = type(target) is s.Rewritten and target.verb == "import"
                    self._move_head(state, s.get_head_before(target), discard=not is_import)

    def _move_head(self, state: DiscardedRollState, head: s.Ref | None, *, discard: bool = True) -> None:
        ancestor = self._tree.find_common_ancestor(state.head, head)
        for action in self._tree.get_actions(state.head, ancestor) if discard else ():
            self._discard_rolls(state, action)
        for action in self._tree.get_actions(head, ancestor):
            self._restore_rolls(state, action)
        state.head = head

    def _discard_rolls(self, state: DiscardedRollState, action: Action) -> None:
        for event in action.events:
            if type(event) is Rolled and event.faces:  # a typed total has no dice
                roller = event.speaker or state.unit_names.get(event.unit, "GM")
                number = state.first_actions.setdefault(identity := _get_roll_identity(action, event), action.number)
                state.rolls.setdefault(identity, DiscardedRoll(number, roller, event, "undo or correction"))

    def _restore_rolls(self, state: DiscardedRollState, action: Action) -> None:
        for event in action.events:
            if type(event) is Joined:
                state.unit_names[event.joiner.id] = event.joiner.name
            elif type(event) is Rolled and event.faces and state.rolls:
                state.rolls.pop(_get_roll_identity(action, event), None)


def _get_roll_identity(action: Action, rolled: Rolled) -> str:
    return repr(rolled.slot or (action.number, rolled.unit, rolled.purpose, rolled.faces))
