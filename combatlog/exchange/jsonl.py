"""The whole log as JSON Lines: a header, then the stored rows as they are."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct
lazy import webencodings

from combatlog.engine.registry import load_ruleset
from combatlog.errors import DamagedLog, Refused
from combatlog.exchange.files import check_size, decode_text, transcode_to_utf8
from combatlog.history.steps import FORMAT, Record
from combatlog.i18n import N_, tr
from combatlog.progress import track_progress
from combatlog.storage.errors import build_newer_format_error
from combatlog.storage.hash_chain import (
    HashedRecord,
    build_missing_record_error,
    decode_record,
    format_receipt,
)
from combatlog.storage.integrity import RecordReader
from combatlog.storage.verifier import Verifier

MAX_EXPORT_BYTES = 200_000_000
# Also matches a row or a displaced header, so that a damaged export gets this reader's error.
_EXPORT_START = re.compile(rb'(?s)\s*+(?:\{\s*"(?:combatlog|hash)"|.{0,200}"combatlog": ?"export")')
_LINE = re.compile(rb"([^\r\n]*)(?:\r\n?|\n|\Z)")
_DECODE_ERRORS = (msgspec.MsgspecError, UnicodeError, RecursionError)


class Header(Struct, forbid_unknown_fields=True):
    """The first line. Its count and receipt reveal a file that was truncated at a line boundary."""

    combatlog: Literal["export"]
    format: Annotated[int, Meta(ge=1)]
    records: Annotated[int, Meta(ge=1)]
    receipt: str


class Row(Struct, forbid_unknown_fields=True):
    """Every other line: one step, and the SHA-256 of the bytes of `record`."""

    hash: Annotated[str, Meta(pattern="^[0-9a-f]{64}$")]
    record: Record


class _Format(Struct):
    """The only header field that every format has."""

    format: int


def build_schema() -> dict[str, Any]:
    """Return the JSON Schema of one line."""
    lines, definitions = msgspec.json.schema_components([Header, Row])
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "One line of a combatlog export",
        "oneOf": list(lines),
        "$defs": definitions,
    }


def export_jsonl(log: str) -> list[bytes]:
    """Return the lines of the export. The log is verified too, so that they can be imported."""
    records, rows = RecordReader(log), []
    verifier = Verifier(records.read_row)
    for hashed in records:
        verifier.verify_record(hashed)
        rows.append(hashed.row + b"\n")
    if not rows:
        raise build_missing_record_error(1)
    header = Header("export", FORMAT, len(rows), format_receipt(verifier.timeline.hash))
    return [msgspec.json.encode(header) + b"\n", *rows]


def is_export(data: bytes) -> bool:
    return bool(_EXPORT_START.match(webencodings.decode(data[: 2**16], "utf-8")[0].encode()))


def parse_jsonl(data: bytes, source: str) -> list[bytes]:
    """Return the verified rows of the export `data`, which was read from the path `source`."""
    check_size(len(data), MAX_EXPORT_BYTES, source)
    lines = _iter_lines(transcode_to_utf8(data, source))
    number, text = next(lines, (1, b""))
    header = _parse_header(text, source, number)
    rows: list[bytes] = []
    verifier = Verifier(lambda version: rows[version - 1])
    for number, text in track_progress(lines, N_("Importing"), header.records):
        if len(rows) == header.records:
            raise _build_line_error(source, number, tr("The export has ended, and there is more text."))
        try:
            verifier.verify_record(hashed := _parse_row(len(rows) + 1, text))
        except DamagedLog as error:
            if _is_truncated(text) and not next(lines, None):
                raise _build_truncation_error(source, number, len(rows), header) from None
            decode_text(b"\n" * (number - 1) + text, source)  # raises, if another encoding is the cause
            raise _build_line_error(source, number, error.message) from None
        rows.append(hashed.row)
    if len(rows) < header.records:
        raise _build_truncation_error(source, number, len(rows), header)
    if format_receipt(verifier.timeline.hash) != header.receipt:
        raise _build_line_error(source, number, tr("The last record does not match the receipt in the first line."))
    load_ruleset(verifier.timeline.rules)
    return rows


def _iter_lines(data: bytes) -> Iterator[tuple[int, bytes]]:
    """Yield the non-blank lines with their numbers, as bytes, which are what a row's hash covers."""
    for number, found in enumerate(_LINE.finditer(data), 1):
        if text := found[1].strip():
            yield number, text


def _parse_header(text: bytes, source: str, number: int) -> Header:
    try:
        if (format := msgspec.json.decode(text, type=_Format).format) > FORMAT:
            raise build_newer_format_error(source, format)
        return msgspec.json.decode(text, type=Header)
    except _DECODE_ERRORS as error:
        raise _build_line_error(source, number, tr("The header is missing or damaged: {cause}.", cause=error)) from None


def _parse_row(version: int, text: bytes) -> HashedRecord:
    with suppress(DamagedLog):
        return decode_record(version, text)
    # A JSON tool may have changed the spacing, the escapes or the order of keys. Re-encoding restores the hashed bytes.
    for row_type in (Any, Row):
        with suppress(*_DECODE_ERRORS, DamagedLog):
            return decode_record(version, msgspec.json.encode(msgspec.json.decode(text, type=row_type)))
    return decode_record(version, text)


def _is_truncated(text: bytes) -> bool:
    try:
        msgspec.json.decode(text, type=msgspec.Raw)
    except _DECODE_ERRORS as error:
        return "truncated" in str(error) or not text.endswith(b"}")
    return False


def _build_truncation_error(source: str, number: int, read_count: int, header: Header) -> Refused:
    return _build_line_error(
        source, number, tr("The file is cut off after {count} of {all} records.", count=read_count, all=header.records)
    )


def _build_line_error(source: str, number: int, cause: str) -> Refused:
    return Refused(f"{source}:{number}: {cause}", hint=tr("Nothing was written. Export the log again."))
