"""A draft's recent edits, for the builder's Undo. They are too many for the log."""

import json
import sqlite3
from itertools import takewhile
from typing import Any, NamedTuple

from statwright import limits
from statwright.campaign.storage import documents
from statwright.campaign.storage.records import Member, insert
from statwright.campaign.view import CampaignView
from statwright.engine.character import Character

_OF_DRAFT = "FROM draft_edits WHERE campaign = ? AND character = ?"


class DraftEdit(NamedTuple):
    number: int
    title: str
    # The parts of the character to put back, as `documents.with_parts` takes them.
    earlier: dict[str, Any]


def record(
    table: CampaignView, member: Member, title: str, before: Character, after: Character
) -> None:
    """Store an edit under `title`, and delete the oldest edits past the limit."""
    old, new = documents.differing(documents.parts_of(before), documents.parts_of(after))
    parts = {key: (old[key], new[key]) for key in old}
    if not parts:
        return
    whose = {"campaign": table.campaign.id, "character": member.id, "player": table.player_id}
    insert(table.db, "draft_edits", whose | {"title": title, "parts": json.dumps(parts)})
    oldest = f"SELECT number {_OF_DRAFT} ORDER BY number DESC LIMIT -1 OFFSET ?"
    given = table.campaign.id, member.id, limits.DRAFT_EDITS
    table.db.execute(f"DELETE FROM draft_edits WHERE number IN ({oldest})", given)


def last(table: CampaignView, member: Member) -> DraftEdit | None:
    """Return the reader's latest edit that has not been wholly overwritten.

    What a roll or another person has changed since is not put back.
    """
    now = documents.parts_of(table.character(member))
    for number, title, parts in _own_edits(table, member):
        if earlier := {k: old for k, (old, new) in json.loads(parts).items() if now.get(k) == new}:
            return DraftEdit(number, title, earlier)
    return None


def before_run(table: CampaignView, member: Member, title: str) -> dict[str, Any]:
    """Return the parts as they were before the reader's latest run of edits with this title."""
    run = takewhile(lambda row: row["title"] == title, _own_edits(table, member))
    return {key: old for row in run for key, (old, _) in json.loads(row["parts"]).items()}


def _own_edits(table: CampaignView, member: Member) -> list[sqlite3.Row]:
    query = f"SELECT number, title, parts {_OF_DRAFT} AND player IS ? ORDER BY number DESC"
    return table.db.execute(query, (table.campaign.id, member.id, table.player_id)).fetchall()


def forget_from(table: CampaignView, member: Member, edit: DraftEdit) -> None:
    """Delete one of the reader's edits, and those that they made after it."""
    query = f"DELETE {_OF_DRAFT} AND player IS ? AND number >= ?"
    table.db.execute(query, (table.campaign.id, member.id, table.player_id, edit.number))


def clear(table: CampaignView, member: Member) -> None:
    table.db.execute(f"DELETE {_OF_DRAFT}", (table.campaign.id, member.id))
