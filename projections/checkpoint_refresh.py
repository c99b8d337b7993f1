"""Store the checkpoints of the most used projections after play, so that the next query folds few actions."""

from combatlog.history.branch_view import BranchView
from combatlog.history.steps import MAIN
from projections.audit import AuditProjection
from projections.discarded_rolls import DiscardedRollProjection
from projections.player_audit import PlayerAuditProjection
from projections.players.projection import run_player_projection
from projections.runner import run_projection, run_record_projection


def refresh_checkpoints(view: BranchView) -> None:
    view = view.with_branch(MAIN)
    run_player_projection(view)
    run_projection(AuditProjection(view.rules), view)
    run_projection(PlayerAuditProjection(view.rules), view)
    run_record_projection(DiscardedRollProjection(view), view)
