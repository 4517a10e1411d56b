"""The workbench's routes: each tool's page, and the jobs that answer them."""

from collections.abc import Callable
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Body, Path, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, Field, ValidationError

from statwright import limits
from statwright.campaign.characters import sheets
from statwright.campaign.rules import house_rules
from statwright.campaign.storage.records import NotFound
from statwright.campaign.storage.store import new_id
from statwright.campaign.view import CampaignView
from statwright.engine.edit.assignments import Assignment
from statwright.rulebook.syntax import schema
from statwright.web import render
from statwright.web.api.bodies import Text
from statwright.web.http.access import Gm, GmTable, Visitor
from statwright.web.work.jobs import Job
from statwright.web.workbench.answers import as_csv
from statwright.web.workbench.builds import BuildsQuestion
from statwright.web.workbench.danger import Danger, danger
from statwright.web.workbench.dice import DiceQuestion
from statwright.web.workbench.duel import DuelQuestion
from statwright.web.workbench.fight import FightQuestion
from statwright.web.workbench.odds import OddsQuestion
from statwright.web.workbench.question import Question, answers
from statwright.web.workbench.review import Review, fingerprint, rules_fingerprint
from statwright.web.workbench.rolled import RolledQuestion

router = APIRouter(prefix="/c/{campaign}/workbench")

# In the order of their tabs. A new tool needs only to be listed here.
_TOOLS: list[type[Question]] = [
    DiceQuestion,
    OddsQuestion,
    DuelQuestion,
    FightQuestion,
    BuildsQuestion,
    RolledQuestion,
]
_POLL_SECONDS = 0.4

Index = Annotated[int, Path(ge=0)]


def tool_page(tool: str, table: CampaignView, **context: Any) -> Response:
    return render.page(
        f"workbench/{tool}.html",
        table,
        tool=tool,
        tools=[*(each.tool for each in _TOOLS), "rulebook"],
        fingerprint=fingerprint(table.campaign.rulebook),
        with_library=rules_fingerprint(table.campaign),
        drawn=new_id(),
        format=schema.FORMAT,
        rules_in_play=house_rules.rules_to_edit(table.campaign),
        **context,
    )


def _add_routes(kind: type[Question]) -> None:
    """Add a tool's routes: its page, its form's preview, its fingerprint and its answer."""

    def preview(table: GmTable, form: Annotated[kind, Body()]) -> Response:  # type: ignore[valid-type]
        return _show(table, form)

    def show(table: GmTable, request: Request) -> Response:
        try:
            form = kind.model_validate(dict(request.query_params))
        except ValidationError as error:
            raise RequestValidationError(error.errors()) from None
        return _show(table, form)

    def ask(visitor: Gm, form: Annotated[kind, Body()]) -> Response:  # type: ignore[valid-type]
        question: Question = form
        with visitor.table() as table:
            characters = {id: table.read(id) for id in question.character_ids() if id}
            asked = question.fingerprint(table)
        arguments = question, table.campaign, characters
        return start(visitor, question.tab, answers, *arguments, asked=asked)

    def identify(table: GmTable, form: Annotated[kind, Body()]) -> dict[str, str]:  # type: ignore[valid-type]
        """Return the fingerprint that an answer must have to be current."""
        question: Question = form
        return {"asked": question.fingerprint(table)}

    router.get(f"/{kind.tool}")(show)
    router.post(f"/{kind.tool}/fingerprint")(identify)
    router.post(f"/{kind.tool}/preview")(preview)
    router.post(f"/{kind.tool}")(ask)


for _kind in _TOOLS:
    _add_routes(_kind)


@router.get("")
def first_tool(table: GmTable) -> Response:
    return _show(table, _TOOLS[0]())


def _show(table: CampaignView, form: Question) -> Response:
    return tool_page(form.tool, table, form=form, **form.context(table))


@router.post("/danger")
def how_dangerous(visitor: Gm) -> Response:
    """Forecast the fight in the tracker. Asking again ends the last such question."""
    with visitor.table() as table:
        encounter = table.encounter()
        characters = {id: table.read(id) for id in encounter.ids}
    return start(visitor, f"danger {visitor.campaign}", danger, encounter, characters)


def start(
    visitor: Visitor, tab: str, work: Callable[..., Any], *arguments: Any, asked: str = ""
) -> Response:
    """Begin a job in place of this browser tab's last one, and show that it is under way."""
    return _answer(visitor, visitor.site.jobs.start(tab, work, *arguments, asked=asked), 0)


def _answer(visitor: Visitor, job: Job, seconds: float) -> Response:
    state = job.worker.wait(seconds)
    if not state.is_done:
        template = "waiting"
    elif state.refusal is not None:
        template = "refused"
    else:
        template = {Review: "review", Danger: "danger"}.get(type(state.answer), "findings")
    return render.html(
        f"workbench/{template}.html",
        progress=state.progress,
        message=state.refusal,
        answer=state.answer,
        asked=job.asked,
        address=f"/c/{visitor.campaign}/workbench/jobs/{job.id}",
        **render.addresses(visitor.campaign),
    )


@router.get("/jobs/{job}")
def poll(visitor: Gm, job: str) -> Response:
    return _answer(visitor, visitor.site.jobs.find(job), _POLL_SECONDS)


@router.post("/jobs/{job}/cancel")
def cancel(visitor: Gm, job: str) -> None:
    visitor.site.jobs.find(job).worker.stop("It was cancelled.")


@router.get("/jobs/{job}/{finding}/{number}")
def download_table(visitor: Gm, job: str, finding: Index, number: Index) -> Response:
    answer = visitor.site.jobs.find(job).answer()
    try:
        found = (answer if isinstance(answer, Review) else answer[finding]).tables[number]
    except (IndexError, TypeError):
        raise NotFound("That answer has no such table. Ask again.") from None
    return render.download(f"{found.title}.csv", as_csv(found))


class HeroForm(BaseModel):
    given: list[tuple[Text, Literal["=", "+=", "-="], Any]] = Field([], max_length=limits.ROWS)


@router.post("/hero")
def make_hero(table: GmTable, form: HeroForm) -> dict[str, str]:
    """Begin a draft with a build's values."""
    member = sheets.begin(table, "", given=[Assignment(*each) for each in form.given])
    return {"go": f"/c/{table.campaign.id}/characters/{member.id}"}
