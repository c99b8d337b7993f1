"""Adds, removes and renames units, and assigns their numbers."""

from collections.abc import Container, Iterable
from itertools import count

from combatlog import limits
from combatlog.engine.draft import Draft
from combatlog.engine.effects.triggers import run_unit_joined
from combatlog.errors import Refused
from combatlog.i18n import tr
from combatlog.model import events as e
from combatlog.model.commands import Join, Remove, Rename, Reveal
from combatlog.model.sheets import Sheet, Side
from combatlog.model.state import ENDED, Battle, Unit
from combatlog.words import normalize_name

TABLE_POOL_PREFIX = "pool."  # of the options that hold the pools which a table file gives to each PC
FIRST_NUMBER = frozendict(pc=1, foe=11)


class UnitNumbering:
    """Assigns numbers to the units that one action adds.

    `stored` holds the ids and numbers that the action assigned before a correction, which those units keep.
    If one is taken, as when a dropped `end` merges two battles, it stays the first choice for later corrections.
    `reserved` holds the numbers that later actions assign.
    """

    def __init__(self, stored: Iterable[tuple[str, int]] = (), reserved: Container[int] = ()) -> None:
        self._unused, self._reserved = list(stored), reserved
        self._entries = self._unused.copy()

    def assign_number(self, battle: Battle, unit_id: str, side: Side) -> int:
        taken = {unit.number for unit in (*battle.units.values(), *battle.bench.values())}
        if entry := next((each for each in self._unused if each[0] == unit_id and each[1] not in taken), None):
            self._unused.remove(entry)
        else:
            earlier = get_reserved_units(battle)
            taken.update(unit.number for unit in earlier)
            taken.update(number for _, number in self._unused)
            first = max([FIRST_NUMBER[side], *(unit.number for unit in earlier if unit.side == side)])
            entry = unit_id, next(n for n in count(first) if n not in taken and n not in self._reserved)
            self._entries.append(entry)
        return entry[1]

    def get_entries(self) -> tuple[tuple[str, int], ...]:
        return tuple(self._entries)


def get_remaining_units(battle: Battle) -> list[Unit]:
    """Return the units that are present after the next join. A join after `end` removes the old foes."""
    return battle.get_team("pc") if battle.phase == ENDED else list(battle.units.values())


def get_reserved_units(battle: Battle) -> list[Unit]:
    """Return the units whose numbers and copy names the next join cannot use."""
    return [*get_remaining_units(battle), *battle.bench.values(), *(() if battle.phase == ENDED else battle.departed)]


def open_next_battle(draft: Draft) -> None:
    """Open the next battle, if the last one has ended."""
    if draft.battle.phase == ENDED:
        draft.emit(e.BattleOpened(draft.battle.number + 1, draft.rules.first_phase))
        for foe in draft.battle.get_team("foe"):
            draft.emit(e.Left(foe.id))
        draft.set_acted([unit for unit in draft.units.values() if unit.able], False)


def join_units(draft: Draft, command: Join, numbering: UnitNumbering) -> None:
    open_next_battle(draft)
    if len(draft.units) + len(draft.battle.bench) + len(command.sheets) > limits.MAX_UNITS:
        raise build_unit_limit_error()
    for unit_id, sheet in command.sheets.items():
        _require_unique_name(draft, sheet.name, unit_id)
        number = numbering.assign_number(draft.battle, unit_id, sheet.side)
        draft.emit(e.Joined(build_unit(draft, unit_id, number, sheet)))
        for status in sheet.statuses:
            draft.rules.gain_status(draft, unit_id, status)
        for pool, value in draft.units[unit_id].pools.items():
            if value <= 0:
                draft.rules.after_set(draft, unit_id, pool)
        run_unit_joined(draft, unit_id)


def build_unit_limit_error() -> Refused:
    return Refused(tr("A battle can hold {limit} units.", limit=limits.MAX_UNITS))


def remove_units(draft: Draft, command: Remove) -> None:
    # The unit whose turn is open goes last, so that play does not move on to another unit that is being removed.
    for unit in sorted(command.targets, key=lambda unit: unit == draft.battle.turn):
        withdraw_unit(draft, e.Left(unit, retired=True))


def withdraw_unit(draft: Draft, event: e.Left | e.Benched) -> None:
    """Emit `event`, and move play forward if its unit was active."""
    active = draft.rules.get_active_unit(draft.battle)
    draft.emit(event)
    if active and active.id == event.unit:
        draft.rules.after_actor_left(draft)


def rename_unit(draft: Draft, command: Rename) -> None:
    unit = draft.units[command.targets[0]]
    if normalize_name(command.name) != normalize_name(unit.name):
        _require_unique_name(draft, command.name)
    draft.emit(e.Renamed(unit.id, unit.name, command.name))


def reveal_units(draft: Draft, command: Reveal) -> None:
    for unit in command.targets:
        if draft.units[unit].secret:
            draft.emit(e.Revealed(unit))


def _require_unique_name(draft: Draft, name: str, unit_id: str = "") -> None:
    normalized = normalize_name(name)
    if unit_id in draft.units or any(normalize_name(unit.name) == normalized for unit in draft.units.values()):
        raise Refused(tr("There is already a unit called {name}.", name=name))
    if any(unit.id == unit_id or normalize_name(unit.name) == normalized for unit in draft.battle.bench.values()):
        raise Refused(tr("{name} is on the bench.", name=name), hint=tr("`unbench {name}` brings it back.", name=name))


def _get_table_pools(battle: Battle, sheet: Sheet) -> dict[str, int | str]:
    """Return the values of the table's pools that `sheet` lacks, if it is a PC's."""
    options = battle.options.items() if sheet.side == "pc" else ()
    values = {
        name.removeprefix(TABLE_POOL_PREFIX): value for name, value in options if name.startswith(TABLE_POOL_PREFIX)
    }
    return {key: value for key, value in values.items() if key.removeprefix("max-") not in sheet.values}


def build_unit(draft: Draft, unit_id: str, number: int, sheet: Sheet) -> Unit:
    rules = draft.rules
    pools, maxima, values = rules.get_starting_pools(sheet.side), {}, {}
    given = _get_table_pools(draft.battle, sheet) | sheet.values
    for key, value in given.items():
        if isinstance(value, int) and key.startswith("max-"):
            maxima[key[4:]] = value
            if key[4:] not in given:
                pools[key[4:]] = value
        elif isinstance(value, int) and rules.is_pool(key):
            pools[key] = value
            if key not in rules.unbounded_pools:
                maxima.setdefault(key, value)
        else:
            values[key] = value
    position = sheet.position or rules.get_starting_position(draft.battle)
    pools = dict(sorted(pools.items(), key=lambda pool: pool[0] != "hp"))
    return Unit(
        unit_id, sheet.name, number, sheet.side, pools, maxima, values, sheet.tags, sheet.skills, position, sheet.secret
    )
