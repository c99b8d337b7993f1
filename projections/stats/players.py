"""The players' statistics, from the players' frames alone."""

from copy import deepcopy

from msgspec import Struct

from combatlog.engine.ruleset import RuleSet
from combatlog.history.branch_view import BranchView
from combatlog.model.actions import Action
from projections.players import events as p
from projections.players.frames import FrameProjection, FrameState, PlayerFrame
from projections.players.projection import require_main_branch
from projections.players.state import PlayerUnit
from projections.runner import Projection, Waivers, run_projection
from projections.stats.accumulator import StatsAccumulator, compute_prevented
from projections.stats.gm_stats import is_charted
from projections.stats.report import Stats
lazy from projections.filters import Selection

BANDS: tuple[p.Band, ...] = ("fallen", "bloodied", "hurt", "unhurt")


class PlayerStatsState(Struct):
    frames: FrameState
    totals: StatsAccumulator  # of the closed frames
    units: dict[int, PlayerUnit] = {}  # after the last closed frame
    statuses: dict[int, list[str]] = {}
    skills: dict[str, str] = {}  # the last one that each unit declared
    fallen: set[int] = set()


class PlayerStatsProjection(Projection[PlayerStatsState]):
    state_type, is_state_large = PlayerStatsState, True

    def __init__(self, rules: RuleSet, selection: Selection | None = None) -> None:
        self.rules, self.name = rules, "player-stats" if selection is None else ""
        self.frames, self._selection = FrameProjection(rules, findings=False, turns=False), selection

    def create_state(self) -> PlayerStatsState:
        return PlayerStatsState(self.frames.create_state(), StatsAccumulator(players=True))

    def copy_state(self, state: PlayerStatsState) -> PlayerStatsState:
        frames, statuses = self.frames.copy_state(state.frames), deepcopy(state.statuses)
        return PlayerStatsState(frames, state.totals.copy(), state.units, statuses, {**state.skills}, {*state.fallen})

    def apply_action(self, state: PlayerStatsState, action: Action, waivers: Waivers) -> None:
        if frame := self.frames.apply_action(state.frames, action, waivers):
            self._apply_frame(state, frame)

    def build_report(self, state: PlayerStatsState) -> Stats:
        if frame := self.frames.get_open_frame(state.frames):
            self._apply_frame(state := self.copy_state(state), frame)
        return state.totals.build_report(self._selection)

    def _apply_frame(self, state: PlayerStatsState, frame: PlayerFrame) -> None:
        state.totals.begin_action(frame.action, self._selection is None or frame.action in self._selection)
        for event in frame.events:
            _apply_event(self.rules, state, event)
        previous_units, state.units = state.units, {unit.id: unit for unit in frame.battle.units}
        for unit in frame.battle.units:
            if unit != previous_units.get(unit.id) and str(unit.id) in state.totals.present:
                _update_unit(self.rules, state, unit)


def build_player_stats(view: BranchView, selection: Selection | None = None) -> Stats:
    """`selection` holds the players' action numbers."""
    projection = PlayerStatsProjection(view.rules, selection)
    return projection.build_report(run_projection(projection, require_main_branch(view)))


def _apply_event(rules: RuleSet, state: PlayerStatsState, event: p.PlayerEvent) -> None:
    totals, key, source = state.totals, _get_key(event, "unit"), _get_key(event, "source")
    match event:
        case p.Roll() if event.source != "fixed":
            totals.add_roll(key, event)
        case p.Declared():
            state.skills[key] = event.skill
        case p.Contested():
            totals.add_contest(source, _get_key(event, "target"), event.hit)
        case p.PcDamaged(terms=(base, *_)):
            cause = state.skills.get(source, "") if base.label == "damage" else base.label
            totals.add_damage(
                source, key, event.before - event.after, compute_prevented(event.terms, event.amount), cause
            )
        case p.FoeDamaged():
            cause = state.skills.get(source, "") if event.cause == "damage" else event.cause
            totals.add_damage(source, key, event.thrown and max(0, event.thrown), 0, cause)
        case (
            p.Healed(before=int(before), after=int(after))
            | p.ValueChanged(key="hp", before=int(before), after=int(after), imported=None | "change")
        ):
            totals.add_hp_change(source, key, after - before)
        case p.StatusChanged():
            names = state.statuses.setdefault(event.unit.id, [])
            if event.before and event.before.name in names:
                names.remove(event.before.name)
            names += [event.after.name] if event.after else []
            totals.set_statuses(key, names)
        case p.ConditionChanged(condition="able"):
            state.fallen.discard(event.unit.id)
        case p.ConditionChanged() if event.unit.id not in state.fallen:
            state.fallen.add(event.unit.id)
            totals.add_fall(key)
        case p.PhaseEntered():
            totals.begin_round(event.round)
        case p.BattleOpened():
            totals.open_battle(event.battle)
            for unit in state.units.values():
                totals.add_unit(str(unit.id), unit.name, unit.side, is_idle=unit.side == "foe")
                _update_unit(rules, state, unit)
        case p.SessionOpened():
            totals.open_session(event.title)
        case p.BattleTitled():
            totals.set_title(event.title)
        case p.Appeared():
            totals.add_unit(key, event.unit.name, event.unit.side)
        case p.Left():
            totals.remove_unit(key)
        case p.Renamed():
            totals.rename_unit(key, event.unit.name)


def _update_unit(rules: RuleSet, state: PlayerStatsState, unit: PlayerUnit) -> None:
    key, state.statuses[unit.id] = str(unit.id), [status.name for status in unit.statuses]
    state.totals.set_statuses(key, state.statuses[unit.id])
    if unit.condition != "able":
        state.fallen.add(unit.id)
    if unit.side == "foe":
        state.totals.set_pool(key, "hp", BANDS.index(unit.band), len(BANDS) - 1, "band")
    for pool, value in unit.pools.items():
        if is_charted(rules, unit.side, pool, unit.maxima):
            state.totals.set_pool(key, pool, value, unit.maxima.get(pool))


def _get_key(event: p.PlayerEvent, field: str) -> str:
    """Return the accumulator's key for the unit in `field` of `event`, or "" if it holds no unit."""
    return str(unit.id) if type(unit := getattr(event, field, None)) is p.UnitRef else ""
