"""Refusing a whole spreadsheet, with each bad cell named."""

from collections.abc import Iterator
from contextlib import contextmanager

from statwright import limits
from statwright.errors import Refusal
from statwright.messages import Message
from statwright.spreadsheets.grid.grid import Grid, GridRow, letters
from statwright.words import quote


class BadRow(Refusal):
    def __init__(self, mistakes: list[str]) -> None:
        super().__init__(Message.joined("\n", mistakes))
        self.mistakes = mistakes


class Mistakes:
    """The mistakes in many rows, collected so that one refusal lists them all."""

    def __init__(self) -> None:
        self.listed: list[str] = []
        self.count = 0

    @contextmanager
    def at(self, where: str) -> Iterator[None]:
        """Record a refusal and continue. A `BadRow` already names its own rows."""
        try:
            yield
        except BadRow as bad:
            self._add(bad.mistakes)
        except Refusal as refusal:
            self._add([Message(f"{where}: ", refusal)])

    def _add(self, found: list[str]) -> None:
        self.count += len(found)
        self.listed += found[: limits.LISTED_MISTAKES - len(self.listed)]

    def refuse_any(self) -> None:
        if self.listed:
            unlisted = self.count - len(self.listed)
            more = [f"And {unlisted:,} more."] if unlisted else []
            raise BadRow(["Fix these, and import it again:", *self.listed, *more])


def check_width(grid: Grid, row: GridRow) -> None:
    """Refuse a CSV row that is wider than the header: a stray separator has shifted its cells."""
    for place in range(len(grid.header), len(row.cells) if grid.separator else 0):
        if cell := row.cells[place].strip():
            where = f"Row {row.number}, column {letters(place)}"
            fix = f'Give it one, or put quotes (") around text that holds {grid.separator!r}.'
            raise BadRow([f"{where}: {quote(cell)} has no heading. {fix}"])
