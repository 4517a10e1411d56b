import json
from fractions import Fraction

import pytest

import statwright as sw
from statwright.dice.ambiguous import unambiguous
from statwright.errors import Refusal
from statwright.files import disk
from statwright.rulebook import advice

RULES = """
name = "Old"
attributes.might = "Might"
fields.luck = { type = "dice", default = "d66" }
fields.weapons.columns.damage = { type = "dice" }
tables.fate.rows = { "1" = "d66", "2" = "d6" }
values.blow = "luck + 1"
actions.event = { help = "Roll d66 on the table.", rolls.total = "d66" }
actions.pool.rolls.total = "(might)d6ro<2cs>=5"
library.weapons.Sling = { damage = "d66", help = "d66", grants.blow = "2d66" }
library.templates.Imp = { might = "d66", name = "D66" }
"""


@pytest.fixture
def game(tmp_path):
    (path := tmp_path / "old.toml").write_text(RULES, "utf-8")
    return path


@pytest.mark.parametrize("read", [sw.roll, sw.distribution])
@pytest.mark.parametrize("text", ["3#1d20+4", "/r 6 # 4d6kh3", "2#4+D20", "3#4dF"])
def test_a_repeat_count_is_refused(read, text):
    with pytest.raises(Refusal, match="repeat a roll"):
        read(text)


@pytest.mark.parametrize("text", ["d66", "1D66+1", "2d66kh1", "(2)d66", "d66!", "3d66d1", "d66ro1"])
def test_a_typed_d66_is_refused_with_both_ways_to_say_it(text):
    with pytest.raises(Refusal, match=r"d6 \* 10 \+ d6.*d\(66\)"):
        sw.roll(text)


@pytest.mark.parametrize(
    "text", ["d(66)", "d660", "d6[d66]", "d6 # not d66", "3 # gold 2", "d20 # 1d4", "d66_table"]
)
def test_what_only_looks_ambiguous_is_left_alone(text):
    assert unambiguous(text) == text


def test_stored_notation_keeps_its_total():
    assert sw.distribution(unambiguous("d666")).mean == Fraction(667, 2)
    assert sw.roll(unambiguous("3#1d20+4")).total == 3


def test_a_rulebook_keeps_its_d66_and_lint_says_so(game):
    book = disk.open_game(game)
    sling = book.library["weapons", "sling"]
    assert sling.written == {"damage": "d(66)", "help": "d66", "grants": {"blow": "2d(66)"}}
    assert book.library["templates", "imp"].written == {"might": "d(66)", "name": "D66"}
    assert len(sw.new(game).odds("event").odds) == 66
    said = "\n".join(advice.notes(book))
    assert "fields.luck.default: 'd66' is read as 'd(66)'" in said
    assert "actions.pool.rolls.total: In d6ro<2cs>=5, <2 leaves out" in said
    assert "help" not in said and "critical" not in said


@pytest.mark.parametrize("id", ["luck", "weapons.Axe.damage"])
@pytest.mark.parametrize(("text", "cause"), [("d66", "two things"), ("3#1d20+4", "repeat")])
def test_a_sheet_refuses_them(game, id, text, cause):
    with pytest.raises(Refusal, match=cause):
        sw.new(game, {id: text})


def test_a_bonus_refuses_d66_and_takes_d_66_in_brackets(game, terminal):
    terminal.text(f"new '{game}' -o a.json")
    assert "two things" in terminal.refusal("bonus a.json Lucky blow=+d66")
    terminal.text("bonus a.json Lucky 'blow=+2d(66)'")
    assert "2d(66)" in terminal.text("show a.json")


def test_a_spreadsheet_refuses_d66(game, terminal, tmp_path):
    (tmp_path / "heroes.csv").write_text("Name,Luck\nAda,d66\n", "utf-8")
    assert "two things" in terminal.refusal(f"import heroes.csv --game '{game}' -o heroes")


def test_a_character_in_an_older_format_keeps_its_d66(game, terminal, tmp_path):
    terminal.text(f"new '{game}' 'luck=3d(66)' 'weapons.Axe.damage=4d(66)' -o a.json")
    terminal.text("bonus a.json Lucky 'blow=+5d(66)'")
    before, saved = terminal.json("show a.json"), tmp_path / "a.json"
    older = json.loads(saved.read_text("utf-8").replace("d(66)", "d66")) | {"format": 2}
    saved.write_text(json.dumps(older), "utf-8")
    assert terminal.json("show a.json") == before


def test_a_weapons_dice_get_their_note_on_the_sheet(game, terminal):
    assert "Note" not in terminal.text(f"new '{game}' weapons.Axe.damage=2d6ro1 -o a.json")
    assert "Roll20" in terminal.text("set a.json 'weapons.Axe.damage=2d6ro<2'")


def test_a_stored_template_keeps_its_d66(game, terminal):
    terminal.text(f"npc '{game}' --template Imp -o imps")
    assert "two things" in terminal.refusal(f"npc '{game}' might=d66 -o others")


@pytest.mark.parametrize("heading", ["Damage", "grants.blow"])
def test_a_library_list_refuses_d66_and_takes_it_in_brackets(game, terminal, tmp_path, heading):
    command = f"import list.csv --game '{game}' --into weapons -o new.toml"
    (tmp_path / "list.csv").write_text(f"Name,{heading}\nSling,3d66\n", "utf-8")
    assert "two things" in terminal.refusal(command)
    (tmp_path / "list.csv").write_text(f"Name,{heading}\nSling,3d(66)\n", "utf-8")
    terminal.text(command)
    assert "3d(66)" in (tmp_path / "new.toml").read_text("utf-8")
