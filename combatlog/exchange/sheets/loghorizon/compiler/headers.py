"""Compile the 〔〕 header of a conditional section."""

import re
from itertools import pairwise

from msgspec.structs import replace

from combatlog.exchange.sheets.loghorizon.compiler.draft import Scope, SkillDraft
from combatlog.exchange.sheets.loghorizon.compiler.names import build_has_test, find_status_name
from combatlog.exchange.sheets.loghorizon.compiler.predicates import (
    IS_TARGETED,
    bind_candidate,
    build_comparison,
    combine_all,
    combine_any,
    negate_all,
)
from combatlog.exchange.sheets.loghorizon.syntax.amounts import LIVE_STATS
from combatlog.exchange.sheets.loghorizon.syntax.tree import UnsupportedTextError
from combatlog.model.modifiers import Option, Predicate, Role

RESULTS = {"判定成功": "success", "判定失敗": "miss", "確定効果": "always"}
GRADES = {"クリティカル": "critical", "ファンブル": "fumble"}
ROLES: dict[str, Role] = {"対象": "target", "自身": "self"}
BOUNDS = {"以下": "<=", "以上": ">=", "未満": "<"}
NUMBERED = re.compile(r"(?P<label>CR|SR|達成値|因果力|ヘイト):?(?P<number>[0-9]{1,3})(?:以上|点)?")
BOUNDED_STAT = re.compile(r"【?(?P<stat>[^【】0-9]+?)】?が?(?P<number>[0-9]{1,6})(?P<bound>以下|以上|未満)")
NEGATED = re.compile(r"(?P<names>.+?)(?:タグ)?(?:を持たない|以外|で(?:は)?ない)")
PLAIN_NAME = re.compile(r"[ァ-ヺー一-龠]{1,12}(?:\([^()]+\))?|[^\W\d]{1,3}[ぁ-ん][^\W\d]{0,5}")


def open_section(draft: SkillDraft, header: str, text: str) -> bool:
    """Set the scope that `header` gives to `text`. Return False if the section cannot apply to this owner."""
    scope, option = Scope(), Option("")
    parts = header.split("&")
    for previous, part in pairwise(("", *parts)):
        if BOUNDED_STAT.fullmatch(part) and ":" not in part and previous.startswith("対象:"):
            part = f"対象:{part}"
        part = re.sub("^(?=(?:ヘイト|因果力)[0-9]+以[上下])", "自身:", part)  # a bound is a condition, not a price
        numbered = NUMBERED.fullmatch(part)
        label, number = (numbered["label"], int(numbered["number"])) if numbered else (part, 0)
        if label in ("CR", "SR"):
            if draft.evaluate_integer(label) < number:
                return False
        elif label == "取得効果":
            return False  # it applied when the skill was learnt, so the sheet includes it
        elif label in RESULTS:
            scope = replace(scope, on=RESULTS[label])
        elif label == "マイナー":
            option = replace(option, name=option.name or "minor", minor=True)
        elif numbered and label == "因果力":
            option = replace(option, name=option.name or "fate", fate=number)
        elif numbered and label == "ヘイト":
            option = replace(option, name=option.name or "hate", cost=number)
        elif test := _read_test(draft, label, number):
            scope = replace(scope, when=(*scope.when, test))
    if option.name:
        if draft.is_passive:
            raise UnsupportedTextError("a passive skill cannot have an option")
        requires = combine_all(test for test in scope.when if test.test == "has" and test.subject == "self")
        scope = replace(scope, when=(draft.add_option(replace(option, requires=requires, text=text)), *scope.when))
    draft.scope, draft.section_conditions = scope, scope.when
    return True


def _read_test(draft: SkillDraft, text: str, number: int) -> Predicate | None:
    if text == "達成値":
        return build_comparison("{check}", ">=", number)
    if text in GRADES:
        return Predicate("result", (GRADES[text],))
    label, _, state = text.partition(":")
    if text in ("ヘイトトップ", "ヘイトアンダー"):
        label, state = "自身", text
    if label not in ROLES:
        raise UnsupportedTextError(f"unknown header {text}")
    if label == "自身" and draft.owner.traits.intersection(state.split("、")):
        return None
    is_user = label == "自身" or (draft.skill.area == "self" and not draft.is_reaction and not draft.is_passive)
    test = _read_state(draft, state)
    if label == "対象" and draft.is_reaction and draft.skill.area == "self":
        return Predicate("count", parts=(IS_TARGETED, test))
    return bind_candidate(test, "self" if is_user else "target")


def _read_state(draft: SkillDraft, text: str) -> Predicate:
    if (bounded := BOUNDED_STAT.fullmatch(text)) and bounded["stat"] in LIVE_STATS:
        key = LIVE_STATS[bounded["stat"]]
        return build_comparison(f"{{candidate.{key}}}", BOUNDS[bounded["bound"]], bounded["number"])
    if (status := find_status_name(draft, text.removesuffix("以外のBS").strip("[]"))) and text.endswith("BS"):
        return build_comparison("{candidate.count.bad}", ">", f"{{candidate.count.{status}}}")
    if negated := NEGATED.fullmatch(text):
        return negate_all(_read_state(draft, negated["names"]))
    if re.fullmatch("(?:いずれかの|何らかの|なんらかの)?[BC]S", text):
        return Predicate("has", ("bad" if text.endswith("BS") else "combat",), "candidate")
    names = list(filter(None, re.split(r"[、,\[\]](?![^(]*\))|or|もしくは|または|タグ|状態", text)))
    if not names or not all(map(PLAIN_NAME.fullmatch, names)):
        raise UnsupportedTextError(f"unknown state {text}")
    return combine_any(build_has_test(draft, name) for name in names)
