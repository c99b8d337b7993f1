"""Splits a line into tokens, each with its column."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from unicodedata import normalize

from msgspec import Struct

from combatlog import limits
from combatlog.errors import Refused
from combatlog.i18n import tr
from combatlog.words import format_example_hint

# Patterns that a common line does not need are left uncompiled, because compiling them slows every cold start.
_COMMENT = r"(?<![:：])[/／]{2}"
_ENCLOSED = r'["＂“”][^"＂“”]*["＂“”]|「[^」]*」|[\[［][^\]］]*[\]］]'
TOKEN = re.compile(rf'(?:{_ENCLOSED}|(?!{_COMMENT})[^\s;；!！"＂“”「\[［]|[!！](?=[=＝]))+')
STOP = r"[;；!！]|[/／]{2}"
COMMENT = re.compile(_COMMENT)
SPACE = re.compile(r"[\s\ufeff]*")
# 「」 is what a Japanese IME gives for [], and around anything but faces it quotes a name.
QUOTES = r"[“”]|「(?![0-9,、\s]*」)([^」]*)」"
UNSTORABLE = "[\x00\n\r\ud800-\udfff]"


class Token(Struct, frozen=True):
    text: str  # in NFKC, with straight quotes
    column: int

    @property
    def unquoted(self) -> str:
        return self.text.replace('"', "").strip()

    def create_error(self, message: str, hint: str = "") -> Refused:
        return Refused(message, hint=hint, column=max(0, self.column))

    def create_unexpected_error(self, hint: str = "") -> Refused:
        return self.create_error(tr("{word} is not expected here.", word=self.text), hint)

    def create_missing_error(self, what: str, hint: str = "") -> Refused:
        return self.create_error(tr("The line needs {what}.", what=what), hint)

    def create_ambiguity_error(self, names: Iterable[str], hint: str = "") -> Refused:
        message = tr("{word} could be any of {names}.", word=self.unquoted, names=", ".join(names))
        return self.create_error(message, hint)

    def to_field(self, key: str) -> Token:
        """Return the token `key=TEXT`, whose value keeps this token's column."""
        return Token(f"{key}={self.text}", self.column - len(key) - 1)

    def get_slice(self, start: int, end: int | None = None) -> Token:
        return Token(self.text[start:end], self.column + start)

    def find_separators(self, separators: str) -> list[int]:
        """Return the indexes of the characters in `separators`, outside quotes and brackets."""
        text = self.text
        if '"' in text or "[" in text or not text.isascii():
            text = re.sub(_ENCLOSED, lambda match: " " * len(match[0]), text)
        if len(separators) == 1 and text.count(separators) < 2:
            return [text.index(separators)] if separators in text else []
        return [index for index, character in enumerate(text) if character in separators]

    def split_at(self, separators: str) -> list[Token]:
        if not (indexes := self.find_separators(separators)):
            return [self]
        boundaries = [-1, *indexes, len(self.text)]
        return [self.get_slice(start + 1, end) for start, end in pairwise(boundaries)]

    def split_field(self) -> tuple[Token, Token] | None:
        """Return the key and the value of `key=value`."""
        indexes = self.find_separators("=")
        return (self.get_slice(0, indexes[0]), self.get_slice(indexes[0] + 1)) if indexes else None


class Scanner:
    """Reads tokens from left to right, and stops at `;`, `!` and `//`. Free text is not tokenized."""

    def __init__(self, line: str, position: int = 0) -> None:
        if len(line) > limits.MAX_LINE_LENGTH:
            raise Refused(tr("A line can be {limit} characters long.", limit=limits.MAX_LINE_LENGTH), column=0)
        if not line.isprintable() and (invalid := re.search(UNSTORABLE, line)):
            raise Refused(tr("The line holds a line break, or bytes that are not UTF-8 text."), column=invalid.start())
        self.line, self.position = line, position
        self._lookahead: list[Token] = []

    def __iter__(self) -> Iterator[Token]:
        while token := self.take_token():
            yield token

    def peek_token(self) -> Token | None:
        if not self._lookahead and (token := self._scan_token()):
            self._lookahead.append(token)
        return self._lookahead[0] if self._lookahead else None

    def take_token(self) -> Token | None:
        return self._lookahead.pop(0) if self.peek_token() else None

    def require_tokens(self, what: str, example: str) -> list[Token]:
        """Return the remaining tokens of the command, of which there must be at least one."""
        return [self.require_token(what, example), *self]

    def require_token(self, what: str, example: str) -> Token:
        if token := self.take_token():
            return token
        raise Refused(tr("The line needs {what}.", what=what), hint=format_example_hint(example), column=self.position)

    def push_tokens(self, *tokens: Token) -> None:
        self._lookahead[:0] = tokens

    def require_end(self) -> None:
        if token := self.take_token():
            raise token.create_unexpected_error()

    def discard_lookahead(self) -> None:
        """Move the position back to the first token that was peeked but not taken."""
        if self._lookahead:
            self.position, self._lookahead = self._lookahead[0].column, []

    def take_text(self, end: int | None = None) -> str:
        """Return the raw text up to `end` or a comment."""
        self.discard_lookahead()
        start, self.position = self.position, end or self.find_text_end()
        return self.line[start : self.position].strip()

    def find_text_end(self) -> int:
        comment = COMMENT.search(self.line, self.position)
        return comment.start() if comment else len(self.line)

    def try_peek_token(self) -> Token | None:
        """Like `peek_token`, but return None for free text with an unclosed quote."""
        try:
            return self.peek_token()
        except Refused:
            return None

    def skip_separator(self, separators: str) -> bool:
        """Skip one of `separators` if it comes next, and return whether it did."""
        self._skip_space()
        found = not self._lookahead and self.position < len(self.line) and self.line[self.position] in separators
        self.position += found
        return found

    def _skip_space(self) -> None:
        if space := SPACE.match(self.line, self.position):
            self.position = space.end()

    def _scan_token(self) -> Token | None:
        self._skip_space()
        if not (found := TOKEN.match(self.line, self.position)):
            if self.position == len(self.line) or re.match(STOP, self.line[self.position :]):
                return None
            raise Refused(tr("This quote or bracket is not closed."), column=self.position)
        self.position, text = found.end(), found[0]
        if not text.isascii():
            text = re.sub(
                QUOTES, lambda quoted: '"' if quoted[1] is None else f'"{quoted[1]}"', normalize("NFKC", text)
            )
        return Token(text, found.start())


def is_blank(line: str) -> bool:
    """Whether a line is empty or only a comment."""
    line = line.lstrip("\ufeff").strip()
    return not line or bool(COMMENT.match(line))
