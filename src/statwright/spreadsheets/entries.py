"""Reading a library entry from each row of a spreadsheet.

A row updates the entry of the same name. What the file has no column for is kept, and an empty
cell clears its part. Where the row says nothing new, the entry stays exactly as it was written.
"""

from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import dataclass, field
from typing import Any

from statwright.arithmetic import is_number
from statwright.engine.edit.assignments import assignments
from statwright.errors import Refusal
from statwright.rulebook import load
from statwright.rulebook.library.entries import (
    Written,
    check_room,
    compile_entry,
    is_cell_formula,
    kept_entry,
)
from statwright.rulebook.library.library_text import with_entries
from statwright.rulebook.model import Case, LibraryEntry, Rulebook
from statwright.rulebook.syntax.faults import BrokenRulebook
from statwright.rulebook.typed_values import as_stored
from statwright.spreadsheets.cells import cells as cell_text
from statwright.spreadsheets.cells.cell_values import read_cell
from statwright.spreadsheets.columns.entry_headings import EntryHeader, EntryPart, part_named
from statwright.spreadsheets.mistakes import Mistakes, check_width
from statwright.words import fold, listed, quote

# An entry's row in the spreadsheet, its name and its keys.
EntryRow = tuple[int, str, Written]
# By list and name.
Entries = dict[tuple[str, str], Written]


@dataclass
class LibraryChanges:
    """The entries of a file, sorted by what they would do to a library."""

    new: Entries = field(default_factory=dict)
    changed: Entries = field(default_factory=dict)
    same: Entries = field(default_factory=dict)
    # Every name, in the file's order.
    names: list[str] = field(default_factory=list)


def compared(book: Rulebook, entries: Mapping[tuple[str, str], Written]) -> LibraryChanges:
    found = LibraryChanges(names=[name for _, name in entries])
    for (id, name), written in entries.items():
        old = book.library.get((id, fold(name)))
        is_same = old and (old.name, old.written) == (name, written)
        (found.same if is_same else found.changed if old else found.new)[id, name] = written
    return found


def with_changes(book: Rulebook, changes: LibraryChanges) -> Rulebook:
    """Return the rules with these entries in their library."""
    try:
        return load.from_text(with_entries(book, changes.new | changes.changed))
    except BrokenRulebook as broken:
        # The line numbers are left out, since the GM has not seen this text.
        raise Refusal("\n".join(fault.message for fault in broken.faults)) from None


def by_name(list_id: str, rows: list[EntryRow]) -> Entries:
    """Return the entries by list and name. Refuse two different rows with the same name."""
    firsts: dict[str, EntryRow] = {}
    mistakes = Mistakes()
    for number, name, written in rows:
        first, _, same = firsts.setdefault(fold(name), (number, name, written))
        with mistakes.at(f"Rows {first} and {number}"):
            if same != written:
                raise Refusal(f"Both are called {quote(name)}. Rename one, or delete one.")
    mistakes.refuse_any()
    return {(list_id, name): written for _, name, written in firsts.values()}


def read_catalogue(header: EntryHeader) -> tuple[list[EntryRow], list[str]]:
    """Return each entry as the library would then hold it, and the notes."""
    header.check()
    book, grid, parts, names = header.book, header.grid, header.parts, header.place("name") or 0
    rows, notes = header.data_rows(parts.values(), "entries")
    check_room(book, header.list_id, (row.cell(names) for row in rows))
    mistakes, entries = Mistakes(), list[EntryRow]()
    for row in rows:
        name, values = "", {}
        with mistakes.at(f"Row {row.number}"):
            check_width(grid, row)
            for part, column in parts.items():
                with mistakes.at(f"Row {row.number}, {column}"):
                    cell_text.check_no_error(text := column.text(row).strip())
                    if part.key == "name":
                        name = cell_text.read_name(text, exact=bool(header.record(row)))
                    elif part.key != cell_text.RECORD:
                        values[part] = _read(header, part, text)
            entries.append((row.number, name, _merged(book, header.list_id, name, values)))
    mistakes.refuse_any()
    return entries, notes + _missing(header, entries)


def _read(header: EntryHeader, part: EntryPart, text: str) -> Any:
    """Return a cell as a rulebook holds it, or None if it says nothing."""
    if cell_text.is_empty(text):
        return None
    book, separator, raw = header.book, header.grid.separator, text
    if part.term and not part.is_grant:
        try:
            return as_stored(read_cell(book, part.term, text, separator))
        except Refusal as not_a_number:
            if not is_cell_formula(part.term, text):
                raise
            read_cell(book, part.term, text, separator, "grant")
            formula = {part.key: text.strip()}
            if not kept_entry(book, header.list_id, "It", formula).formulas:
                raise not_a_number from None
            return text.strip()
    if part.term:
        raw = as_stored(read_cell(book, part.term, text, separator, "grant"))
    keys = {"grants": {part.key: raw}} if part.is_grant else {part.key: raw}
    try:
        compile_entry(book, header.list_id, "It", keys, lambda path: nullcontext())
    except Refusal as refusal:
        if not (part.is_grant and isinstance(raw, str) and not is_number(raw)):
            raise
        raise Refusal(f"{quote(text)} is not a number or a formula. ", refusal) from None
    return raw or None


def _missing(header: EntryHeader, entries: list[EntryRow]) -> list[str]:
    given = {part.term for part in header.parts}
    needed = [
        term.label
        for term in header.rows.typed_columns
        if term.is_needed and term not in given
        if any(term.key not in written for _, _, written in entries)
    ]
    said = f"With no column, whoever picks one must type its {listed(needed, 'and')}."
    return [said] if needed else []


def _merged(book: Rulebook, list_id: str, name: str, values: Mapping[EntryPart, Any]) -> Written:
    """Return a catalogue's entry with these values. None is an empty cell."""
    old = book.library.get((list_id, fold(name)))
    kept = {
        part_named(book, list_id, id): raw for id, _, raw in assignments(old.written if old else {})
    }
    written: dict[str, Any] = {}
    for part, value in (kept | dict(values)).items():
        if part and part.is_minimum:
            continue
        if part and value is not None:
            (written.setdefault("grants", {}) if part.is_grant else written)[part.key] = value
    if minimums := {part.key: value for part, value in values.items() if part.is_minimum}:
        requires = _with_minimums(written.pop("requires", ""), minimums)
        written |= {"requires": requires} if requires else {}
    is_same = old and _effect(old) == _effect(kept_entry(book, list_id, name, written))
    return old.written if old and is_same else written


def _with_minimums(requires: str, minimums: Mapping[str, Any]) -> str:
    """Return the formula with these minimum scores in place of any that it had for them."""
    is_loose = " or " in requires and not requires.startswith("(")
    clauses = [f"({requires})"] if is_loose else requires.split(" and ")
    kept = [each for each in clauses if each and not _is_minimum(each, minimums)]
    added = [f"{id} >= {least}" for id, least in minimums.items() if least is not None]
    return " and ".join([*kept, *added])


def _is_minimum(clause: str, ids: Mapping[str, Any]) -> bool:
    id, _, least = clause.partition(" >= ")
    return id in ids and is_number(least)


def _effect(entry: LibraryEntry) -> object:
    """Return an entry's effects in a form that compares equal however they were typed."""
    grants = {
        (each.term, each.row, each.amount.text if isinstance(each.amount, Case) else each.amount)
        for each in (*entry.grants, *entry.formulas.values())
        if each.amount != 0
    }
    cells = {key: value for key, value in entry.cells.items() if value not in (None, "", [])}
    return cells, grants, entry.requires and entry.requires.text, entry.help.strip()
