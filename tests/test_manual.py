"""The examples in docs/python.md and docs/rule-sets.md."""

import doctest
import os
import re
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from combatlog import Conflict, Log, Refused

DOCS = Path(__file__).parents[1] / "docs"


def test_the_python_examples_print_what_the_page_shows(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = doctest.testfile(str(DOCS / "python.md"), module_relative=False, encoding="utf-8")
    assert result.attempted and not result.failed


def test_the_example_rule_set_is_found_by_its_entry_point_and_plays(tmp_path, process):
    blocks = dict(re.findall(r"(?ms)^```(\w+)\n(.*?)^```", (DOCS / "rule-sets.md").read_text("utf-8")))
    project, site = tomllib.loads(blocks["toml"])["project"], tmp_path / "site"
    # What an installer writes, without the network that a build would need.
    name = project["name"].replace("-", "_")
    files = {
        f"{name}/__init__.py": blocks["python"],
        f"{name}-1.0.dist-info/METADATA": f"Metadata-Version: 2.1\nName: {project['name']}\nVersion: 1.0\n",
        f"{name}-1.0.dist-info/entry_points.txt": "".join(
            f"[{group}]\n{key} = {value}\n"
            for group, points in project["entry-points"].items()
            for key, value in points.items()
        ),
    }
    for path, text in files.items():
        (site / path).parent.mkdir(parents=True, exist_ok=True)
        (site / path).write_text(text, "utf-8")
    installed = {"PYTHONPATH": os.pathsep.join((str(site), str(DOCS.parent)))}

    examples = blocks["text"].split("$ combatlog ")[1:]
    assert examples
    for command, expected_output in (example.split("\n", 1) for example in examples):
        result = process(*shlex.split(command), env=installed, encoding="utf-8")
        assert result.returncode == 0 and expected_output.strip() in result.stdout, result
    assert process("audit", "inn.combatlog", env=installed).returncode == 1
    assert b"brawl is not installed" in process("state", "inn.combatlog").stderr


def test_importing_the_package_loads_nothing_else():
    code = "import sys; old = set(sys.modules); import combatlog; print(*set(sys.modules) - old)"
    run = subprocess.run([sys.executable, "-c", code], cwd=DOCS.parent, capture_output=True, text=True)
    assert run.stdout.split() == ["combatlog"]


def test_a_second_writer_conflicts_once_and_a_query_sees_its_lines(tmp_path):
    with Log.create(tmp_path / "a.combatlog", "freeform") as one, Log.open(tmp_path / "a.combatlog") as other:
        one.play("pc Aki 20")
        with pytest.raises(Conflict):
            other.play("pc Bo 9")
        other.play("pc Bo 9")
        assert [unit["name"] for unit in one.query("state")["units"]] == ["Aki", "Bo"]


@pytest.mark.parametrize(("name", "players"), [("stat", False), ("history", True), ("why", True)])
def test_a_query_that_does_not_exist_for_its_reader_is_refused(tmp_path, name, players):
    with Log.create(tmp_path / "a.combatlog", "freeform") as log, pytest.raises(Refused, match="quer"):
        log.query(name, players=players)


def test_a_line_reads_no_file_unless_the_program_allows_it(tmp_path):
    (party := tmp_path / "party.toml").write_text("[pc.Aki]\nhp = 9")
    with Log.create(tmp_path / "a.combatlog", "freeform") as log, pytest.raises(Refused, match="cannot be loaded"):
        log.play(f'load "{party}"')
    with Log.open(tmp_path / "a.combatlog", read_files=True) as log:
        assert log.play(f'load "{party}"')["ok"]
