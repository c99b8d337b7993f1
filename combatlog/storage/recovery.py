"""Collect every record of a damaged log whose hash proves it intact."""

from contextlib import closing, suppress
from hashlib import sha256
from os.path import getsize, isfile

from msgspec import Struct

from combatlog.errors import DamagedLog, UnreadableLog
from combatlog.storage.errors import NotALog
from combatlog.storage.hash_chain import BODY_SLICE, HASH_SLICE, HashedRecord, build_row, decode_record
from combatlog.storage.page_scan import ROW_START, scan_rows
from combatlog.storage.sqlite import LogFile

MIN_ROW_BYTES = 100
MAX_REPAIR_BYTES = 16_384  # the search for a flipped bit is quadratic in the size of the row
MAX_REPAIR_ATTEMPTS = 16


class RecoveredRecords(Struct):
    intact: dict[int, HashedRecord] = {}  # by version
    damaged: dict[int, bytes] = {}  # the rows of the other versions, where they were found
    repaired: list[int] = []
    is_file_corrupt: bool = False  # if so, later records may be missing without a trace

    @property
    def last_version(self) -> int:
        last_intact = max(self.intact, default=0)
        return max([last_intact, *(each for each in self.damaged if each <= last_intact + len(self.damaged))])


def recover_records(path: str) -> RecoveredRecords:
    recovered = RecoveredRecords()
    rows = _read_all_rows(path, recovered)
    max_version = getsize(path) // MIN_ROW_BYTES + 100_000
    for key, row in rows:
        version = int(found[1]) if (found := ROW_START.match(row)) else key
        try:
            if 0 < version < max_version:
                recovered.intact[version] = decode_record(version, row)
        except DamagedLog:
            recovered.damaged[key] = row
    for version, hashed in list(recovered.intact.items()):
        if (successor := recovered.intact.get(version + 1)) and successor.record.previous != hashed.hash:
            recovered.damaged[version] = recovered.intact.pop(version).row  # edited, and hashed again
    for version in sorted(recovered.damaged.keys() - recovered.intact.keys(), reverse=True)[-MAX_REPAIR_ATTEMPTS:]:
        row, successor = recovered.damaged[version], recovered.intact.get(version + 1)
        expected_hash = successor.record.previous if successor else row[HASH_SLICE].decode("latin-1")
        with suppress(DamagedLog):
            if body := _repair_body(row[BODY_SLICE], expected_hash):
                recovered.intact[version] = decode_record(version, build_row(expected_hash, body))
                recovered.repaired.insert(0, version)
    return recovered


def _read_all_rows(path: str, recovered: RecoveredRecords) -> list[tuple[int, bytes]]:
    """Return (version, row) pairs through SQLite or, if it rejects the file, from a scan of the pages."""
    try:
        with closing(LogFile(path)) as file:
            return [(key, row) for key, row in file.read_table() if type(key) is int]
    except UnreadableLog, NotALog:
        if not (rows := scan_rows(path) if isfile(path) else {}):
            raise
        recovered.is_file_corrupt = True
        return list(rows.items())


def _repair_body(body: bytes, expected_hash: str) -> bytes | None:
    """Return the bytes that have `expected_hash` and differ from `body` in at most one bit, if there are any."""
    if sha256(body).hexdigest() == expected_hash:
        return body
    prefix_hash = sha256()
    for index, byte in enumerate(body if len(body) <= MAX_REPAIR_BYTES else b""):
        for bit in range(8):
            candidate_hash, suffix = prefix_hash.copy(), bytes([byte ^ 1 << bit]) + body[index + 1 :]
            candidate_hash.update(suffix)
            if candidate_hash.hexdigest() == expected_hash:
                return body[:index] + suffix
        prefix_hash.update(bytes([byte]))
    return None
