"""What a unit may do now. Candidates come from the rule set's schema, and its own preconditions filter them."""

from collections.abc import Iterable, Iterator
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from combatlog.engine.attack_rules import AMOUNT_PURPOSES
from combatlog.engine.effects.skills import (
    can_buy_option,
    get_effective_skill,
    is_hostile,
    is_reaction_skill,
)
from combatlog.engine.hearing import Finding
from combatlog.engine.legal_checks import find_violations
from combatlog.engine.ruleset import RuleSet
from combatlog.engine.targeting import AREAS, get_max_targets
from combatlog.errors import Refused
from combatlog.model.commands import Act, Next, Start
from combatlog.model.modifiers import Option
from combatlog.model.sheets import Skill, Status
from combatlog.model.state import ENDED, Battle, Unit

type Selects = Literal["none", "units", "square", "position"]


class ActionChoice(Struct, frozen=True):
    command: Act  # without its targets, square or destination
    skill: Skill | None  # after modifiers
    timing: str
    selects: Selects
    max_targets: int | None = None
    hostile: bool = False
    options: tuple[Option, ...] = ()  # those that the unit can buy now
    roll_purposes: tuple[str, ...] = ()
    violations: tuple[Finding, ...] = ()  # empty if some selection makes the command legal


class TargetChoices(Struct, frozen=True):
    """The violations of each selection. An empty tuple marks a legal one."""

    units: dict[str, tuple[Finding, ...]] = {}
    positions: dict[str, tuple[Finding, ...]] = {}  # a move's destination, or the centre of an area
    areas: dict[str, list[str]] = {}  # the ids of the targets, by the centre of the area
    range_squares: list[str] = []


def get_advance_command(rules: RuleSet, battle: Battle) -> Start | Next | None:
    """Return the command that moves the battle on, or None if it is empty or has ended."""
    if battle.phase == ENDED or not battle.units:
        return None
    return Next() if battle.round else Start()


def get_default_actor(rules: RuleSet, battle: Battle) -> Unit | None:
    """Return the unit whose turn is open or, failing that, the next one that may take a turn."""
    if battle.phase == ENDED:
        return None
    pending = (unit for unit in rules.order(battle) if battle.side in (None, unit.side))
    return rules.get_active_unit(battle) or next(pending, None)


def list_action_choices(rules: RuleSet, battle: Battle, unit_id: str) -> list[ActionChoice]:
    """Return every action that the unit has, each with the violations that no selection avoids."""
    choices = []
    for choice in generate_candidates(rules, battle, battle.units[unit_id]):
        if (violations := _find_fewest_violations(rules, battle, choice)) is not None:
            choices.append(replace(choice, violations=violations))
    return choices


def generate_legal_actions(rules: RuleSet, battle: Battle, unit_id: str) -> Iterator[Act]:
    """Yield each action of the unit that violates no precondition, with one target or position at a time."""
    for choice in generate_candidates(rules, battle, battle.units[unit_id]):
        yield from _generate_legal_selections(rules, battle, choice)


def can_use_skill(rules: RuleSet, battle: Battle, unit: Unit, skill: Skill) -> bool:
    choice = _describe_use(rules, battle, Act(unit.id, "use", skill.name))
    return any(_generate_legal_selections(rules, battle, choice))


def _generate_legal_selections(rules: RuleSet, battle: Battle, choice: ActionChoice) -> Iterator[Act]:
    for command in _generate_selections(rules, battle, choice):
        if _check_command(rules, battle, command) == ():
            yield command


def list_target_choices(rules: RuleSet, battle: Battle, command: Act) -> TargetChoices:
    """Return the violations of `command` with each unit as its target, and with each position that it can take."""
    unit, syntax = battle.units[command.unit], rules.verb_syntax.get(command.verb)
    if syntax == "move":
        moves = {to: replace(command, to=to) for to in list_positions(rules, battle) if to != unit.position}
        positions = _check_commands(rules, battle, moves)
        return TargetChoices(positions=positions, range_squares=[to for to in positions if not positions[to]])
    units = _check_commands(rules, battle, {other: replace(command, targets=(other,)) for other in battle.units})
    if not (skill := _get_skill(rules, battle, command)):
        return TargetChoices(units)
    squares = [square for row in rules.get_grid(battle) for square in row]
    reach = rules.get_reach(battle, unit, skill)
    distances = {square: rules.measure_distance(unit, replace(unit, position=square)) for square in squares}
    in_range = [square for square, distance in distances.items() if None not in (reach, distance) and distance <= reach]  # type: ignore[operator]
    if skill.area not in AREAS:
        return TargetChoices(units, range_squares=in_range)
    areas = {square: [each.id for each in rules.list_area_targets(battle, unit, skill, square)] for square in squares}
    centred = {square: replace(command, targets=(), square=square) for square in squares if areas[square]}
    return TargetChoices(units, _check_commands(rules, battle, centred), areas, in_range)


