"""Make your own game: the questions, with a sample sheet and a chart beside them."""

from typing import Annotated, Any

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from statwright import limits
from statwright.authoring import trial
from statwright.authoring.boxes import text_in
from statwright.authoring.kits import kits
from statwright.authoring.new_game import SAMPLE, is_chosen, new_game
from statwright.campaign.rules import settings
from statwright.engine.sheet.layout import layout
from statwright.engine.sheet.sheet import Sheet
from statwright.errors import Refusal
from statwright.prep.examples import run_examples
from statwright.web import render
from statwright.web.api.bodies import Text
from statwright.web.http.access import Gm

router = APIRouter(prefix="/make")

_Column = Annotated[list[Text], Field(max_length=2 * limits.FORM_ROWS)]
FormAnswers = Annotated[dict[Text, bool | Text | _Column], Field(max_length=limits.FORM_ROWS)]


class Questions(BaseModel):
    values: FormAnswers = {}
    restored: bool = False


@router.get("")
def show(visitor: Gm) -> Response:
    return preview(visitor, Questions())


@router.post("/preview")
def preview(visitor: Gm, form: Questions) -> Response:
    game, shown = new_game(form.values), dict[str, Any](sections=[], chances={}, trouble="")
    try:
        shown["chances"] = trial.chances_by_strength(game.book)
        shown["sections"] = layout(Sheet(trial.sample_hero(game.book)))
    except Refusal as refusal:
        shown["trouble"] = refusal
    chosen = [id for id, kit in kits().items() if is_chosen(kit, form.values)]
    return render.html(
        "authoring/make.html",
        form=form,
        game=game,
        kits=kits(),
        chosen=chosen,
        sample=SAMPLE,
        **shown,
    )


@router.post("")
def start_playing(visitor: Gm, form: Questions) -> dict[str, str]:
    if not all(text_in(form.values, key) for key in SAMPLE):
        raise Refusal("Give the game a name and its attributes first.")
    game = new_game(form.values)
    for id, mistake in game.mistakes.items():
        is_named = not id or mistake.startswith(kits()[id].label)
        raise Refusal("" if is_named else f"{kits()[id].label}: ", mistake)
    for fault in run_examples(game.book, game.book.name):
        raise Refusal(fault.message)
    trial.sample_hero(game.book)
    with visitor.store() as db:
        return {"go": f"/c/{settings.begin(db, game.book)}"}
