import pytest

SHEET = "accuracy=1d20 ac=11 power=1d10"
OPENING = f"pc Aki 20 initiative=2 {SHEET}\nfoe Orc 20 initiative=1 {SHEET}\nstart\n"


def review_script(table, script, arguments="200"):
    return table("freeform", OPENING + script).run_query(f"review {arguments}")


def test_the_curve_runs_from_the_last_set_up_action_to_the_decision(table):
    curve = review_script(table, "Aki attack Orc hit=15 damage=20\nend")["curve"]
    assert [point["action"] for point in curve] == [2, 3, 4]
    assert 0.4 < curve[0]["win"] < 0.7 and curve[-1]["win"] == 1


def test_an_action_that_changes_nothing_shows_no_swing(table):
    review = review_script(table, "note rain\nroll 1d6 weather")
    assert len({point["win"] for point in review["curve"]}) == 1 and review["turning_points"] == []


def test_the_unused_skills_of_reinforcements_are_named(table, tmp_path):
    (tmp_path / "idol.toml").write_text('[foe.Idol]\nhp = 5\nac = 5\nskill = [{name = "Omen", manual = "A vision."}]')
    review = review_script(table, f'load "{tmp_path / "idol.toml"}"', "5")
    assert (review["non_attackers"], review["unmodelled"]) == (["Idol"], ["Omen"])


def test_a_review_of_an_empty_log_asks_for_units(table):
    assert "at least one PC and one foe" in table("freeform").send_line("review")["error"]


def test_a_good_roll_on_the_expected_action_is_luck(table):
    (point,) = review_script(table, "Aki attack Orc hit=[20] damage=[10]")["turning_points"]
    assert (point["action"], point["choice"]) == (4, 0) and point["luck"] == point["swing"] > 0.1


def test_a_loss_without_dice_is_choice(table):
    (point,) = review_script(table, "set Aki hp=3")["turning_points"]
    assert point["luck"] == 0 and point["choice"] == point["swing"] < -0.1


def test_an_attack_on_oneself_is_split_into_a_bad_choice_and_its_dice(table):
    (point,) = review_script(table, "Aki use Slip Aki lose=2d8")["turning_points"]
    assert point["choice"] < -0.2 and point["luck"] + point["choice"] == pytest.approx(point["swing"])


def test_an_earlier_battle_is_reviewed_by_its_number(table):
    script = f"lose Orc 20\nend\nfoe Troll 90 {SHEET}\nstart"
    assert review_script(table, script, "20 battle=1")["curve"][-1]["win"] == 1
    assert review_script(table, script, "20")["curve"][-1]["win"] == 0
    assert "no battle 3" in table("freeform", OPENING + script).send_line("review battle=3")["error"]


def test_the_terminal_draws_the_curve_and_says_how_to_try_another_line(table):
    text = table("freeform", OPENING + "Aki attack Orc hit=[20] damage=[10]").render_line("review 100")
    assert "100% │" in text and "whatif NAME #3" in text and "simple policy" in text
