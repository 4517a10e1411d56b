"""Commands for dice without a character."""

from typing import Annotated

import typer
from rich.console import Group
from rich.text import Text

from statwright.arithmetic import show, to_json
from statwright.cli.common import AsJson, DiceOption, Seed, emit, notes, typed
from statwright.dice import rolling
from statwright.dice.sources import source_for
from statwright.formula import notation
from statwright.words import one_line

app = typer.Typer()

Expression = Annotated[list[str], typer.Argument(metavar="EXPR", help="Such as 4d6kh3+2.")]
# So that -1d6 is dice, and not a flag.
_LEADING_MINUS = {"ignore_unknown_options": True}


def _expression(context: typer.Context, words: list[str]) -> str:
    for word in words:
        if word.startswith("--") and word[2:3].isalpha():
            context.fail(f"No such option: {word}")
    return typed(" ".join(words))


@app.command(context_settings=_LEADING_MINUS)
def roll(
    context: typer.Context,
    expression: Expression,
    dice: DiceOption = None,
    seed: Seed = None,
    as_json: AsJson = False,
) -> None:
    """Roll dice.

    Example: statwright roll 4d6kh3+2
    """
    source = source_for(dice and typed(dice), seed)
    rolled = rolling.roll(notation.read_dice(_expression(context, expression)), source)
    total = show(rolled.total)
    line = Text.assemble("" if rolled.working == total else f"{rolled.working} = ", (total, "bold"))
    report = {"total": to_json(rolled.total), "working": rolled.working, "notes": rolled.notes}
    emit(report if as_json else Group(line, *notes(rolled.notes)))


@app.command(context_settings=_LEADING_MINUS)
def dist(context: typer.Context, expression: Expression, as_json: AsJson = False) -> None:
    """Show the exact chance of each total of some dice.

    Example: statwright dist 2d20kh1
    """
    # These bring in the engine, which `roll` should not wait for.
    from statwright.cli.views.finding_view import finding_view
    from statwright.reports import results
    from statwright.reports.analyses.odds import dice_finding

    text = _expression(context, expression)
    found = notation.distribution(text)
    if as_json:
        emit({"odds": results.chances(found), "mean": to_json(found.mean), "notes": found.notes})
    else:
        emit(finding_view(dice_finding({text: found}, one_line(text))))
