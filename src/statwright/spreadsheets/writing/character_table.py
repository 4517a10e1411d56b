"""CSV and XLSX: a row for each character, which `import` reads back without loss."""

import io
import json
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from typing import Any

from statwright import limits
from statwright.arithmetic import Number, is_number, parse_number
from statwright.engine.character import Character
from statwright.engine.checks.problems import errors
from statwright.engine.conditions import condition_column, written_parts
from statwright.engine.edit.totals import is_total
from statwright.engine.sheet.sheet import Sheet
from statwright.errors import PastLimit, Refusal
from statwright.files import character_file
from statwright.files.exported import Exported, file_for
from statwright.messages import Fix, Message
from statwright.rulebook.library.library_text import without_entries
from statwright.rulebook.model import FieldTerm, Rows, Rulebook, Term, TypedTerm, Value, ValueTerm
from statwright.rulebook.typed_values import read_typed
from statwright.spreadsheets.cells import cells as cell_text
from statwright.spreadsheets.grid.csv_file import write_csv
from statwright.spreadsheets.grid.xlsx_file import write_xlsx
from statwright.words import listed

CellValue = str | int | Decimal

# Excel holds 32,767 UTF-16 units in a cell, and a character may take two, or an escape.
_CELL_LENGTH = 16_000
_DIGITS = 15


def as_spreadsheet(characters: Sequence[Character], kind: str) -> Exported:
    data = file_of(_grid(characters), kind, "Characters")
    return Exported({file_for(characters, f".{kind}"): data}, list(_notes(characters)))


def file_of(grid: Sequence[Sequence[CellValue]], kind: str, tab: str) -> bytes:
    """Return a `csv` or an `xlsx` file. Refuse one that is too large to be imported again."""
    data = write_csv(grid) if kind == "csv" else write_xlsx(grid, tab)
    _check_size(len(data), limits.SPREADSHEET_BYTES)
    if kind == "xlsx":
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            unpacked = sum(part.file_size for part in archive.infolist())
        _check_size(unpacked, limits.WORKBOOK_UNPACKED_BYTES)
    return data


def _check_size(size: int, limit: int) -> None:
    if size > limit:
        raise PastLimit(
            f"The spreadsheet would take {size:,} bytes, past the limit of {limit:,} that can be "
            "imported again. Export fewer at a time."
        )


def _grid(characters: Sequence[Character]) -> list[list[CellValue]]:
    if len(games := dict.fromkeys(each.book.id for each in characters)) > 1:
        raise Refusal(
            f"A spreadsheet holds one game, and these are for {listed(games, 'and')}. "
            "Export each game by itself."
        )
    lines = [_cells(character) for character in characters]
    return grid_of((heading for line in lines for heading in line), lines)


def grid_of(
    headings: Iterable[str], lines: Sequence[Mapping[str, CellValue]]
) -> list[list[CellValue]]:
    """Return a header and rows. Text that is too long for a cell continues in the next column."""
    grid: list[list[CellValue]] = [[] for _ in range(len(lines) + 1)]
    for heading in dict.fromkeys(headings):
        cells = [line.get(heading, "") for line in lines]
        longest = max((len(str(cell)) for cell in cells), default=0)
        for start in range(0, longest or 1, _CELL_LENGTH):
            grid[0].append(heading + (cell_text.CONTINUED if start else ""))
            for row, cell in zip(grid[1:], cells, strict=True):
                is_text = isinstance(cell, str)
                row.append(str(cell)[start : start + _CELL_LENGTH] if is_text or start else cell)
    return grid


