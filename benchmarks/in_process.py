"""Lines in a process that is already running."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from itertools import islice

from msgspec.structs import replace

from benchmarks.campaign import GENERATORS, prepare_attack
from benchmarks.timing import Result, build_ratio, find_best_times, time_call
from benchmarks.workspace import LARGE, SIZES, SMALL, Workspace
from combatlog.application.session import Session
from combatlog.engine.decide import decide_commands
from combatlog.engine.dice import Dice
from combatlog.engine.draft import Draft
from combatlog.engine.validator import validate_action
from combatlog.history.branch_view import BranchView
from combatlog.history.steps import MAIN
from combatlog.model.actions import Action
from combatlog.presentation.responses import build_response
from combatlog.storage.sqlite import SETTINGS
from combatlog.ui.prompt.controller import PromptController

LINE_COUNT = 64  # per timing; the mean includes the cost of checkpoints
LATER_ACTION_COUNT = 1_000  # actions after the one that is amended


def measure_line(workspace: Workspace, game: str) -> Iterator[Result]:
    with (
        Session.open(workspace.copy_log(game, SMALL)) as session,
        closing(sqlite3.connect(workspace.create_path(), isolation_level=None)) as bare,
    ):
        for statement in (*SETTINGS, "CREATE TABLE rows (state BLOB)"):
            bare.execute(statement)
        lines, row = GENERATORS[game](session).generate_battles(), bytes(1200)

        def time_line(line: str) -> float:
            return time_call(lambda: build_response(session, session.execute_line(line)).render_lines())

        def time_undos() -> float:
            branch, session.branch = session.branch, MAIN
            seconds = sum(time_line("undo") for _ in range(LINE_COUNT))
            session.execute_line(f"redo {LINE_COUNT}")
            session.branch = branch
            return seconds

        def time_lines() -> float:
            return sum(map(time_line, islice(lines, LINE_COUNT)))

        def time_inserts() -> float:
            return sum(time_call(bare.execute, "INSERT INTO rows VALUES (?)", (row,)) for _ in range(LINE_COUNT))

        times = find_best_times(12, {"line": time_lines, "undo": time_undos, "insert": time_inserts})
    yield build_ratio(
        "A line against a bare durable insert", times["line"] / LINE_COUNT, times["insert"] / LINE_COUNT, 3
    )
    yield build_ratio(
        "An undo against a bare durable insert", times["undo"] / LINE_COUNT, times["insert"] / LINE_COUNT, 3
    )


def measure_prompt(workspace: Workspace, game: str) -> Iterator[Result]:
    def build_timer(size: int) -> Callable[[], float]:
        log = workspace.copy_log(game, size)
        attack, controller = prepare_attack(log), PromptController(Session.open(log))

        def submit_line(line: str) -> None:
            controller.format_status_line(line)
            assert controller.submit_line(line)
            controller.draw_screen(80, 21)

        return lambda: sum(time_call(submit_line, line) for line in (attack, "undo") * (LINE_COUNT // 2)) / LINE_COUNT

    times = find_best_times(12, {size: build_timer(size) for size in SIZES})
    yield build_ratio("A line at the prompt, with its redraw, large against small", times[LARGE], times[SMALL], 1.2)


def measure_amend(workspace: Workspace, game: str) -> Iterator[Result]:
    """Time the worst case: the change persists, so no later action is skipped, and most attacks are stored again."""
    sessions = {size: Session.open(workspace.copy_log(game, size)) for size in SIZES}

    def get_later_actions(view: BranchView) -> list[Action]:
        actions = view.get_latest_actions(LATER_ACTION_COUNT)[1]
        return actions[next(index for index, action in enumerate(actions) if action.text.startswith("note")) :]

    def time_amend(session: Session) -> float:
        first, *rest = get_later_actions(session.view)
        seconds = time_call(session.execute_line, f"amend #{first.number} {GENERATORS[game].upgrade_line}")
        session.execute_line("undo")
        return seconds / len(rest) * LATER_ACTION_COUNT

    def time_deciding() -> float:
        first, *rest = get_later_actions(view := sessions[LARGE].view)
        return time_call(_decide_actions, view.at_action(first.number), rest) / len(rest) * LATER_ACTION_COUNT

    timers: dict[object, Callable[[], float]] = {
        size: partial(time_amend, session) for size, session in sessions.items()
    }
    times = find_best_times(9, {**timers, "deciding": time_deciding})
    yield build_ratio(
        "An amend against deciding and validating its later actions", times[LARGE], times["deciding"], 1.3
    )
    yield build_ratio("That amend, large against small", times[LARGE], times[SMALL], 1.2)


def _decide_actions(view: BranchView, actions: list[Action]) -> None:
    battle = view.battle
    reactions = {action.reaction.answers: {action.number: action.reaction} for action in actions if action.reaction}
    for action in actions:
        if not action.reaction:
            draft = Draft(view.rules, battle, Dice(view.timeline.secret, kept=action.roll_keys))
            decide_commands(draft, action.commands, reactions.get(action.number, {}))
            validate_action(view.rules, battle, replace(action, events=tuple(draft.events)))
            battle = draft.battle
