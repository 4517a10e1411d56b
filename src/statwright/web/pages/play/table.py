"""The table: the encounter, the party and the live log."""

from contextlib import suppress
from typing import Any

from fastapi import APIRouter, Response
from fastapi.responses import StreamingResponse

from statwright.campaign.encounter import prepared, tracker
from statwright.campaign.view import CampaignView
from statwright.errors import Refusal
from statwright.exports.export import printout
from statwright.web import render
from statwright.web.http.access import Seated, SeatedTable
from statwright.web.summary import summarize

router = APIRouter(prefix="/c/{campaign}")

_LATEST = 25
_PARTY_SHOWN = 8


@router.get("/table")
def show(table: SeatedTable) -> Response:
    encounter, entries = table.encounter(), table.log.latest(_LATEST + 1)
    party = [each for each in table.party(_PARTY_SHOWN) if each.id not in encounter.ids]
    return render.page(
        "table.html",
        table,
        encounter=encounter,
        order=[(each, summarize(table, table.member(each.id))) for each in encounter.order],
        party=[summarize(table, member) for member in party],
        entries=entries[:_LATEST],
        more=len(entries) > _LATEST,
        last=table.log.last_change() if table.is_gm else None,
        undone=table.log.last_undone() if table.is_gm else None,
        is_last_turn=table.is_gm and tracker.is_last_turn(table),
        card=_active_card(table),
        prepared=prepared.encounters(table) if table.is_gm else {},
    )


def _active_card(table: CampaignView) -> dict[str, Any] | None:
    """Return the GM's stat block of the combatant whose turn it is, if its sheet can be read."""
    if table.is_gm and (turn := table.encounter().turn):
        with suppress(Refusal):
            character = table.read(turn)
            return printout([character], "cards")[0] | {"notes": character.notes}
    return None


@router.get("/events")
def events(visitor: Seated) -> Response:
    return StreamingResponse(visitor.events(), media_type="text/event-stream")
