import pytest

from combatlog.i18n import language
from combatlog.model import events as e
from projections.formatting import format_action_label
from projections.narration import Narrator
from projections.players import events as p
from projections.players.projection import get_player_numbers
from projections.players.redaction import REDACTORS
from tests.web.views import get_player_story

SETUP = "pc Aki 20 initiative=9; pc Mei 20; foe Orc 30 armor=2; start\n"


def get_last_story(fight):
    return fight.run_query("log")["actions"][-1]["story"]


def test_every_event_type_has_a_narrator_entry_and_a_redaction_entry():
    assert set(Narrator.handlers) == {*e.Event.__args__, *p.PlayerEvent.__args__}
    assert set(REDACTORS) == set(e.Event.__args__)


@pytest.mark.parametrize(
    ("lines", "gm_sentence", "player_sentence"),
    [
        ("heal Aki 53", "Aki regains no HP, and stays at 20", None),
        ("lose Aki 3\nheal Aki 53", "Aki heals 3 of 53, 17 → 20", None),
        ("lose Orc 7", "Orc takes 7, 30 → 23", "Orc takes 7"),
        ("Aki move", "Aki moves", None),
        ("Aki use Scan Orc hit=9 evade=5", "Aki succeeds against Orc (9 vs 5)", "Aki succeeds against Orc (9 vs ?)"),
        ("status Aki +ward:2~1", "Aki gains ward 2 (until the round ends)", None),
        ("title Ford", "This battle is called Ford", None),
        ("end\nsession Two", "A new session begins: Two", None),
        ("end\nbench Mei", "Mei sits out", None),
        ("end\nbench Mei\nunbench Mei", "Mei is back", None),
    ],
)
def test_a_sentence_says_what_happened(table, lines, gm_sentence, player_sentence):
    fight = table("freeform", SETUP + lines)
    assert gm_sentence in get_last_story(fight)
    assert (player_sentence or gm_sentence) in get_player_story(fight)[-2:]


def test_a_unit_does_not_react_for_itself(table):
    fight = table("freeform", SETUP + "Orc attack Aki 12/3 5\nAki react Brace reduce=2")
    assert "Aki reacts with Brace" in get_player_story(fight)


@pytest.mark.parametrize(
    "label", ["trap (secret)", "秘密判定", "シークレット", "함정 (비밀)", "비밀굴림", "ＳＥＣＲＥＴ"]
)
def test_a_roll_labelled_secret_is_hidden_from_players_and_marked_for_the_gm(table, label):
    fight = table("freeform", f"{SETUP}roll 1d100 {label}")
    assert get_last_story(fight)[0].endswith(" (secret)")
    assert get_player_numbers(fight.session.view).find_player_number(2) is None


def test_the_gms_sentences_mark_secret_units_and_notes(table):
    fight = table("freeform", SETUP + "foe Lurker 9 secret; note a trap; say hello")
    assert get_last_story(fight) == [
        "Lurker (secret) joins as number 12, with 9 HP",
        "note (secret): a trap",
        "GM: hello",
    ]


def test_the_gm_sees_the_players_number_only_where_it_differs():
    assert [format_action_label(7, number) for number in (7, 5, None)] == ["#7", "#7 (P5)", "#7 (hidden)"]


def test_japanese_uses_the_games_own_forms(table):
    fight = table("loghorizon", "pc Aki 20; foe Orc 30 resistance=2d6; start\nstatus Aki +cancel:7~1")
    fight.run_script("whatif b\nAki attack Orc magic hit=9 evade=[1,2] damage=1")
    language.set("ja")
    assert fight.run_query("log")["actions"][1]["story"] == ["Akiに［軽減：7］（ラウンド終了まで）を付与"]
    assert "Orc 抵抗: " in fight.render_line("why #3")
    assert "未行動 → 行動済" in fight.run_script("next").render_line("diff main b")


def test_the_start_of_the_last_turn_of_a_status_has_no_sentence(table):
    fight = table("freeform", SETUP + "status Aki +slow~end:Mei\nnext")
    assert get_last_story(fight) == ["Mei is up"]
    assert get_player_story(fight)[-2:] == ["Aki gains slow (until Mei's next turn ends)", "Mei is up"]
