"""A temporary directory with generated logs, and timed subprocesses that run in it."""

import os
import shutil
import subprocess
import sys
from itertools import count
from pathlib import Path
from typing import NamedTuple

from benchmarks.campaign import generate_log

SMALL, LARGE = 2_000, 20_000  # actions
SIZES = (SMALL, LARGE)
COMBATLOG = (sys.executable, "-c", "from combatlog.__main__ import main; main()")  # as the installed script does

# A child's peak memory starts from its parent's, so commands are spawned from this small process.
LAUNCHER = """
import os, sys, time
discard_output = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
start_time = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=discard_output), 0)
print(time.perf_counter() - start_time, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6)
sys.exit(os.waitstatus_to_exitcode(status))
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float


class Workspace:
    def __init__(self, directory: Path) -> None:
        self.directory, self._path_numbers = directory, count()
        self.environment = {**os.environ, "PYTHONPYCACHEPREFIX": str(directory / "compiled"), "LC_ALL": "C.UTF-8"}
        self.environment.pop("PYTHONDONTWRITEBYTECODE", None)

    def get_log(self, game: str, action_count: int) -> Path:
        path = self.directory / f"{game}-{action_count}.combatlog"
        if not path.exists():
            generate_log(path, game, action_count)
        return path

    def copy_log(self, game: str, action_count: int) -> Path:
        return self.copy_file(self.get_log(game, action_count))

    def copy_file(self, source: Path) -> Path:
        """Return a copy of `source`. It is synced here, so that the first timed write does not pay for that."""
        path = source.copy(self.create_path())
        with path.open("rb") as file:
            os.fsync(file)
        return path

    def create_path(self, suffix: str = ".combatlog") -> Path:
        return self.directory / f"scratch{next(self._path_numbers)}{suffix}"

    def remove_scratch_files(self) -> None:
        for path in self.directory.glob("scratch*"):
            shutil.rmtree(path) if path.is_dir() else path.unlink()

    def run_command(self, *arguments: object, program: tuple[str, ...] = COMBATLOG, cwd: Path | None = None) -> Cost:
        command = [sys.executable, "-S", "-c", LAUNCHER, *program, *map(str, arguments)]
        process = subprocess.run(
            command, cwd=cwd, env=self.environment, stdin=subprocess.DEVNULL, capture_output=True, text=True
        )
        if process.stderr or process.returncode > (arguments[:1] == ("audit",)):  # `audit` exits 1 on a breach
            raise RuntimeError(f"{arguments} exited {process.returncode}: {process.stderr}")
        return Cost(*map(float, process.stdout.split()))
