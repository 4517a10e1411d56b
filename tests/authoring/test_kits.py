"""Kits: their examples, every way of putting them together, and their odds."""

from collections import Counter
from fractions import Fraction
from itertools import product

import pytest
from authoring.made import changed, form, made
from common import EXAMPLE_GAMES

from statwright.analysis.combat.duel import duel
from statwright.analysis.combat.fight import fight
from statwright.analysis.odds.odds import odds
from statwright.authoring.change import kit_offers
from statwright.authoring.kits import kits
from statwright.authoring.new_game import ONE_OF, new_game
from statwright.authoring.rules_text import RulesText
from statwright.campaign import roll_requests
from statwright.dice.sources import RealDice, Source
from statwright.engine.actions.action import do
from statwright.engine.checks.problems import errors
from statwright.engine.creation.creation import new
from statwright.engine.edit.edit import add_bonus
from statwright.engine.sheet.sheet import Sheet
from statwright.errors import Refusal
from statwright.prep.examples import run_examples
from statwright.rulebook import advice, load
from statwright.rulebook.library.library_text import as_toml

BY_KIND = {kind: [id for id, k in kits().items() if k.kind == kind] for kind in (*ONE_OF, "extra")}
EVERY_EXTRA = dict.fromkeys(BY_KIND["extra"], True)


def check_it_plays(book):
    """Lints the game, and has a random hero take every action."""
    assert not run_examples(book, "game")
    assert not list(advice.notes(book))
    hero = new(book, random=True, source=Source(3)).character
    assert not errors(Sheet(hero))
    foe = new(book, npc=True).character
    roll = do(hero, book.roles.check, {"stat": next(iter(book.attributes))} | needed(book))
    assert roll.outcome
    if "Unarmed" in (book.text or ""):
        chances = odds(hero, book.roles.attack, {}, [foe]).odds
        assert 0 < sum(n for o, n in chances.items() if book.tone(o) != "bad") <= 1
    return hero, foe


def needed(book):
    inputs = book.actions[book.roles.check].inputs.items()
    return {id: t.typed.suggested for id, t in inputs if t.is_needed and t.typed.suggested}


@pytest.mark.parametrize("kit", [*kits().values()], ids=[*kits()])
def test_a_kits_worked_examples_hold(kit):
    assert kit.examples
    for example in kit.examples:
        example = dict(example)
        choice = {kit.kind: kit.id} if kit.kind in ONE_OF else {kit.id: True}
        game = new_game(choice | example.pop("answers", {}))
        assert not game.mistakes
        book = load.from_text(f"examples = [{as_toml(example)}]\n{game.book.text}")
        assert not run_examples(book, kit.id)


@pytest.mark.parametrize(("scores", "roll", "harm"), [*product(*map(BY_KIND.get, ONE_OF))])
def test_every_way_of_scores_with_every_roll_and_harm_plays(scores, roll, harm):
    book = made(scores=scores, roll=roll, harm=harm, **EVERY_EXTRA)
    hero, foe = check_it_plays(book)
    assert sum(duel(hero, foe).odds.values()) == 1
    assert fight([hero], [foe], 20, seed=1)


@pytest.mark.parametrize("roll", BY_KIND["roll"])
def test_every_extra_works_with_every_roll_when_its_options_are_on(roll):
    options = {"spells__rolled": True, "attack__margin": True, "luck__adds": "2"}
    options |= {"wound_boxes__penalty": "1", "spells__paid": "slots", "gear__start": "2d6"}
    options |= {"gear__items": "Rope (1)", "gear__carries": "10 + Might"}
    book = made(roll=roll, harm="wound-boxes", experience__buys="scores", **EVERY_EXTRA, **options)
    _, foe = check_it_plays(book)
    given = {
        "skills.Climb": {"level": 1, "attribute": "might"},
        "spells.Bolt.slot": "Level 1",
        "xp": 10,
    }
    hero = new(book, given | {"money": 5}, random=True, source=Source(1)).character
    for action, inputs, targets in [
        ("skill_roll", {"skill": "Climb", "luck": True}, []),
        ("attack", {"luck": True}, [foe]),
        ("cast", {"spell": "Bolt", "luck": True}, [foe]),
        ("buy", {"item": "Rope"}, []),
        ("raise_score", {"stat": "wits"}, []),
    ]:
        hero = do(hero, action, inputs, targets).actor
    values = Sheet(hero).values()
    assert (values["luck_points"], values["slots.Level 1.used"], values["xp"]) == (0, 1, 0)
    assert Sheet(do(hero, "rest").actor).values()["slots.Level 1.used"] == 0


