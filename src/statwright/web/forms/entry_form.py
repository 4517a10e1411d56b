"""An entry of the library as the text in a form's boxes, and back again."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise, zip_longest
from math import gcd
from typing import Any, NamedTuple

from pydantic import Field, Json

from statwright.engine.edit.assignments import assignments
from statwright.errors import Refusal
from statwright.prep.npcs import check_template
from statwright.prep.private_copies import COPIES, private_copies, with_copies
from statwright.prep.stat_blocks import as_stated, from_stated
from statwright.prep.templates import template_values
from statwright.rulebook.library.entries import (
    Written,
    compile_entry,
    grant_targets,
    is_cell_formula,
)
from statwright.rulebook.model import TEMPLATES, LibraryEntry, Rulebook, Term
from statwright.rulebook.places import place_of
from statwright.rulebook.syntax.toml_positions import KeyPath
from statwright.spreadsheets.cells.cell_values import Purpose, read_cell
from statwright.spreadsheets.cells.cells import read_list
from statwright.web.api.bodies import Text
from statwright.web.forms.boxes import BoxesForm, Texts, as_text, from_text, picked_lists
from statwright.web.forms.merging import Conflict, Side, merge
from statwright.words import clean_name, fold, fold_id, quote


class Amount(NamedTuple):
    """A line of an entry's grants, or of a template's bonuses."""

    # A grant's row, where it is for only one, or a bonus's label.
    label: str = ""
    id: str = ""
    amount: str = ""


class EntryForm(BoxesForm):
    """An entry's cells are in `values`, by their columns' keys."""

    name: Text = ""
    # The name of the entry that the form was opened to change, and its keys at that time.
    was: Text = ""
    original: Json[dict[str, Any]] = Field(default={})
    # A template's private copies of entries, which have no boxes.
    copies: Json[dict[str, Any]] = Field(default={})
    # By a conflict's key, whose value to keep where someone else has changed the same box.
    chosen: dict[Text, Side] = Field(default={})
    # Whether a new entry may take the place of one with its name.
    replace: bool = False
    # The id of the character that it is being saved from.
    character: Text = ""
    # Whether the page has brought it back from an earlier visit.
    restored: bool = False
    # What is granted to each attribute.
    scores: dict[Text, Text] = Field(default={})
    labels: Texts = Field(default=[])
    ids: Texts = Field(default=[])
    amounts: Texts = Field(default=[])
    requires: Text = ""
    help: Text = ""

    @property
    def lines(self) -> list[Amount]:
        columns = zip_longest(self.labels, self.ids, self.amounts, fillvalue="")
        return [Amount(*(text.strip() for text in each)) for each in columns]

    def add_line(self, line: Amount) -> None:
        for texts, text in zip((self.labels, self.ids, self.amounts), line, strict=True):
            texts.append(text)


# From an entry to its form


def form_of(book: Rulebook, list_id: str, written: Written) -> EntryForm:
    form = EntryForm()
    if list_id == TEMPLATES:
        _fill_template(book, written, form)
    else:
        _fill_entry(book, list_id, written, form)
    return form


def _fill_entry(book: Rulebook, list_id: str, written: Written, form: EntryForm) -> None:
    columns = book.lists[list_id].columns
    for id, _, raw in assignments(written):
        key = fold(id)
        if key in columns:
            form.values[key] = as_text(book, columns[key], raw)
        elif key in ("requires", "help"):
            setattr(form, key, str(raw))
        else:
            target, amount = id.partition(".")[2], as_text(book, None, raw)
            (term, row), *others = grant_targets(book, target)
            if term.id in book.attributes and not others:
                form.scores[term.id] = amount
            else:
                form.add_line(Amount(row or "", fold_id(target) if others else term.id, amount))


def _fill_template(book: Rulebook, written: Written, form: EntryForm) -> None:
    lists, stated = picked_lists(book), as_stated(book, written)
    form.help, form.copies = str(stated.pop("help", "")), stated.pop(COPIES, {})
    for label, amounts in stated.pop("bonuses", {}).items():
        for id, raw in amounts.items() or [("", "")]:
            form.add_line(Amount(label, id, as_text(book, None, raw)))
    for id, raw in stated.items():
        if id not in lists:
            slot = place_of(book, id)
            form.values[id] = as_text(book, slot and slot.term, raw)
            continue
        form.rows[id] = list(map(str, raw)) if isinstance(raw, dict | list) else read_list(str(raw))
        for place, cells in enumerate(raw.values() if isinstance(raw, dict) else ()):
            for key, cell in cells.items():
                form.values[f"{id}.{place}.{key}"] = as_text(book, lists[id].columns[key], cell)


# From a form to its entry


def written_of(book: Rulebook, list_id: str, form: EntryForm) -> dict[str, Any]:
    """Return the entry as a rulebook holds it. What cannot be read stays text, for `checked`."""
    if list_id == TEMPLATES:
        written = _template(book, form)
    else:
        written = form.cells(book, book.lists[list_id])
        written |= {"grants": _grants(book, form), "requires": form.requires.strip()}
    written["help"] = form.help.strip()
    return {key: value for key, value in written.items() if value not in ("", {}, [])}


def _grants(book: Rulebook, form: EntryForm) -> dict[str, Any]:
    pairs = [(id, amount) for id, amount in form.scores.items() if amount.strip()]
    for row, id, amount in form.lines:
        if amount and not id:
            raise Refusal(f"Choose what {quote(amount)} is added to.")
        if id:
            term = grant_targets(book, id)[0][0]
            if not amount:
                raise Refusal(f"Say how much it adds to {term.label}.")
            pairs.append((term.id_in(row) if row and term.rows else id, amount))
    return {id: amount for id, amount in _amounts(book, pairs).items() if amount}


def _amounts(book: Rulebook, pairs: list[tuple[str, str]]) -> dict[str, Any]:
    if len({fold(id) for id, _ in pairs}) < len(pairs):
        raise Refusal("Two lines add to the same number. Make them one.")
    return {id: from_text(book, None, amount) for id, amount in pairs}


def _template(book: Rulebook, form: EntryForm) -> dict[str, Any]:
    stated = form.written(book) | {COPIES: form.copies}
    # An entry may have been deleted, and so copied into the template, since the form was opened.
    saved = book.library.get((TEMPLATES, fold(form.was)))
    copies = private_copies(book, stated) | private_copies(book, saved.written if saved else {})
    written = from_stated(book, with_copies(stated, copies.values()))
    bonuses: dict[str, list[tuple[str, str]]] = {}
    for label, id, amount in filter(any, form.lines):
        pairs = bonuses.setdefault(clean_name(label, "A bonus's label"), [])
        pairs += [(id, amount)] if id else []
    return written | {"bonuses": {name: _amounts(book, each) for name, each in bonuses.items()}}


def tidied(book: Rulebook, list_id: str, written: Written) -> dict[str, Any]:
    """Return an entry as saving its form unchanged would write it."""
    return written_of(book, list_id, form_of(book, list_id, written))


def edited(book: Rulebook, list_id: str, form: EntryForm) -> tuple[Written, list[Conflict]]:
    """Return the entry with what was changed in this form, merged with any other tab's edit.

    A conflict takes the chosen side, or this form's value until a side is chosen.
    """
    typed, entry = written_of(book, list_id, form), book.library.get((list_id, fold(form.was)))
    if entry is None:
        return typed, []
    now = tidied(book, list_id, entry.written)
    after, conflicts = merge(form.original, typed, now, form.chosen)
    return entry.written if json.dumps(after) == json.dumps(now) else after, conflicts


def checked(book: Rulebook, list_id: str, name: str, written: Written) -> LibraryEntry:
    """Return the entry compiled, or refuses it by the label of the box that is wrong."""

    @contextmanager
    def checking(path: KeyPath) -> Iterator[None]:
        try:
            yield
        except Refusal as refusal:
            if path[0] == "requires":
                raise Refusal("Requires: ", refusal) from None
            if path[0] == "grants":
                label = grant_targets(book, str(path[1]))[0][0].label
                raise Refusal(f"What it adds to {label}: ", refusal) from None
            raise

    check_typed_entry(book, list_id, written)
    if list_id == TEMPLATES:
        check_template(book, written)
    entry = compile_entry(book, list_id, name, written, checking)
    _check_steps(book, entry)
    return entry


def _check_steps(book: Rulebook, entry: LibraryEntry) -> None:
    """Refuse a grant that would take a step die between two steps, as +1 does a d4."""
    steps = sorted(book.spec.scale.steps)
    stride = gcd(*(high - low for low, high in pairwise(steps)))
    for grant in entry.grants if stride else ():
        if (
            grant.term.id in book.attributes
            and isinstance(grant.amount, int)
            and grant.amount % stride
        ):
            raise Refusal(
                f"What it adds to {grant.term.label}: one step up is {stride}, "
                f"and one step down is -{stride}."
            )


def check_typed_entry(book: Rulebook, list_id: str, written: Written) -> None:
    """Refuse any text in a number's box that a spreadsheet's cell may not hold either."""
    is_template = list_id == TEMPLATES
    for id, _, raw in template_values(book, written) if is_template else assignments(written):
        term: Term | None
        purpose: Purpose = "template" if is_template else "value"
        if is_template:
            term = slot.term if (slot := place_of(book, id)) else None
        elif id.startswith("grants."):
            term, purpose = grant_targets(book, id.removeprefix("grants."))[0][0], "grant"
        else:
            term = book.lists[list_id].columns.get(id)
            # A cell's formula is read as a grant's is, and checked when the entry is compiled.
            purpose = "grant" if term and is_cell_formula(term, raw) else purpose
        if term and term.type.kind in ("number", "dice") and isinstance(raw, str):
            read_cell(book, term, raw, purpose=purpose)
