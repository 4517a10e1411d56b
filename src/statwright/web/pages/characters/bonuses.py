"""The form that adds or changes a character's bonus."""

from collections.abc import Mapping
from typing import Any

from fastapi import APIRouter, Response
from pydantic import BaseModel

from statwright.campaign.characters import sheets
from statwright.campaign.encounter import timers
from statwright.campaign.view import CampaignView
from statwright.engine.edit.assignments import Assignment
from statwright.engine.sheet.sheet import Sheet
from statwright.errors import Refusal
from statwright.web import render
from statwright.web.api.bodies import Text
from statwright.web.http.access import SeatedTable
from statwright.web.summary import summarize_sheet
from statwright.words import fold, quote

router = APIRouter(prefix="/bonus")


class BonusForm(BaseModel):
    label: Text = ""
    ids: list[Text] = []
    amounts: list[Text] = []
    rounds: int | None = None
    # `start` or `end`, a space, and whose turn.
    ends: Text = ""
    # The label of the bonus that the form was opened to change.
    replaces: Text = ""

    def given(self) -> list[Assignment]:
        pairs = zip(self.ids, self.amounts, strict=False)
        return [Assignment(id, "=", amount) for id, amount in pairs if id]

    def until(self) -> timers.Until | None:
        at, _, turn = self.ends.partition(" ")
        return timers.Until(turn, "end" if at == "end" else "start") if turn else None


def bonus_fields(
    table: CampaignView,
    sheet: Sheet,
    amounts: Mapping[str, Any],
    label: str = "",
    rounds: int | None = None,
) -> dict[str, Any]:
    """Return the context of `bonus_fields.html`. `rounds` is what is left of a running timer."""
    targets = {
        slot.id: slot.label
        for slot in sheet.slots()
        if slot.term.takes_bonuses
        and not (slot.term.spec.hidden is True or slot.term.spec.creation)
    }
    return {
        "label": label,
        "amounts": [*amounts.items(), *[("", 1)] * (2 if amounts else 3)],
        "targets": {id: id for id in amounts} | targets,
        "rounds": rounds,
        "turns": ending_choices(table, is_running=bool(rounds)),
    }


def ending_choices(table: CampaignView, *, is_running: bool = False) -> dict[str, str]:
    """Return the labels of what `BonusForm.ends` can be. Outside a fight there is no choice."""
    fighting = [table.member(id) for id in table.encounter().ids]
    turns = {f"start {timers.SAME_TURN}": "on the same turn as before"} if is_running else {}
    turns[""] = "when its rounds have gone by, from now"
    for member in fighting:
        turns |= {
            f"{at} {member.id}": f"at the {at} of {member.title}'s turn" for at in ("start", "end")
        }
    return turns if fighting else {}


@router.get("")
def bonus_form(table: SeatedTable, character: str, label: str = "", id: str = "") -> Response:
    member = table.own(character)
    sheet = Sheet(table.character(member))
    held = {fold(each.name): each.amounts for each in sheet.character.bonuses}
    amounts = held.get(fold(label), {id: 1} if id else {})
    shown = summarize_sheet(table, member, sheet).bonuses.get(label)
    bonus = bonus_fields(table, sheet, amounts, label, shown.rounds if shown else None)
    return render.page("panels/bonus.html", table, member=member, bonus=bonus)


@router.post("")
def add_bonus(table: SeatedTable, character: str, form: BonusForm) -> None:
    give_bonus(table, character, form)


def give_bonus(table: CampaignView, character: str, form: BonusForm) -> None:
    """Add the form's bonus or condition. Refuse if that would overwrite another bonus's amounts."""
    held = table.character(table.own(character)).bonuses
    taken = {fold(each.name) for each in held if each.amounts}
    if fold(form.label) in taken - {fold(form.replaces)}:
        raise Refusal(
            f"There is a bonus called {quote(form.label)} already. Give this one another "
            "label, or tap that one on the sheet to change it."
        )
    sheets.add_bonus(table, character, form.label, form.given(), form.rounds, form.until())
