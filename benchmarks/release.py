"""Reports against release 0.1.0, which is extracted from git and run with the same interpreter and libraries."""

import subprocess
import sys
import tarfile
from collections.abc import Iterator
from functools import partial
from io import BytesIO
from pathlib import Path

from benchmarks.reports import run_report
from benchmarks.timing import Result, build_speedup, find_best_times
from benchmarks.workspace import LARGE, Workspace

RELEASE_COMMIT = "ae86442"
CHECKOUT = Path(__file__).parents[1]
TARGETS = {"stats": 2, "replay -o": 2, "export --format=csv": 2, "export --format=markdown": 2, "verify": 1}


def compare_with_release(workspace: Workspace, game: str) -> Iterator[Result]:
    """Both builds read copies of one log that the release wrote. On a first run it has no checkpoint of this build."""
    release = workspace.directory / "release"
    if not release.exists():
        archive = subprocess.check_output(["git", "archive", RELEASE_COMMIT], cwd=CHECKOUT)
        with tarfile.open(fileobj=BytesIO(archive)) as tar:
            tar.extractall(release)
    log = workspace.directory / f"release-{game}.combatlog"
    workspace.run_command(log, game, LARGE, program=(sys.executable, "-m", "benchmarks.campaign"), cwd=release)

    checkpointed_log = log.copy(log.with_stem(f"checkpointed-{game}"))
    for query in ("state --players", "audit", "audit --players", "stats", "stats --players"):
        name, *options = query.split()
        workspace.run_command(name, checkpointed_log, *options)

    def time_report(command: str, path: Path, source_directory: Path) -> float:
        return run_report(workspace, path, command, cwd=source_directory).seconds  # `python -c` imports from there

    cases = {"first": (log, CHECKOUT), "later": (checkpointed_log, CHECKOUT), "release": (log, release)}
    for command, target in TARGETS.items():
        times = find_best_times(3, {name: partial(time_report, command, *case) for name, case in cases.items()})
        yield build_speedup(f"`{command}` against release 0.1.0, first run", times["first"], times["release"], target)
        yield build_speedup(f"`{command}`, with checkpoints", times["later"], times["release"], target)
