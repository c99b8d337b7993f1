"""Fights that are run by clicks alone, from an empty log."""

import pytest
from playwright.sync_api import expect

from tests.web.pages import (
    PHONE,
    answer_prompt,
    choose_action,
    confirm_action,
    expect_live,
    get_card,
    play_action,
    press_button,
    send_line,
)  # fmt: skip


def add_unit(page, side, name, **fields):
    page.get_by_role("button", name=side).first.click()
    page.locator("#dialog").get_by_label("Name", exact=True).fill(name)
    page.locator("#dialog summary").click()
    for label, text in fields.items():
        page.locator("#dialog").get_by_label(label, exact=True).fill(text)
    press_button(page, "Add", "#dialog form")
    expect(get_card(page, name)).to_be_visible()
    press_button(page, "Done", "#dialog")


def get_latest_entry(page, text):
    return page.locator("#log .entry", has_text=text).last


def read_seat_link(gm, name):
    press_button(gm, "Players")
    link = (
        gm.locator(".links li").filter(has=gm.get_by_text(name, exact=True)).get_by_role("link").get_attribute("href")
    )
    press_button(gm, "Close")
    return link


def change_target(gm, entry_text, target):
    """Three clicks."""
    get_latest_entry(gm, entry_text).get_by_role("button", name="Change").click()
    expect(gm.locator("[data-key=confirm]")).to_be_visible()
    get_card(gm, target).click()
    expect(gm.locator(".preview:not(.stale) .line")).to_contain_text(target)
    expect(gm.locator("#consequences")).to_contain_text("If you make this correction")
    confirm_action(gm)


def try_what_if(gm, phone, name):
    """Hurt the unit `name` on a what-if, compare it with main, and go back. The phone sees none of it."""
    before = get_card(phone, name).inner_text()
    gm.locator("#log .entry").last.get_by_role("button", name="More").click()
    press_button(gm, "What if…", "#dialog")
    answer_prompt(gm, "worse")
    expect(gm.locator("#whatif")).to_contain_text("WHAT-IF worse")
    get_card(gm, name).get_by_role("button", name="HP").click()
    gm.get_by_label("Amount").fill("３")
    press_button(gm, "Lose")
    expect(get_card(gm, name)).to_contain_text("−3")
    press_button(gm, "Compare")
    expect(gm.locator("#dialog .grid")).to_contain_text(f"{name} HP")
    press_button(gm, "Close")
    press_button(gm, "Back to the real fight")
    expect(gm.locator("#whatif")).to_be_hidden()
    assert get_card(phone, name).inner_text() == before


def settle_objection(gm, phone, entry_text):
    get_latest_entry(phone, entry_text).get_by_role("button", name="More").tap()
    press_button(phone, "Evidence")
    expect(phone.locator("#dialog")).to_contain_text("Just before")
    press_button(phone, "Close")
    get_latest_entry(phone, entry_text).get_by_role("button", name="More").tap()
    press_button(phone, "Object…")
    answer_prompt(phone, "too far away")
    press_button(gm, "Show", "#inbox")
    expect(gm.locator("#audit")).to_contain_text("too far away")
    press_button(gm, "Reject the claim…")
    answer_prompt(gm, "it has reach")
    expect(get_latest_entry(phone, entry_text).locator(".chip.ruling")).to_contain_text("rejected")
    press_button(gm, "Battle")


def check_log(fight, expectations):
    fight.session.refresh()
    fight.run_script(expectations)


def test_a_frontline_fight_is_run_by_clicks(table, serve, open_page):
    gm = expect_live(open_page(serve((fight := table("frontline")).path).gm))
    add_unit(gm, "Add PCs", "Aki", HP="20")
    add_unit(gm, "Add PCs", "Bo", HP="14")
    press_button(gm, "Add foes", "#board")
    gm.get_by_label("Copies").fill("2")
    gm.get_by_label("Search the sheets").fill("BANDIT")
    press_button(gm, "Add Bandit")
    expect(get_card(gm, "Bandit2")).to_be_visible()
    press_button(gm, "Done", "#dialog")
    press_button(gm, "Start the battle")
    press_button(gm, "The PCs go first")
    phone = expect_live(open_page(read_seat_link(gm, "Bo"), **PHONE))

    play_action(gm, "Attack", "Bandit1", hit="11", evade="3", damage="6")
    expect(gm.locator("#reply")).to_contain_text("Aki attack Bandit1")
    get_card(gm, "Bo").drag_to(gm.locator(".pc [data-position=back]"), steps=4)
    expect(gm.locator(".pc [data-position=back]")).to_contain_text("Bo")
    change_target(gm, "hits Bandit1", "Bandit2")
    press_button(gm, "Next: Foes' turn")
    play_action(gm, "Attack", "Aki", hit="5,6", evade="4", damage="7")
    expect(get_card(phone, "Aki")).to_contain_text("13/20")
    try_what_if(gm, phone, "Aki")
    settle_objection(gm, phone, "hits Aki")
    press_button(gm, "Next: Round 2 · PCs' turn")
    play_action(gm, "Attack", "Bandit1", hit="2", evade="9")
    press_button(gm, "Next: Foes' turn")
    get_card(gm, "Bandit2").click()
    expect(gm.locator(".composer-heading")).to_contain_text("Bandit2")
    choose_action(gm, "Attack")
    expect(get_card(gm, "Bo").locator(".violation")).to_have_text("melee-reach")
    get_card(gm, "Bo").click()
    expect(gm.locator("#composer .breach")).to_be_visible()
    confirm_action(gm, hit="9", evade="2", damage="1")
    check_log(fight, "expect Bo hp=13 position=back\nexpect disputes=rejected breaches=frontline.melee-reach")


