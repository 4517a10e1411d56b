"""Forecasts of a fight, in the tracker and on the workbench."""

import pytest
from playwright.sync_api import expect

from browser.visiting import PHONE, field, press


@pytest.fixture
def fighters(campaign):
    return [
        campaign.hero("Kurn", {"race_hp": 30, "weapons.axe": 8}),
        campaign.npc("Raider", {"race_hp": 12, "weapons.club": 6}),
    ]


def test_one_tap_in_the_tracker_and_the_answer_outlasts_a_turn(visit, campaign, fighters):
    campaign.api("POST", "/encounter/combatants", characters=fighters)
    page = visit(f"{campaign.here}/table", screen=PHONE)
    # Fights long enough that the forecast cannot finish before the tap on Cancel.
    for each in fighters:
        campaign.api("PATCH", f"/characters/{each}", values={"race_hp": 2000})
    press(page, "How dangerous?")
    press(page, "Cancel")
    expect(page.locator("#danger")).to_have_text("It was cancelled.")
    for each in fighters:
        campaign.api("PATCH", f"/characters/{each}", values={"race_hp": 20})
    press(page, "Reveal Raider")
    expect(page.locator("#danger")).to_be_empty()
    press(page, "How dangerous?")
    press(page, "Begin")
    expect(page.locator("#danger")).to_contain_text("Estimated from 10,000 fights")
    press(page, "Next turn")
    expect(page.locator("#order > li").last).to_have_attribute("aria-current", "true")
    expect(page.locator("#danger .sides")).to_contain_text("The party wins")


def test_the_workbench_charts_the_number_of_foes(visit, campaign, fighters):
    page = visit(f"{campaign.here}/workbench/fight")
    expect(field(page, "Kurn").first).to_be_checked()
    field(page, "How many").fill("3")
    press(page, "How dangerous?")
    expect(page.locator("#findings")).to_contain_text("It is closest with 2 × Raider")
    page.get_by_text("blow by blow").click()
    expect(page.locator(".story li").first).to_contain_text("attacks")
