import asyncio
import json
import os
import shutil
import signal
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path
from threading import Thread

import pytest

from combatlog.application.actors import Seat, Spectator
from combatlog.application.session import Session
from combatlog.i18n import language
from combatlog.ui.web.live.links import format_link
from combatlog.ui.web.live.server import TableServer, open_listener


def require_browser_tool(path, reason):
    if not path:
        (pytest.fail if os.environ.get("COMBATLOG_REQUIRE_CHROMIUM") == "1" else pytest.skip)(reason)
    return path


@pytest.fixture(scope="session")
def chromium():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    return require_browser_tool(path, "Chromium is not on PATH. On Debian: apt-get install chromium")


@pytest.fixture(scope="session")
def axe_source():
    path = Path(__file__).parents[2] / "node_modules/axe-core/axe.min.js"
    return require_browser_tool(path.exists() and path, "axe-core is missing. Run: npm install").read_text("utf-8")


# Playwright holds an event loop while it runs, which would break other modules' tests.
@pytest.fixture(scope="module")
def browser(chromium):
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def open_page(browser):
    """Opens a page, which records its `requests`. Any console error, exception or alert fails the test."""
    errors, contexts = [], []

    def open_url(url, *, expected_errors=(), prepare=None, context=None, **options):
        def record_message(message):
            if message.type == "error" and not any(each in message.text for each in expected_errors):
                errors.append(message.text)

        contexts.append(context or browser.new_context(**{"viewport": {"width": 1366, "height": 768}, **options}))
        page = contexts[-1].new_page()
        page.requests = []
        page.on("request", lambda request: request.url.startswith("data:") or page.requests.append(request.url))
        page.on("console", record_message)
        page.on("pageerror", errors.append)
        page.on("dialog", lambda dialog: (errors.append(dialog.message), dialog.dismiss()))
        if prepare:
            prepare(page)
        page.goto(url)
        return page

    yield open_url
    for context in contexts:
        context.close()
    assert errors == []


class ServerThread:
    """A table on loopback, in a thread of this process."""

    def __init__(self, path, host="127.0.0.1", public_url="", code="en"):
        self._path, listener = path, open_listener("127.0.0.1", 0)
        self.origin = f"http://127.0.0.1:{listener.getsockname()[1]}"
        previous = language.set(code)
        self.server = TableServer(Session.open(path), listener, host, public_url, "cave", "table")
        language.reset(previous)
        self.gm, self.spectator = self.server.gm_link, format_link(self.server.table, self.origin, Spectator())
        self._thread = Thread(target=lambda: (language.set(code), asyncio.run(self.server.serve_pages())))
        self._thread.start()

    def get_seat_link(self, unit_id):
        return format_link(self.server.table, self.origin, Seat(unit_id))

    def stop_server(self):
        self.server.request_stop()
        self._thread.join()
        self.server.table.session.close()


@pytest.fixture
def serve():
    with ExitStack() as stack:

        def start_server(path, **options):
            stack.callback((server := ServerThread(path, **options)).stop_server)
            return server

        yield start_server


class ServerProcess:
    """`combatlog serve` on loopback."""

    def __init__(self, path, *options):
        command = [sys.executable, "-m", "combatlog", "serve", str(path), "--json", "--port", "0", *options]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        links = json.loads(self.process.stdout.readline())
        self.gm, self.spectator, self.seats = links["gm"], links["players"], links["seats"]
        self.port = self.gm.split("/")[2].rpartition(":")[2]

    def interrupt_server(self):
        """Send Ctrl-C, and return the exit status and standard error."""
        self.process.send_signal(signal.SIGINT)
        errors = self.process.communicate(timeout=60)[1]
        return self.process.returncode, errors


@pytest.fixture
def serve_process():
    with ExitStack() as stack:

        def start_process(path, *options):
            server = ServerProcess(path, *options)
            stack.enter_context(server.process)
            stack.callback(server.process.kill)
            return server

        yield start_process
