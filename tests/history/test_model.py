"""The log against a naive model, which keeps whole lists of lines and replays them from nothing."""

import shutil
import tempfile
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from combatlog.engine.decide import decide_commands
from combatlog.engine.dice import Dice
from combatlog.engine.draft import Draft
from combatlog.model.state import Battle
from combatlog.parser.context import ParseContext
from combatlog.parser.lines import parse_record
from combatlog.rulesets.frontline import RULES
from tests.driver import CaseDriver
from tests.history.strategies import build_opening_lines, typed_lines
from tests.storage.logs import verify_log

indexes = st.integers(0, 99)


def get_down_units(battle):
    return {unit.id for unit in battle.units.values() if not unit.able}


def is_void(battle, line, down_when_typed):
    actor, verb, target, *_ = [*line.lower().split(), "", ""]
    return not (get_down_units(battle) - down_when_typed).isdisjoint([actor, target if verb == "attack" else ""])


def advance_context(context, command):
    decide_commands(draft := Draft(RULES, context.battle, Dice("")), (command,))
    return ParseContext(RULES, draft.battle)


def replay_lines(lines):
    context, void = ParseContext(RULES, Battle()), []
    for number, line, down_when_typed in lines:
        if is_void(context.battle, line, down_when_typed):
            void.append(number)
            continue
        for command in parse_record(context, line, 0, advance_context).commands:
            context = advance_context(context, command)
    return context.battle, void


class History(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.directory = Path(tempfile.mkdtemp())
        self.table = CaseDriver(self.directory / "fight.combatlog", "frontline").run_script(
            "\n".join(build_opening_lines("frontline", 14))
        )
        lines = [(number, line, set()) for number, line in enumerate(build_opening_lines("frontline", 14), 1)]
        self.versions = {"main": [lines]}  # of each branch, oldest first
        self.undone = {"main": []}
        self.branch, self.last_number = "main", 2
        self.down_after = {2: set()}  # by action number, as it was first recorded

    def teardown(self):
        assert verify_log(self.table.path).intact
        self.table.session.close()
        shutil.rmtree(self.directory)

    @property
    def lines(self):
        return self.versions[self.branch][-1]

    def apply_step(self, line, lines):
        assert self.table.send_line(line)["ok"], line
        self.versions[self.branch].append(lines)
        self.undone[self.branch] = []

    def build_prefix(self, position, line, down_when_typed):
        self.last_number += 1
        lines = [*self.lines[:position], (self.last_number, line, down_when_typed)]
        self.down_after[self.last_number] = get_down_units(replay_lines(lines)[0])
        return lines

    @rule(line=typed_lines)
    def record_action(self, line):
        self.apply_step(line, self.build_prefix(len(self.lines), line, get_down_units(replay_lines(self.lines)[0])))

    @precondition(lambda self: len(self.lines) > 2)
    @rule(index=indexes, line=typed_lines)
    def amend_action(self, index, line):
        position = 2 + index % (len(self.lines) - 2)
        number, _, down_when_typed = self.lines[position]
        lines = [*self.lines[:position], (number, line, down_when_typed), *self.lines[position + 1 :]]
        self.apply_step(f"amend #{number} {line}", lines)

    @precondition(lambda self: len(self.lines) > 2)
    @rule(index=indexes)
    def drop_action(self, index):
        position = 2 + index % (len(self.lines) - 2)
        self.apply_step(f"drop #{self.lines[position][0]}", self.lines[:position] + self.lines[position + 1 :])

    @rule(index=indexes, line=typed_lines)
    def insert_action(self, index, line):
        position = 2 + index % (len(self.lines) - 1)
        anchor = self.lines[position - 1][0]
        lines = self.build_prefix(position, line, self.down_after[anchor]) + self.lines[position:]
        self.apply_step(f"insert #{anchor} {line}", lines)

    @precondition(lambda self: len(self.versions[self.branch]) > 1)
    @rule(index=indexes)
    def undo_steps(self, index):
        count = 1 + index % min(3, len(self.versions[self.branch]) - 1)
        assert self.table.send_line(f"undo {count}")["ok"]
        self.undone[self.branch] += [self.versions[self.branch].pop() for _ in range(count)]

    @rule(count=st.integers(1, 2))
    def redo_steps(self, count):
        possible = count <= len(self.undone[self.branch])
        assert self.table.send_line(f"redo {count}")["ok"] == possible
        self.versions[self.branch] += [self.undone[self.branch].pop() for _ in range(count * possible)]

    @rule(index=indexes)
    def create_branch(self, index):
        name, kept = f"try{len(self.versions)}", self.lines[: 2 + index % (len(self.lines) - 1)]
        assert self.table.send_line(f"whatif {name} #{kept[-1][0]}")["ok"]
        self.versions[name], self.undone[name], self.branch = [kept], [], name

    @rule(index=indexes)
    def switch_branch(self, index):
        self.branch = list(self.versions)[index % len(self.versions)]
        assert self.table.send_line(f"switch {self.branch}")["ok"]

    @precondition(lambda self: self.branch != "main")
    @rule()
    def keep_branch(self):
        name, lines, self.branch = self.branch, self.lines, "main"
        self.apply_step(f"keep {name}", lines)

    @rule()
    def reopen_log(self):
        self.table.reopen_log()
        self.branch = "main"

    @invariant()
    def check_against_replay(self):
        battle, void = replay_lines(self.lines)
        actions = self.table.session.view.get_actions()
        assert [(action.number, action.text) for action in actions] == [line[:2] for line in self.lines]
        assert [action.number for action in actions if action.void] == void
        assert self.table.battle == battle


TestHistoryAgainstANaiveModel = History.TestCase
TestHistoryAgainstANaiveModel.settings = settings(max_examples=25, stateful_step_count=45)
