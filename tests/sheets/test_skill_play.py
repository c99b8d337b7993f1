"""Plays invented skills in the official format, to check that the engine does what their text says."""

import pytest

from tests.sheets.factories import build_character, build_enemy, build_enemy_skill, build_pc_skill

SELF_ONLY = {"roll": "判定なし", "target": "自身"}
PASSIVE = {"timing": "常時", "role": None, "target": None}


@pytest.fixture
def play_enemy(table, write_sheet):
    """Return a function that plays `script` with an enemy, number 11, against Mei in the same square."""

    def play_script(script, *skills):
        path = write_sheet(build_enemy(*skills, tags=[], hit_point=200, physical_defense=0, fate=3))
        return table("loghorizon", f'pc Mei 200 initiative=9 at=d4\nload "{path}" at=d4\nstart\n{script}')

    return play_script


@pytest.fixture
def play_character(table, write_sheet):
    """Return a function that plays `script` with a character, number 1, against Rat in the same square."""

    def play_script(script, *skills, **fields):
        path = write_sheet(build_character(*skills, physical_defense=0, **fields))
        return table("loghorizon", f'load "{path}" at=d4\nfoe Rat 200 at=d4 multiplier=3\nstart\n{script}')

    return play_script


def test_a_granted_action_is_free_and_gets_its_bonus(play_enemy):
    bite = build_enemy_skill("［11＋1D］の物理ダメージを与える。", name="牙")
    rage = build_enemy_skill(
        "このエネミーが［冷気］ダメージを受けた時に使用する。即座に《牙》を使用する。この時、ダメージロールに＋６を得る。",
        name="怒り", timing="本文", role=None, target=None,
    )  # fmt: skip
    script = """
        Mei attack 11 hit=20 evade=3 damage=5
        11 react 怒り => refused
        undo
        Mei attack 11 hit=20 evade=3 damage=5 tags=cold
        11 react 怒り
        11 use 牙 Mei hit=20 evade=3 damage=[2]
        expect Mei hp=181
        expect breaches=-
    """
    play_enemy(script, bite, rage)


def test_a_reaction_to_being_harmed_does_not_fit_the_users_own_attack(play_enemy):
    shell = build_enemy_skill(
        "このエネミーがダメージを受けた直後に使用する。このエネミーは［障壁：7］を得る。",
        name="殻", timing="ダメージ適用直後", role=None, target=None,
    )  # fmt: skip
    play_enemy("Mei done\n11 attack Mei hit=20 evade=3 damage=5\n11 react 殻 => refused", shell)


def test_a_trigger_with_a_limit_fires_once_in_its_period(play_enemy):
    text = "このエネミーは［電撃］ダメージを受けた時、［疲労：3］を受ける。この効果は1ラウンドに1回のみ適用される。"
    script = "damage 11 1 tags=lightning\ndamage 11 1 tags=lightning\nexpect 沼の番人 statuses=fatigue:3"
    play_enemy(script, build_enemy_skill(text, **PASSIVE))


def test_only_the_first_status_of_a_round_is_negated(table, write_sheet):
    dodge = build_enemy_skill("このエネミーは毎ラウンド最初に受けた［衰弱］を無効にする。", **PASSIVE)
    path = write_sheet(build_enemy(dodge), "enemy.json")
    party = write_sheet(build_character(build_pc_skill("対象に［衰弱：4］を与える。", roll="自動成功")))
    script = f"""
        load "{party}"; load "{path}"
        start
        1 use 一閃 沼の番人
        expect 沼の番人 statuses=-
        1 use 一閃 沼の番人 ! again
        expect 沼の番人 statuses=decay:4
    """
    table("loghorizon", script)


def test_a_carried_target_ends_in_the_square_that_the_user_moves_to(play_enemy):
    text = "このエネミーは3Sqまで［即時移動］する。対象をこのエネミーが移動したSqに［即時移動（強制）］させる。"
    fight = play_enemy("Mei done\n11 use 一撃 Mei to=d6", build_enemy_skill(text, timing="ムーブ", role="自動成功"))
    assert [unit.position for unit in fight.battle.units.values()] == ["d6", "d6"]


def test_an_aura_reaches_only_the_units_in_its_area(play_enemy):
    aura = build_enemy_skill("このエネミーと同じSqにいるキャラクターの【物理防御力】は＋４される。", **PASSIVE)
    play_enemy("expect Mei values.pdef=4\nMei move d5\nset Mei pdef=1\nexpect Mei values.pdef=1", aura)


def test_a_buff_counts_in_the_healing_that_follows_it(play_character):
    text = "あなたの【回復力】に＋７する。あなたの【ＨＰ】を［【回復力】＋1］点回復する。"
    play_character("lose 1 50\n1 use 一閃\nexpect ハル hp=32", build_pc_skill(text, **SELF_ONLY))


def test_a_new_stance_replaces_the_old_one(play_character):
    stances = [
        build_pc_skill(f"あなたの【{stat}】は＋５される。", name=name, timing="マイナー", tags=["構え"], **SELF_ONLY)
        for name, stat in (("虎", "攻撃力"), ("竜", "魔力"))
    ]
    play_character("1 use 虎\n1 use 竜 ! again\nexpect ハル values.attack=11 values.magic=13", *stances)


def test_the_condition_of_a_stance_is_tested_when_it_would_apply(play_character):
    text = "あなたが［飛行］状態の時、あなたの【攻撃力】は＋５される。"
    script = "1 use 一閃\nexpect ハル values.attack=11\nstatus 1 +flying\nexpect ハル values.attack=16"
    play_character(script, build_pc_skill(text, timing="マイナー", tags=["構え"], **SELF_ONLY))


