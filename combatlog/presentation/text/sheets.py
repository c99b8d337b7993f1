"""Render a sheet and its skills, with what is left to the GM."""

from combatlog.engine.ruleset import RuleSet
from combatlog.i18n import N_, tr
from combatlog.model.commands import Command, DefineEffect, SetOptions
from combatlog.model.sheets import Ability, Sheet, Skill
from combatlog.presentation.text.effect_descriptions import EffectDescriber, format_price
from combatlog.presentation.text.lines import Line, make_line
from projections.formatting import format_key, format_setting, format_status

AREAS = frozendict(square=N_("one square"), wide=N_("wide {size}"), line=N_("line {size}"))
LIMITS = frozendict(round=N_("{count}/round"), scene=N_("{count}/scene"), scenario=N_("{count}/scenario"))


def render_sheet(rules: RuleSet, unit: Sheet) -> list[Line]:
    words = rules.words
    keywords = (unit.side, *unit.tags, unit.position, unit.secret and "secret")
    facts = [words.translate_keyword(keyword) for keyword in keywords if keyword]
    numbers = [f"{format_key(words, key)} {value}" for key, value in unit.values.items()]
    return [
        make_line((unit.side, unit.name), "  ", ("dim", " · ".join(facts))),
        make_line("  ", " · ".join((*numbers, *(format_status(words, status) for status in unit.statuses)))),
        *(line for skill in unit.skills for line in render_skill(rules, skill, "  ")),
    ]


def render_skill(rules: RuleSet, skill: Skill, indent: str) -> list[Line]:
    heading = make_line(
        indent, ("bold", skill.name), "  ", ("dim", " · ".join(filter(None, _list_fields(rules, skill))))
    )
    lines = [heading, *(make_line(indent, "  ", ("good", text)) for text in EffectDescriber(rules, skill).iter_lines())]
    if skill.manual:
        lines.append(make_line(indent, "  ", ("warn", tr("(by hand: {text})", text=skill.manual))))
    return lines


def render_table_command(rules: RuleSet, command: Command) -> list[Line]:
    """Render the options, or the definition of one status, that a table file gives."""
    translate = rules.words.translate_keyword
    if isinstance(command, SetOptions):
        return [make_line(" · ".join(format_setting(rules.words, *option) for option in command.options.items()))]
    assert isinstance(command, DefineEffect)
    effect = command.effect
    facts = " ".join(filter(None, (translate(effect.at), translate(effect.does))))
    details = EffectDescriber(rules, Skill("")).iter_ability(Ability(effect.modifiers, effect.triggers))
    heading = make_line(("bold", translate(command.status)), "  ", ("dim", facts))
    return [heading, *(make_line("  ", ("good", text)) for text in details)]


def _list_fields(rules: RuleSet, skill: Skill) -> list[str]:
    translate = rules.words.translate_keyword
    check = translate("accuracy") if skill.check == "sheet" else skill.check
    check += f"{skill.check_dice:+}D" if skill.check_dice else ""
    check += f"{skill.check_bonus:+}" if skill.check_bonus else ""
    timings = map(translate, (skill.timing or rules.main_timing, *skill.also_spends))
    return [
        tr("equipment") if skill.equipment else "+".join(timings),
        *map(translate, skill.tags),
        tr("{check} against {defence}", check=check or "?", defence=translate(skill.versus)) if skill.versus else check,
        _format_area(skill),
        _format_range(skill),
        format_price(rules, "cost", skill.cost),
        format_price(rules, "fate", skill.fate),
        "" if skill.limit is None else tr(LIMITS[skill.per], count=skill.limit),
        "" if skill.stock is None else f"×{skill.stock}",
    ]


def _format_area(skill: Skill) -> str:
    if skill.area in AREAS:
        area = tr(AREAS[skill.area], size=skill.size)
        return tr("{area} (everybody)", area=area) if skill.indiscriminate else tr("{area} (chosen)", area=area)
    if skill.area == "targets":
        return tr("one target") if skill.size == 1 else tr("{count} targets", count=skill.size)
    return tr("on oneself") if skill.area else ""


def _format_range(skill: Skill) -> str:
    if skill.range == "weapon":
        return tr("weapon range")
    if skill.range is None or skill.area == "self":
        return ""
    return tr("range {squares}", squares=skill.range) if skill.range else tr("close range")
