"""A sheet does not grow with the library."""

import re

from web.serving import HTML

from statwright import limits


def test_a_weapons_ammunition_suggests_the_sheets_own_gear_and_takes_any_entry(bench):
    table = bench("talislanta")
    entries = "".join(f'"Item {number}" = {{}}\n' for number in range(300))
    table.adopt(f'extends = "talislanta"\n[library.gear]\n{entries}')
    given = {"weapons.Bow.dr": 6, "weapons.Bow.ammo": "Item 298", "gear.Item 299.quantity": 9}
    hero = table.npc("Ada", **given)
    page = table.server.ask("GM", "GET", f"/c/{table.id}/characters/{hero}", headers=HTML).text
    offered = re.findall(r'<option value="(Item \d+)"', page)
    assert offered[0] == "Item 299" and len(offered) == limits.NAMES_SUGGESTED
    assert table.values(hero)["weapons.Bow.ammo"] == "Item 298"
