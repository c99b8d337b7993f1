"""The sample fight and the sample sheet files of each game."""

from importlib.resources import files
from itertools import takewhile
from pathlib import Path

from combatlog.engine.ruleset import RuleSet
from combatlog.history.branch_view import BranchView
from combatlog.i18n import tr
from combatlog.parser.scanner import is_blank

SAMPLE_DIRECTORY = Path(str(files("combatlog").joinpath("samples")))
SAMPLE_PREFIXES = frozendict(freeform="d20")  # other games' samples are named after the game


def list_samples(view: BranchView) -> list[tuple[str, str]]:
    """A whole fight refers to its actions by number, so it needs a log that has none."""
    if not _get_sample_path(view.rules).exists():
        return []
    samples = [("setup", tr("A fight that is ready to play")), ("whole", tr("A fight played to its end"))]
    return samples[: 1 if view.timeline.actions else 2]


def read_sample_lines(rules: RuleSet, name: str) -> list[str]:
    """The setup is the lines before `start`, joined so that one undo takes it back."""
    lines = [line for line in _get_sample_path(rules).read_text("utf-8").splitlines() if not is_blank(line)]
    return lines if name == "whole" else ["; ".join(takewhile(lambda line: not line.startswith("start"), lines))]


def list_sample_sheet_files(rules: RuleSet) -> list[Path]:
    return sorted(SAMPLE_DIRECTORY.glob(f"{_get_sample_path(rules).stem}*.toml"))


def _get_sample_path(rules: RuleSet) -> Path:
    return SAMPLE_DIRECTORY / f"{SAMPLE_PREFIXES.get(rules.name, rules.name)}.fight"
