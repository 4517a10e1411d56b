"""Changing the library in a rulebook's text. The rest stays as its author wrote it."""

from collections.abc import Callable, Mapping
from typing import Any

from statwright.rulebook.caching import cached_with_book
from statwright.rulebook.library.entries import DELETED, Written, check_count, written_entries
from statwright.rulebook.model import Rulebook
from statwright.rulebook.syntax.reader import read
from statwright.rulebook.syntax.toml_positions import KeyPath, statements
from statwright.rulebook.typed_values import as_stored
from statwright.words import fold

# By list and name: the new entry, or None to delete it.
EntryChanges = Mapping[tuple[str, str], Written | None]


def with_entries(book: Rulebook, changes: EntryChanges) -> str:
    """Return the text of these rules with entries added, replaced by name, or deleted."""
    text = book.text or as_shipped(book)
    wanted, folded = as_written(book, changes), {(id, fold(name)) for id, name in changes}
    # A list that is written in braces cannot be added to, so all of it is written again.
    if any(
        path[0] == "library" and len(path) < 3 and not is_header
        for path, is_header, _ in statements(text)
    ):
        return without_section(text, "library") + sections(_merged(_entries(book), wanted))
    kept = _without(text, lambda path: path[0] == "library" and path[1:3] in folded)
    return kept + sections(_merged({}, wanted))


def as_shipped(game: Rulebook) -> str:
    """Return house rules that change nothing in a built-in game, for a library to follow."""
    return f"extends = {as_toml(game.id)}\nname = {as_toml(game.name)}\n"


def as_written(book: Rulebook, changes: EntryChanges) -> EntryChanges:
    """Return the changes to `[library]`. An entry that the rules list is hidden, not cut."""
    wanted = {(id, fold(name)): written for (id, name), written in changes.items()}
    check_count(sum(wanted.get(key, {}) is not None for key in book.library.keys() | wanted))
    in_rules = {
        (id, fold(name)) for path, id, name, _ in written_entries(book.spec) if path[0] != "library"
    }
    return {
        (id, name): DELETED if written is None and (id, fold(name)) in in_rules else written
        for (id, name), written in changes.items()
    }


def _merged(
    entries: Mapping[tuple[str, str], Written], changes: EntryChanges
) -> dict[tuple[str, str], Written]:
    """Return the entries with the changes made. Names match in any letter case."""
    pairs = (*entries.items(), *changes.items())
    latest = {(id, fold(name)): (name, written) for (id, name), written in pairs}
    return {(id, name): each for (id, _), (name, each) in latest.items() if each is not None}


def _entries(book: Rulebook) -> dict[tuple[str, str], Written]:
    """Return what a rulebook has under `[library]`, by list and name."""
    lists = book.spec.library
    return {(id, name): each for id, entries in lists.items() for name, each in entries.items()}


def sections(entries: Mapping[tuple[str, str], Written]) -> str:
    return "".join(section(("library", *key), written) for key, written in entries.items())


def split(book: Rulebook) -> tuple[str | None, dict[tuple[str, str], Written]]:
    """Return the text without `[library]`, and its entries. None is a game as it ships."""
    if not (book.text and book.spec.library):
        return book.text, {}
    return _unless_as_shipped(without_section(book.text, "library")), _entries(book)


@cached_with_book(8)
def without_entries(book: Rulebook) -> str | None:
    """Return the text of the rules alone, as a character file carries them."""

    def is_entry(path: KeyPath) -> bool:
        return path[0] == "library" or (path[0] == "fields" and path[2:3] == ("catalogue",))

    has_entries = book.spec.library or any(field.catalogue for field in book.spec.fields.values())
    if book.text and has_entries and any(is_entry(each.path) for each in statements(book.text)):
        return _unless_as_shipped(_without(book.text, is_entry))
    return book.text


def _unless_as_shipped(rules: str) -> str | None:
    is_bare = read(rules, "the rulebook").model_fields_set <= {"format", "extends", "name"}
    return None if is_bare else rules


def without_section(text: str, key: str) -> str:
    return _without(text, lambda path: path[0] == key)


def _without(text: str, is_cut: Callable[[KeyPath], bool]) -> str:
    """Cut statements out, each with the comments above it and beside it.

    tomlkit gives a comment to the section above it, so it would leave a note on a secret template.
    """
    kept, start = [], 0
    for path, _, end in statements(text):
        kept.append("" if is_cut(path) else text[start:end])
        start = end
    return ("".join(kept) + text[start:]).rstrip("\n") + "\n"


def section(path: tuple[str, ...], keys: Written) -> str:
    """Return a TOML section, after an empty line."""
    lines = [f"{toml_key(key)} = {as_toml(value)}\n" for key, value in keys.items()]
    return f"\n[{'.'.join(map(toml_key, path))}]\n{''.join(lines)}"


# Most commands write no TOML, so these import tomlkit only when they are called.


def toml_key(key: str) -> str:
    import tomlkit

    return tomlkit.key(key).as_string()


def as_toml(value: Any) -> str:
    """Return a value as TOML, on one line."""
    import tomlkit

    if isinstance(value, Mapping):
        # tomlkit would give a table a section of its own.
        pairs = ", ".join(f"{toml_key(key)} = {as_toml(each)}" for key, each in value.items())
        return f"{{ {pairs} }}" if pairs else "{}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(as_toml, value))}]"
    return str(tomlkit.item(as_stored(value)).as_string())


def toml_string(value: str, like: str) -> str:
    """Return a TOML string, in the same kind of quotes as the string `like` if they can hold it."""
    import tomlkit

    is_literal = like.startswith("'") and "'" not in value
    is_long = like.startswith(("'''", '"""'))
    return tomlkit.string(value, literal=is_literal, multiline=is_long).as_string()
