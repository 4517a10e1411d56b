"""The static site in Chromium, from a subfolder of a plain file server."""

import io
from pathlib import Path
from urllib.parse import unquote

import pytest
from browser.serving import Campaign
from browser.visiting import (
    PATIENCE_MS,
    PHONE,
    WHOLE_SHEET,
    button,
    download,
    error,
    field,
    fill_in,
    finish,
    panel,
    press,
    settle,
    shows,
    write,
)
from playwright.sync_api import expect
from pypdf import PdfReader

from integration.hosting import START_MS, Tab, build
from integration.journeys import build_a_hero, follow, roll_brawn

LANTERNS = Path(__file__).parents[1] / "browser/lanterns.toml"
ASK = """async (page, [method, address, body]) => {
    const headers = { "Content-Type": "application/json" };
    return (await fetch(address, { method, headers, body: JSON.stringify(body) })).json();
}"""
CLEAR_CACHES = "async () => Promise.all((await caches.keys()).map((name) => caches.delete(name)))"
NOTE_PERSISTING = "navigator.storage.persist = async () => (window.hasAskedToKeep = true)"


@pytest.fixture(scope="module")
def profile(browser, host):
    """One person's browser, after their first visit."""
    context = browser.new_context(viewport=PHONE, reduced_motion="reduce")
    context.set_default_timeout(PATIENCE_MS)
    context.add_init_script(NOTE_PERSISTING)
    context.add_init_script(WHOLE_SHEET)
    context.fetched = []
    context.on("request", lambda request: context.fetched.append(request.url))
    page, earlier = context.new_page(), len(host.asked)
    page.goto(host.site)
    expect(page.get_by_role("progressbar")).to_be_visible()
    expect(page.locator("#status")).to_contain_text("Setting up", timeout=START_MS)
    Tab(page).started().close()
    context.first_visit = [path for path, status in host.asked[earlier:] if status == 200]
    yield context
    context.close()


@pytest.fixture
def open_tab(profile, host):
    """Any error or CSP violation fails the test."""
    faults = []

    def open_tab(address=host.site):
        page = profile.new_page()
        page.on("pageerror", lambda fault: faults.append(fault))
        page.on("console", lambda said: said.type == "error" and faults.append(said.text))
        return Tab(page).goto(address)

    yield open_tab
    for page in profile.pages:
        page.close()
    assert not [each for each in faults if "could not store" not in str(each)]


@pytest.fixture(scope="module")
def sheet(profile, host):
    """The address of a finished hero."""
    tab = Tab(profile.new_page()).goto(host.site)
    build_a_hero(tab, "Łucja")
    address = tab.url
    tab.close()
    return address


def notices(tab):
    return tab.shell.locator("#notices")


def restore(tab, file):
    tab.get_by_role("link", name="All campaigns").click()
    tab.get_by_role("heading", name="Your campaigns").wait_for()
    field(tab, "Restore a backup").set_input_files(file)


def test_the_first_visit_downloads_at_most_10_mb(host, profile):
    sent = [host.folder / unquote(path[1:].partition("?")[0]) for path in profile.first_visit]
    assert 5e6 < sum(file.stat().st_size for file in sent) <= 10e6


def test_build_roll_reload_and_carry_on_with_the_server_off(open_tab, host, profile):
    tab = open_tab()
    build_a_hero(tab, "Zoë 龍")
    expect(notices(tab)).to_contain_text("kept only in this browser")
    assert tab.evaluate("hasAskedToKeep")
    first = roll_brawn(tab, "4 4 4")
    shows(tab.reload(), "Defense", 15)
    address = tab.url
    tab.close()
    with host.switched_off():
        tab = open_tab(address)
        assert tab.title().startswith("Zoë 龍")
        second = roll_brawn(tab, "1 2 4")
        follow(tab, "Table")
        expect(tab.reload().locator("#log .rolled p:first-of-type")).to_have_text([second, first])
        tab.evaluate("history.back()")
        shows(tab, "Defense", 15)
    assert {each.split("/")[2] for each in profile.fetched} == {host.address.split("/")[2]}
    assert {status for path, status in host.asked if path != "/favicon.ico"} <= {200, 304}


def test_a_game_is_made_and_changed_offline(open_tab, host):
    with host.switched_off():
        tab = open_tab()
        tab.get_by_role("link", name="Make your own game").click()
        fill_in(tab, {"Name of the game": "Rats", "Attributes": "Might, Whiskers"})
        expect(tab.locator("#sample")).to_contain_text("Whiskers")
        press(tab, "Start playing")
        follow(tab, "Rules")
        tab.get_by_role("link", name="Change the game").click()
        press(tab, "Add a worked-out value")
        fill_in(panel(tab), {"Name": "Nose", "Formula": "3 + Whiskers"})
        expect(tab.locator("#tried")).to_contain_text("Nose: 3 + Whiskers")
        press(panel(tab), "Check")
        button(panel(tab), "Adopt this change").click(timeout=START_MS)
        expect(button(tab, "Nose")).to_be_visible()


