"""A saved character holds few entries, so an action that offers the library must open it."""

from fractions import Fraction

import statwright

RULES = """
name = "Market"
attributes.wits = "Wits"
fields.gear = { columns.price = 1, catalogue.Rope.price = 5 }

[actions.haggle]
inputs.item.from = "library.gear"
rolls.total = "d6"
outcomes = [{ id = "bargain", when = "total >= input.item.price" }, { id = "refused" }]
"""


def test_odds_offer_an_entry_that_the_file_lacks(tmp_path):
    (rules := tmp_path / "market.toml").write_text(RULES, "utf-8")
    statwright.new(rules).save(tmp_path / "buyer.json")
    odds = statwright.load(tmp_path / "buyer.json").odds("haggle", {"item": "rope"}).odds
    assert odds["bargain"] == Fraction(1, 3)
