"""A cache of what the rules decide without reading HP or rolling dice.

Playouts of one battle differ mostly in HP. They pass through the same few states otherwise, and there they end the same
turns and declare the same actions. The rules run once on such a state, with a placeholder for each HP that raises when
it is used. A result that they reach is valid for any HP; anything else is computed on the playout's own battle.
"""

from collections.abc import Callable, Hashable, Sequence
from typing import Any, NoReturn, override

from msgspec.msgpack import Encoder, encode
from msgspec.structs import replace

from combatlog.engine.dice import Dice
from combatlog.model import events as e
from combatlog.model.reducer import REDUCERS, apply_events
from combatlog.model.state import Battle, Unit

MAX_STATE_COUNT = 4000
# The events that change nothing but HP. A playout's rolls have no roll key, so they change nothing.
NEUTRAL_EVENTS = frozenset({e.Damaged, e.Healed, e.Rolled, *(kind for kind in REDUCERS if not REDUCERS[kind])})
_encode_state = Encoder(enc_hook=lambda _: None).encode


def _raise_type_error(*_: object) -> NoReturn:
    raise TypeError("an abstract state has no HP and no dice")


class UnknownHp:
    """Arithmetic and ordering raise TypeError, as for any object. These operations would otherwise succeed."""

    __bool__ = __eq__ = __repr__ = _raise_type_error


class UnknownDice(Dice):
    @override
    def roll_faces(self, *_: object, **__: object) -> NoReturn:
        _raise_type_error()


class AbstractState:
    """A battle whose HP are unknown, with the results that have been computed on it."""

    def __init__(self, graph: StateGraph, battle: Battle) -> None:
        self._graph, self._battle = graph, battle
        self._successors: dict[bytes, AbstractState | None] = {}
        self._results: dict[Hashable, Any] = {}

    def get_result[T](self, key: Hashable, compute: Callable[..., T], *arguments: object) -> T | None:
        """Return `compute` of this state, cached under `key`, or None if it needs an HP or a die."""
        if key not in self._results:
            try:
                self._results[key] = compute(self._battle, *arguments)
            except TypeError:
                self._results[key] = None
        result: T | None = self._results[key]
        return result

    def get_successor(self, events: Sequence[e.Event]) -> AbstractState | None:
        if NEUTRAL_EVENTS.issuperset(map(type, events)):
            return self
        changes = [event for event in events if type(event) not in NEUTRAL_EVENTS]
        if (key := encode(changes)) not in self._successors:
            self._successors[key] = self._graph.find_state(apply_events(self._battle.copy(), changes))
        return self._successors[key]


class StateGraph:
    def __init__(self) -> None:
        self._states: dict[bytes, AbstractState] = {}

    @property
    def is_full(self) -> bool:
        return len(self._states) >= MAX_STATE_COUNT

    def find_state(self, battle: Battle) -> AbstractState | None:
        """Return the state of `battle`, or None if the graph is full."""
        if self.is_full:
            return None
        battle = replace(battle, units={unit.id: _hide_hp(unit) for unit in battle.units.values()})
        # Skills are long, so the key has their identity. The state keeps them alive.
        units = [replace(unit, skills=id(unit.skills)) for unit in battle.units.values()]
        key = _encode_state(replace(battle, units=units))
        return self._states.get(key) or self._states.setdefault(key, AbstractState(self, battle))


def _hide_hp(unit: Unit) -> Unit:
    is_known = type(unit.pools.get("hp")) is int
    return replace(unit, pools={**unit.pools, "hp": UnknownHp()}) if is_known else unit
