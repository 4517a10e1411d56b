"""What the names in a rulebook's formulas mean."""

from collections.abc import Callable, Container, Mapping
from copy import copy
from dataclasses import replace
from functools import partial
from typing import Any

from statwright.formula import tree
from statwright.formula.code import DICE, FLAG, TEXT, Code, Type, constant
from statwright.formula.compiler import Compiler
from statwright.formula.parse import parse
from statwright.formula.tree import FormulaError, Node
from statwright.rulebook.caching import cached_with_book
from statwright.rulebook.compile.sheet_functions import functions_of
from statwright.rulebook.model import (
    CONDITIONS,
    NAMES,
    Action,
    Family,
    FunctionTerm,
    Reference,
    RowNames,
    Rows,
    Rulebook,
    TableTerm,
    Term,
)
from statwright.rulebook.scope import Scope
from statwright.words import fold, fold_id, listed, nearest, quote, suggest

CHARACTER_FLAGS = ("draft", "npc")


class Loop(Exception):
    """A term was needed in order to compile itself."""


class Names(Compiler):
    """A compiler that resolves a rulebook's names. `bound` maps an `each` variable to its word."""

    stray_dice = "Give the dice a name under rolls, and use that name here."

    def __init__(
        self,
        book: Rulebook,
        *,
        dice: bool = False,
        action: Action | None = None,
        rows: Rows | None = None,
        bound: Mapping[str, tuple[str, Type]] | None = None,
        answered: Container[str] = (),
    ) -> None:
        super().__init__(functions_of(book), dice=dice)
        self.book, self.action, self.rows = book, action, rows
        self.bound = bound or {}
        self.parameters: Mapping[str, Type] = {}
        # The inputs that stand for the action's values of the same id.
        self._answered = answered
        # Whether `rows` is the target's list, and whether a name is being written to.
        self._rows_of_target = self._is_changed = False

    def for_each_row(self, rows: Rows, *, of_target: bool) -> "Names":
        """Return the names for a change that is made to every row, which has its columns too."""
        names = copy(self)
        names.rows = rows
        names._rows_of_target = of_target
        return names

    def in_this_row(self, changed: Code) -> Code:
        """Return a whole column as its cell in the present row. A list stays as it is."""
        if isinstance(read := changed.reference, Reference) and read.is_whole:
            with self.allowing_dice():
                return self._read(changed.node, read._replace(key=self._this_row(changed.node)))
        return changed

    def name(self, node: tree.Name) -> Code:
        head, *rest = node.path
        assert isinstance(head, tree.Word)
        if code := self._local(head.text, node):
            self._nothing_more(head.text, rest)
            return code
        if self.action and head.text == "input":
            if rest and isinstance(rest[0], tree.Word) and rest[0].text in self._answered:
                self._nothing_more(rest[0].text, rest[1:])
                return self._read(node, Reference(self.action.results[rest[0].text]))
            return self._input(node, self._member(head, rest, self.action.inputs, "input"))
        if head.text == "options":
            term = self._member(head, rest, self.book.options, "option")
            self._nothing_more(term.id, rest[1:])
            return self._read(node, Reference(term))
        if head.text != "target":
            return self._on_sheet(node, list(node.path), Reference())
        if not self.action or self.action.spec.targets == "none":
            raise FormulaError('Only an action with targets = "one" has a target.', node.column)
        if not rest:
            raise FormulaError("Say what of the target's, as in target.defense.", node.column)
        return self._on_sheet(node, rest, Reference(of_target=True))

    def _input(self, node: tree.Name, term: Term) -> Code:
        """Compile `input.edge`, or `input.edge.cost` for a column of the row that it names."""
        rest, sources = list(node.path[2:]), term.typed.from_
        chosen = self._read(replace(node, path=node.path[:2]), Reference(term))
        owner, _, id = sources[0].rpartition(".") if len(sources) == 1 else ("", "", "")
        rows = self.book.lists.get(id)
        if not (rest and rows and rows.columns):
            self._nothing_more(term.id, rest)
            return chosen
        self._nothing_more(rows.id, rest[1:])
        read = Reference(self._column(rows, rest[0]), key=chosen, of_target=owner == "target")
        return self._read(node, read._replace(of_library=owner == "library"))

    def is_id(self, word: str) -> bool:
        """Return whether the rulebook uses this word, which then hides any built-in."""
        own = (self.parameters, self.bound, self.book.named)
        columns = self.rows.columns if self.rows else ()
        results = self.action.results if self.action else ()
        return any(word in ids for ids in (*own, columns, results))

    def _local(self, word: str, node: tree.Name) -> Code | None:
        """Return the code for a name that is local to this formula and hides any on the sheet."""
        if word in self.parameters:
            index = list(self.parameters).index(word)
            return _reading(node, self.parameters[word], lambda scope: scope.arguments[index])
        if word in self.bound:
            return constant(node.column, *self.bound[word])
        if self.rows and word == "row":
            return self._this_row(node)
        if self.rows and word in self.rows.columns:
            read = Reference(self.rows.columns[word], key=self._this_row(node))
            return self._read(node, read._replace(of_target=self._rows_of_target))
        if self.action and word in self.action.results:
            return self._read(node, Reference(self.action.results[word]))
        if word in CHARACTER_FLAGS:
            return _reading(node, FLAG, lambda scope: scope.character_flag(word))
        return None

    def _this_row(self, node: Node) -> Code:
        return _reading(node, TEXT, lambda scope: scope.row)

    def _on_sheet(self, node: tree.Name, path: list[Node], reference: Reference) -> Code:
        head, *rest = path
        word = head.text if isinstance(head, tree.Word) else ""
        if word == "base" or (word == "lasting" and not self._named(word)):
            reference = reference._replace(permanent=word == "base", lasting=word != "base")
            if not rest:
                return self._read_all(node, reference._replace(family=self.book.scores))
            head, *rest = rest
        if not isinstance(head, tree.Word):
            return self._in_family(node, self.book.scores, [head, *rest], reference)
        found = self._named(head.text)
        if found is None and head.text == CONDITIONS:
            found = self.book.lists[CONDITIONS].names
        if found is None and reference.of_target and head.text in CHARACTER_FLAGS:
            raise FormulaError(
                f"A target's {head.text} is read through a value. "
                f'Add values.is_{head.text} = "{head.text}", and write target.is_{head.text}.',
                head.column,
            )
        if found is None:
            raise self._unknown(head)
        if isinstance(found, Family):
            return self._in_family(node, found, rest, reference)
        if isinstance(found, Rows):
            return self._in_rows(node, found, rest, reference)
        if isinstance(found, FunctionTerm):
            call = f"{found.id}({', '.join(found.parameters)})"
            raise FormulaError(f"{found.id} has parameters. Write {call}.", head.column)
        if rest and (rows := self.book.lists.get(found.id)) and rows.columns:
            return self._in_picks(node, rows, rest, reference)
        reference = reference._replace(term=found)
        if isinstance(found, TableTerm):
            if not rest:
                raise FormulaError(f"Say which row of the table: {found.id}[...].", head.column)
            reference = reference._replace(key=self._table_key(found, rest.pop(0)))
            if found.columns:
                column = self._member(head, rest, found.columns, f"column of {found.id}")
                reference, rest = reference._replace(term=column), rest[1:]
        elif found.rows:
            if not rest:
                return self._read_all(node, reference)
            reference = reference._replace(key=self._key(rest.pop(0), TEXT))
        self._nothing_more(found.id, rest)
        return self._read(node, reference)

    def _named(self, word: str) -> Term | Family | Rows | None:
        """Return what a word names: by its id, or an attribute by its label."""
        if named := self.book.named.get(word):
            return named
        spelt = self.book.spellings.get(fold_id(word))
        return spelt if spelt and spelt.id in self.book.attributes else None

    def changed(self, node: tree.Name) -> Code:
        """Compile the left side of a change, where a field of rows stands for its names."""
        self._is_changed = True
        try:
            with self.allowing_dice():
                code = self.compile(node)
        finally:
            self._is_changed = False
        if isinstance(rows := code.reference, RowNames):
            return self._read(node, Reference(rows.rows.names, of_target=rows.of_target))
        return code

    def _in_picks(self, node: Node, rows: Rows, rest: list[Node], start: Reference) -> Code:
        """Compile `race.speed` for a field that picks one, and `edges.cost` for a list."""
        if not rows.holds_one:
            return self._in_rows(node, rows, rest, start)
        words = [each.text for each in rest if isinstance(each, tree.Word)]
        whole = tree.Word(rest[0].column, ".".join(words)) if len(words) == len(rest) else rest[-1]
        field = Reference(rows.names, of_target=start.of_target)
        picked = _reading(node, TEXT, lambda scope: scope.pick(field), (), field)
        return self._read(node, start._replace(term=self._column(rows, whole), key=picked))

    def _in_family(self, node: Node, family: Family, rest: list[Node], start: Reference) -> Code:
        if not rest:
            return self._read_all(node, start._replace(family=family))
        self._nothing_more(family.id, rest[1:])
        return self._pick(node, family, self._key(rest[0], family.key_type), start)

    def _pick(self, node: Node, family: Family, key: Code, start: Reference) -> Code:
        if isinstance(key.node, tree.Literal):
            return self._read(node, start._replace(term=family.members[fold(str(key.node.value))]))
        return self._read(node, start._replace(family=family, key=key))

    def _in_rows(self, node: Node, rows: Rows, rest: list[Node], start: Reference) -> Code:
        if not rest:
            names = RowNames(rows, start.of_target)
            return _reading(node, NAMES, lambda scope: scope.row_names(names), (), names)
        if len(rest) == 1:
            if not isinstance(rest[0], tree.Word) or fold(rest[0].text) in map(fold, rows.standard):
                raise FormulaError(f"Say which column: {listed(rows.columns)}.", rest[0].column)
            return self._read_all(node, start._replace(term=self._column(rows, rest[0])))
        self._nothing_more(rows.id, rest[2:])
        if isinstance(rest[0], tree.Word) and rest[0].text not in map(fold, rows.standard):
            # Any sheet can be given a row, and can have any condition.
            if not (self._is_changed or rows.is_conditions):
                self.check_row(rows, rest[0])
            rest = [tree.Literal(rest[0].column, rest[0].spelling), *rest[1:]]
        column, row = self._column(rows, rest[1]), self._key(rest[0], TEXT)
        return self._read(node, start._replace(term=column, key=row))

    def check_row(self, rows: Rows, row: tree.Word) -> None:
        """Refuse a row that not every sheet has, so that a misspelling is caught."""
        fix = suggest(row.text, rows.standard) if rows.standard else ""
        raise FormulaError(
            f"Not every sheet has {quote(row.text)} among its {rows.id}. {fix}".strip()
            + f" To read it where it exists, write {rows.id}['{row.text}'].",
            row.column,
        )

    def _column(self, rows: Rows, word: Node) -> Term:
        return self._member(word, [word], rows.columns, f"column of {rows.id}")

    def _member(self, head: Node, rest: list[Node], among: Mapping[str, Term], what: str) -> Term:
        if not rest or not isinstance(rest[0], tree.Word):
            raise FormulaError(f"Name one {what} after a dot: {listed(among)}.", head.column)
        word = rest[0].text
        if word not in among:
            raise FormulaError(
                f"There is no {what} {quote(word)}. {suggest(word, among)}", rest[0].column
            )
        return among[word]

    def _key(self, node: Node, want: Type) -> Code:
        if isinstance(node, tree.Word):
            node = tree.Literal(node.column, node.text)
        return self.compile(node, want)

    def _table_key(self, table: TableTerm, node: Node) -> Code:
        self._prepare(table, node)
        return self._key(node, table.lookup.key_type)

    def _nothing_more(self, id: str, rest: list[Node]) -> None:
        if rest:
            raise FormulaError(f"{id} has no further parts. Take this out.", rest[0].column)

    def _unknown(self, word: tree.Word) -> FormulaError:
        known = [*self.parameters, *self.bound, *(self.rows.columns if self.rows else ())]
        known += [*self.book.named, *(f"options.{id}" for id in self.book.options)]
        if self.action:
            known += [*self.action.results, *(f"input.{id}" for id in self.action.inputs)]
        whole = [name for name in known if name.endswith(f".{word.text}")]
        fix = "Check its spelling; a plain word goes in 'single quotes'."
        if near := whole[0] if whole else nearest(word.text, known):
            fix = f"Did you mean {near}?"
        return FormulaError(f"Nothing is called {quote(word.text)}. {fix}", word.column)

    def _prepare(self, term: Term, node: Node) -> None:
        if term.prepare:
            try:
                term.prepare()
            except Loop as loop:
                raise FormulaError(str(loop), node.column) from None

    def _ready(self, node: Node, reference: Reference) -> tuple[Type, int]:
        """Compile the terms that a reference reads, and return their type and their depth."""
        terms, depth = reference.terms(), 0
        for term in terms:
            self._prepare(term, node)
            depth = max(depth, term.depth)
        return terms[0].type, 2 + depth

    def _read(self, node: Node, reference: Reference) -> Code:
        type, depth = self._ready(node, reference)
        parts = (*([reference.key] if reference.key else []), *reference.arguments)
        reading = partial(_reading, node, type, parts=parts, reference=reference, below=depth)
        if type == DICE:
            self.check_dice_allowed(node)
            return reading(lambda scope: scope.read_dice(reference))
        if type.item:
            return reading(lambda scope: scope.read_list(reference))
        return reading(lambda scope: scope.read(reference))

    def _read_all(self, node: Node, reference: Reference) -> Code:
        type, depth = self._ready(node, reference)
        many = Type("many", item=type)
        if type == DICE:
            return _reading(node, many, lambda s: s.read_all_dice(reference), (), reference, depth)
        return _reading(node, many, lambda scope: scope.read_all(reference), (), reference, depth)

    def branching(self, code: Code) -> Code:
        return _reading(code.node, code.type, lambda scope: scope.branching(code), code.parts)

    def score(self, attribute: Code) -> Code:
        of_target = isinstance(attribute.reference, Reference) and attribute.reference.of_target
        return self._pick(
            attribute.node, self.book.scores, attribute, Reference(of_target=of_target)
        )

    def call(self, node: tree.Call) -> Code:
        """Compile a call. A rulebook's own value with parameters hides a built-in function."""
        term = self.book.named.get(node.function)
        if isinstance(term, FunctionTerm):
            if len(node.arguments) != len(term.parameters):
                raise FormulaError(
                    f"{term.id} takes {listed(term.parameters, 'and')}; "
                    f"here it has {len(node.arguments)}.",
                    node.column,
                )
            arguments = tuple(map(self.compile, node.arguments, term.parameters.values()))
            return self._read(node, Reference(term, arguments=arguments))
        if node.function in self.functions:
            return super().call(node)
        own = [id for id, each in self.book.named.items() if isinstance(each, FunctionTerm)]
        fix = f"Use {listed([*self.functions, *own])}."
        if near := nearest(node.function, [*self.functions, *own], cutoff=0.75):
            fix = f"Did you mean {near}?"
        if isinstance(term, TableTerm):
            fix = f"A table takes square brackets: {node.function}[...]."
        raise FormulaError(f"There is no function {quote(node.function)}. {fix}", node.column)


def _reading(
    node: Node,
    type: Type,
    run: Callable[[Scope], Any],
    parts: tuple[Code, ...] = (),
    reference: Reference | RowNames | None = None,
    below: int = 0,
) -> Code:
    """Return code that reads from a `Scope`, so that what it asks of one is type-checked."""
    return Code(node, type, run, parts, reference, below)


class _TypedNames(Names):
    """A compiler for a formula that a person types about one sheet, which may name any row."""

    def check_row(self, rows: Rows, row: tree.Word) -> None:
        pass


@cached_with_book(512)
def typed_formula(
    book: Rulebook, text: str, want: Type | None = None, rows: Rows | None = None
) -> Code:
    """Compile a formula from outside the rules: a weapon's dice, a grant, or a question."""
    try:
        names = _TypedNames(book, dice=want == DICE, rows=rows)
        code = names.compile(parse(text, is_id=names.is_id), want)
        for part in code.walk() if want == DICE else ():
            if part.reference and part.type == DICE:
                raise FormulaError("Dice may name numbers, but not other dice.", part.node.column)
    except FormulaError as error:
        raise error.pointing_into(text) from None
    return code
