"""How a formula depends on the attributes that are still to be chosen.

The engine works out every value. A dependence only proves which builds a formula cannot tell apart,
and a formula that it cannot analyze is taken to depend on everything that the formula may read.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

from statwright import limits
from statwright.arithmetic import Number, divide
from statwright.engine.actions.attempt import Attempt, Run, no_dice
from statwright.engine.sheet.frame import Frame
from statwright.engine.sheet.sheet import Sheet
from statwright.errors import Refusal
from statwright.formula import tree
from statwright.formula.code import DICE, FLAG, NUMBER, Code, Fold, Type
from statwright.meter import Meter
from statwright.rulebook.compile.names import typed_formula
from statwright.rulebook.dependencies import grant_codes, terms_read
from statwright.rulebook.model import (
    ActionTerm,
    FieldTerm,
    FunctionTerm,
    OptionTerm,
    Reference,
    RollTerm,
    TableTerm,
    Term,
)

Combiner = Literal["+", "*", "min", "max"]
Connective = Literal["and", "or", "not", "is"]
# A formula, as a function that works it out on a sheet.
ValueOn = Callable[[Sheet], Any]
_UNKNOWN = object()


@dataclass(eq=False)
class Dependence:
    """A formula whose value is determined by the values of its `parts`, or by one `attribute`."""

    value: ValueOn
    parts: Sequence["Dependence"] = ()
    # The operation that combines the parts and a constant, if their order does not matter.
    fold: Combiner | None = None
    # In a sum, what each part is multiplied by.
    weights: Sequence[Number] = ()
    attribute: str | None = None
    is_roll: bool = False
    # The logical operator, if the formula is only that. "is" passes on its one part.
    logic: Connective | None = None

    @cached_property
    def reads(self) -> frozenset[str]:
        own = frozenset([self.attribute] if self.attribute else [])
        return own.union(*(part.reads for part in self.parts))

    @cached_property
    def is_rolled(self) -> bool:
        return self.is_roll or any(part.is_rolled for part in self.parts)

    @property
    def is_simple(self) -> bool:
        """Return whether one attribute's score determines the value."""
        return len(self.reads) == 1 and not self.is_rolled

    @cached_property
    def summands(self) -> dict["Dependence", Number]:
        """Return the formulas that add up to this one, with their weights, without constants."""
        if self.fold != "+" or self.is_simple:
            return {self: 1} if self.reads else {}
        found: dict[Dependence, Number] = defaultdict(int)
        for weight, part in zip(self.weights, self.parts, strict=True):
            for formula, times in part.summands.items():
                found[formula] += weight * times
        return found


@dataclass(frozen=True)
class Place:
    """The context of a formula: a row, an action, or the arguments of a value."""

    row: str | None = None
    attempt: Attempt | None = None
    arguments: tuple[Any, ...] = ()

    def frame(self, sheet: Sheet) -> Frame:
        run = None
        if self.attempt:
            run = Run(self.attempt._replace(actor=sheet), no_dice, sheet.meter)
        return Frame(sheet, sheet.meter, run, self.row, self.arguments)


def _score(id: str) -> Dependence:
    return Dependence(lambda sheet: sheet.character.fields[id], attribute=id)


def _sum(value: ValueOn, parts: Sequence[Dependence]) -> Dependence:
    return Dependence(value, parts, "+", [1] * len(parts))


def _same(value: ValueOn, parts: Sequence[Dependence], type: Type) -> Dependence:
    """Return a formula that has the same value as its one part."""
    if type == NUMBER:
        return _sum(value, parts)
    return Dependence(value, parts, logic="is" if type == FLAG else None)


