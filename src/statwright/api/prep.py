"""A GM's preparation: NPCs, spreadsheets, other formats and other games."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from statwright import limits
from statwright.api.characters import Character, Faces, Game, Values, states
from statwright.dice.sources import source_for
from statwright.exports import destination
from statwright.exports import export as exporting
from statwright.files import disk
from statwright.files.exported import Exported
from statwright.prep.convert import convert as convert_to
from statwright.prep.npcs import npcs as make
from statwright.reports.library_listing import EntryReport, described, find_entries
from statwright.rulebook.model import Rulebook
from statwright.spreadsheets import preview as previewing
from statwright.spreadsheets.preview import ImportRequest, Preview


@dataclass(frozen=True)
class Imported:
    characters: list[Character]
    # What was ignored, and what took its default.
    notes: list[str]
    # Each column's heading, with what it was read as.
    columns: list[tuple[str, str]]


@dataclass(frozen=True)
class ImportedEntries:
    names: list[str]
    # The names of existing entries that were changed.
    replaced: list[str]
    # What was ignored.
    notes: list[str]
    # Each column's heading, with what it was read as.
    columns: list[tuple[str, str]]


@dataclass(frozen=True)
class ConversionReport:
    character: Character
    # The ids of the old attributes that have no equivalent in the new game.
    lost: list[str]
    # For each new attribute, the ids of the old ones that it came from.
    sources: Mapping[str, list[str]]


def npcs(
    game: Game,
    count: int = 1,
    values: Values = (),
    *,
    template: str | None = None,
    dice: Faces = None,
    seed: int | None = None,
) -> list[Character]:
    """Make NPCs from a template, or at random. A number may be dice, or a range like `1..3`."""
    made = make(disk.open_game(game), count, values, source_for(dice, seed), template=template)
    return [Character(each) for each in made]


def library(game: Game, list_name: str | None = None, *, find: str = "") -> list[EntryReport]:
    """Return the entries of one list, or of all lists. `find` searches names and help."""
    book = disk.open_game(game)
    return [described(book, each) for each in find_entries(book, list_name, find)]


def _read_table(path: str | os.PathLike[str], book: Rulebook, **settings: Any) -> Preview:
    data = disk.read_bytes(Path(path), limits.SPREADSHEET_BYTES)
    found = previewing.preview(book, ImportRequest(data, os.fspath(path), **settings))
    found.check("columns={{{column!r}: {meaning!r}}}")
    return found


def _readings(found: Preview) -> list[tuple[str, str]]:
    return [(each.heading, each.reading) for each in found.columns]


def import_entries(
    table: str | os.PathLike[str],
    game: Game,
    into: str,
    path: str | os.PathLike[str],
    *,
    tab: str | None = None,
    columns: Mapping[str, str] | None = None,
    scores_include_race: bool = False,
    preview: bool = False,
    force: bool = False,
) -> ImportedEntries:
    """Add an entry to a game for each row of a table, and save it at `path` unless `preview`.

    `path` may be the game's own file. Replacing any other file needs `force`.
    """
    book = disk.open_game(game)
    settings = {"tab": tab, "columns": columns or {}, "scores_include_race": scores_include_race}
    found = _read_table(table, book, into=into, **settings)
    if not preview:
        is_own = book.file == Path(os.path.realpath(path))
        destination.write_rulebook(found.book, Path(path), force=force or is_own, keep=Path(table))
    replaced = [name for _, name in found.entries.changed]
    return ImportedEntries(found.entries.names, replaced, found.notes, _readings(found))


def export_entries(game: Game, list_name: str, path: str | os.PathLike[str]) -> None:
    """Write one of a game's lists as `.csv` or `.xlsx`, replacing any file at `path`."""
    destination.write_list(disk.open_game(game), list_name, Path(path), force=True)


def import_table(
    path: str | os.PathLike[str],
    game: Game,
    *,
    players: bool = False,
    tab: str | None = None,
    columns: Mapping[str, str] | None = None,
    scores_include_race: bool = False,
) -> Imported:
    """Return a character for each row of a CSV or XLSX file. Nothing is saved.

    `columns` says what some columns are, by heading or letter: `{"Might": "str", "D": "ignore"}`.
    """
    settings = {"tab": tab, "columns": columns or {}, "scores_include_race": scores_include_race}
    found = _read_table(path, disk.open_game(game), players=players, **settings)
    return Imported([Character(each) for each in found.characters], found.notes, _readings(found))


def export(
    characters: Character | Iterable[Character],
    format: str,
    path: str | os.PathLike[str] | None = None,
    *,
    paper: str = "a4",
    npc_notes: bool = False,
) -> Exported:
    """Return the exported files. With a `path`, also write them there, replacing old ones."""
    done = exporting.export(states(characters), format, paper=paper, npc_notes=npc_notes)
    if path is not None:
        destination.write_export(done, format, path, force=True)
    return done


def convert(
    character: Character,
    game: Game,
    *,
    legal: bool = False,
    dice: Faces = None,
    seed: int | None = None,
) -> ConversionReport:
    """Convert to an NPC in another game, or with `legal` to the nearest legal player character."""
    book, source = disk.open_game(game), source_for(dice, seed)
    done = convert_to(character._state, book, legal=legal, source=source)
    sources = {line.attribute.id: list(line.sources) for line in done.lines}
    return ConversionReport(Character(done.character, done.remarks), done.lost, sources)
