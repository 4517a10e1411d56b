"""Dice on a sheet: scales in steps, dice from tables and values, and bonuses that are dice."""

import json
from fractions import Fraction

import pytest
from falls import every_fall, pools
from hypothesis import given, settings
from hypothesis import strategies as st

import statwright
from statwright import Refusal, limits
from statwright.dice.ambiguous import as_notation
from statwright.dice.bounds import extremes
from statwright.dice.odds.exact import total_weights
from statwright.engine.actions import action
from statwright.engine.sheet.layout import layout
from statwright.engine.sheet.sheet import Sheet
from statwright.formula.notation import read_dice

RULES = """
name = "Steps"
scale = { steps = [4, 6, 8, 10, 12], prefix = "d", average = 6 }
attributes = { might = "Might", wits = "Wits" }
fields.sword = { type = "dice", default = "d(might) + d6" }
tables.heft.rows = { "4" = "-1d4", "6" = 0, "8+" = "+1d4" }
values.blow = "sword + heft[might]"
values.most = "greatest(blow)"
values.blessing = "0d4"
values.pool = "(wits / 2)d6"
actions.strike.rolls.total = "blow + blessing"
actions.think = { rolls.dice = "pool", values.total = "count(dice, 6)" }
"""


@pytest.fixture
def steps(rulebook):
    return rulebook(RULES)


@pytest.fixture
def hero(steps):
    return statwright.new(steps, ["might=D8"], npc=True)


def shown(hero):
    return {cell.id: cell.text for part in layout(Sheet(hero._state)) for cell in part.all_cells()}


def test_a_sheet_shows_dice_with_their_numbers_in(hero):
    sheet = shown(hero)
    assert (sheet["might"], sheet["sword"], sheet["blow"]) == ("d8", "d8 + d6", "d8 + d6 + d4")
    assert (hero.values["might"], hero.values["most"]) == (8, 18)
    assert shown(hero.set(["might=6"]))["blow"] == "d6 + d6"


def test_a_score_keeps_to_its_steps(hero):
    with pytest.raises(Refusal, match="Might must be d4, d6, d8, d10 or d12"):
        hero.set(["might=7"])


def test_an_npcs_d8_is_a_score_and_not_a_roll(steps):
    crowd = statwright.npcs(steps, 30, ["might=d8", "wits=d4..d8"], seed=1)
    assert {(each["might"], each["wits"]) for each in crowd} == {(8, 4), (8, 6), (8, 8)}


def test_bonuses_to_dice_have_no_other_way_to_stack(rulebook):
    best = rulebook(RULES + 'bonuses.most.shared_with = "blow"')
    with pytest.raises(Refusal, match="'blow' is not a number"):
        statwright.new(best)


def test_a_table_may_skip_only_what_the_scale_skips(hero, rulebook):
    with pytest.raises(Refusal, match="It covers 4, 6 and 8"):
        hero.add_bonus("Odd", ["might=-3"]).do("strike")
    gap = rulebook(RULES.replace('"6" = 0, ', ""))
    with pytest.raises(Refusal, match="gap at 5–7"):
        statwright.new(gap)


def test_negative_dice_in_a_table_are_dice(hero):
    weak = hero.set(["might=4"])
    assert (weak.values["blow"], weak.values["most"]) == ("d4 + d6 − d4", 9)
    assert weak.do("strike", dice="1,2,4").values["total"] == -1


def test_a_bonus_adds_dice_to_a_roll_and_its_odds(hero, tmp_path):
    blessed = hero.add_bonus("Bless", ["blessing=+1d4"]).add_bonus("Bane", ["blow-=1d6"])
    assert blessed.do("strike", dice="8,6,4,5,3").values["total"] == 16
    assert blessed.odds("strike").odds == statwright.distribution("d8 + d6 + 2d4 - d6")
    blessed.save(tmp_path / "hero.json")
    assert statwright.load(tmp_path / "hero.json") == blessed
    assert blessed.remove_bonus("Bane").values["blow"] == hero.values["blow"]


def test_more_of_a_pools_dice_join_it(hero):
    helped = hero.add_bonus("Help", ["pool=1d6"])
    assert helped.odds("think").odds[4] == Fraction(1, 6**4)
    with pytest.raises(Refusal, match=r"'3d6 \+ 1'.*more of its dice"):
        hero.add_bonus("Help", ["pool=1"]).do("think")


def test_a_number_takes_no_dice_and_says_what_does(hero):
    with pytest.raises(Refusal, match="Give it to sword or blow"):
        hero.add_bonus("Bless", ["might=1d4"])


def test_a_bonus_of_dice_survives_a_spreadsheet(hero, steps, tmp_path):
    blessed = hero.add_bonus("Bless", ["blessing=1d4", "blow=-{d4, d6}kh"])
    statwright.export(blessed, "csv", tmp_path / "hero.csv")
    (read,) = statwright.import_table(tmp_path / "hero.csv", steps).characters
    assert read.bonuses == blessed.bonuses


def test_a_table_of_results_forks_once_for_each_row(game, npc, monkeypatch):
    monkeypatch.setattr(limits, "ODDS_STEPS", 5_000)
    rules = 'tables.t.rows = { "500 or less" = 0, "501+" = 1 }\n[actions.go]\nrolls.die = "d1000"\n'
    hero = npc(game(rules + 'values.total = "t[die]"'))
    assert hero.odds("go").odds == {0: Fraction(1, 2), 1: Fraction(1, 2)}


def test_a_floor_and_a_cap_hold_a_roll(game, npc):
    hero = npc(game('actions.go.rolls.total = { formula = "2d4", at_least = 4, at_most = 6 }'))
    rolled = every_fall(lambda source: action.do(hero._state, "go", source=source).values["total"])
    assert (
        hero.odds("go").odds == rolled == {4: Fraction(3, 8), 5: Fraction(1, 4), 6: Fraction(3, 8)}
    )


expressions = st.builds(
    str.format,
    st.sampled_from(
        ["{}", "{} - {}", "0 - {} + 0 + {}", "({} + 0) * {}", "{{{}, {}}}kl", "abs({} - {})[x]"]
    ),
    *[pools(3, st.just(False))] * 2,
)


@settings(max_examples=80)
@given(expressions)
def test_dice_read_back_the_same_and_reach_their_greatest_total(expression):
    dice = read_dice(expression)
    assert statwright.distribution(as_notation(dice)) == statwright.distribution(expression)
    assert extremes(dice)[1] == max(total_weights(dice))


@pytest.mark.parametrize("typed", ["1-8", "1d6/1d8"])
def test_a_range_or_a_choice_is_refused_in_a_cell_but_a_stored_one_opens(typed, tmp_path):
    with pytest.raises(statwright.Refusal, match="a range or a choice"):
        statwright.new("seventh-sun", {"weapons.staff": typed})
    path = tmp_path / "old.json"
    statwright.new("seventh-sun", {"weapons.staff": "d4"}).save(path)
    written = json.loads(path.read_text("utf-8").replace('"d4"', f'"{typed}"'))
    path.write_text(json.dumps(written | {"format": 2}), "utf-8")
    assert statwright.load(path)["weapons.staff.damage"] == f"({typed})"
