"""A GM's preparation, and getting characters and campaigns in and out."""

from playwright.sync_api import expect
from pypdf import PdfReader

from browser.serving import Campaign
from browser.visiting import (
    as_file,
    button,
    close,
    download,
    field,
    fill_in,
    go,
    panel,
    press,
    shows,
    upload,
)


def exported(page, label):
    fill_in(panel(page), {"As": label})
    return download(page, button(page, "Download"))


def test_twelve_guards(visit, campaign):
    page = visit(f"{campaign.here}/prepare")
    page.get_by_text("Scores, gear and skills").click()
    field(page, "Name").first.fill("Guard")
    fill_in(page, {"Strength": "1..3", "Armor": 2})
    fill_in(page.get_by_role("group", name="Weapons", exact=True), {"Weapons 1": "Spear", "DR": 8})
    press(page, "Make NPCs")
    cards = page.locator(".candidates .card")
    expect(cards).to_have_count(12)
    for index in (1, 4, 7):
        cards.nth(index).get_by_role("checkbox").check()
    kept = cards.filter(has=page.locator(":checked"))
    chosen, names = kept.all_inner_texts(), kept.locator(".name").all_inner_texts()

    press(page, "Reroll the rest")
    expect(cards.first.get_by_role("checkbox")).to_be_checked()
    assert kept.all_inner_texts() == chosen
    assert len(set(cards.locator(".name").all_inner_texts())) == 12
    press(page, "Keep, and put in the encounter")
    press(page, "Print or export them")
    printed = PdfReader(exported(page, "Cards (PDF)").path()).pages[0].extract_text()
    assert all(name in printed for name in names)
    workbook = exported(page, "Spreadsheet (Excel)")
    close(page)
    order = campaign.api("GET", "/encounter")["order"]
    assert sorted(each["name"] for each in order) == sorted(names)

    def sheets():
        listed = campaign.api("GET", "/characters")
        return [campaign.api("GET", f"/characters/{each['id']}")["values"] for each in listed]

    before = sheets()
    assert {(each["armor"], each["weapons.Spear.dr"]) for each in before} == {(2, 8)}
    assert {each["str"] for each in before} <= {1, 2, 3}
    file = as_file(workbook.suggested_filename, workbook.path().read_bytes())
    upload(page, "The spreadsheet", file)
    expect(page.get_by_text("here already", exact=True)).to_have_count(3)
    expect(page.get_by_role("button", name="Add only")).to_have_count(0)
    assert sheets() == before
    press(page, "Add all 3, keeping both")
    expect(page.locator("#imported")).to_contain_text("Added:")
    assert sheets()[::2] == sheets()[1::2] == before


def test_npcs_that_are_not_yet_kept_survive_a_reload(visit, server):
    campaign = Campaign(server, "seventh-sun")
    page = visit(f"{campaign.here}/prepare")
    page.get_by_text("Scores, gear and skills").click()
    field(page, "Name").first.fill("Guard")
    fill_in(page, {"Brawn": "2-3", "Guard with": "Brawn"})
    press(page, "Make NPCs")
    field(page, "Keep Guard 2").check()
    cards = page.locator(".candidates .card")
    before = cards.all_inner_texts()
    assert "Presence" in before[0]

    page.reload()
    expect(field(page, "Keep Guard 2")).to_be_checked()
    assert cards.all_inner_texts() == before
    expect(field(page, "Name").first).to_have_value("Guard")
    press(page, "Keep the ticked")
    expect(page.locator("#npcs")).to_contain_text("Added: Guard 2.")
    (guard,) = campaign.api("GET", "/characters")
    assert campaign.value(guard["id"], "brawn") in (2, 3)
    page.reload()
    expect(field(page, "Name").first).to_have_value("Guard")
    expect(cards).to_have_count(11)
    press(page, "Tick all")
    press(page, "Keep the ticked")
    expect(cards).to_have_count(0)
    assert len(campaign.api("GET", "/characters")) == 12


def test_the_gm_says_what_a_column_is_and_gets_what_was_shown(visit, campaign, tmp_path):
    page = visit(f"{campaign.here}/prepare")
    file, shown = tmp_path / "cave.csv", page.locator("#imported")

    def choose():
        with page.expect_file_chooser() as chooser:
            field(page, "The spreadsheet").click()
        chooser.value.set_files(file)

    file.write_text("Name,STR\nImp,1\nOgre,lots\n", "utf-8")
    choose()
    expect(shown).to_contain_text("Row 3, column B")
    assert campaign.api("GET", "/characters") == []
    file.write_text("Name,STR,CON,Weapon,Damage,HP\nOgre,6,4,Tree trunk,25,45\n", "utf-8")
    choose()
    expect(shown).to_contain_text("could mean")
    file.write_text("Name\nNever shown\n", "utf-8")
    field(page, "E: Damage").select_option(label="Weapons DR")
    expect(shown).to_contain_text("Tree trunk (DR 25)")
    press(page, "Add it")
    expect(shown).to_contain_text("Added: Ogre.")


def test_a_character_is_converted_into_another_campaign(visit, server):
    Campaign(server, "seventh-sun", "Far Suns")
    campaign = Campaign(server, "talislanta")
    page = visit(f"{campaign.here}/characters/{campaign.npc('Ogre', {'str': 4})}")
    press(page, "Print, download and more")
    press(page, "Convert to another game")
    fill_in(panel(page), {"To": "The campaign Far Suns"})
    expect(panel(page).get_by_role("row", name="Strength +4")).to_contain_text("Brawn +3")
    press(page, "Add it to that campaign")
    shows(page, "Brawn", "+3")
    expect(page.get_by_role("link", name="Far Suns")).to_be_visible()


def test_a_character_and_a_campaign_go_out_and_come_back(visit, server):
    campaign = Campaign(server, "talislanta", "The Wilderlands")
    campaign.hero("Кира", {"str": 2})
    page = visit(campaign.here)
    press(page, "More for Кира")
    file = download(page, page.get_by_role("link", name="Download its file"))
    press(page, "Archive")
    expect(page.get_by_role("link", name="Кира")).to_have_count(0)
    upload(page, "Upload", file.path())
    expect(page.get_by_role("link", name="Кира")).to_have_count(1)

    go(page, f"{campaign.here}/settings")
    backup = download(page, page.get_by_role("link", name="Back up"))
    page.get_by_role("link", name="All campaigns").click()
    upload(page, "Restore a backup", backup.path())
    page.get_by_role("link", name="Кира").click()
    shows(page, "Strength", "+2")
    assert campaign.id not in page.url
    expect(page.get_by_role("link", name="The Wilderlands (restored)")).to_be_visible()
