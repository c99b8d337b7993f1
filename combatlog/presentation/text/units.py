"""The health and notes of one unit, or of a group of copies that share a turn."""

from itertools import groupby
from string import digits

from msgspec.structs import replace

from combatlog.engine.ruleset import RuleSet
from combatlog.presentation.text.lines import (
    Line,
    Style,
    get_plain_text,
    make_bar,
    make_line,
)
from projections.battle import UnitState
from projections.formatting import format_status


def format_health(unit: UnitState, width: int = 8) -> list[Line]:
    if (hp := unit.pools.get("hp")) is None:
        return [[], []]
    if (maximum := unit.maxima.get("hp")) is None:
        return [[], make_line(f"{hp:2}")]
    fraction = hp / maximum if maximum > 0 else 0
    style: Style = "good" if fraction > 0.5 else "warn" if fraction > 0.25 else "bad"
    return [make_bar(fraction, width, style) if width else [], make_line(f"{hp:{max(2, len(str(maximum)))}}/{maximum}")]


def format_unit_notes(rules: RuleSet, unit: UnitState) -> Line:
    """Return the condition, marks, statuses and pools of `unit`, by priority, since the end may be truncated."""
    words = rules.words
    notes: Line = [("bad", words.translate_keyword(unit.condition))] if unit.condition != "able" else []
    notes += [("bad", words.translate_keyword(mark)) for mark in unit.marks]
    notes += [("warn", format_status(words, status)) for status in unit.statuses]
    notes += [("good", format_status(words, effect)) for effect in unit.effects]
    starting_pools = rules.get_starting_pools(unit.side)
    for pool, value in unit.pools.items():
        is_notable = unit.maxima.get(pool) or value != starting_pools.get(pool, 0)
        if pool != "hp" and unit.condition != "out" and is_notable:
            notes.append(("", f"{words.translate_keyword(pool)} {value}"))
    flags = {"secret": unit.secret, "waiting": unit.waiting, "acted": unit.acted and unit.condition == "able"}
    notes += [("dim", words.translate_keyword(flag)) for flag, is_visible in flags.items() if is_visible]
    return make_line(*(make_line(span, " ") for span in notes))[:-1]


def remove_durations(unit: UnitState) -> UnitState:
    statuses, effects = (
        [replace(status, rounds=None, until="") for status in items] for items in (unit.statuses, unit.effects)
    )
    return replace(unit, statuses=statuses, effects=effects)


def group_units(units: list[UnitState]) -> list[list[UnitState]]:
    """Group the copies that share a turn. Every other unit is a group of one."""
    groups: dict[object, list[UnitState]] = {}
    for unit in units:
        groups.setdefault(unit.group or unit.name, []).append(unit)
    return list(groups.values())


def merge_group(group: list[UnitState]) -> UnitState:
    """Return one unit that stands for `group`, named as in `Rat ×30` by the able copies, with the total HP."""
    if len(group) == 1:
        return group[0]
    able_units = [unit for unit in group if unit.condition == "able"]
    first = (able_units or group)[0]
    pools, maxima = (
        {"hp": sum(max(0, item["hp"]) for item in items)} if all("hp" in item for item in items) else {}
        for items in ([unit.pools for unit in group], [unit.maxima for unit in group])
    )
    return replace(
        first,
        name=f"{first.name.rstrip(digits)} ×{len(able_units)}",
        pools=pools,
        maxima=maxima,
        position=first.position if all(unit.position == first.position for unit in able_units) else None,
        acted=all(unit.acted for unit in able_units),
    )


def format_group_notes(rules: RuleSet, group: list[UnitState]) -> Line:
    """List the copies that are wounded or have notes, by number. Copies that look the same share an entry."""
    numbers_by_text: dict[str, list[int]] = {}
    for unit in sorted(group, key=lambda unit: unit.condition != "able"):
        is_wounded = unit.condition == "able" and unit.pools.get("hp") != unit.maxima.get("hp")
        health = make_line(format_health(unit, 0)[1], " ") if is_wounded else []
        if text := get_plain_text(health + format_unit_notes(rules, replace(unit, acted=False))).strip():
            numbers_by_text.setdefault(text, []).append(unit.number)
    notes = (
        make_line(("warn", f"[{_format_ranges(numbers)}: {text}]"), " ") for text, numbers in numbers_by_text.items()
    )
    return make_line(*notes)[:-1]


def _format_ranges(numbers: list[int]) -> str:
    """Return `11–13,15` for [11, 12, 13, 15]."""
    runs = ([number for _, number in run] for _, run in groupby(enumerate(numbers), lambda item: item[1] - item[0]))
    return ",".join(f"{run[0]}–{run[-1]}" if run[1:] else str(run[0]) for run in runs)
