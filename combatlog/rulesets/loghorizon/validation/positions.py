"""Checks of range, areas, movement and blocking. Each is `unchecked` where a position is missing."""

from msgspec.structs import replace

from combatlog.engine.effects.context import Context
from combatlog.engine.effects.evaluation import evaluate_predicate, find_named_modifier, is_prevented
from combatlog.engine.effects.skills import create_skill_context
from combatlog.engine.hearing import Checks, Hearing
from combatlog.engine.messages import Keyword, Message
from combatlog.engine.rules import is_rule_disabled
from combatlog.engine.targeting import AREAS
from combatlog.model import events as e
from combatlog.model.sheets import Skill
from combatlog.model.state import Unit
from combatlog.rulesets.loghorizon import grid, rules

UNKNOWN_RANGE = Message("A position or the range is not known.")


def check_range(hearing: Hearing, unit: Unit, skill: Skill, target_ids: tuple[str, ...]) -> None:
    targets = [hearing.units[target] for target in target_ids if target != unit.id]
    if not targets or skill.area == "self":
        return
    reach = hearing.rules.get_reach(hearing.battle, unit, skill) if unit.position else None
    if not unit.position or reach is None or not all(target.position for target in targets):
        hearing.unchecked(rules.RANGE, UNKNOWN_RANGE)
    elif skill.area in AREAS:
        placements = grid.iter_area_placements(hearing.battle, unit.position, reach, skill)
        if not any({target.id for target in targets} <= {each.id for each in units} for units in placements):
            text = Message(
                "No area of {skill} within range {range} holds all of its targets.", skill=skill.name, range=reach
            )
            hearing.breach(rules.RANGE, text)
    else:
        for target in targets:
            if (distance := grid.measure_distance(unit.position, target.position or "")) > reach:
                text = Message(
                    "{name} is {away} squares away, and the range is {range}.",
                    name=target.name,
                    away=distance,
                    range=reach,
                )
                hearing.breach(rules.RANGE, text)


def check_indiscriminate(hearing: Hearing, unit: Unit, skill: Skill, declared: e.Declared) -> None:
    """Check that some placement of the area holds the targets, and no other unit that the skill can affect."""
    reach = hearing.rules.get_reach(hearing.battle, unit, skill)
    if not unit.position or reach is None:
        hearing.unchecked(rules.INDISCRIMINATE, UNKNOWN_RANGE)
        return
    context = create_skill_context(hearing.rules, hearing.battle, unit, skill, declared.options)
    spared = [
        [
            each
            for each in units
            if each.able and each.id not in declared.targets
            if evaluate_predicate(replace(context, target=each.id), skill.target_filter)
        ]
        for units in grid.iter_area_placements(hearing.battle, unit.position, reach, skill)
        if set(declared.targets) <= {each.id for each in units}
    ]
    if spared and all(spared):
        text = Message(
            "{name} is in the area of {skill}, and is not a target.",
            name=min(spared, key=len)[0].name,
            skill=skill.name,
        )
        hearing.breach(rules.INDISCRIMINATE, text)


def check_shooting(hearing: Hearing, context: Context | None, unit: Unit, declared: e.Declared) -> None:
    for target in map(hearing.units.__getitem__, declared.targets):
        is_close = unit.position and target.position == unit.position and target.id != unit.id
        if is_close and not (context and find_named_modifier(context, unit, "ignore", ("shooting",))):
            hearing.breach(rules.SHOOTING, Message("{name} is in the shooter's own square.", name=target.name))


def check_move(hearing: Hearing, unit: Unit, destination: str, limit: int | None) -> None:
    size = grid.get_map_size(hearing.battle)
    if destination and any(at > most for at, most in zip(grid.parse_square(destination), size, strict=True)):
        hearing.breach(rules.MOVEMENT, Message("{square} is off the map.", square=destination))
    elif not unit.position or not destination or limit is None:
        hearing.unchecked(rules.MOVEMENT, Message("A position or the speed is not known."))
    elif (distance := grid.measure_distance(unit.position, destination)) > limit:
        text = Message("{name} moves {far} squares, and may move {most}.", name=unit.name, far=distance, most=limit)
        hearing.breach(rules.MOVEMENT, text)


def _check_skill_move(hearing: Hearing, moved: e.Moved) -> None:
    unit, constraints = hearing.units[moved.unit], moved.constraints
    if not moved.mode or (moved.limit is None and constraints and not {"straight", "toward", "away"} & {*constraints}):
        return
    check_move(hearing, unit, moved.after, moved.limit)
    user = hearing.units[hearing.declared.unit] if hearing.declared and not hearing.get_events(e.Reacted) else unit
    if not moved.before or not user.position:
        return
    (x, y), (u, v) = grid.parse_square(moved.before), grid.parse_square(moved.after)
    change = grid.measure_distance(user.position, moved.after) - grid.measure_distance(user.position, moved.before)
    satisfied = {"straight": x == u or y == v, "toward": change < 0 or user is unit, "away": change > 0}
    for constraint in constraints:
        if not satisfied.get(constraint, True):
            text = Message("The move of {name} must be: {constraint}.", name=unit.name, constraint=Keyword(constraint))
            hearing.breach(rules.MOVEMENT, text)


def check_block(hearing: Hearing, blocker: Unit, block: e.Reacted) -> None:
    battle, mover, move = hearing.battle, hearing.units[block.target], hearing.declared
    cannot = Message("{name} cannot block {target}.", name=blocker.name, target=mover.name)
    context = create_skill_context(
        hearing.rules, battle, mover, Skill("", "move", "run", ("movement",)), (), (blocker.id,)
    )
    is_disabled = any(blocker.status(s) and not is_rule_disabled(battle, rules.STATUSES[s]) for s in ("dazed", "rigor"))
    is_exempt = is_prevented(context, mover, "blocking")
    if not move or move.kind == "shift" or blocker.side == mover.side or is_disabled or is_exempt:
        hearing.breach(rules.BLOCKING, cannot)
    elif mover.status("flying") and not blocker.status("flying"):
        hearing.breach(rules.STATUSES["flying"], cannot)
    elif blocker.status("swimming") and not mover.status("swimming"):
        hearing.breach(rules.STATUSES["swimming"], cannot)
    elif not (mover.position and blocker.position and move.detail):
        hearing.unchecked(rules.BLOCKING, Message("A position is not known."))
    else:
        via_blocker = sum(grid.measure_distance(blocker.position, end) for end in (mover.position, move.detail))
        limit = hearing.rules.get_move_limit(hearing.before, hearing.before.units[mover.id], move.kind) or 0
        if via_blocker > max(limit, grid.measure_distance(mover.position, move.detail)):
            text = Message("{target} does not pass through the square of {name}.", name=blocker.name, target=mover.name)
            hearing.breach(rules.BLOCKING, text)


POSITION_CHECKS: Checks = {e.Moved: (_check_skill_move,)}
