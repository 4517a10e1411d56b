"""Shared changes, changes to every row, conditions with columns, the library as an input."""

from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import statwright
from statwright import Refusal
from statwright.dice.sources import RealDice, Source
from statwright.engine.actions import action

CONDITIONS = """
values.ac = "15"
fields.damage = 0
conditions.columns = { value = { default = 1, min = 1 }, fades = false }
library.conditions.Frightened = { fades = true, grants.ac = "-value" }
library.conditions.Prone.grants.ac = -2
"""


def test_an_action_makes_its_own_changes_and_then_the_shared_ones(game, npc):
    path = game("""
        fields.n = 1
        common.c.changes = "n += 10"
        actions.go = { uses = "c", changes = "n = 5" }""")
    assert npc(path).do("go").actor["n"] == 15


@pytest.mark.parametrize(("face", "outcome"), [(1, "fumble"), (3, "miss"), (6, "hit")])
def test_an_action_s_own_outcomes_come_before_the_shared_ones(game, npc, face, outcome):
    path = game("""
        common.c.rolls.total = "d6"
        common.c.outcomes = [{ id = "hit", when = "total in (1, 6)" }, { id = "miss" }]
        actions.go = { uses = "c", outcomes = [{ id = "fumble", when = "total == 1" }] }
        actions.own = { uses = "c", outcomes = [{ id = "always" }] }""")
    assert npc(path).do("go", dice=[face]).outcome == outcome
    assert npc(path).odds("own").odds == {"always": 1}


def test_a_change_to_every_row_names_that_row_s_columns(game, npc):
    path = game("""
        fields.spells.columns = { uses = 1, used = 0 }
        actions.nap.changes = "spells.used -= min(used, uses - 1) when uses > 1"
        actions.drain = { targets = "one", changes = "target.spells.used = uses" }""")
    mage = npc(path, "spells.Bolt.used=1", "spells.Ward=3", "spells.Ward.used=3")
    rested = mage.do("nap").actor
    assert (rested["spells.Bolt.used"], rested["spells.Ward.used"]) == (1, 1)
    assert npc(path).do("drain", targets=rested).targets[0]["spells.Ward.used"] == 3


@pytest.mark.parametrize("order", [1, -1])
def test_dropping_wins_over_changing(game, npc, order):
    changes = ["conditions.value -= 1 when fades", "conditions -= row when fades and value <= 1"]
    hero = npc(game(f"{CONDITIONS}actions.fade.changes = {changes[::order]}"))
    hero = hero.add_bonus("Prone").set({"conditions.frightened.value": 2})
    once = hero.do("fade").actor
    twice = once.do("fade").actor
    assert [each["ac"] for each in (hero, once, twice)] == [11, 12, 13]
    assert list(twice.bonuses) == ["Prone"]


def test_dropping_every_row_leaves_those_that_every_sheet_has(game, npc):
    path = game("""
        fields.weapons = { columns.dr = 1, rows.Fists = {} }
        actions.disarm.changes = "weapons -= row" """)
    after = npc(path, "weapons.Axe=6").do("disarm").actor.values
    assert ("weapons.Fists.dr" in after, "weapons.Axe.dr" in after) == (True, False)


def test_setting_a_cell_adds_its_row_and_survives_saving(game, npc, saved):
    changes = ["target.conditions.Frightened.value = 1", "target.conditions.On_Fire.value = 3"]
    path = game(f'{CONDITIONS}actions.scare = {{ targets = "one", changes = {changes} }}')
    scared = saved(npc(path).do("scare", targets=npc(path)).targets[0])
    assert (list(scared.bonuses), scared["ac"]) == (["Frightened", "On_Fire"], 14)
    assert scared["conditions.On_Fire.value"] == 3


def test_a_change_sets_dice_and_a_sum_rolls_them_all(game, npc):
    path = game("""
        fields.damage = 0
        conditions.columns.hurts = { type = "dice", optional = true }
        library.conditions.Venom.hurts = "d4"
        actions.burn.changes = "conditions.Burning.hurts = (a + 1)d6 for 2 rounds"
        actions.tick = { rolls.total = "sum(conditions.hurts)", changes = "damage += total" }""")
    assert npc(path).do("tick").values == {"total": 0}
    hero = npc(path).add_bonus("Venom").add_bonus("Prone").do("burn").actor
    assert hero["conditions.Burning.hurts"] == "2d6"
    assert hero.do("tick", dice=[4, 1, 2]).actor["damage"] == 7
    assert hero.odds("tick").odds[3] == Fraction(1, 144)


def test_a_condition_is_named_in_the_working(game, npc):
    path = game("""
        conditions.columns.penalty = 0
        actions.go = { rolls.die = "d6", values.total = "die - sum(conditions.penalty)" }""")
    hero = npc(path, "conditions.Plague.penalty=4").add_bonus("Prone")
    assert hero.do("go", dice=[5]).working == ["d6 (5) − Plague 4 = 1"]


EDGES = """
fields.xp = { default = 5, min = 0 }
fields.edges = { columns.cost = 1, catalogue = { Quick.cost = 3, Mighty.requires = "a >= 3" } }
actions.learn.inputs.edge.from = "library.edges"
actions.learn.changes = ["edges += input.edge", "xp -= input.edge.cost"]
"""


