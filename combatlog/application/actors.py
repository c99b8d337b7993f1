"""Who sends a request, what each may send, and the links that identify them."""

import hmac
lazy from base64 import urlsafe_b64encode

from msgspec import Struct

from combatlog.errors import Forbidden
from combatlog.history.branch_view import BranchView
from combatlog.history.steps import MAIN
from combatlog.i18n import tr
from combatlog.parser import requests as r

LINK_TOKEN_BYTES = 18


class GameMaster(Struct, frozen=True):
    pass


class Seat(Struct, frozen=True):
    unit: str  # the id of the player's PC


class Spectator(Struct, frozen=True):
    pass


Actor = GameMaster | Seat | Spectator
GM = GameMaster()


def authorize_request(actor: Actor, request: r.Request) -> None:
    """Raise `Forbidden` unless `actor` may send `request`. Players' queries go to `run_query` instead."""
    match actor, request:
        case Seat(unit), r.Declare(command) if command.unit != unit:
            raise Forbidden(tr("A seat can act only for its own PC."))
        case Seat(), r.Declare() | r.WithdrawDeclaration() | r.OpenDispute():
            return
        case GameMaster(), r.Declare() | r.WithdrawDeclaration():
            raise Forbidden(tr("Only a player's seat can send this request."))
        case GameMaster(), _:
            return
    raise Forbidden(tr("Only the GM can send this request."))


def list_seats(view: BranchView) -> list[Seat]:
    """Return a seat for each PC of main that players can see, including those on the bench."""
    battle = view.with_branch(MAIN).battle
    return [Seat(unit.id) for unit in (*battle.get_team("pc"), *battle.bench.values()) if not unit.secret]


def get_link_token(view: BranchView, actor: Seat | Spectator) -> str:
    """Derive the token from the log's secret, so that a link outlasts a restart until it is revoked."""
    seat = actor.unit if isinstance(actor, Seat) else ""
    message = f"link\n{view.timeline.link_generations.get(seat, 0)}\n{seat}"
    digest = hmac.digest(view.timeline.secret.encode(), message.encode(), "sha256")
    return urlsafe_b64encode(digest[:LINK_TOKEN_BYTES]).decode()


def find_actor(view: BranchView, token: str) -> Seat | Spectator | None:
    """Return the actor whose current link has `token`."""
    actors: list[Seat | Spectator] = [Spectator(), *list_seats(view)]
    encoded = token.encode(errors="replace")
    return next((a for a in actors if hmac.compare_digest(get_link_token(view, a).encode(), encoded)), None)
