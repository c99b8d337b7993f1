"""Decides recorded actions again. The result depends only on their commands, their intents and their dice."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from combatlog.engine.decide import decide_command
from combatlog.engine.dice import Dice
from combatlog.engine.draft import Draft
from combatlog.engine.roster import FIRST_NUMBER, UnitNumbering
from combatlog.errors import MissingRoll, Refused
from combatlog.history.action_tree import list_checkpoint_indexes
from combatlog.history.branch_view import BranchView
from combatlog.history.state_diff import BattleFold
from combatlog.i18n import N_, tr
from combatlog.model import commands as c
from combatlog.model.actions import Action, Intent
from combatlog.model.events import Answered, BattleOpened, RollKey
from combatlog.model.state import ENDED, Battle
from combatlog.progress import track_progress

# Rolls that the GM gave when a correction asked for them, by action, roller and purpose.
type SuppliedRolls = Mapping[tuple[int, str, str], c.Roll]

INSERTED_ROLL_INDEX = 1000  # separates the new dice of an inserted action from those of its anchor


class Replay:
    """Decides the actions `new` in place of `old`, both of which start from the state `start`.

    The old events are folded alongside for the report, and to stop early where the two lines converge.
    """

    def __init__(
        self, view: BranchView, start: Battle, old: Sequence[Action], new: Sequence[Action], rolls: SuppliedRolls
    ) -> None:
        self._view, self._old, self._new, self._supplied_rolls = view, old, new, rolls
        self.start = start
        self.old_fold = BattleFold(start)
        self.battle = start
        self.final_states: dict[int, Battle] = {}  # of the battles that the new actions close
        self.decided: list[Action] = []  # the leading new actions, as they were decided
        self.checkpoint_states: dict[int, Battle] = {}  # by index in `decided`, the states that are worth storing
        self.has_new_rolls = False

    @property
    def replaced(self) -> Sequence[Action]:
        """The old actions that `decided` replaces."""
        return self._old[: len(self._old) - len(self._new) + len(self.decided)]

    def keep_events(self) -> None:
        """Take the edited actions as they are, for a correction that changes no event."""
        self.decided = list(self._new[: len(self._new) - _count_shared_tail(self._old, self._new)])

    def decide_actions(self) -> None:
        old, new, decided = self._old, self._new, self.decided
        shared, folded, checkpoint_indexes = _count_shared_tail(old, new), 0, list_checkpoint_indexes(len(new))
        for group in track_progress(_group_with_reactions(new), N_("Deciding later actions again"), len(new)):
            if (remaining := len(new) - len(decided)) <= shared:
                self.old_fold.apply_actions(old[folded : len(old) - remaining])
                folded = len(old) - remaining
                if self.battle == self.old_fold.battle:
                    return
            before = self.battle
            for action in self._decide_group(group, remaining == len(group)):
                if len(decided) in checkpoint_indexes:
                    self.checkpoint_states[len(decided)] = self.battle
                decided.append(action)
            if before.number and self.battle.number != before.number:
                self.final_states |= BattleFold(before).apply_actions([decided[-len(group)]]).final_states
        self.old_fold.apply_actions(old[folded:])

    def _decide_group(self, group: list[Action], is_last: bool) -> list[Action]:
        action, *reactions = group
        if action.reaction:  # the action that it answers was dropped
            return [replace(each, events=(), void=True) for each in group]
        if self._supplied_rolls:
            commands = (_add_supplied_rolls(self._supplied_rolls, action.number, each) for each in action.commands)
            action = replace(action, commands=tuple(commands))
        kept = _sort_keys(action.roll_keys) if action.spare else action.roll_keys
        draft = Draft(self._view.rules, self.battle, dice := self._create_dice(action, kept, is_last))
        try:
            action = self._decide_commands(draft, action, reactions)
        except Refused as refusal:
            raise _locate_refusal(action, refusal) from None
        if action.void:
            action = replace(action, spare=_sort_keys(kept))
        else:
            self.battle = draft.battle
            self.has_new_rolls |= dice.has_new_rolls
        actions = [group[0] if action == group[0] else action]  # keeps one copy of an unchanged action
        for each in reactions:
            is_declared = each.number in draft.declared_reactions
            actions.append(
                replace(each, events=(Answered(action.number),) if is_declared else (), void=not is_declared)
            )
        return actions

    def _decide_commands(self, draft: Draft, action: Action, reactions: list[Action]) -> Action:
        commands, numbering, void_parts = action.commands, None, []
        by_number = {each.number: each.reaction for each in reactions if each.reaction} if reactions else None
        for index, command in enumerate(commands):
            intent = action.get_intent(index) or self._build_default_intent(draft, action)
            if len(commands) == len(action.intents) > 1:
                draft.dice.withheld = {key for other in action.intents if other is not intent for key in other.keys}
            if type(command) is c.Join and not numbering:
                numbering = UnitNumbering(action.unit_numbers, self._find_reserved_numbers(action))
            if not decide_command(draft, commands, index, by_number, intent, numbering):
                void_parts.append(index)
        if len(void_parts) == len(commands):
            return replace(action, events=(), void=True, void_parts=())
        return replace(
            action,
            events=tuple(draft.events),
            void=False,
            spare=_sort_keys(draft.dice.unused_keys),
            unit_numbers=numbering.get_entries() if numbering else action.unit_numbers,
            void_parts=tuple(void_parts),
        )

    def _build_default_intent(self, draft: Draft, action: Action) -> Intent:
        """Return the intent of a command that has none. A unit that fell earlier in its line is not newly down."""
        was_down = {unit.id for unit in self.battle.units.values() if not unit.able}
        fallen = [unit.id for unit in draft.units.values() if not unit.able and unit.id not in was_down]
        return Intent(0, "", "", (), (*(action.intents[0].down if action.intents else ()), *fallen))

    def _create_dice(self, action: Action, kept: Sequence[RollKey], is_last: bool) -> Dice:
        """New keys come from the action's number, so that they do not depend on the order of corrections.

        The last action instead continues the round's keys, so that an amend gives the same faces as retyping it.
        """
        secret, key = self._view.timeline.secret, self._view.dice_key
        if is_last:
            return Dice(secret, key, kept, {spare for each in self._new if each is not action for spare in each.spare})
        if not action.anchor:
            return Dice(secret, key, kept, (), (-action.number, 0))
        siblings = [each for each in self._new if each.anchor == action.anchor and each is not action]
        taken = {*each.roll_keys for each in siblings}
        return Dice(secret, key, kept, taken, (-action.anchor, INSERTED_ROLL_INDEX))

    def _find_reserved_numbers(self, action: Action) -> set[int]:
        """Return the unit numbers that the actions after `action` assign in the same battle, or to any PC."""
        if {unit_id for unit_id, _ in action.unit_numbers}.issuperset(
            unit_id for command in action.commands if type(command) is c.Join for unit_id in command.sheets
        ):
            return set()
        reserved, battle_number = set[int](), self.battle.number + (self.battle.phase == ENDED) or 1
        is_same_battle = True
        for later in self._new[len(self.decided) + 1 :]:
            is_same_battle &= not any(
                type(each) is BattleOpened and each.number > battle_number for each in later.events
            )
            reserved.update(n for _, n in later.unit_numbers if is_same_battle or n < FIRST_NUMBER["foe"])
        return reserved


def _sort_keys(keys: Sequence[RollKey]) -> tuple[RollKey, ...]:
    """Return `keys` in the order of their allocation: an action's own, and then those that corrections added."""
    if not keys:
        return ()
    return tuple(sorted(keys, key=lambda key: (key.round < 0, key.battle, key.round, key.nth, key.roller, key.purpose)))


