"""The functions that read the faces of an action's roll, such as `highest(pool)`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from statwright.arithmetic import settled
from statwright.dice.expression import whole_dice
from statwright.dice.pool import FaceTest
from statwright.dice.readings import Reading
from statwright.formula import tree
from statwright.formula.code import NUMBER, Code, Function
from statwright.formula.compiler import Compiler
from statwright.formula.functions import FUNCTIONS
from statwright.formula.tree import FormulaError
from statwright.rulebook.model import Reference, RollTerm
from statwright.rulebook.scope import Scope


@dataclass(frozen=True, kw_only=True)
class PoolFunction(Function[Compiler]):
    """A function of a roll's faces. `reading` takes the numbers that follow the roll."""

    reading: Callable[..., Reading]


def _reads(
    name: str, reading: Callable[..., Reading], words: str, numbers: tuple[int, ...]
) -> PoolFunction:
    """Return a function of a roll's faces. `numbers` lists how many numbers may follow the roll."""

    def compile(compiler: Compiler, call: tree.Call) -> Code:
        roll = _roll(compiler, call)
        if roll is None or len(call.arguments) - 1 not in numbers:
            like = f"{name}(pool, 5)" if min(numbers) else f"{name}(pool)"
            raise FormulaError(
                f"{name} reads one of an action's rolls by its name, as in {like}.", call.column
            )
        reference = roll.reference
        assert isinstance(reference, Reference)
        if not all(_is_one_kind(case.code) for case in reference.first.cases):
            raise FormulaError(
                f"{name} reads one kind of dice, such as (nerve)d6, and {reference.first.id} is "
                "more than that. Give each kind a roll of its own, and add numbers in a value.",
                call.column,
            )
        arguments = [compiler.compile(argument, NUMBER) for argument in call.arguments[1:]]

        def run(scope: Scope) -> Any:
            asked = reading(*[settled(argument.run(scope)) for argument in arguments])
            return scope.read_faces(reference, asked)

        return Code(call, NUMBER, run, (roll, *arguments))

    return PoolFunction(name, compile, words=words, reading=reading)


def _roll(compiler: Compiler, call: tree.Call) -> Code | None:
    """Return the code of a call's first argument, if that names a roll."""
    match call.arguments:
        case (tree.Name(path=(tree.Word(),)) as name, *_):
            code = compiler.compile(name)
            if isinstance(code.reference, Reference) and isinstance(code.reference.term, RollTerm):
                return code
    return None


def _is_one_kind(code: Code) -> bool:
    """Return False only for a formula that has several kinds of dice for every character."""
    if isinstance(code.node, tree.Choose | tree.Label):
        return all(map(_is_one_kind, code.parts[-2:]))
    return bool(code.reference) or not isinstance(
        code.node, tree.Operators | tree.Call | tree.Braces
    )


def _counting(name: str, comparison: str, words: str) -> PoolFunction:
    return _reads(name, lambda face: Reading("count", FaceTest(comparison, face)), words, (1,))


def _end_of_pool(name: Literal["highest", "lowest"]) -> PoolFunction:
    words = f"the {name} {{1}} of {{0}}"
    return _reads(name, lambda many=1: Reading(name, many=whole_dice(many)), words, (0, 1))


_COUNT_FACES = _counting("count", "=", "the {1}s in {0}")


def _count(compiler: Compiler, call: tree.Call) -> Code:
    """Compile `count`, which counts in a roll or in a list."""
    function = _COUNT_FACES if _roll(compiler, call) else FUNCTIONS["count"]
    code = function.compile(compiler, call)
    code.function = function
    return code


POOL_FUNCTIONS: dict[str, Function[Any]] = {
    function.name: function
    for function in (
        Function("count", _count),
        _counting("count_at_least", ">=", "the dice of {1} or more in {0}"),
        _counting("count_at_most", "<=", "the dice of {1} or less in {0}"),
        _end_of_pool("highest"),
        _end_of_pool("lowest"),
        _reads("matches", lambda: Reading("matches"), "the largest set in {0}", (0,)),
    )
}
