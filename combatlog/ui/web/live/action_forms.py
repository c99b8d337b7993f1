"""Resolves an ActionForm to a command, and describes what the form may still select."""

from msgspec import Struct
from msgspec.structs import replace

from combatlog.engine.legal_actions import (
    Selects,
    TargetChoices,
    generate_candidates,
    list_positions,
    list_target_choices,
)
from combatlog.errors import Refused
from combatlog.i18n import tr
from combatlog.model import commands as c
from combatlog.model.modifiers import Option
from combatlog.presentation.text.effect_descriptions import EffectDescriber
from combatlog.ui.web.live.choices import ATTACK_PURPOSES, PLACE_KEY, Choice, Template, build_template, list_templates
from combatlog.ui.web.live.form_context import FormCommand, FormContext
from combatlog.ui.web.live.form_fields import apply_fields, list_fields, needs_skill_name
from combatlog.ui.web.live.previews import Preview
from combatlog.ui.web.live.protocol import ActionForm
from combatlog.ui.web.live.reactions import build_reaction_template, list_legal_reactions, list_ruled_reactions
from combatlog.ui.web.widgets import Field, Flag, build_rule_flag

DRAG_KEY = "drag"  # stands for whichever of the unit's ways to move reaches the position


class Target(Struct):
    label: str
    flags: list[Flag]
    area: list[str] = []


class FormView(Struct):
    choice: Choice
    targets: list[str]
    position: str
    max_targets: int | None
    units: dict[str, Target]
    positions: dict[str, Target]
    range: list[str]
    grid: list[list[str]]
    options: list[tuple[str, str, bool]]  # name, label, whether it is chosen
    fields: list[Field]
    preview: Preview | None = None  # None until the selection is complete


