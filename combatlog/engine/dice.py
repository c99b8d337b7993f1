"""Keyed dice. A roll key always gives the same faces, so undoing and retyping a line does not reroll it."""

import hmac
from collections.abc import Callable, Container, Iterable, Sequence
from functools import lru_cache
from struct import Struct
from typing import Literal

from msgspec.structs import replace

from combatlog.model.events import RollKey
from combatlog.model.formula import Formula
from combatlog.model.state import Battle

_unpack_block = Struct(">4Q").unpack
Grade = Callable[[Sequence[int]], tuple[bool, bool]]  # maps faces to (is critical, is fumble)


class Dice:
    """The dice of one action.

    `kept` holds the roll keys that the action had before a correction, which it uses first.
    `taken` holds the keys of other actions, which it never uses.
    `series` is the round and first index of its new keys. By default, they continue the roller's keys of this round.
    """

    withheld: Container[RollKey] = ()  # the kept keys that belong to other commands of the line

    def __init__(
        self,
        secret: str,
        key: Literal["main", "whatif"] = "main",
        kept: Iterable[RollKey] = (),
        taken: Container[RollKey] = (),
        series: tuple[int, int] | None = None,
    ) -> None:
        self._secret, self._key, self._taken, self._series = secret, key, taken, series
        self._kept = tuple(kept)
        self.unused_keys = list(self._kept)
        self.has_new_rolls = False

    def roll_faces(
        self, battle: Battle, roller: str, purpose: str, formula: Formula, grade: Grade | None
    ) -> tuple[tuple[int, ...], RollKey | None]:
        """Return faces for `formula`, and their key. A subclass that enumerates outcomes groups faces by `grade`."""
        roll_key = self._allocate_key(battle, roller, purpose)
        return derive_faces(self._secret, roll_key, formula.sides), roll_key

    def _allocate_key(self, battle: Battle, roller: str, purpose: str) -> RollKey:
        for index, roll_key in enumerate(self.unused_keys):
            if roll_key.roller == roller and roll_key.purpose == purpose and roll_key not in self.withheld:
                return self.unused_keys.pop(index)
        self.has_new_rolls = True
        round, nth = self._series or (battle.round, battle.rolls.get(f"{roller}/{purpose}", 0))
        roll_key = RollKey(battle.number, round, roller, purpose, nth, self._key)
        while roll_key in self._taken or roll_key in self._kept:
            roll_key = replace(roll_key, nth=roll_key.nth + 1)
        if self._series:  # `battle.rolls` does not count these keys
            self._kept += (roll_key,)
        return roll_key


def derive_faces(secret: str, key: RollKey, sides: Sequence[int]) -> tuple[int, ...]:
    """Return one face for each of `sides`. Each die scales its own 64 bits, so adding a die changes no other."""
    battle_mac = _create_battle_mac(secret, key.battle, key.key)
    faces: list[int] = []
    for index, side_count in enumerate(sides):
        if not index % 4:
            mac = battle_mac.copy()
            mac.update(f"{key.round}\n{key.roller}\n{key.purpose}\n{key.nth}\n{index}".encode())
            words = _unpack_block(mac.digest())
        faces.append((words[index % 4] * side_count >> 64) + 1)
    return tuple(faces)


@lru_cache(maxsize=8)
def _create_battle_mac(secret: str, battle: int, key: str) -> hmac.HMAC:
    return hmac.new(hmac.digest(secret.encode(), f"{key}\n{battle}".encode(), "sha256"), digestmod="sha256")
