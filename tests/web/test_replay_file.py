"""The frames, and the file that holds them."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from combatlog.ui.web.frames import create_frame_list
from projections.filters import Selection
from tests.web.views import get_page_data

CAVE = "pc Aki 900; pc Bo 900; foe Orc 900; foe Lurker 9 secret\nstart\n"
ROUND = "Aki attack Orc [3,4]+2/5 2d6\nnext\nBo attack Orc 9/5 3\nnext\nOrc attack Aki 9/5 2\nnext\nnext\nnote hm\n"
LINES = [
    *ROUND.splitlines(),
    *("undo", "undo 20", "redo 3", "Bo cover Aki", "reveal Lurker", "remove Bo", "end", "foe Imp 5", "dispute #5 no"),
    *("drop #3", "drop #19", "amend #15 damage Aki 9", "insert #16 heal Aki 1", "whatif w #9", "keep w", "switch main"),
]


@pytest.mark.parametrize("for_gm", [True, False])
@settings(max_examples=15)
@given(lines=st.lists(st.sampled_from(LINES), min_size=5, max_size=15))
def test_updated_frames_equal_frames_built_from_nothing(table, for_gm, lines):
    fight = table("freeform")
    with fight.session.transaction():
        fight.run_script(CAVE + ROUND * 4)
    live, page = create_frame_list(fight.session.rules, for_gm), []
    for line in lines:
        fight.send_line(line)
        kept_count = live.update_frames(fight.session.view)
        page[kept_count:] = live.frames[kept_count:]
    fresh = create_frame_list(fight.session.rules, for_gm)
    fresh.update_frames(fight.session.view)
    assert (page, live.disputes) == (fresh.frames, fresh.disputes)
    fight.session.close()


def test_a_correction_far_back_keeps_the_frames_before_it(table):
    fight = table("freeform")
    with fight.session.transaction():
        fight.run_script(CAVE + ROUND * 40)
    live, fresh = (
        create_frame_list(fight.session.rules, False),
        create_frame_list(fight.session.rules, False),
    )
    live.update_frames(fight.session.view)
    assert 0 < live.update_frames(fight.run_script("insert #40 damage Bo 7").session.view) < 40
    fresh.update_frames(fight.session.view)
    assert live.frames == fresh.frames


def test_a_waived_reaction_changes_the_frame_of_its_attack(table):
    fight = table("loghorizon", "pc Aki 20 at=a1; pc Bo 20 at=c3; foe Orc 9 initiative=5\nstart" + "\nnote hm" * 13)
    fight.run_script("Orc attack Aki 9/5 3\nx: Bo cover Aki => breach=loghorizon.cover")
    frame_list = create_frame_list(fight.session.rules, True)
    frame_list.update_frames(fight.session.view)
    assert frame_list.update_frames(fight.run_script("waive #$x").session.view) == 15
    assert b'"waived"' in frame_list.frames[15]


def test_a_fight_of_200_actions_is_under_500_kb(table, cli, tmp_path):
    fight = table("freeform")
    with fight.session.transaction():
        fight.run_script(CAVE + ROUND * 25)
    assert cli("replay", fight.path, "-o", "fight.html", "--gm").exit_code == 0
    assert len(get_page_data(fight, gm=True)["frames"]) > 200
    assert (tmp_path / "fight.html").stat().st_size < 500_000


def test_the_page_never_overwrites_a_log(table, cli):
    fight = table("freeform", CAVE)
    before = fight.path.read_bytes()
    assert cli("replay", fight.path, "-o", fight.path).exit_code == 2
    assert fight.path.read_bytes() == before


def test_a_what_if_is_written_only_for_the_gm(table, cli, tmp_path):
    fight = table("freeform", CAVE + "whatif flee\nnote run")
    assert cli("replay", fight.path, "-o", "fight.html", "--branch", "flee").exit_code == 2
    assert not (tmp_path / "fight.html").exists()
    assert cli("replay", fight.path, "-o", "fight.html", "--branch", "flee", "--gm").exit_code == 0
    assert "note (secret): run" in (tmp_path / "fight.html").read_text("utf-8")


def test_the_diff_of_an_old_what_if_covers_its_own_battle(table):
    fight = table("freeform", CAVE + "whatif flee\ndamage Bo 9\nswitch main\ndamage Bo 1\nend\nfoe Imp 5\ndamage Bo 50")
    changes = get_page_data(fight, gm=True)["branches"]["sections"][1]["table"]
    assert ["Bo HP", "899", "891"] in changes
    assert not any("Imp" in row[0] for row in changes)


def test_away_from_a_terminal_replay_prints_the_log(table, cli):
    fight = table("freeform", CAVE + ROUND)
    assert cli("replay", fight.path).stdout == cli("log", fight.path).stdout != ""


@pytest.mark.parametrize("for_gm", [True, False])
def test_a_worker_process_gives_the_same_data(table, monkeypatch, for_gm):
    fight = table("frontline", "pc Aki 20; foe Orc 9\nstart first=foe\nAki attack Orc 9/5 3 ! ambush")
    expected = get_page_data(fight, for_gm)
    monkeypatch.setattr("combatlog.ui.web.replay_data.MIN_WORKER_ACTIONS", 0)
    monkeypatch.setattr("os.process_cpu_count", lambda: 2)
    assert get_page_data(fight, for_gm) == expected
    assert expected["findings"]


def test_a_filtered_replay_holds_only_the_matching_actions(table):
    fight = table("freeform", CAVE + "say first\ndamage Bo 7\nsay second")
    data = get_page_data(fight, selection=Selection(frozenset({5}), frozenset()))
    assert ([frame["action"] for frame in data["frames"]], data["steps"]) == ([5], [5])
    assert data["frames"][0]["board"]["u:2"]["pools"] == [["HP", 893, 900]]
