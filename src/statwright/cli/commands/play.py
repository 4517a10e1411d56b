"""Commands that do a character's action, and that give its odds."""

from pathlib import Path
from typing import Annotated

import typer

from statwright.analysis.odds import odds as exact_odds
from statwright.cli.common import (
    AsJson,
    AsTyped,
    DiceOption,
    File,
    Seed,
    Why,
    all_typed,
    emit,
    typed,
)
from statwright.cli.views import play_view
from statwright.cli.views.finding_view import finding_view
from statwright.dice.sources import source_for
from statwright.engine.actions import action as actions
from statwright.engine.actions.attempt import check_targets, find_action
from statwright.engine.creation.progress import steps_open
from statwright.errors import Refusal
from statwright.files import character_file, disk
from statwright.files.new_picks import do_with_new_picks, ready_for
from statwright.reports import results
from statwright.reports.analyses.odds import odds_finding, varied_finding
from statwright.words import listed

app = typer.Typer()

Inputs = Annotated[
    list[str] | None, typer.Argument(metavar="INPUT=VALUE", help="`do FILE` lists them.")
]
TargetFiles = Annotated[
    list[Path] | None, typer.Option("--target", metavar="FILE", help="Repeat it for several.")
]


@app.command()
def do(
    file: File,
    action: Annotated[str | None, typer.Argument(metavar="ACTION")] = None,
    inputs: Inputs = None,
    target: TargetFiles = None,
    dice: DiceOption = None,
    seed: Seed = None,
    as_typed: AsTyped = False,
    why: Why = False,
    as_json: AsJson = False,
) -> None:
    """Roll an action and save what it changes. With no ACTION, list them.

    Example: statwright do ilsa.json attribute_roll stat=brawn difficulty=13
    """
    paths = [file, *(target or ())]
    character = character_file.read(file)
    book = character.book
    if action is None:
        offered = [*(step.actions[0] for step in steps_open(character)), *book.actions.values()]
        if target or dice is not None:
            raise Refusal(f"Say which action: {listed(book.actions)}.")
        report = [results.as_json(results.action_of(each)) for each in offered]
        emit({"actions": report} if as_json else play_view.actions_view(book, offered))
        return
    chosen, source = find_action(book, typed(action)), source_for(dice and typed(dice), seed)
    check_targets(chosen, len(paths) - 1)
    # An action that changes nothing needs no lock, and so works in a read-only folder.
    with disk.locked(paths if chosen.changes else ()):
        before = [character_file.read(path) for path in paths]
        # One file may be spelt in several ways.
        same = [next(each for each in paths if each.samefile(path)) for path in paths]
        actor_at = actions.actor_among(file, same[1:])
        result = do_with_new_picks(
            before[0], chosen.id, all_typed(inputs), before[1:], source, actor_at, as_typed=as_typed
        )
        after = zip(same, before, (result.actor, *result.targets), strict=True)
        disk.write_all({at: character_file.dumps(new, at) for at, old, new in after if new != old})
    emit(results.result(result) if as_json else play_view.result_view(result, why))


@app.command()
def odds(
    file: File,
    action: Annotated[str, typer.Argument(metavar="ACTION")],
    inputs: Inputs = None,
    target: TargetFiles = None,
    vary: Annotated[
        str | None, typer.Option(metavar="INPUT=LOW..HIGH", help="A row for each value.")
    ] = None,
    why: Why = False,
    as_json: AsJson = False,
) -> None:
    """Show an action's exact odds. Nothing is changed.

    Example: statwright odds ilsa.json attribute_roll stat=brawn --vary difficulty=10..18
    """
    actor = character_file.read(file)
    check_targets(find_action(actor.book, typed(action)), len(target or ()))
    targets = [character_file.read(path) for path in target or ()]
    question = ready_for(actor, typed(action)), typed(action), all_typed(inputs), targets
    if vary is not None:
        input, rows = exact_odds.vary(*question, typed(vary))
        if as_json:
            emit(results.varied_odds(rows))
        else:
            emit(finding_view(varied_finding(input, rows, actor, targets), why))
    elif as_json:
        emit(results.as_json(results.odds_of(exact_odds.odds(*question))))
    else:
        emit(finding_view(odds_finding(exact_odds.odds(*question), actor, targets), why))
