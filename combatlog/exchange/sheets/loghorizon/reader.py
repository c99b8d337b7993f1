"""Read the JSON of the official Log Horizon site: characters, enemies, the skill list or the item list."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from combatlog.engine.ruleset import RuleSet
from combatlog.errors import Refused, suggest_close_match
from combatlog.exchange.sheets import field_values
from combatlog.exchange.sheets.document import iter_levels, locate_errors
from combatlog.exchange.sheets.loghorizon import items
from combatlog.exchange.sheets.loghorizon.compiler.draft import Owner
from combatlog.exchange.sheets.loghorizon.compiler.idioms import DISARM_DIFFICULTY
from combatlog.exchange.sheets.loghorizon.fields import compact_text
from combatlog.exchange.sheets.loghorizon.skills import read_name, read_skill, read_tags
from combatlog.exchange.sheets.loghorizon.syntax.amounts import Constants, simplify_formula
from combatlog.exchange.sheets.parse_result import ParseResult
from combatlog.i18n import tr
from combatlog.model.formula_parser import parse_formula
from combatlog.model.sheets import Sheet, Skill
from combatlog.parser import literals

RULES = "loghorizon"
LIST_RANK = 1
MAX_TEXT_CHARACTERS = 300_000  # bounds the time to compile a file
# Each maps a key of the sheet to the site's key.
COMMON_KEYS = {"initiative": "action", "speed": "move", "pdef": "physical_defense", "mdef": "magic_defense"}
PC_KEYS = {
    **COMMON_KEYS,
    "fate": "effect",
    "attack": "physical_attack",
    "magic": "magic_attack",
    "recovery": "heal_power",
}
ENEMY_KEYS = {**COMMON_KEYS, "fate": "fate", "multiplier": "hate"}
PC_CHECKS = {
    "accuracy": "abl_hit", "evasion": "abl_avoid", "resistance": "abl_resist",
    "perception": "abl_sense", "knowledge": "abl_knowledge", "disarm": "abl_dismantle",
}  # fmt: skip
ENEMY_CHECKS = {"evasion": "avoid", "resistance": "resist"}
# By their names in a skill's text: the site's keys, for a character and for an enemy.
STATS = {
    "CR": ("character_rank",),
    "STR": ("str_value", "strength"),
    "DEX": ("dex_value", "dexterity"),
    "POW": ("pow_value", "power"),
    "INT": ("int_value", "intelligence"),
    **{f"{name}基本値": (f"{name.lower()}_basic_value",) for name in ("STR", "DEX", "POW", "INT")},
}
EQUIPMENT_STATS = {
    "攻撃力": "physical_attack",
    "魔力": "magic_attack",
    "物理防御力": "physical_defense",
    "魔法防御力": "magic_defense",
}
EQUIPMENT_SLOTS = ("hand1", "hand2", "armor", "support_item1", "support_item2", "support_item3", "bag")
TRAIT_KEYS = ("race", "archetype", "main_job", "sub_job")
HP_KEYS = ("max_hitpoint", "hit_point")

type Fields = dict[str, Any]


def read_official_json(data: object, rules: RuleSet, is_selected: Callable[[str], bool]) -> ParseResult:
    """Read every unit in `data`. The skills of a unit whose name fails `is_selected` get only their names."""
    if rules.name != RULES:
        raise Refused(tr("This file is for {theirs}, not {ours}.", theirs=RULES, ours=rules.name))
    lists = [value for value in data.values() if isinstance(value, list)] if isinstance(data, dict) else []
    if isinstance(data, dict) and "name" not in data and len(lists) == 1:
        data = lists[0]  # {"skills": [...]}
    entries = field_values.to_list(data)
    if sum(len(text) for text in _iter_texts(data)) > MAX_TEXT_CHARACTERS:
        raise Refused(tr("The skills of a file can have {limit} characters of text.", limit=MAX_TEXT_CHARACTERS))
    if entries and all(isinstance(entry, dict) and "function" in entry and "timing" in entry for entry in entries):
        owner = Owner("", Constants(rules, {"SR": LIST_RANK, "CR": LIST_RANK}, is_generic=True), is_pc=True)
        return ParseResult(rules, skills=_read_list(owner, entries), rank=LIST_RANK)
    result, name_counts = ParseResult(rules), dict[str, int]()
    for index, entry in enumerate(entries):
        with locate_errors(index, field_values.get_label(entry)):
            sheet = _read_sheet(rules, fields := field_values.to_table(entry))
            sheet = replace(sheet, name=field_values.make_unique_name(sheet.name, name_counts))
            skills = _read_unit_skills(rules, sheet, fields, is_selected(sheet.name))
        result.add_sheet(replace(sheet, skills=skills))
    return result


def move_innate_statuses(sheet: Sheet) -> Sheet:
    """Put on `sheet` the statuses that its unit always has, and those that a foe enters with."""
    statuses, skills = list(sheet.statuses), []
    for skill in sheet.skills:
        triggers = []
        for trigger in skill.passive.triggers if skill.passive else ():
            is_entrance, operations = trigger.event == "scene-start" and not trigger.when, []
            for effect in trigger.operations:
                status = effect.status if is_entrance and effect.does == "status" and effect.to == "self" else None
                if status and (status.locked or sheet.side == "foe") and not (effect.amount or effect.when):
                    statuses += [status] * (effect.count or 1)
                else:
                    operations.append(effect)
            triggers += [replace(trigger, operations=tuple(operations))] if operations else []
        skills.append(replace(skill, passive=skill.passive and replace(skill.passive, triggers=tuple(triggers))))
    return replace(sheet, skills=tuple(skills), statuses=tuple(statuses))


def _iter_texts(data: object) -> Iterator[str]:
    tables = (table for level in iter_levels(data) for table in level if isinstance(table, dict))
    return (text for table in tables if isinstance(text := table.get("function"), str))


def _read_list(owner: Owner, entries: list[Fields]) -> list[Skill]:
    skills = []
    for index, entry in enumerate(entries):
        with locate_errors(index, field_values.get_label(entry)):
            if "item_rank" not in entry:
                skills.append(read_skill(owner, entry))
            elif entry.get("type") in items.EQUIPMENT_TYPES:
                skills += items.read_equipment(owner, entry)
            else:
                skills += filter(None, [items.read_carried_item(owner, entry)])
    return skills


def _read_sheet(rules: RuleSet, fields: Fields) -> Sheet:
    if not (hp_key := next((key for key in HP_KEYS if key in fields), None)):
        hints = (suggest_close_match(key, HP_KEYS) for key in fields if len(key) < 40)
        message = tr("This is not a character, enemy or skill list: it has no max_hitpoint or hit_point.")
        raise Refused(message, hint=next(filter(None, hints), ""))
    is_pc = hp_key == "max_hitpoint"
    name = literals.parse_unit_name(field_values.get_required_token(fields, "name"))
    numbers = {
        sheet_key: field_values.get_optional_number(fields, site_key, 0)
        if rules.is_pool(sheet_key)
        else field_values.get_optional_number(fields, site_key)
        for sheet_key, site_key in {"hp": hp_key, **(PC_KEYS if is_pc else ENEMY_KEYS)}.items()
    }
    if numbers["hp"] is None:
        raise field_values.build_missing_key_error(hp_key)
    values = {**numbers, **(_read_pc_checks(fields) if is_pc else _read_enemy_checks(fields))}
    if not is_pc:
        values |= _read_difficulties(fields)
    given_values = {key: value for key, value in values.items() if value is not None and key in rules.sheet_keys}
    return Sheet(name, "pc" if is_pc else "foe", given_values, read_tags(rules, fields))


def _read_unit_skills(rules: RuleSet, sheet: Sheet, fields: Fields, is_selected: bool) -> tuple[Skill, ...]:
    """Return the unit's skills, then its equipment, then its carried items."""
    names = _read_entries(fields, "skills", read_name)
    if not is_selected:
        return tuple(map(Skill, names))
    traits = frozenset(compact_text(value) for key in TRAIT_KEYS if isinstance(value := fields.get(key), str))
    constants = Constants(rules, dict(_iter_constants(fields)))
    owner = Owner(sheet.name, constants, sheet.side == "pc", tuple(map(Skill, names)), traits)
    # Another skill's text can refer to what a constant skill does.
    passives = _read_entries(fields, "skills", lambda entry: entry.get("timing") == "常時" and read_skill(owner, entry))
    owner = replace(
        owner, skills=tuple(passive or skill for passive, skill in zip(passives, owner.skills, strict=True))
    )
    remaining = iter(passives)
    skills = _read_entries(fields, "skills", lambda entry: next(remaining) or read_skill(owner, entry))
    if owner.is_pc:  # an enemy's `items` are its loot
        for slot in EQUIPMENT_SLOTS:
            if isinstance(item := fields.get(slot), dict) and item.get("name"):
                with locate_errors(slot):
                    skills += items.read_equipment(owner, item)
        carried = Counter(
            filter(None, _read_entries(fields, "items", lambda item: items.read_carried_item(owner, item)))
        )
        skills += [replace(item, stock=item.stock and count) for item, count in carried.items()]
    name_counts: dict[str, int] = {}
    return tuple(replace(skill, name=field_values.make_unique_name(skill.name, name_counts)) for skill in skills)