ATTACKS = [
    {"attack__rolls": False, "attack__armor": "rolled"},
    {"attack__defense": "d4 - 2", "attack__counters": True, "attack__ties": True},
]


@pytest.mark.parametrize(("roll", "attack"), [*product(BY_KIND["roll"], ATTACKS)])
def test_every_roll_fights_with_each_kind_of_attack_and_rolled_hit_points(roll, attack):
    book = made(roll=roll, hit_points__most="d4 + 2", **attack, **EVERY_EXTRA)
    hero = new(book, random=True, source=Source(3)).character
    assert not list(advice.notes(book)) and not errors(Sheet(hero))
    assert 0 < duel(hero, new(book, npc=True).character).odds["a"] < 1


OFFERED = {
    "talislanta": {"luck"},
    "seventh-sun": {"experience", "spells", "luck"},
    "twelve-point": {"experience", "attack", "spells", "luck"},
    "atlantean": {"experience", "hit-points", "wound-boxes", "skills", "spells", "luck"},
    "yaugs": {"hit-points", "wound-boxes", "skills", "spells", "luck"},
}


@pytest.mark.parametrize("game", load.built_in_ids())
def test_each_extra_plays_in_each_of_the_five_games_or_says_why_not(game):
    book = load.built_in(game)
    offers = kit_offers(RulesText(book, None))
    assert {each.kit.id for each in offers if not each.why_not} == OFFERED[game]
    for id in OFFERED[game]:
        check_it_plays(changed(book, "kit", id))
    check_it_plays(changed(book, "kit", "luck", {"luck.adds": "3"}))


@pytest.mark.parametrize("path", EXAMPLE_GAMES, ids=lambda path: path.stem)
def test_every_kit_that_an_example_game_is_offered_loads(path):
    book = load.from_text(path.read_text("utf-8"))
    for offer in kit_offers(RulesText(book, book.text)):
        if not offer.why_not:
            assert not run_examples(changed(book, "kit", offer.kit.id), path.stem)


@pytest.mark.parametrize("game", ["atlantean", "yaugs"])
@pytest.mark.parametrize("harm", BY_KIND["harm"])
def test_a_game_with_no_combat_gains_a_fight_as_house_rules(game, harm):
    book = load.built_in(game)
    assert form(book, "kit", "attack").form.why_not == "Add hit points or wound boxes first."
    book = changed(changed(changed(book, "kit", harm), "kit", "skills"), "kit", "attack")
    _, foe = check_it_plays(book)
    assert book.actions["attack"].basis.kind == "house"
    attack, check = odds(foe, "attack", {}, [foe]), odds(foe, book.roles.check, {"stat": "str"})
    assert list(attack.odds.values()) == list(check.odds.values())
    assert duel(foe, foe).odds["a"] > Fraction(1, 2)


def test_an_added_attack_follows_the_games_own_bonuses():
    book = changed(load.built_in("twelve-point"), "kit", "attack")
    hero = new(book, ["strength=3", "dexterity=1"], npc=True).character
    foe = new(book, ["dexterity=1", "quickness=2"], npc=True).character
    # 2d6 + Dexterity must reach 8 + Quickness, and Strength adds to the d4.
    assert do(hero, "attack", {}, [foe], RealDice("4 4")).outcome == "failure"
    hit = do(hero, "attack", {}, [foe], RealDice("4 5 2"))
    assert hit.outcome == "success" and Sheet(hit.targets[0]).value(book.named["damage"]) == 5
    hero = add_bonus(hero, "Blessed", {"attack_bonus": 3, "damage_bonus": 1})
    foe = add_bonus(foe, "Shield", {"armor_bonus": 1})
    assert do(hero, "attack", {}, [foe], RealDice("3 3")).outcome == "failure"
    hit = do(hero, "attack", {}, [foe], RealDice("3 4 2"))
    assert hit.outcome == "success" and Sheet(hit.targets[0]).value(book.named["damage"]) == 6


