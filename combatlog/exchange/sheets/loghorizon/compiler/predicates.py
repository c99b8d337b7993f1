"""Build predicates of the effect model."""

from collections.abc import Iterable

from msgspec.structs import replace

from combatlog.model.modifiers import Predicate, Role

IS_TARGETED = Predicate("result", ("targeted",), "candidate")
IS_DAMAGED = Predicate("result", ("damaged",), "candidate")


def combine_all(parts: Iterable[Predicate | None]) -> Predicate | None:
    """Return the conjunction of `parts`, or None if there is nothing to test."""
    unique = tuple(dict.fromkeys(part for part in parts if part))
    return Predicate("all", parts=unique) if len(unique) > 1 else next(iter(unique), None)


def combine_any(parts: Iterable[Predicate]) -> Predicate:
    unique = tuple(dict.fromkeys(parts))
    return Predicate("any", parts=unique) if len(unique) > 1 else unique[0]


def negate_all(*parts: Predicate) -> Predicate:
    """Return the negation of the conjunction of `parts`."""
    return Predicate("not", parts=parts if len(parts) == 1 else (Predicate("all", parts=parts),))


def build_comparison(left: object, operator: str, right: object) -> Predicate:
    return Predicate("compare", (str(left), operator, str(right)))


def build_action_test(*names: str) -> Predicate:
    return Predicate("action", names)


def bind_candidate(predicate: Predicate, role: Role) -> Predicate:
    """Return `predicate` with `role` in place of `candidate`."""
    if predicate.test == "count":
        return predicate
    prefix = "{" if role == "self" else f"{{{role}."
    return replace(
        predicate,
        subject=role if predicate.subject == "candidate" else predicate.subject,
        names=tuple(name.replace("{candidate.", prefix) for name in predicate.names),
        parts=tuple(bind_candidate(part, role) for part in predicate.parts),
    )


def is_equipment_test(predicate: Predicate) -> bool:
    """Whether `predicate` depends on equipment alone, and so is constant during a battle."""
    if predicate.parts:
        return all(map(is_equipment_test, predicate.parts))
    return predicate.test == "equipped" or (predicate.test == "compare" and "{equipped." in predicate.names[0])


def is_outcome_test(predicate: Predicate) -> bool:
    """Return whether `predicate` or one of its parts depends on how the action turns out."""
    is_outcome = predicate.test == "after" or (predicate.test == "result" and predicate.names != ("targeted",))
    return is_outcome or any(map(is_outcome_test, predicate.parts))


def build_exclusion_test(role: str) -> Predicate:
    return negate_all(Predicate("is", (role,), "candidate"))
