"""A damaged file gives a clear error, never a traceback or a wrong state."""

from random import Random

import pytest

from combatlog.storage.sqlite import PAGE_SIZE
from tests.storage.logs import read_rows

COMMANDS = [
    *([name] for name in ("state", "order", "log", "audit", "stats", "branches", "history", "receipt", "verify")),
    ["state", "--at", "40", "--players"],
    ["why", "Aki", "hp"],
    ["export", "--format", "jsonl", "--gm"],
    ["export", "--format", "csv"],
    ["replay", "-o", "page.html"],
    ["do", "heal Aki 1"],
    ["do", "undo 3"],
    ["do", "insert #9 note forgotten"],
    ["salvage", "saved"],
    ["backup", "copy"],
]


def corrupt_bytes(data, random):
    offset = random.choice(
        [random.randrange(len(data)), random.randrange(0, len(data), PAGE_SIZE) + random.randrange(100)]
    )
    offset = random.choice([offset, offset, PAGE_SIZE - random.randrange(500)])  # the schema ends the first page
    size = random.choice([1, 1, 8, 500, 40_000])
    return random.choice([data[:offset], *[data[:offset] + random.randbytes(size) + data[offset + size :]] * 4])


@pytest.mark.parametrize("seed", range(8))
def test_no_command_gives_a_traceback_or_a_wrong_state_on_a_damaged_file(cli, campaign, seed):
    all_rows, state = read_rows(campaign), cli("state", campaign, "--json").stdout
    campaign.write_bytes(corrupt_bytes(campaign.read_bytes(), Random(seed)))
    result = cli("state", campaign, "--json")
    assert result.exit_code == 2 or result.stdout == state
    assert cli("verify", campaign).exit_code or read_rows(campaign) == all_rows
    for name, *arguments in COMMANDS:
        assert cli(name, campaign, *arguments).exit_code in (0, 1, 2)
