"""The `sheet` command, which shows how a sheet file is read. It needs no log."""

import click
from msgspec.structs import asdict, replace

from combatlog.engine.registry import load_ruleset
from combatlog.errors import Refused, suggest_close_match
from combatlog.exchange.sheets import read_contents
from combatlog.exchange.sheets.parse_result import ParseResult
from combatlog.i18n import N_, tr
from combatlog.model.sheets import Skill
from combatlog.presentation.responses import Response
from combatlog.presentation.text.lines import Line, make_line
from combatlog.presentation.text.sheets import render_sheet, render_skill, render_table_command
from combatlog.ui.cli.localization import format_examples
from combatlog.ui.cli.output import Output, with_output
from combatlog.words import get_name_key, normalize_name


@click.command(
    "sheet",
    help=N_(
        "Show what is understood of a sheet file, and what is left to the GM. PATH is a TOML sheet, the official"
        " Log Horizon JSON, or a CCFOLIA clipboard character. NAME picks the units or skills whose names contain it."
    ),
    epilog=format_examples("sheet party.toml", "sheet enemies.json Ogre", "sheet party.json --overrides house.toml"),
)
@click.argument("path", type=click.Path(readable=False))
@click.argument("name", default="")
@click.option("--rules", metavar="NAME", help=N_("The default is the game that the file names, or fits best."))
@click.option("--overrides", metavar="FILE", help=N_("A TOML file whose skills replace those of the same names."))
@with_output
def show_sheet(output: Output, path: str, name: str, rules: str | None, overrides: str | None) -> None:
    result = read_contents(path, load_ruleset(normalize_name(rules)) if rules else None, overrides, [name])
    result = _filter_by_name(result, name) if name else result
    data = {
        "rules": result.rules.name,
        "units": [
            asdict(unit)
            | {"skills": list(map(_serialize_skill, unit.skills)), "unread": result.unread.get(unit.name, [])}
            for unit in result.sheets
        ],
        "skills": list(map(_serialize_skill, result.skills)),
        "commands": result.commands,
        "rank": result.rank,
        "counts": _count_skills(result),
    }
    output.print_response(Response(data, lambda: _render_result(result)))


def _filter_by_name(result: ParseResult, name: str) -> ParseResult:
    all_names = [each.name for each in result.sheets] + [each.name for each in result.skills]
    prefix = get_name_key(name)
    names = {each for each in all_names if normalize_name(each) == prefix}
    names = names or {each for each in all_names if normalize_name(each).startswith(prefix)}
    if not (names := names or {each for each in all_names if prefix in normalize_name(each)}):
        raise Refused(tr("The file has no {name}.", name=name), hint=suggest_close_match(name, all_names))
    return replace(
        result,
        sheets=[each for each in result.sheets if each.name in names],
        skills=[each for each in result.skills if each.name in names],
    )


def classify_skill(skill: Skill) -> str:
    if not skill.manual:
        return "whole"
    return "part" if skill.effects or skill.modifiers or skill.passive else "manual"


def _serialize_skill(skill: Skill) -> dict[str, object]:
    return asdict(skill) | {"effects": list(map(asdict, skill.effects)), "understood": classify_skill(skill)}


def _get_unowned_skills(result: ParseResult) -> list[Skill]:
    """Return the shared skills that no unit has."""
    owned_names = {skill.name for unit in result.sheets for skill in unit.skills}
    return [skill for skill in result.skills if skill.name not in owned_names]


def _count_skills(result: ParseResult) -> dict[str, int]:
    """Equipment that has no rule text is not counted."""
    skills = [skill for unit in result.sheets for skill in unit.skills] + _get_unowned_skills(result)
    grades = [classify_skill(skill) for skill in skills if not skill.equipment or skill.passive or skill.manual]
    return {"units": len(result.sheets)} | {grade: grades.count(grade) for grade in ("whole", "part", "manual")}


def _render_result(result: ParseResult) -> list[Line]:
    rules = result.rules
    lines = [line for command in result.commands for line in render_table_command(rules, command)]
    for unit in result.sheets:
        lines += render_sheet(rules, unit)
        if unread := result.unread.get(unit.name):
            lines.append(make_line("  ", ("warn", tr("not read: {text}", text=" · ".join(unread)))))
        lines.append(make_line())
    lines += [each for skill in _get_unowned_skills(result) for each in render_skill(rules, skill, "")]
    if result.rank:
        lines.append(
            make_line(("dim", tr("A list gives no ranks or stats, so SR is taken as {rank}.", rank=result.rank)))
        )
    summary = tr(
        "Read as {rules}. Units: {units}. Skills: {whole} automatic, {part} partly by hand, {manual} by hand.",
        rules=rules.name,
        **_count_skills(result),
    )
    return [*lines, make_line(("bold", summary))]
