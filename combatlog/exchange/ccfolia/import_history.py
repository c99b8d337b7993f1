"""The commands that were imported into a branch, as they were before any correction."""

from collections.abc import Iterator

from combatlog.history import steps as s
from combatlog.history.branch_view import BranchView
from combatlog.model.actions import Action
from combatlog.model.commands import ImportedCommand


def get_imported_commands(view: BranchView) -> list[ImportedCommand]:
    """Return them in import order, including those of dropped actions but not of undone ones."""
    if not view.timeline.imported:
        return []
    steps = [step for step in _iter_lineage(view) if isinstance(step, s.Rewritten)][::-1]
    numbers = {action.number for action in view.get_actions()} | {step.subject for step in steps if step.verb == "drop"}
    entries = (entry for step in steps if step.verb == "import" for entry in step.entries)
    commands = (entry.commands[-1] for entry in entries if isinstance(entry, Action) and entry.number in numbers)
    return [command for command in commands if isinstance(command, ImportedCommand)]


def get_imported_chats(view: BranchView) -> dict[int, list[ImportedCommand]]:
    chats: dict[int, list[ImportedCommand]] = {}
    for command in get_imported_commands(view):
        chats.setdefault(command.chat, []).append(command)
    return chats


def _iter_lineage(view: BranchView) -> Iterator[s.UndoableStep]:
    """Yield the steps that produced the branch, latest first, through forks and `keep` steps."""
    tops: dict[str, int] = {}
    forks: dict[str, int] = {}
    steps_by_version: dict[int, tuple[s.UndoableStep, int]] = {}
    for record in view.iter_records():
        step = record.step
        if isinstance(step, s.UndoableStep):
            steps_by_version[record.version] = (
                step,
                tops.get(step.source if isinstance(step, s.Kept) else step.branch, 0),
            )
            tops[step.branch] = record.version
        elif isinstance(step, s.Undone):
            tops[step.branch] = step.top or forks.get(step.branch, 0)
        elif isinstance(step, s.Redone):
            tops[step.branch] = step.steps[-1]
        elif isinstance(step, s.Branched):
            tops[step.branch] = forks[step.branch] = tops.get(step.source, 0)
    version = tops.get(view.branch, 0)
    while version:
        ancestor, version = steps_by_version[version]
        yield ancestor
