"""What is wrong with a rulebook, and where in its text."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from statwright import limits
from statwright.errors import Refusal
from statwright.rulebook.syntax.toml_positions import KeyPath as KeyPath
from statwright.rulebook.syntax.toml_positions import folded, scan
from statwright.words import printable, quote, suggest

# The place that a fault in a campaign's entry is given, since the entry has no line in a file.
LIBRARY = "The library"
_OPENING_QUOTE = re.compile("\"{3}\n?|'{3}\n?|[\"']")


class RulebookError(Refusal):
    """An error found while building a rulebook. `column` is within the formula at `path`."""

    def __init__(self, path: KeyPath, message: str, column: int = 0) -> None:
        super().__init__(message)
        self.path, self.column = path, column


def check_known(path: KeyPath, word: str, known: Collection[str], lead: str) -> None:
    """Refuse a word that is not known, with a message that starts with `lead`."""
    if word not in known:
        raise RulebookError(path, f"{lead} {quote(word)}. {suggest(word, known)}")


@dataclass(frozen=True)
class Fault:
    """One thing wrong in a rulebook. `line` is None if it is in the extended game."""

    file: str
    id: str
    message: str
    line: int | None = None
    column: int | None = None

    def __str__(self) -> str:
        place = f", line {self.line}, column {self.column}" if self.line else ""
        return printable(f"{self.file}{place}: {self.id + ': ' if self.id else ''}{self.message}")


class BrokenRulebook(Refusal):
    def __init__(self, faults: Sequence[Fault]) -> None:
        more = (
            ["There may be more. Fix these first."] if len(faults) >= limits.RULEBOOK_FAULTS else []
        )
        super().__init__("\n".join([*map(str, faults), *more]))
        self.faults = list(faults)


def locate(file: str, text: str, errors: Sequence[RulebookError]) -> list[Fault]:
    """Return the errors with their lines and columns, in the order of the file."""
    places = {path: start for path, (start, _) in scan(text).values.items()}
    # [attributes.might] is also the first place of `attributes`.
    parents = {path[:n]: at for path, at in reversed(places.items()) for n in range(1, len(path))}
    faults: dict[object, Fault] = {}
    for error in errors[: limits.RULEBOOK_FAULTS]:
        path = folded(error.path)
        # A formula may be written short, in the place of the table that would hold it.
        known = next((path[:n] for n in range(len(path), 0, -1) if path[:n] in places), None)
        line = column = offset = None
        if known != path and path in parents:
            offset = parents[path]
        elif known and (len(known) > 1 or known == path):
            offset = places[known]
            if error.column and (opening := _OPENING_QUOTE.match(text, offset)):
                offset = opening.end() + error.column - 1
        if offset is not None:
            line, column = text.count("\n", 0, offset) + 1, offset - text.rfind("\n", 0, offset)
        id = ".".join(str(key + 1 if isinstance(key, int) else key) for key in error.path)
        fault = Fault(file, id.removesuffix(".formula"), str(error), line, column)
        faults.setdefault((line or fault.id, column, fault.message), fault)
    return sorted(faults.values(), key=lambda fault: fault.line or 0)