def list_positions(rules: RuleSet, battle: Battle) -> list[str]:
    return [*rules.rows, *(square for row in rules.get_grid(battle) for square in row)]


def is_active_skill(skill: Skill) -> bool:
    """Return False for a passive skill and for a reaction."""
    return skill.timing != "constant" and not is_reaction_skill(skill)


def generate_candidates(rules: RuleSet, battle: Battle, unit: Unit) -> Iterator[ActionChoice]:
    """Yield each action that the unit's sheet and the game's verbs give it, legal or not."""
    for verb in rules.deeds:
        act = Act(unit.id, verb)
        match rules.verb_syntax.get(verb):
            case "attack":
                for kind in rules.basic_attack_kinds:
                    yield _describe_use(rules, battle, replace(act, kind=kind))
            case "use":
                for skill in filter(is_active_skill, rules.get_skills(unit)):
                    yield _describe_use(rules, battle, replace(act, skill=skill.name))
            case "move":
                for mode in (rules.movement_modes or ("",)) if list_positions(rules, battle) else ():
                    yield ActionChoice(replace(act, kind=mode), None, "", "position")
            case "clear":
                for name in dict.fromkeys(status.name for status in unit.statuses):
                    yield ActionChoice(replace(act, cures=(Status(name),)), None, "", "none")
            case "targets":
                yield ActionChoice(act, None, rules.main_timing, "units", 1)
            case _ if verb not in rules.granted_verbs:
                yield ActionChoice(act, None, "", "none")


def _get_skill(rules: RuleSet, battle: Battle, command: Act) -> Skill | None:
    unit, syntax = battle.units[command.unit], rules.verb_syntax.get(command.verb)
    if syntax not in ("attack", "use"):
        return None
    skill = rules.basic_attack(unit, command.kind) if syntax == "attack" else rules.find_skill(unit, command.skill)
    return skill and get_effective_skill(rules, battle, unit, skill, command.options)


def _describe_use(rules: RuleSet, battle: Battle, command: Act) -> ActionChoice:
    unit, skill = battle.units[command.unit], _get_skill(rules, battle, command)
    assert skill
    selects: Selects = "none" if skill.area == "self" else "units"
    if skill.area in AREAS and unit.position:
        selects = "square"
    amounts = [effect.does for effect in skill.effects if effect.does in AMOUNT_PURPOSES]
    return ActionChoice(
        command,
        skill,
        skill.timing or rules.main_timing,
        selects,
        get_max_targets(skill),
        is_hostile(rules, skill),
        tuple(option for option in skill.options if can_buy_option(rules, battle, unit, skill, option)),
        tuple(dict.fromkeys((*(("hit", "evade") if skill.check else ()), *amounts))),
    )


def _generate_selections(rules: RuleSet, battle: Battle, choice: ActionChoice) -> Iterator[Act]:
    """Yield the command of `choice` with each target or position, and with the first of each required option."""
    unit = battle.units[choice.command.unit]
    required = {option.choice: option.name for option in reversed(choice.options) if option.choice}
    command = replace(choice.command, options=tuple(required.values()))
    if choice.selects == "none":
        yield command
    elif choice.selects == "position":
        destinations = [replace(unit, position=to) for to in list_positions(rules, battle) if to != unit.position]
        for moved in sorted(destinations, key=lambda moved: rules.measure_distance(unit, moved) or 0):
            yield replace(command, to=moved.position or "")
    else:
        targets = [other for other in battle.units.values() if (other.side != unit.side) == choice.hostile]
        if choice.selects == "square":
            yield from (replace(command, square=at) for at in dict.fromkeys(each.position for each in targets) if at)
        else:
            yield from (replace(command, targets=(other.id,)) for other in targets if other.able or not choice.hostile)


def _find_fewest_violations(rules: RuleSet, battle: Battle, choice: ActionChoice) -> tuple[Finding, ...] | None:
    """Return the violations of the best selection, or None if there is no selection that can be decided."""
    fewest = None
    for command in _generate_selections(rules, battle, choice):
        violations = _check_command(rules, battle, command)
        if violations is not None and (fewest is None or len(violations) < len(fewest)):
            fewest = violations
        # Destinations come nearest first, so a farther square cannot do better.
        if fewest == () or (choice.selects == "position" and not rules.rows):
            break
    return fewest


def _check_commands(rules: RuleSet, battle: Battle, commands: dict[str, Act]) -> dict[str, tuple[Finding, ...]]:
    checked: Iterable[tuple[str, tuple[Finding, ...] | None]] = (
        (key, _check_command(rules, battle, command)) for key, command in commands.items()
    )
    return {key: violations for key, violations in checked if violations is not None}


def _check_command(rules: RuleSet, battle: Battle, command: Act) -> tuple[Finding, ...] | None:
    """Return the violations of `command`, or None if it is refused."""
    try:
        return tuple(finding.render(rules) for finding in find_violations(rules, battle, command))
    except Refused:
        return None
