"""Runs the players' audit of a large log on another core, while this process reads the log for a report."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress

from combatlog.engine.registry import load_ruleset
from combatlog.errors import Refused
from combatlog.history.branch_view import BranchView
from combatlog.history.steps import MAIN
from combatlog.storage.event_store import EventStore
from combatlog.storage.projection_checkpoints import read_index
from combatlog.storage.sqlite import LogFile
from combatlog.workers import is_worth_forking, start_workers
from projections.player_audit import PlayerAuditProjection
from projections.players.findings import PlayerFinding
from projections.runner import get_checkpoint_key, run_projection


@contextmanager
def start_player_audit(path: str) -> Iterator[Callable[[BranchView], list[PlayerFinding]] | None]:
    """Yield a function that returns the findings of a view of `path`, or None if no worker is started."""
    if not is_worth_forking(path) or _has_checkpoint(path):
        yield None
        return
    with start_workers(_audit_file) as submit:
        future = submit(path)

        def find_findings(view: BranchView) -> list[PlayerFinding]:
            audited, findings = future.result()
            return findings if audited == (view.timeline.hash, view.head) else _audit_view(view)

        yield find_findings


def _has_checkpoint(path: str) -> bool:
    with closing(LogFile(path)) as file:
        return bool(read_index(file, get_checkpoint_key(PlayerAuditProjection.name)))


def _audit_file(path: str) -> tuple[object, list[PlayerFinding]]:
    """Return the hash of the log and the head that was audited, which are None after a problem, and the findings."""
    with suppress(Refused), closing(EventStore.open(path)) as store:
        timeline = store.timeline
        view = BranchView(load_ruleset(timeline.rules), timeline, store.tree, MAIN, timeline.branches[MAIN].head)
        return (timeline.hash, view.head), _audit_view(view)
    return None, []


def _audit_view(view: BranchView) -> list[PlayerFinding]:
    return run_projection(PlayerAuditProjection(view.rules), view).findings
