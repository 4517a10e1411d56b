"""Commands for duels, fights, builds and rolled heroes. Their searches load on demand."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from statwright import limits
from statwright.cli.common import AsJson, Fields, GameArgument, Seed, Why, all_typed, emit, typed
from statwright.cli.views.finding_view import finding_view
from statwright.engine.character import Character
from statwright.engine.edit.assignments import assignments
from statwright.errors import Refusal
from statwright.files import character_file, disk
from statwright.reports import results

app = typer.Typer()


@app.command()
def duel(
    a: Annotated[Path, typer.Argument(metavar="A", help="The character who attacks first.")],
    b: Annotated[Path, typer.Argument(metavar="B", help="The other, or the same file again.")],
    why: Why = False,
    as_json: AsJson = False,
) -> None:
    """Show each side's exact chance when two characters trade attacks. Nothing is changed.

    Example: statwright duel kurn.json sherra.json
    """
    from statwright.analysis.combat.duel import duel as solve
    from statwright.reports.analyses.duel import duel_finding, duel_of

    first, second = character_file.read(a), character_file.read(b)
    found = solve(first, second)
    names = first.name or a.stem, second.name or b.stem
    if as_json:
        emit(results.as_json(duel_of(found)))
    else:
        emit(finding_view(duel_finding(found, *names), why))


@app.command()
def builds(
    game: GameArgument,
    fields: Fields = None,
    require: Annotated[
        list[str] | None,
        typer.Option(metavar="FORMULA", help="Count only builds that meet this. Repeatable."),
    ] = None,
    maximize: Annotated[
        str | None, typer.Option(metavar="FORMULA", help="Rank the builds by this.")
    ] = None,
    chance: Annotated[
        str | None,
        typer.Option(metavar="ACTION:OUTCOME,...", help="Rank by the chance of these outcomes."),
    ] = None,
    input: Annotated[
        list[str] | None,
        typer.Option(metavar="INPUT=VALUE", help="For the action of --chance. Repeatable."),
    ] = None,
    target: Annotated[
        Path | None, typer.Option(metavar="FILE", help="For the action of --chance.")
    ] = None,
    top: Annotated[int, typer.Option(metavar="N", help="How many of the best to list.")] = 5,
    as_json: AsJson = False,
) -> None:
    """Count the legal builds that spend all the points, and find the best.

    Example: statwright builds seventh-sun --require "presence >= 2" --maximize defense
    """
    from statwright.analysis.builds import builds as search
    from statwright.reports.analyses.builds import builds_finding, builds_json

    book, goal = disk.open_game(game), None
    if chance is not None:
        action, _, outcomes = typed(chance).partition(":")
        named = [name for name in outcomes.split(",") if name.strip()]
        goal = search.OutcomeGoal(
            action, named, all_typed(input), character_file.read(target) if target else None
        )
    elif input or target:
        raise Refusal(
            "--input and --target are for the action of --chance. Add that, or drop them."
        )
    formula = maximize and typed(maximize)
    found = search.builds(
        book, all_typed(fields), require=all_typed(require), maximize=formula, chance=goal, top=top
    )
    title = f"the chance of {typed(chance)}" if chance else formula
    if as_json:
        emit(builds_json(found, by_chance=bool(goal)))
    else:
        emit(finding_view(builds_finding(book, found, by_chance=bool(goal), goal=title)))


@app.command()
def rolled(
    game: GameArgument,
    formula: Annotated[str, typer.Argument(metavar="FORMULA", help='Such as edu, or "str >= 65".')],
    fields: Fields = None,
    vary: Annotated[
        str | None, typer.Option(metavar="OPTION", help="Answer for each choice of an option.")
    ] = None,
    runs: Annotated[
        int, typer.Option(metavar="N", help="How many heroes, if they must be sampled.")
    ] = limits.ROLLED_RUNS,
    seed: Seed = None,
    why: Why = False,
    as_json: AsJson = False,
) -> None:
    """Show what a formula comes to, over the heroes that a game's creation dice make.

    Example: statwright rolled yaugs edu --vary clash
    """
    from statwright.analysis.odds import rolled as heroes
    from statwright.reports.analyses.rolled import rolled_finding, rolled_of

    book, text, given = disk.open_game(game), typed(formula), assignments(all_typed(fields))
    asked = {"": given} if vary is None else heroes.each_choice(book, typed(vary), given)
    found = {
        id: heroes.rolled(book, text, each, runs=runs, seed=seed) for id, each in asked.items()
    }
    reports = {id: results.as_json(rolled_of(each)) for id, each in found.items()}
    report = reports[""] if vary is None else {"choices": reports}
    emit(report if as_json else finding_view(rolled_finding(book, found), why))


@app.command()
def fight(
    party: Annotated[
        list[Path], typer.Argument(metavar="FILE", help="The party: characters, or folders.")
    ],
    against: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="A foe, or a folder of them. Repeat it for each."),
    ] = None,
    runs: Annotated[int, typer.Option(metavar="N", help="How many times to play it.")] = 10_000,
    aim: Annotated[
        str, typer.Option(metavar="HOW", help="random, or focus on the first foe listed.")
    ] = "random",
    sample: Annotated[bool, typer.Option("--sample", help="Show one fight blow by blow.")] = False,
    seed: Seed = None,
    why: Why = False,
    as_json: AsJson = False,
) -> None:
    """Estimate who wins when a party fights a group. Nothing is changed.

    Example: statwright fight kurn.json sherra.json --against raiders
    """
    from statwright.analysis.combat import fight as fights
    from statwright.exports import destination
    from statwright.reports.analyses.fight import fight_finding, fight_of

    if not against:
        raise Refusal("There is nobody to fight against. Add --against FILE for each foe.")
    a, b = (
        [path for each in side for path in destination.characters_at(each)]
        for side in (party, against)
    )
    fights.check_sides(len(a), len(b))
    read = {path: _named(path) for path in dict.fromkeys([*a, *b])}
    heroes, foes = ([read[path] for path in side] for side in (a, b))
    found = fights.fight(heroes, foes, runs, aim=typed(aim).lower(), seed=seed)
    if as_json:
        emit(results.as_json(fight_of(found)))
    else:
        emit(finding_view(fight_finding(found, with_story=sample), why))


def _named(path: Path) -> Character:
    """Read a character, and give it its file's name if it has none."""
    character = character_file.read(path)
    return replace(character, name=character.name or typed(path.stem))
