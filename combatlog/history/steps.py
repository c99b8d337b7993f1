"""The stored steps. The stream is append-only, with one record a step, and folds into the tree of actions."""

from typing import Literal, NamedTuple

from combatlog.model.actions import Action
from combatlog.model.base import StoredStruct
from combatlog.model.commands import Act, React

FORMAT = 2
MAIN = "main"

CorrectionVerb = Literal["amend", "drop", "insert", "reorder", "react", "waive"]
Ruling = Literal["upheld", "rejected", "withdrawn"]
Resolution = Literal["accepted", "edited", "declined", "withdrawn"]


class Ref(NamedTuple):
    """A position in the tree of actions: index `entry` of the step with this `version`."""

    version: int
    entry: int = 0


class Opened(StoredStruct, frozen=True, tag="opened"):
    format: int
    rules: str
    secret: str


# `below` is the step that an undo reaches after this one, so the undo stack is a linked list in the stream.


class Recorded(StoredStruct, frozen=True, tag="recorded"):
    action: Action
    parent: Ref | None
    below: int
    branch: str = MAIN


class Rewritten(StoredStruct, frozen=True, tag="rewritten"):
    """The branch continues from `parent` with `entries`. A `Ref` entry stands for an unchanged action."""

    verb: Literal[CorrectionVerb, "import"]
    subject: int  # the action that was amended, dropped, added, moved or waived
    text: str
    entries: tuple[Action | Ref, ...]
    parent: Ref | None
    was: Ref | None
    below: int
    branch: str = MAIN


class Kept(StoredStruct, frozen=True, tag="kept"):
    source: str
    head: Ref | None
    was: Ref | None
    below: int
    branch: str = MAIN


class Undone(StoredStruct, frozen=True, tag="undone"):
    steps: tuple[int, ...]  # the latest first
    head: Ref | None
    top: int
    branch: str = MAIN


class Redone(StoredStruct, frozen=True, tag="redone"):
    steps: tuple[int, ...]
    head: Ref | None
    branch: str = MAIN


class Branched(StoredStruct, frozen=True, tag="branched"):
    branch: str
    source: str
    head: Ref | None
    after: int  # the number of the action at the fork, or 0


class Disputed(StoredStruct, frozen=True, tag="disputed"):
    action: int
    text: str
    head: Ref | None  # the head of the branch when the dispute was opened
    branch: str = MAIN
    seat: str = ""  # the id of the PC whose player objected; empty if the GM opened the dispute


class Settled(StoredStruct, frozen=True, tag="settled"):
    dispute: int
    status: Ruling
    text: str


class Declared(StoredStruct, frozen=True, tag="declared"):
    """A player proposes an action for the PC `unit`."""

    unit: str
    command: Act | React
    text: str
    request_id: str


class DeclarationResolved(StoredStruct, frozen=True, tag="resolved"):
    declaration: int  # the version of the `Declared` step
    status: Resolution
    action: int = 0  # the action that it became
    reason: str = ""


class LinkRevoked(StoredStruct, frozen=True, tag="revoked"):
    seat: str  # the id of a PC, or empty for the spectators' link


UndoableStep = Recorded | Rewritten | Kept  # the steps that undo reverses
TableStep = Disputed | Settled | Declared | DeclarationResolved | LinkRevoked  # the steps that change no branch
Step = Opened | UndoableStep | Undone | Redone | Branched | TableStep


class Record(StoredStruct, frozen=True):
    version: int
    previous: str  # the hash of the record before
    time: int  # in seconds since 1970, by the GM's clock
    step: Step


def get_entries(step: Step) -> tuple[Action | Ref, ...]:
    return (step.action,) if isinstance(step, Recorded) else step.entries if isinstance(step, Rewritten) else ()


def get_head_before(step: UndoableStep) -> Ref | None:
    return step.parent if isinstance(step, Recorded) else step.was


def get_head_after(version: int, step: UndoableStep) -> Ref | None:
    if isinstance(step, Recorded):
        return Ref(version)
    if isinstance(step, Kept):
        return step.head
    return Ref(version, len(step.entries) - 1) if step.entries else step.parent
