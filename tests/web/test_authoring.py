"""Making a game, and changing one in mid-campaign, over HTTP."""

import html
import re

import pytest
from authoring.made import form, made
from web.serving import HTML

from statwright.errors import Refusal
from statwright.rulebook import load
from statwright.web.forms.boxes import BoxesForm
from statwright.web.forms.entry_form import checked


def change(table, kind, part="", query="", **values):
    """Checks a change, and returns the Check's words and what its Adopt button would send."""
    body = {"part": part, "values": {key.replace("__", "."): each for key, each in values.items()}}
    page = table.post(f"/change/{kind}/check{query}", **body).text
    words = " ".join(html.unescape(re.sub(r"<[^>]*>", " ", page)).split())
    button = re.search(r'formaction="/c/\w+(/[^"]+)" name="checked" value="(\w+)"', page)
    if not button:
        return words, None
    return words, lambda: table.post(html.unescape(button[1]), checked=button[2], **body)


def adopt(table, *arguments, **values):
    words, press = change(table, *arguments, **values)
    assert press, words
    assert press().status_code == 200
    return words


def undo(table):
    table.server.ok("GM", "POST", f"{table.api}/undo", {})


def begun(bench, path, body=None):
    table = bench("yaugs")
    table.id = table.server.ok("GM", "POST", path, body)["go"].removeprefix("/c/")
    table.api = f"/api/v1/campaigns/{table.id}"
    return table


def test_a_name_and_attributes_give_a_campaign_with_a_fight(bench):
    table = begun(bench, "/make", {"values": {"name": "Rats", "attributes": "Claws, Nose"}})
    rat, cat = table.npc("Rat"), table.npc("Cat")
    body = {"action": "attack", "targets": [cat], "dice": "20,3"}
    table.server.ok("GM", "POST", f"{table.api}/characters/{rat}/do", body)
    assert (table.values(cat)["hp"], table.values(cat)["max_hp"]) == (9, 12)
    text = table.server.ask("GM", "GET", f"/c/{table.id}/library/file").text
    assert [each.name for each in load.from_text(text).entries("weapons")] == ["Knife", "Sword"]


def test_a_weapon_that_always_hits_is_rolled_from_its_row(bench):
    table = begun(
        bench, "/make", {"values": {"name": "R", "attributes": "A", "attack.rolls": False}}
    )
    sheet = f"/c/{table.id}/characters/{table.npc('Rat')}"
    page = table.server.ask("GM", "GET", sheet, headers=HTML).text
    assert 'aria-label="Roll Unarmed"' in page and '<span class="figures">d4</span>' in page


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ({"name": "Rats"}, "a name and its attributes"),
        ({"name": "R", "attributes": "A", "hit-points.most": "1 +"}, "Hit points:"),
    ],
)
def test_a_game_with_a_wrong_answer_is_not_begun(server, values, words):
    before = server.contents()
    assert words in server.ask("GM", "POST", "/make", {"values": values}).json()["message"]
    assert server.contents() == before


def test_notes_that_are_uploaded_lead_to_the_questions(server):
    answer = server.ask("GM", "POST", "/rulebook", content=b"Our game. Roll 2d6 + Might = 8.")
    assert "Make your own game" in answer.json()["message"]


def test_a_change_names_its_numbers_and_has_one_undo(bench):
    table = bench("talislanta")
    ogre = table.npc("Ogre", con=3, race_hp=20)
    words = adopt(table, "value", "max_hp", formula="race_hp + 2 * Constitution")
    assert "Ogre Maximum hit points 23 26" in words
    assert table.values(ogre)["max_hp"] == 26
    undo(table)
    assert table.values(ogre)["max_hp"] == 23


def test_the_preview_works_a_formula_out_on_a_real_character(bench):
    table = bench("talislanta")
    table.npc("Ogre", str=4)
    values = {"label": "Gold", "formula": "10 * strength"}
    assert "Gold: 10 × Strength 4 = 40" in table.words("/change/value/preview", values=values)
    values["formula"] = "10 * strngth"
    assert "Gold: Nothing is called 'strngth'" in table.words(
        "/change/value/preview", values=values
    )


def test_what_a_sheet_had_in_a_removed_box_comes_back_with_it(bench):
    table = bench("yaugs")
    adopt(table, "counter", label="Gold")
    adopt(
        table,
        "list",
        label="Pets",
        columns__id=["quantity", ""],
        columns__label=["Quantity", "Age"],
        columns__type=["number"] * 2,
        columns__default=["1", ""],
    )
    hero = table.npc("Ada", gold=40, **{"pets.Rex.age": 7})
    assert "Ada Gold 40 —" in adopt(table, "counter", "gold", "?remove=true")
    adopt(
        table,
        "list",
        "pets",
        columns__id=["quantity"],
        columns__label=["Quantity"],
        columns__type=["number"],
        columns__default=["1"],
    )
    table.server.ok(
        "GM", "PATCH", f"{table.api}/characters/{hero}", {"values": {"pets.Rex.quantity": 2}}
    )
    assert "gold" not in table.values(hero)
    adopt(table, "counter", label="Gold")
    adopt(
        table,
        "list",
        "pets",
        columns__id=["quantity", ""],
        columns__label=["Quantity", "Age"],
        columns__type=["number"] * 2,
        columns__default=["1", ""],
    )
    assert [table.values(hero)[id] for id in ("gold", "pets.Rex.age")] == [40, 7]


