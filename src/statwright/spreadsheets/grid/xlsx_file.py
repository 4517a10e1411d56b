"""Reading one tab of an XLSX workbook, and writing a workbook."""

import io
import re
import warnings
import zipfile
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from decimal import Decimal
from itertools import islice
from typing import Any

from statwright import limits
from statwright.errors import PastLimit, Refusal
from statwright.spreadsheets.cells.cells import RECORD, guard
from statwright.spreadsheets.grid.grid import (
    SAVE_AGAIN,
    Grid,
    GridRow,
    filled,
    too_many_cells,
    top_rows,
)
from statwright.spreadsheets.grid.header import MeaningOf, likeness, split_at_header
from statwright.words import fold, listed, quote, suggest

# The size of a sheet in Excel.
_SHEET_ROWS, _SHEET_COLUMNS = 2**20, 2**14


def write_xlsx(grid: Sequence[Sequence[object]], title: str) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    header, *rows = grid
    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet(title)
    sheet.freeze_panes = "B2"
    for place, heading in enumerate(header):
        longest = max(len(str(row[place])) for row in [header, *rows[:100]])
        width = 12 if heading == RECORD else min(longest, 40) + 3
        sheet.column_dimensions[get_column_letter(place + 1)].width = width

    def written(value: object, font: Font | None = None) -> Any:
        if not isinstance(value, str) or not value:
            return None if value == "" else value
        cell = WriteOnlyCell(sheet)
        # Set past openpyxl, which takes text that starts with = for a formula. Excel reads
        # _x0041_ as a letter, unless its underscore is written in that way too.
        cell._value = re.sub(r"_(?=x[0-9A-Fa-f]{4}_)", "_x005F_", value)  # type: ignore[attr-defined]
        cell.data_type = "s"
        if guard(value) != value:
            cell.quotePrefix = True
        if font:
            cell.font = font
        return cell

    sheet.append([written(heading, Font(bold=True)) for heading in header])
    for row in rows:
        sheet.append([written(value) for value in row])
    data = io.BytesIO()
    workbook.save(data)
    return data.getvalue()


def read_xlsx(data: bytes, meaning_of: MeaningOf, tab: str | None, names: Sequence[str]) -> Grid:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            _check_archive(archive)
        with warnings.catch_warnings():
            # They are about styles and extensions, which are not read.
            warnings.simplefilter("ignore")
            return _read_tab(data, meaning_of, tab, names)
    except Refusal:
        raise
    except Exception:
        # A damaged archive or part raises whatever the parser at that depth happens to.
        raise Refusal("The workbook is damaged or cut off. Save or download it again.") from None


def _check_archive(archive: zipfile.ZipFile) -> None:
    parts = archive.infolist()
    # zipfile never unpacks more than a part declares.
    size, limit = sum(part.file_size for part in parts), limits.WORKBOOK_UNPACKED_BYTES
    if size > limit:
        raise PastLimit(f"It unpacks to {size:,} bytes, past the limit of {limit:,}. Split it.")
    if len(parts) > limits.WORKBOOK_PARTS:
        raise PastLimit(
            f"It is past the limit of {limits.WORKBOOK_PARTS:,} parts. "
            "Copy the sheet to a new workbook."
        )
    if not any(
        part.filename.startswith("xl/") and part.filename.endswith(".xml") for part in parts
    ):
        raise Refusal(f"It is a zip archive or an ODS file, not an XLSX workbook. {SAVE_AGAIN}")
    if any(_is_past_a_spreadsheet(archive.read(p)) for p in parts if "worksheets" in p.filename):
        raise PastLimit(f"It has more rows or columns than a spreadsheet holds. {SAVE_AGAIN}")


def _is_past_a_spreadsheet(xml: bytes) -> bool:
    """Return whether a sheet is too large. openpyxl would build a whole row before counting."""
    if xml.count(b"<row") > _SHEET_ROWS:
        return True
    wide = (row for row in xml.split(b"<row") if len(row) > _SHEET_COLUMNS)
    return any(sum(map(row.count, (b"<c ", b"<c>", b"<c/"))) > _SHEET_COLUMNS for row in wide)


def _choose_tab(fits: Mapping[str, int], tab: str | None, names: Sequence[str]) -> str:
    """Return the tab that was asked for, or one of these names, or the best that `fits` counts."""
    if tab:
        for title in sorted(fits, key=lambda each: each != tab):
            if fold(title.strip()) == fold(tab.strip()):
                return title
        raise Refusal(f"It has no tab called {quote(tab)}. {suggest(tab, fits)}")

    def rank(title: str) -> tuple[object, ...]:
        words = _stems(title) if fits[title] else set()
        return [(_stems(name) == words, _stems(name) <= words) for name in names], fits[title]

    return max(fits, key=rank)


