"""Reading a whole log, against two other ways to replay a game."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from benchmarks import baseline
from benchmarks.timing import Result, build_speedup, find_best_times, time_call
from benchmarks.workspace import LARGE, Workspace
from combatlog.application.session import Session
from combatlog.storage.integrity import RecordReader, VerificationResult, verify_file, verify_records


def verify_intact(log: Path) -> VerificationResult:
    verdict = verify_file(str(log))
    assert verdict.intact, verdict.problem
    return verdict


def rebuild_log(log: Path) -> None:
    """Read, hash, decode and fold as `verify` does, but do not derive the dice again."""
    assert verify_records(RecordReader(str(log)), checks_dice=False).intact


def compare_with_aggregate(workspace: Workspace, game: str) -> Iterator[Result]:
    log = workspace.get_log(game, LARGE)
    with Session.open(log) as session:
        events = [*action.events for action in session.view.get_actions()]
    application, fight_id = baseline.store_events(workspace.create_path(), events)
    event_counts = {"verify": verify_intact(log).events, "aggregate": len(events)}
    del events, session
    timers = {
        "verify": lambda: time_call(verify_intact, log),
        "aggregate": lambda: time_call(application.repository.get, fight_id),
    }
    times = find_best_times(7, timers)
    application.close()
    rate, baseline_rate = (event_counts[name] / times[name] for name in timers)
    detail = f"{rate / 1000:,.0f}k against {baseline_rate / 1000:,.0f}k events a second"
    yield Result("`verify` against a textbook `Aggregate`", rate / baseline_rate, 10, detail, at_least=True)


def compare_with_boardgame(workspace: Workspace, game: str) -> Iterator[Result]:
    measure, target = "Rebuild against boardgame.io with turns and undo", 2
    if not shutil.which("node") or _run_node("-p", "require.resolve('boardgame.io/internal')").returncode:
        yield Result(measure, None, target, "needs Node.js and boardgame.io: see docs/speed.md", at_least=True)
        return
    log = workspace.get_log(game, LARGE)
    timers = {
        "rebuild": lambda: min(time_call(rebuild_log, log) for _ in range(5)),
        "verify": lambda: min(time_call(verify_intact, log) for _ in range(5)),
        "boardgame.io": lambda: float(_run_node("boardgame.cjs", str(LARGE)).stdout),
    }
    times = find_best_times(2, timers)
    yield build_speedup(measure, times["rebuild"], times["boardgame.io"], target)
    yield build_speedup("That rebuild with every die checked", times["verify"], times["boardgame.io"], target)


def _run_node(*arguments: str) -> subprocess.CompletedProcess[str]:
    environment = {**os.environ, "NODE_ENV": "production"}
    directory = Path(__file__).parent
    return subprocess.run(["node", *arguments], cwd=directory, env=environment, capture_output=True, text=True)
