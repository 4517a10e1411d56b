"""The log of play. Each entry is written twice: for the GM, and for the players."""

import json
import sqlite3
from collections.abc import Collection
from contextlib import closing
from typing import Any

from pydantic import BaseModel, Json

from statwright import limits
from statwright.campaign.storage.documents import PrivateCopy
from statwright.campaign.storage.records import NotFound, Player, Record
from statwright.campaign.storage.stored_library import is_part
from statwright.dice.rolling import Face
from statwright.engine.actions.action import RolledFaces
from statwright.rulebook.syntax.schema import BasisKind, Tone

_NO_ENTRY = "The log has no such entry. Read it again from its end."
_SHOWN = "(public IS NOT NULL AND (NOT secret OR player = :player))"
_HIDDEN = """
    SELECT named.id FROM json_each(mentions) AS asked CROSS JOIN characters AS named
    WHERE named.campaign = log.campaign AND named.id = asked.value AND visibility = 'hidden'"""
_EFFECTS = """
    SELECT 1 FROM json_tree(public, '$.lines') AS line WHERE line.key = 'about' AND line.atom != ''
"""
# The same test as `LogRecord.read_by`, so that a page of the log is always full.
_FOR_PLAYER = f"""public IS NOT NULL AND (
    {_SHOWN} AND NOT EXISTS ({_HIDDEN}) OR EXISTS ({_EFFECTS} AND line.atom NOT IN ({_HIDDEN}))
)"""
_ACTIONS_RECALLED = 12
_UNDOABLE = "changes IS NOT NULL AND NOT undone"


class Highlights(BaseModel):
    """What a page shows large, above a roll's working."""

    # The outcome, or else the total.
    result: str
    tone: Tone | None = None
    target: str = ""
    # The numbers that the action reports, such as its damage, by label.
    amounts: dict[str, str] = {}
    faces: list[Face] = []


class LogLine(BaseModel):
    text: str
    result: str = ""
    detail: bool = False
    # The character that this happened to, if the line is an effect.
    about: str | None = None
    highlights: Highlights | None = None

    def __str__(self) -> str:
        return f"{self.text} {self.result}".strip()


class Ruling(BaseModel):
    basis: BasisKind
    label: str
    reason: str


class LateInput(BaseModel):
    id: str
    label: str
    is_flag: bool


class Replay(BaseModel):
    """What it takes to run a logged action again, so that it can be amended."""

    actor: str
    action: str
    targets: list[str]
    inputs: dict[str, Any]
    faces: RolledFaces
    real_dice: bool
    # A hash of the numbers that the action took from the sheets.
    digest: str
    # The encounter's round and turn.
    turn: tuple[int, str | None]
    # The actor's player, and the late inputs that are still on offer.
    player: str | None
    late: list[LateInput]
    # Whether a later entry has taken this one's place.
    amended: bool = False


class Story(BaseModel):
    title: str
    lines: list[LogLine] = []
    rulings: list[Ruling] = []
    rolled: bool = False
    # A step of making a character, which is never undone.
    creation: bool = False
    # The id of the entry that this one undid.
    undoes: str | None = None
    # `character action` and the inputs of a roll, with which its form next opens.
    form: str | None = None
    inputs: dict[str, Any] = {}
    # Only in the GM's story, and never shown.
    replay: Replay | None = None

    def in_brief(self) -> str:
        """Return the title and its last effect, which tells one attack from another."""
        last = [str(line) for line in self.lines if line.about][-1:]
        return " · ".join([self.title, *last])

    def effects(self, hidden: Collection[str] = ()) -> "Story | None":
        """Return only the effects on visible characters, for a reader who may not see the cause."""
        lines = [line for line in self.lines if line.about and line.about not in hidden]
        return Story(title="A change", lines=lines) if lines else None