def test_every_page_opens_offline_and_none_offers_sharing(open_tab, host, sheet):
    with host.switched_off():
        tab = open_tab(sheet)
        for name in tab.locator(".masthead nav a").all_inner_texts():
            follow(tab, name.strip())
        follow(tab, "Settings")
    expect(tab.locator("main")).to_contain_text("statwright serve --share")
    expect(button(tab, "Invite")).to_have_count(0)


def test_files_that_another_app_cleared_are_fetched_again(open_tab, host, profile, sheet):
    tab = open_tab(sheet)
    tab.evaluate(CLEAR_CACHES)
    follow(tab, "Table")
    tab.evaluate(CLEAR_CACHES)
    tab.close()
    with host.switched_off():
        page = profile.new_page()
        page.goto(sheet)
        expect(page.locator("body")).to_contain_text("needs a connection")
    shows(Tab(page).started(), "Defense", 15)
    with host.switched_off():
        follow(open_tab(sheet), "Workbench")


def test_two_tabs_never_overwrite_each_other(open_tab, sheet):
    one, other = open_tab(sheet), open_tab(sheet)
    character = "/api/v1/campaigns/" + sheet.partition("#/c/")[2]
    for tab in one, other:
        # Sent all at once, with no wait for an answer.
        burst = f"(page, asked) => [1, 2, 3].forEach(() => ({ASK})(page, asked))"
        tab.locator("#page").evaluate(burst, ["PATCH", character, {"add": {"fatigue": 1}}])
    field(one, "Notes").fill("Owes the ferryman")
    write(other, "Name", "Łucja")
    for tab in one, other:
        expect(field(tab, "Fatigue")).to_have_value("6")
        expect(field(tab, "Notes")).to_have_value("Owes the ferryman")
    expect(field(other.reload(), "Fatigue")).to_have_value("6")


def test_a_change_that_cannot_be_stored_is_refused(open_tab, sheet):
    tab = open_tab(sheet)
    (engine,) = tab.workers
    engine.evaluate("""() => {
        const { put } = IDBObjectStore.prototype;
        IDBObjectStore.prototype.put = function (...what) {
            put.apply(this, what);
            if (self.isFull && what[1] === "revision") this.transaction.abort();
        };
        self.isFull = true;
    }""")
    write(tab, "Name", "Lost")
    expect(error(tab)).to_contain_text("nothing was changed")
    engine.evaluate("self.isFull = false")
    follow(tab, "Characters")
    expect(tab.get_by_role("link", name="Łucja")).to_be_visible()


def test_backups_move_both_ways_and_are_asked_for(open_tab, sheet, server, tmp_path):
    tab = open_tab(sheet)
    said = roll_brawn(tab, "1 1 1")
    tab.evaluate("now => (Date.now = () => now + 4 * 24 * 3600_000)", tab.evaluate("Date.now()"))
    follow(tab, "Table")
    press(notices(tab), "Later")
    follow(tab, "Characters")
    expect(button(notices(tab), "Back up now")).to_have_count(0)
    tab.evaluate("now => (Date.now = () => now + 25 * 3600_000)", tab.evaluate("Date.now()"))
    follow(tab, "Table")
    saved = download(tab, button(notices(tab), "Back up now"))
    assert saved.suggested_filename.endswith(".statwright")
    follow(tab, "Characters")
    expect(button(notices(tab), "Back up now")).to_have_count(0)
    here = server.client.post("/restore", content=saved.path().read_bytes()).json()["go"]
    assert said.startswith("3d6 (1, 1, 1)")
    assert "3d6 (1, 1, 1)" in server.client.get(f"{here}/table").text

    installed = Campaign(server, "talislanta", "From the laptop")
    installed.hero("Kurn", {"con": 2})
    (tmp_path / "backup").write_bytes(server.client.get(f"{installed.here}/backup").content)
    restore(tab, tmp_path / "backup")
    tab.get_by_role("link", name="Kurn").click()
    expect(tab.locator(".vitals")).to_contain_text("22 / 22")
    (tmp_path / "backup").write_bytes((tmp_path / "backup").read_bytes()[:-5000])
    restore(tab, tmp_path / "backup")
    expect(error(tab)).to_contain_text("damaged")


def export(tab, format):
    press(tab, "Print or export")
    field(panel(tab), "Everyone").check()
    fill_in(panel(tab), {"As": format})
    return button(panel(tab), "Print or download")


