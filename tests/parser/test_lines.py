import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from combatlog.errors import Refused
from combatlog.parser.commands import GM_COMMAND_PARSERS
from combatlog.parser.requests import HISTORY_VERBS, QUERIES
from combatlog.presentation.responses import build_response

SETUP = """
pc Aki 20 armor=2; pc "Old Bo" 14; pc 剣士 20
foe Goblin*2 10; foe オーガ 30; foe オーガー 30
start first=pc
"""


def parse_commands(fight, line):
    return fight.preview_line(line).action.commands


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("1>11 12/8 9", "Aki attack Goblin1 hit=12 evade=8 damage=9"),
        ("1 > 11 12/8 9", "Aki attack Goblin1 hit=12 evade=8 damage=9"),
        ("1>11 5/8", "Aki attack Goblin1 hit=5 evade=8"),
        ("1>11,12 [3,4]/8,[1,2]+1 2d6 magic", "1 attack 11,12 magic hit=[3,4] evade=8,[1,2]+1 damage=2D6"),
        ("１＞１１、１２　「３、４」・８、９　９", "1 attack 11,12 hit=[3,4] evade=8,9 damage=9"),
        ("11-7", "damage Goblin1 7"),
        ("11 - 7", "damage Goblin1 7"),
        ("11,12-2d6+1", "damage 11,12 2d6+1"),
        ("１１ーー７", "lose Goblin1 7"),
        ("オーガー７", "damage オーガ 7"),
        ("オーガーー７", "damage オーガー 7"),
        ("1+5", "heal Aki 5"),
        ("11+poison:3 +bless", "status Goblin1 +poison:3 +bless"),
        ("１１＋毒：３〜２", "status 11 +毒:3~2"),
        ("２＠後列", '"Old Bo" move back'),
        ("。", "next"),
        ("ＡＫＩ　ATTACK　goblin1　HIT＝１２：クリティカル　回避＝８　ダメージ＝９", "1>11 12:crit/8 9"),
        ("Aki 공격 Goblin1 명중=12 회피=8 피해=9 사격", "1>11 12/8 9 ranged"),
        ("heal “old  bo” 5", "heal 2 5"),
        ("heal 「Old Bo」 5", "heal Old 5"),
        ("lose Aki [3, 4]+1 // a trap", "lose Aki [3,4]+1"),
        ("lose Aki 7+5;", "lose Aki 12"),
    ],
)
def test_every_way_of_typing_a_line_means_the_same(table, typed, plain):
    fight = table("frontline", SETUP)
    assert parse_commands(fight, typed) == parse_commands(fight, plain)


@pytest.mark.parametrize(
    ("line", "word", "message"),
    [
        ("Aki attack Gobiln1 9/1 3", "Gobiln1", "Did you mean Goblin1?"),
        ("Aki attack Gob 9/1 3", "Gob", "Goblin1 (11), Goblin2 (12)"),
        ("Aki atack Goblin1", "atack", "Did you mean attack?"),
        ("damge Aki 3", "damge", "Did you mean damage?"),
        ("Aki attack 11 hit=2x6", "2x6", "is not a roll"),
        ("Aki attack 11 hti=3", "hti", "Did you mean hit?"),
        ("Aki attack 11,12 9/1 3", "1 3", "one value a target"),
        ("Aki attack 11,Goblin1", "Goblin1", "named twice"),
        ("1>19 9/1 3", "19", "no unit 19"),
        ("オーカ 攻撃 剣士", "オーカ", "no unit"),
        ("damage Aki -7", "-7", "too low"),
        ("pc Mei 12 armur=1", "armur", "Did you mean armor?"),
        ("foe Rat 2 hp=9", "hp=9", "Quote a name"),
        ("pc Mei", "Mei", "needs HP"),
        ("pc 12 20", "12", "number"),
        ("foe Rat*999999999 1", "999999999", "500 units"),
        ("place Aki middle", "middle", "front, back, safe"),
        ("field narrow=4", "4", "1 to 3"),
        ('rename Aki "Akira', '"Akira', "not closed"),
        ("lose Aki 1; undo", "undo", "line of its own"),
        ("amend #2 lose Akki 1", "Akki", "Did you mean Aki?"),
    ],
)
def test_a_refusal_points_at_the_word_and_writes_nothing(table, line, word, message):
    fight = table("frontline", SETUP)
    receipt, refusal = fight.run_query("receipt"), fight.send_line(line)
    assert message in refusal["error"]
    assert line[refusal["column"] - 1 :].startswith(word)
    assert fight.run_query("receipt") == receipt


