"""`why Aki [hp]`, `why #9` and `why order`"""

from collections.abc import Sequence

from msgspec import Struct

from combatlog.application.line_reader import resolve_action_number
from combatlog.application.queries.arguments import limit_arguments
from combatlog.errors import Refused, suggest_close_match
from combatlog.history.branch_view import BranchView
from combatlog.i18n import tr
from combatlog.model.state import Unit
from combatlog.parser.context import ParseContext
from combatlog.parser.literals import is_action_reference
from combatlog.parser.scanner import Token
from combatlog.words import format_example_hint, normalize_name
from projections.explanation import Explanation, explain_action
from projections.turn_order import TurnOrder, build_turn_order
from projections.value_traces import Trace, trace_values


class UnitTraces(Struct):
    unit: str
    traces: list[Trace]


def query_why(view: BranchView, arguments: Sequence[str]) -> Explanation | TurnOrder | UnitTraces:
    if not arguments:
        hint = format_example_hint("why Aki hp, why #9, why order")
        raise Refused(tr("The line needs {what}.", what=tr("a unit")), hint=hint)
    context = ParseContext(view.rules, view.battle)
    if is_action_reference(view.rules, arguments[0]) and not context.find_units(arguments[0], exact=True):
        limit_arguments(1, arguments)
        return explain_action(view, resolve_action_number(view, arguments[0]))
    limit_arguments(2, arguments)
    if view.rules.words.find_keyword(arguments[-1], ("order",)) and not context.find_units(arguments[-1], exact=True):
        return build_turn_order(view.rules, view.battle)
    unit = context.resolve_unit(Token(arguments[0], 0))
    subjects = [*unit.pools, *(status.name for status in (*unit.statuses, *unit.active_effects))]
    if arguments[1:]:
        return UnitTraces(unit.name, [_trace_subject(view, unit, arguments[1], subjects)])
    traces = trace_values(view, unit, subjects)
    return UnitTraces(unit.name, [trace for trace in traces if trace.causes or trace.subject == subjects[0]])


def _trace_subject(view: BranchView, unit: Unit, word: str, current_subjects: list[str]) -> Trace:
    rules = view.rules
    names = {normalize_name(subject): subject for subject in current_subjects}
    keyword = rules.words.find_keyword(word, (*unit.pools, *unit.sheet, *rules.numbers, "at"))
    subject = keyword or names.get(normalize_name(word)) or rules.parse_status_name(word)
    (trace,) = trace_values(view, unit, [subject])
    if not (trace.causes or trace.on_sheet) and subject not in (*current_subjects, *unit.sheet, *rules.statuses):
        message = tr("{name} has had no {what} in this battle.", name=unit.name, what=word)
        raise Refused(message, hint=suggest_close_match(word, current_subjects))
    return trace
