"""Editing a character: its fields, its bonuses and its rules."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from typing import Any

from statwright import limits
from statwright.arithmetic import Number, is_number
from statwright.engine.character import Character
from statwright.engine.checks.overrides import waive
from statwright.engine.checks.picks import listed_name
from statwright.engine.checks.problems import (
    BrokenRules,
    errors,
    new_violations,
    refuse_new_violations,
)
from statwright.engine.conditions import condition_column
from statwright.engine.creation.steps import follow
from statwright.engine.edit.assignments import Assignment, Given, assignments
from statwright.engine.edit.buffer import EditBuffer
from statwright.engine.edit.totals import split_totals, with_totals
from statwright.engine.edit.typed_over import can_follow, drop_redundant
from statwright.engine.edit.writes import make_writes, writes_of
from statwright.engine.rows import Row
from statwright.engine.sheet.dice_values import negated, read_amount
from statwright.engine.sheet.layout import is_hidden
from statwright.engine.sheet.sheet import Sheet
from statwright.engine.sheet.slots import find_list, find_slot, known_slot, no_such_row, parse_slot
from statwright.errors import PastLimit, Refusal
from statwright.formula.code import DICE
from statwright.messages import Fix, Message
from statwright.rulebook.dependencies import field_id
from statwright.rulebook.model import CONDITIONS, FieldTerm, Rows, Term, ValueTerm
from statwright.rulebook.places import Slot
from statwright.rulebook.typed_values import read_number, read_text, read_typed
from statwright.words import clean_name, clean_text, fold, fold_id, quote, suggest


class Editor:
    """An edit in progress, which applies typed input and collects every mistake in it."""

    def __init__(self, character: Character, override: bool, unlocked: Collection[Term] = ()):
        self.buffer, self.book = EditBuffer(character), character.book
        self.override, self.unlocked = override, unlocked
        self.texts: dict[str, Any] = {}
        self.waived: list[dict[str, str]] = []
        self.mistakes: list[str] = []

    def _try(self, change: Callable[..., None], *arguments: Any) -> None:
        """Make a change, or note why it cannot be made."""
        try:
            change(*arguments)
        except PastLimit:
            raise
        except Refusal as refusal:
            self.mistakes.append(str(refusal))
            if len(self.mistakes) == limits.EDIT_MISTAKES:
                raise _refusal(self.mistakes) from None

    def write(self, given: Given, remove: Iterable[str] = ()) -> Character:
        for dotted in remove:
            self._try(self._remove, dotted)
        for assignment in assignments(given):
            self._try(self.assign, assignment)
        for slot, name in list(self.buffer.written.items()):
            if isinstance(name, str) and slot.term.typed.from_:
                self._try(self._choose_from_rows, slot, name)
        if mistakes := self.mistakes or self.buffer.mistakes():
            raise _refusal(mistakes)
        self._drop_hidden_picks()
        character = self.buffer.character()
        return replace(character, overrides=(*character.overrides, *self.waived), **self.texts)

    def _drop_hidden_picks(self) -> None:
        """Drop the picks that a changed choice hides, as a new race hides the old one's subrace."""
        buffer, lists = self.buffer, self.book.lists
        typed = {field_id(slot.term) for slot in buffer.written}
        held = [
            each
            for each in lists.values()
            if each.names.hidden_when and each.id not in typed and not each.spec.locked
            if buffer.original.row_names(each)
        ]
        if not (held and any(self._is_lasting_choice(slot.term) for slot in buffer.written)):
            return
        before = Sheet(buffer.original)
        shown = [each for each in held if not is_hidden(each.names, before)]
        # Dropping one pick may hide another.
        while hidden := [e for e in shown if is_hidden(e.names, Sheet(buffer.character()))]:
            for rows in hidden:
                shown.remove(rows)
                self._drop_picks(rows)

    def _is_lasting_choice(self, term: Term) -> bool:
        """Return whether it is a pick such as a race. A draft's other choices count as well."""
        rows = self.book.lists.get(term.id)
        character = self.buffer.original
        if rows and rows.lasting and character.offered(rows.id):
            return True
        return bool(term.type.words and character.draft)

    def _drop_picks(self, rows: Rows) -> None:
        """Empty a field of picks. Rows and free text stay unless they grant or require anything."""
        character = self.buffer.character()
        dropped = [
            pick.name
            for pick in character.picks
            if pick.rows is rows and pick.name not in rows.standard
            if not rows.has_cells or pick.entry.grants or pick.entry.requires
        ]
        if dropped:
            kept = [name for name in character.row_names(rows) if name not in dropped]
            self.buffer.put(Slot(rows.names), None if rows.holds_one else kept)

    def assign(self, assignment: Assignment) -> None:
        id, operator, raw = assignment
        if fold_id(id) in ("name", "notes"):
            self._write_text(fold_id(id), operator, raw)
            return
        term, row, _ = self._names_of(id, raw) or parse_slot(self.book, id, self.buffer.find_row)
        slot, kind = Slot(term, row), term.type.kind
        if isinstance(term, ValueTerm):
            bonus = " or add a bonus to it" if term.takes_bonuses else ""
            raise Refusal(
                slot.subject, f" is worked out, not typed in. Change what it depends on{bonus}."
            )
        self._check_lock(slot)
        if operator != "=" and kind not in ("number", "many"):
            raise Refusal(slot.subject, f" is not a number, so {operator} cannot change it. Use =.")
        earlier = self.buffer.written.get(slot)
        if (raw is None or raw == "") and operator == "=" and self._may_be_blank(slot):
            self.buffer.put(slot, None)
        elif operator == "=":
            self.buffer.change(slot, operator, raw)
        elif kind == "number":
            self.buffer.change(slot, operator, read_number(raw, slot.subject))
        else:
            self.buffer.change(slot, operator, read_typed(self.book, term, raw, slot.subject))
        if operator == "=" and earlier is not None and earlier != self.buffer.written[slot]:
            raise Refusal(
                slot.subject, f" is given twice, as {earlier} and {quote(raw)}. Give it once."
            )

    def _names_of(self, id: str, raw: object) -> Slot | None:
        """Return the slot for `gear+=Rope` or `conditions+=Prone`. A number names no row."""
        book = self.book
        rows = book.lists.get(fold_id(id))
        if rows is None or fold_id(id) in book.spellings or is_number(str(raw)):
            return None
        return Slot(rows.names)

    def _may_be_blank(self, slot: Slot) -> bool:
        """Return whether an empty value clears a slot. An empty number is usually a mistake."""
        term, original = slot.term, self.buffer.original
        if can_follow(original, slot) or (term.picked_default and term.id in original.fields):
            return True
        free_text = term.type.kind == "text" and not term.type.words
        new_row = bool(term.rows and term.cases and term.type.kind != "number")
        return free_text or new_row or term.type.kind == "many" or term.typed.optional

    def _choose_from_rows(self, slot: Slot, name: str) -> None:
        """Spell a name as the list that it is chosen from does. Only the library may lack it."""
        character, sources = self.buffer.character(), slot.term.typed.from_
        held = [self.book.lists[source.removeprefix("library.")] for source in sources]
        found = next(filter(None, (character.find_row(rows, name) for rows in held)), None)
        if found is None and (libraries := [r for r in held if f"library.{r.id}" in sources]):
            rows = next((r for r in libraries if character.entry(r.id, name)), libraries[0])
            found = listed_name(character, rows, name)
        if found is None:
            raise Refusal(slot.subject, ": ", no_such_row(character, held[0], name))
        self.buffer.put(slot, found)

    def _write_text(self, id: str, operator: str, raw: object) -> None:
        if operator != "=":
            raise Refusal(f"{id} is not a number, so {operator} cannot change it. Use =.")
        text = "" if raw is None else read_text(raw, id)
        self.texts[id] = (
            clean_name(text, id) if id == "name" and text.strip() else clean_text(text, id)
        )

    def _check_lock(self, slot: Slot) -> None:
        term = slot.term
        if not self.buffer.original.is_locked(term) or term in self.unlocked:
            return
        if not self.override:
            actions = self.book.actions.values()
            by = [a for a in actions if any(term in c.reference.terms() for c in a.changes)]
            how = (" It changes through ", by[0].subject, ".") if by else ()
            raise Refusal(slot.subject, " is locked.", *how, Fix.OVERRIDE)
        self.waived.append({"id": slot.id, "message": f"The lock on {slot.label}."})

    def _remove(self, dotted: str) -> None:
        id, _, name = dotted.partition(".")
        held = find_list(self.book, id)
        if not name:
            raise Refusal(f"Say what to remove, as in {held.id}.NAME.")
        if isinstance(held, Rows):
            self._check_lock(Slot(held.names))
            self.buffer.drop_row(held, name)
        else:
            self._check_lock(Slot(held))
            self.buffer.change(Slot(held), "-=", [name])


