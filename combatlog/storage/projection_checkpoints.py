"""Stored checkpoints of one projection. Each is valid only for one record hash and one version of the program."""

import os
import sys
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from functools import cache
from hashlib import sha256
from typing import NamedTuple

import msgspec

from combatlog.errors import Refused
from combatlog.history.steps import Ref
from combatlog.storage.checkpoints import TABLE, decode_state, encode_state
from combatlog.storage.event_store import EventStore
from combatlog.storage.sqlite import LogFile


class Checkpoint(NamedTuple):
    position: int  # the action count that it was due at
    action_count: int  # greater than `position` if reactions followed
    ref: Ref


def read_index(file: LogFile, key: str) -> dict[Ref, Checkpoint]:
    """Return the stored checkpoints of the projection `key`. Any of them may turn out to be stale."""
    index: dict[Ref, Checkpoint] = {}
    with suppress(Refused, TypeError, msgspec.MsgspecError):
        for (topic,) in file.execute_sql(f"SELECT topic FROM {TABLE} WHERE originator_id=?", key):
            checkpoint = msgspec.json.decode(topic, type=Checkpoint)
            index[checkpoint.ref] = checkpoint
    return index


class ProjectionCheckpoints[State]:
    """Reads and writes are best effort: a read-only, locked or damaged table changes no result."""

    def __init__(self, store: EventStore, key: str, state_type: type[State], classes: tuple[type, ...]) -> None:
        """The source code of `classes` is part of the program's fingerprint."""
        self._key, self._state_type, self._classes = key, state_type, classes
        self.index = read_index(store.file, key)

    def load_state(self, store: EventStore, ref: Ref) -> State | None:
        if checkpoint := self.index.get(ref):
            statement = f"SELECT state FROM {TABLE} WHERE originator_id=? AND originator_version=?"
            with suppress(Refused, OverflowError):
                for (row,) in store.file.execute_sql(statement, self._key, checkpoint.position):
                    if (state := decode_state(row, self._get_context(store, checkpoint), self._state_type)) is not None:
                        return state
            del self.index[ref]
        return None

    def save_states(self, store: EventStore, states: Mapping[Checkpoint, State], positions: Collection[int]) -> None:
        """Store those of `states` that are new, and delete the rows whose position is not in `positions`."""
        new = [checkpoint for checkpoint in states if self.index.get(checkpoint.ref) != checkpoint]
        if not new or store.has_staged_records:
            return
        kept = set(positions) - {checkpoint.position for checkpoint in new}
        self.index = {each.ref: each for each in (*(e for e in self.index.values() if e.position in kept), *new)}
        deletion = (
            f"DELETE FROM {TABLE} WHERE originator_id=? AND originator_version NOT IN ({','.join('?' * len(kept))})"
        )
        statements: list[tuple[object, ...]] = [(deletion, self._key, *kept)]
        for checkpoint in new:
            topic, context = msgspec.json.encode(checkpoint).decode(), self._get_context(store, checkpoint)
            row = self._key, checkpoint.position, topic, encode_state(states[checkpoint], context)
            statements.append((f"INSERT INTO {TABLE} VALUES (?,?,?,?)", *row))
        store.file.write_cache(statements)

    def _get_context(self, store: EventStore, checkpoint: Checkpoint) -> str:
        return f"{self._key} {checkpoint} {store.get_hash(checkpoint.ref.version)} {compute_fingerprint(self._classes)}"


@cache
def compute_fingerprint(classes: tuple[type, ...]) -> str:
    """Hash the code and catalogues of the top-level packages that define `classes` and their bases."""
    names = {"combatlog", *(base.__module__.partition(".")[0] for each in classes for base in each.__mro__)}
    return " ".join(map(_hash_package, sorted(names - sys.stdlib_module_names)))


@cache
def _hash_package(name: str) -> str:
    digest = sha256()
    try:
        for path in _iter_source_files(name):
            with open(path, "rb", buffering=0) as file:
                digest.update(file.read())
    except OSError, KeyError, AttributeError:  # no readable source, so no other process may reuse the checkpoints
        return os.urandom(16).hex()
    return digest.hexdigest()


def _iter_source_files(package_name: str) -> Iterator[str]:
    package = sys.modules[package_name]
    if package.__file__ or not hasattr(package, "__path__"):
        yield package.__file__ or ""
    for root in getattr(package, "__path__", ()):
        for directory, subdirectories, names in os.walk(root):
            subdirectories[:] = sorted(set(subdirectories) - {"__pycache__"})
            yield from (os.path.join(directory, name) for name in sorted(names) if name.endswith((".py", ".mo")))
