"""A sheet goes on following its rules as it is edited."""

from pathlib import Path

import pytest
from common import SRD

import statwright

FIGHTER = {"race": "Elf", "class": "Fighter", "armor": "Chain Mail", "weapons": ["Longsword"]}
KIT = """
name = "Kit"
attributes.might = "Might"
values.armor = "0"
fields.items = "list"
fields.gold = { default = 0 }
fields.purse = { set_at_finish = true, default.formula = "might + 5" }
fields.skills.columns.level = 0
fields.gear.columns.slots = 1
library.gear.Mail = { slots = 2, grants.armor = 2 }
creation.kit.changes = ["items += 'Torch'", "gear += 'Sack'", "gold = 10"]
actions.take = { inputs.what = "text", changes = "gear += input.what" }
actions.give = { targets = "one", inputs.what = "text", changes = "target.gear += input.what" }
actions.learn = { inputs.what = "text", changes = "skills[input.what].level = 0" }
"""
KIN = """
name = "Kin"
attributes.might = "Might"
fields.kin = { type = "choice", catalogue = { Giant = {}, Sprite = {} } }
fields.clan = { type = "choice", hidden = "kin != 'Giant'", catalogue.Frost.grants.might = 1 }
fields.gifts = { type = "list", hidden = "not given(clan)", catalogue.Ice.grants.might = 2 }
"""


