"""Checkpoints of the timeline and the battle. A missing, stale or damaged checkpoint is ignored."""

import zlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from hashlib import sha256

import msgspec

from combatlog.errors import Refused
from combatlog.history.steps import Ref
from combatlog.history.timeline import Branch, Dispute, Timeline
from combatlog.model.state import Battle, Unit
from combatlog.storage.sqlite import LogFile

# A release whose state types have other fields computes other digests.
STATE_LAYOUT = repr([each.__struct_fields__ for each in (Timeline, Branch, Dispute, Battle, Unit)])
MAX_ENTRIES = 2**24  # a Ref is packed into the integer version column
DIGEST_SIZE = 32
TABLE = "stored_snapshots"


class CheckpointStore:
    def __init__(self, file: LogFile) -> None:
        self._file = file

    def load_timeline(self) -> Timeline | None:
        checkpoint = self._load_nearest(Timeline, Ref(self._file.read_last_version()))
        return checkpoint[1] if checkpoint else None

    def load_battle(self, at_most: Ref) -> tuple[Ref, Battle] | None:
        return self._load_nearest(Battle, at_most)

    def save_states(
        self, timeline: Timeline, battles: Iterable[tuple[Ref, Battle]], get_hash: Callable[[int], str]
    ) -> None:
        """Replace any row with the same key. `get_hash` gives the hashes of the records that the states came from."""
        states: list[tuple[Ref, Timeline | Battle]] = [(Ref(timeline.version), timeline), *battles]
        rows = [
            (
                type(state).__name__,
                _pack_ref(ref),
                encode_state(state, _build_context(type(state), ref, get_hash(ref.version))),
            )
            for ref, state in states
        ]
        self._file.write_cache([(f"REPLACE INTO {TABLE} VALUES (?,?,'',?)", *row) for row in rows])

    def _load_nearest[State](self, state_type: type[State], at_most: Ref) -> tuple[Ref, State] | None:
        condition = "originator_id=? AND originator_version<=? ORDER BY 1 DESC LIMIT 1"
        statement = f"SELECT originator_version, state FROM {TABLE} WHERE {condition}"
        with suppress(Refused, TypeError, OverflowError):
            for key, row in self._file.execute_sql(statement, state_type.__name__, _pack_ref(at_most)):
                ref = Ref(*divmod(key, MAX_ENTRIES))
                context = _build_context(state_type, ref, self._file.read_hash(ref.version))
                if (state := decode_state(row, context, state_type)) is not None:
                    return ref, state
        return None


def encode_state(state: object, context: str) -> bytes:
    """Return compressed JSON, after a digest that binds it to `context`."""
    body = zlib.compress(msgspec.json.encode(state), 1)
    return sha256(context.encode() + body).digest() + body


def decode_state[State](row: bytes, context: str, state_type: type[State]) -> State | None:
    """Return None unless `row` is intact and was encoded with the same `context`."""
    with suppress(TypeError, zlib.error, msgspec.MsgspecError):
        digest, body = row[:DIGEST_SIZE], row[DIGEST_SIZE:]
        if digest == sha256(context.encode() + body).digest():
            return msgspec.json.decode(zlib.decompress(body), type=state_type)
    return None


def _build_context(state_type: type, ref: Ref, record_hash: str) -> str:
    return f"{STATE_LAYOUT}{state_type.__name__} {record_hash} {_pack_ref(ref)}"


def _pack_ref(ref: Ref) -> int:
    return ref.version * MAX_ENTRIES + ref.entry
