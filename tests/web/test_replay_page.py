"""The replay file, in a browser."""

import pytest
from playwright.sync_api import expect

from tests.web.pages import MARKUP, PHONE, expect_current_action, get_card, press_button

FIGHT = """
    pc Aki hp=20 armor=2; pc Bo hp=14 at=back
    foe Orc hp=30; foe Imp hp=8 at=back; foe Lurker hp=9 secret
    start first=pc
    Aki attack Imp hit=[4,5]+3 evade=8 damage=5 => breach=frontline.melee-reach
    next
    Orc attack Aki hit=11 evade=6 damage=12
    next
    Bo done
    amend #6 Orc attack Aki hit=11 evade=6 damage=7
    dispute #6 too hard
    whatif flee
    damage Bo 9
    switch main
"""


@pytest.fixture
def replay(table, cli, open_page, tmp_path):
    """Opens the replay as a file, or at `url`, which the browser answers from that file with no connection."""
    path = tmp_path / "fight.html"

    def open_replay(*options, game="frontline", script=FIGHT, url=None, fragment="", **browser_options):
        assert cli("replay", table(game, script).path, "-o", path, *options).exit_code == 0
        if url:
            browser_options["prepare"] = lambda page: page.route("**", lambda route: route.fulfill(path=path))
        return open_page((url or path.as_uri()) + fragment, **browser_options)

    return open_replay


def test_a_replay_scrubs_steps_jumps_and_plays_with_no_network(replay):
    page = replay(offline=True)
    page.locator("#scrub").fill("5")
    expect(get_card(page, "Aki")).to_contain_text("15/20")
    page.keyboard.press("ArrowLeft")
    expect(get_card(page, "Aki")).to_contain_text("20/20")
    for key, action in (("Home", 1), ("]", 4), ("]", 6), ("PageDown", 7), ("[", 6), ("End", 8)):
        page.keyboard.press(key)
        expect_current_action(page, action)
    expect(page.locator(".flag .chip")).to_have_text(["breach", "amended", "dispute 1: open"])
    page.locator("#jump").focus()
    page.locator("#jump").select_option(label="P6 dispute 1: open")
    page.keyboard.press("ArrowRight")  # the select has given the keys back
    expect_current_action(page, 7)
    page.locator("#speed").select_option("4")
    press_button(page, "Play")
    expect_current_action(page, 8)
    expect(get_card(page, "Imp")).to_contain_text("bloodied")
    assert len(page.requests) == 1
    assert "Lurker" not in page.content()


def test_a_link_opens_at_its_action_and_a_number_is_explained(replay):
    page = replay(fragment="#6", permissions=["clipboard-read", "clipboard-write"])
    expect_current_action(page, 6)
    get_card(page, "Aki").get_by_role("button", name="HP").click()
    expect(page.locator(".causes li > b")).to_have_text(["20", "−5"])
    page.keyboard.press("Escape")
    page.locator(".entry", has_text="hits Imp").locator(".figure").first.click()
    expect(page.locator(".workings")).to_contain_text("+ 3 modifier = 12")
    press_button(page, "Copy a link to this action")
    expect(page.locator("#notice")).to_have_text("Copied.")
    assert page.evaluate("navigator.clipboard.readText()").endswith("fight.html#P4")


def test_a_link_to_a_missing_action_says_so(replay):
    expect(replay(fragment="#999").locator("#notice")).to_have_text("This page has no action P999.")


def test_back_returns_to_the_previous_view_after_a_reload(replay):
    page = replay(fragment="#6")
    press_button(page, "Review")
    page.reload()
    expect(page.get_by_label("Figures for")).to_be_visible()
    page.go_back()
    expect(page.locator("#board")).to_be_visible()
    expect_current_action(page, 6)


def test_preferences_survive_a_reload(replay):
    # localStorage is unspecified for a file: URL, where Chromium under load can give a page an empty one.
    page = replay(script=FIGHT + "end\nfoe Rat 3\ndamage Rat 1", url="https://replay.invalid/", offline=True)
    press_button(page, "Light or dark")
    press_button(page, "Review")
    page.get_by_label("Figures for").select_option(label="Campaign")
    page.reload()
    expect(page.get_by_label("Figures for")).to_have_value("0")
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")


