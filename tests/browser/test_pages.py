"""What holds for every page of every game."""

from functools import cache

import pytest
from playwright.sync_api import expect

from browser.serving import Campaign
from browser.visiting import PHONE, button, field, panel
from statwright.rulebook import load

PAGES = (
    "",
    "/table",
    "/rules",
    "/change",
    "/settings",
    "/prepare",
    "/workbench/odds",
    "/workbench/rulebook",
)
LONG = "Hubert Wolfeschlegelsteinhausenbergerdorffwelchevoralternwaren"
GEAR = {
    "seventh-sun": {f"weapons.{LONG}.damage": "2d6 + brawn"},
    "talislanta": {f"weapons.{LONG}.dr": 8, f"skills.{LONG}.attribute": "rc"},
}

MEASURE = """() => {
    const controls = document.querySelectorAll("a, button, input, select, textarea");
    const named = each => each.ariaLabel || each.labels?.length
        || (each.matches("a, button") && each.textContent.trim());
    const fetched = performance.getEntriesByType("resource").map(each => each.name.split("#")[0]);
    return {
        width: document.documentElement.scrollWidth,
        nameless: [...controls]
            .filter(each => !each.matches("[hidden], [type=hidden]") && !named(each))
            .map(each => each.outerHTML),
        assets: [...new Set(fetched)].filter(name => name.includes("/static/")),
    };
}"""


@pytest.mark.parametrize("game", load.built_in_ids())
def test_each_page_fits_a_phone_is_labelled_and_is_light(visit, server, game):
    campaign = Campaign(server, game, LONG)
    hero = campaign.hero(LONG, GEAR.get(game))
    draft = campaign.api("POST", "/characters", name=LONG)["id"]
    campaign.api("POST", "/encounter/combatants", characters=[hero, campaign.npc(LONG)])
    page = visit(screen=PHONE)
    size = cache(lambda address: len(server.client.get(address).content))
    for path in (*PAGES, f"/characters/{hero}", f"/characters/{draft}"):
        html = page.goto(campaign.here + path).body()
        found = page.evaluate(MEASURE)
        assets = sum(map(size, found["assets"]))
        assert (found["width"], found["nameless"]) == (PHONE["width"], []), path
        assert 20_000 < assets < 200_000 - len(html), path


def test_a_roll_by_keyboard_alone(visit, server):
    campaign = Campaign(server, "seventh-sun")
    page = visit(f"{campaign.here}/characters/{campaign.hero('Vex')}")
    field(page, "Name").focus()
    for key in ("Tab", "Tab", "Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(button(panel(page), "Roll")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator("#result")).to_contain_text("Vex: Attribute roll")
    page.keyboard.press("Escape")
    expect(button(page, "Roll Brawn")).to_be_focused()
