"""The GM's form for giving several heroes XP, damage, a rest, a condition or a bonus at once."""

from typing import Any

from fastapi import APIRouter, Response
from pydantic import Field

from statwright import limits
from statwright.campaign.characters import party
from statwright.campaign.rules import settings
from statwright.errors import Refusal
from statwright.rulebook.typed_values import read_number
from statwright.web import render
from statwright.web.api.bodies import JsonValues, Text
from statwright.web.forms.fields import action_fields, filled
from statwright.web.http.access import GmTable
from statwright.web.pages.characters.bonuses import BonusForm, bonus_fields, ending_choices
from statwright.web.pages.play.conditions import chips, matching

router = APIRouter(prefix="/c/{campaign}/party")

_BONUS, _CONDITION = "a bonus", "a condition"


class PartyForm(BonusForm):
    # The id of an action, `+` and the id of a number, `_BONUS` or `_CONDITION`.
    do: Text = ""
    characters: list[Text] = Field(default=[], max_length=limits.CAMPAIGN_CHARACTERS)
    inputs: JsonValues = Field(default={})
    amount: Text = ""
    reason: Text = ""
    # Whether the condition's label is meant as a new name, and not as a search.
    is_new: bool = False


@router.get("")
def open_form(table: GmTable, do: str = "") -> Response:
    return preview(table, PartyForm.model_construct(do=do))


@router.post("/preview")
def preview(table: GmTable, form: PartyForm) -> Response:
    book, blank = table.book, settings.blank_sheet(table)
    choices = {each.id: each.label for each in party.actions(book)}
    choices |= {f"+{term.id}": f"Add to {term.label}" for term in party.numbers(book)}
    choices |= {_CONDITION: "A condition", _BONUS: "A bonus or penalty"}
    action = book.actions.get(form.do)
    bonus: dict[str, Any] = bonus_fields(table, blank, {}) if form.do == _BONUS else {}
    return render.page(
        "panels/party.html",
        table,
        choices=choices,
        do=form.do,
        heroes=party.heroes(table),
        action=action,
        fields=action_fields(action, form.inputs, blank) if action else [],
        bonus=bonus,
        conditions=chips(table, form.label) if form.do == _CONDITION else None,
        turns=ending_choices(table),
    )


@router.post("")
def give(table: GmTable, form: PartyForm) -> None:
    members = [table.member(id) for id in dict.fromkeys(form.characters)]
    numbers = {f"+{term.id}": term for term in party.numbers(table.book)}
    if form.do in (_BONUS, _CONDITION):
        is_search = form.do == _CONDITION and not form.is_new
        label = matching(table, form.label) if is_search else form.label
        party.add_bonus(table, members, label, form.given(), form.rounds, form.until())
    elif form.do in numbers:
        amount = read_number(form.amount, "The amount")
        party.add(table, members, numbers[form.do], amount, form.reason)
    elif form.do in (each.id for each in party.actions(table.book)):
        party.do(table, members, form.do, filled(form.inputs), form.reason)
    else:
        raise Refusal("Choose what to give.")
