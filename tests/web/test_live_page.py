"""The live pages under slow, repeated and broken connections, and the line box."""

import json

import pytest
from playwright.sync_api import expect

from tests.web.pages import (
    MARKUP,
    PHONE,
    choose_action,
    expect_current_action,
    expect_live,
    get_card,
    play_action,
    press_button,
    send_line,
)  # fmt: skip

CAVE = "pc Aki 20 accuracy=2d6 power=1d6; pc Bo 20; foe Orc 30 evasion=7\nstart\ndamage Aki 1"


class SocketProxy:
    """Sits between a page and the server. A message for which `should_hold` is true waits in `held`."""

    def __init__(self, should_hold=lambda message: False):
        self.should_hold, self.held, self.received, self.connection_count = should_hold, [], [], 0
        self.rewrite_call = lambda text: [text]

    def attach_to(self, page):
        page.route_web_socket("**/socket", self._connect_route)

    def _connect_route(self, route):
        self.route, server = route, route.connect_to_server()
        self.connection_count += 1

        def forward_to_page(text):
            self.received.append(message := json.loads(text))
            self.held.append(text) if self.should_hold(message) else route.send(text)

        route.on_message(lambda text: [server.send(each) for each in self.rewrite_call(text)])
        server.on_message(forward_to_page)

    def release_messages(self):
        self.should_hold = lambda message: False
        while self.held:
            self.route.send(self.held.pop(0))


def is_reply(message):
    return message["type"] == "reply"


def count_actions(fight):
    fight.session.refresh()
    return len(fight.session.view.get_actions())


@pytest.fixture
def cave(table, serve):
    fight = table("freeform", CAVE)
    return fight, serve(fight.path)


def test_the_players_page_follows_the_gms_page_and_the_terminal(cave, open_page):
    fight, server = cave
    gm, players = expect_live(open_page(server.gm)), open_page(server.spectator)
    gm.locator("#line").fill("1-7")
    expect(gm.locator("#line-preview")).to_contain_text("19 → 12")
    send_line(gm, f'foe "{MARKUP}" 30; foe Lurker 9 secret', "Lurker")
    send_line(gm, "damage Nobody 3", "Nobody")
    expect(gm.locator("#line")).to_have_value("damage Nobody 3")
    fight.session.refresh()
    fight.run_script("damage Aki 4")
    expect(get_card(players, "Aki")).to_contain_text("15/20")
    expect(players.locator(".card .name")).to_have_text(["Aki", "Bo", "Orc", MARKUP])
    press_button(players, "Review")
    expect(players.locator(".curves .ends").first).to_have_text("20 → 15")


def test_a_reply_that_arrives_after_a_newer_update_does_not_make_the_page_stale(cave, open_page):
    fight, server = cave
    gm = expect_live(open_page(server.gm, prepare=(proxy := SocketProxy(is_reply)).attach_to))
    press_button(gm, "Next: Bo's turn")
    expect_current_action(gm, 4)
    fight.session.refresh()
    fight.run_script("damage Bo 2")
    expect(get_card(gm, "Bo")).to_contain_text("18/20")
    proxy.release_messages()
    expect(gm.locator("#reply")).to_have_text("next")
    send_line(gm, "damage Bo 3", "damage Bo 3")
    expect(get_card(gm, "Bo")).to_contain_text("15/20")


def test_ten_tabs_of_one_browser_all_follow_and_play(cave, open_page):
    tabs = [open_page(cave[1].gm)]
    tabs += [open_page(cave[1].gm, context=tabs[0].context) for _ in range(9)]
    for hp, tab in zip(range(20, 10, -1), tabs, strict=True):
        expect(get_card(tab, "Bo")).to_contain_text(f"{hp}/20")
        send_line(tab, "lose Bo 1", "lose Bo 1")
    expect(get_card(tabs[0], "Bo")).to_contain_text("10/20")


def test_a_request_that_is_sent_twice_is_applied_once(cave, open_page):
    fight, server = cave
    (proxy := SocketProxy()).rewrite_call = lambda text: [text, text] if '"submit"' in text else [text]
    gm = expect_live(open_page(server.gm, prepare=proxy.attach_to))
    play_action(gm, "Attack", "Orc")
    send_line(gm, "order", "order")
    assert count_actions(fight) == 4
    assert [each for each in proxy.received if "error" in each] == []


