"""Parsing of the argument words that several queries share."""

from collections.abc import Sequence
from typing import Any
from unicodedata import normalize

from combatlog.application.line_reader import resolve_action_number
from combatlog.engine.ruleset import RuleSet
from combatlog.errors import Refused, suggest_close_match
from combatlog.history.branch_view import BranchView
from combatlog.i18n import tr
from combatlog.parser.literals import parse_action_number, parse_integer
from combatlog.parser.scanner import Token
from combatlog.words import format_example_hint
lazy from combatlog.application.usage import FILTER_KEYS
lazy from projections.filters import LAST, Filter, Selection, select_actions, select_player_actions


def limit_arguments(max_count: int, arguments: Sequence[str]) -> None:
    if len(arguments) > max_count:
        raise Refused(tr("{word} is not expected here.", word=arguments[max_count]))


def parse_number_argument(argument: str) -> int:
    return parse_action_number(Token(normalize("NFKC", argument), 0))


def select_view(view: BranchView, arguments: Sequence[str]) -> BranchView:
    """Return `view` truncated after the action in `arguments`, as in `state #9`, or unchanged if there is none."""
    limit_arguments(1, arguments)
    return view.at_action(resolve_action_number(view, arguments[0])) if arguments else view


def parse_scope(
    view: BranchView, arguments: Sequence[str], *, for_players: bool = False
) -> tuple[BranchView, Selection | None]:
    """Parse filters and, for the GM, an action to stop at. The selection is None if there is no filter."""
    filter, other_arguments = parse_filter(view.rules, arguments)
    limit_arguments(0 if for_players else 1, other_arguments)
    view = select_view(view, other_arguments)
    if filter is None:
        return view, None
    return view, (select_player_actions if for_players else select_actions)(view, filter)


def parse_filter(rules: RuleSet, arguments: Sequence[str]) -> tuple[Filter | None, list[str]]:
    """Return the filter of the `KEY=VALUE` arguments, or None if there are none, and the other arguments."""
    fields: dict[str, Any] = {}
    other_arguments = []
    for argument in arguments:
        name, separator, value = argument.replace("＝", "=", 1).partition("=")
        if not separator:
            other_arguments.append(argument)
        elif not (key := rules.words.find_keyword(name, FILTER_KEYS)):
            hint = suggest_close_match(name, FILTER_KEYS) or format_example_hint("unit=Mei battle=1", rules.words)
            raise Refused(tr("{word} is not expected here.", word=argument), hint=hint)
        elif key in fields:
            raise Refused(tr("{name} is named twice.", name=name))
        elif not value.strip(" ,、"):
            raise Refused(tr("The filter {name} needs a value.", name=name))
        else:
            fields[key] = _parse_filter_value(rules, key, value)
    return Filter(**fields) if fields else None, other_arguments


def _parse_filter_value(rules: RuleSet, key: str, value: str) -> int | str:
    if key in ("unit", "text"):
        return value
    if rules.words.find_keyword(value, ("last",)):
        return LAST
    if key == "session" and not value.isdecimal():
        return value
    return parse_integer(Token(normalize("NFKC", value), 0), 0)
