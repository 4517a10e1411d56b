"""Characters: making, reading, editing and rolling for them."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import Query
from pydantic import BaseModel, Field

from statwright import limits
from statwright.analysis.odds import odds as exact
from statwright.analysis.odds.rarity import explain as explain_value
from statwright.campaign import play
from statwright.campaign.characters import giving, roster, sheets
from statwright.campaign.encounter import timers
from statwright.campaign.storage.records import STASH, Member, Visibility
from statwright.campaign.view import CampaignView
from statwright.engine.checks.problems import Problem
from statwright.engine.edit.assignments import Assignment, assignments
from statwright.engine.sheet.sheet import Sheet
from statwright.reports import results
from statwright.web.api.bodies import JsonFaces, JsonValues, LogEntry, RequestBody, Text, api_router
from statwright.web.forms import number_box
from statwright.web.forms.merging import merge_text
from statwright.web.http.access import Seated, SeatedTable
from statwright.words import clean_text

router = api_router("/campaigns/{campaign}/characters")

# Room for a row's name between two ids. An address cannot hold a long text.
InQuery = Annotated[str, Query(max_length=3 * limits.NAME_LENGTH)]


@dataclass(frozen=True)
class CharacterSummary:
    id: str
    name: str
    npc: bool
    draft: bool
    visibility: Annotated[
        Visibility, Field(description="Players get nothing, its name, or its sheet.")
    ]
    yours: Annotated[bool, Field(description="Whether the token's holder may change it.")]


@dataclass(frozen=True)
class CharacterSheet(CharacterSummary, results.SheetReport):
    """All that `statwright show --json` prints, with the character's place in the campaign."""

    notes: Annotated[str, Field(description="Empty unless it is yours.")]


def _listed(table: CampaignView, member: Member) -> CharacterSummary:
    yours = table.may_change(member)
    return CharacterSummary(
        member.id, member.name, member.npc, member.draft, member.visibility, yours
    )


def _sheet(table: CampaignView, id: str, remarks: Iterable[Problem] = ()) -> CharacterSheet:
    member = giving.THE_STASH if id == STASH else table.member(id)
    character = giving.contents(table) if member.is_stash else table.read(id)
    listed, report = _listed(table, member), results.sheet_of(Sheet(character), remarks)
    return CharacterSheet(**vars(listed) | vars(report), notes=character.notes)


@router.get("")
def list_characters(table: SeatedTable) -> list[CharacterSummary]:
    """List player characters and then NPCs, by name. Archived ones are left out."""
    return [_listed(table, member) for member in table.members()]


class NewCharacter(RequestBody):
    name: Text = ""
    npc: bool = False
    random: bool = Field(default=False, description="Fill what is not given with a random build.")
    values: JsonValues = Field(default={})
    dice: JsonFaces = None
    template: Text | None = Field(
        default=None, description="Makes an NPC from it. With no name, it is numbered."
    )


@router.post("")
def begin_character(table: SeatedTable, asked: NewCharacter) -> CharacterSheet:
    """Add a character. A hero begins as a draft. An NPC is finished, and hidden from players."""
    member = sheets.begin(
        table,
        asked.name,
        npc=asked.npc,
        random=asked.random,
        dice=asked.dice or None,
        given=asked.values,
        template=asked.template,
    )
    return _sheet(table, member.id)


@router.get("/{character}")
def show_character(table: SeatedTable, character: str) -> CharacterSheet:
    return _sheet(table, character)


class Edit(RequestBody):
    values: JsonValues = Field(default={})
    add: JsonValues = Field(
        default={}, description="Amounts to add to numbers, or items to add to lists."
    )
    remove: list[Text] = Field(
        default=[], max_length=limits.ROWS, description="Such as 'skills.stealth'."
    )
    override: bool = False
    notes_based_on: Text | None = Field(
        default=None,
        description="The notes that `values.notes` is an edit of. Changes made since are kept.",
    )
    typed: dict[Text, Text] = Field(
        default={}, max_length=limits.ROWS, description="A number box's text: +20, -35 or 140-35."
    )
    typed_over: Text = Field(default="", description="What that box showed before the typing.")
    reason: Text = Field(default="", description="For the log and the character's history.")


