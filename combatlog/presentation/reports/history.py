"""Reports of the step history: `history`, `branches` and `diff`."""

from datetime import datetime
from itertools import zip_longest

from combatlog.engine.ruleset import RuleSet
from combatlog.history.steps import MAIN
from combatlog.i18n import tr
from combatlog.presentation.text.formatting import format_changes, format_finding, limit_lines
from combatlog.presentation.text.lines import Line, make_line
from projections.step_history import BranchEntry, StepEntry
lazy from combatlog.application.queries.history import BranchDiff
lazy from combatlog.presentation.reports.simulation import format_chance


def format_step_entry(step: StepEntry) -> Line:
    labels = {"": "", "undone": tr("(undone)"), "amended": tr("(amended later)"), "dropped": tr("(dropped later)")}
    branch = make_line(("whatif", step.branch), " ") if step.branch not in ("", MAIN) else []
    time = datetime.fromtimestamp(step.time).strftime("%Y-%m-%d %H:%M ")
    return make_line(("dim", time), branch, ("dim" if step.fate else "", step.text), " ", ("warn", labels[step.fate]))


def format_branch_tree(branches: list[BranchEntry]) -> list[Line]:
    lines, stack = [], [(branches[0], "", "")]
    while stack:
        branch, prefix, indent = stack.pop()
        span = (
            tr("from #{after} to #{last}", after=branch.after, last=branch.last)
            if branch.source
            else tr("to #{last}", last=branch.last)
        )
        marker = tr("← you are here") if branch.current else ""
        lines.append(make_line(("dim", prefix), ("bold", branch.name), " ", ("dim", span), " ", ("good", marker)))
        children = [child for child in reversed(branches) if child.source == branch.name]
        stack += [
            (child, indent + ("├─ " if index else "└─ "), indent + ("│  " if index else "   "))
            for index, child in enumerate(children)
        ]
    return lines


def format_comparison(rules: RuleSet, comparison: BranchDiff) -> list[Line]:
    base, other = comparison.lines
    fork = tr("The lines part after #{number}.", number=comparison.parted_after)
    lines = [make_line(("bold", f"{base.branch} → {other.branch}"), "  ", ("dim", fork))]
    lines += format_changes(rules, comparison.changes) or [make_line("  ", tr("The battle is the same in both."))]
    for branch, estimate in zip_longest(comparison.lines, comparison.chances):
        chance = tr("The PCs win {chance}", chance=format_chance(estimate)) if estimate else ""
        lines.append(make_line(("bold", branch.branch), "  ", chance))
        lines += limit_lines([make_line("  ", ("dim", f"#{action} "), text) for action, text in branch.actions])
        lines.append(make_line("  ", ("dim", tr("standing:")), " ", ", ".join(branch.standing) or "–"))
        lines.append(make_line("  ", ("dim", tr("still to act:")), " ", ", ".join(branch.order) or "–"))
        lines += limit_lines([format_finding(rules, finding) for finding in branch.findings])
    return lines
