import json

import pytest
from msgspec.structs import replace

from combatlog.model.modifiers import Modifier
from combatlog.model.sheets import Status
from tests.sheets.factories import build_character, build_clipboard, build_enemy, build_enemy_skill, build_pc_skill


def test_an_enemys_zero_dice_are_a_fixed_value_and_its_hate_is_the_multiplier(parse_sheet):
    (sheet,) = parse_sheet(build_enemy())
    assert (sheet.side, sheet.tags) == ("foe", ("gimmick",))
    assert sheet.values == {
        "hp": 60, "initiative": 5, "speed": 2, "pdef": 7, "mdef": 4, "fate": 1, "multiplier": 3,
        "evasion": "2D6+2", "resistance": 9,
    }  # fmt: skip


def test_a_characters_effect_is_fate_and_its_action_is_initiative(parse_sheet):
    assert parse_sheet(build_character())[0].values == {
        "hp": 70, "initiative": 6, "speed": 3, "pdef": 9, "mdef": 5, "fate": 2, "attack": 11, "magic": 8, "recovery": 4,
        "accuracy": "3D6+4", "evasion": "2D6+2", "resistance": "2D6+1", "range": 2,
    }  # fmt: skip


def test_an_older_file_may_lack_keys(parse_sheet):
    assert parse_sheet({"name": "ハル", "max_hitpoint": "７０", "range": None})[0].values == {"hp": 70}


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"roll": "対決(命中+1D/抵抗)"}, {"check": "sheet", "check_dice": 1, "check_bonus": 0, "versus": "resistance"}),
        ({"roll": "対決(命中+2/回避)"}, {"check": "sheet", "check_dice": 0, "check_bonus": 2}),
        ({"role": "対 決（1 3［固定］／回避）"}, {"check": "13", "versus": "evasion"}),
        ({"role": "対決＿（4＋3D／回避）"}, {"check": "3D6+4"}),
        ({"roll": "対決(命中+[SR]D-1/回避)"}, {"check": "sheet", "check_dice": 2, "check_bonus": -1}),
        ({"role": "対決［固定値13／【抵抗値】］"}, {"check": "13", "versus": "resistance"}),
        ({"role": "命中：4＋3LH／回避"}, {"check": "3D6+4", "manual": ""}),
        ({"role": "対決(命中1D/抵抗)"}, {"check": "", "versus": "resistance", "manual": "判定:対決(命中1D/抵抗)"}),
        (
            {"cost": "ヘイト：2、【因果力】1点", "limit": "2回／ラウンド"},
            {"cost": 2, "fate": 1, "limit": 2, "per": "round"},
        ),
        ({"target": "3体まで", "timing": "セットアッププロセス"}, {"size": 3, "timing": "setup", "manual": ""}),
        ({"tags": ["［火炎］", None], "skill_rank": "－"}, {"tags": ("fire",)}),
        ({"roll": "自動成功"}, {"check": ""}),
        ({"cost": "ヘイト[SR+1]&因果力1"}, {"cost": 3, "fate": 1, "manual": ""}),
        ({"cost": "ヘイト4&本文"}, {"cost": 4, "manual": "コスト:本文"}),
        ({"limit": "シナリオ[SR×2]回"}, {"limit": 4, "per": "scenario"}),
        ({"limit": "パーティー1回"}, {"limit": None, "manual": "制限:パーティー1回"}),
        ({"target": "[SR+1]体", "range": "４Ｓｑ"}, {"area": "targets", "size": 3, "range": 4}),
        ({"target": "直線3(無差別)"}, {"area": "line", "size": 3, "indiscriminate": True, "manual": ""}),
        ({"timing": None}, {"timing": "text"}),
        ({"timing": "ダメージ適用直前"}, {"timing": "before-damage"}),
    ],
)
def test_a_skills_fields_are_read_or_left_to_the_gm(parse_sheet, fields, expected):
    (skill,) = parse_sheet(build_character(build_pc_skill("", **fields)))[0].skills
    assert {key: getattr(skill, key) for key in expected} == expected


@pytest.mark.parametrize(
    ("text", "statuses"),
    [
        ("このエネミーは常に［弱点（火炎、電撃）：7］を持つ。泳げない。また、常に［飛行］状態となる。",
         [Status("weakness", 7, "fire"), Status("weakness", 7, "lightning"), Status("flying")]),
        ("常に［軽減（［火炎］・冷気）：7］を持つ。", [Status("cancel", 7, "fire"), Status("cancel", 7, "cold")]),
        ("このエネミーは常に［軽減：7］を持つ。ただし昼は別である。", []),
        ("このエネミーは夜の間、常に［軽減：7］を持つ。", []),
        ("怒った時に使用する。このエネミーは常に［軽減：7］を持つ。", []),
    ],
)  # fmt: skip
def test_an_enemy_starts_with_what_it_always_has(parse_sheet, text, statuses):
    (sheet,) = parse_sheet(build_enemy(build_enemy_skill(text, timing="常時", role=None, target=None)))
    assert list(sheet.statuses) == [replace(status, locked=True) for status in statuses]


