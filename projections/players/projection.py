"""The fold that decides which actions players see, and numbers them."""

from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from combatlog.engine.decide import decide_commands
from combatlog.engine.dice import Dice
from combatlog.engine.draft import Draft
from combatlog.engine.ruleset import RuleSet
from combatlog.errors import Refused
from combatlog.history.branch_view import BranchView
from combatlog.history.steps import MAIN
from combatlog.i18n import tr
from combatlog.model import commands as c
from combatlog.model.actions import Action
from combatlog.model.events import Reacted, TurnEnded
from combatlog.model.state import Battle
from projections.players import events as p
from projections.players.numbering import PlayerNumbers
from projections.players.redaction import redact_events
from projections.players.state import KnownUnit, PlayerBattle, PlayerBattleBuilder, RedactionState
from projections.runner import Projection, Waivers, run_projection


class PlayerState(Struct):
    current: RedactionState
    shown: RedactionState  # after the last action that changed the players' view
    numbers: PlayerNumbers
    is_stalled: bool = False  # a secret unit is active in `shown`

    def copy(self) -> PlayerState:
        return replace(self, numbers=PlayerNumbers(self.numbers.runs.copy(), self.numbers.count))


class RedactedAction(NamedTuple):
    """With `source_actions`, it has a players' number of its own. With neither flag, its events wait for the next."""

    events: list[p.PlayerEvent]
    source_actions: tuple[int, ...] = ()  # the GM's numbers of the action and of its visible reactions
    extends_previous: bool = False  # it is a secret unit's turn, whose events join the previous visible action


class PlayerProjection(Projection[PlayerState]):
    name = "players"
    state_type = PlayerState

    def __init__(self, rules: RuleSet, disclose: bool = False) -> None:
        """`disclose` is passed to `redact_events`. It changes the events, and never the state."""
        self.rules, self._disclose = rules, disclose

    def create_state(self) -> PlayerState:
        return PlayerState(empty := RedactionState(Battle()), empty, PlayerNumbers())

    def copy_state(self, state: PlayerState) -> PlayerState:
        return state.copy()

    def apply_action(self, state: PlayerState, action: Action, waivers: Waivers) -> None:
        self.redact_action(state, action)

    def redact_action(self, state: PlayerState, action: Action) -> RedactedAction:
        """Apply `action` to `state`, and return what players see of it."""
        before, known_before = state.current.battle, state.current.known_units
        events, state.current = redact_events(self.rules, state.current, action.events, self._disclose)
        after, known_units = state.current.battle, state.current.known_units
        is_secret = len(known_before) < len(before.units) or len(known_units) < len(after.units)
        is_secret = is_secret and _is_secret_action(before, action)
        if is_secret and state.is_stalled:
            redacted = RedactedAction(events, (), True)
        elif not _has_visible_event(events) or (is_secret and not self._closes_round(before, after)):
            return RedactedAction(events)
        else:
            reactions = [each.action for each in action.events if type(each) is Reacted and each.unit in known_units]
            state.numbers.add_action(action.number, reactions)
            redacted = RedactedAction(events, (action.number, *reactions))
        state.shown = state.current
        state.is_stalled = len(known_units) < len(after.units) and self._is_secret_unit_active(after)
        return redacted

    def skip_secret_turns(self, state: PlayerState) -> tuple[list[p.PlayerEvent], RedactionState]:
        """Return the extra events and the state to show, as if every active secret unit had passed."""
        events: list[p.PlayerEvent] = []
        shown, current = state.shown, state.current
        for _ in range(len(current.battle.units)) if state.is_stalled else ():
            if not self._is_secret_unit_active(current.battle):
                break
            draft = Draft(self.rules, current.battle, Dice("", "whatif"))
            decide_commands(draft, (c.Next(),))
            turn_events, current = redact_events(self.rules, current, draft.events, self._disclose)
            events, shown = events + turn_events, current
        return events, shown

    def _is_secret_unit_active(self, battle: Battle) -> bool:
        return bool((unit := self.rules.get_unit_ended_by_next(battle)) and unit.secret)

    def _closes_round(self, before: Battle, after: Battle) -> bool:
        """Return whether a secret action ended the visible part of a round, which must be shown at once."""
        if before.number != after.number or (before.round, before.phase) == (after.round, after.phase):
            return False
        return before.round != after.round or all(unit.secret for unit in self.rules.order(after))


def _has_visible_event(events: list[p.PlayerEvent]) -> bool:
    """A battle that opens with no other event was opened by a secret."""
    return len(events) > 1 or (bool(events) and type(events[0]) is not p.BattleOpened)


def _is_secret_action(battle: Battle, action: Action) -> bool:
    """Return whether `action` concerns only secret units. Each `next` in it must end a secret unit's turn."""
    others = [command for command in action.commands if type(command) is not c.Next]
    if next_count := len(action.commands) - len(others):
        ended = [battle.units.get(event.unit) for event in action.events if type(event) is TurnEnded]
        if len(ended) < next_count or not all(unit and unit.secret for unit in ended) or battle.side:
            return False
    return all(_is_secret_command(battle, command) for command in others)


def _is_secret_command(battle: Battle, command: c.Command) -> bool:
    if type(command) is c.Join:
        return all(sheet.secret for sheet in command.sheets.values())
    if type(command) in (c.Reveal, c.React):
        return False
    unit_ids = getattr(command, "targets", ())
    if actor_id := getattr(command, "unit", ""):
        unit_ids = (actor_id, *unit_ids)
    for unit_id in unit_ids:
        if unit_id not in battle.units or not battle.units[unit_id].secret:
            return False
    return bool(unit_ids)


def require_main_branch(view: BranchView) -> BranchView:
    if view.branch != MAIN:
        raise Refused(tr("Players see only main, and {name} is a what-if.", name=view.branch))
    return view


def run_player_projection(view: BranchView) -> PlayerState:
    return run_projection(PlayerProjection(view.rules), require_main_branch(view))


def get_shown_state(view: BranchView) -> RedactionState:
    return PlayerProjection(view.rules).skip_secret_turns(run_player_projection(view))[1]


def build_player_state(view: BranchView) -> PlayerBattle:
    return PlayerBattleBuilder(view.rules).build_battle(get_shown_state(view))


def get_player_numbers(view: BranchView) -> PlayerNumbers:
    """Return the players' numbers at the head of main, whichever branch and head `view` has."""
    return run_player_projection(view.with_branch(MAIN)).numbers


def is_action_visible(rules: RuleSet, before: Battle, action: Action) -> bool:
    """Decide without the earlier actions, by assuming that every status that a foe holds is part of its sheet."""
    if action.reaction:
        return not action.void and not ((actor := before.units.get(action.reaction.unit)) and actor.secret)
    known_units = {
        unit.id: KnownUnit(
            p.UnitRef(unit.number, unit.name, unit.side),
            unit.number,
            unit.hp,
            frozenset((status.name, status.condition) for status in unit.statuses if unit.side == "foe"),
        )
        for unit in before.units.values()
        if not unit.secret
    }
    events, _ = redact_events(rules, RedactionState(before, known_units), action.events)
    return _has_visible_event(events) and not _is_secret_action(before, action)