def _stems(title: str) -> set[str]:
    """Return a title's words without their endings, so that Classes is Class."""
    return {re.sub(r"(?<=..)(?:[es]+|ies|y)$", "", w) for w in re.findall(r"[^\W_]+", fold(title))}


def _read_tab(data: bytes, meaning_of: MeaningOf, tab: str | None, names: Sequence[str]) -> Grid:
    from openpyxl import load_workbook

    def opened(results: bool) -> Any:
        return load_workbook(io.BytesIO(data), read_only=True, data_only=results, keep_links=False)

    with closing(opened(False)) as workbook:
        sheets = [sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"]
        fits = {sheet.title: likeness(top_rows(_texts(sheet)), meaning_of) for sheet in sheets}
        title = _choose_tab(fits, tab, names)
        rows = list(filled(_texts(workbook[title])))
        merges = _merges(workbook[title])
    if any(cell.startswith("=") for row in rows for cell in row.cells):
        with closing(opened(True)) as workbook:
            _put_results(rows, workbook[title])
    grid = split_at_header(_spread([row for row in rows if row.own_cells()], merges), meaning_of)
    grid.tab, grid.tabs = title, list(fits)
    if others := [quote(each) for each in fits if each != title and fits[each] and not tab]:
        grid.notes.append(f"Only the tab {quote(title)} was read, not {listed(others)}.")
    return grid


def _merges(sheet: Any) -> list[Any]:
    """Return each merged range's left, top, right and bottom, which read-only openpyxl omits."""
    from openpyxl.utils import range_boundaries

    with sheet._get_source() as part:
        found = re.findall(rb"mergeCell\s+ref=.([A-Z]+\d+:[A-Z]+\d+)", part.read())
    return [range_boundaries(each.decode()) for each in found]


def _spread(rows: list[GridRow], merges: list[Any]) -> list[GridRow]:
    """Return the rows, with a merged cell's text in every place that it covers."""
    numbers, cells = [row.number for row in rows], 0
    merged: list[set[int]] = [set() for _ in rows]
    for left, top, right, bottom in merges:
        covered = range(bisect_left(numbers, top), bisect_right(numbers, bottom))
        places = range(left - 1, min(right, limits.SPREADSHEET_COLUMNS))
        if not covered or numbers[covered[0]] != top:
            continue
        if (cells := cells + len(covered) * places.stop) > 2 * limits.SPREADSHEET_CELLS:
            raise too_many_cells()
        text = rows[covered[0]].cell(left - 1)
        for at in covered if text.strip() else ():
            row = rows[at].cells
            row += [""] * (places.stop - len(row))
            row[places.start : places.stop] = [text] * len(places)
            merged[at].update(places[1:] if at == covered[0] else places)
    return [row._replace(merged=frozenset(each)) for row, each in zip(rows, merged, strict=True)]


def _texts(sheet: Any) -> Iterator[list[str]]:
    # Some programs write a size that is too small, or far too large.
    sheet.reset_dimensions()
    return ([_text(value) for value in row] for row in sheet.iter_rows(values_only=True))


def _put_results(rows: list[GridRow], sheet: Any) -> None:
    """Replace each formula with its saved result. A formula with no result stays as text."""
    by_number = {row.number: row.cells for row in rows}
    sheet.reset_dimensions()
    for number, results in enumerate(islice(sheet.iter_rows(), rows[-1].number), 1):
        cells = by_number.get(number, [])
        for place, (text, result) in enumerate(zip(cells, results, strict=False)):
            if text.startswith("=") and (result.value is not None or result.data_type == "str"):
                cells[place] = _text(result.value)


def _text(value: object) -> str:
    match value:
        case None:
            return ""
        case bool():
            return "yes" if value else "no"
        case float():
            # A spreadsheet shows 15 digits; the rest is the noise of its arithmetic.
            text = f"{Decimal(f'{value:.15g}'):f}"
            # A fourth decimal tells it from the text 1.234, which may be thousands.
            return f"{text}0" if text[-4:-3] == "." else text
        case str():
            return re.sub(r"_x([0-9A-Fa-f]{4})_", lambda code: chr(int(code[1], 16)), value)
    # An array formula keeps its text in an object.
    return str(getattr(value, "text", value)).removesuffix(" 00:00:00")