class Analyzer:
    """An analysis of how formulas depend on a sheet's `free` attributes."""

    def __init__(self, sheet: Sheet, free: Collection[str], *, bonuses: bool = True) -> None:
        self._seen: Callable[[Sheet], Sheet] = (lambda s: s) if bonuses else Sheet.without_bonuses
        self.sheet, self._meter = self._seen(sheet), Meter(limits.STEPS)
        self.scores = {id: _score(id) for id in free}
        self._terms: dict[tuple[Term, str | None], Sequence[Dependence]] = {}

    def of(self, code: Code, place: Place) -> Dependence:
        self._meter.spend(1)

        def value(sheet: Sheet) -> Any:
            return place.frame(self._seen(sheet)).run(code)

        if isinstance(code.reference, Reference):
            if code.reference.lasting and self.sheet.without_bonuses() is not self.sheet:
                if not code.parts:
                    return self._lasting.of(code, place)
                return self.of_anything_in(value, [code])
            return self._named(value, code, code.reference, place)
        parts = [self.of(part, place) for part in code.parts]
        match code.node:
            case tree.Choose() if parts and (test := self._known(parts[0])) is not _UNKNOWN:
                return _same(value, [parts[1 if test else 2]], code.type)
            case tree.Logic(operators=operators):
                is_and = "and" in operators
                fold: Combiner = "min" if is_and else "max"
                # If a part always fails, short-circuiting makes the order matter.
                fails = any(not part.reads and self._known(part) is _UNKNOWN for part in parts)
                logic: Connective = "and" if is_and else "or"
                return Dependence(value, parts, None if fails else fold, logic=logic)
            case tree.Call(function="not"):
                return Dependence(value, parts, logic="not")
            case tree.Among() if len(parts) == 2 and code.parts[1].type.item == NUMBER:
                return Dependence(value, [self._matches(value, parts[1], parts[0])])
            case tree.Comparison() if [part.type for part in code.parts] == [NUMBER, NUMBER]:
                return Dependence(value, [Dependence(value, parts, "+", (1, -1))])
            case tree.Arithmetic(operators=operators) if code.type == NUMBER:
                return self._arithmetic(value, operators, parts)
            case tree.Call(function="negate") if code.type == NUMBER:
                return Dependence(value, parts, "+", [-1])
            case tree.Call() if code.type == NUMBER and code.function and code.function.fold:
                return self._folded(value, code.function.fold, code.parts[0], parts)
            case _:
                # Safe for any kind of node, so a new one needs no case here.
                return Dependence(value, parts)

    @cached_property
    def _lasting(self) -> "Analyzer":
        lasting = Analyzer(self.sheet, (), bonuses=False)
        lasting.scores = self.scores
        return lasting

    def of_anything_in(self, value: ValueOn, codes: Sequence[Code]) -> Dependence:
        """Return an opaque formula that depends on every score that `codes` may read."""
        read = {term.id for term in terms_read(codes, self.sheet.character.granted)}
        return Dependence(value, [score for id, score in self.scores.items() if id in read])

    def of_term(self, term: Term, row: str | None = None, permanent: bool = False) -> Dependence:
        def value(sheet: Sheet) -> Any:
            return self._seen(sheet).step(term, row, permanent).value

        return self._of_term(value, term, Place(row), permanent)

    def conditions(self, formula: Dependence, truth: bool) -> Iterator[tuple[Dependence, bool]]:
        """Yield each part of a test, with the value it needs for the whole to be `truth`.

        Each side of an `and` can then be checked alone, which is far cheaper.
        """
        parts, logic = formula.parts, None if formula.is_simple else formula.logic
        if logic == ("or" if truth else "and"):
            # Any one part would do, so the test splits only if the other parts never can.
            parts = [part for part in parts if self._known(part) is not (not truth)]
            logic = "is" if len(parts) == 1 else None
        if logic is None:
            yield formula, truth
            return
        for part in parts:
            yield from self.conditions(part, truth != (logic == "not"))

    def _known(self, formula: Dependence) -> Any:
        """Return a formula's value if it is the same for every build and roll, else `_UNKNOWN`."""
        if formula.reads or formula.is_rolled:
            return _UNKNOWN
        try:
            return formula.value(Sheet(self.sheet.character))
        except Refusal:
            return _UNKNOWN

    def _arithmetic(
        self, value: ValueOn, operators: Sequence[str], parts: list[Dependence]
    ) -> Dependence:
        if operators[0] in "+-":
            return Dependence(
                value, parts, "+", [1, *(-1 if sign == "-" else 1 for sign in operators)]
            )
        weight: Number = 1
        varying = []
        for sign, part in zip(("*", *operators), parts, strict=True):
            known = self._known(part)
            if known is not _UNKNOWN and (known or sign == "*"):
                weight = weight * known if sign == "*" else divide(weight, known)
            elif sign == "/":
                return Dependence(value, parts)
            else:
                varying.append(part)
        if len(varying) == 1:
            return Dependence(value, varying, "+", [weight])
        return Dependence(value, varying, "*")

    def _folded(
        self, value: ValueOn, fold: Fold, first: Code, parts: list[Dependence]
    ) -> Dependence:
        """Analyze a call whose arguments, or whose list's items, may come in any order."""
        item, reference = first.type.item, first.reference
        if fold == "count" and len(parts) == 2:
            return self._matches(value, *parts) if item == NUMBER else Dependence(value, parts)
        if item and not (isinstance(reference, Reference) and reference.is_whole):
            return Dependence(value, parts)
        items = parts[0].parts if item else parts
        if fold == "min" or fold == "max":
            return Dependence(value, items, fold)
        return _sum(value, items) if fold == "+" or item == FLAG else Dependence(value, parts)

    def _matches(self, value: ValueOn, many: Dependence, wanted: Dependence) -> Dependence:
        """Return a formula that counts the numbers in a list that equal `wanted`."""
        known = self._known(wanted)
        if known is _UNKNOWN or many.is_rolled:
            return Dependence(value, [many, wanted])

        def matching(item: Dependence) -> Dependence:
            return Dependence(lambda sheet: item.value(sheet) == known, [item])

        return _sum(value, [matching(item) for item in many.parts])

    def _named(self, value: ValueOn, code: Code, reference: Reference, place: Place) -> Dependence:
        terms = reference.terms()
        keys = [self.of(part, place) for part in code.parts]
        known = [self._known(key) for key in keys]
        if isinstance(reference.first, TableTerm) or reference.of_target:
            return Dependence(value, keys)
        if _UNKNOWN in known:
            if code.type == DICE:
                return Dependence(value, [*keys, *self.scores.values()])
            # The arguments are in `keys` already, and more narrowly than their names would say.
            rest = terms[0].codes() if isinstance(terms[0], FunctionTerm) else [code]
            return Dependence(value, [*keys, *self.of_anything_in(value, rest).parts])
        if reference.is_whole:
            rows = self.sheet.rows_of(terms[0].rows)
            items = [self.of_term(term, row, reference.permanent) for term in terms for row in rows]
            return Dependence(value, items)
        term, row = terms[0], None
        if reference.key:
            try:
                term, row = place.frame(Sheet(self.sheet.character)).place(reference)
            except Refusal:
                return Dependence(value)
        if term.rows and row is not None:
            row = self.sheet.character.find_row(term.rows, row) or row
        attempt = place.attempt if isinstance(term, ActionTerm) else None
        arguments = tuple(known) if isinstance(term, FunctionTerm) else ()
        formula = self._of_term(value, term, Place(row, attempt, arguments), reference.permanent)
        return self._typed_dice(formula, reference, place) if code.type == DICE else formula

    def _typed_dice(self, formula: Dependence, reference: Reference, place: Place) -> Dependence:
        """Analyze dice that were typed in, since they may name attributes."""
        text = self._known(replace(formula, value=lambda sheet: place.frame(sheet).read(reference)))
        if text is _UNKNOWN:
            return Dependence(formula.value, list(self.scores.values()))
        return Dependence(
            formula.value, [self.of(typed_formula(self.sheet.book, text, DICE), Place())]
        )

    def _of_term(self, value: ValueOn, term: Term, place: Place, permanent: bool) -> Dependence:
        key = term, place.row
        if isinstance(term, FunctionTerm) or key not in self._terms:
            self._terms[key] = self._formulas(term, place)
        parts = self._terms[key]
        if isinstance(term, RollTerm):
            return Dependence(value, parts, is_roll=True)
        granted = [
            self.of(code, Place(name))
            for rows, name, grant in (() if permanent else self.sheet.grants_to(term, place.row))
            for code in grant_codes(rows, grant)
        ]
        if formula := self.sheet.character.cell_formula(term, place.row):
            return Dependence(value, [self.of(formula.code, Place(place.row)), *granted])
        if any(each.reads for each in granted):
            return Dependence(value, [*parts, *granted])
        # Any other bonus or grant is the same for every build, so it only adds a constant.
        is_plain = len(parts) == 1 and not _adjustments(term)
        return _same(value, parts, term.type) if is_plain else Dependence(value, parts)

    def _formulas(self, term: Term, place: Place) -> list[Dependence]:
        if isinstance(term, FieldTerm) and term.id in self.scores:
            return [self.scores[term.id]]
        if place.attempt and term in place.attempt.inputs:
            return []
        is_stored = isinstance(term, FieldTerm | OptionTerm)
        if is_stored and self.sheet.character.stored(term, place.row) is not None:
            return []
        parts = []
        for case in term.every_case:
            test = case.when and self.of(case.when, place)
            holds = self._known(test) if test else True
            if test and holds is _UNKNOWN:
                parts.append(test)
            if holds:
                parts.append(self.of(case.code, place))
            if holds is True:
                break
        return parts + [self.of(code, place) for code in _adjustments(term)]


def _adjustments(term: Term) -> list[Code]:
    """Return the formulas that act on a term once its case is chosen, such as its floor and cap."""
    cases = [code for case in term.every_case for code in (case.when, case.code)]
    return [code for code in term.codes() if code not in cases]


def may_be_blank(codes: Sequence[Code], sheet: Sheet) -> bool:
    """Return whether the formulas may read a blank, with any scores."""
    return any(
        term.rows
        or (term.cases and term.cases[-1].when)
        or not (isinstance(term, TableTerm | FunctionTerm) or sheet.value(term) is not None)
        for term in terms_read(codes)
    )


def may_fail(codes: Sequence[Code]) -> bool:
    """Return whether the formulas may divide by zero or run off a table, which is an error."""
    for code in (part for whole in codes for part in whole.walk()):
        if isinstance(code.node, tree.Arithmetic):
            for sign, operand in zip(code.node.operators, code.node.operands[1:], strict=True):
                if sign == "/" and not isinstance(operand, tree.Literal):
                    return True
        term = code.reference.term if isinstance(code.reference, Reference) else None
        if isinstance(term, TableTerm) or (
            isinstance(term, FunctionTerm) and may_fail(term.codes())
        ):
            return True
    return False
