"""Running a rulebook's worked examples."""

import time
from collections.abc import Iterator
from fractions import Fraction
from itertools import islice
from typing import Any

from statwright import limits
from statwright.analysis.odds.odds import odds
from statwright.arithmetic import is_number, parse_number
from statwright.dice.sources import RealDice
from statwright.engine.actions.action import do
from statwright.engine.character import Character
from statwright.engine.checks.problems import problems
from statwright.engine.creation.creation import free_attributes, new
from statwright.engine.edit.assignments import assignments
from statwright.engine.edit.edit import add_bonus
from statwright.engine.sheet.sheet import Sheet
from statwright.errors import Refusal
from statwright.prep.npcs import check_template
from statwright.rulebook import load
from statwright.rulebook.model import TEMPLATES, Rulebook
from statwright.rulebook.syntax import schema
from statwright.rulebook.syntax.faults import Fault, RulebookError, locate
from statwright.words import fold, quote, suggest


def run_examples(book: Rulebook, file: str, written: str | None = None) -> list[Fault]:
    """Return the faults, at their lines in the text as `written`, if that is not the book's own."""
    errors = [*_check_blank_sheet(book), *islice(_check_templates(book), limits.RULEBOOK_FAULTS)]
    deadline = time.monotonic() + limits.EXAMPLE_SECONDS
    for index, example in enumerate(book.spec.examples):
        if time.monotonic() > deadline:
            message = (
                f"The examples take more than {limits.EXAMPLE_SECONDS} seconds. Drop some of them."
            )
            errors.append(RulebookError(("examples", index), message))
            break
        try:
            failures = list(_run(book, example))
            if example.refused is not None:
                failures = ["it should be refused, and is not."]
        except Refusal as refusal:
            expected = example.refused is not None and fold(example.refused) in fold(str(refusal))
            failures = [] if expected else [f"it is refused: {refusal}"]
        title = quote(example.title)
        errors += [RulebookError(("examples", index), f"In {title}, {each}") for each in failures]
    if written is None:
        written = book.text or load.built_in_text(book.id)
    return locate(file, load.tidied(written), errors)


def _check_blank_sheet(book: Rulebook) -> Iterator[RulebookError]:
    """Yield an error for each value that cannot be computed for an average NPC."""
    from_average = dict.fromkeys(free_attributes(book), book.average)
    blank = Sheet(Character(book, npc=True, fields=from_average))
    for problem in problems(blank):
        if problem.level == "error" and problem.rule is None:
            path = ("values", problem.id.partition(".")[0])
            yield RulebookError(path, f"For an average character: {problem.message}")


def _check_templates(book: Rulebook) -> Iterator[RulebookError]:
    for entry in book.entries(TEMPLATES):
        try:
            check_template(book, entry.written)
        except Refusal as refusal:
            yield RulebookError(("library", TEMPLATES, entry.name), str(refusal))


def _run(book: Rulebook, example: schema.Example) -> Iterator[str]:
    if not (example.expect or example.odds or example.refused is not None):
        yield "nothing is checked. Add expect, odds or refused."
    if not example.action and (example.odds or example.inputs or example.targets):
        raise Refusal('It names no action. Add action = "...".')
    source = RealDice(example.dice)
    npc, draft = not example.player, example.draft
    character = new(book, example.character, npc=npc, draft=draft, source=source).character
    for label, amounts in example.bonuses.items():
        character = add_bonus(character, label, amounts)
    targets = [new(book, fields, npc=True).character for fields in example.targets]
    if example.odds:
        found = odds(character, example.action or "", example.inputs, targets).odds
        chances = {str(key): chance for key, chance in found.items()}
        for key, wanted in example.odds.items():
            if (chance := chances.get(key, Fraction(0))) != parse_number(wanted, key):
                yield f"the chance of {key} is {chance}, not {wanted}."
    results: dict[str, Any] = {}
    if example.action and (example.expect or not example.odds):
        result = do(character, example.action, example.inputs, targets, source)
        character, results = result.actor, {**result.values, "outcome": result.outcome}
        for target in result.targets[:1]:
            results |= {f"target.{id}": value for id, value in Sheet(target).values().items()}
    values = {fold(id): value for id, value in (Sheet(character).values() | results).items()}
    for id, _, wanted in assignments(example.expect):
        if fold(id) not in values:
            yield f"there is no {quote(id)} to check. {suggest(id, values)}"
        elif _plain(values[fold(id)]) != _plain(wanted):
            yield f"{id} is {values[fold(id)]}, not {wanted}."


def _plain(value: Any) -> Any:
    if isinstance(value, str):
        return parse_number(value, "It") if is_number(value) else fold(value)
    return value
