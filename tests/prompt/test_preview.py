from pathlib import Path

import pytest

from combatlog.presentation.preview import render_preview
from combatlog.presentation.text.lines import render_lines
from combatlog.ui.prompt.controller import PromptController

SAMPLES = Path(__file__).parents[2] / "samples"


def get_preview_text(table, line):
    return render_lines([render_preview(table.session, line)]).strip()


def test_the_preview_names_the_units_and_writes_nothing(fight, open_prompt):
    version = fight.session.view.timeline.version
    assert (
        open_prompt(fight).send_keys("1>12 12/8 9").rows[-2] == "→ Aki hits Goblin2 (12 vs 8): 9 − 1 armour = 8, 10 → 2"
    )
    fight.reopen_log()
    assert fight.session.view.timeline.version == version


@pytest.mark.parametrize("line", ["1>11 2d6/7 2d6", "1>11 2d6/0", "1>11 2d6/99", "1>11 12/8 1d6"])
def test_the_preview_gives_no_sign_of_dice_that_are_yet_to_be_rolled(fight, line):
    assert get_preview_text(fight, line) == "→ Aki › attack › Goblin1 (dice to come)"


@pytest.mark.parametrize("line", ["roll 1d100", "amend #4 11-1d100", "insert #4 11-1d100"])
def test_the_preview_of_a_roll_or_a_correction_hides_new_dice(fight, line):
    fight.run_script("11-3")
    assert get_preview_text(fight, line) == "→ (dice to come)"


def test_a_skill_on_several_targets_is_previewed_by_how_it_leaves_each(fight):
    assert get_preview_text(fight, "1 use Sweep 11,12 12/8,9 5 +burn").endswith("Goblin1 HP 10 → 6; Goblin2 HP 10 → 6")


def test_the_preview_shows_a_breach(fight):
    fight.run_script("next")
    assert get_preview_text(fight, "11>2 12/8 3").startswith("→ breach: Mei is in the back row")


@pytest.mark.parametrize("line", ["load a.toml", "読込 a.toml", "1+1;load a.toml", "amend #1 load a.toml"])
def test_no_file_is_read_before_enter(fight, line, monkeypatch):
    monkeypatch.setattr("builtins.open", pytest.fail)
    assert get_preview_text(fight, line) == "Add the units of a sheet file."


@pytest.mark.parametrize("game", ["frontline", "loghorizon"])
def test_every_prefix_of_a_sample_line_can_be_previewed(table, game):
    fight, reference = table(game), table(game)
    fight.session.load_directory = reference.session.load_directory = str(SAMPLES)
    controller = PromptController(fight.session)
    for line in (SAMPLES / f"{game}.fight").read_text().splitlines():
        for end in range(1, len(line), 3):
            controller.format_status_line(line[:end])
        assert controller.submit_line(line), line
        assert len(controller.draw_screen(80, 21)) == 21
        if line and not line.startswith("//"):
            reference.session.execute_line(line)
    assert fight.battle == reference.battle
