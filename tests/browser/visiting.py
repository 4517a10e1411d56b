"""What people do on a page, found by the names that a screen reader would say."""

from playwright.sync_api import expect

PHONE = {"width": 360, "height": 740}
LAPTOP = {"width": 1280, "height": 800}
PATIENCE_MS = 30_000
# Most tests range over a whole sheet, so on a phone each page opens at the All tab.
WHOLE_SHEET = "if (location.host) sessionStorage.setItem('tab', 'all')"


def go(page, address):
    page.goto(address)
    page.wait_for_selector("body[data-live]")


def button(place, name):
    return place.get_by_role("button", name=name, exact=True)


def press(place, name):
    button(place, name).click()


def field(place, name):
    return place.get_by_label(name, exact=True)


def settle(page):
    """Waits until the page has started, and all that was sent is answered and drawn."""
    page.wait_for_selector("body[data-ready]:not([data-busy])")


def write(page, name, value):
    field(page, name).fill(str(value))
    field(page, name).press("Enter")
    settle(page)


def panel(page):
    return page.get_by_role("dialog")


def close(page):
    """Closes the panel, or the result that a roll has left in its place."""
    page.keyboard.press("Escape")
    expect(panel(page)).to_be_hidden()


def error(page):
    return page.locator(".messages .error:visible")


def shows(page, label, value):
    expect(button(page, f"{label}: {value}. Explain")).to_be_visible()


def fill_in(place, values):
    for name, value in values.items():
        if field(place, name).evaluate("field => field.matches('select')"):
            field(place, name).select_option(label=value)
        else:
            field(place, name).fill(str(value))


def roll(page, dice):
    """Rolls the open form with real dice, and gives the result."""
    panel(page).get_by_text("More:").click()
    field(panel(page), "Real dice").fill(dice)
    press(panel(page), "Roll")
    settle(page)
    return page.locator("#result")


def open_action(page, action):
    """Opens an action's form, even one that is folded under More actions."""
    folded = page.locator(".more-actions:visible")
    expect(button(page, action).or_(folded).last).to_be_visible()
    folded.evaluate_all("all => all.forEach(each => each.open = true)")
    button(page, action).last.click()
    expect(panel(page).get_by_role("heading")).to_contain_text(action)


def act(page, action, values):
    """An action without dice, from a place that offers it."""
    open_action(page, action)
    fill_in(panel(page), values)
    press(panel(page), action)
    expect(page.locator("#result")).to_contain_text(action)
    close(page)


def begin(page, name, dice=None):
    press(page, "New hero")
    field(panel(page), "Name").fill(name)
    if dice:
        page.get_by_text("I will roll real dice").click()
        page.get_by_label("The faces of").fill(dice)
    press(page, "Begin")
    expect(button(page, "Finish")).to_be_visible()
    # Playwright would type into a page whose styles are still on their way, as no person could.
    settle(page)


def finish(page):
    press(page, "Finish")
    expect(page.get_by_role("heading", name="Bonuses")).to_be_visible()
    expect(field(page, "Name")).to_be_in_viewport()
    settle(page)


def add_bonus(page, label, changes, by, rounds=""):
    button(page, "Add a bonus").last.click()
    values = {"Label": label, "What it changes (1)": changes, "By how much (1)": by}
    fill_in(panel(page), values | {"Rounds that it lasts": rounds})
    press(page, "Save the bonus")
    expect(panel(page)).to_be_hidden()


def download(page, control):
    with page.expect_download() as saving:
        control.click()
    return saving.value


def upload(page, name, file):
    """Playwright would fill a chooser that is not yet in view, as no person could."""
    page.locator("body[data-ready]", has=field(page, name)).wait_for()
    field(page, name).set_input_files(file)


def as_file(name, text):
    data = text.encode() if isinstance(text, str) else text
    return {"name": name, "mimeType": "application/octet-stream", "buffer": data}
