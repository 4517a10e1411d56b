"""Making a character: the creation rolls, the rest of its scores, and finishing."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import NamedTuple

from statwright.dice.sources import Source
from statwright.engine.actions import action
from statwright.engine.character import Character, Kept
from statwright.engine.checks import scores
from statwright.engine.checks.overrides import drop_unneeded, waive
from statwright.engine.checks.problems import BrokenRules, Problem, errors, problems
from statwright.engine.creation import random_choices
from statwright.engine.creation import steps as creation_steps
from statwright.engine.edit.assignments import Assignment, Given, assignments
from statwright.engine.edit.buffer import EditBuffer
from statwright.engine.edit.edit import Editor
from statwright.engine.edit.totals import split_totals, with_totals
from statwright.engine.edit.typed_over import changed_at_creation, drop_redundant
from statwright.engine.sheet.sheet import Sheet
from statwright.engine.sheet.trace import Step
from statwright.engine.solver.random_builds import random_scores
from statwright.errors import Refusal
from statwright.messages import Fix
from statwright.rulebook.dependencies import field_id, terms_read
from statwright.rulebook.model import CreationStep, FieldTerm, Rulebook, Term
from statwright.rulebook.places import Slot, place_of
from statwright.rulebook.typed_values import read_typed
from statwright.words import fold, fold_id


class Made(NamedTuple):
    character: Character
    # Shown this once: creation's last warnings, and dice that were not needed.
    remarks: tuple[Problem, ...] = ()


def new(
    book: Rulebook,
    given: Given = (),
    *,
    npc: bool = False,
    draft: bool = False,
    random: bool = False,
    override: bool = False,
    source: Source | None = None,
    kept: Kept | None = None,
) -> Made:
    """Make a character. `kept` holds the private copies of entries that it starts with."""
    source = source or Source()
    given, inputs = split_inputs(book, given)
    given, totals = split_totals(book, given) if npc else (given, [])
    adjustments = _adjustments(book, given) if random or not npc else []
    # Names are added at once as well, since a step may read them or charge for them.
    first = [each for each in given if each not in adjustments or _names_added(book, each)]
    character, typed = begin(book, first, npc=npc, override=override, kept=kept)
    fixed = {field_id(slot.term) for slot in typed} | set(character.fields)
    if random or not npc:
        character = creation_steps.start(character, typed)
    if random:
        character = random_choices.pick_first(character, fixed, source.chance)
    character = creation_steps.take_ready(character, source)
    if random:
        character = _built_randomly(character, fixed, source)
    else:
        character = creation_steps.follow(character, fill_plainly(character), typed=False)
    for step in book.steps.values():
        character = creation_steps.take_ready(character, source)
        if step in inputs:
            character = action.do(character, step.id, inputs[step], source=source).actor
        elif random and step.is_by_hand:
            character = random_choices.take_by_hand(character, step, source)
    if random:
        # What is picked last, such as gear, may be paid for by the steps that are left.
        character = creation_steps.take_ready(character, source, finishing=True)
        picked = random_choices.pick_rest(character, fixed, source.chance)
        character = creation_steps.follow(character, picked, typed=False)
    character = creation_steps.take_ready(character, source, finishing=not draft)
    character = with_totals(_adjusted(character, adjustments, override), totals)
    notes = tuple(Problem("dice", "note", note) for note in source.notes())
    if not draft:
        character, warnings = finish(character, override=override)
        return Made(character, (*warnings, *notes))
    broken = errors(Sheet(character))
    waived = [problem for problem in broken if override and problem.at_creation]
    if stuck := [p for p in broken if p not in waived and not _can_be_fixed(p)]:
        raise BrokenRules(stuck)
    return Made(waive(character, waived), notes)


def _adjustments(book: Rulebook, given: list[Assignment]) -> list[Assignment]:
    """Return each `+=` and `-=` on a field that creation fills. They apply to what it gives."""
    replaced = {_term_of(book, each) for each in given if each.operator == "="}
    filled = changed_at_creation(book) - replaced
    return [each for each in given if _term_of(book, each) in filled]


def _term_of(book: Rulebook, given: Assignment) -> Term | None:
    rows = book.lists.get(fold_id(given.id))
    slot = place_of(book, given.id)
    return slot.term if slot else rows.names if rows else None


def _names_added(book: Rulebook, given: Assignment) -> list[str]:
    term = _term_of(book, given)
    if not (term and term.type.item and given.operator == "+="):
        return []
    names = read_typed(book, term, given.value, term.subject())
    assert isinstance(names, list)
    return names


def _adjusted(character: Character, adjustments: list[Assignment], override: bool) -> Character:
    """Return the draft with the adjustments applied, skipping names that it already holds."""
    book, sheet, edits = character.book, Sheet(character), []
    for each in adjustments:
        if (names := _names_added(book, each)) and (term := _term_of(book, each)):
            held = set(map(fold, sheet.value(term) or ()))
            if lacking := [name for name in names if fold(name) not in held]:
                edits.append(each._replace(value=lacking))
        else:
            edits.append(each)
    if not edits:
        return character
    edited = Editor(character, override, filled_at_creation(book)).write(edits)
    return creation_steps.follow(character, edited)


def split_inputs(
    book: Rulebook, given: Given
) -> tuple[list[Assignment], dict[CreationStep, list[Assignment]]]:
    """Return the fields that are given, and by step the inputs that are given as `STEP.INPUT`."""
    fields, inputs = [], defaultdict(list)
    for each in assignments(given):
        id, _, key = each.id.partition(".")
        step = book.steps.get(fold_id(id))
        if step and step.inputs and key and (fold_id(key) in step.inputs or id not in book.named):
            inputs[step].append(each._replace(id=key))
        else:
            fields.append(each)
    return fields, inputs


def _built_randomly(character: Character, fixed: Collection[str], source: Source) -> Character:
    """Return a draft with random scores, and then with the picks that waited for them."""
    built = random_choices.shuffled(character, fixed, source.chance)
    built = fill_randomly(built, _blank_attributes(built), source)
    built = random_choices.pick_rest(built, fixed, source.chance, lists=False)
    return creation_steps.follow(character, built, typed=False)


def begin(
    book: Rulebook,
    given: Given,
    *,
    npc: bool = False,
    override: bool = False,
    kept: Kept | None = None,
) -> tuple[Character, Collection[Slot]]:
    """Return a draft that holds only what is given, and the slots that creation must not change."""
    given = assignments(given)
    blank = Character(book, npc=npc, draft=True, kept=kept or {})
    editor = Editor(blank, override, filled_at_creation(book))
    character = editor.write(given)
    added_to = {_term_of(book, each) for each in _adjustments(book, given)}
    lists = {term for term in added_to if term and term.type.item}
    return character, [slot for slot in editor.buffer.written if slot.term not in lists]


def finish(character: Character, *, override: bool = False) -> Made:
    """End a draft's creation, taking first the steps that are left and ask for nothing."""
    if not character.draft:
        raise Refusal(f"{character.title} is no longer a draft.", Fix.EDIT)
    character = drop_unneeded(creation_steps.take_ready(character, Source(), finishing=True))
    sheet = Sheet(character)
    found = problems(sheet)
    broken = [problem for problem in found if problem.level == "error"]
    if refused := [problem for problem in broken if not (override and problem.is_waivable)]:
        raise BrokenRules(refused)
    buffer, record = EditBuffer(waive(character, broken)), dict(character.creation)
    for step in write_down(sheet, character.book.terms, buffer):
        if step.case and step.case.code.size > 1:
            record[step.id] = creation_steps.origin(step, character.book)
    warnings = tuple(p for p in found if p.at_creation and p.level != "error")
    done = replace(buffer.character(), draft=False, creation=record, progress={})
    # An NPC is begun from a stat block, whose numbers stay as they are written.
    return Made(done if done.npc else drop_redundant(done, sheet.slots()), warnings)


