"""Seeded random fights. The dice are seeded too, through the log's secret."""

from contextlib import suppress
from copy import copy
from itertools import islice, product
from random import Random

import pytest

from combatlog.errors import MissingRoll, Refused
from combatlog.history.branch_view import validate_actions
from combatlog.model.events import Rolled
from tests.rules.fuzz_player import FuzzPlayer, HouseRuleFuzzPlayer
from tests.rules.legal_player import LegalPlayer
from tests.rules.players import SHEETS

# Checks in these modules validate what a line declares. Every other check validates what the engine did with it.
DECLARATION_MODULES = ("preconditions", "reactions", "positions")


@pytest.fixture
def player(fight, monkeypatch):
    def create_player(game, player_type, seed):
        with monkeypatch.context() as patch:
            patch.setattr("os.urandom", Random(seed).randbytes)
            session = fight(game, sheets=SHEETS[game]).session
        return player_type(session, Random(seed))

    return create_player


def find_breaches(rules, actions):
    return [finding for finding in validate_actions(rules, actions) if finding.verdict == "breach"]


def find_engine_faults(session):
    """Return the breaches that remain when the checks of declarations are removed."""
    rules = copy(session.rules)
    for table in ("permissions", "outcomes"):
        checks_by_type = {
            event_type: tuple(check for check in checks if not check.__module__.endswith(DECLARATION_MODULES))
            for event_type, checks in getattr(rules, table).items()
        }
        setattr(rules, table, checks_by_type)
    actions = session.view.get_actions()
    typed_faces = {action.number for action in actions if any(map(has_typed_faces, action.events))}
    dice_count_rules = (f"{rules.name}.check", "log.modifiers", "loghorizon.reroll")
    miscounted = set(product(dice_count_rules, typed_faces))  # the line's fault, not the engine's
    return [each for each in find_breaches(rules, actions) if (each.rule, each.action) not in miscounted]


def has_typed_faces(event):
    return isinstance(event, Rolled) and event.faces and not event.slot


def format_context(session, finding):
    actions = session.view.at_action(finding.action).get_actions()[-25:]
    return "\n".join([*(action.text for action in actions), str(finding)])


def run_fuzzer(fuzzer):
    with fuzzer.session.transaction():
        for line in islice(fuzzer.generate_lines(), 300):
            with suppress(Refused):
                fuzzer.session.execute_line(line)
    return fuzzer.session


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("game", SHEETS)
def test_generated_actions_have_no_breach(player, game, seed):
    bot = player(game, LegalPlayer, seed)
    session = bot.session
    with session.transaction():
        for line in islice(bot.generate_lines(), 200):
            with suppress(MissingRoll):  # a legal action may need dice that the sheet does not give
                session.execute_line(line)
    assert session.view.battle.number > 1
    breaches = find_breaches(session.rules, session.view.get_actions())
    assert not breaches, format_context(session, breaches[0])


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("player_type", [FuzzPlayer, HouseRuleFuzzPlayer])
@pytest.mark.parametrize("game", SHEETS)
def test_no_play_makes_the_engine_break_a_rule_or_crash(player, game, player_type, seed):
    session = run_fuzzer(player(game, player_type, seed))
    assert len(session.view.get_actions()) > 50
    faults = find_engine_faults(session)
    assert not faults, format_context(session, faults[0])


@pytest.mark.parametrize("game", ["frontline", "loghorizon"])
def test_the_fuzzer_detects_an_engine_that_pays_no_costs(player, monkeypatch, game):
    fuzzer = player(game, FuzzPlayer, 0)
    monkeypatch.setattr("combatlog.engine.draft.Draft.add_to_pool", lambda *_: None)
    assert find_engine_faults(run_fuzzer(fuzzer))
