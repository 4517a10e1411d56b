"""Printed cards, several to a page, with the values that each character needs in play."""

from collections.abc import Sequence

from statwright.engine.character import Character
from statwright.engine.sheet.layout import MARKS, Cell, RowsTable, layout
from statwright.engine.sheet.sheet import Sheet
from statwright.exports.formats.pdf import Data, gauge_data, printed, value_data
from statwright.files.exported import Exported, file_for
from statwright.formula import tree
from statwright.reports import handout
from statwright.reports.handout import is_blank
from statwright.rulebook.model import FieldTerm, Reference, ValueTerm
from statwright.words import one_line, quote

_CARD_ROWS = 8
_CARD_TEXT = 240


def cards(characters: Sequence[Character], paper: str) -> Exported:
    notes = ["A card has what is needed in play. A PDF sheet has the rest."]
    data = (card_data(Sheet(character), notes) for character in characters)
    return printed("cards.typ", data, paper, file_for(characters, "-cards.pdf"), notes, a_page=8)


def card_data(sheet: Sheet, notes: list[str]) -> Data:
    book, character, sections = sheet.book, sheet.character, layout(sheet)
    health, cells = book.role(book.roles.health), [c for each in sections for c in each.cells]
    lines = [line for section in sections for line in section.attributes]

    names = handout.short_names(book)
    if len(lines) <= 6 and all(len(line.attribute.label) <= 12 for line in lines):
        names = {id: each.label for id, each in book.attributes.items()}

    def cut(text: str) -> str:
        text = one_line(text)
        if len(text) > _CARD_TEXT:
            notes.append(f"The card of {quote(character.title)} has only the start of a long text.")
        return text if len(text) <= _CARD_TEXT else text[:_CARD_TEXT].rstrip() + "…"

    lists = []
    for table in (table for section in sections for table in section.tables if table.lines):
        names_kept = _rows_that_fit(character, table)
        rows = [_brief(name, row) for name, row in table.lines.items() if name in names_kept]
        if not rows:
            continue
        if more := len(table.lines) - len(rows):
            rows.append(f"and {more} more")
            notes.append(f"The card of {quote(character.title)} lacks {more} {table.rows.id}.")
        lists.append([table.rows.label, "; ".join(rows)])
    if bonuses := handout.bonus_lines(sheet):
        lists.append(["Bonuses", cut("; ".join(line.rstrip(".") for line in bonuses))])
    facts = [c for c in cells if c.term is not health and _is_worth_showing(sheet, c)]
    gauges = [c for c in cells if c.term is health]
    return {
        "name": character.title,
        "subtitle": book.name,
        "scores": [[names[line.attribute.id], line.score.text] for line in lines],
        "beside": [
            [family.label, [line.cells[place].text for line in lines]]
            for place, family in enumerate(next(s for s in sections if s.attributes).columns)
            if any(isinstance(member, ValueTerm) for member in family.members.values())
        ],
        "health": value_data(gauges[0]) | {"gauge": gauge_data(gauges[0])} if gauges else None,
        "facts": [value_data(cell) | {"text": cut(cell.text)} for cell in facts],
        "lists": lists,
        "notes": cut(character.notes),
        "legend": handout.legend("".join(MARKS.get(c.mark, "") for c in (*facts, *gauges))),
    }


def _rows_that_fit(character: Character, table: RowsTable) -> list[str]:
    """Return the rows that fit on a card. If not all do, untouched standard rows are left out."""
    own = {row.name for row in character.held(table.rows)}
    all_fit = len(table.lines) <= _CARD_ROWS
    return [name for name in table.lines if all_fit or name in own][:_CARD_ROWS]


def _is_worth_showing(sheet: Sheet, cell: Cell) -> bool:
    """Return false for a value that is blank, off, at a fixed default or shown by the gauge."""
    book, term = sheet.book, cell.term
    if is_blank(cell) or cell.value is False:
        return False
    if term is book.role(book.roles.status):
        return bool(cell.value != "up")
    health = book.role(book.roles.health)
    top = health.out_of.reference if health and health.out_of else None
    if isinstance(top, Reference) and top.term is term:
        return False
    if isinstance(term, FieldTerm):
        is_computed = any(not isinstance(case.code.node, tree.Literal) for case in term.cases)
        is_set = is_computed or sheet.character.stored(term) is not None
        return cell.boosted or (is_set and cell.value != 0)
    return cell.value != 0 or term.spec.signed or bool(term.spec.zero)


def _brief(name: str, row: list[Cell]) -> str:
    """Return a row's dice and results. With no results, give the cells that were changed."""
    results = [cell for cell in row if isinstance(cell.term, ValueTerm) and not is_blank(cell)]
    typed = [cell for cell in row if isinstance(cell.term, FieldTerm) and not is_blank(cell)]
    if results:
        kept = [cell for cell in typed if cell.term.type.kind == "dice"] + results
    else:
        kept = [c for c in typed if c.term.type.kind == "dice" or c.value != c.term.plain_default]
    bare = kept[:1] if results else row[:1]
    texts = [
        str(cell) if cell in bare or cell.term.type.is_word else f"{cell.label.lower()} {cell}"
        for cell in kept
    ]
    return f"{name} {', '.join(texts)}".strip()
