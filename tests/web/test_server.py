"""The live table's protocol, on loopback."""

import json
import socket
import subprocess
import sys
from contextlib import ExitStack
from itertools import count

import httpx2
import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from combatlog.ui.web.live import server as server_module
from combatlog.ui.web.live.connection import CLOSE_FULL, MAX_BURST, MAX_SEAT_PAGES

CAVE = "pc Aki 20 accuracy=2d6 power=1d6; foe Orc 211 evasion=7; foe Lurker 9 secret\nstart\nnote a plot"
ATTACK = {"type": "action", "unit": "1", "choice": "attack//", "targets": ["2"]}


class Client:
    """A page without a browser."""

    call_ids = count()

    def __init__(self, socket, resume_points=()):
        self.socket, self.received, self.controls = socket, [], {}
        socket.send(json.dumps({"type": "hello", "resume_points": resume_points}))
        self.receive_message()

    def receive_message(self):
        self.received.append(message := json.loads(self.socket.recv(60)))
        self.controls = message.get("controls") or self.controls
        return message

    def send_call(self, type, **fields):
        call_id = str(next(self.call_ids))
        self.socket.send(json.dumps({"type": "call", "id": call_id, "call": {"type": type, **fields}}))
        while (message := self.receive_message()).get("id") != call_id or message["type"] != "reply":
            pass
        del message["id"]
        return message

    def submit_request(self, request, **position):
        shown = {key: self.controls.get(key) for key in ("version", "branch")}
        return self.send_call("submit", request=request, **shown | position)


@pytest.fixture
def open_client():
    with ExitStack() as stack:

        def connect_to(link, resume_points=(), **options):
            options = {"origin": link.rsplit("/", 2)[0], "proxy": None, "close_timeout": 1, **options}
            return Client(stack.enter_context(connect(f"ws{link[4:]}socket", **options)), resume_points)

        yield connect_to


@pytest.fixture
def http():
    with httpx2.Client(trust_env=False, timeout=60) as client:
        yield client


@pytest.fixture
def cave(table, serve):
    fight = table("freeform", CAVE)
    return fight, serve(fight.path)


def test_a_typed_request_is_played_and_answered_with_its_line(cave, open_client):
    command = {"type": "hp", "does": "damage", "targets": ["aki"], "amount": {"total": 3}}
    reply = open_client(cave[1].gm).submit_request({"type": "record", "commands": [command]})
    assert reply["result"]["line"] == "damage Aki 3"
    assert cave[0].session.refresh()


@pytest.mark.parametrize(
    "request_",
    [
        {"type": "record", "commands": [{"type": "remove", "targets": ["nobody"]}]},
        {"type": "record", "commands": [{"type": "next"}], "text": "note harmless"},
        {"type": "record", "commands": []},
        {"type": "nonsense"},
        {"type": "sheets", "file": 99, "indexes": [0]},
        {"type": "unit", "side": "foe", "name": "Rat", "values": {"hp": "x"}},
        {"type": "unit", "side": "foe", "name": "Rat", "values": {"hp": "3"}, "copies": 10**6},
        {"type": "setting", "kind": "option", "name": "strict", "value": "perhaps"},
        ATTACK | {"unit": "aki", "targets": ["nobody"]},
        ATTACK | {"unit": "aki", "targets": ["orc"], "fields": {"hit": "twelve"}},
        ATTACK | {"mode": "amend", "number": 2, "choice": None},
        ATTACK | {"mode": "accept", "number": 7, "choice": None},
    ],
)
def test_an_invalid_request_is_refused_and_writes_nothing(cave, open_client, request_):
    assert "failed on this request" not in open_client(cave[1].gm).submit_request(request_)["error"]
    assert not cave[0].session.refresh()


@pytest.mark.parametrize("text", ["next", '{"type": "call"}', "x" * 100_000], ids=["no JSON", "no id", "too large"])
def test_an_invalid_message_closes_the_connection(cave, open_client, text):
    (client := open_client(cave[1].gm)).socket.send(text)
    with pytest.raises(ConnectionClosed):
        client.receive_message()


