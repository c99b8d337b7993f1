"""A line has one reading, or it is refused with a line that would work. No part of it is ignored."""

import re

import pytest

from combatlog.model.commands import Roll


def parse_commands(fight, line):
    return fight.session.parse_line(line).commands


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("set Aki hp=+5 mp=-1", "set Aki hp+=5 mp-=1"),
        ("変更 Aki ＨＰー＝３ 最大HP＋＝２", "set Aki hp-=3 max-hp+=2"),
        ("set Aki armor=-2~1", "set Aki armor-=2 ~1"),
        ("set Aki power+=2 ~end:Mei", "set Aki damage+=2 ~end:2"),
        ("Aki cleave 11,12", "Aki use Cleave Rat1,Rat2"),
        ("Aki war cry", 'Aki use "War Cry"'),
        ("Mei cast Frost on Ratking hit=[3,3]", "Mei use Frostlance 14 hit=[3,3]"),
        ("Mei use Mend Aki 5", "Mei use Mend Aki heal=5"),
        ("Mei use Mend Aki 2", "Mei use Mend Aki heal=2"),
        ("Mei heal Aki 5", "Mei use Heal Aki heal=5"),
        ("Mei brace", "Mei react Brace"),
        ("Mei use Brace", "Mei react Brace"),
        ("Aki pass", "Aki done"),
        ("Aki back", "Aki move back"),
        ("Aki move to back", "Aki move back"),
        ("Aki backs 11", "Aki use Backstab 11"),
        ("Aki cleave 11,12 8,4", "Aki cleave 11,12 damage=8,4"),
        ("1>11 (12)", "Aki attack 11 damage=12"),
        ("1>11 12/8 12", "Aki attack 11 hit=12 evade=8 damage=12"),
        ("damage Rat* 1", "damage 11,12,13 1"),
        ("damage ratk* 1", "damage 14 1"),
        ("foes-3", "damage 11,12,13,14 3"),
        ("回復 味方全員 2", "heal Aki,Mei 2"),
        ("kill Rat1", "set Rat1 hp=0"),
        ("Aki attack 11 damage=筋力ー1+1d6", "Aki attack 11 damage=strength-1+1d6"),
        ("roll S1d100", "roll secret 1d100"),
        ("effect ward armor+=1", "effect +ward armor=+1"),
    ],
)
def test_a_natural_spelling_means_the_plain_line(fight, typed, plain):
    assert parse_commands(fight, typed) == parse_commands(fight, plain)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("set Aki armor=-3", "`armor-=3` or `armor=(-3)`"),
        ("Aki use Cleave 11 12", "`11,12` or `11 damage=12`"),
        ("1>11 12", "`11,12` or `11 damage=12`"),
        ("Aki use Cleave Rat1 Rat2", "commas"),
        ("Aki use Cleave 11, 12", "commas"),
        ("Mei use Frostlance", "`Mei use Frostlance Rat1` or `Mei use Frostlance none`"),
        ("Mei use Zap damage=5", "needs a target"),
        ("Mei use Frostlance none damage=5", "no effect"),
        ("Mei use Soothe Aki 5", "`damage=5` or `heal=5`"),
        ("Mei use Frostlanse 11 damage=3", "Did you mean Frostlance?"),
        ("Mei use Rat1 damage=3", "needs a skill"),
        ("Mei use Mend 5", "heal=5"),
        ("Aki attack Ratking 12 8 9", "12/8 9"),
        ("Aki cover Mei redirect=Rat1", "not known"),
        ("damage Aki 5 fire", "tags=fire"),
        ("roll 2d6+strength", "1 roll 2d6+strength"),
        ("Aki damage 5", "verb comes first"),
        ("Aki attack 11 miss hit=12", "both decide"),
        ("Aki attack 11 hit=12 save=9", "both decide"),
        ("Aki attack 11 12/8 9 fate=1", "no pool"),
        ("Aki attack 11 12/8 9 cost=ki:1", "hp, mp"),
        ("Aki attack 11,12 damage=1,2,3", "2 here, not 3"),
        ("Aki attack 11 12/8 9:crit", "Only a check"),
        ("Aki attack 11 12/8 9 damage=3", "twice"),
        ("Aki done timing=sub", "not expected"),
        ("Aki move back fate=1", "not known"),
        ("Rat* attack Aki", "one actor"),
        ("damage Ra* 1", "Rat*, Ratking*"),
        ("damage Orc* 1", "No unit"),
        ("damage 11,12 3,", "an amount"),
        ("set Aki hp=5 hp+=1", "twice"),
        ("set Aki hp+=5 ~1", "duration"),
        ("set Aki armor=5 ~1", "duration"),
        ("set Aki power+=2", "no number"),
        ("status Aki -poison", "no status poison"),
        ("status Aki +poison~soon", "not a duration"),
        ("status Aki +poison~end:Nobody", "no unit Nobody"),
        ("status Aki +burn,slow", "not a status"),
        ("status Aki +poison=3", "not a status"),
        ("pc Cy 9 -poison", "not expected"),
        ("pc Cy 9/12 max-hp=20", "twice"),
        ("load party.toml Aki hp=+5", "hp=(+5)"),
        ("reveal Rat1", "not secret"),
        ("option ties=attacker ties=defender", "twice"),
        ("effect ward armor=1", "armor=+1"),
        ("effect ward tags=fire", "Tags limit"),
        ("effect ward taken=/0", "too low"),
        ("end; start first=pc Aki=9", "no effect"),
        ("roll 2d6 + 3", "roll 2d6+"),
        ("say They come; foe Vampire 88 secrt", "in quotes"),
        ("lose Aki 1;; lose Mei 1", "a command"),
        ("undo #2", "drop #2"),
        ("drop #2 ! because", "no waiver"),
        ("drop P9", "no action P9"),
    ],
)
def test_a_line_with_two_readings_or_an_unused_part_is_refused(fight, line, message):
    response = fight.send_line(line)
    assert message in response.get("error", "accepted")
    assert 1 <= response["column"] <= len(line) + 1
    assert fight.session.view.timeline.version == 3


