"""Changing a campaign as one person, and recording each change for the log and for Undo."""

import json
import sqlite3
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Any

from statwright.campaign.history.log import LoggedChange, LogRecord
from statwright.campaign.history.new_entry import NewEntry
from statwright.campaign.reader import CampaignReader
from statwright.campaign.storage import documents, stored_library
from statwright.campaign.storage.documents import Parts, PrivateCopy
from statwright.campaign.storage.records import STASH, Member, Player, Visibility, insert, update
from statwright.campaign.storage.store import new_id
from statwright.engine.character import Character
from statwright.engine.sheet.sheet import Sheet
from statwright.errors import Refusal
from statwright.rulebook.model import TEMPLATES
from statwright.words import fold

_PRESENT = {"archived": False, "withdrawn": False}


@dataclass
class News:
    """The updates that open pages are sent once a transaction is on the disk."""

    entries: list[LogRecord] = field(default_factory=list)
    # Characters' ids, `encounter` and `campaign`: all that changed, and all that players can tell.
    changed: set[str] = field(default_factory=set)
    noticed: set[str] = field(default_factory=set)
    # The players whose links no longer work.
    revoked: set[str] = field(default_factory=set)

    def add(self, topic: str, *, noticed: bool) -> None:
        self.changed.add(topic)
        if noticed:
            self.noticed.add(topic)


