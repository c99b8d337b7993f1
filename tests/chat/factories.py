"""Invented CCFOLIA chats, in each of the shapes that it exports."""

import json
import random
from datetime import UTC, datetime
from html import escape
from io import BytesIO
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

TAB_NAMES = {"main": "メイン", "info": "情報", "other": "雑談"}
FIRST_TIME = 1_790_000_000_000


class ChatMessage(NamedTuple):
    speaker: str
    text: str
    result: str = ""
    tab: str = "main"
    secret: bool = False


def make_change(name, label, before, after, tab="main"):
    return ChatMessage("system", f"[ {name} ] {label} : {before} → {after}", tab=tab)


def make_2d6_roll(speaker, one, other, tab="main"):
    return ChatMessage(speaker, "2d6", f"(2D6) ＞ {one + other}[{one},{other}] ＞ {one + other}", tab)


def build_page(body, title="room"):
    return f'<!DOCTYPE html>\n<html lang="ja">\n<head><meta charset="UTF-8"><title>{title}</title></head>\n<body>\n{body}</body>\n</html>\n'  # noqa: E501


def build_classic_html(chat):
    def build_paragraph(message):
        body = escape(message.text).replace("\n", "<br>") + " " + escape(message.result)
        spans = (
            f"<span> [{escape(message.tab)}]</span>\n<span>{escape(message.speaker)}</span> :\n<span>\n {body}\n</span>"
        )
        return f'<p style="color:#507080;">\n{spans}\n</p>\n'

    return build_page("".join(map(build_paragraph, chat)))


def build_early_html(chat):
    def build_paragraph(message):
        body = escape(message.text) + (message.result and f"\nDiceBot : {escape(message.result)}")
        speaker = "Player" if message.speaker == "system" else escape(message.speaker)
        return f"<p>\n<span>{speaker}</span> :\n<span>\n {body}\n</span>\n</p>\n"

    return build_page("".join(map(build_paragraph, chat)))


def build_newer_html(chat, only=None, start=FIRST_TIME, indexes=None):
    """The page of every tab, or of `only` one; `indexes` selects the messages of a numbered part."""

    def build_article(index, message):
        tab = "" if only else f'<span class="channel-name">[{escape(TAB_NAMES.get(message.tab, message.tab))}]</span>'
        text = f'<div class="message-text">{escape(message.text)}</div>'
        if message.speaker == "system":
            return (
                f'<article class="message system" data-channel="{get_channel_id(message.tab)}">{tab}{text}</article>\n'
            )
        time = datetime.fromtimestamp(start / 1000 + index, UTC).isoformat()
        header = (
            f'<span class="speaker">{escape(message.speaker)}</span><time class="timestamp" datetime="{time}"></time>'
        )
        result = message.result and f'<span class="roll-result">{escape(message.result)}</span>'
        return f'<article class="message" data-channel="{get_channel_id(message.tab)}"><div>{header}{tab}</div>{text}{result}</article>\n'  # noqa: E501

    selected = [
        (index, message)
        for index, message in enumerate(chat)
        if only in (None, message.tab) and (not indexes or index in indexes)
    ]
    title = f"room [{TAB_NAMES.get(only, only) or 'すべて'}]"
    return build_page(
        f'<main><h1 class="log-title">{title}</h1>{"".join(build_article(*each) for each in selected)}</main>', title
    )


def get_channel_id(tab):
    return tab if tab in TAB_NAMES else f"id{tab.encode().hex()}"


def build_json(chat, start=FIRST_TIME):
    records = [
        {
            "name": message.speaker,
            "text": message.text,
            "type": "system" if message.speaker == "system" else "text",
            "channel": get_channel_id(message.tab),
            "channelName": TAB_NAMES.get(message.tab, message.tab),
            "createdAt": start + 1000 * index,
            "extend": {"roll": {"result": message.result, "secret": message.secret}} if message.result else {},
        }
        for index, message in enumerate(chat)
    ]
    return json.dumps({"messages": records, "images": {}}, ensure_ascii=False, indent=1)


def build_zip(files, method=ZIP_DEFLATED):
    with ZipFile(data := BytesIO(), "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def build_zip_export(chat, every="すべて"):
    tabs = {
        f"room[{TAB_NAMES.get(tab, tab)}].html": build_newer_html(chat, tab)
        for tab in dict.fromkeys(s.tab for s in chat)
    }
    return build_zip({**tabs, f"room[{every}].html": build_newer_html(chat)})


def generate_messages(count, seed=1):
    """Half dice, a fifth counter changes, and the rest talk. A longer game starts as a shorter one does."""
    rng, names = random.Random(seed), ["灯里", "Bram Oak", "세린", "九郎 (くろう)", "沼の主", "Wisp"]
    counters, chat = {}, []
    for _ in range(count):
        name, kind = rng.choice(names), rng.random()
        if kind < 0.5:
            faces = [rng.randint(1, 6) for _ in range(3)]
            total = sum(faces) + 4
            verdict = "成功" if total >= 14 else "失敗"
            result = f"(3LH+4>=14) ＞ {sum(faces)}[{','.join(map(str, faces))}]+4 ＞ {total} ＞ {verdict}"
            chat.append(ChatMessage(name, "3LH+4>=14 命中", result))
        elif kind < 0.7:
            label = rng.choice(["HP", "HP", "ヘイト"])
            before = counters.get((name, label), 60) + (rng.random() < 0.04)
            counters[name, label] = after = max(0, before + rng.randint(-9, 9))
            chat.append(make_change(name, label, before, after))
        else:
            text = f"橋の向こうに灯りが{rng.randint(1, 999)}つ見える。気をつけて進もう。"
            chat.append(ChatMessage(name, text, tab="other" if kind > 0.95 else "main"))
    return chat


def generate_chat_html(count):
    return build_classic_html(generate_messages(count))
