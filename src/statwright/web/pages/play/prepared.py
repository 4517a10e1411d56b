"""Saving an encounter for later, and starting it."""

from typing import Annotated

from fastapi import APIRouter, Body

from statwright.campaign.encounter import prepared
from statwright.web.api.bodies import Text
from statwright.web.http.access import GmTable
from statwright.web.pages.play.encounter import JoiningForm

router = APIRouter(prefix="/c/{campaign}/prepared")


@router.post("")
def prepare_encounter(table: GmTable, form: JoiningForm) -> None:
    prepared.save(table, form.name, form.characters, form.counts())


@router.post("/start")
def start_prepared(table: GmTable, name: Annotated[Text, Body(embed=True)]) -> None:
    prepared.start(table, name)


@router.post("/remove")
def remove_prepared(table: GmTable, name: Annotated[Text, Body(embed=True)]) -> None:
    prepared.remove(table, name)
