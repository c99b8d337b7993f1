"""The battle in which a page composes an action: the real one for the GM, and the public one for a seat."""

from functools import cached_property
from typing import Self

from combatlog.errors import Refused
from combatlog.history.branch_view import BranchView
from combatlog.i18n import tr
from combatlog.model import commands as c
from combatlog.model.sheets import Skill
from combatlog.model.state import Battle, Unit
from combatlog.presentation.text.lines import get_plain_text
from combatlog.presentation.text.sheets import render_skill
from combatlog.ui.web.live.protocol import Mode
from projections.players.seat import get_seat_battle

type FormCommand = c.Act | c.React | c.ChangeHp | c.SetValues


class FormContext:
    """`keys` gives the key by which the page names each unit id."""

    def __init__(self, view: BranchView, battle: Battle, seat_keys: dict[str, str] | None = None) -> None:
        self.view, self.rules, self.battle, self.for_gm = view, view.rules, battle, seat_keys is None
        self.keys = {unit_id: unit_id for unit_id in battle.units} if seat_keys is None else seat_keys

    @classmethod
    def create_for_gm(cls, view: BranchView, mode: Mode = "record", number: int = 0) -> Self:
        if mode == "amend":
            view = view.before_action(number)
        elif mode in ("insert", "react"):
            view = view.after_reactions_to(number)
        return cls(view, view.battle)

    @classmethod
    def create_for_seat(cls, view: BranchView) -> Self:
        battle, unit_ids = get_seat_battle(view)
        return cls(view, battle, {unit_id: str(key) for unit_id, key in unit_ids.items()})

    def find_unit(self, key: str) -> Unit:
        for unit_id, unit_key in self.keys.items():
            if unit_key == key:
                return self.battle.units[unit_id]
        raise Refused(tr("That unit is not in the battle."))

    def has_units(self, command: c.Act | c.React) -> bool:
        """Return whether every unit that `command` names is in the battle. A declaration can outlast its target."""
        targets = command.targets if isinstance(command, c.Act) else ()
        return {command.unit, *targets, *command.secondary} <= self.keys.keys()

    def format_label(self, command: FormCommand) -> str:
        translate = self.rules.words.translate_keyword
        if isinstance(command, c.SetValues):
            return tr("Place")
        if isinstance(command, c.ChangeHp):
            return translate(command.does, "verb").capitalize()
        name = command.skill
        if not name or any(skill.name == name for skill in self.rules.basic_skills):
            name = translate(name or command.verb, "verb").replace("-", " ").capitalize()
        if isinstance(command, c.React):
            name = tr("Another skill…") if command.verb == "react" and not command.skill else name
            changes = command.changes if command.verb == "reroll" else ()
            others = [change.unit for change in changes if change.unit in self.keys and change.unit != command.unit]
            details = [
                *(self.battle.units[each].name for each in others),
                *(translate(each.purpose) for each in changes),
            ]
        elif self.rules.verb_syntax.get(command.verb) == "clear":
            details = [translate(status.name) for status in command.cures]
        else:
            details = [translate(command.kind)] if command.kind and not command.skill else []
        return f"{name} ({', '.join(details)})" if details else name

    def format_summary(self, command: c.Act | c.React) -> str:
        """Describe `command` with only the names that the page knows, and no action number."""
        unit_ids = (
            command.targets if isinstance(command, c.Act) else (command.target,) * (command.target != command.unit)
        )
        objects = [self.battle.units[unit_id].name for unit_id in unit_ids if unit_id in self.keys]
        objects += [self.rules.words.translate_keyword(at) for at in (getattr(command, "square", ""), command.to) if at]
        actor = self.battle.units[command.unit].name if command.unit in self.keys else "GM"
        return f"{actor}: {self.format_label(command)}" + (f" → {', '.join(objects)}" if objects else "")

    @cached_property
    def grid(self) -> list[list[str]]:
        """The squares of the map. In a game that has one, it is offered before any unit stands on it."""
        probe = Unit("", "", 0, "pc", {}, position="a1")
        return self.rules.get_grid(self.battle) or self.rules.get_grid(Battle(units={"": probe}))

    def format_hint(self, skill: Skill | None) -> str:
        if not skill:
            return ""
        texts = (get_plain_text(line).strip() for line in render_skill(self.rules, skill, ""))
        return " / ".join(texts).removeprefix(skill.name).strip()
