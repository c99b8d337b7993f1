"""Group the players' events into frames: one for each action that they see."""

from collections.abc import Iterator, Sequence
from itertools import batched, chain

from msgspec import Struct
from msgspec.structs import replace

from combatlog.engine.ruleset import RuleSet
from combatlog.history.branch_view import BranchView
from combatlog.history.steps import Ref
from combatlog.model.actions import Action
from combatlog.model.state import ENDED, Battle
from projections.players import events as p
from projections.players.findings import PlayerFinding, find_player_findings
from projections.players.numbering import PlayerNumbers
from projections.players.projection import PlayerProjection, PlayerState, require_main_branch, run_player_projection
from projections.players.redaction import redact_events
from projections.players.state import PlayerBattle, PlayerBattleBuilder, RedactionState
from projections.runner import Projection, Waivers, iter_items

TURN_EVENT_TYPES = frozenset({p.PhaseEntered, p.TurnChanged})
RESET_EVENT_TYPES = frozenset({p.PhaseEntered, p.BattleOpened})
BATCH_SIZE = 64  # frames built in a row, which keeps their code in the CPU's caches


class PlayerFrame(Struct, frozen=True):
    """One action as players see it, and the battle after it."""

    action: int
    events: tuple[p.PlayerEvent, ...]
    battle: PlayerBattle
    findings: tuple[PlayerFinding, ...]
    source_actions: tuple[int, ...]  # the GM's numbers, for look-up only; never shown


class FrameState(Struct):
    """The last frame stays open, because a secret unit's turn can still add events to it."""

    players: PlayerState
    open_events: tuple[p.PlayerEvent, ...] = ()
    open_findings: tuple[PlayerFinding, ...] = ()
    open_source_actions: tuple[int, ...] = ()  # empty before the first frame
    deferred_events: tuple[p.PlayerEvent, ...] = ()  # side effects of secret actions, shown in the next frame
    early_events: tuple[p.PlayerEvent, ...] = ()  # in a closed frame, though they follow a secret unit's open turn


class FrameProjection(Projection[FrameState, PlayerFrame]):
    state_type = FrameState

    def __init__(
        self, rules: RuleSet, disclose: bool = False, findings: bool = True, turns: bool = True, units: bool = True
    ) -> None:
        """`disclose` is passed to `redact_events`, and `turns` to `PlayerBattleBuilder`.

        Without `findings`, no action is validated. `build_player_audit` has the same findings, from checkpoints.
        Without `units`, only the frames at the end of a battle or of the log list them.
        """
        self.rules, self._has_findings, self._has_units = rules, findings, units
        self._players, self._builder = PlayerProjection(rules, disclose), PlayerBattleBuilder(rules, turns)

    def create_state(self) -> FrameState:
        return FrameState(self._players.create_state())

    def copy_state(self, state: FrameState) -> FrameState:
        return replace(state, players=state.players.copy())

    def apply_action(self, state: FrameState, action: Action, waivers: Waivers) -> PlayerFrame | None:
        """Return the previous frame if `action` opens a new one."""
        players = state.players
        before, shown, number = players.current, players.shown, players.numbers.count
        stalled = replace(players) if players.is_stalled else None
        events, source_actions, extends_previous = self._players.redact_action(players, action)
        closed = None
        if extends_previous:
            state.open_events += _consume_early_events(state, events)
        elif not source_actions:
            state.deferred_events += tuple(events)
        else:
            if stalled:
                shown = self._keep_skipped_turns(state, stalled, events)
            is_ongoing = shown.battle.phase != ENDED and shown.battle.number == players.current.battle.number
            closed = self._build_frame(state, number, state.open_events, shown, self._has_units or not is_ongoing)
            state.open_events = state.deferred_events + _consume_early_events(state, events)
            if self._has_findings:
                state.open_findings = find_player_findings(self.rules, before, action, number + 1, waivers)
            state.open_source_actions, state.deferred_events = source_actions, ()
        if not players.is_stalled:
            state.early_events = ()
        return closed

    def _keep_skipped_turns(
        self, state: FrameState, stalled: PlayerState, next_events: list[p.PlayerEvent]
    ) -> RedactionState:
        """Keep in the open frame the turn and phase changes that players saw early, and return the state that it shows.

        Damage and the like are kept only if `next_events` confirm them, since their numbers could still change.
        """
        events, skipped = self._players.skip_secret_turns(stalled)
        if next_events[: len(events)] != events and not TURN_EVENT_TYPES.issuperset(map(type, events)):
            return stalled.shown
        state.open_events += _consume_early_events(state, events)
        state.early_events = tuple(events)
        return skipped

    def get_open_frame(self, state: FrameState) -> PlayerFrame | None:
        events, shown = self._players.skip_secret_turns(state.players)
        all_events = state.open_events + _consume_early_events(replace(state), events)
        return self._build_frame(state, state.players.numbers.count, all_events, shown, True)

    def is_amendment_visible(self, state: FrameState, earlier: Action, action: Action) -> bool:
        """Return whether players would see any difference between two versions of the next action."""
        current = state.players.current
        try:
            old, new = (redact_events(self.rules, current, version.events)[0] for version in (earlier, action))
        except KeyError:  # `earlier` names a unit that another correction has removed
            return True
        return old != new

    def _build_frame(
        self, state: FrameState, number: int, events: Sequence[p.PlayerEvent], shown: RedactionState, has_units: bool
    ) -> PlayerFrame | None:
        if not state.open_source_actions:
            return None
        battle = self._builder.build_battle(shown) if has_units else self._builder.build_header(shown.battle)
        return PlayerFrame(
            number, _normalize_events(events, battle), battle, state.open_findings, state.open_source_actions
        )


