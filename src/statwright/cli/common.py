"""What every command shares: its usual flags, and printing."""

import json
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated, Any

import typer
from rich.console import Console, RenderableType
from rich.text import Text

from statwright.cli.wording import in_terminal
from statwright.errors import Refusal

AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
DiceOption = Annotated[
    str | None, typer.Option(metavar="3,4,6", help="The faces of real dice, in order.")
]
Seed = Annotated[int | None, typer.Option(metavar="N", help="Repeat a run.")]
Force = Annotated[bool, typer.Option("--force", help="Replace what is there.")]
OverrideFlag = Annotated[
    bool, typer.Option("--override", help="The GM waives creation rules and locked fields.")
]
AsTyped = Annotated[
    bool, typer.Option("--as-typed", help="Keep a name that looks like a listed one misspelt.")
]
Template = Annotated[
    str | None, typer.Option(metavar="NAME", help="Start from this NPC of the library.")
]
Why = Annotated[bool, typer.Option("--why", help="Give the reason for each ruling used.")]
GAME_HELP = "A built-in id, or a rulebook's path."
GameArgument = Annotated[str, typer.Argument(metavar="GAME", help=GAME_HELP)]
OutFile = Annotated[Path, typer.Option("-o", "--out", metavar="FILE", help="Where to save it.")]
File = Annotated[Path, typer.Argument(metavar="FILE", help="A character.")]
Fields = Annotated[
    list[str] | None, typer.Argument(metavar="FIELD=VALUE", help="Such as str=3, or xp+=5.")
]


def typed(text: str) -> str:
    """Decode an argument as UTF-8, which Python does not do under an ASCII locale."""
    try:
        return text.encode("utf-8", "surrogateescape").decode("utf-8")
    except UnicodeError:
        raise Refusal("An argument is not UTF-8 text. Set the terminal to UTF-8.") from None


def all_typed(texts: Iterable[str] | None) -> list[str]:
    return [typed(text) for text in texts or ()]


def console() -> Console:
    # On Windows, rich takes a pipe for an old console, and would draw narrower and in ASCII.
    legacy = None if sys.stdout.isatty() else False
    # With markup off, a name such as [red] is printed as it is.
    return Console(markup=False, emoji=False, highlight=False, legacy_windows=legacy)


def emit(output: dict[str, Any] | RenderableType) -> None:
    """Print a report as JSON, or draw a view."""
    if isinstance(output, dict):
        sys.stdout.write(json.dumps(output) + "\n")
        return
    screen = console()
    if screen.is_terminal:
        screen.print(output)
        return
    # Tables pad their lines, which is only clutter in a file or a pasted message.
    with screen.capture() as captured:
        screen.print(output)
    sys.stdout.writelines(line.rstrip() + "\n" for line in captured.get().splitlines())


def notes(texts: Iterable[str]) -> Iterator[Text]:
    for text in map(in_terminal, texts):
        rest = text.removeprefix("Warning: ")
        yield Text.assemble(("Note: ", "blue") if rest == text else ("Warning: ", "yellow"), rest)
