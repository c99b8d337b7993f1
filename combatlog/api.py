"""The Python API. It returns the same data as `--json`."""

import os
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import Any, Self

import msgspec

from combatlog.application.queries import run_query
from combatlog.application.session import Session
from combatlog.engine.ruleset import RuleSet
from combatlog.errors import Conflict, Refused
from combatlog.history.branch_view import BranchView
from combatlog.model.actions import Action
from combatlog.parser.requests import Query
from combatlog.presentation.responses import Response, build_response
from combatlog.presentation.text.lines import render_lines

__all__ = ["Conflict", "Log", "Refused"]


class Log:
    """An open log. Input that cannot be executed raises `Refused`, and nothing is written."""

    def __init__(self, session: Session, read_files: bool) -> None:
        self._session = session
        session.load_directory = "" if read_files else None  # a bot may relay untrusted lines

    @classmethod
    def create(cls, path: str | os.PathLike[str], rules: str, *, read_files: bool = False) -> Self:
        """Create a log for the rule set `rules`. An existing file is never overwritten."""
        return cls(Session.create(path, rules), read_files)

    @classmethod
    def open(cls, path: str | os.PathLike[str], *, read_files: bool = False) -> Self:
        """Open a log. `read_files` allows `load` lines, which can name any file."""
        return cls(Session.open(path), read_files)

    def close(self) -> None:
        self._session.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def play(self, line: str) -> dict[str, Any]:
        """Execute any line of the line language. It is on disk when this returns."""
        data: dict[str, Any] = _to_json_value(self._execute_line(line).data)
        return data

    def tell(self, line: str) -> str:
        """Like `play`, but return the text that a terminal would show."""
        return render_lines(self._execute_line(line).render_lines())

    def transaction(self) -> AbstractContextManager[None]:
        """Save all of the lines that the block plays, in one write, or none of them."""
        return self._session.transaction()

    def query(
        self, name: str, *words: str, at: int | None = None, branch: str | None = None, players: bool = False
    ) -> Any:
        """Run a built-in projection, such as `state` or `stats`. `at` is just after that action."""
        view = self._select_view(at, branch)
        return _to_json_value(run_query(view, Query(name, words), for_players=players))

    def project[T](
        self, projection: Callable[[RuleSet, Sequence[Action]], T], *, at: int | None = None, branch: str | None = None
    ) -> T:
        """Call `projection` with the rule set and the branch's actions, in order."""
        view = self._select_view(at, branch)
        return projection(view.rules, view.get_actions())

    def _execute_line(self, line: str) -> Response:
        return build_response(self._session, self._session.execute_line(line))

    def _select_view(self, at: int | None, branch: str | None) -> BranchView:
        self._session.refresh()
        view = self._session.view if branch is None else self._session.view.with_branch(branch)
        return view if at is None else view.at_action(at)


def _to_json_value(data: object) -> Any:
    return msgspec.json.decode(msgspec.json.encode(data))