def write_down(sheet: Sheet, terms: Iterable[Term], buffer: EditBuffer) -> list[Step]:
    """Store those of `terms` that are set at the finish, and return how each came about."""
    # A temporary bonus must not be stored permanently.
    sheet, steps = sheet.without_bonuses(), []
    for slot in sheet.slots(filter(_is_set_at_finish, terms)):
        if sheet.character.stored(slot.term, slot.row) is None:
            # A grant stays a grant, or it would count twice.
            value = sheet.value(slot.term, slot.row, permanent=True)
            buffer.put(slot, value)
            if value is not None:
                steps.append(sheet.step(slot.term, slot.row, permanent=True))
    return steps


def adopt(character: Character, book: Rulebook) -> Character:
    """Return the character under other rules for its game, with any new attribute filled in."""
    moved = character.under(book, character.options)
    score = book.start if moved.is_being_made else book.average
    new_ids = [id for id in free_attributes(book) if id not in character.book.attributes]
    return replace(moved, fields=dict.fromkeys(new_ids, score) | dict(moved.fields))


def free_attributes(book: Rulebook) -> list[str]:
    """Return the attributes that a player chooses or rolls. The others are derived."""
    return [id for id, attribute in book.attributes.items() if not attribute.is_derived]


def filled_at_creation(book: Rulebook) -> set[Term]:
    """Return the fields that may be typed in place of their roll, even if they are locked."""
    return changed_at_creation(book) | set(filter(_is_set_at_finish, book.terms))


def worked_out_from(book: Rulebook, attributes: Collection[str]) -> dict[Term, list[str]]:
    """Return each field that creation fills from some of these attributes, with its sources."""
    found: dict[Term, list[str]] = {}
    for change in (change for step in book.creation for change in step.changes):
        read = {term.id for term in terms_read(filter(None, (change.code, change.when)))}
        if sources := [id for id in attributes if id in read]:
            found |= dict.fromkeys(change.reference.terms(), sources)
    return found


def _is_set_at_finish(term: Term) -> bool:
    return isinstance(term, FieldTerm) and term.stored.set_at_finish


def _can_be_fixed(problem: Problem) -> bool:
    """Return whether a draft may keep this problem: a creation rule on an unlocked field."""
    locked = [step.term.stored.locked for step in problem.fields if step.term]
    return problem.at_creation and not (locked and all(locked))


def _blank_attributes(character: Character) -> list[str]:
    return [id for id in free_attributes(character.book) if id not in character.fields]


def fill_plainly(character: Character) -> Character:
    """Return the character with each blank attribute at its start, or for an NPC at the average."""
    book, sheet, free = character.book, Sheet(character), _blank_attributes(character)
    if not character.npc:
        return sheet.with_fields(dict.fromkeys(free, book.start)).character
    averages = {id: scores.nearest_allowed(sheet, id, book.average) for id in free}
    filled = sheet.with_fields(averages).character
    if (basis := book.spec.scale.basis) in (None, "book"):
        return filled
    working = f"an NPC takes the average. {book.spec.scale.reason}".strip()
    record = {id: {"value": n, "working": working, "bases": [basis]} for id, n in averages.items()}
    return replace(filled, creation=record)


def fill_randomly(character: Character, free: Collection[str], source: Source) -> Character:
    """Return the character with random legal scores in its `free` attributes.

    An error that does not involve those attributes is left for the caller to report.
    """
    if not free:
        return character
    sheet = Sheet(character)
    return sheet.with_fields(random_scores(sheet, free, source.chance)).character
