"""The boxes and the form that damage or heal."""

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from statwright import limits
from statwright.campaign.encounter import damage
from statwright.errors import Refusal
from statwright.rulebook.typed_values import read_number
from statwright.web import render
from statwright.web.api.bodies import Text
from statwright.web.http.access import GmTable, SeatedTable

router = APIRouter(prefix="/c/{campaign}/damage")


class DamageForm(BaseModel):
    characters: list[Text] = Field(default=[], max_length=limits.COMBATANTS)
    # A leading + heals.
    amount: Text = ""
    heals: bool = False


@router.get("")
def ask_who_is_damaged(table: GmTable) -> Response:
    members = [table.member(id) for id in table.encounter().ids]
    return render.page("panels/damage.html", table, members=members)


@router.post("")
def damage_or_heal(table: SeatedTable, form: DamageForm) -> None:
    amount = read_number(form.amount, "The amount")
    if amount < 0 and form.heals:
        raise Refusal("Healing cannot be negative. Leave the minus sign out.")
    heals = form.heals or form.amount.strip().startswith("+")
    damage.apply(table, form.characters, max(amount, -amount), heals=heals)