def test_an_attack_that_builds_on_a_save_hits_or_misses():
    book = changed(changed(load.built_in("atlantean"), "kit", "hit-points"), "kit", "attack")
    said = [(book.word(each), book.tone(each)) for each in book.actions["attack"].outcomes]
    assert said == [("hit", "good"), ("miss", "bad")]
    book = changed(book, "kit", "spells", {"spells.rolled": True})
    assert list(book.actions["cast"].outcomes) == ["success", "failure"]


@pytest.mark.parametrize("game", load.built_in_ids())
def test_no_kit_changes_what_an_outcome_means_in_the_games_own_rolls(game):
    def meanings(book, ids):
        return [(book.word(o), book.tone(o)) for id in ids for o in book.actions[id].outcomes]

    book = plain = load.built_in(game)
    for id in ["hit-points", *BY_KIND["extra"]]:
        if not form(book, "kit", id).form.why_not:
            book = changed(book, "kit", id, {"spells.rolled": True})
    assert meanings(book, plain.actions) == meanings(plain, plain.actions)


def test_a_defender_rolls_even_against_a_critical():
    answers = {"against_a_number__critical": True, "attack__defense": "d20 + Agility"}
    book = made(**answers)
    hero, foe = (new(book, {"might": 30}, npc=True).character for _ in range(2))
    hit = do(hero, "attack", {}, [foe], RealDice("20 4 1"))
    assert hit.outcome == "critical" and Sheet(hit.targets[0]).values()["damage"] == 2


@pytest.mark.parametrize("difficulty", [2, 0, -1])
def test_fudge_dice_attack_against_any_difficulty_or_against_fudge_dice(difficulty):
    def chance(**answers):
        book = made(roll="fudge-dice", fudge_dice__difficulty=str(difficulty), **answers)
        foe = new(book, {"might": 0, "agility": 0}, npc=True).character
        return odds(foe, "attack", {}, [foe]).odds["tie"]

    assert chance() == Fraction({2: 10, 0: 19, -1: 16}[difficulty], 81)
    assert chance(attack__defense="4dF + Agility") == Fraction(1107, 6561)


@pytest.mark.parametrize("typed", ["1500 3000", "1500,3000", "1,500, 3,000", "1,500; 3,000;"])
def test_numbers_may_have_commas_in_them_or_between_them(typed):
    book = made(experience=True, experience__costs=typed)
    heroes = (new(book, {"xp": xp}, npc=True).character for xp in (1499, 1500, 3000))
    assert [Sheet(each).values()["level"] for each in heroes] == [1, 2, 3]


def test_answers_are_read_as_people_type_them():
    answers = {"best_die__sides": "D10", "gear__items": "Rope (1 gp), Lamp (2.5 GP), Chalk"}
    book = made(attributes="Might\r\nWill power\r\n", roll="best-die", gear=True, **answers)
    assert [each.label for each in book.attributes.values()] == ["Might", "Will power"]
    assert [each.cells["cost"] for each in book.entries("gear")] == [1, "5/2", 0]
    assert "d10" in book.text


def test_skills_bring_no_second_budget_to_a_game_with_skill_points():
    assert "skill_points_left" not in changed(load.built_in("yaugs"), "kit", "skills").named


def dice(count, sides):
    return product(sides if isinstance(sides, tuple) else range(1, sides + 1), repeat=count)


def bands(total, **least):
    return next((name for name, number in least.items() if total >= number), "failure")


# For a score: every fall of the dice, and the outcome of one.
BY_HAND = {
    "against-a-number": lambda n: (dice(1, 20), lambda f: bands(f[0] + n, success=12)),
    "roll-under": lambda n: (dice(1, 20), lambda f: bands(n - f[0], success=0)),
    "count-successes": lambda n: (dice(n, 6), lambda f: bands(sum(d > 4 for d in f), success=1)),
    "best-die": lambda n: (
        dice(n or 2, 6),
        lambda f: (
            "critical"
            if n and f.count(6) > 1
            else bands(max(f) if n else min(f), success=6, partial=4)
        ),
    ),
    "three-bands": lambda n: (dice(2, 6), lambda f: bands(sum(f) + n, success=10, partial=7)),
    "fudge-dice": lambda n: (
        dice(4, (-1, 0, 1)),
        lambda f: bands(sum(f) + n, great=5, success=3, tie=2),
    ),
    "step-dice": lambda n: (dice(1, n), lambda f: bands(f[0], great=8, success=4)),
}


