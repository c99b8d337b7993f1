"""What playouts may and may not do, on the sample sheets."""

from collections import Counter
from itertools import product
from pathlib import Path

import pytest

from combatlog import workers
from combatlog.engine.validator import validate_action
from combatlog.model.actions import Action
from combatlog.model.commands import Next
from combatlog.model.events import Declared, Reacted
from combatlog.model.formula_parser import parse_formula
from combatlog.progress import progress_listener
from combatlog.simulation import batches
from combatlog.simulation.dice import PlayoutDice
from combatlog.simulation.playout import Playout
from combatlog.simulation.policy import GreedyPolicy
from combatlog.simulation.state_graph import StateGraph
from combatlog.simulation.tactics import plan_tactics

SAMPLES = Path(__file__).parents[2] / "samples"
DUEL = "pc Aki 12 accuracy=1d20+3 ac=14 power=1d8; foe Orc 14 accuracy=1d20+4 ac=12 power=1d6+1; start"


class RecordingPlayout(Playout):
    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.history = []

    def advance_battle(self, battle, events):
        self.history.append((self.battle, Action(1, "", (Next(),), tuple(events))))
        super().advance_battle(battle, events)


def record_playouts(fight, playout_count=15, *, is_cached=True):
    """Return each action of the playouts, with the state before it."""
    rules, battle, history = fight.session.rules, fight.battle, []
    policy = GreedyPolicy(rules, plan_tactics(rules, battle))
    state = StateGraph().find_state(battle) if is_cached else None
    for index in range(playout_count):
        policy.play_to_end(playout := RecordingPlayout(rules, battle, str(index), state))
        assert playout.is_decided
        history += playout.history
    return history


def start_sample_fight(table, name):
    fight = table("freeform" if name == "d20" else name)
    fight.session.load_directory = str(SAMPLES)
    for line in (SAMPLES / f"{name}.fight").read_text("utf-8").splitlines():
        if line.strip() and not line.startswith("//") and not fight.battle.round:
            fight.session.execute_line(line)
    return fight


def list_declarations(fight):
    events = (event for _, action in record_playouts(fight) for event in action.events)
    return {(event.unit, event.skill or event.verb) for event in events if type(event) in (Declared, Reacted)}


def load_sheets(table, tmp_path, game, sheets):
    (tmp_path / "sheets.toml").write_text(sheets, "utf-8")
    return table(game, f'load "{tmp_path / "sheets.toml"}"')


@pytest.mark.parametrize("name", ["frontline", "loghorizon", "d20"])
def test_a_playout_of_a_sample_fight_breaches_no_rule(table, name):
    fight = start_sample_fight(table, name)
    history = record_playouts(fight)
    assert any(getattr(event, "skill", "") for _, action in history for event in action.events)
    findings = [
        finding for before, action in history for finding in validate_action(fight.session.rules, before, action)[0]
    ]
    assert [finding for finding in findings if finding.verdict == "breach"] == []


@pytest.mark.parametrize("name", ["frontline", "loghorizon", "d20"])
def test_the_cache_of_states_changes_no_event_of_a_playout(table, name):
    fight = start_sample_fight(table, name)
    assert record_playouts(fight) == record_playouts(fight, is_cached=False)


WOUNDED_SHEETS = """
[pc.Aki]
hp = 40
strength = 3
agility = 3
intellect = 1
spirit = 1
power = "1d3"
skill = [{name = "Last Stand", check = "sheet", damage = "2d6", requires = "{hp} <= 25"}]

[foe.Ogre]
hp = 30
strength = 4
agility = 2
intellect = 1
spirit = 1
power = "1d6"
"""


def test_a_requirement_on_hp_is_decided_in_each_playout(table, tmp_path):
    fight = load_sheets(table, tmp_path, "frontline", WOUNDED_SHEETS)
    history = record_playouts(fight)
    uses = {
        (event.skill, before.units["aki"].hp <= 25)
        for before, action in history
        for event in action.events
        if type(event) is Declared and event.unit == "aki"
    }
    assert uses == {("", False), ("Last Stand", True)}
    assert history == record_playouts(fight, is_cached=False)


