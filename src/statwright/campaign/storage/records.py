"""The rows of a store."""

import sqlite3
from typing import Any, ClassVar, Literal, NamedTuple, Self

from pydantic import BaseModel, ConfigDict, Field, InstanceOf, Json, ValidationError

from statwright.campaign.encounter.encounter import StoredEncounter
from statwright.campaign.storage import rulebooks
from statwright.campaign.storage.stored_library import Library
from statwright.engine.edit.assignments import Assignment, assignments
from statwright.errors import Refusal
from statwright.rulebook.model import Rulebook

# What players get of a character: nothing, its name and status, or its sheet.
Visibility = Literal["hidden", "seen", "open"]
# The author of a published site's updates. A campaign with an entry by it follows the site.
SITE_AUTHOR = "This site"
# The id of the party's stash, which is stored as a character that no list shows.
STASH = "party"


class NotFound(Refusal):
    """The thing is missing or hidden. A player cannot tell which."""


class Forbidden(Refusal):
    """This person may not see or do that."""


class UnreadableRules(Refusal):
    """A campaign's rules do not compile. `text` is for the GM to fix, and None for a player."""

    def __init__(self, message: str, text: str | None) -> None:
        super().__init__(message)
        self.text = text


class Record(BaseModel):
    model_config = ConfigDict(frozen=True)
    # What a message calls one.
    noun: ClassVar[str]

    @classmethod
    def read(cls, row: sqlite3.Row | dict[str, Any]) -> Self:
        try:
            return cls.model_validate(dict(row))
        except ValidationError as error:
            column = error.errors()[0]["loc"][0]
            raise Refusal(
                f"A stored {cls.noun} is damaged, in its {column}. Restore a backup."
            ) from None

    def columns(self) -> dict[str, Any]:
        return self.model_dump(round_trip=True)


class Player(Record):
    noun = "player"

    campaign: str
    id: str
    name: str
    token: str | None


class Counter(NamedTuple):
    """One of the party's clocks or supplies."""

    name: str
    value: int
    top: int | None
    hidden: bool


def counters_in(parts: dict[str, Any]) -> dict[str, Counter]:
    """Return the counters among a campaign's parts."""
    return {key: Counter(*each) for key, each in parts["counters"].items()}


class RollRequest(BaseModel):
    """A roll that the GM has asked some heroes for."""

    id: str
    # What is rolled, such as "Perception", and how hard it is, in words.
    title: str
    details: str
    action: str
    inputs: dict[str, Any]
    secret: bool
    # By character, the log entry of its roll. None until it has rolled.
    entries: dict[str, str | None]


class Campaign(Record):
    noun = "campaign"

    id: str
    name: str
    game: str
    # House rules or a home-made game, without the library. None for a built-in game as it ships.
    rulebook: str | None
    options: Json[dict[str, Any]]
    encounter: StoredEncounter
    archived: bool
    # By folded name.
    counters: Json[dict[str, Counter]] = {}
    # The ids of each prepared encounter's NPCs, by its name.
    prepared: Json[dict[str, list[str]]] = {}
    # Whether sheets mark the numbers that a ruling or a house rule decides.
    show_marks: bool = True
    roll_request: Json[RollRequest | None] = None
    # This has a table of its own.
    library: InstanceOf[Library] = Field(default_factory=Library, exclude=True)

    @property
    def book(self) -> Rulebook:
        """The rules with the library."""
        return rulebooks.with_library(self.game, self.rulebook, self.library)

    @property
    def given_options(self) -> list[Assignment]:
        """The campaign's options as values to give a new character."""
        known = {id: value for id, value in self.options.items() if id in self.book.options}
        return assignments({"options": known})

    def parts(self) -> dict[str, Any]:
        """Return the pieces that Undo restores one by one, except the library's entries."""
        # Undo takes a list whole, so it never announces a counter that has since been hidden.
        counters = {key: list(each) for key, each in self.counters.items()}
        own = {"rulebook": self.rulebook, "options": self.options, "counters": counters}
        return own | self.encounter.parts()

    @property
    def shown_counters(self) -> list[Counter]:
        """The counters that players see."""
        return [each for _, each in sorted(self.counters.items()) if not each.hidden]


class Member(Record):
    """A character's place in a campaign."""

    noun = "character"

    id: str
    name: str
    npc: bool
    draft: bool
    player: str | None
    visibility: Visibility
    archived: bool
    # Whether Undo has taken back its arrival. Its row stays, for the log and for Redo.
    withdrawn: bool = False

    @property
    def title(self) -> str:
        return self.name or "Unnamed"

    @property
    def is_stash(self) -> bool:
        return self.id == STASH

    def check_in_play(self) -> None:
        if self.archived:
            raise Refusal(f"{self.title} is archived. Restore it first.")


def insert(db: sqlite3.Connection, table: str, *rows: dict[str, Any]) -> None:
    """Insert rows that have the same columns. The table's and columns' names are never a user's."""
    names, marks = ", ".join(rows[0]), ", ".join("?" * len(rows[0]))
    values = [tuple(row.values()) for row in rows]
    db.executemany(f"INSERT INTO {table} ({names}) VALUES ({marks})", values)


def update(db: sqlite3.Connection, table: str, columns: dict[str, Any], **where: str | int) -> None:
    changed = ", ".join(f"{name} = ?" for name in columns)
    found = " AND ".join(f"{name} = ?" for name in where)
    db.execute(f"UPDATE {table} SET {changed} WHERE {found}", (*columns.values(), *where.values()))
