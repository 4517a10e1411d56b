"""Forecasts of fights, beside a plain loop that knows only one of them."""

import sys
from collections.abc import Iterator

from benchmarks.harness import Measured, duration, held, in_turn, print_table

RUNS = 10_000
# Over five standard errors of the difference of two shares.
AGREEMENT = 0.036


def main() -> bool:
    return print_table(("Work", "Statwright", "Beside", "Times as long", "Target"), _rows())


def _job(name: str, *arguments: object) -> tuple[object, ...]:
    return sys.executable, f"fights.{name}", *arguments


def _rows() -> Iterator[tuple[str, ...]]:
    for extra, most, names, arguments in (
        ("", 5, ("forecast", "plain_loop"), (False,)),
        (", with wound penalties", 15, ("forecast", "plain_loop"), (True,)),
        (", with poison and two attacks", 5, ("poisoned_forecast", "poisoned_loop"), ()),
    ):
        work = f"{RUNS:,} Talislanta fights, four against seven{extra}"
        own, plain = in_turn([_job(name, *arguments, RUNS) for name in names], 3)
        _confirm(work, own.answer, plain.answer, AGREEMENT)
        yield _row(work, own, "a plain loop", plain, most)
    different, alike = in_turn([_job("srd_forecast", each, RUNS) for each in (True, False)], 3)
    work = "Four SRD heroes against sixteen different monsters"
    yield _row(work, different, "against sixteen alike", alike, 3)


def _row(work: str, own: Measured, beside: str, other: Measured, most: int) -> tuple[str, ...]:
    times = own.seconds / other.seconds
    verdict = held(f"at most {most} times", times <= most)
    compared = f"{beside}, {duration(other.seconds)}"
    return work, duration(own.seconds), compared, f"{times:.1f}", verdict


def _confirm(work: str, own: list[float], plain: list[float], within: float) -> None:
    if any(abs(a - b) > within for a, b in zip(own, plain, strict=True)):
        raise SystemExit(f"{work}: the answers differ. {own} against {plain}")
