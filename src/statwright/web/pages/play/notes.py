"""The campaign's notes: one page for everyone, and one for the GM."""

from fastapi import APIRouter, Response
from pydantic import BaseModel

from statwright.campaign import notes
from statwright.campaign.view import CampaignView
from statwright.web import render
from statwright.web.api.bodies import Text
from statwright.web.forms.merging import merge_text
from statwright.web.http.access import GmTable, SeatedTable
from statwright.words import clean_text

router = APIRouter(prefix="/c/{campaign}/notes")


class NotesEdit(BaseModel):
    """What `autosave.js` sends for any notes: the new text, and the text that was edited."""

    values: dict[str, Text] = {}
    notes_based_on: Text = ""


@router.get("")
def show_shared(table: SeatedTable) -> Response:
    return _show(table, gm_only=False)


@router.get("/gm")
def show_private(table: GmTable) -> Response:
    return _show(table, gm_only=True)


@router.patch("")
def edit_shared(table: SeatedTable, edit: NotesEdit) -> None:
    _save(table, edit, gm_only=False)


@router.patch("/gm")
def edit_private(table: GmTable, edit: NotesEdit) -> None:
    _save(table, edit, gm_only=True)


def _show(table: CampaignView, *, gm_only: bool) -> Response:
    text = notes.read(table, gm_only=gm_only)
    return render.page("notes.html", table, text=text, gm_only=gm_only)


def _save(table: CampaignView, edit: NotesEdit, *, gm_only: bool) -> None:
    typed = edit.notes_based_on, edit.values.get("notes", edit.notes_based_on)
    based_on, text = (clean_text(each, "The page of notes") for each in typed)
    now = notes.read(table, gm_only=gm_only)
    notes.write(table, merge_text(based_on, text, now), gm_only=gm_only)
