from pathlib import Path

import statwright

# It would load on first use, and no tool's imports are timed.
import statwright.api
from benchmarks.jobs.answers import digest, shares


def distribution(expression):
    return lambda: statwright.distribution(expression), digest


def mechanic(action):
    hero = statwright.new(Path(__file__).with_name("mechanics.toml"), npc=True)
    return lambda: hero.odds(action).odds, digest


def every_chance(expression):
    return lambda: dict(statwright.distribution(expression)), digest


def rolls(expression, times):
    return lambda: [statwright.roll(expression).total for _ in range(times)], shares


def duel(a_hp, b_hp, damage):
    a, b = (
        statwright.new("talislanta", {"race_hp": hp, "weapons.club": damage}, npc=True)
        for hp in (a_hp, b_hp)
    )
    return lambda: statwright.duel(a, b), lambda found: str(found.odds["a"])


def best_build(formula):
    def work():
        return statwright.builds("atlantean", {"budget": 107}, maximize=formula)

    return work, lambda found: [found.count, found.best[0].score]
