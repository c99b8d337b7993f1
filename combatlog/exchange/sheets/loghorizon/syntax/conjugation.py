"""Generate the inflected forms of the lexicon's verbs."""

from collections.abc import Iterator
from typing import Any

from combatlog.exchange.sheets.loghorizon.syntax import lexicon
from combatlog.exchange.sheets.loghorizon.syntax.tree import Verb

type Features = dict[str, Any]  # fields of a Verb

# By final kana: the endings of the negative, continuative and potential stems, and of the euphonic stem.
GODAN_ENDINGS = {
    "う": "わいえっ",
    "つ": "たちてっ",
    "る": "らりれっ",
    "く": "かきけい",
    "す": "さしせし",
    "ぶ": "ばびべん",
}
ATTRIBUTIVE: Features = {"is_attributive": True}
PROGRESSIVE: Features = {"is_attributive": True, "is_progressive": True}
NEGATIVE: Features = {"is_negative": True}
AFTER_NEGATIVE_STEM: dict[str, Features] = {
    "ない": NEGATIVE | ATTRIBUTIVE,
    "なかった": NEGATIVE | ATTRIBUTIVE,
    "なくなる": NEGATIVE,
    "なくなり": NEGATIVE,
    "ず": NEGATIVE,
    "なければ": NEGATIVE | {"conjunction": "when"},
    "なければならない": {"mood": "must"},
    "なければならず": {"mood": "must"},
    "なければいけない": {"mood": "must"},
}
# Auxiliaries, which follow a complete form. Each replaces the features that it names.
AUXILIARIES: dict[str, Features] = {
    auxiliary: features
    for spellings, features in (
        ("もよい よい もよく", {"mood": "may", "is_attributive": False}),
        ("ことができる ことができ ことができた", {"mood": "can"}),
        ("ことができない ことができなくなる ことができなくなり ことができず", NEGATIVE | {"mood": "can"}),
        ("ことはできない ことはできなくなる ことはできなくなり ことはできず", NEGATIVE | {"mood": "can"}),
        ("いる いた", PROGRESSIVE),
        ("いない いなかった", NEGATIVE | PROGRESSIVE),
        ("いれば", PROGRESSIVE | {"conjunction": "when"}),
        ("いなければ", NEGATIVE | PROGRESSIVE | {"conjunction": "when"}),
        ("ものとして扱う ものとして扱い ものとする", {"is_attributive": False}),
    )
    for auxiliary in spellings.split()
}


def build_verb_forms() -> dict[str, Verb]:
    forms: dict[str, Verb] = {}
    for table, conjugate in (
        (lexicon.SURU_VERBS, _conjugate_suru),
        (lexicon.GODAN_VERBS, _conjugate_godan),
        (lexicon.ICHIDAN_VERBS, _conjugate_ichidan),
        (lexicon.FIXED_VERBS, lambda word: [(word, ATTRIBUTIVE)]),
    ):
        for lemma, words in table.items():
            forms |= {form: Verb(lemma, **features) for word in words.split() for form, features in conjugate(word)}
    for copula in ("の", "だった", "である"):
        for conjunction in lexicon.CONJUNCTIONS["when"].split():
            if conjunction.startswith(("時", "場合", "間")):
                forms[copula + conjunction] = Verb("be", conjunction="when")
    forms |= dict.fromkeys(("なら", "ならば", "であれば", "かつ", "で、かつ"), Verb("be", conjunction="when"))
    forms |= dict.fromkeys(("でない", "ではない"), Verb("be", is_negative=True, is_attributive=True))
    forms |= {copula + "場合、もしくは": Verb("be", conjunction="or-when") for copula in ("の", "だった")}
    forms["でなければ"] = Verb("be", is_negative=True, conjunction="when")
    forms["でなければならない"] = Verb("be", mood="must")
    return forms


def _conjugate_ichidan(stem: str, **features: str) -> Iterator[tuple[str, Features]]:
    for ending, more in (
        ("る", ATTRIBUTIVE),
        ("た", ATTRIBUTIVE),
        ("て", {}),
        ("れば", {"conjunction": "when"}),
        *AFTER_NEGATIVE_STEM.items(),
    ):
        yield stem + ending, more | features
    if stem != "い":
        yield stem, features


def _conjugate_godan(word: str) -> Iterator[tuple[str, Features]]:
    negative, continuative, potential, euphonic = (word[:-1] + kana for kana in GODAN_ENDINGS[word[-1]])
    te, ta = "でだ" if word.endswith("ぶ") else "てた"
    yield from _conjugate_ichidan(potential, mood="can")
    yield from _conjugate_ichidan(negative + "れ")
    yield from ((negative + ending, features) for ending, features in AFTER_NEGATIVE_STEM.items())
    yield from ((word, ATTRIBUTIVE), (continuative, {}), (euphonic + te, {}), (euphonic + ta, ATTRIBUTIVE))
    yield potential + "ば", {"conjunction": "when"}


def _conjugate_suru(word: str) -> Iterator[tuple[str, Features]]:
    """Voice is dropped: the particles say who is affected."""
    noun = word.removesuffix("する")
    for stem in ("し", "され", "させ", "させられ"):
        yield from _conjugate_ichidan(noun + stem)
    yield from _conjugate_ichidan(noun + "でき", mood="can")
    yield from ((word, ATTRIBUTIVE), (noun + "せず", NEGATIVE), (noun + "すれば", {"conjunction": "when"}))
    if noun:
        yield from ((noun + ending, {"mood": "can"}) for ending in ("可能", "可能になる"))
        yield from ((noun + ending, NEGATIVE | {"mood": "can"}) for ending in ("不能", "不可能", "不可能になる"))
