"""A campaign's Rules and Settings pages."""

from typing import Annotated

from fastapi import APIRouter, Body, Response

from statwright.campaign import players
from statwright.campaign.rules import moving, settings
from statwright.reports import reference
from statwright.reports.gm_screen import gm_screen
from statwright.web import render
from statwright.web.api.bodies import JsonValues, Text
from statwright.web.forms.fields import form_field
from statwright.web.http.access import Gm, GmTable, Seated
from statwright.web.workbench.review import made_illegal

router = APIRouter(prefix="/c/{campaign}")


@router.get("/rules")
def rules(visitor: Seated, search: str = "") -> Response:
    with visitor.table() as table:
        book, sheet = table.book, settings.blank_sheet(table)
    chapters = reference.reference(book, for_players=True, search=search)
    return render.page(
        "rules.html",
        table,
        search=search.strip(),
        screen=gm_screen(book),
        chapters=chapters,
        departures=reference.departures(chapters),
        options=[(term, sheet.value(term)) for term in book.options.values()],
    )


@router.get("/settings")
def show(visitor: Gm) -> Response:
    with visitor.table() as table:
        sheet = settings.blank_sheet(table)
        return render.page(
            "settings.html",
            table,
            options=[form_field(t, sheet.value(t), sheet) for t in table.book.options.values()],
            overridden=settings.overridden_defaults(table.book, table.campaign.options),
            players=players.everyone(table),
            site=visitor.site,
        )


@router.post("/name")
def rename(table: GmTable, name: Annotated[Text, Body(embed=True)]) -> None:
    settings.rename(table, name)


@router.post("/archive")
def archive(table: GmTable, archived: Annotated[bool, Body(embed=True)]) -> None:
    settings.archive(table, archived)


@router.post("/marks")
def show_marks(table: GmTable, shown: Annotated[bool, Body(embed=True)]) -> None:
    settings.show_marks(table, shown)


@router.post("/options")
def set_options(
    visitor: Gm, inputs: Annotated[JsonValues, Body()], anyway: Annotated[bool, Body()] = False
) -> Response:
    """Change options, unless that makes characters illegal: then name them, and ask first."""
    with visitor.table() as table:
        changed = settings.with_options(table.campaign, inputs)
        stored = [] if anyway else list(moving.stored_documents(table).values())
    illegal = visitor.run(made_illegal, table.campaign, changed, stored) if stored else []
    with visitor.table() as table:
        if not illegal:
            settings.set_options(table, inputs)
        return render.page("option_warning.html", table, illegal=illegal, inputs=inputs)
