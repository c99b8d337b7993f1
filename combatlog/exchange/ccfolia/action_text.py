"""The text of an imported action: an equivalent line that the GM can amend, with the message as a comment."""

from collections.abc import Sequence

from combatlog.i18n import tr
from combatlog.model.commands import Command, Join, MarkFight, MoveCounter, OpenSession, Post
from combatlog.model.state import ENDED, Battle, Unit
from combatlog.parser.quoting import format_unit_reference, quote_word
from combatlog.words import Vocabulary

MAX_TEXT_LENGTH = 2_000  # below the line limit; the events keep all of a longer message


def format_action_text(words: Vocabulary, commands: Sequence[Command], battle: Battle) -> str:
    """`battle` is the state after `commands`."""
    match commands[-1]:
        case Post() as post:
            return _format_post(post)
        case MoveCounter():
            change = next(each for each in commands if isinstance(each, MoveCounter))
            return _format_counter_change(
                words, change, battle.units.get(change.unit), joins=Join in map(type, commands)
            )
        case OpenSession(title=title):
            return _flatten_text(f"session {title}")
        case MarkFight(phase=phase):
            return f"{'end' if phase == ENDED else 'start'} // {tr('guessed from the changes of HP')}"
    raise TypeError(f"{commands[-1]} is not a command of an imported chat")


def _format_post(post: Post) -> str:
    message = f"{_format_tab(post.tab)}{post.speaker}: {post.text} {post.result}"
    if not post.rolls:
        return _flatten_text(f"{'note' if post.secret else 'say'} {message}")
    rolls = "; ".join(f"roll {'secret ' * post.secret}{rolled.total}" for rolled in post.rolls)
    return _flatten_text(f"{rolls} // {message}")


def _format_counter_change(words: Vocabulary, change: MoveCounter, unit: Unit | None, *, joins: bool) -> str:
    values = {"opening": f"{change.after}", "gap": f"{change.before} … {change.after}"}
    value_text = values.get(change.seen, f"{change.before} → {change.after}")
    message = f"{_format_tab(change.tab)}[ {change.name} ] {change.label} : {value_text}"
    prefix = f"{_format_command(words, change, unit, joins)} //" if unit and not change.counted else "note"
    return _flatten_text(f"{prefix} {message}")


def _format_command(words: Vocabulary, change: MoveCounter, unit: Unit, joins: bool) -> str:
    name, key, amount = format_unit_reference(words, unit), quote_word(change.key), change.after - change.before
    if joins:
        pool = f"+{key}:{change.after}" if change.is_status else f"{key}={change.after}"
        return f"{unit.side} {quote_word(unit.name)} {pool}{' secret' * unit.secret}"
    if change.is_status:
        return f"status {name} -{key}" + (f" +{key}:{change.after}" if change.after > 0 else "")
    if change.key == "hp" and change.seen != "opening":
        return f"heal {name} {amount}" if amount > 0 else f"lose {name} {-amount}"
    return f"set {name} {key}={change.after}"


def _format_tab(tab: str) -> str:
    return tab and f"({tab}) "


def _flatten_text(text: str) -> str:
    return " ".join(text[:MAX_TEXT_LENGTH].replace("\0", "").splitlines()).strip()
