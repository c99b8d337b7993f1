"""Renders the HTML page, with its styles, modules and data inline."""

import re
from collections.abc import Iterator
from functools import cache
from hashlib import sha256
from importlib.resources import files
from typing import Literal
from urllib.parse import quote

import msgspec
lazy from jinja2 import Environment, StrictUndefined, Template

from combatlog.engine.ruleset import RuleSet
from combatlog.history.branch_view import BranchView
from combatlog.history.steps import MAIN
from combatlog.i18n import language, tr
from combatlog.ui.web.replay_data import build_replay_data
from projections.filters import Selection

type PageKind = Literal["replay", "gm", "seat", "spectator"]  # its entry point is scripts/KIND_page.js

STYLES = ("base", "board", "log", "controls", "review", "table")
MODULE_IMPORT = re.compile(r'from "#(\w+)";')
TRANSLATED_LITERAL = re.compile(r'\btr\(\s*"([^"]*)"')


def render_replay_page(
    view: BranchView, for_gm: bool, title: str, selected: Selection | None = None
) -> Iterator[bytes]:
    """Yield the replay file in chunks. `selected` holds the numbers of the actions to include."""
    view = view if for_gm else view.with_branch(MAIN)
    data = build_replay_data(view, for_gm, selected)
    what_if = tr("WHAT-IF {name}", name=view.branch) if view.branch != MAIN else ""
    return _render_page(view.rules, "replay", for_gm, title, data, what_if)


def render_live_page(rules: RuleSet, kind: PageKind, title: str) -> bytes:
    return b"".join(_render_page(rules, kind, kind == "gm", title, {"steps": []}, ""))


def _render_page(
    rules: RuleSet, kind: PageKind, for_gm: bool, title: str, data: dict[str, object], what_if: str
) -> Iterator[bytes]:
    modules, is_live = _collect_modules(f"{kind}_page", {}), kind != "replay"
    messages = {text: tr(text) for source in modules.values() for text in TRANSLATED_LITERAL.findall(source)}
    rows = [(row, rules.words.translate_keyword(row)) for row in rules.rows]
    config = {"gm": for_gm, "live": is_live, "rows": rows, "messages": {k: v for k, v in messages.items() if k != v}}
    # With no `<` in it, no name can close the element or open a comment.
    encoded = msgspec.json.encode(config | data).replace(b"<", b"\\u003c")
    # A digest of all user text cannot occur in that text, and it keeps the file reproducible.
    nonce = sha256(sha256(encoded).digest() + (title + what_if).encode()).hexdigest()
    policy = f"default-src 'none'; style-src 'nonce-{nonce}'; script-src 'nonce-{nonce}'; img-src data:"
    policy += "; base-uri 'none'; form-action 'none'" + "; connect-src 'self'" * is_live
    imports = {f"#{name}": _encode_data_url(source) for name, source in modules.items()}
    style = "".join(_read_asset(f"styles/{name}.css") for name in STYLES)
    values: dict[str, object] = {
        "kind": kind,
        "gm": for_gm,
        "live": is_live,
        "title": title,
        "what_if": what_if,
        "style": style,
    }
    values |= {"tr": tr, "language": language.get(), "nonce": nonce, "policy": policy}
    yield _load_template().render(values, import_map={"imports": imports}).encode()
    yield from (b'\n<script type="application/json" id="data">', encoded, b"</script>\n</body>\n</html>\n")


def _collect_modules(name: str, sources: dict[str, str]) -> dict[str, str]:
    """Add the source of the module `name`, and of every module that it imports, to `sources`."""
    if name not in sources:
        sources[name] = _read_asset(f"scripts/{name}.js")
        for imported in MODULE_IMPORT.findall(sources[name]):
            _collect_modules(imported, sources)
    return sources


def _encode_data_url(source: str) -> str:
    return "data:text/javascript;charset=utf-8," + quote(source, safe=" !$()*+,/:;=@[]{}|")


@cache
def _load_template() -> Template:
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    return environment.from_string(_read_asset("page.html"))


@cache
def _read_asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text("utf-8")
