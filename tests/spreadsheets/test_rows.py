"""Which rows of a table are entries."""

import pytest

import statwright
from statwright.errors import Refusal
from statwright.files.disk import open_game
from statwright.spreadsheets.grid.csv_file import write_csv
from statwright.spreadsheets.grid.grid import Grid, filled
from statwright.spreadsheets.rows.row_kinds import NamedRows


def names(rows):
    header, *rest = filled(line.split(",") for line in f"Name,Cost,Weight|{rows}".split("|"))
    return [row.cell(0) for row in NamedRows(Grid(header.cells, rest), range(3), 0).rows]


@pytest.mark.parametrize(
    "rows",
    [
        "Simple Melee Weapons|Club,1,2|Martial Weapons,,|Axe,5,4",
        "Weapons|Simple Weapons|Club,1,2|Axe,5,4",
        "Clubs|Club,1,|Axes|Axe,5,",
        "Club,1,2|BLADES|Axe,5,4",
        "Club,1,2|Sharp:|Axe,5,4",
        "Blunt|Club,1,2||Sharp|Axe,5,4",
        "Club,1,2|Martial,Cost,Weight|Axe,5,4",
        "Club,1,2|Axe,5,4|*Two hands|† See the text|¹ Rare|[2] Costs double",
        "Club,1,2|Axe,5,4|* Needs two hands, and a strong back",
    ],
)
def test_subheadings_and_footnotes_are_not_entries(rows):
    assert names(rows) == ["Club", "Axe"]


@pytest.mark.parametrize(
    "rows",
    [
        "GPS|Rope,1,10|Lamp,5,2|Tent,2,20",
        "Rope,1,10|AK-47|Lamp,5,2|GPS",
        "Rope,1,10||GPS|Lamp,5,2",
        "Rope,1,10||Chalk||Lamp,5,2",
        "Chalk|Rope,1,10|Caltrops|Lamp,5,2",
        "ROPE,1,10|FLINT AND STEEL|LAMP,5,2",
        "Ammunition,-|*Rope,1,10",
    ],
)
def test_an_entry_may_have_only_its_name(rows):
    assert names(rows) == [row.split(",")[0] for row in rows.split("|") if row]


@pytest.mark.parametrize(
    "rows",
    [
        "Rope,1,10|Ammunition|Arrow,1,1",
        "Rope,1,10|Holy symbol|Amulet,5,1|Emblem,5,0",
        "Rope,1,10|LASER|Lamp,5,2",
    ],
)
def test_a_row_that_could_be_either_is_refused(rows):
    with pytest.raises(Refusal, match=r"Row 3: .* a sub-heading or an entry"):
        names(rows)


@pytest.mark.parametrize("text", ["1-3", "1/3", "1 - 3", "3-Jan", "May 5", "2022-01-02", "1:30"])
def test_export_guards_what_a_spreadsheet_would_turn_into_a_date(text):
    assert write_csv([[text, "1..3", "1d6-1"]]).decode("utf-8-sig") == f"'{text},1..3,1d6-1\r\n"


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
@pytest.mark.parametrize(
    ("list_id", "entries"),
    [
        ("gear", '"Flask*" = { weight = "1/3" }\n"1-3" = { weight = 2 }'),
        ("gear", 'Rope = { weight = 1 }\nAmmunition = {}\n"May 5" = { weight = 2 }'),
        ("templates", '"Boss*" = { str = "1-3" }'),
    ],
)
def test_an_export_of_doubtful_names_reads_back_the_same(tmp_path, list_id, entries, suffix):
    game, file, again = (tmp_path / name for name in ("a.toml", f"list.{suffix}", "b.toml"))
    game.write_text(f'extends = "talislanta"\n[library.{list_id}]\n{entries}\n', "utf-8")
    statwright.export_entries(game, list_id, file)
    statwright.import_entries(file, "talislanta", list_id, again)
    before, after = (
        {e.name: e.written for e in open_game(g).entries(list_id)} for g in (game, again)
    )
    assert after == before
