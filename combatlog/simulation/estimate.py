"""The result of `simulate`: the win chance, the length of the battle and each unit's risk."""

from collections.abc import Iterable
from math import sqrt

from msgspec import Struct

from combatlog.engine.ruleset import RuleSet
from combatlog.i18n import N_
from combatlog.model.sheets import Side, Skill
from combatlog.simulation.batches import run_jobs
from combatlog.simulation.jobs import Job, StartingPoint
from combatlog.simulation.tactics import plan_tactics

Z_95 = 1.96


class UnitRisk(Struct, frozen=True):
    name: str
    side: Side
    down: float  # the share of playouts in which the unit is down or out at some point
    hp: float  # the mean at the end
    max_hp: int


class Estimate(Struct, frozen=True):
    playouts: int
    attacks: int
    win: float
    margin: float
    rounds: float  # the mean number of the last round
    undecided: float  # the share of playouts that reached a limit on their length; they are not wins
    units: list[UnitRisk]
    unmodelled: list[str]  # skills that no playout uses
    partly_modelled: list[str]  # skills that are used without their manual clauses
    non_attackers: list[str]  # units that make no attack in a playout
    started: bool
    seed: int


def estimate_outcome(rules: RuleSet, point: StartingPoint, playout_count: int, seed: int) -> Estimate:
    """Play `point` out `playout_count` times. It reads only its arguments, so any thread may call it."""
    job = Job(rules.name, point, plan_tactics(rules, point.battle), seed)
    (totals,) = run_jobs([job], playout_count, N_("Simulating"))
    units = [
        UnitRisk(
            unit.name,
            unit.side,
            round(totals.fall_counts[unit.id] / playout_count, 4),
            round(totals.hp_sums[unit.id] / playout_count, 2),
            unit.maxima.get("hp", unit.hp),
        )
        for unit in point.battle.units.values()
    ]
    return Estimate(
        playout_count,
        totals.attack_count,
        round(totals.win_share, 4),
        round(compute_margin(totals.win_share, playout_count), 4),
        round(totals.round_sum / playout_count, 2),
        round(totals.undecided_count / playout_count, 4),
        units,
        *list_omissions([job]),
        bool(point.battle.round),
        seed,
    )


def compute_margin(share: float, count: int) -> float:
    """Return the greater distance from `share` to an end of its 95% Wilson interval, which is not 0 at 0% or 100%."""
    weight = Z_95**2 / count
    centre = (share + weight / 2) / (1 + weight)
    return abs(centre - share) + sqrt(weight * share * (1 - share) + weight**2 / 4) / (1 + weight)


def list_omissions(jobs: Iterable[Job]) -> tuple[list[str], list[str], list[str]]:
    """Return the names of the skills that `jobs` never use, of those used in part, and of units with no attack."""
    planned = {key: (job.point.battle.units[key], tactics) for job in jobs for key, tactics in job.tactics.items()}
    unused: dict[str, None] = {}
    partial: dict[str, None] = {}
    for unit, tactics in planned.values():
        used_names = tactics.get_skill_names()
        for skill in unit.skills:
            if skill.name in used_names or _applies_by_itself(skill):
                if skill.manual:
                    partial[skill.name] = None
            elif skill.manual or (skill.timing != "constant" and not skill.equipment):
                unused[skill.name] = None
    return list(unused), list(partial), [unit.name for unit, tactics in planned.values() if not tactics.attacks]


def _applies_by_itself(skill: Skill) -> bool:
    passive = skill.passive
    operations = [operation for trigger in passive.triggers for operation in trigger.operations] if passive else []
    return bool(passive and passive.modifiers) or any(operation.does != "remind" for operation in operations)
