"""The commonest things at the table, each done in one to three taps."""

import pytest
from playwright.sync_api import expect

from browser.scenes import GAMES, fight
from browser.visiting import PHONE, button, go, panel, press, settle


def tap(page, *names):
    """Taps each button in turn, where it is: one that needs scrolling fails."""
    for name in names:
        control = button(panel(page) if panel(page).is_visible() else page, name)
        expect(control).to_be_in_viewport(ratio=0.9)
        control.click()
        if name != "Roll":
            expect(panel(page)).to_be_visible()
        settle(page)
    expect(panel(page)).to_be_hidden()


def last_entry(gm):
    return gm.locator("#log > li").first


@pytest.mark.parametrize("game", GAMES)
def test_the_commonest_things_take_few_taps(visit, server, game):
    scene = fight(server, game)
    campaign, here = scene.campaign, scene.campaign.here
    gm = visit(f"{here}/table")
    phone = visit(f"{here}/characters/{scene.hero}", scene.player.link, PHONE)
    press(phone, "Play")

    for taps, told in [
        ((f"Roll {scene.skill}", "Roll"), scene.skill),
        (("Roll Strength", "Roll"), "Strength"),
        (("Roll Mace", "Aim at Brigand", "Roll"), "Brigand"),
        (("Roll Mace", "Roll"), "Brigand"),
        (("Roll Mace", "Aim at Raider", "Roll"), "Raider"),
        ((f"Roll {scene.spell}", "Aim at Brigand", "Roll"), scene.spell),
    ]:
        before = last_entry(gm).get_attribute("id")
        tap(phone, *taps)
        expect(last_entry(gm)).not_to_have_attribute("id", before)
        expect(last_entry(gm)).to_contain_text(told)
        phone.keyboard.press("Escape")

    health = campaign.value(scene.hero, "hp")
    for page, typed, change in (gm, "5", -5), (phone, "+3", -2):
        press(page, "Damage or heal Ilse")
        page.keyboard.type(f"{typed}\n")
        expect(panel(page)).to_be_hidden()
        settle(page)
        assert campaign.value(scene.hero, "hp") == health + change

    go(phone, f"{here}/rules")
    press(gm, "Ask for a roll")
    panel(gm).get_by_role("radio", name="Perception", exact=True).click()
    press(panel(gm), "Ask")
    phone.get_by_role("button", name="Roll Perception").click()
    expect(gm.locator(f"#answer-{scene.hero} strong").first).to_be_visible()


def test_a_request_shows_an_error_below_its_button_and_the_roll_in_a_toast(visit, server):
    scene = fight(server, "talislanta")
    here = scene.campaign.here
    gm = visit(f"{here}/table")
    gm.set_viewport_size({"width": 390, "height": 740})
    phone = visit(f"{here}/rules", scene.player.link, PHONE)
    press(gm, "Ask for a roll")
    panel(gm).get_by_role("radio", name="Perception", exact=True).click()
    settle(gm)
    for each in panel(gm).locator("#ask-who input").all():
        each.uncheck()
    press(panel(gm), "Ask")
    error, ask = panel(gm).locator(".messages .error"), button(panel(gm), "Ask")
    expect(error).to_contain_text("Choose who rolls")
    panel(gm).locator("#panel-title").scroll_into_view_if_needed()
    expect(error).to_be_in_viewport(ratio=0.9)
    assert ask.bounding_box()["y"] + ask.bounding_box()["height"] <= error.bounding_box()["y"]
    panel(gm).get_by_role("checkbox", name="Ilse").check()
    press(panel(gm), "Ask")
    phone.get_by_role("button", name="Roll Perception").click()
    expect(phone.locator("#toasts .highlights")).to_be_visible()