def test_an_input_offers_the_library_at_the_library_s_price(game):
    hero = statwright.new(game(EDGES))
    assert hero.do("learn", {"edge": "quick"}).actor["xp"] == 2
    assert hero.set({"edges.Quick": 0}).do("learn", {"edge": "Quick"}).actor["xp"] == 2
    with pytest.raises(Refusal, match="Mighty requires"):
        hero.do("learn", {"edge": "Mighty"})
    with pytest.raises(Refusal, match="Did you mean Quick"):
        hero.do("learn", {"edge": "Quik"})


def test_only_the_best_increase_and_the_worst_penalty_count(game, npc):
    hero = npc(game('values.ac = "15"\nbonuses.ac.stacking = "best_and_worst"'))
    for label, amount in {"A": -2, "B": -1, "C": 4, "D": 2, "E": -2}.items():
        hero = hero.add_bonus(label, {"ac": amount})
    assert hero["ac"] == 17


LUCK = """
fields.luck = { default = 1, min = 0, max = "a + 1" }
actions.gain.changes = "luck += 1"
actions.spend = { inputs.n = { default = 1, max = "luck" }, changes = "luck -= input.n" }
"""


def test_a_limit_may_be_a_formula(game, npc):
    hero = npc(game(LUCK), "a=2", "luck=3")
    for refused in (lambda: hero.do("gain"), lambda: hero.set({"luck": 4})):
        with pytest.raises(Refusal, match=r"cannot be 4\. Make it 3 or less"):
            refused()
    with pytest.raises(Refusal, match="n cannot be 4"):
        hero.do("spend", {"n": 4})
    with pytest.raises(Refusal, match="cannot be 9"):
        npc(game(LUCK), "luck=9")


def test_a_limit_that_falls_warns_and_lets_the_number_come_down(game, npc):
    weakened = npc(game(LUCK), "a=2", "luck=3").set({"a": 0})
    assert [each.level for each in weakened.problems] == ["warning"]
    assert weakened.do("spend").actor["luck"] == 2


def test_an_entry_s_cell_may_be_a_formula(game, npc, saved):
    path = game('fields.powers = { columns.uses = "number", catalogue.Rage.uses = "1 + a" }')
    hero = saved(npc(path, "a=2", "powers+=Rage"))
    assert (hero["powers.Rage.uses"], hero.set({"a": 4})["powers.Rage.uses"]) == (3, 5)
    assert hero.set({"powers.Rage.uses": 9}).set({"a": 4})["powers.Rage.uses"] == 9


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('values.v = "sum(p.n)"\nfields.p = { columns.n = 0, catalogue.X.n = "v" }', "loop"),
        ('fields.p = { columns.n = 0, catalogue.X.n = "1-8" }', "needs a number"),
        ('roles.turn_start = "go"\nactions.go.targets = "optional"', "no target"),
        ('roles.turn_end = "go"\nactions.go.inputs.n = "number"', "no required input"),
        ('roles.money = "v"\nvalues.v = "3"', "numeric field"),
        ('actions.go.inputs.n = { type = "number", late = true }', "Give it a default"),
        ('fields.conditions = "text"\nconditions.columns.value = 1', "is taken"),
    ],
)
def test_what_is_refused_at_load(game, text, cause):
    assert any(cause in problem.message for problem in statwright.lint(game(text)))


def test_the_working_shows_what_a_function_was_given(game, npc):
    path = game("""
        values.grade.parameters = { roll = "number", goal = "number" }
        values.grade.formula = "if roll >= goal then 'hit' else 'miss'"
        actions.go = { rolls.total = "d6", outcome = "grade(total, b + 3)" }""")
    assert "B 2 + 3" in npc(path, "b=2").do("go", dice=[4]).working[0]


PUSH = """
fields.stress = 0
[actions.go]
targets = "several"
inputs.push = { type = "flag", late = true }
inputs.more = { default = 0, late = true }
rolls.pool = "(2 + input.more)d6"
rolls.again = "(2 - min(2, count(pool, 1)))d6"
rolls.save = { formula = "d8", each = "target" }
values.hits = "count(pool, 6) + (if input.push then count(again, 6) else 0)"
changes = ["stress += 1 when input.push", "target.stress += save when hits > target.a"]
"""


@settings(max_examples=60)
@given(seed=st.integers(0, 10**6), more=st.integers(0, 3))
def test_amending_equals_having_given_the_input_at_first(tmp_path_factory, seed, more):
    path = tmp_path_factory.getbasetemp() / "push.toml"
    path.write_text(f'name = "Push"\nattributes.a = "A"\n{PUSH}', "utf-8")
    actor, *targets = (statwright.new(path, {"a": a}, npc=True)._state for a in (0, 1, 0))
    late = {"push": True, "more": more}
    first = action.do(actor, "go", {}, targets, Source(seed))
    amended = action.do(actor, "go", late, targets, Source(seed + 1), earlier=first.faces)
    for roll, faces in first.faces.items():
        assert all(amended.faces[roll][die][: len(each)] == each for die, each in faces.items())
    order = [amended.faces.get(id, {}) for id in ("pool", "again", "save 0", "save 1")]
    dice = [face for roll in order for faces in roll.values() for face in faces]
    at_once = action.do(actor, "go", late, targets, RealDice(dice))
    assert (at_once.actor, at_once.targets) == (amended.actor, amended.targets)
    assert at_once.values == amended.values
