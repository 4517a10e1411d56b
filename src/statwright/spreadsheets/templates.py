"""Reading an NPC template from each row of a spreadsheet. Its headings are a character's.

A row updates the template of the same name, as one of `entries` does.
"""

from collections.abc import Mapping
from typing import Any

from statwright.arithmetic import is_number, parse_number
from statwright.engine.conditions import written_parts
from statwright.engine.edit.totals import maximum_of
from statwright.errors import Refusal
from statwright.files.character_file import parse_json
from statwright.prep.npcs import check_template
from statwright.prep.private_copies import COPIES, private_copies, with_copies, without_copies
from statwright.prep.stat_blocks import as_stated, from_stated
from statwright.prep.templates import injuries, normalized, put_value, with_extras
from statwright.rulebook.library.entries import Written, check_room
from statwright.rulebook.model import TEMPLATES, Rows
from statwright.rulebook.places import Slot
from statwright.rulebook.typed_values import as_stored
from statwright.spreadsheets.cells.cells import RECORD, is_empty, read_name
from statwright.spreadsheets.characters import grouped_rows
from statwright.spreadsheets.columns.columns import HELP, Header
from statwright.spreadsheets.entries import EntryRow
from statwright.spreadsheets.mistakes import Mistakes
from statwright.spreadsheets.rows.character_row import RowReader
from statwright.words import fold, listed


def read_templates(header: Header, with_race: bool) -> tuple[list[EntryRow], list[str]]:
    """Return each template's row, name and keys, and the notes."""
    book, help_column, hurt = header.book, header.find(HELP), injuries(header.book)
    columns, groups, notes = grouped_rows(header)
    if not (names := header.find("name")):
        raise Refusal("It has no column of names. Add one, headed Name.")
    check_room(book, TEMPLATES, (names.text(rows[0]) for rows in groups))
    if left_out := [each.term.label for each in columns if each.term and each.term in hurt]:
        notes.append(f"An NPC starts unhurt, so these were ignored: {listed(left_out, 'and')}.")
    columns = [each for each in columns if each.meaning != RECORD and each.term not in hurt]
    mistakes, templates = Mistakes(), list[EntryRow]()
    for rows in groups:
        with mistakes.at(f"Row {rows[0].number}"):
            reader = RowReader(book, columns, rows, header.grid, "template")
            written, name = _stated(reader), reader.common["name"]
            if not name:
                raise Refusal("It has no name. Give it one.")
            if record := header.record(rows[0]):
                # An exported name is exact, even one such as Boss*.
                name = read_name(names.text(rows[0]), exact=True)
                written |= without_copies(_copies_in(record), book.library)
            if help_column and not is_empty(help := help_column.text(rows[0]).strip()):
                written["help"] = help
            merged = _merged(header, name, written, scores=with_race)
            check_template(book, merged)
            templates.append((rows[0].number, name, merged))
    mistakes.refuse_any()
    return templates, notes


def _stated(reader: RowReader) -> dict[str, Any]:
    """Return the row as a template, with its numbers as the row states them."""
    reader.check_cells()
    written: dict[str, Any] = {}
    for slot, value in reader.values.items():
        # An NPC starts unhurt, so its hit points are its maximum.
        top = maximum_of(slot.term)
        if not (top and Slot(top) in reader.values):
            raw = as_stored(value.strip() if isinstance(value, str) else value)
            put_value(written, Slot(top, slot.row) if top else slot, raw)
    bonuses = {each.name: written_parts(reader.book, each) for each in reader.common["bonuses"]}
    return with_extras(written, bonuses, reader.common["notes"].strip())


def _copies_in(record: str) -> Written:
    """Return the private copies in the record of an exported template or character."""
    document = parse_json(record) if record.startswith("{") else None
    return {COPIES: document.get("library", {})} if isinstance(document, dict) else {}


def _merged(header: Header, name: str, stated: Written, *, scores: bool) -> Written:
    """Return the template that a row states. With `scores`, its scores include the race."""
    book = header.book
    if not (entry := book.library.get((TEMPLATES, fold(name)))):
        return from_stated(book, stated, scores=scores)
    copies = private_copies(book, entry.written) | private_copies(book, stated)
    stated, covered, kept = with_copies(stated, copies.values()), _covered(header), dict[str, Any]()
    # The two are merged as stated, so that a new AC still includes the shield that is kept.
    for id, raw in as_stated(book, entry.written).items():
        if isinstance(book.named.get(id), Rows):
            if rows := _merged_rows(raw, stated.get(id, {}), keeps_others=id not in covered):
                kept[id] = rows
        elif id not in covered and id not in stated:
            kept[id] = raw
    merged = from_stated(book, {**stated, **kept}, scores=scores)
    # A score that the file lacks does not include the race.
    merged |= {id: raw for id, raw in kept.items() if id in book.attributes}
    is_same = _plain(normalized(book, merged)) == _plain(normalized(book, entry.written))
    return entry.written if is_same else merged


def _covered(header: Header) -> set[str]:
    """Return the ids of all that the file has a column for."""
    ids = set()
    for column in (each for each in header.columns if each.is_read):
        meaning = column.meaning
        if column.term and (top := maximum_of(column.term)):
            ids.add(top.id)
        ids.add(meaning if isinstance(meaning, str) else meaning.id if meaning else "")
    return ids - {term.id for term in injuries(header.book)}


def _merged_rows(old: Written, new: Written, *, keeps_others: bool) -> Written:
    """Return a list in which each row keeps the cells that the file does not give it."""
    before = {fold(name): cells for name, cells in old.items()}
    rows = {name: {**before.get(fold(name), {}), **cells} for name, cells in new.items()}
    named = set(map(fold, new))
    return {name: c for name, c in old.items() if keeps_others and fold(name) not in named} | rows


def _plain(raw: object) -> object:
    """Return a part of a template in a form that compares equal however it was typed."""
    if isinstance(raw, Mapping):
        return {key: _plain(each) for key, each in raw.items() if each != ""}
    if isinstance(raw, list):
        return ", ".join(map(str, raw))
    return parse_number(str(raw), "It") if is_number(str(raw)) else str(raw).strip()
