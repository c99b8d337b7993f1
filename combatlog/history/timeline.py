"""The aggregate: the head of each branch, disputes and seats. Its size does not depend on the log's length."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from combatlog.errors import Refused, suggest_close_match
from combatlog.history import steps as s
from combatlog.history.steps import MAIN, Ref
from combatlog.i18n import tr
from combatlog.model.actions import Action
from combatlog.model.base import StoredStruct
from combatlog.model.commands import Act, React
from combatlog.words import normalize_name


class Branch(StoredStruct, frozen=True):
    head: Ref | None = None
    top: int = 0  # the version of the step that undo would reverse
    redo: tuple[int, ...] = ()  # the next one last
    source: str = ""
    after: int = 0  # the action at the fork


class Dispute(StoredStruct, frozen=True):
    dispute: int
    action: int
    text: str
    branch: str
    head: Ref | None
    status: Literal["open", s.Ruling] = "open"
    ruling: str = ""
    seat: str = ""


class Declaration(StoredStruct, frozen=True):
    declaration: int  # the version of its step
    unit: str
    command: Act | React
    text: str
    request_id: str
    status: Literal["pending", s.Resolution] = "pending"
    action: int = 0
    reason: str = ""


class Timeline(Struct, gc=False):
    """`apply_record` replaces the containers, so a shallow copy is a snapshot."""

    rules: str = ""
    secret: str = ""
    version: int = 0
    hash: str = ""
    actions: int = 0  # the highest action number so far
    branches: dict[str, Branch] = {}
    disputes: tuple[Dispute, ...] = ()
    imported: bool = False  # whether a chat log was ever imported, on any branch
    declarations: dict[str, Declaration] = {}  # the latest of each seat, by unit id
    link_generations: dict[str, int] = {}  # how many times each seat's link was revoked

    def resolve_branch_name(self, word: str) -> str:
        if word in self.branches:
            return word
        for name in self.branches:
            if normalize_name(name) == normalize_name(word):
                return name
        hint = suggest_close_match(word, self.branches) or tr("`branches` lists them.")
        raise Refused(tr("There is no branch called {name}.", name=word), hint=hint)

    def get_dispute(self, number: int) -> Dispute:
        if not 1 <= number <= len(self.disputes):
            raise Refused(tr("There is no dispute {number}.", number=number), hint=tr("`audit` lists them."))
        return self.disputes[number - 1]


def apply_record(timeline: Timeline, record: s.Record, digest: str) -> None:
    """Apply one record, in place."""
    step = record.step
    timeline.version, timeline.hash = record.version, digest
    if isinstance(step, s.UndoableStep):
        old = timeline.branches[step.branch]
        _set_branch(
            timeline,
            step.branch,
            Branch(s.get_head_after(record.version, step), record.version, (), old.source, old.after),
        )
        timeline.imported |= type(step) is s.Rewritten and step.verb == "import"
        if type(step) is s.Kept:
            timeline.disputes = tuple(
                replace(each, branch=MAIN) if each.branch == step.source else each for each in timeline.disputes
            )
        for entry in s.get_entries(step):
            if type(entry) is Action and entry.number > timeline.actions:
                timeline.actions = entry.number
    elif isinstance(step, s.Undone):
        old = timeline.branches[step.branch]
        _set_branch(timeline, step.branch, replace(old, head=step.head, top=step.top, redo=old.redo + step.steps))
    elif isinstance(step, s.Redone):
        old = timeline.branches[step.branch]
        _set_branch(
            timeline, step.branch, replace(old, head=step.head, top=step.steps[-1], redo=old.redo[: -len(step.steps)])
        )
    elif isinstance(step, s.Branched):
        _set_branch(timeline, step.branch, Branch(step.head, source=step.source, after=step.after))
    elif isinstance(step, s.Opened):
        timeline.rules, timeline.secret, timeline.branches = step.rules, step.secret, {MAIN: Branch()}
    else:
        _apply_table_step(timeline, step, record.version)


def _apply_table_step(timeline: Timeline, step: s.TableStep, version: int) -> None:
    if isinstance(step, s.Disputed):
        timeline.disputes += (build_dispute(timeline, step),)
    elif isinstance(step, s.Settled):
        settled = build_dispute(timeline, step)
        timeline.disputes = (*timeline.disputes[: step.dispute - 1], settled, *timeline.disputes[step.dispute :])
    elif isinstance(step, s.Declared):
        declaration = Declaration(version, step.unit, step.command, step.text, step.request_id)
        timeline.declarations = timeline.declarations | {step.unit: declaration}
    elif isinstance(step, s.DeclarationResolved):
        timeline.declarations = timeline.declarations | {
            unit: replace(each, status=step.status, action=step.action, reason=step.reason)
            for unit, each in timeline.declarations.items()
            if each.declaration == step.declaration
        }
    else:
        generations = timeline.link_generations
        timeline.link_generations = generations | {step.seat: generations.get(step.seat, 0) + 1}


def build_dispute(timeline: Timeline, step: s.Disputed | s.Settled) -> Dispute:
    """Return the dispute that `step` opens or settles, as it is after that step."""
    if isinstance(step, s.Settled):
        return replace(timeline.get_dispute(step.dispute), status=step.status, ruling=step.text)
    return Dispute(len(timeline.disputes) + 1, step.action, step.text, step.branch, step.head, seat=step.seat)


def _set_branch(timeline: Timeline, name: str, branch: Branch) -> None:
    timeline.branches = {**timeline.branches, name: branch}
