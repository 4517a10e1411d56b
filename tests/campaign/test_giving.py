"""Giving, the stash, counters and a character's history."""

import random
from collections import Counter as Totals
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

import pytest
from campaign import sample

from statwright.campaign.characters import counters, giving, ledger, party, roster, sheets
from statwright.campaign.history import undo
from statwright.campaign.rules import house_rules, library, moving
from statwright.campaign.storage import backup
from statwright.campaign.storage.records import Counter, Forbidden, NotFound
from statwright.engine.edit import transfer
from statwright.engine.edit.renaming import Rename
from statwright.engine.sheet.sheet import Sheet
from statwright.errors import Refusal
from statwright.rulebook import load
from statwright.web.forms import number_box

RULES = """
format = 3
id = "market"
name = "Market"
[attributes]
might = { default = 0 }
[roles]
money = "coins"
experience = "xp"
[fields]
coins = { default = 10, min = 0 }
xp = { default = 0, min = 0 }
edge = { default = 0 }
[fields.gear]
columns.quantity = { default = 1, min = 0 }
columns.weight = { default = 0, whole = false }
columns.price = { default = 0 }
[fields.weapons]
columns.dr = { default = 1 }
[fields.relics]
gm_only = true
columns.power = { default = 1 }
"""


@pytest.fixture
def seats(store):
    seats = sample.begin(store, load.from_text(RULES))
    first, second = [who for who in seats.tokens if who != "GM"][:2]
    seats.tokens |= {"A": seats.tokens[first], "B": seats.tokens[second]}
    seats.hero("A", "Ana", {"gear.Potion": 3, "gear.Potion.weight": "0.5", "weapons.Axe": 4})
    seats.hero("B", "Bo", {"gear.Potion": 2, "weapons.Axe": 6})
    return seats


def holder(seats, id):
    return seats.gm(lambda table: giving.contents(table, giving.holder(table, id)))


def has(seats, id):
    return {each.id: each.amount for each in transfer.holdings(holder(seats, id))}


def totals(seats, ids):
    found = Totals()
    for character in (holder(seats, id) for id in ids):
        for gift in transfer.holdings(character):
            found[gift.id.partition(" (")[0]] += gift.amount
            for column in gift.rows.typed_columns if gift.rows else ():
                if column is not gift.term:
                    found[column.key] += gift.amount * transfer.held(character, column, gift.row)
    return found


def test_items_merge_and_their_weight_goes_with_them(seats):
    ana, bo = seats.ids["Ana"], seats.ids["Bo"]
    seats.by("A", giving.give, ana, bo, {"gear.potion": 2, "coins": 3, "weapons.Axe": 1})
    assert has(seats, ana) == {"coins": 7, "gear.Potion": 1}
    assert has(seats, bo) == {"coins": 13, "gear.Potion": 4, "weapons.Axe": 1, "weapons.Axe (2)": 1}
    assert (totals(seats, [ana])["weight"], totals(seats, [bo])["weight"]) == (Fraction(1, 2), 1)


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"coins": 1, "gear.Potion": 4}, "only 3 of Potion"),
        ({"gear.Potion": 2, "gear.potion": 2}, "only 1 of Potion"),
        ({"coins": -1}, "more than 0"),
        ({"gear.Potion": "1/2"}, "whole number"),
        ({"xp": 1}, "cannot be given"),
        ({"gear.Rope": 1}, "no .Rope"),
        ({"relics.Orb": 1}, "Only the GM"),
    ],
)
def test_a_bad_gift_is_refused_whole(seats, given, cause):
    seats.gm(sheets.edit, seats.ids["Ana"], {"relics.Orb": 2})
    before = sample.contents(seats.store)
    with pytest.raises(Refusal, match=cause):
        seats.by("A", giving.give, seats.ids["Ana"], "party", given)
    assert sample.contents(seats.store) == before


def test_a_player_gives_only_their_own_and_learns_nothing_of_an_npc(seats):
    ana, spy = seats.ids["Ana"], seats.npc("Spy", {"coins": 777})
    with pytest.raises(Forbidden):
        seats.by("B", giving.give, ana, "party", {"coins": 1})
    with pytest.raises(NotFound):
        seats.by("A", giving.give, ana, spy, {"coins": 1})
    seats.gm(roster.show, spy, "seen")
    entry = seats.by("A", giving.give, ana, spy, {"coins": 1})
    assert "778" in entry.story.model_dump_json()
    assert not any("77" in line.text + line.result for line in entry.public.lines)


def test_splitting_leaves_the_remainder_in_a_stash_that_no_list_shows(seats):
    ids = [seats.ids["Ana"], seats.ids["Bo"]]
    assert has(seats, "party") == {}
    seats.gm(giving.add_loot, {"coins": 11})
    seats.gm(giving.split, ids)
    assert [has(seats, id)["coins"] for id in (*ids, "party")] == [15, 15, 1]
    assert seats.gm(roster.names_taken) == ["Ana", "Bo"]


@pytest.mark.parametrize("seed", range(4))
def test_giving_and_splitting_conserve_everything_through_undo_and_redo(seats, seed):
    dice, heroes = random.Random(seed), [seats.ids["Ana"], seats.ids["Bo"]]
    seats.gm(giving.add_loot, {"coins": 23, "gear.Potion": 4, "gear.Potion.price": 9})
    ids, entries, done = [*heroes, "party"], [], Totals()
    start = totals(seats, ids)
    for _ in range(80):
        giver, taker = dice.sample(ids, 2)
        work = dice.choice([giving.give, giving.give, giving.split, undo.undo, undo.redo])
        with suppress(Refusal):
            if work is giving.give:
                id = dice.choice([*has(seats, giver), "coins"])
                entries.append(seats.gm(work, giver, taker, {id: dice.randint(1, 3)}).id)
            elif work is giving.split:
                entries.append(seats.gm(work, heroes, dice.randint(1, 7)).id)
            else:
                seats.gm(work, dice.choice(entries[-3:] or ["none"]))
            done[work] += 1
        assert totals(seats, ids) == start
    assert len(done) == 4


