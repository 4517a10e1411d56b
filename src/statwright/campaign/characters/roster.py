"""Adding characters to a campaign, assigning them to players, showing and archiving them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from statwright import limits
from statwright.campaign import players
from statwright.campaign.characters import numbering, permissions
from statwright.campaign.encounter import tracker
from statwright.campaign.history.log import LogLine
from statwright.campaign.history.new_entry import NewEntry
from statwright.campaign.storage.records import Member, Visibility
from statwright.campaign.view import CampaignView
from statwright.dice.sources import Source
from statwright.engine.character import Character
from statwright.engine.creation import creation
from statwright.engine.edit.assignments import Given, assignments
from statwright.errors import Refusal
from statwright.prep.npcs import npcs

_NAMED = 30
_SHOWN = {"hidden": "is hidden", "seen": "is in sight", "open": "has its sheet shown"}


def seat(table: CampaignView, character: Character, *, hidden: bool = False) -> Member:
    """Add a character, owned by the player who adds it. An NPC starts hidden."""
    return table.add(character, table.player_id, "hidden" if hidden or character.npc else "open")


def bring_in(
    table: CampaignView, characters: Sequence[Character], how: str, *, hidden: bool = False
) -> list[Member]:
    """Add characters under the campaign's rules. `how` is the log's title, such as `Uploaded`."""
    table.check_room(len(characters))
    members = []
    for character in characters:
        adopted = creation.adopt(replace(character, options=table.campaign.options), table.book)
        permissions.check_upload(table, adopted)
        members.append(seat(table, adopted, hidden=hidden))
    announce(table, members, how)
    return members


def names_taken(table: CampaignView) -> list[str]:
    """Return every character's name. An archived copy keeps its number, as it may come back."""
    return [member.name for member in (*table.members(), *table.members(archived=True))]


def copies(
    table: CampaignView, template: str, count: int, given: Given, source: Source
) -> list[Character]:
    """Return NPCs from a template, numbered on from those here. They are not yet brought in."""
    table.check_gm()
    values, taken = [*table.campaign.given_options, *assignments(given)], names_taken(table)
    return list(npcs(table.book, count, values, source, taken=taken, template=template))


def add_copies(
    table: CampaignView, counts: Mapping[str, int], visibility: Visibility
) -> list[Member]:
    """Add so many new NPCs from each template, for an encounter."""
    table.check_gm()
    tracker.check_size(sum(map(abs, counts.values())))
    members: list[Member] = []
    for template, count in filter(lambda each: each[1], counts.items()):
        table.check_room(count)
        made = copies(table, template, count, (), Source())
        members += [table.add(each, None, visibility) for each in made]
    return members


def join_with_copies(
    table: CampaignView, ids: Sequence[str], counts: Mapping[str, int], visibility: Visibility
) -> None:
    """Put characters in the encounter, with so many new NPCs from each template, as one change."""
    members = add_copies(table, counts, visibility)
    notes = [] if visibility == "hidden" else numbering.close_gaps(table, members)
    tracker.join(table, [*ids, *(member.id for member in members)], notes)


def announce(table: CampaignView, members: Sequence[Member], how: str) -> None:
    """Log one entry that names these characters."""
    entry = NewEntry(how, gm_only=all(member.visibility == "hidden" for member in members))
    for member in members[:_NAMED]:
        line = LogLine(text=member.title)
        entry.say(line, member, otherwise=line)
    if len(members) > _NAMED:
        entry.tell_gm(f"and {len(members) - _NAMED:,} more", detail=False)
    table.write(entry)


def copy(table: CampaignView, id: str) -> Member:
    table.check_gm()
    character = table.untimed(table.member(id))
    name = f"{character.title[: limits.NAME_LENGTH - 7]} (copy)"
    hidden = table.member(id).visibility != "open"
    return bring_in(table, [replace(character, name=name)], "Copied", hidden=hidden)[0]


def archive(table: CampaignView, id: str, archived: bool) -> None:
    member = table.own(id)
    if archived == member.archived:
        return
    if member.draft or id in table.campaign.encounter.ids:
        # Else a player could drop a draft to roll afresh, or slip out of a fight.
        table.check_gm()
    entry = NewEntry(f"{member.title} is {'archived' if archived else 'restored'}", member)
    if archived and id in table.campaign.encounter.ids:
        tracker.take_out(table, id, entry)
    table.place(member, archived=archived)
    table.write(entry)


def assign(table: CampaignView, id: str, player: str | None) -> None:
    table.check_gm()
    member = table.member(id)
    if player is None:
        _place(table, member, "is played by the GM", player=None)
    else:
        name = players.find(table, player).name
        _place(table, member, f"is played by {name}", player=player, visibility="open")


def show(table: CampaignView, id: str, visibility: Visibility) -> None:
    table.check_gm()
    member = table.member(id)
    if member.player and visibility != "open":
        raise Refusal(f"{member.title} has a player, who must see it. Take it back first.")
    if visibility != member.visibility:
        _place(table, member, _SHOWN[visibility], visibility=visibility)


def _place(table: CampaignView, member: Member, said: str, **columns: str | None) -> None:
    """Change who plays or sees a character. The log gets its name, followed by `said`."""
    is_revealed = member.visibility == "hidden" != columns.get("visibility", "hidden")
    notes = numbering.close_gaps(table, [member]) if is_revealed else []
    member = table.place(table.member(member.id), **columns)
    entry = NewEntry(f"{member.title} {said}", member)
    entry.tell_gm(*notes)
    table.write(entry)
