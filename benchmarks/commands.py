"""Start-up time of whole commands, each in a new process."""

import sys
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from pathlib import Path

from benchmarks.campaign import GENERATORS, prepare_attack
from benchmarks.timing import Result, build_ratio, find_best_times
from benchmarks.workspace import LARGE, SIZES, SMALL, Workspace

BARE_IMPORTS = (sys.executable, "-c", "import click, msgspec, eventsourcing.sqlite")


def measure_cold_commands(workspace: Workspace, game: str) -> Iterator[Result]:
    branch_lines = (f"whatif try{number}" for number in count())

    def time_command(*arguments: object) -> float:
        return workspace.run_command(*arguments).seconds

    def build_timers(log: Path) -> dict[str, Callable[[], float]]:
        attack = prepare_attack(log)
        return {
            "do": partial(time_command, "do", log, attack),
            "undo": partial(time_command, "do", log, "undo"),
            "state": partial(time_command, "state", log),
            "state --players": partial(time_command, "state", log, "--players"),
            "audit": partial(time_command, "audit", log),
            "odds": partial(time_command, "odds", log, attack),
            "whatif": lambda: time_command("do", log, next(branch_lines)),
        }

    logs = {size: workspace.copy_log(game, size) for size in SIZES}
    timers = {(name, size): timer for size, log in logs.items() for name, timer in build_timers(log).items()}
    timers["bare", 0] = lambda: workspace.run_command(program=BARE_IMPORTS).seconds
    times = find_best_times(12, timers)
    for name, target in (("do", 1.3), ("state", 2.2), ("state --players", 2.5), ("audit", 2.5)):
        yield build_ratio(f"Cold `{name}` against the bare imports", times[name, LARGE], times["bare", 0], target)
    yield build_ratio("Cold `odds` against cold `do`", times["odds", LARGE], times["do", LARGE], 10)
    for name in ("do", "state", "state --players", "undo", "whatif"):
        yield build_ratio(f"Cold `{name}`, large against small", times[name, LARGE], times[name, SMALL], 1.2)

    corrected_log = workspace.copy_log(game, LARGE)
    workspace.run_command("do", corrected_log, f"insert #9 {GENERATORS[game].upgrade_line}")
    heal_times = find_best_times(
        15, {log: partial(time_command, "do", log, "heal Aki 1") for log in (corrected_log, logs[SMALL])}
    )
    yield build_ratio("Cold `do` after a large log's start was corrected, against small", *heal_times.values(), 1.2)


def measure_first_queries(workspace: Workspace, game: str) -> Iterator[Result]:
    """Time each query on a new copy of the log, so that it finds only the checkpoints that play has stored."""

    def time_query(name: str, *options: str) -> float:
        return workspace.run_command(name, workspace.copy_log(game, LARGE), *options).seconds

    timers = {query: partial(time_query, *query.split()) for query in ("state --players", "audit")}
    times = find_best_times(5, {**timers, "bare": lambda: workspace.run_command(program=BARE_IMPORTS).seconds})
    for query in timers:
        yield build_ratio(f"A log's first `{query}` against the bare imports", times[query], times["bare"], 2.5)
