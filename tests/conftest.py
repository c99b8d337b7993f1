import os
import subprocess
import sys
from itertools import count

import pytest
from hypothesis import HealthCheck, settings

from combatlog.i18n import language

pytest.register_assert_rewrite("tests.driver")
from tests.driver import CaseDriver  # noqa: E402

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=50, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def use_english(monkeypatch):
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    language.set("en")


@pytest.fixture
def table(tmp_path):
    """`table("frontline", SCRIPT)` opens a new log and plays the script: see `tests/driver.py`."""
    numbers, tables = count(1), []

    def open_table(rules, script=""):
        tables.append(CaseDriver(tmp_path / f"fight{next(numbers)}.combatlog", rules))
        return tables[-1].run_script(script)

    yield open_table
    for each in tables:
        each.session.close()


@pytest.fixture
def cli(tmp_path, monkeypatch):
    """Runs a command in this process, in `tmp_path`. The result has `exit_code`, `stdout` and `stderr`."""
    from click.testing import CliRunner

    from combatlog.ui.cli import cli

    monkeypatch.chdir(tmp_path)
    return lambda *arguments, input=None: CliRunner().invoke(
        cli, list(map(str, arguments)), input, catch_exceptions=False
    )


@pytest.fixture
def process(tmp_path):
    """Runs a command in a process of its own, in `tmp_path`."""

    def run_process(*arguments, env=None, **options):
        command = [sys.executable, "-m", "combatlog", *map(str, arguments)]
        environment = os.environ | (env or {})
        return subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, timeout=120, **options)

    return run_process
