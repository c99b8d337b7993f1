"""Queries of the step history: `history`, `branches`, `diff` and `receipt`."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import asdict

from combatlog.application.queries.arguments import limit_arguments, parse_number_argument
from combatlog.errors import Refused
from combatlog.history.branch_view import BranchView
from combatlog.history.steps import MAIN
from combatlog.i18n import tr
from combatlog.storage.hash_chain import format_receipt
from projections.branch_diff import BranchComparison, compare_branches
lazy from combatlog.application.queries.simulation import prepare_comparison
lazy from combatlog.storage.integrity import check_hash_chain
lazy from projections.step_history import BranchEntry, StepEntry, list_branches, list_steps


class BranchDiff(BranchComparison, kw_only=True):
    chances: list[Any]  # an `Estimate` for each of `lines`, if requested; the type is not imported, for speed


def query_history(view: BranchView, arguments: Sequence[str]) -> dict[str, list[StepEntry]]:
    limit_arguments(1, arguments)
    return {"steps": list_steps(view)[-parse_number_argument(arguments[0]) if arguments else 0 :]}


def query_branches(view: BranchView, arguments: Sequence[str]) -> dict[str, list[BranchEntry]]:
    limit_arguments(0, arguments)
    return {"branches": list_branches(view)}


def has_simulate_argument(view: BranchView, arguments: Sequence[str]) -> bool:
    """A last argument `simulate` asks `diff` for each branch's win chance, unless a branch has that name."""
    words, branches = view.rules.words, view.timeline.branches
    return any(words.find_keyword(word, ("simulate",)) and word not in branches for word in arguments[-1:])


def query_diff(view: BranchView, arguments: Sequence[str]) -> BranchDiff:
    """Compare two named branches, one with the current branch, or the current branch with main."""
    if simulates := has_simulate_argument(view, arguments):
        arguments = arguments[:-1]
    limit_arguments(2, arguments)
    other = view.with_branch(arguments[-1]) if arguments else view
    if len(arguments) == 2:
        base = view.with_branch(arguments[0])
    else:
        base = view.with_branch(MAIN) if other.branch == view.branch else view
    if base.branch == other.branch:
        raise Refused(tr("`diff` compares two branches."), hint=tr("`branches` lists them."))
    chances = [compute() for compute in prepare_comparison((base, other), ())] if simulates else []
    return BranchDiff(**asdict(compare_branches(base, other)), chances=chances)


def query_receipt(view: BranchView, arguments: Sequence[str]) -> dict[str, str]:
    limit_arguments(0, arguments)
    check_hash_chain(view.tree.store)
    return {"receipt": format_receipt(view.timeline.hash)}
