"""Resolve the bracketed names of skill text: statuses, tags, checks, moves and skills."""

import re

from combatlog.exchange.sheets.loghorizon.compiler.draft import SkillDraft
from combatlog.exchange.sheets.loghorizon.compiler.predicates import build_action_test, build_comparison, combine_any
from combatlog.exchange.sheets.loghorizon.syntax.amounts import LIVE_STATS
from combatlog.exchange.sheets.loghorizon.syntax.tree import Phrase, UnsupportedTextError
from combatlog.model.modifiers import Predicate

UNIT_STATES = {
    "行動済": "acted", "未行動": "unacted", "待機": "waiting", "戦闘不能": "down", "死亡": "out",
    "ヘイトトップ": "hate-top", "ヘイトアンダー": "hate-under",
}  # fmt: skip
CHECKS = {
    "命中判定": "hit", "攻撃判定": "hit", "命中値": "hit", "防御判定": "evade",
    "回避判定": "evasion", "回避値": "evasion", "抵抗判定": "resistance", "抵抗値": "resistance",
}  # fmt: skip
MOVES = {"通常移動": "run", "即時移動": "shift", "瞬間転移": "teleport"}
BASIC_ACTIONS = {"ラン": "run", "ダッシュ": "dash", "シフト": "shift", "かばう": "cover"}
BASIC_ATTACKS = {"基本武器攻撃": "武器攻撃", "基本魔法攻撃": "魔法攻撃"}
EQUIPMENT_TAGS = ("軽鎧", "中鎧", "重鎧", "盾")
STATUS_TEXT = re.compile(r"(?P<name>[^(:0-9]+)(?:\((?P<conditions>.+?)\)(?=:|$))?:?(?P<strength>.*)")
RANK_SUFFIX = re.compile(r"[IV]+$")


def find_status_name(draft: SkillDraft, text: str) -> str | None:
    """Return the status that the content of a bracket names, or None if it is a tag."""
    rules, match = draft.owner.constants.rules, STATUS_TEXT.fullmatch(text)
    name = rules.words.find_keyword(match["name"], rules.statuses) if match else None
    return None if text in UNIT_STATES else name


def build_has_test(draft: SkillDraft, text: str) -> Predicate:
    """Return the test that `candidate` has the status, state or tag `text`."""
    if not (status := find_status_name(draft, text)):
        if text in EQUIPMENT_TAGS:
            return Predicate("equipped", (draft.parse_tag(text),), "candidate")
        if text.startswith("シーンに"):
            raise UnsupportedTextError(f"{text} is not modelled")
        return Predicate("has", (UNIT_STATES.get(text) or draft.parse_tag(text),), "candidate")
    match = STATUS_TEXT.fullmatch(text)
    if not match:
        raise UnsupportedTextError(f"malformed status {text}")
    tags = match["conditions"].split("、") if match["conditions"] else []
    names = tuple(f"{status}({draft.parse_tag(tag.removesuffix('ダメージ'))})" for tag in tags)
    if match["strength"]:
        minimum = draft.evaluate_integer(match["strength"])
        return combine_any(
            build_comparison(f"{{candidate.status.{name}}}", ">=", minimum) for name in names or [status]
        )
    return Predicate("has", names or (status,), "candidate")


def take_state(draft: SkillDraft, phrase: Phrase) -> Predicate | None:
    """Return the test of `candidate` that the head of `phrase` states: names, a category, or a bounded stat."""
    if phrase.has_atom("bound") and phrase.has_atom("stat", *LIVE_STATS) and phrase.has_atom("amount"):
        key, limit = LIVE_STATS[phrase.take_atom("stat")], draft.evaluate_amount(phrase.take_atom("amount"))
        return build_comparison(f"{{candidate.{key}}}", phrase.take_atom("bound"), limit)
    tests = [build_has_test(draft, name) for name in phrase.take_atoms("name")]
    if category := phrase.take_atom("category", "bad", "combat"):
        tests.append(Predicate("has", (category,), "candidate"))
    if "and" in phrase.take_atoms("joiner"):
        return Predicate("all", parts=tuple(tests))
    if tests and all(test.test == "has" for test in tests):
        return Predicate("has", tuple(name for test in tests for name in test.names), "candidate")
    return combine_any(tests) if tests else None


def build_skill_test(draft: SkillDraft, names: list[str]) -> Predicate:
    """Return the test that the action is one of the skills `names`, or the owner's higher rank of one."""
    tests = [
        Predicate("all", parts=(build_action_test("basic-attack"), build_action_test(draft.parse_tag(tag))))
        for name, tag in BASIC_ATTACKS.items()
        if name in names
    ]
    owned = [skill.name for skill in draft.owner.skills if RANK_SUFFIX.sub("", skill.name) in names]
    others = [BASIC_ACTIONS.get(name, name) for name in (*names, *owned) if name not in BASIC_ATTACKS]
    return combine_any([*tests, build_action_test(*dict.fromkeys(others))] if others else tests)


def parse_spec(text: str) -> dict[str, str]:
    """Split a quotation such as 対象:単体/射程:2Sq into its fields. One with no label is the 対象."""
    fields = (part.rpartition(":") for part in text.split("/"))
    return {label or "対象": value for label, _, value in fields}