def test_a_frontline_reaction_is_offered_after_a_sample_attack(table, serve, open_page):
    gm = expect_live(open_page(serve((fight := table("frontline")).path).gm))
    press_button(gm, "A fight that is ready to play")
    expect(get_card(gm, "Ren")).to_be_visible()
    fight.session.refresh()
    fight.run_script("start first=foe")
    expect(gm.locator(".composer-heading")).to_contain_text("Bandit1")
    play_action(gm, "Attack", "Ren", hit="12", evade="3", damage="9")
    hurt = get_card(gm, "Ren").locator(".pool b").first.inner_text()
    choose_action(gm, "Ren: Brace")
    confirm_action(gm)
    assert int(get_card(gm, "Ren").locator(".pool b").first.inner_text()) > int(hurt)


def test_a_log_horizon_fight_is_run_by_clicks(table, serve, open_page):
    gm = expect_live(open_page(serve((fight := table("loghorizon")).path).gm))
    add_unit(gm, "Add PCs", "Tor", HP="80", initiative="2")
    add_unit(gm, "Add PCs", "Mei", HP="40", initiative="3")
    add_unit(gm, "Add foes", "Ogre", HP="90", initiative="9")
    for name, square in (("Tor", "c2"), ("Mei", "c2"), ("Ogre", "c3")):
        get_card(gm, name).click()
        expect(gm.locator(".composer-heading")).to_contain_text(name)
        choose_action(gm, "Place")
        gm.locator(f"[data-position={square}]").click()
        confirm_action(gm)
    press_button(gm, "Start the battle")
    phone = expect_live(open_page(read_seat_link(gm, "Tor"), **PHONE))
    press_button(gm, "Next: Ogre's turn")
    expect(get_card(gm, "Ogre")).to_contain_class("active")
    gm.locator(".map .token", has_text="11").drag_to(gm.locator("[data-position=c2]"), steps=4)
    expect(get_card(gm, "Ogre").locator(".place")).to_have_text("c2")

    play_action(gm, "Attack", "Tor", hit="12", evade="5", damage="20")
    change_target(gm, "hits Tor", "Mei")
    expect(get_card(phone, "Mei")).to_contain_text("20/40")
    choose_action(phone, "Tor: Cover → Mei")
    confirm_action(phone)
    expect(phone.locator("#inbox")).to_contain_text("waiting for the GM")
    press_button(gm, "Accept")
    expect(get_card(phone, "Tor")).to_contain_text("60/80")
    try_what_if(gm, phone, "Mei")
    settle_objection(gm, phone, "covers Mei")
    check_log(fight, "expect Mei hp=40\nexpect disputes=rejected breaches=-")


def test_a_freeform_fight_is_run_by_clicks(table, serve, open_page):
    gm = expect_live(open_page(serve((fight := table("freeform")).path).gm))
    party = b'[[pc]]\nname = "Aki"\nhp = 20\ninitiative = 5\n[[pc]]\nname = "Bo"\nhp = 14\n'
    with gm.expect_file_chooser() as chooser:
        press_button(gm, "Open a sheet file…")
    chooser.value.set_files({"name": "party.toml", "mimeType": "text/plain", "buffer": party})
    press_button(gm, "Add everything in the file")
    expect(gm.locator("#dialog")).to_be_hidden()
    add_unit(gm, "Add foes", "Orc", HP="9", initiative="7")
    press_button(gm, "Start the battle")
    phone = expect_live(open_page(read_seat_link(gm, "Aki"), **PHONE))

    play_action(gm, "Attack", "Bo", hit="15", evade="10", damage="6")
    change_target(gm, "hits Bo", "Aki")
    get_latest_entry(gm, "hits Aki").get_by_role("button", name="More").click()
    press_button(gm, "React…")
    get_card(gm, "Bo").click()
    choose_action(gm, "Bo: Cover → Aki")
    confirm_action(gm)
    expect(get_card(phone, "Bo")).to_contain_text("8/14")
    try_what_if(gm, phone, "Aki")
    settle_objection(gm, phone, "covers Aki")
    press_button(gm, "Next: Aki's turn")
    play_action(phone, "Attack", "Orc", hit="18", damage="2")
    press_button(gm, "Edit", "#inbox")
    expect(gm.locator("#composer").get_by_label("hit")).to_have_value("18")
    confirm_action(gm, evade="4", damage="9")
    press_button(gm, "End the battle")
    expect(gm.locator("#advance")).to_have_text("Add foes")
    check_log(fight, "expect Orc condition=down\nexpect phase=ended disputes=rejected")


