"""Compiling a rulebook's formulas into its terms, and collecting every error on the way."""

import re
from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from functools import partial

from statwright import limits
from statwright.arithmetic import Number, is_number, parse_number
from statwright.errors import Refusal
from statwright.formula import tree
from statwright.formula.code import DICE, FLAG, NUMBER, TEXT, Code, Type, constant
from statwright.formula.parse import parse
from statwright.formula.tokens import reserved_dice
from statwright.formula.tree import FormulaError
from statwright.messages import Subject
from statwright.rulebook.compile.names import Loop, Names
from statwright.rulebook.model import (
    NAMES,
    Basis,
    Case,
    Change,
    FieldTerm,
    InputTerm,
    OptionTerm,
    Reference,
    RollTerm,
    Rows,
    Rule,
    Rulebook,
    Term,
)
from statwright.rulebook.syntax import schema
from statwright.rulebook.syntax.faults import KeyPath, RulebookError
from statwright.rulebook.syntax.reserved import RESERVED
from statwright.rulebook.typed_values import read_typed
from statwright.words import fold, fold_id, label_from, listed, one_line, quote

# What one field, value, rule or action counts for, beside the words and signs of its formulas.
DEFINITION = 10
_PART = re.compile(r"\w+|[^\w\s]")
_PLACEHOLDER = re.compile(r"\{([^{}]*)\}")
_LONG_CHAIN = f"It depends on a chain of more than {limits.CHAIN_VALUES} values. Shorten it."


class AlreadyReported(Exception):
    """A part names another part whose error has already been reported."""


class StopCompiling(Exception):
    """The rulebook is too large, or has too many errors, to be read any further."""


