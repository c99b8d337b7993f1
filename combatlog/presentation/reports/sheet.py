"""The `sheet UNIT` report."""

from combatlog.application.queries.sheet import UnitSheet
from combatlog.engine.ruleset import RuleSet
from combatlog.i18n import tr
from combatlog.presentation.text.lines import Line, make_line
from combatlog.presentation.text.sections import Section, format_sections
from combatlog.presentation.text.sheets import render_skill
from projections.battle import UnitState
from projections.formatting import format_key, format_status


def format_unit_sheet(rules: RuleSet, sheet: UnitSheet) -> list[Line]:
    words, unit = rules.words, sheet.unit
    keywords = (unit.side, *unit.tags, unit.position, unit.condition != "able" and unit.condition, *unit.marks)
    facts = [words.translate_keyword(keyword) for keyword in (*keywords, unit.secret and "secret") if keyword]
    facts += [tr("on the bench")] if sheet.benched else []
    pools = [
        f"{format_key(words, pool)} {value}" + (f"/{unit.maxima[pool]}" if pool in unit.maxima else "")
        for pool, value in unit.pools.items()
    ]
    values = [f"{format_key(words, key)} {_format_value(unit, key)}" for key in _list_value_keys(rules, unit)]
    statuses = [make_line(format_status(words, status, verbose=True)) for status in (*unit.statuses, *unit.effects)]
    modifiers = [make_line(("bold", modifier.source), f": {modifier.text}") for modifier in unit.modifiers]
    skills = []
    for skill in sheet.skills:
        heading, *details = render_skill(rules, skill, "")
        if skill.name in sheet.uses_left:
            heading = make_line(heading, "  ", ("warn", tr("uses left: {count}", count=sheet.uses_left[skill.name])))
        skills += [heading, *details]
    sections = [Section(tr("Statuses"), statuses), Section(tr("Modifiers"), modifiers), Section(tr("Skills"), skills)]
    return [
        make_line((unit.side, f"{unit.number} {unit.name}"), "  ", ("dim", " · ".join(facts))),
        *(make_line("  ", " · ".join(texts)) for texts in (pools, values) if texts),
        *format_sections(sections),
    ]


def _list_value_keys(rules: RuleSet, unit: UnitState) -> list[str]:
    keys = (*rules.numbers, *rules.formulas)
    return [key for key in keys if key in unit.sheet or unit.values.get(key)]


def _format_value(unit: UnitState, key: str) -> str:
    """Return the effective value, followed by the sheet's own if a modifier changes it."""
    base = unit.sheet.get(key, 0)
    value = unit.values.get(key, base)
    return str(value) if value == base else tr("{value} (base {base})", value=value, base=base)
