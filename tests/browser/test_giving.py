import re

from playwright.sync_api import expect

from browser.serving import Player
from browser.visiting import PHONE, field, go, panel, press, settle, write


def test_loot_is_split_and_given_and_shows_in_the_history(visit, campaign):
    player = Player(campaign, "Pat")
    ana, bo = campaign.hero("Ana", player=player), campaign.hero("Bo")
    gm = visit(f"{campaign.here}/table")
    press(gm, "Loot for the stash")
    for label, text in {"Money": "101", "Item": "Elixir", "Quantity": "3"}.items():
        field(panel(gm), label).fill(text)
    press(gm, "Put it in the stash")
    press(gm, "Split Money")
    field(gm, "Reason").fill("The tomb")
    press(panel(gm), "Split")
    expect(gm.locator("#stash")).to_contain_text(re.compile(r"Money\s+1\b"))
    press(gm, "New counter")
    field(panel(gm), "Name").fill("Alarm")
    field(gm, "Out of").fill("4")
    press(panel(gm), "Add")
    press(gm, "Raise Alarm")
    settle(gm)

    phone = visit(f"{campaign.here}/table", player.link, PHONE)
    expect(phone.locator("#stash")).to_contain_text("Alarm 1 of 4")
    press(phone, "Give Elixir from the stash")
    field(phone, "To").select_option(label="Ana")
    press(panel(phone), "Give")
    expect(gm.locator("#stash")).to_contain_text("Elixir × 2")
    go(phone, f"{campaign.here}/characters/{ana}")
    for text in ("+20", "+20", "-35"):
        write(phone, "Money", text)
    expect(field(phone, "Money")).to_have_value("55")
    press(phone, "Give Money")
    field(phone, "To").select_option(label="Bo")
    field(phone, "How much").fill("5")
    press(panel(phone), "Give")
    press(phone, "History of XP and Money")
    expect(panel(phone)).to_contain_text("+50 Money The party splits Money: The tomb")
    assert [campaign.value(id, "money") for id in (ana, bo)] == [50, 55]
