"""The forms that change a game."""

import re

import pytest
from authoring.made import changed, form, made
from common import EXAMPLE_GAMES

from statwright.analysis.odds.odds import odds
from statwright.authoring import faults
from statwright.authoring.change import Change
from statwright.authoring.kinds import kind_of, kinds
from statwright.authoring.rules_text import RulesText, as_data
from statwright.engine.checks.problems import problems
from statwright.engine.creation.creation import new
from statwright.engine.sheet.sheet import Sheet
from statwright.errors import Refusal
from statwright.rulebook import load
from statwright.rulebook.syntax.faults import BrokenRulebook


def as_own(id):
    """Returns a built-in game's text as a home-made game."""
    return load.from_text(load.built_in_text(id).replace(f'id = "{id}"', 'id = "ours"'))


SHIPPED = {
    **{id: lambda id=id: load.built_in(id) for id in load.built_in_ids()},
    **{f"own {id}": lambda id=id: as_own(id) for id in load.built_in_ids()},
    **{p.stem: lambda p=p: load.from_text(p.read_text("utf-8")) for p in EXAMPLE_GAMES},
    "from kits": lambda: made(skills=True, spells=True, gear=True, luck=True),
}


def every_form(data):
    yield from ((kind.id, "") for kind in kinds().values() if not kind.section)
    for section in dict.fromkeys(kind.section for kind in kinds().values()):
        yield from ((kind_of(section, part).id, id) for id, part in data.get(section, {}).items())


def values(book, **given):
    return Sheet(new(book, given, npc=True).character).values()


def rows(grid, **columns):
    return {f"{grid}.{key}": list(each) for key, each in columns.items()}


@pytest.mark.parametrize("name", SHIPPED)
def test_opening_and_saving_every_form_changes_no_byte(name):
    book = SHIPPED[name]()
    rules = RulesText(book, book.text)
    for kind, id in every_form(rules.data):
        opened = Change(rules, kind, id, None, {})
        # As a browser sends it: a box of one line drops line breaks.
        long = {box.key for box in opened.form.boxes if box.widget == "long"}
        sent = {
            key: each.replace("\n", "") if isinstance(each, str) and key not in long else each
            for key, each in opened.answers.items()
        }
        for grid in opened.part.grids:
            drawn = grid.rows(opened.answers)
            sent |= {f"{grid.key}.{key}": [row[key] for row in drawn] for key in drawn[0]}
        assert Change(rules, kind, id, opened.was, sent).text() == (book.text or ""), (kind, id)


@pytest.mark.parametrize("name", SHIPPED)
def test_every_formula_reads_back_the_same_from_its_labels(name):
    book = SHIPPED[name]()
    rules, shown = RulesText(book, book.text), []
    for kind, id in every_form(rules.data):
        part = Change(rules, kind, id, None, {}).part
        for formula in re.findall(
            r"'(?:formula|when)': (?:'([^']*)'|\"([^\"]*)\")", repr(id and part.part)
        ):
            shown.append(part.labels.with_labels("".join(formula)))
            assert part.labels.with_ids(shown[-1]) == "".join(formula)
    assert any(re.search("[A-Z]", each) for each in shown)


@pytest.mark.parametrize("name", ["twelve-point", "own yaugs", "salt-road", "from kits"])
def test_relabelling_and_moving_any_part_changes_only_that(name):
    book = SHIPPED[name]()
    before = as_data(book.spec)
    for kind, id in every_form(before):
        opened, section = form(book, kind, id), kinds()[kind].section
        if "label" not in opened.answers:
            continue
        last = [*(box.choices for box in opened.form.boxes if box.key == "position"), {}][0]
        position = {"position": list(last)[-1]} if last else {}
        after = changed(book, kind, id, {"label": 'Né "2"'} | position)
        data = as_data(after.spec)
        assert data[section][id].pop("label") == 'Né "2"'
        assert data[section] == before[section] | {
            id: {k: v for k, v in before[section][id].items() if k != "label"}
        }
        assert not position or form(after, kind, id).answers["position"] == position["position"]
        if book.text:
            assert sorted(re.findall("# .*", after.text)) == sorted(re.findall("# .*", book.text))


