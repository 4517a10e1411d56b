"""Making a PDF with typst. Users' text reaches it only as JSON data."""

import io
import json
import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache
from importlib import resources
from typing import TYPE_CHECKING, Any

from statwright.arithmetic import show
from statwright.engine.sheet.layout import MARKS, Cell
from statwright.errors import Refusal
from statwright.files.exported import Exported, can_make_pdf
from statwright.reports import handout
from statwright.reports.handout import is_blank
from statwright.rulebook.model import FieldTerm
from statwright.words import listed

if TYPE_CHECKING:
    import typst

Data = dict[str, Any]

_PAPERS = {"a4": "a4", "letter": "us-letter"}
_MOST_BOXES = 60
# Typst's built-in font has these characters, so they need no check.
_BUILT_IN = re.compile("[\t\n -~\xa0-\u017f†‡−–—…]")
# Words that are written from right to left, with whatever stands between them in one phrase.
_RIGHT_TO_LEFT = re.compile(
    "{0}(?:[^A-Za-z+−;\n]{{0,20}}?{0})*".format("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
)
# Typst takes megabytes for each page, and keeps those of its last few runs. So it is given about
# this much JSON at a time.
_BATCH_LENGTH = 12_000


@cache
def _fonts() -> "typst.Fonts":
    import typst

    return typst.Fonts()


def printed(
    template: str, data: Iterable[Data], paper: str, name: str, notes: list[str], *, a_page: int = 1
) -> Exported:
    """Return one PDF of all the characters' `data`, with `a_page` characters on each page."""
    if not can_make_pdf():
        raise Refusal(
            "A PDF needs the package typst, which is not installed and is not made for every "
            "computer. Export as Markdown or as a spreadsheet, and print that."
        )
    import typst

    folder = resources.files(__package__)
    source = (folder / "style.typ").read_bytes() + (folder / template).read_bytes()
    parts, used = [], set[str]()
    for batch in _batches(data, a_page):
        inputs = {"paper": _PAPERS[paper], "characters": f"[{','.join(batch)}]"}
        parts.append(typst.compile(source, format="pdf", font_paths=_fonts(), sys_inputs=inputs))
        if len(parts) > 1:
            # An empty run pushes an older one's pages out of typst's memory.
            typst.compile(b"", format="pdf", font_paths=_fonts())
        used.update(inputs["characters"])
    if missing := _missing_glyphs(used):
        letters = listed((f"{letter} (U+{ord(letter):04X})" for letter in missing), "and")
        notes.append(
            f"Warning: no font on this computer has {letters}, so a box is printed in each place. "
            "Install a font for that script, such as one of the Noto family, and export again."
        )
    return Exported({name: _joined(parts)}, notes)


def _batches(data: Iterable[Data], a_page: int) -> Iterator[list[str]]:
    """Yield the characters' JSON in batches that end at a page break."""
    batch: list[str] = []
    for each in data:
        if len(batch) % a_page == 0 and sum(map(len, batch)) > _BATCH_LENGTH:
            yield batch
            batch = []
        batch.append(json.dumps(_marked(each), ensure_ascii=False))
    yield batch


def _joined(parts: list[bytes]) -> bytes:
    if len(parts) == 1:
        return parts[0]
    from pypdf import PdfWriter

    whole, out = PdfWriter(), io.BytesIO()
    for part in parts:
        whole.append(io.BytesIO(part))
    whole.write(out)
    return out.getvalue()


def _marked(data: Any) -> Any:
    """Return the data with invisible formatting characters added to its text.

    A very long word gets zero-width spaces at which it can break. Arabic or Hebrew is isolated,
    or it would turn the +2 beside it into 2+.
    """

    def breakable(word: re.Match[str]) -> str:
        return re.sub(r"(.{8})(?=\w)", "\\1\u200b", word[0])

    if isinstance(data, dict):
        return {key: _marked(each) for key, each in data.items()}
    if isinstance(data, list | tuple):
        return [_marked(each) for each in data]
    if not isinstance(data, str):
        return data
    return re.sub(r"\S{30,}", breakable, _RIGHT_TO_LEFT.sub("\u2067\\g<0>\u2069", data))


def _missing_glyphs(used: set[str]) -> list[str]:
    """Return the letters that no font has. Typst reports them only when it makes PDF/A."""
    import typst

    unsure = [c for c in sorted(used) if not _BUILT_IN.match(c) and unicodedata.category(c) != "Cf"]
    if not unsure:
        return []
    # Each letter has a line of its own, since typst reports a place in the source only once.
    source = "\n\n".join(f'#"\\u{{{ord(letter):x}}}"' for letter in unsure).encode()
    try:
        typst.compile(source, format="pdf", font_paths=_fonts(), pdf_standards="a-2b")
    except typst.TypstError as error:
        failures = re.findall(r"could not be displayed.*\n.*:(\d+):\d+\n", error.diagnostic)
        return list(dict.fromkeys(unsure[int(line) // 2] for line in failures))
    return []


def value_data(cell: Cell) -> Data:
    return {
        "label": cell.label,
        "text": "" if is_blank(cell) else cell.text,
        "mark": MARKS.get(cell.mark, ""),
        "unit": cell.unit,
        "aside": handout.permanent(cell),
        "flag": cell.value if isinstance(cell.value, bool) else None,
        # A result is bold; a typed value is light, so that it can be corrected by hand.
        "typed": isinstance(cell.term, FieldTerm),
    }


def gauge_data(cell: Cell) -> Data | None:
    """Return a gauge's data, with boxes to tick if there are few enough."""
    if cell.out_of is None:
        return None
    whole = isinstance(cell.out_of, int) and isinstance(cell.value, int)
    boxes = cell.out_of if whole and 0 < cell.out_of <= _MOST_BOXES else 0
    rises = cell.counts_up
    crossed = boxes and max(0, min(boxes, cell.value if rises else boxes - cell.value))
    return {"top": show(cell.out_of), "boxes": boxes, "crossed": crossed, "rises": rises}
