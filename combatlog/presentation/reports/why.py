"""The `why` report."""

from combatlog.application.queries.why import UnitTraces
from combatlog.engine.ruleset import RuleSet
from combatlog.i18n import tr
from combatlog.presentation.reports.lists import format_order
from combatlog.presentation.text.formatting import format_finding
from combatlog.presentation.text.lines import Line, make_line
from projections.explanation import Explanation
from projections.formatting import format_key
from projections.turn_order import TurnOrder
from projections.value_traces import Trace


def format_why(rules: RuleSet, data: Explanation | TurnOrder | UnitTraces, width: int) -> list[Line]:
    if isinstance(data, TurnOrder):
        return format_order(data, width)
    if isinstance(data, UnitTraces):
        return [*_format_trace(rules, trace) for trace in data.traces]
    return [
        make_line(("bold", f"#{data.action} {data.text}")),
        *(make_line("  ", step) for step in data.workings),
        *(format_finding(rules, finding) for finding in data.findings),
        *(make_line("  ", ("warn", ruling)) for ruling in data.rulings),
    ]


def _format_trace(rules: RuleSet, trace: Trace) -> list[Line]:
    value = "" if trace.value is None else f" {trace.value}"
    lines = [make_line(("bold", f"{trace.unit} {format_key(rules.words, trace.subject)}{value}"))]
    if trace.start is not None:
        lines.append(make_line(f"{trace.start:5} ", ("dim", _format_origin(trace))))
    lines += [make_line(f"{term.value:+5} {rules.words.translate_keyword(term.label)}") for term in trace.modifiers]
    has_several_battles = len({cause.battle for cause in trace.causes}) > 1
    for previous, cause in zip([None, *trace.causes], trace.causes, strict=False):
        if has_several_battles and (not previous or previous.battle != cause.battle):
            lines.append(make_line(("dim", tr("Battle {number}", number=cause.battle))))
        change = " " * 5 if cause.change is None else f"{cause.change:+5}"
        lines.append(make_line(("bad" if "-" in change else "good", change), ("dim", f" #{cause.action} "), cause.text))
        lines += [make_line(" " * 8, ("dim", detail)) for detail in cause.workings + cause.rulings]
    return lines


def _format_origin(trace: Trace) -> str:
    if trace.on_sheet:
        return tr("on the sheet")
    return tr("on entering battle {number}", number=trace.first_battle) if trace.first_battle else tr("on joining")
