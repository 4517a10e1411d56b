"""Actions and their results, drawn for a terminal."""

from collections.abc import Iterable, Iterator

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.text import Text

from statwright.cli.common import notes
from statwright.cli.views.sheet_view import (
    basis_tag,
    difference_line,
    footnotes,
    heading,
    plain_table,
)
from statwright.engine.actions.action import Result
from statwright.engine.explain.difference import differences
from statwright.engine.explain.explanation import account
from statwright.engine.sheet.sheet import Sheet
from statwright.engine.sheet.trace import departures
from statwright.reports.reference import ArticleWriter
from statwright.rulebook.model import Action, Basis, Rulebook

_TARGET_FLAGS = {
    "none": "",
    "optional": " [--target FILE]",
    "several": " --target FILE...",
    "any": " [--target FILE...]",
}


def result_view(result: Result, why: bool = False) -> RenderableType:
    parts: list[RenderableType] = [heading(f"{result.actor.title}: {result.action.label}")]
    for resolution in result.resolutions:
        summary = account(resolution)
        line = Text(f"Against {resolution.target.title}: " if resolution.target else "")
        line.append(summary.headline + (": " if summary.headline and summary.outcome else ""))
        parts += [line.append(summary.outcome, "bold")] if line or summary.outcome else []
        parts += [Padding(Text(detail), (0, 0, 0, 2)) for detail in summary.details]
    parts += _changes(result)
    if len(parts) == 1:
        parts.append(Text("Only hidden fields changed." if result.changes else "Nothing changed."))
    everyone = [result.actor, *result.targets]
    timed = [
        f"{everyone[who].title} has {label} for {rounds} {'round' if rounds == 1 else 'rounds'}. "
        "Only a fight counts them, so remove it when they are over."
        for who, label, rounds in result.timed
    ]
    return Group(*parts, *notes([*result.notes, *timed]), *sources(departures(result.steps), why))


def _changes(result: Result) -> Iterator[Text]:
    """Yield a line of differences for each character that the action changed."""
    attempts = [each.run.attempt for each in result.resolutions]
    befores = [attempts[0].actor, *(each.target for each in attempts if each.target)]
    afters = [result.actor, *result.targets]
    for who in sorted({each.who for each in result.changes}):
        before = befores[who]
        after = Sheet(afters[who].under(before.book, before.character.options))
        if found := differences(before, after, brief=True, ids=True):
            lines = Text(", ").join(map(difference_line, found))
            yield Text.assemble(f"{after.character.title}: ", lines)


def sources(used: Iterable[tuple[str, Basis]], why: bool) -> Iterable[RenderableType]:
    """Draw the rules used that are not the book's own: on one line, or with `why` in full."""
    if why:
        return footnotes(used)
    labels: dict[Basis, dict[str, None]] = {}
    for label, basis in used:
        labels.setdefault(Basis(basis.kind), {})[label] = None
    kinds = [
        Text.assemble(basis_tag(basis), (f" {', '.join(names)}  ", "dim"))
        for basis, names in labels.items()
    ]
    return [Text.assemble(*kinds, ("(see --why)", "dim"))] if kinds else []


def actions_view(book: Rulebook, actions: list[Action]) -> RenderableType:
    writer = ArticleWriter(book)
    parts: list[RenderableType] = []
    for action in actions:
        parts.append(heading(action.id + _TARGET_FLAGS.get(action.spec.targets, " --target FILE")))
        parts += [Text(action.spec.help, "italic")] if action.spec.help else []
        table = plain_table("", "", show_header=False)
        table.columns[0].min_width = 14
        for term in action.inputs.values():
            default = f", by default {writer.default(term)}" if term.cases else ""
            default = ", required" if term.is_needed else default
            text = Text.assemble(writer.entry(term), default, ". ", (term.spec.help, "dim"))
            table.add_row(Text(f"  {term.key}=", "bold" if term.is_needed else ""), text)
        parts += [table] if action.inputs else []
    return Group(*parts)
