"""Explain an action by the dice, terms and rules that its events record."""

from collections.abc import Iterable
from typing import ClassVar, override

from msgspec import Struct
from msgspec.structs import replace

from combatlog.engine.hearing import Finding
from combatlog.engine.ruleset import RuleSet
from combatlog.history.branch_view import BranchView, validate_actions
from combatlog.i18n import tr
from combatlog.model import events as e
from combatlog.model.actions import Action
from combatlog.model.state import Battle
from projections.battle import get_shifts
from projections.formatting import format_faces, format_purpose, format_roll, format_sum
from projections.modifier_text import format_modifier
from projections.narration import EventHandlers, Narrator
from projections.players import events as p

type AnyEvent = e.Event | p.PlayerEvent


class Explanation(Struct):
    action: int
    text: str
    void: bool
    workings: list[str]
    events: tuple[e.Event, ...]
    findings: list[Finding]
    rulings: list[str]


class Explainer(Narrator):
    """Narrates each roll with its terms and source, and cites the rule behind each sentence."""

    def __init__(self, rules: RuleSet, battle: Battle | None = None) -> None:
        super().__init__(rules, battle)
        self.explained: list[tuple[AnyEvent, str]] = []

    @override
    def narrate_event(self, event: AnyEvent) -> None:
        if not (handler := self.handlers.get(type(event))):
            return
        sentence = handler(self, event)
        self._hit_indexes.clear()  # damage gets a sentence of its own
        if sentence:
            cited = list_cited_rules((event,))
            self.sentences.append(f"{sentence}  [{', '.join(cited)}]" if cited else sentence)
            self.explained.append((event, self.sentences[-1]))

    @override
    def format_roll(self, rolled: e.Rolled | p.Roll) -> str:
        return str(rolled.total)

    def explain_roll(self, event: e.Rolled | p.Roll) -> str:
        if not event.discarded:
            self._rolls[event.unit, event.purpose] = event
        roller, purpose = event.speaker or self.get_name(event.unit), event.label or format_purpose(self.words, event)
        text = f"{roller} {purpose}: {format_roll_details(self.rules, event)} {event.verdict}".rstrip()
        return self.mark_roll(text, event)

    def _explain_declared(self, event: e.Declared) -> str | None:
        if sentence := self._narrate_declared(event):
            if not event.cost_terms:
                return sentence
            self.sentences.append(sentence)
        if not (terms := event.cost_terms):
            return None
        cost = format_sum(self.words, str(terms[0].value), terms)
        return f"{self.get_name(event.unit)} {self.words.translate_keyword('cost')}: {cost}"

    def _explain_active_effect(self, event: e.ActiveEffectChanged) -> str | None:
        sentence, effect = self._narrate_status(event), event.after
        if not (sentence and effect and effect.ability.modifiers) or get_shifts(effect):
            return sentence
        value = str(effect.value or 0)
        modifiers = (replace(each, amount=each.amount.replace("{value}", value)) for each in effect.ability.modifiers)
        return f"{sentence}: {', '.join(format_modifier(self.words, modifier) for modifier in modifiers)}"

    handlers: ClassVar[EventHandlers] = {
        **Narrator.handlers,
        e.Rolled: explain_roll,
        p.Roll: explain_roll,
        e.ActiveEffectChanged: _explain_active_effect,
        e.Declared: _explain_declared,
    }


def list_cited_rules(events: Iterable[AnyEvent]) -> list[str]:
    """Return the id of each rule that `events` or their terms name, once."""
    cited = {}
    for event in events:
        if rule := getattr(event, "rule", ""):
            cited[rule] = True
        for term in getattr(event, "terms", ()) + getattr(event, "dice_changes", ()):
            if term.rule:
                cited[term.rule] = True
    return list(cited)


def format_roll_details(rules: RuleSet, rolled: e.Rolled | p.Roll) -> str:
    """Return `7 [3,4] + 3 strength = 10 (typed)`."""
    words = rules.words
    if rolled.terms:
        first = str(rolled.terms[0].value) + (f" {format_faces(rolled.faces)}" if rolled.faces else "")
        text = format_sum(words, first, rolled.terms)
    else:
        text = format_roll(words, rolled)
    marks = ("fumble",) * rolled.fumble + ("crit",) * rolled.critical if rolled.terms else ()
    changes = ", ".join([f"{term.value:+}D {words.translate_keyword(term.label)}" for term in rolled.dice_changes])
    notes = (
        *map(words.translate_keyword, (rolled.source, *marks)),
        tr("{formula} including {changes}", formula=rolled.formula, changes=changes)
        if rolled.formula and changes
        else rolled.formula or changes,
        tr("thrown away") if rolled.discarded else "",
    )
    return f"{text} ({', '.join(filter(None, notes))})"


def explain_action(view: BranchView, number: int) -> Explanation:
    """Explain action `number`. A reaction is explained by the attack that it answers."""
    _, action = view.find_action(number)
    outcome_number = action.outcome_number
    start = view.before_action(outcome_number)
    group = view.tree.get_actions(view.after_reactions_to(outcome_number).head, start.head)
    findings = [
        finding
        for finding in validate_actions(view.rules, group, start.battle)
        if number in (outcome_number, finding.action)
    ]
    workings = Explainer(view.rules, start.battle).narrate_action(group[0])
    return Explanation(
        number, action.text, action.void, workings, group[0].events, findings, list_rulings(view, action)
    )


def list_rulings(view: BranchView, action: Action) -> list[str]:
    translate = view.rules.words.translate_keyword
    rulings = [] if action.waiver is None else [(translate("waived"), action.waiver)]
    for dispute in view.timeline.disputes:
        if dispute.action == action.number:
            rulings.append(
                (
                    f"{translate('dispute')} {dispute.dispute} {translate(dispute.status)}",
                    dispute.ruling or dispute.text,
                )
            )
    return [": ".join(filter(None, ruling)) for ruling in rulings]
