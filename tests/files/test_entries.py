"""A character's file, which picks from a rulebook that it does not carry."""

import pytest

import statwright


@pytest.fixture
def kurn(imported, terminal):
    game = imported("race", "Name,STR\nOrc,2\nImp,-1")
    game = imported("conditions", "Name,CR\nDazed,-3", game)
    game = imported("gear", "Name,Weight,Armor\nHide coat,12,2", game)
    terminal.json(f"new '{game}' race=orc str=1 cr=4 -o kurn.json")
    return game


def test_it_picks_what_it_does_not_carry_and_drops_what_it_leaves(kurn, terminal, tmp_path):
    assert "Imp" not in (tmp_path / "kurn.json").read_text("utf-8")
    values = terminal.json("set kurn.json race=IMP 'gear+=hide coat'")["values"]
    assert (values["race"], values["str"], values["gear.Hide coat.weight"]) == ("Imp", 0, 12)
    assert "Orc" not in (tmp_path / "kurn.json").read_text("utf-8")


def test_a_condition_is_the_librarys_or_just_a_name(kurn, terminal):
    assert "gains Dazed (Combat Rating −3)" in terminal.text("bonus kurn.json dazed")
    assert "gains Prone\n" in terminal.text("bonus kurn.json Prone")
    assert statwright.load("kurn.json")["cr"] == 1


def test_a_misspelt_pick_gets_the_nearest_name(kurn, terminal):
    assert "Did you mean Hide coat?" in terminal.refusal("set kurn.json 'gear+=Hide cote'")


def test_with_its_rulebook_gone_it_keeps_its_numbers_and_says_so(kurn, terminal):
    kurn.unlink()
    sheet = terminal.json("set kurn.json 'gear+=Hide coat'")
    assert sheet["values"]["str"] == 3
    assert any("adopt it again" in each["message"] for each in sheet["problems"])


def test_a_folder_can_move_as_a_whole(kurn, tmp_path):
    (tmp_path / "moved").mkdir()
    for file in (kurn, tmp_path / "kurn.json"):
        file.rename(tmp_path / "moved" / file.name)
    assert statwright.load("moved/kurn.json").set({"race": "Imp"})["str"] == 0


def test_a_deleted_or_renamed_entry_takes_nothing_from_a_sheet(kurn, terminal):
    before = terminal.json("show kurn.json")["values"]
    kurn.write_text(kurn.read_text("utf-8").replace("Orc", "Ork"), "utf-8")
    assert terminal.json(f"adopt kurn.json '{kurn}'")["values"] == before


def test_the_commands_import_list_and_export(terminal, tmp_path):
    (tmp_path / "r.csv").write_text("Name,STR,Help\nOrc,2,Tusked\nImp,-1,", "utf-8")
    command = "import r.csv --game talislanta --into race -o "
    assert "Added 2 in race" in terminal.text(command + "ours.toml")
    assert "--force" in terminal.refusal(command + "ours.toml")
    assert "cannot take" in terminal.refusal(command + "r.csv --force")
    found = terminal.json("library ours.toml --find TUSK")["entries"]
    assert found == [{"list": "race", "name": "Orc", "summary": "Strength +2", "help": "Tusked"}]
    assert "one whole list" in terminal.refusal("library ours.toml -o out.csv")
    assert ".csv or .xlsx" in terminal.refusal("library ours.toml race -o ours.toml --force")
    assert terminal.json("library ours.toml race -o out.csv")["files"] == ["out.csv"]
    assert "Imp,,,-1" in (tmp_path / "out.csv").read_text("utf-8")
