"""`serve`"""

import os
from contextlib import suppress
from pathlib import Path
from threading import Thread
from urllib.parse import urlsplit
lazy import webbrowser

import click

from combatlog.application.session import Session
from combatlog.engine.registry import list_ruleset_names
from combatlog.errors import Refused
from combatlog.i18n import N_, tr
from combatlog.presentation.text.lines import Line, align_columns, escape_controls, make_line
from combatlog.ui.cli.localization import format_examples
from combatlog.ui.cli.output import Output, log_argument, with_output
from combatlog.ui.terminal.console import is_interactive
lazy from combatlog.application.actors import Spectator
lazy from combatlog.application.backups import BackupMonitor
lazy from combatlog.ui.web.live.links import format_link, get_named_seats
lazy from combatlog.ui.web.live.server import TableServer, open_listener


@click.command(
    "serve",
    help=N_("Run the fight in a browser, by clicking. Players watch and act from their phones."),
    epilog=format_examples("serve cave.combatlog --rules frontline", "serve cave.combatlog --host 0.0.0.0"),
)
@log_argument
@click.option("--rules", metavar="GAME", help=N_("Create LOG for this game, if it does not exist."))
@click.option("--host", default="127.0.0.1", metavar="ADDRESS", help=N_("0.0.0.0 opens it to the table's network."))
@click.option(
    "--port", type=click.IntRange(0, 65535), metavar="N", help=N_("The default is 8765, or else any free one.")
)
@click.option("--public-url", default="", metavar="URL", help=N_("The address of a tunnel that leads to the table."))
@click.option("--title", default="", metavar="TEXT", help=N_("A heading for the pages."))
@click.option("--no-open", is_flag=True, help=N_("Do not open the browser."))
@with_output
def serve_table(
    output: Output, log: str, rules: str | None, host: str, port: int | None, public_url: str, title: str, no_open: bool
) -> None:
    host = host.strip() or "127.0.0.1"  # to a socket, an empty host means every network
    public_url, title = public_url and _normalize_url(public_url), escape_controls(title)
    with suppress(KeyboardInterrupt), open_listener(host, port) as listener, _open_or_create_log(log, rules) as session:
        titles = title or escape_controls(Path(log).stem), title or tr("Live table")
        server = TableServer(session, listener, host, public_url, *titles)
        table, base_urls = server.table, server.list_base_urls()
        spectators = [format_link(table, base_url, Spectator()) for base_url in base_urls]
        seats = {name: format_link(table, base_urls[0], seat) for name, seat in get_named_seats(table).items()}
        links = {"gm": server.gm_link, "players": spectators[0], "seats": seats}
        output.print_result(links, *_format_links(server.gm_link, spectators, server.is_private))
        if is_interactive() and not (no_open or output.as_json):
            Thread(target=webbrowser.open, args=(server.gm_link,), daemon=True).start()

        def report_damage(damage: Refused) -> None:
            table.damage = damage
            Output(as_json=False).print_refusal(damage)

        with BackupMonitor(log, report_damage):
            server.run_until_interrupted()


def _open_or_create_log(log: str, rules: str | None) -> Session:
    if os.path.lexists(log):
        session = Session.open(log)
        if rules and rules.casefold() != session.rules.name.casefold():
            session.close()
            message = tr(
                "{path} is a log of {actual}, not of {rules}.", path=log, actual=session.rules.name, rules=rules
            )
            raise Refused(message, hint=tr("Leave out --rules, or name a new file."))
        return session
    if not rules:
        hint = tr("To create it, add --rules with one of: {names}.", names=", ".join(list_ruleset_names()))
        raise Refused(tr("There is no file {path}.", path=log), hint=hint)
    return Session.create(log, rules)


def _normalize_url(url: str) -> str:
    """Return the origin of `url` as a browser sends it."""
    try:
        parts = urlsplit(url.strip().lower())
        is_default_port = parts.port == {"http": 80, "https": 443}[parts.scheme]
        if parts.hostname and parts.path in ("", "/") and not (parts.query or parts.fragment or parts.username):
            return f"{parts.scheme}://{parts.netloc.rpartition(':')[0] if is_default_port else parts.netloc}"
    except ValueError, KeyError:
        pass
    raise Refused(tr("--public-url must be an address with no path, such as https://table.example: {url}", url=url))


def _format_links(gm_link: str, spectator_links: list[str], is_private: bool) -> list[Line]:
    rows = [[make_line(("bold", tr("GM only"))), make_line(gm_link)]]
    rows += [[make_line(("bold", tr("Spectators"))), make_line(link)] for link in spectator_links]
    notes = [
        tr("Only this computer can open these links now.")
        if is_private
        else tr("Anyone who has a link can open its page."),
        tr("For the players' phones, press Players in the GM's page."),
        tr("Ctrl-C closes the table."),
    ]
    return [*align_columns(rows, "  "), *(make_line(("dim", note)) for note in notes)]
