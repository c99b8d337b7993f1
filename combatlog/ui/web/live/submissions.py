"""Applies what a page submits, exactly once for each id."""

from collections.abc import Callable, Iterable

from msgspec import Struct

from combatlog.application.actors import Actor
from combatlog.application.handlers import Result
from combatlog.application.session import Session
from combatlog.errors import MissingRoll, Refused
from combatlog.i18n import tr
from combatlog.parser.form_fields import BARE_FACES
from combatlog.parser.requests import Query, Request, get_record
from combatlog.presentation.text.lines import Line
from combatlog.ui.web.live.form_fields import get_roll_field
from combatlog.ui.web.live.protocol import Simulate
from combatlog.ui.web.widgets import Report

MAX_RECEIPTS = 200  # for each actor


class Receipt(Struct, omit_defaults=True):
    line: str
    lines: list[Line]
    version: int | None = None
    branch: str | None = None
    report: Report | None = None
    tab: str = ""
    simulation: Simulate | None = None  # a long query, which the page runs with progress


class RollNeeded(Refused):
    """The page can ask for the roll, and submit the request again with the answer."""

    def __init__(self, missing: MissingRoll) -> None:
        super().__init__(missing.message, hint=missing.hint)
        self.field = "" if missing.action else get_roll_field(missing.purpose, missing.unit)


class ReceiptCache:
    def __init__(self) -> None:
        self._receipts: dict[Actor, dict[str, Receipt]] = {}

    def submit_once(self, actor: Actor, call_id: str, submit: Callable[[], Receipt]) -> Receipt:
        """A refusal writes nothing, so only a receipt is remembered."""
        receipts = self._receipts.setdefault(actor, {})
        if call_id not in receipts:
            receipts[call_id] = submit()
            if len(receipts) > MAX_RECEIPTS:
                del receipts[next(iter(receipts))]
        return receipts[call_id]


def require_no_text(request: Request) -> Request:
    """The session validates only a request with no text, so a page may not supply one."""
    if request.text or ((record := get_record(request)) and record.text):
        raise Refused(tr("The request is not valid: {cause}", cause="text"))
    return request


def execute_with_answers(
    session: Session, request: Request, answers: Iterable[str], version: int
) -> tuple[str, Result | Query]:
    """Return the line and the outcome of `request`, with `answers` as the rolls that it turns out to lack."""
    remaining = iter(answers)
    while True:
        try:
            line = request.text or session.format_request(request)
            return line, session.execute_request(request, expected_version=version)
        except MissingRoll as missing:
            if not session.can_supply_roll(request, missing):
                raise
            if (answer := next(remaining, None)) is None:
                raise RollNeeded(missing) from None
            request = session.supply_roll(request, missing, f"[{answer}]" if BARE_FACES.fullmatch(answer) else answer)
