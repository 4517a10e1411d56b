"""A sheet's values and picks as text in boxes, for a template, for NPCs or for a search.

An empty box leaves its value to the rules and the library, so it never hides what they give.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Annotated, Any

from pydantic import BaseModel, Field

from statwright import limits
from statwright.arithmetic import is_number, parse_number, to_json
from statwright.engine.edit.assignments import Assignment
from statwright.engine.edit.totals import is_total, maximum_of
from statwright.errors import Refusal
from statwright.prep.templates import injuries, template_values
from statwright.rulebook.model import TEMPLATES, FieldTerm, Rows, Rulebook, Term, TypedTerm
from statwright.rulebook.places import place_of
from statwright.rulebook.typed_values import as_stored, read_typed
from statwright.sorting import matches
from statwright.spreadsheets.cells.cell_values import read_cell
from statwright.spreadsheets.cells.cells import read_list
from statwright.spreadsheets.writing.character_table import written_cell
from statwright.web.api.bodies import Text
from statwright.web.forms.fields import YES_OR_NO, choices_of
from statwright.words import fold

Texts = Annotated[list[Text], Field(max_length=limits.ROWS)]


class BoxesForm(BaseModel):
    # By a field's id. The cells of what is picked go by `list.place.column`.
    values: dict[Text, Text] = {}
    # The names that are picked, by list.
    rows: dict[Text, Texts] = {}

    def written(self, book: Rulebook) -> dict[str, Any]:
        """Return what is typed, as a template holds it. What cannot be read stays text."""
        lists, written = picked_lists(book), dict[str, Any]()
        for id, text in self.values.items():
            if text.strip() and id.partition(".")[0] not in lists:
                slot = place_of(book, id)
                written[id] = from_text(book, slot.term, text) if slot else text.strip()
        for id, rows in lists.items():
            typed = enumerate(map(str.strip, self.rows.get(id, ())))
            names = {place: name for place, name in typed if name}
            if len(set(map(fold, names.values()))) < len(names):
                raise Refusal(f"{rows.label} has one name twice. Give each one once.")
            found = ((n, self.cells(book, rows, f"{id}.{at}.")) for at, n in names.items())
            if cells := dict(_with_dice_from_name(book, rows, *each) for each in found):
                written[id] = cells if rows.has_cells else list(cells)
        return written

    def cells(self, book: Rulebook, rows: Rows, prefix: str = "") -> dict[str, Any]:
        texts = ((term, self.values.get(prefix + term.key, "")) for term in _columns(rows))
        return {term.key: from_text(book, term, text) for term, text in texts if text.strip()}

    def assignments(self, book: Rulebook) -> list[Assignment]:
        return template_values(book, self.written(book))


def _with_dice_from_name(
    book: Rulebook, rows: Rows, name: str, cells: dict[str, Any]
) -> tuple[str, dict[str, Any]]:
    """Read `Fist (2d6)` as a row with those dice, in a list that has one column of dice."""
    columns = [term for term in rows.typed_columns if term.type.kind == "dice"]
    found = re.fullmatch(r"(.+?) ?\((\d*d\d[^()]*)\)", name, re.I)
    if not found or len(columns) != 1 or (rows.id, fold(name)) in book.library:
        return name, cells
    if columns[0].key in cells:
        return name, cells
    return found[1], cells | {columns[0].key: from_text(book, columns[0], found[2])}


def _columns(rows: Rows) -> list[Term]:
    return [*rows.typed_columns, *filter(is_total, rows.columns.values())]


def picked_lists(book: Rulebook) -> dict[str, Rows]:
    """Return the lists from which a sheet picks several, by id."""
    offered = (book.lists[id] for id in book.library_lists() if id != TEMPLATES)
    return {
        rows.id: rows
        for rows in (*book.rows, *offered)
        if not (rows.holds_one or rows.is_conditions)
    }


def as_text(book: Rulebook, term: Term | None, raw: Any) -> str:
    """Return a value as its box shows it. With no term it is an amount or a formula."""
    return str(written_cell(book, term, raw))


def from_text(book: Rulebook, term: Term | None, text: str) -> Any:
    """Return a box's text as a rulebook holds it."""
    with suppress(Refusal):
        if term and term.type.kind in ("number", "dice"):
            return as_stored(read_cell(book, term, text))
        if isinstance(term, TypedTerm):
            raw = read_list(text) if term.type.kind == "many" else text.strip()
            return as_stored(read_typed(book, term, raw, term.label))
        if is_number(text):
            return to_json(parse_number(text, "It"))
    return text.strip()


