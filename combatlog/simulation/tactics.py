"""Sorts each unit's actions by purpose and by measured value, once for all playouts."""

from collections.abc import Iterator
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from combatlog.engine.legal_actions import ActionChoice, generate_candidates
from combatlog.engine.legal_reactions import list_reaction_skills
from combatlog.engine.ruleset import RuleSet
from combatlog.errors import MissingRoll, Refused
from combatlog.model.commands import Act
from combatlog.model.sheets import Skill
from combatlog.model.state import Battle, Unit
from combatlog.simulation.missing_values import build_missing_values_error
from combatlog.simulation.profiling import build_sample_battle, list_opponents, measure_exchange

type MissingRolls = list[tuple[MissingRoll, list[list[Act]]]]  # each error, with the exchanges that raised it

AREA_TARGET_COUNT = 2
HP_NEUTRAL_OPERATIONS = ("pool", "tag", "untag", "move", "cure", "restore", "remind")


class RatedAction(Struct, frozen=True):
    command: Act  # without targets
    skill: Skill  # its `fate` includes that of the command's options
    value: float  # mean HP gained for the unit's side, on one target
    max_targets: int = 1  # for an area, the number that it is assumed to cover
    is_area: bool = False
    is_hostile: bool = True


class Tactics(Struct, frozen=True):
    """The actions that the policy considers for one unit. Each tuple has the most valuable first."""

    attacks: tuple[RatedAction, ...] = ()  # main actions that damage opponents, or failing that inflict statuses
    heals: tuple[RatedAction, ...] = ()
    revivals: tuple[Act, ...] = ()
    supports: tuple[RatedAction, ...] = ()  # other actions that improve the next exchange of attacks
    reactions: tuple[Skill, ...] = ()
    moves: tuple[Act, ...] = ()

    def get_skill_names(self) -> set[str]:
        rated = (*self.attacks, *self.heals, *self.supports)
        return {
            *(each.skill.name for each in rated),
            *(revival.skill for revival in self.revivals),
            *(skill.name for skill in self.reactions),
        }


def plan_tactics(rules: RuleSet, battle: Battle) -> dict[str, Tactics]:
    """Return the tactics of each unit that can still act. Raise Refused if a sheet lacks the values to attack."""
    sample = build_sample_battle(battle)
    units = [sample.units[unit.id] for unit in battle.units.values() if unit.condition != "out"]
    candidates = {unit.id: list(generate_candidates(rules, sample, unit)) for unit in units}
    attacks = {unit.id: _rate_attacks(rules, sample, unit, candidates[unit.id]) for unit in units}
    return {
        unit.id: Tactics(
            attacks[unit.id],
            _rate_heals(rules, sample, unit, candidates[unit.id]),
            tuple(choice.command for choice in candidates[unit.id] if _is_revival(choice)),
            _rate_supports(rules, sample, unit, candidates[unit.id], attacks),
            tuple(filter(_can_change_hp, list_reaction_skills(rules, unit))),
            tuple(choice.command for choice in candidates[unit.id] if choice.selects == "position"),
        )
        for unit in units
    }


def _has_effect(choice: ActionChoice, *operations: str) -> bool:
    return bool(choice.skill and any(effect.does in operations for effect in choice.skill.effects))


def _can_change_hp(skill: Skill) -> bool:
    return bool(skill.modifiers) or any(effect.does not in HP_NEUTRAL_OPERATIONS for effect in skill.effects)


def _is_revival(choice: ActionChoice) -> bool:
    return _has_effect(choice, "revive") or (choice.selects == "units" and not choice.skill)


def _is_main_action(rules: RuleSet, choice: ActionChoice) -> bool:
    return choice.timing in (rules.main_timing, "main-process")


def _generate_variants(choice: ActionChoice) -> Iterator[Act]:
    """Yield the command without paid options, with each one alone, and with all of them."""
    assert choice.skill
    options = [option for option in choice.skill.options if not option.reuse]
    required = tuple({option.choice: option.name for option in reversed(options) if option.choice}.values())
    paid = tuple(option.name for option in options if not option.choice)
    for bought in dict.fromkeys([(), *((name,) for name in paid), paid]):
        yield replace(choice.command, options=required + bought)


def _build_rated_action(choice: ActionChoice, command: Act, value: float) -> RatedAction:
    assert choice.skill
    max_targets = choice.max_targets or (AREA_TARGET_COUNT if choice.skill.area else 1)
    option_fate = sum(option.fate for option in choice.skill.options if option.name in command.options)
    skill = replace(choice.skill, fate=choice.skill.fate + option_fate)
    return RatedAction(command, skill, value, max_targets, choice.selects == "square", choice.hostile)