@pytest.fixture
def kit(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("kit.toml").write_text(KIT, "utf-8")
    return "kit.toml"


@pytest.mark.parametrize(
    ("id", "change", "expected"),
    [
        ("ac", "armor=", 10),
        ("max_hp", "level=2", 14),
        ("weapons.Longsword.to_hit", "str=14", 4),
    ],
)
def test_a_step_up_and_back_down_follows_the_formula_again(id, change, expected):
    hero = statwright.new(SRD, FIGHTER)
    stepped = hero.set([f"{id}+=1"]).set([f"{id}-=1"])
    assert stepped == hero
    assert stepped.set([change])[id] == expected


def test_a_typed_number_holds_until_it_is_set_to_nothing():
    hero = statwright.new(SRD, FIGHTER).set(["ac=17", "armor="])
    assert hero["ac"] == 17
    assert hero.set(["ac="])["ac"] == hero.set(["ac="]).set(["ac="])["ac"] == 10


def test_an_entrys_own_cell_is_not_typed_over_it():
    hero = statwright.new(SRD, FIGHTER)
    assert hero.set(["weapons.Longsword.dice=1d10"]).set(["weapons.Longsword.dice=1d8"]) == hero


def test_a_new_hero_follows_a_formula_and_a_stat_block_does_not():
    assert statwright.new(SRD, FIGHTER | {"ac": 16}).set(["armor="])["ac"] == 10
    assert statwright.new(SRD, template="Commoner").set(["dex=18"])["ac"] == 10


def test_what_is_set_at_the_finish_stays_fixed(kit):
    assert statwright.new(kit).set(["purse+=1"]).set(["purse-=1"]).set(["might=3"])["purse"] == 5
    draft = statwright.new(kit, draft=True).set(["purse+=1"]).set(["purse-=1"])
    assert draft.set(["might=3"])["purse"] == 8


def test_a_number_that_another_formula_needs_typed_stays_typed():
    monster = statwright.new(SRD, ["str=14"], npc=True)
    armed = monster.set(["weapons.Bite.dice=1d6+2", "weapons.Bite.to_hit=4"])
    assert armed["weapons.Bite.bonus"] == 0


def test_the_terminal_marks_a_typed_number(terminal, tmp_path):
    statwright.new(SRD, FIGHTER).save(tmp_path / "a.json")
    assert "typed over" not in terminal.text("show a.json")
    assert "ac is typed over 16" in terminal.text("set a.json ac=17")
    assert "17 (typed over 16)" in terminal.text("show a.json")
    assert "typed over 16" in terminal.text("explain a.json ac")


def test_a_stat_block_is_marked_only_where_it_differs_from_the_rules(terminal):
    shown = terminal.text(f"new '{SRD}' --template Goblin -o a.json")
    assert "15 (typed over 12)" in shown and "typed over 1d6" not in shown


def test_a_new_race_drops_the_subrace_that_it_hides():
    elf = statwright.new(SRD, FIGHTER | {"subrace": "High Elf"}, draft=True)
    human = elf.set({"race": "Human"}).finish()
    assert (human["subrace"], human["int"]) == (None, 9)


def test_one_dropped_pick_drops_the_next_in_any_game(tmp_path):
    (game := tmp_path / "kin.toml").write_text(KIN, "utf-8")
    giant = statwright.new(game, ["kin=Giant", "clan=Frost", "gifts+=Ice"])
    assert (giant["might"], giant.set(["kin=Sprite"])["might"]) == (3, 0)


def test_a_draft_keeps_and_shows_a_pick_that_a_number_would_hide(terminal, tmp_path):
    (tmp_path / "kin.toml").write_text(KIN.replace("kin != 'Giant'", "base.might < 1"), "utf-8")
    terminal.json("new kin.toml --draft might=1 clan=Frost -o a.json")
    terminal.json("set a.json might=0")
    assert "Frost" in terminal.text("show a.json")


def test_a_half_elf_is_warned_of_what_is_not_chosen():
    hero = statwright.new(SRD, {"race": "Half-Elf", "class": "Rogue"})
    said = [each.message for each in hero.problems if each.level == "warning"]
    assert "Skills not chosen: 8." in said
    assert "A half-elf raises two scores by 1. Not chosen: 2." in said


def test_ammunition_is_weighed_by_the_piece_and_a_pack_by_its_contents():
    assert statwright.new(SRD, ["gear.Arrow=20", "gear+=Explorer's Pack"], npc=True)["load"] == 60


def test_adding_at_creation_adds_to_what_creation_gives(kit):
    hero = statwright.new(kit, ["items+=Rope", "items+=Torch", "gear+=Mail", "gold+=5"])
    assert (hero["items"], hero["gold"]) == (["Rope", "Torch"], 15)
    assert {"gear.Sack.slots", "gear.Mail.slots"} <= hero.values.keys()
    assert statwright.new(kit, ["items=Rope"])["items"] == ["Rope"]
    assert statwright.new(kit, ["items-=Torch"])["items"] == []


def test_an_action_on_saved_characters_finds_any_entry(kit, terminal):
    for name in "ab":
        terminal.json(f"new {kit} -o {name}.json")
    terminal.json("do a.json give what=mail --target b.json")
    terminal.json("do a.json take what=mail")
    assert [statwright.load(f"{name}.json")["armor"] for name in "ab"] == [2, 2]


def test_a_new_row_at_its_default_is_a_change(kit):
    (change,) = statwright.new(kit).do("learn", {"what": "Swim"}).changes
    assert (change.id, change.old, change.new) == ("skills.Swim.level", None, 0)


@pytest.mark.parametrize(
    ("command", "meant"),
    [
        ("bonus a.json pois", "Poisoned"),
        ("bonus a.json Poisond", "Poisoned"),
        ("set a.json gear+=Sheild", "Shield"),
        ("set a.json gear.Torhc.quantity=2", "Torch"),
        ("set a.json 'armor=Chain Male'", "Chain Mail"),
        (f"new '{SRD}' --npc gear+=Sheild -o b.json", "Shield"),
    ],
)
def test_the_terminal_refuses_a_near_miss_unless_shown_to_keep_it(
    terminal, tmp_path, command, meant
):
    statwright.new(SRD, FIGHTER).save(tmp_path / "a.json")
    saved = (tmp_path / "a.json").read_text("utf-8")
    assert f"Did you mean {meant}?" in terminal.refusal(command)
    assert (tmp_path / "a.json").read_text("utf-8") == saved
    terminal.json(f"{command} --as-typed")
    terminal.json("set a.json gear+=Teapot")


def test_a_name_that_is_like_a_mere_suggestion_is_kept(terminal):
    command = "new twelve-point --npc skills.climb.attribute=dexterity -o a.json"
    assert terminal.json(command)["values"]["skills.climb.attribute"] == "dexterity"


def test_an_actions_input_is_checked_for_a_near_miss(kit, terminal):
    terminal.json(f"new {kit} -o a.json")
    assert "Did you mean Mail?" in terminal.refusal("do a.json take what=Maill")
    terminal.json("do a.json take what=Maill --as-typed")