@pytest.mark.parametrize("roll", BY_KIND["roll"])
def test_a_roll_kits_odds_equal_brute_force(roll):
    book = made(roll=roll)
    for score in book.spec.scale.steps or (range(3, 19) if roll == "roll-under" else range(5)):
        falls, outcome = BY_HAND[roll](score)
        counts = Counter(map(outcome, falls))
        hero = new(book, {"might": score}, npc=True).character
        found = {o: n for o, n in odds(hero, "check", {"stat": "might"}).odds.items() if n}
        assert found == {each: Fraction(n, counts.total()) for each, n in counts.items()}


ODD_NAMES = (
    'Hunter\'s "Eye", Volonté, If, Name, d6, Сила, 力, 7, Armor, Damage, Total, '
    "{{ 1 }}, $hp, a\\b, Max"
)


@pytest.mark.parametrize("scores", BY_KIND["scores"])
def test_a_name_is_only_ever_text(scores):
    name = 'The "Last" \\ {{ Stand }}'
    weapons = '"Sting" = 1 (d4), [roles] (d6)'
    book = made(
        name=name, attributes=ODD_NAMES, scores=scores, attack__weapons=weapons, **EVERY_EXTRA
    )
    assert book.name == name
    assert ", ".join(each.label for each in book.attributes.values()) == ODD_NAMES
    assert [each.name for each in book.entries("weapons")] == ['"Sting" = 1', "[roles]"]
    hero = new(book, random=True, source=Source(1)).character
    assert do(hero, "attack", {}, [new(book, npc=True).character]).outcome


def test_a_formula_takes_such_names():
    typed = 'hunter\'s "eye" + If + max(Max, Сила) + Volonté'
    book = made(attributes=ODD_NAMES, hit_points__most=typed)
    assert book.spec.values["max_hp"].formula == "hunters_eye + if_2 + max(max_2, сила) + volonte"


def test_a_game_may_have_a_built_in_games_name():
    assert made(name="Talislanta").id == "talislanta-2"


@pytest.mark.parametrize(
    ("answers", "words"),
    [
        ({"attributes": "Might, might"}, "'might' is there twice"),
        ({"attributes": " , "}, "needs an attribute"),
        ({"hit-points.most": "10 + Mihgt"}, "Did you mean might?"),
        ({"against-a-number.dice": "d"}, "Dice: "),
        ({"against-a-number.difficulty": "d10"}, "It needs a number"),
        ({"point-buy.points": "lots"}, "Points to spend: It needs a number"),
        ({"point-buy.lowest": "3", "point-buy.points": "2"}, "too few points"),
        (
            {"scores": "standard-array", "standard-array.scores": "3, 2"},
            "3 attributes and 2 scores",
        ),
        ({"roll": "step-dice", "scores": "rolled", "rolled.dice": "3d6"}, "must be 4, 6, 8"),
        ({"skills": True, "skills.names": "Climb (Mite)"}, "no attribute 'Mite'"),
        ({"skills": True, "skills.names": "Climb (Might), Hide"}, "Give Hide its attribute"),
        ({"attack.weapons": "Sword (big)"}, "big"),
        ({"experience": True, "experience.costs": "1,500"}, "could mean 1500, or 1, 500"),
        ({"gear": True, "gear.items": "Rope (1 gp), Chalk (5 sp)"}, "in one coin"),
    ],
)
def test_a_wrong_answer_is_named_and_the_rest_still_shows(answers, words):
    game = new_game(answers)
    [mistake] = game.mistakes.values()
    assert words in mistake
    assert game.book.roles.attack


def test_the_gm_can_still_ask_for_a_roll_that_luck_may_be_spent_on():
    book = made(luck=True, skills=True, gear=True, spells=True, spells__rolled=True)
    assert [each.id for each in roll_requests.actions(book)] == ["check", "skill_roll"]


