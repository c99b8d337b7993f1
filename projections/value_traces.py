"""Trace a pool, a sheet value or a status of a unit to the actions that changed it."""

from collections import Counter
from collections.abc import Iterator
from itertools import takewhile

from msgspec import Struct

from combatlog.engine.effects.values import get_value_terms, get_values
from combatlog.history.branch_view import BranchView
from combatlog.history.steps import Ref
from combatlog.model import events as e
from combatlog.model.reducer import apply_events
from combatlog.model.state import Unit
from projections.explanation import AnyEvent, Explainer, list_rulings

MIN_CAUSE_COUNT = 30  # a trace has the whole current battle, and earlier battles until it has this many causes


class Cause(Struct):
    """One change, with the action that made it."""

    action: int
    text: str
    change: int | None  # for a pool
    rule: str
    terms: tuple[e.Term, ...]
    workings: list[str]
    rulings: list[str]
    battle: int


class Trace(Struct):
    """For a pool, `start` and the changes add up to `value`."""

    unit: str
    subject: str
    value: int | None
    start: int | None  # as the unit joined, or entered `first_battle`
    causes: list[Cause]
    first_battle: int | None = None  # set if the trace does not reach back to where the unit joined
    modifiers: tuple[e.Term, ...] = ()  # for a sheet number, `start` and these add up to `value`
    on_sheet: bool = False  # `start` is the sheet's number as it is now, after every cause


def trace_values(view: BranchView, unit: Unit, subjects: list[str]) -> list[Trace]:
    """Return the changes to each of `subjects`, the pools, sheet values or statuses of `unit`."""
    start, first_battles, relevant_numbers = _find_trace_start(view, unit.id, subjects)
    battle = view.tree.get_state(start).copy()
    traces = {subject: Trace(unit.name, subject, None, None, [], first_battles.get(subject)) for subject in subjects}
    for action in view.tree.get_actions(view.head, start):
        if action.number not in relevant_numbers:
            apply_events(battle, action.events)
            continue
        explainer = Explainer(view.rules, battle)
        explainer.narrate_action(action)
        number, battle = battle.number, explainer.battle
        for event, sentence in explainer.explained:
            if type(event) is e.BattleOpened:
                number = event.number
            elif type(event) is e.Joined and event.joiner.id == unit.id:  # its id may have been another unit's
                for each in traces.values():
                    each.causes.clear()
            trace = traces.get(_get_subject(event, unit.id))
            if trace and number >= (trace.first_battle or 0):
                workings = [*_iter_causing_sentences(event, explainer.explained), sentence]
                change = event.after - event.before if isinstance(event, e.Damaged | e.Healed | e.PoolChanged) else None
                rule, terms = getattr(event, "rule", ""), getattr(event, "terms", ())
                rulings = list_rulings(view, action)
                trace.causes.append(Cause(action.number, action.text, change, rule, terms, workings, rulings, number))
    for trace in traces.values():
        _set_trace_values(view, unit, trace)
    return list(traces.values())


def _find_trace_start(
    view: BranchView, unit_id: str, subjects: list[str]
) -> tuple[Ref | None, dict[str, int], set[int]]:
    """Return where to start folding, the first battle of each trace that is cut, and the actions to explain."""
    counts, first_battles, relevant_numbers, start = Counter[str](), dict[str, int](), set[int](), view.head
    for ref, action in view.tree.iter_ancestors(view.head):
        for event in reversed(action.events):
            if (subject := _get_subject(event, unit_id)) in subjects and subject not in first_battles:
                counts[subject] += 1
                relevant_numbers.add(action.number)
                start = view.tree.get_parent(ref)
            elif type(event) is e.BattleOpened:
                first_battles = {
                    each: event.number for each in subjects if counts[each] >= MIN_CAUSE_COUNT
                } | first_battles
            if (type(event) is e.Joined and event.joiner.id == unit_id) or len(first_battles) == len(subjects):
                return start, first_battles, relevant_numbers
    return start, first_battles, relevant_numbers


def _set_trace_values(view: BranchView, unit: Unit, trace: Trace) -> None:
    if trace.subject in unit.pools:
        trace.value = unit.pools[trace.subject]
        trace.start = trace.value - sum(cause.change or 0 for cause in trace.causes)
    elif trace.subject in get_values(view.rules, view.battle, unit):
        base, *modifiers = terms = get_value_terms(view.rules, view.battle, unit, trace.subject)
        trace.start, trace.value, trace.modifiers = base.value, e.sum_terms(terms), tuple(modifiers)
        trace.on_sheet = True
    elif status := unit.status(trace.subject):
        trace.value = status.value


def _get_subject(event: AnyEvent, unit_id: str) -> str:
    """Return the pool, value or status of the unit that `event` changes, or an empty string."""
    if getattr(event, "unit", None) != unit_id:
        return ""
    match event:
        case e.Damaged() | e.Healed():
            return "hp"
        case e.PoolChanged():
            return event.pool
        case e.StatusChanged() | e.ActiveEffectChanged() if status := event.after or event.before:
            return status.name
        case e.MaximumChanged():
            return f"max-{event.pool}"
        case e.SheetChanged():
            return event.key
        case e.Moved():
            return "at"
        case e.ConditionChanged():
            return "condition"
    return ""


def _iter_causing_sentences(change: AnyEvent, explained: list[tuple[AnyEvent, str]]) -> Iterator[str]:
    """Yield the rolls, contest and reactions that precede `change`, if it is an attack's damage or healing."""
    if isinstance(change, e.Healed) or (isinstance(change, e.Damaged) and change.terms[0].label == "damage"):
        for event, sentence in takewhile(lambda pair: pair[0] is not change, explained):
            if isinstance(event, e.Rolled):
                is_relevant = event.unit == change.unit if event.purpose == "evade" else bool(event.unit or event.faces)
            else:
                is_relevant = isinstance(event, e.Reacted) or getattr(event, "target", "") == change.unit
            if is_relevant:
                yield sentence