class CampaignView(CampaignReader):
    """A campaign as one person sees and changes it, for the length of one transaction."""

    def __init__(self, db: sqlite3.Connection, campaign: str, player: Player | None) -> None:
        super().__init__(db, campaign, player)
        self.news = News()
        self._changes: list[LoggedChange] = []

    def add(
        self, character: Character, player: str | None, visibility: Visibility, document: str = ""
    ) -> Member:
        """Add a character. Its `document` may be written beforehand, outside the store's lock."""
        member = Member(
            id=new_id(),
            player=player,
            visibility=visibility,
            archived=False,
            **_list_columns(character),
        )
        columns = {"campaign": self.campaign.id, "document": document or documents.write(character)}
        insert(self.db, "characters", member.columns() | columns)
        self.record(member.id, {"archived": True, "withdrawn": True}, _PRESENT)
        self.news.add(member.id, noticed=visibility != "hidden")
        return member

    def save(self, member: Member, character: Character) -> Member:
        """Store a changed `character`, with any lapsed bonuses that players still see on it.

        A bonus that has gone takes its timer with it.
        """
        if lapsed := self._lapsed(member):
            given = {fold(bonus.name): bonus for bonus in character.bonuses}
            held = {fold(bonus.name): bonus for bonus in self.stored_character(member).bonuses}
            kept = {key: bonus for key, bonus in held.items() if key in lapsed or key in given}
            character = character.with_bonuses((kept | given).values())
        labels = {fold(bonus.name) for bonus in character.bonuses}
        for timer in self.timers(member):
            if fold(timer.label) not in labels:
                self.amend(encounter=self.campaign.encounter.untimed(member.id, timer.label))
        return self.store(member, character)

    def store(self, member: Member, character: Character) -> Member:
        """Store a character exactly as given, and record what changed."""
        before = self.stored_character(member)
        if character.options != before.options:
            raise Refusal("In a campaign, options are the same for everyone. See its settings.")
        old, new = documents.parts_of(before), documents.parts_of(character)
        if json.dumps(old) == json.dumps(new):
            return member
        unseen = member.visibility == "seen" and _in_sight(before) == _in_sight(character)
        self.put(member, character, documents.write(character), old, new, unseen=unseen)
        return member.model_copy(update=_list_columns(character))

    def put(
        self,
        member: Member,
        character: Character,
        document: str,
        old: Parts,
        new: Parts,
        *,
        unseen: bool = False,
    ) -> None:
        """Store a `document` that is written already. `old` and `new` are its parts, for undo."""
        columns = _list_columns(character) | {"document": document}
        update(self.db, "characters", columns, campaign=self.campaign.id, id=member.id)
        self.record(member.id, old, new)
        self.news.add(member.id, noticed=member.visibility != "hidden" and not unseen)

    def place(self, member: Member, **columns: Any) -> Member:
        """Change a character's player or visibility, or archive it."""
        after = member.model_copy(update=columns)
        update(self.db, "characters", columns, campaign=self.campaign.id, id=member.id)
        self.record(member.id, member.columns(), after.columns())
        self.news.add(member.id, noticed={member.visibility, after.visibility} != {"hidden"})
        encounter = self.campaign.encounter
        if member.id == encounter.turn and after.visibility != member.visibility:
            # Players have seen this turn, so they are never shown the one before it again.
            self._set_columns(encounter=replace(encounter, last_seen=None))
        return after

    def amend(self, **changed: Any) -> None:
        """Change the campaign's own columns, or its library."""
        library, before = self.campaign.library, self.campaign.parts()
        self._set_columns(**changed)
        after = self.campaign.parts()
        if (new := self.campaign.library) != library:
            stored_library.write(self.db, self.campaign.id, library, new)
            removed, added = library.without(new), new.without(library)
            self.news.add("campaign", noticed=any(id != TEMPLATES for id, _ in removed | added))
            before |= stored_library.as_parts(removed)
            after |= stored_library.as_parts(added)
        # What players last saw is not, by itself, a change to undo.
        if after != before | {"last_seen": after["last_seen"]}:
            self.record(None, before, after)

    def _set_columns(self, **changed: Any) -> None:
        before, self.campaign = self.campaign, self.campaign.model_copy(update=changed)
        after = self.campaign
        if columns := after.model_dump(round_trip=True, include=set(changed)):
            update(self.db, "campaigns", columns, id=after.id)
        self.__dict__.pop("_rules", None)
        differing = {key for key in changed if getattr(before, key) != getattr(after, key)}
        if "encounter" in differing:
            old, new = (self.for_players(each.encounter) for each in (before, after))
            self.news.add("encounter", noticed=old != new)
        if "counters" in differing:
            self.news.add(STASH, noticed=before.shown_counters != after.shown_counters)
        if "prepared" in differing:
            self.news.add("encounter", noticed=False)
        if differing - {"encounter", "library", "counters", "prepared"}:
            self.news.add("campaign", noticed=True)

    def record(self, character: str | None, before: Parts, after: Parts) -> None:
        """Record the parts of a character or the campaign that differ, for the next log entry."""
        old, new = documents.differing(before, after)
        if old:
            self._changes.append(LoggedChange(character=character, before=old, after=new))

    def write(
        self,
        new: NewEntry,
        *,
        undoable: bool = True,
        secret: bool = False,
        player: str | None = None,
        replaced_copies: dict[str, list[PrivateCopy]] | None = None,
    ) -> LogRecord:
        """Add an entry to the log, with the changes that have been recorded since the last one.

        `player` is whose secret it is, where the GM writes it.
        """
        player = self.player_id or player
        undoable = undoable and not new.story.creation
        entry = LogRecord.model_construct(
            id=new_id(),
            time=datetime.now(UTC).isoformat(timespec="seconds"),
            author=self.author,
            player=player,
            story=new.story,
            public=new.public,
            secret=secret and player is not None,
            mentions=sorted(new.mentions),
            changes=self._changes if undoable and self._changes else None,
            undone=False,
            replaced_copies=replaced_copies or {},
        )
        insert(self.db, "log", entry.columns() | {"campaign": self.campaign.id})
        self._changes = []
        self.news.entries.append(entry)
        return entry


# Opens a transaction. Slow work is done between two of them, so that nobody's roll waits for it.
OpenTable = Callable[[], AbstractContextManager[CampaignView]]


def _list_columns(character: Character) -> dict[str, Any]:
    return {"name": character.name, "npc": character.npc, "draft": character.draft}


def _in_sight(character: Character) -> tuple[str, object]:
    """Return all that players get of a character whose sheet is not shown."""
    status = character.book.role(character.book.roles.status)
    return character.name, status and Sheet(character).value(status)
