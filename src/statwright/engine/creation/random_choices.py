"""What a random build chooses besides its scores: picks, the order of an array, and inputs."""

import random
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from typing import Any

from statwright.dice.sources import Source
from statwright.engine.actions.attempt import offered_names, prepare
from statwright.engine.character import Character
from statwright.engine.checks import offers, scores
from statwright.engine.checks.problems import problems, unchosen
from statwright.engine.creation import progress, steps
from statwright.engine.creation.random_spending import spend_on_fields
from statwright.engine.edit.buffer import EditBuffer
from statwright.engine.edit.edit import Editor
from statwright.engine.sheet.layout import is_hidden
from statwright.engine.sheet.sheet import Sheet
from statwright.errors import Refusal
from statwright.rulebook.dependencies import fields_read, terms_read
from statwright.rulebook.model import CreationStep, Rulebook, Term
from statwright.rulebook.places import Slot

_TRIES = 25
_MOST_PICKS = 8
# How likely a step that repeats is to be taken once more.
_AGAIN = 0.7


def pickable(character: Character) -> list[Term]:
    """Return the fields that a random build fills, with those that hold one name first.

    They are the lasting picks, the choices that a step reads, and the rows to attack with.
    """
    book = character.book
    attack = book.actions.get(book.roles.attack or "")
    armed = {id for term in (attack.inputs.values() if attack else ()) for id in term.typed.from_}
    terms: list[Term] = [
        rows.names
        for id, rows in book.lists.items()
        if id in book.spec.fields and offers.has_entries(character, id)
        if rows.lasting or id in armed
    ]
    terms += [term for step in book.steps.values() for term in step.picks if term.type.words]
    free = [t for t in dict.fromkeys(terms) if not (character.is_locked(t) or t.stored.gm_only)]
    rolled = {id for step in book.steps.values() for id in step.fills}
    return sorted(
        (term for term in free if term.type.item or term.id not in rolled),
        key=lambda term: bool(term.type.item),
    )


def pick_first(character: Character, kept: Collection[str], chance: random.Random) -> Character:
    """Make the picks that come before the scores: those that ask for no score.

    A list that shares the scores' points gets a pick half the time, or they would leave it none.
    """
    book = character.book
    for term in pickable(character):
        if term.id in kept:
            continue
        if (not term.type.item and not _asks_for_scores(character, term)) or (
            term.type.item and _shares_points(book, term) and chance.random() < 0.5
        ):
            character = _filled(character, term, 1, chance)
    return character


def pick_rest(
    character: Character, kept: Collection[str], chance: random.Random, *, lists: bool = True
) -> Character:
    """Fill what is still blank. A list that a rule limits is filled up, and any other gets one."""
    book = character.book
    limited = fields_read(rule.when for rule in book.rules if rule.level == "error")
    for term in pickable(character):
        if term.id not in kept and (lists or not term.type.item):
            is_list = term.type.item and term.id in limited and not character.npc
            is_list = is_list and not book.lists[term.id].has_cells
            character = _filled(character, term, _MOST_PICKS if is_list else 1, chance)
    if not lists:
        return character
    return _with_rows_trained(spend_on_fields(character, kept, chance), kept, chance)


def _with_rows_trained(
    character: Character, kept: Collection[str], chance: random.Random
) -> Character:
    """Give random rows a column's second choice, such as trained, while a rule warns of too few."""
    for rows in character.book.rows:
        columns = [each for each in rows.typed_columns if len(each.typed.choices) > 1]
        for column in () if rows.id in kept else columns:
            names = chance.sample(character.row_names(rows), len(character.row_names(rows)))
            while names and (warnings := _warnings_about(character, column)):
                buffer = EditBuffer(character)
                buffer.put(Slot(column, names.pop()), column.typed.choices[1])
                after = buffer.character()
                is_progress = _warnings_about(after, column) != warnings
                if is_progress and _problem_ids(after) <= _problem_ids(character):
                    character = after
    return character


def _warnings_about(character: Character, column: Term) -> list[str]:
    rules = (r for r in character.book.rules if r.at_creation and r.level == "warning")
    about = [rule for rule in rules if column in terms_read([rule.when])]
    found = problems(Sheet(character)) if about else ()
    return [each.message for each in found if each.rule in about]


