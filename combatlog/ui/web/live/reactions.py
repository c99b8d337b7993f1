"""The reactions that a page offers, to the latest action that it knows of."""

from combatlog.engine.legal_reactions import list_open_reactions
from combatlog.i18n import tr
from combatlog.model import commands as c
from combatlog.model.events import Rolled
from combatlog.model.state import Unit
from combatlog.ui.web.live.choices import Choice, Template
from combatlog.ui.web.live.form_context import FormContext
from projections.players.projection import get_player_numbers
from projections.usable_skills import AnswerableAction, find_answerable_action

MAX_REACTION_DISTANCE = 50  # actions to search, past notes and reactions, for the action that can be answered


def list_legal_reactions(context: FormContext) -> list[Template]:
    answered = _find_answered_action(context)
    return [
        build_reaction_template(context, reaction)
        for reaction in (list_open_reactions(context.rules, *answered) if answered else ())
        if all(unit_id in context.keys for unit_id in (reaction.unit, reaction.target) if unit_id)
    ]


def build_reaction_template(context: FormContext, reaction: c.React) -> Template:
    unit = context.battle.units.get(reaction.unit)
    skill = context.rules.find_skill(unit, reaction.skill) if unit and reaction.skill else None
    purposes = (f"{change.purpose}/{context.keys.get(change.unit or '', '')}" for change in reaction.changes)
    key = "/".join((reaction.verb, reaction.skill, context.keys.get(reaction.target, ""), *purposes))
    choice = Choice(context.keys.get(reaction.unit, ""), key, context.format_summary(reaction), tr("Reactions"))
    choice.hint = context.format_hint(skill)
    return Template(choice, reaction, skill, options=skill.options if skill else ())


def list_ruled_reactions(context: FormContext, unit: Unit | None) -> list[Template]:
    """Return the reactions that only the GM's ruling allows: a reroll, and a cover or any skill of `unit`."""
    if not (context.for_gm and (answered := _find_answered_action(context))):
        return []
    action, verbs = answered[1], context.rules.reactions
    rolls = dict.fromkeys((each.purpose, each.unit) for each in action.events if type(each) is Rolled and each.faces)
    reactions = [c.React("reroll", action.number, changes=(c.RollChange(*roll),)) for roll in rolls]
    for target in getattr(action.commands[0], "targets", ()) if unit else ():
        assert unit
        reactions += [
            c.React(verb, action.number, unit.id, target=target, taker=unit.id)
            for verb in verbs
            if verbs[verb].takes_attack and target != unit.id
        ]
        reactions.append(c.React("react", action.number, unit.id, target=target))
    offered = {(template.choice.unit, template.choice.key) for template in list_legal_reactions(context)}
    templates = (build_reaction_template(context, reaction) for reaction in reactions)
    return [template for template in templates if (template.choice.unit, template.choice.key) not in offered]


def _find_answered_action(context: FormContext) -> AnswerableAction | None:
    """Players' reactions stay open across a secret action, since their disappearance would reveal it."""
    view = context.view
    if context.for_gm:
        return find_answerable_action(view, lambda each: type(each.commands[0]) is not c.Note, MAX_REACTION_DISTANCE)
    numbers = get_player_numbers(view)
    latest_visible = numbers.find_gm_number(numbers.count)
    return find_answerable_action(view, lambda each: each.number == latest_visible)
