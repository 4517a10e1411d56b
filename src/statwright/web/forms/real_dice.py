"""Listing the dice that an action needs from a player who rolls real dice."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from itertools import takewhile
from typing import Any, NamedTuple

from statwright.campaign.play import blank_npc
from statwright.dice.expression import Dice
from statwright.dice.pool import Pool
from statwright.dice.sources import Source
from statwright.engine.actions import own_dice
from statwright.engine.actions.action import Roller
from statwright.engine.actions.attempt import Attempt, Run, prepare
from statwright.engine.character import Character
from statwright.engine.edit.assignments import Given
from statwright.engine.sheet.sheet import Sheet
from statwright.errors import Refusal
from statwright.rulebook.model import RollTerm, Term


class Counting(Source):
    """A source that counts dice. Each shows a face that neither rerolls nor explodes.

    It prefers the face at `place`, if one is given, and then a middle one.
    """

    def __init__(self, place: int | None = None) -> None:
        super().__init__(seed=0)
        self._first = () if place is None else (place,)
        self.dice: Counter[str] = Counter()

    def face(self, pool: Pool) -> int:
        self.dice[pool.die] += 1
        middle = len(pool.faces) // 2
        faces = (pool.faces[place] for place in (*self._first, middle, 0, -1, middle - 1))
        again = [test for test in (pool.reroll, pool.explosion) if test]
        return next((f for f in faces if not any(t.holds(f) for t in again)), pool.faces[middle])


class DiceToRoll(NamedTuple):
    # The dice of each roll that decides the outcome, in order.
    deciding: list[Counter[str]]
    # The dice of the other rolls, by label, which are needed only for some outcomes.
    later: list[tuple[str, Counter[str]]]
    # Which conditions changed them, as a sentence.
    cause: str


def to_roll(
    actor: Character, name: str, inputs: Given, targets: Sequence[Character], *, are_shown: bool
) -> DiceToRoll:
    """Return the dice of an action against its first target, once its form is filled in.

    Unless the targets' numbers `are_shown`, the answer gives none of them away.
    """
    aimed_at = [each if are_shown else blank_npc(each.book, each.name) for each in targets[:1]]
    try:
        attempt = prepare(actor, name, inputs, aimed_at)[0]
    except Refusal:
        return DiceToRoll([], [], "")
    first = list(_drawn(attempt))
    if len(first) > 1:
        # A critical or a fumble may settle the outcome before a later roll is needed.
        lowest, highest = (_drawn(attempt, place=place) for place in (0, -1))
        always = {*attempt.action.reported, *(lowest.keys() & highest.keys())}
        first = list(takewhile(always.__contains__, first))
    attempt = attempt._replace(target=Sheet(targets[0]) if targets else None)
    rolls = [term for term in attempt.action.results.values() if isinstance(term, RollTerm)]
    known: list[Term] = [roll for roll in rolls if are_shown or own_dice.is_known_ahead(roll)]
    dice = {roll: _drawn(attempt, roll).get(roll, Counter()) for roll in known}
    deciding = [dice[roll] for roll in takewhile(dice.__contains__, first) if dice[roll]]
    later = [(roll.label, each) for roll, each in dice.items() if each and roll not in first]
    return DiceToRoll(deciding, later, own_dice.changed_by(attempt, known))


def _drawn(
    attempt: Attempt, roll: Term | None = None, place: int | None = None
) -> dict[Term, Counter[str]]:
    """Return the dice that one roll needs, or else the outcome, in the order of rolling."""
    drawn: dict[Term, Counter[str]] = {}

    def draw(term: Term, dice: Dice) -> Any:
        trial = Counting(place)
        drawn[term] = trial.dice
        return Roller(trial).draw(term, dice)

    run = Run(attempt, draw)
    with suppress(Refusal):
        _ = run.step(roll) if roll else run.headline()
    return drawn
