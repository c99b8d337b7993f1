"""Plays each sample with the two commands that its first line gives."""

import json
import re
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture
def play_sample(cli):
    def play(name):
        first = (ROOT / "samples" / f"{name}.fight").read_text("utf-8").partition("\n")[0]
        for command in first.removeprefix("// ").split(" && "):
            _, verb, log, *rest = shlex.split(command)
            result = cli(verb, log, *(ROOT / word if word.startswith("samples/") else word for word in rest))
            assert result.exit_code == 0, result.stderr
        return lambda query, *words: json.loads(cli(query, log, *words, "--json").stdout)

    return play


def get_hp_by_name(state):
    return {unit["name"]: unit["pools"]["hp"] for unit in state["units"] if unit["condition"] == "able"}


def get_violations(run_query):
    return [finding for finding in run_query("audit")["findings"] if finding["verdict"] != "unchecked"]


def test_the_party_takes_the_toll_bridge_and_aki_pays_a_life_point(play_sample):
    run_query = play_sample("frontline")
    state = run_query("state")
    assert (state["phase"], state["round"], get_hp_by_name(state)) == (
        "ended",
        3,
        {"Aki": 8, "Bo": 15, "Mei": 12, "Ren": 4},
    )
    assert state["units"][0]["pools"]["lp"] == 2
    assert not get_violations(run_query)


def test_the_late_cover_saves_mei_and_the_boss_falls(play_sample):
    run_query = play_sample("loghorizon")
    (dispute,) = run_query("audit")["disputes"]
    assert dispute["status"] == "rejected"
    assert "Tor cover Mei" in json.dumps(run_query("evidence", "1", "--gm"))
    assert get_hp_by_name(run_query("state")) == {"Tor": 23, "Mei": 26, "Suzu": 42}
    assert not run_query("audit")["findings"]  # with positions and sheets, nothing is left unchecked either


def test_the_correction_voids_the_dead_wolfs_bite(play_sample):
    run_query = play_sample("correction")
    assert get_hp_by_name(run_query("state")) == {"Aki": 7, "Bo": 12, "Wolf2": 9}
    assert [action["action"] for action in run_query("log")["actions"] if action["void"]] == [7]


def test_the_what_if_leaves_the_real_fight_alone(play_sample):
    run_query = play_sample("what-if")
    assert get_hp_by_name(run_query("state")) == {"Mei": 12, "Troll": 16}
    assert get_hp_by_name(run_query("state", "--branch", "mend")) == {"Aki": 6, "Mei": 12, "Troll": 22}


def test_the_upheld_dispute_moves_the_blow_to_the_front_row(play_sample):
    run_query = play_sample("dispute")
    assert get_hp_by_name(run_query("state")) == {"Aki": 14, "Mei": 12, "Raider": 5}
    assert [dispute["status"] for dispute in run_query("audit")["disputes"]] == ["upheld"]
    assert not get_violations(run_query)


def test_the_toml_in_the_manual_loads(parse_sheet):
    blocks = re.findall(r"```toml\n(.*?)```", (ROOT / "docs/sheets.md").read_text("utf-8"), re.DOTALL)
    rule_names = ["freeform" if '"freeform"' in block else "loghorizon" for block in blocks]
    names = [[sheet.name for sheet in sheets] for sheets in map(parse_sheet, blocks, rule_names, strict=True)]
    assert names == [["Mei", "Ogre"], ["オーガ"], ["Tor"], [], []]


def test_the_short_and_full_modifiers_in_the_manual_are_equal(parse_sheet):
    rows = re.findall(r"(?m)^\| `(\{.*?\})`.*\| `(\{ selector .*\})` \|$", (ROOT / "docs/sheets.md").read_text("utf-8"))
    assert len(rows) == 5
    for row in rows:
        short, full = (
            parse_sheet(f"[pc.Aki]\nhp = 9\n[pc.Aki.skill.Ward]\npassive.modifiers = {form}".replace("armor", "pdef"))
            for form in row
        )
        assert short == full
