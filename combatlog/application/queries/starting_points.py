"""Finds in the history of a branch the states from which playouts start."""

from collections.abc import Sequence

from combatlog.engine.ruleset import RuleSet
from combatlog.errors import Refused
from combatlog.history.branch_view import BranchView
from combatlog.i18n import tr
from combatlog.model import events as e
from combatlog.model.actions import Action
from combatlog.model.reducer import apply_events
from combatlog.model.state import ENDED, Battle
from combatlog.simulation.jobs import StartingPoint

TURN_BOUNDARIES = frozenset({e.TurnOpened, e.PhaseEntered, e.BattleOpened})


def find_starting_point(view: BranchView, battle_number: int) -> StartingPoint:
    """Return the latest state of battle `battle_number`. If it has ended, that is the state before its `end`."""
    if (battle := view.battle).number == battle_number and battle.phase != ENDED:
        actions = []
        for _, action in view.tree.iter_ancestors(view.head):
            actions.append(action)
            if not TURN_BOUNDARIES.isdisjoint(map(type, action.events)):
                break
        events = [*action.events for action in reversed(actions)]
    else:
        initial, actions = read_battle(view, battle_number)
        events = _take_events_before_end(actions, battle_number)
        battle = apply_events(initial.copy(), events)
    return StartingPoint(battle, update_spent_ids(view.rules, frozenset(), events))


def _take_events_before_end(actions: Sequence[Action], battle_number: int) -> list[e.Event]:
    """Return the events of `actions` up to the command that ends battle `battle_number`."""
    events: list[e.Event] = []
    command_start, is_open = 0, False
    for event in (*(e.Continued(), *action.events) for action in actions):
        if type(event) is e.Continued:
            command_start = len(events)
        elif type(event) is e.BattleOpened and event.number == battle_number:
            is_open = True
        elif is_open and (type(event) is e.BattleOpened or (type(event) is e.PhaseEntered and event.phase == ENDED)):
            return events[:command_start]
        events.append(event)
    return events


def update_spent_ids(rules: RuleSet, spent_ids: frozenset[str], events: Sequence[e.Event]) -> frozenset[str]:
    """Return the units that have taken a main action in the open turn. A game without rules allows another."""
    for event in events:
        if type(event) in TURN_BOUNDARIES:
            spent_ids = frozenset()
        elif type(event) is e.Declared and event.timing == rules.main_timing:
            spent_ids |= {event.unit} if event.verb in ("attack", "use") else set()
    return spent_ids


def read_battle(view: BranchView, number: int) -> tuple[Battle, list[Action]]:
    """Return the state before battle `number`, and its actions up to and including the one that opens the next."""
    if not number:  # no battle has been opened
        return Battle(), []
    if number > view.battle.number:
        raise Refused(tr("There is no battle {number}.", number=number))
    actions: list[Action] = []
    for ref, action in view.tree.iter_ancestors(view.head):
        actions.append(action)
        opened = [event.number for event in action.events if type(event) is e.BattleOpened]
        if number in opened:
            return view.tree.get_state(view.tree.get_parent(ref)), actions[::-1]
        if opened:
            del actions[:-1]
    raise Refused(tr("There is no battle {number}.", number=number))