@pytest.mark.parametrize("typed", ["Might / 10", "0.1 * Might", "floor(Might / 10) + 1 / 2"])
def test_an_answer_that_divides_is_rounded_down(typed):
    book = made(harm="wound-boxes", wound_boxes__boxes=typed)
    hurt = do(new(book, {"might": 75}, npc=True).character, "hurt", {"amount": 9}).actor
    assert (Sheet(hurt).values()["wounds"], Sheet(hurt).values()["status"]) == (7, "down")


@pytest.mark.parametrize(("tone", "dealt"), [("good", 3), ("bad", 0)])
def test_an_outcome_that_is_added_to_the_roll_hits_if_it_is_good(tone, dealt):
    answers = {
        "outcomes.id": ["", "0", "1"],
        "outcomes.label": ["wild", "success", "failure"],
        "outcomes.when": ["Dice == 20", "Total >= input.difficulty", ""],
        "outcomes.tone": [tone, "good", "bad"],
    }
    book = changed(made(), "roll", "check", answers)
    foe = new(book, npc=True).character
    hit = do(foe, "attack", {}, [new(book, npc=True).character], RealDice("20 3"))
    assert hit.outcome == "wild" and Sheet(hit.targets[0]).values()["damage"] == dealt


@pytest.mark.parametrize("roll", BY_KIND["roll"])
def test_a_skill_that_is_rolled_alone_has_the_odds_of_an_attribute_of_its_score(roll):
    book = made(roll=roll, skills=True, skills__names="Spot (4)", luck=True)
    hero = new(book, {"might": 6, "skills.Spot": 2}, npc=True).character
    skill = odds(hero, "skill_roll", {"skill": "Spot"})
    assert skill.odds == odds(hero, "check", {"stat": "might"}).odds
    check_it_plays(book)


def test_a_skill_cannot_stand_in_for_an_attribute_that_the_roll_looks_up():
    answers = {"against-a-number.added": "modifier", "skills": True, "skills.names": "Spot (4)"}
    assert "needs an attribute" in new_game(answers).mistakes["skills"]
    with pytest.raises(Refusal, match="needs an attribute"):
        changed(load.built_in("atlantean"), "kit", "skills", answers)
    assert made(
        roll="roll-under", roll_under__advantage=True, skills=True, skills__names="Spot (4)"
    )


def test_a_column_may_hold_fractions():
    columns = {"columns.label": ["Rate"], "columns.type": ["fraction"], "columns.default": ["3/4"]}
    book = changed(made(), "list", "", {"label": "Jobs"} | columns)
    hero = new(book, {"jobs.Smith.rate": "0.5"}, npc=True).character
    assert Sheet(hero).values()["jobs.Smith.rate"] == Fraction(1, 2)
    assert form(book, "list", "jobs").was["columns.type"] == ["fraction"]


def test_first_aid_brings_no_spells_back():
    book = changed(load.built_in("seventh-sun"), "kit", "spells")
    mage = new(book, {"spell_points_used": 2, "wounds": 1}, npc=True).character
    assert Sheet(do(mage, book.roles.heal, {"wounds": 1}).actor).values()["spell_points_used"] == 2
    assert Sheet(do(mage, "regain_spells").actor).values()["spell_points_used"] == 0


def test_an_added_attack_keeps_to_the_games_rule_on_who_may_attack():
    book = changed(changed(load.built_in("atlantean"), "kit", "hit-points"), "kit", "attack")
    given = {"fleeing": True, "options.flight_costs_attack": True}
    with pytest.raises(Refusal, match="may not attack"):
        do(new(book, given, npc=True).character, "attack", {}, [new(book, npc=True).character])


def test_a_formula_reads_a_words_tone_and_a_rulebooks_own_id_comes_first():
    rules = 'name = "T"\nattributes.a = "A"\ntones.hit = "bad"\n[values]\n'
    rules += """one = "tone('HIT')"\ntwo = "tone('miss')"\n"""
    values = Sheet(new(load.from_text(rules), npc=True).character).values()
    assert (values["one"], values["two"]) == ("bad", "none")
    book = load.from_text('name = "T"\nattributes.tone = "Tone"\nvalues.twice = "2 * tone"')
    assert Sheet(new(book, {"tone": 3}, npc=True).character).values()["twice"] == 6