RATS = load.from_text("""\
name = "Rats" # the title
attributes = { might = "Might", wits = "Wits" }

[fields]
# What they have found.
crumbs = 0

[fields.gear]
columns.quantity = 1
columns.weight = { default = 0, basis = "ruling", reason = "Ours." }

[values]
dodge = "6 + wits" # quick
load = { formula = "sum(gear.weight)", at_least = { formula = 0, basis = "ruling", reason = "No" } }

[actions.check]
rolls.total = "2d6"
outcomes = [
    # The best.
    { id = "great", when = "total >= 10", basis = "ruling", reason = "Ours." },
    { id = "fine", when = "total >= 7" }, # usual
    { id = "poor" },
]

[library.gear]
Thimble = { grants = { crumbs = 1 } }
""")


@pytest.mark.parametrize(
    ("kind", "id", "answers", "old", "written"),
    [
        ("value", "dodge", {"formula": "7 + might"}, '"6 + wits"', '"7 + might"'),
        ("value", "dodge", {"unit": "m"}, '"6 + wits"', '{ formula = "6 + wits", unit = "m" }'),
        ("value", "load", {"at_least": "1"}, "formula = 0,", "formula = 1,"),
        ("attribute", "wits", {"label": "Cunning"}, '"Wits"', '"Cunning"'),
        ("attribute", "", {"label": "Max"}, '"Wits" }', '"Wits", max_2 = "Max" }'),
        (
            "attribute",
            "wits",
            {"position": "(first)"},
            'might = "Might", wits = "Wits"',
            'wits = "Wits", might = "Might"',
        ),
        (
            "number",
            "crumbs",
            {"max": "2 * Might"},
            "crumbs = 0",
            'crumbs = { default = 0, max = "2 * might" }',
        ),
        ("roll", "check", {"outcomes.when": ["Total >= 11", "Total >= 7", ""]}, ">= 10", ">= 11"),
    ],
)
def test_a_change_writes_only_what_a_person_would(kind, id, answers, old, written):
    assert form(RATS, kind, id, answers).text() == RATS.text.replace(old, written)


@pytest.fixture(params=["own game", "built-in game", "house rules for an own game"])
def game(request):
    if request.param == "own game":
        return made(attributes="Strength, Wits")
    if request.param == "built-in game":
        return load.built_in("twelve-point")
    return load.over_game('extends = "ours.toml"\n', "house", made(attributes="Strength, Wits"))


def test_each_kind_of_box_can_be_added_used_and_removed(game):
    book = game
    for kind, answers in [
        ("attribute", {"label": "Fé", "abbreviation": "FE"}),
        ("number", {"label": "Gold", "default": "10 * Strength", "min": "0"}),
        ("counter", {"label": "Stress", "out_of": "5"}),
        ("flag", {"label": "Cursed?", "default": True}),
        ("text", {"label": "Home", "default": "7"}),
        ("choice", {"label": "Mood", "choices": "Calm, Very cross", "default": "Calm"}),
        ("table", {"label": "Hauling"} | rows("rows", key=["1 or less", "2+"], value=["10", "25"])),
        (
            "list",
            {"label": "Pets"}
            | rows(
                "columns",
                id=["quantity", ""],
                label=["Quantity", "Fur's colour"],
                type=["number", "text"],
                default=["1", ""],
            )
            | rows("values", label=["Legs"], formula=["4 * quantity"]),
        ),
        ("value", {"label": "Worth", "formula": "gold + hauling[strength] + sum(Pets.Legs) + FE"}),
    ]:
        book = changed(book, kind, "", answers)
    found = values(book, strength=2, fe=1, **{"pets.Rex": 2})
    assert [found[id] for id in ("gold", "stress", "cursed", "home", "mood")] == [
        20,
        0,
        True,
        "7",
        "Calm",
    ]
    assert found["worth"] == 20 + 25 + 8 + 1
    kind_by_id = {id: kind for kind, id in every_form(as_data(book.spec))}
    for id in "worth", "hauling", "pets", "mood", "home", "cursed", "stress", "gold", "fe":
        book = changed(book, kind_by_id[id], id, remove=True)
    assert values(book) == values(game)


