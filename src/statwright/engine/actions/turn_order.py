"""Initiative, and the stored order of a fight. Each change returns a new `TurnOrder`."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace
from typing import Self

from statwright.arithmetic import Number
from statwright.engine.actions import action
from statwright.engine.actions.action import Result
from statwright.engine.actions.scheduler import Edge, Scheduler, Timer, timer_key
from statwright.engine.character import Character
from statwright.engine.sheet.sheet import Sheet


def take_initiative(character: Character) -> tuple[Number | None, Result | None]:
    """Return a character's initiative, and the action's result if the game rolls for it."""
    book, rule = character.book, character.book.roles.initiative
    if term := book.role(rule):
        return Sheet(character).step(term).value, None
    if rule is None:
        return None, None
    result = action.do(character, rule)
    return result.resolutions[0].run.step(result.action.results["total"]).value, result


def rank(initiative: Number | None) -> tuple[bool, Number]:
    """Return the sort key for turns: highest initiative first, and no initiative last."""
    return initiative is None, -(initiative or 0)


@dataclass(frozen=True)
class Combatant:
    id: str
    initiative: Number | None = None


@dataclass(frozen=True)
class TurnOrder:
    """A fight's order and timers. The next turn goes to the first who has not acted this round."""

    order: tuple[Combatant, ...] = ()
    # 0 is before the first turn.
    round: int = 0
    turn: str | None = None
    # The combatants who get no further turn this round, ending with the present one.
    acted: tuple[str, ...] = ()
    timers: tuple[Timer, ...] = ()

    @property
    def ids(self) -> list[str]:
        return [each.id for each in self.order]

    def waiting(self, skip: Collection[str] = ()) -> list[str]:
        """Return the combatants who still get a turn this round, in order."""
        return [id for id in self.ids if id not in self.acted and id not in skip]

    # The order

    def placed(self, combatant: Combatant) -> Self:
        """Insert a combatant after everyone at least as quick, so ties go to the earlier one.

        A newcomer whose place has gone by waits for the next round.
        """
        order = [each for each in self.order if each.id != combatant.id]
        mine = combatant.initiative
        ahead = [
            index + 1
            for index, each in enumerate(order)
            if mine is None or (each.initiative is not None and each.initiative >= mine)
        ]
        place, acted = max(ahead, default=0), self.acted
        if self.turn and combatant.id not in (*self.ids, *acted):
            acted = (combatant.id, *acted) if place <= self.ids.index(self.turn) else acted
        order.insert(place, combatant)
        return replace(self, order=tuple(order), acted=acted)

    def sorted(self, combatants: Iterable[Combatant]) -> Self:
        """Replace the order with these combatants, quickest first. Ties go to the first listed."""
        order = sorted(combatants, key=lambda each: rank(each.initiative))
        return replace(self, order=tuple(order))

    def moved(self, id: str, places: int) -> Self:
        order, index = list(self.order), self.ids.index(id)
        order.insert(max(0, index + places), order.pop(index))
        return replace(self, order=tuple(order))

    def without(self, id: str) -> Self:
        """Remove a combatant whose turn it is not. Timers on its turn still end in the same round.

        They move to the next combatant who likewise has or has not acted, or to the round's end.
        """
        has_acted = id in self.acted
        later = self.ids[self.ids.index(id) + 1 :]
        heir = next((each for each in later if (each in self.acted) == has_acted), None)
        extra = has_acted and heir is None
        timers = [
            replace(timer, turn=heir, at="start", rounds=timer.rounds + extra)
            if timer.turn == id and timer.rounds
            else timer
            for timer in self.timers
        ]
        order = tuple(each for each in self.order if each.id != id)
        return replace(self, order=order, timers=tuple(timers))

    # Turns

    def scheduler(self) -> Scheduler:
        """Return a scheduler that goes on from the present turn."""
        return Scheduler(self.ids, self.round or 1, self.turn, self.waiting(), self.timers)

    def next_turn(self, initiative: Callable[[str], Number | None] | None = None) -> Self:
        """Pass the turn on. If `initiative` is given, it is taken again for each new round."""
        now, scheduler = self, self.scheduler()
        while True:
            for turn in scheduler.rest_of_round():
                if turn != now.turn:
                    now = replace(now, turn=turn, acted=(*now.acted, turn))
                    return replace(now, round=scheduler.round, timers=(*scheduler.timers.values(),))
            now = replace(now, turn=None, acted=())
            if initiative:
                now = now.sorted(Combatant(id, initiative(id)) for id in now.ids)
            scheduler.next_round(now.ids)

    def rewound(self) -> Self:
        """Go back to before the round's first turn, and undo this round's count of each timer."""
        timers = [
            replace(timer, rounds=timer.rounds + 1)
            if timer.rounds and self._has_passed(timer.turn, timer.at)
            else timer
            for timer in self.timers
        ]
        return replace(self, turn=None, acted=(), timers=tuple(timers))

    # Timers

    @property
    def running(self) -> list[Timer]:
        """The timers that have not run out."""
        return [timer for timer in self.timers if timer.rounds]

    def timer(self, character: str, label: str) -> Timer | None:
        key = timer_key(character, label)
        return next((timer for timer in self.timers if timer.key == key), None)

    def timer_until(self, character: str, label: str, turn: str, at: Edge, rounds: int) -> Timer:
        """Return a timer that ends on a turn `rounds` after this round. 0 means its next turn."""
        if not rounds:
            rounds = 2 if (turn, at) == (self.turn, "end") else 1
        elif self.turn and not self._has_passed(turn, at):
            rounds += 1
        return Timer(character, label, rounds, turn, at)

    def with_endings_of(self, other: "TurnOrder", but: Collection[str]) -> Self:
        """Adjust the timers to end when they would in `other`, which is at a different turn.

        `but` has the keys of the timers to leave as they are.
        """
        timers = [
            replace(timer, rounds=max(0, timer.rounds + other._counts(timer) - self._counts(timer)))
            if timer.rounds and timer.key not in but
            else timer
            for timer in self.timers
        ]
        return replace(self, timers=tuple(timers))

    def would_shorten(self, timer: Timer) -> bool:
        """Return whether a timer would make a bonus that is already held end sooner."""
        return self.scheduler().would_shorten(timer)

    def timed(self, timer: Timer) -> Self:
        """Start a timer, replacing any timer on the same bonus."""
        rest = self.untimed(timer.character, timer.label)
        return replace(rest, timers=(*rest.timers, timer))

    def untimed(self, character: str, label: str) -> Self:
        stopped = self.timer(character, label)
        return replace(self, timers=tuple(timer for timer in self.timers if timer != stopped))

    def _counts(self, timer: Timer) -> int:
        """Return how often the moment at which a timer counts has passed in this fight."""
        return max(0, self.round - 1) + self._has_passed(timer.turn, timer.at)

    def _has_passed(self, turn: str | None, at: Edge) -> bool:
        return turn in self.acted and turn in self.ids and (turn, at) != (self.turn, "end")