@router.patch("/{character}")
def edit_character(table: SeatedTable, character: str, asked: Edit) -> CharacterSheet:
    """Edit a character. Send only what changes, so that two people's edits are both kept."""
    added = [Assignment(id, "+=", amount) for id, _, amount in assignments(asked.add)]
    if character == STASH:
        added += assignments(asked.typed)
        given = [*assignments(asked.values), *added]
        giving.edit_stash(table, given, asked.remove, asked.reason)
        return _sheet(table, character)
    for id, text in asked.typed.items():
        held = table.character(sheets.editable(table, character))
        added.append(number_box.read(held, id, text, asked.typed_over))
    values, notes = dict(asked.values), asked.values.get("notes")
    if asked.notes_based_on is not None and isinstance(notes, str):
        now = table.character(sheets.editable(table, character)).notes
        based_on, notes = (clean_text(each, "notes") for each in (asked.notes_based_on, notes))
        values["notes"] = merge_text(based_on, notes, now)
    given = [*assignments(values), *added]
    sheets.edit(table, character, given, asked.remove, override=asked.override, reason=asked.reason)
    return _sheet(table, character)


class GiveRequest(RequestBody):
    to: Text = Field(description="A character's id, or `party` for the stash.")
    values: JsonValues = Field(description='How many of each: {"gear.Potion": 2, "money": 30}.')
    reason: Text = ""


@router.post("/{character}/give")
def give(table: SeatedTable, character: str, asked: GiveRequest) -> CharacterSheet:
    """Move gear and money, and return the giver's sheet. The giver may be `party`, the stash."""
    giving.give(table, character, asked.to, asked.values, asked.reason)
    return _sheet(table, character)


class FinishRequest(RequestBody):
    override: bool = False


@router.post("/{character}/finish")
def finish_character(
    table: SeatedTable, character: str, asked: FinishRequest | None = None
) -> CharacterSheet:
    warnings = sheets.finish(table, character, override=bool(asked and asked.override))
    return _sheet(table, character, warnings)


class VisibilityRequest(RequestBody):
    visibility: Visibility


@router.put("/{character}/visibility")
def set_visibility(
    table: SeatedTable, character: str, asked: VisibilityRequest
) -> CharacterSummary:
    """Set what players see of a character. GM only."""
    roster.show(table, character, asked.visibility)
    return _listed(table, table.member(character))


class NewBonus(RequestBody):
    label: Text
    amounts: JsonValues
    rounds: int | None = Field(
        default=None, description="It runs out after so many rounds of a fight."
    )
    until: timers.Until | None = Field(
        default=None,
        description="It ends on this combatant's turn: its next, or the one `rounds` rounds on.",
    )


@router.post("/{character}/bonuses")
def add_bonus(table: SeatedTable, character: str, asked: NewBonus) -> CharacterSheet:
    """Add a bonus, replacing any with the same label. With empty `amounts` it is a condition."""
    sheets.add_bonus(table, character, asked.label, asked.amounts, asked.rounds, asked.until)
    return _sheet(table, character)


@router.delete("/{character}/bonuses")
def remove_bonus(table: SeatedTable, character: str, label: InQuery) -> CharacterSheet:
    sheets.remove_bonus(table, character, label)
    return _sheet(table, character)


@router.get("/{character}/explain")
def explain(table: SeatedTable, character: str, id: InQuery) -> results.ExplanationReport:
    return results.explanation_of(explain_value(Sheet(table.read(character)), id))


class ActionRequest(RequestBody):
    action: Text
    inputs: JsonValues = Field(default={})
    targets: list[Text] = Field(default=[], max_length=limits.TARGETS, description="Their ids.")


class DoRequest(ActionRequest):
    dice: JsonFaces = None
    secret: bool = False


class DoReply(BaseModel):
    outcome: str | None = Field(description="Against several targets, each one's, with commas.")
    values: dict[str, Any] = Field(description="Empty where a target's numbers are not shown.")
    entry: LogEntry

    @classmethod
    def of(cls, done: play.LoggedAction, table: CampaignView) -> "DoReply":
        values = results.values(done.result.values) if done.result else {}
        return cls(outcome=done.outcome, values=values, entry=LogEntry.of(done.entry, table.player))


@router.post("/{character}/do")
def do(table: SeatedTable, character: str, asked: DoRequest) -> DoReply:
    """Roll an action, make its changes and log it."""
    question = table, character, asked.action, asked.inputs, asked.targets
    done = play.do(*question, dice=asked.dice or None, secret=asked.secret)
    return DoReply.of(done, table)


@router.post("/{character}/odds")
def odds(visitor: Seated, character: str, asked: ActionRequest) -> results.OddsReport:
    """Return an action's odds, unless a target's numbers are not shown."""
    with visitor.table() as table:
        actor, *targets = map(table.read, (character, *asked.targets))
    return results.odds_of(exact.odds(actor, asked.action, asked.inputs, targets))
