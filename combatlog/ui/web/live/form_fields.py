"""The text fields of an action's form: real dice, statuses, costs and a skill's extra destinations."""

from collections.abc import Iterator
from unicodedata import normalize

from msgspec.structs import replace

from combatlog.errors import Refused
from combatlog.i18n import tr
from combatlog.model import commands as c
from combatlog.parser import literals
from combatlog.parser.context import ParseContext
from combatlog.parser.form_fields import parse_roll_text, parse_status_text
from combatlog.parser.formatter import format_roll_text, format_status_text
from combatlog.parser.scanner import Token
from combatlog.ui.web.live.choices import Template
from combatlog.ui.web.live.form_context import FormCommand, FormContext
from combatlog.ui.web.widgets import Field

WAIVER_FIELD = "waiver"


def get_roll_field(purpose: str, unit_key: str) -> str:
    return f"evade/{unit_key}" if purpose == "evade" else purpose


def needs_skill_name(command: FormCommand) -> bool:
    return isinstance(command, c.Act | c.React) and command.verb in ("use", "react") and not command.skill


def list_fields(context: FormContext, template: Template, targets: tuple[str, ...]) -> list[Field]:
    """Each field has the value of the template's own command."""
    command, translate = template.command, context.rules.words.translate_keyword
    if isinstance(command, c.SetValues):
        return []
    if isinstance(command, c.ChangeHp):
        return [_build_roll_field(context, "amount", tr("Amount"), command.amount)]
    fields = [Field("skill", tr("Skill"))] if needs_skill_name(command) else []
    fields += _iter_act_rolls(context, template, command, targets) if isinstance(command, c.Act) else []
    fields += _iter_reaction_rolls(context, template, command) if isinstance(command, c.React) else []
    fields += _iter_skill_fields(context, template, command)
    if context.for_gm and (command.skill or template.roll_purposes or needs_skill_name(command)):
        statuses = format_status_text(_create_parse_context(context), command.gains, command.cures)
        fields.append(Field("statuses", translate("status"), statuses, "+poison:2", is_minor=True))
        if (unit := context.battle.units.get(command.unit)) and context.rules.cost_pool in unit.pools:
            cost = "" if command.cost is None else str(command.cost)
            fields.append(Field("cost", translate("cost"), cost, is_minor=True))
    return fields


def _build_roll_field(context: FormContext, name: str, label: str, roll: c.Roll | None) -> Field:
    return Field(name, label, format_roll_text(_create_parse_context(context), roll) if roll else "", tr("auto"))


def _iter_act_rolls(context: FormContext, template: Template, act: c.Act, targets: tuple[str, ...]) -> Iterator[Field]:
    translate = context.rules.words.translate_keyword
    for purpose in dict.fromkeys((*template.roll_purposes, *act.rolls, *(("evade",) if act.evade else ()))):
        if purpose != "evade":
            yield _build_roll_field(context, purpose, translate(purpose), act.rolls.get(purpose))
        elif context.for_gm:
            evasions = _move_evasions(act, targets)
            for target in targets:
                label = translate(purpose) + (f" {context.battle.units[target].name}" if targets[1:] else "")
                yield _build_roll_field(context, get_roll_field(purpose, target), label, evasions.get(target))
    for purpose in ("damage", "heal") if context.for_gm and act.skill else ():  # for the skill's manual text
        if purpose not in (*template.roll_purposes, *act.rolls):
            yield Field(purpose, translate(purpose), is_minor=True)


def _move_evasions(act: c.Act, targets: tuple[str, ...]) -> dict[str, c.Roll]:
    """Real dice were thrown whoever the target was, so a replacement target takes over the roll of the replaced one."""
    added = [target for target in targets if target not in act.targets]
    replacements = dict(zip((target for target in act.targets if target not in targets), added, strict=False))
    moved = {replacements.get(target, target): roll for target, roll in act.evade.items()}
    return {target: roll for target, roll in moved.items() if target in targets}