def _asks_for_scores(character: Character, term: Term) -> bool:
    needs = {e.requires.text: e.requires.code for e in character.offered(term.id) if e.requires}
    return not fields_read(needs.values()).isdisjoint(character.book.attributes)


def _shares_points(book: Rulebook, term: Term) -> bool:
    read = scores.priced_fields(book)
    return term.id in read and not read.isdisjoint(book.attributes)


def _problem_ids(character: Character, later: Collection[Term] = ()) -> set[str]:
    """Return the ids of a character's problems, except warnings on points or on `later` fields."""
    waiting = {character.book.role(character.book.roles.points_left), *later}
    return {
        each.id
        for each in problems(Sheet(character))
        if each.level != "note" and not each.is_reminder
        if not (each.level == "warning" and each.rule and waiting & terms_read([each.rule.when]))
    }


def _filled(character: Character, term: Term, most: int, chance: random.Random) -> Character:
    """Return the character with up to `most` names in a field, none of which brings a problem.

    Where one must be chosen and each brings some, it takes the one with the fewest.
    """
    sheet = Sheet(character)
    if is_hidden(term, sheet):
        return character
    names, known = progress.choices(character, term), _problem_ids(character)
    # A pick may uncover another, as a race does its subrace. That is filled afterwards.
    later = {each for each in pickable(character) if is_hidden(each, sheet)}
    second_best: list[tuple[int, Character]] = []
    for name in chance.sample(names, min(len(names), _TRIES)):
        rows = term.names_of
        if (len(character.held(rows)) if rows else term.id in character.fields) >= most:
            break
        edit = offers.picking(term, name)
        with suppress(Refusal):
            tried = Editor(character, False).write([edit])
            faults = _problem_ids(tried, later)
            if faults <= known and not _overspends(character, tried):
                character, known = tried, faults
            else:
                second_best.append((len(faults), tried))
    if second_best and term in unchosen(Sheet(character)):
        return min(second_best, key=lambda each: each[0])[1]
    return character


def _overspends(before: Character, after: Character) -> bool:
    old, new = (scores.points_left(Sheet(each)) or 0 for each in (before, after))
    return after.is_being_made and new < min(old, 0)


def shuffled(character: Character, kept: Collection[str], chance: random.Random) -> Character:
    """Shuffle the scores that may go in any order, keeping the order with the fewest problems."""
    for step in character.book.steps.values():
        if step.spec.assign != "any_order" or progress.misassigned(character, step):
            continue
        now = {id: n for id, n in progress.assigned(character, step).items() if id not in kept}
        tries = []
        for _ in range(_TRIES if now else 0):
            order = zip(now, chance.sample(list(now.values()), len(now)), strict=True)
            moved = {id: character.fields[id] + score - now[id] for id, score in order}
            tried = replace(character, fields={**character.fields, **moved})
            tries.append((len(_problem_ids(tried)), tried))
            if not tries[-1][0]:
                break
        character = min(tries, key=lambda each: each[0])[1] if tries else character
    return character


def take_by_hand(character: Character, step: CreationStep, source: Source) -> Character:
    """Take a step with random inputs, and repeat it a random number of times if it repeats."""
    chance, refused = source.chance, 0
    while refused < _TRIES and (
        progress.is_left(character, step)
        or (progress.may_repeat(character, step) and chance.random() < _AGAIN)
    ):
        sheet = Sheet(character)
        given = {id: _random_input(term, sheet, chance) for id, term in step.inputs.items()}
        try:
            inputs = prepare(character, step.id, given)[0].inputs
        except Refusal:
            refused += 1
        else:
            character = steps.take(character, step, source, inputs).character
    return character


def _random_input(term: Term, sheet: Sheet, chance: random.Random) -> Any:
    """Return one of an input's choices. None leaves it to its default."""
    sources = term.typed.from_ or ["attribute"] * (term.type.kind == "attribute")
    names = [name for source in sources for name in offered_names(source, sheet, None)]
    if offered := names or term.type.words:
        return chance.choice(offered)
    if term.type.kind == "flag":
        return chance.random() < 0.5
    if term.is_needed and isinstance(term.minimum, int) and isinstance(term.maximum, int):
        return chance.randint(term.minimum, term.maximum)
    return term.typed.suggested
