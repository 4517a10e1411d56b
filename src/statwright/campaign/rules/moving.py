"""Moving a campaign and its characters onto other rules or another library.

A character takes a private copy of each entry that it loses, and drops its copy of one that is
added. `moves` does the slow reading, and needs no lock on the store.
"""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from statwright.campaign.history.new_entry import NewEntry
from statwright.campaign.storage import documents
from statwright.campaign.storage.documents import PrivateCopy
from statwright.campaign.storage.records import Campaign, UnreadableRules, update
from statwright.campaign.storage.stored_library import EntryKey
from statwright.campaign.view import CampaignView
from statwright.engine.character import Character
from statwright.engine.creation import creation
from statwright.errors import Refusal
from statwright.sorting import natural_key
from statwright.words import fold

# By character, what it had in place of the entries that a change added.
ReplacedCopies = dict[str, list[PrivateCopy]]


class Move(NamedTuple):
    """What other rules or another library do to a stored character."""

    # Its new document, if the stored one would be out of date.
    document: str | None = None
    # The scores that the rules add.
    gained: Mapping[str, Any] = {}
    replaced: tuple[PrivateCopy, ...] = ()


def has_other_rules(campaign: Campaign, other: Campaign) -> bool:
    return (campaign.rulebook, campaign.library) != (other.rulebook, other.library)


def stored_documents(table: CampaignView) -> dict[str, str]:
    """Return every character's document by its id, or none if the rules cannot be read."""
    table.check_gm()
    try:
        _ = table.book
    except UnreadableRules:
        return {}
    query = "SELECT id, CAST(document AS TEXT), npc, name FROM characters WHERE campaign = ?"
    rows = table.db.execute(query, (table.campaign.id,))
    ordered = sorted(rows, key=lambda row: (row["npc"] != 0, natural_key(str(row["name"]))))
    return {row[0]: row[1] for row in ordered}


def readable(campaign: Campaign, stored: Iterable[str]) -> Iterator[tuple[str, Character]]:
    """Yield each of the documents that can be read, with its character."""
    for document in stored:
        with suppress(Refusal):
            yield document, documents.parse(document, campaign.book, campaign.options)


def held_keys(character: Character) -> set[EntryKey]:
    """Return the list and folded name of each row that a character has, listed or not."""
    lists = character.book.lists.items()
    return {(id, name) for id, rows in lists for name in character.rows_by_name(rows)}


def moved(character: Character, campaign: Campaign) -> Character:
    """Return the character as it would be under this campaign's rules and options."""
    try:
        return creation.adopt(replace(character, options=campaign.options), campaign.book)
    except Refusal as refusal:
        raise Refusal(f"{character.title} would not fit these rules. ", refusal) from None


def moves(
    campaign: Campaign, changed: Campaign, stored: Iterable[str], *, undoing: bool = False
) -> dict[str, Move]:
    """Return the move of each document. Refuse a character that would not fit."""
    found = dict.fromkeys(stored, Move())
    if not found:
        return found
    old, new = campaign.book.library.keys(), changed.book.library.keys()
    added, keys, has_same_rules = new - old, new ^ old, campaign.rulebook == changed.rulebook
    for document, character in readable(campaign, [] if has_same_rules and not keys else [*found]):
        used = held_keys(character) | {entry.key for entry in character.used_entries()}
        if not (has_same_rules and used.isdisjoint(keys)):
            found[document] = _move(character, moved(character, changed), added, undoing)
    return found


def _move(before: Character, after: Character, added: set[EntryKey], undoing: bool) -> Move:
    new_ids = after.fields.keys() & after.book.attributes.keys() - before.fields.keys()
    gained = {id: after.fields[id] for id in new_ids}
    if gained:
        documents.write(after)  # Refuses one that has grown too large to store.
    after = replace(after, fields={id: n for id, n in after.fields.items() if id not in new_ids})
    if undoing:
        # Undoing a new condition must not leave a copy with everyone who could have been given it.
        own = held_keys(before) | before.kept.keys()
        after = replace(after, kept={key: each for key, each in after.kept.items() if key in own})
    old, new = documents.to_document(before), documents.to_document(after)
    unlisted: list[PrivateCopy] = [
        (id, name, None) for id, name in sorted(held_keys(after) & added)
    ]
    copies = [each for each in documents.copies_in(old) if (each[0], fold(each[1])) in added]
    is_same = all(old.get(key) == new.get(key) for key in ("fields", "library"))
    return Move(None if is_same else documents.write(after), gained, (*unlisted, *copies))


def move(
    table: CampaignView,
    changed: Campaign,
    known: dict[str, Move] | None = None,
    restored: ReplacedCopies | None = None,
) -> ReplacedCopies:
    """Move the campaign and its characters, and return the copies that new entries replaced.

    `known` is an earlier result of `moves`, so that only characters changed since are read here.
    Undo and Redo pass what this function returned for the opposite change as `restored`.
    """
    stored, found, replaced = stored_documents(table), known or {}, {}
    unknown = set(stored.values()) - found.keys()
    found = found | moves(table.campaign, changed, unknown, undoing=restored is not None)
    for id, before in stored.items():
        document, gained, copies = found[before]
        if restored and id in restored:
            with suppress(Refusal):
                loaded = documents.load(document or before)
                document = json.dumps(documents.with_copies(loaded, restored[id], changed.book))
        if gained and restored is None:
            loaded = documents.load(document or before)
            document = json.dumps(loaded | {"fields": loaded["fields"] | dict(gained)})
            table.record(id, {}, {f"fields.{key}": score for key, score in gained.items()})
        if document:
            write_document(table, id, document)
        if copies:
            replaced[id] = list(copies)
    table.amend(rulebook=changed.rulebook, library=changed.library)
    return replaced


def write_document(table: CampaignView, id: str, document: str) -> None:
    """Store a document unchecked, as a part of a change to the rules or the library."""
    update(table.db, "characters", {"document": document}, campaign=table.campaign.id, id=id)


def adopt(
    table: CampaignView, changed: Campaign, known: dict[str, Move] | None = None, title: str = ""
) -> None:
    """Move the campaign onto the rules from `house_rules.with_rules`, and log it."""
    if has_other_rules(table.campaign, changed):
        replaced = move(table, changed, known)
        entry = NewEntry(title or f"The rules are now: {changed.book.name}")
        table.write(entry, replaced_copies=replaced)
