"""Weights of consecutive totals as a polynomial's coefficients: adding dice multiplies them."""

from collections.abc import Iterator, Mapping
from heapq import heappop, heappush
from itertools import accumulate, repeat
from operator import add, mul, sub

Polynomial = list[int]


def is_flat(weights: Polynomial) -> bool:
    return weights.count(1) == len(weights)


def _differences(weights: Polynomial) -> Polynomial:
    """Return P·(1 − x). A die's weights come in equal runs, so most coefficients are 0."""
    return list(map(sub, [*weights, 0], [0, *weights]))


def _runs(weights: Polynomial) -> int:
    """Return how many terms P·(1 − x) has."""
    return len(weights) + 1 - _differences(weights).count(0)


def cost_to_multiply(left: Polynomial, right: Polynomial) -> int:
    return min(len(left) * _runs(right), len(right) * _runs(left))


def multiply(left: Polynomial, right: Polynomial) -> Polynomial:
    """Multiply by one side's differences, then undo the (1 − x) with a running sum."""
    if is_flat(right):
        # A fair die's product is a sliding window over running sums.
        sums = list(accumulate(left + [0] * (len(right) - 1)))
        return sums[: len(right)] + list(map(sub, sums[len(right) :], sums))
    if len(left) * _runs(right) > len(right) * _runs(left):
        left, right = right, left
    product = [0] * (len(left) + len(right))
    for shift, change in enumerate(_differences(right)):
        if change:
            end = shift + len(left)
            product[shift:end] = map(add, product[shift:end], map(mul, left, repeat(change)))
    return list(accumulate(product[:-1]))


def cost_of_power(weights: Polynomial, exponent: int) -> int:
    terms = 2 if exponent == 1 or is_flat(weights) else 2 * _runs(weights)
    return 2 * terms * len(weights) * exponent


def power(weights: Polynomial, n: int) -> Polynomial:
    """Return Q = P**n, finding each coefficient from those before it. P(0) must not be 0.

    With S = P·(1 − x), Q obeys (1 − x)·S·Q' = n·((1 − x)·S' + S)·Q, which has few terms.
    """
    if n == 1:
        return weights
    if is_flat(weights):
        return _flat_power(len(weights), n)
    s = _differences(weights)
    slope = _differences([place * change for place, change in enumerate(s)][1:])
    sides = zip(_differences(s)[1:], map(add, slope, s), strict=True)
    terms = [(place, a, n * b + place * a) for place, (a, b) in enumerate(sides, 1) if a or b]
    result = [weights[0] ** n]
    for k in range(1, n * (len(weights) - 1) + 1):
        total = 0
        for place, a, b in terms:
            if place > k:
                break
            total += (b - k * a) * result[k - place]
        result.append(total // (k * weights[0]))
    return result


def sparse_power(weights: Mapping[int, int], n: int) -> Iterator[tuple[int, int]]:
    """Yield each exponent of P**n with its coefficient, for a sparse polynomial P.

    Q = P**n obeys P·Q' = n·P'·Q, so each coefficient is known once those before it are.
    """
    (low, first), *others = sorted(weights.items())
    terms = [(exponent - low, weight) for exponent, weight in others]
    sums, waiting = {0: 0}, [0]
    while waiting:
        k = heappop(waiting)
        coefficient = sums.pop(k) // (k * first) if k else first**n
        if coefficient:
            yield k + n * low, coefficient
            for j, weight in terms:
                if k + j not in sums:
                    sums[k + j] = 0
                    heappush(waiting, k + j)
                sums[k + j] += (n * j - k) * weight * coefficient


def _flat_power(sides: int, n: int) -> Polynomial:
    """Return P**n for P = (1 − x^s)/(1 − x), by a three-term recurrence and symmetry."""
    size = n * (sides - 1) + 1
    half = [1]
    for k in range(1, (size + 1) // 2):
        total = (n + k - 1) * half[k - 1]
        if k >= sides:
            total += (k - sides - n * sides) * half[k - sides]
        if k > sides:
            total += (n * (sides - 1) + sides + 1 - k) * half[k - sides - 1]
        half.append(total // k)
    return half + half[: size // 2][::-1]