def test_sheets_and_cards_print_and_a_spreadsheet_comes_back(open_tab, sheet, tmp_path):
    tab = open_tab(sheet)
    follow(tab, "Prepare")
    download(tab, export(tab, "Spreadsheet (Excel)")).save_as(tmp_path / "party.xlsx")
    tab.reload().locator("form:has(#imported) [type=file]").set_input_files(tmp_path / "party.xlsx")
    expect(tab.locator("#imported")).to_contain_text("Łucja")

    follow(tab, "Characters")
    tab.get_by_role("link", name="Łucja").click()
    press(tab, "Print, download and more")
    press(tab, "Make a copy")
    settle(tab)
    tab.evaluate("void (window.print = () => (window.isPrinting = true))")
    for format, count in ("Character sheets to print", 2), ("Cards to print", 1):
        follow(tab, "Prepare")
        export(tab, format).click()
        press(tab, "Print")
        assert tab.evaluate("isPrinting")
        tab.wait_for_function(
            "() => [...document.querySelectorAll('link[media]')].every(l => l.sheet)"
        )
        pages = [each.extract_text() for each in PdfReader(io.BytesIO(tab.pdf())).pages]
        assert len(pages) == count and "".join(pages).count("Łucja") == 2
        assert all("Defense" in each and "Workbench" not in each for each in pages)


def test_long_work_runs_beside_the_pages_and_is_cancelled(open_tab, host, sheet):
    with host.switched_off():
        tab = open_tab(sheet)
        follow(tab, "Workbench")
        expect(tab.locator("#findings")).to_be_visible(timeout=START_MS)
        field(tab, "Dice, one on each line").fill("\n".join(f"1000d6+{n}" for n in range(8)))
        press(tab, "Chart them")
        expect(tab.get_by_role("progressbar")).to_be_visible()
        press(tab, "Cancel")
        expect(tab.locator("#answer")).to_have_text("It was cancelled.")
        fill_in(tab, {"Dice, one on each line": "2d4", "Show the chance of": "at least each total"})
        press(tab, "Chart them")
        saved = download(tab, tab.get_by_role("link", name="at least each total as CSV"))
    assert saved.path().read_text("utf-8-sig").splitlines()[-1] == "8,0.0625"


def test_dice_differ_between_starts(open_tab, sheet):
    """Each start is from the same saved memory."""
    campaign = sheet.split("/")[-3]
    asked = ["POST", f"/api/v1/campaigns/{campaign}/roll", {"expression": "100d1000"}]
    assert len({open_tab(sheet).locator("#page").evaluate(ASK, asked)["total"] for _ in "abc"}) > 1


def test_it_can_go_on_a_home_screen(open_tab, profile):
    tab = open_tab()
    found = profile.new_cdp_session(tab.shell).send("Page.getAppManifest")
    assert not found["errors"] and found["manifest"]["display"] == "kStandalone"
    assert found["manifest"]["startUrl"] == tab.url.partition("#")[0]
    assert tab.request.get(found["manifest"]["icons"][0]["url"]).body().startswith(b"\x89PNG")


def test_a_designers_site_opens_on_its_builder_and_an_update_keeps_the_data(
    open_tab, host, tmp_path
):
    game, folder = tmp_path / "my game.toml", host.folder / "lanterns"
    rules = LANTERNS.read_text("utf-8").replace(" MARK", "")
    rules += '[library.templates.Moth]\nnotes = "It is the mayor"\n'
    game.write_text(rules, "utf-8")
    assert not build(folder, "--game", game).returncode
    assert "mayor" not in (folder / "game.json").read_text("utf-8")
    tab = open_tab(f"{host.address}/lanterns/")
    write(tab, "Name", "Wick")
    press(tab, "Random build")
    settle(tab)
    expect(button(notices(tab), "Back up now")).to_have_count(0)
    finish(tab)
    expect(notices(tab)).to_contain_text("seven days")
    tab.get_by_role("link", name="All campaigns").click()
    expect(tab.locator(".cards").first.get_by_role("link")).to_have_text(["Lanterns"])

    game.write_text(rules.replace('name = "Lanterns"', 'name = "Lanterns II"'), "utf-8")
    assert not build(folder, "--game", game, "--with-templates").returncode
    assert "mayor" in (folder / "game.json").read_text("utf-8")
    tab.goto(f"{host.address}/lanterns/")
    with tab.expect_event("load"):
        press(notices(tab), "Update")
    expect(tab.started().get_by_role("link", name="Wick")).to_be_visible()
    follow(tab, "Rules")
    expect(tab.get_by_role("heading", level=1)).to_have_text("Lanterns II")
    assert sum("/lanterns/" in name for name in tab.evaluate("caches.keys()")) == 1


def test_a_bad_game_or_folder_is_refused(tmp_path):
    (tmp_path / "game.toml").write_text("name = ", "utf-8")
    assert "game.toml" in build(tmp_path / "site", "--game", tmp_path / "game.toml").stderr
    assert "holds other files" in build(tmp_path).stderr
    assert [each.name for each in tmp_path.iterdir()] == ["game.toml"]


def test_a_browser_that_cannot_run_it_is_told_why(browser, host):
    with browser.new_context() as context:
        page = context.new_page()
        page.goto((host.folder / "our club/statwright/index.html").as_uri())
        expect(page.locator("#status")).to_contain_text("opened as a file")
        page.add_init_script("delete window.WebAssembly")
        page.goto(host.site)
        expect(page.locator("#status")).to_contain_text("too old")