def _refusal(mistakes: list[str]) -> Refusal:
    return Refusal(Message.joined("\n", dict.fromkeys(mistakes[: limits.EDIT_MISTAKES])))


def edit(
    character: Character, given: Given = (), *, remove: Iterable[str] = (), override: bool = False
) -> Character:
    """Return the character as edited, with a draft's steps of creation brought up to date.

    A total that its stat block stated can be corrected, though it is worked out.
    """
    given = assignments(given)
    stated = [
        each
        for each in split_totals(character.book, given)[1]
        if (slot := known_slot(character, each.id)) and slot.id in character.stat_block
    ]
    rest = [each for each in given if each not in stated]
    edited = as_typed(character, rest, remove=remove, override=override)
    return with_totals(follow(character, edited), stated)


def as_typed(
    character: Character, given: Given = (), *, remove: Iterable[str] = (), override: bool = False
) -> Character:
    """Return the edited character. A new error is refused, except a draft's creation error."""
    editor = Editor(character, override)
    edited = editor.write(given, remove)
    before, after = Sheet(character), Sheet(drop_redundant(edited, editor.buffer.written))
    if character.npc:
        after = _fixed(before, after, editor.buffer.written)
    if broken := [p for p in new_violations(before, after) if not (override and p.is_waivable)]:
        raise BrokenRules(broken)
    if not override:
        return after.character
    known, typed = errors(before), {slot.id for slot in editor.buffer.written}
    waived = [
        problem
        for problem in errors(after)
        if problem.is_waivable
        and (problem not in known or any(step.id in typed for step in problem.fields))
    ]
    return waive(after.character, waived)


