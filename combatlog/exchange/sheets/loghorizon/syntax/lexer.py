"""Split a sentence into the terminals of sentence.lark, by longest match."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import pairwise
from typing import Any

from msgspec.structs import replace

from combatlog.exchange.sheets.loghorizon.syntax import lexicon
from combatlog.exchange.sheets.loghorizon.syntax.conjugation import AUXILIARIES, build_verb_forms
from combatlog.exchange.sheets.loghorizon.syntax.tree import UnsupportedTextError, Verb

type Lexeme = tuple[str, Any]  # a terminal's name and its value

BRACKETED = r"\[(?:[^\[\]]|\[(?:[^\[\]]|\[[^\[\]]*+\])*+\])*+\]"
PARENTHESIZED = r"\((?:[^()]|\([^()]*+\))*+\)"
# A bracket holds a tag or status, rather than a formula, if it starts with a plain word.
NAME = rf"(?=\[(?!SR|CR|与えた)[^\[\]【】《》()+×÷:の]*[^\[\]【】《》()+×:の0-9D][0-9]*[\](:]){BRACKETED}"
OPERAND = rf"(?:[0-9]+|{BRACKETED}|{PARENTHESIZED}|【[^【】]+】|「\[[^「」]+」|SR|CR)"
LITERAL = re.compile(
    rf"(?P<name>{NAME})(?:×(?P<copies>[0-9]+))?(?:、?(?P<joiner>もしくは|または|あるいは|ないし|および|や|か)(?=\[))?"
    r"|《(?P<skill>[^《》]+)》(?:と(?=《))?|〈(?P<unit_name>[^〈〉]+)〉(?:(?:および|もしくは)(?=〈))?"
    r"|「(?P<spec>[^「」]*(?::|範囲)[^「」]*)」|【(?P<stat>[^【】]+)】(?![点個つ]|Sq|の値)"
    rf"|「(?P<path>[^「」]*移動[^「」]*Sqに[^「」]*キャラクター[^「」]*)」"
    rf"|(?P<number>[-+×÷]?{OPERAND}(?:D6?|の値)?)(?:点|(?P<squares>Sq)|(?P<count>[つ個体人]|回(?!復)))?"
)
PATTERNS: list[tuple[re.Pattern[str], Lexeme]] = [
    *((re.compile(pattern), ("ADVERB", meaning)) for meaning, pattern in lexicon.ADVERB_PATTERNS.items()),
    *(
        (re.compile(pattern), ("VERB", Verb(lemma, is_attributive=True)))
        for lemma, pattern in lexicon.VERB_PATTERNS.items()
    ),
]
CONJUNCTIONS = {word: meaning for meaning, words in lexicon.CONJUNCTIONS.items() for word in words.split()}
MAX_WORD_LENGTH = 26


@lru_cache(maxsize=4096)
def respell_text(text: str) -> str:
    for pattern, replacement in lexicon.RESPELLINGS:
        text = pattern.sub(replacement, text)
    return text


@lru_cache(maxsize=4096)
def tokenize_sentence(text: str) -> tuple[Lexeme, ...]:
    """Return the lexemes of respelled `text`. A verb is RELATIVE if it qualifies the phrase that follows it."""
    lexemes: list[Lexeme] = []
    scanned: list[Lexeme] = [*_scan_lexemes(text), ("END", None)]
    for (terminal, value), (following, _) in pairwise(scanned):
        is_relative = terminal == "VERB" and value.is_attributive and following in ("ATOM", "LINK")
        if terminal == "ATOM" and value[0] == "count" and following == "COMMA":
            lexemes += [(terminal, value), ("PARTICLE", "")]  # a floating count ends at a comma
        elif terminal != "COMMA":
            lexemes.append(("RELATIVE" if is_relative else terminal, value))
    return tuple(lexemes)


@cache
def _build_dictionary() -> dict[str, Lexeme]:
    words: dict[str, Lexeme] = {form: ("VERB", verb) for form, verb in build_verb_forms().items()}
    for terminal, table in (("PARTICLE", lexicon.PARTICLES), ("LINK", lexicon.LINKS), ("ADVERB", lexicon.ADVERBS)):
        words |= {word: (terminal, meaning) for meaning, spellings in table.items() for word in spellings.split()}
    for kind, table in lexicon.ATOMS.items():
        words |= {word: ("ATOM", (kind, value)) for value, spellings in table.items() for word in spellings.split()}
    return words | {"、": ("COMMA", None), ",": ("COMMA", None)}


def _match_longest(text: str, start: int, table: dict[str, Any]) -> str:
    ends = range(min(len(text), start + MAX_WORD_LENGTH), start, -1)
    return next((text[start:end] for end in ends if text[start:end] in table), "")


def _scan_lexemes(text: str) -> Iterator[Lexeme]:
    dictionary, index = _build_dictionary(), 0
    while index < len(text):
        word = _match_longest(text, index, dictionary)
        if word == "を対象に" and text.startswith(("でき", "選択", "する"), index + len(word)):
            word = "を"
        end, lexemes = index + len(word), [dictionary[word]] if word else []
        for pattern, lexeme in PATTERNS:
            if (match := pattern.match(text, index)) and match.end() > end:
                end, lexemes = match.end(), [(lexeme[0], lexeme[1] + match[1]) if pattern.groups else lexeme]
        if (match := LITERAL.match(text, index)) and match.end() > end:
            end, lexemes = match.end(), [("ATOM", atom) for atom in _read_literal(match)]
        if not lexemes:
            raise UnsupportedTextError(f"unknown word at {text[index : index + 10]!r}")
        if lexemes[0][0] == "VERB":
            verb, end = _scan_verb_suffixes(text, end, lexemes[0][1])
            lexemes = [("VERB", verb)]
        yield from lexemes
        index = end


def _scan_verb_suffixes(text: str, index: int, verb: Verb) -> tuple[Verb, int]:
    """Fold the auxiliaries and the conjunction at `index` into `verb`. Return it and the index after them."""
    while auxiliary := _match_longest(text, index, AUXILIARIES):
        verb, index = replace(verb, **AUXILIARIES[auxiliary]), index + len(auxiliary)
    if verb.is_attributive and (conjunction := _match_longest(text, index, CONJUNCTIONS)):
        verb, index = replace(verb, conjunction=CONJUNCTIONS[conjunction]), index + len(conjunction)
        verb = replace(verb, is_attributive=False)
    return verb, index


def _read_literal(match: re.Match[str]) -> Iterator[tuple[str, str]]:
    if match["name"]:
        yield "name", match["name"][1:-1]
        if match["copies"]:
            yield "count", match["copies"]
        if match["joiner"]:
            yield "joiner", "and" if match["joiner"] == "および" else "or"
    elif match["number"]:
        yield "squares" if match["squares"] else "count" if match["count"] else "amount", match["number"]
    else:
        yield next((kind, match[kind]) for kind in ("skill", "unit_name", "spec", "path", "stat") if match[kind])
