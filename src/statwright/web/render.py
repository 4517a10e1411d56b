"""Rendering Jinja templates. Every value is escaped."""

import sys
from html import escape
from typing import Any
from urllib.parse import quote

from fastapi.responses import HTMLResponse, Response
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from statwright.arithmetic import percent, roughly, show
from statwright.campaign import roll_requests
from statwright.campaign.history.log import LogRecord
from statwright.campaign.storage.records import Player
from statwright.campaign.view import CampaignView
from statwright.engine.explain.working import in_words
from statwright.rulebook.model import FieldTerm
from statwright.rulebook.typed_values import as_stored
from statwright.web.play_view import offered_actions, own_hero
from statwright.web.summary import own_turn, summarize
from statwright.web.wording import in_page

TEMPLATES = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
TEMPLATES.filters.update(
    show=show, percent=percent, roughly=roughly, in_page=in_page, stored=as_stored
)
# Not for attributes. A rulebook is full of quotes, and each takes five bytes once it is escaped.
TEMPLATES.filters.update(element_text=lambda text: Markup(escape(text, quote=False)))
TEMPLATES.tests.update(field=lambda term: isinstance(term, FieldTerm))
TEMPLATES.globals.update(
    offered_actions=offered_actions,
    own_hero=own_hero,
    own_turn=own_turn,
    summarize=summarize,
    roll_requests=roll_requests,
)
# The static site runs this same app inside the browser, where nothing can be shared.
TEMPLATES.globals.update(in_words=in_words, in_browser=sys.platform == "emscripten")


def html(template: str, status: int = 200, **context: Any) -> HTMLResponse:
    return HTMLResponse(TEMPLATES.get_template(template).render(context), status)


def page(template: str, table: CampaignView, **context: Any) -> HTMLResponse:
    """Render a campaign's page or panel, with `here` as the pages' URL and `api` as the API's."""
    id = table.campaign.id
    return html(template, table=table, book=table.book, **addresses(id), **context)


def addresses(campaign: str) -> dict[str, Any]:
    return {"here": f"/c/{campaign}", "api": f"/api/v1/campaigns/{campaign}"}


def entry_html(campaign: str, entry: LogRecord, player: Player | None) -> str:
    template = TEMPLATES.get_template("entry.html")
    return template.render(entry=entry, player=player, **addresses(campaign))


def attachment(name: str) -> dict[str, str]:
    return {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name, safe='')}"}


def download(name: str, data: bytes) -> Response:
    return Response(data, headers=attachment(name), media_type="application/octet-stream")
