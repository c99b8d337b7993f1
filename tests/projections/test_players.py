"""What players are shown."""

import json

import pytest

from projections.players.frames import iter_player_frames
from tests.chat.factories import ChatMessage, build_classic_html, make_2d6_roll, make_change
from tests.projections.player_outputs import collect_player_outputs
from tests.web.views import get_page_data, get_player_story, query_player_view

CAVE = "pc Aki hp=20 armor=2\nfoe Orc hp=20 armor=1\nstart first=pc\n"


def test_a_pc_is_shown_exactly_and_a_foe_by_its_band(table):
    fight = table("frontline", CAVE + "Aki attack Orc [4,5]+3/8 12\nnext\nOrc attack Aki 11/6 7")
    aki, orc = query_player_view(fight, "state")["units"]
    assert (aki["pools"]["hp"], orc["pools"], orc["maxima"], orc["band"]) == (15, {}, {}, "bloodied")
    assert get_player_story(fight)[-4:] == [
        "Aki hits Orc (12 [4,5] vs ?): 12 before defences",
        "Orc looks bloodied",
        "Round 1 · foes' turn",
        "Orc hits Aki (? vs 6): 7 − 2 armour = 5, 20 → 15",
    ]


@pytest.mark.parametrize(("hp", "band"), [(20, "unhurt"), (19, "hurt"), (11, "hurt"), (10, "bloodied"), (0, "fallen")])
def test_a_foe_is_bloodied_at_half_its_hp(table, hp, band):
    assert query_player_view(table("frontline", f"{CAVE}set Orc hp={hp}"), "state")["units"][1]["band"] == band


def test_a_revealed_unit_is_shown_from_then_on_and_never_before(table):
    script = "pc Aki 20; foe Duke 9 secret; foe Orc 9\nstart first=foe\nstab: Duke use Fang Aki hit=9 evade=5 damage=4"
    fight = table("frontline", script + "\nrename Duke Moth\nreveal Moth")
    assert [unit["name"] for unit in query_player_view(fight, "state", fight.action_numbers["stab"])["units"]] == [
        "Aki",
        "Orc",
    ]
    assert [(u["name"], u["number"]) for u in query_player_view(fight, "state")["units"]] == [
        ("Aki", 1),
        ("Orc", 11),
        ("Moth", 12),
    ]
    assert get_player_story(fight)[-2:] == ["Someone unseen hits Aki (? vs 5): 4, 20 → 16", "Moth appears"]
    assert "Moth" not in json.dumps(get_page_data(fight)["frames"][:-1])
    assert not any(word in str(collect_player_outputs(fight)).lower() for word in ("duke", "fang"))


def test_a_secret_units_reaction_does_not_give_its_skill_away(table):
    fight = table("freeform", "pc Aki 20; pc Ghost 9 secret\ndamage Aki 7\nGhost react Shroud Aki reduce=3")
    assert get_player_story(fight)[-1] == "Aki takes 7 − 3 modifier = 4, 20 → 16"


def test_identifying_a_foe_shows_what_the_rules_allow(table):
    fight = table("loghorizon", "pc Aki 20; foe Orc 90 pdef=7 mdef=3 multiplier=4")
    assert query_player_view(fight, "state")["units"][1]["known"] == {}
    known = query_player_view(fight.run_script("status Orc +identified"), "state")["units"][1]["known"]
    assert (known["multiplier"], known["weaker-defence"]) == ("4", "mdef")


def test_a_foes_status_has_its_value_only_if_a_pc_gave_it(table):
    script = "pc Aki 20; foe Orc 90 +cancel(fire):5\nstart\nstatus Orc +barrier:30\nAki use Rot Orc +decay:3"
    statuses = query_player_view(table("loghorizon", script), "state")["units"][1]["statuses"]
    assert [(each["name"], each["value"]) for each in statuses] == [("barrier", None), ("decay", 3)]


def test_findings_and_rulings_come_without_the_gms_words(table):
    fight = table("frontline", "note a plot\n" + CAVE + "x: Orc attack Aki 9/5 3 ! a plot\ndispute #$x a plot")
    audit = query_player_view(fight.run_script("settle 1 rejected a plot"), "audit")
    assert [(f["action"], f["rule"], f["verdict"]) for f in audit["findings"]] == [(4, "frontline.team-turn", "waived")]
    assert audit["disputes"] == [{"dispute": 1, "action": 4, "status": "rejected"}]
    assert "plot" not in str(collect_player_outputs(fight))


def test_a_breach_that_rests_on_a_secret_is_not_shown(table):
    fight = table("frontline", CAVE + "next\nset Orc mp=2\nOrc use Hex Aki cost=5 => breach=frontline.mp-cost")
    assert query_player_view(fight, "audit")["findings"] == []
    fight = table("loghorizon", "pc Aki 20; foe Lurker 9 secret initiative=9; foe Orc 9\nstart")
    assert (
        query_player_view(fight.run_script("Aki attack Orc 9/5 1 => breach=loghorizon.turn-order"), "audit")["findings"]
        == []
    )


def test_an_open_correction_is_marked_without_the_line_that_it_replaced(table):
    fight = table("frontline", CAVE + "x: damage Aki 17\namend #$x damage Aki 7")
    assert get_page_data(fight)["frames"][-1]["flags"] == [["corrected", "amended", ""]]
    assert get_page_data(fight, gm=True)["frames"][-1]["flags"] == [["corrected", "amended", "It was: damage Aki 17"]]


@pytest.mark.parametrize("command", ["state", "order", "log", "audit", "stats"])
def test_players_are_refused_a_what_if(table, cli, command):
    fight = table("frontline", CAVE + "whatif flee")
    refused = cli(command, fight.path, "--players", "--branch", "flee")
    assert (refused.exit_code, refused.stdout) == (2, "")
    assert "only main" in refused.stderr


def test_a_hidden_tab_of_an_imported_chat_stays_hidden(cli, tmp_path):
    talk = [make_2d6_roll("Aki", 3, 4), make_change("Aki", "HP", 20, 15), ChatMessage("Aki", "ouch")]
    hidden = [
        make_change("Aki", "HP", 15, 0, "gm"),
        make_change("Aki", "Curse", 0, 3, "gm"),
        make_change("Duke", "HP", 9, 8, "gm"),
    ]
    hidden += [make_2d6_roll("Aki", 1, 1, "gm"), ChatMessage("GM", "a plot", tab="gm")]
    for name, chat in (("plain", talk), ("secret", [*talk[:2], *hidden, talk[2]])):
        (tmp_path / "room.html").write_text(build_classic_html(chat), "utf-8")
        assert cli("import", f"{name}.combatlog", "room.html").exit_code == 0
    for query in ("state", "log", "stats"):
        one, other = (cli(query, f"{name}.combatlog", "--players", "--json").stdout for name in ("plain", "secret"))
        assert one == other
    assert "Aki rolls 2D6: 7 [3,4]" in cli("log", "secret.combatlog", "--players").stdout
    assert "plot" in cli("log", "secret.combatlog").stdout


def test_frames_that_resume_after_an_action_equal_the_last_frames_of_the_whole_fight(table):
    view = table("frontline", CAVE + "note a plot\nAki attack Orc 12/3 4\nnext\nOrc attack Aki 12/3 4").session.view
    assert list(iter_player_frames(view, since=view.at_action(4).head)) == list(iter_player_frames(view))[3:]
