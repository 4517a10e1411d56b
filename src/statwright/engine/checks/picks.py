"""Checking what a character has picked against the library."""

from collections.abc import Iterable
from dataclasses import replace

from statwright.engine.character import Character, Pick
from statwright.engine.edit.assignments import Assignment
from statwright.engine.sheet.frame import Frame
from statwright.engine.sheet.sheet import Sheet
from statwright.errors import Missing, Refusal
from statwright.messages import Fix, Message
from statwright.rulebook import upgrade
from statwright.rulebook.caching import cached_with_book
from statwright.rulebook.model import LibraryEntry, Rows, Rulebook
from statwright.words import fold, nearest, quote, suggest

# How like an entry's name another must be to count as a misspelling of it.
_NEAR, _NEAR_IF_SHUFFLED = 0.8, 0.75
# How many of a name's first letters count as short for it.
_SHORTEST_START = 3


def is_met(sheet: Sheet, pick: Pick) -> bool:
    """Return whether the lasting scores, less what the pick itself grants, meet its requirement."""
    requires = pick.entry.requires
    if requires is None:
        return True
    lasting = sheet.without_bonuses()
    if pick.entry.grants and pick.rows.lasting:
        muted = lasting.character.muted | {pick.entry.key}
        lasting = Sheet(replace(lasting.character, muted=muted))
    try:
        return bool(Frame(lasting, sheet.meter, row=pick.name).run(requires.code))
    except Missing:
        return False


def listed_name(character: Character, rows: Rows, name: str) -> str:
    """Return a name as the sheet or the library spells it. A closed catalogue refuses any other."""
    entry = character.entry(rows.id, name)
    held = character.find_row(rows, name) if rows.has_cells else None
    if known := held or (entry and entry.name):
        return known
    if rows.closed and not character.find_row(rows, name):
        fix = suggest(name, (each.name for each in character.offered(rows.id)))
        raise Refusal(rows.names.subject(), f" lists no {quote(name)}. {fix}")
    return name


def nearest_entry(character: Character, list_id: str, name: str) -> str | None:
    """Return the entry's name that a name with no entry looks like a misspelling of."""
    if character.entry(list_id, name):
        return None
    kept = [each.name for each in character.kept.values() if each.list == list_id]
    return _nearest(character.book, list_id, name) or nearest(name, kept, _NEAR)


def unlisted(character: Character) -> dict[tuple[str, str], str]:
    """Return the names of rows that have no entry, by the keys that their entries would have."""
    followed = {pick.entry.key for pick in character.picks}
    return {
        (id, key): row.name
        for id, rows in character.book.lists.items()
        for key, row in character.rows_by_name(rows).items()
        if not row.amounts and (id, key) not in followed
    }


def with_offers(character: Character, offers: Iterable[LibraryEntry]) -> Character:
    """Return a character that can be given another's private copies. No row that it has changes."""
    own = unlisted(character)
    kept = {entry.key: entry for entry in offers if entry.key not in own}
    return replace(character, kept=kept | dict(character.kept))


def refuse_near_misses(
    before: Character | None, after: Character, typed: Iterable[Assignment | str]
) -> None:
    """Refuse each name that was just typed and is nearly a listed one, since it would do nothing.

    `before` is None for a new character. A name that the rules or a template gave is not typed.
    """
    held = unlisted(before) if before else {}
    texts = [fold(text) for each in typed for text in _texts(each)]
    misses = [
        Message(f"{quote(name)} is not listed in {id}. Did you mean {near}?", Fix.KEEP_AS_TYPED)
        for (id, key), name in unlisted(after).items()
        if (id, key) not in held and any(key in text for text in texts)
        if (near := _likely_name(after, after.book.lists[id], name))
    ]
    if misses:
        raise Refusal(Message.joined("\n", misses))


def _texts(typed: Assignment | str) -> list[str]:
    if isinstance(typed, str):
        return [typed]
    return [typed.id, *map(str, typed.value if isinstance(typed.value, list) else [typed.value])]


def _likely_name(character: Character, rows: Rows, name: str) -> str | None:
    """Return the listed names that start with this name, or else the one that it misspells."""
    known = [*rows.standard, *_expected_names(character.book, character.offered(rows.id))]
    if character.entry(rows.id, name) or fold(name) in map(fold, known):
        return None
    begun = [each for each in known if fold(each).startswith(fold(name))]
    if begun and len(name) >= _SHORTEST_START:
        return " or ".join(map(quote, begun[:3]) if len(begun) > 1 else begun)
    # Two swapped letters leave a short name less alike than one wrong letter does.
    shuffled = (each for each in known if sorted(fold(each)) == sorted(fold(name)))
    return nearest(name, known, _NEAR) or nearest(name, shuffled, _NEAR_IF_SHUFFLED)


def _expected_names(book: Rulebook, entries: Iterable[LibraryEntry]) -> list[str]:
    """Return the entries' names, except mere suggestions, which a new name may resemble."""
    suggested = set(upgrade.gained_entries(book, format=2))
    return [entry.name for entry in entries if entry.key not in suggested]


@cached_with_book(4096)
def _nearest(book: Rulebook, list_id: str, name: str) -> str | None:
    return nearest(name, _expected_names(book, book.entries(list_id)), _NEAR)
