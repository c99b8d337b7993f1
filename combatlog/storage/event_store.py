"""An open log: reads records on demand, and appends new ones in transactions."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from msgspec.structs import replace

from combatlog.errors import Refused
from combatlog.history.action_tree import ActionTree, build_inconsistent_record_error
from combatlog.history.steps import MAIN, Record, Ref, Step
from combatlog.history.timeline import Timeline, apply_record
from combatlog.model.state import Battle
from combatlog.storage.atomic_create import create_atomically
from combatlog.storage.checkpoints import CheckpointStore
from combatlog.storage.errors import build_replaced_file_error
from combatlog.storage.hash_chain import (
    HashedRecord,
    build_missing_record_error,
    check_successor,
    decode_record,
    encode_record,
    is_continued_by,
)
from combatlog.storage.interrupts import defer_interrupts
from combatlog.storage.sqlite import LogFile

READ_BLOCK_ROWS = 64
TIMELINE_CHECKPOINT_INTERVAL = 64  # records
LARGE_ROW_BYTES = 100_000


class EventStore:
    def __init__(self, file: LogFile) -> None:
        self.file = file
        self.tree = ActionTree(self)
        self._rows: dict[int, bytes] = {}  # read, and not yet decoded
        self._records: dict[int, Record] = {}
        self._staged: list[HashedRecord] = []
        self._transaction_depth = 0
        self._is_file_unchecked = self._lacks_battle_checkpoint = False
        self._checkpoints = CheckpointStore(file)
        self.timeline = self._checkpoints.load_timeline() or Timeline()
        self._checkpoint_version = self.timeline.version
        self.refresh()

    @classmethod
    def open(cls, path: str) -> EventStore:
        file = LogFile(path)
        try:
            store = cls(file)
            if not store.timeline.rules:
                raise build_missing_record_error(1)
        except BaseException:
            file.close()
            raise
        return store

    @classmethod
    @contextmanager
    def create_atomically(cls, path: str) -> Iterator[EventStore]:
        """Yield a new, empty log inside one transaction. If the block fails, no file is left."""
        with create_atomically(path) as temporary_path:
            file = LogFile(path, temporary_path=temporary_path)
            try:
                store = cls(file)
                with store.transaction():
                    yield store
            finally:
                file.reopen_at_path()

    @property
    def has_staged_records(self) -> bool:
        return bool(self._staged)

    def close(self) -> None:
        """Store the checkpoints that reading has shown to be missing, so that the next process reads few records."""
        if not self._transaction_depth:
            with suppress(Refused):
                self._save_checkpoints(MAIN if self._lacks_battle_checkpoint else None)
            self._lacks_battle_checkpoint = False
        self.file.close()

    def refresh(self) -> bool:
        """Apply the records that other processes have appended, and return whether there were any."""
        self._follow_replaced_file()
        before = self.timeline
        while not self._staged and (records := self.file.read_records(self.timeline.version)):
            self._apply_records(records)
        return self.timeline is not before

    def stage_step(self, step: Step) -> None:
        """Add a step to the open transaction."""
        self.stage_record(encode_record(Record(self.timeline.version + 1, self.timeline.hash, int(time.time()), step)))

    def stage_record(self, hashed: HashedRecord) -> None:
        self._staged.append(hashed)
        self._apply_records([hashed])

    @contextmanager
    def transaction(self, *, commit: bool = True) -> Iterator[None]:
        """Commit all of the steps that the block stages, or none. A nested transaction commits with the outer one."""
        before, staged_count, outermost = self.timeline, len(self._staged), not self._transaction_depth
        self._transaction_depth += 1
        committed = False
        try:
            yield
            if commit and outermost and self._staged:
                self._follow_replaced_file()
                with defer_interrupts():
                    self.file.append_records(self._staged)
                    staged, self._staged, committed = self._staged, [], True
                with suppress(Refused):  # the steps are committed even if the checkpoints are not
                    has_large_row = any(len(hashed.row) >= LARGE_ROW_BYTES for hashed in staged)
                    self._save_checkpoints(getattr(staged[-1].record.step, "branch", MAIN), has_large_row)
            committed = commit
        finally:
            self._transaction_depth -= 1
            if not committed:
                self._roll_back(before, staged_count)

    def get_record(self, version: int) -> Record:
        if version not in self._records:
            self._records[version] = decode_record(version, self._read_row(version)).record
        return self._records[version]

    def get_hash(self, version: int) -> str:
        return self.timeline.hash if version == self.timeline.version else self.get_record(version + 1).previous

    def find_checkpoint(self, at_most: Ref) -> tuple[Ref, Battle] | None:
        checkpoint = self._checkpoints.load_battle(at_most)
        self._lacks_battle_checkpoint |= checkpoint is None
        return checkpoint

    def _follow_replaced_file(self) -> None:
        """Continue in a file that has replaced the open one, if it holds all of the committed records."""
        self._is_file_unchecked |= self.file.reopen_if_replaced()
        if self._is_file_unchecked:
            version = self.timeline.version - len(self._staged)
            if self.file.read_hash(version) != self.get_hash(version):
                raise build_replaced_file_error(self.file.path)
            self._is_file_unchecked = False

    def _read_row(self, version: int) -> bytes:
        if not 0 < version <= self.timeline.version:
            raise build_missing_record_error(version)
        if version not in self._rows:
            # Prefetch the surrounding rows, except large ones, which may never be needed.
            first = (version - 1) // READ_BLOCK_ROWS * READ_BLOCK_ROWS
            rows = self.file.read_rows(first, first + READ_BLOCK_ROWS, LARGE_ROW_BYTES)
            self._rows.update((each, row) for each, row in rows.items() if each not in self._records)
        if version not in self._rows:
            self._rows.update(self.file.read_rows(version - 1, version))
        if version not in self._rows:
            raise build_missing_record_error(version)
        return self._rows.pop(version)

    def _apply_records(self, records: list[HashedRecord]) -> None:
        timeline = replace(self.timeline)
        for hashed, successor in zip(records, [*records[1:], None], strict=True):
            check_successor(hashed, timeline.version, timeline.hash)
            if successor and is_continued_by(hashed.record, successor.record):
                timeline.version, timeline.hash = hashed.record.version, hashed.hash
                continue
            try:
                apply_record(timeline, hashed.record, hashed.hash)
            except LookupError:
                raise build_inconsistent_record_error(hashed.record.version) from None
        self._records.update({hashed.record.version: hashed.record for hashed in records})
        self.timeline = timeline

    def _roll_back(self, timeline: Timeline, staged_count: int) -> None:
        if len(self._staged) > staged_count:
            for hashed in self._staged[staged_count:]:
                self._records.pop(hashed.record.version, None)
            del self._staged[staged_count:]
            self.timeline = timeline
            self.tree.evict_states(timeline.version)

    def _save_checkpoints(self, branch_name: str | None, has_large_row: bool = False) -> None:
        branch = self.timeline.branches.get(branch_name or "")
        battles = self.tree.collect_due_checkpoints(branch.head, now=has_large_row) if branch else []
        overdue = self.timeline.version - self._checkpoint_version >= TIMELINE_CHECKPOINT_INTERVAL
        if battles or overdue or has_large_row:
            self._checkpoint_version = self.timeline.version
            self._checkpoints.save_states(self.timeline, battles, self.get_hash)
