"""Compiling a campaign's rules with its library. The rules and each entry are compiled once."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache
from typing import Any

from statwright import limits
from statwright.campaign.storage.stored_library import Library, StoredEntry
from statwright.errors import PastLimit, Refusal
from statwright.rulebook import load
from statwright.rulebook.caching import cached_with_book
from statwright.rulebook.compile.loops import GrantLoop, check_loops
from statwright.rulebook.library import entries, library_text
from statwright.rulebook.model import LibraryEntry, Rulebook
from statwright.rulebook.syntax.faults import LIBRARY, BrokenRulebook, Fault

FILE = "the campaign's rulebook"


@lru_cache(maxsize=6)
def rules_alone(game: str, rulebook: str | None) -> Rulebook:
    """Return a campaign's rules without its library, as a rulebook that has a text."""
    text = library_text.as_shipped(load.built_in(game)) if rulebook is None else rulebook
    # A copy, so that the entries cached with it leave memory when this cache drops it.
    return replace(load.from_text(text, FILE))


@lru_cache(maxsize=6)
def with_library(game: str, rulebook: str | None, library: Library) -> Rulebook:
    """Return a campaign's whole rulebook. Its text has the entries too, for a download or a job."""
    if rulebook is None and not library:
        return load.built_in(game)
    rules = rules_alone(game, rulebook)
    compiled, sections = dict(rules.library), [rules.text or ""]
    written: dict[str, dict[str, Any]] = {}
    for stored in library.entries.values():
        entry, section = _compile(rules, stored)
        written.setdefault(stored.list, {})[stored.name] = entry.written
        sections.append(section)
        if entry.written == entries.DELETED:
            compiled.pop(entry.key, None)
        else:
            compiled[entry.key] = entry
    spec = rules.spec.model_copy(update={"library": written})
    book = replace(rules, spec=spec, text="".join(sections), library=compiled)
    _check_whole(book)
    return book


@cached_with_book(2 * limits.LIBRARY_ENTRIES)
def _compile(rules: Rulebook, stored: StoredEntry) -> tuple[LibraryEntry, str]:
    """Return an entry compiled, and as a section of a rulebook."""
    id, name, written = stored.list, stored.name, stored.written

    @contextmanager
    def checking(path: tuple[object, ...]) -> Iterator[None]:
        try:
            yield
        except Refusal as refusal:
            raise _fault(refusal, id, name, *path) from None

    with checking(()):
        entries.find_list(rules, id)
    entry = LibraryEntry(id, name, written)
    if written != entries.DELETED:
        entry = entries.compile_entry(rules, id, name, written, checking)
    return entry, library_text.section(("library", id, name), written)


def _check_whole(book: Rulebook) -> None:
    """Refuse a library that is too large, or whose grants form a loop."""
    entries.check_count(len(book.library))
    if len(book.text or "") > limits.RULEBOOK_BYTES:
        raise PastLimit(f"{FILE} is past the limit of {limits.RULEBOOK_BYTES:,} bytes. Cut it.")
    try:
        check_loops(book)
    except GrantLoop as loop:
        place = (loop.entry.list, loop.entry.name, "grants") if loop.entry else ()
        raise _fault(loop, *place) from None


def _fault(refusal: Refusal, *path: object) -> BrokenRulebook:
    return BrokenRulebook([Fault(LIBRARY, ".".join(map(str, path)), str(refusal))])
