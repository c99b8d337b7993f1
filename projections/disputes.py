"""The disputes of a log, for the GM and for players."""

from msgspec import Struct

from combatlog.history.branch_view import BranchView
from combatlog.history.steps import MAIN
from combatlog.history.timeline import Dispute
lazy from projections.players.numbering import PlayerNumbers
lazy from projections.players.projection import get_player_numbers, is_action_visible


class DisputeState(Struct):
    dispute: int
    action: int
    status: str
    text: str
    ruling: str
    branch: str


class PlayerDispute(Struct, omit_defaults=True):
    dispute: int  # counts only the disputes that players see
    action: int  # if it was dropped, the number that it would have now
    status: str
    dropped: bool = False


def build_dispute_state(dispute: Dispute) -> DisputeState:
    return DisputeState(dispute.dispute, dispute.action, dispute.status, dispute.text, dispute.ruling, dispute.branch)


def list_disputes(view: BranchView) -> list[DisputeState]:
    return [build_dispute_state(dispute) for dispute in view.timeline.disputes]


def list_player_disputes(view: BranchView) -> list[PlayerDispute]:
    return list(map_player_disputes(view).values())


def map_player_disputes(view: BranchView, numbers: PlayerNumbers | None = None) -> dict[int, PlayerDispute]:
    """Return the disputes over actions that players see or saw, by the GM's number. `numbers` are those of `view`."""
    disputes = [dispute for dispute in view.timeline.disputes if dispute.branch == MAIN]
    if not disputes:
        return {}
    if not numbers or view.head != view.timeline.branches[MAIN].head:
        numbers = get_player_numbers(view)
    current = numbers.find_player_numbers(dispute.action for dispute in disputes)
    visible: dict[int, PlayerDispute] = {}
    for dispute in disputes:
        if number := current.get(dispute.action) or _find_former_number(view, dispute, numbers):
            is_dropped = dispute.action not in current
            visible[dispute.dispute] = PlayerDispute(len(visible) + 1, number, dispute.status, is_dropped)
    return visible


def _find_former_number(view: BranchView, dispute: Dispute, numbers: PlayerNumbers) -> int | None:
    """Return the number after that of the nearest earlier action, if players saw the action when it was disputed."""
    ancestors = view.tree.iter_ancestors(dispute.head)
    for ref, action in ancestors:
        if action.number == dispute.action:
            if not is_action_visible(view.rules, view.tree.get_state(view.tree.get_parent(ref)), action):
                return None
            return 1 + next(filter(None, (numbers.find_player_number(earlier.number) for _, earlier in ancestors)), 0)
    return None
