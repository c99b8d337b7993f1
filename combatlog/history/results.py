"""The results of requests that write. Front ends render them."""

from typing import Literal

from msgspec import Struct

from combatlog.engine.hearing import Finding
from combatlog.history.state_diff import Change
from combatlog.history.steps import UndoableStep
from combatlog.history.timeline import Dispute
from combatlog.model.actions import Action
from combatlog.model.state import Battle


class ActionRecorded(Struct, frozen=True):
    action: Action
    before: Battle
    findings: list[Finding]
    fresh_dice: bool  # it rolled new dice, so a preview must not show the outcome


class PassedTurn(Struct, frozen=True):
    """A turn that a correction left unplayed."""

    unit: str
    round: int
    action: int


class Overwrite(Struct, frozen=True):
    """A later `set` that overwrites a correction's change to a pool."""

    unit: str
    pool: str
    action: int


class Retarget(Struct, frozen=True):
    """A hostile action that is void because its targets are newly down."""

    action: int
    downed: list[str]  # the names of its targets
    candidates: list[str]  # the names of the able units on their side


class CorrectionReport(Struct, frozen=True):
    verb: str
    subject: int
    shown: Action | None  # the action as it now stands; for a reaction, the attack that it answers
    before: Battle  # just before `shown`
    changes: list[Change]  # to the current state, and to the final state of each earlier battle
    findings: list[Finding]  # that were not there before
    reworked: list[int] = []  # later actions whose outcome changed
    void: list[Action] = []
    restored: list[Action] = []
    passes: list[PassedTurn] = []
    overwrites: list[Overwrite] = []
    names: dict[str, str] = {}  # by id, of every unit that the void and restored actions can name
    fresh_dice: bool = False
    retargets: list[Retarget] = []
    partly_void: list[Action] = []  # lines of several commands in which some are newly void


class HeadMoved(Struct, frozen=True):
    verb: Literal["undo", "redo", "keep"]
    steps: list[UndoableStep]
    changes: list[Change]
    findings: list[Finding]
    discarded: list[Action] = []  # for `keep`: the actions of main that the what-if lacks or has in another form


class BranchSwitched(Struct, frozen=True):
    branch: str
    created: bool = False
    after: int = 0


class DisputeChanged(Struct, frozen=True):
    """A dispute was opened or settled."""

    dispute: Dispute


Outcome = ActionRecorded | CorrectionReport | HeadMoved | BranchSwitched | DisputeChanged


def filter_violations(findings: list[Finding]) -> list[Finding]:
    """Return the breaches, waived or not, leaving out unchecked and disabled rules."""
    return [finding for finding in findings if finding.verdict in ("breach", "waived")]
