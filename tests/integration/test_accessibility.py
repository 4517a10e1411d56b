"""axe-core on every page and panel that links and buttons lead to."""

import re

from browser.serving import Campaign, Player
from browser.visiting import LAPTOP, PATIENCE_MS, PHONE
from playwright.sync_api import expect

from integration.hosting import NPM

AUDIT = """async ([place, options]) => {
    const { violations } = await axe.run(place, { resultTypes: ["violations"], ...options });
    return violations.map(({ id, nodes }) => `${id}: ${nodes.slice(0, 3).map(each => each.html)}`);
}"""
LEADS = """() => [
    [...document.querySelectorAll("a[href^='/']:not([download], [target], [href^='/api'])")]
        .map(a => a.href),
    [...document.querySelectorAll("[data-panel]")].map(each => each.dataset.panel),
    [...document.querySelectorAll("[data-explain]")].map(each =>
        `${each.closest("[data-sheet]").dataset.sheet}/explain?id=${each.dataset.explain}`),
]"""
OPEN_PANEL = "async address => (await import('/static/page.js')).openPanel(address)"


def kind(address):
    """What is the same for each character, action or list."""
    return re.sub(r"\b[0-9a-f]{12}\b|[?#].*|(?<=/actions/).*|(?<=/library/)[^/?]+", "*", address)


class Audit:
    def __init__(self, context):
        context.set_default_timeout(PATIENCE_MS)
        context.add_init_script(path=NPM / "axe-core/axe.min.js")
        self.page, self.seen, self.faults = context.new_page(), set(), {}

    def check(self, name, place="html"):
        """On a phone in a light theme, and for contrast on a laptop in a dark one."""
        contrast = {"runOnly": "color-contrast"}
        for screen, theme, options in (LAPTOP, "dark", contrast), (PHONE, "light", {}):
            self.page.set_viewport_size(screen)
            self.page.emulate_media(color_scheme=theme, reduced_motion="reduce")
            for fault in self.page.evaluate(AUDIT, [place, options]):
                self.faults.setdefault(fault, f"{name}, {theme}")

    def is_new(self, address):
        is_new = kind(address) not in self.seen
        self.seen.add(kind(address))
        return is_new

    def crawl(self, *pages):
        """Checks these pages, and then one of each other kind that they lead to."""
        pages = list(pages)
        self.seen.update(map(kind, pages))
        for address in pages:
            self.page.goto(address)
            expect(self.page.locator("body[data-ready]"), address).to_be_visible()
            if self.page.locator("#question form").count():
                for empty in self.page.locator("#formula:invalid").all():
                    empty.fill("str")
                self.page.locator("#question .primary").first.click()
                self.page.wait_for_selector("#answer > :not([data-poll])")
            self.check(address)
            links, *panels = self.page.evaluate(LEADS)
            pages += filter(self.is_new, links)
            while unseen := next(filter(self.is_new, sum(panels, [])), None):  # noqa: RUF017
                self.page.evaluate(OPEN_PANEL, unseen)
                self.check(unseen, "#panel")
                panels += self.page.evaluate(LEADS)[1:]
        return pages


def test_every_page_and_panel(browser, server, host):
    campaign = Campaign(server, "talislanta")
    player, here = Player(campaign, "Ann"), campaign.here
    armed = {"weapons.Axe.dr": 8, "skills.Climbing.attribute": "dex", "gear.Rope.weight": 2}
    fighters = [campaign.hero("Kurn", armed, player), campaign.npc("Orc", armed)]
    draft = campaign.api("POST", "/characters", name="Mira")["id"]
    campaign.api("POST", "/encounter/combatants", characters=fighters)
    campaign.api("POST", "/roll", expression="2d6")
    sample = server.address + server.ask("POST", "/sample?sample=srd")["go"]
    unlinked = [f"{here}/print/{format}?everyone=true" for format in ("pdf", "cards")]
    with browser.new_context() as context:
        audit = Audit(context)
        audit.page.goto(server.link)
        sheets = [f"{here}/characters/{id}" for id in (fighters[0], draft)]
        found = audit.crawl(*sheets, f"{sample}/library", *unlinked, f"{here}/no-such-page")
        audit.page.goto(player.link)
        audit.crawl(f"{here}/table")
        audit.page.add_init_script("delete window.WebAssembly")
        audit.page.goto(host.site)
        audit.check("the site's starting screen")
    assert {"prepare", "odds", "make", "change"} < {each.split("/")[-1] for each in found}
    assert len(audit.seen) > 30
    assert not audit.faults, "\n".join(f"{place}: {each}" for each, place in audit.faults.items())
