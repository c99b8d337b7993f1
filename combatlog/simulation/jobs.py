"""Plays the playouts of a job in this process, and totals their results."""

from collections import Counter
from collections.abc import Sequence

from msgspec import Struct, field

from combatlog.engine.registry import load_ruleset
from combatlog.model.commands import Command, React
from combatlog.model.state import Battle
from combatlog.simulation.playout import Playout
from combatlog.simulation.policy import GreedyPolicy
from combatlog.simulation.state_graph import AbstractState, StateGraph
from combatlog.simulation.tactics import Tactics


class StartingPoint(Struct, frozen=True):
    battle: Battle
    spent_ids: frozenset[str] = frozenset()  # units that have taken their main action in the open turn
    commands: tuple[Command, ...] = ()  # decided first, with the playout's dice
    reactions: dict[int, React] = {}


class Job(Struct, frozen=True):
    rules_name: str
    point: StartingPoint
    tactics: dict[str, Tactics]
    seed: int


class Totals(Struct):
    playout_count: int = 0
    attack_count: int = 0
    round_sum: int = 0
    undecided_count: int = 0
    win_bits: int = 0  # bit n is set if the PCs won playout n
    fall_counts: Counter[str] = field(default_factory=Counter)
    hp_sums: Counter[str] = field(default_factory=Counter)

    @property
    def win_share(self) -> float:
        return self.win_bits.bit_count() / self.playout_count

    def add_playout(self, index: int, playout: Playout) -> None:
        self.playout_count += 1
        self.attack_count += playout.attack_count
        self.round_sum += playout.battle.round
        self.undecided_count += not playout.is_decided
        self.win_bits |= bool(playout.fighter_ids["pc"] and not playout.fighter_ids["foe"]) << index
        self.fall_counts.update(playout.fallen_ids)
        for unit in playout.battle.units.values():
            self.hp_sums[unit.id] += max(unit.hp, 0)

    def add_totals(self, other: Totals) -> None:
        self.playout_count += other.playout_count
        self.attack_count += other.attack_count
        self.round_sum += other.round_sum
        self.undecided_count += other.undecided_count
        self.win_bits |= other.win_bits
        self.fall_counts.update(other.fall_counts)
        self.hp_sums.update(other.hp_sums)


class JobRunner:
    """Keeps the caches that the playouts of `jobs` share."""

    def __init__(self, jobs: Sequence[Job]) -> None:
        self._jobs, self._graph = jobs, StateGraph()
        self._current: tuple[int, GreedyPolicy, AbstractState | None] | None = None

    def run_batch(self, job_index: int, indexes: range) -> Totals:
        """Play the playouts numbered `indexes`. Each one's dice depend only on the seed and on its number."""
        job, totals = self._jobs[job_index], Totals()
        rules, point = load_ruleset(job.rules_name), job.point
        if not self._current or self._current[0] != job_index:
            if self._graph.is_full:
                self._graph = StateGraph()
            self._current = job_index, GreedyPolicy(rules, job.tactics), self._graph.find_state(point.battle)
        _, policy, state = self._current
        for index in indexes:
            playout = Playout(rules, point.battle, f"{job.seed} {index}", state)
            if point.commands:
                playout.execute_commands(*point.commands, reactions=point.reactions)
            policy.play_to_end(playout, point.spent_ids)
            totals.add_playout(index, playout)
        return totals
