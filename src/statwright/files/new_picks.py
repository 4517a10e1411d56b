"""Letting an edit or an action pick an entry that the character's file does not contain.

A file holds only the entries that it uses, and the path to the rulebook that has the rest.
"""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from statwright.dice.sources import Source
from statwright.engine.actions import action
from statwright.engine.actions.attempt import adds_names, find_action
from statwright.engine.character import Character
from statwright.engine.checks.picks import refuse_near_misses, unlisted
from statwright.engine.checks.problems import Problem
from statwright.engine.creation.creation import Made
from statwright.engine.edit.assignments import Assignment, Given, assignments
from statwright.errors import PastLimit, Refusal
from statwright.files import disk
from statwright.rulebook.library.entries import kept_entry
from statwright.rulebook.model import Rulebook
from statwright.words import listed, quote


def with_new_picks(
    character: Character,
    change: Callable[[Character], Character],
    checked: Iterable[Assignment | str] = (),
) -> Made:
    """Return the character as changed. A near miss of a listed name in `checked` is refused."""
    made = _changed(character, change)
    refuse_near_misses(character, made.character, checked)
    return made


def do_with_new_picks(
    actor: Character,
    name: str,
    given: Given,
    targets: Sequence[Character],
    source: Source,
    actor_at: int | None,
    *,
    as_typed: bool = False,
) -> action.Result:
    """Roll an action. Its dice are rolled only once, so the library is opened beforehand."""
    chosen, inputs = find_action(actor.book, name), assignments(given)
    # A step of creation may let later steps be taken.
    if not any(map(adds_names, actor.book.creation if chosen.is_step else [chosen])):
        return action.do(actor, name, inputs, targets, source, actor_at)
    offered = with_library(actor)
    result = action.do(offered, name, inputs, targets, source, actor_at)
    new = []
    for before, after in zip((actor, *targets), (result.actor, *result.targets), strict=True):
        held = unlisted(before)
        new += [each for key, each in unlisted(after).items() if key not in held]
        if not as_typed:
            knowing = replace(after, kept={**offered.kept, **after.kept})
            refuse_near_misses(before, knowing, (str(each.value) for each in inputs))
    if new and actor.book.file and offered is actor:
        return replace(result, notes=(*result.notes, _not_found(actor, new)))
    return result


def with_library(character: Character) -> Character:
    """Return the character with its rulebook's entries to pick from, or itself if that is gone."""
    own, book = character.book, _rulebook_of(character)
    if book is None:
        return character
    held = unlisted(character)
    offered = {
        key: kept_entry(own, entry.list, entry.name, entry.written)
        for key, entry in book.library.items()
        if entry.list in own.lists
        if key not in held and key not in own.library
    }
    return replace(character, kept=offered | dict(character.kept))


def ready_for(actor: Character, name: str) -> Character:
    """Return the actor with its library, if the action can offer or add an entry of it."""
    return with_library(actor) if adds_names(find_action(actor.book, name)) else actor


def _changed(character: Character, change: Callable[[Character], Character]) -> Made:
    """Return the character as changed. Its rulebook is opened only for an unknown name."""
    if character.book.file is None:
        return Made(change(character))
    failed, held = None, unlisted(character)
    try:
        after = change(character)
        new = [name for key, name in unlisted(after).items() if key not in held]
        if not new or after.book != character.book:
            return Made(after)
    except PastLimit:
        raise
    except Refusal as refusal:
        failed = refusal
    if (offered := with_library(character)) is not character:
        return Made(change(offered))
    if failed:
        is_about_a_pick = any(id in str(failed) for id in character.book.lists)
        raise Refusal(failed, "\n", _gone(character)) if is_about_a_pick else failed
    return Made(after, (Problem("library", "note", _not_found(character, new)),))


def _gone(character: Character) -> str:
    file = character.book.file
    return f"Its library, in {file}, cannot be opened. If that has moved, adopt it again."


def _not_found(character: Character, names: Iterable[str]) -> str:
    return f"No entry was found for {listed(map(quote, names), 'and')}. {_gone(character)}"


def _rulebook_of(character: Character) -> Rulebook | None:
    """Open the character's rulebook. Hide any error, since a stranger may have set the path."""
    file = character.book.file
    try:
        book = disk.open_game(file) if file and os.path.isfile(file) else None  # noqa: PTH113
    except Refusal:
        return None
    return book if book and book.id == character.book.id else None
