"""A `Battle` that holds only what players know, for rule queries whose answers players will see."""

from msgspec.structs import replace

from combatlog.engine.ruleset import RuleSet
from combatlog.model.sheets import Ability, Status
from combatlog.model.state import Battle, Unit
from projections.players.state import HIDDEN_EFFECT_NAME, RedactionState, remove_secret_units


def build_public_battle(rules: RuleSet, state: RedactionState) -> Battle:
    battle = remove_secret_units(state.battle)
    units = {unit_id: _redact_unit(rules, state, battle, unit) for unit_id, unit in battle.units.items()}
    bench = {unit_id: unit for unit_id, unit in battle.bench.items() if not unit.secret}
    return replace(battle, units=units, bench=bench, departed=())


def redact_sheet(unit: Unit, initiative: int) -> Unit:
    """Return a PC unchanged, and a foe with no sheet value but `initiative`, which decides the turn order."""
    if unit.side == "pc":
        return unit
    pools = {"hp": 1} if "hp" in unit.pools else {}
    return replace(
        unit, pools=pools, maxima={}, sheet={"initiative": initiative}, skills=(), tags=(), active_effects=()
    )


def _redact_unit(rules: RuleSet, state: RedactionState, battle: Battle, unit: Unit) -> Unit:
    known = state.known_units[unit.id]
    if unit.id in state.hidden_values:
        unit = state.hidden_values[unit.id].mask_unit(unit)
    if unit.side == "pc":
        effects = tuple(
            replace(effect, name=HIDDEN_EFFECT_NAME, group="", options=(), ability=Ability(effect.ability.modifiers))
            if (unit.id, effect.name) in state.hidden_effects
            else effect
            for effect in _remove_secret_ids(state, unit.active_effects)
        )
        statuses = _remove_secret_ids(state, unit.statuses)
        return replace(unit, number=known.number, statuses=statuses, active_effects=effects)
    visible = filter(None, (state.redact_status(known, status) for status in unit.statuses))
    statuses = tuple(Status(status.name, status.value, status.condition, status.rounds) for status in visible)
    return replace(
        redact_sheet(unit, rules.get_value(battle, unit, "initiative")), number=known.number, statuses=statuses
    )


def _remove_secret_ids[T: Status](state: RedactionState, statuses: tuple[T, ...]) -> tuple[T, ...]:
    public_ids = {"", *state.known_units}
    statuses = tuple(each if each.source in public_ids else replace(each, source="") for each in statuses)
    return tuple(each if each.anchor in public_ids else replace(each, until="", anchor="") for each in statuses)
