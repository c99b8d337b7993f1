"""Commands that read or write a whole log: growth with its size, and peak memory."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from benchmarks.campaign import GENERATORS
from benchmarks.timing import Result, build_ratio, find_best_times, format_milliseconds
from benchmarks.workspace import LARGE, SIZES, Cost, Workspace
from tests.chat.factories import generate_chat_html

MAX_MEGABYTES = 200
MAX_GROWTH = 11  # for ten times the input
MESSAGE_COUNTS = (3_000, 30_000)


def run_report(workspace: Workspace, log: Path, command: str, cwd: Path | None = None) -> Cost:
    """Run `command` on a new copy of `log`. A trailing `-o` gets a new output path."""
    name, *options = command.split()
    output = [workspace.create_path(".out")] if options[-1:] == ["-o"] else []
    cost = workspace.run_command(name, workspace.copy_file(log), *options, *output, cwd=cwd)
    workspace.remove_scratch_files()
    return cost


def measure_reports(workspace: Workspace, game: str) -> Iterator[Result]:
    def run_on_log(command: str, size: int) -> Cost:
        return run_report(workspace, workspace.get_log(game, size), command)

    def export_log(size: int, suffix: str, name: str, *options: str) -> Path:
        path = workspace.directory / f"{game}-{size}{suffix}"
        workspace.run_command(name, workspace.copy_log(game, size), *options, "--gm", "-o", path)
        return path

    exports = {size: export_log(size, ".jsonl", "export", "--format=jsonl") for size in SIZES}
    commands = ("audit", "stats", "export --format=jsonl --gm -o", "export --format=markdown", "export --format=csv")
    runners: dict[str, Callable[[int], Cost]] = {
        command: partial(run_on_log, command) for command in (*commands, "replay -o", "replay --gm -o")
    }
    runners["import"] = lambda size: workspace.run_command("import", workspace.create_path(), exports[size])
    peaks = {}
    for command, run in runners.items():
        result, peaks[command] = _measure_growth(f"`{command}`, large against small", run, SIZES)
        yield result

    tiny, small, large = (export_log(size, ".html", "replay").stat().st_size / 1000 for size in (200, *SIZES))
    yield Result("The GM's replay page of 200 actions", tiny, 500, "", " kB")
    yield Result("Page size, large against small", large / small, MAX_GROWTH, f"{large:,.0f} against {small:,.0f} kB")

    log = workspace.get_log(game, LARGE)
    for command in ("log", "log --json", "history", "branches", "verify", "why Aki hp", "recap"):
        peaks[command] = run_on_log(command, LARGE).megabytes
    peaks["salvage"] = workspace.run_command("salvage", log, workspace.create_path()).megabytes
    correction = f"insert #9 {GENERATORS[game].upgrade_line}"
    peaks["insert #9"] = workspace.run_command("do", workspace.copy_file(log), correction).megabytes
    worst = max(peaks, key=peaks.__getitem__)
    detail = f"`{worst}`, the highest of {len(peaks)} commands"
    yield Result("Peak memory on the large log", peaks[worst], MAX_MEGABYTES, detail, " MB")
    byte_count = log.stat().st_size
    yield Result("File size for each action", byte_count / LARGE / 1000, 2, f"{byte_count / 1e6:.1f} MB", " kB")


def measure_chat_import(workspace: Workspace, game: str) -> Iterator[Result]:
    sources, logs = {size: workspace.directory / f"chat{size}.html" for size in MESSAGE_COUNTS}, {}
    for size, path in sources.items():
        path.write_text(generate_chat_html(size), encoding="utf-8")

    def import_chat(size: int) -> Cost:
        logs[size] = workspace.create_path()
        return workspace.run_command("import", logs[size], sources[size])

    def time_note(size: int) -> float:
        return workspace.run_command("do", logs[size], "note x").seconds

    result, peak = _measure_growth("`import` of a chat, 30,000 messages against 3,000", import_chat, MESSAGE_COUNTS)
    yield result
    yield Result("Peak memory of an `import` of 30,000 messages", peak, MAX_MEGABYTES, "", " MB")
    small, large = find_best_times(15, {size: partial(time_note, size) for size in MESSAGE_COUNTS}).values()
    yield build_ratio("Cold `do` after those imports", large, small, 1.2)


def _measure_growth(measure: str, run: Callable[[int], Cost], sizes: tuple[int, int]) -> tuple[Result, float]:
    """Return the higher of the time ratio and the memory ratio, and the peak memory of the larger run."""
    small, large = map(min, zip(*([run(size) for size in sizes] for _ in range(2)), strict=True))
    growth = max(large.seconds / small.seconds, large.megabytes / small.megabytes)
    times = f"{format_milliseconds(large.seconds)} against {format_milliseconds(small.seconds)}"
    detail = f"{times}; {large.megabytes:.0f} MB against {small.megabytes:.0f} MB"
    return Result(measure, growth, MAX_GROWTH, detail), large.megabytes
