"""Typed requests. The parser produces them from lines, and the web table decodes them from JSON."""

from typing import get_args

from msgspec import Struct

from combatlog.history.steps import Ruling
from combatlog.model.commands import Act, Command, React, Roll

RULINGS: tuple[Ruling, ...] = get_args(Ruling)


class BaseRequest(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    text: str = ""  # the line that it was parsed from; if empty, the session validates the request and formats one

    @property
    def verb(self) -> str:
        return str(self.__struct_config__.tag)


class SuppliedRoll(Struct, frozen=True):
    """A roll that a recorded action needs only because of a correction."""

    action: int
    unit: str
    purpose: str
    roll: Roll


class ReplayingRequest(BaseRequest, frozen=True, kw_only=True):
    """A request that may decide recorded actions again."""

    rolls: tuple[SuppliedRoll, ...] = ()


class RecordAction(ReplayingRequest, frozen=True, tag="record"):
    commands: tuple[Command, ...]
    waiver: str | None = None


class Amend(ReplayingRequest, frozen=True, tag="amend"):
    action: int
    record: RecordAction


class Insert(ReplayingRequest, frozen=True, tag="insert"):
    action: int  # the action that it follows
    record: RecordAction


class Drop(ReplayingRequest, frozen=True, tag="drop"):
    action: int


class Reorder(ReplayingRequest, frozen=True, tag="reorder"):
    action: int
    after: int


class Waive(BaseRequest, frozen=True, tag="waive"):
    action: int
    reason: str = ""


class Undo(BaseRequest, frozen=True, tag="undo"):
    count: int = 1


class Redo(BaseRequest, frozen=True, tag="redo"):
    count: int = 1


class CreateBranch(BaseRequest, frozen=True, tag="whatif"):
    name: str
    after: int = 0  # the action at the fork, or 0 for the head


class SwitchBranch(BaseRequest, frozen=True, tag="switch"):
    name: str


class KeepBranch(BaseRequest, frozen=True, tag="keep"):
    name: str


class OpenDispute(BaseRequest, frozen=True, tag="dispute"):
    action: int
    claim: str = ""


class SettleDispute(BaseRequest, frozen=True, tag="settle"):
    dispute: int
    status: Ruling
    ruling: str = ""


class Query(BaseRequest, frozen=True, tag="query"):
    name: str
    arguments: tuple[str, ...] = ()  # for `odds`, one line


class AcceptDeclaration(ReplayingRequest, frozen=True, tag="accept"):
    declaration: int
    record: RecordAction | None = None  # the GM's edit of the declared command


class DeclineDeclaration(BaseRequest, frozen=True, tag="decline"):
    declaration: int
    reason: str = ""


class RevokeLink(BaseRequest, frozen=True, tag="revoke"):
    seat: str = ""  # the id of a PC, or empty for the spectators' link


class Declare(BaseRequest, frozen=True, tag="declare"):
    """A seat proposes an action for its PC. `React.answers` is a players' number."""

    command: Act | React
    request_id: str = ""  # if it is that of the seat's latest declaration, nothing is recorded again


class WithdrawDeclaration(BaseRequest, frozen=True, tag="withdraw"):
    pass


Correction = Amend | Insert | Drop | Reorder  # an interactive front end previews these, and asks for confirmation
BranchRequest = CreateBranch | SwitchBranch | KeepBranch
TableRequest = OpenDispute | SettleDispute | AcceptDeclaration | DeclineDeclaration | RevokeLink
SeatRequest = Declare | WithdrawDeclaration  # no line parses to these
Request = RecordAction | Correction | Waive | Undo | Redo | BranchRequest | TableRequest | SeatRequest | Query
RecordHolder = Amend | Insert | AcceptDeclaration

HISTORY_VERBS = (
    *("undo", "redo", "amend", "drop", "insert", "reorder", "waive", "whatif", "switch", "keep"),
    *("dispute", "settle", "accept", "decline", "revoke"),
)
QUERIES = (
    *("state", "order", "log", "audit", "stats", "branches", "history", "sheet", "recap", "simulate", "review"),
    *("why", "diff", "odds", "evidence", "receipt", "rules", "help"),
)


def get_record(request: Request) -> RecordAction | None:
    """Return the commands and waiver that `request` records, if any."""
    if isinstance(request, RecordHolder):
        return request.record
    return request if isinstance(request, RecordAction) else None
