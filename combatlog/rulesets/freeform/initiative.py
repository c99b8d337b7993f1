"""Rolled initiative. The total replaces the sheet's value for one battle, so `set` and modifiers apply to it."""

from collections.abc import Mapping

from combatlog.engine.draft import Draft
from combatlog.engine.reactions import record_roll
from combatlog.engine.rolls import Basis
from combatlog.model.commands import Roll
from combatlog.model.events import SheetChanged
from combatlog.model.state import Battle, Unit
from combatlog.rulesets.freeform import rules
from combatlog.rulesets.freeform.order import get_copy_key

INITIATIVE = "initiative"
BASE_INITIATIVE = "base-initiative"  # the sheet key that holds the replaced value until the battle ends


def roll_initiatives(draft: Draft, typed_rolls: Mapping[str, Roll] = frozendict()) -> None:
    """Roll for each unit that has a formula or is in `typed_rolls`. Copies that share turns roll once."""
    totals: dict[object, int] = {}
    for unit in sorted(draft.units.values(), key=lambda unit: unit.id not in typed_rolls):
        value, typed = unit.sheet.get(INITIATIVE, 0), typed_rolls.get(unit.id)
        group = get_copy_key(draft.battle, unit), value
        if not (typed or isinstance(value, str) or group in totals):
            continue
        if typed or group not in totals:
            rolled = record_roll(draft, unit.id, INITIATIVE, typed, Basis(str(value)))
            assert rolled
            totals.setdefault(group, total := rolled.total)
        else:
            total = totals[group]
        _replace_initiative(draft, unit, total)


def update_initiatives(draft: Draft, before: Battle) -> None:
    """In a running battle, roll for a new formula, and keep the total of a unit whose sheet was updated."""
    has_formula = False
    for unit in list(draft.units.values()):
        if (old := before.units.get(unit.id)) and old.sheet is unit.sheet:
            continue
        if old and BASE_INITIATIVE in old.sheet and BASE_INITIATIVE not in unit.sheet:
            _replace_initiative(draft, unit, old.get_stat(INITIATIVE))
        else:
            has_formula |= isinstance(unit.sheet.get(INITIATIVE), str)
    if has_formula:
        roll_initiatives(draft)


def restore_initiatives(draft: Draft) -> None:
    for unit in list(draft.units.values()):
        if (base := unit.sheet.get(BASE_INITIATIVE)) is not None:
            _set_sheet_value(draft, unit, INITIATIVE, base)
            _set_sheet_value(draft, unit, BASE_INITIATIVE, None)


def _replace_initiative(draft: Draft, unit: Unit, total: int) -> None:
    _set_sheet_value(draft, unit, BASE_INITIATIVE, unit.sheet.get(INITIATIVE, 0))
    _set_sheet_value(draft, unit, INITIATIVE, total)


def _set_sheet_value(draft: Draft, unit: Unit, key: str, value: int | str | None) -> None:
    draft.emit(SheetChanged(unit.id, key, unit.sheet.get(key), value, rules.TURN_ORDER))
