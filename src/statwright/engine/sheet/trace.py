"""Steps: the record of how each value was worked out, from which explanations are written."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from statwright.dice.rolling import NamedRoll
from statwright.errors import Refusal
from statwright.formula.code import Code
from statwright.messages import Part
from statwright.rulebook.model import Action, Basis, Case, FieldTerm, Term
from statwright.rulebook.syntax.schema import BasisKind


class FormulaFailed(Refusal):
    """A formula failed, as by dividing by zero. `id` is the value whose formula it is."""

    def __init__(self, id: str, *parts: Part) -> None:
        super().__init__(*parts)
        self.id = id


@dataclass(eq=False, repr=False, slots=True)
class Step:
    """A value and what it came from. One with no `term` is a bonus, a floor or a cap."""

    id: str
    label: str
    value: Any
    basis: Basis
    term: Term | None = None
    row: str | None = None
    parts: Sequence["Step"] = ()
    # The formula that gave the value, and the frame that it ran in.
    case: Case | None = None
    frame: Any = None
    roll: NamedRoll | None = None
    # For a call of a value with parameters: its arguments, and the frame that they ran in.
    call: tuple[Sequence[Code], Any] | None = None
    unused: bool = False
    note: str = ""

    @classmethod
    def of(cls, term: Term, row: str | None, value: Any) -> "Step":
        label = term.label if row is None else label_in(term, row)
        return cls(term.id_in(row), label, value, term.basis, term, row)

    @classmethod
    def of_action(cls, action: Action) -> "Step":
        """Return a step with no value, which only records whose rule an action is."""
        return cls(action.id, action.label, None, action.basis)

    @property
    def rule_label(self) -> str:
        """The rule's own name, without the row that it was used for."""
        return self.term.label if self.term else self.label

    @property
    def is_bonus(self) -> bool:
        return self.term is None and self.id.startswith("bonuses.")

    @property
    def adjustments(self) -> list["Step"]:
        return [part for part in self.parts if part.term is None]

    @property
    def bonuses(self) -> list["Step"]:
        """The bonuses and grants that count towards its value."""
        return [part for part in self.parts if part.is_bonus and not part.unused]


def label_in(term: Term, row: str) -> str:
    """Return a term's label in a row, such as `axe damage` or `axe DR`."""
    return f"{row} {term.label.lower() if term.label[1:].islower() else term.label}"


def walk(steps: Iterable[Step]) -> Iterator[Step]:
    """Yield these steps and every step that they depend on, each once."""
    waiting, seen = list(steps)[::-1], set()
    while waiting:
        step = waiting.pop()
        if step not in seen:
            seen.add(step)
            yield step
            waiting += step.parts[::-1]


def bases(steps: Iterable[Step]) -> list[str]:
    return sorted({step.basis.kind for step in walk(steps)})


def note_bases(used: dict[Basis, str], steps: Iterable[Step]) -> None:
    """Add each new basis behind these steps to `used`, with the label of a rule that has it."""
    for step in walk(steps):
        used.setdefault(step.basis, step.rule_label)


def deciding_bases(step: Step) -> set[str]:
    """Return the bases of the rules that decide a number, without what the group entered."""
    return {each.basis.kind for each in walk([step]) if not _is_entered(each)}


def _is_entered(step: Step) -> bool:
    """Return whether a step is a bonus that counts, a row's cell, or a typed or empty field."""
    if isinstance(step.term, FieldTerm):
        return step.row is not None or step.case is None or not step.value
    return step.is_bonus and not step.unused


def departure(kinds: Collection[str]) -> BasisKind | None:
    """Return the kind of basis to mark a number with: a house rule, else a ruling, else None."""
    return "house" if "house" in kinds else "ruling" if "ruling" in kinds else None


def departing(used: Mapping[Basis, str]) -> list[tuple[str, Basis]]:
    """Return what `departures` does, given the label of one rule for each basis."""
    return [(label, basis) for basis, label in used.items() if basis.kind != "book"]


def departures(steps: Iterable[Step]) -> list[tuple[str, Basis]]:
    """Return the label and basis of each rule used that is not the book's own."""
    found: dict[object, tuple[str, Basis]] = {}
    for step in walk(steps):
        if step.basis.kind != "book":
            said = step.basis.reason or step.basis.source
            found.setdefault(step.basis if said else step.rule_label, (step.rule_label, step.basis))
    return list(found.values())
