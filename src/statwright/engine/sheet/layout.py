"""A sheet arranged in its rulebook's sections. The terminal, the web and print all draw this."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import chain
from typing import Any

from statwright.arithmetic import Number, roughly
from statwright.engine.character import Character
from statwright.engine.conditions import value_column
from statwright.engine.edit.typed_over import value_underneath
from statwright.engine.explain.working import in_words
from statwright.engine.sheet.sheet import Sheet
from statwright.engine.sheet.tones import is_more_worse, number_tone
from statwright.engine.sheet.trace import deciding_bases, departure
from statwright.errors import Refusal
from statwright.rulebook.dependencies import terms_read
from statwright.rulebook.model import Attribute, Case, Family, Rows, Term, ValueTerm
from statwright.rulebook.places import Slot

MARKS = {"ruling": "†", "house": "‡"}
LEGENDS = {"ruling": "† shaped by a ruling", "house": "‡ shaped by a house rule"}


@dataclass(frozen=True)
class Cell:
    slot: Slot
    label: str
    value: Any
    # The value without its bonuses.
    permanent: Any
    text: str
    unit: str
    # `ruling` or `house` where such a rule decides the number.
    mark: str
    out_of: Number | None
    # What the rules or the library give without bonuses, if something is typed over that.
    underneath: str = ""
    # Whether its bonuses help or harm it: `good`, `bad`, `mixed` or `neutral`.
    tone: str = "neutral"
    more_is_worse: bool = False

    @property
    def id(self) -> str:
        return self.slot.id

    @property
    def term(self) -> Term:
        return self.slot.term

    @property
    def boosted(self) -> bool:
        return bool(self.value != self.permanent)

    @property
    def counts_up(self) -> bool:
        """Whether its gauge is a tally that starts empty, and not a supply that starts full."""
        return self.more_is_worse or self.term.at_most is not None or self.term.plain_default == 0

    @property
    def fill(self) -> Fraction:
        """How full its gauge is, from 0 to 1."""
        if not self.out_of or self.out_of < 0 or self.value is None:
            return Fraction(0)
        return max(Fraction(0), min(Fraction(1), Fraction(self.value, self.out_of)))

    @property
    def fill_tone(self) -> str:
        """The tone of a health bar: good above a half, mixed above a quarter, and then bad."""
        left = 1 - self.fill if self.more_is_worse else self.fill
        return "good" if left * 2 > 1 else "mixed" if left * 4 > 1 else "bad"

    def __str__(self) -> str:
        return f"{self.text} {self.unit}".strip()


@dataclass(frozen=True)
class AttributeLine:
    attribute: Attribute
    score: Cell
    # One for each of the section's `columns`.
    cells: list[Cell]


@dataclass(frozen=True)
class RowsTable:
    rows: Rows
    columns: list[Term]
    lines: dict[str, list[Cell]]


@dataclass
class Section:
    title: str
    columns: list[Family] = field(default_factory=list)
    attributes: list[AttributeLine] = field(default_factory=list)
    cells: list[Cell] = field(default_factory=list)
    tables: list[RowsTable] = field(default_factory=list)

    def all_cells(self) -> Iterator[Cell]:
        for line in self.attributes:
            yield from (line.score, *line.cells)
        yield from self.cells
        for table in self.tables:
            yield from chain(*table.lines.values())


def subtitle(character: Character) -> str:
    kinds = [*(["NPC"] if character.npc else []), *(["draft"] if character.draft else [])]
    return " · ".join([character.book.name, *kinds])


def is_shown(part: Term | Rows, sheet: Sheet) -> bool:
    """Return whether a sheet shows a term or a list. A column is shown if any row shows it."""
    term, character = part.names if isinstance(part, Rows) else part, sheet.character
    if (rows := sheet.book.lists.get(term.id)) and is_spare(rows, character):
        return False
    if rows and character.is_being_made and _has_picks_to_review(rows, character):
        return True
    return not all(is_hidden(term, sheet, row) for row in sheet.rows_of(term.rows) or [None])


def _has_picks_to_review(rows: Rows, character: Character) -> bool:
    """Return whether a field that a formula can hide holds entries, which count even if hidden."""
    can_hide = rows.names.hidden_when is not None
    return can_hide and any(pick.rows is rows for pick in character.picks)


def is_hidden(term: Term, sheet: Sheet, row: str | None = None) -> bool:
    """Return whether the rules keep a term off the sheet, in this row if it has rows."""
    if term.spec.hidden is True or (term.spec.creation and not sheet.character.is_being_made):
        return True
    try:
        return bool(term.hidden_when and sheet.evaluate(term.hidden_when, row))
    except Refusal:
        return False


def is_spare(rows: Rows, character: Character) -> bool:
    """Return whether an optional list is left off a sheet, because it has no rows or entries."""
    is_optional = rows.is_offered and rows.spec.optional
    return is_optional and not (character.row_names(rows) or character.book.entries(rows.id))


def is_unused(sheet: Sheet, term: Term, row: str) -> bool:
    """Return whether a cell says nothing about its row, as Healing does not about a rope."""
    assert term.rows
    character, value = sheet.character, sheet.value(term, row)
    if term.rows.is_conditions and not isinstance(term, ValueTerm):
        entry = character.entry(term.rows.id, row)
        formulas = (
            [g.amount.code for g in entry.effects if isinstance(g.amount, Case)] if entry else []
        )
        is_given = character.stored(term, row) is not None or character.cell_formula(term, row)
        return not (is_given or term in terms_read(formulas))
    if value in (None, "", []):
        return not term.is_needed
    is_plain = term.plain_default is not None and character.stored(term, row) is None
    # A signed 0, such as a skill's level, is a score like any other.
    return is_plain and value in (0, "0") and not term.spec.signed


def condition_cells(sheet: Sheet, name: str) -> list[Cell]:
    """Return the cells of a condition that the rules show, whether it uses them or not."""
    columns = sheet.book.conditions.columns.values()
    return [cell(sheet, Slot(each, name)) for each in columns if not is_hidden(each, sheet, name)]


def condition_title(sheet: Sheet, name: str) -> str:
    """Return a condition's name with its value, as in `Frightened 2`, if it uses one."""
    column = value_column(sheet.book)
    if not column or is_hidden(column, sheet, name) or is_unused(sheet, column, name):
        return name
    value = sheet.value(column, name)
    return f"{name} {in_words(sheet.book, value, column)}" if value else name


