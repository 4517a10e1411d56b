"""Campaigns and their table: dice, the log and the encounter."""

from typing import Annotated

from fastapi import Query
from pydantic import BaseModel, Field

from statwright import limits
from statwright.arithmetic import parse_whole, to_json
from statwright.campaign import amending, play
from statwright.campaign.characters import roster
from statwright.campaign.encounter import tracker
from statwright.campaign.history import undo as undoing
from statwright.campaign.rules import library, settings
from statwright.campaign.storage.records import Visibility
from statwright.campaign.view import CampaignView
from statwright.reports import results
from statwright.reports.library_listing import EntryReport, described, find_entries
from statwright.rulebook import load
from statwright.rulebook.typed_values import read_number
from statwright.web.api.bodies import (
    Figure,
    JsonFaces,
    JsonValues,
    LogEntry,
    RequestBody,
    Text,
    api_router,
)
from statwright.web.api.characters import DoReply
from statwright.web.http.access import Anyone, Gm, Seated, SeatedTable

router = api_router("/campaigns")


class CampaignReply(BaseModel):
    id: str
    name: str
    game: str


@router.get("")
def list_campaigns(visitor: Anyone) -> list[CampaignReply]:
    """List the campaigns. A player's token gives only their own."""
    with visitor.site.store.transaction() as db:
        found = settings.campaigns(db)
    return [
        CampaignReply(id=each.id, name=each.name, game=each.game)
        for each in found
        if (each.id == visitor.player.campaign if visitor.player else not each.archived)
    ]


class NewCampaign(RequestBody):
    game: Text = Field(description="A built-in game's id.")
    name: Text = ""


@router.post("")
def begin_campaign(visitor: Gm, asked: NewCampaign) -> CampaignReply:
    with visitor.store() as db:
        id = settings.begin(db, load.built_in(asked.game), asked.name)
        made = CampaignView(db, id, None).campaign
    return CampaignReply(id=made.id, name=made.name, game=made.game)


@router.get("/{campaign}/actions")
def list_actions(table: SeatedTable) -> list[results.ActionSummary]:
    """List the actions, as `statwright do FILE --json` does."""
    return [results.action_of(action) for action in table.book.actions.values()]


@router.get("/{campaign}/library")
def list_library(
    visitor: Seated,
    name: Annotated[str, Query(alias="list", description="One list, in place of all.")] = "",
    find: Annotated[str, Query(description="Words in a name or its help.")] = "",
) -> list[EntryReport]:
    """List the entries by list, and then by name. Only the GM gets templates."""
    with visitor.table() as table:
        book, ids = table.book, [library.open_list(table, name)] if name else library.lists(table)
    return [described(book, each) for id in ids for each in find_entries(book, id, find)]


class RollRequest(RequestBody):
    expression: Text
    label: Text = ""
    dice: JsonFaces = None
    secret: bool = False


class RollReply(BaseModel):
    total: Figure
    entry: LogEntry


@router.post("/{campaign}/roll")
def roll(table: SeatedTable, asked: RollRequest) -> RollReply:
    entry, rolled = play.roll(
        table, asked.expression, label=asked.label, dice=asked.dice or None, secret=asked.secret
    )
    return RollReply(total=to_json(rolled.total), entry=LogEntry.of(entry, table.player))


@router.get("/{campaign}/log")
def read_log(
    table: SeatedTable,
    after: str | None = None,
    most: Annotated[int, Query(ge=1, le=limits.LOG_ENTRIES)] = 50,
) -> list[LogEntry]:
    """List the entries after the one with the id `after`, or else the latest, oldest first."""
    entries = table.log.since(after, most) if after else table.log.latest(most)[::-1]
    return [LogEntry.of(entry, table.player) for entry in entries]


class UndoRequest(RequestBody):
    entry: Text | None = Field(
        default=None, description="By default, the last that changed anything."
    )


@router.post("/{campaign}/undo")
def undo(visitor: Seated, asked: UndoRequest | None = None) -> LogEntry:
    entry = undoing.in_steps(visitor.table, asked.entry if asked else None)
    return LogEntry.of(entry, visitor.player)


class RedoRequest(RequestBody):
    entry: Text | None = Field(default=None, description="By default, the last that was undone.")


