"""The dice of a playout. They are keyed like a log's, but by a seed that is unrelated to any log's secret."""

from typing import override
from zlib import crc32

from combatlog.engine.dice import Dice, Grade
from combatlog.model.formula import Formula
from combatlog.model.state import Battle

PRIME = 2**60 - 107  # 2 modulo 3, so that cubing permutes its residues


class PlayoutDice(Dice):
    """The dice of one action. Equal values of `action_key` give equal faces to each roller and purpose.

    Nothing here is secret, so the faces come from a power generator, which is faster than a cryptographic hash.
    """

    def __init__(self, action_key: str) -> None:
        self.action_key = action_key
        self.roll_keys: list[str] = []

    @override
    def roll_faces(
        self, battle: Battle, roller: str, purpose: str, formula: Formula, grade: Grade | None
    ) -> tuple[tuple[int, ...], None]:
        key = f"{self.action_key}\n{roller}\n{purpose}"
        while key in self.roll_keys:
            key += "+"
        self.roll_keys.append(key)
        state = crc32(key.encode())
        return tuple([(state := state * state * state % PRIME + 1) % sides + 1 for sides in formula.sides]), None
