"""The odds of a line, from the real rules code: every outcome if there are few enough, or else a sample."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import combinations_with_replacement, product
from math import comb, factorial, prod
from random import Random

from msgspec import Struct, json

from combatlog.engine.decide import decide_commands
from combatlog.engine.dice import Dice, Grade
from combatlog.engine.draft import Draft
from combatlog.engine.ruleset import RuleSet
from combatlog.errors import Refused
from combatlog.i18n import tr
from combatlog.model import events as e
from combatlog.model.commands import Command
from combatlog.model.formula import Formula
from combatlog.model.state import Battle
from combatlog.words import format_example_hint, normalize_name

SAMPLE_COUNT = 9_604  # the smallest sample whose 95% margin is one percentage point
MAX_RUNS = SAMPLE_COUNT  # beyond this, a sample is quicker
MAX_FACE_COMBINATIONS = 25_000  # unordered, of one roll
MAX_SAMPLED_DICE = 2_000_000  # rolled in a whole sample
Faces = tuple[int, ...]


class TargetOdds(Struct):
    name: str
    hit: float
    down: float
    mean: float
    damage: dict[int, float]  # after every reduction, and before the cap of the HP that is left


class Odds(Struct):
    exact: bool
    samples: int
    margin: float  # at 95%
    targets: list[TargetOdds]


class CheckDependence(Struct, frozen=True):
    total: bool  # an effect reads the total of the attacker's check
    grade: bool  # an effect reads whether the defence is a critical or a fumble


class _OutcomeLimitExceeded(Exception):
    pass


class _RollRequested(Exception):
    def __init__(self, purpose: str, formula: Formula, grade: Grade | None) -> None:
        self.purpose, self.formula, self.grade = purpose, formula, grade


class _ScriptedDice(Dice):
    """Returns the faces in `rolls`, and raises _RollRequested when they run out."""

    def __init__(self, rolls: Sequence[Faces]) -> None:
        self._rolls = iter(rolls)

    def roll_faces(
        self, battle: Battle, roller: str, purpose: str, formula: Formula, grade: Grade | None
    ) -> tuple[Faces, None]:
        if (faces := next(self._rolls, None)) is None:
            raise _RollRequested(purpose, formula, grade)
        return faces, None


class SeededDice(Dice):
    """Random faces from a fixed seed, independent of the log's secret."""

    def __init__(self) -> None:
        self._random, self._dice_count = Random(0).random, 0

    def roll_faces(
        self, battle: Battle, roller: str, purpose: str, formula: Formula, grade: Grade | None
    ) -> tuple[Faces, None]:
        self._dice_count += len(formula.sides)
        if self._dice_count > MAX_SAMPLED_DICE:
            raise Refused(tr("That line has too many dice to work out its odds."))
        return tuple([int(self._random() * sides) + 1 for sides in formula.sides]), None


def compute_odds(rules: RuleSet, battle: Battle, commands: Sequence[Command]) -> Odds:
    decide_commands(example := Draft(rules, battle, SeededDice()), commands)
    declared = [event for event in example.events if type(event) is e.Declared]  # with the targets in an area
    named = [*(*getattr(each, "targets", ()), *getattr(each, "secondary", ())) for each in (*commands, *declared)]
    if not (targets := dict.fromkeys(unit_id for unit_id in named if unit_id in battle.units)):
        raise Refused(tr("`odds` takes a line that has a target."), hint=format_example_hint("odds Aki attack Goblin1"))
    try:
        return Odds(True, 0, 0, _aggregate_outcomes(battle, targets, _enumerate_outcomes(rules, battle, commands)))
    except _OutcomeLimitExceeded:
        outcomes = _sample_outcomes(rules, battle, commands)
        return Odds(False, SAMPLE_COUNT, 0.01, _aggregate_outcomes(battle, targets, outcomes))


def _sample_outcomes(rules: RuleSet, battle: Battle, commands: Sequence[Command]) -> Iterator[tuple[Draft, float]]:
    dice = SeededDice()
    for _ in range(SAMPLE_COUNT):
        decide_commands(draft := Draft(rules, battle, dice), commands)
        yield draft, 1 / SAMPLE_COUNT


