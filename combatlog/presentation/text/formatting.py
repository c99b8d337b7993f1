"""Styled lines that results and reports share."""

from collections.abc import Iterable

from combatlog.engine.hearing import Finding
from combatlog.engine.ruleset import RuleSet
from combatlog.errors import Refused
from combatlog.history.state_diff import Change
from combatlog.i18n import N_, tr
from combatlog.presentation.text.lines import Line, Span, Style, make_line, measure_width
from projections.formatting import format_change

MAX_LISTED = 12
VERDICT_STYLES: dict[str, Style] = {"breach": "bad", "waived": "warn"}
DISPUTE_STATUSES = frozendict(
    open=N_("open"),
    upheld=N_("the objection is upheld"),
    rejected=N_("the objection is rejected"),
    withdrawn=N_("the objection is withdrawn"),
)


def format_what_if_tag(branch: str) -> Span:
    return "whatif", f" {tr('WHAT-IF {name}', name=branch)} "


def format_finding(rules: RuleSet, finding: Finding, number_prefix: str = "#") -> Line:
    translate, reason = rules.words.translate_keyword, finding.reason and f" ({finding.reason})"
    verdict = (
        VERDICT_STYLES.get(finding.verdict, "dim"),
        f"{translate(finding.verdict)} {number_prefix}{finding.action}",
    )
    return make_line(
        "  ", verdict, f" {finding.text}{reason} ", ("dim", f"[{finding.rule}, {translate(finding.origin, 'origin')}]")
    )


def format_refusal(refusal: Refused, line: str = "", location: str = "") -> list[Line]:
    """Return the message and, if `refusal` has a column, `line` with a caret under that column."""
    lines = [make_line(location, ("bad", refusal.message), " ", refusal.hint)]
    if line and refusal.column is not None:
        start = max(0, refusal.column - 60)
        lines += [
            make_line("  ", line[start : start + 120]),
            make_line("  ", " " * measure_width(make_line(line[start : refusal.column])), ("bad", "^")),
        ]
    return lines


def format_dispute_status(status: str) -> str:
    return tr(DISPUTE_STATUSES[status])


def format_changes(rules: RuleSet, changes: Iterable[Change]) -> list[Line]:
    """Return one line for each unit in the current state, and one for each earlier battle that differs."""
    grouped: dict[int, dict[str, list[str]]] = {}
    for change in changes:
        if not change.unit and change.what in ("battle", "phase") and not (change.before and change.after):
            continue  # one state is the empty log, which the units' changes already show
        text = format_change(rules.words, change)
        unit_texts = grouped.setdefault(change.battle, {}).setdefault(change.unit, [])
        unit_texts.append(text.removeprefix(f"{change.unit} ") if unit_texts else text)
    current = [make_line("  ", "; ".join(texts)) for texts in grouped.pop(0, {}).values()]
    earlier = [
        make_line(
            ("dim", f"  {tr('At the end of battle {number}:', number=number)} "),
            " · ".join("; ".join(texts) for texts in units.values()),
        )
        for number, units in grouped.items()
    ]
    return current + limit_lines(earlier)


def limit_lines(lines: list[Line], max_count: int = MAX_LISTED) -> list[Line]:
    return (
        lines
        if len(lines) <= max_count + 1
        else [*lines[:max_count], make_line(("dim", "  " + tr("and {count} more", count=len(lines) - max_count)))]
    )
