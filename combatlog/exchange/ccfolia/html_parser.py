"""Parse the early, classic and newer HTML exports, removing each message from the tree once it is read."""

import re
from collections.abc import Iterator
from datetime import datetime
from typing import cast

from lxml import etree
from lxml.etree import _Element as Element

from combatlog.errors import Refused
from combatlog.exchange.ccfolia.messages import SYSTEM, Message, normalize_text, resolve_tab_id, resolve_tab_name
from combatlog.exchange.ccfolia.verdicts import convert_flags
from combatlog.i18n import tr

CHUNK_SIZE = 2**16
MAX_TAGS_BETWEEN_MESSAGES = 50_000
TITLED_TAB = re.compile(r"\[([^\[\]]*)\][^\[\]]*$")


def parse_html(text: str, path: str) -> Iterator[Message]:
    """Yield no messages for a page that is not a chat."""
    title, found = "", False
    for element in _iter_elements(text, path):
        if element.tag == "h1":
            title = named[1] if (named := TITLED_TAB.search(_get_text(element)[-200:])) else ""
        elif message := _parse_article(element, title) if element.tag == "article" else _parse_paragraph(element):
            found = True
            yield message
            element.clear()
            while (earlier := element.getprevious()) is not None and (parent := element.getparent()) is not None:
                parent.remove(earlier)
    # lxml closes open elements silently, and truncation could turn `13 → 12` into `13 → 1`.
    if found and not re.search(
        "</html" if re.search("(?i)<html", text[:CHUNK_SIZE]) else r"</(p|article)>", text[-CHUNK_SIZE:], re.I
    ):
        raise Refused(tr("{path} is cut off: the page does not end.", path=path), hint=tr("Export the chat again."))


def _iter_elements(text: str, path: str) -> Iterator[Element]:
    # Portraits are embedded in the page, and one of them can pass the parser's usual limit.
    parser = etree.HTMLPullParser(tag=("p", "article", "h1"), huge_tree=True, remove_comments=True, encoding="utf-8")
    tag_count = 0  # since the last element was yielded
    for start in range(0, len(text), CHUNK_SIZE):
        if tag_count > MAX_TAGS_BETWEEN_MESSAGES:
            raise Refused(
                tr(
                    "{path} has more than the limit of {limit} tags in one message.",
                    path=path,
                    limit=MAX_TAGS_BETWEEN_MESSAGES,
                )
            )
        parser.feed(text[start : start + CHUNK_SIZE].encode())
        tag_count += text.count("<", start, start + CHUNK_SIZE)
        if start + CHUNK_SIZE >= len(text):
            parser.close()
        for _, element in parser.read_events():
            tag_count = 0
            yield cast(Element, element)


def _parse_paragraph(paragraph: Element) -> Message | None:
    """`[TAB] SPEAKER : BODY` in spans. An early page has no tab."""
    spans = [child for child in paragraph if child.tag == "span"]
    if len(spans) not in (2, 3) or (spans[-2].tail or "").strip() not in (":", "："):
        return None
    *tab, speaker, body = map(_get_text, spans)
    return Message(speaker, body, tab=resolve_tab_name(tab[0]) if tab else "", early=not tab)


def _parse_article(article: Element, title: str) -> Message | None:
    parts = {name: element for element in article.iter() for name in element.get("class", "").split()}
    if "message" not in parts or not parts.keys() & {"message-text", "roll-result"}:
        return None
    speaker, body, result, tab = (
        _get_text(parts[name]) if name in parts else ""
        for name in ("speaker", "message-text", "roll-result", "channel-name")
    )
    return Message(
        SYSTEM if "system" in parts else speaker,
        body,
        result,
        resolve_tab_id(article.get("data-channel", ""), tab or (title and f"[{title}]")),
        time=_parse_time(parts["timestamp"].get("datetime", "")) if "timestamp" in parts else None,
        verdict=convert_flags(re.split(r"[\s_-]+", parts["roll-result"].get("class", ""))) if result else None,
    )


def _get_text(element: Element) -> str:
    if not len(element):
        return normalize_text(element.text or "")
    pieces = []
    for event, each in etree.iterwalk(element, events=("start", "end")):
        if event == "start":
            pieces.append("\n" if each.tag == "br" else each.text or "")
        elif each is not element:
            pieces.append(each.tail or "")
    return normalize_text("".join(pieces))


def _parse_time(timestamp: str) -> int | None:
    try:
        return round(datetime.fromisoformat(timestamp).timestamp() * 1000)
    except ValueError, OverflowError:
        return None