def _enumerate_outcomes(rules: RuleSet, battle: Battle, commands: Sequence[Command]) -> Iterator[tuple[Draft, float]]:
    """Decide `commands` once for each sequence of rolls, merging sequences that have equal merge keys."""
    sequences: list[tuple[tuple[Faces, ...], float]] = [((), 1.0)]
    run_count, dependence = 0, _find_check_dependence(battle, commands)
    while sequences:
        merged: dict[tuple[object, ...], tuple[tuple[Faces, ...], _RollRequested]] = {}
        probabilities: defaultdict[object, float] = defaultdict(float)
        for rolls, probability in sequences:
            draft = Draft(rules, battle, _ScriptedDice(rolls))
            try:
                decide_commands(draft, commands)
            except _RollRequested as request:
                merged.setdefault(key := _get_merge_key(draft.events, request.purpose, dependence), (rolls, request))
                probabilities[key] += probability
            else:
                yield draft, probability
        sequences = []
        for key, (rolls, next_roll) in merged.items():
            sequences += [
                ((*rolls, faces), probabilities[key] * p)
                for faces, p in _enumerate_roll_results(next_roll.formula, next_roll.grade)
            ]
            if run_count + len(sequences) > MAX_RUNS:
                raise _OutcomeLimitExceeded
        run_count += len(sequences)


def _find_check_dependence(battle: Battle, commands: Sequence[Command]) -> CheckDependence:
    """Search the effects that can take part in `commands` for what they read of a check."""
    used_names = {normalize_name(getattr(command, "skill", "")) for command in commands}
    effects: list[object] = [battle.effects, commands]
    for unit in battle.units.values():
        effects += unit.statuses, unit.active_effects
        effects += [skill if normalize_name(skill.name) in used_names else skill.passive for skill in unit.skills]
    encoded = json.encode(effects)
    return CheckDependence(b"{check}" in encoded, b"critical" in encoded or b"fumble" in encoded)


def _get_merge_key(events: list[e.Event], next_purpose: str, dependence: CheckDependence) -> tuple[object, ...]:
    """Return what later rolls can depend on. A decided check is reduced to its result and what effects read."""
    key: list[object] = []
    for event in events:
        if type(event) is e.Contested:
            key.append(event.hit)
        elif type(event) is e.Rolled:
            is_open = event.purpose != "evade" and (event.purpose != "hit" or next_purpose == "evade")
            has_total = is_open or (dependence.total and event.purpose == "hit")
            has_grade = is_open or dependence.grade or event.purpose == "hit"  # a game's own rules may read it
            key += event.total if has_total else None, has_grade and (event.critical, event.fumble)
    return tuple(key)


@lru_cache(maxsize=32)
def _enumerate_roll_results(formula: Formula, grade: Grade | None) -> list[tuple[Faces, float]]:
    """Return example faces and the probability of each total and grade that `formula` can have."""
    if prod(comb(each.count + each.sides - 1, each.count) for each in formula.dice_groups) > MAX_FACE_COMBINATIONS:
        raise _OutcomeLimitExceeded
    rolls: dict[object, Faces] = {}
    permutation_counts: Counter[object] = Counter()
    for parts in product(*(combinations_with_replacement(range(1, h.sides + 1), h.count) for h in formula.dice_groups)):
        faces = sum(parts, ())
        rolls.setdefault(result := (formula.compute_result(faces), grade(faces) if grade else None), faces)
        permutation_counts[result] += prod(
            factorial(len(part)) // prod(map(factorial, Counter(part).values())) for part in parts
        )
    return [(faces, permutation_counts[result] / prod(formula.sides)) for result, faces in rolls.items()]


def _aggregate_outcomes(
    battle: Battle, targets: Iterable[str], outcomes: Iterator[tuple[Draft, float]]
) -> list[TargetOdds]:
    results = {unit: TargetOdds(battle.units[unit].name, 0, 0, 0, {}) for unit in targets}
    for draft, probability in outcomes:
        for unit, odds in results.items():
            contests = [event.hit for event in draft.events if type(event) is e.Contested and event.target == unit]
            damage = sum([event.amount for event in draft.events if type(event) is e.Damaged and event.unit == unit])
            odds.hit += probability * (any(contests) or not contests)
            odds.down += probability * (unit in draft.units and not draft.units[unit].able)
            odds.mean += probability * damage
            odds.damage[damage] = odds.damage.get(damage, 0) + probability
    for odds in results.values():
        odds.damage = dict(sorted(odds.damage.items()))
    return list(results.values())
