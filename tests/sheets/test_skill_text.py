"""Each case is an invented skill text, and the description of the effects that it compiles to."""

import pytest

from combatlog.engine.registry import load_ruleset
from combatlog.presentation.text.effect_descriptions import EffectDescriber
from tests.sheets.factories import build_character, build_pc_skill

DAMAGE_TEXT = "[21+2D]の物理ダメージを与える。"
DAMAGE = "damage 2D6+21 physical"
NO_CHECK = {"roll": "判定なし"}
BUFF = {"timing": "マイナー", "roll": "判定なし", "target": "自身"}
CONSTANT = BUFF | {"timing": "常時"}


@pytest.fixture
def compile_text(parse_sheet):
    """Return the description of a skill at SR 2 and CR 5, and its manual text."""

    def compile_skill(text, fields=None):
        (skill,) = parse_sheet(build_character(build_pc_skill(text, **fields or {})))[0].skills
        return "\n".join(EffectDescriber(load_ruleset("loghorizon"), skill).iter_lines()), skill.manual

    return compile_skill


@pytest.mark.parametrize(
    ("text", "fields", "expected"),
    [
        ("対象に［2 1＋2D］の物理ダメー ジを与える。", {}, DAMAGE),
        ("［【攻撃力】＋（ＳＲ＋１）Ｄ］の貫通ダメージをあたえる。", {}, "damage attack+3D6 penetrating"),
        ("［【ＳＴＲ】×ＳＲ＋ＣＲ］点の直接ダメージを与える。", {}, "lose 11"),
        ("[21+2D]の物理ダメージと[放心][衰弱:SR×4]を与える。", {}, f"{DAMAGE}, +dazed, +decay 8"),
        ("対象へ[21+2D]の物理ダメージ。さらに[追撃:6]×2を与える.", {}, f"{DAMAGE}, +pursuit 6 ×2"),
        ("対象に[衰弱]を与える。その強度は[【STR基本値】+1]に等しい。", {}, "+decay 11"),
        ("対象のHPを[2D]回復させる。", NO_CHECK, "heal 2D6"),
        ("このメインプロセスで行う[射撃攻撃]の[命中判定]に+1し、ダメージロールに+3する。", BUFF,
         "{if shooting: hit +1; if shooting: damage +3} (until the turn ends) (on oneself)"),
        ("あなたが[ボス]に対して行う攻撃のダメージロールに+3する。", CONSTANT,
         "if the target: boss & an attack: damage +3"),
        ("あなたを対象とする攻撃の[命中判定]は-1される。", CONSTANT,
         "if the user: is targeted & an attack: the attacker's check −1"),
        ("[追撃:6]を[SR]個、対象に与える。", {}, "+pursuit 6 ×2"),
        (DAMAGE_TEXT + "〔CR5〕ダメージに+3。〔CR6〕空を飛ぶ。", {}, f"{DAMAGE}, damage +3"),
        (DAMAGE_TEXT + "〔達成値:31〕[硬直]を与える。", {}, f"{DAMAGE}\nif check total >= 31: +rigor"),
        (DAMAGE_TEXT + "〔対象:放心、鳥〕ダメージは貫通ダメージになる。", {},
         f"{DAMAGE}\nif (the target: dazed | the target: 鳥): damage kind = penetrating"),
        (DAMAGE_TEXT + "〔因果力2〕ダメージに+4。〔因果力3〕再利用可能。", {},
         f"{DAMAGE}\nif with=fate: damage +4\nwith=fate: fate 2\nwith=fate2: fate 3 · one more use"),
        (DAMAGE_TEXT + "ダメージに+4。〔ヘイト3〕+4ではなく+9する。", {},
         f"{DAMAGE}\nif not (with=hate): damage +4\nif with=hate: damage +9\nwith=hate: hate 3"),
        ("あなたは[軽減(火炎):9]を得る。この効果はラウンド終了時まで持続する。", BUFF,
         "+cancel(fire) 9 (until the round ends) (on oneself)"),
        ("このメインプロセスで行う[冷気]タグを持つ攻撃のダメージロールに+[SR×8]する。", BUFF,
         "{if cold & an attack: damage +16} (until the turn ends) (on oneself)"),
        ("対象の【魔法防御力】を-7する(この効果はBSとして扱う)。", {},
         "{mdef −7} (until the battle ends) (a bad status)"),
        ("あなたの[回避判定]は-1Dされる。", BUFF | {"tags": ["構え"]},
         "{if evasion: evade −1D6} (until the battle ends) (on oneself, a combat status)"),
        ("あなたは[電撃]ダメージを受けた時、[萎縮]を受ける。その後、[放心]を受ける。", CONSTANT,
         "on taking damage: if lightning: +staggered (on oneself), +dazed (on oneself)"),
        ("あなたは[惑乱][硬直]にならず、《シフト》を使用できない。", CONSTANT,
         "immune to confused/rigor\ncannot use shift"),
        ("あなたが[飛行]状態の時、あなたの[命中判定]に+3する。", CONSTANT, "if the user: flying: hit +3"),
        ("あなたの【HP】が13以下の時のみ使用できる。あなたの【ヘイト】を-4する。", BUFF,
         "hate −4 (on oneself)\nonly if HP <= 13"),
        ("[鳥]タグを持たない敵のみ対象にできる。対象を7Sqまで[即時移動(強制)]させる。", NO_CHECK,
         "move 7 (shift) (forced)\nonly if the target: an enemy & not (the target: 鳥)"),
        ("対象のCSを3つ解除するか、対象の【ヘイト】を+4する。", NO_CHECK,
         "if with=cure: clears a combat status ×3\nif with=hate-change: hate +4\n"
         "with=cure: choose one\nwith=hate-change: choose one"),
    ],
)  # fmt: skip
def test_a_known_text_is_wholly_automatic(compile_text, text, fields, expected):
    assert compile_text(text, fields) == (expected, "")


