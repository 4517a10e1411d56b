"""What users stored with a release opens, whole, in every later one."""

import json

import pytest
from promises.stored import FIRST, FORMATS, SECOND, THIRD, holds, records

import statwright
from statwright.cli.main import run

SHEETS = [(folder, sheet) for folder in FORMATS for sheet in records(folder / "sheets.jsonl")]


def test_there_is_a_character_for_each_game():
    assert {sheet["game"] for _, sheet in SHEETS} >= statwright.games().keys()


@pytest.mark.parametrize(
    ("folder", "then"), SHEETS, ids=[f"{f.name}/{sheet['file']}" for f, sheet in SHEETS]
)
def test_a_character_opens_whole(folder, then, tmp_path, capsys):
    path, saved = folder / then["file"], tmp_path / "saved.json"
    statwright.load(path).save(saved)
    for each in (path, saved):
        assert run(["show", str(each), "--json"]) == 0
        now = json.loads(capsys.readouterr().out)
        now |= {"file": then["file"], "problems": [found["id"] for found in now["problems"]]}
        assert holds(now, then)
    for key in ("creation", "rulebook", "library", "progress", "stat_block"):
        assert holds(*(json.loads(each.read_bytes()).get(key) for each in (saved, path)))


@pytest.mark.parametrize(
    "path",
    [p for folder in FORMATS for p in sorted(folder.glob("*.toml"))],
    ids=lambda p: f"{p.parent.name}/{p.name}",
)
def test_a_rulebook_opens_and_its_examples_hold(path):
    assert statwright.lint(path) == []
    character = statwright.load(path.with_suffix(".json"))
    assert character.adopt(path).values == character.values


def test_house_rules_still_change_the_game():
    brute = statwright.load(FIRST / "house.json")
    (hit,) = brute.do("attack", targets=brute, dice=[20]).targets
    assert (hit["hp"], hit["scars"], hit["menace"]) == (20, 3, 3)


def test_house_rules_still_reorder_the_sheet_and_use_the_games_action():
    witch = statwright.load(THIRD / "house.json")
    assert [id for id in witch.values if id in ("int", "str")] == ["str", "int"]
    assert witch.do("shove", {"stat": "mr"}, dice=[10]).values["total"] == 10 + 3 - 2


@pytest.mark.parametrize("table", [FIRST / "talislanta.csv", FIRST / "yaugs.xlsx"])
def test_an_exported_table_imports_whole(table):
    imported = statwright.import_table(table, table.stem).characters
    assert imported == [statwright.load(table.with_suffix(".json"))]


def test_a_draft_goes_on_from_the_step_that_it_had_reached():
    hero = statwright.load(SECOND / "careers.json").do("muster", dice="6 5").actor.finish()
    assert (hero["terms"], hero["crowns"]) == (1, 19)


def test_an_exported_list_imports_whole(tmp_path):
    statwright.import_entries(SECOND / "race.xlsx", "talislanta", "race", tmp_path / "new.toml")
    races = [statwright.library(p, "race") for p in (tmp_path / "new.toml", SECOND / "house.toml")]
    assert races[0] == races[1] != []
