"""The whole log, with a search and a filter by character."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from statwright import limits
from statwright.campaign.history.search import search
from statwright.web import render
from statwright.web.http.access import SeatedTable

router = APIRouter(prefix="/c/{campaign}")

_PAGE = 60
_CHARACTERS_OFFERED = 300


@router.get("/log")
def show(
    table: SeatedTable,
    words: Annotated[str, Query(max_length=limits.NAME_LENGTH)] = "",
    about: str = "",
    before: str | None = None,
) -> Response:
    members = table.members(most=_CHARACTERS_OFFERED)
    members += table.members(archived=True, most=_CHARACTERS_OFFERED)
    members += [table.member(about)] if about else []
    return render.page(
        "log.html",
        table,
        words=words,
        about=about,
        names={each.id: each.title for each in members},
        found=search(table, words, about, _PAGE, before),
    )
