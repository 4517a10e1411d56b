"""Rosters, libraries, exports and conversions, drawn for a terminal."""

import json
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from rich.console import Console, Group, RenderableType
from rich.text import Text

from statwright.arithmetic import Number, show, to_json
from statwright.cli import common
from statwright.cli.common import emit
from statwright.cli.views.sheet_view import heading, plain_table
from statwright.engine.character import Character
from statwright.engine.explain.working import in_words
from statwright.engine.sheet.sheet import Sheet
from statwright.reports import results
from statwright.reports.handout import short_names
from statwright.reports.library_listing import EntryReport
from statwright.rulebook.model import Attribute, Rulebook
from statwright.words import listed

if TYPE_CHECKING:
    from statwright.prep.convert import Conversion
    from statwright.spreadsheets.preview import Preview

T = TypeVar("T")
_SHOWN = 40
_NOT_SAVED = "Nothing is saved. Leave out --preview to import it."


def track(items: Iterable[T], doing: str, total: int) -> Iterator[T]:
    """Yield the items, with a progress bar on standard error if that is a terminal."""
    if not sys.stderr.isatty():
        yield from items
        return
    from rich import progress

    yield from progress.track(items, doing, total, console=Console(stderr=True), transient=True)


def busy(doing: str) -> AbstractContextManager[object]:
    return Console(stderr=True).status(doing) if sys.stderr.isatty() else nullcontext()


def shown(path: Path) -> str:
    """Return a path as text, with the forward slashes that every system accepts."""
    return os.fsencode(path.as_posix()).decode(errors="replace")


def print_roster_json(
    characters: Sequence[Character], paths: Sequence[Path], notes: list[str]
) -> None:
    """Print the sheets one at a time, so that thousands are never in memory together."""
    sys.stdout.write('{"characters": [')
    for place, character in enumerate(characters):
        sys.stdout.write((", " if place else "") + json.dumps(results.sheet(Sheet(character))))
    files = json.dumps([shown(path) for path in paths])
    sys.stdout.write(f'], "files": {files}, "notes": {json.dumps(notes)}}}\n')


def print_roster(characters: Sequence[Character], paths: Sequence[Path], notes: list[str]) -> None:
    book = characters[0].book
    columns = {name: book.attributes[id].term for id, name in short_names(book).items()}
    if health := book.role(book.roles.health):
        columns[health.id] = health
    table = plain_table("Name", *columns)
    table.padding = (0, 1, 0, 0)
    for column in table.columns[1:]:
        column.justify, column.no_wrap = "right", True
    for character in characters[:_SHOWN]:
        sheet = Sheet(character)
        scores = (in_words(book, sheet.value(term), term) for term in columns.values())
        table.add_row(Text(character.title, "bold"), *map(Text, scores))
    more = [f"… and {len(characters) - _SHOWN:,} more."] if len(characters) > _SHOWN else []
    saved = f"Saved {shown(paths[0])}." if paths else _NOT_SAVED
    if len(paths) > 1:
        saved = f"Saved {len(paths):,} characters in {shown(paths[0].parent)}, a file for each."
    emit(Group(table, *more, *common.notes(notes), saved))


def print_columns(found: "Preview") -> None:
    table = plain_table("", f"Tab {found.tab}" if found.tab else "Heading", "Read as", "Such as")
    for each in found.columns:
        table.add_row(*map(Text, (each.letters, each.heading, each.reading, each.example)))
    emit(Group(table, Text()))


def entries_view(found: "Preview", before: Rulebook, out: Path | None) -> RenderableType:
    """Draw what an import did to a list. With no `out`, draw what it would do."""
    verbs = ("Added", "Changed") if out else ("Would add", "Would change")
    groups = found.entries.new, found.entries.changed, found.entries.same
    lines = [
        f"{verb} {len(keys):,} in {found.list_id}: {listed((name for _, name in keys), 'and')}."
        for verb, keys in zip((*verbs, "No change to"), groups, strict=True)
        if keys
    ]
    for new, old in () if out else found.changed_entries(before)[:_SHOWN]:
        was = f" (was {old.summary or 'only a name'})" if old and old.summary != new.summary else ""
        lines.append(f"  {new.name}: {new.summary}{was}")
    saved = f"Saved {shown(out)}. Name it as the game to pick from them." if out else _NOT_SAVED
    return Group(*map(Text, lines), *common.notes(found.notes), Text(saved))


def export_view(paths: Sequence[Path], notes: list[str]) -> RenderableType:
    wrote = [f"Wrote {shown(path)}" for path in paths[:_SHOWN]]
    wrote += [f"… and {len(paths) - _SHOWN:,} more."] if len(paths) > _SHOWN else []
    return Group(*wrote, *common.notes(notes))


def conversion_json(done: "Conversion") -> dict[str, Any]:
    return {
        "lost": done.lost,
        "left_behind": done.left_behind,
        "scores": [
            {
                "id": line.attribute.id,
                "meanings": [meaning.id for meaning in line.meanings],
                "from": {old.id: to_json(value) for old, value in line.sources.values()},
                "exact": None if line.exact is None else to_json(line.exact),
                "value": None if line.result is None else to_json(line.result),
                "note": line.remark,
            }
            for line in done.lines
        ],
    }


def conversion_view(old: Character, done: "Conversion", out: Path) -> RenderableType:
    new, before = done.character, Sheet(old)

    def score(attribute: Attribute, value: Number | None) -> str:
        return f"{attribute.label} {in_words(new.book, value, attribute.term)}"

    table = plain_table(old.book.name, "Meaning", "Exactly", new.book.name, "")
    table.columns[2].justify = "right"
    for line in done.lines:
        table.add_row(
            Text(", ".join(score(*each) for each in line.sources.values()) or "—"),
            Text(", ".join(meaning.id for meaning in line.meanings), "dim"),
            Text("" if line.exact is None else show(line.exact), "dim"),
            Text(score(line.attribute, line.result), "bold"),
            Text(line.remark, "yellow"),
        )
    gone = [old.book.attributes[id] for id in done.lost]
    lost = ", ".join(score(each, before.value(each.term, permanent=True)) for each in gone)
    lines = [f"Lost: {lost}."] if lost else []
    lines += [f"Not carried over: {', '.join(done.left_behind)}."] if done.left_behind else []
    lines += [f"{remark.level.capitalize()}: {remark}" for remark in done.remarks]
    lines += [done.hint] if done.hint else []
    if new.book.id == old.book.id:
        lines.append("To keep the whole sheet within one game, use `adopt`.")
    kind = "an NPC" if new.npc else "a player character"
    lines.append(f"Saved {shown(out)} as {kind}. Converting by meaning is a ruling.")
    return Group(heading(old.title), table, Text(), *map(Text, lines))


def library_view(book: Rulebook, entries: list[EntryReport]) -> RenderableType:
    parts: list[RenderableType] = []
    for id, group in groupby(entries, lambda entry: entry.list):
        table = plain_table("", "", show_header=False)
        for each in group:
            about = Text.assemble(each.summary, "\n" * bool(each.summary and each.help))
            table.add_row(Text(each.name, "bold"), about.append(each.help, "dim italic"))
        parts += [heading(id), table]
    lists = ", ".join(f"{id} ({len(book.entries(id)):,})" for id in book.library_lists())
    none = f"No entry found. The lists are {lists}. Add to one with `import --into LIST`."
    return Group(*parts) if parts else Text(none)
