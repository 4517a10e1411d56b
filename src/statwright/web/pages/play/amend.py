"""The buttons and the form that amend a roll."""

from fastapi import APIRouter, Response
from fastapi.responses import HTMLResponse

from statwright.campaign import amending
from statwright.campaign.history.log import Replay
from statwright.campaign.view import CampaignView
from statwright.engine.actions.attempt import find_action
from statwright.engine.sheet.sheet import Sheet
from statwright.web import render
from statwright.web.api.table import AmendRequest
from statwright.web.forms.fields import Field, action_fields
from statwright.web.forms.matching import best_match
from statwright.web.http.access import SeatedTable
from statwright.web.pages.play.actions import first_target

router = APIRouter(prefix="/c/{campaign}/log/{id}")


@router.post("/late")
def give_late_input(table: SeatedTable, id: str, asked: AmendRequest) -> Response:
    done = amending.amend(table, id, asked.inputs)
    return HTMLResponse(render.entry_html(table.campaign.id, done.entry, table.player))


@router.get("/amend")
def open_form(table: SeatedTable, id: str, late: str = "") -> Response:
    """Show a roll and its inputs. `late` is the one whose button was pressed."""
    entry = table.log.entry(id)
    replay = entry.story.replay if entry.offers_amending_to(table.player) else None
    fields = _fields(table, replay, late) if replay else []
    return render.page("panels/amend.html", table, entry=entry, fields=fields)


@router.post("/amend")
def amend(table: SeatedTable, id: str, form: AmendRequest) -> dict[str, str]:
    inputs = {key: None if value == "" else value for key, value in form.inputs.items()}
    entry = table.log.entry(id)
    if (replay := entry.story.replay) and entry.offers_amending_to(table.player):
        for field in _fields(table, replay):
            typed = inputs.get(field.term.key)
            if field.offers and typed not in (None, field.value):
                inputs[field.term.key] = best_match(str(typed), field.offers, allows_new=True)
    done = amending.amend(table, id, inputs, (form.dice or "").strip() or None)
    return {"panel": f"/c/{table.campaign.id}/log/{done.entry.id}/amend"}


def _fields(table: CampaignView, replay: Replay, late: str = "") -> list[Field]:
    """Return the inputs as they were rolled: all for the GM, and the late ones for a player."""
    action, actor = find_action(table.book, replay.action), table.character(table.own(replay.actor))
    target = first_target(table, replay.targets)
    blank = {id: "" for id, term in action.inputs.items() if term.plain_default is None}
    ticked = {each.id: True for each in replay.late if each.id == late and each.is_flag}
    typed = blank | replay.inputs | ticked
    fields = action_fields(action, typed, Sheet(actor), target, sample=False)
    offered = {each.id for each in replay.late}
    return [each for each in fields if each.term.key in offered or (table.is_gm and not late)]