def test_the_dice_of_a_playout_are_uniform_and_independent():
    formula, counts = parse_formula("2d6"), Counter()
    for index in range(12_960):
        dice = PlayoutDice(f"0 {index}\n1\naki")
        hit, evade = (dice.roll_faces(None, "aki", purpose, formula, None)[0] for purpose in ("hit", "evade"))
        counts[hit + evade] += 1
    chi_square = sum((counts[faces] - 10) ** 2 / 10 for faces in product(range(1, 7), repeat=4))
    assert 1143 < chi_square < 1458  # the 0.1% and 99.9% points for 1,295 degrees of freedom


ROW_SHEETS = """
[pc.Aki]
hp = 20
strength = 6
agility = 1
intellect = 1
spirit = 1
power = "1d3"
at = "back"
skill = [{name = "Cleave", kind = "melee", check = "sheet", damage = "2d6+3"}, {name = "Taunt", manual = "Foes jeer."}]

[pc.Mei]
hp = 14
mp = 3
strength = 1
agility = 2
intellect = 2
spirit = 2
power = "1d6"
skill = [{name = "Mend", heal = "1d6", cost = 1}, {name = "Ward", timing = "before-damage", reduce = 2, cost = 1}]

[foe.Ogre]
hp = 50
strength = 5
agility = 2
intellect = 1
spirit = 1
power = "2d6+2"
"""


def test_the_policy_moves_heals_rescues_and_reacts(table, tmp_path):
    declarations = list_declarations(load_sheets(table, tmp_path, "frontline", ROW_SHEETS))
    assert {("aki", "move"), ("aki", "Cleave"), ("mei", "Mend"), ("mei", "Ward"), ("aki", "rescue")} <= declarations


def test_a_skill_that_no_playout_uses_is_named(table, tmp_path):
    assert load_sheets(table, tmp_path, "frontline", ROW_SHEETS).run_query("simulate 20")["unmodelled"] == ["Taunt"]


def test_units_on_a_map_close_the_distance_before_they_attack(table):
    sheet = "speed=2 range=1 accuracy=2d6+4 evasion=2d6 attack=9"
    fight = table("loghorizon", f"pc Aki 20 at=a1 {sheet}; foe Orc 20 at=h8 {sheet}; start")
    assert {("aki", "move"), ("orc", "move"), ("aki", "attack")} <= list_declarations(fight)


def test_a_side_in_the_safe_area_has_lost(table):
    sheet = "strength=1 agility=1 intellect=1 spirit=1 power=1d6"
    result = table("frontline", f"pc Aki 9 {sheet}; foe Orc 9 {sheet}; start first=foe; Orc move safe").run_query(
        "simulate"
    )
    assert (result["win"], result["attacks"]) == (1, 0)


SPECIAL_SHEETS = """
[pc.Aki]
hp = 20
power = "1"
ac = 5
accuracy = "1d20"

[foe.Spore]
hp = 5
ac = 5
accuracy = "1d20"
skill = [{name = "Choke", check = true, effects = [{status = "+poisoned"}]}]

[foe.Idol]
hp = 5
ac = 5
skill = [{name = "Omen", manual = "Describe a vision."}]

[foe.Bloom]
hp = 5
ac = 5
skill = [{name = "Sap", effects = [{damage = "1"}, {heal = "1", selection = {count = 1, where = {is = "ally"}}}]}]
"""


def test_a_foe_with_main_skills_needs_no_basic_attack_and_no_typed_secondary_target(table, tmp_path):
    fight = load_sheets(table, tmp_path, "freeform", SPECIAL_SHEETS)
    assert list_declarations(fight) == {("aki", "attack"), ("spore", "Choke"), ("bloom", "Sap")}
    result = fight.run_query("simulate 5")
    assert (result["non_attackers"], result["unmodelled"]) == (["Idol"], ["Omen"])


