"""Commands that make, change and show a character."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from statwright import limits
from statwright.cli.common import (
    AsJson,
    AsTyped,
    DiceOption,
    Fields,
    File,
    Force,
    GameArgument,
    OutFile,
    OverrideFlag,
    Seed,
    Template,
    all_typed,
    emit,
    typed,
)
from statwright.cli.views.sheet_view import edit_view, explanation_view, sheet_view
from statwright.dice.sources import source_for
from statwright.engine.character import Character
from statwright.engine.checks.picks import refuse_near_misses
from statwright.engine.creation import creation
from statwright.engine.creation.creation import Made
from statwright.engine.edit import edit
from statwright.engine.edit.assignments import Assignment, assignments
from statwright.engine.sheet.sheet import Sheet
from statwright.errors import Refusal
from statwright.files import character_file, disk
from statwright.files.new_picks import with_library, with_new_picks
from statwright.reports import results
from statwright.words import UNPRINTABLE, one_line

app = typer.Typer()


def _print_sheet(made: Made, as_json: bool) -> None:
    sheet = Sheet(made.character)
    emit(results.sheet(sheet, made.remarks) if as_json else sheet_view(sheet, made.remarks))


def _rewrite(file: Path, change: Callable[[Character], Made]) -> tuple[Sheet, Made]:
    """Change a character's file. Return the old sheet and the saved character."""
    # Read first, so that a wrong path is reported as a missing file and not as a locking error.
    disk.read_bytes(file, limits.CHARACTER_BYTES)
    with disk.locked([file]):
        before = character_file.read(file)
        made = change(before)
        disk.write_all({file: character_file.dumps(made.character, file)})
    return Sheet(before), made


def _edit(
    file: Path,
    change: Callable[[Character], Character],
    as_json: bool,
    checked: Iterable[Assignment | str] = (),
) -> None:
    """Edit a character's file, and print what changed. JSON has the whole sheet as well."""
    before, made = _rewrite(file, lambda old: with_new_picks(old, change, checked))
    described = results.edited_sheet if as_json else edit_view
    emit(described(before, Sheet(made.character), made.remarks))


@app.command()
def new(
    game: GameArgument,
    out: OutFile,
    fields: Fields = None,
    draft: Annotated[bool, typer.Option("--draft", help="Save it unfinished.")] = False,
    npc: Annotated[bool, typer.Option("--npc", help="Free of the creation rules.")] = False,
    random: Annotated[bool, typer.Option("--random", help="Fill in a legal build.")] = False,
    template: Template = None,
    dice: DiceOption = None,
    seed: Seed = None,
    override: OverrideFlag = False,
    as_typed: AsTyped = False,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Make a character.

    Example: statwright new seventh-sun name=Ilsa brawn=3 agility=2 vigor=1 -o ilsa.json
    """
    book, given = disk.open_game(game), assignments(all_typed(fields))
    source = source_for(dice and typed(dice), seed)
    how = {"draft": draft, "random": random, "override": override}
    if template is None:
        made = creation.new(book, given, npc=npc, source=source, kept=None, **how)
    else:
        from statwright.prep.npcs import from_template

        made = from_template(book, typed(template), given, source, **how)
    refuse_near_misses(None, made.character, () if as_typed else given)
    if not made.character.name:
        name = one_line(UNPRINTABLE.sub("", typed(out.stem)))[: limits.NAME_LENGTH]
        made = made._replace(character=replace(made.character, name=name))
    disk.write_new({out: character_file.dumps(made.character, out)}, force=force)
    _print_sheet(made, as_json)


@app.command("set")
def set_fields(
    file: File,
    fields: Fields = None,
    remove: Annotated[
        list[str] | None, typer.Option(metavar="LIST.NAME", help="Drop a row or an item.")
    ] = None,
    override: OverrideFlag = False,
    as_typed: AsTyped = False,
    as_json: AsJson = False,
) -> None:
    """Edit a character.

    Example: statwright set ilsa.json skills.combat=trained wounds+=1
    """
    if not fields and not remove:
        raise Refusal("There is nothing to set. Add FIELD=VALUE, or --remove LIST.NAME.")
    given, dropped = assignments(all_typed(fields)), all_typed(remove)
    checked = () if as_typed else given
    _edit(
        file, lambda old: edit.edit(old, given, remove=dropped, override=override), as_json, checked
    )


@app.command()
def finish(file: File, override: OverrideFlag = False, as_json: AsJson = False) -> None:
    """End a draft's creation, or list what is wrong with it.

    Example: statwright finish ilsa.json
    """
    _, made = _rewrite(file, lambda old: creation.finish(with_library(old), override=override))
    _print_sheet(made, as_json)


@app.command()
def adopt(file: File, game: GameArgument, as_json: AsJson = False) -> None:
    """Move a character onto house rules for its game, or back.

    Example: statwright adopt ilsa.json our-rules.toml
    """
    book = disk.open_game(game)
    _edit(file, lambda old: creation.adopt(old, book), as_json)


@app.command()
def bonus(
    file: File,
    label: Annotated[str, typer.Argument(metavar="LABEL")],
    amounts: Annotated[list[str] | None, typer.Argument(metavar="ID=AMOUNT")] = None,
    remove: Annotated[bool, typer.Option("--remove", help="Take the bonus away.")] = False,
    as_typed: AsTyped = False,
    as_json: AsJson = False,
) -> None:
    """Add a labelled bonus in place of any with its label, or with no amounts a condition.

    Example: statwright bonus ilsa.json Buckler defense=1
    """
    if remove and amounts:
        raise Refusal("--remove takes away the whole bonus. Leave out the amounts.")
    if remove:
        _edit(file, lambda old: edit.remove_bonus(old, typed(label)), as_json)
    else:
        name, given = typed(label), all_typed(amounts)
        _edit(
            file, lambda old: edit.add_bonus(old, name, given), as_json, () if as_typed else [name]
        )


@app.command()
def show(file: File, as_json: AsJson = False) -> None:
    """Show a character's sheet.

    Example: statwright show ilsa.json
    """
    _print_sheet(Made(character_file.read(file)), as_json)


@app.command()
def explain(
    file: File, id: Annotated[str, typer.Argument(metavar="ID")], as_json: AsJson = False
) -> None:
    """Show how a number comes about, down to the fields.

    Example: statwright explain ilsa.json defense
    """
    from statwright.analysis.odds.rarity import explain as explain_value

    found = explain_value(Sheet(character_file.read(file)), typed(id))
    emit(results.as_json(results.explanation_of(found)) if as_json else explanation_view(found))
