"""Set phrases that stand as a whole sentence, and whose meaning is not the sum of their words."""

import re
from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from combatlog.exchange.sheets.loghorizon import fields
from combatlog.exchange.sheets.loghorizon.compiler.clauses import compile_sentence
from combatlog.exchange.sheets.loghorizon.compiler.draft import (
    GRANT_DURATION,
    IGNORE_BLOCKING,
    SELF,
    SUSTAINED_TAGS,
    TARGET,
    SkillDraft,
)
from combatlog.exchange.sheets.loghorizon.compiler.durations import DURATIONS
from combatlog.exchange.sheets.loghorizon.compiler.modifiers import add_modifier
from combatlog.exchange.sheets.loghorizon.compiler.movement import constrain_move
from combatlog.exchange.sheets.loghorizon.compiler.names import find_status_name
from combatlog.exchange.sheets.loghorizon.compiler.payments import add_resistance
from combatlog.exchange.sheets.loghorizon.compiler.predicates import negate_all
from combatlog.exchange.sheets.loghorizon.compiler.revisions import revise_entries
from combatlog.exchange.sheets.loghorizon.compiler.statuses import add_lasting_modifier
from combatlog.exchange.sheets.loghorizon.syntax.parser import parse_sentence
from combatlog.exchange.sheets.loghorizon.syntax.tree import UnsupportedTextError
from combatlog.model.modifiers import Modifier, Option, Predicate
from combatlog.model.sheets import Ability, Effect, Status

_USER = "(?:あなた|このエネミー)"
_THIS = "(?:この(?:特技|行動|効果|基本動作|アイテム)[はを]、?)?"
PERIODS = {"メインプロセス": "turn", "ラウンド": "round"}
EXTRA_DAMAGE = {"ヘイトダメージ": "hate-damage", "弱点": "weakness", "追撃": "pursuit"}
DISARM_DIFFICULTY = re.compile(
    r"「解除難易度:([0-9]{1,3})」の《プロップ解除》に成功すると、[^、。]*\[戦闘不能\][とに]なる"
)
# Rules of character building, and remarks that repeat what the effect model does anyway.
BOILERPLATE = re.compile(
    r"\[?(?:CR[0-9]+以上|取得には).*(?:取得可能|取得が必要|に置き換える)"
    r"|[^。、]{1,30}専用|[^。、]*装備(?:可能になる|することができる)|このアイテムは.*装備でき(?:る|ない)|この特技は.*装備していなくても使用できる"
    r"|あなたのサブ職業が(?:〈[^〉]+〉)+の場合(?:のみ)?(?:使用|取得)可能"
    r"|あなたが装備可能なアイテムのうち.*装備可能になる"
    r"|(?:加えて|あなたは)?[^、]*所持品スロット\]?を[0-9]+[つ個]持つ"
    r"|対象はダメージを受けることはない|マイナーアクションを失えない場合.*"
    r"|強度が0以下になった場合.*を受けない|移動距離が0Sq以下になった場合.*"
    rf"|.*{DISARM_DIFFICULTY.pattern}"  # reader.py puts the number on the sheet
    r"|このタグは複数.*得る|.*からはドロップ品を入手できない"
    r"|このダメージには\[[^\]]+\]タグが優先的に継承される"
)


def compile_idiom(draft: SkillDraft, sentence: str) -> bool:
    """Compile `sentence` if it is a set phrase. Return False if it is not."""
    for pattern, compile_match in IDIOMS:
        if match := pattern.fullmatch(sentence):
            compile_match(draft, match)
            return True
    return False


def _find_previous_entries(draft: SkillDraft) -> list[int]:
    """Return the indexes of the entries of the previous sentence."""
    return [index for index, entry in enumerate(draft.entries) if entry.sentence_index == draft.sentence_index - 1]


def _allow_reuse(draft: SkillDraft, _: re.Match[str]) -> None:
    if not any(test.test == "option" for test in draft.scope.when):
        raise UnsupportedTextError("reuse has no price")
    *others, option = draft.skill.options
    draft.update_skill(options=(*others, replace(option, reuse=True)))


def _set_limit(draft: SkillDraft, match: re.Match[str]) -> None:
    limit = fields.parse_limit(draft.owner.constants, match["limit"])
    if "limit" not in limit or draft.is_passive or draft.scope.when:
        raise UnsupportedTextError("unsupported limit")
    draft.update_skill(**limit)


def _set_stacking_group(draft: SkillDraft, match: re.Match[str]) -> None:
    for index, entry in enumerate(draft.entries):
        if isinstance(entry.content, Modifier):
            draft.revise_content(index, group=match["group"])


def _add_own_modifier(modifier: Modifier, draft: SkillDraft, _: re.Match[str]) -> None:
    draft.add_entry(modifier, SELF)


def _add_own_lasting_modifier(modifier: Modifier, draft: SkillDraft, _: re.Match[str]) -> None:
    add_lasting_modifier(draft, modifier, SELF)


