"""What one person may see of a campaign, for the length of one transaction."""

import json
import sqlite3
from dataclasses import replace
from functools import cached_property

from statwright import limits
from statwright.campaign.encounter.encounter import Encounter
from statwright.campaign.history.log import Log
from statwright.campaign.storage import documents, stored_library
from statwright.campaign.storage.records import (
    STASH,
    Campaign,
    Forbidden,
    Member,
    NotFound,
    Player,
    UnreadableRules,
)
from statwright.engine.actions.scheduler import Timer
from statwright.engine.character import Character
from statwright.errors import PastLimit, Refusal
from statwright.rulebook.model import TEMPLATES, Rulebook
from statwright.sorting import matches, natural_key
from statwright.words import fold

_MEMBERS = f"SELECT {', '.join(Member.model_fields)} FROM characters WHERE campaign = ?"


class CampaignReader:
    """A campaign as one person sees it. `player` is None for the GM."""

    def __init__(self, db: sqlite3.Connection, campaign: str, player: Player | None) -> None:
        row = db.execute("SELECT * FROM campaigns WHERE id = ?", (campaign,)).fetchone()
        if row is None or (player and player.campaign != campaign):
            raise NotFound("There is no such campaign. Open your link again.")
        self.db, self.player, self.is_gm = db, player, player is None
        self.player_id = player.id if player else None
        self.campaign = Campaign.read({**row, "library": stored_library.read(db, campaign)})
        self.log = Log(db, campaign, player)
        self._visible = "" if self.is_gm else " AND visibility != 'hidden'"
        self._present = f"{_MEMBERS}{self._visible} AND NOT withdrawn AND id != '{STASH}'"

    @cached_property
    def _rules(self) -> Rulebook | Refusal:
        """The rules or their refusal, kept so that a page does not load them for each character."""
        try:
            return self.campaign.book
        except Refusal as refusal:
            return refusal

    @property
    def book(self) -> Rulebook:
        if isinstance(self._rules, Rulebook):
            return self._rules
        cause = "This campaign's rules cannot be read. Nothing is lost."
        if self.player:
            raise UnreadableRules(f"{cause} Ask the GM to fix them.", None)
        raise UnreadableRules(f"{cause}\n{self._rules}", self.campaign.rulebook or "")

    @property
    def sees_entries(self) -> bool:
        """Whether the library has any entries that this reader may see."""
        ids = [*self.book.lists, *[TEMPLATES] * self.is_gm]
        return any(self.book.entries(id) for id in ids)

    @property
    def author(self) -> str:
        return self.player.name if self.player else "GM"

    def check_gm(self) -> None:
        if not self.is_gm:
            raise Forbidden("Only the GM can do that. Ask the GM.")

    def members(
        self, *, archived: bool = False, search: str = "", most: int | None = None, skip: int = 0
    ) -> list[Member]:
        """Return player characters and then NPCs, by name."""
        rows = self.db.execute(f"{self._present} AND archived = ?", (self.campaign.id, archived))
        wanted = (row for row in rows if matches(search, str(row["name"])))
        found = sorted(wanted, key=lambda row: (row["npc"] != 0, natural_key(str(row["name"]))))
        return [Member.read(row) for row in found[skip:][:most]]

    def party(self, most: int | None = None) -> list[Member]:
        """Return the player characters, with the reader's own first."""
        query = f"{self._present} AND archived = 0 AND npc = 0"
        rows = self.db.execute(query, (self.campaign.id,))
        own = self.player.id if self.player else ""
        found = sorted(rows, key=lambda row: (row["player"] != own, natural_key(str(row["name"]))))
        return [Member.read(row) for row in found[:most]]

    def member(self, id: str, *, withdrawn_too: bool = False) -> Member:
        among = _MEMBERS + self._visible if withdrawn_too else self._present
        for row in self.db.execute(f"{among} AND id = ?", (self.campaign.id, id)):
            return Member.read(row)
        raise NotFound("There is no such character here. Choose one from the list.")

    def combatant(self, id: str) -> Member:
        if id not in self.encounter().ids:
            raise NotFound("That character is not in the encounter. Add it first.")
        return self.member(id)

    def may_read(self, member: Member) -> bool:
        return self.is_gm or member.visibility == "open"

    def may_change(self, member: Member) -> bool:
        return self.player is None or member.player == self.player.id or member.is_stash

    def own(self, id: str, *, withdrawn_too: bool = False) -> Member:
        member = self.member(id, withdrawn_too=withdrawn_too)
        if not self.may_change(member):
            raise Forbidden(f"{member.title} is not your character. Ask its player or the GM.")
        return member

    def read(self, id: str) -> Character:
        """Return the character as the reader may have it: notes are for its player and the GM."""
        member = self.member(id)
        if not self.may_read(member):
            raise Forbidden(f"The GM has not shown the numbers of {member.title}.")
        character = self.character(member)
        return character if self.may_change(member) else replace(character, notes="", unknown={})

    def document(self, member: Member) -> str:
        query = "SELECT CAST(document AS TEXT) FROM characters WHERE campaign = ? AND id = ?"
        document: str = self.db.execute(query, (self.campaign.id, member.id)).fetchone()[0]
        return document

    def character(self, member: Member) -> Character:
        """Return a character with its notes and current bonuses, for the server's own use."""
        return self._as_shown(member, self._lapsed(member))

    def untimed(self, member: Member) -> Character:
        """Return a character without its timed bonuses, which would never end in a copy."""
        timed = {fold(timer.label) for timer in self.timers(member)}
        return self._as_shown(member, timed)

    def _as_shown(self, member: Member, left_out: set[str]) -> Character:
        """Return a character without some bonuses, and with the campaign's setting for marks."""
        character = without_bonuses(self.stored_character(member), left_out)
        return character if self.campaign.show_marks else replace(character, show_marks=False)

    def untimed_document(self, member: Member) -> str:
        """Return `untimed` as a document. Few characters have a timer, so few have to be read."""
        is_timed = self.timers(member)
        return documents.write(self.untimed(member)) if is_timed else self.document(member)

    def timers(self, member: Member) -> list[Timer]:
        """Return a character's timers, as far as the reader has seen them count."""
        encounter = self.campaign.encounter
        timers = encounter.timers if self.is_gm else encounter.timers_for_players()
        return [timer for timer in timers if timer.character == member.id]

    def _lapsed(self, member: Member) -> set[str]:
        """Return the bonuses that ran out on a hidden turn, if the reader knows of that."""
        return {fold(timer.label) for timer in self.timers(member) if not timer.rounds}

    def stored_character(self, member: Member) -> Character:
        book = self.book
        try:
            return documents.parse(self.document(member), book, self.campaign.options)
        except Refusal as refusal:
            why = (" ", refusal) if self.may_change(member) else ()
            raise Refusal(f"{member.title} cannot be read.", *why) from None

    def encounter(self) -> Encounter:
        whole = self.campaign.encounter
        return whole if self.is_gm else self.for_players(whole)

    def for_players(self, encounter: Encounter) -> Encounter:
        ids = [*encounter.ids, *(timer.character for timer in encounter.timers)]
        rows = self.db.execute(
            "SELECT value, visibility FROM json_each(?) AS asked CROSS JOIN characters"
            " WHERE campaign = ? AND characters.id = asked.value",
            (json.dumps(ids), self.campaign.id),
        ).fetchall()
        seen = {id for id, visibility in rows if visibility != "hidden"}
        return encounter.for_players(seen, {id for id, visibility in rows if visibility == "open"})

    def check_room(self, more: int) -> None:
        most = limits.PLAYER_CHARACTERS if self.player else limits.CAMPAIGN_CHARACTERS
        (count,) = self.db.execute(
            "SELECT count(*) FROM characters"
            " WHERE campaign = ?1 AND id != ?3 AND (?2 IS NULL AND NOT withdrawn OR player = ?2)",
            (self.campaign.id, self.player_id, STASH),
        ).fetchone()
        if count + more > most:
            fix = "Ask the GM to take some back." if self.player else "Begin another campaign."
            raise PastLimit(f"That is past the limit of {most:,} characters. {fix}")


def without_bonuses(character: Character, labels: set[str]) -> Character:
    """Return the character without the bonuses that have these folded labels."""
    if not labels:
        return character
    kept = (bonus for bonus in character.bonuses if fold(bonus.name) not in labels)
    return character.with_bonuses(kept)
