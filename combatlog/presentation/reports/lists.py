"""Reports with one entry per item: `log`, `order` and `rules`."""

from collections.abc import Iterable, Sequence

from combatlog.i18n import tr
from combatlog.presentation.text.lines import Line, make_line
from combatlog.words import COMMON_WORDS
lazy from combatlog.application.queries.actions import GmLog
lazy from combatlog.application.queries.rules import RuleEntry
lazy from combatlog.presentation.text.actions import format_story
lazy from combatlog.presentation.text.wrapping import format_table
lazy from projections.action_log import PlayerAction
lazy from projections.formatting import format_action_label
lazy from projections.turn_order import TurnOrder


def format_log(log: GmLog) -> list[Line]:
    return _format_stories(
        (format_action_label(entry.action, log.player_numbers.get(entry.action, entry.action)), entry.story)
        for entry in log.actions
    )


def format_player_log(actions: Sequence[PlayerAction]) -> list[Line]:
    return _format_stories((f"P{entry.action}", entry.story) for entry in actions)


def _format_stories(entries: Iterable[tuple[str, list[str]]]) -> list[Line]:
    lines = [*format_story(label, story) for label, story in entries]
    return lines or [make_line(tr("There are no actions to show."))]


def format_order(order: TurnOrder, width: int) -> list[Line]:
    rows: list[list[Line]] = [
        [[("", f"{entry.number:2}")], [("bold", entry.name)], [("", entry.reason)], [("dim", f"[{entry.rule}]")]]
        for entry in order.places
    ]
    return format_table(rows, width) if rows else [make_line(tr("Nobody is still to act."))]


def format_player_order(names: list[str], numbers: list[int]) -> list[Line]:
    lines = [make_line(f"{number:2}  ", ("bold", name)) for name, number in zip(names, numbers, strict=True)]
    return lines or [make_line(tr("Nobody is still to act."))]


def format_rules(entries: Sequence[RuleEntry]) -> list[Line]:
    translate = COMMON_WORDS.translate_keyword
    return [
        make_line(("bold", rule.id), " ", ("dim", f"({translate(rule.origin, 'origin')})"), " ", rule.text)
        for rule in entries
    ]
