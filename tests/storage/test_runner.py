"""Resuming a projection from any checkpoint gives the result of a fold from the first action."""

import shutil
import sqlite3
import sys
from contextlib import closing, suppress
from importlib import import_module
from itertools import count

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import Struct

from combatlog import Log, Refused
from combatlog.application.session import Session
from combatlog.i18n import language
from combatlog.storage import projection_checkpoints
from projections import runner
from projections.audit import AuditProjection
from projections.discarded_rolls import DiscardedRollProjection
from projections.player_audit import PlayerAuditProjection
from projections.players.frames import FrameProjection
from projections.players.projection import PlayerProjection
from projections.runner import (
    Projection,
    ProjectionRunner,
    RecordProjection,
    iter_items,
    run_projection,
    run_record_projection,
)
from projections.stats.gm_stats import StatsProjection
from projections.stats.players import PlayerStatsProjection
from tests.storage.logs import execute_sql


class Trace(Struct):
    entries: list[str] = []


class TraceProjection(Projection[Trace, str]):
    """Records all of its input, so that any stale checkpoint changes its state."""

    name, state_type = "trace", Trace

    def __init__(self, rules=None):
        self.call_count = 0

    def create_state(self):
        return Trace()

    def apply_action(self, state, action, waivers):
        self.call_count += 1
        reactions = [(event.action, waivers.get(event.action)) for event in action.events if hasattr(event, "taker")]
        state.entries.append(f"{action.number} {action.text} {len(action.events)} {action.waiver} {reactions}")
        return state.entries[-1]


class RecordTraceProjection(RecordProjection[Trace]):
    name, state_type = "record-trace", Trace

    def create_state(self):
        return Trace()

    def apply_record(self, state, record):
        state.entries.append(record.previous)


PROJECTIONS = [
    *(TraceProjection, PlayerProjection, FrameProjection, AuditProjection, PlayerAuditProjection),
    *(StatsProjection, PlayerStatsProjection),
]
LINES = st.one_of(
    st.sampled_from(
        [
            *("next", "next", "end", "start", "start first=pc", "undo", "undo 2", "redo", "foe Rat*2 hp=6"),
            *("whatif a", "whatif b #4", "switch a", "switch main", "keep a", "keep b", "roll 3d6", "roll secret 1d6"),
            *("1 attack 11 hit=2d6+2 evade=2d6 damage=1d6", "11 attack 1 hit=12 evade=[1,2] damage=2d6", "2 cover 1"),
            *("11 attack 1 hit=12 evade=3 damage=25\n2 cover 1", "status 1 +burn:2", "reveal Spy", "rename 1 Akira"),
            *("Spy attack 2 hit=12 evade=3 damage=4", "session two", "title duel", "bench Tor", "unbench Tor"),
            *("effect ward armor=+1 taken=-1; status 1 +ward~1", "set 11 initiative+=2 ~1", "reorder #5 #2"),
        ]
    ),
    st.builds(
        str.format,
        st.sampled_from(["drop #{}", "amend #{} damage 1 1d6", "insert #{} heal 1 2", "waive #{} allowed"]),
        st.integers(2, 9),
    ),
)
SETUP = "pc Aki 20; pc Tor 20; foe Orc 30; foe Spy 9 secret"


def fold_all(projection, view):
    state = projection.create_state()
    return state, list(iter_items(projection, state, view.get_actions()))


def count_folded_actions(path, expected=None):
    with Session.open(path) as session:
        projection = TraceProjection()
        assert run_projection(projection, session.view) == (expected or fold_all(TraceProjection(), session.view)[0])
        return projection.call_count


@pytest.mark.parametrize("rules", ["frontline", "loghorizon", "freeform"])
def test_resuming_equals_folding_from_nothing_across_undo_amend_and_branches(tmp_path, monkeypatch, rules):
    monkeypatch.setattr(runner, "LONG_FOLD", 1)
    monkeypatch.setattr(runner, "STORED_INTERVALS", (2, 5))
    monkeypatch.setattr(runner, "MEMORY_INTERVALS", (1, 3))
    numbers = count()

    @settings(max_examples=3)
    @given(st.lists(LINES, min_size=20, max_size=35))
    def check_script(script):
        with Session.create(path := tmp_path / str(next(numbers)), rules) as session:
            runners = [ProjectionRunner(build(session.rules)) for build in PROJECTIONS]
            for line in "\n".join([SETUP, *script]).splitlines():
                with suppress(Refused):
                    session.execute_line(line)
                with Session.open(path) as reopened:
                    reopened.switch_branch(session.branch)
                    for each in runners:
                        state, items = fold_all(each.projection, session.view)
                        old_items, kept_count = list(each.items), each.fold_to_head(session.view)
                        assert (each.state, each.items, old_items[:kept_count]) == (state, items, items[:kept_count])
                        assert run_projection(each.projection, reopened.view) == state
                        assert run_projection(each.projection, session.view) == state
                    for projection in (RecordTraceProjection(), DiscardedRollProjection(reopened.view)):
                        state = projection.create_state()
                        for record in session.view.iter_records():
                            projection.apply_record(state, record)
                        assert run_record_projection(projection, reopened.view) == state

    check_script()