def test_a_line_with_several_commands_is_one_action_and_all_or_nothing(table):
    table("frontline", """
        pc Aki 20; damage Aki 5; rename Aki Akira; heal Akira 1
        expect Akira hp=16
        lose Akira 1; lose Nobody 1 => refused
        expect Akira hp=16
        undo
        expect units=-
    """)  # fmt: skip


def test_copies_go_on_from_the_last_number(table):
    fight = table("freeform", "foe Rat*2 1\nfoe Rat*2 1\nfoe rat1 5 => refused")
    assert [unit.name for unit in fight.battle.units.values()] == ["Rat1", "Rat2", "Rat3", "Rat4"]


def test_a_unit_may_share_its_name_with_a_verb(table):
    table("freeform", 'pc Order 20; foe End 9\nstart\nOrder attack End damage=2\nexpect End hp=7\n"End" done\nend')


@pytest.mark.parametrize("text", ['Run! The "roof; it falls', "see https://example.org/map", "[unclosed"])
def test_a_note_keeps_its_punctuation(table, text):
    assert parse_commands(table("freeform"), f"note {text}")[0].text == text


def test_a_command_may_follow_a_note(table):
    table("freeform", "pc Aki 20\nnote a trap; lose Aki 3\nexpect Aki hp=17")


def test_the_raw_line_is_what_the_log_keeps(table):
    assert table("frontline", SETUP + "１１ー７").run_query("log")["actions"][-1]["text"] == "１１ー７"


def test_history_has_shorthand_too(table):
    fight = table("frontline", SETUP + "1-5\n1-6\n＜２\n＞\nexpect Aki hp=17")
    assert fight.run_query("１？") == fight.run_query("why Aki") and fight.run_query("＃４？") == fight.run_query(
        "why #4"
    )


WORDS = [
    *GM_COMMAND_PARSERS, *HISTORY_VERBS, *QUERIES,
    "attack", "use", "move", "wait", "clear", "done", "cover", "react", "block",
    "again", "rescue", "Aki", "1", "11", "#2", "#3", "7", "2d6", "[3,4]", "c4", "back", "hit", "evade", "hp", "at",
    "max-hp", "timing", "minor", "fate", "secret", "decay", "fatigue",
    "0", "-1", "999999999", "²", "٣", "\x1b", "\ud800",
]  # fmt: skip
SEPARATORS = [*" " * 12, *'=,;!+-:~*/>@?<."「」()[]#ー、', ""]


@pytest.mark.parametrize("rules", ["frontline", "loghorizon", "freeform"])
def test_any_line_is_played_or_refused(table, rules):
    fight = table(rules, "pc Aki 20; foe Imp 9\nlose Aki 1d6\nAki attack Imp 9/1 3 !")

    @settings(max_examples=500)
    @given(st.lists(st.tuples(st.sampled_from(WORDS), st.sampled_from(SEPARATORS)), max_size=7))
    def play_line(parts):
        with fight.session.transaction(commit=False):
            try:
                assert build_response(
                    fight.session, fight.session.execute_line("".join(map("".join, parts)))
                ).render_lines()
            except Refused as refusal:
                assert refusal.message

    play_line()


@pytest.mark.parametrize("line", ["roll secret 2d6", "roll 2d6 secret", "roll 2d6 ambush 秘密"])
def test_a_roll_is_secret_wherever_the_word_stands(table, line):
    assert parse_commands(table("freeform"), line)[0].secret


@pytest.mark.parametrize("word", ["抵抗", "저항"])
def test_resistance_names_the_defence_roll_in_japanese_and_korean(table, word):
    table("loghorizon", f"pc Ran 9; foe Imp 9; start\nRan attack Imp magic hit=9 {word}=8 damage=4\nexpect Imp hp=5")


def test_a_full_width_mark_waives_a_unit_s_reroll(table):
    table("loghorizon", "pc Ran 9 fate=0; foe Imp 9; start\n1>11 2d6/7 4\n1 reroll hit ！ => waived=loghorizon.fate")


def test_load_picks_a_unit_by_a_unique_part_of_its_name(table, tmp_path):
    (tmp_path / "foes.toml").write_text('foe = [{name = "Cave Rat", hp = 3}, {name = "Cave Troll", hp = 40}]')
    fight = table("freeform")
    fight.session.load_directory = str(tmp_path)
    fight.run_script('load foes.toml cave => refused\nload foes.toml troll\nexpect "Cave Troll" hp=40')
