"""The live table: the time from a click in Chromium to the repaint of the GM's page."""

import json
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import cycle, islice
from pathlib import Path
from statistics import median, quantiles
from typing import Any

from websockets.sync.client import ClientConnection, connect
lazy from playwright.sync_api import Page, sync_playwright

from benchmarks.campaign import prepare_attack
from benchmarks.timing import Result, build_ratio, format_milliseconds
from benchmarks.workspace import COMBATLOG, LARGE, SIZES, SMALL, Workspace
from combatlog.storage.backups import list_automatic_backups

PLAYER_PAGE_COUNT = 20
ROUND_COUNT = 30  # each has four timed clicks
TARGET_MILLISECONDS = 100

# Resolves with the seconds from the next click until the frame after the log has changed.
REPAINT_TIMER = """() => {
  window.repaint = new Promise((resolve) => addEventListener("click", ({ timeStamp }) => {
    const observer = new MutationObserver(() => {
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => resolve((performance.now() - timeStamp) / 1000)));
    });
    observer.observe(document.querySelector("#log ol"), { childList: true });
  }, { once: true, capture: true }));
}"""


@contextmanager
def serve_log(workspace: Workspace, log: Path) -> Iterator[dict[str, Any]]:
    command = [*COMBATLOG, "serve", str(log), "--port", "0", "--json"]
    with subprocess.Popen(
        command, env=workspace.environment, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE
    ) as server:
        try:
            assert server.stdout
            yield json.loads(server.stdout.readline())
        finally:
            server.kill()


@contextmanager
def open_player_page(link: str) -> Iterator[ClientConnection]:
    """Follow the table as a phone would. The page is not drawn, since a phone has a processor of its own."""
    origin: Any = link.rsplit("/", 2)[0]
    with connect(f"ws{link[4:]}socket", origin=origin, proxy=None, max_size=None, max_queue=None) as socket:
        socket.send('{"type": "hello"}')
        while (update := json.loads(socket.recv(120)))["start"] + len(update["frames"]) < update["total"]:
            pass
        yield socket


def time_click(page: Page, selector: str) -> float:
    page.wait_for_selector("body:not(.submitting)")
    page.evaluate(REPAINT_TIMER)
    page.click(selector)
    return float(page.evaluate("window.repaint"))


def time_round(page: Page, target_name: str) -> list[float]:
    """Attack, move the battle on, and undo both."""
    page.locator(".choice", has_text="Attack").first.click()
    page.wait_for_selector("body.composing")
    page.locator(f'.card:has([title="{target_name}"]) .who').click()
    page.get_by_label("damage").fill("2d6+5")
    page.wait_for_selector(".preview:not(.stale) .odds")
    return [time_click(page, selector) for selector in ("[data-key=confirm]", "#advance", "#undo", "#undo")]


def measure_clicks(workspace: Workspace, game: str) -> Iterator[Result]:
    measure = f"Click to repaint with {PLAYER_PAGE_COUNT} players' pages, 95th percentile"
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        yield Result(measure, None, TARGET_MILLISECONDS, "Chromium is not on PATH", " ms")
        return
    with ExitStack() as stack:
        browser = stack.enter_context(sync_playwright()).chromium.launch(executable_path=chromium)
        pages, target_names, players = {}, {}, []
        for size in SIZES:
            target_names[size] = prepare_attack(log := workspace.copy_log(game, size)).split()[2]
            links = stack.enter_context(serve_log(workspace, log))
            player_links = islice(cycle([*links["seats"].values(), links["players"]]), PLAYER_PAGE_COUNT)
            players += [stack.enter_context(open_player_page(link)) for link in player_links]
            page = pages[size] = browser.new_page(viewport={"width": 1366, "height": 768})
            page.set_default_timeout(120_000)
            page.goto(links["gm"])
            while not list_automatic_backups(str(log)):  # the server first verifies the log, in the background
                page.wait_for_timeout(200)
        times: dict[int, list[float]] = {size: [] for size in SIZES}
        for size in SIZES * ROUND_COUNT:  # interleaved, so that machine load affects both
            times[size] += time_round(pages[size], target_names[size])
        for player in players:
            player.recv(10)  # raises TimeoutError if a page was sent no update
    small, large = (quantiles(times[size], n=20)[-1] for size in (SMALL, LARGE))
    detail = f"{len(times[LARGE])} clicks at {LARGE:,} actions; median {format_milliseconds(median(times[LARGE]))}"
    yield Result(measure, large * 1000, TARGET_MILLISECONDS, detail, " ms")
    yield build_ratio(f"Click to repaint, 95th percentile, {LARGE:,} against {SMALL:,} actions", large, small, 1.2)
