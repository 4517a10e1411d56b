"""Inviting players, and letting their phones reach this computer."""

from typing import Annotated

import segno
from fastapi import APIRouter, Body, Request, Response
from markupsafe import Markup

from statwright.campaign import players
from statwright.errors import Refusal
from statwright.web import render
from statwright.web.api.bodies import Text
from statwright.web.http.access import Gm, GmTable
from statwright.web.site import LOOPBACK

router = APIRouter()


@router.get("/c/{campaign}/invite")
def invite_panel(visitor: Gm) -> Response:
    with visitor.table() as table:
        everyone = players.everyone(table)
        return render.page("panels/invite.html", table, players=everyone, site=visitor.site)


@router.post("/c/{campaign}/players")
def invite(table: GmTable, name: Annotated[Text, Body(embed=True)]) -> dict[str, str]:
    return {"panel": f"/c/{table.campaign.id}/players/{players.invite(table, name).id}"}


@router.get("/c/{campaign}/players/{player}")
def link(visitor: Gm, player: str, address: str = "") -> Response:
    site = visitor.site
    offered = site.addresses or [LOOPBACK]
    address = address if address in offered else offered[0]
    with visitor.table() as table:
        found = players.find(table, player)
    url = found.token and site.link(found.token, address)
    # The picture is made from our own link alone, so it holds no user's text.
    code = url and Markup(segno.make_qr(url).svg_inline(omitsize=True, light="white"))
    shown = {"player": found, "url": url, "code": code, "address": address}
    return render.page("panels/link.html", table, addresses=site.addresses, **shown)


@router.post("/c/{campaign}/players/{player}/revoke")
def revoke(table: GmTable, player: str, renew: Annotated[bool, Body(embed=True)]) -> None:
    players.revoke(table, player, renew=renew)


@router.post("/sharing")
def set_sharing(
    request: Request, visitor: Gm, on: Annotated[bool, Body(embed=True)] = False
) -> None:
    if visitor.site.set_sharing is None:
        raise Refusal("Sharing cannot be changed while this server runs.")
    if not on and request.scope["server"][0] != LOOPBACK:
        raise Refusal(
            "That would shut out this device too. Stop sharing on the computer that runs "
            "Statwright, at the address that it printed."
        )
    # The transaction answers a repeated request, which must not undo a later choice.
    with visitor.store():
        pass
    visitor.site.set_sharing(on)
