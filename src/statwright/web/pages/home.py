"""The first page, join links, and backups."""

import re
from contextlib import ExitStack
from datetime import date

from fastapi import APIRouter, Request, Response
from fastapi.responses import FileResponse, RedirectResponse
from starlette.background import BackgroundTask

from statwright import limits
from statwright.campaign import players
from statwright.campaign.rules import settings
from statwright.campaign.storage import backup
from statwright.campaign.storage.records import NotFound
from statwright.errors import Refusal
from statwright.rulebook import load
from statwright.rulebook.samples import samples
from statwright.web import render
from statwright.web.http import access
from statwright.web.http.access import Anyone, Gm, Visitor
from statwright.web.http.uploads import LargeUpload, Upload
from statwright.web.pages import manual, sharing
from statwright.web.pages.characters.roster import roster_page
from statwright.words import quote

router = APIRouter()
router.include_router(manual.router)
router.include_router(sharing.router)


@router.get("/join/{token}")
def join(request: Request, token: str) -> Response:
    """Sign in the holder of a link. The page then removes the token from the address bar."""
    visitor = access.identify(request, [token])
    if visitor.player:
        with visitor.table(visitor.player.campaign) as table:
            response: Response = roster_page(table)
    else:
        response = _first_screen(visitor)
    access.remember(request, response, visitor.player, token)
    return response


@router.get("/")
def home(visitor: Anyone) -> Response:
    if visitor.player:
        return RedirectResponse(f"/c/{visitor.player.campaign}")
    return _first_screen(visitor)


def _first_screen(visitor: Visitor) -> Response:
    with visitor.store() as db:
        campaigns = settings.campaigns(db)
    games = {id: load.built_in(id) for id in load.built_in_ids()}
    return render.html("home.html", campaigns=campaigns, games=games, samples=samples())


@router.post("/leave")
def leave(request: Request, response: Response, visitor: Anyone) -> dict[str, str]:
    access.forget_players(request, response)
    return {"go": "/"}


@router.post("/renew")
def renew_gm_link(request: Request, response: Response, visitor: Gm) -> dict[str, str]:
    with visitor.store() as db:
        token = players.renew_gm_token(db)
    visitor.site.hub.close(gm_only=True)
    access.remember(request, response, None, token)
    return {
        "say": "The old GM link no longer works. This browser has the new one, and Statwright "
        "prints it when it next starts."
    }


@router.post("/rulebook")
def begin_with_rulebook(visitor: Gm, file: Upload) -> dict[str, str]:
    if not re.search(rb"(?mi)^\W*(name|id|extends)\W*=", file.data.replace(b"\0", b"")):
        raise Refusal(
            f"{quote(file.name)} is not a rulebook. To turn notes into one, "
            "press Make your own game, and answer its questions from them."
        )
    book = file.rulebook()
    with visitor.store() as db:
        return {"go": f"/c/{settings.begin(db, book)}"}


@router.post("/sample")
def begin_with_sample(visitor: Gm, sample: str) -> dict[str, str]:
    if sample not in samples():
        raise NotFound("There is no such sample. Choose one from the first page.")
    book = load.from_text(samples()[sample].text)
    with visitor.store() as db:
        return {"go": f"/c/{settings.begin(db, book)}"}


@router.post("/restore", max_body_size=limits.BACKUP_BYTES)
def restore(visitor: Gm, file: LargeUpload, filename: str = "the file") -> dict[str, str]:
    # A restore that is sent again is answered here, before its long copy.
    with visitor.store():
        name = filename[: limits.NAME_LENGTH]
    first, *others = backup.restore(visitor.site.store, file, name, visitor.store)
    return {"go": "/" if others else f"/c/{first}"}


@router.get("/c/{campaign}/backup")
def back_up(visitor: Gm) -> Response:
    with visitor.table() as table:
        name = f"{table.campaign.name} {date.today()}.statwright"
    with ExitStack() as stack:
        path = stack.enter_context(visitor.site.store.scratch_file())
        backup.back_up(visitor.site.store, table.campaign.id, path)
        tidy = BackgroundTask(stack.pop_all().close)
    return FileResponse(path, headers=render.attachment(name), background=tidy)