def test_a_hidden_counter_reaches_no_player_and_changes_are_undone(seats):
    seats.gm(counters.add, Counter("Alarm", 0, 2, hidden=True))
    with seats.table() as table:
        counters.step(table, "alarm", 2)
        undo.undo(table)
        assert not table.news.noticed
        assert all(entry.public is None for entry in table.news.entries)
    assert seats.by("A", counters.shown) == []
    with pytest.raises(Refusal, match="from 0 to 2"):
        seats.gm(counters.step, "Alarm", 3)
    seats.gm(undo.redo)
    seats.gm(counters.hide, "Alarm", False)
    assert seats.by("A", counters.shown) == [Counter("Alarm", 2, 2, hidden=False)]


def test_the_history_has_reasons_and_leaves_out_what_is_undone_or_unseen(seats):
    ana, spy = seats.ids["Ana"], seats.npc("Spy")
    seats.gm(lambda table: party.add(table, party.heroes(table), table.book.role("xp"), 5, "Ogre"))
    seats.by("A", sheets.edit, ana, ["coins-=4"], reason="Ale")
    seats.gm(sheets.edit, ana, ["coins+=50"])
    seats.gm(undo.undo)
    seats.gm(giving.give, spy, ana, {"coins": 2})
    assert [line[2:5] for line in seats.by("B", ledger.lines, ana)] == [
        (2, 8, "A change"),
        (-4, 6, "Ana is edited: Ale"),
        (5, 5, "The party: Xp: Ogre"),
    ]
    seats.gm(roster.show, spy, "open")
    assert (len(seats.gm(ledger.lines, spy)), seats.by("B", ledger.lines, spy)) == (1, [])


@pytest.mark.parametrize(
    ("id", "text", "shown", "value"),
    [
        ("coins", "+20", "10", 30),
        ("coins", "−3", "10", 7),
        ("coins", "140-35", "10", 105),
        ("coins", "8 + 5", "8", 15),
        ("coins", "4", "10", 4),
        ("might", "-1", "2", -1),
        ("edge", "-1", "2", -1),
        ("edge", "-1-1", "-1", -1),
    ],
)
def test_a_number_box_takes_changes_and_sums(seats, id, text, shown, value):
    ana = seats.ids["Ana"]
    seats.gm(sheets.edit, ana, [number_box.read(seats.character(ana), id, text, shown)])
    assert Sheet(seats.character(ana)).values()[id] == value


def test_a_private_copy_goes_with_its_row_and_the_stash_follows_the_rules(seats):
    def adopt(text):
        with seats.table() as table:
            moving.adopt(table, house_rules.with_rules(table.campaign, text))

    ana, bo = seats.ids["Ana"], seats.ids["Bo"]
    adopt(RULES + "[library.gear]\nRing = { price = 7, grants.might = 2 }")
    seats.gm(sheets.edit, ana, {"gear.Ring": 2})
    seats.gm(giving.give, ana, "party", {"gear.Ring": 1})
    adopt(RULES.replace("[roles]", "wit = { default = 1 }\n[roles]"))
    seats.gm(library.change, library.LibraryEdit({("gear", "Ring"): None}))
    seats.gm(giving.give, "party", bo, {"gear.Ring": 1})
    seats.gm(giving.give, ana, bo, {"gear.Ring": 1})
    assert (seats.value(ana, "might"), seats.value(bo, "might")) == (0, 2)
    assert (has(seats, bo)["gear.Ring"], totals(seats, [bo])["price"]) == (2, 14)


def test_renaming_an_entry_renames_it_in_the_stash(seats):
    seats.gm(library.change, library.LibraryEdit({("gear", "Ring"): {"price": 7}}))
    seats.gm(giving.add_loot, {"gear.Ring": 2})
    rename = Rename("gear", "Ring", "Band")
    seats.gm(lambda table: library.change(table, library.renamed(table.book, rename, {"price": 7})))
    assert has(seats, "party") == {"gear.Band": 2}
    seats.gm(undo.undo)
    assert has(seats, "party") == {"gear.Ring": 2}


def test_a_backup_holds_the_stash_and_its_undo(seats, tmp_path):
    seats.by("A", giving.give, seats.ids["Ana"], "party", {"gear.Potion": 2})
    seats.gm(giving.add_loot, {"coins": 30})
    seats.gm(counters.add, Counter("Rations", 4, 6, False))
    seats.gm(giving.split, [seats.ids["Bo"]], 10)
    backup.back_up(seats.store, seats.campaign, file := tmp_path / "backup")
    (id,) = backup.restore(seats.store, file, "the backup")
    copy = replace(seats, campaign=id)
    assert has(copy, "party") == {"coins": 20, "gear.Potion": 2}
    assert copy.gm(counters.shown) == [Counter("Rations", 4, 6, False)]
    assert [each.name for each in copy.gm(lambda table: table.members())] == ["Ana", "Bo"]
    copy.gm(undo.undo)
    assert (has(copy, "party")["coins"], has(seats, "party")["coins"]) == (30, 20)
