"""An action that takes in another, and house rules that reorder their game."""

import pytest

from statwright.dice.sources import RealDice
from statwright.engine.actions.action import do
from statwright.engine.creation.creation import new
from statwright.errors import Refusal
from statwright.rulebook import load

GAME = """
name = "G"
attributes = { might = "Might", wits = "Wits" }

[actions.check]
inputs = { stat = "attribute", need = 7, edge = 0 }
rolls.die = "d6"
values.total = "die + input.stat + input.edge"
outcomes = [{ id = "yes_", when = "total >= input.need" }, { id = "no_" }]

[actions.think]
uses = "actions.check"
inputs.edge = 0
values = { stat = "'wits'", need = "9", edge = "2 * input.edge" }
"""


def test_it_has_the_targets_of_the_action_that_it_uses():
    text = 'extends = "talislanta"\n[actions.lift]\nuses = "actions.attribute_roll"\n'
    book = load.from_text(text + "values.stat = \"'str'\"")
    hero, foe = (new(book, {"str": score}, npc=True).character for score in (3, 1))
    done, plain = (
        do(hero, action, given, [foe], source=RealDice([10])).values["total"]
        for action, given in (("lift", {}), ("attribute_roll", {"stat": "str"}))
    )
    assert done == plain


@pytest.mark.parametrize("stat", ["best", "'wits'", "wits"])
def test_a_value_answers_the_used_actions_input_of_its_id(stat):
    book = load.from_text(
        GAME.replace("'wits'", stat) + '[fields.best]\ntype = "attribute"\ndefault = "wits"'
    )
    assert list(book.actions["think"].inputs) == ["edge"]
    hero = new(book, {"wits": 3}, npc=True).character
    result = do(hero, "think", {"edge": 1}, source=RealDice([3]))
    assert (result.values["total"], result.outcome) == (8, "no_")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (GAME.replace('uses = "actions.check"', 'uses = "check"'), "Did you mean actions.check"),
        (GAME.replace("[actions.check]", '[actions.check]\nuses = "actions.think"'), "use itself"),
        (
            GAME.replace("edge = 0 }", "edge = { default = 0, rerolls = true } }"),
            "Only a late input",
        ),
        ('order.attributes = ["wits"]\n' + GAME, "Only house rules have order"),
        ('extends = "yaugs"\norder.attributes = ["sta", "stre"]', "There is no 'stre'"),
        ('extends = "yaugs"\norder.scale = ["start"]', "no section 'scale' with ids"),
    ],
)
def test_a_mistake_is_named(text, words):
    with pytest.raises(Refusal, match=words):
        load.from_text(text)


def test_the_ids_of_an_order_trade_places():
    book = load.from_text('extends = "yaugs"\norder.attributes = ["agl", "str"]')
    assert list(book.attributes)[:4] == ["agl", "dex", "str", "ref"]
