"""Reading and changing a campaign's library. Only the GM changes it, or knows of its templates."""

import hashlib
import json
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from statwright.campaign.history.log import LogRecord
from statwright.campaign.history.new_entry import NewEntry
from statwright.campaign.rules import house_rules, moving
from statwright.campaign.storage import documents, stored_library
from statwright.campaign.storage.records import Campaign, Forbidden
from statwright.campaign.view import CampaignView, OpenTable
from statwright.engine.character import Character
from statwright.engine.edit.renaming import Rename, Renamer, keys_in
from statwright.errors import Refusal
from statwright.prep.private_copies import COPIES
from statwright.rulebook.library import library_text
from statwright.rulebook.library.entries import Written, find_list
from statwright.rulebook.library.library_text import EntryChanges
from statwright.rulebook.model import CONDITIONS, TEMPLATES, LibraryEntry, Rulebook
from statwright.words import fold, listed, quote

# How many entries a log entry names.
_NAMED = 8

Keys = Iterable[tuple[str, str]]


class LibraryEdit(NamedTuple):
    """One change to a library, which one Undo takes back."""

    entries: EntryChanges
    rename: Rename | None = None
    # The id of the character that the entries were saved from.
    source: str = ""


def lists(table: CampaignView) -> dict[str, str]:
    """Return the labels of the lists that the reader may see, by their ids."""
    ids = table.book.library_lists()
    return {id: label_of(table.book, id) for id in ids if table.is_gm or id != TEMPLATES}


def label_of(book: Rulebook, list_id: str) -> str:
    return book.lists[list_id].label if list_id in book.lists else "NPC templates"


def open_list(table: CampaignView, name: str) -> str:
    """Return the id of a list that the reader may see."""
    id = find_list(table.book, name)
    if id == TEMPLATES and not table.is_gm:
        raise Forbidden("Only the GM sees the templates.")
    return id


def version(book: Rulebook, keys: Keys) -> str:
    """Return a fingerprint of these entries, by which a form can tell that they have changed."""
    found = (book.library.get((id, fold(name))) for id, name in keys)
    basis = ascii([entry and (entry.name, entry.written) for entry in found])
    return hashlib.sha256(basis.encode()).hexdigest()


def last_edit(table: CampaignView) -> LogRecord | None:
    """Return what the GM's Undo would take back, if that is a change to the library."""
    last = table.log.last_change() if table.is_gm else None
    keys = (key for change in (last and last.changes) or () for key in change.before)
    return last if any(map(stored_library.is_part, keys)) else None


# What a change reaches


def holders(campaign: Campaign, stored: Mapping[str, str], keys: Keys) -> dict[str, Character]:
    """Return the characters that have any of these names, with or without an entry, by id.

    `stored` is from `moving.stored_documents`, so that this needs no hold on the store.
    """
    wanted = {(id, fold(name)) for id, name in keys if id != TEMPLATES and name}
    found = {
        document: character
        for document, character in moving.readable(campaign, stored.values() if wanted else ())
        if not wanted.isdisjoint(moving.held_keys(character))
    }
    return {id: found[document] for id, document in stored.items() if document in found}


def templates_using(book: Rulebook, list_id: str, name: str) -> list[LibraryEntry]:
    """Return the templates whose NPCs have a row of this name."""
    key = list_id, fold(name)
    return [e for e in book.entries(TEMPLATES) if key in keys_in(book, e.written)]


# Changing it


def renamed(book: Rulebook, rename: Rename, written: Written) -> LibraryEdit:
    """Return the edit that gives an entry a new name and these keys."""
    id, old, new = rename
    if fold(old) != fold(new) and (id, fold(new)) in book.library:
        raise Refusal(f"There is one called {quote(new)} already. Choose another name.")
    return LibraryEdit({(id, old): None, (id, new): written}, rename)


def change_in_steps(open_table: OpenTable, plan: Callable[[Rulebook], LibraryEdit]) -> None:
    """Make the edit that `plan` returns. It is tried on the characters while play goes on."""
    with open_table() as table:
        campaign, stored = table.campaign, moving.stored_documents(table)
    edit = plan(table.book)
    stored |= _renamed_documents(campaign, stored, edit.rename)
    known = moving.moves(campaign, edited(campaign, edit), stored.values())
    with open_table() as table:
        if moving.has_other_rules(table.campaign, campaign):
            edit, known = plan(table.book), {}
        change(table, edit, known)


