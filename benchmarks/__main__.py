"""Print every speed target with its measurement, as a Markdown table."""

import platform
import sqlite3
import sys
from collections.abc import Callable, Iterator
from os import cpu_count
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from benchmarks import commands, in_process, rebuild, release, reports, simulation, web
from benchmarks.campaign import GENERATORS
from benchmarks.timing import Result
from benchmarks.workspace import Workspace
from combatlog.__main__ import raise_gc_threshold

Measure = Callable[[Workspace, str], Iterator[Result]]
BENCHMARK_GROUPS: dict[str, tuple[Measure, ...]] = {
    "rebuild": (rebuild.compare_with_aggregate, rebuild.compare_with_boardgame),
    "cold": (commands.measure_cold_commands, commands.measure_first_queries),
    "line": (in_process.measure_line,),
    "amend": (in_process.measure_amend,),
    "prompt": (in_process.measure_prompt,),
    "web": (web.measure_clicks,),
    "simulate": (simulation.measure_simulation, simulation.measure_review),
    "growth": (reports.measure_reports,),
    "release": (release.compare_with_release,),
    "chat": (reports.measure_chat_import,),
}


@click.command()
@click.argument("groups", nargs=-1, type=click.Choice(list(BENCHMARK_GROUPS)))
@click.option("--game", "games", multiple=True, type=click.Choice(list(GENERATORS)), help="The default is both.")
@click.option(
    "--directory", type=click.Path(exists=True, file_okay=False), help="On a real disk, if /tmp is in memory."
)
def main(groups: tuple[str, ...], games: tuple[str, ...], directory: str | None) -> None:
    """Measure all groups, or those named. Exits with 1 if a target is missed."""
    raise_gc_threshold()  # as the product does, and for the baselines too
    machine = f"{platform.system()} {platform.machine()}, {cpu_count()} cores"
    click.echo(f"Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}, {machine}\n")
    click.echo("| Measure | Game | Result | Target | | From |\n|---|---|---|---|---|---|")
    outcomes = []
    with TemporaryDirectory(dir=directory) as temporary_directory:
        workspace = Workspace(Path(temporary_directory))
        for group in groups or BENCHMARK_GROUPS:
            for measure in BENCHMARK_GROUPS[group]:
                for game in ("freeform",) if group == "chat" else games or GENERATORS:
                    for result in measure(workspace, game):
                        click.echo(_format_row(game, result))
                        outcomes.append(result.outcome)
                    workspace.remove_scratch_files()
    click.echo("\n" + ", ".join(f"{outcomes.count(each)} {each.lower()}" for each in ("met", "MISSED", "skipped")))
    sys.exit("MISSED" in outcomes)


def _format_row(game: str, result: Result) -> str:
    value = "" if result.value is None else f"{result.value:.{2 if result.value < 20 else 0}f}{result.unit}"
    target = f"{'≥' if result.at_least else '≤'} {result.target:g}{result.unit}"
    return f"| {result.measure} | {game} | {value} | {target} | {result.outcome} | {result.detail} |"


if __name__ == "__main__":
    main()
