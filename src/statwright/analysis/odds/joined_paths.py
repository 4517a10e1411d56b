"""Sheets and runs whose paths join again, so that many dice do not make endless paths.

Sixteen scores that each come from a table of ten rows would fork into 10^16 paths. So each value,
table and `if` is explored alone, and its branches become one uncertain number that picks among
them. A result that cannot be joined, such as a word or a refusal, forks the outer path instead.
"""

from collections.abc import Callable, Hashable
from dataclasses import replace
from fractions import Fraction
from functools import cached_property, partial
from typing import Any

from statwright.analysis.odds.paths import Fork, Path, Results, Tree, Unknown
from statwright.dice.odds.joint import Quantity
from statwright.engine.actions.attempt import Attempt, Draw, Run
from statwright.engine.character import Character
from statwright.engine.rows import Row
from statwright.engine.sheet.frame import Frame
from statwright.engine.sheet.sheet import Sheet
from statwright.engine.sheet.trace import Step, note_bases
from statwright.errors import Refusal
from statwright.formula.code import Code
from statwright.rulebook.model import Basis, FunctionTerm, Reference, RollTerm, TableTerm, Term


class _CannotJoin(Exception):
    """The branches have results that no single uncertain value can stand for."""


class _BranchPicker:
    """A function that picks a branch by the value of the quantity that forked."""

    def __init__(self, places: dict[Any, int]) -> None:
        self.places, self._key = places, frozenset(places.items())

    def __call__(self, value: Any, *branches: Any) -> Any:
        # A value with no branch comes only on paths that never read the result.
        return branches[self.places.get(value, 0)]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _BranchPicker) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)


class Merger:
    """A joiner of a path's branches, which records the basis of each rule in `used`."""

    def __init__(self, path: Path, used: dict[Basis, str]) -> None:
        self.path, self.used = path, used

    def merged(self, work: Callable[[], Any]) -> Any:
        """Return the result of `work` with its branches joined, or else fork the path."""
        try:
            return self._all_ways(work)
        except _CannotJoin:
            return work()

    def step(self, held: dict[Any, Step | None], key: Hashable, work: Callable[[], Step]) -> Step:
        """Return a term's step. It is cached in `held`, unless its branches cannot be joined."""

        def noted() -> Step:
            step = work()
            note_bases(self.used, [step])
            return step

        if key not in held:
            try:
                held[key] = self._all_ways(noted)
            except _CannotJoin:
                held[key] = None
        return held[key] or noted()

    def _all_ways(self, work: Callable[[], Any]) -> Any:
        def results() -> Results:
            try:
                return (work(),)
            except Refusal:
                raise _CannotJoin from None

        return self._joined(self.path.tree(results))

    def _joined(self, tree: Tree) -> Any:
        if not isinstance(tree, Fork):
            return tree[0]
        branches = {value: self._joined(branch) for value, branch in tree.branches.items()}
        return self._either(tree.quantity, branches)

    def _either(self, fork: Quantity, branches: dict[Any, Any]) -> Any:
        """Return one value that equals whichever branch `fork` selects."""
        every = list(branches.values())
        first = every[0]
        if all(each is first for each in every):
            return first
        if isinstance(first, Step) and first.term and not isinstance(first.term, RollTerm):
            values = {value: step.value for value, step in branches.items()}
            return Step.of(first.term, first.row, self._either(fork, values))
        if all(isinstance(each, dict) and each.keys() == first.keys() for each in every):
            return {
                key: self._either(fork, {value: each[key] for value, each in branches.items()})
                for key in first
            }
        if isinstance(first, Row) and all(each.name == first.name for each in every):
            cells = self._either(fork, {value: row.cells for value, row in branches.items()})
            return replace(first, cells=cells)
        if all(isinstance(each, tuple) and len(each) == len(first) for each in every):
            return tuple(
                self._either(fork, {value: each[place] for value, each in branches.items()})
                for place in range(len(first))
            )
        if all(isinstance(each, Unknown | int | Fraction) for each in every):
            return self._picked(fork, branches)
        if isinstance(first, str | list) and every.count(first) == len(every):
            return first
        raise _CannotJoin

    def _picked(self, fork: Quantity, branches: dict[Any, Any]) -> Any:
        numbers: dict[Any, int] = {}
        places = {
            value: numbers.setdefault(getattr(each, "quantity", each), len(numbers))
            for value, each in branches.items()
        }
        if len(numbers) == 1:
            return next(iter(branches.values()))
        return Unknown(self.path, self.path.rolls.apply(_BranchPicker(places), (fork, *numbers)))


class MergingSheet(Sheet):
    def __init__(self, character: Character, merger: Merger) -> None:
        super().__init__(character)
        self.merger, self.meter = merger, merger.path.meter
        self._held: dict[Any, Step | None] = {}

    def frame(self, row: str | None = None) -> Frame:
        return _MergingFrame(self, self.meter, row=row)

    def step(self, term: Term, row: str | None = None, permanent: bool = False) -> Step:
        key = self.key(term, row, permanent)
        return self.merger.step(self._held, key, partial(self._work_out, *key))

    @cached_property
    def _lasting(self) -> Sheet | None:
        lasting = Sheet(self.character).without_bonuses().character
        return None if lasting is self.character else MergingSheet(lasting, self.merger)


class MergingRun(Run):
    def __init__(self, attempt: Attempt, draw: Draw, merger: Merger) -> None:
        super().__init__(attempt, draw, merger.path.meter)
        self.merger = merger
        self._held: dict[Any, Step | None] = {}

    def frame(self) -> Frame:
        return _MergingFrame(self.attempt.actor, self.meter, self)

    def step(self, term: Term) -> Step:
        return self.merger.step(self._held, term, partial(self._work_out, term))


class _MergingFrame(Frame):
    sheet: MergingSheet

    def branching(self, code: Code) -> Any:
        if code.type.kind not in ("number", "flag"):
            return code.run(self)
        return self.sheet.merger.merged(partial(code.run, self))

    def read(self, reference: Reference) -> Any:
        read = partial(super().read, reference)
        if reference.family or isinstance(reference.term, TableTerm | FunctionTerm):
            return self.sheet.merger.merged(read)
        return read()
