"""Initiative, tabled once for each fighter and then drawn for each fight."""

from bisect import bisect
from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import accumulate

from statwright import limits
from statwright.analysis.combat.states import State, States
from statwright.analysis.odds.paths import Paths, Results
from statwright.arithmetic import Number
from statwright.engine.actions.attempt import Run, prepare
from statwright.engine.actions.turn_order import rank, take_initiative
from statwright.engine.sheet.trace import Step
from statwright.errors import PastLimit, Refusal
from statwright.messages import Message
from statwright.meter import Meter


class Initiative:
    """The chance of each initiative for each fighter, whose id is its number."""

    def __init__(self, states: States, fighters: Sequence[State]) -> None:
        self._states = states
        self.notes: list[str] = []
        chances = {state: self._chances(state) for state in dict.fromkeys(fighters)}
        # Ranks are integers, which sort faster than fractions and None.
        totals = sorted({total for each in chances.values() for total in each}, key=rank)
        places = {total: place for place, total in enumerate(totals)}
        tables = {
            state: (
                [places[total] for total in each],
                [*map(float, accumulate(each.values()))][:-1],
            )
            for state, each in chances.items()
        }
        self._tables = [(str(number), *tables[state]) for number, state in enumerate(fighters)]

    def draw(self, random: Callable[[], float]) -> list[str]:
        """Return the fighters' ids in the order of one fight. Ties go to the first listed."""
        drawn = {id: places[bisect(bounds, random())] for id, places, bounds in self._tables}
        return sorted(drawn, key=drawn.__getitem__)

    def _chances(self, state: State) -> dict[Number | None, Fraction]:
        character = state.sheet.character
        rule, steps = character.book.roles.initiative, list[Step]()

        def total(run: Run) -> Results:
            steps.append(run.step(run.attempt.action.results["total"]))
            return (steps[-1].value,)

        try:
            if rule is None or character.book.role(rule):
                return {take_initiative(character)[0]: Fraction(1)}
            (attempt,), paths = prepare(character, rule), Paths(Meter(limits.ODDS_STEPS))
            chances = paths.chances([paths.explore(attempt, total)])
        except PastLimit:
            raise
        except Refusal as refusal:
            if state.is_up:
                self.notes.append(Message(f"{character.title} goes last. ", refusal))
            return {None: Fraction(1)}
        self._states.note_bases([Step.of_action(attempt.action), *steps])
        return {total: chance for (total,), chance in chances.items()}
