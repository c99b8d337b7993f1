"""Handlers for the commands that carry a party from one battle and session to the next."""

from msgspec.structs import replace

from combatlog.engine import roster
from combatlog.engine.draft import Draft
from combatlog.engine.gm_commands import clamp_pool
from combatlog.errors import Refused
from combatlog.i18n import tr
from combatlog.model import commands as c
from combatlog.model import events as e
from combatlog.model.sheets import Sheet
from combatlog.model.state import ENDED, Unit

RESTORED_POOLS = ("hp", "mp")


def set_title(draft: Draft, command: c.SetTitle) -> None:
    roster.open_next_battle(draft)
    draft.emit(e.BattleTitled(command.title))


def update_sheets(draft: Draft, command: c.UpdateSheets) -> None:
    for unit_id, sheet in command.sheets.items():
        if unit := draft.units.get(unit_id):
            _update_sheet(draft, unit, sheet)


def _update_sheet(draft: Draft, unit: Unit, sheet: Sheet) -> None:
    rules, new = draft.rules, roster.build_unit(draft, unit.id, unit.number, sheet)
    maxima = {pool: value - rules.get_maximum_penalty(unit, pool) for pool, value in new.maxima.items()}
    draft.emit(
        e.UnitUpdated(
            unit.id, replace(unit, maxima=unit.maxima | maxima, sheet=new.sheet, tags=new.tags, skills=new.skills)
        )
    )
    for pool, value in new.pools.items():
        # A starting pool of 0 with no maximum, such as frontline's MP, is one that the old sheet did not have.
        if pool not in unit.pools or (pool in maxima and pool not in unit.maxima and not unit.pools[pool]):
            draft.set_pool(unit.id, pool, value)
        if pool in maxima:
            clamp_pool(draft, unit.id, pool)
    for status in sheet.statuses:
        if status.locked and status not in unit.statuses:
            rules.gain_status(draft, unit.id, status)


def rest_units(draft: Draft, command: c.Rest) -> None:
    battle = draft.battle
    if battle.is_running:
        raise Refused(tr("Units rest only between battles."), hint=tr("`end` ends this one."))
    for unit_id in command.targets or [unit.id for unit in battle.get_team("pc")]:
        if (unit := draft.units.get(unit_id)) and unit.condition != "out":
            for pool in RESTORED_POOLS:
                if pool in unit.maxima and unit.pools.get(pool, 0) < unit.maxima[pool]:
                    draft.set_pool(unit_id, pool, unit.maxima[pool])
            if draft.units[unit_id].hp > 0 and not unit.able:
                draft.set_condition(unit_id, "able")
                draft.set_acted([draft.units[unit_id]], False)


def bench_units(draft: Draft, command: c.Bench) -> None:
    for unit_id in command.targets:
        if (unit := draft.units[unit_id]).side != "pc":
            hint = tr("`remove {name}` takes a foe out of the battle.", name=unit.name)
            raise Refused(tr("Only a PC can be benched."), hint=hint)
        roster.withdraw_unit(draft, e.Benched(unit_id))


def unbench_units(draft: Draft, command: c.Unbench) -> None:
    for unit_id in command.targets:
        if unit_id in draft.battle.bench:
            draft.emit(e.Unbenched(unit_id))
            if draft.battle.phase != ENDED and draft.units[unit_id].able:
                draft.set_acted([draft.units[unit_id]], False)