def change(
    table: CampaignView, edit: LibraryEdit, known: dict[str, moving.Move] | None = None
) -> None:
    """Make an edit and log it. `known` is as for `moving.move`."""
    table.check_gm()
    before, changed = table.book, edited(table.campaign, edit)
    keys = [(id, fold(name)) for id, name in edit.entries]
    if all(before.library.get(key) == changed.book.library.get(key) for key in keys):
        return
    if edit.rename:
        _rename_on_sheets(table, edit.rename)
    replaced = moving.move(table, changed, known)
    if edit.source:
        source = table.member(edit.source)
        table.store(source, _without_matching_cells(table.stored_character(source), edit.entries))
    table.write(_log_entry(before, edit.entries, edit.rename), replaced_copies=replaced)


def edited(campaign: Campaign, edit: LibraryEdit) -> Campaign:
    """Return the campaign with the rules and the library that an edit gives it."""
    rules, changes = campaign.rulebook, edit.entries
    if renamer := _renamer(campaign, edit.rename):
        rules = renamer.rules.text()
        stored = {
            (each.list, each.name): each.written for each in campaign.library.entries.values()
        }
        changes = {
            key: written and _with_new_name(renamer, key[0], written)
            for key, written in (stored | dict(changes)).items()
        }
    return house_rules.with_library(
        campaign, rules, library_text.as_written(campaign.book, changes)
    )


def _renamer(campaign: Campaign, rename: Rename | None) -> Renamer | None:
    """Return what applies a rename, unless it is a template's, which nothing refers to."""
    if rename is None or rename.list_id == TEMPLATES:
        return None
    return Renamer(replace(campaign.book, text=campaign.rulebook), rename)


def _with_new_name(renamer: Renamer, list_id: str, written: Written) -> Written:
    if list_id != TEMPLATES:
        return renamer.rules.entry(list_id, written)
    copies = {COPIES: renamer.copies(written[COPIES])} if COPIES in written else {}
    return {**renamer.template(written), **copies}


def _renamed_documents(
    campaign: Campaign, stored: Mapping[str, str], rename: Rename | None
) -> dict[str, str]:
    """Return the documents that a rename changes, by their ids."""
    found = {}
    if renamer := _renamer(campaign, rename):
        for id, text in stored.items():
            with suppress(Refusal):
                document = documents.load(text)
                if (renamed := renamer.document(document)) != document:
                    found[id] = json.dumps(renamed)
    return found


def _rename_on_sheets(table: CampaignView, rename: Rename) -> None:
    """Rename an entry in each character's document, and in the timer of a condition."""
    stored = moving.stored_documents(table)
    for id, document in _renamed_documents(table.campaign, stored, rename).items():
        before, after = (documents.split(json.loads(each)) for each in (stored[id], document))
        moving.write_document(table, id, document)
        table.record(id, before, after)
        encounter = table.campaign.encounter
        if rename.list_id == CONDITIONS and (timer := encounter.timer(id, rename.old)):
            rest = encounter.untimed(id, rename.old)
            table.amend(encounter=rest.timed(replace(timer, label=rename.new)))


def _without_matching_cells(character: Character, keys: Keys) -> Character:
    """Return the character without the typed cells that its new entries have too."""
    for id, name in keys:
        entry, rows = character.entry(id, name), character.book.lists.get(id)
        if entry and rows and (row := character.row(rows, name)) and row.cells:
            cells = {key: cell for key, cell in row.cells.items() if entry.cells.get(key) != cell}
            held = (replace(row, cells=cells) if e is row else e for e in character.held(rows))
            character = character.with_rows(rows, held)
    return character


def _log_entry(before: Rulebook, changes: EntryChanges, rename: Rename | None) -> NewEntry:
    if rename:
        title = f"The library: {rename.old} is renamed {rename.new}"
        return NewEntry(title, gm_only=rename.list_id == TEMPLATES)
    done: dict[tuple[str, str], list[str]] = {}
    for (id, name), written in changes.items():
        is_new = (id, fold(name)) not in before.library
        verb = "deleted" if written is None else "added" if is_new else "changed"
        done.setdefault((id, verb), []).append(name)
    # Players' copy of the entry must read the same with and without the templates.
    shown = [
        (verb, name) for (id, verb), names in done.items() if id != TEMPLATES for name in names
    ]
    named = shown or [(verb, name) for (_, verb), names in done.items() for name in names]
    verb, name = named[0]
    verb = verb if all(verb == other for other, _ in named) else "changed"
    what = f"{name} is" if len(named) == 1 else f"{len(named):,} entries are"
    entry = NewEntry(f"The library: {what} {verb}", gm_only=not shown)
    for (id, verb), names in done.items():
        more = [f"{len(names) - _NAMED:,} more"] if names[_NAMED:] else []
        said = listed([*names[:_NAMED], *more], "and")
        line = f"{label_of(before, id)}, {verb}: {said}"
        if id == TEMPLATES and len(changes) > 1:
            entry.tell_gm(line)
        elif len(named) > 1:
            entry.note(line)
    return entry
