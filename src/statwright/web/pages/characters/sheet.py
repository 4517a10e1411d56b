"""The sheet, which is the builder while its character is a draft."""

from fastapi import APIRouter, Response

from statwright.analysis.odds.rarity import explain
from statwright.engine.checks.problems import problems
from statwright.engine.sheet.layout import cell
from statwright.engine.sheet.slots import find_slot
from statwright.errors import Refusal
from statwright.web import render
from statwright.web.http.access import SeatedTable
from statwright.web.pages.characters import bonuses, builder, picks
from statwright.web.sheet_view import SheetView
from statwright.web.summary import summarize_sheet

router = APIRouter(prefix="/c/{campaign}/characters/{character}")
router.include_router(bonuses.router)
router.include_router(builder.router)
router.include_router(picks.router)


@router.get("")
def show(table: SeatedTable, character: str) -> Response:
    member = table.member(character)
    try:
        view = SheetView.of(table, character)
    except Refusal as refusal:
        return render.page("closed.html", table, member=member, why=refusal)
    sheet, found = view.sheet, problems(view.sheet)
    building = member.draft and view.editable
    return render.page(
        "builder.html" if building else "sheet.html",
        table,
        view=view,
        member=member,
        character=sheet.character,
        sections=view.sections,
        problems=found,
        summary=summarize_sheet(table, member, sheet),
        **(builder.context(view, found) if building else {}),
    )


@router.get("/explain")
def explanation(table: SeatedTable, character: str, id: str) -> Response:
    view = SheetView.of(table, character)
    shown = cell(view.sheet, find_slot(view.sheet.character, id))
    found = explain(view.sheet, id)
    return render.page(
        "panels/explain.html", table, view=view, member=view.member, cell=shown, found=found
    )
