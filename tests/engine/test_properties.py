from contextlib import suppress
from functools import cache
from pathlib import Path

import pytest
from common import EXAMPLE_GAMES, EXAMPLES, SRD_ABILITIES
from falls import every_fall
from hypothesis import given, settings
from hypothesis import strategies as st

import statwright
from statwright import Refusal
from statwright.engine.actions.action import do
from statwright.files import character_file

GAMES = [*statwright.games(), *EXAMPLE_GAMES]

each_game = pytest.mark.parametrize("game", GAMES, ids=lambda game: Path(game).stem)
values = st.one_of(
    st.integers(-9, 200).map(str),
    st.sampled_from(["", "yes", "1/3", "0.5", "−2", "2d6", "d0", "str", "a,b", "9" * 30, "\ud800"]),
    st.text(max_size=12),
)


@cache
def random_hero(game, draft):
    """Making one costs far more than an example does, and no method changes it."""
    return statwright.new(game, draft=draft, random=True, seed=1)


def edits(character):
    ids = st.sampled_from(list(character.values))
    rows = st.builds("{}.{}".format, st.sampled_from(["skills", "weapons"]), st.text(max_size=6))
    signs = st.sampled_from(["=", "=", "+=", "-="])
    return st.tuples(ids | rows, signs, values).map("".join) | st.text(max_size=20)


@each_game
@settings(max_examples=25)
@given(data=st.data())
def test_any_edit_is_refused_or_gives_a_character_that_loads_equal(game, data):
    hero = random_hero(game, draft=data.draw(st.booleans()))
    for text in data.draw(st.lists(edits(hero), min_size=4, max_size=8)):
        with suppress(Refusal):
            hero = hero.set([text])
        with suppress(Refusal):
            hero = hero.add_bonus(text, [text])
    loaded = statwright.Character(character_file.loads(character_file.dumps(hero._state), "it"))
    assert loaded == hero
    assert loaded.values == hero.values
    id = data.draw(st.sampled_from(list(hero.values)[2:]))
    with suppress(Refusal):
        assert hero.explain(id).value == hero.values[id]


@each_game
@settings(max_examples=25)
@given(data=st.data())
def test_any_inputs_give_a_result_or_a_refusal(game, data):
    hero = random_hero(game, draft=False)
    action, ids = data.draw(st.sampled_from(list(hero.actions.items())))
    likely = st.sampled_from(["1", *list(hero.values)[2:4]])
    inputs = data.draw(st.fixed_dictionaries({}, optional=dict.fromkeys(ids, likely | values)))
    with suppress(Refusal):
        result = hero.do(action, inputs, targets=[hero] * data.draw(st.integers(0, 1)), seed=1)
        changed = any(each.values != hero.values for each in (result.actor, *result.targets))
        assert changed == bool(result.changes)


@each_game
def test_a_random_hero_is_always_legal(game):
    for seed in range(10):
        draft = statwright.new(game, random=True, draft=True, seed=seed)
        assert [each for each in draft.problems if each.level != "note"] == []
        assert not draft.finish().draft
        assert statwright.new(game, random=True, npc=True, seed=seed).npc


@pytest.mark.parametrize(
    ("game", "fields", "action", "inputs", "foes"),
    [
        ("talislanta", "weapons.axe=5 cr={}", "attack", "difficulty={}", ["cr={}"]),
        ("talislanta", "spd={}", "initiative", "", []),
        ("talislanta", "con={} damage=25", "death_roll", "", []),
        ("twelve-point", "will={}", "attribute_test", "stat=will difficulty=8 modifier={}", []),
        ("seventh-sun", "brawn={}", "contest", "stat=brawn against=vigor", ["vigor={}"]),
        ("seventh-sun", "weapons.b=d2+brawn brawn={}", "attack", "", ["vigor={}", "agility={}"]),
        ("atlantean", "dex=11", "dodge", "modifier={}", []),
        ("yaugs", "str=95", "check", "stat=str modifier={}0", []),
        (EXAMPLES / "atlantean-d20-saves.toml", "", "rally", "modifier={}", []),
        (SRD_ABILITIES, "", "check", "stat=dex dc={} advantage=yes", []),
    ],
)
@settings(max_examples=3)
@given(numbers=st.lists(st.integers(-3, 3).filter(bool), min_size=4, max_size=4, unique=True))
def test_odds_equal_brute_force_over_every_face(game, fields, action, inputs, foes, numbers):
    fields, inputs, *foes = (
        text.format(number).split()
        for text, number in zip((fields, inputs, *foes), numbers, strict=False)
    )
    actor, *targets = (statwright.new(game, each, npc=True) for each in (fields, *foes))

    def outcome(source):
        result = do(actor._state, action, inputs, [each._state for each in targets], source)
        return result.outcome or result.values["total"]

    odds = actor.odds(action, inputs, targets=targets)
    assert odds.odds == every_fall(outcome)
    for index, own in enumerate(odds.targets):
        for outcome, chance in own.items():
            assert chance == sum(p for k, p in odds.odds.items() if k.split(",")[index] == outcome)
