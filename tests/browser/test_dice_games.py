"""The two example games of dice, played from the first page."""

from playwright.sync_api import expect

from browser.visiting import (
    PHONE,
    add_bonus,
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
    shows,
    write,
)


def with_a_foe(visit, game, name):
    """Starts the game, makes an NPC, and leaves the page on a new hero."""
    page = visit(screen=PHONE)
    press(page, game)
    expect(button(page, "New NPC")).to_be_visible()
    here = page.url
    press(page, "New NPC")
    field(panel(page), "Name").fill(name)
    press(page, "Begin")
    page.wait_for_url("**/characters/*")
    go(page, here)
    begin(page, "Ada")
    return page


def test_a_pool_is_rolled_pushed_and_thrown_at_several(visit):
    page = with_a_foe(visit, "Salt Road", "Raider")
    for name, score in {"Grit": 4, "Hands": 2, "Wits": 2, "Heart": 2}.items():
        write(page, name, score)
    finish(page)

    press(page, "Roll Grit")
    field(panel(page), "Extra dice").fill("16")
    # Of 20 dice, none shows more than 3 once in 2**20 times.
    expect(page.locator("#odds tr", has_text="critical")).to_contain_text("87%")
    expect(page.locator("#odds tr", has_text="failure")).to_contain_text("<0.01%")
    field(panel(page), "Extra dice").fill("0")
    expect(page.locator("#real-help")).to_contain_text("Roll 4 × d6.")
    panel(page).get_by_role("checkbox", name="Push").check()
    result = roll(page, "1 3 6 2 6 1")
    expect(result).to_contain_text("4d6 ([1], [3], 6, [2])")
    expect(result).to_contain_text("critical")
    close(page)
    expect(field(page, "Harm")).to_have_value("2")

    press(page, "Fire pot")
    for name in ("Raider", "Ada"):
        panel(page).get_by_role("checkbox", name=name).check()
    expect(page.locator("#odds table")).to_have_count(2)
    result = roll(page, "6 1 5 2 3")
    expect(result).to_contain_text("Against Raider: the highest of 2d6 (6, [1]) = 6: clear")
    expect(result).to_contain_text("Against Ada: the highest of 2d6 (5, [2]) ≠ 6: burned")
    close(page)
    expect(field(page, "Harm")).to_have_value("5")


def test_step_dice_are_bought_and_a_foe_is_shaken_and_then_wounded(visit):
    page = with_a_foe(visit, "Brass County", "Clanker")
    for die in ("d6", "d8", "d10"):
        press(page, "Raise Speed")
        expect(field(page, "Speed")).to_have_value(die)
    write(page, "Brawn", "d8")
    expect(page.locator("#purse")).to_contain_text("0 points left")
    finish(page)
    shows(page, "Fists, Damage", "d8!")
    add_bonus(page, "Brass knuckles", "Fists, Damage", "+1d4")
    shows(page, "Fists, Damage", "d8! + d4")

    press(page, "Attack")
    fill_in(panel(page), {"Target": "Clanker"})
    expect(page.locator("#real-help")).to_contain_text("1 × d10, 1 × d6")
    # The wild die explodes for a raise, which adds a third die to the damage.
    result = roll(page, "2 6 3 1 2 2")
    expect(result).to_contain_text("{[d10! (2)], d6! (6!3)}kh1 = 9: shaken")
    press(page, "Attack")
    expect(page.locator("#odds tr", has_text="shaken")).to_contain_text("0%")
    expect(roll(page, "4 1 4 1")).to_contain_text("wounded")