@pytest.mark.parametrize("line", ["load {}", "odds load {}", "insert #1 load {}", "amend #1 load {}", "update {}"])
def test_no_line_from_the_web_reads_a_file(cave, open_client, tmp_path, line):
    (sheet := tmp_path / "party.toml").write_text("anything")
    assert "cannot be loaded from here" in open_client(cave[1].gm).submit_request(line.format(sheet))["error"]


def test_of_two_next_from_one_state_one_is_taken_and_queries_are_still_answered(cave, open_client):
    first, second = open_client(cave[1].gm), open_client(cave[1].gm)
    stale_version = second.controls["version"]
    assert "result" in first.submit_request("next")
    assert "has changed" in second.submit_request("next", version=stale_version)["error"]
    assert second.submit_request("order", version=stale_version)["result"]["report"]
    assert "result" in second.submit_request("next")


def test_a_line_meant_for_one_branch_is_not_played_on_another(cave, open_client):
    gm = open_client(cave[1].gm)
    gm.submit_request("whatif flee")
    gm.submit_request("switch main")
    assert "has changed" in gm.submit_request("next", branch="flee")["error"]


def test_a_preview_writes_nothing_and_shows_no_dice_to_come(cave, open_client):
    gm = open_client(cave[1].gm)
    assert "20 → 17" in str(gm.send_call("preview", request="damage Aki 3"))
    assert "211" not in str(gm.send_call("preview", request="Aki attack Orc hit=12"))
    assert "211" not in str(
        gm.send_call("form", form=ATTACK | {"unit": "aki", "targets": ["orc"], "fields": {"hit": "12"}})
    )
    assert not cave[0].session.refresh()


def test_a_missing_roll_is_asked_for_and_can_be_answered(cave, open_client):
    gm = open_client(cave[1].gm)
    assert gm.submit_request("Orc attack Aki hit=9")["missing"]["field"] == "damage"
    assert "damage=[3,4]" in gm.submit_request("Orc attack Aki hit=9", answers=["3,4"])["result"]["line"]


def test_the_gm_rerolls_an_old_roll_with_a_reason(cave, open_client):
    (gm := open_client(cave[1].gm)).submit_request("Aki attack Orc hit=[1,1] damage=3")
    (choice,) = gm.send_call("choices", unit="", mode="react", number=4)["result"]
    form = {"type": "action", "unit": "", "choice": choice["key"], "mode": "react", "number": 4}
    reply = gm.submit_request(form | {"fields": {"reroll": "6 6", "reason": "cocked die"}})
    assert reply["result"]["line"] == "reroll #4 Aki hit=[6,6] cocked die"


def test_a_declaration_whose_target_has_left_is_still_listed_and_can_be_declined(cave, serve, open_client):
    fight, server = cave
    gm = open_client(server.gm)
    assert "result" in open_client(server.get_seat_link("aki")).submit_request(ATTACK)
    assert "result" in gm.submit_request("remove Orc")
    (declaration,) = open_client(serve(fight.path).gm).controls["declarations"]
    form = {"type": "action", "unit": "", "choice": None, "mode": "accept", "number": declaration["number"]}
    assert "no longer available" in gm.send_call("form", form=form)["error"]
    assert "failed on this request" not in gm.submit_request("accept Aki")["error"]
    assert "result" in gm.submit_request("decline Aki")


def test_a_void_reaction_does_not_hide_a_legal_one_of_the_same_unit(table, serve, open_client):
    fight = table("loghorizon", "pc Aki 20 at=c2; pc Bo 20 at=c2; pc Cy 20 at=c2; foe Orc 30 at=c2\nstart")
    fight.run_script("hit: Orc attack Aki hit=12 evade=3 damage=4 !\nBo cover Aki\namend #$hit target=Cy")
    assert "Bo: Cover → Cy" in [each["label"] for each in open_client(serve(fight.path).gm).controls["reactions"]]
    fight.run_script("Bo cover Cy")


