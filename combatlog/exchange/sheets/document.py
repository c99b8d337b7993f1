"""Parse a sheet file into tables and lists, and attach a location to each refusal."""

import json
import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from combatlog import limits
from combatlog.errors import Refused
from combatlog.exchange.files import SQLITE_MAGIC, check_size, decode_text, read_bytes
from combatlog.i18n import tr

MAX_JSON_BYTES = 5_000_000
MAX_TOML_BYTES = 1_000_000
MAX_VALUES = 200_000
JSON_PREFIX = re.compile(r"\s*(?:\{|\[\s*[{\]])")
JSONP_CALL = re.compile(r"\s*[\w$.]{1,100}\s*\((?=\s*[{\[])")
# tomllib needs quadratic time and memory for a dotted key, so a deep one is refused before it is parsed.
DEEP_KEY = re.compile(
    r"""(?:^|[{,\[])[ \t]*+(?:(?:[\w-]++|"(?:[^"\n\\]|\\.)*+"|'[^'\n]*+')[ \t]*+\.[ \t]*+)"""
    f"{{{limits.MAX_NESTING_DEPTH}}}",
    re.MULTILINE | re.ASCII,
)


class LocatedRefusal(Refused):
    """A refusal with the path of keys and indexes to the invalid value."""

    steps: tuple[str | int, ...] = ()
    labels: tuple[str, ...] = ()


@contextmanager
def locate_errors(step: str | int, label: str = "") -> Iterator[None]:
    """Prepend `step` (a key or index), displayed as `label`, to the path of any refusal."""
    try:
        yield
    except Refused as refusal:
        located = refusal if isinstance(refusal, LocatedRefusal) else LocatedRefusal(refusal.message, hint=refusal.hint)
        located.steps = (step, *located.steps)
        located.labels = (
            (label or (step if isinstance(step, str) else f"#{step + 1}"))[: limits.MAX_NAME_LENGTH],
            *located.labels,
        )
        raise located from None


class Document(Struct):
    path: str
    text: str
    is_json: bool
    data: Any
    is_on_disk: bool = False

    @contextmanager
    def format_errors(self) -> Iterator[None]:
        """Prefix any refusal with its location, such as `party.toml:12: pc > Aki > armr:`."""
        try:
            yield
        except LocatedRefusal as refusal:
            line = None if self.is_json else _find_line_number(self.text, refusal.steps)
            location = f"{self.path}:{line}" if line else self.path
            raise Refused(f"{location}: {' > '.join(refusal.labels)}: {refusal.message}", hint=refusal.hint) from None
        except Refused as refusal:
            raise Refused(f"{self.path}: {refusal.message}", hint=refusal.hint) from None


def read_document(path: str) -> Document:
    return replace(parse_document(read_bytes(path, _get_size_limit(path)), path), is_on_disk=True)


def parse_document(content: bytes, path: str) -> Document:
    """Parse `content` as JSON, JSONP or TOML. `path` gives the extension, and the location in messages."""
    check_size(len(content), _get_size_limit(path), path)
    if content.startswith(SQLITE_MAGIC):
        hint = tr("To see a unit in it: {command}", command='combatlog do LOG "sheet Aki"')
        raise Refused(tr("{path} is a log, not a sheet file.", path=path), hint=hint)
    text = decode_text(content, path)
    if text.lstrip().startswith("<"):
        raise Refused(
            tr("{path} is XML or HTML, which is not a sheet format.", path=path),
            hint=tr("The formats are TOML, the official Log Horizon JSON, and a CCFOLIA clipboard character."),
        )
    if call := JSONP_CALL.match(text):
        text = "\n" * call[0].count("\n") + text[call.end() :].rstrip().removesuffix(";").rstrip().removesuffix(")")
    is_json = path.lower().endswith(".json") or bool(JSON_PREFIX.match(text))
    if not text.strip():
        raise Refused(tr("{path} is empty.", path=path))
    nesting_error = Refused(tr("{path} is nested more than {limit} deep.", path=path, limit=limits.MAX_NESTING_DEPTH))
    if not is_json:
        check_size(len(text), MAX_TOML_BYTES, path)
        if DEEP_KEY.search(text):
            raise nesting_error
    try:
        data = json.loads(text) if is_json else tomllib.loads(text)
    except RecursionError:
        raise nesting_error from None
    except ValueError as error:
        raise _build_syntax_error(path, text, is_json, str(error)) from None
    sizes = [sum(map(len, level)) for level in iter_levels(data)]
    if len(sizes) > limits.MAX_NESTING_DEPTH:
        raise nesting_error
    if sum(sizes) > MAX_VALUES:
        raise Refused(tr("{path} holds more than {limit} values.", path=path, limit=MAX_VALUES))
    return Document(path, text, is_json, data)


def iter_levels(data: object) -> Iterator[list[dict[str, Any] | list[Any]]]:
    """Yield the tables and lists at each nesting depth."""
    found = [data]
    while level := [each for each in found if isinstance(each, dict | list)]:
        yield level
        found = [inner for each in level for inner in (each.values() if isinstance(each, dict) else each)]


def _get_size_limit(path: str) -> int:
    return MAX_TOML_BYTES if path.lower().endswith(".toml") else MAX_JSON_BYTES


def _build_syntax_error(path: str, text: str, is_json: bool, cause: str) -> Refused:
    found = re.search(r"line (\d+)", cause)
    line = text.split("\n")[int(found[1]) - 1].strip(" \t") if found else ""
    hints = [tr("The line is: {line}", line=line)] if 0 < len(line) <= 80 else []
    if re.search("[“”‘’＂＝\u3000\xa0]", line) and not is_json:
        hints.insert(0, tr("TOML needs straight quotes, and a plain half-width = and spaces."))
    elif "=" in line and not is_json and "overwrite" not in cause:
        hints.insert(0, tr('Text, dice, and keys in Japanese or Korean go in quotes: "威力" = "2d6+3".'))
    message = tr("{path} is not valid {format}: {cause}.", path=path, format="JSON" if is_json else "TOML", cause=cause)
    return Refused(message, hint=" ".join(hints))


def _find_line_number(text: str, steps: tuple[str | int, ...]) -> int | None:
    """tomllib keeps no positions, so suffix each occurrence of the last key with its line number and reparse."""
    while steps and isinstance(steps[-1], int):
        steps = steps[:-1]
    if not steps or not steps[-1]:
        return None
    key = re.escape(str(steps[-1]))
    key_pattern = re.compile(rf"""(?<![\w-]){key}(?=["']?\s*[=.\]])""")
    marked_lines = (key_pattern.sub(rf"\g<0>-line{number}", line) for number, line in enumerate(text.split("\n"), 1))
    try:
        table: Any = tomllib.loads("\n".join(marked_lines))
        for step in steps[:-1]:
            table = table[step]
        return min(int(found[1]) for each in table if (found := re.fullmatch(rf"{key}-line(\d+)", each)))
    except ValueError, LookupError, TypeError:
        return None
