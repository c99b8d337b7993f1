"""Captures the intent of a typed command, and finds one for actions that have none: inserted, moved or format 1."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from combatlog.engine.draft import GameRules
from combatlog.history.branch_view import BranchView, iter_transitions
from combatlog.history.steps import Recorded, Ref, Step, get_entries
from combatlog.model.actions import Action, Intent
from combatlog.model.commands import Act, Command, ImportedCommand, Next
from combatlog.model.events import Continued, Declared, Event, Joined, Rolled, TurnEnded
from combatlog.model.reducer import apply_events
from combatlog.model.state import Battle


def capture_intent(rules: GameRules, battle: Battle) -> Intent:
    """Return the intent of a command that is typed in the state `battle`."""
    active, units = rules.get_unit_ended_by_next(battle), battle.units.values()
    pending = tuple([unit.number for unit in units if unit.able and not unit.acted])
    down = tuple([unit.id for unit in units if not unit.able])
    return Intent(battle.round, battle.phase, active.id if active else "", pending, down)


def build_insertion_intent(view: BranchView, anchor: int) -> Intent:
    """Return the intent of an action that is put after action `anchor`.

    It comes from the state in which `anchor` was first recorded, so it does not depend on other corrections.
    """
    ref = next(ref for ref, action in iter_versions(view, anchor) if action.number == anchor)
    return replace(capture_intent(view.rules, view.tree.get_state(ref)), round=0, phase="", turn="")


def add_format_1_intents(view: BranchView, parent: Ref | None, actions: Sequence[Action]) -> list[Action]:
    """Return `actions`, which follow `parent`, with intents derived for those that were stored without any.

    An intent comes from the action's stored events, so that deciding it again gives the result that the GM last saw.
    A void action has none, so its intent comes from the events that it was first recorded with.
    """
    if not any(map(_lacks_intents, actions)):
        return list(actions)
    void = {action.number: action for action in actions if action.void and _lacks_intents(action)}
    first_refs: dict[int, Ref] = {}
    for ref, version in iter_versions(view, min(void)) if void else ():
        if version.number in void and not version.void:
            first_refs.setdefault(version.number, ref)
    upgraded = []
    for before, action, _ in iter_transitions(actions, view.tree.get_state(parent)):
        source = action
        if first := first_refs.get(action.number):
            before, source = view.tree.get_state(view.tree.get_parent(first)), view.tree.get_action(first)
        if _lacks_intents(action):
            numbers = tuple((each.joiner.id, each.joiner.number) for each in action.events if type(each) is Joined)
            intents = _derive_intents(view.rules, before, action.commands, source.events)
            action = replace(action, intents=intents, unit_numbers=numbers)
        upgraded.append(action)
    return upgraded


def _lacks_intents(action: Action) -> bool:
    return not (action.intents or action.reaction or isinstance(action.commands[-1], ImportedCommand))


def iter_steps_back(view: BranchView, number: int) -> Iterator[tuple[int, Step]]:
    """Yield each version and step, the latest first, at least as far back as the one that added action `number`."""
    for version in range(view.timeline.version, 1, -1):
        step = view.tree.store.get_record(version).step
        yield version, step
        if type(step) is Recorded and step.action.number <= number:
            return


def iter_versions(view: BranchView, number: int) -> Iterator[tuple[Ref, Action]]:
    """Yield every stored version of the actions from `number` on, the earliest first."""
    for version, step in reversed(list(iter_steps_back(view, number))):
        for index, entry in enumerate(get_entries(step)):
            if type(entry) is Action:
                yield Ref(version, index), entry


def _derive_intents(
    rules: GameRules, battle: Battle, commands: Sequence[Command], events: Sequence[Event]
) -> tuple[Intent, ...]:
    battle = battle.copy()
    intents, is_passing = [capture_intent(rules, battle)], False
    for event in events:
        command = commands[min(len(intents), len(commands)) - 1]
        if is_passing and _is_own_event(command, event):  # an earlier correction passed turns before the command
            intents[-1] = replace(intents[-1], round=battle.round, turn=capture_intent(rules, battle).turn)
        is_passing = (is_passing or (type(event) is TurnEnded and event.passed)) and not _is_own_event(command, event)
        apply_events(battle, (event,))
        if type(event) is Continued:
            intents.append(capture_intent(rules, battle))
            is_passing = False
        elif type(event) is Rolled and event.slot and len(commands) > 1:
            intents[-1] = replace(intents[-1], keys=(*intents[-1].keys, event.slot))
    intents += [replace(intents[-1], keys=())] * (len(commands) - len(intents))
    return tuple(map(_merge_stored_fields, intents, commands, strict=False))


def _is_own_event(command: Command, event: Event) -> bool:
    return type(event) is Declared or (
        type(command) is Next and type(event) is TurnEnded and event.unit == command.unit
    )


def _merge_stored_fields(intent: Intent, command: Command) -> Intent:
    """A format 1 command holds part of its intent, which is right even if a correction stored the action."""
    if type(command) is Next and command.phase:
        return replace(intent, phase=command.phase, turn=command.unit)
    if type(command) is Act and command.unit:
        others = tuple(unit for unit in intent.down if unit != command.unit)
        return replace(intent, down=(*others, command.unit) if command.down else others)
    return intent
