"""Events as the rows of one table, for the GM or for players."""

from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct

from combatlog.history.branch_view import BranchView
from combatlog.i18n import N_
from combatlog.model import events as e
from combatlog.model.reducer import REDUCERS
from combatlog.model.sheets import Status
from combatlog.progress import track_progress
from projections.battle import StatusState
from projections.players import events as p
lazy from projections.filters import Selection
lazy from projections.players.frames import iter_player_frames

type Cell = str | int | None
type Row = list[Cell]

# Each column takes the first of its fields that an event has. The remaining fields go into `details`.
FIELDS = {
    "unit": ("unit", "units", "speaker"),
    "source": ("source",),
    "target": ("target", "targets"),
    "what": ("skill", "verb", "purpose", "pool", "key", "name", "item", "status", "phase", "what", "cause", "kind"),
    "amount": ("amount", "total", "thrown", "count"),
    "before": ("before",),
    "after": ("after", "value", "condition", "position", "band", "hit", "hp"),
    "dice": ("faces",),
    "text": ("text", "title", "label", "reason"),
}
COLUMNS = ("action", "battle", "round", "event", *FIELDS, "details")
UNIT_FIELDS = ("unit", "source", "target", "taker", "units", "targets", "more_targets", "secondary")
OMITTED_FIELDS = ("round", "battle", "slot", "turning")  # round and battle have their own columns
RESULT_FIELDS = ("success", "acted", "attack", "defence")  # kept in `details` even when false or zero
# Equal events of these types recur often, so their cells are cached.
REPEATING_TYPES = frozenset({p.Roll, p.Declared, p.Contested, p.TurnChanged, p.PhaseEntered, p.BandChanged})
EMPTY_CELLS = (None,) * (len(FIELDS) + 1)


class _Joined(Struct, tag="joined"):
    unit: str
    hp: int | None
    side: str
    secret: bool


class _UnitUpdated(Struct, tag="unit-updated"):
    unit: str


class _Field(NamedTuple):
    name: str  # its key in `details`
    position: int  # in the event's fields
    column: int  # 0 if it has none
    is_unit: bool
    keeps_false: bool


def iter_event_rows(view: BranchView, selected: Selection | None = None) -> Iterator[Row]:
    since = selected.since if selected else None
    battle = view.tree.get_state(since).copy()

    def get_name(unit_id: str) -> str:
        return unit.name if (unit := battle.units.get(unit_id) or battle.bench.get(unit_id)) else unit_id

    for action in track_progress(view.tree.get_actions(view.head, since), N_("Writing")):
        is_selected = selected is None or action.number in selected
        for event in action.events:
            row = _build_gm_row(event, get_name) if is_selected else None
            if apply := REDUCERS[type(event)]:
                apply(battle, event)
            if row:
                row[:3] = action.number, battle.number, battle.round
                yield row


def iter_player_event_rows(view: BranchView, selected: Selection | None = None) -> Iterator[Row]:
    battle, round = 1, 0
    for frame in iter_player_frames(view, findings=False, since=selected.since if selected else None):
        is_selected = selected is None or frame.action in selected
        for event in frame.events:
            if type(event) is p.BattleOpened:
                battle, round = event.battle, 0
            elif type(event) is p.PhaseEntered:
                round = event.round
            if is_selected:
                build_cells = _build_cached_cells if type(event) in REPEATING_TYPES else _build_player_cells
                yield [frame.action, battle, round, *build_cells(event)]


def _build_player_cells(event: p.PlayerEvent) -> Row:
    return _build_row(event, _get_visible_name)[3:]


_build_cached_cells = lru_cache(maxsize=16384)(_build_player_cells)


def _get_visible_name(unit: p.UnitRef) -> str:
    return unit.name or "?"


def _build_gm_row(event: e.Event, get_name: Callable[[str], str]) -> Row | None:
    if type(event) is e.Joined:
        unit = event.joiner
        return _build_row(_Joined(unit.name, unit.pools.get("hp"), unit.side, unit.secret), str)
    if type(event) is e.UnitUpdated:
        return _build_row(_UnitUpdated(event.unit), get_name)
    return None if type(event) is e.Continued else _build_row(event, get_name)


def _build_row(event: Struct, get_name: Callable[[Any], str]) -> Row:
    """Return the row of `event`. The caller fills in the first three cells."""
    tag, fields = _get_layout(type(event))
    row: Row = [None, None, None, tag, *EMPTY_CELLS]
    values, details = msgspec.structs.astuple(event), {}
    for name, position, column, is_unit, keeps_false in fields:
        value = values[position]
        if not value and not (keeps_false and value == 0):
            continue
        if is_unit:
            value = ", ".join(map(get_name, value)) if type(value) is tuple else get_name(value)
        if column and row[column] is None:
            row[column] = value if type(value) is str or type(value) is int else _format_cell(value)
        elif value or name in RESULT_FIELDS:
            details[name] = value
    if details:
        row[-1] = msgspec.json.encode(details).decode()
    return row


@cache
def _get_layout(event_type: type[Struct]) -> tuple[str, list[_Field]]:
    """Return the tag of `event_type`, and its fields in the order in which they may claim a column."""
    names = [
        "how" if name == "source" and event_type in (e.Rolled, p.Roll) else name
        for name in event_type.__struct_fields__
    ]
    columns = {name: COLUMNS.index(column) for column, column_names in FIELDS.items() for name in column_names}
    ordered_names = dict.fromkeys([name for name in (*columns, *names) if name in names and name not in OMITTED_FIELDS])
    return str(event_type.__struct_config__.tag), [
        _Field(name, names.index(name), columns.get(name, 0), name in UNIT_FIELDS, name in (*columns, *RESULT_FIELDS))
        for name in ordered_names
    ]


def _format_cell(value: object) -> str:
    if isinstance(value, Status | StatusState):
        parts = (f"({value.condition})" * bool(value.condition), f":{value.value}" * (value.value is not None))
        return "".join((value.name, *parts, f"~{value.rounds}" * bool(value.rounds)))
    return msgspec.json.encode(value).decode()