class LoggedChange(BaseModel):
    """Parts of a character, or of the campaign, before and after. A missing part is None."""

    character: str | None
    before: dict[str, Any]
    after: dict[str, Any]

    @property
    def is_to_rules(self) -> bool:
        """Whether it changes the campaign's rules or its library."""
        return "rulebook" in self.before or any(map(is_part, self.before))

    @property
    def is_amendment(self) -> bool:
        """Whether it marks an earlier entry as amended, or takes that mark off."""
        return self.character is None and "amended" in self.before


class LogRecord(Record):
    noun = "log entry"

    id: str
    time: str
    author: str
    player: str | None
    story: Json[Story]
    public: Json[Story] | None
    secret: bool
    mentions: Json[list[str]]
    changes: Json[list[LoggedChange]] | None
    undone: bool
    # From `moving.move`, if it changed the rules or the library.
    replaced_copies: Json[dict[str, list[PrivateCopy]]]

    def read_by(self, player: Player | None, hidden: Collection[str] = ()) -> "LogRecord":
        """Return the entry, cut to its effects if it is another's secret or names the `hidden`."""
        is_kept = player is not None and self.secret and self.player != player.id
        if player is None or self.public is None or not (is_kept or hidden):
            return self
        cut = {"public": self.public.effects(hidden), "secret": False, "player": None}
        return self.model_copy(update=cut | {"author": "Somebody" if is_kept else self.author})

    def shown_to(self, player: Player | None) -> Story | None:
        return self.story if player is None else self.read_by(player).public

    def is_secret_for(self, player: Player | None) -> bool:
        """Return whether this reader sees more of the entry than the rest of the table."""
        unexplained = self.public is None or self.public.title != self.story.title
        return self.secret or (player is None and unexplained)

    def may_be_undone_by(self, player: Player | None) -> bool:
        """Return whether this reader may undo the entry. A player may undo only their own edits."""
        is_own_edit = player is None or (self.player == player.id and not self.story.rolled)
        return bool(self.changes) and not self.undone and not self.is_amended and is_own_edit

    @property
    def is_amended(self) -> bool:
        return self.story.replay is not None and self.story.replay.amended

    @property
    def changes_rules(self) -> bool:
        return any(change.is_to_rules for change in self.changes or [])

    def is_whole_for(self, player: Player | None) -> bool:
        """Return whether this reader sees the entry's cause, and not just its effects."""
        shown = self.shown_to(player)
        return shown is not None and shown.title == self.story.title

    def offers_amending_to(self, player: Player | None) -> bool:
        """Return whether the log offers this reader a way to amend the entry."""
        replay = self.story.replay
        if replay is None or replay.amended or self.undone:
            return False
        is_own = player is None or (replay.player == player.id and bool(replay.late))
        return is_own and self.is_whole_for(player)