def test_the_waiver_of_a_reaction_reaches_the_attack_before_it(fight):
    fight.run_script("pc Tor hp=9\nOgre attack Aki hit=9 evade=1 damage=1 ! early")
    projection_runner = ProjectionRunner(TraceProjection())
    for line in ("note x", "undo", "Tor cover Aki", "amend #7 Tor cover Aki ! allowed"):
        fight.session.execute_line(line)
        projection_runner.fold_to_head(fight.session.view)
    assert "(7, 'allowed')" in projection_runner.items[4]


def test_a_rolled_back_transaction_leaves_no_snapshot(fight):
    with fight.session.transaction(commit=False):
        fight.session.execute_line("note never saved")
        run_projection(TraceProjection(), fight.session.view)
    fight.session.execute_line("note saved")
    assert "note saved" in run_projection(TraceProjection(), fight.session.view).entries[-1]


def test_a_new_process_folds_only_the_actions_after_the_checkpoint(campaign):
    with Session.open(campaign) as session:
        assert not runner.has_stored_checkpoint(TraceProjection(), session.view)
        assert count_folded_actions(campaign) > 150
        assert runner.has_stored_checkpoint(TraceProjection(), session.view)
    with Log.open(campaign) as log:
        log.play("heal Aki 1")
    assert count_folded_actions(campaign) == 1


@pytest.mark.parametrize(
    "change",
    [
        *("state=randomblob(200)", "state='text'", "state=NULL", "state=substr(state, 1, 60)", "topic=NULL"),
        *("topic='[1,1,[2,0]]'", "topic=replace(topic, ',[', '0,[')", "originator_version=0.5"),
    ],
)
def test_a_damaged_checkpoint_is_ignored_and_replaced(campaign, change):
    action_count = count_folded_actions(campaign)
    execute_sql(campaign, f"UPDATE stored_snapshots SET {change} WHERE originator_id LIKE 'trace/%'")
    assert [count_folded_actions(campaign) for _ in range(2)] == [action_count, 0]


def test_a_checkpoint_of_another_language_or_program_is_ignored(campaign, monkeypatch):
    action_count = count_folded_actions(campaign)
    execute_sql(campaign, "UPDATE stored_snapshots SET originator_id='trace/ja' WHERE originator_id='trace/en'")
    language.set("ja")
    assert [count_folded_actions(campaign) for _ in range(2)] == [action_count, 0]
    monkeypatch.setattr(projection_checkpoints, "compute_fingerprint", lambda classes: "another release")
    assert count_folded_actions(campaign) == action_count


def test_the_fingerprint_covers_the_source_of_an_installed_rule_set(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    (source := tmp_path / "house_game.py").write_text("class Rules: armor = 1")
    classes, fingerprints = (import_module("house_game").Rules,), []
    for text in ("class Rules: armor = 1", "class Rules: armor = 1", "class Rules: armor = 2"):
        source.write_text(text)
        projection_checkpoints._hash_package.cache_clear()
        fingerprints.append(projection_checkpoints.compute_fingerprint.__wrapped__(classes))
    del sys.modules["house_game"]
    assert fingerprints[0] == fingerprints[1] != fingerprints[2]


def test_a_checkpoint_of_another_history_is_ignored(campaign, tmp_path):
    other = shutil.copy(campaign, tmp_path / "other")
    for path, line in ((campaign, "note one"), (other, "note two")):
        with Log.open(path) as log:
            log.play(line)
    action_count = count_folded_actions(other)
    for row in execute_sql(other, "SELECT * FROM stored_snapshots WHERE originator_id='trace/en'"):
        execute_sql(campaign, "INSERT INTO stored_snapshots VALUES (?,?,?,?)", *row)
    assert count_folded_actions(campaign) == action_count


def test_a_log_that_cannot_be_written_is_still_projected(campaign):
    before = campaign.read_bytes()
    with closing(sqlite3.connect(campaign, isolation_level=None)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM stored_events").fetchall()
        assert count_folded_actions(campaign) > 150
    assert campaign.read_bytes() == before


def test_a_projection_keeps_at_most_three_rows(fight, monkeypatch):
    monkeypatch.setattr(runner, "LONG_FOLD", 1)
    monkeypatch.setattr(runner, "STORED_INTERVALS", (4, 16))
    for _ in range(40):
        run_projection(TraceProjection(), fight.run_script("heal Aki 1").session.view)
    positions = execute_sql(
        fight.path, "SELECT originator_version FROM stored_snapshots WHERE originator_id='trace/en'"
    )
    assert positions == [(32,), (40,), (43,)]
