from fractions import Fraction

import pytest

import statwright


def test_values_may_be_nested_dotted_or_typed_as_on_the_command_line():
    spellings = [
        {"str": 2, "load": 0.1, "skills": {"Swim": {"level": 1, "attribute": "str"}}},
        {
            "Strength": "2",
            "load": Fraction(1, 10),
            "skills.Swim": 1,
            "skills.swim.attribute": "str",
        },
        ["str=2", "load=0.1", "skills.Swim=1", "skills.Swim.attribute=STR"],
    ]
    assert len({statwright.new("talislanta", each) for each in spellings}) == 1


def test_a_character_never_changes():
    hero = statwright.new("talislanta", {"allegiances": ["Clan"]})
    before = hero.values
    hero.set(["str=3"])
    hero.add_bonus("Rage", {"str": 1})
    assert hero.do("hurt", {"amount": 5}).actor["hp"] == 15
    hero["allegiances"].append("Sea")
    hero.values["allegiances"].append("Sea")
    assert hero.values == before
    assert hero["allegiances"] == ["Clan"]


def test_a_value_is_found_by_any_spelling():
    hero = statwright.new("yaugs", {"name": "Ana", "Will Power": 70}, npc=True)
    assert (hero["Name"], hero["will power"], hero["stealth_move"]) == ("Ana", 70, 5)
    with pytest.raises(statwright.Refusal, match="Did you mean wil"):
        hero["will powr"]


def test_an_action_gives_back_everyone_to_be_saved(tmp_path):
    hero = statwright.new("talislanta", ["weapons.axe=8"])
    result = hero.do("attack", targets=statwright.new("talislanta", npc=True), dice=[15])
    result.targets[0].save(tmp_path / "foe.json")
    assert statwright.load(tmp_path / "foe.json")["hp"] == 12


def test_odds_carry_their_notes():
    hero = statwright.new("seventh-sun")
    odds = hero.odds("skill_roll", {"skill": "juggling", "stat": "agility", "difficulty": 11})
    assert odds.odds == {"success": Fraction(1, 2), "failure": Fraction(1, 2)}
    assert "juggling" in odds.notes[0]


def test_games_rules_and_lint(tmp_path):
    assert statwright.games()["seventh-sun"] == "Seventh Sun"
    assert "Brawn" in statwright.rules("seventh-sun")
    (tmp_path / "ours.toml").write_text(
        'extends = "seventh-sun"\nvalues.speed.formula = "brwan"', "utf-8"
    )
    assert "brawn" in statwright.lint(tmp_path / "ours.toml")[0].message