def test_a_limit_binds_new_heroes(game):
    answers = {"message": "{Strength} is too strong.", "when": "strength > 1"}
    book = changed(game, "limit", "", answers)
    draft = new(book, {"strength": 2}, draft=True).character
    assert "2 is too strong." in [each.message for each in problems(Sheet(draft))]
    assert values(book, strength=2)


def test_a_roll_with_its_outcomes(game):
    answers = {"label": "Carouse", "rolls.formula": ["d4"]} | rows(
        "outcomes",
        id=["0", "", "1"],
        label=["A Fine Night!", "so-so", "failure"],
        when=["total >= 5", "Total >= 4", ""],
        tone=["good", "mixed", ""],
    )
    book = changed(game, "roll", "", answers)
    hero = new(book, {"strength": 1}, npc=True).character
    found = odds(hero, "carouse", {"stat": "strength"}).odds
    assert {book.word(o): (str(n), book.tone(o)) for o, n in found.items()} == {
        "A Fine Night!": ("1/4", "good"),
        "so-so": ("1/4", "mixed"),
        "failure": ("1/2", "bad"),
    }


def test_outcomes_keep_their_comments_and_reasons_as_they_move():
    answers = rows(
        "outcomes",
        id=["1", "0", "2"],
        label=["fine", "great", "poor"],
        when=["Total >= 7", "Total >= 10", ""],
    )
    lines = form(RATS, "roll", "check", answers).text().partition("outcomes = [\n")[2].splitlines()
    assert [line[:20].strip() for line in lines[:3]] == [
        '{ id = "fine", w',
        "# The best.",
        '{ id = "great",',
    ]
    assert lines[0].endswith("# usual") and "Ours." in lines[2]


def test_house_rules_move_and_remove_the_games_own_parts():
    book = changed(load.built_in("talislanta"), "attribute", "str", {"position": "(first)"})
    book = changed(book, "roll", "pursue", remove=True)
    book = changed(book, "counter", "money", {"label": "Gold", "min": ""})
    assert list(book.attributes)[:6] == ["str", "int", "per", "wil", "cha", "dex"]
    assert "pursue" not in book.actions and "buy" in book.actions
    assert (book.named["money"].label, book.named["money"].minimum) == ("Gold", None)


def test_older_house_rules_change_the_games_newer_part_and_do_not_replace_it():
    old = load.from_text('extends = "talislanta"\nvalues.luck = "3"\n')
    book = changed(old, "counter", "money", {"label": "Gold"})
    assert "buy" in book.actions and book.named["money"].minimum == 0


@pytest.mark.parametrize(
    ("kind", "id", "users"),
    [
        ("attribute", "wits", "Dodge"),
        ("number", "crumbs", "Thimble (Gear)"),
        ("list", "gear", "Load"),
    ],
)
def test_removing_what_is_used_is_refused_and_names_the_user(kind, id, users):
    with pytest.raises(BrokenRulebook) as broken:
        changed(RATS, kind, id, remove=True)
    [message] = faults.in_words(as_data(RATS.spec), broken.value.faults, "It")
    assert f"it is used by {users}." in message


def test_a_form_that_was_open_keeps_what_another_changed_meanwhile():
    was = form(RATS, "list", "gear").was
    other = rows(
        "columns",
        id=["quantity", "weight", ""],
        label=["Quantity", "Weight", "Cost"],
        type=["number"] * 3,
        default=["1", "0", ""],
    )
    book = changed(RATS, "list", "gear", other | {"help": "Theirs"})
    mine = {"label": "Loot", "columns.default": ["2", "0"]}
    gear = load.from_text(
        Change(RulesText(book, book.text), "list", "gear", was, mine).text()
    ).spec.fields["gear"]
    assert (gear.label, gear.help, list(gear.columns)) == (
        "Loot",
        "Theirs",
        ["quantity", "weight", "cost"],
    )


@pytest.mark.parametrize(
    ("kind", "answers", "words"),
    [
        ("number", {"label": " dodge"}, "has 'dodge' already"),
        ("number", {"default": "3"}, "Fill in “Name” first"),
        ("table", {"label": "T"} | rows("rows", key=["1", "1"], value=["1", "2"]), "needs its own"),
        ("list", {"label": "L"} | rows("values", formula=["2"]), "needs its name"),
    ],
)
def test_a_wrong_answer_is_refused(kind, answers, words):
    with pytest.raises(Refusal, match=words):
        form(RATS, kind, "", answers).text()


