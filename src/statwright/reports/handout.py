"""Text that the printed and exported sheets share."""

from statwright.arithmetic import show
from statwright.engine.checks.offers import grants_in_words
from statwright.engine.checks.problems import problems
from statwright.engine.explain.prose import prose
from statwright.engine.explain.working import in_words
from statwright.engine.sheet.layout import LEGENDS, MARKS, Cell, condition_details, condition_title
from statwright.engine.sheet.sheet import Sheet
from statwright.messages import FOR_READERS
from statwright.rulebook.model import CONDITIONS, FieldTerm, LibraryEntry, Rulebook
from statwright.words import one_line


def short_names(book: Rulebook) -> dict[str, str]:
    """Return a short, distinct name for each attribute, by its id."""
    attributes = book.attributes.values()
    for length in (3, 4, 6):
        names = {each.id: each.abbreviation or each.label[:length].upper() for each in attributes}
        if len(set(names.values())) == len(names):
            return names
    return {each.id: each.id for each in attributes}


def legend(text: str) -> str:
    """Return the legend for the marks in a text."""
    return "   ".join(LEGENDS[kind] for kind, mark in MARKS.items() if mark in text)


def permanent(cell: Cell) -> str:
    """Return the note, such as `base 8`, for a field that a bonus or a grant has changed."""
    if not (cell.boosted and isinstance(cell.term, FieldTerm)):
        return ""
    return f"base {cell.term.spec.prefix}{show(cell.permanent, signed=cell.term.spec.signed)}"


def in_full(cell: Cell, *, top: bool = True) -> str:
    """Return a value with its mark, unit and maximum, such as `18† of 22` or `60 lb`."""
    text = f"{cell.text}{MARKS.get(cell.mark, '')} {cell.unit}".strip()
    if top and cell.out_of is not None:
        text += f" of {show(cell.out_of)}"
    return f"{text} ({permanent(cell)})" if permanent(cell) else text


def is_blank(cell: Cell) -> bool:
    return cell.value is None or cell.value in ("", [])


def bonus_lines(sheet: Sheet) -> list[str]:
    """Return each bonus with its amounts, and each condition with its grants and help."""

    def label(id: str) -> str:
        slot = sheet.bonus_slot(id)
        return id if slot is None else f"{slot.row or ''} {slot.term.label}".strip()

    entries = {p.name: p.entry for p in sheet.character.picks if p.rows.id == CONDITIONS}
    lines = []
    for bonus in sheet.character.bonuses:
        effects = ", ".join(
            f"{label(id)} {show(n, signed=True)}" for id, n in bonus.amounts.items()
        )
        if entry := entries.get(bonus.name):
            effects = _effects(sheet, entry)
        title = condition_title(sheet, bonus.name)
        effects = ", ".join(filter(None, (*condition_details(sheet, bonus.name), effects)))
        lines.append(f"{title}: {effects}" if effects else title)
    return lines


def pick_lines(sheet: Sheet) -> list[str]:
    """Return the grants and help of each race, talent and item."""
    picks = (pick for pick in sheet.character.picks if pick.rows.id != CONDITIONS)
    return [f"{pick.name}: {effects}" for pick in picks if (effects := _effects(sheet, pick.entry))]


def _effects(sheet: Sheet, entry: LibraryEntry) -> str:
    grants = ", ".join(grants_in_words(sheet, entry))
    if grants and (when := sheet.book.lists[entry.list].grants_when):
        grants += f", while {prose(sheet.book, when.code).lower()}"
    return ". ".join(filter(None, (grants, one_line(entry.help))))


def option_lines(sheet: Sheet) -> list[str]:
    """Return each option that has been set, with its value."""
    chosen = (term for term in sheet.book.options.values() if term.key in sheet.character.options)
    return [f"{term.label}: {in_words(sheet.book, sheet.value(term), term)}" for term in chosen]


def asides(sheet: Sheet) -> dict[str, list[str]]:
    """Return the lines between a sheet's sections and its notes, by title."""
    character = sheet.character
    found = {
        "What the picks give": pick_lines(sheet),
        "Bonuses": bonus_lines(sheet),
        "Options": option_lines(sheet),
        "The GM's overrides": [str(each["message"]) for each in character.overrides],
        "To keep in mind": [FOR_READERS(problem) for problem in problems(sheet)],
    }
    return {title: lines for title, lines in found.items() if lines}
