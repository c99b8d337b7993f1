"""The lines of a recorded action: its results first, and then what the GM may have to do about it."""

from collections.abc import Sequence
from typing import override

from combatlog.engine.ruleset import RuleSet
from combatlog.history.branch_view import BranchView
from combatlog.i18n import tr
from combatlog.model import events as e
from combatlog.model.actions import Action
from combatlog.model.state import Battle
from combatlog.presentation.text.lines import Line, make_line
from projections.narration import Narrator
from projections.usable_skills import Reminder, list_manual_passives, list_open_skills, list_reaction_reminders
lazy from projections.players import events as p

MAX_PASSIVE_TEXTS = 2  # if more passive skills have manual text, only their names are listed


class ResultNarrator(Narrator):
    """Keeps manual text out of the sentences, so that a long clause cannot push the results off the screen."""

    def __init__(self, rules: RuleSet, battle: Battle | None = None) -> None:
        super().__init__(rules, battle)
        self.manual_lines: list[Line] = []  # of the latest action

    @override
    def narrate_action(self, action: Action) -> list[str]:
        self.manual_lines = []
        sentences = super().narrate_action(action)
        passives = list_manual_passives(action)
        if len(passives) <= MAX_PASSIVE_TEXTS:
            for skill in passives:
                self._add_manual_line(f"{tr('Always, by hand:')} {skill.name}: {skill.manual}")
        else:
            names = ", ".join(skill.name for skill in passives)
            self._add_manual_line(tr("Passive skills with manual text, which `sheet NAME` shows: {names}", names=names))
        return sentences

    @override
    def format_manual_text(self, event: e.Declared | e.Reacted | p.Declared | p.Reacted) -> str:
        if text := super().format_manual_text(event):
            self._add_manual_line(event.skill + text)
        return ""

    def _add_manual_line(self, text: str) -> None:
        if (line := make_line("  ", ("warn", text))) not in self.manual_lines:
            self.manual_lines.append(line)

    @override
    def narrate_event(self, event: e.Event | p.PlayerEvent) -> None:
        super().narrate_event(event)
        if type(event) is e.Reminded:
            self._add_manual_line(self.sentences.pop())


def format_story(label: str, story: Sequence[str]) -> list[Line]:
    """Put `label` before the first sentence, and indent the others."""
    indent = " " * (len(label.partition(" ")[0]) + 1)
    return [make_line(("dim", indent if index else f"{label} "), sentence) for index, sentence in enumerate(story)]


def format_open_reactions(view: BranchView) -> list[Line]:
    return _format_reminders(tr("Could react:"), list_reaction_reminders(view))


def format_open_skills(rules: RuleSet, battle: Battle) -> list[Line]:
    return _format_reminders(tr("Skills for now:"), list_open_skills(rules, battle))


def _format_reminders(title: str, reminders: list[Reminder]) -> list[Line]:
    text = " · ".join(f"{name}: {', '.join(skills)}" for name, skills in reminders)
    return [make_line(("dim", f"  {title} {text}"))] if reminders else []
