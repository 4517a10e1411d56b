"""The compiler, which checks the types in a syntax tree and turns the tree into closures."""

import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, assert_never

from statwright import limits
from statwright.arithmetic import OPERATIONS, ORDERINGS, Number, lifted
from statwright.dice import expression
from statwright.formula import habits, tree
from statwright.formula.code import DICE, FLAG, NUMBER, TEXT, Code, Function, Type, constant
from statwright.formula.dice import compile_dice
from statwright.formula.tree import FormulaError, Node
from statwright.messages import Fix, Message
from statwright.words import fold, listed, quote, suggest

COMPARISONS = ORDERINGS | {"==": operator.eq, "!=": operator.ne}
_NEGATE, _EQUALS = lifted(operator.neg), lifted(operator.eq)


class Compiler:
    """A compiler for arithmetic, logic and dice. A subclass gives names their meaning."""

    # The fix to suggest when dice stand where a number is needed.
    stray_dice: str = Message(
        "Dice cannot be compared here. To count the dice that pass, write 5d10cs>=8. "
        "To compare their total, leave the comparison out.",
        Fix.SEE_DISTRIBUTION,
    )

    def __init__(self, functions: Mapping[str, Function[Any]], *, dice: bool) -> None:
        self.functions, self.allows_dice = functions, dice
        self._depth = 0

    def name(self, node: tree.Name) -> Code:
        word = node.path[0]
        assert isinstance(word, tree.Word)
        fix = habits.in_place_of_dice(word.text)
        raise FormulaError(f"{quote(word.text)} is not dice or a number. {fix}", node.column)

    def call(self, node: tree.Call) -> Code:
        function = self.functions.get(node.function)
        if function is None:
            fix = suggest(node.function, self.functions)
            raise FormulaError(f"There is no function {quote(node.function)}. {fix}", node.column)
        code: Code = function.compile(self, node)
        code.function = code.function or function
        return code

    def score(self, attribute: Code) -> Code:
        """Return the number that an attribute stands for in arithmetic."""
        return attribute

    def branching(self, code: Code) -> Code:
        """Let a subclass wrap an `if`, an `and` or an `or`, which runs only some of its parts."""
        return code

    def compile(self, node: Node, want: Type | None = None) -> Code:
        self._depth += 1
        try:
            if self._depth > limits.FORMULA_DEPTH:
                raise FormulaError(
                    f"It nests more than {limits.FORMULA_DEPTH} deep. Split it up.", node.column
                )
            code = self._compile(node)
        finally:
            self._depth -= 1
        return self.expect(code, want) if want else code

    def expect(self, code: Code, want: Type) -> Code:
        if code.type.kind == "attribute" and want.kind in ("number", "dice"):
            code = self.score(code)
        have = code.type
        if have.is_word and want.is_word:
            if want.words and (strays := have.folded_words - want.folded_words):
                word = min(strays)
                raise FormulaError(
                    f"{quote(word)} is not among {listed(want.words, 'and')}. "
                    f"{suggest(word, want.words)}",
                    code.node.column,
                )
            return code
        if have.kind == want.kind or (have.kind, want.kind) == ("number", "dice"):
            return code
        fix = ""
        if have.kind == "dice":
            fix = Message(" ", self.stray_dice)
        elif have.kind == "many":
            fix = " Name one of them, or use sum(...) or count(...)."
        elif want.kind == "flag":
            fix = " Compare it with something, as in x > 0."
        elif have.kind == "flag":
            fix = " Write: if ... then ... else ..."
        raise FormulaError(
            Message(f"This is {have}, where {want} is needed.", fix), code.node.column
        )

    def unify(self, codes: Sequence[Code]) -> tuple[list[Code], Type]:
        """Convert the branches of a choice to their common type, and return that type too."""
        kinds = {code.type.kind for code in codes}
        if kinds <= {"text", "attribute"}:
            each = [code.type.words for code in codes]
            words = tuple(dict.fromkeys(word for some in each for word in some or ()))
            if "attribute" in kinds:
                first = next(code.type for code in codes if code.type.kind == "attribute")
                return [self.expect(code, first) for code in codes], first
            return list(codes), Type("text", words if all(each) else None)
        want = DICE if "dice" in kinds else NUMBER if "number" in kinds else codes[0].type
        return [self.expect(code, want) for code in codes], want

    def _compile(self, node: Node) -> Code:
        match node:
            case tree.Literal(column, value):
                if isinstance(value, str):
                    return constant(column, value, Type("text", (value,)))
                return constant(column, value, FLAG if isinstance(value, bool) else NUMBER)
            case tree.PoolNotation() | tree.Counted() | tree.Braces() | tree.Label():
                return self._dice(node)
            case tree.Name():
                return self.name(node)
            case tree.Arithmetic():
                return self._arithmetic(node)
            case tree.Comparison():
                return self._comparison(node)
            case tree.Logic():
                parts = tuple(self.compile(operand, FLAG) for operand in node.operands)
                decide = _short_circuit("or" in node.operators, [part.run for part in parts])
                return self.branching(Code(node, FLAG, decide, parts))
            case tree.Among():
                return self._among(node)
            case tree.Choose():
                test = self.compile(node.condition, FLAG)
                (yes, no), type = self.unify(
                    [self.compile(node.then), self.compile(node.otherwise)]
                )
                parts = (test, yes, no)
                return self.branching(
                    Code(node, type, lambda s: yes.run(s) if test.run(s) else no.run(s), parts)
                )
            case tree.Call(function="not", arguments=(argument,)):
                operand = self.compile(argument, FLAG)
                return Code(node, FLAG, lambda scope: not operand.run(scope), (operand,))
            case tree.Call(function="negate", arguments=(argument,)):
                return self.applied(node, _NEGATE, [self.compile(argument)])
            case tree.Call():
                return self.call(node)
            case tree.Word() | tree.ParsedChange():
                raise TypeError(f"{node} is not a formula")
        assert_never(node)

    @contextmanager
    def allowing_dice(self) -> Iterator[None]:
        before, self.allows_dice = self.allows_dice, True
        try:
            yield
        finally:
            self.allows_dice = before

    def check_dice_allowed(self, node: Node) -> None:
        if not self.allows_dice:
            raise FormulaError(
                "Dice belong only in an action's rolls and a sheet's values. "
                "Use a number here, a roll's name, or greatest(...).",
                node.column,
            )

    def _dice(self, node: tree.DiceNode) -> Code:
        if isinstance(node, tree.Label) and not self.allows_dice:
            message = f"Only dice take a label. Take out {quote(node.label)}."
            raise FormulaError(message, node.column)
        self.check_dice_allowed(node)
        return compile_dice(node, self._dice_part)

    def _dice_part(self, node: Node, want: Type) -> Code:
        code = self.compile(node)
        if code.type == DICE and want == NUMBER:
            message = "Only the number of dice can be dice, as in (d4)d6. Roll this one first."
            raise FormulaError(message, node.column)
        return self.expect(code, want)

    def _numbers(self, codes: Sequence[Code]) -> tuple[tuple[Code, ...], Type]:
        type = DICE if any(code.type == DICE for code in codes) else NUMBER
        return tuple(self.expect(code, type) for code in codes), type

    def _arithmetic(self, node: tree.Arithmetic) -> Code:
        parts, type = self._numbers([self.compile(operand) for operand in node.operands])
        first = parts[0].run
        rest = [(sign, part.run) for sign, part in zip(node.operators, parts[1:], strict=True)]
        steps = [(OPERATIONS[sign], run) for sign, run in rest]

        def unrolled(scope: Any) -> Any:
            return expression.Chain(first(scope), tuple((sign, run(scope)) for sign, run in rest))

        def calculate(scope: Any) -> Any:
            total = first(scope)
            for operation, run in steps:
                total = operation(total, run(scope))
            return total

        return Code(node, type, unrolled if type == DICE else calculate, parts)

    def _comparison(self, node: tree.Comparison) -> Code:
        parts = [self.compile(operand) for operand in node.operands]
        if set(node.operators) <= {"==", "!="}:
            parts, runs = self._comparable(parts)
        else:
            parts = [self.expect(part, NUMBER) for part in parts]
            runs = [part.run for part in parts]
        steps = [(COMPARISONS[o], run) for o, run in zip(node.operators, runs[1:], strict=True)]

        def compare(scope: Any) -> bool:
            left = runs[0](scope)
            for holds, run in steps:
                right = run(scope)
                if not holds(left, right):
                    return False
                left = right
            return True

        return Code(node, FLAG, compare, tuple(parts))

    def _comparable(self, parts: list[Code]) -> tuple[list[Code], list[Callable[[Any], Any]]]:
        """Check that the parts can be equal. Return them, and closures that ignore letter case."""
        if not all(part.type.is_word for part in parts):
            want = FLAG if parts[0].type == FLAG else NUMBER
            parts = [self.expect(part, want) for part in parts]
            return parts, [part.run for part in parts]
        for known in parts:
            if known.type.kind == "attribute" or not isinstance(known.node, tree.Literal):
                for part in parts:
                    if isinstance(part.node, tree.Literal):
                        self.expect(part, known.type)
                break
        return parts, [_folded(part) for part in parts]

    def _among(self, node: tree.Among) -> Code:
        item = self.compile(node.item)
        candidates = [self.compile(candidate) for candidate in node.candidates]
        if len(candidates) == 1 and candidates[0].type.item:
            return Code(node, FLAG, self.matches(item, candidates[0], any), (item, *candidates))
        parts, (first, *rest) = self._comparable([item, *candidates])
        return Code(node, FLAG, lambda s: first(s) in [run(s) for run in rest], tuple(parts))

    def matches(self, item: Code, many: Code, tally: Callable[[Any], Any]) -> Callable[[Any], Any]:
        """Return a closure that compares each list member with the item, and tallies the flags."""
        assert many.type.item
        want = many.type.item if isinstance(item.node, tree.Literal) else TEXT
        item = self.expect(item, want if many.type.item.is_word else many.type.item)
        plain: Callable[[Any], Any] = fold if item.type.is_word else lambda value: value

        def run(scope: Any) -> Any:
            wanted = plain(item.run(scope))
            return tally(_EQUALS(plain(each), wanted) for each in many.run(scope))

        return run

    def applied(self, node: tree.Call, apply: Callable[..., Number], codes: Sequence[Code]) -> Code:
        """Compile a call of plain arithmetic, which stays unrolled if any argument is dice."""
        parts, type = self._numbers(codes)
        runs = [part.run for part in parts]

        def unrolled(scope: Any) -> Any:
            return expression.Applied(node.function, tuple(run(scope) for run in runs), apply)

        def calculate(scope: Any) -> Any:
            return apply(*[run(scope) for run in runs])

        return Code(node, type, unrolled if type == DICE else calculate, parts)


def _folded(code: Code) -> Callable[[Any], str]:
    return lambda scope: fold(code.run(scope))


def _short_circuit(decisive: bool, runs: list[Callable[[Any], Any]]) -> Callable[[Any], bool]:
    """Return a closure that stops at the first decisive operand: true for `or`, false for `and`."""

    def decide(scope: Any) -> bool:
        for run in runs:
            if bool(run(scope)) is decisive:
                return decisive
        return not decisive

    return decide
