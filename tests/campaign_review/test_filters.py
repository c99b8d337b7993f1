import csv
import json
import os

import pytest


def list_numbers(campaign, filters):
    return [entry["action"] for entry in campaign.run_query(f"log {filters}")["actions"]]


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ("unit=Goblin2", [2, 6, 8, 10]),
        ("unit=gob* battle=1 round=1", [5, 6, 8]),
        ("unit=Goblin1,Ogre", [2, 5, 14, 17, 19]),
        ("unit=11 session=last", [14, 17, 19]),
        ("battle=1 round=1", [4, 5, 6, 7, 8, 9]),
        ("battle=1 round=last", [10, 11, 12, 13]),
        ("session=2", list(range(12, 20))),
        ("session=TOWER round=1 text=ember", [19]),
        ("text=ＥＭＢＥＲ", [6, 19]),
        ('text="under the mat"', [15]),
        ("text=ember 1", [19]),
        ("ユニット＝Ｏｇｒｅ ラウンド＝１", [17, 19]),
        ("round=9", []),
    ],
)
def test_filters_select_the_actions_that_match_all_of_them(campaign, filters, expected):
    assert list_numbers(campaign, filters) == expected


def test_a_renamed_unit_is_found_by_either_name_but_a_later_foe_with_its_old_name_is_not(table):
    fight = table("freeform", "pc Aki 9\nfoe Rat 5\nlose Rat 1\nrename Rat King\nend\nfoe Rat 5\nlose Rat 1")
    assert list_numbers(fight, "unit=King") == [2, 3, 4]
    assert list_numbers(fight, "unit=Rat") == [2, 3, 4, 6, 7]


@pytest.mark.parametrize(
    ("filters", "message"),
    [
        ("unit=Meii", "Did you mean Mei?"),
        ("unit=Gob", "Gob* selects all of them"),
        ("battle=3", "There is no battle 3."),
        ("session=crypt", "There is no session crypt."),
        ("session=The", "could be any of"),
        ("round=x", "not a whole number"),
        ("rund=1", "Did you mean round?"),
        ("unit=Aki unit=Mei", "named twice"),
        ("text=", "needs a value"),
    ],
)
def test_a_bad_filter_is_refused_with_its_cause(campaign, filters, message):
    assert message in campaign.send_line(f"log {filters}")["error"]


def test_the_audit_and_the_statistics_take_the_same_filters(campaign):
    assert [item["action"] for item in campaign.run_query("audit battle=1")["disputes"]] == [8]
    assert not campaign.run_query("audit battle=2")["disputes"]
    (aki,) = campaign.run_query("stats unit=Aki session=1 round=2")["campaign"]["units"]
    assert (aki["name"], aki["dealt"]) == ("Aki", 10)


def test_a_filter_for_players_cannot_find_a_secret(campaign, cli):
    def run_log(*options):
        return cli("log", campaign.path, "--players", "--json", *options)

    assert json.loads(run_log("--text", "key").stdout)["actions"] == []
    assert run_log("--unit", "Lurker").stdout == run_log("--unit", "Nobody").stdout.replace("Nobody", "Lurker")
    assert "Lurker" not in run_log("--unit", "Lurke").stdout


@pytest.mark.parametrize("audience", [(), ("--gm",)])
def test_exports_and_replay_take_filters(campaign, cli, audience):
    account = cli("export", campaign.path, "--session", "last", "--battle", "2", *audience).stdout
    assert "Ogre" in account and "Goblin" not in account
    output = cli("export", campaign.path, "--format", "csv", "--unit", "Goblin1", "--round", "1", *audience).stdout
    assert {row["action"] for row in csv.DictReader(output.lstrip("\ufeff").splitlines())} == {"5"}
    assert "Goblin" not in cli("replay", campaign.path, "--battle", "2", "--round", "1").stdout
    cli("replay", campaign.path, "--battle", "2", "-o", "part.html", *audience)
    cli("replay", campaign.path, "-o", "whole.html", *audience)
    assert os.path.getsize("part.html") < os.path.getsize("whole.html")


def test_a_jsonl_export_takes_no_filter(campaign, cli):
    assert "takes no filter" in cli("export", campaign.path, "--format", "jsonl", "--gm", "--battle", "1").stderr


@pytest.mark.parametrize(("key", "number"), [("--session", "3"), ("--battle", "4")])
def test_last_selects_the_same_as_its_number(campaign, cli, key, number):
    campaign.run_script("end\nfoe Imp 5; start first=pc\nsession The crypt\nlose Imp 5\nend")
    campaign.run_script("foe Moth 5; start first=pc\nAki attack Moth 9/1 2")
    for command in ("log", "log --players", "recap", "export", "export --gm", "export --format csv"):
        by_last, by_number = (cli(*command.split(), campaign.path, key, value).stdout for value in ("last", number))
        assert by_last == by_number and "Moth" in by_last