class ResolvedForm:
    def __init__(self, context: FormContext, form: ActionForm, original: c.Command | None = None) -> None:
        """`original` is the command of the action or declaration that the form edits."""
        self.context, self._form = context, form
        self.template = self._describe_original(original) if form.choice is None else self._find_template()
        command = self.template.command
        self._selects = self.template.choice.selects
        self._command = self._apply_selection(command)
        self._target_ids: tuple[str, ...] = getattr(self._command, "targets", ()) if self._selects != "position" else ()
        if isinstance(act := self._command, c.Act) and act.square and (skill := self.template.skill):
            area = context.rules.list_area_targets(context.battle, context.battle.units[act.unit], skill, act.square)
            self._target_ids = tuple(unit.id for unit in area)
        self.fields = list_fields(context, self.template, self._target_ids)

    @property
    def position(self) -> str:
        command = self._command
        if isinstance(command, c.Act):
            return command.to if self._selects == "position" else command.square
        return command.position or "" if isinstance(command, c.SetValues) else ""

    @property
    def is_complete(self) -> bool:
        if needs_skill_name(self._command) and not self._form.fields.get("skill", "").strip():
            return False
        is_unchanged = self._form.choice is None and self._form.targets is None
        return self._selects == "none" or bool(self._target_ids or self.position) or is_unchanged

    def build_command(self) -> FormCommand:
        if not self.is_complete:
            raise Refused(tr("Choose a target on the board."))
        command = apply_fields(self.context, self._command, self.fields, self._form.fields)
        if isinstance(command, c.Act) and command.square and command.evade:  # a line gives them by named targets
            return replace(command, targets=self._target_ids, square="")
        return command

    def build_view_and_command(self) -> tuple[FormView, FormCommand | None]:
        """The command is None if the form is incomplete, or has an invalid field, which the view's preview names."""
        view = self._build_view()
        try:
            return view, self.build_command() if self.is_complete else None
        except Refused as refusal:
            return replace(view, preview=Preview(error=str(refusal))), None

    def _find_template(self) -> Template:
        context, key = self.context, self._form.choice
        unit = context.find_unit(self._form.unit) if self._form.unit else None  # only the GM's reroll has none
        templates = list_templates(context, unit) if unit and self._form.mode != "react" else []
        if key == DRAG_KEY and (moves := [each for each in templates if each.choice.selects == "position"]):
            return self._rank_moves(moves)[0]
        if not any(template.choice.key == key for template in templates):
            templates = [*list_legal_reactions(context), *list_ruled_reactions(context, unit)]
        for template in templates:
            if (template.choice.unit, template.choice.key) == (self._form.unit, key):
                return template
        raise Refused(tr("That action is no longer available."))

    def _rank_moves(self, templates: list[Template]) -> list[Template]:
        """Put first the way to move that a drag means: placing outside a fight, or else the first legal one."""
        context, position = self.context, self._form.position
        battle = context.battle
        if not battle.is_running or not context.find_unit(self._form.unit).position:
            return sorted(templates, key=lambda template: template.choice.key != PLACE_KEY)

        def is_legal(template: Template) -> bool:
            if not isinstance(template.command, c.Act):
                return False
            return list_target_choices(context.rules, battle, template.command).positions.get(position or "") == ()

        return sorted(templates, key=lambda template: not (position and is_legal(template)))

    def _describe_original(self, command: c.Command | None) -> Template:
        context = self.context
        if isinstance(command, c.React):
            return build_reaction_template(context, command)
        if isinstance(command, c.ChangeHp):
            return Template(Choice("", "", context.format_label(command), selects="units"), command)
        if not isinstance(command, c.Act) or not context.has_units(command):
            raise Refused(tr("That action is no longer available."))
        for candidate in generate_candidates(context.rules, context.battle, context.battle.units[command.unit]):
            if (candidate.command.verb, candidate.command.skill) == (command.verb, command.skill):
                template = build_template(context, replace(candidate, command=command))
                if command.targets and not command.square:
                    template.choice.selects = "units"
                return template
        selects: Selects = "position" if command.to else "units" if command.targets else "none"
        choice = Choice(command.unit, "", context.format_label(command), selects=selects)
        return Template(choice, command, roll_purposes=ATTACK_PURPOSES if command.targets else ())

    def _apply_selection(self, command: FormCommand) -> FormCommand:
        form, context = self._form, self.context
        if form.position and form.position not in (*context.rules.rows, *(*row for row in context.grid)):
            raise Refused(tr("That position is not on the board."))
        if isinstance(command, c.SetValues):
            return replace(command, position=form.position or None)
        if form.targets is not None and self._selects in ("units", "square"):
            command = replace(command, targets=tuple(context.find_unit(key).id for key in dict.fromkeys(form.targets)))
        if isinstance(command, c.ChangeHp):
            return command
        if form.options is not None:
            offered = {option.name: option for option in self.template.options}
            chosen = [name for name in form.options if name in offered or name in command.options]
            # Of the options that exclude each other, the one that was chosen last stays.
            latest = {(offered[name].choice if name in offered else "") or name: name for name in chosen}
            command = replace(command, options=tuple(latest.values()))
        if isinstance(command, c.React):
            return command
        if form.position is not None and self._selects != "units":
            command = replace(command, **{"to" if self._selects == "position" else "square": form.position})
        if form.targets is None:
            return command
        amounts = {purpose: rolls for purpose, rolls in command.amounts.items() if set(rolls) == set(command.targets)}
        evade = {target: roll for target, roll in command.evade.items() if target in command.targets}
        return replace(command, evade=evade, amounts=amounts, no_target=False)

    def _list_targets(self) -> TargetChoices:
        context, command = self.context, self._command
        if self._selects == "none":
            return TargetChoices()
        if isinstance(command, c.SetValues):
            positions = list_positions(context.rules, context.battle) or [*row for row in context.grid]
            return TargetChoices(positions=dict.fromkeys(positions, ()))
        if not isinstance(command, c.Act) or needs_skill_name(command):
            return TargetChoices(dict.fromkeys(context.keys, ()))
        return list_target_choices(context.rules, context.battle, replace(command, evade={}, amounts={}, square=""))

    def _build_view(self) -> FormView:
        context, template, command = self.context, self.template, self._command
        rules, units, targets = context.rules, context.battle.units, _omit_shared_violations(self._list_targets())
        is_move = self._selects == "position" and isinstance(command, c.Act)
        in_range = (
            [at for at, findings in targets.positions.items() if not findings] if is_move else targets.range_squares
        )
        unit_targets = {
            context.keys[unit_id]: Target(units[unit_id].name, [build_rule_flag(rules, each) for each in findings])
            for unit_id, findings in targets.units.items()
        }
        positions = {
            position: Target(
                rules.words.translate_keyword(position),
                [build_rule_flag(rules, finding) for finding in findings],
                self._list_area_squares(position) if position in targets.areas else [],
            )
            for position, findings in targets.positions.items()
            if self._selects != "units"
        }
        target_keys = [context.keys[unit_id] for unit_id in self._target_ids]
        chosen = getattr(command, "options", ())
        options = [(each.name, self._format_option(each), each.name in chosen) for each in template.options]
        grid = context.grid if self._selects in ("position", "square") else []
        return FormView(
            template.choice, target_keys, self.position, template.max_targets, unit_targets, positions,
            in_range, grid, options, self.fields,
        )  # fmt: skip

    def _list_area_squares(self, centre: str) -> list[str]:
        """Return the squares on which the rules would have the skill affect a unit that it now affects."""
        context, command, skill = self.context, self._command, self.template.skill
        assert skill and isinstance(command, c.Act)
        user = context.battle.units[command.unit]
        sample = context.rules.list_area_targets(context.battle, user, skill, centre)[0]
        probes = {at: replace(sample, id=at, position=at) for row in context.grid for at in row}
        battle = replace(context.battle, units=probes)
        return [probe.id for probe in context.rules.list_area_targets(battle, user, skill, centre)]

    def _format_option(self, option: Option) -> str:
        assert self.template.skill
        terms = EffectDescriber(self.context.rules, self.template.skill).describe_option(option).removeprefix("with=")
        return f"{terms} — {option.text}" if option.text else terms


def _omit_shared_violations(targets: TargetChoices) -> TargetChoices:
    """Leave out a violation that every selection has, such as acting out of turn, so that the others stand out."""
    selections = [*targets.units.values(), *targets.positions.values()]
    shared = set.intersection(*map(set, selections)) if len(selections) > 1 else set()
    units, positions = (
        {key: tuple(finding for finding in findings if finding not in shared) for key, findings in group.items()}
        for group in (targets.units, targets.positions)
    )
    return replace(targets, units=units, positions=positions)