def _cells(character: Character) -> dict[str, CellValue]:
    """Return a character's cells by heading. An unset field stays empty, to keep its default."""
    book, sheet = character.book, Sheet(character)
    plain = [term for term in book.terms if not term.rows]
    fields = [term for term in plain if isinstance(term, FieldTerm)]
    cells: dict[str, CellValue] = {"name": character.name}
    cells |= dict.fromkeys(book.attributes, "")
    cells |= {term.id: cell_of(character.stored(term)) for term in fields}
    cells |= {rows.id: _rows(character, rows) for rows in book.rows}
    cells["bonuses"] = cell_text.write_named(
        {
            bonus.name: {
                id: str(written_cell(book, condition_column(book, id), raw))
                for id, raw in written_parts(book, bonus).items()
            }
            for bonus in character.bonuses
        }
    )
    cells |= {
        "notes": character.notes,
        "npc": cell_of(character.npc),
        "draft": cell_of(character.draft),
    }
    cells |= {term.id: cell_of(character.stored(term)) for term in book.options.values()}
    derived = [
        t
        for t in plain
        if isinstance(t, ValueTerm) and not (t.spec.hidden is True or t.spec.creation)
    ]
    cells |= {term.id: cell_of(sheet.value(term)) for term in derived if term.id not in cells}
    return cells | {cell_text.RECORD: _record(sheet, cells)}


def cell_of(value: Value) -> CellValue:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        return cell_text.write_list(map(str, value))
    return _number(value) if isinstance(value, int | Fraction) else value or ""


def written_cell(book: Rulebook, term: Term | None, raw: Any) -> CellValue:
    """Return the cell for a value as a rulebook holds it. With no term it is an amount."""
    with suppress(Refusal):
        if isinstance(term, TypedTerm):
            raw = read_typed(book, term, raw, term.label)
        elif isinstance(raw, str) and is_number(raw):
            raw = parse_number(raw, "It")
    return cell_of(raw)


def _number(number: Number) -> CellValue:
    """Return a number's cell, which is text if a spreadsheet would round the number."""
    decimal = Decimal(number.numerator) / number.denominator
    if Fraction(decimal) != number or len(f"{abs(decimal):f}") > _DIGITS or "E" in str(decimal):
        return str(number)
    if number.denominator == 1:
        return int(number)
    return decimal


def _rows(character: Character, rows: Rows) -> str:
    return cell_text.write_named(
        {
            row.name: {
                column.key: str(cell_of(character.stored(column, row.name)))
                for column in rows.typed_columns
                if row.cells.get(column.key) is not None
            }
            for row in character.held(rows)
        }
    )


def _record(sheet: Sheet, cells: dict[str, CellValue]) -> str:
    """Return the character's file as JSON, without what the other cells hold."""
    character = sheet.character

    def not_in_cells(stored: Any, prefix: str) -> dict[str, Any]:
        return {id: v for id, v in stored.items() if not str(cells.get(prefix + id, "")).strip()}

    rest = replace(
        character,
        name="",
        notes="",
        fields=not_in_cells(character.fields, ""),
        options=not_in_cells(character.options, "options."),
    ).with_bonuses(())
    record = character_file.to_document(rest, with_rulebook=False)
    if library := character_file.to_document(character, with_rulebook=False).get("library"):
        record["library"] = library
    record["irregular"] = [problem.id for problem in errors(sheet) if not problem.at_creation]
    # So that import can tell a total that was edited from one that is only out of date.
    totals = (term for term in character.book.terms if is_total(term) and term.id in cells)
    record["worked_out"] = {term.id: str(sheet.value(term)) for term in totals}
    kept = {key: value for key, value in record.items() if value or key in character.unknown}
    return json.dumps(kept, separators=(",", ":"))


def _notes(characters: Sequence[Character]) -> Iterator[str]:
    for character in characters:
        book = character.book
        if without_entries(book) or character.picks:
            yield Message(
                f"A spreadsheet does not hold the rulebook of {book.name}.",
                Fix.IMPORT_UNDER_OWN_RULES,
            )
        strange = [
            key
            for rows in (*book.rows, book.conditions)
            for row in character.held(rows)
            for key in row.cells
            if key not in rows.columns
        ]
        if strange:
            keys = listed(dict.fromkeys(strange), "and")
            yield f"A spreadsheet omits parts of rows or bonuses that the rules lack: {keys}."
