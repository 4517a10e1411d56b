"""Changes to a character, gathered on a copy so that they apply together or not at all."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, cast

from statwright import limits
from statwright.arithmetic import Number, Uncertain, show
from statwright.engine.character import Character
from statwright.engine.checks.picks import listed_name, nearest_entry
from statwright.engine.checks.ranges import newly_out_of_range
from statwright.engine.rows import Row, names_in
from statwright.engine.sheet.sheet import Sheet
from statwright.engine.sheet.slots import no_such_row
from statwright.errors import PastLimit, Refusal
from statwright.messages import Advice, Fix, Message, Subject
from statwright.rulebook import upgrade
from statwright.rulebook.model import NamesTerm, OptionTerm, Rows, Term, Value
from statwright.rulebook.places import Slot
from statwright.rulebook.typed_values import as_stored, check_number, read_typed
from statwright.words import fold, quote, suggest


class EditBuffer:
    def __init__(self, character: Character) -> None:
        self.original, self.book = character, character.book
        self.written: dict[Slot, Value] = {}
        # How many rounds each condition lasts that was given for a time, by its name.
        self.rounds: dict[str, int] = {}
        self._touched: dict[tuple[Rows, str], None] = {}
        self._latest = character

    def character(self) -> Character:
        """Return the character with the changes so far."""
        return self._latest

    def find_row(self, rows: Rows, name: str) -> str | None:
        """Return a row's name as the sheet spells it, or else as the library does."""
        entry = self.original.entry(rows.id, name)
        return self._latest.find_row(rows, name) or (entry.name if entry else None)

    def put(self, slot: Slot, value: Value) -> None:
        """Write a value. None clears it, so that its default applies."""
        term, row, _ = slot
        character = self._latest
        if term.rows and row is not None:
            row = self._put_cell(term.rows, row, term.key, value)
        elif term.names_of and (value is not None or isinstance(term, NamesTerm)):
            value = self._put_names(term.names_of, names_in(value))
        elif isinstance(term, OptionTerm):
            self._latest = replace(character, options=_with(character.options, term.key, value))
        else:
            self._latest = replace(character, fields=_with(character.fields, term.id, value))
        self.written[Slot(term, row)] = value

    def _put_names(self, rows: Rows, names: list[str]) -> Value:
        """Give a list the rows of these names, and return its value as the library spells them."""
        character = self._latest
        if not rows.names.type.words:
            names = [listed_name(self.original, rows, name) for name in names]
        wanted = {fold(name): name for name in names}
        held = {fold(row.name): row for row in character.held(rows)}
        for name in rows.standard:
            if fold(name) not in wanted:
                raise _cannot_drop(rows, name)
            if fold(name) not in held:
                del wanted[fold(name)]
        kept = held if isinstance(rows.names, NamesTerm) else {}
        self._set_rows(rows, [kept.get(key) or Row(name) for key, name in wanted.items()])
        if rows.has_cells:
            self._touched |= {(rows, name): None for key, name in wanted.items() if key not in kept}
        return "".join(names) if rows.holds_one else names

    def _put_cell(self, rows: Rows, name: str, key: str, value: Value) -> str:
        """Write a cell, adding its row if that is new, and return the row's name."""
        row = self._latest.row(rows, name)
        if row is None:
            name = listed_name(self.original, rows, name)
            row = Row(name, upgrade.starting_cells(rows, self.original.entry(rows.id, name)))
        held = {fold(each.name): each for each in self._latest.held(rows)}
        held[fold(row.name)] = replace(row, cells=_with(row.cells, key, value))
        self._set_rows(rows, held.values())
        self._touched[rows, row.name] = None
        return row.name

    def _set_rows(self, rows: Rows, held: Iterable[Row]) -> None:
        after = self._latest.with_rows(rows, held)
        most = limits.BONUSES if rows.is_conditions else limits.ROWS
        if len(after.rows_by_name(rows)) > most:
            what = "bonuses" if rows.is_conditions else "rows"
            raise PastLimit(f"{rows.label} is past the limit of {most} {what}. Drop one.")
        self._latest = after

    def change(self, slot: Slot, operator: str, given: Any) -> None:
        """Apply `=`, `+=` or `-=`, and check the result as if it had been typed."""
        term, subject = slot.term, slot.subject
        if operator != "=":
            if term.rows and not term.rows.spec.if_missing:
                self._existing(term.rows, slot.row or "")
            old = Sheet(self.character()).step(term, slot.row, permanent=True).value
            if old is None:
                cause = f" is blank, so {operator} cannot change it."
                raise Refusal(subject, cause, Advice(Fix.GIVE, (subject,)))
            if isinstance(old, list):
                given = [*old, *given] if operator == "+=" else _without(old, given, subject)
            else:
                given = old + given if operator == "+=" else old - given
        if term.type.kind == "number" and isinstance(given, Uncertain):
            self.put(slot, check_number(term, cast(Number, given), subject))
            return
        value = read_typed(self.book, term, given, subject)
        if operator == "=" and term.names_of and isinstance(value, list):
            # A list of weapons need not repeat the fists that every sheet has.
            value = [*term.names_of.standard, *value]
        self.put(slot, value)

    def hold(self, slot: Slot, operator: str, name: str, rounds: Number | None) -> None:
        """Add or remove a condition or a row. Adding one that is already held does nothing."""
        character, rows = self.character(), slot.term.names_of
        assert rows
        held = character.find_row(rows, name)
        if bool(held) != (operator == "+="):
            self.change(slot, operator, [name])
        if rounds is not None:
            self.rounds[held or listed_name(character, rows, name)] = _whole_rounds(rounds)

    def _existing(self, rows: Rows, name: str) -> str:
        row = self._latest.find_row(rows, name)
        if row is None:
            raise no_such_row(self.character(), rows, name)
        return row

    def drop_row(self, rows: Rows, name: str) -> None:
        row = self._existing(rows, name)
        if row in rows.standard:
            raise _cannot_drop(rows, row)
        self._set_rows(rows, (each for each in self._latest.held(rows) if each.name != row))

    def mistakes(self) -> list[str]:
        """Return a message for each needed cell that is blank, and each number out of range."""
        character = self.character()
        found = [
            _blank(character, rows, row, column)
            for rows, row in self._touched
            for column in rows.typed_columns
            if column.is_needed and character.stored(column, row) is None
            if character.find_row(rows, row) and not character.cell_formula(column, row)
        ]
        # A draft's other numbers may be still to come, so finishing it checks these.
        if not character.draft:
            before, after = Sheet(self.original), Sheet(character)
            found += filter(None, (newly_out_of_range(before, after, s) for s in self.written))
        return found

    def refuse_mistakes(self) -> None:
        if mistakes := self.mistakes():
            raise Refusal(Message.joined("\n", mistakes))


