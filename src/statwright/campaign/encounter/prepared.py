"""Encounters that the GM prepares ahead: a name for some NPCs. Players never get them."""

from collections.abc import Mapping, Sequence

from statwright.campaign.characters import roster
from statwright.campaign.encounter import tracker
from statwright.campaign.history.new_entry import NewEntry
from statwright.campaign.storage.records import Member
from statwright.campaign.view import CampaignView
from statwright.errors import Refusal
from statwright.words import clean_name, fold, quote


def encounters(table: CampaignView) -> dict[str, list[Member]]:
    """Return each encounter's NPCs that are in play. One that has none left is left out."""
    table.check_gm()
    saved = table.campaign.prepared
    present = {each.id: each for each in table.members()} if saved else {}
    found = {name: [present[id] for id in ids if id in present] for name, ids in saved.items()}
    return {name: members for name, members in found.items() if members}


def save(table: CampaignView, name: str, ids: Sequence[str], counts: Mapping[str, int]) -> None:
    """Save the NPCs among `ids` under a name, with so many new hidden ones from each template."""
    if not name.strip():
        raise Refusal("Give the encounter a name.")
    name = clean_name(name, "The encounter's name")
    if fold(name) in map(fold, encounters(table)):
        raise Refusal(f"An encounter is called {quote(name)} already. Use another name.")
    npcs = [each for each in map(table.member, dict.fromkeys(ids)) if each.npc]
    npcs += roster.add_copies(table, counts, "hidden")
    if not npcs:
        raise Refusal("No NPC is chosen. The party joins when the encounter starts.")
    tracker.check_size(len(npcs))
    table.amend(prepared=table.campaign.prepared | {name: [each.id for each in npcs]})
    table.write(NewEntry(f"{name} is prepared", gm_only=True))


def start(table: CampaignView, name: str) -> None:
    """Bring in an encounter's NPCs and the party. Those who are in already keep their places."""
    npcs = encounters(table).get(name)
    if npcs is None:
        raise Refusal("There is no such prepared encounter. Choose one from the list.")
    fighting = table.campaign.encounter.ids
    joining = [m.id for m in (*table.party(), *npcs) if not m.draft and m.id not in fighting]
    if not joining:
        raise Refusal(f"{name} has started already.")
    tracker.join(table, list(dict.fromkeys(joining)), [name])


def remove(table: CampaignView, name: str) -> None:
    """Take an encounter off the list. Its NPCs stay in the campaign."""
    table.check_gm()
    table.amend(prepared={key: ids for key, ids in table.campaign.prepared.items() if key != name})
