"""The chat message type that all export parsers produce."""

from unicodedata import normalize

from msgspec import Struct

from combatlog.errors import Refused
from combatlog.exchange.ccfolia.verdicts import Verdict
from combatlog.i18n import tr
from combatlog.words import normalize_name

SYSTEM = "system"
NAMELESS = "?"
# The default tabs are named by id in some exports, and in the exporter's language in others.
TABS = {
    **dict.fromkeys(("main", "メイン", "메인", "主頻道", "主频道"), ""),
    **dict.fromkeys(("info", "情報", "정보"), "info"),
    **dict.fromkeys(("other", "雑談", "잡담"), "other"),
}


class Message(Struct, frozen=True, gc=False):
    speaker: str
    text: str
    result: str | None = None  # the dice bot's output; None if the export includes it in `text`
    tab: str = ""  # empty for the main tab
    secret: bool | None = None  # None if the export has no such flag
    time: int | None = None  # in milliseconds since 1970
    early: bool = False  # from an early export, in which users post their own counter changes
    whispered: bool = False
    verdict: Verdict | None = None  # the export's own flags, if it sets any


def build_format_error(message: str) -> Refused:
    return Refused(
        message, hint=tr("`import` reads a chat's HTML, JSON or ZIP export, or the JSONL of `combatlog export`.")
    )


def convert_to_milliseconds(timestamp: float) -> int:
    """Exports give seconds or milliseconds. 10¹¹ seconds is the year 5138, and 10¹¹ milliseconds is 1973."""
    return round(timestamp * 1000 if timestamp < 1e11 else timestamp)


def normalize_text(text: str) -> str:
    """Normalize Unicode composition, no-break spaces and line endings."""
    return normalize("NFC", text).replace("\xa0", " ").replace("\r\n", "\n").strip()


def resolve_tab_name(name: str) -> str:
    name = normalize_text(name)
    name = name[1:-1].strip() if normalize_name(name[:1] + name[-1:]) == "[]" else name
    return TABS.get(normalize_name(name), name or NAMELESS)


def resolve_tab_id(channel: str, name: str) -> str:
    """The id decides: a private tab that somebody called "main" is not the main tab."""
    if not (channel := normalize_text(channel)):
        return resolve_tab_name(name) if name else ""
    return (
        resolve_tab_name(channel) if normalize_name(channel) in TABS else (name and resolve_tab_name(name)) or channel
    )
