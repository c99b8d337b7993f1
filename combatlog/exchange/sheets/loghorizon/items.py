"""Read equipment and carried items of the official JSON, as skills."""

import re
from typing import Any

from combatlog.exchange.sheets.document import locate_errors
from combatlog.exchange.sheets.loghorizon.compiler.draft import Owner
from combatlog.exchange.sheets.loghorizon.compiler.text import SENTENCE
from combatlog.exchange.sheets.loghorizon.fields import compact_text
from combatlog.exchange.sheets.loghorizon.skills import compile_skill, read_name, read_skill_fields, read_tags
from combatlog.model.sheets import Skill

EQUIPMENT_TYPES = ("武器", "防具", "盾", "補助", "収納", "楽器")
ACTIVATION = re.compile(r"〔起動:([^〔〕&]+)(?:&([^〔〕]+))?〕")
# An item's text ends in a description. A sentence that states a rule has one of these.
RULE_MARKERS = re.compile(
    r"[\[【《〔]|あなた|対象|この(?:効果|アイテム|武器)|[+-][0-9]|[0-9](?:点|回|Sq)|[BC]S|使用可能"
)


def read_equipment(owner: Owner, fields: dict[str, Any]) -> list[Skill]:
    """Return the piece of equipment, with its passive text, and then one skill for each 〔起動〕 power."""
    name, tags = read_name(fields), read_tags(owner.constants.rules, fields)
    passive_text, *powers = ACTIVATION.split(_read_rule_text(fields))
    gear = Skill(name, "constant", tags=tags, equipment="weapon" if fields.get("type") == "武器" else "gear")
    skills = [compile_skill(owner, gear, {}, passive_text)]
    for timing, cost, text in zip(powers[::3], powers[1::3], powers[2::3], strict=True):
        power, notes = read_skill_fields(owner, Skill(f"{name}:起動", "text"), {"timing": timing, "cost": cost})
        skills.append(compile_skill(owner, power, notes, text))
    return skills


def read_carried_item(owner: Owner, fields: dict[str, Any]) -> Skill | None:
    """Return the skill that uses the item, or None if it has no timing."""
    if fields.get("type") in EQUIPMENT_TYPES or not compact_text(fields.get("timing")):
        return None
    tags = read_tags(owner.constants.rules, fields)
    skill = Skill(read_name(fields), "text", tags=tags, stock=1 if "消耗品" in tags else None)
    skill, notes = read_skill_fields(owner, skill, fields)
    return compile_skill(owner, skill, notes, ACTIVATION.sub("", _read_rule_text(fields)))


def _read_rule_text(fields: dict[str, Any]) -> str:
    sentences: list[str] = []
    for key in ("prefix_function", "function"):
        with locate_errors(key):
            sentences += SENTENCE.findall(compact_text(fields.get(key)))
    return "".join(f"{sentence}。" for sentence in sentences if RULE_MARKERS.search(sentence))
