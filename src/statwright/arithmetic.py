"""Exact numbers: reading them, rounding them and writing them."""

import math
import operator
import re
from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import Any

from statwright import limits
from statwright.errors import PastLimit, Refusal
from statwright.messages import Subject
from statwright.words import quote

Number = int | Fraction

PLAIN_SIGNS = str.maketrans(dict.fromkeys("−–—‐‑‒―﹣－", "-") | {"＋": "+"})
_NUMBER = re.compile(r"([+-]?)\s*(\d+(?:\.\d*)?|\.\d+|\d+/0*[1-9]\d*)")
_TOO_BIG = 10**limits.DIGITS
_DENOMINATOR = operator.attrgetter("denominator")


class Uncertain:
    """A number that depends on dice that have not been rolled, as when calculating odds.

    Arithmetic gives another uncertain number. Code that needs a plain value calls `settled`.
    """

    __slots__ = ()

    def applied(self, operation: Callable[..., Any], numbers: Iterable[Any]) -> Any:
        """Return the operation's result on these numbers, which include this one."""
        raise NotImplementedError

    def settled(self) -> Any:
        raise NotImplementedError

    def _is(self, comparison: Callable[[Any, Any], bool], other: object) -> bool:
        # The odds of a difference are far quicker to work out than those of every pair.
        numbers = (self - other, 0) if isinstance(other, Uncertain) else (self, other)
        return bool(settled(lifted(comparison)(*numbers)))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Uncertain | Number) and self._is(operator.eq, other)

    def __lt__(self, other: object) -> bool:
        return not self >= other

    def __le__(self, other: object) -> bool:
        return not self > other

    def __gt__(self, other: object) -> bool:
        return self._is(operator.gt, other)

    def __ge__(self, other: object) -> bool:
        return self._is(operator.ge, other)

    def __bool__(self) -> bool:
        return self != 0

    def __hash__(self) -> int:
        return hash(self.settled())

    @property
    def denominator(self) -> Any:
        return self.applied(_DENOMINATOR, (self,))

    def __str__(self) -> str:
        return str(self.settled())

    def __add__(self, other: object) -> Any:
        return self.applied(operator.add, (self, other))

    __radd__ = __add__

    def __sub__(self, other: object) -> Any:
        return self.applied(operator.sub, (self, other))

    def __rsub__(self, other: object) -> Any:
        return self.applied(operator.sub, (other, self))

    def __mul__(self, other: Number) -> Any:
        return self.applied(multiply, (self, other))


def settled(value: Any) -> Any:
    """Return a plain value unchanged, or an uncertain number's value on the current path."""
    return value.settled() if isinstance(value, Uncertain) else value


def lifted(operation: Callable[..., Any]) -> Callable[..., Any]:
    """Wrap an operation so that it also accepts uncertain numbers."""

    def apply(*numbers: Any) -> Any:
        for number in numbers:
            if isinstance(number, Uncertain):
                return number.applied(operation, numbers)
        return operation(*numbers)

    return apply


def tidy(number: Number) -> Number:
    """Convert a whole fraction to an int, so that it prints and stores as one."""
    return number.numerator if number.denominator == 1 else number


def bounded(number: Number) -> Number:
    if (type(number) is int and -_TOO_BIG < number < _TOO_BIG) or isinstance(number, Uncertain):
        return number
    if abs(number.numerator) >= _TOO_BIG or number.denominator >= _TOO_BIG:
        raise PastLimit(f"A number has more than {limits.DIGITS} digits. Use smaller numbers.")
    return tidy(number)


def is_number(text: str) -> bool:
    return bool(_NUMBER.fullmatch(text.translate(PLAIN_SIGNS).strip()))


