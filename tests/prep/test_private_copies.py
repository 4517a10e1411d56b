"""A template keeps private copies of the entries that the library lacks."""

import pytest

from statwright.dice.sources import Source
from statwright.engine.creation import creation
from statwright.engine.sheet.sheet import Sheet
from statwright.errors import Refusal
from statwright.prep.npcs import check_template, from_template
from statwright.prep.private_copies import COPIES, without_copies
from statwright.prep.templates import template_from
from statwright.rulebook import load
from statwright.rulebook.library.library_text import with_entries
from statwright.spreadsheets.preview import ImportRequest, preview
from statwright.spreadsheets.writing.character_table import as_spreadsheet
from statwright.spreadsheets.writing.entry_table import list_as_spreadsheet
from statwright.web.forms import entry_form

ENTRIES = {
    ("race", "Orc"): {"hp": 30, "grants": {"str": 2}, "help": "Tusked. " * 2_500},
    ("weapons", "Glaive"): {"dr": 11},
    ("gear", "Belt"): {"grants": {"str": 1, "race_hp": 4}},
}
IDS = ("hp", "str", "weapons.Glaive.dr")


def adding(book, entries):
    return load.from_text(with_entries(book, entries))


def numbers(character):
    values = Sheet(character).values()
    return [values[id] for id in IDS]


def made(book):
    return from_template(book, "Chief", (), Source(0)).character


def imported(book, data, name="foes.csv"):
    found = preview(book, ImportRequest(data, name, "templates"))
    found.check()
    return found


@pytest.fixture
def bare():
    return load.built_in("talislanta")


@pytest.fixture
def chief(bare):
    """An NPC whose race, weapon and gear are its own copies."""
    given = ["name=Chief", "race=Orc", "str=1", "weapons+=Glaive", "gear+=Belt"]
    return creation.new(adding(bare, ENTRIES), given, npc=True).character.under(bare, {})


@pytest.fixture
def book(bare, chief):
    return adding(bare, {("templates", "Chief"): template_from(chief)})


def test_an_npc_saved_as_a_template_keeps_what_its_own_entries_give(book, chief):
    assert numbers(made(book)) == numbers(chief) == [34, 4, 11]


def test_the_library_wins_over_a_copy(book):
    assert numbers(made(adding(book, {("weapons", "Glaive"): {"dr": 3}}))) == [34, 4, 3]


def test_a_copy_can_be_given_up(chief):
    template = template_from(chief)
    assert set(without_copies(template, [("race", "orc")])[COPIES]) == {"weapons", "gear"}
    assert COPIES not in without_copies(template, chief.kept)


def test_copies_survive_the_form(bare, chief):
    form = entry_form.form_of(bare, "templates", template_from(chief))
    form.values |= {"str": "2", "race_hp": "40"}
    written = entry_form.written_of(bare, "templates", form)
    assert numbers(made(adding(bare, {("templates", "Chief"): written}))) == [40, 5, 11]


@pytest.mark.parametrize("kind", ["csv", "xlsx"])
def test_copies_survive_export_and_import(bare, book, kind):
    data = list_as_spreadsheet(book, "templates", kind)
    assert numbers(made(imported(bare, data, f"foes.{kind}").book)) == [34, 4, 11]
    assert list(imported(book, data, f"foes.{kind}").entries.same) == [("templates", "Chief")]


def test_copies_stay_when_a_table_changes_the_template(book):
    assert numbers(made(imported(book, b"Name,STR\nChief,2\n").book)) == [34, 5, 11]


def test_an_exported_character_brings_its_copies_to_a_template(bare, chief):
    [data] = as_spreadsheet([chief], "csv").files.values()
    assert numbers(made(imported(bare, data).book)) == [34, 4, 11]


@pytest.mark.parametrize("copies", [3, {"race": "Orc"}, {"race": {"Orc": 3}}])
def test_copies_of_the_wrong_shape_are_refused(bare, copies):
    with pytest.raises(Refusal, match="by list and name"):
        check_template(bare, {COPIES: copies})
