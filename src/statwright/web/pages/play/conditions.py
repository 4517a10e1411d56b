"""The panel in which one tap gives a character a condition, or ends one."""

from contextlib import suppress
from typing import Any

from fastapi import APIRouter, Response

from statwright.campaign.rules import settings
from statwright.campaign.view import CampaignView
from statwright.engine.character import Character
from statwright.errors import Refusal
from statwright.rulebook.model import CONDITIONS
from statwright.sorting import matches, natural_key
from statwright.web import render
from statwright.web.api.bodies import Text
from statwright.web.forms.matching import best_match
from statwright.web.http.access import SeatedTable
from statwright.web.pages.characters.bonuses import BonusForm, ending_choices, give_bonus
from statwright.web.summary import summarize
from statwright.words import fold

router = APIRouter(prefix="/c/{campaign}/characters/{character}/conditions")

_CHIPS = 40


class ConditionForm(BonusForm):
    # What is in the box. A chip that is tapped gives `label`, which wins.
    typed: Text = ""
    # Whether what is typed is meant as a new name, and not as a search.
    is_new: bool = False


def _offered(table: CampaignView, character: Character) -> dict[str, tuple[str, str]]:
    """Return the name and help of the library's conditions, and of any others in play."""
    found = {fold(each.name): (each.name, each.help) for each in character.offered(CONDITIONS)}
    for member in filter(table.may_read, map(table.member, table.encounter().ids)):
        with suppress(Refusal):
            for bonus in (each for each in table.character(member).bonuses if not each.amounts):
                found.setdefault(fold(bonus.name), (bonus.name, ""))
    return found


def matching(table: CampaignView, typed: str, character: Character | None = None) -> str:
    """Return the condition that the text finds. With none in the library, any name will do."""
    character = character or settings.blank_sheet(table).character
    names = [name for name, _ in _offered(table, character).values()]
    return best_match(typed, names, allows_new=not character.offered(CONDITIONS))


def chips(
    table: CampaignView, typed: str = "", character: Character | None = None
) -> dict[str, str]:
    """Return the help of each condition that the text finds, by its name."""
    character = character or settings.blank_sheet(table).character
    found = _offered(table, character)
    held = {fold(bonus.name) for bonus in character.bonuses}
    keys = sorted(
        (key for key in found if matches(typed, key) and key not in held), key=natural_key
    )
    return dict(found[key] for key in keys[:_CHIPS])


@router.get("")
def conditions_form(table: SeatedTable, character: str) -> Response:
    return preview_conditions(table, character, ConditionForm())


@router.post("/preview")
def preview_conditions(table: SeatedTable, character: str, form: ConditionForm) -> Response:
    member = table.own(character)
    context: dict[str, Any] = {
        "summary": summarize(table, member),
        "chips": chips(table, form.typed, table.character(member)),
        "typed": form.typed.strip(),
        "turns": ending_choices(table),
    }
    return render.page("panels/conditions.html", table, member=member, **context)


@router.post("")
def add_condition(table: SeatedTable, character: str, form: ConditionForm) -> None:
    label = form.label or form.typed
    if not (form.label or form.is_new):
        label = matching(table, label, table.character(table.own(character)))
    give_bonus(table, character, form.model_copy(update={"label": label}))
