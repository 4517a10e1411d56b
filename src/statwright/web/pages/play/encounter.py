"""The GM's forms for who joins the encounter, and for ending it."""

from typing import Annotated

from fastapi import APIRouter, Body, Response
from pydantic import BaseModel, Field

from statwright import limits
from statwright.campaign.characters import party, roster
from statwright.campaign.encounter import tracker
from statwright.reports.library_listing import find_entries
from statwright.rulebook.model import TEMPLATES
from statwright.web import render
from statwright.web.api.bodies import Text
from statwright.web.api.table import JoinRequest
from statwright.web.http.access import GmTable, SeatedTable

router = APIRouter(prefix="/c/{campaign}")

_PARTY_TICKED = 12
_OFFERED = 100


class JoiningForm(JoinRequest):
    search: Text = ""
    # Of an encounter that is saved for later.
    name: Text = ""


@router.get("/combatants")
def combatants(table: GmTable) -> Response:
    fighting = table.encounter().ids
    heroes = [each.id for each in party.heroes(table) if each.id not in fighting]
    ticked = heroes if len(heroes) <= _PARTY_TICKED else []
    return find_combatants(table, JoiningForm(characters=ticked))


@router.post("/combatants/preview")
def find_combatants(table: GmTable, form: JoiningForm) -> Response:
    """Show the search's results, together with all that has been chosen."""
    ids, everyone = table.encounter().ids, table.members()
    ready = [each for each in everyone if each.id not in ids and not each.draft]
    found = table.members(search=form.search, most=_OFFERED + len(ids))
    shown = {*form.characters, *(each.id for each in found)}
    every_template = [each.name for each in find_entries(table.book, TEMPLATES, "")]
    matches = [each.name for each in find_entries(table.book, TEMPLATES, form.search)]
    counts = dict.fromkeys(matches[:_OFFERED], 0) | {
        name: count for name, count in form.templates.items() if count not in (0, "0", "")
    }
    return render.page(
        "panels/combatants.html",
        table,
        form=form,
        offered=[each for each in ready if each.id in shown],
        templates={name: counts[name] for name in every_template if name in counts},
        more_templates=len(matches[_OFFERED:]),
        searchable=bool(form.search) or len(everyone) > 20 or len(every_template) > 5,
    )


@router.post("/combatants")
def add_combatants(table: GmTable, form: JoiningForm) -> None:
    roster.join_with_copies(table, form.characters, form.counts(), form.visibility)


@router.post("/combatants/{character}/move")
def move(table: SeatedTable, character: str, places: Annotated[int, Body(embed=True)]) -> None:
    tracker.move(table, character, places)


class EndingForm(BaseModel):
    # The keys of the timers that the GM was asked about, and of those to keep.
    asked: list[Text] = Field(default=[], max_length=limits.COMBATANTS * limits.ROWS)
    keep: list[Text] = Field(default=[], max_length=limits.COMBATANTS * limits.ROWS)


@router.get("/ending")
def ask_before_ending(table: GmTable) -> Response:
    running = table.campaign.encounter.running
    timers = [(each, table.member(each.character)) for each in running]
    return render.page("panels/ending.html", table, timers=timers)


@router.post("/ending")
def end_encounter(table: GmTable, form: EndingForm) -> dict[str, str]:
    """End the encounter, or open the panel that asks about conditions which are still running."""
    if {timer.key for timer in table.campaign.encounter.running} - set(form.asked):
        return {"panel": f"/c/{table.campaign.id}/ending"}
    tracker.end(table, form.keep)
    return {}
