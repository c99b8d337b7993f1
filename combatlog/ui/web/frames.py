"""Projections that build one JSON frame for each action: the GM's, and the players' from their events alone."""

from abc import abstractmethod
from collections.abc import Container
from functools import lru_cache
from typing import override

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from combatlog.engine.ruleset import RuleSet
from combatlog.engine.validator import validate_action
from combatlog.history.branch_view import BranchView
from combatlog.history.disputes import list_disputes
from combatlog.history.results import filter_violations
from combatlog.i18n import tr
from combatlog.model.actions import Action
from combatlog.model.commands import Act, ChangeHp, React
from combatlog.presentation.text.formatting import format_dispute_status
from combatlog.ui.web.board_view import Board, BoardBuilder
from combatlog.ui.web.revision_index import RevisionIndex
from combatlog.ui.web.widgets import Flag, build_finding_flag
from projections.disputes import map_player_disputes
from projections.explanation import Explainer
from projections.narration import Narrator
from projections.players.events import Roll
from projections.players.frames import FrameProjection, FrameState, PlayerFrame
from projections.players.projection import PlayerProjection, PlayerState
from projections.runner import Projection, ProjectionRunner, Waivers

ROLL_CACHE_SIZE = 8192
FORM_COMMAND_TYPES = frozenset({Act, React, ChangeHp})


class WebFrame(Struct, omit_defaults=True, gc=False):
    action: int
    story: list[str]
    board: Board  # the entries that changed, with None for each that was removed
    why: list[str] = []
    flags: list[Flag] = []
    typed: str = ""
    void: bool = False
    has_form: bool = False  # the GM's page can edit it without its line
    player_number: int | None = None  # if it differs from `action`; 0 if players do not see the action


class WebState[Source](Struct):
    source: Source
    board: Board = {}  # of the last completed frame
    step: int = 0  # the number of completed frames, selected or not
    open_flags: list[Flag] = []  # of the players' open frame


class WebProjection[Source](Projection[WebState[Source], bytes]):
    def __init__(self, rules: RuleSet, selected: Container[int] | None = None, *, validates: bool = True) -> None:
        """Only the actions whose numbers are `selected` get a frame. Without `validates`, none has findings."""
        self.rules, self.revisions, self._boards = rules, RevisionIndex(), BoardBuilder(rules)
        self.selected_steps: list[int] = []
        self._selected, self._validates = selected, validates

    def build_open_frames(self, state: WebState[Source]) -> list[bytes]:
        """Return the last frame if a later action can still change it."""
        return []

    @abstractmethod
    def list_dispute_flags(self, view: BranchView, state: WebState[Source]) -> list[tuple[int, Flag]]:
        """Return the flag of each dispute, with the number of its action. `state` is at the head of `view`."""

    def _select_frame(self, state: WebState[Source], number: int) -> bool:
        state.step += 1
        if self._selected is not None and number in self._selected:
            self.selected_steps.append(state.step)
        return self._selected is None or number in self._selected

    def _encode_frame(self, state: WebState[Source], frame: WebFrame) -> bytes:
        """Replace the whole board of `frame` with its difference from `state.board`, and advance that."""
        previous, board = state.board, frame.board
        frame.board = {key: new for key, new in board.items() if (old := previous.get(key)) is not new and old != new}
        if not previous.keys() <= board.keys():
            frame.board |= dict.fromkeys(key for key in previous if key not in board)
        state.board = board
        return memoryview(msgspec.json.encode(frame)).tobytes()  # drops the encoder's spare capacity


class GmFrames(WebProjection[PlayerState]):
    """It folds the players' projection too, for the number by which players know each action."""

    def __init__(self, rules: RuleSet, selected: Container[int] | None = None, *, validates: bool = True) -> None:
        super().__init__(rules, selected, validates=validates)
        self._players = PlayerProjection(rules)

    @override
    def create_state(self) -> WebState[PlayerState]:
        return WebState(self._players.create_state())

    @override
    def copy_state(self, state: WebState[PlayerState]) -> WebState[PlayerState]:
        return replace(state, source=state.source.copy())

    @override
    def apply_action(self, state: WebState[PlayerState], action: Action, waivers: Waivers) -> bytes | None:
        rules, players, before = self.rules, state.source, state.source.current.battle
        is_visible = self._players.redact_action(players, action).source_actions
        if not self._select_frame(state, action.number):
            return None
        story, why = Narrator(rules, before).narrate_action(action), Explainer(rules, before).narrate_action(action)
        findings = filter_violations(validate_action(rules, before, action, waivers)[0]) if self._validates else []
        flags = [build_finding_flag(rules, finding, finding.reason) for finding in findings]
        if original := self.revisions.find_original(action):
            flags.append(Flag("corrected", tr("amended"), tr("It was: {text}", text=original.text)))
        if action.number in self.revisions.inserted_numbers:
            flags.append(Flag("corrected", tr("inserted")))
        board = self._boards.build_gm_board(players.current.battle)
        frame = WebFrame(action.number, story, board, why if why != story else [], flags, action.text, action.void)
        frame.has_form = len(action.commands) == 1 and type(action.commands[0]) in FORM_COMMAND_TYPES
        if not is_visible or players.numbers.count != action.number:
            frame.player_number = players.numbers.count if is_visible else 0
        return self._encode_frame(state, frame)

    @override
    def list_dispute_flags(self, view: BranchView, state: WebState[PlayerState]) -> list[tuple[int, Flag]]:
        return [
            (
                each.action,
                _build_dispute_flag(each.dispute, each.status, " → ".join(filter(None, (each.text, each.ruling)))),
            )
            for each in list_disputes(view)
        ]