def test_a_dead_connection_is_noticed_and_its_pending_line_is_applied_once(cave, open_page):
    fight, server = cave
    proxy = SocketProxy()
    gm = expect_live(open_page(server.gm, prepare=lambda page: (page.clock.install(), proxy.attach_to(page))))
    proxy.should_hold = lambda message: True
    gm.locator("#line").fill("lose Bo 5")
    gm.keyboard.press("Enter")
    expect(gm.locator("#reply.pending")).to_contain_text("lose Bo 5")
    gm.clock.run_for(16_000)
    expect(gm.locator("#connection")).to_have_text("Reconnecting…")
    expect(gm.locator("#reply")).to_contain_text("did not answer")
    expect(gm.locator("#line")).to_have_value("lose Bo 5")
    proxy.should_hold, proxy.received = lambda message: False, []
    proxy.route.close()
    expect_live(gm)
    assert min(each["start"] for each in proxy.received if each["type"] == "update") == 3  # only the new frame
    gm.keyboard.press("Enter")
    expect(gm.locator("#reply:not(.pending, .refused)")).to_have_text("lose Bo 5")
    expect(get_card(gm, "Bo")).to_contain_text("15/20")
    assert count_actions(fight) == 4


def test_lines_wait_behind_a_refused_line(cave, open_page):
    fight, server = cave
    gm = expect_live(open_page(server.gm, prepare=(proxy := SocketProxy(is_reply)).attach_to))
    for line in ("damage Nobody 3", "."):
        gm.locator("#line").fill(line)
        gm.keyboard.press("Enter")
    proxy.release_messages()
    expect(gm.locator("#line")).to_have_value("damage Nobody 3\n.")
    expect(gm.locator("#reply.refused")).to_contain_text("Nobody")
    assert count_actions(fight) == 3


def test_pasted_lines_are_played_one_by_one(cave, open_page):
    gm, players = expect_live(open_page(cave[1].gm)), open_page(cave[1].spectator)
    gm.locator("#line").focus()
    gm.keyboard.insert_text("say Run // a comment\r\nfoe Vampire 88 secret\r\n\r\nnote a plot\r\nlose Bo 1")
    gm.keyboard.press("Enter")
    expect(get_card(players, "Bo")).to_contain_text("19/20")
    expect(gm.locator("#log .entry")).to_have_count(7)
    assert not any(secret in players.locator("main").inner_text() for secret in ("Vampire", "plot"))


def test_typing_after_a_click_goes_to_the_line_and_editing_keeps_it(cave, open_page):
    fight, server = cave
    gm = expect_live(open_page(server.gm))
    press_button(gm, "Undo")
    gm.keyboard.type(" note a b")
    expect(gm.locator("#reply")).to_contain_text("Undid")
    press_button(gm, "Change #2")
    expect(gm.locator("#line")).to_have_value("amend #2 start")
    gm.keyboard.press("Escape")
    expect(gm.locator("#line")).to_have_value(" note a b")
    assert count_actions(fight) == 2


def test_a_page_that_shows_the_past_says_so_and_plays_nothing(cave, open_page):
    fight, server = cave
    gm = expect_live(open_page(server.gm))
    press_button(gm, "Step back")
    expect(gm.locator("#connection")).to_have_text("Behind")
    expect(gm.locator("#advance")).to_be_disabled()
    send_line(gm, "next", "You are behind")
    press_button(gm, "Go to the latest")
    expect_live(gm)
    assert count_actions(fight) == 3


def test_an_update_does_not_move_a_log_that_the_reader_scrolled_back(table, serve, open_page):
    fight = table("freeform", CAVE + "\nsay hm" * 39)
    page = expect_live(open_page(serve(fight.path).spectator, viewport={"width": 1000, "height": 400}))
    page.locator("#log").hover()
    page.mouse.wheel(0, -5000)
    expect(page.locator("#log .entry").first).to_be_in_viewport()
    first_action = page.locator("#log .entry").first.get_attribute("data-action")
    fight.run_script("lose Bo 1")
    expect(get_card(page, "Bo")).to_contain_text("19/20")
    expect(page.locator(f"[data-action='{first_action}']")).to_be_in_viewport()


def test_typed_queries_open_views_and_help_offers_only_what_works(cave, open_page):
    gm = expect_live(open_page(cave[1].gm))
    send_line(gm, "why Aki hp", "why")
    press_button(gm, "#3", "#dialog")
    send_line(gm, "help", "help")
    expect(gm.locator("#dialog")).to_contain_text("Aki attack")
    assert not any(text in gm.locator("#dialog").inner_text() for text in ("#9=", "load party"))


