"""What every kind of import shares: its headings, its tabs, and keeping what a file lacks."""

import pytest
from common import SRD
from openpyxl import Workbook

import statwright
from statwright import Refusal
from statwright.files.disk import open_game


def entries(game, list_id):
    return {each.name: each.written for each in open_game(game).entries(list_id)}


@pytest.fixture
def characters(tmp_path):
    def read(table, game="talislanta", **said):
        (tmp_path / "npcs.csv").write_text(table, "utf-8")
        return statwright.import_table(tmp_path / "npcs.csv", game, **said).characters

    return read


@pytest.mark.parametrize("heading", ["Hit Points", "Max HP", "Hit points by race", "HP"])
def test_a_races_hit_points_and_weight_are_its_columns(imported, heading):
    game = imported("race", f"Race,STR,CON,{heading},Body weight (lbs)\nKang,3,2,28,220")
    kang = statwright.new(game, {"race": "Kang"})
    assert (kang["hp"], kang["max_hp"], kang["body_weight"]) == (30, 30, 220)


@pytest.mark.parametrize(
    ("game", "list_id", "table", "said"),
    [
        ("talislanta", "weapons", "Name,DR,STR\nAxe,8,+2", "least Strength"),
        ("talislanta", "gear", "Name,Strength\nPlate,2", "least Strength"),
        ("talislanta", "weapons", "Name,Damage\nAxe,8", "Head it 'DR'"),
        ("talislanta", "gear", "Name,Weight (kg)\nRope,2", "is in kg"),
        ("twelve-point", "race", "Name,Hit Points\nOgre,+2", "could be a total"),
        ("twelve-point", "race", "Name,Max HP\nOgre,28", "could be a total"),
        (SRD, "race", "Name,Armor Class\nLizard,13", "could be a total"),
        ("talislanta", "race", "Name,Strenght\nKang,3", "Did you mean Strength"),
        ("talislanta", "gear", "Name,Wieght\nRope,3", "Did you mean Weight"),
        ("talislanta", "templates", "Name,SRT\nOgre,3", "Did you mean Str"),
    ],
)
def test_an_unclear_heading_is_refused_until_it_is_ignored(imported, game, list_id, table, said):
    with pytest.raises(Refusal, match=said):
        imported(list_id, table, game)
    heading = table.partition("\n")[0].rpartition(",")[2]
    name = table.partition("\n")[2].partition(",")[0]
    written = entries(imported(list_id, table, game, columns={heading: "ignore"}), list_id)[name]
    assert written in ({}, {"dr": 8})


def test_a_minimum_is_a_requirement_and_a_signed_number_a_bonus(imported):
    game = imported("weapons", "Name,DR,Min STR,Requires\nAxe,8,2,dex > 0")
    game = imported("weapons", "Name,STR\nAxe,-1", game, columns={"B": "minimum str"})
    assert entries(game, "weapons") == {"Axe": {"dr": 8, "requires": "dex > 0 and str >= -1"}}
    assert entries(imported("armor", "Name,STR\nMail,13", SRD), "armor")["Mail"] == {"strength": 13}
    game = imported("race", "Name,Max HP\nOgre,+2", "twelve-point")
    assert entries(game, "race") == {"Ogre": {"grants": {"max_hp": 2}}}


def test_a_misspelt_heading_of_characters_is_refused_and_can_be_named(characters):
    table = "Name,Strenght,Height\nOgre,5,9"
    with pytest.raises(Refusal, match=r"columns=\{'Strenght': 'Strength'\}"):
        characters(table)
    assert characters(table, columns={"strenght": "Strength"})[0]["str"] == 5
    for columns, said in ({"Strenght": "Mite"}, "read as 'Mite'"), ({"Z": "str"}, "no column 'Z'"):
        with pytest.raises(Refusal, match=said):
            characters(table, columns=columns)


