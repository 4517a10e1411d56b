"""Every roll that a character can make: each action, with each attribute, skill or weapon."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice, product

from statwright import limits
from statwright.dice.expression import pools
from statwright.engine.actions.attempt import Attempt, Run, offered_names
from statwright.engine.sheet.sheet import Sheet
from statwright.errors import Missing, Refusal
from statwright.exports.rolls.bands import OutcomeBands, outcome_bands
from statwright.exports.rolls.formula import (
    ExportedFormula,
    Unwritable,
    for_people,
    with_sheet,
)
from statwright.exports.rolls.reduce import formula_of, read_by, reduced, unrolled
from statwright.formula.code import FLAG, NUMBER
from statwright.messages import FOR_READERS
from statwright.rulebook.dependencies import fields_read
from statwright.rulebook.model import Action, RollTerm, Rows, Term, Value

_UNKNOWABLE = "it depends on something that only play can give, such as a target's gear"


@dataclass(frozen=True)
class Listed:
    action: Action
    inputs: dict[Term, Value]
    # The inputs in words: `Strength`, or `Stealth, Advantage`.
    choice: str
    formula: ExportedFormula
    outcomes: OutcomeBands
    # By label, the action's other rolls and the numbers that it reports.
    extras: dict[str, ExportedFormula]

    @property
    def title(self) -> str:
        return f"{self.action.label} ({self.choice})" if self.choice else self.action.label

    @property
    def dice(self) -> str:
        """The dice for people to read, such as `3d6+2, damage d8+3`. Extras of 0 are left out."""
        written = {label: for_people(each) for label, each in self.extras.items()}
        extras = (f"{label.lower()} {dice}" for label, dice in written.items() if dice != "0")
        return ", ".join([for_people(self.formula), *extras])

    def explosion_notes(self, tool: str) -> list[str]:
        """Return a note if the roll explodes, since other tools do not cap explosions as we do."""
        note = f"In {tool}, a die may explode more than {limits.EXPLOSIONS} times."
        formulas = (self.formula, *self.extras.values())
        return [note] if any(pool.explodes for each in formulas for pool in pools(each)) else []


@dataclass
class RollList:
    rolls: list[Listed] = field(default_factory=list)
    # What was left out, and why.
    notes: list[str] = field(default_factory=list)


def list_rolls(sheet: Sheet, *, variants: bool = True) -> RollList:
    found = RollList()
    for action in sheet.book.actions.values():
        rolls = action.rolls
        # The rulebook's limit on steps is for one action, not for all of them together.
        fresh = Sheet(sheet.character)
        if not rolls or _is_ruled_out(Attempt(action, fresh, None, {})):
            continue
        total = action.results.get("total", rolls[0])
        choices = list(islice(_choices(action, total, fresh), limits.ROLLS_AN_ACTION + 1))
        if len(choices) > limits.ROLLS_AN_ACTION:
            found.notes.append(f"{action.label} has only its first {limits.ROLLS_AN_ACTION} rolls.")
        for inputs in choices[: limits.ROLLS_AN_ACTION]:
            attempt = Attempt(action, fresh, None, inputs)
            try:
                plain = _listed(attempt, total)
            except Refusal as refusal:
                why = _UNKNOWABLE if isinstance(refusal, Missing) else FOR_READERS(refusal)
                found.notes.append(f"{action.label} has no formula: {why.rstrip('.')}.")
            else:
                found.rolls += [plain, *(_variants(attempt, total, plain) if variants else ())]
    return found


def _is_ruled_out(attempt: Attempt) -> bool:
    """Return whether the action is refused for a reason that play cannot change."""
    frame = Run(attempt, unrolled).frame()
    fixed = [rule.when for rule in attempt.action.refusals if not fields_read([rule.when])]
    with suppress(Refusal):
        return any(map(frame.run, fixed))
    return False


def _choices(action: Action, total: Term, sheet: Sheet) -> Iterator[dict[Term, Value]]:
    # Where there is a target, the other inputs only choose which of its numbers to beat.
    outcome = None if action.needs_target else action.results.get("outcome")
    shown = [total, *action.rolls, *([] if action.needs_target else action.reported)]
    read = set().union(*map(read_by, filter(None, [*shown, outcome])))
    offered: dict[Term, list[str]] = {}
    for term in action.inputs.values():
        if term.typed.optional or term not in read:
            continue
        if term.typed.from_:
            offered[term] = [
                n for each in term.typed.from_ for n in offered_names(each, sheet, None)
            ]
        elif term.type.kind == "attribute":
            offered[term] = list(sheet.book.attributes)
        elif term.type.words:
            offered[term] = list(term.type.words)
    for names in product(*offered.values()):
        inputs = dict(zip(offered, names, strict=True))
        if _suits(inputs, sheet):
            yield dict(inputs)


def _suits(inputs: dict[Term, str], sheet: Sheet) -> bool:
    """Return whether the inputs go together: a skill is listed only with its own attribute."""
    attributes = [name for term, name in inputs.items() if term.type.kind == "attribute"]
    own = {
        sheet.value(column, name)
        for term, name in inputs.items()
        for source in term.typed.from_
        if isinstance(rows := sheet.book.named.get(source), Rows)
        if sheet.character.find_row(rows, name)
        for column in rows.typed_columns
        if column.type.kind == "attribute"
    } - {None}
    return not (own and attributes) or attributes[0] in own


def _listed(attempt: Attempt, total: Term) -> Listed:
    action, book = attempt.action, attempt.actor.book
    formula, kept = reduced(attempt, total)
    if total.type != NUMBER and not isinstance(total, RollTerm):
        raise Unwritable("its total is not a number")
    for_people(formula)  # Refuses a formula that divides by zero.
    used = {total, *read_by(total)}
    extras = {}
    for term in action.results.values():
        is_extra = isinstance(term, RollTerm) or (term in action.reported and term.type == NUMBER)
        if is_extra and term not in used:
            with suppress(Refusal):
                extra = formula_of(attempt, term)
                # Written again, a roll that it shares with the total would be rolled again.
                if isinstance(term, RollTerm) or not pools(extra):
                    for_people(extra)
                    extras[term.label] = extra

    def in_words(term: Term, value: Value) -> str:
        if value is True:
            return term.label.lower()
        is_attribute = term.type.kind == "attribute" or "attribute" in term.typed.from_
        if is_attribute and value in book.attributes:
            return book.attributes[str(value)].label
        return str(value) if term.typed.from_ else book.word(str(value))

    choice = ", ".join(in_words(*each) for each in attempt.inputs.items())
    outcomes = outcome_bands(attempt, total, formula, kept)
    return Listed(action, attempt.inputs, choice, formula, outcomes, extras)


def _variants(attempt: Attempt, total: Term, plain: Listed) -> Iterator[Listed]:
    """Yield the roll with each flag turned on, if it is off by default and changes the roll."""
    for term in attempt.action.inputs.values():
        with suppress(Refusal):
            if term.type == FLAG and not Run(attempt, unrolled).step(term).value:
                turned = attempt._replace(inputs=attempt.inputs | {term: True})
                same = with_sheet(formula_of(turned, total)) == with_sheet(plain.formula)
                outcome = attempt.action.results.get("outcome")
                if same and (not outcome or term in read_by(total)):
                    continue
                other = _listed(turned, total)
                if not same or other.outcomes != plain.outcomes:
                    yield other
