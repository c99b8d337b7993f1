"""Read, hash and fold every record, without checkpoints."""

import os
from collections.abc import Iterator
from contextlib import closing, suppress
from hashlib import sha256
from itertools import starmap

from msgspec import Struct

from combatlog.errors import DamagedLog, Refused, UnreadableLog
from combatlog.history.action_tree import RecordStore
from combatlog.history.steps import Opened, get_entries
from combatlog.i18n import N_, tr
from combatlog.model.actions import Action
from combatlog.progress import report_progress
from combatlog.storage.errors import NotALog, translate_sqlite_error
from combatlog.storage.hash_chain import (
    BODY_SLICE,
    HashedRecord,
    build_missing_record_error,
    build_row,
    check_successor,
    decode_record,
    format_receipt,
)
from combatlog.storage.page_scan import scan_rows
from combatlog.storage.sqlite import READ_BATCH_ROWS, LogFile
from combatlog.storage.verifier import Verifier, check_dice
from combatlog.words import normalize_name
from combatlog.workers import is_worth_forking, start_workers
lazy from combatlog.storage.event_store import EventStore


class VerificationResult(Struct, omit_defaults=True):
    intact: bool
    events: int
    records: int
    rolls: int  # rolled by combatlog, and derived again
    receipt: str
    problem: str = ""
    record: int | None = None  # the first that is damaged
    receipt_record: int | None = None  # the record that matches the given receipt


class RecordReader:
    """The records of a log file, in order. If the database is corrupt, they are those that a page scan finds."""

    def __init__(self, path: str) -> None:
        self._path = path
        self._scanned_rows: dict[int, bytes] = {}

    def __iter__(self) -> Iterator[HashedRecord]:
        """After the records of a page scan, raise the error that made it necessary."""
        path, version = self._path, 0
        try:
            with closing(LogFile(path)) as self._file:
                for rows in _iter_row_batches(self._file):
                    yield from starmap(decode_record, rows.items())
                    version += len(rows)
        except DamagedLog:
            raise
        except (UnreadableLog, NotALog) as error:
            rows = self._scanned_rows = scan_rows(path) if os.path.isfile(path) else {}
            while (version := version + 1) in rows:
                yield decode_record(version, rows[version])
            if isinstance(error, NotALog) and version > 1:
                raise translate_sqlite_error(path, tr("its header has been overwritten")) from None
            raise

    def read_row(self, version: int) -> bytes:
        """Read again a row that the running iteration has passed."""
        return (self._scanned_rows or self._file.read_rows(version - 1, version))[version]


def verify_file(path: str, code: str | None = None) -> VerificationResult:
    """Verify the log at `path`. The dice of a large one are checked on another core, where that starts quickly."""
    if is_worth_forking(path):
        with start_workers(_check_all_dice) as submit:
            dice_result = submit(path)
            result = verify_records(RecordReader(path), code, checks_dice=False)
            receipt, result.rolls = dice_result.result()
            if result.intact and receipt == result.receipt:
                return result
    return verify_records(RecordReader(path), code)  # one pass finds the first problem of any kind


def _check_all_dice(path: str) -> tuple[str, int]:
    """Return the receipt of the records that were read, which is empty after a problem, and the number of rolls."""
    secret, digest, roll_count = "", "", 0
    with suppress(Refused):
        for hashed in RecordReader(path):
            step, digest = hashed.record.step, hashed.hash
            secret = step.secret if type(step) is Opened else secret
            for entry in get_entries(step):
                if type(entry) is Action:
                    roll_count += check_dice(secret, entry, hashed.record.version)
        return format_receipt(digest), roll_count
    return "", 0


def verify_records(records: RecordReader, code: str | None = None, *, checks_dice: bool = True) -> VerificationResult:
    verifier = Verifier(records.read_row, checks_dice=checks_dice)
    expected_prefix = _parse_receipt(code) if code is not None else None
    problem, damaged_version, found = "", None, None
    try:
        for hashed in records:
            verifier.verify_record(hashed)
            if expected_prefix and hashed.hash.startswith(expected_prefix):
                found = hashed.record.version
        if not verifier.timeline.version:
            raise build_missing_record_error(1)
    except UnreadableLog as error:
        problem, damaged_version = error.message, verifier.timeline.version + 1
    if expected_prefix and not found and not problem:
        problem = tr(
            "No record matches the receipt: the log has been cut short or rebuilt, or the receipt is another log's."
        )
    timeline = verifier.timeline
    return VerificationResult(
        not problem,
        verifier.events,
        timeline.version,
        verifier.rolls,
        format_receipt(timeline.hash),
        problem,
        damaged_version,
        found,
    )


def require_intact_log(path: str) -> VerificationResult:
    """Verify the log at `path`, and raise UnreadableLog if it is damaged."""
    result = verify_file(path)
    if not result.intact:
        raise UnreadableLog(result.problem)
    return result


def check_hash_chain(store: RecordStore) -> None:
    """Raise DamagedLog unless each stored row has its own hash and that of the previous row. No row is decoded."""
    assert isinstance(store, EventStore)
    previous_hash = ""
    for version, row in (*rows.items() for rows in _iter_row_batches(store.file)):
        digest = sha256(body := row[BODY_SLICE]).hexdigest()
        if row != build_row(digest, body) or previous_hash.encode() not in body[:200]:
            check_successor(decode_record(version, row), version - 1, previous_hash)
        previous_hash = digest


def _iter_row_batches(file: LogFile) -> Iterator[dict[int, bytes]]:
    """Yield consecutive rows by version, up to the first missing one, for which DamagedLog is raised."""
    last_version = file.read_last_version()
    for after in range(0, last_version, READ_BATCH_ROWS):
        versions = range(after + 1, min(after + READ_BATCH_ROWS, last_version) + 1)
        rows = file.read_rows(after, versions[-1])
        if list(rows) != list(versions):
            missing = next((version for version in versions if version not in rows), versions.stop)
            yield {version: rows[version] for version in range(versions.start, missing)}
            raise build_missing_record_error(missing)
        yield rows
        report_progress(N_("Verifying"), versions[-1], last_version)


def _parse_receipt(code: str) -> str:
    digits = "".join(character for character in normalize_name(code) if character not in "- ー\t\n")
    if len(digits) != 20 or digits.strip("0123456789abcdef"):
        raise Refused(
            tr("{code} is not a receipt.", code=code),
            hint=tr("A receipt looks like {example}.", example=format_receipt("3fa9" * 5)),
        )
    return digits
