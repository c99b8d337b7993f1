"""The addresses at which the table can be reached, and each player's link with its QR code."""

from ipaddress import ip_address

import ifaddr
from msgspec import Struct
lazy import segno

from combatlog.application.actors import Seat, Spectator, get_link_token, list_seats
from combatlog.i18n import tr
from combatlog.ui.web.live.table import LiveTable


class Link(Struct):
    seat: str  # a unit id, or empty for the spectators
    name: str
    url: str
    qr_code: str  # a data URI
    page_count: int


class LinksView(Struct):
    links: list[Link]
    origin: str
    origins: list[str]
    is_private: bool  # only this computer can reach the table
    accepts_legal: bool


def format_link(table: LiveTable, base_url: str, actor: Seat | Spectator) -> str:
    return f"{base_url}/{get_link_token(table.main_view, actor)}/"


def get_named_seats(table: LiveTable) -> dict[str, Seat]:
    battle = table.main_view.battle
    return {(battle.units | battle.bench)[seat.unit].name: seat for seat in list_seats(table.main_view)}


def build_links_view(table: LiveTable, base_urls: list[str], chosen: str, is_private: bool) -> LinksView:
    base_url, battle = chosen if chosen in base_urls else base_urls[0], table.main_view.battle

    def build_link(actor: Seat | Spectator, seat: str, name: str) -> Link:
        url = format_link(table, base_url, actor)
        qr_code = segno.make(url, error="l").svg_data_uri(border=3, light="#fff", omitsize=True)
        return Link(seat, name, url, qr_code, table.count_pages(actor))

    links = [build_link(seat, seat.unit, name) for name, seat in get_named_seats(table).items()]
    links.append(build_link(Spectator(), "", tr("Spectators")))
    return LinksView(links, base_url, base_urls, is_private, battle.options.get("declarations") == "auto")


def list_network_addresses(version: int = 4) -> list[str]:
    """Return this computer's addresses that another device may be able to reach."""
    texts = [ip.ip if isinstance(ip.ip, str) else ip.ip[0] for adapter in ifaddr.get_adapters() for ip in adapter.ips]
    addresses = [address for address in map(ip_address, texts) if address.version == version]
    return [str(address) for address in addresses if not (address.is_loopback or address.is_link_local)]


def format_base_url(address: str, port: int) -> str:
    return f"http://{f'[{address}]' if ':' in address else address}:{port}"
