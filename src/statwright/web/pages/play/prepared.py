"""Saving an encounter for later, and starting it."""

from typing import Annotated

from fastapi import APIRouter, Body

from statwright.campaign.characters import prepared
from statwright.web.api.bodies import Text
from statwright.web.http.access import Gm
from statwright.web.pages.play.encounter import JoiningForm

router = APIRouter(prefix="/c/{campaign}/prepared")


@router.post("")
def prepare_encounter(visitor: Gm, form: JoiningForm) -> None:
    with visitor.table() as table:
        prepared.save(table, form.name, form.characters, form.counts())


@router.post("/start")
def start_prepared(visitor: Gm, name: Annotated[Text, Body(embed=True)]) -> None:
    with visitor.table() as table:
        prepared.start(table, name)


@router.post("/remove")
def remove_prepared(visitor: Gm, name: Annotated[Text, Body(embed=True)]) -> None:
    with visitor.table() as table:
        prepared.remove(table, name)
