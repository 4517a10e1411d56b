"""The entry point. The exit status is 1 for a refusal, and 2 for an unknown command or flag."""

import glob
import io
import os
import sys
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from statwright.cli.wording import in_terminal
from statwright.errors import Refusal
from statwright.words import printable

# Each has an `app` of commands. The help lists them in this order.
_MODULES = ("games", "characters", "play", "dice", "prep", "design", "serve")
_INTERRUPTED = 130


class _Commands(TyperGroup):
    """A group that imports its commands on demand, so that the program starts quickly."""

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        # Rolls and odds are the most frequent commands, so their modules are tried first.
        for module in ("dice", "play", *_MODULES):
            if cmd_name in self.commands:
                break
            self._add(module)
        return self.commands.get(cmd_name)

    def list_commands(self, ctx: Any) -> list[str]:
        for module in _MODULES:
            self._add(module)
        return list(self.commands)

    def _add(self, module: str) -> None:
        commands = typer.Typer(rich_markup_mode=None)
        commands.add_typer(import_module(f"statwright.cli.commands.{module}").app)
        self.commands.update(typer.main.get_group(commands).commands)


app = typer.Typer(
    cls=_Commands,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["--help"], "max_content_width": 100},
)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"statwright {version('statwright')}")
        raise typer.Exit


@app.callback()
def _statwright(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version.")
    ] = False,
) -> None:
    """Characters, dice and exact odds for tabletop games. Start with: statwright serve"""


def run(arguments: list[str] | None = None) -> int:
    try:
        status = int(app(arguments, prog_name="statwright", standalone_mode=False) or 0)
        sys.stdout.flush()
    except Refusal as refusal:
        return _refuse(in_terminal(refusal))
    except typer.TyperException as error:
        message = error.format_message()
        _refuse(f"{message}\nSee: statwright --help, or statwright COMMAND --help")
        return 2 if message.startswith("No such") else 1
    except (typer.Abort, KeyboardInterrupt):
        return _INTERRUPTED
    except BrokenPipeError:
        return 1
    except OSError as error:
        return _refuse(f"The system refused: {error.strerror or error}.")
    return status


def _refuse(message: str) -> int:
    print(printable(message), file=sys.stderr)
    return 1


def with_paths_expanded(arguments: list[str]) -> list[str]:
    """Expand ~ and *, as Windows' shells do not. Typer would also expand % and $ in text."""
    expanded = []
    for path in map(os.path.expanduser, arguments):
        # Windows' only wildcards are * and ?. Brackets are part of a name, as in kurn[1].json.
        expanded += glob.glob(path.replace("[", "[[]"), recursive=True) or [path]  # noqa: PTH207
    return expanded


def main() -> None:
    # A stream that was closed from the start is None.
    sys.stdout, sys.stderr = sys.stdout or io.StringIO(), sys.stderr or io.StringIO()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    arguments = sys.argv[1:] or ["--help"]
    status = run(with_paths_expanded(arguments) if os.name == "nt" else arguments)
    try:
        sys.stdout.flush()
    except OSError:
        # Python flushes again on exit, and would print a traceback.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    sys.exit(status)
