"""The functions that any formula can call. Each is defined by one entry in `FUNCTIONS`."""

import math
from collections.abc import Callable
from functools import reduce
from typing import Any

from statwright.arithmetic import Number, half_up, lifted
from statwright.dice.bounds import extremes
from statwright.dice.expression import Chain, Dice
from statwright.errors import Refusal
from statwright.formula import tree
from statwright.formula.code import DICE, FLAG, NUMBER, Code, Fold, Function
from statwright.formula.compiler import Compiler
from statwright.formula.tree import FormulaError


def _of_one_number(
    name: str, operation: Callable[[Number], Number], words: str
) -> Function[Compiler]:
    def compile(compiler: Compiler, call: tree.Call) -> Code:
        if len(call.arguments) != 1:
            raise FormulaError(f"{name} takes one number, not {len(call.arguments)}.", call.column)
        return compiler.applied(call, lifted(operation), [compiler.compile(call.arguments[0])])

    return Function(name, compile, operation, words=words)


def _extreme(
    name: Fold, pick: Callable[[Number, Number], Number], words: str
) -> Function[Compiler]:
    def operation(*numbers: Number) -> Number:
        if not numbers:
            raise Refusal(f"There is nothing to take the {name} of. Check count(...) first.")
        picked: Number = reduce(lifted(pick), numbers)
        return picked

    def compile(compiler: Compiler, call: tree.Call) -> Code:
        codes = [compiler.compile(argument) for argument in call.arguments]
        if not codes:
            raise FormulaError(f"{name} takes one or more numbers, not 0.", call.column)
        if len(codes) > 1 or not codes[0].type.item:
            return compiler.applied(call, operation, codes)
        many = _numbers(call, codes[0])
        return Code(call, NUMBER, lambda scope: operation(*many.run(scope)), (many,))

    return Function(name, compile, operation, fold=name, words=words)


def _sum(compiler: Compiler, call: tree.Call) -> Code:
    (many,) = _list_first(compiler, call, 1, " Add single numbers with +.")
    if many.type.item == DICE:
        compiler.check_dice_allowed(call)
        return Code(call, DICE, lambda scope: _added(*filter(None, many.run(scope))), (many,))
    _numbers(call, many)
    return Code(call, NUMBER, lambda scope: sum(many.run(scope)), (many,))


def _added(first: Dice = 0, *rest: Dice) -> Dice:
    return Chain(first, tuple(("+", each) for each in rest)) if rest else first


def _count(compiler: Compiler, call: tree.Call) -> Code:
    many, *wanted = _list_first(compiler, call, 2)
    if wanted:
        return Code(call, NUMBER, compiler.matches(wanted[0], many, sum), (many, *wanted))
    tally: Callable[[Any], int] = sum if many.type.item == FLAG else len
    return Code(call, NUMBER, lambda scope: tally(many.run(scope)), (many,))


def _list_first(compiler: Compiler, call: tree.Call, most: int, fix: str = "") -> list[Code]:
    codes, name = [compiler.compile(argument) for argument in call.arguments], call.function
    if not codes or not codes[0].type.item or len(codes) > most:
        raise FormulaError(f"{name} takes one list, as in {name}(skills.level).{fix}", call.column)
    return codes


def _numbers(call: tree.Call, many: Code) -> Code:
    if many.type.item != NUMBER:
        message = f"{call.function} needs numbers, not {many.type.item}."
        raise FormulaError(message, many.node.column)
    return many


def _end_of_dice(compiler: Compiler, call: tree.Call) -> Code:
    name, end = call.function, int(call.function == "greatest")
    if len(call.arguments) != 1:
        raise FormulaError(f"{name} takes some dice, as in {name}(2d6 + 1).", call.column)
    with compiler.allowing_dice():
        dice = compiler.compile(call.arguments[0], DICE)
    return Code(call, NUMBER, lambda scope: extremes(dice.run(scope))[end], (dice,))


FUNCTIONS: dict[str, Function[Any]] = {
    function.name: function
    for function in (
        _of_one_number("floor", math.floor, "{}, rounded down"),
        _of_one_number("ceil", math.ceil, "{}, rounded up"),
        _of_one_number("round", half_up, "{}, rounded"),
        _of_one_number(
            "abs", lambda number: -number if number < 0 else number, "{}, without its sign"
        ),
        _extreme("min", min, "the lowest of {}"),
        _extreme("max", max, "the highest of {}"),
        Function("least", _end_of_dice, words="the least that {0} can give"),
        Function("greatest", _end_of_dice, words="the most that {0} can give"),
        Function("sum", _sum, fold="+", words="the sum of {}"),
        Function("count", _count, fold="count", words="the number of {}", shows_arguments=False),
    )
}
