"""Splits pasted text into lines."""

import re

from prompt_toolkit.key_binding import KeyPressEvent

LINE = re.compile(r"([^\r\n]*)(?:\r\n|\r|\n)|([^\r\n]+)")
EDITING_KEY = re.compile("[\x00-\x09\x0b\x0c\x0e-\x1f\x7f]")


def split_pasted_text(text: str) -> list[str]:
    """Return the lines of `text`. Each ends with a line feed, except an unterminated last line."""
    return [unterminated or f"{terminated}\n" for terminated, unterminated in LINE.findall(text)]


def drain_typeahead(event: KeyPressEvent) -> list[str]:
    """Remove an unbracketed paste from the key queue, so that it is not appended to a refused line."""
    queue = event.app.key_processor.input_queue
    text = "".join(press.data for press in queue)
    if not ("\r" in text or "\n" in text) or EDITING_KEY.search(text):
        return []
    queue.clear()
    return split_pasted_text(text)
