"""The FastAPI app: its routes, its middleware, and how a refusal becomes a response."""

import mimetypes

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.gzip import GZipMiddleware
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.requests import ClientDisconnect

from statwright import limits
from statwright.campaign.storage.records import Forbidden, NotFound, UnreadableRules
from statwright.campaign.storage.store import StoreFailure
from statwright.errors import Refusal
from statwright.messages import FOR_PROGRAMS
from statwright.web import render
from statwright.web.api import characters as character_api
from statwright.web.api import table as table_api
from statwright.web.http.access import Unauthorized
from statwright.web.http.changes import made_atomic
from statwright.web.http.guard import Guard
from statwright.web.http.rate_limits import TooFast
from statwright.web.http.redraws import OnePageAtATime
from statwright.web.pages import home, settings
from statwright.web.pages.authoring import change_game, make_game
from statwright.web.pages.characters import character_upload, goals, roster, sheet
from statwright.web.pages.play import (
    actions,
    amend,
    conditions,
    damage,
    encounter,
    log,
    notes,
    party,
    prepared,
    roll_request,
    stash,
    table,
)
from statwright.web.pages.prep import exports, imports, library_files, library_page, npcs
from statwright.web.site import Site
from statwright.web.wording import in_page
from statwright.web.workbench import editor, routes
from statwright.words import printable, quote

_STATUS: dict[type[Exception], int] = {
    Unauthorized: 401,
    Forbidden: 403,
    NotFound: 404,
    TooFast: 429,
    StoreFailure: 507,
}
_PAGES = (
    home,
    make_game,
    change_game,
    character_upload,
    roster,
    sheet,
    stash,
    actions,
    goals,
    log,
    notes,
    roll_request,
    table,
    encounter,
    prepared,
    damage,
    party,
    conditions,
    amend,
    settings,
    npcs,
    exports,
    imports,
    routes,
    editor,
    library_page,
    library_files,
)
_API_ROUTERS = [made_atomic(api.router) for api in (character_api, table_api)]
_PAGE_ROUTERS = [made_atomic(pages.router) for pages in _PAGES]


def create_app(site: Site) -> FastAPI:
    app = FastAPI(
        title="Statwright",
        version="1",
        summary="Characters, dice, odds and the shared table, for chat bots and other programs.",
        openapi_url="/api/v1/openapi.json",
        # These two pages would load their scripts from the internet.
        docs_url=None,
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.site = site
    for router in _API_ROUTERS:
        app.include_router(router)
    for router in _PAGE_ROUTERS:
        app.include_router(router, include_in_schema=False)
    # Windows may have it registered as plain text, which browsers refuse to run.
    mimetypes.add_type("text/javascript", ".js")
    app.mount("/static", StaticFiles(packages=[(__package__, "static")]))
    app.add_middleware(GZipMiddleware, compresslevel=3)
    app.add_middleware(OnePageAtATime)
    app.add_middleware(RequestBodyLimitMiddleware, max_body_size=limits.REQUEST_BYTES)
    app.add_middleware(Guard)
    for failure in (Refusal, RequestValidationError, HTTPException, ClientDisconnect):
        app.add_exception_handler(failure, _refuse)
    return app


def _refuse(request: Request, error: Exception) -> Response:
    # A program sends its token in a header, and names things by their ids.
    wording = FOR_PROGRAMS if "authorization" in request.headers else in_page
    status, message = _STATUS.get(type(error), 422), printable(wording(error))
    headers = {"WWW-Authenticate": "Bearer"} if status == 401 else {}
    if isinstance(error, TooFast):
        headers = {"Retry-After": str(error.wait_seconds)}
    elif isinstance(error, RequestValidationError):
        first = error.errors()[0]
        message = f"At {quote('.'.join(map(str, first['loc'])))}: {first['msg']}."
    elif isinstance(error, HTTPException):
        status, message, headers = error.status_code, f"{error.detail}.", dict(error.headers or {})
    response: Response
    if "text/html" not in request.headers.get("accept", ""):
        response = JSONResponse({"message": message}, status)
    elif isinstance(error, UnreadableRules) and error.text is not None:
        place = render.addresses(request.path_params["campaign"])["here"]
        response = render.html(
            "fix_rules.html", status, message=message, rules=error.text, place=place
        )
    else:
        response = render.html("refused.html", status, message=message)
    response.headers.update(headers)
    return response
