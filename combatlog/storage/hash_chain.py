"""The hash chain. A row is plain JSON that holds a record and the SHA-256 of that record's bytes."""

from hashlib import sha256

import msgspec
from msgspec import Raw, Struct
from msgspec.structs import replace

from combatlog.errors import DamagedLog, Refused
from combatlog.history.steps import Record, Recorded, Ref, Rewritten
from combatlog.i18n import tr
from combatlog.model.actions import Action

STREAM_ID = "log"
LARGE_ENTRY_COUNT = 500
_PREFIX, _INFIX = b'{"hash":"', b'","record":'
_SUFFIX = ord("}")
_HASH_LENGTH = 64
_FRAME = _PREFIX + b"%b" + _INFIX
HASH_SLICE = slice(len(_PREFIX), len(_PREFIX) + _HASH_LENGTH)
BODY_SLICE = slice(HASH_SLICE.stop + len(_INFIX), -1)
_encode = msgspec.json.Encoder().encode
_decode = msgspec.json.Decoder(Record).decode
_decode_entry = msgspec.json.Decoder(Action | Ref).decode


class HashedRecord(Struct, frozen=True, gc=False):
    """A record as stored. This is the domain event that the library sees."""

    hash: str
    record: Record
    row: bytes

    @property
    def originator_id(self) -> str:
        return STREAM_ID

    @property
    def originator_version(self) -> int:
        return self.record.version


def encode_record(record: Record) -> HashedRecord:
    """Round-trip `record` first: only decoding validates it and makes the omitted defaults canonical."""
    row = bytearray(_FRAME % bytes(_HASH_LENGTH))  # built in place, since a correction's row can be tens of MB
    try:
        if isinstance(step := record.step, Rewritten) and len(step.entries) > LARGE_ENTRY_COUNT:
            _append_large_record(row, record, step)
        else:
            record = _decode(_encode(record))
            row += _encode(record)
    except (msgspec.MsgspecError, UnicodeError, OverflowError) as error:
        raise Refused(tr("That cannot be stored: {cause}", cause=error)) from None
    row.append(_SUFFIX)
    digest = sha256(memoryview(row)[BODY_SLICE]).hexdigest()
    row[HASH_SLICE] = digest.encode()
    return HashedRecord(digest, record, row.take_bytes())


def _append_large_record(row: bytearray, record: Record, step: Rewritten) -> None:
    """Round-trip the entries of `step` one at a time, to avoid a second copy of them in memory."""
    envelope = _decode(_encode(replace(record, step=replace(step, entries=()))))
    # JSON escapes NUL, so the placeholder is the only one.
    head, tail = _encode(replace(envelope, step=replace(envelope.step, entries=Raw(b"[\0]")))).split(b"\0")
    row += head
    for entry in step.entries:
        row += _encode(_decode_entry(_encode(entry))) + b","
    row[-1:] = tail


def build_row(digest: str, body: bytes) -> bytes:
    return b"".join((_FRAME % digest.encode(), body, b"}"))


def decode_record(version: int, row: bytes) -> HashedRecord:
    body = row[BODY_SLICE]
    digest = sha256(body).hexdigest()
    if not row.startswith(_FRAME % digest.encode()) or row[-1] != _SUFFIX:
        raise DamagedLog(version, tr("its hash does not match its content"))
    try:
        record = _decode(body)
    except (msgspec.MsgspecError, UnicodeError, RecursionError) as error:
        raise DamagedLog(version, str(error)) from None
    if record.version != version:
        raise DamagedLog(version, tr("it is missing or out of order"))
    return HashedRecord(digest, record, row)


def check_successor(hashed: HashedRecord, version: int, digest: str) -> None:
    """Raise DamagedLog unless `hashed` follows the record with this `version` and `digest`."""
    if hashed.record.version != version + 1:
        raise build_missing_record_error(version + 1)
    if hashed.record.previous != digest:
        raise DamagedLog(version + 1, tr("it does not reference the hash of the previous record"))


def is_continued_by(record: Record, successor: Record) -> bool:
    """Return whether both record consecutive actions of one branch. Then only `successor` affects the timeline."""
    step, next_step = record.step, successor.step
    return (
        type(step) is Recorded
        and type(next_step) is Recorded
        and next_step.below == record.version == successor.version - 1
        and next_step.parent == (record.version, 0)
        and next_step.branch == step.branch
        and next_step.action.number > step.action.number
    )


def build_missing_record_error(version: int) -> DamagedLog:
    return DamagedLog(version, tr("it is missing"))


def format_receipt(digest: str) -> str:
    """Return the first 20 digits of `digest`, in groups. They reveal nothing, not even the log's length."""
    return "-".join(digest[index : index + 4] for index in range(0, 20, 4))
