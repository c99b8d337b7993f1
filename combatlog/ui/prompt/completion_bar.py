"""Completion candidates in one row under the input, so that no menu covers the board."""

from prompt_toolkit.buffer import Buffer, CompletionState
from prompt_toolkit.completion import CompleteEvent, Completion, PathCompleter
from prompt_toolkit.document import Document

from combatlog.application.session import Session
from combatlog.presentation.text.lines import Line, make_line, measure_width
from combatlog.ui.prompt.completion import Completer, Completions
from combatlog.words import normalize_name


class CompletionBar:
    def __init__(self, session: Session, buffer: Buffer) -> None:
        self._session, self._buffer = session, buffer
        self._completer = Completer(session.view)

    def cycle_completion(self, step: int) -> None:
        """Insert the only candidate, or move the selection by `step`."""
        buffer = self._buffer
        if not (state := buffer.complete_state):
            choices = self._list_completions()
            words = _complete_path(choices.prefix) if choices.is_path else choices.words
            if len(words) == 1:
                suffix = "" if words[0][-1] in "=/" or buffer.document.current_char == " " else " "
                buffer.apply_completion(Completion(words[0] + suffix, -len(choices.prefix)))
            if len(words) < 2:
                return
            state = CompletionState(buffer.document, [Completion(word, -len(choices.prefix)) for word in words])
            buffer.complete_state = state
        index = state.complete_index
        buffer.go_to_completion((min(step, 0) if index is None else index + step) % len(state.completions))

    def format_row(self, columns: int) -> Line:
        state = self._buffer.complete_state
        if state:
            words = [completion.text for completion in state.completions]
        else:
            choices = self._list_completions()
            words = [
                f"{word} ({text})" if (text := choices.descriptions.get(word)) else word
                for word in choices.words
                if normalize_name(word) != normalize_name(choices.prefix)
            ]
        selected = state.complete_index if state else None
        first = 0
        while (
            selected
            and first < selected
            and measure_width(make_line("  ".join(words[first : selected + 1]))) > columns - 1
        ):
            first += 1
        visible_words = list(enumerate(words))[first : first + columns // 3]
        return make_line(
            *(make_line(("bold" if index == selected else "dim", word), "  ") for index, word in visible_words)
        )

    def _list_completions(self) -> Completions:
        view, cached_view = self._session.view, self._completer.view
        if (view.branch, view.head) != (cached_view.branch, cached_view.head):
            self._completer = Completer(view)
        return self._completer.list_completions(self._buffer.document.text_before_cursor)


def _complete_path(prefix: str) -> list[str]:
    """List the paths that start with `prefix`. This reads directories, so it runs only on Tab."""
    start = prefix.strip('"')
    completions = PathCompleter(expanduser=True).get_completions(Document(start), CompleteEvent())
    paths = [start + completion.text + "/" * completion.display_text.endswith("/") for completion in completions]
    return [f'"{path}' + '"' * (path[-1] != "/") if " " in path else path for path in paths]
