"""The parse tree of a sentence. The compiler removes each atom that it uses, and rejects a clause with any left."""

from collections.abc import Container, Iterator

from msgspec import Struct

# Atoms of this kind add no meaning of their own, such as the 状態 after a status's name.
OPTIONAL_KIND = "suffix"


class UnsupportedTextError(Exception):
    """The text is outside the grammar, or has no equivalent in the effect model."""


class Verb(Struct, frozen=True):
    lemma: str
    is_negative: bool = False
    mood: str = ""  # `may`, `can` or `must`
    is_attributive: bool = False  # the form can qualify a noun
    is_progressive: bool = False  # ている
    conjunction: str = ""  # how the clause joins the next: `when`, `before`, `or`, `by`, or empty for a sequence


class Phrase(Struct):
    """A noun phrase: a head of (kind, value) atoms, and the phrases that qualify it."""

    atoms: list[tuple[str, str]]
    qualifiers: list[Phrase] = []
    particle: str = ""
    link: str = ""  # of a qualifier: `of`, `except` and the like, or the lemma of its verb
    is_negative: bool = False

    def has_atom(self, kind: str, *values: str) -> bool:
        return any(each == kind and (not values or value in values) for each, value in self.atoms)

    def peek_atoms(self, kind: str) -> list[str]:
        return [value for each, value in self.atoms if each == kind]

    def take_atom(self, kind: str, *values: str) -> str:
        """Remove and return the first atom of `kind` whose value is in `values`, if given. Return "" if none is."""
        for index, (each, value) in enumerate(self.atoms):
            if each == kind and (not values or value in values):
                del self.atoms[index]
                return value
        return ""

    def take_atoms(self, kind: str) -> list[str]:
        values = self.peek_atoms(kind)
        self.atoms = [atom for atom in self.atoms if atom[0] != kind]
        return values

    def iter_phrases(self) -> Iterator[Phrase]:
        yield self
        for qualifier in self.qualifiers:
            yield from qualifier.iter_phrases()

    def require_consumed(self) -> None:
        for phrase in self.iter_phrases():
            if unused := [atom for atom in phrase.atoms if atom[0] != OPTIONAL_KIND]:
                raise UnsupportedTextError(f"unused atoms {unused}")


class Clause(Struct):
    verb: Verb
    phrases: list[Phrase]
    adverbs: list[str]

    def iter_phrases(self) -> Iterator[Phrase]:
        """Yield the arguments and their qualifiers, at every depth."""
        return (each for phrase in self.phrases for each in phrase.iter_phrases())

    def iter_qualifiers(self) -> Iterator[Phrase]:
        return (qualifier for phrase in self.phrases for qualifier in phrase.qualifiers)

    def find_phrase(self, kind: str, *values: str, particles: Container[str] | None = None) -> Phrase | None:
        """Return the first argument that has such an atom in its head."""
        return next(iter(self.find_phrases(kind, *values, particles=particles)), None)

    def find_phrases(self, kind: str, *values: str, particles: Container[str] | None = None) -> list[Phrase]:
        return [
            phrase
            for phrase in self.phrases
            if phrase.has_atom(kind, *values) and (particles is None or phrase.particle in particles)
        ]

    def take_atom(self, kind: str, *values: str, particles: Container[str] | None = None) -> str:
        phrase = self.find_phrase(kind, *values, particles=particles)
        return phrase.take_atom(kind, *values) if phrase else ""

    def take_nested_atom(self, kind: str, *values: str) -> str:
        """Like `take_atom`, but also search the qualifiers."""
        return next(filter(None, (phrase.take_atom(kind, *values) for phrase in self.iter_phrases())), "")

    def take_adverb(self, *adverbs: str) -> str:
        found = next((adverb for adverb in self.adverbs if adverb in adverbs), "")
        self.adverbs = [adverb for adverb in self.adverbs if adverb != found]
        return found

    def require_consumed(self) -> None:
        for phrase in self.phrases:
            phrase.require_consumed()
        if unused := set(self.adverbs) - {"", "more", "always"}:
            raise UnsupportedTextError(f"unused adverbs {sorted(unused)}")
