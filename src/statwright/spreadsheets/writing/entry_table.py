"""One of the library's lists as a spreadsheet, which `import --into` reads back whole."""

import json
from collections.abc import Mapping
from typing import Any

from statwright.engine.creation.creation import free_attributes
from statwright.engine.edit.assignments import assignments
from statwright.errors import Refusal
from statwright.prep.private_copies import COPIES
from statwright.prep.stat_blocks import as_stated
from statwright.rulebook.library.entries import find_list
from statwright.rulebook.model import TEMPLATES, LibraryEntry, Rows, Rulebook
from statwright.rulebook.places import place_of
from statwright.spreadsheets.cells import cells as cell_text
from statwright.spreadsheets.columns.entry_headings import heading_of, part_named
from statwright.spreadsheets.grid.grid import Grid, GridRow
from statwright.spreadsheets.rows.row_kinds import NamedRows
from statwright.spreadsheets.writing.character_table import (
    CellValue,
    cell_of,
    file_of,
    grid_of,
    written_cell,
)
from statwright.words import fold_id

EntryCells = dict[str, CellValue]


def list_as_spreadsheet(book: Rulebook, list_name: str, kind: str) -> bytes:
    """Return a row for each entry. An empty list gives its headings, for a GM to type under."""
    id = find_list(book, list_name)
    if id == TEMPLATES:
        first, last = [*free_attributes(book)], [rows.id for rows in book.rows] + ["notes"]
        lines = [_template_line(book, entry) for entry in book.entries(id)]
    else:
        columns = book.lists[id].typed_columns
        first, last = [_heading(book, id, each.key) for each in columns], ["Requires", "Help"]
        lines = [_entry_line(book, entry) for entry in book.entries(id)]
    last += [cell_text.RECORD] if any(cell_text.RECORD in line for line in lines) else []
    between = (heading for line in lines for heading in line if heading not in last)
    headings = ["Name", *first, *between, *last]
    if _would_lose_a_row(grid := grid_of(headings, lines)):
        marked = [{cell_text.RECORD: "entry", **line} for line in lines]
        grid = grid_of([*headings, cell_text.RECORD], marked)
    return file_of(grid, kind, id[:31])


def _would_lose_a_row(cells: list[list[CellValue]]) -> bool:
    """Return whether a name such as `Total` or `AXES` would be read as a total or a title.

    A name such as `Flask*` would lose its mark.
    """
    header, *rows = ([str(cell) for cell in row] for row in cells)
    if any(cell_text.read_name(row[0]) != row[0] for row in rows):
        return True
    grid = Grid(header, [GridRow(at, row) for at, row in enumerate(rows, 2)])
    try:
        return len(NamedRows(grid, range(len(header)), 0).rows) < len(rows)
    except Refusal:
        return True


def _heading(book: Rulebook, list_id: str, key: str) -> str:
    part = part_named(book, list_id, key)
    return heading_of(book, list_id, part) if part else key


def _entry_line(book: Rulebook, entry: LibraryEntry) -> EntryCells:
    columns = book.lists[entry.list].columns
    line: EntryCells = {"Name": entry.name}
    for id, _, raw in assignments(entry.written):
        line[_heading(book, entry.list, id)] = written_cell(book, columns.get(fold_id(id)), raw)
    return line


def _template_line(book: Rulebook, entry: LibraryEntry) -> EntryCells:
    def cell(id: str, raw: Any) -> CellValue:
        slot = place_of(book, id)
        return written_cell(book, slot.term, raw) if slot else cell_of(raw)

    line: EntryCells = {}
    for id, raw in as_stated(book, entry.written).items():
        if id == COPIES:
            line[cell_text.RECORD] = json.dumps({"library": raw}, separators=(",", ":"))
        elif isinstance(raw, Mapping):
            rows = book.named.get(id)
            columns = rows.columns if isinstance(rows, Rows) else {}
            line[id] = cell_text.write_named(
                {
                    name: {k: str(written_cell(book, columns.get(k), v)) for k, v in cells.items()}
                    for name, cells in raw.items()
                }
            )
        else:
            line["Help" if id == "help" else id] = cell(id, raw)
    return line | {"Name": entry.name}
