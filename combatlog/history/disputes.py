"""Opens and settles disputes. A dispute belongs to the branch of its action, and no correction removes it."""

from contextlib import suppress

from combatlog.errors import Refused
from combatlog.history.branch_view import BranchView
from combatlog.history.results import DisputeChanged
from combatlog.history.steps import MAIN, Disputed, Ruling, Settled
from combatlog.history.timeline import Dispute, build_dispute


def open_dispute(view: BranchView, number: int, claim: str, seat: str = "") -> tuple[Disputed, DisputeChanged]:
    """Open a dispute over action `number`. From a what-if, it goes to main if main has the same action."""
    _, action = view.find_action(number)
    with suppress(Refused):
        if (main := view.with_branch(MAIN)).find_action(number)[1].commands == action.commands:
            view = main
    step = Disputed(number, claim, view.head, view.branch, seat)
    return step, DisputeChanged(build_dispute(view.timeline, step))


def settle_dispute(view: BranchView, dispute: int, status: Ruling, ruling: str) -> tuple[Settled, DisputeChanged]:
    step = Settled(dispute, status, ruling)
    return step, DisputeChanged(build_dispute(view.timeline, step))


def list_disputes(view: BranchView) -> list[Dispute]:
    """Return the disputes of main and of the branch of `view`, including those whose action was dropped."""
    return [dispute for dispute in view.timeline.disputes if dispute.branch in (MAIN, view.branch)]