def test_both_spellings_of_a_refusal_are_accepted(fight):
    for spelling in re.findall("`(.*?)`", fight.send_line("Mei use Frostlance")["error"]):
        assert parse_commands(fight, spelling)[0].skill == "Frostlance"


def test_a_sign_makes_a_roll_relative_and_a_name_refers_to_the_sheet(fight):
    (act,) = parse_commands(fight, "Aki attack 11,12 hit=+2 evade=-1 damage=strength*2+d6")
    assert act.rolls == {"hit": Roll(formula="+2", relative=True), "damage": Roll(formula="{strength}*2+D6")}
    assert list(act.evade.values()) == [Roll(formula="-1", relative=True)] * 2


def test_a_shift_follows_a_correction_of_the_value_before_it(fight):
    fight.run_script("cut: lose Aki 10\nset Aki hp+=5\namend #$cut lose Aki 20\nexpect Aki hp=15")


def test_a_group_leaves_out_defeated_foes_unless_the_gm_is_tidying(fight):
    fight.run_script("kill Rat1")
    assert parse_commands(fight, "Aki cleave Rat*")[0].targets == ("rat2", "rat3")
    assert parse_commands(fight, "remove Rat*")[0].targets == ("rat1", "rat2", "rat3")


def test_a_unit_takes_precedence_over_a_keyword_of_the_same_name(table):
    table("freeform", "pc Aki 9; foe Foes 9; foe Miss 9; foe Last 9\nlose foes 1\nAki attack Miss 3\nexpect Miss hp=6")


def test_a_new_pool_that_resembles_a_key_needs_quotes(table):
    fight = table("freeform", "pc Aki 9 damage=2 => refused\npc Aki 9 armr=2 => refused")
    fight.run_script('pc Aki 9 "armr"=2 thp=3\nset Aki armr+=1\nexpect Aki armr=3 thp=3')


@pytest.mark.parametrize("text", ["it is locked; next room", "sit; set the table", '"wait; lose Aki 3"'])
def test_text_keeps_a_semicolon_that_starts_no_command(fight, text):
    assert [command.text for command in parse_commands(fight, f"say {text}")] == [text]


@pytest.mark.parametrize(
    "label", ["trap (secret)", "秘密判定", "シークレットダイス", "함정 (비밀)", "비밀굴림", "ＳＥＣＲＥＴ"]
)
def test_a_label_that_contains_a_word_for_secret_hides_the_roll(fight, label):
    assert parse_commands(fight, f"roll 1d100 {label}")[0].secret


def test_odds_refuses_a_reaction(fight):
    fight.run_script("odds Mei brace => refused")


def test_d66_is_two_six_sided_dice(fight):
    rolled = fight.session.execute_line("roll d66").action.events[-1]
    assert rolled.sides == (6, 6)
    assert rolled.total == 10 * rolled.faces[0] + rolled.faces[1]


def test_last_and_a_players_number_name_an_action(fight):
    fight.run_script("note hidden\nlose Aki 3\nnote hidden too")
    assert fight.session.parse_line("drop last").action == 5
    assert fight.session.parse_line("drop p3").action == fight.session.parse_line("撤回 ＃Ｐ３").action == 4


def test_an_amended_join_keeps_the_names_of_its_copies(fight):
    fight.run_script("bats: foe Bat*2 3\nfoe Bat*1 4\namend #$bats foe Bat*3 5\nexpect Bat3 hp=4\nexpect Bat4 hp=5")


def test_rolls_for_an_area_that_holds_no_target_are_refused(table, tmp_path):
    path = tmp_path / "mei.toml"
    path.write_text('[[pc]]\nname = "Mei"\nhp = 9\nskill = [{ name = "Sleet", target = "square", damage = "3" }]')
    fight = table("loghorizon", f'load "{path}" at=c3; foe Ogre 20 at=c5; start')
    fight.run_script("Mei use Sleet c4 damage=5 => refused\nMei use Sleet c5 damage=5\nexpect Ogre hp=15")
