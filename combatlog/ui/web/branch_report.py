"""The GM's report of the branch tree, the diff of a what-if, and the corrections."""

from collections.abc import Iterator

from msgspec.structs import replace

from combatlog.history.branch_view import BranchView
from combatlog.history.state_diff import Change
from combatlog.history.steps import MAIN
from combatlog.i18n import tr
from combatlog.model.events import BattleOpened
from combatlog.parser.requests import KeepBranch, SwitchBranch
from combatlog.presentation.reports.history import format_step_entry
from combatlog.presentation.text.formatting import format_finding
from combatlog.presentation.text.lines import get_plain_text, make_line
from combatlog.ui.web.widgets import Button, Entry, Report, Section
from combatlog.words import Vocabulary
from projections.branch_diff import BranchComparison, BranchSummary, compare_branches
from projections.formatting import format_fact, format_key
from projections.step_history import BranchEntry, list_branches, list_steps

MAX_LISTED = 100


def build_branch_report(view: BranchView, *, is_live: bool) -> Report:
    """The report holds the diff of the current or else the latest what-if. Each of the others has a button."""
    branches = list_branches(view)
    tree = Section(tr("Branches"), list(_iter_tree_entries(view, branches, branches[0], 0, is_live)))
    if is_live and len(branches) == 1:
        tree.note = tr("A what-if tries another course without changing the real fight. Start one from any action.")
    steps = [step for step in list_steps(view) if step.fate or step.kind not in ("opened", "recorded", "react")]
    entries = [Entry(format_step_entry(step)) for step in steps[: -MAX_LISTED - 1 : -1]]
    corrections = Section(tr("Corrections and rulings"), entries, "" if entries else tr("None found."))
    name = view.branch if view.branch != MAIN else branches[-1].name
    diff = build_what_if_diff(view, name, is_live).sections if name != MAIN else []
    return Report(tr("Branches"), [tree, *diff, corrections])


def _iter_tree_entries(
    view: BranchView, branches: list[BranchEntry], branch: BranchEntry, depth: int, is_live: bool
) -> Iterator[Entry]:
    buttons = [Button(tr("Go there"), SwitchBranch(branch.name))] if is_live and not branch.current else []
    span = tr("to #{last}", last=branch.last)
    if branch.source:
        span = tr("from #{after} to #{last}", after=branch.after, last=branch.last)
        if is_live:
            buttons.append(Button(tr("Compare"), query=("compare", branch.name)))
            buttons.append(Button(tr("Make it real"), KeepBranch(branch.name), needs_confirmation=True))
        else:
            buttons.append(Button(tr("Compare"), report=build_what_if_diff(view, branch.name, is_live)))
    marker = tr("← you are here") if branch.current else ""
    yield Entry(make_line(("bold", branch.name), " ", ("dim", span), " ", ("good", marker)), buttons, depth)
    for child in branches:
        if child.source == branch.name:
            yield from _iter_tree_entries(view, branches, child, depth + 1, is_live)


def build_what_if_diff(view: BranchView, name: str, is_live: bool) -> Report:
    """Compare the what-if with main. If main has gone on to other foes, it is taken as that battle ended."""
    main, what_if = view.with_branch(MAIN), view.with_branch(name)
    number, note = what_if.battle.number, ""
    for ref, action in main.tree.iter_ancestors(main.head) if main.battle.number > number > 0 else ():
        if any(type(event) is BattleOpened and event.number == number + 1 for event in action.events):
            main = replace(main, head=main.tree.get_parent(ref))
            note = " " + tr("main is shown as battle {number} left it.", number=number)
            break
    report = build_diff_report(view, compare_branches(main, what_if), is_live)
    report.sections[0].note += note
    return report


def build_diff_report(view: BranchView, comparison: BranchComparison, can_simulate: bool = True) -> Report:
    names, summaries = tuple(summary.branch for summary in comparison.lines), comparison.lines
    note = tr("The lines part after #{number}.", number=comparison.parted_after)
    note += "" if comparison.changes else " " + tr("The battle is the same in both.")
    table = [
        ["", *names],
        *(_format_change_row(view.rules.words, change) for change in comparison.changes),
        [tr("standing:"), *(", ".join(summary.standing) or "–" for summary in summaries)],
        [tr("still to act:"), *(", ".join(summary.order) or "–" for summary in summaries)],
        [tr("Log"), *(_format_actions(view, summary) for summary in summaries)],
    ]
    buttons = [Button(tr("Who would win?"), branches=names)] if can_simulate else []
    return Report(tr("Compare"), [Section(" ⇄ ".join(names), note=note, table=table, buttons=buttons)])


def _format_change_row(words: Vocabulary, change: Change) -> list[str]:
    labels = {"present": tr("in the battle"), "condition": "", "name": "", "position": words.translate_keyword("at")}
    labels |= {"statuses": words.translate_keyword("status"), "phase": tr("phase"), "side": tr("team turn")}
    label = (labels | {"battle": tr("battle")}).get(change.what, format_key(words, change.what))
    battle = tr("Battle {number}", number=change.battle) + ":" if change.battle else ""
    values = (format_fact(words, value, change.what) for value in (change.before, change.after))
    return [" ".join(filter(None, (battle, change.unit, label))), *values]


def _format_actions(view: BranchView, summary: BranchSummary) -> str:
    lines = [f"#{number} {text}" for number, text in summary.actions[:MAX_LISTED]]
    if omitted_count := len(summary.actions) - len(lines):
        lines.append(tr("and {count} more", count=omitted_count))
    lines += [get_plain_text(format_finding(view.rules, finding)).strip() for finding in summary.findings[:MAX_LISTED]]
    return "\n".join(lines) or "–"
