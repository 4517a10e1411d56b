"""A player sees their own dice against an NPC in sight, and learns none of its numbers unlogged."""

import pytest
from web.serving import HTML

RULES = """extends = "talislanta"
[actions.strike]
targets = "one"
inputs.aim = { default = 0 }
rolls.blow = { label = "Damage", formula = "d8 + 1" }
values.down = "'Poisoned' in conditions or 'Scared' in conditions"
values.up = "'Prone' in target.conditions"
rolls.die = "if up == down then d20 else if up then 2d20kh1 else 2d20kl1"
outcomes = [{ id = "hit", when = "die + input.aim >= target.armor + 10" }, { id = "miss" }]
changes = ["target.damage += blow when outcome == 'hit'"]
[actions.duel]
targets = "one"
rolls = { die = "d20", parry = "d12" }
outcomes = [{ id = "hit", when = "die == 20 or die > parry" }, { id = "miss" }]
[actions.shove]
targets = "one"
rolls.total = "d20 - target.race_hp"
[actions.overwhelm]
targets = "one"
inputs.boast = { default = { formula = "total" } }
rolls.total = "(target.armor)d6"
[actions.pierce]
targets = "one"
inputs.aim = { default = 0 }
rolls.total = "if input.aim > target.armor then d12 else d4"
"""
DO, FORM = "{api}/characters/{Kurn}/do", "{here}/characters/{Kurn}/actions"


@pytest.fixture
def ogre(server):
    server.ok("GM", "POST", "{here}/workbench/rulebook/adopt", {"rules": RULES})
    return {"targets": [server.seats.ids["Ogre"]]}


def give(server, name, label):
    server.ok(
        "GM", "POST", f"{{api}}/characters/{{{name}}}/bonuses", {"label": label, "amounts": {}}
    )


def form(server, ogre, action, **inputs):
    body = ogre | {"inputs": inputs}
    return server.ask("Ana", "POST", f"{FORM}/{action}/preview", body, headers=HTML).text


def told(server, ogre, action, dice):
    server.ok("Ana", "POST", DO, ogre | {"action": action, "dice": dice})
    return server.seats.told("Ben")[-1]


def test_a_roll_that_the_highest_face_makes_needless_is_not_asked_for_outright(server, ogre):
    assert "Roll 1 × d20. Parry, if needed: 1 × d12." in form(server, ogre, "duel")


def test_the_dice_and_the_conditions_that_changed_them_are_told(server, ogre):
    assert "Roll 1 × d20. Damage, if needed: 1 × d8." in form(server, ogre, "strike")
    for label in "Poisoned", "Scared", "Hungry":
        give(server, "Kurn", label)
    cause = "The dice are 2d20kl1, because of Poisoned and Scared."
    assert cause in form(server, ogre, "strike") and "Roll 2 × d20." in form(server, ogre, "strike")
    assert told(server, ogre, "strike", "18 6") == (
        f"Kurn: Strike | Against Ogre: 2d20kl1 ([18], 6): miss | {cause}"
    )


def test_only_the_targets_condition_that_changed_the_dice_is_named(server, ogre):
    for label in "Prone", "Cursed":
        give(server, "Ogre", label)
    line = told(server, ogre, "strike", "18 6 4")
    assert "2d20kh1 (18, [6]), d8 (4) + 1: hit" in line and "because of Prone on Ogre." in line
    assert "Cursed" not in line + form(server, ogre, "strike")


def test_no_number_of_the_targets_comes_with_the_dice(server, ogre):
    assert told(server, ogre, "shove", "12").split(" | ", 1)[1] == "Against Ogre: d20 (12)"
    assert "d6" not in told(server, ogre, "overwhelm", "1 2 3")
    assert "× d6" not in form(server, ogre, "overwhelm")
    refused = server.ask("Ana", "POST", DO, ogre | {"action": "overwhelm", "dice": "1 2"})
    assert refused.json()["message"] == "That cannot be done to Ogre. Ask the GM."


@pytest.mark.parametrize("action", ["strike", "pierce"])
def test_the_form_is_the_same_whatever_the_targets_numbers(server, ogre, action):
    before = [form(server, ogre, action, aim=aim) for aim in (0, 5)]
    server.ok("GM", "PATCH", "{api}/characters/{Ogre}", {"values": {"armor": 9}})
    assert [form(server, ogre, action, aim=aim) for aim in (0, 5)] == before


@pytest.mark.parametrize("dice, why", [("13", "a d8 is needed next"), ("13 99", "cannot show")])
@pytest.mark.parametrize("path, more", [(DO, {"action": "strike"}), (f"{FORM}/strike", {})])
def test_a_refusal_that_shows_a_hit_is_logged(server, ogre, path, more, dice, why):
    damage, others = server.seats.value(ogre["targets"][0], "damage"), server.seats.told("Ben")
    refused = server.ask("Ana", "POST", path, ogre | more | {"dice": dice})
    assert refused.status_code == 422 and why in refused.json()["message"]
    for who in "GM", "Ana":
        assert f"refused | Against Ogre, with real dice {dice}:" in server.seats.told(who)[-1]
    assert server.seats.told("Ben") == others
    assert server.seats.value(ogre["targets"][0], "damage") == damage


def test_a_player_with_no_weapon_is_told_so(server, ogre):
    made = server.ok("Ana", "POST", "{api}/characters", {"name": "Monk"})
    monk = f"{{api}}/characters/{made['id']}"
    server.ok("Ana", "POST", f"{monk}/finish", {})
    refused = server.ask("Ana", "POST", f"{monk}/do", ogre | {"action": "attack"})
    assert "Monk has no weapons" in refused.json()["message"]
