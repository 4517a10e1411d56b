"""Reading a file's header and rows, and refusing a file that is not a spreadsheet."""

from collections.abc import Sequence
from pathlib import PurePath

from statwright import limits
from statwright.errors import PastLimit, Refusal
from statwright.spreadsheets.grid.csv_file import read_csv
from statwright.spreadsheets.grid.grid import SAVE_AGAIN, Grid
from statwright.spreadsheets.grid.header import MeaningOf
from statwright.spreadsheets.grid.xlsx_file import read_xlsx

_OTHER_KINDS = {
    b"\xd0\xcf\x11\xe0": "an old Excel file (XLS), or a workbook with a password",
    b"%PDF": "a PDF",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"\x1f\x8b": "a compressed archive",
}


def read_grid(
    data: bytes, filename: str, meaning_of: MeaningOf, tab: str | None, tab_names: Sequence[str]
) -> Grid:
    """Return a file's header and rows. `meaning_of` recognizes headings, to find the header.

    In a workbook, read `tab`, or else the tab that is named like one of `tab_names`.
    """
    if len(data) > limits.SPREADSHEET_BYTES:
        raise PastLimit(f"It is past the limit of {limits.SPREADSHEET_BYTES:,} bytes. Split it.")
    if not data.removeprefix(b"\xef\xbb\xbf").strip():
        raise Refusal("It is empty. A spreadsheet needs a header, and rows below it.")
    for start, kind in _OTHER_KINDS.items():
        if data.startswith(start):
            raise Refusal(f"It is {kind}, not a CSV or XLSX spreadsheet. {SAVE_AGAIN}")
    suffix, is_zip = PurePath(filename).suffix.lower(), data.startswith(b"PK\x03\x04")
    if is_zip and suffix in (".csv", ".tsv", ".txt"):
        raise Refusal("It is named as CSV text, but holds a zipped workbook. Rename it to .xlsx.")
    if not is_zip and suffix in (".xlsx", ".xlsm"):
        raise Refusal(
            "It is named as XLSX, but is not a workbook. If it is CSV, rename it to .csv."
        )
    if tab and not is_zip:
        raise Refusal("It is CSV text, which has no tabs. Leave the tab out.")
    return read_xlsx(data, meaning_of, tab, tab_names) if is_zip else read_csv(data, meaning_of)