def _add_supplied_rolls(rolls: SuppliedRolls, number: int, command: c.Command) -> c.Command:
    for (action, unit, purpose), roll in rolls.items():
        if action != number:
            continue
        if isinstance(command, c.Start):
            command = replace(command, rolls={unit: roll, **command.rolls})
        elif isinstance(command, c.Act) and purpose == "evade" and unit in command.targets:
            command = replace(command, evade={unit: roll, **command.evade})
        elif isinstance(command, c.Act) and command.unit == unit and command.verb in ("attack", "use"):
            command = replace(command, rolls={purpose: roll, **command.rolls})
    return command


def _group_with_reactions(actions: Sequence[Action]) -> Iterator[list[Action]]:
    """Yield each action with the reactions that answer it, which directly follow it."""
    group: list[Action] = []
    for action in actions:
        if group and not ((reaction := action.reaction) and reaction.answers == group[0].number):
            yield group
            group = []
        group.append(action)
    if group:
        yield group


def _count_shared_tail(old: Sequence[Action], new: Sequence[Action]) -> int:
    """Return how many actions at the end of `new` the correction left unedited, with all of their reactions."""
    shared = 0
    for before, after in zip(reversed(old), reversed(new), strict=False):
        if before is not after:
            break
        shared += 1
    while shared and new[-shared].reaction:
        shared -= 1
    return shared


def _locate_refusal(action: Action, refusal: Refused) -> Refused:
    refusal.message = tr(
        "Action #{number} ({text}) stops this: {cause}", number=action.number, text=action.text, cause=refusal.message
    )
    if isinstance(refusal, MissingRoll):
        refusal.action = action.number
    return refusal
