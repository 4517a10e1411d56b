"""The entry point for importing a spreadsheet of characters, templates or other entries.

`preview` works out all that an import would do, and keeps nothing. The terminal, Python and the
pages show its result, or store it.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple

from statwright import limits
from statwright.engine.character import Character
from statwright.engine.sheet.layout import cell
from statwright.engine.sheet.sheet import Sheet
from statwright.errors import PastLimit, Refusal
from statwright.reports.handout import bonus_lines, in_full, is_blank
from statwright.reports.library_listing import EntryReport, described
from statwright.rulebook.library.entries import find_list
from statwright.rulebook.model import TEMPLATES, Rows, Rulebook, Term
from statwright.rulebook.places import Slot
from statwright.spreadsheets import entries as library
from statwright.spreadsheets.characters import Track, read_characters
from statwright.spreadsheets.columns.columns import Header, known_heading
from statwright.spreadsheets.columns.entry_headings import EntryHeader, part_named
from statwright.spreadsheets.columns.meanings import IGNORE, ColumnChoices, Columns
from statwright.spreadsheets.entries import LibraryChanges
from statwright.spreadsheets.grid.grid import letters
from statwright.spreadsheets.grid.reading import read_grid
from statwright.spreadsheets.templates import read_templates
from statwright.words import fold


@dataclass(frozen=True)
class ImportRequest:
    """A file, and the GM's choices about how to read it."""

    data: bytes
    filename: str
    # The library's list that it adds to. None makes characters.
    into: str | None = None
    # A workbook's tab. By default it is the one named like the list, or else the best headed.
    tab: str | None = None
    columns: ColumnChoices = field(default_factory=dict[str, str])
    players: bool = False
    scores_include_race: bool = False


class ShownColumn(NamedTuple):
    place: int
    letters: str
    heading: str
    # Its first cell that is not empty.
    example: str
    # How the column is read, in words.
    reading: str
    # If it is in doubt, the heading that is most likely meant.
    guess: str


@dataclass
class Preview:
    """The result that an import would have. After a refusal, it holds what was read until then."""

    # The rules, with any entries added.
    book: Rulebook
    list_id: str | None = None
    tab: str = ""
    tabs: list[str] = field(default_factory=list)
    columns: list[ShownColumn] = field(default_factory=list)
    # The label of each meaning that the GM can choose for a column, by its heading.
    choices: dict[str, str] = field(default_factory=dict)
    characters: list[Character] = field(default_factory=list)
    entries: LibraryChanges = field(default_factory=LibraryChanges)
    notes: list[str] = field(default_factory=list)
    refusal: Refusal | None = None

    def check(self, way_to_say: str = "") -> None:
        """Raise any refusal. `way_to_say` shows how to give a `{column}` a `{meaning}`."""
        if self.refusal is None:
            return
        for each in (each for each in self.columns if each.guess and way_to_say):
            is_alone = sum(other.heading == each.heading for other in self.columns) == 1
            column = each.heading if is_alone else each.letters
            ways = dict.fromkeys((each.guess, IGNORE))
            said = " or ".join(way_to_say.format(column=column, meaning=way) for way in ways)
            raise Refusal(self.refusal, f"\nOr say what a column is, as in {said}.")
        raise self.refusal

    def changed_entries(self, before: Rulebook) -> list[tuple[EntryReport, EntryReport | None]]:
        """Return the first entries that are changed or new, each with what it replaces."""
        keys = [(id, fold(name)) for id, name in self.entries.changed | self.entries.new]
        return [
            (described(self.book, self.book.library[key]), described(before, old) if old else None)
            for key in keys[: limits.PREVIEWED_ENTRIES]
            for old in [before.library.get(key)]
        ]


def preview(
    book: Rulebook,
    request: ImportRequest,
    options: Mapping[str, Any] | None = None,
    track: Track = iter,
) -> Preview:
    """Read a spreadsheet. A campaign's `options` take the place of any that it gives."""
    found = Preview(book, None if request.into is None else find_list(book, request.into))
    try:
        _read(found, request, options, track)
    except Refusal as refusal:
        kind = PastLimit if isinstance(refusal, PastLimit) else Refusal
        found.refusal = kind(f"Nothing was imported from {request.filename}. ", refusal)
    return found


def _read(
    found: Preview, request: ImportRequest, options: Mapping[str, Any] | None, track: Track
) -> None:
    book, id, with_race = found.book, found.list_id, request.scores_include_race
    if id is not None and request.players:
        raise Refusal("Its rows are either player characters or a list's entries. Choose one.")
    read = partial(read_grid, request.data, request.filename, tab=request.tab)
    if id is None or id == TEMPLATES:
        names = [id or "characters", "NPCs", "monsters", "creatures"]
        names = ["heroes", "party", "PCs", "characters"] if request.players else names
        grid = read(partial(known_heading, book), tab_names=names)
        header = Header(book, grid, request.columns, templates=id is not None)
        _show(found, header)
        if id is None:
            found.characters, found.notes = read_characters(
                header, request.players, with_race, options, track
            )
            return
        rows, found.notes = read_templates(header, with_race)
    else:
        grid = read(partial(part_named, book, id), tab_names=[id, book.lists[id].label])
        entry_header = EntryHeader(book, id, grid, request.columns)
        _show(found, entry_header)
        rows, found.notes = library.read_catalogue(entry_header)
    changes = library.compared(book, library.by_name(id, rows))
    found.book, found.entries = library.with_changes(book, changes), changes


def _show(found: Preview, header: Columns[Any]) -> None:
    grid = header.grid
    found.tab, found.tabs, found.choices = grid.tab, grid.tabs, header.choices()
    for column in header.columns:
        example = next(filter(None, (column.text(row).strip() for row in grid.rows[:100])), "")
        place, reading = column.places[0], header.reading(column)
        found.columns.append(
            ShownColumn(place, letters(place), column.heading, example[:40], reading, column.guess)
        )


def overview(characters: Sequence[Character]) -> dict[str, list[str]]:
    """Return the characters' scores, health and given values, as columns of text by heading."""
    book, sheets = characters[0].book, [Sheet(each) for each in characters]
    health = book.role(book.roles.health)
    terms = [each.term for each in book.attributes.values()] + ([health] if health else [])
    plain = (term for term in book.terms if not term.rows and term not in terms)
    terms += [term for term in plain if any(term.id in each.fields for each in characters)]
    found = {_title(book, term): [_text(sheet, term) for sheet in sheets] for term in terms}
    found |= {rows.label: ["; ".join(_rows(sheet, rows)) for sheet in sheets] for rows in book.rows}
    found["Bonuses"] = ["; ".join(bonus_lines(sheet)) for sheet in sheets]
    found["Notes"] = [each.notes for each in characters]
    return {heading: texts for heading, texts in found.items() if any(texts)}


def _title(book: Rulebook, term: Term) -> str:
    return (term.id in book.attributes and book.attributes[term.id].abbreviation) or term.label


def _text(sheet: Sheet, term: Term, row: str | None = None) -> str:
    shown = cell(sheet, Slot(term, row))
    return "" if is_blank(shown) else in_full(replace(shown, mark=""))


def _rows(sheet: Sheet, rows: Rows) -> Iterator[str]:
    for name, stored in sheet.character.json_fields().get(rows.id, {}).items():
        given = (term for term in rows.typed_columns if term.key in stored)
        parts = ", ".join(f"{term.label} {_text(sheet, term, name)}" for term in given)
        yield f"{name} ({parts})" if parts else name
