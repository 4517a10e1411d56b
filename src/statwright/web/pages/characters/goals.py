"""Spending the rest of a draft's points on a goal."""

from functools import partial

from fastapi import APIRouter, Response

from statwright.analysis.builds.builds import best_finish
from statwright.campaign.characters import sheets
from statwright.engine.sheet.sheet import Sheet
from statwright.errors import Refusal
from statwright.web import render
from statwright.web.http.access import Seated, SeatedTable
from statwright.web.workbench.goal import GoalForm

router = APIRouter(prefix="/c/{campaign}/characters/{character}/best")


@router.get("")
def open_form(table: SeatedTable, character: str) -> Response:
    return preview(table, character, GoalForm())


@router.post("/preview")
def preview(table: SeatedTable, character: str, form: GoalForm) -> Response:
    member = table.own(character)
    goal = form.goal_context(table, Sheet(table.character(member)))
    return render.page("panels/best.html", table, member=member, goal=goal)


@router.post("")
def spend(visitor: Seated, character: str, form: GoalForm) -> None:
    with visitor.table() as table:
        draft = table.character(table.own(character))
        goal = form.goal_arguments({form.target: table.read(form.target)} if form.target else {})
    best = visitor.run(partial(best_finish, **goal), draft)
    raised = {id: score for id, score in best.fields.items() if draft.fields.get(id) != score}
    with visitor.table() as table:
        now = table.character(table.own(character))
        if (now.fields, now.draft) not in ((draft.fields, True), (best.fields, True)):
            raise Refusal(f"{draft.title} was changed meanwhile, so nothing was spent. Try again.")
        sheets.edit(table, character, raised)
