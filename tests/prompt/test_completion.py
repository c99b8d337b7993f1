from pathlib import Path

import pytest

from combatlog.i18n import language
from combatlog.ui.prompt.completion import Completer

SAMPLES = Path(__file__).parents[2] / "samples"
MEI = """
[[pc]]
name = "Mei"
hp = 9
mp = 2
skills = [
    { name = "Bolt", kind = "magic", cost = 1, damage = "2d6" },
    { name = "Meteor", kind = "magic", cost = 5, damage = "9d6" },
]
"""


def complete_line(table, line):
    return Completer(table.session.view).list_completions(line).words


@pytest.fixture
def sample_table(table):
    units = 'foe "Old Troll" 30 +decay:3; foe オーガ 30; foe 오거 30'
    return table("loghorizon", f'load "{SAMPLES}/loghorizon-party.toml"\n{units}\nwhatif Flee')


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("wha", ["whatif"]),
        ("ol", ['"Old Troll"']),
        ('heal "Old T', ['"Old Troll"']),
        ("Tor wa", ["wait"]),
        ("Tor 待", ["待機"]),
        ("1 공", ["공격"]),
        ("Mei use ice", ["Icepick"]),
        ("Tor use ice", []),
        ("Mei use Sleet Tor,オー", ["オーガ"]),
        ("１＞オー", ["オーガ"]),
        ("1>11 ev", ["evade="]),
        ("1>11 命", ["命中="]),
        ("1>11 timing=maj", ["major"]),
        ("11+daz", ["dazed"]),
        ("status 11 +경직", ["경직"]),
        ("status 11 -", ["decay"]),
        ("11 clear ", ["decay"]),
        ("next; amend", ["amend"]),
        ("amend #2 Tor wa", ["wait"]),
        ("odds Mei use sle", ["Sleet"]),
        ("switch f", ["Flee"]),
        ("field surprised=f", ["foe"]),
        ("note To", []),
        ("Tor wait ! To", []),
    ],
)
def test_completion_offers_the_words_that_are_valid_at_the_cursor(sample_table, line, words):
    assert complete_line(sample_table, line) == words


def test_completion_prefers_the_current_language(sample_table):
    language.set("ko")
    assert "사용" in complete_line(sample_table, "Tor ")


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("Aki attack ", ["Orc"]),
        ("Aki>", ["Orc"]),
        ("Aki attack Hex", ["Hexer"]),
        ("Mei use ", ["Bolt"]),
        ("Mei use Me", ["Meteor"]),
        ("Mei use Bolt ", ["Orc", "Hexer"]),
    ],
)
def test_completion_offers_legal_choices_and_others_only_when_no_legal_one_matches(table, tmp_path, line, words):
    (path := tmp_path / "mei.toml").write_text(MEI)
    script = f'pc Aki 20; load "{path}"; foe Orc 9; foe Hexer 9 at=back; start first=pc'
    offered = complete_line(table("frontline", script), line)
    assert [word for word in offered if word in ("Aki", "Mei", "Orc", "Hexer", "Bolt", "Meteor")] == words


def test_tab_inserts_a_single_candidate_and_cycles_through_several(fight, open_prompt):
    prompt = open_prompt(fight).send_keys("ak\tat\tg")
    assert prompt.rows[-1] == "Goblin1  Goblin2"
    assert prompt.send_keys("\t\t").input == "Aki attack Goblin2|"
    prompt.send_keys(" 12/8 9\r")
    fight.run_script("expect Goblin2 hp=2")


def test_tab_completes_a_file_to_load(fight, open_prompt, tmp_path, monkeypatch):
    (tmp_path / "my party.toml").touch()
    monkeypatch.chdir(tmp_path)
    assert open_prompt(fight).send_keys("load my\t").input == 'load "my party.toml" |'


def test_a_skills_options_are_offered_with_their_text(table, open_prompt, tmp_path):
    skill = '{ name = "Club", damage = "4", options = [{ name = "minor", minor = true, text = "+5 damage" }] }'
    (path := tmp_path / "ogre.toml").write_text(f'[[foe]]\nname = "Ogre"\nhp = 9\nskills = [{skill}]')
    fight = table("loghorizon", f'pc Aki 9; load "{path}"; start; next; Aki done')
    prompt = open_prompt(fight).send_keys("Ogre use Club Aki ")
    assert prompt.rows[-1].startswith("with=minor (+5 damage)")
    assert prompt.send_keys("wi\t").input == "Ogre use Club Aki with=minor|"
