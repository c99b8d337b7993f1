"""A summary of one session for players, built from their projection alone."""

from collections import defaultdict
from collections.abc import Mapping

from msgspec import Struct

from combatlog.history.branch_view import BranchView
from combatlog.model.state import ENDED
from projections.battle_summary import BattleSummarizer, BattleSummary
from projections.disputes import list_player_disputes
from projections.filters import Selection
from projections.narration import Narrator
from projections.players.events import Roll
from projections.players.frames import iter_player_frames
from projections.stats.dice_stats import add_roll, set_percentile
from projections.stats.report import Luck

MIN_DICE_FOR_LUCK = 4


class UnitLuck(Struct):
    name: str
    dice: int
    percentile: float  # the probability that the same dice roll worse, from 0 to 1


class Ruling(Struct):
    dispute: int
    action: int
    status: str
    story: str  # the first sentence of the action; empty if it has been dropped


class Recap(Struct):
    session: int
    title: str
    battles: list[BattleSummary]
    best_luck: UnitLuck | None
    worst_luck: UnitLuck | None
    rulings: list[Ruling]


def build_recap(view: BranchView, selected: Selection) -> Recap:
    """Summarize the battles that have an action whose players' number is in `selected`."""
    disputes = [dispute for dispute in list_player_disputes(view) if dispute.action in selected]
    stories = {dispute.action: "" for dispute in disputes}
    summarizers: dict[int, BattleSummarizer] = {}
    luck_by_unit: defaultdict[int, Luck] = defaultdict(Luck)
    names: dict[int, str] = {}
    selected_battles, session, title, phase = set(), 0, "", ""
    for frame in iter_player_frames(view, findings=False, turns=False, since=selected.since):
        state = frame.battle
        if state.battle not in summarizers:
            summarizers[state.battle] = BattleSummarizer(state.battle)
        summarizers[state.battle].add_action(frame.action, frame.events, state)
        if frame.action in selected:
            session, title = state.session, state.session_title
            if not phase == state.phase == ENDED:  # a rest after last week's battle does not select that battle
                selected_battles.add(state.battle)
            for event in frame.events:
                if type(event) is Roll and event.unit and event.unit.side == "pc":
                    add_roll(luck_by_unit[event.unit.id], event)
                    names[event.unit.id] = event.unit.name
            if frame.action in stories:
                stories[frame.action] = "".join(Narrator(view.rules).narrate_player_events(frame.events)[:1])
        phase = state.phase
    summaries = [summarizers[number].build_summary() for number in sorted(selected_battles)]
    luck = _rank_luck(luck_by_unit, names)
    return Recap(
        session,
        title,
        [summary for summary in summaries if summary.result != "not-started"],
        luck[-1] if luck else None,
        luck[0] if luck[1:] else None,
        [Ruling(dispute.dispute, dispute.action, dispute.status, stories[dispute.action]) for dispute in disputes],
    )


def _rank_luck(luck_by_unit: Mapping[int, Luck], names: Mapping[int, str]) -> list[UnitLuck]:
    """Return the PCs that rolled enough dice, with the least lucky first."""
    ranking = []
    for unit_id, luck in luck_by_unit.items():
        set_percentile(luck)
        if luck.percentile is not None and luck.dice >= MIN_DICE_FOR_LUCK:
            ranking.append(UnitLuck(names[unit_id], luck.dice, luck.percentile))
    return sorted(ranking, key=lambda luck: luck.percentile)
