"""Parse a sentence with sentence.lark into clauses."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from lark import Lark, LarkError, Token, Transformer, v_args
from lark.lexer import Lexer

from combatlog.exchange.sheets.loghorizon.syntax.lexer import tokenize_sentence
from combatlog.exchange.sheets.loghorizon.syntax.tree import Clause, Phrase, UnsupportedTextError, Verb

# A unit that qualifies through one of these links is not the noun that the earlier qualifiers describe.
ATTRIBUTE_LINKS = ("except", "seen-from", "exist", "attack")


def parse_sentence(text: str) -> list[Clause]:
    return _run_parser(text, "sentence")  # type: ignore[no-any-return]


def parse_nominal(text: str) -> Phrase:
    return _run_parser(text, "nominal")  # type: ignore[no-any-return]


def _run_parser(text: str, start: str) -> Any:
    try:
        return _build_parser().parse(text, start)
    except LarkError as error:
        raise UnsupportedTextError(f"syntax error: {error}") from None


@cache
def _build_parser() -> Lark:
    options = {"parser": "lalr", "lexer": _SentenceLexer, "transformer": _TreeBuilder()}
    return Lark.open("sentence.lark", rel_to=__file__, start=["sentence", "nominal"], **options)


class _SentenceLexer(Lexer):
    def __init__(self, configuration: object) -> None:
        pass

    def lex(self, text: str) -> Iterator[Token]:  # type: ignore[override]
        return (Token(terminal, value) for terminal, value in tokenize_sentence(text))


@v_args(inline=True)
class _TreeBuilder(Transformer[Token, Any]):
    """Each method builds the node of the grammar rule with its name."""

    def sentence(self, *clauses: Clause) -> list[Clause]:
        return list(clauses)

    def clause(self, *children: Any) -> Clause:
        return _build_clause(children[-1].value, children[:-1])

    def fragment(self, *children: Any) -> Clause:
        return _build_clause(Verb(""), children)

    def argument(self, phrase: Phrase, particle: Token | None = None) -> Phrase:
        phrase.particle = particle.value if particle else ""
        return phrase

    def nominal(self, *children: Any) -> Phrase:
        return Phrase(children[-1], children[0] if len(children) > 1 else [])

    def head(self, *atoms: Token) -> list[tuple[str, str]]:
        return [atom.value for atom in atoms]

    def link_qualifier(self, phrase: Phrase, link: Token) -> list[Phrase]:
        phrase.link = link.value
        return _flatten_qualifier(phrase)

    def verb_qualifier(self, phrase: Phrase, *tokens: Token) -> list[Phrase]:
        phrase.particle = tokens[0].value if len(tokens) > 1 else ""
        phrase.link, phrase.is_negative = tokens[-1].value.lemma, tokens[-1].value.is_negative
        return _flatten_qualifier(phrase)

    def bare_qualifier(self, *children: Any) -> list[Phrase]:
        verb = children[-1].value
        return [*(children[0] if len(children) > 1 else []), Phrase([("verb", verb.lemma)], link=verb.lemma)]


def _flatten_qualifier(phrase: Phrase) -> list[Phrase]:
    """The grammar nests qualifiers to the left, but each describes the final head, unless a unit intervenes."""
    if phrase.has_atom("unit") and phrase.link not in ATTRIBUTE_LINKS and not phrase.has_atom("place"):
        return [phrase]
    earlier, phrase.qualifiers = phrase.qualifiers, []
    return [*earlier, phrase]


def _build_clause(verb: Verb, children: tuple[Any, ...]) -> Clause:
    phrases = [child for child in children if isinstance(child, Phrase)]
    # In `AとBを`, A has the role of B. A と directly before the verb is a role of its own.
    for phrase, following in zip(phrases[-2::-1], phrases[::-1], strict=False):
        if phrase.particle == "と" and verb.lemma != "equal":
            phrase.particle = following.particle
    return Clause(verb, phrases, [child.value for child in children if isinstance(child, Token)])
