"""Logs of each format, as its release wrote them. They and their expected states are never regenerated.

If a test here fails, the code has stopped reading somebody's campaign. A new kind of record gets a new frozen log.
"""

import json
import shutil
from pathlib import Path
from typing import get_args

import pytest

from combatlog.application.session import Session
from combatlog.history import steps
from combatlog.history.branch_view import iter_transitions
from combatlog.model.actions import Action
from combatlog.model.commands import Command
from combatlog.model.events import Event
from combatlog.storage.hash_chain import encode_record
from combatlog.storage.integrity import RecordReader
from tests.storage.logs import verify_log

FROZEN_DIRECTORY = Path(__file__).parent
NAMES = sorted(path.stem for path in FROZEN_DIRECTORY.glob("*.combatlog"))
STORED_TYPES = {*get_args(steps.Step), *get_args(Command), *get_args(Event)}


def copy_log(name, directory):
    return str(shutil.copy(FROZEN_DIRECTORY / f"{name}.combatlog", directory))


def read_expected(name):
    return json.loads((FROZEN_DIRECTORY / f"{name}.json").read_text(encoding="utf-8"))


def summarize_state(action, battle):
    """One line for the state after an action."""
    units = [
        " ".join(
            [unit.name, unit.condition, unit.position or "-"]
            + [flag for flag in ("acted", "waiting", "secret") if getattr(unit, flag)]
            + [f"{pool}={value}/{unit.maxima.get(pool, '-')}" for pool, value in unit.pools.items()]
            + [f"+{status.name}:{status.value}~{status.rounds}" for status in unit.statuses]
            + [f"*{effect.name}:{effect.until}~{effect.rounds}" for effect in unit.active_effects]
            + [f"{skill.name}x{skill.stock}" for skill in unit.skills if skill.stock is not None]
        )
        for unit in battle.units.values()
    ]
    moment = f"battle {battle.number} round {battle.round} {battle.phase} {battle.side} {battle.turn}"
    campaign = filter(None, [battle.session_title, battle.title, *(f"benched {name}" for name in battle.bench)])
    return " | ".join([f"#{action.number}{' void' * action.void} {moment}", *units, *campaign])


def summarize_branches(path):
    with Session.open(path) as session:
        lines = {branch: session.view.with_branch(branch).get_actions() for branch in session.view.timeline.branches}
    return {
        branch: [summarize_state(action, after) for _, action, after in iter_transitions(line)]
        for branch, line in lines.items()
    }


def test_the_frozen_logs_use_every_kind_of_step_command_and_event(tmp_path):
    stored = [link.record.step for name in NAMES for link in RecordReader(copy_log(name, tmp_path))]
    actions = [entry for step in stored for entry in steps.get_entries(step) if isinstance(entry, Action)]
    assert (
        set(map(type, stored + [each for action in actions for each in action.commands + action.events]))
        == STORED_TYPES
    )
    verbs = {step.verb for step in stored if isinstance(step, steps.Rewritten)}
    assert verbs == set(get_args(steps.Rewritten.__annotations__["verb"]))


def test_every_format_has_a_frozen_log(tmp_path):
    formats = {next(iter(RecordReader(copy_log(name, tmp_path)))).record.step.format for name in NAMES}
    assert formats == set(range(1, steps.FORMAT + 1))


def test_the_format_page_names_every_kind():
    page = (FROZEN_DIRECTORY.parents[1] / "docs/format.md").read_text(encoding="utf-8")
    assert [tag for kind in STORED_TYPES if f"`{(tag := kind.__struct_config__.tag)}`" not in page] == []


@pytest.mark.parametrize("name", NAMES)
def test_a_frozen_log_verifies_and_replays_to_the_same_states(tmp_path, name):
    path, expected = copy_log(name, tmp_path), read_expected(name)
    verdict = verify_log(path)
    assert (verdict.intact, verdict.receipt, verdict.rolls) == (True, expected["receipt"], expected["rolls"])
    assert summarize_branches(path) == expected["states"]


@pytest.mark.parametrize("name", NAMES)
def test_a_frozen_record_is_still_written_with_the_same_bytes(tmp_path, name):
    """The import of a reformatted export depends on this."""
    assert all(encode_record(link.record).row == link.row for link in RecordReader(copy_log(name, tmp_path)))


@pytest.mark.parametrize("name", NAMES)
def test_a_frozen_log_can_be_read_corrected_and_played_on(cli, tmp_path, name):
    path = copy_log(name, tmp_path)
    for arguments in (["state"], ["log"], ["stats"], ["history"], ["replay", "-o", "page.html"]):
        assert cli(arguments[0], path, *arguments[1:]).exit_code == 0
    for line in ("insert #2 note forgotten", "note later", "undo 2"):
        assert cli("do", path, line).exit_code == 0
    assert summarize_branches(path) == read_expected(name)["states"] and cli("verify", path).exit_code == 0
