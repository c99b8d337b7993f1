"""Two fights that differ only in secrets look the same to players."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from projections.players.projection import get_player_numbers
from tests.projections.player_outputs import collect_player_outputs

PCS, FOES = ("Aki", "Bo"), ("Orc", "Imp")
STARTS = {"frontline": "start first=pc", "loghorizon": "start", "freeform": "start"}
# A foe's sheet, plain and then with every secret changed. Neither is hurt enough to change its band.
SHEETS = {
    "frontline": ("hp=900 armor=1 mp=9 agility=1", "hp=977 armor=3 mp=0 agility=2 tags=undead"),
    "loghorizon": ("hp=900 pdef=1 evasion=2d6", "hp=977 pdef=3 mdef=8 evasion=2d6+1 +cancel(fire):4 +weakness:2"),
    "freeform": ("hp=900 armor=1", "hp=977 armor=3 mp=7 +ward:5"),
}
EFFECTS = "effect rage damage=+2; effect shell taken=-1; effect wound at=turn-start lose"
STATUSES = ["+rage:2~use", "+shell:1~start:Bo", "+shell:2~end:Orc", "+rage:1~1", "+wound:1"]
# Each is a few lines that leave no trace for players.
HIDDEN_LINES = [
    ["note the duke is a vampire"],
    ["roll secret 2d6 ambush"],
    ["roll secret 2d6 ambush", "reroll cocked die"],
    ["damage Aki 19", "undo"],
    ["heal Bo 1", "drop #LAST"],
    ["whatif doomINDEX", "damage Bo 30", "dispute #LAST unfair", "switch main"],
    ["set Orc max-hp=1001 hp=1000", "undo"],
    ["damage Lurker 1"],
    ["status Lurker +wary"],
    ["roll 1d100 trap (secret)", "dispute #LAST fudged", "roll 1d6 秘密判定", "roll 1d6 비밀굴림"],
    ["status Lurker +rage:2 +wound:1~2", "set Lurker damage+=3 ~1"],
    ["set Imp heal+=1 ~1"],
    ["effect doom taken=*2"],
    ["note a plot", "dispute #LAST a plot", "drop #LAST"],
]

pc, foe = st.sampled_from(PCS), st.sampled_from(FOES)
# A line, and the same line with its secrets changed.
lines = st.one_of(
    st.just(("next", ".")),
    st.just(("next", "next")),
    st.builds(lambda a, b: (f"{a} attack {b} 12/3 9", f"{a} attack {b} hit=12 evade=7 damage=9"), pc, foe),
    st.builds(lambda a, b: (f"{a} attack {b} 11/[1,2] 4 !", f"{a} attack {b} 14/[1,2] 4 ! a plot"), foe, pc),
    st.builds(lambda a, b: (f"{a} use Hex {b} +curse:2", f"{a} use Hex {b} cost=1 +curse:2"), foe, pc),
    st.builds(lambda a, b: (f"{a} use Hex {b} +curse:2",) * 2, pc, foe),
    st.builds(lambda a: (f"{a} done",) * 2, pc | foe),
    st.builds(lambda a: (f"heal {a} 3",) * 2, pc),
    st.builds(lambda a, b, status: (f"{a} use Chant {b} {status}",) * 2, pc, pc | foe, st.sampled_from(STATUSES)),
    st.builds(lambda a: (f"set {a} damage+=2 ~1",) * 2, pc),
    st.builds(lambda a, b: (f"{a} attack {b} hit=12 evade=3 damage=[6]+19",) * 2, pc, foe),
    st.sampled_from([("say onward",) * 2, ("title Ambush",) * 2, ("dispute PLAST too much", "dispute PLAST a plot")]),
)


def skip_secret_turns(fight):
    while (active := fight.session.rules.get_unit_ended_by_next(fight.battle)) and active.secret:
        assert fight.send_line("next")["ok"]


@pytest.mark.parametrize("game", STARTS)
@settings(max_examples=15)
@given(
    initiative=st.integers(0, 10),
    joins_at=st.integers(0, 2),
    has_other_numbers=st.booleans(),
    play=st.lists(st.tuples(lines, st.none() | st.sampled_from(HIDDEN_LINES)), min_size=4, max_size=16),
)
def test_secrets_change_no_byte_of_any_players_view(table, game, initiative, joins_at, has_other_numbers, play):
    def format_initiative(value):
        return "" if game == "frontline" else f" initiative={value}"

    def build_setup(sheet):
        party = f"pc Aki 60{format_initiative(8)}; pc Bo 50{format_initiative(4)}"
        return [party, f"foe Orc {sheet}{format_initiative(6)}", f"foe Imp {sheet}{format_initiative(2)}"]

    secret_setup = build_setup(SHEETS[game][has_other_numbers])
    secret_setup.insert(joins_at, f"foe Lurker hp=99 secret{format_initiative(initiative)}")
    plain, secret = (
        table(game, "\n".join([*setup, EFFECTS, STARTS[game]]))
        for setup in (build_setup(SHEETS[game][0]), secret_setup)
    )
    for index, ((open_line, secret_line), hidden_lines) in enumerate(play):
        if game == "loghorizon" and not is_line_in_turn(plain, open_line):
            continue  # it would skip a secret unit's turn in mid-round, which is a breach that the GM would fix
        if not open_line.startswith(("say", "title", "dispute")):
            skip_secret_turns(secret)
        last = 0
        for line in hidden_lines or ():
            response = secret.send_line(line.replace("LAST", str(last)).replace("INDEX", str(index)))
            assert response["ok"], response
            last = response.get("action", last)
        if not has_other_numbers and not open_line.startswith("dispute"):
            secret_line = open_line
        if game == "loghorizon":
            secret_line = secret_line.replace("cost=1 ", "")  # a foe has no hate to pay with
        responses = [send_line(fight, line) for fight, line in ((plain, open_line), (secret, secret_line))]
        assert responses[0]["ok"] == responses[1]["ok"]
    expected = collect_player_outputs(plain, evidence=not has_other_numbers)
    assert collect_player_outputs(secret, evidence=not has_other_numbers) == expected
    skip_secret_turns(secret)
    assert collect_player_outputs(secret, evidence=not has_other_numbers) == expected
    for fight in (plain, secret):
        fight.session.close()


def send_line(fight, line):
    numbers = get_player_numbers(fight.session.view)
    return fight.send_line(line.replace("PLAST", f"#{numbers.find_gm_number(numbers.count)}"))


def is_line_in_turn(fight, line):
    active = fight.session.rules.get_active_unit(fight.battle)
    return not line.startswith(PCS + FOES) or (active and line.startswith(active.name))


@pytest.mark.parametrize("line", ["Aki attack Orc 12/3 2", "Aki done", "Aki wait", "heal Aki 1", "say wait", "end"])
@pytest.mark.parametrize("turn_end", ["", "next"])
def test_a_secret_unit_that_is_last_in_the_round_does_not_show_when_play_is_out_of_turn(table, line, turn_end):
    setup = "pc Aki 20 initiative=9; foe Orc 90 initiative=5\n{}\nstart\nAki attack Orc 12/3 2\nOrc attack Aki 12/3 2"
    plain, secret = (table("loghorizon", setup.format(extra)) for extra in ("", "foe Lurker 9 secret initiative=1"))
    for fight in (plain, secret):
        assert fight.run_script(turn_end).send_line(line)["ok"]
    assert collect_player_outputs(secret) == collect_player_outputs(plain)


def test_the_commands_write_the_same_bytes_with_and_without_secrets(table, cli):
    fight = "pc Aki 20\n{}\nfoe Orc {}\nstart first=pc\nAki attack Orc 12/{} 5\nnext\nOrc done\n{}\nnext"
    plain = table("frontline", fight.format("", "hp=40", 4, ""))
    secret = table("frontline", fight.format("foe Lurker 9 secret", "hp=47 armor=2", 8, "Lurker done"))
    commands = [(name, "--players") for name in ("state", "order", "log", "audit", "stats")]
    commands += [("export", "--format", "markdown"), ("export", "--format", "csv")]
    for name, *options in commands:
        one, other = (cli(name, each.path, *options) for each in (plain, secret))
        assert (one.exit_code, one.stdout) == (0, other.stdout)
    for each in (plain, secret):
        cli("replay", each.path, "-o", each.path.with_suffix(".html"))
    assert plain.path.with_suffix(".html").read_bytes() == secret.path.with_suffix(".html").read_bytes()
    assert cli("log", plain.path).stdout != cli("log", secret.path).stdout


def test_the_gm_may_correct_a_secret_unnoticed(table):
    fight = "pc Aki 20\nfoe Orc 40\nstart first=pc\nAki attack Orc 12/4 5"
    corrected = table("frontline", f"{fight}\namend #2 foe Orc hp=45 armor=1\ninsert #2 foe Lurker 9 secret")
    assert collect_player_outputs(corrected) == collect_player_outputs(table("frontline", fight))


def test_a_secret_foe_that_opens_the_next_battle_does_not_announce_it(table):
    first = "pc Aki 20; foe Orc 9\nstart\nend"
    plain, secret = table("freeform", first), table("freeform", f"{first}\nfoe Lurker 9 secret")
    assert collect_player_outputs(secret) == collect_player_outputs(plain)
    assert collect_player_outputs(secret.run_script("foe Imp 5")) == collect_player_outputs(
        plain.run_script("foe Imp 5")
    )


def test_foes_first_strike_rolls_are_not_shown(table):
    plain = table("frontline", "pc Aki 20; foe Orc 9\nstart Aki=11 Orc=4")
    secret = table("frontline", "pc Aki 20; foe Lurker 9 secret; foe Orc 9\nstart Aki=11 Orc=8 Lurker=10")
    assert collect_player_outputs(secret) == collect_player_outputs(plain)