@pytest.fixture
def skirmish(table, serve, open_page):
    script = "pc Aki 20 accuracy=2d6 power=1d6; foe Orc 30 evasion=7\nstart\ndamage Orc 2\nheal Orc 1\ndamage Aki 4"
    fight = table("freeform", script)
    return fight, expect_live(open_page(serve(fight.path).gm))


def test_an_attack_takes_three_clicks_and_shows_its_odds_and_no_dice(skirmish):
    fight, gm = skirmish
    choose_action(gm, "Attack")
    get_card(gm, "Orc").click()
    expect(gm.locator("#composer .preview")).to_have_text("Aki attack OrcOrc: hit 42%, down 0%, 1.5 damage on average")
    confirm_action(gm)
    fight.session.refresh()
    assert fight.session.view.get_actions()[-1].text == "Aki attack Orc"


def test_an_attack_can_be_played_by_keyboard(skirmish):
    _, gm = skirmish
    gm.locator("#advance").focus()
    while "Attack" not in gm.evaluate("document.activeElement.closest('.choice')?.textContent ?? ''"):
        gm.keyboard.press("Shift+Tab")
    gm.keyboard.press("Enter")
    expect(gm.locator(".card .who:focus")).to_be_visible()
    get_card(gm, "Orc").locator(".who").press("Space")
    expect(gm.locator("[data-key=confirm]")).to_be_focused()
    gm.keyboard.press("Enter")
    expect(gm.locator("#log .entry")).to_have_count(6)


def test_an_action_is_dropped_moved_and_inserted_after_its_consequences_are_shown(skirmish):
    fight, gm = skirmish
    press_button(gm, "More for #3")
    press_button(gm, "Move…")
    gm.get_by_label("To just after").select_option("4")
    press_button(gm, "Show the consequences")
    expect(gm.locator("#dialog .preview")).to_contain_text("29 → 28")
    check_log(fight, "expect Orc hp=29")
    press_button(gm, "Confirm")
    expect(get_card(gm, "Orc")).to_contain_text("28/30")
    press_button(gm, "More for #5")
    press_button(gm, "Drop…")
    press_button(gm, "Confirm")
    expect(get_card(gm, "Aki")).to_contain_text("20/20")
    press_button(gm, "More for #2")
    press_button(gm, "Insert after…")
    play_action(gm, "Attack", "Orc", hit="12", damage="5")
    check_log(fight, "expect Orc hp=24")


def test_a_status_is_added_and_removed_on_the_card(skirmish):
    _, gm = skirmish
    get_card(gm, "Orc").get_by_role("button", name="HP").click()
    gm.get_by_label("Status", exact=True).fill("burn")
    gm.get_by_label("Value").fill("2")
    press_button(gm, "Add", "#dialog")
    expect(get_card(gm, "Orc").locator(".chip")).to_have_text("burn 2")
    get_card(gm, "Orc").get_by_role("button", name="HP").click()
    gm.locator(".cure").click()
    expect(get_card(gm, "Orc").locator(".chip")).to_have_count(0)


def test_a_turning_point_starts_a_what_if_in_one_click(table, serve, open_page):
    sheet = "12 accuracy=2d6 evasion=6 power=2d6"
    script = f"pc Aki {sheet} initiative=1; foe Orc {sheet}\nstart\nAki attack Orc hit=[6,5] damage=[6,5]\nnext"
    gm = expect_live(open_page(serve(table("freeform", script).path).gm))
    press_button(gm, "Table")
    press_button(gm, "Who would win?")
    expect(gm.locator("#dialog")).to_contain_text("Chance to fall")
    press_button(gm, "Close")
    send_line(gm, "simulate 7", "simulate 7")
    expect(gm.locator("#dialog")).to_contain_text("From 7 playouts")
    press_button(gm, "Close")
    press_button(gm, "Review")
    press_button(gm, "Work it out")
    gm.locator(".win-chance li", has_text="hits Orc").get_by_role("button", name="What if…").click()
    expect(gm.locator("#whatif")).to_be_visible()
    expect(get_card(gm, "Orc")).to_contain_text("12/12")


def test_a_dropped_sheet_file_is_offered_and_a_bad_one_is_explained(skirmish):
    def drop_file(text):
        script = """(text) => {
          const dataTransfer = new DataTransfer();
          dataTransfer.items.add(new File([text], "foes.toml"));
          document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
        }"""
        gm.evaluate(script, text)

    _, gm = skirmish
    drop_file("[[foe")
    expect(gm.locator("#notice")).to_contain_text("foes.toml is not valid TOML")
    drop_file('[[foe]]\nname = "Orc"\nhp = 12')
    press_button(gm, "Update their sheets")
    expect(get_card(gm, "Orc")).to_contain_text("12/12")
    drop_file('[[foe]]\nname = "Orc"\nhp = 12')
    press_button(gm, "Add Orc")
    expect(get_card(gm, "Orc1")).to_contain_text("12/12")