def _iter_reaction_rolls(context: FormContext, template: Template, reaction: c.React) -> Iterator[Field]:
    translate = context.rules.words.translate_keyword
    if reaction.verb == "reroll" and reaction.changes:
        yield _build_roll_field(context, "reroll", translate(reaction.changes[0].purpose), reaction.changes[0].roll)
        if not reaction.unit:  # the GM's own reroll
            yield Field("reason", tr("Reason"), reaction.reason)
    elif reaction.verb == "react" and context.for_gm:
        field = _build_roll_field(context, "reduce", translate("reduce"), reaction.reduce)
        yield replace(field, is_minor=bool(template.skill and not template.skill.manual))


def _iter_skill_fields(context: FormContext, template: Template, command: c.Act | c.React) -> Iterator[Field]:
    if not (skill := template.skill):
        return
    translate, none = context.rules.words.translate_keyword, [("", "–")]
    if skill.boost:
        yield Field("boost", translate("boost"), str(command.boost or ""), values=[*none, *_list_counts(skill.boost)])
    positions = [*context.rules.rows, *sorted(square for row in context.grid for square in row)]
    moves = ("to" if effect.to == "self" else "push" for effect in skill.effects if effect.does == "move")
    for name in dict.fromkeys(moves):
        label = tr("Move to") if name == "to" else tr("Move the target to")
        yield Field(name, label, getattr(command, name), values=[*none, *((at, translate(at)) for at in positions)])
    if any(effect.selection and effect.selection.count for effect in skill.effects):
        units = [(key, context.battle.units[unit_id].name) for unit_id, key in context.keys.items()]
        current = context.keys.get(command.secondary[0], "") if command.secondary else ""
        yield Field("secondary", tr("Also affects"), current, values=[*none, *units])


def _list_counts(maximum: int) -> list[tuple[str, str]]:
    return [(str(count), str(count)) for count in range(1, maximum + 1)]


def _create_parse_context(context: FormContext) -> ParseContext:
    return ParseContext(context.rules, context.battle)


def apply_fields(context: FormContext, command: FormCommand, fields: list[Field], texts: dict[str, str]) -> FormCommand:
    """Return `command` with the value of each of `fields`, from `texts` if it has been edited."""
    for field in fields:
        text = normalize("NFKC", texts.get(field.name, field.value)).strip()
        if text != field.value or field.name.startswith("evade/"):
            try:
                command = _apply_field(context, command, field.name, text)
            except Refused as error:
                raise Refused(f"{field.label}: {error.message}") from None
    return command


def _apply_field(context: FormContext, command: FormCommand, name: str, text: str) -> FormCommand:
    purpose, _, target = name.partition("/")

    def parse_roll(roller: str) -> c.Roll | None:
        return parse_roll_text(_create_parse_context(context), roller, text) if text else None

    if isinstance(command, c.ChangeHp):
        return replace(command, amount=parse_roll_text(_create_parse_context(context), "", text))
    assert not isinstance(command, c.SetValues)
    match name:
        case "skill" | "to" | "push" | "reason":
            return replace(command, **{name: text})
        case "secondary":
            return replace(command, secondary=(context.find_unit(text).id,) if text else ())
        case "cost" | "boost":
            number = literals.parse_integer(Token(text, 0), 0) if text else None
            return replace(command, cost=number) if name == "cost" else replace(command, boost=number or 0)
        case "statuses":
            gains, cures = parse_status_text(_create_parse_context(context), text)
            return replace(command, gains=gains, cures=cures)
    if isinstance(command, c.React):
        roll = parse_roll(command.unit)
        if name == "reduce":
            return replace(command, reduce=roll)
        return replace(command, changes=(replace(command.changes[0], roll=roll), *command.changes[1:]))
    rolls = {**(command.evade if target else command.rolls), target or purpose: parse_roll(target or command.unit)}
    return replace(command, **{"evade" if target else "rolls": {key: roll for key, roll in rolls.items() if roll}})