def test_players_can_make_none_of_the_gms_calls(cave, open_client, http):
    fight, server = cave
    calls = [("submit", {"request": each}) for each in ("next", {"type": "undo"}, {"type": "sample", "name": "whole"})]
    calls += [("preview", {"request": "next"}), ("unit", {"unit": "orc"}), ("choices", {"unit": "2"})]
    calls += [("odds", {"form": ATTACK}), ("form", {"form": ATTACK | {"mode": "amend", "number": 3}})]
    calls += [("report", {"query": each}) for each in (["audit"], ["sheet", "Orc"], ["evidence", "1", "gm"])]
    calls += [("review", {"battle": 1}), *((name, {}) for name in ("links", "library", "menu", "simulate"))]
    for link in (server.spectator, server.get_seat_link("aki")):
        client = open_client(link)
        assert {client.send_call(name, **fields)["error"] for name, fields in calls} == {
            "Only the GM can send this request."
        }
        assert "Orc" in str(client.send_call("statistics"))
        assert http.post(f"{link}sheets", headers={"Origin": server.origin}).status_code == 404
        received = http.get(link).text + str(client.received)
        assert not any(secret in received for secret in ("Lurker", "a plot", "211", server.gm.split("/")[3], "cave"))
    assert "error" in open_client(server.spectator).submit_request(ATTACK)
    assert not fight.session.refresh()


@pytest.mark.parametrize("game", ["frontline", "loghorizon", "freeform"])
def test_a_seat_receives_the_same_bytes_with_and_without_secrets(table, serve, open_client, game):
    def record_seat(has_secrets):
        at, first = " at=c2" * (game == "loghorizon"), " first=pc" * (game == "frontline")
        lurker, orc = f"foe Lurker 9 secret{at}" * has_secrets, f"foe Orc {211 if has_secrets else 300}{at}"
        fight = table(game, f"pc Aki 20{at}; pc Bo 20{at}\n{lurker}\n{orc}\nstart{first}")
        server = serve(fight.path)
        gm, seat = open_client(server.gm), open_client(server.get_seat_link("aki"))
        choice = next(each["key"] for each in seat.controls["choices"] if each["selects"] == "units")
        form = ATTACK | {"choice": choice, "targets": ["3"]}
        for public_line, secret_line in [
            ("Orc attack Bo hit=12 evade=3 damage=4 !", "note hm"),
            ("say hello", "lose Lurker 2"),
        ]:
            for line in (public_line, *[secret_line] * has_secrets):
                assert "result" in gm.submit_request(line)
            assert seat.send_call("form", form=form)["result"]["units"].keys() == {"1", "2", "3"}
            assert "error" in seat.send_call("form", form=form | {"targets": ["4"]})
            assert "error" in seat.submit_request(form | {"targets": ["lurker"]})
            assert "result" in seat.submit_request(form)
            assert "result" in seat.submit_request({"type": "dispute", "action": 4, "claim": public_line})
            for query in (["sheet"], ["evidence", "4"], ["evidence", "9"]):
                seat.send_call("report", query=query)
        return seat.received

    assert record_seat(True) == record_seat(False)


def test_fifty_pages_get_every_open_update_and_no_sign_of_a_secret_one(cave, open_client):
    fight, server = cave
    pages, gm = [open_client(server.spectator) for _ in range(50)], open_client(server.gm)
    for index, secret in enumerate(["note more", "damage Lurker 2", "set Orc armor=4"], 2):
        fight.run_script(secret)
        assert gm.receive_message()["frames"][0]["typed"] == secret
        fight.run_script("damage Aki 1")
        gm.receive_message()
        assert {(each["start"], len(each["frames"])) for each in map(Client.receive_message, pages)} == {(index, 1)}


def test_a_reconnection_is_sent_only_the_frames_that_the_page_lacks(cave, open_client):
    server = cave[1]
    first = open_client(server.gm).received[0]
    resume_points = [(first["total"], first["checksum"])]
    (gm := open_client(server.gm)).submit_request("next")
    assert open_client(server.gm, resume_points).received[0]["start"] == 3
    gm.submit_request("amend #3 note another plot")
    assert open_client(server.gm, resume_points).received[0]["start"] == 0


def test_pages_past_the_limit_of_one_link_are_turned_away_and_others_still_connect(cave, open_client):
    for _ in range(MAX_SEAT_PAGES):
        open_client(cave[1].get_seat_link("aki"))
    with pytest.raises(ConnectionClosed) as closed:
        open_client(cave[1].get_seat_link("aki"))
    assert closed.value.rcvd.code == CLOSE_FULL
    assert open_client(cave[1].spectator).received[0]["total"] == 2


