"""The entries that a character can pick from a list, in words and with any objections."""

from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from statwright.arithmetic import show
from statwright.engine.character import Character
from statwright.engine.checks.problems import Problem, errors
from statwright.engine.edit.assignments import Assignment
from statwright.engine.edit.edit import Editor
from statwright.engine.explain.prose import prose
from statwright.engine.explain.working import in_words
from statwright.engine.sheet.sheet import Sheet
from statwright.errors import Refusal
from statwright.formula.code import NUMBER
from statwright.rulebook.model import Case, Grant, LibraryEntry, Rulebook, Term
from statwright.sorting import matches, natural_key, search_key

_SHORT_FORMULA = 30


@dataclass(frozen=True)
class Offer:
    entry: LibraryEntry
    is_held: bool = False
    # The errors that the character would gain by it.
    objections: tuple[str, ...] = ()
    # A draft may take what breaks a creation rule, and fix its scores afterwards.
    is_refused: bool = False
    # Whether the entry leaves a column blank that its row needs.
    needs_cells: bool = False


def picking(field: Term, name: str) -> Assignment:
    """Return the edit that picks a name."""
    return Assignment(field.id, *(("+=", [name]) if field.type.item else ("=", name)))


def has_entries(character: Character, list_id: str) -> bool:
    return bool(character.book.entries(list_id))


def search(character: Character, list_id: str, text: str) -> list[LibraryEntry]:
    """Return the entries whose names contain every word. Those that start so come first."""
    found = [entry for entry in character.offered(list_id) if matches(text, entry.name)]
    start = search_key(text)
    return sorted(
        found, key=lambda e: (not search_key(e.name).startswith(start), natural_key(e.name))
    )


def offer(sheet: Sheet, entry: LibraryEntry, known: list[Problem]) -> Offer:
    """Try an entry on a copy of the character. `known` are the errors that it has already."""
    character, rows = sheet.character, sheet.book.lists[entry.list]
    if character.find_row(rows, entry.name):
        return Offer(entry, is_held=True)
    typed = rows.typed_columns if rows.has_cells else []
    if any(column.is_needed and column.key not in entry.cells | entry.formulas for column in typed):
        return Offer(entry, needs_cells=True)
    try:
        after = Editor(character, override=True).write([picking(rows.names, entry.name)])
    except Refusal as refusal:
        return Offer(entry, objections=(refusal.args[0],), is_refused=True)
    gained = [problem for problem in errors(Sheet(after)) if problem not in known]
    old_ids = {problem.id for problem in known}
    is_refused = any(not each.at_creation and each.id not in old_ids for each in gained)
    return Offer(entry, objections=tuple(each.message for each in gained), is_refused=is_refused)


def columns_in_words(book: Rulebook, entry: LibraryEntry, *, hidden: bool = False) -> list[str]:
    """Return each cell that an entry gives, as in `Weight 6`. The GM also sees `hidden` ones."""
    cells = entry.cells | {key: each.amount for key, each in entry.formulas.items()}
    return [
        _cell_in_words(book, column, cells[column.key])
        for column in book.lists[entry.list].typed_columns
        if cells.get(column.key) is not None and (hidden or column.spec.hidden is not True)
    ]


def _cell_in_words(book: Rulebook, column: Term, cell: Any) -> str:
    if cell is True:
        return column.label
    if isinstance(cell, Case):
        return f"{column.label} {prose(book, cell.code)}"
    value = Fraction(cell) if column.type.kind == "number" else cell
    return f"{column.label} {in_words(book, value, column)} {column.spec.unit}".strip()


def grants_in_words(sheet: Sheet, entry: LibraryEntry) -> list[str]:
    """Return each of an entry's grants in words. A long formula is shown as its value."""
    return [grant_in_words(sheet.book, _settled(sheet, entry, grant)) for grant in entry.grants]


def grant_in_words(book: Rulebook, grant: Grant) -> str:
    """Return a grant, as in `Dexterity +2`."""
    if isinstance(grant.amount, Case):
        return f"{_target(grant)} + {prose(book, grant.amount.code)}"
    return f"{_target(grant)} {show(grant.amount, signed=True)}"


def _target(grant: Grant) -> str:
    term = grant.term
    if term.rows and grant.row is None:
        return f"{term.label} (all {term.rows.label.lower()})"
    return f"{grant.row.capitalize()} {term.label.lower()}" if grant.row else term.label


def _settled(sheet: Sheet, entry: LibraryEntry, grant: Grant) -> Grant:
    code = grant.amount.code if isinstance(grant.amount, Case) else None
    if code and code.type == NUMBER and len(prose(sheet.book, code)) > _SHORT_FORMULA:
        with suppress(Refusal):
            return Grant(grant.term, grant.row, sheet.evaluate(code, entry.name))
    return grant
