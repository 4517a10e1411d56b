"""The one difference between two sheets."""

import pytest

from statwright.engine.creation import creation
from statwright.engine.edit import edit
from statwright.engine.explain.difference import changed_values, differences
from statwright.engine.sheet.sheet import Sheet
from statwright.files import disk

RULES = """
name = "Keep"
roles.health = "hp"
attributes.might = { label = "Might" }
fields.damage = { type = "number", default = 0 }
fields.gold = { type = "number", default = 0 }
fields.doom = { type = "number", default = 0, hidden = true }
fields.race = { type = "choice", columns.cost = 0 }
fields.talents = { type = "list", columns.cost = 0 }
fields.gear.columns.weight = { type = "number", default = 1 }
values.hp = { label = "Hit points", formula = "10 + might - damage" }
values.lift = { formula = "might * 10" }
library.race.Ogre = { grants = { might = 2 } }
library.race.Gnome = {}
library.talents.Wary = {}
library.conditions.Drained = { grants = { hp = -3 } }
"""


@pytest.fixture
def hero(tmp_path):
    (path := tmp_path / "keep.toml").write_text(RULES, "utf-8")
    given = {"name": "Ada", "might": 0, "race": "Ogre"}
    return creation.new(disk.open_game(str(path)), given, npc=True).character


def lines(before, after, **how):
    return [str(each) for each in differences(Sheet(before), Sheet(after), **how)]


def test_a_score_is_given_as_the_sheet_shows_it(hero):
    raised = edit.edit(hero, ["might+=1"])
    assert lines(hero, raised, brief=True) == ["Might 2 → 3", "Hit points 12 → 13"]
    assert lines(hero, raised, ids=True) == ["might 2 → 3", "hp 12 → 13", "lift 20 → 30"]


def test_hit_points_are_given_without_the_damage_behind_them(hero):
    hurt = edit.edit(hero, {"damage": 4, "gold": 4})
    assert lines(hero, hurt) == ["Gold 0 → 4", "Hit points 12 → 8"]
    assert lines(hurt, hero) == ["Gold 4 → 0", "Hit points 8 → 12"]
    changed = changed_values(Sheet(hero), Sheet(hurt))
    assert [each.slot.id for each in changed] == ["damage", "gold", "hp"]


def test_damage_is_given_where_hit_points_do_not_tell_it(hero):
    both = edit.edit(hero, {"damage": 1, "might": 1})
    assert lines(hero, both, brief=True) == ["Might 2 → 3", "Damage 0 → 1"]


def test_a_condition_is_named_with_what_it_does_to_hit_points(hero):
    drained = edit.add_bonus(hero, "Drained", ())
    assert lines(hero, drained, brief=True) == ["Hit points 12 → 9", "gains Drained"]
    assert lines(drained, hero, brief=True) == ["Hit points 9 → 12", "Drained ends"]


def test_rows_are_named_as_they_come_and_go(hero):
    laden = edit.edit(hero, ["talents+=Wary", "gear+=Rope", "gear.Anvil.weight=50"])
    gained = ["gains Wary", "gains Rope", "gains Anvil", "Anvil, Weight → 50"]
    assert sorted(lines(hero, laden, brief=True)) == sorted(gained)
    assert sorted(lines(laden, hero)) == ["loses Anvil", "loses Rope", "loses Wary"]
    assert "Race Ogre → Gnome" in lines(hero, edit.edit(hero, {"race": "Gnome"}))


def test_a_hidden_field_is_left_out(hero):
    assert lines(hero, edit.edit(hero, {"doom": 3})) == []
