"""The panels that add to a sheet: picking from the library, and typing a row of one's own."""

from typing import Annotated
from urllib.parse import urlencode

from fastapi import APIRouter, Body, Response
from pydantic import BaseModel

from statwright import limits
from statwright.campaign.characters import sheets
from statwright.engine.checks import offers
from statwright.engine.checks.problems import errors
from statwright.engine.edit.assignments import Assignment
from statwright.engine.explain.prose import prose
from statwright.engine.sheet.sheet import Sheet
from statwright.engine.sheet.slots import find_list
from statwright.errors import Refusal
from statwright.rulebook.library import entries
from statwright.rulebook.model import Rows, Rulebook
from statwright.rulebook.typed_values import as_stored
from statwright.web import render
from statwright.web.api.bodies import JsonValues, Text
from statwright.web.forms.fields import filled, form_field
from statwright.web.forms.matching import best_match
from statwright.web.http.access import Seated, SeatedTable, Visitor
from statwright.web.sheet_view import SheetView
from statwright.words import clean_name, quote

router = APIRouter()


class Picking(BaseModel):
    name: Text = ""
    # Whether the name is meant as a new one, and not as a search.
    is_new: bool = False
    override: bool = False


def _catalogue(book: Rulebook, id: str) -> Rows:
    rows = book.lists.get(entries.find_list(book, id))
    if rows is None:
        raise Refusal(f"A sheet does not pick from {quote(id)}.")
    return rows


def _picker(visitor: Visitor, id: str, list_id: str, text: str) -> Response:
    with visitor.table() as table:
        sheets.editable(table, id)
        view, rows = SheetView.of(table, id), _catalogue(table.book, list_id)
    # The entries are checked after the store's lock is released.
    character, known = view.sheet.character, errors(view.sheet)
    found = offers.search(character, rows.id, text)
    return render.page(
        "panels/pick.html",
        table,
        view=view,
        member=view.member,
        catalogue=rows,
        text=text.strip(),
        is_listed=bool(character.entry(rows.id, text.strip())),
        offers=[offers.offer(view.sheet, entry, known) for entry in found[: limits.ENTRIES_SHOWN]],
        more=max(0, len(found) - limits.ENTRIES_SHOWN),
        prose=prose,
    )


@router.get("/picks/{list_id}")
def picker(visitor: Seated, character: str, list_id: str) -> Response:
    return _picker(visitor, character, list_id, "")


@router.post("/picks/{list_id}/search")
def search(visitor: Seated, character: str, list_id: str, asked: Picking) -> Response:
    return _picker(visitor, character, list_id, asked.name)


@router.post("/picks/{list_id}")
def pick(table: SeatedTable, character: str, list_id: str, asked: Picking) -> dict[str, str] | None:
    held = table.character(sheets.editable(table, character))
    rows, name = _catalogue(table.book, list_id), clean_name(asked.name, "The name")
    if not asked.is_new:
        names = [entry.name for entry in held.offered(rows.id)]
        name = best_match(name, names, allows_new=not offers.has_entries(held, rows.id))
    if held.find_row(rows, name):
        return None
    entry = held.entry(rows.id, name)
    if entry and offers.offer(Sheet(held), entry, []).needs_cells:
        form = f"/c/{table.campaign.id}/characters/{character}/rows/{rows.id}"
        return {"panel": f"{form}?{urlencode({'name': name})}"}
    edit = offers.picking(rows.names, name)
    sheets.edit(table, character, [edit], override=asked.override)
    return None


def _rows(book: Rulebook, id: str) -> Rows:
    rows = find_list(book, id)
    if not isinstance(rows, Rows):
        raise Refusal(f"{rows.id} has no columns. Add to it on the sheet.")
    return rows


@router.get("/rows/{list_id}")
def row_form(table: SeatedTable, character: str, list_id: str, name: str = "") -> Response:
    member, held = sheets.editable(table, character), _rows(table.book, list_id)
    view = SheetView.of(table, character)
    owner = view.sheet.character
    entry = owner.entry(held.id, name)
    cells = entry.cells | entry.formulas if entry else {}
    return render.page(
        "panels/row.html",
        table,
        member=member,
        rows=held,
        name=name,
        fields=[
            form_field(term, None, view.sheet)
            for term in held.typed_columns
            if view.can_edit(term) and term.key not in cells
            if term.is_needed or term.spec.hidden is not True
        ],
    )


@router.post("/rows/{list_id}")
def add_row(
    table: SeatedTable,
    character: str,
    list_id: str,
    name: Annotated[Text, Body()],
    inputs: JsonValues,
) -> None:
    held, name = _rows(table.book, list_id), clean_name(name, "The name")
    before = table.character(sheets.editable(table, character))
    if before.find_row(held, name):
        raise Refusal(f"{quote(name)} is on the sheet already. Change it there.")
    # A default that was left in the form must not hide the library's cell, now or later.
    usual = {key: str(as_stored(column.plain_default)) for key, column in held.columns.items()}
    cells = [
        Assignment(f"{held.id}.{name}.{key}", "=", value)
        for key, value in filled(inputs).items()
        if str(value) != usual.get(key)
    ]
    sheets.edit(table, character, [offers.picking(held.names, name), *cells])
