"""Read a user's file, up to a size limit."""

lazy import webencodings

from combatlog.errors import Refused
from combatlog.i18n import tr

SQLITE_MAGIC = b"SQLite format 3\0"  # the first bytes of a log
CHUNK_SIZE = 2**20


def read_bytes(path: str, limit: int) -> bytes:
    try:
        with open(path, "rb") as file:
            data = file.read(limit + 1)
    except FileNotFoundError:
        raise Refused(tr("There is no file {path}.", path=path)) from None
    except OSError as error:
        raise Refused(tr("{path} cannot be read: {cause}.", path=path, cause=error.strerror)) from None
    check_size(len(data), limit, path)
    return data


def check_size(size: int, limit: int, path: str) -> None:
    if size > limit:
        raise Refused(tr("{path} is larger than the limit of {size} MB.", path=path, size=limit // 1_000_000))


def decode_text(data: bytes, path: str) -> str:
    """Decode UTF-8, or UTF-16 with a BOM, and normalize the line endings."""
    try:
        text: str = webencodings.decode(data, "utf-8", "strict")[0]
    except UnicodeDecodeError as error:
        raise _build_encoding_error(path, error.object.count(b"\n", 0, error.start)) from None
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if "\0" in text:
        raise _build_encoding_error(path, text.count("\n", 0, text.index("\0")))
    return text


def transcode_to_utf8(data: bytes, path: str) -> bytes:
    """Return `data` as UTF-8 with no BOM. Invalid UTF-8 is passed through, for the caller to report in context."""
    chunks = (data[start : start + CHUNK_SIZE] for start in range(0, len(data), CHUNK_SIZE))
    try:
        texts = webencodings.iter_decode(chunks, "utf-8", "surrogateescape")[0]
        result = b"".join(text.encode(errors="surrogateescape") for text in texts)
    except UnicodeError:
        raise _build_encoding_error(path, 0) from None
    return data if result == data else result  # avoids keeping a second copy


def read_text(path: str, limit: int) -> str:
    return decode_text(read_bytes(path, limit), path)


def _build_encoding_error(path: str, lines_before: int) -> Refused:
    message = tr("{path}:{line}: this is not UTF-8 text.", path=path, line=lines_before + 1)
    return Refused(message, hint=tr("Save the file with the encoding UTF-8."))
