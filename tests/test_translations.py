"""Japanese and Korean: every message is translated, and the log is the same in all."""

import ast
import re
import shutil
from functools import cache
from pathlib import Path
from string import Formatter

import pytest
from babel.messages.extract import extract_from_file
from babel.messages.pofile import read_po

from combatlog.i18n import LANGUAGES, language
from combatlog.storage.integrity import RecordReader

ROOT = Path(__file__).parent.parent
MARKER_NAMES = ("tr", "trn", "N_", "Message")
in_both = pytest.mark.parametrize("code", ["ja", "ko"])


@cache
def extract_messages():
    """Return each English message id with the location of one use."""
    locations = {}
    for path in (*ROOT.glob("combatlog/**/*.py"), *ROOT.glob("projections/**/*.py")):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Call) and ast.unparse(node.func) in MARKER_NAMES and node.args:
                for literal in extract_literals(node.args[0]):
                    locations[literal] = f"{path.relative_to(ROOT)}:{node.lineno}"
    for pattern, extractor in (("**/*.js", "javascript"), ("*.html", "jinja2.ext:babel_extract")):
        for path in (ROOT / "combatlog/ui/web").glob(pattern):
            for line_number, text, *_ in extract_from_file(extractor, path, keywords={"tr": None, "N_": None}):
                locations[text] = f"{path.relative_to(ROOT)}:{line_number}"
    captions = re.findall(r"^// (.*)", (ROOT / "combatlog/ui/demo.fight").read_text("utf-8"), re.MULTILINE)
    return locations | dict.fromkeys(captions, "combatlog/ui/demo.fight")


def extract_literals(node):
    if isinstance(node, ast.IfExp):
        return extract_literals(node.body) + extract_literals(node.orelse)
    if isinstance(node, ast.JoinedStr):  # an f-string is formatted before the lookup, so it is reported as missing
        return [ast.unparse(node)]
    return [node.value] if isinstance(node, ast.Constant) else []


@cache
def read_entries(code):
    """Return (message id, general English form, translation) for each entry of a language's catalogue."""
    entries = []
    with (ROOT / "combatlog/locale" / code / "combatlog.po").open("rb") as file:
        for message in read_po(file, abort_invalid=True):
            if message.pluralizable:
                entries.append((*message.id, message.string[0]))
            elif message.id:
                entries.append((message.id, message.id, message.string))
    return entries


def parse_fields(text):
    return {(name, spec, conversion) for _, name, spec, conversion in Formatter().parse(text) if name is not None}


@in_both
def test_every_message_has_a_translation(code):
    translated = {message_id for message_id, _, translation in read_entries(code) if translation.strip()}
    assert [f"{location}: {text}" for text, location in extract_messages().items() if text not in translated] == []


@in_both
def test_a_translation_has_the_fields_of_its_message(code):
    entries = read_entries(code)
    assert [text for _, text, translation in entries if parse_fields(text) != parse_fields(translation)] == []


@in_both
def test_a_catalogue_holds_no_message_that_the_code_has_dropped(code):
    assert [message_id for message_id, _, _ in read_entries(code) if message_id not in extract_messages()] == []


@pytest.fixture
def log(cli):
    cli("new", "cave.combatlog", "--rules", "frontline")
    cli("do", "cave.combatlog", "pc Aki 20; foe Orc 9; start first=pc")
    return "cave.combatlog"


@pytest.mark.parametrize(
    ("environment", "options", "heading"),
    [
        ({"LANG": "ja_JP.UTF-8"}, "", "ラウンド1"),
        ({"LANG": "ko_KR.UTF-8"}, "", "1라운드"),
        ({"LANG": "fr_FR.UTF-8"}, "", "Round 1"),
        ({"LANG": "kok_IN"}, "", "Round 1"),
        ({"LANG": "ja_JP.UTF-8", "LC_MESSAGES": "ko_KR.UTF-8"}, "", "1라운드"),
        ({"LC_MESSAGES": "ko_KR.UTF-8", "LC_ALL": "ja_JP.UTF-8"}, "", "ラウンド1"),
        ({"LANG": "ja_JP.UTF-8"}, "--lang ko", "1라운드"),
        ({"LANG": "ko_KR.UTF-8"}, "--lang en", "Round 1"),
    ],
)
def test_output_follows_the_option_and_then_the_locale(cli, log, monkeypatch, environment, options, heading):
    for name in ("LC_ALL", "LC_MESSAGES", "LANG"):
        monkeypatch.setenv(name, environment.get(name, ""))
    assert cli("state", log, *options.split()).stdout.startswith(heading)


@in_both
def test_json_keeps_its_english_names_in_every_language(cli, log, code):
    assert cli("state", log, "--json", "--lang", code).stdout == cli("state", log, "--json").stdout


@pytest.mark.parametrize(("code", "script"), [("ja", "[ぁ-ん]"), ("ko", "[가-힣]")])
def test_a_finding_is_worded_for_its_reader_and_not_for_whoever_played(cli, log, code, script):
    assert re.search(script, cli("do", log, "Orc attack Aki 9/5 3", "--lang", code).stdout.splitlines()[-1])
    assert re.search(script, cli("rules", "frontline.team-turn", "--lang", code).stdout)
    assert "Orc acts in the other team's turn." in cli("audit", log).stdout


FIGHTS = {
    "frontline": (ROOT / "combatlog/ui/demo.fight").read_text("utf-8"),
    "loghorizon": """
        pc Aki 30 initiative=5 accuracy=2d6+9 attack=4; pc Bo 25; foe Orc 40 evasion=3 multiplier=2
        start
        Orc attack Aki 12/8 3d6 +decay:3
        Bo cover Aki
        Aki attack Orc
        reroll the die fell
        Aki move c4 ! a ruling
        undo
        note a rest
        end
    """,
}


@pytest.mark.parametrize("game", FIGHTS)
def test_the_stored_log_does_not_depend_on_the_language(cli, tmp_path, game):
    cli("new", "empty.combatlog", "--rules", game)  # its copies share the secret, and so the dice
    steps = {}
    for code in LANGUAGES:
        log = shutil.copy(tmp_path / "empty.combatlog", tmp_path / f"{code}.combatlog")
        played = cli("play", log, "--lang", code, input=FIGHTS[game])
        assert not played.stderr
        steps[code] = [link.record.step for link in RecordReader(str(log))]
    assert len(steps["en"]) > 10
    assert steps["ja"] == steps["en"] == steps["ko"]


@pytest.mark.parametrize(
    ("code", "games"), [("ja", ("frontline", "loghorizon")), ("ko", ("loghorizon", "frontline"))], ids=["ja", "ko"]
)
def test_the_quick_start_plays_as_written_and_is_answered_without_english(table, code, games):
    language.set(code)
    page = (ROOT / f"docs/quickstart.{code}.md").read_text("utf-8")
    scripts = [re.findall(r"(?m)^\| `(.+?)` \|", section) for section in page.split("\n## ")]
    said = ""
    for game, lines in zip(games, filter(None, scripts), strict=True):
        fight = table(game)
        said += "".join(map(fight.render_line, lines))
        assert "breach" not in [finding["verdict"] for finding in fight.run_query("audit")["findings"]]
    assert re.search(r"```text\n(.+)\n", page)[1] in said
    assert not re.findall("[a-z]{2,}", re.sub(rf"({'|'.join(games)})\.[a-z-]+|main", "", said))