def _fly_during_move(draft: SkillDraft, _: re.Match[str]) -> None:
    """Flying that ends with the move only keeps units on the ground from blocking it."""
    flights = [i for i in draft.find_effects("status") if draft.entries[i].status_name == "flying"]
    if not flights or not draft.find_effects("move"):
        raise UnsupportedTextError("there is no flight to end")
    draft.replace_entry(flights[-1], replace(draft.entries[flights[-1]], content=IGNORE_BLOCKING))


def _apply_mastery(draft: SkillDraft, match: re.Match[str]) -> None:
    """Copy the damage modifiers of the owner's mastery. Unless the text names its weapon, that must be equipped."""
    for skill in draft.owner.skills:
        name, _, weapon = skill.name.partition(":")
        if match["name"] in (name, skill.name) and skill.passive:
            when = Predicate("equipped", (draft.parse_tag(weapon),)) if weapon and match["name"] == name else None
            for modifier in skill.passive.modifiers:
                draft.add_entry(replace(modifier, when=when, group=modifier.group or skill.name), SELF)


def _allow_resistance(draft: SkillDraft, match: re.Match[str]) -> None:
    """The one target may pay fate to avoid the effects of the previous sentence."""
    indexes = _find_previous_entries(draft)
    if not indexes:
        raise UnsupportedTextError("the avoided effect is unknown")
    draft.restrict_entries(indexes, negate_all(add_resistance(draft, int(match["price"]))))


def _offer_fate(draft: SkillDraft, match: re.Match[str]) -> None:
    """The user pays any number of fate points up to a maximum, which a later formula counts."""
    for price in range(1, int(match["maximum"]) + 1):
        draft.add_option(Option("fate", fate=price))


def _revise_factor(draft: SkillDraft, match: re.Match[str]) -> None:
    """Give the latest formula another final factor."""
    index = len(draft.entries) - 1
    if index < 0 or not (found := re.fullmatch(r"(.*\*)[0-9]+", draft.entries[index].content.amount)):
        raise UnsupportedTextError("there is no factor to revise")
    revise_entries(draft, [index], amount=found[1] + match["factor"])


def _keep_hidden(draft: SkillDraft, _: re.Match[str]) -> None:
    if draft.skill.timing in ("major", "main-process"):
        raise UnsupportedTextError("a Major action always ends Hidden")
    draft.add_entry(Modifier("ignore", names=("hidden-damage", "hidden-move")), SELF)


def _avoid_extra_damage(draft: SkillDraft, match: re.Match[str]) -> None:
    names = tuple(name for word, name in EXTRA_DAMAGE.items() if word in match[0])
    add_modifier(draft, Modifier("ignore", names=names), SELF, is_this_use=False)


def _limit_trigger(draft: SkillDraft, match: re.Match[str]) -> None:
    """The previous sentence's trigger fires once in a period. A marker effect records that it has fired."""
    indexes = _find_previous_entries(draft)
    if not draft.is_passive or not indexes or not draft.last_scope.is_recurring:
        raise UnsupportedTextError("there is no trigger to limit")
    has_not_fired = negate_all(Predicate("has", (draft.skill.name,)))
    draft.restrict_entries(indexes, has_not_fired)
    draft.scope = replace(draft.last_scope, when=(*draft.last_scope.when, has_not_fired))
    marker = Effect("apply", status=Status("", **DURATIONS[PERIODS[match["period"]]]), ability=Ability())
    draft.add_entry(marker, SELF)


def _negate_first_status(draft: SkillDraft, match: re.Match[str]) -> None:
    if not (name := find_status_name(draft, match["status"])) or not draft.is_passive:
        raise UnsupportedTextError("unknown status")
    modifier = Modifier("status-taken", "0", "multiply", names=(name,))
    draft.add_entry(modifier, SELF, event="round-start", duration=GRANT_DURATION)


def _clear_other_statuses(draft: SkillDraft, match: re.Match[str]) -> None:
    """A status replaces the others of its name."""
    draft.add_entry(Effect("cure", names=(find_status_name(draft, match["name"]) or match["name"],)), SELF)
    compile_sentence(draft, parse_sentence(match["gain"]))


def _end_sustained_skills(draft: SkillDraft, match: re.Match[str]) -> None:
    draft.add_entry(Effect("cure", names=tuple(tag for tag in SUSTAINED_TAGS if tag in match[0])), TARGET)


def _require_sustained_skill(draft: SkillDraft, match: re.Match[str]) -> None:
    draft.add_requirement(Predicate("has", (match["tag"],)))


def _resist_forced_moves(draft: SkillDraft, match: re.Match[str]) -> None:
    add_lasting_modifier(draft, Modifier("forced-move", draft.evaluate_amount(match["amount"])), SELF)


