"""What a seat and a spectator receive while a secret unit acts, from a table that the test serves on loopback."""

import pytest

from tests.projections.sheet_loading import load_sheets
from tests.projections.test_effects import build_foe
from tests.web.conftest import serve  # noqa: F401
from tests.web.test_server import ATTACK, open_client  # noqa: F401


@pytest.mark.parametrize("game", ["frontline", "loghorizon", "freeform"])
def test_no_page_receives_anything_of_an_active_secret_units_name_or_skills(table, serve, open_client, game):  # noqa: F811
    def record_pages(name, armour):
        fight = load_sheets(table(game), build_foe(name, name, secret=True))
        defence, first = "pdef" if game == "loghorizon" else "armor", " first=pc" * (game == "frontline")
        fight.run_script(f"set {name} {defence}={armour}; pc Aki 50; foe Orc 90\nstart{first}")
        server = serve(fight.path)
        gm, pages = (
            open_client(server.gm),
            [open_client(link) for link in (server.get_seat_link("aki"), server.spectator)],
        )
        form = ATTACK | {
            "choice": next(each["key"] for each in pages[0].controls["choices"] if each["selects"] == "units")
        }
        for line in (
            f"{name} use {name}Curse Aki +slow~start:{name} ! {name}",
            f"Aki attack {name} hit=[5,6] evade=3 damage=4 !",
            f"{name} use {name}Curse Orc !",
            "Orc attack Aki hit=12 evade=3 damage=5 !",
            f"{name} react {name}Ward Aki reduce=2 !",
            *["next"] * 3,
        ):
            assert "result" in gm.submit_request(line), line
            pages[0].send_call("form", form=form)
            for page in pages:
                for query in (["sheet"], *(["evidence", str(number)] for number in range(3, 7))):
                    page.send_call("report", query=query)
        return [page.received for page in pages]

    received = record_pages("Lurker", 1)
    assert "Someone unseen" in str(received[0]) and "Someone unseen" in str(received[1])
    assert "urker" not in str(received)
    assert received == record_pages("Shade", 3)
