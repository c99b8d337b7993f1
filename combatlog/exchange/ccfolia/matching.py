"""Find the messages of an export that the log already has. They have no ids, so each tab is aligned by order."""

from collections.abc import Hashable, Mapping, Sequence
from difflib import SequenceMatcher

from combatlog.exchange.ccfolia.classification import parse_counter_change
from combatlog.exchange.ccfolia.messages import SYSTEM, convert_to_milliseconds
from combatlog.model.commands import ImportedCommand, MoveCounter, Post

MIN_SHARED_MESSAGES = 3  # distinct messages in common, for exports that start with different messages


def match_export(
    chats: Mapping[int, Sequence[ImportedCommand]], export: Sequence[ImportedCommand]
) -> tuple[int | None, set[int]]:
    """Return the id of the chat that `export` continues, if any, and the indexes of its known messages."""
    found = {chat: _find_shared(known, export) for chat, known in chats.items()}
    chat = max(found, key=lambda chat: len(found[chat]), default=None)
    return (chat, found[chat]) if chat is not None and found[chat] else (None, set())


def _find_shared(known: Sequence[ImportedCommand], export: Sequence[ImportedCommand]) -> set[int]:
    """Return no indexes for another chat, which may share a greeting or a roll by chance."""
    known = [each for each in known if isinstance(each, Post) or each.seen == "change"]
    old_keys, new_keys = _build_keys(known, export)
    old_tabs, new_tabs = _group_by_tab(known), _group_by_tab(export)
    shared, differing, start_together = set[int](), 0, False
    for tab in old_tabs.keys() & new_tabs.keys():
        old, new = [old_keys[index] for index in old_tabs[tab]], [new_keys[index] for index in new_tabs[tab]]
        start_together |= old[0] == new[0]
        old_end = new_end = 0
        for old_start, new_start, size in _find_common_runs(old, new):
            # Either export may start earlier or end later than the other; only in between must they agree.
            differing += (max if old_end else min)(old_start - old_end, new_start - new_end)
            shared.update(new_tabs[tab][new_start : new_start + size])
            old_end, new_end = old_start + size, new_start + size
        differing += min(len(old) - old_end, len(new) - new_end)
    is_significant = start_together or len({new_keys[index] for index in shared}) >= MIN_SHARED_MESSAGES
    return shared if is_significant and len(shared) >= 2 * differing else set()


def _build_keys(
    known: Sequence[ImportedCommand], export: Sequence[ImportedCommand]
) -> tuple[list[Hashable], list[Hashable]]:
    """Return comparison keys. Where both sides have timestamps, those identify a message, not its text."""
    old, new = list(map(_get_key, known)), list(map(_get_key, export))
    timed: dict[tuple[str, int] | None, list[Hashable]] = {}
    for key, each in zip(old, known, strict=True):
        timed.setdefault(_get_timestamp(each), []).append(key)
    known_keys = set(old)
    untimed = set(timed.get(None, ()))
    for index, timestamp in enumerate(map(_get_timestamp, export)):
        if timestamp and new[index] not in untimed:
            speaker, second = timestamp  # another export may have rounded it the other way
            if not any((speaker, second + offset) in timed for offset in (0, -1, 1)):
                new[index] = timestamp
            elif new[index] not in known_keys:
                new[index] = timed.get(timestamp, [new[index]])[0]
    return old, new


def _get_key(message: ImportedCommand) -> Hashable:
    """The key omits a roll's typed text, which can be edited. It is the same for any release's classification."""
    if isinstance(message, MoveCounter):
        return message.name, message.label, message.before, message.after
    if change := parse_counter_change(message.text):
        return _get_key(change)
    words = f"{message.text} {message.result}".split()
    first_arrow = next((index for index, word in enumerate(words) if word in ("＞", "→", ">")), 0)
    return message.speaker, "".join(words[max(0, first_arrow - 1) :])


def _get_timestamp(message: ImportedCommand) -> tuple[str, int] | None:
    """Return the speaker and the time in seconds. The newer HTML gives no time for system messages."""
    if isinstance(message, Post) and message.time and message.speaker != SYSTEM:
        return message.speaker, convert_to_milliseconds(message.time) // 1000
    return None


def _group_by_tab(chat: Sequence[ImportedCommand]) -> dict[str, list[int]]:
    tabs: dict[str, list[int]] = {}
    for index, message in enumerate(chat):
        tabs.setdefault(message.tab, []).append(index)
    return tabs


def _find_common_runs(old: list[Hashable], new: list[Hashable]) -> list[tuple[int, int, int]]:
    """Return each common run as (start in `old`, start in `new`, length)."""
    prefix_length = next(
        (index for index, pair in enumerate(zip(old, new, strict=False)) if pair[0] != pair[1]), min(len(old), len(new))
    )
    blocks = SequenceMatcher(None, old[prefix_length:], new[prefix_length:]).get_matching_blocks()
    runs = [
        (0, 0, prefix_length),
        *((prefix_length + block.a, prefix_length + block.b, block.size) for block in blocks),
    ]
    return [run for run in runs if run[2]]
