"""What differs between two sheets. The terminal, the log, previews and fights all print this."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Any, NamedTuple

from statwright.arithmetic import roughly, show
from statwright.engine.checks.offers import grants_in_words
from statwright.engine.conditions import value_column
from statwright.engine.explain.working import in_words
from statwright.engine.rows import Row
from statwright.engine.sheet.layout import condition_details, condition_title, is_hidden, is_shown
from statwright.engine.sheet.sheet import Sheet
from statwright.rulebook.dependencies import terms_read
from statwright.rulebook.model import CONDITIONS, FieldTerm, Rows, Rulebook, Value, ValueTerm
from statwright.rulebook.places import Slot
from statwright.words import fold


class ValueChange(NamedTuple):
    """A value, with its bonuses, on each sheet. It is None where a sheet lacks it."""

    slot: Slot
    old: Any
    new: Any


class Difference(NamedTuple):
    """A difference in words: `Hit points 20 → 6`, or for a row only a label, `gains Stunned`."""

    label: str
    old: str = ""
    new: str = ""
    # None for a row that is gained or lost.
    slot: Slot | None = None

    @property
    def start(self) -> str:
        """The text before the new value, for those who print that in bold."""
        if self.slot is None:
            return self.label
        return " ".join(filter(None, (self.label, self.old, "→")))

    def __str__(self) -> str:
        return f"{self.start} {self.new}".rstrip()


def changed_values(before: Sheet, after: Sheet, *, brief: bool = False) -> list[ValueChange]:
    """Return every field, value and option that differs, hidden or not, in the sheet's order.

    `brief` leaves out computed values, except health and status.
    """
    old, new = (_values(sheet, brief) for sheet in (before, after))
    changes = (
        ValueChange(slot, *(side[id][1] if id in side else None for side in (old, new)))
        for id, (slot, _) in (old | new).items()
    )
    return [change for change in changes if change.old != change.new]


def _values(sheet: Sheet, brief: bool) -> dict[str, tuple[Slot, Value]]:
    roles = sheet.book.roles.health, sheet.book.roles.status
    return {
        slot.id: (slot, sheet.value(*slot))
        for slot in (*sheet.slots(), *sheet.option_slots())
        if not (brief and isinstance(slot.term, ValueTerm)) or slot.id in roles
    }


def differences(
    before: Sheet, after: Sheet, *, brief: bool = False, ids: bool = False
) -> list[Difference]:
    """Return the differences that a reader of the two sheets would see.

    `brief` is as for `changed_values`, and also leaves out a new row's default cells. `ids` writes
    ids and values as they are typed in a terminal, in place of labels.
    """
    changes = [
        each
        for each in changed_values(before, after, brief=brief)
        if _is_seen(each, before, after) and not (brief and _is_new_default(each, after))
    ]
    damage = _damage_behind_health(after.book, changes)
    values = [_described(each, before, after, ids) for each in changes if each is not damage]
    rows = list(_rows_gained_and_lost(before, after, ids))
    # The cells of a new row follow the line that gains it.
    new_cells = [each for each in values if each.slot and _is_in_new_row(each.slot, before)]
    return [*(each for each in values if each not in new_cells), *rows, *new_cells]


def _is_in_new_row(slot: Slot, before: Sheet) -> bool:
    rows = slot.term.rows
    return rows is not None and fold(slot.row or "") not in _rows(before, rows)


def _is_seen(change: ValueChange, before: Sheet, after: Sheet) -> bool:
    """Return whether a change is on show, and is more than a row gained or lost."""
    term, row, _ = change.slot
    if term.names_of:
        return term.names_of.holds_one and _is_listed(term.names_of.id, before, after)
    if term.rows and fold(row or "") not in _rows(after, term.rows):
        return False
    # The new rules may lack the term.
    sheet = before if change.new is None else after
    if term.rows and term.rows.is_conditions:
        # The line that gains a condition has its value, and its entry says the rest.
        is_typed = term.key in after.character.typed_cells(term.rows, row)
        is_news = is_typed and term is not value_column(after.book)
        is_held = not _is_in_new_row(change.slot, before)
        return (is_held or is_news) and not is_hidden(term, sheet, row)
    return not is_hidden(term, sheet, row) and is_shown(term.rows or term, sheet)


def _is_listed(list_id: str, *sheets: Sheet) -> bool:
    """Return whether any of the sheets shows a list."""
    lists = ((sheet.book.lists.get(list_id), sheet) for sheet in sheets)
    return any(rows and (rows.is_conditions or is_shown(rows, sheet)) for rows, sheet in lists)


def _is_new_default(change: ValueChange, after: Sheet) -> bool:
    """Return whether a change only fills a new row's cell with what nobody typed."""
    term, row, _ = change.slot
    if not term.rows or change.old is not None:
        return False
    return term.key not in after.character.typed_cells(term.rows, row)


def _damage_behind_health(book: Rulebook, changes: list[ValueChange]) -> ValueChange | None:
    """Return the field that rose as health fell, or the reverse, and so says no more."""
    health = book.role(book.roles.health)
    moved = {
        each: each.new - each.old
        for each in changes
        if each.slot.term.type.kind == "number" and None not in (each.old, each.new)
    }
    lost = next((-amount for each, amount in moved.items() if each.slot.term is health), None)
    read = terms_read(health.codes()) if health and lost else ()
    fields = (each for each in moved if isinstance(each.slot.term, FieldTerm))
    behind = [each for each in fields if each.slot.term in read]
    # Health that stops at its floor moves by less than the damage does.
    return next((each for each in behind if lost and moved[each] / lost >= 1), None)


def _described(change: ValueChange, before: Sheet, after: Sheet, ids: bool) -> Difference:
    slot, term = change.slot, change.slot.term

    def text(book: Rulebook, value: Value) -> str:
        if isinstance(value, Fraction) and isinstance(term, ValueTerm):
            return roughly(value, signed=term.spec.signed and not ids)
        if ids:
            return ("" if value is None else term.spec.prefix) + in_words(book, value)
        return in_words(book, value, term)

    old = "" if change.old is None else text(before.book, change.old)
    return Difference(slot.id if ids else slot.label, old, text(after.book, change.new), slot)


def _rows_gained_and_lost(before: Sheet, after: Sheet, ids: bool) -> Iterator[Difference]:
    for id, rows in (before.book.lists | after.book.lists).items():
        if not rows.holds_one and _is_listed(id, before, after):
            had, has = _rows(before, rows), _rows(after, rows)
            for row in (has[key] for key in has if key not in had):
                name = row.name
                if rows.is_conditions:
                    name = bonus_text(after, row) if ids else condition_title(after, name)
                yield Difference(f"gains {name}")
            for name in (had[key].name for key in had if key not in has):
                yield Difference(f"{name} ends" if rows.is_conditions else f"loses {name}")


def bonus_text(sheet: Sheet, bonus: Row) -> str:
    """Return a bonus with its amounts by id, as `Rage (str +2)`, or a condition with its grants."""
    amounts = [f"{id} {show(n, signed=True)}" for id, n in bonus.amounts.items()]
    if not amounts and (entry := sheet.character.entry(CONDITIONS, bonus.name)):
        amounts = grants_in_words(sheet, entry)
    title = condition_title(sheet, bonus.name)
    parts = condition_details(sheet, bonus.name) + amounts
    return f"{title} ({', '.join(parts)})" if parts else title


def _rows(sheet: Sheet, rows: Rows) -> Mapping[str, Row]:
    """Return the rows of a sheet's list with the same id, by their folded names."""
    own = sheet.book.lists.get(rows.id)
    return sheet.character.rows_by_name(own) if own else {}
