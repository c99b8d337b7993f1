"""The mapping between the GM's action numbers and the players', which skip every action that players cannot see."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence

from msgspec import Struct


class PlayerNumbers(Struct):
    # Each run is (first GM number, first players' number, length). A reaction has the number of its attack.
    runs: list[tuple[int, int, int]] = []
    count: int = 0  # the highest players' number

    def add_action(self, gm_number: int, reaction_numbers: Sequence[int]) -> None:
        self.count += 1
        first_gm, first_player, length = self.runs[-1] if self.runs else (0, 0, 0)
        if (first_gm + length, first_player + length) == (gm_number, self.count):
            self.runs[-1] = first_gm, first_player, length + 1
        else:
            self.runs.append((gm_number, self.count, 1))
        for number in reaction_numbers:
            self.runs.append((number, self.count, 1))

    def find_player_number(self, gm_number: int) -> int | None:
        for first_gm, first_player, length in reversed(self.runs):
            if 0 <= gm_number - first_gm < length:
                return first_player + gm_number - first_gm
        return None

    def find_player_numbers(self, gm_numbers: Iterable[int]) -> dict[int, int]:
        """Return the players' number of each of `gm_numbers` that has one."""
        runs, found = sorted(self.runs), {}
        for gm_number in gm_numbers:
            if index := bisect_left(runs, (gm_number + 1,)):
                first_gm, first_player, length = runs[index - 1]
                if gm_number - first_gm < length:
                    found[gm_number] = first_player + gm_number - first_gm
        return found

    def find_gm_number(self, player_number: int) -> int | None:
        for first_gm, first_player, length in self.runs:
            if 0 <= player_number - first_player < length:
                return first_gm + player_number - first_player
        return None
