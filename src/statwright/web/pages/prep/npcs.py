"""The Prepare page, which rolls batches of NPCs and holds them until the GM adds them."""

import json
from itertools import islice

from fastapi import APIRouter, Response
from pydantic import Field

from statwright import limits
from statwright.arithmetic import parse_whole
from statwright.campaign import play
from statwright.campaign.characters import roster
from statwright.campaign.encounter import tracker
from statwright.campaign.view import CampaignView
from statwright.dice.sources import Source
from statwright.engine.actions.attempt import find_action
from statwright.engine.character import Character
from statwright.engine.edit.assignments import assignments
from statwright.engine.sheet.sheet import Sheet
from statwright.errors import Missing, Refusal
from statwright.files import character_file
from statwright.prep.npcs import npcs
from statwright.prep.stat_blocks import less_grants
from statwright.prep.templates import find_template, read_range
from statwright.reports.library_listing import find_entries
from statwright.rulebook.model import TEMPLATES
from statwright.web import render
from statwright.web.api.bodies import Text
from statwright.web.forms.boxes import BoxesForm, BoxesView
from statwright.web.forms.fields import filled
from statwright.web.http.access import Gm, GmTable

router = APIRouter(prefix="/c/{campaign}/prepare")


class NpcForm(BoxesForm):
    count: Text | int = 12
    name: Text = ""
    template: Text = ""
    # The NPCs on the page, and those of them that are ticked.
    shown: list[str] = Field(default=[], max_length=limits.NPCS_ON_A_PAGE)
    kept: list[str] = Field(default=[], max_length=limits.NPCS_ON_A_PAGE)
    fight: bool = False

    def how_many(self, source: Source) -> int:
        text, what = str(self.count), "How many"
        span = read_range(text, what) or [parse_whole(text, what)]
        if span[0] < 1 or span[-1] > limits.NPCS_ON_A_PAGE:
            raise Refusal(f"{what} must be from 1 to {limits.NPCS_ON_A_PAGE}.")
        return source.chance.choice(span)


def _read(table: CampaignView, documents: list[str]) -> list[Character]:
    return [character_file.loads(each, "An NPC on the page", table.book) for each in documents]


def _candidates(characters: list[Character]) -> list[tuple[Sheet, str]]:
    """Return each character's sheet, and its file for the page to send back."""
    return [
        (Sheet(each), json.dumps(character_file.to_document(each, with_rulebook=False)))
        for each in characters
    ]


def _is_unarmed(npc: Character) -> bool:
    """Return whether the game's attack needs something that the NPC lacks."""
    try:
        if attack := npc.book.roles.attack:
            play.check_against_blanks(npc, find_action(npc.book, attack), (), [npc.name])
    except Refusal as refusal:
        return isinstance(refusal, Missing)
    return False


@router.get("")
def show(visitor: Gm) -> Response:
    return preview(visitor, NpcForm())


@router.post("/preview")
def preview(visitor: Gm, form: NpcForm) -> Response:
    with visitor.table() as table:
        templates = [each.name for each in find_entries(table.book, TEMPLATES)]
    view = BoxesView(table.book, form)
    return render.page("prepare.html", table, form=form, view=view, templates=templates)


@router.post("/npcs")
def make(visitor: Gm, form: NpcForm) -> Response:
    with visitor.table() as table:
        kept = _read(table, form.kept)
        taken = [each.name for each in kept] + roster.names_taken(table)
    template = find_template(table.book, form.template).written if form.template else {}
    stated = less_grants(table.book, form.assignments(table.book), template=template)
    given = [*table.campaign.given_options, *stated]
    given += assignments(filled({"name": form.name.strip()}))
    source = Source()
    count = form.how_many(source)
    made = npcs(table.book, count, given, source, taken=taken, template=form.template or None)
    everyone = _candidates([*kept, *islice(made, max(0, count - len(kept)))])
    context = {"candidates": everyone, "kept": len(kept), "members": []}
    are_unarmed = _is_unarmed(everyone[-1][0].character)
    return render.page("panels/npcs.html", table, are_unarmed=are_unarmed, **context)


@router.post("/keep")
def keep(table: GmTable, form: NpcForm) -> Response:
    if not form.kept:
        raise Refusal("None is kept. Tick the ones that you want.")
    members = roster.bring_in(table, _read(table, form.kept), "New NPCs")
    if form.fight:
        tracker.join(table, [member.id for member in members])
    rest = _candidates(_read(table, [each for each in form.shown if each not in form.kept]))
    context = {"candidates": rest, "kept": 0, "members": members, "replaced": 0}
    return render.page("panels/npcs.html", table, **context)
