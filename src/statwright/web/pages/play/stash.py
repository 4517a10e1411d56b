"""The forms for giving, the party's stash and counters, and a character's history."""

from typing import Any

from fastapi import APIRouter, Response
from pydantic import Field

from statwright import limits
from statwright.arithmetic import parse_whole
from statwright.campaign.characters import counters, giving, ledger, party
from statwright.campaign.storage.records import Counter
from statwright.campaign.view import CampaignView
from statwright.engine.edit import transfer
from statwright.engine.edit.assignments import Assignment
from statwright.engine.edit.transfer import Gift
from statwright.errors import Refusal
from statwright.reports.library_listing import find_entries
from statwright.rulebook.model import Rulebook
from statwright.rulebook.typed_values import read_number
from statwright.web import render
from statwright.web.api.bodies import JsonValues, RequestBody, Text
from statwright.web.forms.fields import filled
from statwright.web.http.access import GmTable, SeatedTable
from statwright.words import clean_name

router = APIRouter(prefix="/c/{campaign}")

_OFFERED = 100
# A list holds items if it or one of its columns has one of these ids.
_GOODS = {"gear", "items", "equipment", "weapons", "armor", "armour", "weight", "price"}


def on_the_table(table: CampaignView) -> dict[str, Any]:
    """Return what `stash.html` shows."""
    try:
        holdings = transfer.holdings(giving.contents(table))
    except Refusal as refusal:
        return {"holdings": [], "why": refusal, "counters": counters.shown(table)}
    return {"holdings": holdings, "why": None, "counters": counters.shown(table)}


def offered(table: CampaignView, id: str) -> dict[str, Gift]:
    """Return what the reader may give from a sheet or the stash, by id."""
    giver = giving.contents(table, giving.holder(table, id, own=True))
    return {g.id: g for g in transfer.holdings(giver) if giving.may_give(table, giver, g)}


def is_goods(book: Rulebook, id: str) -> bool:
    """Return whether an id is money or an item, which has a Give button where a skill has none."""
    rows = book.lists.get(id.partition(".")[0])
    if rows is None:
        return id == book.roles.money
    return rows.has_cells and bool(transfer.quantity(rows) or _GOODS & {rows.id, *rows.columns})


render.TEMPLATES.globals.update(
    on_the_table=on_the_table, is_goods=is_goods, ledger_terms=ledger.terms
)


@router.get("/characters/{character}/give")
def give_form(table: SeatedTable, character: str, id: str = "") -> Response:
    gifts, giver = offered(table, character), giving.holder(table, character)
    if not id:
        return render.page("panels/give_what.html", table, giver=giver, gifts=gifts.values())
    if (gift := gifts.get(id)) is None:
        raise Refusal("There is none of that to give.")
    fighting = map(table.member, table.encounter().ids)
    everyone = [*table.party(), giving.THE_STASH, *fighting, *table.members(most=_OFFERED)]
    takers = {each.id: each.title for each in everyone if each != giver and not each.draft}
    return render.page("panels/give.html", table, giver=giver, gift=gift, takers=takers)


@router.get("/characters/{character}/history")
def history(table: SeatedTable, character: str) -> Response:
    lines, member = ledger.lines(table, character), table.member(character)
    return render.page(
        "panels/history.html", table, member=member, lines=lines, terms=ledger.terms(table.book)
    )


class SplitForm(RequestBody):
    characters: list[Text] = Field(default=[], max_length=limits.CAMPAIGN_CHARACTERS)
    amount: Text = ""
    reason: Text = ""


@router.get("/stash/split")
def split_form(table: SeatedTable) -> Response:
    has = transfer.held(giving.contents(table), transfer.money(table.book))
    return render.page("panels/split.html", table, heroes=party.heroes(table), has=has)


@router.post("/stash/split")
def split(table: SeatedTable, form: SplitForm) -> None:
    amount = read_number(form.amount, "The amount") if form.amount.strip() else None
    giving.split(table, form.characters, amount, form.reason)


class LootForm(RequestBody):
    money: Text = ""
    rows: Text = ""
    name: Text = ""
    cells: JsonValues = Field(default={})
    reason: Text = ""


@router.get("/stash/loot")
def loot_form(table: GmTable) -> Response:
    return preview_loot(table, LootForm())


@router.post("/stash/loot/preview")
def preview_loot(table: GmTable, form: LootForm) -> Response:
    lists = [each for each in transfer.lists(table.book) if each.has_cells]
    lists.sort(key=lambda each: (not transfer.quantity(each), not is_goods(table.book, each.id)))
    rows = next((each for each in lists if each.id == form.rows), lists[0] if lists else None)
    found = find_entries(table.book, rows.id, form.name) if rows else []
    names = [each.name for each in found][: limits.NAMES_SUGGESTED]
    return render.page("panels/loot.html", table, lists=lists, rows=rows, names=names)


@router.post("/stash/loot")
def add_loot(table: GmTable, form: LootForm) -> None:
    given, coins = [], transfer.money(table.book)
    if coins and form.money.strip():
        given.append(Assignment(coins.id, "=", form.money))
    if form.name.strip() or filled(form.cells):
        name = clean_name(form.name, "The item's name")
        given.append(Assignment(form.rows, "+=", [name]))
        cells = filled(form.cells).items()
        given += [Assignment(f"{form.rows}.{name}.{key}", "=", raw) for key, raw in cells]
    giving.add_loot(table, given, form.reason)


class CounterForm(RequestBody):
    name: Text
    value: Text = ""
    top: Text = ""
    hidden: bool = False
    by: Text = ""


@router.get("/counters")
def counter_form(table: GmTable, name: str = "") -> Response:
    counter = counters.find(table, name) if name else None
    return render.page("panels/counter.html", table, counter=counter)


@router.post("/counters")
def add_counter(table: GmTable, form: CounterForm) -> None:
    value = parse_whole(form.value.strip() or "0", "The number")
    top = parse_whole(form.top, "Out of") if form.top.strip() else None
    counters.add(table, Counter(form.name, value, top, form.hidden))


@router.post("/counters/step")
def step_counter(table: GmTable, form: CounterForm) -> None:
    counters.step(table, form.name, parse_whole(form.by, "The change"))


@router.post("/counters/hide")
def hide_counter(table: GmTable, form: CounterForm) -> None:
    counters.hide(table, form.name, form.hidden)


@router.post("/counters/remove")
def remove_counter(table: GmTable, form: CounterForm) -> None:
    counters.remove(table, form.name)
