"""The GM's view of the battle state at one action."""

from msgspec import Struct

from combatlog.engine.effects.values import get_values, list_modifiers
from combatlog.engine.ruleset import RuleSet
from combatlog.model.sheets import ActiveEffect, Side, Status, Until
from combatlog.model.state import Battle, Condition, Setting, Unit
lazy from projections.modifier_text import format_modifier


class StatusState(Struct, omit_defaults=True):
    """A status or an active effect."""

    name: str
    value: int | None
    condition: str
    rounds: int | None
    until: Until = ""
    anchor: str = ""  # the name of the unit whose turn ends it
    shifts: tuple[tuple[str, str], ...] = ()  # for a temporary `set`, each key with its amount


class ModifierState(Struct):
    source: str  # the display name of its skill, status or active effect
    selector: str
    operation: str
    amount: str
    conditional: bool
    text: str  # `armour +2`


class UnitState(Struct):
    name: str
    number: int
    side: Side
    condition: Condition
    pools: dict[str, int]
    maxima: dict[str, int]
    position: str | None
    acted: bool
    waiting: bool
    statuses: list[StatusState]
    marks: tuple[str, ...]
    secret: bool
    tags: tuple[str, ...]
    sheet: dict[str, int | str]
    skills: list[str]
    effects: list[StatusState] = []
    group: int = 0  # the number of the first unit of its shared turn, if it has one
    values: dict[str, int] = {}  # the sheet's numbers with their modifiers
    modifiers: list[ModifierState] = []


class BattleState(Struct):
    rules: str
    branch: str
    battle: int
    round: int
    phase: str
    side: Side | None
    active: str | None
    field: dict[str, Setting]
    options: dict[str, Setting]
    units: list[UnitState]
    order: list[str]
    slots: dict[str, bool]  # the active unit's action slots, and whether each is open
    title: str = ""
    session: int = 0
    session_title: str = ""
    bench: list[str] = []


def build_battle_state(rules: RuleSet, battle: Battle, branch: str) -> BattleState:
    active, marks, leaders = rules.get_active_unit(battle), rules.get_marks(battle), find_group_leaders(rules, battle)
    groups = {unit_id: battle.units[leader_id].number for unit_id, leader_id in leaders.items()}
    units = [
        _build_unit_state(rules, battle, unit, marks.get(unit.id, ()), groups.get(unit.id, 0))
        for unit in battle.units.values()
    ]
    return BattleState(
        rules.name,
        branch,
        battle.number or 1,
        battle.round,
        battle.phase or rules.first_phase,
        battle.side,
        active.name if active else None,
        battle.field,
        battle.options,
        units,
        [unit.name for unit in rules.order(battle)],
        rules.get_slots(battle),
        battle.title,
        battle.session,
        battle.session_title,
        [unit.name for unit in battle.bench.values()],
    )


def find_group_leaders(rules: RuleSet, battle: Battle) -> dict[str, str]:
    """Return, for each unit that shares a turn with others, the id of the first of them."""
    leaders: dict[str, str] = {}
    for unit in battle.units.values():
        if unit.id not in leaders and len(group := rules.get_turn_group(battle, unit)) > 1:
            leaders |= {member.id: group[0].id for member in group}
    return leaders


def build_status_state(battle: Battle, status: Status) -> StatusState:
    anchor = battle.units[status.anchor].name if status.anchor in battle.units else ""
    return StatusState(
        status.name, status.value, status.condition, status.rounds, status.until, anchor, get_shifts(status)
    )


def get_shifts(status: Status) -> tuple[tuple[str, str], ...]:
    if isinstance(status, ActiveEffect) and status.name == "temporary":
        return tuple((modifier.selector, modifier.amount) for modifier in status.ability.modifiers)
    return ()


def _build_unit_state(rules: RuleSet, battle: Battle, unit: Unit, marks: tuple[str, ...], group: int) -> UnitState:
    return UnitState(
        unit.name, unit.number, unit.side, unit.condition, unit.pools, unit.maxima, unit.position, unit.acted,
        unit.waiting, [build_status_state(battle, status) for status in unit.statuses], marks, unit.secret, unit.tags,
        unit.sheet, [skill.name for skill in unit.skills],
        [build_status_state(battle, effect) for effect in unit.active_effects], group,
        get_values(rules, battle, unit), list_modifier_states(rules, battle, unit),
    )  # fmt: skip


def list_modifier_states(rules: RuleSet, battle: Battle, unit: Unit) -> list[ModifierState]:
    return [
        ModifierState(
            rules.words.translate_keyword(held.label), held.modifier.selector, held.modifier.operation,
            held.modifier.amount, held.modifier.when is not None, format_modifier(rules.words, held.modifier),
        )
        for held in list_modifiers(rules, battle, unit)
    ]  # fmt: skip
