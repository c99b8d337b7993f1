"""The pane under the board: the latest actions with their findings, then the reply to the last line."""

from combatlog.engine.hearing import Finding
from combatlog.history.branch_view import BranchView, validate_actions
from combatlog.history.results import filter_violations
from combatlog.history.steps import MAIN
from combatlog.i18n import tr
from combatlog.presentation.text.actions import ResultNarrator, format_open_reactions, format_open_skills, format_story
from combatlog.presentation.text.formatting import format_finding
from combatlog.presentation.text.lines import Line, make_line
from combatlog.presentation.text.wrapping import wrap_line
from projections.formatting import format_action_label
from projections.players.projection import get_player_numbers

INITIAL_ACTION_COUNT = 20  # doubled as the pane is scrolled back
MAX_NOTE_ROWS = 2  # for each manual text, and for the list of skills
MAX_REACTION_ROWS = 3


class LogPane:
    def __init__(
        self, view: BranchView, reply: list[Line] | None = None, *, scroll_to_end: bool = False, remind: bool = True
    ) -> None:
        """With `remind` and no `reply`, the pane ends with the skills that can be used now."""
        self.view, self.reply = view, reply or []
        self._scroll_to_end, self._remind = scroll_to_end, remind and not reply
        self._action_count = INITIAL_ACTION_COUNT
        self._scroll_offset: int | None = None  # rows below the viewport; None until the first scroll
        self._columns = self._page_size = self._new_row_count = self._visible_offset = 0
        self._rows: list[Line] = []
        self._is_fully_loaded = False

    def count_new_rows(self, columns: int) -> int:
        """Return the row count of the reply or, if there is none, of the latest action with its notes."""
        if columns != self._columns:
            self._lay_out_rows(columns)
        return self._new_row_count

    def get_visible_rows(self, columns: int, height: int) -> tuple[list[Line], int]:
        """Return the visible rows and the row count below them. New rows that overflow are shown from their start."""
        self._page_size, new_row_count = max(1, height - 1), self.count_new_rows(columns)
        while len(self._rows) < height + (self._scroll_offset or 0) and not self._is_fully_loaded:
            self._action_count *= 2
            self._lay_out_rows(columns)
        if self._scroll_offset is None and not self._scroll_to_end:
            offset = max(0, new_row_count - height)
        else:
            offset = self._scroll_offset = max(0, min(self._scroll_offset or 0, len(self._rows) - height))
        self._visible_offset, end = offset, len(self._rows) - offset
        return self._rows[max(0, end - height) : end], offset

    def scroll_pages(self, pages: int) -> None:
        self._scroll_offset = self._visible_offset = max(0, self._visible_offset - pages * self._page_size)

    def _lay_out_rows(self, columns: int) -> None:
        view, rules = self.view, self.view.rules
        battle, actions = view.get_latest_actions(self._action_count)
        findings = filter_violations(validate_actions(rules, actions, battle))
        narrator, numbers = ResultNarrator(rules, battle), get_player_numbers(view) if view.branch == MAIN else None
        subject = actions[-1].outcome_number if actions else 0  # a reaction's outcome is in the action that it answers
        rows, notes, start = list[Line](), list[Line](), 0
        for action in actions:
            number, is_subject = action.number, action.number == subject
            label = format_action_label(number, numbers.find_player_number(number) if numbers else number)
            lines = format_story(label, narrator.narrate_action(action))
            is_new = is_subject or action is actions[-1]
            lines += [self._format_finding(finding, is_new) for finding in findings if finding.action == number]
            if is_subject:
                notes, start = narrator.manual_lines, len(rows)
            rows += [*wrap_line(line, columns) for line in lines]
        if not actions and not self.reply:
            notes = [make_line(("dim", tr("Nothing has been played yet. `help` shows what can be typed.")))]
        rows += [*wrap_line(line, columns, max_rows=MAX_NOTE_ROWS) for line in notes]
        if actions and self._remind:
            rows += [*wrap_line(line, columns, max_rows=MAX_REACTION_ROWS) for line in format_open_reactions(view)]
            skills = format_open_skills(rules, view.battle)
            rows += [*wrap_line(line, columns, max_rows=MAX_NOTE_ROWS) for line in skills]
        if self.reply:
            start = len(rows)
            rows += [*wrap_line(line, columns) for line in self.reply]
        self._rows, self._columns, self._new_row_count = rows, columns, len(rows) - start
        self._is_fully_loaded = len(actions) < self._action_count

    def _format_finding(self, finding: Finding, cite_rule: bool) -> Line:
        """Older findings omit the rule id to save columns; `why #9` shows it."""
        line = format_finding(self.view.rules, finding)
        return line if cite_rule else line[:-1]
