"""What a user does on a page."""

from playwright.sync_api import expect

PHONE = {"viewport": {"width": 390, "height": 760}, "is_mobile": True, "has_touch": True}
MARKUP = "</script><img src=x onerror=alert(1)>"


def get_card(page, name):
    return page.locator(".card").filter(has=page.get_by_title(name, exact=True))


def press_button(page, name, region="body"):
    page.locator(region).get_by_role("button", name=name, exact=True).click()


def choose_action(page, label):
    page.locator("#composer .choice", has_text=label).first.click()
    expect(page.locator("[data-key=confirm]")).to_be_visible()


def confirm_action(page, **fields):
    for label, text in fields.items():
        page.locator("#composer").get_by_label(label, exact=True).fill(text)
    page.locator("[data-key=confirm]").click()
    expect(page.locator("[data-key=confirm]")).to_be_hidden()


def play_action(page, label, target, **fields):
    choose_action(page, label)
    get_card(page, target).click()
    expect(page.locator(".composer-heading .unit-label").last).to_contain_text(target)
    confirm_action(page, **fields)


def answer_prompt(page, text):
    page.locator("#dialog input.full").fill(text)
    press_button(page, "Confirm", "#dialog")
    expect(page.locator("#dialog")).to_be_hidden()


def send_line(page, line, expected_reply):
    page.locator("#line").fill(line)
    page.keyboard.press("Enter")
    expect(page.locator("#reply:not(.pending)")).to_contain_text(expected_reply)


def expect_live(page):
    expect(page.locator("#connection")).to_have_text("Live")
    return page


def expect_current_action(page, action):
    expect(page.locator("#log .entry[aria-current]")).to_have_attribute("data-action", str(action))