def _consume_early_events(state: FrameState, events: list[p.PlayerEvent]) -> tuple[p.PlayerEvent, ...]:
    """Return `events` without those that were shown early, and remove those from `state.early_events`."""
    if not state.early_events:
        return tuple(events)
    early, remaining = list(state.early_events), []
    for event in events:
        if event in early:
            early.remove(event)
        else:
            remaining.append(event)
    state.early_events = tuple(early)
    return tuple(remaining)


def _normalize_events(events: Sequence[p.PlayerEvent], battle: PlayerBattle) -> tuple[p.PlayerEvent, ...]:
    """Drop the phase changes between turns, whose count would reveal secret turns, and add who is up."""
    if not battle.active and RESET_EVENT_TYPES.isdisjoint(map(type, events)):
        return tuple(events)
    kept: list[p.PlayerEvent] = []
    changes_turn = is_reset = False
    for index, event in enumerate(events):
        if type(event) is p.PhaseEntered:
            changes_turn = is_reset = True
            if not event.turning and (battle.active or p.PhaseEntered in map(type, events[index + 1 :])):
                continue
        elif type(event) is p.TurnChanged:
            if is_reset and event.what == "again":
                continue
            changes_turn |= event.what in ("ended", "passed", "waited")
        elif type(event) is p.Declared or type(event) is p.BattleOpened:
            changes_turn = is_reset = type(event) is p.BattleOpened
        kept.append(event)
    if changes_turn and battle.active:
        active = [p.UnitRef(unit.id, unit.name, unit.side) for unit in battle.units if unit.name == battle.active]
        kept += [p.TurnChanged(unit, "up") for unit in active]
    return tuple(kept)


def iter_player_frames(
    view: BranchView, *, findings: bool = True, turns: bool = True, units: bool = True, since: Ref | None = None
) -> Iterator[PlayerFrame]:
    """With `since`, an ancestor of the head, yield only the frames of the actions after it."""
    projection = FrameProjection(view.rules, findings=findings, turns=turns, units=units)
    return _iter_frames(projection, require_main_branch(view), since)


def build_disclosed_frame(view: BranchView, numbers: PlayerNumbers, number: int) -> tuple[PlayerBattle, PlayerFrame]:
    """Return the battle before the players' action `number`, and its frame with foes' rolls and sums disclosed."""
    previous = numbers.find_gm_number(number - 1)
    since = view.before_action(previous).head if previous else None
    frames = _iter_frames(FrameProjection(view.rules, disclose=True), view, since)
    empty = PlayerBattleBuilder(view.rules).build_battle(RedactionState(Battle()))
    return next(frames).battle if previous else empty, next(frames)


def _iter_frames(projection: FrameProjection, view: BranchView, since: Ref | None) -> Iterator[PlayerFrame]:
    state = FrameState(run_player_projection(replace(view, head=since)).copy()) if since else projection.create_state()
    frames = iter_items(projection, state, view.tree.get_actions(view.head, since))
    yield from chain.from_iterable(batched(frames, BATCH_SIZE, strict=False))
    if last := projection.get_open_frame(state):
        yield last
