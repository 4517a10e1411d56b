"""Exporting characters: spreadsheets, printouts, other tools and other games."""

import io
import json
import zipfile
import zlib
from functools import partial
from typing import Annotated, Any, Literal
from urllib.parse import quote, urlencode

from fastapi import APIRouter, Query, Response
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field

from statwright import limits
from statwright.campaign.characters import roster
from statwright.campaign.rules import settings
from statwright.campaign.storage import documents
from statwright.campaign.view import CampaignView
from statwright.dice.sources import Source
from statwright.engine.character import Character
from statwright.errors import Refusal
from statwright.exports.export import FORMATS, PRINTED, check_count, export, printout
from statwright.files import character_file
from statwright.files.exported import Exported, can_make_pdf
from statwright.prep.convert import convert
from statwright.rulebook import load
from statwright.rulebook.model import Rulebook
from statwright.web import render
from statwright.web.api.bodies import Text
from statwright.web.http.access import Gm, Seated, SeatedTable, Visitor
from statwright.web.wording import in_page

router = APIRouter(prefix="/c/{campaign}")

_OFFERED = 200
# Notes ride in a header, which a browser keeps short.
_NOTES_LENGTH = 1_500


@router.get("/export")
def export_form(
    table: SeatedTable, character: Annotated[list[str], Query(default_factory=list)]
) -> Response:
    chosen = [table.own(id) for id in character[:_OFFERED]]
    offered = chosen or [m for m in table.members(most=_OFFERED) if table.may_change(m)]
    shown = {"offered": offered, "chosen": bool(chosen), "has_pdf": can_make_pdf()}
    return render.page("panels/export.html", table, formats=FORMATS, **shown)


class Exporting(BaseModel):
    characters: list[Text] = Field(default=[], max_length=limits.CAMPAIGN_CHARACTERS)
    everyone: bool = False
    format: Text
    paper: Text = "a4"
    npc_notes: bool = False


def _asked_for(
    visitor: Visitor, form: Exporting
) -> tuple[CampaignView, list[Character], list[str]]:
    """Return the characters to export, and a note for each that cannot be read."""
    with visitor.table() as table:
        asked = table.members() if form.everyone else map(table.own, dict.fromkeys(form.characters))
        members = list(filter(table.may_change, asked))
        check_count(len(members), form.format)
        book, stored = table.book, [table.untimed_document(member) for member in members]
    characters, unreadable = [], []
    for member, document in zip(members, stored, strict=True):
        try:
            characters.append(documents.parse(document, book, table.campaign.options))
        except Refusal as refusal:
            unreadable.append(f"Left out: {member.title} cannot be read. {in_page(refusal)}")
    return table, characters, unreadable


@router.post("/export")
def export_characters(visitor: Seated, form: Exporting) -> Response:
    table, characters, unreadable = _asked_for(visitor, form)
    if form.format in PRINTED and not can_make_pdf():
        who = urlencode(
            form.model_dump(include={"characters", "everyone", "npc_notes"}), doseq=True
        )
        return JSONResponse({"go": f"/c/{visitor.campaign}/print/{form.format}?{who}"})
    done: Exported = visitor.run(
        partial(export, paper=form.paper, npc_notes=form.npc_notes), characters, form.format
    )
    response = render.download(*_one_file(done, f"{table.campaign.name} ({form.format}).zip"))
    notes = "\n".join([*unreadable, *map(in_page, done.notes)])
    shown = notes if len(notes) <= _NOTES_LENGTH else notes[:_NOTES_LENGTH] + "…"
    response.headers["Statwright-Notes"] = quote(shown)
    return response


@router.get("/print/{format}")
def page_to_print(
    visitor: Seated,
    format: Literal["pdf", "cards"],
    characters: Annotated[
        list[Text], Query(default_factory=list, max_length=limits.CAMPAIGN_CHARACTERS)
    ],
    everyone: bool = False,
    npc_notes: bool = False,
) -> Response:
    form = Exporting(characters=characters, everyone=everyone, format=format)
    table, found, unreadable = _asked_for(visitor, form)
    printed = visitor.run(partial(printout, npc_notes=npc_notes), found, format)
    shown = {"printed": printed, "as_cards": format == "cards", "unreadable": unreadable}
    return render.page("printout.html", table, **shown)


def _one_file(done: Exported, name: str) -> tuple[str, bytes]:
    if len(done.files) == 1:
        return next(iter(done.files.items()))
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for inner, data in done.files.items():
            archive.writestr(inner, data)
    return name, packed.getvalue()


class Converting(BaseModel):
    # `game:ID` or `campaign:ID`.
    to: Text = ""
    legal: bool = False
    # The character as the GM was shown it.
    shown: str = ""

    def rules(self, visitor: Visitor) -> tuple[Rulebook, dict[str, Any]]:
        """Return the rulebook and the options of the destination."""
        kind, _, id = self.to.partition(":")
        if kind != "campaign":
            return load.built_in(id), {}
        with visitor.table(id) as table:
            return table.book, table.campaign.options


@router.get("/characters/{character}/convert")
def convert_form(visitor: Gm, character: str) -> Response:
    return preview_conversion(visitor, character, Converting())


@router.post("/characters/{character}/convert/preview")
def preview_conversion(visitor: Gm, character: str, form: Converting) -> Response:
    with visitor.table() as table:
        member, old = table.member(character), table.untimed(table.member(character))
        others = [
            c for c in settings.campaigns(table.db) if c.game != old.book.id and not c.archived
        ]
    places = {f"campaign:{each.id}": f"The campaign {each.name}" for each in others}
    places |= {
        f"game:{id}": load.built_in(id).name for id in load.built_in_ids() if id != old.book.id
    }
    form.to = form.to or next(iter(places))
    found, hint, shown = None, "", ""
    try:
        book, options = form.rules(visitor)
        # The panel is drawn again after every tap, and must roll the same budget each time.
        source = Source(zlib.crc32(member.id.encode()))
        found = convert(old, book, legal=form.legal, source=source, options=options)
        shown = json.dumps(character_file.to_document(found.character))
    except Refusal as refusal:
        hint = str(refusal)
    context = {"places": places, "form": form, "found": found, "hint": hint, "shown": shown}
    return render.page("panels/convert.html", table, member=member, **context)


@router.post("/converted/file")
def download_conversion(visitor: Gm, form: Converting) -> Response:
    character = character_file.loads(form.shown, "The converted character")
    return render.download(f"{character.title}.json", character_file.dumps(character))


@router.post("/converted")
def add_conversion(visitor: Gm, form: Converting) -> dict[str, str]:
    with visitor.table(form.to.partition(":")[2]) as table:
        character = character_file.loads(form.shown, "The converted character")
        (member,) = roster.bring_in(table, [character], "Converted")
        return {"go": f"/c/{table.campaign.id}/characters/{member.id}"}
