"""An evening of Talislanta with spells, poison, loot, rest and XP, none of it kept on paper."""

import re

from playwright.sync_api import expect

from browser.serving import Campaign, Player
from browser.visiting import (
    PHONE,
    button,
    close,
    field,
    fill_in,
    go,
    panel,
    press,
    roll,
    settle,
    write,
)


def add_entry(page, campaign, name, values):
    go(page, f"{campaign.here}/library?list={name.lower()}")
    press(page, f"Add to {name}")
    expect(field(panel(page), "Name")).to_be_visible()
    if panel(page).get_by_text("More:").count():
        panel(page).get_by_text("More:").click()
    fill_in(panel(page), values)
    press(panel(page), "Save")
    expect(panel(page)).to_be_hidden()
    settle(page)


def use(page, action, values, dice=None):
    """Takes an action from the sheet, with real dice if it rolls, and gives the result's text."""
    page.locator(".more-actions").evaluate_all("all => all.forEach(each => each.open = true)")
    button(page, action).last.click()
    expect(panel(page).get_by_role("heading")).to_be_visible()
    for name, value in values.items():
        if value is True:
            panel(page).get_by_role("checkbox", name=name).check()
        else:
            fill_in(panel(page), {name: value})
        settle(page)
    if dice:
        roll(page, dice)
    else:
        panel(page).locator("button.primary").click()
    expect(page.locator("#result")).not_to_be_empty()
    text = page.locator("#result").inner_text()
    close(page)
    return text


def test_an_evening_needs_no_paper(visit, server):
    campaign = Campaign(server, "talislanta")
    gm = visit(campaign.here)
    add_entry(gm, campaign, "Conditions", {"Name": "Venom", "Penalty": 2, "Hurts": 3, "Days": 2})
    add_entry(gm, campaign, "Spells", {"Name": "Bolt", "Skill": "Wizardry", "Damage": "2d6"})
    add_entry(gm, campaign, "Gear", {"Name": "Elixir", "Cost": 25, "Healing": "2d6"})
    add_entry(gm, campaign, "Gear", {"Name": "Blade venom", "Gives": "Venom"})
    player = Player(campaign, "Pat")
    skill = {"skills.Wizardry.level": 5, "skills.Wizardry.attribute": "mr"}
    ilse = campaign.hero("Ilse", {"mr": 3, "xp": 20, "money": 40} | skill, player)
    heroes = [ilse, campaign.hero("Kurn"), campaign.hero("Mira")]
    raider = campaign.npc("Raider", {"weapons.Knife.dr": 8, "gear.Blade venom.quantity": 1})

    phone = visit(f"{campaign.here}/characters/{ilse}", player.link, PHONE)
    phone.get_by_text("Add quirks").click()
    press(phone, "Add to spells")
    press(phone, "Take Bolt")
    settle(phone)
    close(phone)
    use(phone, "Buy", {"Item": "Elixir"})
    expect(field(phone, "Money")).to_have_value("15")

    campaign.api("POST", "/encounter/combatants", characters=[ilse, raider])
    go(gm, f"{campaign.here}/table")
    press(gm, "Reveal Raider")
    write(gm, "Initiative of Raider", 40)
    press(gm, "Begin")
    go(gm, f"{campaign.here}/characters/{raider}")
    use(gm, "Attack", {"Target": "Ilse"}, "15")
    use(gm, "Use an item", {"Target": "Ilse"})
    go(gm, f"{campaign.here}/table")
    press(gm, "Next turn")
    expect(phone.locator(".vitals")).to_contain_text("9 / 20")

    assert "full success" in use(phone, "Roll Bolt", {"Raider": True}, "8 4 5")
    assert campaign.value(raider, "hp") == 11
    use(phone, "Use an item", {}, "1 2")
    expect(phone.locator(".vitals")).to_contain_text("12 / 20")
    assert "partial success" in use(phone, "Pursue", {"Target": "Raider"}, "12")

    press(gm, "End the encounter")
    press(gm, "Loot for the stash")
    field(panel(gm), "Money").fill("100")
    press(gm, "Put it in the stash")
    press(gm, "Split Money")
    press(panel(gm), "Split")
    expect(gm.locator("#stash")).to_contain_text(re.compile(r"Money\s+1\b"))
    assert [campaign.value(hero, "money") for hero in heroes] == [48, 33, 33]

    press(gm, "Rest the whole party")
    fill_in(panel(gm), {"Days": 2})
    press(panel(gm), "Rest")
    expect(phone.locator(".vitals")).to_contain_text("20 / 20")
    expect(phone.locator("main")).not_to_contain_text("Venom")
    use(phone, "Improve skill", {})
    expect(field(phone, "XP")).to_have_value("8")
