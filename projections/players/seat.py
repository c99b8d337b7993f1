"""What the page of one player may use to list actions and targets."""

from typing import NamedTuple

from combatlog.history.branch_view import BranchView
from combatlog.model.state import Battle
from projections.players.projection import get_shown_state
from projections.players.public_battle import build_public_battle


class SeatBattle(NamedTuple):
    battle: Battle  # for rule queries only: it has the GM's unit ids and foes' initiative, which must not be sent
    unit_ids: dict[str, int]  # the players' id of each visible unit, by the GM's id


def get_seat_battle(view: BranchView) -> SeatBattle:
    """Return the battle without its secrets, as if every active secret unit had passed."""
    shown = get_shown_state(view)
    unit_ids = {unit_id: known.ref.id for unit_id, known in shown.known_units.items()}
    return SeatBattle(build_public_battle(view.rules, shown), unit_ids)
