"""Conditions with columns, formula cells and unused columns, in templates, tables and printouts."""

import pytest

import statwright
from statwright.engine.explain.difference import differences
from statwright.rulebook.load import from_text
from statwright.web.forms import entry_form

RULES = """
name = "Fear"
attributes.nerve = "Nerve"
scale.average = 2
values.guard = "15"
fields.damage = 0
fields.gear.columns.quantity = 1
fields.gear.columns.uses = { optional = true }
fields.gear.columns.healing = { type = "dice", optional = true }
conditions.columns.value = { default = 1, min = 1 }
conditions.columns.fades = false
conditions.columns.damage = { type = "dice", optional = true }
library.conditions.Frightened = { fades = true, grants.guard = "-value" }
library.conditions.Prone.grants.guard = -2
library.gear.Wand.uses = "1 + nerve"
library.gear.Rope.help = "Fifty feet."
library.templates.Coward.conditions.Frightened.value = 2
library.templates.Craven.bonuses.Frightened.value = 2
library.templates.Knight = { guard = 18, conditions.Frightened.value = 2 }
"""


@pytest.fixture
def game(tmp_path):
    (tmp_path / "fear.toml").write_text(RULES, "utf-8")
    return tmp_path / "fear.toml"


def made(game, template):
    return statwright.npcs(game, 1, template=template)[0]


def test_a_condition_is_given_with_its_value_and_within_its_limits(game):
    calm = statwright.new(game, npc=True)
    assert calm.add_bonus("frightened", {"value": 3})["guard"] == 12
    with pytest.raises(statwright.Refusal, match="1 or more"):
        calm.add_bonus("Frightened", {"value": 0})


def test_the_log_names_a_condition_with_the_value_that_it_uses(game):
    calm = statwright.new(game, npc=True)
    scared = calm.add_bonus("Frightened", {"value": 2}).add_bonus("Prone")
    calmer = scared.set({"conditions.Frightened.value": 1})

    def log(before, after):
        return [str(each) for each in differences(before._sheet, after._sheet, brief=True)]

    assert log(calm, scared) == ["gains Frightened 2", "gains Prone"]
    assert [line[-5:] for line in log(scared, calmer)] == ["2 → 1"]


@pytest.mark.parametrize(("template", "guard"), [("Coward", 13), ("Craven", 13), ("Knight", 16)])
def test_a_template_s_condition_counts_from_the_start_and_survives_its_form(game, template, guard):
    assert made(game, template)["guard"] == guard
    book = from_text(RULES)
    written = book.library["templates", template.lower()].written
    assert entry_form.tidied(book, "templates", written)["bonuses"] == {"Frightened": {"value": 2}}


@pytest.mark.parametrize(
    "cell", ["Frightened 2, Prone", "prone; frightened (2)", "Frightened: 2; Prone"]
)
def test_a_conditions_column_is_imported_with_its_effects(game, imported, tmp_path, cell):
    rules = imported("templates", f'Name,Nerve,Conditions\nRat,1,"{cell}"\n', game)
    assert made(rules, "Rat")["guard"] == 11
    assert statwright.import_table(tmp_path / "table.csv", game).characters[0]["guard"] == 11


@pytest.mark.parametrize("kind", ["csv", "xlsx"])
def test_a_character_s_conditions_come_back_from_a_spreadsheet(game, tmp_path, kind):
    cells = {"value": 2, "fades": False, "conditions.damage": "1d4+1"}
    hero = statwright.new(game, npc=True).add_bonus("Frightened", cells).add_bonus("Potion 2")
    statwright.export([hero], kind, tmp_path / f"out.{kind}")
    (back,) = statwright.import_table(tmp_path / f"out.{kind}", game).characters
    assert back.values == hero.values
    assert back["conditions.Frightened.damage"] == hero["conditions.Frightened.damage"] is not None


def test_a_formula_cell_is_summarized_imported_and_exported(game, imported, tmp_path):
    rules = imported("gear", "Name,Uses\nWand,2 * nerve\nRod,nerve\n", game)
    assert statwright.library(rules, "gear", find="rod")[0].summary == "Uses Nerve"
    statwright.export_entries(rules, "gear", tmp_path / "gear.csv")
    again = imported("gear", (tmp_path / "gear.csv").read_text("utf-8-sig"), game)
    assert statwright.new(again, ["gear+=Wand"], npc=True)["gear.Wand.uses"] == 4
    with pytest.raises(statwright.Refusal, match="number"):
        imported("gear", "Name,Uses\nWand,varies\n", game)


def test_a_formula_cell_survives_the_entry_s_form():
    book, written = from_text(RULES), {"uses": "1 + nerve"}
    assert entry_form.tidied(book, "gear", written) == written
    assert "uses" in entry_form.checked(book, "gear", "Wand", written).formulas


def test_a_printout_has_a_condition_s_value_and_no_unused_column(game, tmp_path):
    hero = made(game, "Coward").set(["gear+=Rope", "gear+=Wand"])
    statwright.export([hero], "markdown", tmp_path / "out.md")
    text = (tmp_path / "out.md").read_text("utf-8")
    assert "Frightened 2" in text
    assert "Uses" in text
    assert "Healing" not in text


def test_a_number_whose_limit_has_fallen_below_it_comes_back_from_a_spreadsheet(game, tmp_path):
    game.write_text(RULES + 'fields.luck = { default = 0, max = "nerve" }', "utf-8")
    hero = statwright.new(game, ["nerve=3", "luck=3"], npc=True).set(["nerve=1"])
    statwright.export([hero], "csv", tmp_path / "out.csv")
    assert statwright.import_table(tmp_path / "out.csv", game).characters[0]["luck"] == 3