@pytest.mark.parametrize(
    "table",
    [
        "Name,Level,Weapon,DR\nOgre,3,Club,9",
        "Name,Weapon,DR,Level\nOgre,Club,9,3",
        "Name,Level,Skills\nOgre,3,Stealth",
        "Name,Skills,Level\nOgre,Stealth,3",
        "Name,Gear,Weight\nOgre,Sack,300",
        "Name,Weight,STR,Gear\nOgre,300,1,Sack",
    ],
)
def test_a_creatures_level_or_weight_is_never_its_weapons_or_its_sacks(characters, table):
    with pytest.raises(Refusal, match="the character's own"):
        characters(table)


def test_a_heading_that_is_surely_a_lists_is_read(characters):
    [ogre] = characters("Name,Skill,Level,Attribute,Gear,Gear Weight\nOgre,Stealth,3,dex,Sack,2")
    assert (ogre["skills.Stealth.level"], ogre["gear.Sack.weight"]) == (3, 2)


def test_an_entry_keeps_what_the_file_lacks(imported):
    game = imported("race", "Name,STR,HP,Requires\nKang,3,28,con > 0")
    before = entries(game, "race")["Kang"]
    game = imported("race", "Name,Help\nKang,Proud.", game)
    assert entries(game, "race")["Kang"] == {**before, "help": "Proud."}


def test_a_template_keeps_what_the_file_lacks(imported):
    game = imported("race", "Name,STR,CON\nKang,3,2")
    table = 'Name,Race,STR,CON,HP,Weapons,Notes\nGuard,Kang,1,1,28,"Axe: 8, level=2; Bow: 4",Bored'
    game = imported("templates", table, game)
    table = "Name,STR,Weapon,DR,Help\nGuard,5,Axe,9,At the gate"
    game = imported("templates", table, game, scores_include_race=True)
    guard = statwright.new(game, template="Guard")
    assert (guard["str"], guard["con"], guard["hp"]) == (5, 3, 28)
    assert entries(game, "templates")["Guard"]["notes"] == "Bored"
    assert (guard["weapons.Axe.dr"], guard["weapons.Axe.level"]) == (9, 2)
    assert list(entries(game, "templates")["Guard"]["weapons"]) == ["Axe"]


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
@pytest.mark.parametrize("game", [SRD, "seventh-sun"], ids=["srd", "seventh-sun"])
def test_our_own_export_changes_nothing(tmp_path, game, suffix):
    book, file, out = open_game(game), tmp_path / f"list.{suffix}", tmp_path / "out.toml"
    for id in filter(book.entries, book.library_lists()):
        statwright.export_entries(game, id, file)
        assert statwright.import_entries(file, game, id, out, force=True).replaced == []
        assert open_game(out).library == book.library


def test_the_tab_named_like_the_list_is_read_unless_another_is_chosen(tmp_path):
    workbook, file = Workbook(), tmp_path / "ours.xlsx"
    for title, rows in {
        "NPCs": [["Name", "STR", "CON", "DEX"], ["Ogre", 6, 4, 0]],
        "Our races": [["Name", "STR"], ["Kang", 3]],
        "Gear": [["Name", "Weight"], ["Rope", 5]],
    }.items():
        sheet = workbook.create_sheet(title)
        for row in rows:
            sheet.append(row)
    workbook.save(file)

    def names(into, **said):
        out = tmp_path / "out.toml"
        return statwright.import_entries(file, "talislanta", into, out, preview=True, **said).names

    assert [names(each) for each in ("race", "gear", "templates")] == [["Kang"], ["Rope"], ["Ogre"]]
    assert names("race", tab="npcs") == ["Ogre"]
    with pytest.raises(Refusal, match="Did you mean Gear"):
        names("gear", tab="Geer")
    assert list(tmp_path.iterdir()) == [file]


def test_only_force_writes_over_another_rulebook(imported, tmp_path):
    ours, table = imported("race", "Name,STR\nKang,3"), tmp_path / "table.csv"
    table.write_text("Name,STR\nElf,1", "utf-8")
    with pytest.raises(Refusal, match="force"):
        statwright.import_entries(table, "talislanta", "race", ours)
    statwright.import_entries(table, ours, "race", ours)
    assert list(entries(ours, "race")) == ["Kang", "Elf"]
