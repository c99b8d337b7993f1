"""Read any CCFOLIA chat export. The format is detected from the content, not from the file name."""

import re
import zlib
from collections.abc import Iterator
from io import BytesIO
from itertools import compress, islice
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from combatlog.errors import Refused
from combatlog.exchange.ccfolia.html_parser import parse_html
from combatlog.exchange.ccfolia.json_parser import parse_json
from combatlog.exchange.ccfolia.messages import Message, build_format_error
from combatlog.exchange.files import check_size, decode_text
from combatlog.i18n import tr
from combatlog.words import normalize_name

MAX_CHAT_BYTES = 100_000_000  # of a file, and of the pages that are unpacked from a ZIP
MAX_MESSAGES = 100_000
MAX_MESSAGE_LENGTH = 100_000
MAX_TOTAL_LENGTH = 15_000_000
MAX_MARKUP = 2_500_000  # tags; a JSON object counts as five
MAX_ZIP_FILES = 1_000
ALL_TABS_NAME = re.compile(r"\[(すべて|all|전체|모두)\][^\[\]]*$")


def read_chat(data: bytes, path: str) -> list[Message]:
    check_size(len(data), MAX_CHAT_BYTES, path)
    members = list(_unpack_members(data, path)) if data.startswith(b"PK") else [(path, data)]
    # The parsers allocate memory for each tag or object, so their count is limited before parsing.
    if sum(content.count(b"<") + 5 * content.count(b"{") for _, content in members) > MAX_MARKUP:
        raise Refused(tr("{path} has more HTML tags or JSON objects than any chat within the limits.", path=path))
    files: list[list[Message]] = []
    for name, content in members:
        files.append(_read_file(content, name, MAX_MESSAGES - sum(map(len, files))))
    messages = files[0] if len(files) == 1 else _merge_by_time(_drop_duplicate_files(files))
    lengths = [len(message.text) + len(message.result or "") for message in messages]
    if max(lengths, default=0) > MAX_MESSAGE_LENGTH:
        raise Refused(
            tr("{path} has a message longer than the limit of {limit} characters.", path=path, limit=MAX_MESSAGE_LENGTH)
        )
    if sum(lengths) > MAX_TOTAL_LENGTH:
        raise Refused(
            tr("{path} has more text than the limit of {limit} characters.", path=path, limit=MAX_TOTAL_LENGTH)
        )
    if not messages:
        raise build_format_error(tr("{path} holds no CCFOLIA chat messages.", path=path))
    return messages


def _read_file(data: bytes, path: str, max_messages: int) -> list[Message]:
    text = decode_text(data, path).lstrip()
    if not text:
        return []
    messages = list(islice(parse_json(text, path) if text[0] in "{[" else parse_html(text, path), max_messages + 1))
    if len(messages) > max_messages:
        raise Refused(tr("{path} has more than the limit of {limit} messages.", path=path, limit=MAX_MESSAGES))
    return messages


def _unpack_members(data: bytes, path: str) -> Iterator[tuple[str, bytes]]:
    try:
        with ZipFile(BytesIO(data)) as archive:
            members = _select_chat_files(archive.infolist())
            if len(members) > MAX_ZIP_FILES:
                raise Refused(tr("{path} has more than the limit of {limit} files.", path=path, limit=MAX_ZIP_FILES))
            if sum(member.file_size for member in members) > MAX_CHAT_BYTES:
                size = MAX_CHAT_BYTES // 1_000_000
                raise Refused(tr("{path} unpacks to more than the limit of {size} MB.", path=path, size=size))
            for member in members:
                # Other methods are unpacked all at once, whatever size the ZIP declares.
                if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
                    raise BadZipFile(tr("its compression is not Deflate"))
                with archive.open(member) as file:
                    yield f"{path}/{member.filename}", file.read(member.file_size + 1)
    except (BadZipFile, zlib.error, EOFError, OSError, OverflowError, RuntimeError, ValueError) as error:
        raise Refused(tr("{path} cannot be unpacked: {cause}.", path=path, cause=error)) from None


def _select_chat_files(members: list[ZipInfo]) -> list[ZipInfo]:
    """Return the members to read, with numbered parts in order. The all-tabs page duplicates the per-tab pages."""
    named = {normalize_name(each.filename): each for each in members if not re.search(r"(^|/)\._", each.filename)}
    pages = [name for name in named if name.endswith((".html", ".htm"))]
    names = list(filter(ALL_TABS_NAME.search, pages)) or pages or [name for name in named if name.endswith(".json")]
    names.sort(key=lambda name: re.sub("[0-9]+", lambda digits: digits[0].zfill(12), name.rpartition(".")[0]))
    return [named[name] for name in names]


def _drop_duplicate_files(files: list[list[Message]]) -> list[list[Message]]:
    """Drop per-tab files whose messages are all in a multi-tab file, whatever that file is named."""
    files = [list(file) for file in dict.fromkeys(map(tuple, files))]
    mixed = [len({message.tab for message in file}) > 1 for file in files]
    multi_tab_messages = {message for file in compress(files, mixed) for message in file}
    return [file for file, mixes in zip(files, mixed, strict=True) if mixes or not multi_tab_messages.issuperset(file)]


def _merge_by_time(files: list[list[Message]]) -> list[Message]:
    """A message with no timestamp sorts after its predecessor. Files with none are concatenated."""
    timed: list[tuple[int, Message]] = []
    time = 0
    for file in files:
        time = next((message.time for message in file if message.time), time)
        for message in file:
            time = max(time, message.time or 0)
            timed.append((time, message))
    return [message for _, message in sorted(timed, key=lambda pair: pair[0])]