def _with(held: Mapping[str, Any], key: str, value: Value) -> dict[str, Any]:
    """Return a copy of a mapping with one value set, or removed if that is None."""
    changed = {**held, key: as_stored(value)}
    if value is None:
        del changed[key]
    return changed


def _cannot_drop(rows: Rows, name: str) -> Refusal:
    return Refusal(
        f"Every sheet has {quote(name)} among its {rows.label.lower()}. Change it instead."
    )


def _blank(character: Character, rows: Rows, row: str, column: Term) -> str:
    near = nearest_entry(character, rows.id, row)
    guess = f" Did you mean {near}?" if near else ""
    give = Advice(Fix.GIVE, (column.subject(row),))
    return Message(f"{quote(row)} needs its ", Subject(column.key, column.label), ".", give, guess)


def _whole_rounds(rounds: Number) -> int:
    if not isinstance(rounds, int) or not 1 <= rounds <= limits.BONUS_ROUNDS:
        most = f"{limits.BONUS_ROUNDS:,}"
        raise Refusal(f"A condition lasts 1 to {most} whole rounds, not {show(rounds)}.")
    return rounds


def _without(items: list[str], dropped: list[str], subject: Subject) -> list[str]:
    for item in dropped:
        if fold(item) not in map(fold, items):
            raise Refusal(subject, f" does not hold {quote(item)}. {suggest(item, items)}")
    return [item for item in items if fold(item) not in map(fold, dropped)]
