"""What `stats --players` and the exports give to players."""

import json

import pytest

FIGHT = """
    pc Aki hp=20 {defence}=2; pc Mei hp=12
    {lurker}
    foe Orc hp={hp} {defence}={armour}
    {start}
    {hidden}
    Aki attack Orc hit=[6,5] evade={evade} damage=30 +burn:2 !
    Mei use Mend Orc heal=1 !
    Orc attack Aki hit={hit} evade=[1,2] damage=7 !
    heal Aki 3
    damage Orc 900
    end
    foe Orc hp={hp}
"""
PLAIN = {"lurker": "", "hidden": "", "hp": 211, "armour": 3, "evade": "[1,2]", "hit": "[6,5]"}
SECRETIVE = {
    "lurker": "foe Lurker hp=9 secret",
    "hidden": "note a trap\nroll secret 2d6\ndamage Lurker 3\ndamage Aki 5\nundo\nwhatif b\nlose Mei 2\nswitch main",
    "hp": 227,
    "armour": 7,
    "evade": "4",
    "hit": "19",
}
GAMES = {
    "frontline": {"defence": "armor", "start": "start first=pc"},
    "loghorizon": {"defence": "pdef", "start": "start"},
    "freeform": {"defence": "armor", "start": "start"},
}
VIEWS = [("stats", "--players"), ("stats", "--players", "--json"), ("export",), ("export", "--format", "csv")]


def create_log(table, game, secrets):
    return table(game, FIGHT.format(**GAMES[game], **secrets)).path


@pytest.mark.parametrize("game", GAMES)
def test_two_fights_that_differ_only_in_secrets_look_the_same(table, cli, game):
    logs = [create_log(table, game, secrets) for secrets in (PLAIN, SECRETIVE)]
    for command, *options in VIEWS:
        one, other = (cli(command, log, *options).stdout for log in logs)
        assert one == other and "Orc" in one
        for_gm = [option for option in options if option != "--players"] + ["--gm"] * (command == "export")
        assert len({cli(command, log, *for_gm).stdout for log in logs}) == 2


@pytest.mark.parametrize("game", GAMES)
def test_players_get_their_own_figures_exactly_and_a_foes_only_in_bands(table, cli, game):
    log = create_log(table, game, PLAIN)
    gm, public = (json.loads(cli("stats", log, "--json", *option).stdout) for option in ((), ("--players",)))
    aki, _, orc = public["battles"][0]["units"]
    assert aki == gm["battles"][0]["units"][0] | {"dealt": 30}
    assert [orc[key] for key in ("taken", "prevented", "healed", "regained", "luck")] == [None] * 5
    assert [value for _, _, value in orc["curves"][0]["points"]] == [3, 2, 0]
    assert orc["statuses"] == gm["battles"][0]["units"][2]["statuses"]
    assert [wound["amount"] for wound in public["battles"][0]["falls"][0]["wounds"]] == [30, 900]
    assert public["campaign"]["foes"]["taken"] is None


def test_what_a_secret_unit_does_to_a_pc_has_no_attacker(table, cli):
    log = table("freeform", "pc Aki 5; foe Lurker hp=9 secret\nLurker use Fang Aki damage=5").path
    (battle,) = json.loads(cli("stats", log, "--json", "--players").stdout)["battles"]
    assert [unit["name"] for unit in battle["units"]] == ["Aki"]
    assert battle["falls"][0]["wounds"] == [{"action": 2, "source": "", "cause": "", "amount": 5}]