def test_enter_confirms_a_japanese_candidate_and_sends_a_korean_line_whole(table, serve, open_page):
    page = expect_live(open_page(serve(table("freeform", "pc 剣士 20; pc 검사 20").path).gm))
    send_command = page.context.new_cdp_session(page).send

    def compose_text(start, composing):
        page.locator("#line").fill(start)
        send_command("Input.imeSetComposition", {"text": composing, "selectionStart": 1, "selectionEnd": 1})
        enter = {"type": "rawKeyDown", "key": "Process", "code": "Enter", "windowsVirtualKeyCode": 229}
        send_command("Input.dispatchKeyEvent", enter)
        send_command("Input.insertText", {"text": composing})

    compose_text("note ", "剣士")
    page.keyboard.insert_text("の番")
    page.keyboard.press("Enter")
    expect(page.locator("#reply")).to_have_text("note 剣士の番")
    compose_text("note 검", "사")
    expect(page.locator("#reply")).to_have_text("note 검사")
    compose_text("note 다", "음")
    page.keyboard.press("Enter")  # as some systems repeat it
    expect(page.locator("#reply")).to_have_text("note 다음")
    send_line(page, "note last", "note last")
    expect(page.locator("#log .entry")).to_have_count(5)


def test_after_a_restart_players_reconnect_and_the_gms_page_says_why_it_cannot(table, serve_process, open_page):
    fight = table("freeform", CAVE)
    first = serve_process(fight.path)
    gm, seat = (expect_live(open_page(link, expected_errors=["WebSocket"])) for link in (first.gm, first.seats["Aki"]))
    assert first.interrupt_server() == (0, b"")
    assert any(fight.path.with_suffix(".combatlog.backups").iterdir())
    expect(seat.locator("#connection")).to_have_text("Reconnecting…")
    fight.run_script("undo\ndamage Aki 9")
    serve_process(fight.path, "--port", first.port)
    expect(get_card(seat, "Aki")).to_contain_text("11/20")
    expect(seat.locator(".entry")).to_have_count(3)
    expect(gm.locator("#problem")).to_contain_text("The table was restarted")


def test_a_phone_reconnects_when_it_wakes(cave, open_page):
    fight, server = cave
    phone = expect_live(open_page(server.spectator, prepare=(proxy := SocketProxy()).attach_to, **PHONE))
    proxy.should_hold = lambda message: proxy.connection_count == 1
    fight.run_script("lose Bo 1")
    assert phone.evaluate("document.dispatchEvent(new Event('visibilitychange')); connection.textContent") != "Live"
    expect(get_card(phone, "Bo")).to_contain_text("19/20")


def test_a_revoked_seat_is_told_and_its_new_link_works(cave, open_page):
    gm, seat = expect_live(open_page(cave[1].gm)), expect_live(open_page(old_link := cave[1].get_seat_link("aki")))
    press_button(gm, "Players")
    (panel := gm.locator(".links li", has_text="Aki")).get_by_role("button", name="Revoke").click()
    expect(seat.locator("#problem")).to_contain_text("revoked")
    expect(panel.get_by_role("link")).not_to_have_attribute("href", old_link)
    assert seat.request.get(old_link).status == 404
    expect_live(open_page(panel.get_by_role("link").get_attribute("href")))


def test_a_seat_that_sends_another_units_action_is_refused(cave, open_page):
    fight, server = cave
    (proxy := SocketProxy()).rewrite_call = lambda t: [t.replace('"unit":"1"', '"unit":"2"') if '"submit"' in t else t]
    seat = expect_live(open_page(server.get_seat_link("aki"), prepare=proxy.attach_to))
    choose_action(seat, "Attack")
    get_card(seat, "Orc").click()
    press_button(seat, "Declare")
    expect(seat.locator("#reply")).to_have_text("A seat can act only for its own PC.")
    assert not fight.session.refresh()


def test_the_gm_declines_a_declaration_or_lets_legal_ones_through(cave, open_page):
    gm, seat = expect_live(open_page(cave[1].gm)), expect_live(open_page(cave[1].get_seat_link("aki"), **PHONE))
    play_action(seat, "Attack", "Orc")
    press_button(gm, "Decline")
    gm.keyboard.type("too dark\n")
    expect(seat.locator("#inbox")).to_contain_text("too dark")
    press_button(gm, "Players")
    gm.get_by_label("Play legal declarations at once").check()
    expect_current_action(seat, 4)
    play_action(seat, "Attack", "Orc")
    expect_current_action(gm, 5)
