"""Read a skill of the official JSON. A field that is not understood joins the text that is left to the GM."""

import re
from typing import Any

from msgspec.structs import replace

from combatlog.engine.ruleset import RuleSet
from combatlog.exchange.sheets import field_values
from combatlog.exchange.sheets.document import locate_errors
from combatlog.exchange.sheets.loghorizon.compiler.draft import Owner
from combatlog.exchange.sheets.loghorizon.compiler.text import compile_skill_text, evaluate_formulas
from combatlog.exchange.sheets.loghorizon.fields import (
    compact_text,
    parse_check,
    parse_cost,
    parse_limit,
    parse_range,
    parse_target,
    parse_timing,
)
from combatlog.model.sheets import Skill
from combatlog.parser import literals

MAX_FIELD_LENGTH = 100
FIELD_PARSERS = {
    "timing": ("タイミング", parse_timing),
    "roll": ("判定", parse_check),
    "role": ("判定", parse_check),
    "target": ("対象", parse_target),
    "range": ("射程", parse_range),
    "cost": ("コスト", parse_cost),
    "limit": ("制限", parse_limit),
}
DAMAGE_KINDS = {"物理": "physical", "魔法": "magic", "貫通": "penetrating", "直接": "direct"}
INNATE = re.compile("常に|登場時")
# With "see the text" as its cost, a skill's text states the cost in one of these ways.
STATED_COST = re.compile("コストとして|ヘイト上昇値は")


def read_skill(owner: Owner, fields: dict[str, Any]) -> Skill:
    rules = owner.constants.rules
    if (rank := field_values.get_optional_number(fields, "skill_rank", 0)) is not None:
        owner = replace(owner, constants=replace(owner.constants, values=owner.constants.values | {"SR": rank}))
    with locate_errors("function"):
        text = compact_text(fields.get("function"))
    skill, notes = read_skill_fields(owner, Skill(read_name(fields), "text", tags=read_tags(rules, fields)), fields)
    if skill.timing == "text" and INNATE.search(text) and "使用" not in text:
        skill = replace(skill, timing="constant")
    if "本文" in notes.get("コスト", "") and STATED_COST.search(text):
        del notes["コスト"]
    return compile_skill(owner, skill, notes, text)


def read_skill_fields(owner: Owner, skill: Skill, fields: dict[str, Any]) -> tuple[Skill, dict[str, str]]:
    """Return `skill` with the timing, check, target, range, cost and limit, and the unread fields by label."""
    notes: dict[str, str] = {}
    for key, (label, parse_field) in FIELD_PARSERS.items():
        with locate_errors(key):
            text = compact_text(fields.get(key))
        if text and not (key == "roll" and fields.get("role")):
            parsed = parse_field(owner.constants, text) if len(text) < MAX_FIELD_LENGTH else {"manual": text}
            if note := parsed.pop("manual", ""):
                notes[label] = note
            skill = replace(skill, **parsed)
    if not skill.area and "対象" not in notes and not skill.versus and skill.timing != "constant":
        skill = replace(skill, area="self")
    return skill, notes


def compile_skill(owner: Owner, skill: Skill, notes: dict[str, str], text: str) -> Skill:
    skill = replace(skill, manual=" ".join(f"{label}:{note}" for label, note in notes.items()))
    if "判定" in notes:
        # What depends on a check that cannot be rolled must not simply happen.
        skill = replace(skill, manual=f"{skill.manual} {evaluate_formulas(owner, text)}".strip())
    else:
        skill = compile_skill_text(owner, skill, text)
    # Even where the amount must be typed, the text says which defence it meets.
    kinds = [
        kind for word, kind in DAMAGE_KINDS.items() if re.search(f"{word}ダメージ[をと0-9]", text.partition("〔")[0])
    ]
    return replace(skill, kind=kinds[0]) if len(kinds) == 1 and not skill.kind and skill.timing != "constant" else skill


def read_name(fields: dict[str, Any]) -> str:
    return literals.parse_name(field_values.get_required_token(fields, "name"))


def read_tags(rules: RuleSet, fields: dict[str, Any]) -> tuple[str, ...]:
    with locate_errors("tags"):
        return field_values.parse_tags(rules, fields.get("tags") or [])
