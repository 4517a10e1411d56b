"""The margin of error of a sampled chance, and the wording of estimates."""

import math
from fractions import Fraction

from statwright.arithmetic import half_up, show


def margin(runs: int) -> Fraction:
    """Return how far a share of `runs` runs may be from the truth, 19 times in 20.

    This is the margin of an even chance, which is the widest, so it covers every share.
    """
    # 1.96 standard errors, and half a run because shares come in whole runs.
    reach = 0.98 / math.sqrt(runs) + 0.5 / runs
    return Fraction(min(1_000, math.ceil(reach * 1_000)), 1_000)


def estimate(share: Fraction, runs: int) -> str:
    """Return a sampled share as a percentage, which is never 0% or 100%.

    A result that never came in n runs has a chance under 3 in n, 19 times in 20.
    """
    if runs <= 3 and share in (0, 1):
        return "every run" if share else "no run"
    rare = Fraction(math.ceil(Fraction(3_000, runs)), 1_000)
    if share * 2_000 < 1:
        return f"under {show(100 * rare)}%"
    if (1 - share) * 2_000 <= 1:
        return f"over {show(100 - 100 * rare)}%"
    return f"{mean(100 * share)}%"


def mean(value: Fraction) -> str:
    """Return a sample's mean to one decimal place, as more would be false precision."""
    return show(Fraction(half_up(value * 10), 10))


def give_or_take(runs: int) -> str:
    """Return the margin in a short form, such as "±1 point"."""
    points = show(100 * margin(runs))
    return f"±{points} point{'s' * (points != '1')}"


def sampled(runs: int, what: str, plural: str = "") -> str:
    """Return the sentence that goes with every estimate."""
    points = show(100 * margin(runs))
    return (
        f"Estimated from {runs:,} {what if runs == 1 else plural or what + 's'}: each chance is "
        f"within {points} percentage point{'s' * (points != '1')} of the truth, 19 times in 20."
    )