def test_removing_what_an_entry_uses_is_refused_and_names_it(bench):
    table = bench("yaugs")
    adopt(table, "number", label="Charm")
    table.adopt(
        table.server.ask("GM", "GET", f"/c/{table.id}/library/file").text
        + "[library.gear.Hat]\ngrants.charm = 1\n"
    )
    words, press = change(table, "number", "charm", "?remove=true")
    assert "it is used by Hat (Gear)" in words and not press


def test_a_second_tab_cannot_add_it_again_or_adopt_an_old_check(bench):
    table = bench("yaugs")
    _, first = change(table, "number", label="Gold")
    _, other = change(table, "number", label="Silver")
    assert first().status_code == 200
    assert "has 'Gold' already" in first().text
    assert "Check again" in other().text


def test_worked_examples_that_no_longer_hold_go_only_when_asked(bench):
    table = begun(bench, "/sample?sample=salt-road")
    values = {"outcomes__when": ["Sixes >= 3", "Sixes == 1", "true", ""]}
    words, press = change(table, "roll", "attempt", **values)
    assert "Two sixes are a critical" in words and not press
    adopt(table, "roll", "attempt", "?examples=0", **values)
    text = table.server.ask("GM", "GET", f"/c/{table.id}/library/file").text
    assert len(load.from_text(text).spec.examples) == 2


def test_a_column_cannot_take_the_place_of_the_one_that_a_template_gives(bench):
    table = bench("talislanta")
    table.adopt(
        'extends = "talislanta"\n[fields.pets]\ncolumns = { age = 0, size = 0 }\n'
        "[library.templates.Wolf]\npets.Flea = 4\n"
    )
    swapped = {"columns__id": ["size", "age"], "columns__label": ["Size", "Age"]}
    words, press = change(table, "list", "pets", **swapped)
    assert "The template Wolf" in words and not press


def test_a_point_of_luck_rolls_again_once(bench):
    table = bench("atlantean")
    adopt(table, "kit", "luck")
    hero = table.npc("Ada", max_luck=2)
    body = {"action": "save", "inputs": {"stat": "str"}, "dice": "20"}
    rolled = table.server.ok("GM", "POST", f"{table.api}/characters/{hero}/do", body)
    amend = f"{table.api}/log/{rolled['entry']['id']}/amend"
    again = table.server.ok("GM", "POST", amend, {"inputs": {"luck": True}, "dice": "2"})
    assert (rolled["outcome"], again["outcome"]) == ("failed", "saved")
    amend = f"{table.api}/log/{again['entry']['id']}/amend"
    last = table.server.ok("GM", "POST", amend, {"inputs": {"modifier": 1}})
    assert (last["values"]["total"], table.values(hero)["luck_points"]) == (2, 1)
    page = table.server.ask(
        "GM", "GET", f"/c/{table.id}/characters/{hero}/actions/save", headers=HTML
    )
    assert "inputs:modifier" in page.text and "inputs:luck" not in page.text


def test_a_monsters_weapon_takes_the_dice_in_its_brackets():
    boxes = BoxesForm(rows={"weapons": ["Fist (2d6)", "Club (big)"]})
    assert boxes.written(made()) == {"weapons": {"Fist": {"damage": "2d6"}, "Club (big)": {}}}


def test_a_box_of_another_kind_leaves_a_removed_boxs_values_where_they_are(bench):
    table = bench("yaugs")
    adopt(table, "flag", label="Curséd")
    hero = table.npc("Ada", cursed=True)
    adopt(table, "flag", "cursed", "?remove=true")
    assert "Ada Curséd — 0" in adopt(table, "counter", label="Curséd")
    for _ in range(2):
        undo(table)
    assert table.values(hero)["cursed"] is True


def columns(*labels, ids=()):
    return {"columns__id": [*ids], "columns__label": [*labels], "columns__default": []}


def test_a_new_lists_first_column_is_known_by_the_name_that_was_typed(bench):
    table = bench("yaugs")
    adopt(table, "list", label="Pets", **columns("Loyalty", ids=["quantity"]))
    hero = table.npc("Ada", **{"pets.Rex": 7})
    assert table.values(hero)["pets.Rex.loyalty"] == 7


