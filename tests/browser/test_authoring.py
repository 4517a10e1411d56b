"""From a few answers to a fight, and changing a game by its forms."""

from playwright.sync_api import expect

from browser.serving import Campaign
from browser.visiting import PHONE, button, close, error, field, fill_in, go, panel, press, settle


def adopt(page):
    press(panel(page), "Check")
    press(panel(page), "Adopt this change")
    expect(panel(page)).to_be_hidden()
    settle(page)


def test_the_answers_show_live_and_outlast_back_and_a_reload(visit, server):
    page = visit()
    page.get_by_role("link", name="Make your own game").click()
    fill_in(page, {"Name of the game": "Rats", "Attributes": "Might, Whiskers"})
    fill_in(page, {"How a roll works": "Three bands on 2d6", "A full success is this or more": 12})
    expect(page.locator("#chances")).to_contain_text("success 2.8%")
    field(page, "Hit points").press_sequentially("40 + 0 * wh")
    press(page, "Whiskers")
    page.go_back()
    page.go_forward()
    page.reload()
    expect(field(page, "Hit points")).to_have_value("40 + 0 * Whiskers")
    expect(page.locator("#sample")).to_contain_text("Hit points40")
    before = len(server.ask("GET", "/api/v1/campaigns"))
    button(page, "Start playing").dblclick()
    page.wait_for_url("**/c/*")
    assert len(server.ask("GET", "/api/v1/campaigns")) == before + 1
    page.go_back()
    expect(field(page, "Attributes")).to_have_value("Might, Whiskers")
    page.goto(server.address)
    page.get_by_role("link", name="Make your own game").click()
    page.wait_for_selector("body[data-ready]")
    expect(field(page, "Attributes")).to_have_value("")
    fill_in(page, {"Attributes": "Nose"})
    page.reload()
    press(page, "Start again")
    expect(field(page, "Attributes")).to_have_value("")


def test_a_game_with_no_combat_gains_it_and_a_roll_of_its_own(visit, server):
    campaign = Campaign(server, "atlantean")
    hero, foe = campaign.npc("Ada"), campaign.npc("Orc")
    page = visit(f"{campaign.here}/rules", screen=PHONE)
    page.get_by_role("link", name="Change the game").click()
    for kit in "Add hit points", "Add weapons, armor and attack":
        press(page, kit)
        adopt(page)
    campaign.api("POST", f"/characters/{hero}/do", action="attack", targets=[foe], dice="3,4")
    assert campaign.value(foe, "hp") == 7

    press(page, "Add a roll")
    fill_in(
        panel(page), {"Name": "Omen", "Outcomes 3: Name": "doom", "Outcomes 3: When": "Dice == 2"}
    )
    press(panel(page), "Move Outcomes 3 up")
    expect(field(page, "Outcomes 2: Name")).to_have_value("doom")
    press(panel(page), "Remove Outcomes 1")
    expect(page.locator("#tried")).to_contain_text("doom 2.8%, failure 97.2%")
    close(page)
    go(page, page.url)
    press(page, "Add a roll")
    expect(field(page, "Outcomes 1: Name")).to_have_value("doom")
    adopt(page)
    expect(button(page, "Omen")).to_be_visible()


def test_changes_are_undone_where_they_were_made_though_play_went_on(visit, campaign):
    page = visit(f"{campaign.here}/change", screen=PHONE)
    for name in "Gold", "Silver":
        press(page, "Add a counter")
        fill_in(panel(page), {"Name": name})
        adopt(page)
    kurn = campaign.npc("Kurn")
    campaign.api("PATCH", f"/characters/{kurn}", values={"xp": 4})
    for name in "Silver", "Gold":
        press(page, f"Undo The rules change: {name} is added")
        expect(button(page, name)).to_be_hidden()
    expect(page.locator("#undo")).to_be_hidden()
    assert campaign.value(kurn, "xp") == 4


def test_the_longest_begun_name_is_completed_and_a_stale_check_can_be_made_again(visit, campaign):
    page, other = (visit(f"{campaign.here}/change") for _ in range(2))
    press(page, "Add a worked-out value")
    fill_in(panel(page), {"Name": "Vigor"})
    field(page, "Formula").press_sequentially("Hit p")
    page.keyboard.press("Tab")
    expect(field(page, "Formula")).to_have_value("Hit points")
    press(panel(page), "Check")
    expect(button(page, "Adopt this change")).to_be_visible()
    press(other, "Add a counter")
    fill_in(panel(other), {"Name": "Gold"})
    adopt(other)
    press(page, "Adopt this change")
    expect(error(page)).to_contain_text("Check again")
    adopt(page)
    expect(button(page, "Vigor")).to_be_visible()


def test_an_error_does_not_cover_a_forms_pinned_button(visit, campaign):
    page = visit(f"{campaign.here}/change", screen=PHONE)
    press(page, "Add a roll")
    press(panel(page), "Check")
    expect(error(page)).to_contain_text("Fill in")
    button(panel(page), "Check").click(trial=True)
    check = button(panel(page), "Check").bounding_box()
    assert check["y"] + check["height"] <= error(page).bounding_box()["y"]
