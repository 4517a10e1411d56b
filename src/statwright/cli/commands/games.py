"""Commands about games and their rulebooks."""

import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.text import Text

from statwright.cli.common import AsJson, Force, GameArgument, emit
from statwright.cli.views.sheet_view import basis_tag, footnotes, heading, plain_table
from statwright.exports import reference_markdown
from statwright.files import disk
from statwright.prep import examples
from statwright.reports import reference, results
from statwright.rulebook import advice, load
from statwright.rulebook.model import Basis, Rulebook
from statwright.rulebook.syntax import house
from statwright.rulebook.syntax.faults import BrokenRulebook

app = typer.Typer()


@app.command()
def games(as_json: AsJson = False) -> None:
    """List the built-in games.

    Example: statwright games
    """
    books = [load.built_in(id) for id in load.built_in_ids()]
    table = plain_table("id", "name", "")
    for book in books:
        table.add_row(Text(book.id, "bold"), book.name, Text(book.spec.about, "dim"))
    emit({"games": [{"id": book.id, "name": book.name} for book in books]} if as_json else table)


@app.command()
def rules(
    game: GameArgument,
    markdown: Annotated[bool, typer.Option("--markdown", help="Print it as Markdown.")] = False,
    toml: Annotated[bool, typer.Option("--toml", help="Print the rulebook itself.")] = False,
    as_json: AsJson = False,
) -> None:
    """Show a game's reference, with every option and ruling.

    Example: statwright rules talislanta
    """
    book = disk.open_game(game)
    if as_json:
        chapters = reference.reference(book).items()
        report = {title: [asdict(each) for each in articles] for title, articles in chapters}
        emit({"game": book.id, "name": book.name, "chapters": report})
    elif markdown:
        sys.stdout.write(reference_markdown.markdown(book))
    elif toml:
        sys.stdout.write(book.text or load.built_in_text(book.id))
    else:
        emit(_reference_view(book))


def _reference_view(book: Rulebook) -> RenderableType:
    def marked(text: Text, basis: Basis | None) -> Text:
        return Text(" ").join([text, basis_tag(basis)]) if basis and basis.kind != "book" else text

    chapters = reference.reference(book)
    parts: list[RenderableType] = [Text(book.name, "bold"), Text(book.spec.about)]
    parts.append(Text(f"{book.spec.credit} A rule with no mark is the book's own.".strip(), "dim"))
    for title, articles in chapters.items():
        parts += [Text(), heading(title)]
        for article in articles:
            name = Text.assemble((article.label, "bold"), (f"  {article.id}", "dim"))
            parts.append(marked(name, article.basis))
            lines = [Text(article.help, "italic")] if article.help else []
            for clause in article.clauses:
                colon = ": " if clause.text and clause.formula else ""
                text = Text.assemble(clause.text, colon, (clause.formula, "green"))
                lines.append(marked(text, clause.basis))
            parts += [Padding(line, (0, 0, 0, 2), expand=False) for line in lines]
    if found := reference.departures(chapters):
        parts += [Text(), heading("Rulings and other sources"), *footnotes(found)]
    return Group(*parts)


@app.command()
def lint(game: GameArgument, as_json: AsJson = False) -> None:
    """Check a rulebook and run its examples.

    Example: statwright lint our-rules.toml
    """
    try:
        book = disk.open_game(game)
        faults = examples.run_examples(book, game, disk.written_text(book))
    except BrokenRulebook as broken:
        faults = broken.faults
    if as_json:
        emit({"problems": [results.fault(fault) for fault in faults]})
    if faults:
        raise BrokenRulebook(faults)
    if as_json:
        return
    print(f"{book.name}: no problems. Examples that hold: {len(book.spec.examples)}.")
    for note in advice.notes(book):
        print(f"Note: {note}")
    if book.spec.extends:
        for verb, ids in house.differences(load.extended_game(book).spec, book.spec).items():
            if ids:
                print(f"{verb.capitalize()}: {', '.join(ids)}")


@app.command()
def schema(
    out: Annotated[
        Path | None, typer.Option("-o", "--out", metavar="FILE", help="Save it there.")
    ] = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Give the JSON Schema of rulebooks, with which an editor completes and checks keys.

    Example: statwright schema -o rulebook.schema.json
    """
    if out:
        disk.write_new({out: load.json_schema().encode()}, force=force)
    if out and not as_json:
        print(f"Saved {out}.")
    else:
        sys.stdout.write(load.json_schema())