def test_a_mastery_applies_to_its_weapon_and_to_a_skill_that_cites_it(play_character):
    mastery = build_pc_skill(
        "［鞭］タグを持つ［武器攻撃］のダメージロールに＋７する。", name="心得:鞭", timing="常時", **SELF_ONLY
    )
    wave = build_pc_skill("［3＋1D］の貫通ダメージを与える。このダメージロールには《心得》の効果が適用される。")
    script = """
        1 attack Rat hit=20 evade=3 damage=[1]
        expect Rat hp=181
        undo
        1 use 一閃 Rat hit=20 evade=3 damage=[1]
        expect Rat hp=189
    """
    play_character(script, mastery, wave, hand1={"type": "武器", "name": "蔦", "tags": ["片手", "鞭"]})


def test_a_reaction_can_avoid_hate_damage(play_character):
    text = "あなたが攻撃を受けた時に使用する。あなたはヘイトダメージと［追撃］によるダメージを受けない。"
    script = """
        set 1 hate=4
        1 done
        Rat attack 1 hit=20 evade=3 damage=5
        expect ハル hp=53
        1 react 一閃
        expect ハル hp=65
    """
    play_character(script, build_pc_skill(text, timing="ダメージ適用直前", **SELF_ONLY))


def test_a_formula_counts_the_fate_that_was_paid(play_character):
    text = (
        "コストとして2以下の【因果力】を消費する（0でもよい）。ダメージロールに＋［（消費した【因果力】＋1）×4］する。"
    )
    script = "1 attack Rat hit=20 evade=3 damage=[1]\n1 react 一閃 with=fate2\nexpect Rat hp=176\nexpect ハル fate=0"
    play_character(script, build_pc_skill(text, timing="ダメージロール", cost="本文", **SELF_ONLY))


def test_a_trigger_on_felling_tests_the_tags_of_the_unit_that_fell(play_character):
    text = "あなたが［モブ］以外のエネミーを［戦闘不能］にした時、あなたは［障壁：７］を得る。"
    script = """
        foe Gnat 1 at=d4 tags=mob
        1 attack Gnat hit=20 evade=3 damage=5
        expect ハル statuses=-
        1 attack Rat hit=20 evade=3 damage=500 ! again
        expect ハル statuses=barrier:7
    """
    play_character(script, build_pc_skill(text, timing="常時", **SELF_ONLY))


def test_a_reaction_to_felling_fits_only_an_attack_that_fells(play_character):
    text = "あなたがエネミーを［戦闘不能］にした時に使用する。あなたは［障壁：７］を得る。"
    script = """
        foe Gnat 1 at=d4
        1 attack Rat hit=20 evade=3 damage=5
        1 react 一閃 => refused
        1 attack Gnat hit=20 evade=3 damage=5 ! again
        1 react 一閃
        expect ハル statuses=barrier:7
    """
    play_character(script, build_pc_skill(text, timing="本文", **SELF_ONLY))


def test_a_skill_for_crossing_an_hp_threshold_is_used_once(play_enemy):
    text = "このエネミーの【HP】が90以下になった時に使用する。このエネミーは［障壁：7］を得る。"
    skill = build_enemy_skill(text, name="殻", timing="本文", role=None, target=None)
    play_enemy("11 use 殻 ! too early\nundo\nlose 11 110\n11 use 殻\nMei done\n11 use 殻 ! again", skill)


def test_a_lasting_trigger_remembers_the_choice_that_was_made(play_character):
    text = "あなたは［硬直］［放心］から1つ選ぶ。あなたは毎ラウンドのクリンナップごとに選んだBSが解除される。"
    script = """
        1 use 一閃 with=dazed
        status 1 +dazed +rigor
        1 done
        Rat done
        next
        expect ハル statuses=rigor
    """
    play_character(script, build_pc_skill(text, tags=["支援"], **SELF_ONLY))


def test_a_defence_that_is_lowered_for_one_attack_is_whole_afterwards(play_character):
    text = "20点の物理ダメージを与える。この攻撃のダメージロールでは対象の【物理防御力】を半分として扱う。"
    script = "set Rat pdef=8\n1 use 一閃 Rat hit=20 evade=3\nexpect Rat hp=184 values.pdef=8"
    play_character(script, build_pc_skill(text))


def test_hate_that_the_text_gives_as_a_cost_can_be_waived_by_an_option(play_character):
    text = "コストとして【ヘイト】を+2する。あなたは[障壁:7]を得る。〔因果力1〕この特技のヘイト上昇値は0となる。"
    script = "1 use 一閃 with=fate\nexpect ハル hate=0\n1 use 一閃 ! again\nexpect ハル hate=2"
    play_character(script, build_pc_skill(text, cost="本文", **SELF_ONLY))


def test_a_penalty_to_the_defence_check_against_this_attack_lowers_the_targets_roll(play_character):
    text = "20点の物理ダメージを与える。この攻撃に対する対象の[回避判定]に-4する。"
    script = "set Rat evasion=2d6+5\n1 use 一閃 Rat hit=10 evade=[3,4]\nexpect Rat hp=180"
    play_character(script, build_pc_skill(text))


def test_a_reaction_can_raise_a_defence_for_one_attack(play_character):
    skill = build_pc_skill(
        "この攻撃に対して、あなたの【物理防御力】に+10する。", timing="ダメージ適用直前", **SELF_ONLY
    )
    script = "1 done\nRat attack 1 hit=20 evade=3 damage=15\n1 react 一閃\nexpect ハル hp=65 values.pdef=0"
    play_character(script, skill)
