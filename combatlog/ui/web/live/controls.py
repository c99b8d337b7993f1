"""The controls that are sent with every update: who can act, the open reactions, and what moves the battle on."""

from itertools import count

from msgspec import Struct

from combatlog.application.actors import Seat
from combatlog.application.seats import list_pending_declarations
from combatlog.engine.decide import decide_commands
from combatlog.engine.draft import Draft
from combatlog.engine.legal_actions import get_advance_command, get_default_actor
from combatlog.engine.legal_checks import RecordedDice
from combatlog.errors import MissingRoll, Refused
from combatlog.history.branch_view import BranchView
from combatlog.history.steps import MAIN
from combatlog.i18n import tr
from combatlog.model import commands as c
from combatlog.model.sheets import SIDES
from combatlog.parser.requests import RecordAction
from combatlog.ui.web.live.choices import Choice, list_templates
from combatlog.ui.web.live.form_context import FormContext
from combatlog.ui.web.live.previews import list_violation_flags
from combatlog.ui.web.live.reactions import list_legal_reactions
from combatlog.ui.web.live.samples import list_samples
from combatlog.ui.web.widgets import Button, Flag, Report, Section
from projections.formatting import format_phase


class DeclarationView(Struct):
    text: str
    number: int = 0  # a version of the log, so it is sent only to the GM
    flags: list[Flag] = []
    status: str = "pending"
    reason: str = ""
    line: str = ""


class Controls(Struct):
    actor: str
    choices: list[Choice]
    reactions: list[Choice]
    declarations: list[DeclarationView]


class GmControls(Controls):
    version: int
    branch: str
    error: str
    advance: Button | None
    can_undo: bool
    can_redo: bool
    free_branch_name: str
    samples: list[tuple[str, str]]


def build_seat_controls(view: BranchView, seat: Seat) -> Controls:
    context = FormContext.create_for_seat(view)
    if not (key := context.keys.get(seat.unit)):
        return Controls("", [], [], [])
    choices = [template.choice for template in list_templates(context, context.find_unit(key))]
    reactions = [template.choice for template in list_legal_reactions(context) if template.choice.unit == key]
    controls = Controls(key, choices, reactions, [])
    if (latest := view.timeline.declarations.get(seat.unit)) and latest.status in ("pending", "declined"):
        summary = context.format_summary(latest.command)
        controls.declarations.append(DeclarationView(summary, status=latest.status, reason=latest.reason))
    return controls


def build_gm_controls(view: BranchView, error: str) -> GmControls:
    context, timeline = FormContext.create_for_gm(view), view.timeline
    actor, branch = get_default_actor(view.rules, view.battle), timeline.branches[view.branch]
    declarations = [
        DeclarationView(
            context.format_summary(each.command),
            each.declaration,
            list_violation_flags(view.rules, view.battle, each.command) if context.has_units(each.command) else [],
            line=each.text,
        )
        for each in (list_pending_declarations(view) if view.branch == MAIN else ())
    ]
    return GmControls(
        actor.id if actor else "",
        [template.choice for template in list_templates(context, actor)] if actor else [],
        [template.choice for template in list_legal_reactions(context)],
        declarations,
        timeline.version,
        view.branch,
        error,
        _build_advance_button(view),
        bool(branch.top),
        bool(branch.redo),
        next(name for number in count(1) if (name := f"if{number}") not in timeline.branches),
        [] if view.battle.units else list_samples(view),
    )


def build_command_button(label: str, command: c.Command, prompt: str = "", field: str = "") -> Button:
    return Button(label, RecordAction((command,)), prompt, field and f"commands.0.{field}")


def _build_advance_button(view: BranchView) -> Button | None:
    """Return None when the table needs foes before it can go on."""
    rules, battle = view.rules, view.battle
    if not (command := get_advance_command(rules, battle)) or not (battle.round or battle.get_team("foe")):
        return None
    if battle.round and any(team and not any(unit.able for unit in team) for team in map(battle.get_team, SIDES)):
        return build_command_button(tr("End the battle"), c.End())
    draft = Draft(rules, battle, RecordedDice())  # not the log's dice, so the label reveals no future roll
    try:
        decide_commands(draft, (command,))
    except MissingRoll:
        if isinstance(command, c.Start) and not rules.rolled_numbers:
            return Button(tr("Start the battle"), report=_build_first_strike_choice())
    except Refused:
        return build_command_button(tr("Next"), command)
    if isinstance(command, c.Start):
        return build_command_button(tr("Start the battle"), command)
    after, unit = draft.battle, rules.get_active_unit(draft.battle)
    what = format_phase(rules.words, after.round * (after.round != battle.round), after.phase, after.side)
    if unit and not after.side:
        what = tr("{name}'s turn", name=unit.name)
    return build_command_button(tr("Next: {what}", what=what), command)


def _build_first_strike_choice() -> Report:
    buttons = [
        build_command_button(tr("The PCs go first"), c.Start("pc")),
        build_command_button(tr("The foes go first"), c.Start("foe")),
        build_command_button(tr("Enter the rolls"), c.Start()),
    ]
    return Report(tr("Start the battle"), [Section("", note=tr("Which side goes first?"), buttons=buttons)])
