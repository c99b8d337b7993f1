import csv
import io
import json
import os
import re

import pytest

FIGHT = """
    pc 小春 hp=20 armor=2; foe Orc hp=30; effect burn at=round-end lose
    start first=pc
    小春 attack Orc hit=[5,4] evade=8 damage=9 +burn:2
    小春 attack Orc hit=3 evade=8 damage=9 => breach=frontline.one-main-action
    dispute #4 twice?
    settle 1 upheld once only
    next
    next
    say onward
    whatif flee
    note the road not taken
    switch main
    note a slip
    undo
"""


@pytest.fixture
def log(table):
    return table("frontline", FIGHT).path


@pytest.mark.parametrize("name", ["fight.html", "fight.JSON", "fight.xlsx"])
def test_markdown_is_not_written_under_the_name_of_another_format(cli, log, tmp_path, name):
    result = cli("export", log, "-o", tmp_path / name)
    assert (result.exit_code, (tmp_path / name).exists()) == (2, False)
    assert ".md, .csv and .jsonl" in result.stderr


def parse_csv_rows(result):
    return list(csv.DictReader(io.StringIO(result.stdout_bytes.decode("utf-8-sig"), newline="")))


def test_the_account_groups_main_by_round_with_findings_and_rulings(cli, log):
    text = cli("export", log, "--format", "markdown", "--gm").stdout
    first, second = text.split("### Round 2")
    assert "- **#3** 小春 hits Orc (9 \\[5,4\\] vs 8): 9, 30 → 21" in first
    assert "  - ⚠ breach" in first and "dispute 1, upheld: twice? → once only" in first
    assert "burn: Orc takes 2" in first
    assert "| Orc | foe | 19/30 |" in first and "onward" in second
    assert "road" not in text and "slip" not in text


def test_each_battle_has_its_own_result(cli, table):
    text = cli("export", table("freeform", "pc Aki 9; foe Orc 5\nlose Orc 5\nend\nfoe Elf 7").path, "--gm").stdout
    first, second = text.split("## Battle 2")
    assert "| Orc | foe | 0/5 | down |" in first and "| Elf |" in second and "| Orc |" not in second


@pytest.mark.parametrize("audience", [(), ("--gm",)])
def test_users_text_is_never_markup(cli, table, audience):
    fight = table("freeform", 'pc "<b>|*A*" 9\nsay ![x](http://y) `z` &amp;')
    text = cli("export", fight.path, *audience).stdout
    assert "| \\<b\\>\\|\\*A\\* | PC |" in text
    assert "\\!\\[x\\](http://y) \\`z\\` \\&amp;" in text
    assert not re.search(r"(?<!\\)[<`\[]", text)


def test_csv_has_a_row_an_event_and_opens_in_excel(cli, log):
    result = cli("export", log, "--format", "csv", "--gm")
    assert result.stdout_bytes.startswith(b"\xef\xbb\xbfaction,") and result.stdout_bytes.endswith(b"\r\n")
    columns = ("action", "round", "unit", "source", "amount", "before", "after")
    damage = [[row[key] for key in columns] for row in parse_csv_rows(result) if row["event"] == "damaged"]
    assert damage == [["3", "1", "Orc", "小春", "9", "30", "21"], ["6", "1", "Orc", "", "2", "21", "19"]]


@pytest.mark.parametrize("audience", [(), ("--gm",)])
def test_users_text_is_never_a_formula_whatever_the_separator(cli, table, audience):
    notes = ["=1+1", "+1", "-1+2", "@SUM(A1)", "＝1+1", "\u200b=1", "a;=1+1", 'a;"=1', 'a",=1']
    fight = table("freeform", 'pc "@Aki" 9\nset 1 hp=(-3)')
    assert all(fight.send_line(f"say {note}")["ok"] for note in notes)
    result = cli("export", fight.path, "--format", "csv", *audience)
    texts = [row["text"] for row in parse_csv_rows(result) if row["text"]]
    assert [text.replace("'", "") for text in texts] == notes
    for separator in ",;\t":
        cells = [cell for row in csv.reader(result.stdout.splitlines(), delimiter=separator) for cell in row]
        assert {cell for cell in cells if re.match(r'[\s"\u200b]*[-=+@＝]', cell)} <= {"-3"}
    assert "-3" in [row["after"] for row in parse_csv_rows(result)]


def test_jsonl_needs_gm(cli, log):
    result = cli("export", log, "-o", "x.jsonl")
    assert result.exit_code == 2 and "--gm" in result.stderr and not os.path.exists("x.jsonl")


def test_a_jsonl_export_and_import_round_trip(cli, log):
    assert cli("export", log, "--gm", "-o", "x.jsonl").exit_code == 0
    assert cli("import", "copy.combatlog", "x.jsonl").exit_code == 0
    for query in ("receipt", "branches", "history"):
        assert cli(query, "copy.combatlog", "--json").stdout == cli(query, log, "--json").stdout


def test_the_schema_needs_no_log(cli):
    assert "Header" in json.loads(cli("export", "--schema").stdout)["$defs"]
    assert cli("export").exit_code == 2


@pytest.mark.parametrize("name", ["itself", "renamed.md", "link.md", "new.combatlog", "missing/x.md", "."])
def test_o_never_replaces_a_log(cli, log, tmp_path, name):
    (tmp_path / "renamed.md").write_bytes(log.read_bytes())
    (tmp_path / "link.md").symlink_to(log)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    result = cli("export", log, "-o", log if name == "itself" else name)
    assert result.exit_code == 2 and re.search("never overwritten|cannot be written", result.stderr)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_o_replaces_an_earlier_export_unless_it_fails(cli, log, tmp_path):
    (tmp_path / "x.csv").write_text("old")
    assert cli("export", "none.combatlog", "-o", "x.csv").exit_code == 2
    assert (tmp_path / "x.csv").read_text() == "old"
    cli("export", log, "-o", "x.csv")
    assert (tmp_path / "x.csv").read_bytes() == cli("export", log, "--format", "csv").stdout_bytes


@pytest.mark.parametrize("format", ["markdown", "csv"])
@pytest.mark.parametrize("audience", [(), ("--gm",)])
def test_an_empty_log_exports(cli, table, format, audience):
    result = cli("export", table("loghorizon").path, "--format", format, *audience)
    assert result.exit_code == 0 and result.stdout
