import pytest

from tests.history.fight_generator import SHEETS, check_fights


@pytest.mark.parametrize("game", SHEETS)
def test_corrections_are_reversible_and_independent_of_their_order(game, tmp_path):
    failures, counts = check_fights(game, range(25), tmp_path)
    assert failures == []
    assert len(counts) == 4 and min(counts.values()) >= 15
