"""Commands for a GM's preparation."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from statwright import limits
from statwright.cli.common import (
    GAME_HELP,
    AsJson,
    DiceOption,
    File,
    Force,
    GameArgument,
    OutFile,
    Seed,
    Template,
    all_typed,
    emit,
    typed,
)
from statwright.cli.views import prep_view
from statwright.dice.sources import source_for
from statwright.engine.character import Character
from statwright.engine.sheet.sheet import Sheet
from statwright.errors import Refusal
from statwright.exports import destination
from statwright.exports import export as exporting
from statwright.files import character_file, disk
from statwright.reports import library_listing, results
from statwright.words import quote

app = typer.Typer()


def _save_all(
    characters: list[Character], notes: list[str], out: Path | None, force: bool, as_json: bool
) -> None:
    """Save the characters in `out`, if it is given, and list them."""
    placed = destination.character_files(characters, out) if out else {}
    with prep_view.busy("Saving"):
        destination.write(placed, force=force)
    print_roster = prep_view.print_roster_json if as_json else prep_view.print_roster
    print_roster(characters, list(placed), notes)


@app.command()
def npc(
    game: GameArgument,
    out: Annotated[Path, typer.Option("-o", "--out", metavar="DIR", help="Where to save them.")],
    fields: Annotated[
        list[str] | None, typer.Argument(metavar="FIELD=VALUE or FIELD=LOW..HIGH")
    ] = None,
    count: Annotated[int, typer.Option("-n", "--count", metavar="N", help="How many.")] = 1,
    template: Template = None,
    dice: DiceOption = None,
    seed: Seed = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Make NPCs from a template, or varied ones around the game's average.

    Example: statwright npc talislanta -n 12 name=Guard str=1..3 cr=2 -o guards
    """
    from statwright.prep.npcs import npcs
    from statwright.prep.templates import find_template

    book, source = disk.open_game(game), source_for(dice and typed(dice), seed)
    template, taken = template and typed(template), []
    if template and not force:
        taken = destination.numbered_in(out, find_template(book, template).name)
    made = npcs(book, count, all_typed(fields), source, taken=taken, template=template)
    characters = list(prep_view.track(made, "Making NPCs", count))
    _save_all(characters, list(source.notes()), out, force, as_json)