class TermCompiler:
    def __init__(self, book: Rulebook) -> None:
        self.book = book
        self.errors: list[RulebookError] = []
        self.pending: list[Term] = []
        self._limit_formulas: list[tuple[Term, KeyPath, str, Names]] = []
        self._compiling: list[Term] = []
        self._parts = 0
        self._failed: set[KeyPath] = set()

    @contextmanager
    def checking(self, path: KeyPath) -> Iterator[None]:
        """Record any error raised inside, and carry on, so that one run finds every error."""
        try:
            yield
        except RulebookError as error:
            self.note(error)
        except Refusal as refusal:
            self.note(RulebookError(path, str(refusal)))
        except AlreadyReported:
            pass

    def note(self, error: RulebookError) -> None:
        """Record an error once, though a part with `each` or in `common` is built many times."""
        if error.path not in self._failed:
            self._failed.add(error.path)
            self.errors.append(error)
        if len(self.errors) >= limits.RULEBOOK_FAULTS:
            raise StopCompiling

    def count(self, parts: int) -> None:
        self._parts += parts
        if self._parts > limits.RULEBOOK_PARTS:
            message = (
                f"It is past the limit of {limits.RULEBOOK_PARTS:,} parts, counting those with "
                "`each` once for each attribute. Make it smaller."
            )
            self.errors.append(RulebookError((), message))
            raise StopCompiling

    def check_id(self, path: KeyPath, id: str, allowed: Container[str] = ()) -> None:
        if not re.fullmatch(r"[^\W\d_]\w*", id):
            raise RulebookError(
                path, f"{quote(id)} cannot be an id. Use letters, digits and _, as in max_hp."
            )
        if (id in RESERVED and id not in allowed) or reserved_dice.fullmatch(id):
            raise RulebookError(
                path, f"The id {quote(id)} is reserved by the engine. Choose another."
            )

    def basis(self, path: KeyPath, part: schema.Sourced, inherited: Basis | None = None) -> Basis:
        if part.basis is None:
            return inherited or Basis("book", part.reason, part.source)
        if part.basis == "ruling" and not part.reason:
            self.note(RulebookError(path, 'A ruling needs its reason = "...".'))
        if part.basis == "published" and not part.source:
            self.note(RulebookError(path, 'A published rule needs its source = "...".'))
        return Basis(part.basis, part.reason, part.source)

    def code(self, path: KeyPath, text: str, names: Names, want: Type | None = None) -> Code:
        with self._pointing(path):
            code = _compiled(self._parse(text, names), names, want)
        self.book.formulas.append((path, 0, code, names.rows))
        return code

    def _parse(self, text: str, names: Names, start: str = "formula") -> tree.Node:
        # Counted first, so that the work on a formula that turns out wrong counts too.
        self.count(3 + len(_PART.findall(text, 0, limits.FORMULA_LENGTH)))
        return parse(text, start, names.is_id)

    @contextmanager
    def _pointing(self, path: KeyPath, offset: int = 0) -> Iterator[None]:
        try:
            yield
        except FormulaError as error:
            raise RulebookError(path, str(error), offset + error.column) from None

    def later(self, term: Term, path: KeyPath, compile: Callable[[], None]) -> None:
        """Arrange to compile a term when it is first needed, which also detects loops."""

        def broken() -> None:
            raise AlreadyReported

        def prepare() -> None:
            if term in self._compiling:
                loop = [each.id for each in self._compiling[self._compiling.index(term) :]]
                raise Loop(
                    f"This is a loop: {' → '.join([*loop, term.id])}. A value cannot use itself; "
                    "write out the part that it needs."
                )
            after: Callable[[], None] | None = broken
            self._compiling.append(term)
            try:
                with self.checking(path):
                    if len(self._compiling) > limits.CHAIN_VALUES:
                        raise Refusal(_LONG_CHAIN)
                    compile()
                    term.depth = max((code.depth for code in term.codes()), default=0)
                    after = None
            finally:
                self._compiling.pop()
                term.prepare = after
            if after:
                after()

        term.prepare = prepare
        self.book.paths.setdefault(term, path)
        self.pending.append(term)

    def compile_pending(self) -> None:
        for term in self.pending:
            with self.checking(()):
                if term.prepare:
                    term.prepare()
        self.pending.clear()
        # These come last, as a limit may read a value that reads the field itself.
        for term, path, text, names in self._limit_formulas:
            with self.checking(path):
                limit = Case(one_line(text), self.code(path, text, names, NUMBER))
                setattr(term, f"{path[-1]}_formula", limit)
        self._limit_formulas.clear()

    def formula(
        self,
        term: Term,
        path: KeyPath,
        part: schema.Computed,
        names: Names,
        want: Type | None = None,
    ) -> None:
        """Give `term` its cases and bounds, and its type unless that is wanted already."""
        if (part.formula is None) == (not part.cases):
            raise RulebookError(path, 'It needs either formula = "..." or cases = [...].')
        last, cases = path, []
        if part.formula is not None:
            code = self.code((*path, "formula"), part.formula, names, want)
            cases.append(Case(one_line(part.formula), code))
        for index, case in enumerate(part.cases):
            last = (*path, "cases", index)
            if (case.when is None) != (case is part.cases[-1]):
                raise RulebookError(
                    last, "Every case needs a `when` but the last, which takes the rest."
                )
            cases.append(self._case(last, case, names, want))
        if want is None:
            with self._pointing((*last, "formula")):
                codes, term.type = names.unify([case.code for case in cases])
            if term.type.kind == "many":
                raise RulebookError(path, "It gives a list. Use sum(...) or count(...).")
            cases = [replace(case, code=code) for case, code in zip(cases, codes, strict=True)]
        term.cases = tuple(cases)
        for key, bound in (("at_least", part.at_least), ("at_most", part.at_most)):
            if bound and term.type != NUMBER:
                raise RulebookError((*path, key), f"Only a number has {key}; this is {term.type}.")
            setattr(term, key, bound and self._case((*path, key), bound, names, NUMBER))

    def _case(self, path: KeyPath, case: schema.CaseSpec, names: Names, want: Type | None) -> Case:
        when = None if case.when is None else self.code((*path, "when"), case.when, names, FLAG)
        code = self.code((*path, "formula"), case.formula, names, want)
        basis = self.basis(path, case) if case.basis else None
        return Case(one_line(case.formula), code, when, basis, one_line(case.when or ""))

    def value(
        self,
        term: Term,
        path: KeyPath,
        part: schema.Computed,
        names: Names,
        want: Type | None = None,
    ) -> None:
        self.count(DEFINITION)
        want = DICE if isinstance(term, RollTerm) else want
        self.later(term, path, partial(self.formula, term, path, part, names, want))

    def type_named(self, path: KeyPath, name: str) -> Type:
        types = {
            "number": NUMBER,
            "flag": FLAG,
            "text": TEXT,
            "choice": TEXT,
            "dice": DICE,
            "attribute": self.book.scores.key_type,
            "list": NAMES,
        }
        if name not in types:
            fix = f"Use {listed(types)}. A starting value is written default = ..."
            raise RulebookError(path, f"There is no type {quote(name)}. {fix}")
        return types[name]

    def entry(
        self,
        term: Term,
        path: KeyPath,
        names: Names,
        default: tuple[KeyPath, schema.Default] | None = None,
    ) -> None:
        """Give something that is typed in its type, its limits and its default."""
        entry, self.book.paths[term] = term.typed, path
        self.count(DEFINITION + len(entry.choices) + len(entry.from_) + len(entry.steps))
        if entry.choices or entry.from_:
            term.type = Type("text", tuple(entry.choices) or None)
        elif entry.type is None and entry.default and isinstance(entry.default.value, bool):
            term.type = FLAG
        else:
            term.type = self.type_named((*path, "type"), entry.type or "number")
        # A field's choices may be its catalogue's.
        is_picked = (
            entry.type == "choice" and isinstance(entry, schema.StoredField) and not entry.each
        )
        if (entry.type == "choice") != bool(
            entry.choices or entry.from_ or is_picked
        ) and entry.type:
            raise RulebookError(path, 'type = "choice" and choices = [...] go together.')
        if len(set(map(fold_id, entry.choices))) < len(entry.choices):
            raise RulebookError((*path, "choices"), "A choice is here twice. Keep one.")
        if entry.steps and term.type != NUMBER:
            raise RulebookError(
                (*path, "steps"), "Only a number has steps. For words, use choices."
            )
        if entry.from_ and isinstance(term, OptionTerm):
            raise RulebookError((*path, "from"), "An option has no `from`. Use choices.")
        term.minimum, term.maximum = (self._limit(term, path, key, names) for key in ("min", "max"))
        if term.minimum is not None and term.maximum is not None and term.minimum > term.maximum:
            raise RulebookError(
                (*path, "max"), f"It is below the min of {entry.min}. Swap the two."
            )
        if default is None and entry.default:
            default = (*path, "default"), entry.default
        if default:
            self.later(term, default[0], partial(self._default, term, *default, names))
        elif term.type == FLAG and not entry.optional:
            term.cases = (Case("false", constant(1, False, FLAG)),)
        elif term.type.kind == "many":
            term.cases = (Case("empty", constant(1, [], term.type)),)
        if entry.rerolls and not entry.late:
            raise RulebookError((*path, "rerolls"), "Only a late input rerolls. Add late = true.")
        if entry.late and not (isinstance(term, InputTerm) and (default or not term.is_needed)):
            message = "Only an input that can be left out of the first roll can be late."
            raise RulebookError((*path, "late"), f"{message} Give it a default.")

    def _limit(self, term: Term, path: KeyPath, key: str, names: Names) -> Number | None:
        """Return a `min` or `max` that is a number. One that is a formula is compiled later."""
        text: str | None = getattr(term.typed, key)
        if text is None:
            return None
        if is_number(text) or isinstance(term, OptionTerm) or term.type != NUMBER:
            return parse_number(text, key)
        self._limit_formulas.append((term, (*path, key), text, names))
        return None

    def _default(self, term: Term, path: KeyPath, default: schema.Default, names: Names) -> None:
        if default.value is None:
            if term.type == DICE:
                raise RulebookError(path, 'Write the dice themselves, as in default = "2d6".')
            self.formula(term, path, default, names, term.type)
        elif term.type == NUMBER and not term.typed.type and not is_number(str(default.value)):
            message = f"{quote(default.value)} is not a number. Say what it is, as in"
            raise RulebookError(path, f'{message} type = "text" or type = "dice".')
        else:
            value = read_typed(self.book, term, default.value, "The default")
            term.cases = (Case(str(value), constant(1, value, term.type)),)
        if default.basis:
            basis = self.basis(path, default)
            term.cases = tuple(replace(case, basis=case.basis or basis) for case in term.cases)

    def rule(
        self, id: str, path: KeyPath, part: schema.Condition, names: Names, basis: Basis
    ) -> Rule:
        self.count(DEFINITION)
        if part.when is None or not part.message:
            raise RulebookError(path, 'It needs when = "..." and message = "...".')
        message: list[str | Subject | Code] = []
        written = 0
        for found in _PLACEHOLDER.finditer(part.message):
            with self._pointing((*path, "message"), found.start(1)):
                filled = self._placeholder(found[1], names)
            if isinstance(filled, Code):
                self.book.formulas.append(((*path, "message"), found.start(1), filled, names.rows))
            message += [part.message[written : found.start()], filled]
            written = found.end()
        when = self.code((*path, "when"), part.when, names, FLAG)
        return Rule(id, when, one_line(part.when), (*message, part.message[written:]), basis)

    def _placeholder(self, text: str, names: Names) -> Subject | Code:
        """Compile what a message has in braces: a formula, or `actions.ID` to name an action."""
        head, _, id = fold(text).partition(".")
        if head == "actions" and not names.is_id(head) and id in self.book.spec.actions:
            return Subject(id, self.book.spec.actions[id].label or label_from(id))
        return _compiled(self._parse(text, names), names)

    def change(self, path: KeyPath, text: str, names: Names) -> Change:
        with self._pointing(path):
            node = self._parse(text, names, "change")
            assert isinstance(node, tree.ParsedChange)
            changed = names.changed(node.target)
            if rows := _every_row_of(node, changed, names):
                names = names.for_each_row(rows, of_target=_reference(changed).of_target)
                changed = names.in_this_row(changed)
            if changed.type.kind == "attribute" and not _is_field(changed):
                changed = names.score(changed)
            if not _is_field(changed):
                raise FormulaError("Only a field can be changed. A value follows its fields.", 1)
            reference = _reference(changed)._replace(permanent=True)
            want = changed.type.item or changed.type
            if (node.operator == "=") == bool(changed.type.item) and want != NUMBER:
                raise FormulaError(
                    "A list changes by += or -=, a number by those or =, and the rest by =.", 1
                )
            with names.allowing_dice() if want == DICE else nullcontext():
                code = _compiled(node.value, names, want)
            when = _compiled(node.when, names, FLAG) if node.when else None
            rounds = self._rounds(node, reference.first, names)
        change = Change(one_line(text), reference, node.operator, code, when, rounds, rows)
        self.book.formulas.append((path, 0, change, names.rows))
        return change

    def _rounds(self, node: tree.ParsedChange, changed: Term, names: Names) -> Code | None:
        if node.rounds is None:
            return None
        conditions = self.book.conditions
        is_given = changed is conditions.names and node.operator == "+="
        if not (is_given or (changed.rows is conditions and node.operator == "=")):
            raise FormulaError(
                "Only a condition that is given lasts for rounds.", node.rounds.column
            )
        return _compiled(node.rounds, names, NUMBER)


def _compiled(node: tree.Node, names: Names, want: Type | None = None) -> Code:
    code = names.compile(node, want)
    if code.depth > limits.CHAIN_DEPTH:
        raise FormulaError(
            f"It depends on a chain of formulas over {limits.CHAIN_DEPTH} deep. Shorten it.", 1
        )
    return code


def _reference(code: Code) -> Reference:
    assert isinstance(code.reference, Reference)
    return code.reference


def _every_row_of(node: tree.ParsedChange, changed: Code, names: Names) -> Rows | None:
    """Return the list whose every row is changed, as by `spells.used = 0` or `gear -= row`."""
    if not isinstance(read := changed.reference, Reference):
        return None
    if read.is_whole:
        return read.first.rows
    match node.value:
        case tree.Name(path=(tree.Word(text="row"),)) if node.operator == "-=" and not names.rows:
            return read.first.names_of
    return None


def _is_field(code: Code) -> bool:
    read = code.reference
    return (
        isinstance(read, Reference)
        and isinstance(read.first, FieldTerm)
        and not (read.is_whole or read.lasting or read.of_library)
        and (not read.first.rows or read.first.rows.has_cells)
    )
