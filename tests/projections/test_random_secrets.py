"""Seeded random fights, lawful or not, in which every second foe is secret."""

from contextlib import suppress
from itertools import islice
from random import Random

import pytest

from combatlog.errors import Refused
from projections.evidence import build_action_evidence
from projections.players.projection import get_player_numbers
from tests.projections.player_outputs import collect_player_outputs
from tests.projections.sheet_loading import load_sheets
from tests.rules.fuzz_player import FuzzPlayer
from tests.rules.players import SHEETS


class SecretiveFuzzPlayer(FuzzPlayer):
    def build_foe_line(self, at=""):
        line = super().build_foe_line(at)
        return line.replace("Imp", "Lurker") + " secret" if self.joined % 2 else line


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("game", SHEETS)
def test_no_play_puts_a_secret_units_name_in_front_of_players(table, monkeypatch, game, seed):
    with monkeypatch.context() as patch:
        patch.setattr("os.urandom", Random(seed).randbytes)
        fight = load_sheets(table(game), *SHEETS[game])
    with fight.session.transaction():
        for line in islice(SecretiveFuzzPlayer(fight.session, Random(seed)).generate_lines(), 150):
            with suppress(Refused):
                fight.session.execute_line(line)
    view = fight.session.view
    outputs = str(collect_player_outputs(fight))
    outputs += str([build_action_evidence(view, number) for number in range(1, get_player_numbers(view).count, 5)])
    assert "Lurker1 (secret)" in fight.render_line("log")
    assert "urker" not in outputs
