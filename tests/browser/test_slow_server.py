"""What is chosen or tapped while the server has yet to answer still counts."""

from contextlib import contextmanager

from playwright.sync_api import expect

from browser.visiting import as_file, button, field, press, settle, upload


class Held:
    """Requests that wait until the test lets them through."""

    def __init__(self, page):
        self.page, self.routes = page, []

    def wait(self):
        while not self.routes:
            self.page.wait_for_timeout(10)

    def let_one_through(self):
        self.wait()
        self.routes.pop(0).continue_()


@contextmanager
def holding(page, address):
    held = Held(page)
    page.route(address, lambda route: held.routes.append(route))
    try:
        yield held
    finally:
        page.unroute_all()


def test_an_upload_outlasts_a_redrawing_and_a_tap_waits_its_turn(visit, campaign):
    page = visit(f"{campaign.here}/library?list=race")
    with holding(page, "**/import/preview?*") as held:
        upload(page, "Import", as_file("races.csv", "Name,STR\nOrc,2\n"))
        held.wait()
        campaign.npc("Somebody else's change")
        press(page, "Export")
        held.let_one_through()
    expect(page.get_by_role("dialog")).to_be_visible()
    page.keyboard.press("Escape")
    press(page, "Add it")
    expect(button(page, "Orc")).to_be_visible()


def test_a_late_preview_does_not_take_back_a_newer_choice(visit, campaign):
    page = visit(f"{campaign.here}/prepare")
    upload(page, "The spreadsheet", as_file("cave.csv", "Name,One,Two,Three\nOgre,1,2,3\n"))
    page.get_by_text("Say what each column is").click()
    with holding(page, "**/import/preview?*") as held:
        field(page, "B: One").select_option(label="Strength")
        field(page, "C: Two").select_option(label="Dexterity")
        held.let_one_through()
        held.wait()
        field(page, "D: Three").select_option(label="Speed")
        held.let_one_through()
        held.let_one_through()
    settle(page)
    press(page, "Add it")
    expect(page.locator("#imported")).to_contain_text("Added: Ogre.")
    (ogre,) = campaign.api("GET", "/characters")
    assert [campaign.value(ogre["id"], id) for id in ("str", "dex", "spd")] == [1, 2, 3]