def _fixed(before: Sheet, after: Sheet, typed: Collection[Slot]) -> Sheet:
    """Make each broken rule's fix, unless that would undo what was just typed."""
    buffer = EditBuffer(after.character)
    for problem in new_violations(before, after):
        if fix := problem.rule and problem.rule.npc_mend:
            make_writes(buffer, [*writes_of(fix, after.frame(problem.row), typed)])
    return Sheet(buffer.character()) if buffer.written else after


def _dice_on(character: Character) -> Message:
    """Return advice that names the dice on a sheet that a bonus could add to."""
    slots = Sheet(character).slots()
    dice = [each.subject for each in slots if each.term.type == DICE and each.term.takes_bonuses]
    if not dice:
        return Message(" This sheet has none: roll it apart, and give the number that it shows.")
    return Message(" Give it to ", Message.joined(" or ", dice[:3]), ", or give a number.")


def add_bonus(character: Character, label: str, given: Given) -> Character:
    """Add a bonus, in place of any with the same label. With no amounts it is a condition.

    `given` may also hold a condition's cells. An empty one is left as it is.
    """
    label = clean_name(label, "The bonus's label")
    amounts: dict[str, Number | str] = {}
    typed = []
    for id, operator, raw in assignments(given):
        if column := condition_column(character.book, id):
            typed += [] if raw == "" else [Assignment(column.id_in(label), operator, raw)]
            continue
        slot = find_slot(character, id)
        if slot.permanent or not slot.term.takes_bonuses:
            raise Refusal(
                slot.subject, " does not take bonuses. Put it on an attribute or a value."
            )
        if slot.id in amounts:
            raise Refusal(slot.subject, " is given twice in this bonus. Give it once.")
        amount = read_amount(raw, slot.subject)
        if isinstance(amount, str):
            if slot.term.type != DICE:
                raise Refusal(
                    slot.subject,
                    " is a number, and a bonus adds dice only to dice.",
                    _dice_on(character),
                )
        elif isinstance(slot.term, FieldTerm) and slot.term.typed.whole and amount.denominator != 1:
            raise Refusal(slot.subject, f" needs a whole number, not {quote(raw)}.")
        amounts[slot.id] = negated(amount) if operator == "-=" else amount
        if len(amounts) > limits.ROWS:
            raise PastLimit(f"{quote(label)} is past the limit of {limits.ROWS} amounts. Split it.")
    if not amounts:
        entry = character.entry(CONDITIONS, label)
        label = entry.name if entry else label
    bonuses = {fold(bonus.name): bonus for bonus in character.bonuses}
    cells = character.typed_cells(character.book.conditions, label)
    bonuses[fold(label)] = Row(label, cells, amounts)
    if len(bonuses) > limits.BONUSES:
        raise PastLimit(f"{quote(label)} is past the limit of {limits.BONUSES} bonuses. Drop one.")
    after = character.with_bonuses(bonuses.values())
    if typed:
        after = Editor(after, override=False).write(typed)
    refuse_new_violations(Sheet(character), after)
    return after


def remove_bonus(character: Character, label: str) -> Character:
    """Remove a bonus. No rule can refuse this, since a bonus must be able to expire."""
    kept = tuple(bonus for bonus in character.bonuses if fold(bonus.name) != fold(label))
    if len(kept) == len(character.bonuses):
        fix = suggest(label, [bonus.name for bonus in kept])
        raise Refusal(f"{character.title} has no bonus {quote(label)}. {fix}")
    return character.with_bonuses(kept)
