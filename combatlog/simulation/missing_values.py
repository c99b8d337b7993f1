"""Finds the sheet values that a unit needs before the simulator can roll for it."""

from collections.abc import Sequence

from msgspec.structs import replace

from combatlog.engine.ruleset import RuleSet
from combatlog.errors import MissingRoll, Refused
from combatlog.i18n import tr
from combatlog.model.commands import Act
from combatlog.model.state import Battle
from combatlog.simulation.profiling import measure_exchange


def build_missing_values_error(
    rules: RuleSet, battle: Battle, missing: MissingRoll, exchanges: Sequence[Sequence[Act]]
) -> Refused:
    """Return a refusal that names the values without which `exchanges` lack a roll of the unit in `missing`."""
    unit = battle.units[missing.unit]
    examples: dict[str, int | str] = {**dict.fromkeys(rules.numbers, 3), **dict.fromkeys(rules.formulas, "2d6")}
    absent = {key: value for key, value in examples.items() if key not in unit.sheet}

    def can_roll_without(excluded_key: str) -> bool:
        completed = battle.copy()
        for other in battle.units.values():
            values = {key: value for key, value in examples.items() if (other.id, key) != (unit.id, excluded_key)}
            completed.units[other.id] = replace(other, sheet={**values, **other.sheet})
        try:
            measure_exchange(rules, completed, unit.side, exchanges)
        except MissingRoll:
            return False
        return True

    keys = [key for key in absent if not can_roll_without(key)] or [key for key in rules.formulas if key in absent]
    translate = rules.words.translate_keyword
    message = tr(
        "The battle cannot be simulated: {name} cannot roll {purpose}, because its sheet lacks {keys}.",
        name=unit.name,
        purpose=translate(missing.purpose),
        keys=", ".join(translate(key, "sheet") for key in keys),
    )
    assignments = " ".join(f"{translate(key, 'sheet')}={absent[key]}" for key in keys)
    return Refused(
        message, hint=tr("Give it values, such as: {line}", line=f"{translate('set')} {unit.name} {assignments}")
    )