def test_the_search_box_finds_actions_in_any_width_and_case(replay):
    page = replay("--gm")
    page.keyboard.press("/")
    page.keyboard.insert_text("ＯＲＣ hits")
    expect(page.locator("#results .entry")).to_have_count(1)
    page.keyboard.press("Enter")
    expect_current_action(page, 6)


def test_the_gms_page_has_the_secrets_the_charts_the_tree_and_the_diff(replay):
    page = replay("--gm")
    expect(get_card(page, "Lurker")).to_contain_text("9/9")
    press_button(page, "Branches")
    expect(page.locator("#branches .nested")).to_contain_text("flee")
    expect(page.locator(".grid tr", has_text="Bo HP").locator("td")).to_have_text(["14", "5"])
    press_button(page, "Review")
    curve = page.get_by_role("slider", name="Imp: 8 → 3")
    curve.press("End")
    curve.press("Enter")
    expect_current_action(page, 4)


def test_a_replay_of_a_what_if_is_labelled(replay):
    expect(replay("--gm", "--branch", "flee").locator("#whatif")).to_have_text("WHAT-IF flee")


@pytest.mark.parametrize("options", [(), ("--gm",)])
def test_a_dispute_stays_after_its_action_is_dropped(replay, options):
    page = replay(*options, script=FIGHT + "settle 1 upheld\ndrop #6")
    press_button(page, "Audit")
    expect(page.locator("#audit .ruling")).to_contain_text("dispute 1")


def test_a_name_is_only_ever_text(replay):
    script = f"""pc "{MARKUP}" 20 at=a1; foe "<!--(" 9 at=b2\nstart\n1>11 12/3 9\nnote {MARKUP}\nwhatif w\n1-3"""
    page = replay("--gm", "--title", MARKUP, game="loghorizon", script=script, fragment="#4")
    expect(page.locator(".card .name")).to_have_text([MARKUP, "<!--("])
    expect(page.locator(".map .token")).to_have_text(["1", "11"])
    page.keyboard.press("w")
    expect(page.locator("#dialog")).to_contain_text(MARKUP)
    page.keyboard.press("Escape")
    for tab in ("review", "branches"):
        page.locator(f"[data-tab={tab}]").click()
        expect(page.locator(f"#{tab}")).to_contain_text(MARKUP)
    assert (page.locator("img").count(), page.title(), len(page.requests)) == (0, MARKUP, 1)


@pytest.mark.parametrize(("code", "heading"), [("en", "Round 1"), ("ja", "ラウンド1"), ("ko", "1라운드")])
def test_every_tab_fits_a_phone_in_each_language(replay, code, heading):
    page = replay("--gm", "--lang", code, **PHONE | {"viewport": {"width": 360, "height": 640}})
    expect(page.locator("#board h2")).to_contain_text(heading)
    for tab in ("battle", "review", "audit", "branches"):
        page.locator(f"[data-tab={tab}]").click()
        count_overflowing = "(regions) => regions.filter((each) => each.scrollWidth > each.clientWidth).length"
        assert page.locator("html, .top-bar, #controls, #board, #log, .report").evaluate_all(count_overflowing) == 0


def test_a_phone_shows_the_whole_action_and_the_end_of_each_name(replay):
    name = "ゴブリンの精鋭弓兵の生き残り"
    script = f"pc Aki 20; foe {name}*14 9\nstart\ndamage 20,21,22,23,24 3\ndispute #3 why"
    page = replay("--gm", game="freeform", script=script, fragment="#3", **PHONE)
    expect(page.locator(".entry[aria-current]")).to_be_in_viewport(ratio=0.99)
    expect(get_card(page, f"{name}11").locator(".name > :last-child")).to_be_in_viewport(ratio=0.99)
    expect(get_card(page, f"{name}11").locator(".name > :last-child")).to_have_text("11")


def test_copies_that_share_a_turn_take_one_card(replay):
    page = replay(game="freeform", script="option shared-turns=on\npc Aki 20; foe Rat*30 4\nstart")
    expect(page.locator(".card .name")).to_have_text(["Aki", "Rat ×30"])
    expect(page.locator(".member")).to_have_count(30)