@app.command("import")
def import_table(
    table: Annotated[Path, typer.Argument(metavar="TABLE", help="A CSV or XLSX file.")],
    game: Annotated[str, typer.Option("--game", metavar="GAME", help=GAME_HELP)],
    out: Annotated[
        Path, typer.Option("-o", "--out", metavar="PATH", help="A folder, or with --into a file.")
    ],
    into: Annotated[
        str | None,
        typer.Option(metavar="LIST", help="Add the rows to this list of the game's library."),
    ] = None,
    players: Annotated[
        bool, typer.Option("--players", help="Player characters, held to the creation rules.")
    ] = False,
    tab: Annotated[str | None, typer.Option(metavar="NAME", help="The workbook's tab.")] = None,
    column: Annotated[
        list[str] | None,
        typer.Option(metavar="HEADING=MEANING", help="Say what a column is, or HEADING=ignore."),
    ] = None,
    scores_include_race: Annotated[
        bool, typer.Option("--scores-include-race", help="The scores already include the race.")
    ] = False,
    only_preview: Annotated[
        bool, typer.Option("--preview", help="Show how it is read, and save nothing.")
    ] = False,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Make a character, or a library's entry, from each row of a spreadsheet: all, or none.

    Example: statwright import guards.csv --game talislanta -o guards
    """
    from statwright.spreadsheets.preview import ImportRequest, preview

    book, data = disk.open_game(game), disk.read_bytes(table, limits.SPREADSHEET_BYTES)
    if into is not None and players:
        raise Refusal("--players makes characters, and --into makes entries. Leave one out.")
    request = ImportRequest(
        data,
        prep_view.shown(table),
        into=into and typed(into),
        tab=tab and typed(tab),
        columns=dict(map(_column_choice, all_typed(column))),
        players=players,
        scores_include_race=scores_include_race,
    )
    found = preview(book, request, track=lambda rows: prep_view.track(rows, "Reading", len(rows)))
    if only_preview and found.columns and not as_json:
        prep_view.print_columns(found)
    found.check('--column "{column}={meaning}"')
    saved = None if only_preview else out
    if found.list_id is None:
        _save_all(found.characters, found.notes, saved, force, as_json)
        return
    if saved:
        destination.write_rulebook(found.book, saved, force=force, keep=table)
    report = {
        "entries": [{"list": found.list_id, "name": name} for name in found.entries.names],
        "replaced": [name for _, name in found.entries.changed],
        "files": [prep_view.shown(saved)] if saved else [],
        "notes": found.notes,
    }
    emit(report if as_json else prep_view.entries_view(found, book, saved))


def _column_choice(text: str) -> tuple[str, str]:
    heading, _, meaning = text.rpartition("=")
    if not heading:
        raise Refusal(f"--column needs HEADING=MEANING, as in Notes=ignore, not {quote(text)}.")
    return heading, meaning


@app.command()
def export(
    sources: Annotated[
        list[Path], typer.Argument(metavar="FILE", help="Characters, or folders of them.")
    ],
    format: Annotated[
        str, typer.Option("--as", metavar="FORMAT", help=", ".join(exporting.FORMATS) + ".")
    ],
    out: Annotated[str, typer.Option("-o", "--out", metavar="PATH", help="A file or a folder.")],
    paper: Annotated[str, typer.Option(metavar="SIZE", help="a4 or letter.")] = "a4",
    npc_notes: Annotated[
        bool, typer.Option("--npc-notes", help="Put NPCs' notes on handouts.")
    ] = False,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Print characters, or write them for a spreadsheet or another tool.

    Example: statwright export guards --as cards -o guards.pdf
    """
    format = exporting.find_format(typed(format))
    paths = [path for source in sources for path in destination.characters_at(source)]
    exporting.check_count(len(paths), format)
    characters = [character_file.read(p) for p in prep_view.track(paths, "Reading", len(paths))]
    with prep_view.busy("Exporting"):
        done = exporting.export(characters, format, paper=typed(paper), npc_notes=npc_notes)
    written = destination.write_export(done, format, out, force=force, keep=paths)
    report = {"files": [prep_view.shown(path) for path in written], "notes": done.notes}
    emit(report if as_json else prep_view.export_view(written, done.notes))


@app.command()
def convert(
    file: File,
    to: Annotated[str, typer.Option("--to", metavar="GAME", help=GAME_HELP)],
    out: OutFile,
    legal: Annotated[
        bool, typer.Option("--legal", help="The nearest legal player character, not an NPC.")
    ] = False,
    dice: DiceOption = None,
    seed: Seed = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Carry a character over to another game, by what its attributes mean.

    Example: statwright convert ilsa.json --to talislanta -o ilsa-talislanta.json
    """
    from statwright.prep.convert import convert as convert_to

    if dice is not None and not legal:
        raise Refusal("An NPC rolls nothing, so --dice has no use. Add --legal, or leave it out.")
    old, source = character_file.read(file), source_for(dice and typed(dice), seed)
    done = convert_to(old, disk.open_game(to), legal=legal, source=source)
    disk.write_new({out: character_file.dumps(done.character, out)}, force=force)
    if as_json:
        emit(results.sheet(Sheet(done.character), done.remarks) | prep_view.conversion_json(done))
    else:
        emit(prep_view.conversion_view(old, done, out))


@app.command()
def library(
    game: GameArgument,
    list_name: Annotated[str | None, typer.Argument(metavar="LIST", help="Such as race.")] = None,
    find: Annotated[str, typer.Option(metavar="TEXT", help="Words in a name or its help.")] = "",
    out: Annotated[
        Path | None,
        typer.Option("-o", "--out", metavar="FILE", help="Write the list as .csv or .xlsx."),
    ] = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """List the races, gear, conditions, NPC templates and the rest in a game's library.

    Example: statwright library seventh-sun weapons
    """
    book = disk.open_game(game)
    found = library_listing.find_entries(book, list_name and typed(list_name), typed(find))
    entries = [library_listing.described(book, each) for each in found]
    if out:
        if find or not list_name:
            raise Refusal("-o writes one whole list. Name the list, and leave out --find.")
        destination.write_list(book, typed(list_name), out, force=force)
    if as_json:
        wrote = {"files": [prep_view.shown(out)]} if out else {}
        emit({"entries": [asdict(each) for each in entries]} | wrote)
    else:
        emit(prep_view.export_view([out], []) if out else prep_view.library_view(book, entries))
