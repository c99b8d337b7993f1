"""The live pages fit their screens, and axe-core finds no serious problem in any view."""

import pytest
from playwright.sync_api import expect

from tests.web.pages import PHONE, choose_action, expect_live, get_card, press_button

TWELVE_UNITS = """
    pc Tor 88 at=c2 initiative=9; pc Mei 44 at=c2; pc Suzu 52 at=b2; pc Ren 60 at=b3
    foe Cinder*7 20 at=e4; foe Kilnwarden 200 at=c2
    start
    status Tor,Mei +decay:4 +rigor
    Tor attack Kilnwarden hit=12 evade=5 damage=20
    dispute #4 too hard
"""


def list_overflowing(page, selector, dimension):
    script = f"(all) => all.filter((e) => e.scroll{dimension} > e.client{dimension} + 1).map((e) => e.id || e.tagName)"
    return page.locator(selector).evaluate_all(script)


@pytest.mark.parametrize("code", ["en", "ja", "ko"])
def test_twelve_units_and_the_map_fit_a_laptop_and_nothing_overflows_a_phone(table, serve, open_page, code):
    server = serve(table("loghorizon", TWELVE_UNITS).path, code=code)
    gm = open_page(server.gm)
    expect(gm.locator(".card")).to_have_count(12)
    assert list_overflowing(gm, "html, #board", "Height") == []
    gm.locator(".choice[data-key*='attack/']").first.click()
    get_card(gm, "Cinder1").click()
    expect(gm.locator("#composer .line")).to_be_visible()
    assert list_overflowing(gm, "html, #board", "Height") == []
    for link in (server.gm, server.get_seat_link("tor")):
        phone = open_page(link, **PHONE)
        expect(phone.locator(".entry[aria-current]")).to_be_in_viewport(ratio=0.99)
        assert list_overflowing(phone, "html, .top-bar, #board, #dock", "Width") == []


def test_twelve_units_in_rows_fit_a_laptop(table, serve, open_page):
    script = "pc Aki*2 20; pc Bo*2 20 at=back; foe ゴブリンの精鋭弓兵*8 9\nstart first=foe\n11 attack 1 9/5 3"
    gm = open_page(serve(table("frontline", script).path).gm)
    expect(gm.locator(".card")).to_have_count(12)
    assert list_overflowing(gm, "html, #board", "Height") == []


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_no_serious_problem(table, serve, open_page, axe_source, scheme):
    def check_view(page, view):
        results = page.evaluate(f"{axe_source if not page.evaluate('!!window.axe') else ''}; axe.run()")
        serious = [each for each in results["violations"] if each["impact"] in ("serious", "critical")]
        assert results["passes"]
        assert [(each["id"], each["nodes"][0]["html"]) for each in serious] == [], view

    def check_dialog(page, button):
        page.get_by_role("button", name=button).first.click()
        expect(page.locator("#dialog")).to_be_visible()
        check_view(page, button)
        press_button(page, "Close")

    check_view(expect_live(open_page(serve(table("frontline").path).gm, color_scheme=scheme)), "empty table")
    server = serve(table("loghorizon", TWELVE_UNITS + "whatif flee\nlose Tor 3").path)
    gm = expect_live(open_page(server.gm, color_scheme=scheme))
    check_view(gm, "battle")
    for button in ("Players", "Table", "Add foes", "HP 88", "More for #4"):
        check_dialog(gm, button)
    choose_action(gm, "Move")
    check_view(gm, "move")
    for tab in ("review", "audit", "branches"):
        gm.locator(f"[data-tab={tab}]").click()
        expect(gm.locator(f"#{tab} .panel").first).to_be_visible()
        check_view(gm, tab)
    seat = expect_live(open_page(server.get_seat_link("mei"), color_scheme=scheme, **PHONE))
    choose_action(seat, "Attack")
    check_view(seat, "seat")
