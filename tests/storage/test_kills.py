"""A few rounds of `python -m benchmarks.crash_recovery`, which makes the checks."""

import shutil

import pytest

from benchmarks.crash_recovery import SCENARIOS, CrashTrial
from combatlog.application.session import Session
from tests.storage.logs import crash_during_write, get_action_texts, verify_log


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_a_kill_loses_no_answered_line_and_leaves_none_half_written(tmp_path, scenario):
    trial = CrashTrial(tmp_path)
    for _ in range(30):  # an import may finish before its kill
        scenario(trial)
        if trial.counts["killed"] == 2:
            break
    assert trial.counts["killed"] == 2


def test_an_interrupted_write_is_rolled_back(campaign, tmp_path):
    expected = get_action_texts(campaign)
    crash_during_write(campaign)
    assert not verify_log(shutil.copy(campaign, tmp_path / "without its journal")).intact
    assert get_action_texts(campaign) == expected


def test_a_new_log_ignores_the_journal_of_a_deleted_log_of_that_name(campaign):
    crash_during_write(campaign)
    campaign.unlink()
    Session.create(campaign, "freeform").close()
    assert verify_log(campaign).intact and get_action_texts(campaign) == []
