"""The result of `review`: the win chance after each action, and the turning points."""

from collections.abc import Sequence
from math import sqrt

from msgspec import Struct
from msgspec.structs import replace

from combatlog.engine.ruleset import RuleSet
from combatlog.errors import Refused
from combatlog.i18n import N_
from combatlog.model.commands import Act, Command, Roll, Start
from combatlog.model.state import Battle
from combatlog.simulation.batches import run_jobs
from combatlog.simulation.estimate import Z_95, compute_margin, list_omissions
from combatlog.simulation.jobs import Job, JobRunner, StartingPoint, Totals
from combatlog.simulation.tactics import Tactics, plan_tactics

MAX_TURNING_POINTS = 5
MIN_SWING = 0.05


class ReviewedAction(Struct, frozen=True):
    number: int
    text: str  # its narration
    after: StartingPoint
    rerolled: StartingPoint | None  # the state before it with its commands, or None if it has no dice


class CurvePoint(Struct, frozen=True):
    action: int
    round: int
    win: float
    text: str


class TurningPoint(Struct, frozen=True):
    action: int
    swing: float  # the change in the PCs' win chance; the sum of `luck` and `choice`
    luck: float  # the action's own dice, against the mean of all that they could have shown
    choice: float  # that mean, against what the policy would have done
    text: str
    previous_action: int  # a what-if that replaces the action starts after this one


class Review(Struct, frozen=True):
    battle: int
    playouts: int  # for each point
    margin: float  # of a point at 50%
    curve: list[CurvePoint]
    turning_points: list[TurningPoint]
    unmodelled: list[str]
    partly_modelled: list[str]
    non_attackers: list[str]


def review_battle(rules: RuleSet, actions: Sequence[ReviewedAction], playout_count: int, seed: int) -> Review:
    """Estimate the win chance after each of `actions`. It reads only its arguments, so any thread may call it.

    Playout n has the same keyed dice at every point, so that two points differ by the action between them.
    """
    jobs = _build_jobs(rules, [action.after for action in actions], seed)
    distinct = [job for index, job in enumerate(jobs) if not index or job != jobs[index - 1]]
    results = iter(run_jobs(distinct, playout_count, N_("Reviewing the battle")))
    totals: list[Totals] = []
    for index, job in enumerate(jobs):
        totals.append(totals[-1] if index and job == jobs[index - 1] else next(results))

    indexes = _select_turning_points(totals)
    rerolled = {index: each for index in indexes if (each := _build_rerolled_job(jobs[index], actions[index].rerolled))}
    rerolled_totals = run_jobs(list(rerolled.values()), playout_count, N_("Separating luck from choice"))
    expected = {index: result.win_share for index, result in zip(rerolled, rerolled_totals, strict=True)}

    turning_points = []
    for index in indexes:
        before, after = totals[index - 1].win_share, totals[index].win_share
        swing, luck = round(after - before, 4), round(after - expected.get(index, after), 4)
        action, previous = actions[index], actions[index - 1]
        turning_points.append(
            TurningPoint(action.number, swing, luck, round(swing - luck, 4), action.text, previous.number)
        )
    return Review(
        actions[0].after.battle.number,
        playout_count,
        round(compute_margin(0.5, playout_count), 4),
        [
            CurvePoint(action.number, action.after.battle.round, round(each.win_share, 4), action.text)
            for action, each in zip(actions, totals, strict=True)
        ],
        turning_points,
        *list_omissions(jobs),
    )


def _build_jobs(rules: RuleSet, points: Sequence[StartingPoint], seed: int) -> list[Job]:
    """Plan again only when a sheet changes, so that a change of tactics is not mistaken for a swing."""
    jobs: list[Job] = []
    tactics: dict[str, Tactics] = {}
    planned_sheets: dict[str, object] = {}
    for point in points:
        sheets = _get_sheets(point.battle)
        if any(planned_sheets.get(unit_id) != sheet for unit_id, sheet in sheets.items()):
            tactics, planned_sheets = plan_tactics(rules, point.battle), sheets
        present = {unit_id: each for unit_id, each in tactics.items() if unit_id in point.battle.units}
        jobs.append(Job(rules.name, point, present, seed))
    return jobs


def _get_sheets(battle: Battle) -> dict[str, object]:
    return {
        unit.id: (unit.side, unit.sheet, [skill.name for skill in unit.skills])
        for unit in battle.units.values()
        if unit.condition != "out"
    }


def _select_turning_points(totals: Sequence[Totals]) -> list[int]:
    """Return the indexes of the largest swings that a paired test tells from noise, in order of play."""
    swings = {}
    for index in range(1, len(totals)):
        before, after = totals[index - 1], totals[index]
        noise = Z_95 * sqrt((before.win_bits ^ after.win_bits).bit_count()) / after.playout_count
        if (swing := abs(after.win_share - before.win_share)) >= max(MIN_SWING, noise):
            swings[index] = swing
    return sorted(sorted(swings, key=swings.__getitem__, reverse=True)[:MAX_TURNING_POINTS])


def _build_rerolled_job(job: Job, point: StartingPoint | None) -> Job | None:
    """Return a job that plays the action again with new dice. Typed dice stay if no sheet can replace them."""
    if not point:
        return None
    for commands in (tuple(map(_remove_typed_dice, point.commands)), point.commands):
        rerolled = replace(job, point=replace(point, commands=commands))
        try:
            JobRunner([rerolled]).run_batch(0, range(20))
        except Refused:
            continue
        return rerolled
    return None


def _remove_typed_dice(command: Command) -> Command:
    def keep_formulas(rolls: dict[str, Roll]) -> dict[str, Roll]:
        return {key: roll for key, roll in rolls.items() if roll.formula}

    if isinstance(command, Act):
        return replace(command, rolls=keep_formulas(command.rolls), evade=keep_formulas(command.evade), miss=False)
    return replace(command, rolls=keep_formulas(command.rolls)) if isinstance(command, Start) else command
