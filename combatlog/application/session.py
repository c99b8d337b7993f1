"""An open log. Every write goes through `Session`."""

import os
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from typing import Self, overload

from combatlog.application.actors import GM, Actor, GameMaster, Seat, Spectator, authorize_request
from combatlog.application.handlers import REQUEST_HANDLERS, Result
from combatlog.application.line_reader import format_line, read_request, validate_request
from combatlog.engine.registry import load_ruleset
from combatlog.errors import Conflict, MissingRoll, Refused
from combatlog.history import steps as s
from combatlog.history.branch_view import BranchView
from combatlog.history.results import BranchSwitched
from combatlog.i18n import tr
from combatlog.parser.context import SheetFile
from combatlog.parser.requests import OpenDispute, Query, Request, SeatRequest, SwitchBranch
from combatlog.storage.event_store import EventStore
lazy from combatlog.application import missing_rolls
lazy from combatlog.application.seats import SeatReceipt, handle_seat_request
lazy from combatlog.exchange.sheets import read_contents
lazy from projections.checkpoint_refresh import refresh_checkpoints

CHECKPOINT_INTERVAL = 256  # steps

type AnyResult = Result | Query | SeatReceipt


class Session:
    def __init__(self, event_store: EventStore) -> None:
        self.event_store = event_store
        self.rules = load_ruleset(event_store.timeline.rules)
        self.branch = s.MAIN
        self._checkpointed_version = event_store.timeline.version
        self.load_directory: str | None = ""  # the base of relative `load` paths; None if lines may read no file

    @classmethod
    def open(cls, path: str | os.PathLike[str]) -> Self:
        return cls(EventStore.open(os.fspath(path)))

    @classmethod
    @contextmanager
    def create_atomically(cls, path: str | os.PathLike[str], rules: str) -> Iterator[Self]:
        """Create a log that holds the steps of the block. If the block raises, no file is created."""
        load_ruleset(rules)
        with EventStore.create_atomically(os.fspath(path)) as event_store:
            event_store.stage_step(s.Opened(s.FORMAT, rules, os.urandom(16).hex()))
            yield cls(event_store)

    @classmethod
    def create(cls, path: str | os.PathLike[str], rules: str) -> Self:
        with cls.create_atomically(path, rules) as session:
            return session

    def close(self) -> None:
        """If the log has passed a multiple of `CHECKPOINT_INTERVAL`, first store checkpoints for the next query."""
        previous, self._checkpointed_version = self._checkpointed_version, self.event_store.timeline.version
        with closing(self.event_store), suppress(Refused):
            if self._checkpointed_version // CHECKPOINT_INTERVAL > previous // CHECKPOINT_INTERVAL:
                refresh_checkpoints(self.view)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: object, *_: object) -> None:
        (self.event_store if error_type else self).close()

    @property
    def view(self) -> BranchView:
        """The current branch as this process last read it. `refresh` reads other processes' writes."""
        timeline = self.event_store.timeline
        return BranchView(self.rules, timeline, self.event_store.tree, self.branch, timeline.branches[self.branch].head)

    def refresh(self) -> bool:
        return self.event_store.refresh()

    def switch_branch(self, branch: str) -> None:
        self.branch = self.event_store.timeline.resolve_branch_name(branch)

    @contextmanager
    def transaction(self, *, commit: bool = True) -> Iterator[None]:
        """Save all of the block's steps, or none. With `commit=False` it is a dry run."""
        branch = self.branch
        try:
            with self.event_store.transaction(commit=commit):
                yield
        except BaseException:
            self.branch = branch
            raise
        if not commit:
            self.branch = branch

    def append_step(self, *steps: s.Step) -> None:
        """Save all of `steps`, or none."""
        with self.transaction():
            for step in steps:
                self.event_store.stage_step(step)
                self.branch = step.branch if isinstance(step, s.Branched | s.Kept) else self.branch

    def parse_line(self, line: str) -> Request:
        return read_request(self.view, line, None if self.load_directory is None else self.load_sheets)

    def format_request(self, request: Request) -> str:
        return format_line(self.view, request)

    def execute_line(self, line: str) -> Result | Query:
        with self._refresh_on_error():
            request = self.parse_line(line)
        return self.execute_request(request)

    @overload
    def execute_request(self, request: Request, *, expected_version: int | None = None) -> Result | Query: ...
    @overload
    def execute_request(self, request: Request, *, actor: Actor, expected_version: int | None = None) -> AnyResult: ...
    def execute_request(self, request: Request, *, actor: Actor = GM, expected_version: int | None = None) -> AnyResult:
        """Execute and save `request`. The GM's query is returned for `run_query`.

        Raise `Conflict` if a branch has changed since `expected_version`, or if another process has written since the
        last refresh. A conflict is never retried, because `next` on a newer state would end another unit's turn.
        """
        authorize_request(actor, request)
        with self._refresh_on_error():
            if not isinstance(actor, GameMaster):
                return self._execute_player_request(request, actor)
            if isinstance(request, Query):
                self.refresh()
                return request
            if expected_version is not None and self.has_changed_since(expected_version):
                raise build_stale_request_error()
            request = request if request.text else validate_request(self.view, request)
            if isinstance(request, SwitchBranch):
                self.refresh()
                self.switch_branch(request.name)
                return BranchSwitched(self.branch)
            *steps, result = REQUEST_HANDLERS[type(request)](self.view, request)
            self.append_step(*steps)
            return result

    def preview_request(self, request: Request) -> Result | Query:
        """Return the outcome that the GM's `request` would have, and write nothing."""
        with self.transaction(commit=False):
            return self.execute_request(request)

    def can_supply_roll(self, request: Request, missing: MissingRoll) -> bool:
        return missing_rolls.can_supply_roll(self.view, request, missing)

    def supply_roll(self, request: Request, missing: MissingRoll, answer: str) -> Request:
        return missing_rolls.supply_roll(self.view, request, missing, answer)

    def load_sheets(self, path: str, overrides: str | None, names: Sequence[str]) -> SheetFile:
        return read_contents(self._resolve_path(path), self.rules, overrides and self._resolve_path(overrides), names)

    def _execute_player_request(self, request: Request, actor: Seat | Spectator) -> SeatReceipt:
        """A player acts on main, and has no expected version, which would reveal hidden steps."""
        self.refresh()
        view = self.view.with_branch(s.MAIN)
        assert isinstance(actor, Seat) and isinstance(request, SeatRequest | OpenDispute)
        *steps, receipt = handle_seat_request(view, actor, request)
        self.append_step(*steps)
        return receipt

    def _resolve_path(self, path: str) -> str:
        return os.path.join(self.load_directory or "", os.path.expanduser(path))

    def has_changed_since(self, version: int) -> bool:
        """Players' declarations and objections change no branch, so they do not make the GM's request stale."""
        latest = self.event_store.timeline.version
        steps = (self.event_store.get_record(each).step for each in range(latest, version, -1))
        return not 0 < version <= latest or not all(isinstance(step, s.TableStep) for step in steps)

    @contextmanager
    def _refresh_on_error(self) -> Iterator[None]:
        """After a refusal, read other processes' writes, so that a retry sees the current state."""
        try:
            yield
        except Refused:
            with suppress(Refused):
                self.refresh()
            raise


def build_stale_request_error() -> Conflict:
    return Conflict(
        tr("The battle has changed since this request was made, so it was not applied."),
        hint=tr("Check the battle, and send it again if it still applies."),
    )
