import json
import subprocess
import sys
from pathlib import Path

from combatlog.engine.registry import load_ruleset

ROOT = Path(__file__).parents[2]
RULE_IDS = {*load_ruleset(game).book for game in ("frontline", "loghorizon", "freeform")}
# freeform has no breaches. A violation of the others is reported as `extra-damage` or `turn-order`, or cannot occur.
NEVER_BREACHED = ("freeform.", "loghorizon.extra-turn", "loghorizon.identified", "loghorizon.weakness")


def measure_rule_coverage(*arguments):
    command = [sys.executable, "-m", "pytest", "-q", "-p", "tests.rules.rule_coverage", *arguments]
    output = subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8").stdout
    return {key: set(rule_ids) for key, rule_ids in json.loads(output.splitlines()[-1]).items()}


def test_each_rule_has_a_passing_test_and_is_breached_in_one():
    paths = [path for path in ROOT.glob("tests/*/test_*.py") if "pytest.mark.rule\n" in path.read_text("utf-8")]
    coverage = measure_rule_coverage(*paths)
    untested = [rule for rule in RULE_IDS if not {rule, "." + rule.partition(".")[2]} & coverage["marked"]]
    assert untested == []
    assert [rule for rule in RULE_IDS - coverage["breached"] if not rule.startswith(NEVER_BREACHED)] == []


def test_a_test_that_does_not_run_covers_no_rule():
    coverage = measure_rule_coverage("tests/rules/test_frontline_rows.py", "-k", "melee")
    assert "frontline.melee-reach" in coverage["marked"] & coverage["breached"]
    assert "frontline.front-collapse" not in coverage["marked"] | coverage["breached"]
