"""The rulebook editor."""

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from statwright import limits
from statwright.campaign.rules import house_rules, moving
from statwright.campaign.storage.records import NotFound
from statwright.errors import Refusal
from statwright.rulebook import load
from statwright.web.api.bodies import Text
from statwright.web.http.access import Gm, GmTable, Visitor
from statwright.web.workbench.review import checked, review
from statwright.web.workbench.routes import start, tool_page

router = APIRouter(prefix="/c/{campaign}/workbench/rulebook")

_CHECK_AGAIN = "This text or the campaign's rules have changed since the check. Check again."


class EditorForm(BaseModel):
    rules: str = Field(max_length=limits.RULEBOOK_BYTES)
    # Fingerprints: of the rules in play when the text was begun, and of what Check last saw.
    begun_from: Text = ""
    checked: Text | None = None


@router.get("")
def show(table: GmTable) -> Response:
    has_game = bool(load.find_built_in(table.book.id) or table.book.spec.extended)
    return tool_page("rulebook", table, has_game=has_game, limit=limits.RULEBOOK_BYTES)


@router.get("/original")
def original(table: GmTable) -> Response:
    """Return the game's own rulebook, to copy from."""
    id, extended = load.find_built_in(table.campaign.game), table.book.spec.extended
    if not (id or extended):
        raise NotFound("This game is home-made, so the editor holds all of it.")
    text = extended.text if extended else load.built_in_text(table.campaign.game)
    return Response(text, media_type="text/plain")


@router.post("/check")
def check(visitor: Gm, form: EditorForm, replace_entries: bool = False) -> Response:
    with visitor.table() as table:
        stored = list(moving.stored_documents(table).values())
    asked = table.campaign, form.rules, form.begun_from, stored, replace_entries
    return start(visitor, f"check {visitor.campaign}", review, *asked)


@router.post("/adopt")
def adopt(visitor: Gm, form: EditorForm, replace_entries: bool = False) -> dict[str, str]:
    name = adopt_checked(visitor, form.rules, form.checked, replace_entries=replace_entries)
    return {"say": f"The campaign now plays {name}. The table's Undo takes it back."}


def adopt_checked(
    visitor: Visitor, rules: str, seen: str | None, *, replace_entries: bool, title: str = ""
) -> str:
    """Adopt the rules that Check has `seen`, and return the game's name.

    The characters are tried on them first, while the table plays on.
    """
    with visitor.table() as table:
        campaign, stored = table.campaign, list(moving.stored_documents(table).values())
    changed = house_rules.with_rules(campaign, rules, keep_entries=not replace_entries)
    if changed != campaign:
        if seen not in (None, checked(campaign, rules, replace_entries)):
            raise Refusal(_CHECK_AGAIN)
        known = visitor.run(moving.moves, campaign, changed, stored) if stored else {}
        with visitor.table() as table:
            if all(moving.has_other_rules(table.campaign, each) for each in (campaign, changed)):
                raise Refusal(_CHECK_AGAIN)
            moving.adopt(table, changed, known, title)
    return changed.book.name