ENDLESS_SHEETS = """
[pc.Aki]
hp = 9
power = "1"

[[pc.Aki.skill]]
name = "Tireless"
timing = "constant"
passive = {triggers = [{event = "turn-end", operations = [{does = "unacted", to = "self"}]}]}

[foe.Orc]
hp = 9
power = "1"
armor = 5
"""


def test_a_round_that_cannot_end_is_capped(table, tmp_path):
    result = load_sheets(table, tmp_path, "freeform", ENDLESS_SHEETS).run_script("start").run_query("simulate 3")
    assert (result["win"], result["undecided"], result["rounds"]) == (0, 1, 1)


def test_a_fight_that_cannot_end_is_capped(table):
    result = table("freeform", "pc Aki 9 power=1 armor=5; foe Orc 9 power=1 armor=5; start").run_query("simulate 3")
    assert (result["win"], result["undecided"], result["rounds"]) == (0, 1, 51)


@pytest.mark.parametrize(
    ("game", "script", "expected"),
    [
        ("freeform", "pc Aki 9 power=1d6; foe Orc 9", "Orc cannot roll damage, because its sheet lacks power."),
        ("frontline", "pc Aki 9 agility=1 power=3; foe Orc 9", "Aki cannot roll hit, because its sheet lacks"),
        (
            "loghorizon",
            "pc Aki 9 accuracy=2d6 attack=1; foe Orc 9",
            "Orc cannot roll evade, because its sheet lacks evasion.",
        ),
    ],
)
def test_a_sheet_that_cannot_roll_is_refused_with_the_missing_value(table, game, script, expected):
    assert expected in table(game, script).send_line("simulate")["error"]


def test_a_simulation_writes_nothing_and_does_not_depend_on_the_dice_of_the_log(cli):
    outputs = []
    for log in ("a.combatlog", "b.combatlog"):  # each has its own secret
        cli("new", log, "--rules", "freeform")
        cli("do", log, DUEL)
        receipt = cli("receipt", log).stdout
        outputs.append(cli("simulate", log, "--playouts", 60, "--json").stdout)
        assert cli("receipt", log).stdout == receipt
    assert outputs[0] == outputs[1] != cli("simulate", "a.combatlog", "--playouts", 60, "--seed", 1, "--json").stdout


@pytest.mark.parametrize("can_fork", [workers.can_fork, lambda: False], ids=["default", "spawn"])
def test_the_result_does_not_depend_on_the_number_of_processes(table, monkeypatch, can_fork):
    monkeypatch.setattr(workers, "can_fork", can_fork)
    fight = table("freeform", DUEL)
    monkeypatch.setattr(batches, "WORKER_START_SECONDS", float("inf"))
    alone = fight.run_query("simulate 200")
    monkeypatch.setattr(batches, "WORKER_START_SECONDS", 0)
    monkeypatch.setattr(batches, "BATCH_SECONDS", 0.002)
    assert fight.run_query("simulate 200") == alone


def test_a_progress_listener_can_cancel_a_simulation(table):
    def cancel(label, done, total):
        raise KeyboardInterrupt((done, total))

    fight = table("freeform", DUEL)
    with progress_listener.set(cancel), pytest.raises(KeyboardInterrupt, match="100000"):
        fight.run_query("simulate 100000")


@pytest.mark.parametrize("name", ["simulate", "review"])
def test_players_cannot_ask_for_a_win_chance(cli, name):
    cli("new", "a.combatlog", "--rules", "freeform")
    cli("do", "a.combatlog", DUEL)
    assert cli(name, "a.combatlog", "--playouts", 5).exit_code == 0
    assert cli(name, "a.combatlog", "--players").exit_code == 2
