"""Check each record's hash and references, derive its dice again and fold its events. No rule set is needed."""

from bisect import bisect
from collections import deque
from collections.abc import Callable
from operator import itemgetter

from combatlog.engine.dice import derive_faces
from combatlog.errors import DamagedLog
from combatlog.history import steps as s
from combatlog.history.action_tree import ActionTree, build_inconsistent_record_error
from combatlog.history.timeline import Timeline, apply_record
from combatlog.i18n import tr
from combatlog.model.actions import Action
from combatlog.model.events import Rolled
from combatlog.model.reducer import apply_events
from combatlog.model.state import Battle
from combatlog.storage.errors import build_newer_format_error
from combatlog.storage.hash_chain import HashedRecord, check_successor, decode_record, is_continued_by

# Undos, corrections and what-ifs start from an earlier state. These are kept for them:
RECENT_STATE_COUNT = 8  # the last few
SNAPSHOT_INTERVAL = 64  # and one in so many of the rest
RECENT_RECORD_COUNT = 16


class Verifier:
    """Takes the records of a log in order, and raises `DamagedLog` at the first invalid one."""

    def __init__(self, read_row: Callable[[int], bytes], *, checks_dice: bool = True) -> None:
        """`read_row` returns the row of a version that has been verified, for a reference that reaches far back."""
        self.events = self.rolls = 0
        self._read_row, self._checks_dice = read_row, checks_dice
        self._timeline = Timeline()
        self._last: HashedRecord | None = None  # an action that is not yet applied to `_timeline`
        self._latest: deque[HashedRecord] = deque(maxlen=RECENT_RECORD_COUNT)
        self._records: dict[int, s.Record] = {}  # the older ones that a later record referenced
        self._not_undoable: set[int] = set()  # versions
        self.tree = ActionTree(self)
        self._recent: deque[tuple[tuple[int, int] | None, Battle]] = deque([(None, Battle())], RECENT_STATE_COUNT)
        self._snapshots: list[tuple[s.Ref, Battle]] = []

    @property
    def timeline(self) -> Timeline:
        """Of consecutive actions on one branch, only the last affects the timeline."""
        if self._last:
            apply_record(self._timeline, self._last.record, self._last.hash)
            self._last = None
        return self._timeline

    def verify_record(self, hashed: HashedRecord) -> None:
        record, last = hashed.record, self._last
        step, version = record.step, record.version
        try:
            if type(step) is not s.Recorded:
                self._verify_other_step(hashed)
                return
            action, parent = step.action, step.parent
            # Fast path: an action that directly follows the previous one needs no timeline look-up.
            if not (last and record.previous == last.hash and is_continued_by(last.record, record)):
                check_successor(hashed, self.timeline.version, self.timeline.hash)
                self._check_position(step)
            self._latest.append(hashed)
            self._check_action(action, version)
            self._apply_action(parent, version, 0, action)
            self._last = hashed
        except LookupError, ValueError:
            raise build_inconsistent_record_error(version) from None

    def discard_record(self, version: int) -> None:
        """Undo the partial effects of the rejected record `version`, so that another can be verified in its place."""
        if self._latest and self._latest[-1].record.version == version:
            self._latest.pop()
        self._records.pop(version, None)
        self._not_undoable.discard(version)
        self._snapshots = [snapshot for snapshot in self._snapshots if snapshot[0].version < version]
        self._recent = deque([(None, Battle())], RECENT_STATE_COUNT)
        self.tree.evict_states(version - 1)

    def get_record(self, version: int) -> s.Record:
        last_version = self._latest[-1].record.version if self._latest else 0
        if not 0 < version <= last_version:
            raise build_inconsistent_record_error(last_version)
        if last_version - version < len(self._latest):
            return self._latest[version - last_version - 1].record
        if version not in self._records:
            self._records[version] = decode_record(version, self._read_row(version)).record
        return self._records[version]

    def find_checkpoint(self, at_most: s.Ref) -> tuple[s.Ref, Battle] | None:
        count = bisect(self._snapshots, at_most, key=itemgetter(0))
        return self._snapshots[count - 1] if count else None

    def _verify_other_step(self, hashed: HashedRecord) -> None:
        check_successor(hashed, self.timeline.version, self.timeline.hash)
        version, step = hashed.record.version, hashed.record.step
        self._latest.append(hashed)
        self._check_references(version, step)
        if isinstance(step, s.Rewritten):
            parent: tuple[int, int] | None = step.parent
            for index, entry in enumerate(step.entries):
                if isinstance(entry, Action):
                    self._check_action(entry, version)
                action = entry if isinstance(entry, Action) else self.tree.get_action(s.Ref(version, index))
                self._apply_action(parent, version, index, action)
                parent = version, index
        apply_record(self._timeline, hashed.record, hashed.hash)

    def _check_references(self, version: int, step: s.Step) -> None:
        """Each reference in `step` must point to an earlier record of the right type."""
        _require_condition(isinstance(step, s.Opened) == (version == 1))
        if isinstance(step, s.Opened) and step.format > s.FORMAT:
            raise build_newer_format_error(tr("The log"), step.format)
        if isinstance(step, s.UndoableStep):
            self._check_position(step)
        else:
            self._not_undoable.add(version)
        if isinstance(step, (s.Undone, s.Redone)):
            _require_condition(bool(step.steps) and step.branch in self.timeline.branches)
            versions = (*step.steps, *filter(None, [getattr(step, "top", 0)]))
            _require_condition(all(0 < each < version and each not in self._not_undoable for each in versions))
        if isinstance(step, s.Settled):
            _require_condition(0 < step.dispute <= len(self.timeline.disputes))
        if ref := getattr(step, "head", None) or getattr(step, "parent", None):
            _require_condition(ref.version < version)
            if ref not in dict(self._recent):
                self.tree.get_action(ref)

    def _check_position(self, step: s.UndoableStep) -> None:
        branch = self.timeline.branches[step.branch]
        _require_condition(step.below == branch.top and s.get_head_before(step) == branch.head)

    def _apply_action(self, parent: tuple[int, int] | None, version: int, entry: int, action: Action) -> None:
        latest_ref, battle = self._recent[-1]
        if latest_ref != parent:
            battle = dict(self._recent).get(parent) or self.tree.get_state(s.Ref(*parent) if parent else None)
        battle = apply_events(battle.copy(), action.events)
        self._recent.append(((version, entry), battle))
        if (version + entry) % SNAPSHOT_INTERVAL == 0:
            self._snapshots.append((s.Ref(version, entry), battle))

    def _check_action(self, action: Action, version: int) -> None:
        if not action.commands:
            raise ValueError
        self.events += len(action.events)
        if self._checks_dice:
            self.rolls += check_dice(self._timeline.secret, action, version)


def check_dice(secret: str, action: Action, version: int) -> int:
    """Derive again the dice of `action`, which is stored in record `version`. Return the number of rolls."""
    roll_count = 0
    for event in action.events:
        if type(event) is Rolled and (event.slot or event.source == "rolled"):
            roll_count += 1
            if not event.slot or derive_faces(secret, event.slot, event.sides) != event.faces:
                cause = tr("the dice of action #{number} are not those that were rolled", number=action.number)
                raise DamagedLog(version, cause)
    return roll_count


def _require_condition(condition: bool) -> None:
    if not condition:
        raise ValueError
