"""The view model of a battle: a flat dict, so that a frame can hold only the entries that changed."""

from collections.abc import Hashable, Iterable
from functools import cache

from msgspec import Struct

from combatlog.engine.ruleset import RuleSet
from combatlog.model.state import ENDED, Battle, Unit
from projections.battle import StatusState, build_status_state, find_group_leaders
from projections.formatting import (
    format_band,
    format_key,
    format_known_values,
    format_phase,
    format_setting,
    format_status,
)
from projections.players.state import PlayerBattle, PlayerUnit

type Board = dict[str, object]  # "u:KEY" is a unit's Card, and "s:KEY" its sheet
BAND_PERCENTAGES = frozendict(unhurt=100, hurt=75, bloodied=35, fallen=0)


class Card(Struct, omit_defaults=True, gc=False):
    name: str
    number: int
    side: str
    bar: int | None  # percentage of the maximum HP
    at: str | None = None
    pools: list[tuple[str, int, int | None]] = []  # name, value, maximum
    band: str = ""
    chips: list[tuple[str, str]] = []  # tone, text
    fallen: bool = False
    acted: bool = False
    secret: bool = False


class BoardBuilder:
    """Builds a Board for each state, and reuses the entries of every unit that has not changed."""

    def __init__(self, rules: RuleSet) -> None:
        self._rules, self._words = rules, rules.words
        self._cache: dict[str, tuple[object, tuple[str, ...], Board]] = {}
        self._sheet_cache: dict[str, tuple[object, list[str]]] = {}
        self._field: tuple[object, list[str]] = None, []
        self._translate = cache(rules.words.translate_keyword)
        self._format_slots = cache(lambda slots: [(self._translate(slot), is_open) for slot, is_open in slots])
        self._title: tuple[object, str] = None, ""

    def build_gm_board(self, battle: Battle) -> Board:
        rules = self._rules
        active, marks = rules.get_active_unit(battle), rules.get_marks(battle)
        order = [unit.id for unit in rules.order(battle)]
        board = self._build_header(battle, battle.number, order, rules.get_slots(battle), rules.get_grid(battle))
        leaders = find_group_leaders(rules, battle) if battle.options else {}  # only a table option shares turns
        board["groups"] = _list_groups((key, battle.units[key].name, leader) for key, leader in leaders.items())
        board["active"], board["units"] = active.id if active else "", list(battle.units)
        for key, unit in battle.units.items():
            unit_marks, cached = marks.get(key, ()), self._cache.get(key)
            if not cached or cached[0] is not unit or cached[1] != unit_marks:
                cached = self._cache[key] = unit, unit_marks, self._build_gm_entries(battle, unit, unit_marks)
            board |= cached[2]
        return board

    def build_player_board(self, battle: PlayerBattle) -> Board:
        keys = {unit.name: str(unit.id) for unit in battle.units}
        order = [keys[name] for name in battle.order]
        board = self._build_header(battle, battle.battle, order, battle.slots, battle.grid)
        members = [(keys[unit.name], unit.name, unit.group) for unit in battle.units if unit.group]
        board["groups"] = members and _list_groups(members)
        board["active"], board["units"] = keys.get(battle.active or "", ""), list(keys.values())
        for key, unit in zip(keys.values(), battle.units, strict=True):
            if not (cached := self._cache.get(key)) or cached[0] is not unit:
                cached = self._cache[key] = unit, (), self._build_player_entries(key, unit)
            board |= cached[2]
        return board

    def _build_header(
        self, state: Battle | PlayerBattle, number: int, order: list[str], slots: dict[str, bool], grid: list[list[str]]
    ) -> Board:
        words = self._words
        if (phase := (state.round, state.phase or self._rules.first_phase, state.side)) != self._title[0]:
            self._title = phase, format_phase(words, *phase)
        if state.field != self._field[0]:
            self._field = state.field, [format_setting(words, name, value) for name, value in state.field.items()]
        return {
            "battle": number or 1,
            "name": state.title,
            "session": (state.session, state.session_title),
            "round": state.round,
            "title": self._title[1],
            "field": self._field[1],
            "order": order if state.round and state.phase != ENDED else [],
            "rights": self._format_slots(tuple(slots.items())),
            "grid": grid,
        }

    def _build_gm_entries(self, battle: Battle, unit: Unit, marks: Iterable[str]) -> Board:
        statuses = [build_status_state(battle, status) for status in unit.statuses]
        card = self._build_card(
            unit, marks, statuses, [build_status_state(battle, each) for each in unit.active_effects]
        )
        card.secret = unit.secret
        cached = self._sheet_cache.get(unit.id)
        if not cached or cached[0] != (unit.sheet, unit.tags, unit.skills):
            values = [f"{format_key(self._words, name)} {value}" for name, value in unit.sheet.items()]
            facts = [*values, *map(self._words.translate_keyword, unit.tags), *(skill.name for skill in unit.skills)]
            cached = self._sheet_cache[unit.id] = (unit.sheet, unit.tags, unit.skills), facts
        return {f"u:{unit.id}": card, f"s:{unit.id}": cached[1] or None}

    def _build_player_entries(self, key: str, unit: PlayerUnit) -> Board:
        card = self._build_card(unit, unit.marks, unit.statuses, unit.effects)
        if unit.side == "foe":
            card.bar, card.band = BAND_PERCENTAGES[unit.band], "" if card.fallen else format_band(unit.band)
        return {f"u:{key}": card} | ({f"s:{key}": format_known_values(self._words, unit.known)} if unit.known else {})

    def _build_card(
        self, unit: Unit | PlayerUnit, marks: Iterable[str], statuses: list[StatusState], effects: list[StatusState]
    ) -> Card:
        translate, is_able = self._translate, unit.condition == "able"
        hp, maximum = unit.pools.get("hp"), unit.maxima.get("hp")
        bar = None if hp is None or maximum is None else max(int(hp > 0), min(100, hp * 100 // max(1, maximum)))
        chips = [("bad", translate(mark)) for mark in (marks if is_able else (unit.condition, *marks))]
        chips += [("warn", format_status(self._words, status)) for status in statuses]
        chips += [("pc", format_status(self._words, effect)) for effect in effects]
        chips += [("dim", translate("waiting"))] if unit.waiting else []
        pools = [
            (translate(pool), value, unit.maxima.get(pool))
            for pool, value in unit.pools.items()
            if value or pool in unit.maxima or pool in self._rules.unbounded_pools
        ]
        has_acted = unit.acted and is_able
        return Card(unit.name, unit.number, unit.side, bar, unit.position, pools, "", chips, not is_able, has_acted)


def _list_groups(members: Iterable[tuple[str, str, Hashable]]) -> list[tuple[str, list[str]]]:
    """Return the label and the keys of each shared turn, from each member's key, name and group."""
    groups: dict[Hashable, tuple[str, list[str]]] = {}
    for key, name, group in members:
        groups.setdefault(group, (name.rstrip("0123456789"), []))[1].append(key)
    return [(f"{name} ×{len(keys)}", keys) for name, keys in groups.values()]
