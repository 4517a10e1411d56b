"""Change the game: a form for each part of the rules, and kits to add.

A form gives a new rulebook text, which goes through the editor's Check and Adopt.
"""

import json
from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from itertools import islice
from typing import Annotated, Any

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, Json

from statwright import limits
from statwright.authoring import faults, trial
from statwright.authoring.boxes import text_in
from statwright.authoring.change import Change, kit_offers
from statwright.authoring.kinds import kind_of, kinds
from statwright.authoring.labels import label_of
from statwright.authoring.rules_text import RulesText
from statwright.campaign.rules import house_rules, moving
from statwright.campaign.storage.records import STASH, Campaign
from statwright.campaign.view import CampaignView
from statwright.engine.character import Character
from statwright.engine.explain.difference import differences
from statwright.engine.sheet.sheet import Sheet
from statwright.errors import Refusal
from statwright.rulebook.syntax.faults import BrokenRulebook
from statwright.web import render
from statwright.web.api.bodies import Text
from statwright.web.http.access import Gm
from statwright.web.pages.authoring.make_game import FormAnswers, Questions
from statwright.web.workbench.editor import adopt_checked
from statwright.web.workbench.review import review

router = APIRouter(prefix="/c/{campaign}/change")


class ChangeForm(Questions):
    # The id of the part, or of the kit. It is empty for a new part.
    part: Text = ""
    # What the form first showed.
    was: Json[FormAnswers] | None = None
    # Who to try it on.
    character: Text = ""
    # The fingerprint of what Check saw.
    checked: Text = ""


class Asked(BaseModel):
    remove: bool = False
    # The places of the worked examples to take out with it.
    examples: list[int] = []


AskedInQuery = Annotated[Asked, Query(default_factory=Asked)]


def _change(campaign: Campaign, stored: Collection[str], kind: str, form: ChangeForm) -> Change:
    """Return the change. A new box takes what sheets kept of a removed one, if that fits it."""
    avoided: list[str] = []

    def fresh() -> Change:
        rules = RulesText(campaign.book, campaign.rulebook)
        return Change(rules, kind, form.part, form.was, form.values, avoided)

    while (change := fresh()).part and change.part.is_new:
        id = change.part.new_id(text_in(form.values, "label"))
        documents = (each for each in stored if json.dumps(id) in each or f'"{id}"' in each)
        holders = [each for _, each in moving.readable(campaign, documents) if id in each.strays()]
        if not (holders and _would_not_fit(campaign, fresh(), holders)):
            break
        avoided.append(id)
    return change


def _stored_for(table: CampaignView, form: ChangeForm) -> Collection[str]:
    """Return the characters' documents for `_change`, which reads them only for a new part."""
    return () if form.part else moving.stored_documents(table).values()


def _would_not_fit(campaign: Campaign, change: Change, characters: list[Character]) -> bool:
    try:
        changed = house_rules.with_rules(campaign, change.text(), keep_entries=True)
    except Refusal:
        # The form has a mistake of its own, which is found again and shown.
        return False
    try:
        for each in characters:
            moving.moved(each, changed)
    except Refusal:
        return True
    return False


@router.get("")
def show(visitor: Gm) -> Response:
    with visitor.table() as table:
        rules = RulesText(table.book, table.campaign.rulebook)
        last = next((e for e in table.log.changes_to(['"rulebook":']) if e.changes_rules), None)
    parts = defaultdict(list)
    for section in dict.fromkeys(each.section for each in kinds().values()):
        for id, part in rules.data.get(section, {}).items():
            if kind := kind_of(section, part):
                parts[kind.heading].append((kind.id, id, label_of(id, part)))
    shown = {"kinds": kinds().values(), "parts": parts, "offers": kit_offers(rules), "last": last}
    return render.page("authoring/change.html", table, **shown)


@router.get("/{kind}")
def open_form(visitor: Gm, kind: str, id: Text = "") -> Response:
    return preview(visitor, kind, ChangeForm(part=id))


@router.post("/{kind}/preview")
def preview(visitor: Gm, kind: str, form: ChangeForm) -> Response:
    with visitor.table() as table:
        characters, stored = _characters(table), _stored_for(table, form)
        chosen = form.character if form.character in characters else next(iter(characters), "")
        character = None
        with suppress(Refusal):
            character = table.read(chosen) if chosen else None
    change = _change(table.campaign, stored, kind, form)
    shown: dict[str, Any] = {"results": [], "mistakes": []}
    try:
        if not change.is_blank:
            shown["results"] = _tried(table.campaign, change, character)
    except BrokenRulebook as broken:
        shown["mistakes"] = faults.in_words(change.rules.data, broken.faults, change.removed_rows)
    except Refusal as refusal:
        shown["mistakes"] = [refusal]
    shown |= {"form": form, "change": change, "characters": characters, "chosen": chosen}
    return render.page("authoring/form.html", table, **shown)


def _characters(table: CampaignView) -> dict[str, str]:
    """Return the names of the first few characters by id, with heroes first."""
    query = (
        "SELECT id, name FROM characters WHERE campaign = ? AND NOT archived AND id != ?"
        " ORDER BY npc, draft, rowid LIMIT ?"
    )
    rows = table.db.execute(query, (table.campaign.id, STASH, limits.NAMES_SUGGESTED))
    return {id: name or "Unnamed" for id, name in rows}


def _tried(campaign: Campaign, change: Change, character: Character | None) -> list[str]:
    """Return what the change gives on a character, or else on a sample hero."""
    changed = house_rules.with_rules(campaign, change.text(), keep_entries=True)
    after = moving.moved(character, changed) if character else trial.sample_character(changed.book)
    if change.part:
        return trial.results(after, change.part.kind.section, change.id)
    found = differences(Sheet(character), Sheet(after)) if character else []
    numbers = (each for each in found if each.slot and not each.slot.term.rows)
    return [", ".join(f"{each.label} {each.new}" for each in islice(numbers, 8))]


@router.post("/{kind}/check")
def check(visitor: Gm, kind: str, form: ChangeForm, asked: AskedInQuery) -> Response:
    with visitor.table() as table:
        stored = list(moving.stored_documents(table).values())
    change = _change(table.campaign, stored, kind, form)
    text = change.text(remove=asked.remove, examples=asked.examples)
    answer = visitor.run(review, table.campaign, text, "", stored, False)
    examples = [n for n in map(faults.example_of, answer.faults) if n is not None]
    only_examples = len(examples) == len(answer.faults)
    removed = "" if only_examples else change.title if asked.remove else change.removed_rows
    return render.page(
        "authoring/checked.html",
        table,
        answer=answer,
        change=change,
        asked=asked,
        is_same=text == (table.campaign.rulebook or ""),
        mistakes=faults.in_words(change.rules.data, answer.faults, removed),
        examples=sorted(set(examples)) if only_examples and not asked.examples else [],
    )


@router.post("/{kind}/adopt")
def adopt(visitor: Gm, kind: str, form: ChangeForm, asked: AskedInQuery) -> dict[str, str]:
    with visitor.table() as table:
        stored = _stored_for(table, form)
    change = _change(table.campaign, stored, kind, form)
    text = change.text(remove=asked.remove, examples=asked.examples)
    title = f"The rules change: {change.summary(removed=asked.remove)}"
    adopt_checked(visitor, text, form.checked, replace_entries=False, title=title)
    return {"say": f"{title}."}
