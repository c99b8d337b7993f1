"""Split an amount into its additive terms."""

from collections.abc import Container, Iterator


def split_terms(formula: str) -> Iterator[str]:
    """Yield the top-level additive terms of `formula`. A subtracted term keeps its sign."""
    depth = start = 0
    for index, character in enumerate(formula):
        depth += (character in "({") - (character in ")}")
        if not depth and character in "+-" and index > start and formula[index - 1] not in "*/+-":
            yield formula[start:index]
            start = index + (character == "+")
    yield formula[start:]


def split_added_values(amount: str, keys: Container[str]) -> tuple[str, tuple[str, ...]]:
    """Split `amount` into the rest and those of `keys` that it adds: `{magic}+2D6` is `2D6` and `magic`."""
    terms = list(split_terms(amount))
    added = [term for term in terms if term[:1] == "{" and term[1:-1] in keys]
    rest = "+".join(term for term in terms if term not in added).replace("+-", "-")
    return rest or "0", tuple(term[1:-1] for term in added)
