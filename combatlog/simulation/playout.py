"""The state of one playout, which advances only by commands that breach no rule."""

from collections.abc import Callable, Mapping

from msgspec.msgpack import encode

from combatlog.engine.decide import decide_commands
from combatlog.engine.draft import Draft
from combatlog.engine.ruleset import RuleSet
from combatlog.errors import Refused
from combatlog.model import events as e
from combatlog.model.actions import Action
from combatlog.model.commands import Act, Command, Next, React
from combatlog.model.reducer import apply_events
from combatlog.model.sheets import Side
from combatlog.model.state import Battle
from combatlog.simulation.dice import PlayoutDice
from combatlog.simulation.drafts import Decision, IllegalChoiceError, PlayoutDraft, RecordingDraft
from combatlog.simulation.state_graph import AbstractState, UnknownDice

ROSTER_EVENTS = frozenset({e.ConditionChanged, e.Moved, e.Joined, e.Left, e.Benched, e.Unbenched, e.UnitUpdated})
NEXT = Next()


class Playout:
    def __init__(self, rules: RuleSet, battle: Battle, seed: str, state: AbstractState | None = None) -> None:
        """`state` is the abstract state of `battle`. It changes no result, and only saves time."""
        self.rules, self.battle, self._seed, self._state = rules, battle, seed, state
        self._used_action_keys: set[str] = set()
        self._may_have_abilities = True
        self.attack_count = 0
        self.fallen_ids: set[str] = set()  # the units that have been down or out at some point
        self._scan_roster()

    def _scan_roster(self) -> None:
        battle, is_in_fight = self.battle, self.rules.is_in_fight
        self.fighter_ids: dict[Side, list[str]] = {"pc": [], "foe": []}  # the able units that are in the fight
        self.down_ids: dict[Side, list[str]] = {"pc": [], "foe": []}
        for unit in battle.units.values():
            if unit.condition != "able":
                self.fallen_ids.add(unit.id)
                if unit.condition == "down":
                    self.down_ids[unit.side].append(unit.id)
            elif is_in_fight(battle, unit):
                self.fighter_ids[unit.side].append(unit.id)
        self.is_decided = not all(self.fighter_ids.values())

    def evaluate_query[T](self, query: Callable[[Battle], T]) -> T:
        """Return `query` of the battle. Its result must not be changed, and must hold no unit."""
        result = self._state.get_result(query, query) if self._state else None
        return query(self.battle) if result is None else result

    def try_commands(self, *commands: Command, reactions: Mapping[int, React] | None = None) -> PlayoutDraft | None:
        """Return the uncommitted result of `commands`, or None if they are refused or breach a rule."""
        decision = None
        if self._state and not reactions:
            decision = self._state.get_result(encode(commands), self._decide_abstractly, commands)
            if decision and not decision.is_legal:
                return None
        draft = PlayoutDraft(self.rules, self.battle, self._create_dice(commands[-1]), self._may_have_abilities)
        draft.record, draft.decision = Action(0, "", commands), decision
        if decision and not decision.declaration:
            draft.events, draft.has_abilities = decision.events, decision.has_abilities
            apply_events(draft.battle, decision.events)
            return draft
        try:
            decide_commands(draft, commands, reactions)
        except IllegalChoiceError, Refused:
            return None
        return draft

    def _decide_abstractly(self, battle: Battle, commands: tuple[Command, ...]) -> Decision | None:
        assert self._state
        draft = RecordingDraft(self.rules, battle, UnknownDice(""))
        draft.record = Action(0, "", commands)
        try:
            decide_commands(draft, commands)
        except IllegalChoiceError, Refused:
            return Decision(False)
        except TypeError:
            if not (declaration := draft.declaration):
                return None
            events = draft.events[: declaration.start_index] + declaration.events
            return Decision(True, events, self._state.get_successor(events), draft.has_abilities, declaration)
        return Decision(True, draft.events, self._state.get_successor(draft.events), draft.has_abilities)

    def execute_next(self) -> None:
        decision = self._state and self._state.get_result(Next, self._decide_abstractly, (NEXT,))
        if decision and decision.is_legal:
            self._state, self._may_have_abilities = decision.state, decision.has_abilities
            self.advance_battle(apply_events(self.battle.copy(), decision.events), decision.events)
        else:
            self.execute_commands(NEXT)

    def execute_commands(self, *commands: Command, reactions: Mapping[int, React] | None = None) -> None:
        """Decide and commit `commands` without validation: they are `start`, `next` or a recorded action."""
        draft = Draft(self.rules, self.battle, self._create_dice(commands[-1]), self._may_have_abilities)
        decide_commands(draft, commands, reactions)
        self.commit_draft(draft)

    def commit_draft(self, draft: Draft) -> None:
        state, events, dice = self._state, draft.events, draft.dice
        if type(dice) is PlayoutDice and dice.roll_keys:
            self._used_action_keys.add(dice.action_key)
        if type(draft) is PlayoutDraft and (decision := draft.decision):
            state, events = decision.state, events[len(decision.events) :]
        self._state, self._may_have_abilities = state and state.get_successor(events), draft.has_abilities
        self.advance_battle(draft.battle, draft.events)

    def advance_battle(self, battle: Battle, events: list[e.Event]) -> None:
        """Continue from `battle`, the result of `events`."""
        self.battle = battle
        if not ROSTER_EVENTS.isdisjoint(map(type, events)):
            self._scan_roster()

    def _create_dice(self, command: Command) -> PlayoutDice:
        """Key the dice by round and actor, so that playouts from neighbouring states share their later dice."""
        key = f"{self._seed}\n{self.battle.round}\n{command.unit if type(command) is Act else ''}"
        while key in self._used_action_keys:
            key += "+"
        return PlayoutDice(key)
