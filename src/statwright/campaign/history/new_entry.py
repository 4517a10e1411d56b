"""Composing a log entry, with what players may read of it."""

from collections.abc import Iterable
from typing import Any, Self

from statwright.campaign.history.log import LogLine, Ruling, Story
from statwright.campaign.storage.records import Member
from statwright.engine.character import Character
from statwright.engine.explain.difference import differences
from statwright.engine.sheet.sheet import Sheet
from statwright.engine.sheet.trace import Step, departures
from statwright.errors import Refusal


class NewEntry:
    """A log entry as it is put together. `about` is everyone that the title names.

    Players get no title that names a hidden NPC, and then no lines but its effects.
    """

    def __init__(
        self, title: str, *about: Member, gm_only: bool = False, creation: bool = False
    ) -> None:
        self.story, self._public = (Story(title=title, creation=creation) for _ in range(2))
        self.mentions: set[str] = set()
        self.is_public = not gm_only and self._mention(about)

    @classmethod
    def about_sheet(cls, title: str, member: Member) -> Self:
        """Begin an entry that players get only if they may read this character's sheet."""
        return cls(title, member, gm_only=member.visibility != "open")

    def retitle(self, title: str, *about: Member) -> None:
        """Set the title, when it is known only after some of the lines."""
        self.story.title = self._public.title = title
        if not self._mention(about):
            self.keep_from_players()

    def undoes(self, id: str) -> None:
        self.story.undoes = self._public.undoes = id

    def remember(self, member: Member, action: str, inputs: dict[str, Any]) -> None:
        """Keep a roll's inputs for `Log.last_inputs`. They are never shown from here."""
        for story in self.story, self._public:
            story.form, story.inputs = f"{member.id} {action}", inputs

    def keep_from_players(self) -> None:
        """Hide the entry from players, except for its effects."""
        self.is_public = False
        self._public.lines = [line for line in self._public.lines if line.about]
        self.mentions = {line.about for line in self._public.lines if line.about}

    def _mention(self, members: Iterable[Member], *, numbers: bool = False) -> bool:
        allowed = ("open",) if numbers else ("open", "seen")
        if any(member.visibility not in allowed for member in members):
            return False
        self.mentions.update(member.id for member in members)
        return True

    def say(self, line: LogLine, *about: Member, otherwise: LogLine | None = None) -> None:
        """Add a line. Players get it if they may see everyone's numbers, or else `otherwise`."""
        self.story.lines.append(line)
        if self.is_public and self._mention(about, numbers=True):
            self._public.lines.append(line)
        elif self.is_public and otherwise and self._mention(about):
            self._public.lines.append(otherwise)

    def note(self, text: str, *about: Member, result: str = "") -> None:
        """Add a detail. Players get it if they may see everyone's numbers."""
        self.say(LogLine(text=text, result=result, detail=True), *about)

    def tell_gm(self, *texts: str, detail: bool = True) -> None:
        self.story.lines += [LogLine(text=text, detail=detail) for text in texts]

    def rolled(self, steps: list[Step], *about: Member) -> None:
        """Note that dice were used, and mark the rules that are not the book's own."""
        self.story.rolled = True
        self._public.rolled = self.is_public
        rulings = [
            Ruling(basis=basis.kind, label=label, reason=basis.reason or basis.source)
            for label, basis in departures(steps)
        ]
        self._add_rulings(rulings, about)

    def _add_rulings(self, rulings: list[Ruling], about: Iterable[Member]) -> None:
        is_open = self.is_public and all(member.visibility == "open" for member in about)
        for story in (self.story, self._public) if is_open else (self.story,):
            story.rulings += [each for each in rulings if each not in story.rulings]

    def effect(self, text: str, member: Member, *, result: str = "", numbers: bool = True) -> None:
        """Add what happened to a character. Players who can see the character read it."""
        self._add_effect(LogLine(text=text, result=result, detail=True), member, numbers)

    def _add_effect(self, line: LogLine, member: Member, numbers: bool) -> None:
        line = line.model_copy(update={"about": member.id})
        self.story.lines.append(line)
        if self._mention([member], numbers=numbers):
            self._public.lines.append(line)

    def include(self, other: "NewEntry", member: Member) -> None:
        """Add another entry's title, lines and rulings, as things that happened to a character."""
        for line in LogLine(text=other.story.title), *other.story.lines:
            self._add_effect(line, member, numbers=True)
        self._add_rulings(other.story.rulings, [member])

    def changed(self, member: Member, before: Character, after: Character) -> None:
        """Add an effect for each difference in a character's fields, rows, health and status."""
        status = after.book.role(after.book.roles.status)
        for each in differences(Sheet(before), Sheet(after), brief=True):
            numbers = not (each.slot and each.slot.term is status)
            self.effect(f"{member.title}: {each.start}", member, result=each.new, numbers=numbers)

    def keep_secret(self, member: Member) -> None:
        """Keep the effects on this character secret, along with the rest of the entry."""
        for line in self._public.lines:
            if line.about == member.id:
                line.about = None

    @property
    def public(self) -> Story | None:
        if self.is_public:
            return self._public
        return self._public.effects()


class LoggedRefusal(Refusal):
    """A refusal that hints at hidden numbers. Its `entry` is logged, though nothing changes."""

    def __init__(self, message: str | Refusal, entry: NewEntry) -> None:
        super().__init__(message)
        self.entry = entry