def test_an_enemy_is_picked_with_copies_and_attacks_with_no_numbers_typed(table, write_sheet):
    bite = build_enemy_skill(
        "対象に18点の魔法ダメージと［硬直］を与える。〔マイナー〕吠える。", role="対決（12［固定］／回避）"
    )
    path = write_sheet([build_enemy(name="別の敵"), build_enemy(bite, tags=[])])
    fight = table(
        "loghorizon", f'pc Mei 40 pdef=9 mdef=3 evasion=4 resistance=30\nload "{path}" 沼*2\nstart\nset Mei hate=2'
    )
    assert "〔マイナー〕吠える。" in fight.render_line("沼の番人2 use 一撃 Mei")
    fight.run_script("expect Mei hp=19 hate=1 statuses=rigor")  # 18 - 3 mdef, and 2 hate × 3
    assert [unit.name for unit in fight.battle.get_team("foe")] == ["沼の番人1", "沼の番人2"]


def test_an_amount_that_must_be_typed_still_meets_the_right_defence(table, write_sheet):
    path = write_sheet(build_enemy(build_enemy_skill("［歩数＋2D］の魔法ダメージを与える。", role="自動成功")))
    table("loghorizon", f'pc Mei 40 pdef=9 mdef=3\nload "{path}"\nstart\n11 use 一撃 Mei damage=10\nexpect Mei hp=33')


def test_reactions_reduce_heal_and_strike_back(table, write_sheet):
    after = {"timing": "ダメージ適用直後", "roll": "判定なし"}
    path = write_sheet(
        build_character(
            build_pc_skill(
                "対象が受ける予定のＨＰダメージを－［ＳＲ×3］する。",
                name="盾",
                timing="ダメージ適用直前",
                roll="判定なし",
            ),
            build_pc_skill("対象の【ＨＰ】を【回復力】点回復する。", name="癒し", **after),
            build_pc_skill(
                "その攻撃を行ったキャラクターを対象として【ＳＴＲ】点の直接ダメージを与える。", name="棘", **after
            ),
        )
    )
    table("loghorizon", f"""
        load "{path}"; foe Rat 20 initiative=9 pdef=5
        start
        Rat attack ハル 12/5 29
        ハル react 盾
        ハル react 癒し
        expect ハル hp=60
        undo
        ハル react 棘
        expect Rat hp=17
    """)  # fmt: skip


def test_a_boss_acts_again(table, write_sheet):
    text = "疲れた時に使用する。このエネミーは即座に［未行動］となり、その後ラウンド終了時まで【行動力】が0となる。"
    path = write_sheet(build_enemy(build_enemy_skill(text, name="再起", timing="本文", role=None, target=None)))
    table(
        "loghorizon", f'pc Mei 40 initiative=1\nload "{path}"\nstart\n11 done\n11 use 再起\nexpect order=Mei,沼の番人'
    )


def test_namesakes_in_a_list_can_each_be_picked(parse_sheet):
    assert [sheet.name for sheet in parse_sheet([build_enemy(), build_enemy(hit_point=5)])] == [
        "沼の番人",
        "沼の番人(2)",
    ]


def test_a_name_that_is_taken_is_never_given_to_a_namesake_or_a_second_skill(parse_sheet):
    first, *others = parse_sheet(
        [build_enemy(build_enemy_skill(""), build_enemy_skill("")), build_enemy(name="沼の番人(2)"), build_enemy()]
    )
    assert [each.name for each in (*first.skills, *others)] == ["一撃", "一撃(2)", "沼の番人(2)", "沼の番人(3)"]


def test_numbers_may_be_written_as_on_a_printed_sheet(parse_sheet, get_refusal):
    values = parse_sheet(build_enemy(hit_point="1,200", hate="×3", move="2Sq", fate="－", strength="?"))[0].values
    assert [values.get(key) for key in ("hp", "multiplier", "speed", "fate")] == [1200, 3, 2, None]
    assert "hit_point is missing" in get_refusal(build_enemy(hit_point="－"))