def test_a_list_that_a_template_only_names_a_row_of_cannot_be_removed(bench):
    table = bench("talislanta")
    table.adopt(
        'extends = "talislanta"\n[fields.oaths]\ncolumns = { age = 0 }\n'
        "[library.templates.Rat]\noaths.Silence = {}\n"
    )
    words, press = change(table, "list", "oaths", "?remove=true")
    assert "used by the template Rat" in words and not press


def test_removing_a_column_that_a_roll_reads_names_the_roll(bench):
    table = begun(bench, "/make", {"values": {"name": "R", "attributes": "A"}})
    shown = form(made(attributes="A"), "list", "weapons").was
    kept = {key: each[:2] for key, each in shown.items() if key.startswith("columns.")}
    words, press = change(table, "list", "weapons", **kept)
    assert "To hit cannot be removed, because it is used by Attack." in words and not press


def test_check_names_a_sheet_that_a_formula_as_a_limit_would_leave_above_it(bench):
    table = bench("talislanta")
    adopt(table, "counter", label="Fatigue")
    table.npc("Bo", fatigue=8, wil=3)
    assert "Bo Warning — Fatigue cannot be 8" in adopt(table, "counter", "fatigue", max="Will")


def test_the_log_tells_one_change_from_another(bench):
    table = bench("yaugs")
    adopt(table, "counter", label="Tmp")
    adopt(table, "counter", "tmp", label="Gold")
    adopt(table, "counter", "tmp", max="9", unit="gp")
    page = table.server.ask("GM", "GET", f"/c/{table.id}/table", headers=HTML).text
    assert "Tmp is now Gold" in page and "Gold is changed (At most, Unit)" in page


def test_a_new_roll_cannot_turn_another_rolls_bad_outcome_into_a_good_one(bench):
    outcomes = {"outcomes__label": ["Hit", "Miss"], "outcomes__tone": ["good", "bad"]}
    answer = bench("atlantean").post(
        "/change/roll/check",
        values={"label": "Throw"} | {k.replace("__", "."): v for k, v in outcomes.items()},
    )
    assert "In Dodge, 'hit' is bad for the roller" in answer.json()["message"]


def test_buying_from_an_empty_library_says_so(bench):
    table = bench("yaugs")
    buy = f"/c/{table.id}/characters/{table.npc('Ada')}/actions/buy"
    assert "nothing to choose from" in table.server.ask("GM", "GET", buy, headers=HTML).text


def test_a_cross_always_marks_what_is_used_on_screen_and_on_paper(bench):
    table = begun(bench, "/make", {"values": {"name": "R", "attributes": "A"}})
    table.adopt(
        table.server.ask("GM", "GET", f"/c/{table.id}/library/file").text
        + "[fields.nerve]\ndefault = 3\nmin = 0\nout_of = 3\n"
        + "[fields.stress]\ndefault = 0\nmin = 0\nout_of = 4\n"
        + '[actions.panic]\nchanges = ["stress += 1", "nerve -= 1"]\n'
    )
    hero = table.npc("Ada", stress=1, nerve=2)
    sheet, paper = (
        table.server.ask("GM", "GET", f"/c/{table.id}{path}", headers=HTML).text
        for path in (f"/characters/{hero}", f"/print/pdf?characters={hero}")
    )
    assert re.findall(r">([✕●])</button>", sheet) == ["●", "●", "✕"]
    ticks = [re.findall("<i>(.?)</i>", each) for each in paper.split('class="ticks"')[1:]]
    assert ["", "", "×"] in ticks and ["×", "", "", ""] in ticks


def test_house_rules_begun_in_the_editor_change_a_games_newer_list_and_keep_the_rest(bench):
    table = bench("talislanta")
    page = table.server.ask("GM", "GET", f"/c/{table.id}/workbench/rulebook", headers=HTML).text
    start = html.unescape(re.search(r'id="rules-in-play"[^>]*>([^<]*)', page)[1])
    book = load.from_text(start + "[fields.gear.columns.rare]\ndefault = false\n")
    assert {"rare", "cost", "quantity"} <= book.lists["gear"].columns.keys()


def test_the_workbench_holds_the_rules_as_text(bench):
    table = bench("talislanta")
    rules = 'extends = "talislanta" # </div><script>&amp;\n'
    table.adopt(rules)
    page = table.server.ask("GM", "GET", f"/c/{table.id}/workbench/rulebook", headers=HTML).text
    assert html.unescape(re.search(r'id="rules-in-play"[^>]*>([^<]*)', page)[1]) == rules


def test_an_entry_cannot_add_half_a_step_to_a_step_die():
    book = made(roll="step-dice", gear=True)
    with pytest.raises(Refusal, match="one step up is 2"):
        checked(book, "gear", "Boots", {"grants": {"agility": 1}})
    assert checked(book, "gear", "Boots", {"grants": {"agility": -2, "armor": 1}}).grants
