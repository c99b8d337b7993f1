"""The actions that a page offers for a unit."""

from msgspec import Struct

from combatlog.engine.legal_actions import ActionChoice, Selects, list_action_choices, list_positions
from combatlog.i18n import tr
from combatlog.model import commands as c
from combatlog.model.modifiers import Option
from combatlog.model.sheets import Skill, find_skill
from combatlog.model.state import ENDED, Unit
from combatlog.ui.web.live.form_context import FormCommand, FormContext
from combatlog.ui.web.widgets import Flag, build_rule_flag

PLACE_KEY = "place"
ATTACK_PURPOSES = ("hit", "evade", "damage")
MAX_UNGROUPED_SKILLS = 6  # a longer sheet's legal actions are grouped by timing


class Choice(Struct):
    unit: str
    key: str
    label: str
    group: str = ""
    selects: Selects = "none"
    flags: list[Flag] = []
    hint: str = ""
    is_minor: bool = False  # hidden until it is asked for


class Template(Struct):
    """A choice with the command that it stands for, which stays on the server."""

    choice: Choice
    command: FormCommand
    skill: Skill | None = None
    max_targets: int | None = None
    options: tuple[Option, ...] = ()
    roll_purposes: tuple[str, ...] = ()


def list_templates(context: FormContext, unit: Unit) -> list[Template]:
    """Return the unit's actions, with the legal ones first."""
    rules, key = context.rules, context.keys[unit.id]
    choices = list_action_choices(rules, context.battle, unit.id) if context.battle.phase != ENDED else []
    choices.sort(key=lambda choice: (bool(choice.violations), not choice.timing, choice.timing != rules.main_timing))
    templates = [build_template(context, choice) for choice in choices]
    for template, choice in zip(templates, choices, strict=True) if len(unit.skills) > MAX_UNGROUPED_SKILLS else ():
        template.choice.group = "" if choice.violations else rules.words.translate_keyword(choice.timing)
    if context.for_gm:
        other = Choice(key, "use//", tr("Another skill…"), "", "units")
        templates.append(Template(other, c.Act(unit.id, "use"), roll_purposes=(*ATTACK_PURPOSES, "heal")))
    if context.for_gm and (list_positions(rules, context.battle) or context.grid):
        place = Choice(key, PLACE_KEY, tr("Place"), "", "position", hint=tr("Put a unit somewhere, at no cost."))
        templates.append(Template(place, c.SetValues((unit.id,))))
    return templates


def build_template(context: FormContext, source: ActionChoice) -> Template:
    rules, command, skill = context.rules, source.command, source.skill
    key = "/".join((command.verb, command.skill, command.kind, *(status.name for status in command.cures)))
    flags = [build_rule_flag(rules, finding) for finding in source.violations]
    choice = Choice(context.keys[command.unit], key, context.format_label(command), "", source.selects, flags)
    choice.hint = context.format_hint(skill) if command.skill else ""
    is_on_sheet = find_skill(context.battle.units[command.unit].skills, command.skill)
    is_variant = command.cures or command.kind in rules.movement_modes[1:]
    choice.is_minor = bool((command.skill and not is_on_sheet) or (flags and is_variant))
    # A sheet with only HP has no check, but the table may still roll one with real dice.
    purposes = ATTACK_PURPOSES if rules.verb_syntax.get(command.verb) == "attack" else source.roll_purposes
    return Template(choice, command, skill, source.max_targets, source.options, purposes)