def test_a_check_that_is_not_understood_keeps_the_kind_of_damage(parse_sheet):
    assert (
        parse_sheet(build_enemy(build_enemy_skill("［9＋2D］の魔法ダメージを与える。", role="本文")))[0].skills[0].kind
        == "magic"
    )


def test_a_clipboard_character_may_hold_what_a_room_lets_players_type(parse_sheet):
    counters = [{"label": "HP", "value": "", "max": 30}, {"label": "ヘイト", "value": -1}]
    given = {"STR": "3", "攻撃力": "10+{STR}", "物防": "－", "射程": "武器"}
    params = [{"label": label, "value": value} for label, value in given.items()]
    (sheet,) = parse_sheet(build_clipboard(initiative=8.25, status=counters, params=params, commands=None))
    assert sheet.values == {"initiative": 8, "hp": 30, "max-hp": 30, "hate": 0, "attack": 13}


def test_a_broken_enemy_is_named_with_its_key(get_refusal):
    assert "沼の番人 > avoid_dice: two is not a whole number" in get_refusal(
        [build_enemy(name="別"), build_enemy(avoid_dice="two")]
    )
    assert "for loghorizon, not frontline" in get_refusal(build_enemy(), "frontline")


def test_a_clipboard_character_gives_counters_values_and_checks(parse_sheet):
    (sheet,) = parse_sheet(build_clipboard())
    assert sheet.statuses == (Status("barrier", 6),)
    assert sheet.values == {
        "initiative": 8, "hp": 41, "max-hp": 50, "hate": 0, "fate": 1, "max-fate": 3, "attack": 13, "pdef": 7,
        "accuracy": "3LH+3", "evasion": "2LH+3",
    }  # fmt: skip


def test_in_freeform_every_clipboard_counter_is_a_pool(parse_sheet):
    assert parse_sheet(build_clipboard(), "freeform")[0].values["矢"] == 12


def test_a_clipboard_character_that_is_hidden_from_players_is_a_secret_foe(parse_sheet):
    (sheet,) = parse_sheet(build_clipboard(secret=True, invisible=True))
    assert (sheet.side, sheet.secret) == ("foe", True)
    (sheet,) = parse_sheet(build_clipboard(secret=True, invisible=False))
    assert (sheet.side, sheet.secret) == ("foe", False)


def test_palette_checks_may_be_bracketed_or_fixed(parse_sheet):
    (sheet,) = parse_sheet(build_clipboard(commands="３LH+4 〈命中〉\n9[固定] 回避値\n2LH+1>=0【抵抗】"))
    assert [sheet.values[key] for key in ("accuracy", "evasion", "resistance")] == ["3LH+4", 9, "2LH+1"]


def test_jsonp_reads_like_the_json_inside_it(parse_sheet):
    assert parse_sheet(f"jsonp({json.dumps(build_enemy())});\n", name="enemy.json") == parse_sheet(build_enemy())


def test_a_check_bonus_that_the_sheet_includes_is_counted_once(parse_sheet):
    training = build_pc_skill("あなたの［命中判定］に＋２Ｄする。", timing="常時", roll="判定なし", target="自身")
    (skill,) = parse_sheet(build_character(training))[0].skills
    assert (skill.passive, skill.manual) == (None, "")
    (skill,) = parse_sheet(build_enemy(training | {"function": "このエネミーの［命中判定］に＋２Ｄする。"}))[0].skills
    assert skill.passive.modifiers == (Modifier("hit", "2D6"),)


def test_equipment_and_carried_items_become_skills(parse_sheet):
    sword = {
        "type": "武器", "name": "霜の剣", "tags": ["片手", "冷気"],
        "function": "あなたの【攻撃力】に＋７する。"
        "〔起動：ダメージロール〕ダメージロールに＋９する。シーン２回使用可能。冷たく光る。",
    }  # fmt: skip
    potion = {
        "type": "水薬", "name": "苔の薬", "timing": "マイナー", "target": "自身", "tags": ["消耗品"],
        "function": "対象の【ＨＰ】を１７点回復する。",
    }  # fmt: skip
    rope = {"type": "その他", "name": "縄", "timing": "－", "function": "長い。"}
    gear, power, item = parse_sheet(build_character(hand1=sword, items=[potion, None, rope, potion]))[0].skills
    assert (gear.equipment, gear.tags, gear.passive, gear.manual) == ("weapon", ("片手", "cold"), None, "")
    assert (power.timing, power.limit, power.modifiers) == ("damage-roll", 2, (Modifier("damage", "9"),))
    assert (item.stock, item.effects[0].amount, item.manual) == (2, "17", "")