def test_a_roll_builds_on_another_or_on_nothing():
    book = made(luck=True, against_a_number__added="modifier")
    assert form(book, "roll", "attack").answers["uses"] == "actions.check"
    empty = {key: [] for key, each in form(book, "roll").answers.items() if isinstance(each, list)}
    empty |= rows("values", id=[""], label=["Attribute"], formula=["Agility"])
    built = changed(book, "roll", "", empty | {"label": "Dodge", "uses": "actions.check"})
    assert odds(new(built, {"agility": 22}, npc=True).character, "dodge").odds["success"] == 0.75
    answers = form(book, "roll", "check").answers
    assert answers["uses"] == ""
    assert changed(book, "roll", "check", {"uses": "actions.initiative"}).spec.actions[
        "check"
    ].uses == ["actions.initiative", "luck"]


def test_a_roll_asks_for_one_of_a_list():
    answers = rows("inputs", id=[""], label=["Tool"], type=["from weapons"], default=[""])
    answers |= rows("rolls", id=["dice"], label=["Dice"], formula=["Weapons[Tool].Damage"])
    answers |= rows("values", id=["total"], label=["Total"], formula=["Dice + 5"])
    book = changed(made(), "roll", "", answers | {"label": "Smash"})
    assert odds(new(book, npc=True).character, "smash", {"tool": "Unarmed"}).odds["success"] == 0.5
    assert form(book, "roll", "smash").answers["inputs.type"] == ["from weapons"]


def test_a_row_that_is_removed_and_typed_again_is_the_same_row():
    book = made()
    ids = form(book, "roll", "attack").answers["values.id"]
    again = {"values.id": ["" if id == "damage_dealt" else id for id in ids]}
    assert form(book, "roll", "attack", again).text() == book.text


def test_an_attribute_is_compared_by_name_and_not_by_score():
    book = changed(
        made(),
        "limit",
        "",
        {"message": "Too strong", "each": "attribute", "when": "attribute == Might and Wits > 1"},
    )
    assert book.spec.rules["too_strong"].when == "attribute == 'might' and wits > 1"


def test_new_parts_stand_under_a_heading_of_their_own():
    book = changed(made(), "counter", "", {"label": "Gold"})
    book = changed(book, "value", "", {"label": "Fame", "formula": "Gold / 2"})
    own = book.text.partition("\n## Our own rules\n")[2]
    assert re.findall(r"^\[.*|^##", own, re.M) == ["[fields.gold]", "[values.fame]"]


@pytest.mark.parametrize("typed", ["Agility bonus", "Bonus (Agility)", "AG bonus", "Bonus.Agility"])
def test_a_formula_reads_an_attributes_bonus(typed):
    book = made(attributes="Might, Agility (AG)", against_a_number__added="table")
    assert values(book, agility=5)["initiative_bonus"] == -2
    book = changed(book, "value", "defense", {"formula": f"11 + {typed}"})
    assert values(book, agility=16)["defense"] == 13
    assert form(book, "value", "defense").answers["formula"] == "11 + Agility bonus"


def test_a_formula_names_an_outcome_as_the_pages_do():
    book = made(roll="three-bands")
    shown = form(book, "roll", "attack").answers["values.formula"]
    typed = ["outcome in ('success AT A cost')" if "tone" in each else each for each in shown]
    book = changed(book, "roll", "attack", {"values.formula": typed})
    assert book.spec.actions["attack"].values["hit"].formula == "outcome in ('partial')"
    shown = form(book, "roll", "attack").answers["values.formula"]
    assert "outcome in ('success at a cost')" in shown


def test_a_monster_needs_no_class_for_a_formula_that_reads_its_tick_box():
    martial = rows("columns", id=[""], label=["Martial"], type=["flag"], default=[""])
    book = changed(made(), "pick", "", martial | {"label": "Class"})
    book = changed(book, "value", "defense", {"formula": "if Class.Martial then 14 else 11"})
    assert values(book)["defense"] == 11
