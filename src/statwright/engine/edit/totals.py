"""Totals that a stat block states, such as HP 28, and making a sheet show them."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from statwright.arithmetic import Number, show, tidy
from statwright.engine.character import Character
from statwright.engine.checks.problems import refuse_new_violations
from statwright.engine.edit.assignments import Assignment
from statwright.engine.edit.buffer import EditBuffer
from statwright.engine.sheet.sheet import Sheet
from statwright.engine.sheet.slots import find_slot
from statwright.engine.sheet.trace import Step
from statwright.errors import Refusal
from statwright.rulebook.dependencies import terms_read
from statwright.rulebook.model import FieldTerm, Reference, Rulebook, Term, ValueTerm
from statwright.rulebook.places import Slot, place_of
from statwright.rulebook.typed_values import read_number
from statwright.words import listed


def is_total(term: Term) -> bool:
    """Return whether a term is a worked-out number that a stat block may state."""
    is_number = isinstance(term, ValueTerm) and term.type.kind == "number"
    return is_number and not (term.parameters or term.spec.creation)


def maximum_of(term: Term) -> Term | None:
    """Return the term that a value counts down from, as hit points do from their maximum."""
    top = term.out_of.reference if term.out_of and is_total(term) and not term.rows else None
    if isinstance(top, Reference) and top.term and top.term in terms_read(term.codes()):
        return top.term
    return None


def split_totals(
    book: Rulebook, given: Iterable[Assignment]
) -> tuple[list[Assignment], list[Assignment]]:
    """Return the assignments to fields, and those that state a total."""
    fields, totals = list[Assignment](), list[Assignment]()
    for each in given:
        slot = place_of(book, each.id)
        (totals if slot and each.operator == "=" and is_total(slot.term) else fields).append(each)
    return fields, totals


def with_totals(character: Character, totals: Iterable[Assignment]) -> Character:
    """Return the character with a sheet that shows these totals.

    Each is kept as its difference from what the rules give, so later changes still count.
    """
    wanted: dict[Slot, Number] = {}
    for id, _, raw in totals:
        slot = find_slot(character, id)
        wanted[slot] = read_number(raw, slot.subject)
    if not wanted:
        return character
    before = Sheet(character)
    # One total may depend on another, so each pass settles at least one more.
    for _ in wanted:
        for slot, total in wanted.items():
            character = _with_total(character, slot, total, wanted)
        if not (missed := _missed(Sheet(character), wanted)):
            break
    for slot in missed:
        nearest = show(Sheet(character).step(*slot).value)
        raise Refusal(
            slot.subject, f" cannot be {show(wanted[slot])}: the rules make it {nearest}."
        )
    refuse_new_violations(before, character)
    return character


def _missed(sheet: Sheet, wanted: Mapping[Slot, Number]) -> list[Slot]:
    return [slot for slot, total in wanted.items() if sheet.value(*slot) != total]


def _with_total(
    character: Character, slot: Slot, total: Number, wanted: Mapping[Slot, Number]
) -> Character:
    sheet, book = Sheet(character), character.book
    step = sheet.step(*slot)
    if step.value is None:
        raise Refusal(slot.subject, " depends on something that is blank. Give that too.")
    if step.value == total:
        return character
    gap, top = total - _before_bounds(sheet, step), maximum_of(slot.term)
    if top and Slot(top) not in wanted:
        return _with_total(character, Slot(top), sheet.step(top).value + gap, wanted)
    if top:
        character = _with_total(character, Slot(top), wanted[Slot(top)], wanted)
        return _with_loss(character, slot, total, top)
    if slot.term is book.role(book.roles.health) and slot.term.out_of and is_total(slot.term):
        return _with_loss(character, slot, total, None)
    if isinstance(slot.term, FieldTerm):
        buffer = EditBuffer(character)
        buffer.change(slot, "+=", gap)
        return buffer.character()
    differences = {
        **character.stat_block,
        slot.id: tidy(character.stat_block.get(slot.id, 0) + gap),
    }
    return replace(character, stat_block={id: n for id, n in differences.items() if n})


def _before_bounds(sheet: Sheet, step: Step) -> Number:
    """Return a step's value as it was before any floor or cap."""
    assert step.term
    if all(part.is_bonus for part in step.adjustments):
        return tidy(step.value)
    added = sum(part.value for part in step.bonuses)
    return tidy(sheet.frame(step.row).work_out(step.term).value + added)


def _with_loss(character: Character, slot: Slot, total: Number, top: Term | None) -> Character:
    """Reach a total by recording damage taken, so that it can be healed."""
    sheet = Sheet(character)
    if (gap := total - sheet.step(*slot).value) == 0:
        return character
    read = terms_read(slot.term.codes()) - ({top, *terms_read(top.codes())} if top else set())
    losses = [
        term
        for term in character.book.terms
        if term in read and isinstance(term, FieldTerm) and not term.rows
        if term.type.kind == "number" and term.plain_default == 0
    ]
    if top and gap > 0 and not any(map(sheet.value, losses)):
        most = show(sheet.step(top).value)
        raise Refusal(slot.subject, f" is {show(total)}, which is more than its maximum of {most}.")
    if len(losses) != 1 or sheet.value(losses[0]):
        labels = listed((term.label for term in losses), "and") or "the rules"
        raise Refusal(
            slot.subject,
            f" is {show(total)}, but comes to {show(total - gap)} from {labels}. "
            "Make them agree, or leave it out.",
        )
    buffer = EditBuffer(character)
    buffer.change(Slot(losses[0]), "+=", -gap if top else gap)
    return buffer.character()
