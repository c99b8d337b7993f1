"""The messages that a page sends over its WebSocket."""

from typing import Literal

from msgspec import Raw, Struct

from combatlog.model.sheets import Side
from combatlog.parser.requests import Request

type Mode = Literal["record", "amend", "insert", "react", "accept"]


class Message(Struct, forbid_unknown_fields=True):
    pass


class ActionForm(Message, tag="action"):
    """An action as a page composes it. Units are named by the page's keys, and None keeps the command's own value."""

    unit: str
    choice: str | None  # the key of one of the unit's choices; None for the action or declaration `number`
    mode: Mode = "record"
    number: int = 0  # the action or declaration that `mode` refers to
    targets: tuple[str, ...] | None = None
    position: str | None = None
    options: tuple[str, ...] | None = None
    fields: dict[str, str] = {}


class JoinForm(Message, kw_only=True):
    copies: int = 1
    secret: bool = False
    position: str = ""


class UnitForm(JoinForm, tag="unit"):
    side: Side
    name: str
    values: dict[str, str]


class SheetsForm(JoinForm, tag="sheets"):
    file: int
    indexes: tuple[int, ...] | None  # None for everything in the file
    updates: bool = False  # the file replaces the sheets of the units that it names


class SettingForm(Message, tag="setting"):
    kind: Literal["field", "option"]
    name: str
    value: str


class SampleForm(Message, tag="sample"):
    name: Literal["setup", "whole"]


Submittable = str | Request | ActionForm | UnitForm | SheetsForm | SettingForm | SampleForm


class Submit(Message, tag="submit"):
    request: Submittable
    answers: tuple[str, ...] = ()  # for the rolls that turn out to be missing, in order
    version: int | None = None  # with `branch`, what the GM's page showed
    branch: str | None = None
    is_behind: bool = False


class GetPreview(Message, tag="preview"):
    request: str | Request


class GetChoices(Message, tag="choices"):
    unit: str
    mode: Mode = "record"
    number: int = 0


class GetForm(Message, tag="form"):
    form: ActionForm


class GetOdds(Message, tag="odds"):
    form: ActionForm


class GetReport(Message, tag="report"):
    query: tuple[str, ...]  # its name, then its arguments


class GetStatistics(Message, tag="statistics"):
    pass


class GetUnit(Message, tag="unit"):
    unit: str


class GetLibrary(Message, tag="library"):
    pass


class GetMenu(Message, tag="menu"):
    pass


class GetLinks(Message, tag="links"):
    origin: str = ""
    opens_network: bool = False


class Simulate(Message, tag="simulate"):
    action: int = 0
    branches: tuple[str, ...] = ()
    arguments: tuple[str, ...] = ()  # those of a typed `simulate` or, with `is_review`, `review`
    is_review: bool = False


class Review(Message, tag="review"):
    battle: int


Call = (
    Submit | GetPreview | GetChoices | GetForm | GetOdds | GetReport | GetStatistics | GetUnit | GetLibrary | GetMenu
    | GetLinks | Simulate | Review
)  # fmt: skip


class Hello(Message, tag="hello"):
    resume_points: tuple[tuple[int, int], ...] = ()  # counts of leading frames that the page has, with their checksums


class Ping(Message, tag="ping"):
    pass


class CallEnvelope(Message, tag="call"):
    id: str
    call: Raw  # decoded separately, so that the error of an invalid call can be sent to its id


class Cancel(Message, tag="cancel"):
    id: str


Envelope = Hello | Ping | CallEnvelope | Cancel
