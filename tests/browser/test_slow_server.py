"""What is chosen or tapped while the server has yet to answer still counts."""

from contextlib import contextmanager

from playwright.sync_api import expect

from browser.visiting import as_file, button, field, go, press, settle, upload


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


def test_changes_that_wait_their_turn_outlast_going_back(visit, campaign):
    kurn = campaign.hero("Kurn", {"xp": 1})
    page = visit(campaign.here)
    sheet = f"{campaign.here}/characters/{kurn}"
    go(page, sheet)
    with holding(page, sheet) as held:
        campaign.api("PATCH", f"/characters/{kurn}", values={"dex": 1})
        held.wait()
        field(page, "XP").fill("+2")
        field(page, "Name").fill("Kurn the Bold")
        page.go_back()
    expect(page.get_by_role("link", name="Kurn the Bold")).to_be_visible()
    go(page, sheet)
    expect(field(page, "XP")).to_have_value("3")


def test_a_page_that_comes_back_does_not_repeat_what_it_sent_on_leaving(visit, campaign):
    kurn = campaign.hero("Kurn", {"xp": 1})
    sheet = f"{campaign.here}/characters/{kurn}"
    page = visit(sheet)
    with holding(page, sheet) as held:
        campaign.api("PATCH", f"/characters/{kurn}", values={"dex": 1})
        held.wait()
        field(page, "XP").fill("+2")
        field(page, "XP").press("Enter")
        with page.expect_response(lambda response: response.request.method == "PATCH"):
            page.evaluate("dispatchEvent(new Event('pagehide'))")
        page.evaluate("dispatchEvent(new Event('pageshow'))")
        held.let_one_through()
    settle(page)
    assert campaign.value(kurn, "xp") == 3


def test_notes_typed_during_a_save_outlast_the_page(visit, campaign):
    kurn = campaign.hero("Kurn")
    page = visit(f"{campaign.here}/characters/{kurn}")
    with holding(page, f"**/api/**/{kurn}") as held:
        field(page, "Notes").fill("Owes 40")
        held.wait()
        held.routes.pop().fetch()
        page.keyboard.type(" gold")
        # A phone leaves a page without asking.
        page.evaluate("dispatchEvent(new Event('pagehide'))")
        held.wait()
        held.routes.pop().fetch()
    assert campaign.api("GET", f"/characters/{kurn}")["notes"] == "Owes 40 gold"
