"""Browsing and incremental search of earlier input lines."""

from prompt_toolkit.buffer import Buffer
from prompt_toolkit.document import Document

from combatlog.i18n import tr
from combatlog.presentation.text.lines import Line, make_line
from combatlog.words import normalize_name


class InputHistory:
    def __init__(self, history: list[str], buffer: Buffer) -> None:
        self._history, self._buffer = history, buffer
        self.reset_state()

    def reset_state(self) -> None:
        self.is_searching = False  # the input holds the search query
        self._draft = ""  # the input before browsing began
        self._offset = 0  # from the end of the history
        self._skipped = ("", 0)  # a query, and the index of its selected match

    def browse_history(self, steps: int) -> None:
        self._draft = self._draft if self._offset else self._buffer.text
        if 0 <= (offset := self._offset + steps) <= len(self._history):
            self._offset = offset
            self._buffer.document = Document(self._history[-offset] if offset else self._draft)

    def search_history(self, steps: int) -> None:
        """Start a search with the input as its query, or move `steps` matches back."""
        if not self.is_searching:
            self.is_searching, self._draft = True, self._buffer.text
        else:
            matches, index = self._find_matches()
            self._skipped = self._buffer.text, max(0, min(index + steps, len(matches) - 1))

    def finish_search(self, *, accept: bool) -> None:
        """Put the match in the input if `accept`, or else the draft. Neither is submitted."""
        matches, index = self._find_matches()
        text = matches[index] if accept and matches else self._draft
        self.reset_state()
        self._buffer.document = Document(text)

    def format_search_rows(self) -> list[Line]:
        matches, index = self._find_matches()
        row = make_line(matches[index]) if matches else make_line(("warn", tr("No earlier line has that.")))
        return [row, make_line(("dim", tr("Enter takes it · Ctrl-R looks further back · Esc cancels")))]

    def _find_matches(self) -> tuple[list[str], int]:
        """Return the matches, newest first, and the index of the selected one."""
        query, (skipped_query, skipped) = self._buffer.text, self._skipped
        matches = [
            line for line in dict.fromkeys(reversed(self._history)) if normalize_name(query) in normalize_name(line)
        ]
        return matches, skipped if skipped_query == query else 0