@router.post("/{campaign}/redo")
def redo(visitor: Seated, asked: RedoRequest | None = None) -> LogEntry:
    """Make an undone entry's changes again, with the same dice. GM only."""
    entry = undoing.in_steps(visitor.table, asked.entry if asked else None, redoing=True)
    return LogEntry.of(entry, visitor.player)


class AmendRequest(RequestBody):
    inputs: JsonValues
    dice: JsonFaces = None


@router.post("/{campaign}/log/{entry}/amend")
def amend(table: SeatedTable, entry: str, asked: AmendRequest) -> DoReply:
    """Run a roll again with other inputs and the same faces. `dice` are only the new ones."""
    return DoReply.of(amending.amend(table, entry, asked.inputs, asked.dice or None), table)


class RestRequest(RequestBody):
    inputs: JsonValues = Field(default={})


@router.post("/{campaign}/rest")
def rest(table: SeatedTable, asked: RestRequest | None = None) -> LogEntry:
    """Rest the whole party, by the game's rule."""
    return LogEntry.of(play.rest(table, asked.inputs if asked else {}), table.player)


class CombatantReply(BaseModel):
    id: str
    name: str
    initiative: Figure | None


class EncounterReply(BaseModel):
    round: int = Field(description="0 before the first turn.")
    turn: str | None = Field(description="The id of the character whose turn it is.")
    order: list[CombatantReply]
    skip_down: bool = Field(description="Always false for a player, as is the next.")
    initiative_each_round: bool


def _encounter(table: CampaignView) -> EncounterReply:
    found = table.encounter()
    order = [
        CombatantReply(
            id=each.id,
            name=table.member(each.id).name,
            initiative=None if each.initiative is None else to_json(each.initiative),
        )
        for each in found.order
    ]
    return EncounterReply(
        round=found.round,
        turn=found.turn,
        order=order,
        skip_down=found.skip_down,
        initiative_each_round=found.initiative_each_round,
    )


@router.get("/{campaign}/encounter")
def show_encounter(table: SeatedTable) -> EncounterReply:
    return _encounter(table)


class TurnOptions(RequestBody):
    skip_down: bool | None = Field(default=None, description="Pass over those who are not up.")
    initiative_each_round: bool | None = None


@router.patch("/{campaign}/encounter")
def set_turn_options(table: SeatedTable, asked: TurnOptions) -> EncounterReply:
    """Set how turns pass, in this fight and later ones. GM only."""
    tracker.set_options(table, **asked.model_dump())
    return _encounter(table)


class JoinRequest(RequestBody):
    characters: list[Text] = Field(default=[], max_length=limits.COMBATANTS)
    templates: dict[Text, Figure] = Field(
        default={}, description='How many new NPCs join from each: {"Goblin": 4}.'
    )
    visibility: Visibility = Field(default="hidden", description="Of those new NPCs.")

    def counts(self) -> dict[str, int]:
        return {name: parse_whole(str(n or 0), "How many") for name, n in self.templates.items()}


@router.post("/{campaign}/encounter/combatants")
def join_encounter(table: SeatedTable, asked: JoinRequest) -> EncounterReply:
    """Add combatants, and take their initiative. Any who are in already take it again."""
    roster.join_with_copies(table, asked.characters, asked.counts(), asked.visibility)
    return _encounter(table)


class InitiativeRequest(RequestBody):
    initiative: Figure


@router.patch("/{campaign}/encounter/combatants/{character}")
def set_initiative(table: SeatedTable, character: str, asked: InitiativeRequest) -> EncounterReply:
    """Set a combatant's initiative, as from real dice."""
    tracker.set_initiative(table, character, read_number(asked.initiative, "initiative"))
    return _encounter(table)


@router.delete("/{campaign}/encounter/combatants/{character}")
def leave_encounter(table: SeatedTable, character: str) -> EncounterReply:
    tracker.leave(table, character)
    return _encounter(table)


@router.post("/{campaign}/encounter/next")
def next_turn(table: SeatedTable) -> EncounterReply:
    tracker.next_turn(table)
    return _encounter(table)


@router.delete("/{campaign}/encounter")
def end_encounter(
    table: SeatedTable,
    keep: Annotated[bool, Query(description="Keep the timed bonuses and conditions.")] = False,
) -> EncounterReply:
    tracker.end(table, [timer.key for timer in table.campaign.encounter.timers if keep])
    return _encounter(table)
