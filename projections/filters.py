"""Selects actions by unit, battle, round, session and text, from the GM's events or from the players'."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from functools import cache
from typing import Any, NamedTuple

from msgspec import Struct

from combatlog.errors import Refused, suggest_close_match
from combatlog.history.branch_view import BranchView
from combatlog.history.steps import Ref
from combatlog.i18n import N_, tr
from combatlog.model import events as e
from combatlog.model.reducer import apply_events
from combatlog.model.state import Battle
from combatlog.progress import track_progress
from combatlog.words import normalize_name
from projections.players import events as p
lazy from projections.narration import Narrator
lazy from projections.players.frames import iter_player_frames
lazy from projections.players.state import PlayerBattle

LAST = -1  # as a battle, round or session: the latest one
UNIT_FIELDS = ("unit", "source", "target", "taker", "units", "targets", "more_targets", "secondary")
# These name a unit because the turn passes to it, and not because it takes part in the action.
BOOKKEEPING_TYPES = frozenset({e.ActedChanged, e.TurnOpened, e.TurnEnded, e.Counted, p.TurnChanged})


class Filter(Struct, frozen=True):
    """An action is selected if it satisfies every field that is set."""

    unit: str = ""  # comma-separated names, unique prefixes or numbers; `Rat*` matches every name with that prefix
    battle: int | None = None
    round: int | None = None
    session: int | str | None = None  # a number, or part of a title
    text: str = ""


class Selection(Struct, frozen=True):
    numbers: frozenset[int]
    unit_names: frozenset[str]  # every name that the units of `Filter.unit` have had
    since: Ref | None = None  # every selected action, and the whole of its battle, is after this one

    def __contains__(self, number: object) -> bool:
        return number in self.numbers


class _Entry(NamedTuple):
    number: int
    session: int
    battle: int
    round: int
    unit_keys: Iterable[Hashable]
    has_text: bool


def select_actions(view: BranchView, filter: Filter) -> Selection:
    """Return the GM's numbers of the actions that match. `Filter.text` searches the narration and the typed line."""
    index = _ActionIndex(filter, since := _find_search_start(view, filter))
    narrator = Narrator(view.rules, view.tree.get_state(since))
    battle = narrator.battle
    for action in track_progress(view.tree.get_actions(view.head, since), N_("Searching")):
        units_before = battle.units.copy()
        if filter.text:
            texts = [action.text, *narrator.narrate_action(action)]
        else:
            texts = []
            apply_events(battle, action.events)
        unit_keys = []
        for unit_id in _collect_units((*action.events, *action.commands)) if filter.unit else ():
            if unit := battle.units.get(unit_id) or units_before.get(unit_id):
                # A foe's id is reused in later battles, by another unit.
                unit_keys.append(key := (unit_id, unit.side == "foe" and battle.number))
                index.add_unit(key, unit.name, unit.number)
        index.add_action(action.number, action.events, battle.number or 1, battle, unit_keys, texts)
    return index.select_actions()


def select_player_actions(view: BranchView, filter: Filter) -> Selection:
    """Return the players' numbers of the actions that match, using only what players see."""
    index, narrator = _ActionIndex(filter, since := _find_search_start(view, filter)), Narrator(view.rules)
    for frame in iter_player_frames(view, findings=False, turns=bool(filter.text), since=since):
        refs = _collect_units(frame.events) - {p.SECRET_UNIT} if filter.unit else set()
        for ref in refs:
            index.add_unit(ref.id, ref.name, next((unit.number for unit in frame.battle.units if unit.id == ref.id), 0))
        texts = narrator.narrate_player_events(frame.events) if filter.text else []
        index.add_action(frame.action, frame.events, frame.battle.battle, frame.battle, [ref.id for ref in refs], texts)
    return index.select_actions()


def _find_search_start(view: BranchView, filter: Filter) -> Ref | None:
    """Return an action before all that `session=last` or `battle=last` can select, or None to search the whole log.

    It is one battle earlier than needed, since a session can start in mid-battle, and players may not see the last one.
    """
    if filter.unit or {filter.session, filter.battle} - {None} != {LAST}:  # names and numbers resolve in the whole log
        return None
    boundaries: list[type] = [e.BattleOpened, e.SessionOpened if filter.session else e.BattleOpened]
    for ref, action in view.tree.iter_ancestors(view.head):
        if boundaries[-1] in map(type, action.events):
            boundaries.pop()
            if not boundaries:
                return view.tree.get_parent(ref)
    return None


