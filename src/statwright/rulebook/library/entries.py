"""Compiling a library's entries: their cells, what they require and what they grant."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, suppress
from typing import Any

from statwright import limits
from statwright.arithmetic import Number, is_number
from statwright.dice.ambiguous import refuse_ambiguous
from statwright.errors import PastLimit, Refusal
from statwright.formula.code import FLAG, NUMBER, Type
from statwright.rulebook.compile.names import typed_formula
from statwright.rulebook.model import (
    TEMPLATES,
    Case,
    Family,
    Grant,
    LibraryEntry,
    Rows,
    Rulebook,
    Term,
)
from statwright.rulebook.places import place_of
from statwright.rulebook.syntax import schema
from statwright.rulebook.syntax.toml_positions import KeyPath
from statwright.rulebook.typed_values import as_stored, read_number, read_text, read_typed
from statwright.words import clean_name, clean_text, fold, fold_id, one_line, quote, suggest

# An entry as a rulebook or a character file has it.
Written = Mapping[str, Any]
# Hides an entry that the rules themselves list.
DELETED: Written = {"deleted": True}
# Wraps the work on the part of an entry with these keys, and deals with its refusal.
Checking = Callable[[KeyPath], AbstractContextManager[object]]


def written_entries(spec: schema.RulebookFile) -> Iterator[tuple[KeyPath, str, str, Written]]:
    """Yield each entry's place in the file, list, name and keys. Later entries win."""
    for id, field in spec.fields.items():
        for name, written in (field.catalogue or {}).items():
            yield ("fields", id, "catalogue", name), id, name, written
    for id, entries in spec.library.items():
        for name, written in entries.items():
            yield ("library", id, name), id, name, written


def check_count(entries: int) -> None:
    if entries > limits.LIBRARY_ENTRIES:
        raise PastLimit(
            f"{entries:,} entries are past a library's limit of {limits.LIBRARY_ENTRIES:,}. "
            "Leave some out."
        )


def check_room(book: Rulebook, list_id: str, names: Iterable[str]) -> None:
    """Refuse names that would take the library past its limit, before any work is done on them."""
    check_count(len(book.library.keys() | {(list_id, fold(name)) for name in names}))


def find_list(book: Rulebook, name: str) -> str:
    """Return the id of the library's list that a name or label means."""
    if name in book.lists or name == TEMPLATES:
        return name
    known = {fold_id(each.label): id for id, each in book.lists.items()}
    known |= {fold_id(id): id for id in (*book.lists, TEMPLATES)}
    if fold_id(name) not in known:
        fix = suggest(name, book.library_lists())
        raise Refusal(f"{book.name} has no list called {quote(name)}. {fix}")
    return known[fold_id(name)]


def compile_entry(
    book: Rulebook, list_id: str, name: str, written: Written, checking: Checking
) -> LibraryEntry:
    """Compile an entry, leaving out any part whose refusal `checking` suppresses."""
    entry = LibraryEntry(list_id, clean_name(name, "An entry's name"), written)
    rows = book.lists.get(list_id)
    for path, raw in _leaves(written):
        with checking(path):
            if isinstance(raw, str) and _may_be_dice(book, list_id, path):
                refuse_ambiguous(raw)
            if rows:
                _add_key(book, rows, entry, tuple(map(fold, path)), raw)
            elif list_id == TEMPLATES:
                _check_plain(raw, ".".join(path))
    return entry


def _may_be_dice(book: Rulebook, list_id: str, path: tuple[str, ...]) -> bool:
    """Return whether text at these keys of an entry may be read as dice."""
    key = ".".join(map(fold, path))
    if key.startswith(("grants.", "bonuses.")):
        return True
    if list_id in book.lists:
        term = book.lists[list_id].columns.get(key)
    else:
        term = slot.term if (slot := place_of(book, key)) else None
    # A score with a prefix, such as d8, is not rolled.
    return term is not None and term.type.kind in ("dice", "number") and not term.spec.prefix


def kept_entry(book: Rulebook, list_id: str, name: str, written: Written) -> LibraryEntry:
    """Compile an entry that came from other rules. Parts that do not fit are ignored."""
    return compile_entry(book, list_id, name, written, lambda path: suppress(Refusal))


