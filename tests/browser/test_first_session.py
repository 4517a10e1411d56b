"""What the pages tell a group that has just begun, and has little on its sheets."""

from browser.serving import Campaign
from browser.visiting import PHONE


def lines_of(words):
    """Return how many lines an element's text takes."""
    return words.evaluate("""element => {
        const range = document.createRange();
        range.selectNodeContents(element);
        const boxes = [...range.getClientRects()];
        return 1 + boxes.filter((box, i) => i && box.top >= boxes[i - 1].bottom - 2).length;
    }""")


def test_a_roll_that_needs_no_target_does_not_miss_one(server):
    campaign = Campaign(server, "talislanta")
    form = f"{campaign.here}/characters/{campaign.hero('Kurn')}/actions"
    assert "nobody to aim at" in server.client.get(f"{form}/attack").text
    assert "nobody to aim at" not in server.client.get(f"{form}/attribute_roll").text


def test_npcs_who_cannot_attack_are_pointed_out_before_they_are_kept(server):
    def is_warned(game, **form):
        made = server.client.post(f"{Campaign(server, game).here}/prepare/npcs", json=form)
        assert "Keep the ticked" in made.text
        return "nothing to attack with" in made.text

    assert is_warned("talislanta", count=1) and is_warned("seventh-sun", count=1)
    assert not is_warned("atlantean", count=1)
    assert not is_warned("srd", count=1, template="Goblin")


def test_the_tracker_says_how_to_add_an_attack(server):
    for game, has_attack in ("twelve-point", False), ("talislanta", True):
        campaign = Campaign(server, game)
        campaign.api("POST", "/encounter/combatants", characters=[campaign.npc("Guard")])
        page = server.client.get(f"{campaign.here}/table").text
        assert ("This game has no attack" in page) != has_attack


def test_health_is_not_split_between_lines(visit, server):
    campaign = Campaign(server, "talislanta")
    campaign.api("POST", "/encounter/combatants", characters=[campaign.hero("Kurn")])
    page = visit(f"{campaign.here}/table", screen=PHONE)
    assert lines_of(page.locator(".order .health .amount")) == 1


def test_the_manuals_tables_keep_words_whole(visit, server):
    page = visit(screen=PHONE)
    page.goto(f"{server.address}/manual/README.md")
    assert lines_of(page.get_by_role("cell", name="Programming", exact=True)) == 1
    page.goto(f"{server.address}/manual/docs/games/talislanta.md")
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
