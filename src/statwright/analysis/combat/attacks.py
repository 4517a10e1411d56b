"""Tables of every result of an attack or a turn action, made once for each view (see `State`)."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import accumulate
from math import lcm
from typing import Any, NamedTuple

from statwright import limits
from statwright.analysis.combat.moves import (
    Edits,
    Moves,
    MovesCache,
    Recorder,
    SlotChange,
    Values,
    effective,
)
from statwright.analysis.combat.states import State, States, hashable
from statwright.analysis.odds.paths import Paths, Results
from statwright.arithmetic import Number
from statwright.engine.actions.action import resolve
from statwright.engine.actions.attempt import Attempt, Run, check_refusals
from statwright.engine.actions.scheduler import Edge
from statwright.engine.character import Character
from statwright.engine.checks.problems import BrokenRules
from statwright.engine.sheet.trace import Step
from statwright.errors import PastLimit, Refusal
from statwright.messages import Message
from statwright.meter import Meter
from statwright.rulebook.model import Action, Term
from statwright.rulebook.places import Slot

EDGES: tuple[Edge, Edge] = ("start", "end")


# None is for an action that a rule refuses.
Outcomes = dict[str | None, Fraction]
# By the edits to the actor and to the target, and the values for the deferred changes.
Effects = dict[tuple[Edits, Edits, Values], Outcomes]


class Blow(NamedTuple):
    """One possible effect of an action on the actor and the target. None means no change."""

    weight: int
    actor: Moves | None
    target: Moves | None


@dataclass(slots=True)
class Table:
    """All that an action can do. The weights of its `blows` add up to `whole`."""

    action: Action
    whole: int
    blows: list[Blow]
    # Where each blow's share of 0 to 1 ends. The last is left out, since floats may fall short.
    bounds: list[float]
    # For each blow, the chance of each outcome that leads to it.
    outcomes: list[Outcomes]


class Attacks:
    """The attacks and turn actions of some characters, each tabled when it is first needed."""

    def __init__(
        self, characters: Sequence[Character], meter: Meter, *, counts_rounds: bool = True
    ) -> None:
        self.states, self.meter = States(characters, meter), meter
        # By the actor's view, and then the target's.
        self.tables: dict[int, dict[int, Table]] = defaultdict(dict)
        # By the actor's view. In the idle ones, a turn action is known to change nothing.
        self._turn_tables: dict[int | None, Table] = {}
        self.idle_views: set[int | None] = {None}
        # Why somebody lost a turn, by the id of the rule.
        self.lost_turns: dict[str, str] = {}
        self._moves = MovesCache(self.states, counts_rounds=counts_rounds)
        # Whether an attacker has been unable to pay for an attack, as with an arrow.
        self.has_run_out = False

    def between(self, actor: State, target: State) -> Table:
        """Return the table of one fighter's attack on another."""
        row = self.tables[actor.as_actor]
        attack = row.get(target.as_target)
        if attack is None:
            attack = row[target.as_target] = self._attack_table(actor, target)
        return attack

    def turn_action(self, state: State, edge: Edge) -> Table | None:
        """Return the table of the action at a turn's start or end, unless it changes nothing."""
        view = state.at_start if edge == "start" else state.at_end
        table = self._turn_tables.get(view)
        if table is None and view not in self.idle_views:
            rules = state.fighter.rules
            point = rules.turn_start if edge == "start" else rules.turn_end
            assert point
            if table := self._turn_table(state, point.action):
                self._turn_tables[view] = table
            else:
                self.idle_views.add(view)
        return table

    def has_turn_action(self, state: State) -> bool:
        """Return whether the start or the end of its turn can change a fighter."""
        return any(self.turn_action(state, edge) for edge in EDGES)

    def can_pay(self, actor: State, moves: Moves | None) -> bool:
        """Return whether an attacker's own changes are allowed. If not, the attack is lost."""
        if moves is None or not moves.is_refused(actor):
            return True
        self.has_run_out = True
        self._note_loss(actor, "changes", moves.refused[actor])
        return False

    def removal(self, state: State, label: str) -> Moves:
        """Return the moves that take a bonus or a condition from a fighter."""
        rules = state.fighter.rules
        slot = Slot(rules.book.conditions.names)
        moves = self._moves.fixed(rules, (SlotChange(slot, "-=", None, label),))
        assert moves is not None
        return moves

    def _note_loss(self, actor: State, id: str, why: str) -> None:
        note = f"{actor.sheet.character.title} may come to be unable to attack, and then loses "
        self.lost_turns.setdefault(id, Message(note, "the turn: ", why))

    def _attack_table(self, actor: State, target: State) -> Table:
        ready = attempt(actor, target)
        try:
            check_refusals(ready)
        except BrokenRules as broken:
            self._note_loss(actor, broken.problems[0].id, str(broken.problems[0]))
            return self._table(actor, ready.action, {((), (), ()): {None: Fraction(1)}})
        deferred = actor.fighter.rules.deferred
        results, steps = self._explore(ready._replace(action=deferred.rest), deferred.terms)
        self.states.note_bases(steps)
        return self._table(actor, ready.action, results)

    def _turn_table(self, state: State, action: Action) -> Table | None:
        ready = Attempt(action, state.sheet, None, {})
        try:
            check_refusals(ready)
        except PastLimit:
            raise
        except Refusal:
            return None
        results, steps = self._explore(ready)
        if not any(edits for edits, _, _ in results):
            return None
        self.states.note_bases([Step.of_action(action), *steps])
        return self._table(state, action, results)

    def _table(self, actor: State, action: Action, results: Effects) -> Table:
        rules = actor.fighter.rules
        chances = [sum(outcomes.values(), Fraction(0)) for outcomes in results.values()]
        whole = lcm(*(chance.denominator for chance in chances))
        weights = [chance.numerator * whole // chance.denominator for chance in chances]
        own, other = partial(self._moves.fixed, is_own=True), self._moves.of_target
        blows = [
            Blow(weight, own(rules, mine), other(rules, theirs, values))
            for weight, (mine, theirs, values) in zip(weights, results, strict=True)
        ]
        bounds = [ways / whole for ways in accumulate(weights[:-1])]
        return Table(action, whole, blows, bounds, list(results.values()))

    def _explore(self, ready: Attempt, terms: Sequence[Term] = ()) -> tuple[Effects, list[Step]]:
        """Return the chance of each effect, with the values of `terms`, and the steps taken."""
        meter = Meter(limits.ODDS_STEPS)
        paths = Paths(meter)
        steps: list[Step] = []

        def read(run: Run) -> Results:
            own, other = Recorder(self.states.stakes.ids), Recorder(self.states.stakes.ids)
            try:
                resolution = resolve(run, own, other)
            except Refusal as refusal:
                if ready.target or isinstance(refusal, PastLimit):
                    raise
                # A turn action that cannot be worked out is skipped, as in the tracker.
                return None, (), ()
            steps.extend(resolution.steps)
            values = [_value(run, term, steps) for term in terms]
            # The amounts are separate results, so that a path need not fork on each roll of damage.
            places = (tuple(edit[:-1] for edit in each.edits) for each in (own, other))
            amounts = (edit.given for edit in (*own.edits, *other.edits))
            return resolution.outcome or "", *places, *amounts, *values

        found: Effects = defaultdict(dict)
        for results, chance in paths.chances([paths.explore(ready, read)]).items():
            outcome, mine, theirs, *amounts = results
            given = iter(amounts)
            outcomes = found[_edits(mine, given), _edits(theirs, given), tuple(given)]
            outcomes[outcome] = outcomes.get(outcome, 0) + chance
        self.meter.spend(2 * meter.spent + int(paths.rolls.work.spent) // 5)
        return found, steps


def attempt(actor: State, target: State) -> Attempt:
    """Return the default attack, under the attacker's rules and options."""
    rules = actor.fighter.rules
    return Attempt(rules.attack, actor.sheet, target.sheet_under(rules), {})


def _edits(places: Iterable[tuple[Slot, str, Number | None]], given: Iterator[Any]) -> Edits:
    """Pair each place with the next amount, and return the edits that change something."""
    return effective(SlotChange(*place, next(given)) for place in places)


def _value(run: Run, term: Term, steps: list[Step]) -> Any:
    try:
        steps.append(run.step(term))
    except PastLimit:
        raise
    except Refusal:
        # The change that names it may not apply, so it is not yet a reason to refuse.
        return None
    return hashable(steps[-1].value)
