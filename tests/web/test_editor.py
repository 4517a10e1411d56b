"""The editor and the tools with a home-made game."""

import re
from pathlib import Path

import pytest

import statwright
from statwright.campaign.rules import settings
from statwright.rulebook import load

SKYHAULERS = (Path(__file__).parents[2] / "examples/skyhaulers.toml").read_text("utf-8")
OWN = 'name = "Own Gmae"\nattributes.might = "Might"\n'


@pytest.fixture
def playing(bench):
    def playing(rules):
        game = bench("talislanta")
        with game.server.site.store.transaction() as db:
            game.id = settings.begin(db, load.from_text(rules))
        game.api = f"/api/v1/campaigns/{game.id}"
        return game

    return playing


def test_a_game_with_no_id_is_renamed_and_keeps_its_characters(playing):
    game, renamed = playing(OWN), OWN.replace("Gmae", "Game")
    sam = game.npc("Sam", might=3)
    assert "now plays Own Game" in game.adopt(renamed, checked=game.check(renamed)).text
    assert game.values(sam)["might"] == 3
    assert "Begin another campaign" in game.adopt(f'id = "other"\n{renamed}').text


def test_a_fault_in_the_extended_game_has_no_line(playing):
    rules = 'extends = "skyhaulers"\nremove = ["values.armor"]\nactions.attack.values.dealt = "1"'
    said = playing(SKYHAULERS).words("/workbench/rulebook/check", rules=rules)
    assert "Unsinkable" in said
    assert "Line" not in said


def test_a_fault_below_or_in_the_library_is_at_its_own_line(playing):
    rules = f"""{OWN}[library.templates]
Ogre.might = 3
Imp.might = "lots"
[[examples]]
title = "Wrong"
expect.might = 9
"""
    said = playing(OWN).words("/workbench/rulebook/check", rules=rules)
    assert re.findall(r"Line (\d+)", said) == ["5", "6"]


def test_entries_changed_since_the_check_are_not_replaced(bench):
    game, rules = bench("talislanta"), 'extends = "talislanta"\nlibrary.weapons.Axe.dr = 8'
    entry = {"name": "Axe", "replace": True}
    game.post("/library/weapons/entry", values={"dr": "9"}, **entry)
    page = game.post("/workbench/rulebook/check?replace_entries=true", rules=rules).text
    checked = re.search(r'name="checked" value="(\w+)"', page)[1]
    game.post("/library/weapons/entry", values={"dr": "10"}, **entry)
    done = game.post("/workbench/rulebook/adopt?replace_entries=true", rules=rules, checked=checked)
    assert "Check again" in done.text


def test_builds_places_set_scores_where_points_buy_none(playing):
    asked = {"goal": "value:max_stamina", "top": 1, "values": {"career": "Navigator"}}
    said = playing(SKYHAULERS).words("/workbench/builds", **asked)
    # Wits must be 1 or 2, which half of the 24 orders give.
    assert "“The standard array”: 12." in said
    assert "Charm 12 2 " in said


def test_rolled_has_boxes_for_what_the_steps_need(playing):
    game = playing(SKYHAULERS)
    page = game.server.ask("GM", "GET", f"/c/{game.id}/workbench/rolled").text
    assert re.findall(r'name="inputs:(.*?)"', page) == ["career", "term.pastime", "port"]
    inputs = {"career": "Stoker", "term.pastime": "Gunnery", "port": "Lowglass"}
    # 2d6 + 2 is never under a Stoker's 4, and is under a Marine's 6 three times in 36.
    said = game.words("/workbench/rolled", formula="scars >= 1", inputs=inputs)
    assert "yes 0%" in said
    said = game.words(
        "/workbench/rolled", formula="scars >= 1", inputs=inputs, given="career=Marine"
    )
    assert "yes 8.3%" in said


def test_lint_gives_no_line_for_a_fault_in_the_extended_file(tmp_path):
    (tmp_path / "own.toml").write_text(f'{OWN}library.templates.Imp.might = "lots"', "utf-8")
    (tmp_path / "house.toml").write_text('extends = "own.toml"', "utf-8")
    [problem] = statwright.lint(tmp_path / "house.toml")
    assert "house.toml: library.templates.Imp" in problem.message
