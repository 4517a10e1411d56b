from pathlib import Path

import pytest

import statwright


@pytest.fixture
def guards(terminal):
    terminal.json("npc talislanta -n 12 name=Guard str=1..3 --seed 1 -o guards")
    return terminal


def test_twelve_guards_are_made_printed_and_read_back(terminal):
    made = terminal.json("npc talislanta -n 12 name=Guard str=1..3 -o new/guards")
    assert made["characters"][11] == terminal.json("show new/guards/guard-12.json")
    terminal.json("export new/guards --as cards -o cards.pdf")
    assert Path("cards.pdf").read_bytes().startswith(b"%PDF")
    terminal.json("export new/guards --as XLSX -o guards.xlsx")
    back = terminal.json("import guards.xlsx --game talislanta -o back")
    assert back["characters"] == made["characters"]


def test_the_roster_fits_the_terminal(terminal):
    lines = terminal.text("npc yaugs -n 41 name=[b] str=99 spd=77 -o out").splitlines()
    assert lines[1].startswith("[b] 1 ") and " 99 " in lines[1] and lines[1].endswith(" 77")
    assert lines[-2:] == ["… and 1 more.", "Saved 41 characters in out, a file for each."]


@pytest.mark.parametrize(
    ("who", "format", "out", "written"),
    [
        ("1", "foundry", "a.json", ["a.json"]),
        ("1", "foundry", "a", ["a/guard-1.json"]),
        ("12", "foundry", "a", ["a/guard-1.json", "a/guard-2.json"]),
        ("12", "markdown", "a.md", ["a.md"]),
        ("12", "roll20", "a", ["a/guard-1.txt", "a/guard-2.txt"]),
        ("1", "obsidian", "a/b.md", ["a/b.md", "a/talislanta-layout.json"]),
        ("12", "csv", "a/", ["a/characters.csv"]),
        ("1", "csv", "guards", ["guards/guard-1.csv"]),
    ],
)
def test_where_files_go(guards, who, format, out, written):
    files = " ".join(f"guards/guard-{n}.json" for n in who)
    command = f"export {files} --as {format} -o {out}"
    assert list(map(Path, guards.json(command)["files"])) == list(map(Path, written))
    assert all(Path(each).stat().st_size for each in written)
    assert "--force" in guards.refusal(command)
    guards.json(f"{command} --force")


def test_joined_files_hold_everyone_and_a_layout_is_shared(guards):
    guards.json("export guards --as markdown -o all.md")
    assert Path("all.md").read_text("utf-8").count("\n\n# Guard") == 11
    for n in (1, 2):
        guards.json(f"export guards/guard-{n}.json --as obsidian -o vault")
    assert sorted(each.name for each in Path("vault").iterdir()) == [
        "guard-1.md",
        "guard-2.md",
        "talislanta-layout.json",
    ]


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("npc talislanta -n 13 name=Guard -o guards", "--force"),
        ("npc talislanta -o guards/guard-1.json", "it is a file"),
        ("npc talislanta str=x -o out", "'x'"),
        ("import bad.csv --game talislanta -o out", "Row 3, column B"),
        ("import none.csv --game talislanta -o out", "Cannot read"),
        ("export guards --as foundy -o out", "Did you mean foundry"),
        ("export guards --as foundry -o out.json", "Give a folder"),
        ("export guards --as csv -o out.xlsx", "End it in .csv"),
        ("export guards --as foundry -o guards --force", "being exported"),
        ("export . --as pdf -o out.pdf", "no characters"),
        ("convert guards/guard-1.json --to yaugs -o guards/guard-2.json", "--force"),
        ("convert guards/guard-1.json --to atlantean --dice 1,1 -o out.json", "--legal"),
    ],
)
def test_a_refusal_writes_nothing(guards, command, cause):
    Path("bad.csv").write_text("name,str\nA,1\nB,x\n", "utf-8")
    assert cause in guards.refusal(command)


def test_convert_shows_both_sides(terminal):
    terminal.json("new talislanta str=8 cr=3 weapons.Club=9 -o a.json")
    shown = " ".join(terminal.text("convert a.json --to twelve-point --legal -o b.json").split())
    assert "Strength +8 strength 5 Strength 2 from 5, to be legal" in shown
    assert "Lost: Combat Rating +3" in shown and "Weapons (Club)" in shown
    found = terminal.json("convert a.json --to yaugs -o c.json")
    assert (found["lost"], found["scores"][0]["from"]) == (["cr", "rc", "mr"], {"str": 8})


def test_from_python(tmp_path):
    kurn = statwright.new("talislanta", {"name": "Kurn", "str": 8})
    statwright.export(kurn, "csv", tmp_path / "a.csv")
    assert statwright.import_table(tmp_path / "a.csv", "talislanta").characters == [kurn]
    done = statwright.convert(kurn, "atlantean", legal=True, dice=[1, 1])
    assert (done.character["str"], done.sources["str"], done.lost[0]) == (17, ["str"], "cr")


FIRST_DRAFT = """
name = "Draft"
attributes.might = "Might"
roles.points_left = "points"
values.points = "60 - sum(base)"
creation.scores = { each = "attribute", rolls.dice = "3d6", changes = "attribute = dice * 5" }
"""


def test_a_first_draft_of_a_game_is_told_what_it_lacks(terminal):
    Path("draft.toml").write_text(FIRST_DRAFT, "utf-8")
    assert 'when = "points < 0"' in terminal.text("lint draft.toml")
    assert "Note" not in terminal.text("lint seventh-sun")
    terminal.text("new draft.toml --dice 1,2,3 -o hero.json")
    assert "= 6, which gives 30" in terminal.text("explain hero.json might")
    assert "Nothing matched" in terminal.text("convert hero.json --to yaugs -o moved.json")
    assert "Nothing matched" not in terminal.text("convert moved.json --to atlantean -o on.json")


@pytest.mark.parametrize(
    ("meaning", "note"),
    [("strenght", "Did you mean strength?"), ("luck", "Use awareness, "), ("Strength", None)],
)
def test_lint_notes_a_meaning_that_no_built_in_game_shares(terminal, meaning, note):
    Path("own.toml").write_text(f'name = "Own"\nattributes.might.meanings = "{meaning}"', "utf-8")
    said = terminal.text("lint own.toml")
    assert note in said if note else "Note" not in said


def test_export_never_writes_over_a_character_under_another_name(terminal):
    terminal.text("new talislanta name=Kurn --npc -o Kurn.json")
    # As where file names ignore case, two names lead to one file.
    Path("out").mkdir()
    Path("out/kurn.json").hardlink_to("Kurn.json")
    assert "being exported" in terminal.refusal("export Kurn.json --as foundry -o out --force")
