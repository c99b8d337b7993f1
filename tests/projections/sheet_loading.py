"""Add units whose sheets are built in a test."""

from types import SimpleNamespace


def load_sheets(fight, *sheets):
    fight.session.load_sheets = lambda *_: SimpleNamespace(sheets=list(sheets), commands=())
    return fight.run_script("load test.toml")
