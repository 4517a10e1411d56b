"""Duels, fights, builds and rolled heroes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from statwright import limits
from statwright.analysis.builds import builds as search
from statwright.analysis.combat import duel as duels
from statwright.analysis.combat import fight as fights
from statwright.analysis.odds import rolled as heroes
from statwright.api.characters import Character, Game, Values, states
from statwright.files import disk
from statwright.reports.analyses.builds import BuildsReport, builds_of
from statwright.reports.analyses.duel import Duel, duel_of
from statwright.reports.analyses.fight import Fight, fight_of
from statwright.reports.analyses.rolled import RolledReport, rolled_of


@dataclass(frozen=True)
class Chance:
    """A goal for `builds`: the chance that an action ends in any of `outcomes`."""

    action: str
    outcomes: str | Sequence[str]
    inputs: Values = ()
    target: Character | None = None


def duel(a: Character, b: Character) -> Duel:
    """Return the exact odds when two characters trade attacks, `a` first, until one is down."""
    return duel_of(duels.duel(a._state, b._state))


def fight(
    party: Character | Iterable[Character],
    foes: Character | Iterable[Character],
    runs: int = fights.RUNS,
    *,
    aim: str = "random",
    seed: int | None = None,
) -> Fight:
    """Estimate who wins, by playing the fight `runs` times. Nobody is changed.

    Each attacks any foe who is up, or with `aim="focus"` the first listed.
    """
    return fight_of(fights.fight(states(party), states(foes), runs, aim=aim, seed=seed))


def builds(
    game: Game,
    values: Values = (),
    *,
    require: str | Iterable[str] = (),
    maximize: str | Chance | None = None,
    top: int = 5,
) -> BuildsReport:
    """Count the legal builds that spend all the points, and rank them by a formula or a chance."""
    chance = None
    if isinstance(maximize, Chance):
        target = maximize.target._state if maximize.target else None
        chance = search.OutcomeGoal(maximize.action, maximize.outcomes, maximize.inputs, target)
        maximize = None
    book = disk.open_game(game)
    found = search.builds(book, values, require=require, maximize=maximize, chance=chance, top=top)
    return builds_of(found)


def rolled(
    game: Game,
    formula: str,
    values: Values = (),
    *,
    runs: int = limits.ROLLED_RUNS,
    seed: int | None = None,
) -> RolledReport:
    """Return a formula's odds over the heroes that the creation dice make, with `values` fixed.

    Where exact odds are too much work, `runs` heroes are sampled, and `exact` is False.
    """
    return rolled_of(heroes.rolled(disk.open_game(game), formula, values, runs=runs, seed=seed))