def test_a_players_page_is_rate_limited(cave, open_client, monkeypatch):
    monkeypatch.setattr("combatlog.ui.web.live.connection.MESSAGES_PER_SECOND", 0)
    client = open_client(cave[1].spectator)
    assert ["error" in client.send_call("statistics") for _ in range(MAX_BURST + 1)] == [False] * MAX_BURST + [True]


@pytest.mark.parametrize("path", ["/", "/socket", "//", "/" + "0" * 32 + "/", "/é/"])
def test_there_is_no_page_without_a_token(cave, http, path):
    assert http.get(cave[1].origin + path, follow_redirects=True).status_code == 404


@pytest.mark.parametrize("host", ["tavern.example", "127.0.0.1.example:8765", "[", "192.0.2.7:8765"])
def test_another_host_name_is_refused(cave, http, host):
    assert http.get(cave[1].gm, headers={"Host": host}).status_code == 400


@pytest.mark.parametrize("origin", ["http://tavern.example", "http://127.0.0.1:9", "null", None])
def test_a_socket_or_an_upload_must_come_from_the_tables_own_page(cave, open_client, http, origin):
    with pytest.raises(InvalidStatus):
        open_client(cave[1].gm, origin=origin)
    assert http.post(f"{cave[1].gm}sheets", headers={"Origin": origin} if origin else {}).status_code == 403


def test_a_public_url_is_allowed_as_host_and_origin_and_is_used_in_the_links(cave, serve, open_client, http):
    server = serve(cave[0].path, public_url="https://table.example")
    assert http.get(server.spectator, headers={"Host": "table.example"}).status_code == 200
    assert http.get(server.spectator, headers={"Host": "tavern.example"}).status_code == 400
    links = open_client(server.gm, origin="https://table.example").send_call("links")["result"]["links"]
    assert [(link["name"], link["url"][:22]) for link in links] == [
        (name, "https://table.example/") for name in ("Aki", "Spectators")
    ]


def test_the_gm_can_open_the_table_to_the_network_while_it_runs(cave, open_client, http, monkeypatch):
    monkeypatch.setattr(server_module, "list_network_addresses", lambda: ["::1"])  # a second loopback address
    links = open_client(cave[1].gm).send_call("links", opens_network=True)["result"]
    assert (links["is_private"], links["origin"][:12]) == (False, "http://[::1]")
    assert http.get(links["links"][0]["url"]).status_code == 200


def test_an_upload_that_is_no_sheet_or_too_large_is_refused_with_its_cause(cave, http):
    def upload_file(data):
        return http.post(f"{cave[1].gm}sheets?name=party.toml", content=data, headers={"Origin": cave[1].origin}).json()

    assert "party.toml is not valid TOML" in upload_file(b"[[pc")["error"]
    assert "limit" in upload_file(b" " * 5_000_001)["error"]


def test_serve_creates_a_log_only_when_it_is_given_the_game(cli, serve_process, tmp_path):
    refused = cli("serve", "new.combatlog", "--port", 0)
    assert (refused.exit_code, "--rules" in refused.stderr, list(tmp_path.iterdir())) == (2, True, [])
    assert serve_process(tmp_path / "new.combatlog", "--rules", "frontline").interrupt_server() == (0, b"")
    assert "not of freeform" in cli("serve", "new.combatlog", "--port", 0, "--rules", "freeform").stderr


@pytest.mark.parametrize(
    "url", ["table.example", "https://table.example/path", "ftp://table.example", "http://[", "http://a:b"]
)
def test_an_invalid_public_url_is_refused(cli, url):
    assert "--public-url" in cli("serve", "new.combatlog", "--public-url", url).stderr


def test_a_port_in_use_is_refused(table, cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        refused = cli("serve", table("freeform").path, "--port", taken.getsockname()[1])
    assert (refused.exit_code, "--port" in refused.stderr) == (2, True)


def test_serve_notices_a_damaged_record(table):
    fight = table("freeform", CAVE + "\nundo" + "\nnote more" * 40)
    fight.session.close()
    fight.path.write_bytes(fight.path.read_bytes().replace(b"a plot", b"a plan"))
    command = [sys.executable, "-m", "combatlog", "serve", fight.path, "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as server:
        message = server.stderr.readline()
        server.kill()
    assert b"Record 4 of the log is damaged" in message