class _ActionIndex:
    def __init__(self, filter: Filter, since: Ref | None) -> None:
        self._since = since
        self._filter, self._text = filter, normalize_name(filter.text)
        self._entries: list[_Entry] = []
        self._session_titles: dict[int, str] = {}
        self._keys_by_name: defaultdict[str, set[Hashable]] = defaultdict(set)
        self._keys_by_number: defaultdict[str, set[Hashable]] = defaultdict(set)
        self._round = 0

    def add_unit(self, key: Hashable, name: str, number: int) -> None:
        self._keys_by_name[name].add(key)
        self._keys_by_number[str(number)].add(key)

    def add_action(
        self,
        number: int,
        events: Sequence[Struct],
        battle_number: int,
        after: Battle | PlayerBattle,
        unit_keys: Iterable[Hashable],
        texts: list[str],
    ) -> None:
        """An action that only ends a round belongs to that round, since its events are the round's last."""
        round = after.round
        if 0 < self._round < round and {e.Declared, p.Declared}.isdisjoint(map(type, events)):
            round = self._round
        self._round, self._session_titles[after.session] = after.round, after.session_title
        has_text = not self._text or self._text in normalize_name("\n".join(texts))
        self._entries.append(_Entry(number, after.session, battle_number, round, unit_keys, has_text))

    def select_actions(self) -> Selection:
        filter, entries = self._filter, self._entries
        if filter.session is not None:
            session = self._resolve_session(filter.session)
            entries = [entry for entry in entries if entry.session == session]
        if filter.battle is not None:
            if filter.battle != LAST and filter.battle not in {entry.battle for entry in self._entries}:
                raise Refused(tr("There is no battle {number}.", number=filter.battle))
            battle = entries[-1].battle if filter.battle == LAST and entries else filter.battle
            entries = [entry for entry in entries if entry.battle == battle]
        if filter.round == LAST:
            last_rounds = {entry.battle: entry.round for entry in entries}
            entries = [entry for entry in entries if entry.round == last_rounds[entry.battle]]
        elif filter.round is not None:
            entries = [entry for entry in entries if entry.round == filter.round]
        keys = {
            *self._resolve_unit(pattern.strip()) for pattern in filter.unit.replace("、", ",").split(",") if pattern
        }
        return Selection(
            frozenset(
                entry.number for entry in entries if entry.has_text and not (keys and keys.isdisjoint(entry.unit_keys))
            ),
            frozenset(name for name, name_keys in self._keys_by_name.items() if name_keys & keys),
            self._since,
        )

    def _resolve_session(self, session: int | str) -> int:
        titles = self._session_titles
        if session == LAST:
            return max(titles, default=0)
        if isinstance(session, int):
            matches = [session] * (session in titles)
        else:
            text = normalize_name(session)
            matches = [number for number, title in titles.items() if text == normalize_name(title)]
            matches = matches or [number for number, title in titles.items() if text in normalize_name(title)]
        if not matches:
            raise Refused(tr("There is no session {name}.", name=session))
        if matches[1:]:
            names = ", ".join(f"{titles[number]} ({number})" for number in matches)
            raise Refused(tr("{word} could be any of {names}.", word=session, names=names))
        return matches[0]

    def _resolve_unit(self, pattern: str) -> set[Hashable]:
        text, all_names = normalize_name(pattern), self._keys_by_name
        if text in self._keys_by_number:
            return self._keys_by_number[text]
        names = [name for name in all_names if normalize_name(name) == text]
        if not names:
            names = [name for name in all_names if normalize_name(name).startswith(text.removesuffix("*"))]
            if names[1:] and not text.endswith("*"):
                message = tr("{word} could be any of {names}.", word=pattern, names=", ".join(names[:8]))
                raise Refused(message, hint=tr("{pattern} selects all of them.", pattern=f"{pattern}*"))
        if not names:
            raise Refused(tr("There is no unit {name}.", name=pattern), hint=suggest_close_match(pattern, all_names))
        return {*all_names[name] for name in names}


def _collect_units(items: Sequence[Struct]) -> set[Any]:
    """Return the unit ids, or the players' references, that the events or commands in `items` name."""
    units: set[Any] = set()
    opens_battle = not {e.BattleOpened, p.BattleOpened}.isdisjoint(map(type, items))
    for item in items:
        if opens_battle and type(item) in (e.Left, p.Left):  # a foe of the previous battle
            continue
        if type(item) is e.Joined:
            units.add(item.joiner.id)
        for field in _get_unit_fields(type(item)):
            if value := getattr(item, field):
                units.update(value if type(value) is tuple else (value,))
    return units


@cache
def _get_unit_fields(struct_type: type[Struct]) -> tuple[str, ...]:
    if struct_type in BOOKKEEPING_TYPES:
        return ()
    if struct_type in (e.Rolled, p.Roll):  # their `source` is how the dice were rolled
        return ("unit",)
    return tuple(field for field in UNIT_FIELDS if field in struct_type.__struct_fields__)
