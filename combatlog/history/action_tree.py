"""Traverses the tree of actions. Each entry references its parent, so only the needed records are read."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Protocol

from combatlog.errors import DamagedLog
from combatlog.history.steps import Record, Recorded, Ref, Rewritten
from combatlog.i18n import N_, tr
from combatlog.model.actions import Action
from combatlog.model.reducer import apply_events
from combatlog.model.state import Battle
from combatlog.progress import track_progress

STATE_CACHE_SIZE = 64  # states cached in memory
LANDMARK_CACHE_SIZE = 256  # intermediate states of a long fold, cached so that repeated undo stays linear
HEAD_CHECKPOINT_INTERVAL = 32  # actions between checkpoints at the head of a branch
BULK_CHECKPOINT_INTERVAL = 512  # actions between checkpoints within one large step


class RecordStore(Protocol):
    def get_record(self, version: int) -> Record: ...

    def find_checkpoint(self, at_most: Ref) -> tuple[Ref, Battle] | None:
        """Return the latest stored state that is not after `at_most`. It may be on another branch."""


class ActionTree:
    def __init__(self, store: RecordStore) -> None:
        self.store = store
        self._states: dict[Ref | None, tuple[Battle, int]] = {}  # each with its distance from a checkpoint
        self._landmarks: dict[Ref | None, tuple[Battle, int]] = {}
        self._last_folded: Ref | None = None
        self._last_suffix: list[tuple[Ref, Action]] = []
        self._decided: tuple[Rewritten | None, Mapping[int, Battle]] = None, {}

    def iter_ancestors(self, head: Ref | None) -> Iterator[tuple[Ref, Action]]:
        """Yield each entry from `head` back to the first action."""
        while head:
            step = self._get_step(head)
            if isinstance(step, Recorded):
                yield head, step.action
            else:
                for index in range(head.entry, -1, -1):
                    ref, entry = Ref(head.version, index), step.entries[index]
                    yield ref, self._resolve_reference(entry, ref) if isinstance(entry, Ref) else entry
            head = step.parent

    def get_actions(self, head: Ref | None, since: Ref | None = None) -> list[Action]:
        """Return the actions after `since` up to `head`. `since` must be an ancestor of `head`."""
        actions = []
        for ref, action in track_progress(self.iter_ancestors(head), N_("Reading the log")):
            if ref == since:
                break
            actions.append(action)
        return actions[::-1]

    def find_suffix(self, head: Ref | None, number: int) -> Sequence[tuple[Ref, Action]]:
        """Return the entries from `head` back to action `number`, or none if that action is not an ancestor."""
        last = self._last_suffix  # one correction looks the same action up several times
        if last and last[0][0] == head and last[-1][1].number == number:
            return last
        entries = []
        for entry in self.iter_ancestors(head):
            entries.append(entry)
            if entry[1].number == number:
                self._last_suffix = entries
                return entries
        return ()

    def get_action(self, ref: Ref) -> Action:
        entry = self._get_entry(ref)
        return self._resolve_reference(entry, ref) if isinstance(entry, Ref) else entry

    def get_origin(self, ref: Ref) -> Ref:
        """Return the entry that stores the action at `ref` in full."""
        entry = self._get_entry(ref)
        return entry if isinstance(entry, Ref) else ref

    def get_parent(self, ref: Ref) -> Ref | None:
        return Ref(ref.version, ref.entry - 1) if ref.entry else self._get_step(ref).parent

    def find_common_ancestor(self, one: Ref | None, other: Ref | None) -> Ref | None:
        while one and other and one != other:
            one, other = (self.get_parent(one), other) if one > other else (one, self.get_parent(other))
        return one if one == other else None

    def get_state(self, head: Ref | None) -> Battle:
        """Return the state after the action at `head`. It is shared: copy it before applying events."""
        if head not in self._states:
            self._fold_to(head)
        return self._states[head][0]

    def cache_decided_states(self, step: Rewritten, states: Mapping[int, Battle]) -> None:
        """Keep the states at `list_checkpoint_indexes` of `step`, so that they need no fold if it is stored next."""
        self._decided = step, states

    def collect_due_checkpoints(self, head: Ref | None, *, now: bool = False) -> list[tuple[Ref, Battle]]:
        """Return the states to store, so that the next process folds few actions."""
        (step, states), self._decided = self._decided, (None, {})
        if head and states and self._get_step(head) is step:
            _put_bounded(self._states, head, (states[head.entry], 0), STATE_CACHE_SIZE)
            return [(Ref(head.version, index), state) for index, state in states.items()]
        cached = self._states.get(self._last_folded if self._follows_last_folded(head) else head)
        if cached and cached[1] > 2 * HEAD_CHECKPOINT_INTERVAL:
            # One step wrote many actions, so they are folded again to collect intermediate states.
            self._states, self._landmarks = {}, {}
        intermediate = [] if head in self._states else self._fold_to(head)
        battle, distance = self._states[head]
        if not head or distance < (1 if now else HEAD_CHECKPOINT_INTERVAL):
            return []
        self._states[head] = battle, 0
        return [*intermediate, (head, battle)]

    def evict_states(self, after: int) -> None:
        """Discard the cached states of versions above `after`, which were rolled back."""
        self._last_suffix, self._decided = [], (None, {})
        self._states = {ref: state for ref, state in self._states.items() if not ref or ref.version <= after}
        self._landmarks = {ref: state for ref, state in self._landmarks.items() if ref and ref.version <= after}

    def _fold_to(self, head: Ref | None) -> list[tuple[Ref, Battle]]:
        (battle, distance), unapplied = self._find_nearest_state(head)
        battle, intermediate = battle.copy(), []
        for remaining, (ref, action) in zip(range(len(unapplied), 0, -1), reversed(unapplied), strict=True):
            try:
                apply_events(battle, action.events)
            except KeyError:
                raise build_inconsistent_record_error(ref.version) from None
            if remaining % BULK_CHECKPOINT_INTERVAL == HEAD_CHECKPOINT_INTERVAL:
                intermediate.append((ref, battle.copy()))
            if not remaining % HEAD_CHECKPOINT_INTERVAL and remaining <= LANDMARK_CACHE_SIZE * HEAD_CHECKPOINT_INTERVAL:
                state = battle.copy(), distance + len(unapplied) - remaining + 1
                _put_bounded(self._landmarks, ref, state, LANDMARK_CACHE_SIZE)
        _put_bounded(self._states, head, (battle, distance + len(unapplied)), STATE_CACHE_SIZE)
        self._last_folded = head
        return intermediate

    def _find_nearest_state(self, ref: Ref | None) -> tuple[tuple[Battle, int], list[tuple[Ref, Action]]]:
        """Return the nearest known state and the entries after it. Its own step, possibly large, is not read."""
        unapplied: list[tuple[Ref, Action]] = []
        if ref and self._follows_last_folded(ref):  # a new action, for which no checkpoint need be queried
            return self._states[self._last_folded], [(ref, self.get_action(ref))]
        checkpoint, ancestors = self.store.find_checkpoint(ref) if ref else None, self.iter_ancestors(ref)
        while ref and ref not in self._states:
            if ref in self._landmarks:
                return self._landmarks[ref], unapplied
            if checkpoint and checkpoint[0] > ref:
                checkpoint = self.store.find_checkpoint(ref)
            if checkpoint and checkpoint[0] == ref:
                return (checkpoint[1], 0), unapplied
            unapplied.append(next(ancestors))
            ref = self.get_parent(ref)
        return self._states.get(ref, (Battle(), 0)), unapplied

    def _follows_last_folded(self, ref: Ref | None) -> bool:
        last = self._last_folded
        return bool(
            ref and last and ref == (last.version + 1, 0) and last in self._states and self.get_parent(ref) == last
        )

    def _resolve_reference(self, origin: Ref, ref: Ref) -> Action:
        """Return the action at `origin`, which must precede `ref` and must not be another reference."""
        entry = self._get_entry(origin)
        if isinstance(entry, Ref) or origin >= ref:
            raise build_inconsistent_record_error(ref.version)
        return entry

    def _get_entry(self, ref: Ref) -> Action | Ref:
        step = self._get_step(ref)
        return step.action if isinstance(step, Recorded) else step.entries[ref.entry]

    def _get_step(self, ref: Ref) -> Recorded | Rewritten:
        step = self.store.get_record(ref.version).step
        if type(step) is Recorded:
            entries = 1
        elif type(step) is Rewritten:
            entries = len(step.entries)
        else:
            raise build_inconsistent_record_error(ref.version)
        if not 0 <= ref.entry < entries or (step.parent and step.parent.version >= ref.version):
            raise build_inconsistent_record_error(ref.version)  # a cycle would make traversal endless
        return step


def list_checkpoint_indexes(entry_count: int) -> set[int]:
    """Return the entries of a step after which a checkpoint is stored. A short step needs none of its own."""
    if entry_count <= 2 * HEAD_CHECKPOINT_INTERVAL:
        return set()
    return {*range(entry_count - HEAD_CHECKPOINT_INTERVAL, -1, -BULK_CHECKPOINT_INTERVAL), entry_count - 1}


def _put_bounded[K, V](cache: dict[K, V], key: K, value: V, size: int) -> None:
    cache[key] = value
    if len(cache) > size:
        del cache[next(iter(cache))]


def build_inconsistent_record_error(version: int) -> DamagedLog:
    return DamagedLog(version, tr("it references an entry or a unit that the earlier records do not contain"))
