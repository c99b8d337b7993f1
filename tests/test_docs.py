"""The `console` examples are run. Their output must match the page, where a line of `…` stands for any lines."""

import re
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def extract_examples(page):
    blocks = re.findall(r"(?ms)^```console\n(.*?)^```", page.read_text("utf-8"))
    return [example.split("\n", 1) for example in re.split(r"(?m)^\$ combatlog ", "".join(blocks))[1:]]


@pytest.mark.parametrize("page", [page for page in PAGES if extract_examples(page)], ids=lambda page: page.name)
def test_the_examples_print_what_the_page_shows(cli, tmp_path, page):
    (tmp_path / "samples").symlink_to(ROOT / "samples")
    for command, expected_output in extract_examples(page):
        result = cli(*shlex.split(command))
        assert result.exit_code == 0, f"{command}: {result.stderr}"
        pattern = "".join(
            r"(?:.*\n)*" if line == "…" else re.escape(line + "\n") for line in expected_output.splitlines()
        )
        assert not expected_output or re.fullmatch(pattern, result.stdout), f"{command}:\n{result.stdout}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_to_a_file(page):
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_ci_runs_the_test_command_of_the_readme():
    (command,) = re.findall(r"(?m)^python3 .*pytest.*$", PAGES[0].read_text("utf-8"))
    assert command in (ROOT / ".ci/run").read_text("utf-8").splitlines()
