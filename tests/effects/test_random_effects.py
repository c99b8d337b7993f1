"""Seeded fights between units with random skills."""

from random import Random

import pytest
from msgspec.structs import replace

from combatlog.engine.effects.model_errors import find_model_error
from combatlog.engine.registry import load_ruleset
from tests.effects.random_skills import SkillGenerator
from tests.rules.fuzz_player import FuzzPlayer
from tests.rules.players import SHEETS, join_names
from tests.rules.test_random_play import find_engine_faults, format_context, run_fuzzer


class EffectFuzzPlayer(FuzzPlayer):
    def build_action_line(self):
        unit = self.pick([*self.battle.units.values(), *self.session.rules.order(self.battle)[:1] * 4])
        if not unit.skills or self.roll_chance(0.2):
            return super().build_action_line()
        targets = join_names(self.sample_units(list(self.battle.units.values())))
        options = self.pick_arguments(f"with={self.pick(['minor', 'fate', 'hate'])}", "tags=fire")
        return f"{unit.name} use Skill{self.pick('123')} {targets} {options}"

    def build_reaction_line(self):
        if self.roll_chance(0.2):
            return super().build_reaction_line()
        return f"{self.pick_unit_name()} react Reaction{self.pick('12')} {self.pick_unit_name()}"


def play_random_fight(fight, monkeypatch, game, seed):
    random, rules = Random(seed), load_ruleset(game)
    generator = SkillGenerator(rules, random)
    sheets = [
        replace(sheet, side=side, skills=generator.generate_skills(), values=sheet.values | {"hp": 60})
        for sheet, side in zip(SHEETS[game], ("pc", "pc", "foe"), strict=True)
    ]
    assert find_model_error(rules, tuple(sheets)) is None
    with monkeypatch.context() as patch:
        patch.setattr("os.urandom", Random(seed).randbytes)
        session = fight(game, sheets=sheets).session
    return run_fuzzer(EffectFuzzPlayer(session, random))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("game", SHEETS)
def test_no_skill_makes_the_engine_break_a_rule_or_crash(fight, monkeypatch, game, seed):
    session = play_random_fight(fight, monkeypatch, game, seed)
    assert len(session.view.get_actions()) > 20
    faults = find_engine_faults(session)
    assert not faults, format_context(session, faults[0])
