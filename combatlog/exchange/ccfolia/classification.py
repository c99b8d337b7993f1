"""Classify each message as talk, dice or a counter change, and as public or hidden."""

import re
from collections.abc import Iterator, Sequence
from math import ceil

from msgspec import Struct
from msgspec.structs import replace

from combatlog.errors import Refused, suggest_close_match
from combatlog.exchange.ccfolia.dice import read_rolls
from combatlog.exchange.ccfolia.messages import NAMELESS, SYSTEM, TABS, Message, resolve_tab_name
from combatlog.exchange.ccfolia.results import Secrecy, detect_secrecy, may_hide_result, split_result
from combatlog.i18n import tr
from combatlog.model.commands import ImportedCommand, MoveCounter, Post
from combatlog.words import normalize_name

_VALUE = r"[+-]?\d{1,9}(?:\.\d{1,20})?"
# A name may hold brackets, so its group is greedy. A counter that was blank has no old value.
CHANGE = re.compile(rf"\[ (.{{0,200}}) \] (.{{0,200}}?) : (?:({_VALUE})|NaN|null|undefined|) ?→ ({_VALUE})")
UNOPENED_DICE = re.compile(r"(?i)(シークレットダイス|시크릿 ?다이스|secret ?dice)( \?\?\?)?")
MAX_REPEAT_DISTANCE = 10  # messages between a change and its second posting


class ImportOptions(Struct, frozen=True):
    tabs: tuple[str, ...] = ()  # that players see, besides the main tab
    secret_rolls: bool = False  # whether players see them
    pcs: tuple[str, ...] = ()
    hp_labels: tuple[str, ...] = ()


class ClassifiedChat(Struct):
    commands: list[ImportedCommand] = []  # one for each message, with no chat id, unit id or counter key yet
    doubtful: list[int] = []  # the indexes of the messages that are hidden only because they may be secret dice
    rounded_count: int = 0  # changes to a value with a fraction


def classify_messages(messages: Sequence[Message], options: ImportOptions) -> ClassifiedChat:
    chat, shown_tabs = ClassifiedChat(), {"", *_resolve_shown_tabs(messages, options.tabs)}
    # Any user can type a change message, so if the system posts any, only the system's count.
    reporters = [message.speaker for message in messages if CHANGE.fullmatch(message.text)]
    accepts_any_speaker = SYSTEM not in reporters and len(reporters) > 1
    last_changes: dict[tuple[str, str], tuple[int, str]] = {}  # the index and text of each counter's latest
    for index, message in enumerate(messages):
        hidden = message.whispered or normalize_name(message.tab) not in shown_tabs
        may_be_change = accepts_any_speaker or message.early or message.speaker == SYSTEM
        if may_be_change and (change := parse_counter_change(message.text)):
            last_index, last_text = last_changes.get((change.name, change.label), (0, ""))
            last_changes[change.name, change.label] = index, message.text
            is_repeat = last_text == message.text and index - last_index <= MAX_REPEAT_DISTANCE
            chat.rounded_count += bool(float(message.text.rpartition("→")[2]) % 1)
            chat.commands.append(replace(change, counted="repeat" if is_repeat else "", tab=message.tab, secret=hidden))
            continue
        text, result = split_result(message.text) if message.result is None else (message.text, message.result)
        secrecy = "open" if options.secret_rolls else _detect_message_secrecy(message, text, result)
        if secrecy == "doubtful" and not hidden:
            chat.doubtful.append(index)
        rolls, speaker = read_rolls(text, result, message.verdict) if result else (), _clean_name(message.speaker)
        chat.commands.append(
            Post(0, speaker, text, result, rolls, message.tab, hidden or secrecy != "open", message.time)
        )
    return chat


def parse_counter_change(text: str) -> MoveCounter | None:
    """Values are rounded up, so that a unit with 0.5 HP is not down."""
    if not (found := CHANGE.fullmatch(text)):
        return None
    before, after = ceil(float(found[3] or found[4])), ceil(float(found[4]))
    return MoveCounter(0, _clean_name(found[1]), _clean_name(found[2]), before, after, "", "")


def looks_like_change(post: Post) -> bool:
    return post.text.startswith("[ ") and " → " in post.text and not post.result


def is_unopened_dice(post: Post) -> bool:
    return bool(UNOPENED_DICE.fullmatch(post.text)) and not post.result


def _resolve_shown_tabs(messages: Sequence[Message], names: Sequence[str]) -> Iterator[str]:
    tabs = {*TABS.values(), *(message.tab for message in messages)}
    for name in names:
        if (key := normalize_name(resolve_tab_name(name))) not in map(normalize_name, tabs):
            raise Refused(tr("The chat has no tab called {name}.", name=name), hint=suggest_close_match(name, tabs))
        yield key


def _detect_message_secrecy(message: Message, text: str, result: str) -> Secrecy:
    if message.secret is not None:
        return "secret" if message.secret else "open"
    if result:
        return detect_secrecy(text, result)
    if UNOPENED_DICE.fullmatch(text):
        return "secret"
    return "doubtful" if message.result is None and message.speaker != SYSTEM and may_hide_result(text) else "open"


def _clean_name(name: str) -> str:
    return re.sub(r"\s{2,}", " ", name.strip()) or NAMELESS