def _sort_by_value(actions: list[RatedAction]) -> tuple[RatedAction, ...]:
    return tuple(sorted(actions, key=lambda action: -action.value))


def _rate_attacks(rules: RuleSet, battle: Battle, unit: Unit, choices: list[ActionChoice]) -> tuple[RatedAction, ...]:
    """A foe whose own main actions deal no automatic damage needs no basic attack, and inflicts statuses instead."""
    main_choices = [choice for choice in choices if _is_main_action(rules, choice)]
    damaging = [choice for choice in main_choices if _has_effect(choice, "damage", "lose")]
    rated, missing = _measure_attacks(rules, battle, unit, damaging)
    if missing and not rated:
        own_names = {skill.name for skill in unit.skills}
        own_choices = [choice for choice in main_choices if choice.command.skill in own_names]
        is_required = unit.side == "pc" or not any(map(_replaces_basic_attack, own_choices))
        for error, exchanges in missing:
            if is_required or exchanges[0][0].skill:
                raise build_missing_values_error(rules, battle, error, exchanges)
        rated, _ = _measure_attacks(rules, battle, unit, [each for each in own_choices if _has_effect(each, "status")])
    return _sort_by_value(rated)


def _replaces_basic_attack(choice: ActionChoice) -> bool:
    return choice.hostile or bool(choice.skill and choice.skill.manual)


def _measure_attacks(
    rules: RuleSet, battle: Battle, unit: Unit, choices: list[ActionChoice]
) -> tuple[list[RatedAction], MissingRolls]:
    """Return the hostile `choices` that can be decided, and the missing roll of each other one."""
    opponents, rated, missing = list_opponents(rules, battle, unit), [], []
    for choice in choices if opponents else ():
        if not choice.hostile:
            continue
        plain_value = None
        for command in _generate_variants(choice):
            exchanges = [[replace(command, targets=(opponent.id,))] for opponent in opponents]
            try:
                value = measure_exchange(rules, battle, unit.side, exchanges)
            except MissingRoll as error:
                missing.append((error, exchanges))
            except Refused:
                continue
            else:
                if plain_value is None or value > plain_value:
                    rated.append(_build_rated_action(choice, command, value))
                plain_value = value if plain_value is None else plain_value
    return rated, missing


def _rate_heals(rules: RuleSet, battle: Battle, unit: Unit, choices: list[ActionChoice]) -> tuple[RatedAction, ...]:
    wounded = battle.copy()
    wounded.units[unit.id] = replace(unit, pools={**unit.pools, "hp": 1})
    rated = []
    for choice in choices:
        if not choice.hostile and _has_effect(choice, "heal"):
            command = next(_generate_variants(choice))
            with suppress(Refused):
                if (value := measure_exchange(rules, wounded, unit.side, [[replace(command, targets=(unit.id,))]])) > 0:
                    rated.append(_build_rated_action(choice, command, value))
    return _sort_by_value(rated)


def _rate_supports(
    rules: RuleSet, battle: Battle, unit: Unit, choices: list[ActionChoice], attacks: dict[str, tuple[RatedAction, ...]]
) -> tuple[RatedAction, ...]:
    """Rate each lesser action by what it adds to one attack by the unit and one attack on it."""
    choices = [c for c in choices if c.skill and c.skill.effects and not _is_main_action(rules, c)]
    choices = [choice for choice in choices if not _has_effect(choice, "heal", "revive")]
    if not choices:
        return ()
    exchanges = {
        opponent.id: [
            replace(attacks[attacker][0].command, targets=(target,))
            for attacker, target in ((unit.id, opponent.id), (opponent.id, unit.id))
            if attacks.get(attacker)
        ]
        for opponent in list_opponents(rules, battle, unit)
    }
    rated = []
    with suppress(Refused):
        baseline = measure_exchange(rules, battle, unit.side, list(exchanges.values())) if exchanges else 0
        for choice in choices if exchanges else ():
            command = next(_generate_variants(choice))
            supported = [
                [replace(command, targets=(opponent if choice.hostile else unit.id,)), *commands]
                for opponent, commands in exchanges.items()
            ]
            with suppress(Refused):
                if (gain := measure_exchange(rules, battle, unit.side, supported) - baseline) > 0:
                    rated.append(_build_rated_action(choice, command, gain))
    order = {timing: index for index, timing in enumerate(rules.timings)}
    return tuple(sorted(_sort_by_value(rated), key=lambda action: order.get(action.skill.timing, 0)))