@dataclass(frozen=True)
class Box:
    key: str
    label: str
    value: str
    # The default that an empty box shows.
    usual: str = ""
    help: str = ""
    # Labels by value, where it is chosen from a list.
    choices: dict[str, str] | None = None
    offers: tuple[str, ...] = ()
    is_needed: bool = False


@dataclass(frozen=True)
class BoxesView:
    """The boxes that a form shows, which follow from the rulebook and from what is typed."""

    book: Rulebook
    form: BoxesForm

    def scores(self, *, are_drawn: bool = False) -> list[Box]:
        """Return a box for each attribute. Empty, it is the average, unless they are drawn."""
        average = "" if are_drawn else self.book.average
        return [
            self.box(id, each.term, "" if each.is_derived else average)
            for id, each in self.book.attributes.items()
        ]

    def details(self) -> list[Box]:
        """Return a box for each other field and total of an NPC, and all else in the form."""
        book, lists, hurt = self.book, picked_lists(self.book), injuries(self.book)
        boxes = {
            term.id: self.box(term.id, term)
            for term in book.terms
            if not (term.rows or term.id in book.attributes or term.id in lists)
            if term.id in self.form.values or (_is_for_npcs(book, term) and term not in hurt)
        }
        shown = {*boxes, *book.attributes, "notes"}
        others = (
            Box(id, id, text)
            for id, text in self.form.values.items()
            if id not in shown and id.partition(".")[0] not in lists
        )
        return [*boxes.values(), *others]

    def single_picks(self) -> list[Box]:
        """Return a box for each field, such as a race, that holds one of the library's entries."""
        return [
            self.box(id, rows.names)
            for id, rows in self.book.lists.items()
            if rows.holds_one and self.book.entries(id)
        ]

    def picks(self) -> Iterator[tuple[Rows, list[tuple[Box, list[Box]]]]]:
        """Yield each list with its names and their columns, and an empty name to fill."""
        for id, rows in picked_lists(self.book).items():
            names = self.form.rows.get(id, [])
            names = names if names and not names[-1] else [*names, ""]
            yield rows, [self._pick(rows, place, name) for place, name in enumerate(names)]

    def _pick(self, rows: Rows, place: int, name: str) -> tuple[Box, list[Box]]:
        entry = self.book.library.get((rows.id, fold(name)))
        standard = {fold(each): cells for each, cells in rows.standard.items()}
        cells = entry.written if entry else standard.get(fold(name), {})
        keys = {f"{rows.id}.{place}.{term.key}": term for term in _columns(rows)}
        columns = [
            self.box(key, term, cells.get(term.key))
            for key, term in keys.items()
            if name.strip() and rows.has_cells
            if self.form.values.get(key)
            or not (is_total(term) or term.spec.hidden is True or term.stored.locked)
        ]
        return Box(f"{rows.id}.{place}", rows.label, name, offers=self._offers(rows, name)), columns

    def _offers(self, rows: Rows, typed: str) -> tuple[str, ...]:
        names = dict.fromkeys([*rows.standard, *(e.name for e in self.book.entries(rows.id))])
        return tuple(islice((n for n in names if matches(typed, n)), limits.NAMES_SUGGESTED))

    def box(self, key: str, term: Term, usual: object = None) -> Box:
        book, value = self.book, self.form.values.get(key, "")
        if usual is None and not term.picked_default:
            usual = term.plain_default
        shown = "" if usual in (None, "") else as_text(book, term, usual)
        choices = YES_OR_NO if term.type.kind == "flag" else choices_of(book, term)
        if choices is not None:
            choices = {"": f"({choices[shown]})" if shown in choices else "—"} | choices
            choices.setdefault(value, value)
        label = f"{term.label} ({term.spec.unit})" if term.spec.unit else term.label
        ids = [term.id, *(term.typed.from_ if isinstance(term, TypedTerm) else ())]
        lists = filter(None, (book.lists.get(id.removeprefix("library.")) for id in ids))
        offers = tuple(name for rows in lists for name in self._offers(rows, value))
        shown = shown or ("Dice, such as 2d6" if term.type.kind == "dice" else "")
        return Box(key, label, value, shown, term.spec.help, choices, offers, term.is_needed)


def _is_for_npcs(book: Rulebook, term: Term) -> bool:
    is_shown = not (term.family or term.spec.hidden is True or term.spec.creation)
    if is_total(term):
        # An NPC starts unhurt, so only the maximum of its health is asked for.
        return is_shown and not (maximum_of(term) or term is book.role(book.roles.health))
    return isinstance(term, FieldTerm) and is_shown and not term.stored.locked