_DIRECTION = rf"(?:ただし、?)?(?:この時|この)?(?:移動|{_USER}の現在位置)"
IDIOMS: list[tuple[re.Pattern[str], Callable[[SkillDraft, re.Match[str]], None]]] = [
    (re.compile(pattern), compile_match)
    for pattern, compile_match in (
        (f"{_THIS}再[利使]用(?:可能|できる)", _allow_reuse),
        (
            rf"{_THIS}(?P<limit>1?(?:ラウンド|シーン|シナリオ)[^、]{{1,30}}回)(?:まで|のみ)?使用(?:可能|できる)",
            _set_limit,
        ),
        (
            "1回の攻撃に(?:対して|つき)1回(?:まで|のみ)使用(?:可能|できる)",
            lambda draft, _: draft.update_skill(once_per_attack=True),
        ),
        (
            f"{_THIS}EXパワーとして扱う",
            lambda draft, _: draft.update_skill(
                tags=tuple(dict.fromkeys((*draft.skill.tags, draft.parse_tag("EXパワー"))))
            ),
        ),
        (r"複数の《(?P<group>[^:》]+):?~?》の効果を同時に受け.*ない", _set_stacking_group),
        (
            r"(?P<group>[^、]+)の効果は複数使用しても累積(?:しない|せず、効果が一度発揮されるかシーン終了時に解除される)",
            _set_stacking_group,
        ),
        (
            f"{_THIS}(?:ブリーフィングで使用する際、1つのブリーフィング|同じメインプロセス)で複数回使用できる",
            partial(_add_own_modifier, Modifier("ignore", names=("same-name",))),
        ),
        (r"この攻撃で起動した\[追撃\]は解除されない", partial(_add_own_modifier, Modifier("set-off", names=("keep",)))),
        (
            r"(?:また、?)?この判定には.*減少させる効果が適用されない",
            partial(_add_own_modifier, Modifier("ignore", names=("check-penalty",))),
        ),
        (
            rf"(?:また、?)?(?:{_USER}は)?(?:\[(?:通常|即時)移動\])+を行っても\[隠密\](?:状態)?[がは]解除されない",
            partial(_add_own_lasting_modifier, Modifier("ignore", names=("hidden-move",))),
        ),
        (r"この(?:ダメージロール|攻撃|特技)には《(?P<name>[^《》]+)》の効果が適用される", _apply_mastery),
        (
            r"(?:この効果は)?対象[はが]【因果力】(?P<price>[0-9])点を(?:消費|支払)(?:して|って|することで|うことで|えば)、?(?:この(?:行動の)?効果を)?(?:無効にできる|受けなくてもよい)",
            _allow_resistance,
        ),
        (
            rf"あなたが\[(?P<tag>{'|'.join(SUSTAINED_TAGS)})\](?:タグを持つ)?特技の効果(?:発揮)?中のみ使用(?:可能|できる)",
            _require_sustained_skill,
        ),
        (
            rf"(?:また、?)?{_USER}が強制的[にな]移動(?:させられる|を受ける)時、その移動距離を(?P<amount>-[^、]+)Sqする",
            _resist_forced_moves,
        ),
        (r"コストとして(?P<maximum>[1-9])点?以下の【因果力】を消費する\(0でもよい\)", _offer_fate),
        (r"(?:\[~×[0-9]+\]ではなく、)?\[~×(?P<factor>[0-9]{1,3})\][とに]なる", _revise_factor),
        (r"(?:[^、]*の時に)?この特技(?:で[^、]*を与えて|を使用して)も\[隠密\](?:状態)?は解除されない", _keep_hidden),
        (
            r"あなたは(?:その攻撃による)?(?:ヘイトダメージ|および|と|\[弱点\]|\[追撃\])+(?:によるダメージ)を受けない",
            _avoid_extra_damage,
        ),
        (
            "この効果は1(?:回の)?(?P<period>メインプロセス|ラウンド)中?に1回(?:のみ|まで)(?:適用|発揮)される",
            _limit_trigger,
        ),
        (
            rf"{_USER}は毎ラウンド(?:ごとに)?最初に受け[たる]\[(?P<status>[^\]]+)\](?:1つ)?を無効(?:化|に)する",
            _negate_first_status,
        ),
        (
            rf"(?P<gain>{_USER}は[^、]+を(?:受け|得)る)が、それ以外の\[(?P<name>[^\]]+)\][がは]すべて解除される",
            _clear_other_statuses,
        ),
        (
            rf"(?:\[(?:{'|'.join(SUSTAINED_TAGS)})\])+の?タグを持つ特技の効果を受けている対象は、その効果を失う",
            _end_sustained_skills,
        ),
        (
            r"この移動に対して?、?対象の\[阻止能力\]は無効[とに]なる",
            partial(_add_own_modifier, IGNORE_BLOCKING),
        ),
        (r"移動(?:終了)?後に\[飛行\](?:状態)?は解除される", _fly_during_move),
        (f"{_DIRECTION}.*直線(?:上|的).*", lambda draft, _: constrain_move(draft, "straight")),
        (f"{_DIRECTION}は、?対象が{_USER}に(?:接近|近づ)[^、]*", lambda draft, _: constrain_move(draft, "toward")),
        (
            f"{_DIRECTION}は、?(?:対象が)?{_USER}から(?:遠ざか|離れ)る[^、]*",
            lambda draft, _: constrain_move(draft, "away"),
        ),
    )
]
