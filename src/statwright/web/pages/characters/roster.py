"""A campaign's characters."""

from typing import Annotated

from fastapi import APIRouter, Body, Query, Request, Response

from statwright import limits
from statwright.campaign import players
from statwright.campaign.characters import roster, sheets
from statwright.campaign.characters.creation_policy import given_title
from statwright.campaign.view import CampaignView
from statwright.engine.creation import creation
from statwright.errors import Refusal
from statwright.files import character_file
from statwright.web import render
from statwright.web.api.bodies import Text
from statwright.web.forms.real_dice import Counting
from statwright.web.http.access import Seated, SeatedTable
from statwright.web.summary import summarize

router = APIRouter(prefix="/c/{campaign}")

_A_PAGE = 48


@router.get("")
def characters(
    table: SeatedTable,
    search: str = "",
    archived: bool = False,
    page: Annotated[int, Query(ge=0, le=limits.CAMPAIGN_CHARACTERS)] = 0,
) -> Response:
    return roster_page(table, search, archived, page)


def roster_page(
    table: CampaignView, search: str = "", archived: bool = False, page: int = 0
) -> Response:
    found = table.members(archived=archived, search=search, most=_A_PAGE + 1, skip=page * _A_PAGE)
    return render.page(
        "roster.html",
        table,
        summaries=[summarize(table, member) for member in found[:_A_PAGE]],
        players={player.id: player.name for player in players.everyone(table)},
        asked={"search": search, "archived": archived, "page": page},
        more=len(found) > _A_PAGE,
        draft=sheets.unfinished(table),
    )


@router.get("/seat")
def seat(request: Request, visitor: Seated) -> Response:
    link = request.url_for("join", token=visitor.token) if visitor.player else None
    with visitor.table() as table:
        return render.page("panels/seat.html", table, name=table.author, link=link)


@router.get("/begin")
def begin(table: SeatedTable, npc: bool = False) -> Response:
    trial = Counting()
    options = table.campaign.given_options
    made = creation.new(table.book, options, npc=npc, draft=True, source=trial).character
    rolled = [each.label for id, each in table.book.attributes.items() if id in made.creation]
    return render.page("panels/begin.html", table, npc=npc, dice=trial.dice, rolled=rolled)


@router.get("/characters/{character}/file")
def download(visitor: Seated, character: str) -> Response:
    with visitor.table() as table:
        member = table.own(character)
        try:
            data = character_file.dumps(table.untimed(member))
        except Refusal:
            # As it is stored, so that it can be fixed by hand.
            data = table.document(member).encode()
    return render.download(f"{member.title}.json", data)


@router.get("/characters/{character}/manage")
def manage(table: SeatedTable, character: str) -> Response:
    member = table.own(character)
    return render.page(
        "panels/manage.html",
        table,
        member=member,
        players=players.everyone(table),
        given=given_title(table.book),
        timed=[label for label, each in summarize(table, member).bonuses.items() if each.rounds],
    )


@router.get("/characters/{character}/actions")
def offer_actions(table: SeatedTable, character: str) -> Response:
    member = table.own(character)
    return render.page("panels/actions.html", table, member=member)


@router.post("/characters/{character}/copy")
def copy(table: SeatedTable, character: str) -> dict[str, str]:
    return {"go": f"/c/{table.campaign.id}/characters/{roster.copy(table, character).id}"}


@router.post("/characters/{character}/archive")
def archive(
    table: SeatedTable, character: str, archived: Annotated[bool, Body(embed=True)]
) -> None:
    roster.archive(table, character, archived)


@router.post("/characters/{character}/player")
def assign(table: SeatedTable, character: str, player: Annotated[Text, Body(embed=True)]) -> None:
    roster.assign(table, character, player or None)
