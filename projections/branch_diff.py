"""Compare two branches."""

from itertools import takewhile

from msgspec import Struct

from combatlog.engine.hearing import Finding
from combatlog.history.branch_view import BranchView, validate_actions
from combatlog.history.results import filter_violations
from combatlog.history.state_diff import BattleFold, Change, diff_battles, diff_states
from combatlog.history.steps import MAIN
from combatlog.model.actions import Action
from combatlog.model.state import Battle
lazy from projections.audit import AuditProjection
lazy from projections.runner import run_projection

MIN_AUDITED_ACTIONS = 256  # from this many actions after the fork, main's findings come from the checkpointed audit


class BranchSummary(Struct):
    branch: str
    standing: list[str]
    order: list[str]
    actions: list[tuple[int, str]]  # that the other branch lacks, or has with other text
    findings: list[Finding]  # that the other branch lacks


class BranchComparison(Struct):
    parted_after: int  # the last action that the two share, or 0
    lines: tuple[BranchSummary, BranchSummary]
    changes: list[Change]  # from the first to the second, in every battle that differs


def compare_branches(one: BranchView, other: BranchView) -> BranchComparison:
    tree = one.tree
    fork = tree.find_common_ancestor(one.head, other.head)
    start, actions = tree.get_state(fork), (tree.get_actions(one.head, fork), tree.get_actions(other.head, fork))
    findings = _find_violations(one, start, actions[0]), _find_violations(other, start, actions[1])
    last_battle = min(one.battle.number, other.battle.number)
    old_states, new_states = (_collect_final_states(start, each, last_battle) for each in actions)
    changes = diff_battles(old_states, new_states, diff_states(one.battle, other.battle))
    last = tree.get_action(fork).number if fork else 0
    for ours, theirs in zip(*actions, strict=False):
        if ours != theirs:
            break
        last = ours.number
    summaries = (
        _summarize_branch(one, actions, findings[0], findings[1]),
        _summarize_branch(other, actions[::-1], findings[1], findings[0]),
    )
    return BranchComparison(last, summaries, changes)


def _find_violations(view: BranchView, start: Battle, actions: list[Action]) -> list[Finding]:
    if view.branch != MAIN or len(actions) < MIN_AUDITED_ACTIONS:
        return filter_violations(validate_actions(view.rules, actions, start))
    numbers = {action.number for action in actions}
    findings = run_projection(AuditProjection(view.rules), view).findings
    return [finding for finding in filter_violations(findings) if finding.action in numbers]


def _collect_final_states(start: Battle, actions: list[Action], last_battle: int) -> dict[int, Battle]:
    """Return the final state of each battle before `last_battle`. Only one branch has finished any later one."""
    fold = BattleFold(start)
    return fold.apply_actions(takewhile(lambda _: fold.battle.number < last_battle, actions)).final_states


def _summarize_branch(
    view: BranchView, actions: tuple[list[Action], ...], ours: list[Finding], theirs: list[Finding]
) -> BranchSummary:
    shared, known = {(action.number, action.text) for action in actions[1]}, set(theirs)
    return BranchSummary(
        view.branch,
        [unit.name for unit in view.battle.units.values() if unit.able],
        [unit.name for unit in view.rules.order(view.battle)],
        [(action.number, action.text) for action in actions[0] if (action.number, action.text) not in shared],
        [finding for finding in ours if finding not in known],
    )
