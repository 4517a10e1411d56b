"""NPCs from templates."""

import pytest

import statwright
from statwright.exports.export import FORMATS
from statwright.prep.templates import template_from
from statwright.rulebook.library.library_text import with_entries

FOES = "Name,STR,race_hp,Damage taken,Weapons\nWolf,1-3,2d6+5,4,Bite: 4\nDread Lich,9,99,,Touch: 13"


@pytest.fixture
def game(imported):
    return imported("templates", FOES)


def test_copies_are_numbered_on_each_rolled_and_none_hurt(game, terminal):
    first = terminal.json(f"npc '{game}' --template wolf -n 4 --dice 1,1,2,2,3,3,4,4 -o pack")
    later = terminal.json(f"npc '{game}' --template wolf -n 2 --dice 5,5,6,6 -o pack")
    pack = first["characters"] + later["characters"]
    assert [each["name"] for each in pack] == [f"Wolf {n}" for n in range(1, 7)]
    assert [each["values"]["hp"] for each in pack] == [7, 9, 11, 13, 15, 17]


def test_a_range_gives_all_its_numbers_and_the_rest_is_average(game):
    pack = statwright.npcs(game, 30, template="Wolf", seed=1)
    assert {(wolf["str"], wolf["dex"]) for wolf in pack} == {(1, 0), (2, 0), (3, 0)}


def test_given_values_win(game):
    given = ["Strength=7", "race_hp=10", "weapons.bite=1", "name=Grey"]
    wolf = statwright.new(game, given, template="Wolf")
    assert (wolf.name, wolf.npc, wolf["hp"], wolf["weapons.Bite.damage"]) == ("Grey", True, 10, 8)


def test_a_misspelt_template_gets_the_nearest_name(game):
    with pytest.raises(statwright.Refusal, match="Did you mean Wolf"):
        statwright.npcs(game, template="Wolff")


def test_a_template_picks_from_the_library(imported):
    game = imported("race", "Name,STR,HP\nOrc,2,25")
    game = imported("weapons", "Name,DR\nGlaive,11", game)
    game = imported("templates", "Name,Race,STR,Weapons\nChief,orc,1,glaive", game)
    chief = statwright.new(game, template="Chief")
    assert (chief["race"], chief["hp"], chief["weapons.Glaive.damage"]) == ("Orc", 25, 14)


def test_an_npc_saved_as_a_template_comes_back_unhurt(rulebook):
    given = ["name=Ogre", "str=5", "weapons.Club=9", "gear.Sack=2"]
    ogre = statwright.new("talislanta", given, npc=True).add_bonus("Hide", {"armor": 2})
    hurt = ogre.set(["damage=7"]).add_bonus("Prone")._state
    game = rulebook(with_entries(hurt.book, {("templates", "Ogre"): template_from(hurt)}))
    assert statwright.new(game, template="Ogre").values == ogre.values


def test_lint_finds_a_template_that_makes_nobody(rulebook):
    game = rulebook('extends = "talislanta"\n[library.templates.Wolf]\nstrenth = 2')
    [problem] = statwright.lint(game)
    assert "strenth" in problem.message


def test_nothing_that_a_player_gets_holds_a_template(game, tmp_path):
    hero = statwright.new(game, {"name": "Kurn"})
    hero.save(tmp_path / "kurn.json")
    texts = [(tmp_path / "kurn.json").read_bytes(), statwright.rules(game).encode()]
    for format in FORMATS.keys() - {"pdf", "cards", "xlsx"}:
        texts += statwright.export([hero], format).files.values()
    assert not any(b"Lich" in text for text in texts)
