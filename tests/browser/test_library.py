"""A new GM fills a library and runs a fight from it, and no number is typed twice."""

from playwright.sync_api import expect

from browser.serving import Campaign
from browser.visiting import (
    PHONE,
    as_file,
    begin,
    button,
    close,
    field,
    fill_in,
    finish,
    go,
    panel,
    press,
    roll,
    settle,
    upload,
)

RACES = """Name,STR,DEX,CON,CR,HP,Weight
Hillfolk,3,,2,4,28,220
Marshfolk,-1,2,,2,18,120
Dunefolk,1,1,1,3,22,160
Townsfolk,,,,1,20,150
"""
WEAPONS = "Name;DR;Kind\n" + "\n".join(
    [
        *("Glaive;11;", "Spear;6;", "Club;5;", "Knife;3;", "Axe;9;", "Mace;7;", "Sword;8;"),
        *("Sling;4;propelled", "Bow;6;propelled", "Dart;2;thrown"),
    ]
)


def follow(page, name):
    page.get_by_role("link", name=name).first.click()
    page.wait_for_selector("body[data-live]")


def import_list(page, name, text):
    follow(page, name)
    upload(page, "Import", as_file("list.csv", text))
    expect(button(page, "Add them")).to_be_visible()
    press(page, "Add them")
    expect(page.get_by_role("status").first).to_contain_text("Added")


def save(page):
    press(panel(page), "Save")
    expect(panel(page)).to_be_hidden()
    settle(page)


def make_hero(page, name, race, weapon):
    follow(page, "Characters")
    begin(page, name)
    press(page, "Race: none. Choose")
    press(page, f"Take {race}")
    press(page, "Add to weapons")
    press(page, f"Take {weapon}")
    expect(button(page, f"Remove {weapon}").last).to_be_visible()
    close(page)
    finish(page)


def test_races_and_weapons_from_spreadsheets_to_a_fight_with_six_raiders(visit, server):
    page = visit(Campaign(server, "talislanta").here)
    follow(page, "Prepare")
    follow(page, "The library")
    import_list(page, "Race", RACES)
    import_list(page, "Weapons", WEAPONS)
    make_hero(page, "Kurn", "Hillfolk", "Glaive")
    expect(page.locator(".vitals")).to_contain_text("30 / 30")
    make_hero(page, "Issa", "Marshfolk", "Sling")

    follow(page, "Library")
    press(page, "Hillfolk")
    expect(panel(page)).to_contain_text("This reaches Kurn.")
    close(page)
    follow(page, "NPC templates")
    press(page, "Add to NPC templates")
    fill_in(panel(page), {"Name": "Raider", "Race": "Dunefolk", "Speed": "0-2"})
    field(panel(page), "Weapons 1").fill("Spear")
    expect(field(panel(page), "DR")).to_have_attribute("placeholder", "6")
    save(page)

    follow(page, "Table")
    press(page, "Add")
    field(panel(page), "How many: Raider").fill("6")
    field(panel(page), "In sight of the players").check()
    press(page, "Add them, with initiative")
    expect(page.locator("#order > li")).to_have_count(8)
    raider = page.locator("#order > li", has_text="Raider 6")
    expect(raider).to_contain_text("23 / 23")
    press(page, "Begin")
    press(page, "Attack with Kurn")
    fill_in(panel(page), {"Target": "Raider 6"})
    expect(roll(page, "15")).to_contain_text("Raider 6")
    close(page)
    expect(raider).to_contain_text("9 / 23")
    press(page, "Condition for Raider 6")
    fill_in(panel(page), {"A condition's name": "Prone", "Rounds": 2})
    press(panel(page), "Add")
    expect(raider).to_contain_text("Prone · 2")
    press(page, "Condition for Kurn")
    press(panel(page), "Prone")
    expect(page.locator("#order > li", has_text="Kurn")).to_contain_text("Prone")


def test_on_a_phone_an_unsaved_entry_outlasts_a_reload_and_another_tabs_edit(visit, campaign):
    hero = campaign.hero("Kurn", {"gear.Shield.weight": 6})
    page = visit(f"{campaign.here}/characters/{hero}", screen=PHONE)
    press(page, "Save Shield to the library")
    fill_in(panel(page), {"What it adds to (1)": "Defense", "How much (1)": 2})
    expect(field(panel(page), "How much (2)")).to_be_visible()
    save(page)
    assert campaign.value(hero, "defense") == 2

    other = visit(f"{campaign.here}/library")
    go(page, f"{campaign.here}/library")
    for each in page, other:
        press(each, "Shield")
    field(panel(page), "Help").fill("Oak and hide")
    field(panel(other), "Weight (lb)").fill("8")
    save(other)
    page.reload()
    press(page, "Shield")
    expect(field(panel(page), "Help")).to_have_value("Oak and hide")
    button(panel(page), "Save").dblclick()
    expect(other.locator("#entries")).to_contain_text("Oak and hide")
    assert campaign.value(hero, "load") == 8

    expect(panel(page)).to_be_hidden()
    press(page, "Shield")
    expect(button(page, "Start again")).to_be_hidden()
    asked = []
    page.once("dialog", lambda dialog: (asked.append(dialog.message), dialog.accept()))
    press(page, "Delete")
    expect(other.locator("#entries")).to_be_hidden()
    assert "Kurn will keep it" in asked[0] and campaign.value(hero, "defense") == 2
    settle(page)
    page.locator("#undo").click()
    expect(button(other, "Shield")).to_be_visible()
