"""How `do` describes what an action changed."""

from pathlib import Path

import pytest

RULES = """
name = "Keep"
roles.health = "hp"
attributes.might = { label = "Might" }
fields.damage = { type = "number", default = 0 }
values.hp = "10 - damage"
library.conditions.Drained = { grants = { hp = -3 } }
actions.drain = { targets = "one", changes = ["target.conditions += 'Drained'"] }
actions.hit = { targets = "one", changes = ["target.damage += 4"] }
"""


@pytest.fixture
def keep(terminal):
    Path("keep.toml").write_text(RULES, "utf-8")
    for name in ("Ada", "Bo"):
        terminal.json(f"new keep.toml --npc name={name} -o {name}.json")
    return terminal


def test_it_gives_what_a_condition_did_to_hit_points(keep):
    assert "Bo: hp 10 → 7, gains Drained" in keep.text("do Ada.json drain --target Bo.json")


def test_an_actor_that_is_its_own_target_is_listed_once(keep):
    assert keep.text("do Ada.json hit --target Ada.json").count("Ada: hp 10 → 6\n") == 1


def test_json_lists_the_stored_field(keep):
    changes = keep.json("do Ada.json hit --target Bo.json")["changes"]
    assert changes == [{"character": "Bo", "id": "damage", "old": 0, "new": 4}]
