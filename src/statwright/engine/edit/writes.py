"""Working out what a rulebook's changes write, and making those writes together."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from statwright.arithmetic import Number
from statwright.dice.ambiguous import as_notation
from statwright.engine.checks.picks import listed_name
from statwright.engine.edit.buffer import EditBuffer
from statwright.engine.sheet.frame import Frame
from statwright.formula.code import DICE, Code
from statwright.rulebook.model import Change, NamesTerm, Rows
from statwright.rulebook.places import Slot
from statwright.words import fold


class Write(NamedTuple):
    """One change to one slot, with its formulas worked out."""

    change: Change
    slot: Slot
    value: Any
    rounds: Number | None


def change_codes(change: Change) -> list[Code]:
    """Return the formulas that decide what a change writes."""
    codes = change.code, change.when, change.rounds, change.reference.key
    return [code for code in codes if code]


def writes_of(change: Change, frame: Frame, skip: Collection[Slot] = ()) -> Iterator[Write]:
    """Yield a change's write if its condition holds, or one for each row that it holds for."""
    for scope in _scopes(change, frame):
        if skip and _slot(change, scope) in skip:
            continue
        if change.when is None or scope.run(change.when):
            slot, value = _slot(change, scope), scope.run(change.code)
            rounds = scope.run(change.rounds) if change.rounds else None
            yield Write(
                change, slot, as_notation(value) if slot.term.type == DICE else value, rounds
            )


def _scopes(change: Change, frame: Frame) -> list[Frame]:
    if (rows := change.every_row_of) is None:
        return [frame]
    names = frame.whose(change.reference.of_target).character.row_names(rows)
    # The rows that every sheet has can be changed, but not dropped.
    is_drop = change.reference.term is rows.names
    return [replace(frame, row=name) for name in names if not (is_drop and name in rows.standard)]


def _slot(change: Change, frame: Frame) -> Slot:
    term, row = frame.place(change.reference)
    if term.rows:
        row = listed_name(frame.whose(change.reference.of_target).character, term.rows, row)
    return Slot(term, row)


def make_writes(buffer: EditBuffer, writes: Sequence[Write], *, may_repeat: bool = False) -> None:
    """Make writes in order. With `may_repeat`, a list may hold an added name already."""
    dropped: dict[tuple[Rows, str], Change] = {
        (rows, fold(each.value)): each.change
        for each in writes
        if (rows := each.slot.term.names_of) and each.change.operator == "-="
    }
    for change, slot, value, rounds in writes:
        term, operator = slot.term, change.operator
        drop = dropped.get((term.rows, fold(slot.row or ""))) if term.rows else None
        # Dropping wins, except that a row which is dropped by name can be set afresh.
        if drop and (drop.every_row_of or change.every_row_of or operator != "="):
            continue
        if isinstance(term, NamesTerm):
            buffer.hold(slot, operator, value, rounds)
        elif term.type.item:
            is_held = may_repeat and term.names_of and buffer.character().row(term.names_of, value)
            if not (is_held and operator == "+="):
                buffer.change(slot, operator, [value])
        else:
            if term.rows and rounds is not None:
                buffer.hold(Slot(term.rows.names), "+=", slot.row or "", rounds)
            buffer.change(slot, operator, value)
