"""Text that two people type at once, or that is left by going Back or closing the tab."""

from playwright.sync_api import expect

from browser.visiting import field, go, panel, press, settle


def test_two_people_type_in_the_same_notes(visit, campaign):
    kurn = campaign.hero("Kurn", {"notes": "Owes 40 gold"})
    first, second = (visit(f"{campaign.here}/characters/{kurn}") for _ in range(2))
    second.context.set_offline(True)
    field(second, "Notes").fill("Owes 40 gold\nHas the map")
    field(first, "Notes").fill("Owes 40 gold\nFears the sea")
    field(first, "Notes").blur()
    settle(first)
    second.context.set_offline(False)
    for page in (second, first):
        expect(field(page, "Notes")).to_have_value("Owes 40 gold\nFears the sea\nHas the map")

    field(first, "Notes").fill("Owes 40 gold\nFears the sea\nHas the map\nFled")
    expect(field(second, "Notes")).to_have_value("Owes 40 gold\nFears the sea\nHas the map\nFled")
    second.keyboard.type(" home")
    expect(field(first, "Notes")).to_have_value(
        "Owes 40 gold\nFears the sea\nHas the map home\nFled"
    )


def test_two_people_change_the_same_boxes_of_an_entry(visit, campaign):
    address = f"{campaign.here}/library/weapons/entry"
    campaign.server.ask("POST", address, name="Axe", values={"dr": "8"}, help="Heavy.")
    pages = [visit(f"{campaign.here}/library?list=weapons") for _ in range(2)]
    for page, dr, help in zip(pages, "97", ("Two hands.", "Costly."), strict=True):
        page.locator("[data-panel*='name=Axe']").first.click()
        panel(page).locator("[name='values:dr']").fill(dr)
        field(panel(page), "Help").fill(f"Heavy.\n{help}")
    first, second = pages
    press(first, "Save")
    expect(panel(first)).to_be_hidden()
    press(second, "Save")
    settle(second)
    second.get_by_label("Use mine: 7").check()
    press(second, "Save")
    expect(panel(second)).to_be_hidden()
    settle(first)
    first.locator("[data-panel*='name=Axe']").first.click()
    expect(field(panel(first), "Help")).to_have_value("Heavy.\nTwo hands.\nCostly.")
    expect(panel(first).locator("[name='values:dr']")).to_have_value("7")


def test_back_keeps_a_typed_name(visit, campaign):
    kurn = campaign.hero("Kurn")
    page = visit(campaign.here)
    go(page, f"{campaign.here}/characters/{kurn}")
    field(page, "Name").fill("Kurn the Bold")
    page.go_back()
    expect(page.get_by_role("link", name="Kurn the Bold")).to_be_visible()


def test_the_editors_draft_outlasts_its_tab(browser, server, campaign):
    with browser.new_context() as context:
        context.request.get(server.link)
        page = context.new_page()
        go(page, f"{campaign.here}/workbench/rulebook")
        field(page, "House rules").fill("# An hour's work")
        page.close()
        first, second = context.new_page(), context.new_page()
        for page in (first, second):
            go(page, f"{campaign.here}/workbench/rulebook")
            expect(field(page, "House rules")).to_have_value("# An hour's work")
        field(second, "House rules").fill("# Two hours' work")
        expect(field(first, "House rules")).to_have_value("# Two hours' work")


def test_a_new_hero_s_name_outlasts_going_back(visit, campaign):
    page = visit(f"{campaign.here}/table")
    go(page, campaign.here)
    press(page, "New hero")
    field(panel(page), "Name").fill("Kurn")
    page.go_back()
    go(page, campaign.here)
    press(page, "New hero")
    expect(field(panel(page), "Name")).to_have_value("Kurn")
