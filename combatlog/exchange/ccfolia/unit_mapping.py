"""Map a chat's names to units."""

from collections.abc import Iterable, Sequence
from itertools import count

from combatlog.exchange.ccfolia import side_inference
from combatlog.model.commands import ImportedCommand, Join, MoveCounter
from combatlog.model.sheets import Sheet, Side
from combatlog.model.state import Battle, Unit
from combatlog.words import get_name_key


class UnitMapper:
    def __init__(
        self, battle: Battle, known: Iterable[ImportedCommand], export: Sequence[ImportedCommand], pcs: Sequence[str]
    ) -> None:
        units = battle.units.values()
        # Later entries win: a unit's id, then its current name, then its name in earlier imports of this chat.
        self._ids = {get_name_key(unit.id): unit.id for unit in units}
        self._ids |= {get_name_key(unit.name): unit.id for unit in units}
        self._ids |= {
            get_name_key(each.name): each.unit
            for each in known
            if isinstance(each, MoveCounter) and each.unit in battle.units
        }
        self._unspaced = {name.replace(" ", ""): unit for name, unit in self._ids.items()}  # Goblin 1 is Goblin1
        self._speakers = side_inference.get_public_speakers(export)
        self._pcs = side_inference.resolve_pc_names(export, pcs) if pcs else side_inference.infer_pcs(export, battle)

    def find_unit(self, battle: Battle, name: str) -> Unit | None:
        key = get_name_key(name)
        return battle.units.get(self._ids.get(key) or self._unspaced.get(key.replace(" ", ""), ""))

    def build_join(self, battle: Battle, change: MoveCounter) -> Join:
        key = get_name_key(change.name)
        side: Side = "pc" if key in self._pcs else "foe"
        self._ids[key] = next(each for n in count() if (each := key + "'" * n) not in battle.units)
        return Join({self._ids[key]: Sheet(change.name, side, {}, secret=change.secret and key not in self._speakers)})