@pytest.mark.parametrize(
    ("text", "manual"),
    [
        ("[21+2D]の物理ダメージを与えた後、逃げる。", "逃げる。"),
        ("[21+2D]の物理ダメージと[硬直]か[放心]を与える。", "[硬直]か[放心]を与える。"),
        ("[21+2D]の物理ダメージを与え、[再生:5]を得る。", "[再生:5]を得る。"),
        ("[21+2D]の物理ダメージを与え、雨なら[硬直]を与える。", "雨なら[硬直]を与える。"),
        ("夜の場合のみ使用できる。" + DAMAGE_TEXT, "夜の場合のみ使用できる。"),
        (DAMAGE_TEXT + "〔満月〕[硬直]を与える。", "〔満月〕[硬直]を与える。"),
        (DAMAGE_TEXT + "[衰弱]を与える。", "[衰弱]を与える。"),
        (DAMAGE_TEXT + "対象の[命中判定]に-3する。", "対象の[命中判定]に-3する。"),
        ("CR3以上で取得可能。" + DAMAGE_TEXT + "[SR×5]匹の蝶が舞う。", "10匹の蝶が舞う。"),
    ],
)
def test_the_damage_is_dealt_and_the_unknown_rest_is_manual(compile_text, text, manual):
    assert compile_text(text) == (DAMAGE, manual)


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        ("濡れた対象に[21+2D]の物理ダメージを与える。", {}),
        ("雨の場合、[21+2D]の物理ダメージを与える。", {}),
        ("以下から1つを選択できる。[硬直]を与える。[放心]を与える。", {}),
        ("[硬直]を与える。これは雨の時のみ効果を発揮する。", {}),
        ("[硬直]を与える。ただし雨の時に限る。", {}),
        ("5点の直接ダメージを2つ与える。", {}),
        ("5点の直接ダメージと[硬直]のどちらかを与える。", {}),
        ("[硬直]を与える。もしくは[放心]を与える。", {}),
        ("[歩数+2D]の物理ダメージと[硬直]を与える。", {}),
        ("[【DEX】+2D]の物理ダメージを与える。", {}),
        ("[(SR)D]の物理ダメージを与える。", {"skill_rank": None}),
        ("[追撃:5]を与える。その数は歩数と等しい。", {}),
        ("対象は[軽減(背後からの攻撃):5]を得る。", {}),
        ("対象は[シーンに存在しない状態]になる。", {}),
        ("[硬直]を与える。", {"roll": "基本(運動/12)"}),
        ("この特技で対象を[戦闘不能]にできなかった場合、ヘイト上昇値は0となる。", NO_CHECK),
        ("あなたがこのラウンド中に対象にダメージを与えていた場合、対象に[放心]を与える。", NO_CHECK),
        ("あなたの【物理防御力】に+10する。", BUFF | {"timing": "ダメージ適用直前"}),
        ("あなたが対象に行う攻撃のダメージロールに+10する。この効果はシーン終了時まで持続する。", NO_CHECK),
        ("対象の【HP】を[【最大HP】÷2]点回復する。", NO_CHECK),
        ("対象が攻撃でダメージを与えた時、その対象に[追撃:5]を与える。", NO_CHECK | {"tags": ["支援"]}),
        ("あなたが[回避判定]に成功した時、対象に[追撃:5]を与える。", BUFF | {"tags": ["構え"]}),
        ("[追撃]のダメージは+5される。", CONSTANT),
        ("対象の【物理防御力】を0として扱う。", {}),
        ("あなたが装備する[盾]の【魔法防御力】+2。", CONSTANT),
        ("雨の時に効果を発揮する。あなたは[惑乱]にならない。", CONSTANT),
    ],
)
def test_what_depends_on_unknown_text_is_never_applied(compile_text, text, fields):
    description, manual = compile_text(text, fields)
    assert not description
    assert manual.endswith(text)


@pytest.mark.parametrize(
    "text",
    [
        "コストとして[戦闘不能]を失う。",
        "あなたが[飛行]状態の場合、もしくは[硬直]を与え、あなたが[隠密]状態の場合、[放心]を与える。",
        "シーンに対象がいる場合、もしくはシーンに対象がいる場合、[硬直]を与える。",
        "[1D×999999×999999]の物理ダメージを与える。",
    ],
)
def test_a_sentence_that_parses_but_has_no_valid_effect_is_manual(compile_text, text):
    assert compile_text(text) == ("", text)


@pytest.mark.parametrize("retraction", ["ただし雨の時に限る。", "この特技は効果を発揮しない。"])
def test_a_retracted_effect_cannot_be_revised(compile_text, retraction):
    description, manual = compile_text(f"対象に[衰弱:4]を与え、4ではなく9にする。{retraction}10にする。")
    assert not description
    assert manual.endswith("10にする。")
