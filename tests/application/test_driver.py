"""The case driver must fail when an expectation does not hold."""

import pytest


@pytest.mark.parametrize("marker", ["refuse", "breech=frontline.turn", "breach", "has=", "refused=1"])
def test_a_misspelt_marker_is_an_error(table, marker):
    with pytest.raises(ValueError, match="unknown marker"):
        table("freeform", f"pc Aki 20 => {marker}")


@pytest.mark.parametrize(
    "line",
    ["state => lacks=Aki", "state => has=Bo", "lose Aki 1 => refused", "lose Aki 1 => breach=x", "expect Aki hp=1"],
)
def test_a_false_expectation_fails(table, line):
    with pytest.raises(AssertionError):
        table("freeform", f"pc Aki 20\n{line}")