class Log:
    """A campaign's log, as far as one reader may see it. `player` is None for the GM."""

    def __init__(self, db: sqlite3.Connection, campaign: str, player: Player | None) -> None:
        self._db, self._player = db, player
        self._given = {"campaign": campaign, "player": player and player.id}

    def _select(self, where: str, order: str, most: int, **given: Any) -> list[LogRecord]:
        rows = self._db.execute(
            f"SELECT * FROM log WHERE campaign = :campaign AND {_FOR_PLAYER if self._player else 1}"
            f" AND {where} ORDER BY number {order} LIMIT :most",
            {**self._given, **given, "most": most},
        ).fetchall()
        entries = [LogRecord.read(row) for row in rows]
        if self._player is None:
            return entries
        return [entry.read_by(self._player, self.hidden_in(entry)) for entry in entries]

    def hidden_in(self, entry: LogRecord) -> set[str]:
        """Return the characters that an entry named to players, and that are now hidden."""
        rows = self._db.execute(
            "SELECT named.id FROM json_each(?) AS asked CROSS JOIN characters AS named"
            " WHERE campaign = ? AND named.id = asked.value AND visibility = 'hidden'",
            (json.dumps(entry.mentions), self._given["campaign"]),
        )
        return {id for (id,) in rows}

    def _number(self, id: str) -> int:
        """Return an entry's place, even if it is about an NPC that has since been hidden."""
        shown = f"({_SHOWN} OR EXISTS ({_EFFECTS}))" if self._player else 1
        query = f"SELECT number FROM log WHERE campaign = :campaign AND id = :id AND {shown}"
        for (number,) in self._db.execute(query, self._given | {"id": id}):
            return int(number)
        raise NotFound(_NO_ENTRY)

    def entry(self, id: str) -> LogRecord:
        for entry in self._select("id = :id", "", 1, id=id):
            return entry
        raise NotFound(_NO_ENTRY)

    def latest(self, most: int, before: str | None = None) -> list[LogRecord]:
        """Return the latest entries, newest first."""
        bound = self._number(before) if before else None
        where = "number < :bound" if before else "1"
        return self._select(where, "DESC", most, bound=bound)

    def since(self, after: str, most: int) -> list[LogRecord]:
        """Return the entries that follow one, oldest first."""
        return self._select("number > :bound", "", most, bound=self._number(after))

    def last_change(self) -> LogRecord | None:
        """Return what Undo would take back: for a player, the last change of their own."""
        own = " AND player = :player" if self._player else ""
        return next(iter(self._select(_UNDOABLE + own, "DESC", 1)), None)

    def changes_since(self, id: str) -> list[LogRecord]:
        """Return the later entries whose changes are not undone, newest first."""
        where = f"{_UNDOABLE} AND number > :bound"
        return self._select(where, "DESC", limits.LOG_LOOK_BACK, bound=self._number(id))

    def changes_to(self, parts: list[str], character: str = "", most: int = -1) -> list[LogRecord]:
        """Return the entries in force that may have changed any of these parts, newest first."""
        where = f"""{_UNDOABLE} AND instr(changes, :character)
            AND EXISTS (SELECT 1 FROM json_each(:parts) WHERE instr(changes, value))"""
        return self._select(where, "DESC", most, character=character, parts=json.dumps(parts))

    def ever_shown(self) -> set[str]:
        """Return the ids of the characters that the log has named to players."""
        query = "SELECT DISTINCT value FROM log, json_each(mentions) WHERE campaign = :campaign"
        return {id for (id,) in self._db.execute(f"{query} AND public IS NOT NULL", self._given)}

    def last_inputs(self, character: str, action: str) -> dict[str, Any]:
        """Return the inputs with which the reader last rolled this action for this character."""
        found = self._own_recent(f'"form":"{character} {action}"', 1)
        return found[0].story.inputs if found else {}

    def last_targets(self, character: str) -> list[str]:
        """Return the ids of those at whom the reader lately aimed this character, newest first."""
        found = self._own_recent(f'"replay":{{"actor":"{character}"', _ACTIONS_RECALLED)
        return [id for each in found if each.story.replay for id in each.story.replay.targets]

    def _own_recent(self, text: str, most: int) -> list[LogRecord]:
        """Return the reader's recent entries whose stored story holds this text, newest first."""
        where = """player IS :player AND instr(story, :text) AND number >= coalesce((
            SELECT number FROM log WHERE campaign = :campaign
            ORDER BY number DESC LIMIT 1 OFFSET :depth
        ), 0)"""
        return self._select(where, "DESC", most, text=text, depth=limits.LOG_LOOK_BACK)

    def last_undone(self) -> LogRecord | None:
        """Return what Redo would bring back: the last one undone, if no change has followed."""
        rows = self._db.execute(
            "SELECT changes IS NOT NULL,"
            " iif(json_valid(story), json_extract(story, '$.undoes'), NULL)"
            " FROM log WHERE campaign = ? ORDER BY number DESC LIMIT ?",
            (self._given["campaign"], limits.LOG_LOOK_BACK),
        )
        with closing(rows):
            for is_change, undid in rows:
                if is_change:
                    break
                if undid and (entry := self.entry(undid)).undone:
                    return entry
        return None
