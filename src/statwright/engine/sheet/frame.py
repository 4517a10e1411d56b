"""Running one formula: resolving its names, and recording each value that it reads."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Protocol

from statwright.arithmetic import Number, Uncertain, bounded, settled, show
from statwright.dice.ambiguous import as_notation
from statwright.dice.readings import Reading
from statwright.engine.sheet.slots import how_to_add, no_such_row
from statwright.engine.sheet.trace import FormulaFailed, Step
from statwright.errors import Missing, PastLimit, Refusal
from statwright.formula.code import DICE, Code
from statwright.messages import Advice, Fix
from statwright.meter import Meter
from statwright.rulebook.compile.names import typed_formula
from statwright.rulebook.model import (
    ActionTerm,
    Basis,
    Case,
    InputTerm,
    Reference,
    RollTerm,
    RowNames,
    TableTerm,
    Term,
    ValueTerm,
)
from statwright.rulebook.scope import Scope
from statwright.words import fold, quote, suggest

if TYPE_CHECKING:
    from statwright.engine.sheet.sheet import Sheet


class RunningAction(Protocol):
    """An action that is being run."""

    @property
    def target(self) -> "Sheet | None": ...
    def step(self, term: Term) -> Step: ...
    def is_given(self, term: Term) -> bool: ...


@dataclass(eq=False, repr=False)
class Frame(Scope):
    """The scope in which one formula runs. `parts` collects the step of each name that it reads."""

    sheet: "Sheet"
    meter: Meter
    action: RunningAction | None = None
    row: str | None = None
    arguments: tuple[Any, ...] = ()
    parts: list[Step] = field(default_factory=list)

    def aside(self) -> "Frame":
        """Return a copy of the frame, for reading again without adding to its `parts`."""
        return Frame(self.sheet, Meter(self.meter.limit), self.action, self.row, self.arguments)

    def run(self, code: Code) -> Any:
        self.meter.spend(code.size)
        return code.run(self)

    def applies(self, case: Case) -> bool:
        return case.when is None or bool(self.run(case.when))

    def case_of(self, term: Term) -> Case | None:
        """Return the first of a term's cases that applies."""
        for case in term.every_case:
            if self.applies(case):
                return case
        return None

    def branching(self, code: Code) -> Any:
        """Run an `if`, an `and` or an `or`. Exact odds join its branches again here."""
        return code.run(self)

    def work_out(self, term: Term, formula: Case | None = None) -> Step:
        """Return the step of a term's formula, or of this one, before any bonus, floor or cap."""
        step = Step.of(term, self.row, None)
        step.frame, step.parts = self, self.parts
        try:
            # A constant, such as the default of a column, costs only its own step.
            self.meter.spend(10 if term.depth > 1 else 0)
            if case := formula or self.case_of(term):
                step.value = value = self.run(case.code)
                step.case, step.basis = case, case.basis or step.basis
                kind = term.type.kind
                if kind == "number" and value is not None and not isinstance(term, RollTerm):
                    step.value = bounded(value)
                elif kind == "dice" and isinstance(term, ValueTerm):
                    step.value = as_notation(value)
        except (Missing, FormulaFailed):
            raise
        except Refusal as refusal:
            # An action's limits are those of the whole action, not of one of its values.
            if (self.action or self.arguments) and isinstance(refusal, PastLimit):
                raise
            raise FormulaFailed(step.id, f"{step.label} cannot be worked out. ", refusal) from None
        return step

    def hold_within_bounds(self, term: Term, step: Step) -> None:
        for bound, sign, word in ((term.at_least, -1, "least"), (term.at_most, 1, "most")):
            if bound and self.applies(bound):
                limit = self.run(bound.code)
                if (step.value - limit) * sign > 0:
                    basis = bound.basis or step.basis
                    self.parts.append(Step(f"at_{word}", f"At {word}", limit, basis))
                    step.value = limit

    @property
    def has_target(self) -> bool:
        return bool(self.action and self.action.target)

    def character_flag(self, name: str) -> bool:
        return bool(getattr(self.sheet.character, name))

    def whose(self, of_target: bool) -> "Sheet":
        if not of_target:
            return self.sheet
        if not self.action or not self.action.target:
            raise Missing("This needs a target.", Fix.ADD_TARGET)
        return self.action.target

    def _sheet_for(self, reference: Reference) -> "Sheet":
        sheet = self.whose(reference.of_target)
        return sheet.without_bonuses() if reference.lasting else sheet

    def place(self, reference: Reference) -> tuple[Term, Any]:
        """Return the term that a reference selects, and any row's name or table key."""
        key = reference.key.run(self) if reference.key else None
        if reference.term:
            return reference.term, key
        assert reference.family and key is not None
        members = reference.family.members
        if fold(key) not in members:
            raise Refusal(f"{reference.family.label} has no {quote(key)}. {suggest(key, members)}")
        return members[fold(key)], None

    def step(self, reference: Reference) -> Step:
        term, key = self.place(reference)
        if isinstance(term, ActionTerm):
            assert self.action
            return self.action.step(term)
        if key is not None and isinstance(term, TableTerm):
            return _look_up(term, key)
        sheet = self._sheet_for(reference)
        if reference.arguments:
            values = tuple(argument.run(self) for argument in reference.arguments)
            frame = type(self)(sheet, self.meter, None, None, values)
            step = frame.work_out(term)
            frame.hold_within_bounds(term, step)
            step.call = reference.arguments, self
            return step
        if term.rows and key is not None:
            sheet = sheet.with_entry(term.rows, key) if reference.of_library else sheet
            row = sheet.character.find_row(term.rows, key)
            if row is None and not term.rows.spec.if_missing:
                raise Missing(no_such_row(sheet.character, term.rows, key))
            key = row or key
        return sheet.step(term, key, reference.permanent)

    def read(self, reference: Reference) -> Any:
        step = self.step(reference)
        self.parts.append(step)
        if step.value is None:
            assert step.term
            give = Advice(Fix.GIVE, (step.term.subject(step.row),))
            raise Missing(f"{step.label} is needed, and is blank.", give)
        return step.value

    def pick(self, reference: Reference) -> str | None:
        """Return the name in a field that picks one. With none, its columns have their defaults."""
        name: str | None = self.step(reference).value
        return name or None

    def read_dice(self, reference: Reference) -> Any:
        text = self.read(reference)
        return Frame(self.whose(reference.of_target), self.meter, parts=self.parts).dice_from(text)

    def dice_from(self, notation: str) -> Any:
        """Return the dice that the notation names, with this sheet's numbers in them."""
        self.meter.spend(len(notation))
        try:
            return self.run(typed_formula(self.sheet.book, notation, DICE))
        except RecursionError:
            raise Refusal(f"{quote(notation)} names a number that depends on these dice.") from None

    def read_faces(self, reference: Reference, reading: Reading) -> Any:
        step = self.step(reference)
        self.parts.append(step)
        if not step.roll:
            raise Refusal(f"The faces of {step.label} are not known.")
        return step.roll.read(reading)

    def read_list(self, reference: Reference) -> Any:
        items = self.read(reference)
        self.meter.spend(len(items))
        return items

    def read_all(self, reference: Reference) -> list[Any]:
        return [step.value for step in self.read_steps(reference)]

    def read_all_dice(self, reference: Reference) -> list[Any]:
        frame = Frame(self.whose(reference.of_target), self.meter, parts=self.parts)
        return [frame.dice_from(step.value) for step in self.read_steps(reference)]

    def read_steps(self, reference: Reference) -> list[Step]:
        """Return the steps of a whole family or column, except those that are blank."""
        sheet, terms = self._sheet_for(reference), reference.terms()
        rows = sheet.rows_of(terms[0].rows)
        self.meter.spend(len(terms) * len(rows))
        steps = [sheet.step(term, row, reference.permanent) for term in terms for row in rows]
        self.parts += steps
        return [step for step in steps if step.value is not None]

    def row_names(self, names: RowNames) -> list[str]:
        found = self.whose(names.of_target).character.row_names(names.rows)
        self.meter.spend(len(found))
        return found

    def items(self, many: Code) -> list[Any]:
        """Return a list's items, where at least one is needed."""
        if items := list(many.run(self)):
            return items
        if isinstance(names := many.reference, RowNames):
            who = self.whose(names.of_target).character.title
            raise Missing(
                f"{who} has no {names.rows.label.lower()}, and needs one.", how_to_add(names.rows)
            )
        raise Missing("The list is empty, and this needs an item of it. Add one.")

    def is_given(self, reference: Reference) -> bool:
        term, row = self.place(reference)
        if isinstance(term, InputTerm):
            assert self.action
            return self.action.is_given(term)
        character = self.whose(reference.of_target).character
        if term.rows and row is not None:
            row = character.find_row(term.rows, row) or row
        return character.stored(term, row) is not None


def _typical_key(table: TableTerm, key: Number) -> Number:
    """Return one key that represents every key in the same row of the table."""
    try:
        row = table.lookup.find(key)
    except Refusal:
        return key
    return next(end for end in (row.low, row.high) if isinstance(end, int))


def _look_up(table: TableTerm, key: Any) -> Step:
    if isinstance(key, Uncertain):
        # One path for each row, not for each total.
        key = settled(key.applied(_typical_key, (table, key)))
    row = table.lookup.find(key)
    cell = row.cell
    basis = Basis(cell.basis, cell.reason, cell.source) if cell.basis else table.basis
    label = f"{table.label} ({key if isinstance(key, str) else show(key)})"
    step = Step(table.id, label, row.value, basis, table)
    step.note = f"the row {row.key}"
    return step
