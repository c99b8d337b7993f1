from functools import partial
from types import SimpleNamespace

import pytest

pytest.register_assert_rewrite("tests.rules.fight")
from tests.rules.fight import Fight  # noqa: E402


def pytest_configure(config):
    config.addinivalue_line("markers", "rule(NAME, ...): the rules that a test shows to hold")


@pytest.fixture
def fight(table):
    """`fight(GAME, SCRIPT..., sheets=[...])`: see `fight.py`. The sheets join before the script."""

    def open_fight(game, *scripts, sheets=()):
        opened = Fight(table(game))
        if sheets:
            opened.session.load_sheets = lambda *_: SimpleNamespace(sheets=list(sheets), commands=())
            opened.play_script("load sheets.toml")
        return opened.play_script("\n".join(scripts))

    return open_fight


@pytest.fixture
def frontline(fight):
    return partial(fight, "frontline")


@pytest.fixture
def loghorizon(fight):
    return partial(fight, "loghorizon")


@pytest.fixture
def freeform(fight):
    return partial(fight, "freeform")