def parse_number(text: str, what: str | Subject) -> Number:
    found = _NUMBER.fullmatch(text.translate(PLAIN_SIGNS).strip())
    if not found:
        fix = "Write it without commas, as 1500 or 1.5" if "," in text else "Write it as 3 or -2"
        raise Refusal(what, f" needs a number, not {quote(text)}. {fix}.")
    if max(map(len, found[2].replace(".", "").split("/"))) > limits.DIGITS:
        raise PastLimit(what, f": {quote(text)} has more than {limits.DIGITS} digits. Use fewer.")
    read = int if found[2].isdecimal() else Fraction
    return bounded(read(found[1] + found[2]))


def parse_whole(text: str, what: str | Subject) -> int:
    number = parse_number(text, what)
    if not isinstance(number, int):
        raise Refusal(what, f" needs a whole number, not {quote(text)}.")
    return number


def parse_range(text: str, what: str | Subject) -> range:
    """Parse `LOW..HIGH` as a range that includes both ends."""
    first, dots, last = text.replace("…", "..").partition("..")
    if not dots:
        raise Refusal(what, f" needs a range such as -5..5, not {quote(text)}.")
    low, high = parse_whole(first, what), parse_whole(last, what)
    if low > high:
        raise Refusal(what, f": {quote(text)} runs backwards. Write {high}..{low}.")
    return range(low, high + 1)


def multiply(left: Number, right: Number) -> Number:
    return bounded(left * right)


def divide(dividend: Number, divisor: Number) -> Number:
    if not divisor:
        raise Refusal("It divides by zero. Change the divisor so that it cannot be 0.")
    return bounded(Fraction(dividend, divisor))


def half_up(number: Number) -> int:
    return math.floor(number + Fraction(1, 2))


def _divide_uncertain(dividend: Number, divisor: Number) -> Number:
    # A division by zero is refused only on a path that reaches it.
    quotient: Number = _quotient(dividend, divisor) if divisor else divide(0, 0)
    return quotient


@lifted
def _quotient(dividend: Number, divisor: Number) -> Number:
    return divide(dividend, divisor) if divisor else 0


# The operators that formulas and dice notation share.
OPERATIONS: dict[str, Callable[[Number, Number], Number]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": lifted(multiply),
    "/": _divide_uncertain,
}
ORDERINGS: dict[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def to_json(number: Number | str) -> int | str:
    return str(number) if isinstance(number, str) or number.denominator != 1 else number.numerator


def show(number: Number | str, *, signed: bool = False) -> str:
    """Format a number with a true minus sign, and as a short decimal if that is exact.

    A string is dice notation, such as a bonus of `d4`.
    """
    if isinstance(number, str):
        return f"+{number}" if signed and not number.startswith("−") else number
    if isinstance(number, Uncertain):
        return show(number.settled(), signed=signed)
    size = -number if number < 0 else number
    whole, part = divmod(size, 1)
    if not part:
        text = str(whole)
    elif 1000 % size.denominator == 0:
        text = f"{whole}.{int(part * 1000):03}".rstrip("0")
    else:
        text = str(size)
    return ("−" if number < 0 else "+" if signed and number > 0 else "") + text


def roughly(number: Number, *, signed: bool = False) -> str:
    """Format like `show`, but write 50/9 as ≈5.6. A number below 1 keeps two significant digits."""
    exact = show(number, signed=signed)
    if "/" not in exact:
        return exact
    scale = 10
    while -10 < number * scale < 10 and scale < 1000:
        scale *= 10
    rounded = Fraction(half_up(number * scale), scale)
    return f"≈{show(rounded, signed=signed)}" if rounded else exact


def percent(chance: Fraction) -> str:
    """Format a chance as a percentage, without ever rounding it to 0% or 100%."""
    if 0 < chance < Fraction(1, 10_000):
        return "<0.01%"
    if Fraction(9_999, 10_000) < chance < 1:
        return ">99.99%"
    places = 1 if Fraction(1, 100) <= chance <= Fraction(99, 100) else 2
    return show(Fraction(half_up(chance * 100 * 10**places), 10**places)) + "%"