def condition_details(sheet: Sheet, name: str) -> list[str]:
    """Return what a condition's other cells say, as in `Damage 1d4`."""
    return [
        each.label if each.value is True else f"{each.label} {each}"
        for each in condition_cells(sheet, name)
        if each.value and each.term is not value_column(sheet.book)
        if not is_unused(sheet, each.term, name)
    ]


def layout(sheet: Sheet, *, with_unused: bool = False) -> list[Section]:
    """Return a sheet's sections. `with_unused` keeps the columns that no row uses."""
    book, character = sheet.book, sheet.character
    sections = {title: Section(title) for title in book.spec.groups}

    def section(title: str) -> Section:
        return sections.setdefault(title, Section(title))

    terms = [t for t in book.terms if is_shown(t, sheet) and t.id not in book.attributes]
    beside = [t for t in terms if t.family and t.family.key_type.kind == "attribute"]
    columns = list(dict.fromkeys(term.family for term in beside if term.family))
    for id, attribute in book.attributes.items():
        cells = [cell(sheet, Slot(family.members[id])) for family in columns]
        section(attribute.group).columns = columns
        line = AttributeLine(attribute, cell(sheet, Slot(attribute.term)), cells)
        section(attribute.group).attributes.append(line)
    # Results stand before the fields that they come from: hit points, and then damage.
    for term in sorted(terms, key=lambda term: not isinstance(term, ValueTerm)):
        if not term.rows and term not in beside:
            section(term.spec.group or "Details").cells.append(cell(sheet, Slot(term)))
    for rows in book.rows:
        if is_shown(rows, sheet):
            names, shown = character.row_names(rows), [t for t in terms if t.rows is rows]
            if names and not with_unused:
                shown = [t for t in shown if not all(is_unused(sheet, t, n) for n in names)]
            lines = {name: [cell(sheet, Slot(term, name)) for term in shown] for name in names}
            section(rows.spec.group or rows.label).tables.append(RowsTable(rows, shown, lines))
    return [each for each in sections.values() if each.attributes or each.cells or each.tables]


def cell(sheet: Sheet, slot: Slot) -> Cell:
    term, row, _ = slot
    value, spec = sheet.value(term, row), term.spec
    is_marked = value is not None and sheet.character.show_marks
    used = deciding_bases(sheet.step(term, row)) if is_marked else set()
    try:
        out_of = sheet.evaluate(term.out_of, row) if term.out_of else None
    except Refusal:
        out_of = None
    is_zero = bool(spec.zero) and value == 0
    text = in_words(sheet.book, value, term)
    if isinstance(value, Fraction) and isinstance(term, ValueTerm):
        text = roughly(value, signed=spec.signed)
    elif value and term.type.kind == "dice":
        text = sheet.dice(term, row) or text
    underneath = value_underneath(sheet.character, slot)
    # A stat block spells out numbers that agree with the rules, and those need no mark.
    if sheet.character.npc and underneath == sheet.value(term, row, permanent=True):
        underneath = None
    return Cell(
        slot,
        term.label,
        value,
        sheet.value(term, row, permanent=True),
        spec.zero if is_zero else text,
        "" if is_zero or value is None else spec.unit,
        departure(used) or "",
        out_of,
        "" if underneath is None else in_words(sheet.book, underneath, term),
        "neutral" if value is None else number_tone(sheet, slot),
        is_more_worse(sheet.book, term),
    )