class PlayerFrames(WebProjection[FrameState]):
    def __init__(self, rules: RuleSet, selected: Container[int] | None = None, *, validates: bool = True) -> None:
        super().__init__(rules, selected, validates=validates)
        self._frames, self._narrator = FrameProjection(rules, findings=validates), Narrator(rules)
        self._explain_roll = lru_cache(ROLL_CACHE_SIZE)(Explainer(rules).explain_roll)

    @override
    def create_state(self) -> WebState[FrameState]:
        return WebState(self._frames.create_state())

    @override
    def copy_state(self, state: WebState[FrameState]) -> WebState[FrameState]:
        return replace(state, source=self._frames.copy_state(state.source))

    @override
    def apply_action(self, state: WebState[FrameState], action: Action, waivers: Waivers) -> bytes | None:
        original = self.revisions.find_original(action)
        is_amended = original and self._frames.is_amendment_visible(state.source, original, action)
        closed = self._frames.apply_action(state.source, action, waivers)
        encoded = self._encode_player_frame(state, closed) if closed else None
        if state.source.open_source_actions[:1] == (action.number,):
            state.open_flags = [Flag("corrected", tr("amended"))] if is_amended else []
            if action.number in self.revisions.inserted_numbers:
                state.open_flags.append(Flag("corrected", tr("inserted")))
        return encoded

    @override
    def build_open_frames(self, state: WebState[FrameState]) -> list[bytes]:
        frame = self._frames.get_open_frame(state.source)
        return [encoded] if frame and (encoded := self._encode_player_frame(replace(state), frame)) else []

    @override
    def list_dispute_flags(self, view: BranchView, state: WebState[FrameState]) -> list[tuple[int, Flag]]:
        """The dispute of a dropped action is shown on the action before it."""
        note = tr("It concerns the next action, which was dropped.")
        return [
            (max(1, each.action - each.dropped), _build_dispute_flag(each.dispute, each.status, note * each.dropped))
            for each in map_player_disputes(view, state.source.players.numbers).values()
        ]

    def _encode_player_frame(self, state: WebState[FrameState], frame: PlayerFrame) -> bytes | None:
        if not self._select_frame(state, frame.action):
            return None
        story = self._narrator.narrate_player_events(frame.events)
        why = [self._explain_roll(event) for event in frame.events if type(event) is Roll]
        flags = [build_finding_flag(self.rules, finding) for finding in frame.findings] + state.open_flags
        board = self._boards.build_player_board(frame.battle)
        return self._encode_frame(state, WebFrame(frame.action, story, board, why, flags))


class FrameList[Source]:
    """The frames of one branch. An update rebuilds only those after the runner's nearest snapshot."""

    def __init__(self, projection: WebProjection[Source]) -> None:
        self.frames: list[bytes] = []
        self.disputes: list[tuple[int, Flag]] = []
        self._projection, self._runner = projection, ProjectionRunner(projection)

    def update_frames(self, view: BranchView) -> int:
        """Move to `view.head`, and return the number of leading frames that are unchanged."""
        self._projection.revisions.index_new_records(view)
        start = self._runner.fold_to_head(view)
        old = self.frames[start:]
        self.frames[start:] = new = self._runner.items[start:] + self._projection.build_open_frames(self._runner.state)
        self.disputes = self._projection.list_dispute_flags(view, self._runner.state)
        common_count = min(len(old), len(new))
        return start + next((index for index in range(common_count) if old[index] != new[index]), common_count)


def create_frame_list(rules: RuleSet, for_gm: bool) -> FrameList[PlayerState] | FrameList[FrameState]:
    return FrameList(GmFrames(rules)) if for_gm else FrameList(PlayerFrames(rules))


def _build_dispute_flag(number: int, status: str, text: str) -> Flag:
    label = tr("dispute {number}: {status}", number=number, status=format_dispute_status(status))
    return Flag("dispute" if status == "open" else "ruling", label, text)
