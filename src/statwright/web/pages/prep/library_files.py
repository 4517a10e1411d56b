"""Exporting the library: one list as a spreadsheet, or all of it as a rulebook's file."""

from typing import Literal

from fastapi import APIRouter, Response

from statwright.campaign.rules import library
from statwright.rulebook.library import library_text
from statwright.rulebook.model import TEMPLATES
from statwright.spreadsheets.writing.entry_table import list_as_spreadsheet
from statwright.web import render
from statwright.web.http.access import Gm, GmTable

router = APIRouter(prefix="/c/{campaign}/library")


@router.get("/file")
def share(visitor: Gm, templates: bool = True) -> Response:
    """Download the rules with the library, for another GM to import or start a campaign with."""
    with visitor.table() as table:
        book = table.book
    left_out = {} if templates else {(TEMPLATES, e.name): None for e in book.entries(TEMPLATES)}
    text = library_text.with_entries(book, left_out)
    return render.download(f"{table.campaign.name}.toml", text.encode())


@router.get("/{list_id}/export")
def export_choices(table: GmTable, list_id: str) -> Response:
    id = library.open_list(table, list_id)
    label = library.label_of(table.book, id)
    return render.page("panels/export_entries.html", table, list_id=id, label=label)


@router.get("/{list_id}/file")
def export_list(visitor: Gm, list_id: str, kind: Literal["xlsx", "csv"] = "xlsx") -> Response:
    with visitor.table() as table:
        book, id = table.book, library.open_list(table, list_id)
    name = f"{table.campaign.name} {library.label_of(book, id)}.{kind}"
    return render.download(name, list_as_spreadsheet(book, id, kind))