def _read_entries[T](fields: Fields, key: str, read_entry: Callable[[Fields], T]) -> list[T]:
    results = []
    for index, entry in enumerate(field_values.to_list(fields.get(key))):
        with locate_errors(key), locate_errors(index, field_values.get_label(entry)):
            results.append(read_entry(field_values.to_table(entry)))
    return results


def _iter_constants(fields: Fields) -> Iterator[tuple[str, int]]:
    """Yield the values that only a skill's text uses. Where one is not a number, that text is left to the GM."""
    sources = [(name, fields, key) for name, keys in STATS.items() for key in keys]
    for hand in ("hand2", "hand1"):
        if isinstance(item := fields.get(hand), dict):
            sources += [(f"{item.get('type')}:{name}", item, key) for name, key in EQUIPMENT_STATS.items()]
    sources += [
        (f"《{compact_text(field_values.get_label(skill))}》", skill, "skill_rank")
        for skill in field_values.to_list(fields.get("skills"))
    ]
    for name, table, key in sources:
        with suppress(Refused):
            if (value := field_values.get_optional_number(table, key)) is not None:
                yield name, value


def _read_difficulties(fields: Fields) -> dict[str, int | str | None]:
    """Return what a check must reach to identify the enemy and, for a gimmick, to disarm it."""
    values: dict[str, int | str | None] = {}
    with suppress(Refused):  # the site also writes 自動 here
        values["identify-difficulty"] = field_values.get_optional_number(fields, "identification")
    for text in _read_entries(fields, "skills", lambda skill: compact_text(skill.get("function"))):
        if match := DISARM_DIFFICULTY.search(text):
            values["disarm-difficulty"] = int(match[1])
    return values


def _read_pc_checks(fields: Fields) -> dict[str, int | str | None]:
    values: dict[str, int | str | None] = {}
    for sheet_key, site_key in PC_CHECKS.items():
        with locate_errors(site_key):
            if fields.get(site_key) and compact_text(fields[site_key]):
                values[sheet_key] = simplify_formula(
                    parse_formula(literals.parse_formula_text(field_values.to_token(fields[site_key])))
                )
    with locate_errors("range"):
        return values | {"range": field_values.parse_squares(compact_text(fields.get("range")))}


def _read_enemy_checks(fields: Fields) -> dict[str, int | str | None]:
    values: dict[str, int | str | None] = {}
    for sheet_key, site_key in ENEMY_CHECKS.items():
        base = field_values.get_optional_number(fields, site_key)
        dice = field_values.get_optional_number(fields, f"{site_key}_dice", 0)
        if base is not None and dice is not None:
            with locate_errors(f"{site_key}_dice"):
                values[sheet_key] = simplify_formula(parse_formula(f"{dice}D{base:+}")) if dice else base
    return values
