"""The builder: what its page shows beyond a sheet, and what its buttons do."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any, Literal, NamedTuple

from fastapi import APIRouter, Response
from pydantic import BaseModel

from statwright.arithmetic import show
from statwright.campaign.characters import drafts, sheets
from statwright.campaign.characters.creation_policy import given_by_gm, given_title, has_been_given
from statwright.campaign.history import draft_history
from statwright.engine.checks import scores
from statwright.engine.checks.problems import Problem
from statwright.engine.creation import progress
from statwright.engine.sheet.layout import Cell
from statwright.engine.sheet.sheet import Sheet
from statwright.errors import Refusal
from statwright.rulebook.dependencies import terms_read
from statwright.rulebook.model import CreationStep
from statwright.web import render
from statwright.web.api.bodies import Text
from statwright.web.forms.fields import stored_field
from statwright.web.http.access import GmTable, SeatedTable
from statwright.web.sheet_view import SheetView
from statwright.web.wording import in_page

router = APIRouter()

_MODELS_OFFERED = 30


def context(view: SheetView, problems: list[Problem]) -> dict[str, Any]:
    """Return the template context that builder.html needs beyond that of sheet.html."""
    character = view.sheet.character
    choosable, last_edit = drafts.choosable(character), draft_history.last(view.table, view.member)
    is_begun = any(character.fields.get(id) != character.book.start for id in choosable)
    broken = [each for each in problems if each.level == "error"]
    picks, gear_picks = _picks(view)
    tables = [held for section in view.sections for held in section.tables]
    gear = [held for held in tables if view.has_entries(held.rows.id)]
    return {
        "picks": picks,
        "gear_picks": gear_picks,
        "gear": gear,
        "led": [*(cell.id for cell in (*picks, *gear_picks)), *(held.rows.id for held in gear)],
        "steps": list(_open_steps(view)),
        "arrays": _arrays(view),
        "has_random_build": drafts.has_random_build(character),
        "points": scores.points_left(view.sheet),
        "choosable": choosable,
        "last_edit": last_edit,
        "is_hand_made": is_begun and not (last_edit and last_edit.title == drafts.RANDOM_BUILD),
        "given": given_title(character.book),
        "is_given": has_been_given(character),
        "broken": broken,
        "warnings": _warnings(view, problems),
        "faulted": {step.id for each in broken if each.rule for step in each.fields},
    }


def _warnings(view: SheetView, problems: list[Problem]) -> list[str]:
    """Return what Finish asks about first: unspent points, and creation's other warnings."""
    book, left = view.sheet.book, scores.points_left(view.sheet)
    points = book.role(book.roles.points_left)
    unspent = [f"Points not spent: {show(left)}."] if left and left > 0 else []
    return unspent + [
        in_page(each.message)
        for each in problems
        if each.at_creation and each.level == "warning"
        if not (unspent and each.rule and points in terms_read([each.rule.when]))
    ]


def _picks(view: SheetView) -> tuple[list[Cell], list[Cell]]:
    """Return what is chosen before the scores, and what is picked with the gear, as armor is."""
    awaited = {term for step in view.sheet.book.steps.values() for term in step.picks}
    first: list[Cell] = []
    later: list[Cell] = []
    for section in view.sections:
        picked = [
            cell for cell in section.cells if view.is_picked(cell.term) or cell.term in awaited
        ]
        is_gear = any(view.has_entries(held.rows.id) for held in section.tables)
        for cell in picked:
            is_worn = is_gear and not (cell.term.type.item or cell.term in awaited)
            (later if is_worn else first).append(cell)
        # A section that is mostly picks comes whole, so that a level stands by its class.
        if not is_gear and len(picked) > len(section.cells) / 2:
            first += [cell for cell in section.cells if cell not in picked]
    return first, later


class OpenStep(NamedTuple):
    step: CreationStep
    times: int
    waits_for: str


def _open_steps(view: SheetView) -> Iterator[OpenStep]:
    """Yield the steps of creation that are left, or that can be taken again."""
    character = view.sheet.character
    for step in progress.steps_open(character):
        times = progress.progress_of(character, step).times
        yield OpenStep(step, times, progress.waits_for(character, step))


def _arrays(view: SheetView) -> dict[str, tuple[int, list[int]]]:
    """Return, for each attribute whose score can be traded, that score and those on offer."""
    character, found = view.sheet.character, {}
    for id, attribute in character.book.attributes.items():
        if (step := progress.assigning(character, id)) and view.can_edit(attribute.term):
            offered = set(progress.progress_of(character, step).scores.values())
            found[id] = progress.assigned(character, step)[id], sorted(offered, reverse=True)
    return found


class ScoreStep(BaseModel):
    id: Text
    by: Literal[1, -1] = 1
    override: bool = False


@router.post("/step")
def step(table: SeatedTable, character: str, asked: ScoreStep) -> None:
    drafts.step(table, character, asked.id, asked.by, override=asked.override)


class Assigning(BaseModel):
    id: Text
    score: int = 0


@router.post("/assign")
def assign(table: SeatedTable, character: str, asked: Assigning) -> None:
    drafts.assign(table, character, asked.id, asked.score)


@router.post("/undo")
def undo(table: SeatedTable, character: str) -> None:
    drafts.undo(table, character)


@router.post("/random")
def build_randomly(table: SeatedTable, character: str) -> None:
    drafts.build_randomly(table, character)


@router.post("/reopen")
def reopen(table: SeatedTable, character: str) -> None:
    sheets.reopen(table, character)


@router.get("/given")
def given_form(table: GmTable, character: str, like: str = "") -> Response:
    member, terms = table.member(character), given_by_gm(table.book)
    source = Sheet(table.read(like or character))
    models = []
    for other in table.party(_MODELS_OFFERED):
        with suppress(Refusal):
            if other.id != member.id and has_been_given(table.character(other)):
                models.append(other)
    return render.page(
        "panels/given.html",
        table,
        member=member,
        fields=[stored_field(t, source.value(t, permanent=True), source) for t in terms],
        given=given_title(table.book),
        models=models,
    )
