import json

import pytest

from tests.chat.factories import build_classic_html, make_2d6_roll, make_change

CHAT = [
    make_2d6_roll("Aki", 6, 5),
    make_2d6_roll("Keeper", 1, 2),
    make_change("Aki", "HP", 20, 14),
    make_2d6_roll("Aki", 3, 4),
    make_change("Aki", "HP", 14, 16),
    make_change("Aki", "SAN", 60, 55),
    make_change("Aki", "HP", 9, 0),  # edited unseen, from 16
]


@pytest.mark.parametrize("audience", [(), ("--players",)])
def test_a_chat_has_losses_with_no_attacker_and_luck_by_speaker(cli, tmp_path, audience):
    (tmp_path / "room.html").write_text(build_classic_html(CHAT), "utf-8")
    cli("import", "room.combatlog", "room.html")
    (battle,) = json.loads(cli("stats", "room.combatlog", "--json", *audience).stdout)["battles"]
    aki, keeper = battle["units"]
    assert [aki[key] for key in ("name", "taken", "regained", "dealt")] == ["Aki", 15, 2, 0]
    assert [(unit["name"], unit["luck"]["pips"]) for unit in (aki, keeper)] == [("Aki", 18), ("Keeper", 3)]
    curves = {curve["pool"]: [value for _, _, value in curve["points"]] for curve in aki["curves"]}
    assert curves == {"hp": [20, 14, 16, 9, 0], "san": [60, 55]}
    assert [wound["amount"] for wound in battle["falls"][0]["wounds"]] == [6, 9]
