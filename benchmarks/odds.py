"""Exact odds, rolling, duels and builds, beside icepool, dyce and d20."""

import subprocess
from collections.abc import Iterator
from itertools import product
from pathlib import Path

from benchmarks.harness import (
    PINS,
    Measured,
    duration,
    held,
    in_turn,
    once,
    ours,
    peers_python,
    print_table,
    size,
    within,
)

ROLLS = 100_000
PATIENCE = 30
# In seconds. A small duel is mostly the fixed cost of reading the attack from the rulebook.
SMALL_DUEL = 0.02
FORMULA = "floor(str * dex / con)"


def main() -> bool:
    peers = peers_python()
    pins = [pin for pin in PINS.read_text().split() if pin.startswith(("icepool", "dyce", "d20"))]
    print(f"Peers: {', '.join(pins).replace('==', ' ')}\n")
    beside = print_table(("Work", "Statwright", "Peer", "Times as fast", "Target"), _races(peers))
    alone = print_table(("Work", "Statwright", "Memory", "icepool", "Target"), _large(peers))
    return beside or alone


def _races(peers: Path) -> Iterator[tuple[str, ...]]:
    def peer(job: str, *arguments: object) -> tuple[object, ...]:
        return peers, f"peers.{job}", *arguments

    sums = peer("dyce_sum", 100, 6), peer("icepool_sum", 100, 6)
    yield _race("`100d6`, exact", 30, ours("distribution", "100d6"), *sums)
    highest = peer("icepool_highest", 100, 20, 50)
    yield _race("`100d20kh50`, exact", 15, ours("distribution", "100d20kh50"), highest, runs=3)
    for hp, damage, target in (50, 7, 20), (50, 9, 20), (50, 6, None), (50, 8, None), (8, 8, None):
        work = f"A Talislanta duel, {hp} HP a side, DR {damage}"
        jobs = ours("duel", hp, hp, damage), peer("icepool_duel", hp, hp, damage)
        yield _race(work, target, *jobs)
    rolling = ours("rolls", "3d6+2", ROLLS), peer("d20_rolls", "3d6+2", ROLLS)
    yield _race(f"Rolling `3d6+2` {ROLLS:,} times", 8, *rolling)


def _race(
    work: str, target: int | None, *jobs: tuple[object, ...], runs: int = 5
) -> tuple[str, ...]:
    """Against the fastest of the peers."""
    own, *others = in_turn(jobs, runs)
    for other in others:
        _confirm(work, own, other)
    names = [str(job[1]).removeprefix("peers.").partition("_")[0] for job in jobs[1:]]
    seconds, name = min(zip((other.seconds for other in others), names, strict=True))
    times = seconds / own.seconds
    verdict = (
        held(f"{target} times", times >= target) if target else within(own.seconds, SMALL_DUEL)
    )
    return work, duration(own.seconds), f"{name}, {duration(seconds)}", f"{times:.1f}", verdict


def _confirm(work: str, own: Measured, other: Measured) -> None:
    if isinstance(own.answer, dict):
        # Rolls are random: 0.01 is over six standard errors of the difference of two shares.
        totals = own.answer.keys() | other.answer.keys()
        agree = all(abs(own.answer.get(n, 0) - other.answer.get(n, 0)) < 0.01 for n in totals)
    else:
        agree = own.answer is not None and own.answer == other.answer
    if not agree:
        raise SystemExit(f"{work}: the answers differ. {own.answer} against {other.answer}")


def _large(peers: Path) -> Iterator[tuple[str, ...]]:
    for work, job, peer_job in (
        ("`1000d6`, each chance reduced", ours("every_chance", "1000d6"), ("icepool_sum", 1000, 6)),
        (
            "A duel at 300 and 240 HP, DR 7",
            ours("duel", 300, 240, 7),
            ("icepool_duel", 300, 240, 7),
        ),
    ):
        (own,) = in_turn([job], 3)
        try:
            other = once(peers, f"peers.{peer_job[0]}", *peer_job[1:], timeout=PATIENCE)
        except subprocess.TimeoutExpired:
            theirs = f"stopped after {PATIENCE} s"
        else:
            theirs = other.failure or duration(other.seconds)
            if not other.failure:
                _confirm(work, own, other)
        holds = own.seconds <= 2 and (own.megabytes or 0) <= 300
        yield work, duration(own.seconds), size(own.megabytes), theirs, held("2 s, 300 MB", holds)
    (own,) = in_turn([ours("best_build", FORMULA)], 3)
    # The five other attributes can take up whatever these three leave, if it is 85 or less.
    trios = (trio for trio in product(range(6, 18), repeat=3) if 107 - sum(trio) <= 85)
    if own.answer != [5_601_024, max(a * b // c for a, b, c in trios)]:
        raise SystemExit(f"The count and the best score are not {own.answer}.")
    work = f"The best Atlantean build for `{FORMULA}`"
    yield work, duration(own.seconds), size(own.megabytes), "", held("2 s", own.seconds <= 2)
