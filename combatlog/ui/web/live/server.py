"""Opens the ports of a live table, and runs it until Ctrl-C."""

import asyncio
import gc
import socket
from contextlib import suppress
from ipaddress import ip_address

import uvicorn

from combatlog.application.session import Session
from combatlog.errors import Refused
from combatlog.i18n import tr
from combatlog.ui.web.live.links import LinksView, build_links_view, format_base_url, list_network_addresses
from combatlog.ui.web.live.middleware import OriginCheck
from combatlog.ui.web.live.protocol import GetLinks
from combatlog.ui.web.live.routes import Routes
from combatlog.ui.web.live.table import LiveTable

DEFAULT_PORT = 8765
MAX_CONNECTIONS = 500
MAX_MESSAGE_BYTES = 64_000  # the longest line, with every character escaped
POLL_INTERVAL = 0.025  # seconds between checks of the log for another process's records


class TableServer:
    def __init__(
        self, session: Session, listener: socket.socket, host: str, public_url: str, gm_title: str, players_title: str
    ) -> None:
        self.table, self._listener, self._public_url = LiveTable(session), listener, public_url
        self.table.publish_to_gm()
        self.table.publish_to_players()
        routes = Routes(self.table, gm_title, players_title, self._get_links)
        self.app = OriginCheck(routes.create_app(), host, public_url)
        address, self._port = listener.getsockname()[:2]
        self._addresses = [address]
        if (bound := ip_address(address)).is_unspecified:  # a wildcard is no address to type
            address = "127.0.0.1" if bound.version == 4 else "::1"
            self._addresses = list_network_addresses(bound.version) or [address]
        self.gm_link = f"{format_base_url(address, self._port)}/{routes.gm_token}/"
        config = uvicorn.Config(
            self.app, http="h11", ws="websockets-sansio", ws_max_size=MAX_MESSAGE_BYTES, lifespan="off",
            log_level="error", proxy_headers=False, server_header=False, limit_concurrency=MAX_CONNECTIONS,
            timeout_graceful_shutdown=2,
        )  # fmt: skip
        self._server = uvicorn.Server(config)

    @property
    def is_private(self) -> bool:
        return self.app.is_private and not self._public_url

    def list_base_urls(self) -> list[str]:
        """Return the addresses for players' links, the most useful first."""
        if self._public_url and self.app.is_private:
            return [self._public_url]
        return [*filter(None, [self._public_url]), *(format_base_url(each, self._port) for each in self._addresses)]

    def run_until_interrupted(self) -> None:
        gc.freeze()  # a long campaign's objects would make each full collection a visible pause
        asyncio.run(self.serve_pages())

    def request_stop(self) -> None:
        self._server.should_exit = True

    async def serve_pages(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            serving = tasks.create_task(self._server.serve([self._listener]))
            while not serving.done():
                await asyncio.sleep(POLL_INTERVAL)
                try:
                    self.table.publish_to_gm()
                    self.table.publish_to_players()
                except Refused as refusal:  # a record that another process made current is damaged
                    self.table.damage = refusal

    async def _get_links(self, call: GetLinks) -> LinksView:
        if call.opens_network and self.app.is_private:
            await self._open_network()
        return build_links_view(self.table, self.list_base_urls(), call.origin, self.is_private)

    async def _open_network(self) -> None:
        """Listen on this computer's network addresses too, as `--host 0.0.0.0` would have."""
        listeners = {}
        for address in list_network_addresses():
            with suppress(Refused):
                listeners[address] = open_listener(address, self._port)
        if not listeners:
            raise Refused(tr("This computer is on no network that phones could use."))
        self._addresses, self.app.is_private, running = list(listeners), False, self._server.servers
        await self._server.startup(list(listeners.values()))
        self._server.servers += running  # `startup` replaced the list that `shutdown` closes


def open_listener(host: str, port: int | None) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    if port is None:
        with suppress(Refused):
            return open_listener(host, DEFAULT_PORT)
    try:
        listener = socket.create_server((host, port or 0), family=family)
    except (OSError, TypeError) as error:
        message = tr("The table cannot be opened at {place}: {cause}.", place=f"{host}:{port or 0}", cause=error)
        raise Refused(message, hint=tr("Try another --port, or --host 0.0.0.0.")) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
