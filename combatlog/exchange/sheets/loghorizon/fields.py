"""The timing, check, target, range, cost and limit of a skill in the official JSON. Each text is compact."""

import re
from typing import Any
from unicodedata import normalize

from combatlog.exchange.sheets import field_values
from combatlog.exchange.sheets.amount_terms import split_terms
from combatlog.exchange.sheets.loghorizon.syntax.amounts import Constants
from combatlog.exchange.sheets.loghorizon.syntax.tree import UnsupportedTextError

# Fields of a Skill. `manual` holds what was not understood, or what the GM must know besides.
SkillFields = dict[str, Any]

PERIODS = {"ラウンド": "round", "シーン": "scene", "シナリオ": "scenario"}
AREAS = {"範囲": "square", "広範囲": "wide", "直線": "line"}
DEFENCES = {"回避": "evasion", "抵抗": "resistance"}
TIMINGS = {"イニシアティブ": "イニシアチブ", "クリーンナップ": "クリンナップ", "クリーンアップ": "クリンナップ"}
NO_CHECK = ("判定なし", "判定無し", "自動成功")
OPPOSED = re.compile(r"(?:対決(?:判定)?:?)?[(\[]?(.+)/【?(回避|抵抗)(?:値|判定)?】?[)\]]?")
ACCURACY = re.compile(r"【?命中(?:値|判定)?】?")
FIXED = re.compile(r"^[\[(]?固定値?[\])]?:?|[\[(]?固定値?[\])]?$")
AREA = re.compile(r"(範囲|広範囲|直線)(.*?)(?:[(\[]?(選択|無差別)[)\]]?)?")
COST = re.compile(r"【?(ヘイト|因果力)】?:?(.+?)点?")
LIMIT = re.compile(r"1?(?P<per>ラウンド|シーン|シナリオ)[に中/]?(?P<uses>.+?)回?(?:まで)?")
LIMIT_REVERSED = re.compile(r"(?P<uses>.+?)回?/(?P<per>ラウンド|シーン|シナリオ)")


def compact_text(value: object) -> str:
    """Half-width, and without spaces: the site's text has stray ones, even inside numbers. A dash is nothing."""
    text = "" if value is None else re.sub(r"[\s_]", "", normalize("NFKC", field_values.to_text(value)))
    return "" if field_values.is_blank(text) else text


def parse_timing(constants: Constants, text: str) -> SkillFields:
    rules, stem = constants.rules, re.sub("(アクション|プロセス)$", "", text)
    match = rules.words.find_keyword(text, rules.timings) or rules.words.find_keyword(
        TIMINGS.get(stem, stem), rules.timings
    )
    return {"timing": match} if match else {"manual": text}


def parse_check(constants: Constants, text: str) -> SkillFields:
    if text in NO_CHECK:
        return {}
    if not (match := OPPOSED.fullmatch(text)):
        return {"manual": text}
    return {"versus": DEFENCES[match[2]]} | (_parse_attack_check(constants, match[1]) or {"manual": text})


def parse_target(constants: Constants, text: str) -> SkillFields:
    if text in ("自身", "自分"):
        return {"area": "self"}
    if counted := re.fullmatch(r"(.+)体(?:まで|\(選択\))?", text):
        area, size = "targets", 1 if counted[1] == "単" else _find_number(constants, counted[1])
    elif match := AREA.fullmatch(text):
        area, size = AREAS[match[1]], 1 if match[1] == "範囲" and not match[2] else _find_number(constants, match[2])
    else:
        return {"manual": text}
    if not size:
        return {"manual": text}
    return {"area": area, "size": size} | ({"indiscriminate": True} if "無差別" in text else {})


def parse_range(constants: Constants, text: str) -> SkillFields:
    match = "weapon" if text == "武器" else field_values.parse_squares(text)
    match = _find_number(constants, re.sub("(?i)sq$", "", text)) if match is None else match
    return {"manual": text} if match is None else {"range": match}


def parse_cost(constants: Constants, text: str) -> SkillFields:
    parsed: SkillFields = {}
    unread = []
    for part in re.split("[&、]", text):
        match = COST.fullmatch(part)
        if match and (points := _find_number(constants, match[2])) is not None:
            parsed["cost" if match[1] == "ヘイト" else "fate"] = points
        else:
            unread.append(part)
    return parsed | ({"manual": "&".join(unread)} if unread else {})


def parse_limit(constants: Constants, text: str) -> SkillFields:
    match = LIMIT.fullmatch(text) or LIMIT_REVERSED.fullmatch(text)
    uses = _find_number(constants, match["uses"]) if match else None
    return {"limit": uses, "per": PERIODS[match["per"]]} if match and uses is not None else {"manual": text}


def _parse_attack_check(constants: Constants, text: str) -> SkillFields | None:
    """The user's accuracy with a modifier, as in `命中+1D`, or dice or a fixed value of the skill's own."""
    named = ACCURACY.match(text)
    rest = text[named.end() :] if named else text
    if named and re.fullmatch("[0-9]*D", rest):  # its dice, or dice to add?
        return None
    if not named or rest[:1] not in "+-":
        amount = _find_amount(constants, FIXED.sub("", rest.removeprefix(":")).replace("LH", "D"))
        return {"check": amount} if amount and "{" not in amount and amount[0] != "-" else None
    parsed: SkillFields = {"check": "sheet", "check_dice": 0, "check_bonus": 0}
    for term in split_terms(rest.removeprefix("+")) if rest else ():
        if (size := _find_number(constants, term.removeprefix("-").removesuffix("D"))) is None or size > 999:
            return None
        parsed["check_dice" if term.endswith("D") else "check_bonus"] += -size if term[0] == "-" else size
    return parsed


def _find_amount(constants: Constants, text: str) -> str:
    try:
        return constants.evaluate_amount(text)
    except UnsupportedTextError:
        return ""


def _find_number(constants: Constants, text: str) -> int | None:
    amount = _find_amount(constants, text)
    return int(amount) if amount.isdecimal() else None
