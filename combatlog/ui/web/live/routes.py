"""The routes under each link: its page, its WebSocket and, for the GM, the upload of a sheet file."""

import asyncio
import hmac
import secrets
from collections.abc import Awaitable, Callable

import msgspec
from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.routing import Route, WebSocketRoute
from starlette.websockets import WebSocket

from combatlog.application.actors import GM, Actor, Seat, find_actor
from combatlog.errors import Refused
from combatlog.exchange.files import check_size
from combatlog.i18n import tr
from combatlog.ui.web.live import protocol as p
from combatlog.ui.web.live.connection import CLOSE_REVOKED, Connection
from combatlog.ui.web.live.gm_calls import GmCalls
from combatlog.ui.web.live.player_calls import PlayerCalls
from combatlog.ui.web.live.table import LiveTable
from combatlog.ui.web.page import PageKind, render_live_page
lazy from combatlog.exchange.sheets.document import MAX_JSON_BYTES

UPLOAD_TIMEOUT = 60  # seconds


class Routes:
    """Every endpoint is a coroutine, so that only the event loop's thread uses the session."""

    def __init__(
        self, table: LiveTable, gm_title: str, players_title: str, get_links: Callable[[p.GetLinks], Awaitable[object]]
    ) -> None:
        self.gm_token = secrets.token_hex(16)
        self._table, self._get_links = table, get_links
        self._gm_calls, self._player_calls = GmCalls(table), PlayerCalls(table)
        titles: dict[PageKind, str] = {"gm": gm_title, "seat": players_title, "spectator": players_title}
        self._pages = {kind: render_live_page(table.session.rules, kind, title) for kind, title in titles.items()}

    def create_app(self) -> Starlette:
        return Starlette(
            routes=[
                Route("/{token}/", self._get_page),
                WebSocketRoute("/{token}/socket", self._serve_socket),
                Route("/{token}/sheets", self._upload_sheets, methods=["POST"]),
            ]
        )

    def _find_actor(self, token: str) -> Actor | None:
        if not token.isascii():
            return None
        return GM if hmac.compare_digest(token, self.gm_token) else find_actor(self._table.main_view, token)

    async def _get_page(self, request: Request) -> Response:
        if not (actor := self._find_actor(request.path_params["token"])):
            return PlainTextResponse(tr("This link no longer works."), 404)
        return HTMLResponse(self._pages["gm" if actor == GM else "seat" if isinstance(actor, Seat) else "spectator"])

    async def _serve_socket(self, socket: WebSocket) -> None:
        await socket.accept()  # a browser gives a script the close code, but not the status of a refused handshake
        if actor := self._find_actor(socket.path_params["token"]):
            await Connection(socket, self._table, actor, self._answer_call).serve_page()
        else:
            await socket.close(CLOSE_REVOKED)

    async def _answer_call(self, actor: Actor, call_id: str, call: p.Call) -> object:
        if actor != GM:
            return self._player_calls.answer_call(actor, call_id, call)
        return (
            await self._get_links(call) if isinstance(call, p.GetLinks) else self._gm_calls.answer_call(call_id, call)
        )

    async def _upload_sheets(self, request: Request) -> Response:
        if self._find_actor(request.path_params["token"]) != GM:
            return PlainTextResponse(tr("This link no longer works."), 404)
        name, data = request.query_params.get("name", "")[-100:], bytearray()
        try:
            async with asyncio.timeout(UPLOAD_TIMEOUT):
                async for chunk in request.stream():
                    data += chunk
                    check_size(len(data), MAX_JSON_BYTES, name)
            reply: dict[str, object] = {"result": self._gm_calls.library.add_file(bytes(data), name)}
        except TimeoutError, ClientDisconnect:
            return Response(status_code=408)
        except Refused as refusal:
            reply = {"error": str(refusal)}
        return Response(msgspec.json.encode(reply), media_type="application/json")
