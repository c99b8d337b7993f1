"""Parse the JSON export."""

from typing import Annotated

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import asdict

from combatlog.exchange.ccfolia.messages import (
    SYSTEM,
    Message,
    build_format_error,
    convert_to_milliseconds,
    normalize_text,
    resolve_tab_id,
)
from combatlog.exchange.ccfolia.verdicts import convert_flags
from combatlog.i18n import tr

Timestamp = Annotated[float, Meta(ge=0, le=1e15)]


class _Roll(Struct):
    result: str | None = None
    secret: bool | None = None
    success: bool | None = None
    failure: bool | None = None
    critical: bool | None = None
    fumble: bool | None = None


class _Extend(Struct):
    roll: _Roll | None = None


class _Record(Struct, rename="camel"):
    text: str | None
    name: str | None = None
    type: str | None = None
    channel: str | None = None
    channel_name: str | None = None
    created_at: Timestamp | None = None
    extend: _Extend | None = None
    to: str | None = None  # the recipient of a whisper


class _Export(Struct):
    messages: list[_Record] = []


def parse_json(text: str, path: str) -> list[Message]:
    """Return no messages for JSON that is not a chat."""
    try:
        records = msgspec.json.decode(text, type=_Export, strict=False).messages
    except (msgspec.MsgspecError, RecursionError) as error:
        cause = tr("it has several JSON documents") if "trailing characters" in str(error) else error
        raise build_format_error(tr("{path} is not a CCFOLIA chat export: {cause}.", path=path, cause=cause)) from None
    return list(map(_build_message, records))


def _build_message(record: _Record) -> Message:
    roll = (record.extend and record.extend.roll) or _Roll()
    return Message(
        SYSTEM if record.type == SYSTEM else normalize_text(record.name or ""),
        normalize_text(record.text or ""),
        normalize_text(roll.result or ""),
        resolve_tab_id(record.channel or "", record.channel_name or ""),
        roll.secret,
        convert_to_milliseconds(record.created_at) if record.created_at else None,
        whispered=bool(record.to),
        verdict=convert_flags([name for name, value in asdict(roll).items() if value]),
    )
