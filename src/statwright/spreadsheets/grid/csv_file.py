"""Reading CSV, with whichever separator gives the best header, and writing it."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace

from statwright import limits
from statwright.errors import Refusal
from statwright.spreadsheets.cells.cells import guard, unguard
from statwright.spreadsheets.grid.grid import (
    SAVE_AGAIN,
    Grid,
    GridRow,
    filled,
    too_many_cells,
    top_rows,
)
from statwright.spreadsheets.grid.header import MeaningOf, likeness, split_at_header

_SEPARATORS = ",;\t|"


def write_csv(rows: Iterable[Iterable[object]]) -> bytes:
    """Return CSV with a byte-order mark, for Excel. Text is escaped so that it is no formula.

    A cell with any separator is quoted, since a spreadsheet may be set to split at each of them.
    The `csv` module quotes only for its own.
    """

    def written(cell: object) -> str:
        text = guard(cell) if isinstance(cell, str) else str(cell)
        is_plain = not re.search(f'[{_SEPARATORS}"\r\n]', text)
        return text if is_plain else '"' + text.replace('"', '""') + '"'

    return "".join(",".join(map(written, row)) + "\r\n" for row in rows).encode("utf-8-sig")


def read_csv(data: bytes, meaning_of: MeaningOf) -> Grid:
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise Refusal(f"It is not UTF-8 text. {SAVE_AGAIN}") from None
    if "\0" in text:
        raise Refusal(f"It is not UTF-8 text: it holds zero bytes. {SAVE_AGAIN}")
    if re.match(r'\s*(?:\[\s*)?\{\s*"|\s*<(?:!doctype|html|\?xml|table)', text, re.IGNORECASE):
        raise Refusal(f"It holds JSON, HTML or XML, not a CSV or XLSX spreadsheet. {SAVE_AGAIN}")

    if max(map(text.count, "\r\n")) > limits.SPREADSHEET_CELLS:
        raise too_many_cells()

    def fit(separator: str) -> tuple[int, int]:
        top: list[GridRow] = []
        # The wrong separator may well break the quoting. The right one is read again, strictly.
        with suppress(Refusal):
            top.extend(top_rows(_split(text, separator, strict=False)))
        return likeness(top, meaning_of), len(top[0].cells) if top else 0

    separator = max(_SEPARATORS, key=fit)
    grid = split_at_header(list(filled(_split(text, separator, strict=True))), meaning_of)
    if grid.rows and text[-1] not in "\r\n" and _ends_early(grid):
        last = grid.rows[-1]
        raise Refusal(
            f"It looks cut off: row {last.number} ends after {len(last.cells)} of "
            f"{len(grid.header)} cells. Save it again, or end that row with a new line."
        )
    return replace(grid, separator=separator)


def _ends_early(grid: Grid) -> bool:
    """Return whether the last row is shorter than every other row, as in a truncated file."""
    *others, last = [grid.header, *(row.cells for row in grid.rows)]
    return len(last) < min(map(len, others))


def _split(text: str, separator: str, *, strict: bool) -> Iterator[list[str]]:
    lines = io.StringIO(text, newline="")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
    number = 1
    try:
        for cells in reader:
            yield [unguard(cell) for cell in cells]
            number += 1
    except csv.Error as error:
        if "limit" in str(error):
            cause = f"has a cell past the limit of {csv.field_size_limit():,} characters. Cut it"
        elif "end of data" in str(error):
            cause = 'opens a quote (") that never closes, so the file may be cut off. Close it'
        else:
            cause = 'has text after a closing quote ("). Quote the whole cell, and double its own'
        raise Refusal(f"Row {number} {cause}.") from None
