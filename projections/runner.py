"""Fold projections over a branch, resuming from the nearest in-memory or stored checkpoint."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import msgspec

from combatlog.history.branch_view import BranchView
from combatlog.history.steps import MAIN, Record, Ref
from combatlog.i18n import N_, language
from combatlog.model.actions import Action
from combatlog.progress import track_progress
from combatlog.storage.event_store import EventStore
from combatlog.storage.projection_checkpoints import Checkpoint, ProjectionCheckpoints

type Waivers = Mapping[int, str | None]  # by the action number of a reaction
type PendingActions = list[tuple[Ref, Action]]

LONG_FOLD = 64  # actions or records; after a fold this long, the final state is stored too
STORED_INTERVALS = (256, 4096)  # the last multiple of each has a stored checkpoint
MEMORY_INTERVALS = (16, 64, 256, 1024, 4096)  # the last two multiples of each have a snapshot

_runners: WeakKeyDictionary[EventStore, dict[tuple[str, str], ProjectionRunner[Any, Any]]] = WeakKeyDictionary()


class BaseProjection[State](ABC):
    """A stored `State` must depend only on the rule set, the language and the input that was folded into it."""

    name = ""  # key of the stored checkpoints; if empty, none are stored
    state_type: type[State]

    @abstractmethod
    def create_state(self) -> State: ...


class Projection[State, Item = None](BaseProjection[State]):
    """A fold over the actions of one branch."""

    is_state_large = False  # if so, it is stored at one position only

    @abstractmethod
    def apply_action(self, state: State, action: Action, waivers: Waivers) -> Item | None:
        """Update `state` in place, and return the item that `action` completes, if any."""

    def copy_state(self, state: State) -> State:
        return msgspec.json.decode(msgspec.json.encode(state), type=self.state_type)


class RecordProjection[State](BaseProjection[State]):
    """A fold over every record of the log, on any branch, undone or not."""

    @abstractmethod
    def apply_record(self, state: State, record: Record) -> None:
        """Update `state` in place."""


class Snapshot[State](NamedTuple):
    checkpoint: Checkpoint
    record_hash: str  # a rolled-back transaction leaves its refs free for other records
    item_count: int
    state: State


class ProjectionRunner[State, Item]:
    """Holds the state and items of a projection at one head. A state that it has exposed is never mutated."""

    def __init__(self, projection: Projection[State, Item], stored: ProjectionCheckpoints[State] | None = None) -> None:
        """With `stored`, the fold may start after the first action, so `items` stays empty."""
        self.projection = projection
        self.state = projection.create_state()
        self.items: list[Item] = []
        self._stored = stored
        self._snapshots: dict[Ref, Snapshot[State]] = {}

    def fold_to_head(self, view: BranchView) -> int:
        """Fold up to `view.head`, and return the number of leading items that were kept."""
        store = _get_event_store(view)
        base, pending = self._find_resume_point(view, store)
        start, kept_count = (base.checkpoint.action_count, base.item_count) if base else (0, 0)
        total = start + len(pending)
        is_large = self.projection.is_state_large
        intervals = STORED_INTERVALS[: 1 if is_large else None] if self._stored else ()
        stored_positions = {total - total % interval for interval in intervals}
        positions = {total, *stored_positions}
        if self._snapshots or not self._stored:  # a process that runs a stored projection once needs no others
            positions |= {(total // interval - age) * interval for interval in MEMORY_INTERVALS for age in (0, 1)}
        self._snapshots = {
            ref: snapshot
            for ref, snapshot in self._snapshots.items()
            if snapshot.checkpoint.action_count <= start and snapshot.checkpoint.position in positions
        }
        if base and not pending:
            self._snapshots[base.checkpoint.ref] = base
        del self.items[kept_count:]
        state = base.state if base else self.projection.create_state()
        for actions, checkpoint in _split_at_positions(pending, start, positions):
            state = self.projection.copy_state(state)
            self.items += (item for item in iter_items(self.projection, state, actions) if not self._stored)
            record_hash = store.get_hash(checkpoint.ref.version)
            self._snapshots[checkpoint.ref] = Snapshot(checkpoint, record_hash, len(self.items), state)
        self.state = state
        if self._stored and view.head == view.timeline.branches[MAIN].head:
            stored_positions |= {total} if len(pending) >= LONG_FOLD and not is_large else set()
            due = {s.checkpoint: s.state for s in self._snapshots.values() if s.checkpoint.position in stored_positions}
            self._stored.save_states(store, due, stored_positions)
        return kept_count

    def _find_resume_point(self, view: BranchView, store: EventStore) -> tuple[Snapshot[State] | None, PendingActions]:
        """Return the nearest valid snapshot and the actions after it. Its own record, maybe an import, is not read."""
        pending: PendingActions = []
        candidates = self._snapshots.keys() | (self._stored.index if self._stored else ())
        ref, ancestors, snapshot = view.head, view.tree.iter_ancestors(view.head), None
        while ref:
            # The waiver of a reaction changes the findings of the action before it.
            is_candidate = ref in candidates and not (pending and pending[-1][1].reaction)
            if is_candidate and (snapshot := self._load_snapshot(ref, store)):
                break
            pending.append(next(ancestors))
            ref = view.tree.get_parent(ref)
        return snapshot, pending[::-1]

    def _load_snapshot(self, ref: Ref, store: EventStore) -> Snapshot[State] | None:
        record_hash = store.get_hash(ref.version)
        if (snapshot := self._snapshots.get(ref)) and snapshot.record_hash == record_hash:
            return snapshot
        self._snapshots.pop(ref, None)
        if self._stored and (state := self._stored.load_state(store, ref)) is not None:
            self._snapshots.clear()  # they may be on another branch
            return Snapshot(self._stored.index[ref], record_hash, 0, state)
        return None


def run_projection[State, Item](projection: Projection[State, Item], view: BranchView) -> State:
    """Return the state at `view.head`. It is cached for later calls, so the caller must not mutate it."""
    if not projection.name:
        return fold_actions(projection, view.get_actions())
    runners, key = _runners.setdefault(_get_event_store(view), {}), (projection.name, language.get())
    if key not in runners:
        runners[key] = ProjectionRunner(projection, _open_checkpoints(projection, view))
    runner: ProjectionRunner[State, Item] = runners[key]
    runner.fold_to_head(view)
    return runner.state


def run_record_projection[State](projection: RecordProjection[State], view: BranchView) -> State:
    """Return the state after record `view.timeline.version`."""
    store, stored, last = _get_event_store(view), _open_checkpoints(projection, view), view.timeline.version
    start = max((ref.version for ref in stored.index if ref.version <= last), default=0)
    if (state := stored.load_state(store, Ref(start))) is None:
        start, state = 0, projection.create_state()
    for version in track_progress(range(start + 1, last + 1), N_("Reading the log")):
        projection.apply_record(state, store.get_record(version))
    if projection.name and last - start >= LONG_FOLD:
        stored.save_states(store, {Checkpoint(last, last, Ref(last)): state}, {last})
    return state


def has_stored_checkpoint(projection: BaseProjection[Any], view: BranchView) -> bool:
    """Return whether a fold of `projection` is likely to be short. The checkpoint may still turn out to be stale."""
    return bool(_open_checkpoints(projection, view).index)


def fold_actions[State, Item](projection: Projection[State, Item], actions: Sequence[Action]) -> State:
    """Return the state after `actions`, which start with the first of a branch."""
    for _ in iter_items(projection, state := projection.create_state(), actions):
        pass
    return state


def iter_items[State, Item](
    projection: Projection[State, Item], state: State, actions: Sequence[Action]
) -> Iterator[Item]:
    """Apply `actions` to `state`, and yield the items that they complete."""
    waivers = {action.number: action.waiver for action in actions if action.waiver is not None and action.reaction}
    for action in track_progress(actions, N_("Reading the log")):
        if (item := projection.apply_action(state, action, waivers)) is not None:
            yield item


def _split_at_positions(
    pending: PendingActions, start: int, positions: Iterable[int]
) -> Iterator[tuple[list[Action], Checkpoint]]:
    """Yield runs of actions, each with the checkpoint at its end. A run includes its last action's reactions."""
    actions, first = [action for _, action in pending], 0
    for position in sorted(positions):
        if (end := position - start) > first:
            while end < len(actions) and actions[end].reaction:
                end += 1
            yield actions[first:end], Checkpoint(position, start + end, pending[end - 1][0])
            first = end


def get_checkpoint_key(projection_name: str) -> str:
    return f"{projection_name}/{language.get()}"


def _open_checkpoints[State](projection: BaseProjection[State], view: BranchView) -> ProjectionCheckpoints[State]:
    key, classes = get_checkpoint_key(projection.name), (type(view.rules), type(projection))
    return ProjectionCheckpoints(_get_event_store(view), key, projection.state_type, classes)


def _get_event_store(view: BranchView) -> EventStore:
    assert isinstance(view.tree.store, EventStore)
    return view.tree.store