def _leaves(written: Written, path: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Any]]:
    for key, raw in written.items():
        if isinstance(raw, Mapping) and len(path) < limits.CHARACTER_DEPTH:
            yield from _leaves(raw, (*path, key))
        else:
            yield (*path, key), raw


def _check_plain(raw: object, what: str) -> None:
    for item in raw if isinstance(raw, list) else [raw]:
        if not isinstance(item, bool):
            clean_text(read_text(item, what), what)


def _add_key(
    book: Rulebook, rows: Rows, entry: LibraryEntry, path: tuple[str, ...], raw: Any
) -> None:
    key = ".".join(path)
    head, _, rest = key.partition(".")
    columns = rows.columns
    if key in columns and columns[key] in rows.typed_columns:
        column = columns[key]
        if is_cell_formula(column, raw):
            try:
                formula = _formula(book, rows, raw, NUMBER)
            except Refusal as refusal:
                cause = f" needs a number, not {quote(raw)}. As a formula: "
                raise Refusal(column.subject(), cause, refusal) from None
            entry.formulas[key] = Grant(column, fold(entry.name), formula, is_cell=True)
        else:
            entry.cells[key] = as_stored(read_typed(book, column, raw, column.subject()))
    elif key == "help":
        entry.help = clean_text(read_text(raw, "Help"), "Help")
    elif key == "requires":
        entry.requires = _formula(book, rows, read_text(raw, "Requires"), FLAG)
    elif head == "grants" and rest:
        entry.grants += tuple(_grants(book, rows, rest, raw))
    elif head == "grants":
        raise Refusal("Write grants by id, as in grants = { strength = 2 }.")
    else:
        known = [*(each.key for each in rows.typed_columns), "grants", "requires", "help"]
        fix = f"Write grants.{key}." if place_of(book, key) else suggest(key, known)
        raise Refusal(f"{rows.label} has no column {quote(key)}. {fix}")


def is_cell_formula(column: Term, raw: object) -> bool:
    """Return whether a number's cell is a formula. One that names nothing, as 1-8, is not."""
    text = raw.strip().removeprefix(column.spec.prefix) if isinstance(raw, str) else ""
    return column.type == NUMBER and bool(re.search(r"(?:^|[-+*/(,×−] *)[^\W\d]", text))


def _formula(book: Rulebook, rows: Rows, text: str, want: Type) -> Case:
    return Case(one_line(text), typed_formula(book, text, want, rows))


def _grants(book: Rulebook, rows: Rows, id: str, raw: object) -> list[Grant]:
    targets = grant_targets(book, id)
    subject = targets[0][0].subject(targets[0][1])
    amount: Number | Case
    if isinstance(raw, str) and not is_number(raw):
        amount = _formula(book, rows, raw, targets[0][0].type)
    else:
        amount = read_number(raw, subject)
        if amount.denominator != 1 and getattr(targets[0][0].spec, "whole", False):
            raise Refusal(subject, f" needs a whole number, not {quote(raw)}.")
    return [Grant(term, row and fold(row), amount) for term, row in targets]


def grant_targets(book: Rulebook, id: str) -> list[tuple[Term, str | None]]:
    """Return the numbers that a grant to this id reaches. A column with no row is every row's."""
    head, _, rest = id.partition(".")
    named = book.named.get(fold_id(head))
    targets: list[tuple[Term, str | None]]
    if isinstance(named, Family) and not rest:
        targets = [(term, None) for term in named.members.values()]
    elif isinstance(named, Rows) and fold_id(rest) in named.columns:
        targets = [(named.columns[fold_id(rest)], None)]
    elif isinstance(named, Term) and named.rows and not rest:
        targets = [(named, None)]
    elif (slot := place_of(book, id)) and not slot.permanent:
        targets = [(slot.term, slot.row)]
    else:
        known = [term.id for term in book.terms if term.takes_bonuses and not term.rows]
        raise Refusal(f"There is no {quote(id)} to grant to. {suggest(id, known)}")
    if not targets[0][0].takes_bonuses:
        raise Refusal(
            targets[0][0].subject(), " does not take bonuses, so nothing can grant to it."
        )
    return targets
