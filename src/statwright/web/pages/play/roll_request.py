"""The GM's form for asking for a roll, and the buttons that answer it."""

from typing import Annotated

from fastapi import APIRouter, Body, Response
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field

from statwright import limits
from statwright.campaign import roll_requests
from statwright.campaign.characters import party
from statwright.campaign.rules import settings
from statwright.campaign.view import CampaignView
from statwright.engine.sheet.sheet import Sheet
from statwright.errors import Refusal
from statwright.rulebook.model import Action
from statwright.web import render
from statwright.web.api.bodies import JsonValues, Text
from statwright.web.forms import fields as forms
from statwright.web.forms.fields import action_fields, filled, form_field
from statwright.web.http.access import Gm, GmTable, SeatedTable

router = APIRouter(prefix="/c/{campaign}/roll-request")

RequestId = Annotated[Text, Body(embed=True)]
# The heroes whose skills are offered.
_SHEETS_READ = 20


class RequestForm(BaseModel):
    # An action's id, a space, and the attribute or row to roll.
    what: Text = ""
    characters: list[Text] = Field(default=[], max_length=limits.COMBATANTS)
    inputs: JsonValues = {}
    secret: bool = False


@router.get("")
def open_form(table: GmTable) -> Response:
    return preview(table, RequestForm())


@router.post("/preview")
def preview(table: GmTable, form: RequestForm) -> Response:
    heroes, actions = party.heroes(table), roll_requests.actions(table.book)
    sheets = [Sheet(table.character(each)) for each in heroes[:_SHEETS_READ]]
    action = table.book.actions.get(form.what.partition(" ")[0])
    return render.page(
        "panels/roll_request.html",
        table,
        what=form.what,
        heroes=heroes,
        choices=[(each, _choices(each, sheets)) for each in actions],
        fields=_fields(table, action, form) if action else [],
    )


def _fields(table: CampaignView, action: Action, form: RequestForm) -> list[forms.Field]:
    """Return the inputs that the GM sets for everyone."""
    subject = roll_requests.subject_of(action)
    # Rows differ from hero to hero, and a late input is the player's to add.
    return [
        each
        for each in action_fields(action, form.inputs, settings.blank_sheet(table))
        if not (each.term is subject or each.term.typed.from_ or each.term.typed.late)
    ]


def _choices(action: Action, sheets: list[Sheet]) -> dict[str, str]:
    """Return labels by value, for all that any of the heroes can roll with this action."""
    subject = roll_requests.subject_of(action)
    assert subject
    found: dict[str, str] = {}
    for sheet in sheets:
        field = form_field(subject, None, sheet, sample=True)
        found |= field.choices or {name: name for name in field.offers}
    return found if subject.type.kind == "attribute" else dict(sorted(found.items()))


@router.post("")
def ask(visitor: Gm, form: RequestForm) -> None:
    name, _, value = form.what.partition(" ")
    with visitor.table() as table:
        action = table.book.actions.get(name)
        if not (action and (subject := roll_requests.subject_of(action))):
            raise Refusal("Choose what to roll.")
        # A quick tap on Ask can come before the form has drawn the suggested difficulty.
        suggested = {f.term.key: f.value for f in _fields(table, action, form) if f.term.is_needed}
        inputs = filled(suggested | form.inputs) | {subject.key: value}
        roll_requests.ask(table, form.characters, name, inputs, secret=form.secret)


@router.post("/roll")
def roll(
    table: SeatedTable, id: RequestId, only: Annotated[Text | None, Body()] = None
) -> Response:
    """Roll, and show a player the result, since their page may not have the log."""
    entries = roll_requests.roll(table, id, only)
    if not entries:
        return JSONResponse({"say": "That has been rolled already."})
    if table.is_gm:
        return JSONResponse({})
    if shown := [each for each in entries if each.shown_to(table.player)]:
        return render.page("own_rolls.html", table, entries=shown)
    return JSONResponse({"say": "Rolled. Only the GM sees the result."})


@router.post("/dismiss")
def dismiss(table: GmTable, id: RequestId) -> None:
    roll_requests.dismiss(table, id)
