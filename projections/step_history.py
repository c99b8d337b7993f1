"""Every step of the log, undone ones too, and the tree of branches."""

from msgspec import Struct

from combatlog.history import steps as s
from combatlog.history.branch_view import BranchView
from combatlog.i18n import tr
from combatlog.words import COMMON_WORDS


class StepEntry(Struct):
    step: int
    time: int
    kind: str
    branch: str
    action: int | None
    text: str
    fate: str  # empty, or "undone", "amended" or "dropped"


class BranchEntry(Struct):
    name: str
    source: str | None
    after: int  # the action at the fork
    last: int  # its latest action
    current: bool


def format_step(step: s.Step) -> str:
    """Return the line that was typed for `step`, or an equivalent one."""
    translate = COMMON_WORDS.translate_keyword
    if isinstance(step, s.Recorded):
        return f"#{step.action.number} {step.action.text}"
    if isinstance(step, s.Rewritten):
        return f"#{step.subject} {step.text}" if step.verb == "react" else step.text
    if isinstance(step, s.Undone | s.Redone):
        verb = translate("undo" if isinstance(step, s.Undone) else "redo")
        return f"{verb} {len(step.steps)}" if step.steps[1:] else verb
    if isinstance(step, s.Kept):
        return f"{translate('keep')} {step.source}"
    if isinstance(step, s.Branched):
        return f"{translate('whatif')} {step.branch}" + (f" #{step.after}" if step.after else "")
    if isinstance(step, s.Disputed):
        return f"{translate('dispute')} #{step.action} {step.text}".strip()
    if isinstance(step, s.Settled):
        return f"{translate('settle')} {step.dispute} {translate(step.status)} {step.text}".strip()
    if isinstance(step, s.Declared):
        return tr("a player declares: {text}", text=step.text)
    if isinstance(step, s.DeclarationResolved):
        if step.action:
            return tr("the declaration is played as #{number}", number=step.action)
        return " ".join(filter(None, (tr("the declaration is not played"), step.reason and f"({step.reason})")))
    if isinstance(step, s.LinkRevoked):
        return tr("a player's link is revoked") if step.seat else tr("the spectators' link is revoked")
    return tr("a new {rules} log", rules=step.rules)


def list_steps(view: BranchView) -> list[StepEntry]:
    entries: list[StepEntry] = []
    for record in view.iter_records():
        step = record.step
        kind = step.verb if isinstance(step, s.Rewritten) else str(step.__struct_config__.tag)
        branch = getattr(step, "branch", "")
        entries.append(StepEntry(record.version, record.time, kind, branch, _get_subject(step), format_step(step), ""))
        if isinstance(step, s.Undone | s.Redone):
            for version in step.steps:
                entries[version - 1].fate = "undone" if isinstance(step, s.Undone) else ""
    latest_versions: dict[tuple[str, int | None], StepEntry] = {}
    for entry in entries:
        if not entry.fate and entry.kind in ("recorded", "react", "insert", "amend", "drop"):
            if earlier := latest_versions.get((entry.branch, entry.action)):
                earlier.fate = "dropped" if entry.kind == "drop" else "amended"
            latest_versions[entry.branch, entry.action] = entry
    return entries


def find_steps_for_actions(view: BranchView, numbers: set[int]) -> list[StepEntry]:
    """Return the steps that recorded, corrected, decided again, undid or redid an action in `numbers`."""
    versions: set[int] = set()
    for record in view.iter_records():
        step = record.step
        if isinstance(step, s.Undone | s.Redone):
            is_relevant = not versions.isdisjoint(step.steps)
        else:
            written = {entry.number for entry in s.get_entries(step) if not isinstance(entry, s.Ref)}
            is_relevant = isinstance(step, s.UndoableStep) and not numbers.isdisjoint({_get_subject(step), *written})
        if is_relevant:
            versions.add(record.version)
    return [entry for entry in list_steps(view) if entry.step in versions]


def _get_subject(step: s.Step) -> int | None:
    if isinstance(step, s.Recorded):
        return step.action.number
    return step.subject if isinstance(step, s.Rewritten) else step.action if isinstance(step, s.Disputed) else None


def list_branches(view: BranchView) -> list[BranchEntry]:
    return [
        BranchEntry(name, branch.source or None, branch.after, view.with_branch(name).last_number, name == view.branch)
        for name, branch in view.timeline.branches.items()
    ]
