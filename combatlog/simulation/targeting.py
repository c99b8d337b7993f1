"""How the greedy policy ranks targets and destinations."""

from collections.abc import Iterator

from msgspec.structs import replace

from combatlog.engine.legal_actions import list_positions
from combatlog.engine.ruleset import RuleSet
from combatlog.model.commands import Act
from combatlog.model.sheets import get_opposing_side
from combatlog.model.state import Battle, Unit
from combatlog.simulation.playout import Playout
from combatlog.simulation.tactics import RatedAction


def rank_opponents(playout: Playout, unit: Unit) -> list[Unit]:
    """Return the able opponents: those that the game prefers, then the front row, then by lowest HP."""
    rules, battle = playout.rules, playout.battle
    preferred, front = rules.get_preferred_targets(battle, unit), rules.rows and rules.rows[0]
    return sorted(
        map(battle.units.__getitem__, playout.fighter_ids[get_opposing_side(unit.side)]),
        key=lambda other: (other.id not in preferred, other.position != front, other.hp),
    )


def generate_aimed_commands(
    rules: RuleSet, battle: Battle, unit: Unit, action: RatedAction, targets: list[Unit]
) -> Iterator[Act]:
    """Yield the command of `action` on the `targets` in reach, the best choice first."""
    command, skill = action.command, action.skill
    if skill.area == "self":
        if any(target.id == unit.id for target in targets):
            yield replace(command, targets=(unit.id,))
        return
    if not rules.rows and unit.position and (reach := rules.get_reach(battle, unit, skill)) is not None:
        if action.is_area:
            yield from _generate_area_commands(rules, battle, unit, action, targets, reach)
            return
        targets = [target for target in targets if (rules.measure_distance(unit, target) or 0) <= reach]
    if action.max_targets != 1:
        for count in range(min(action.max_targets, len(targets)), 1, -1):
            yield replace(command, targets=tuple([target.id for target in targets[:count]]))
    for target in targets:
        yield replace(command, targets=(target.id,))


def _generate_area_commands(
    rules: RuleSet, battle: Battle, unit: Unit, action: RatedAction, targets: list[Unit], reach: int
) -> Iterator[Act]:
    target_ids = {target.id for target in targets}
    scores = {}
    for centre in (*targets, unit):
        if centre.position and centre.position not in scores and (rules.measure_distance(unit, centre) or 0) <= reach:
            covered = rules.list_area_targets(battle, unit, action.skill, centre.position)
            scores[centre.position] = sum([1 if other.id in target_ids else -1 for other in covered])
    for square in sorted(scores, key=scores.__getitem__, reverse=True):
        if scores[square] > 0:
            yield replace(action.command, square=square)


class RoutePlanner:
    """Chooses destinations. It caches them by position, for all playouts of one battle."""

    def __init__(self, rules: RuleSet) -> None:
        self._rules = rules
        self._destinations: dict[tuple[str | None, str | None, int | None, int], str] = {}

    def find_destination(self, battle: Battle, unit: Unit, mode: str, target: Unit, reach: int) -> str:
        """Return the nearest position with `target` in `reach` or, failing that, the closest one to it."""
        rules = self._rules
        if rules.rows:
            return rules.rows[0]
        limit = rules.get_move_limit(battle, unit, mode)
        key = (unit.position, target.position, limit, reach)
        if key not in self._destinations:
            costs = []
            for square in list_positions(rules, battle):
                moved = replace(unit, position=square)
                distance = rules.measure_distance(unit, moved) or 0
                if limit is None or distance <= limit:
                    costs.append((max(rules.measure_distance(moved, target) or 0, reach), distance, square))
            self._destinations[key] = min(costs)[2] if costs else ""
        return self._destinations[key]
