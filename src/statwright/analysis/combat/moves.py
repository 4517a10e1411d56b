"""What an action's changes do to a fighter, worked out once for each state that they meet."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from statwright.analysis.combat.stakes import limit_codes
from statwright.analysis.combat.states import Rules, State, States, hashable, own_bonuses
from statwright.arithmetic import Number, settled
from statwright.engine.actions.attempt import Attempt, Run, no_dice
from statwright.engine.character import Character
from statwright.engine.checks.problems import refuse_new_violations
from statwright.engine.edit.buffer import EditBuffer
from statwright.engine.edit.writes import make_writes, writes_of
from statwright.engine.sheet.sheet import Sheet
from statwright.engine.sheet.trace import Step
from statwright.errors import PastLimit, Refusal
from statwright.rulebook.dependencies import field_id
from statwright.rulebook.model import NamesTerm
from statwright.rulebook.places import Slot
from statwright.words import fold


class SlotChange(NamedTuple):
    slot: Slot
    operator: str
    # How long a condition that the change gives lasts.
    rounds: Number | None
    given: Any


Edits = tuple[SlotChange, ...]
# The values of an attack that its deferred changes read, in the order of their terms.
Values = tuple[Any, ...]


class Moves(dict[State, State]):
    """A mapping from each state to the state after some changes, which is filled as it is read."""

    def __init__(self) -> None:
        # By state, the rounds of each condition that is given for a time, and 0 for one that ends.
        self.timed: dict[State, list[tuple[str, int]]] = {}
        # Why the rules refuse an actor's own changes in a state, which then stays as it is.
        self.refused: dict[State, str] = {}

    def is_refused(self, state: State) -> bool:
        return self[state] is state and state in self.refused


class MovesCache:
    """One `Moves` for each set of changes, whichever attack makes them."""

    def __init__(self, states: States, *, counts_rounds: bool) -> None:
        self.states, self._counts_rounds = states, counts_rounds
        self._fixed: dict[tuple[Rules, Edits, bool], Moves] = {}
        self._deferred: dict[tuple[Rules, Edits, Values], Moves] = {}

    def fixed(self, rules: Rules, edits: Edits, *, is_own: bool = False) -> Moves | None:
        """Return the moves of some edits, or None if there are none."""
        key = rules, edits, is_own
        if edits and key not in self._fixed:
            if not self._counts_rounds and (timed := [e.given for e in edits if e.rounds]):
                raise Refusal(
                    f"An exact duel cannot count the rounds of {timed[0]}. "
                    "Use fight, which counts them and estimates the odds."
                )
            self._fixed[key] = _FixedMoves(self.states, rules, edits, is_own=is_own)
        return self._fixed.get(key)

    def of_target(self, rules: Rules, edits: Edits, values: Values) -> Moves | None:
        """Return the moves of some edits to a target, and of the attack's deferred changes."""
        if not values:
            return self.fixed(rules, edits)
        key = rules, edits, values
        if key not in self._deferred:
            self._deferred[key] = _DeferredMoves(self, *key)
        return self._deferred[key]


class _DeferredMoves(Moves):
    def __init__(self, cache: MovesCache, rules: Rules, edits: Edits, values: Values) -> None:
        super().__init__()
        self._cache, self._rules, self._edits = cache, rules, edits
        pairs = zip(rules.deferred.terms, values, strict=True)
        self._steps = {term: Step.of(term, None, value) for term, value in pairs}

    def __missing__(self, state: State) -> State:
        rules, states = self._rules, self._cache.states
        sheet, recorder = state.sheet_under(rules), Recorder(states.stakes.ids)
        run = Run(Attempt(rules.attack, sheet, sheet, {}), no_dice)
        run.steps, frame = self._steps, run.frame()
        make_writes(recorder, [w for c in rules.deferred.changes for w in writes_of(c, frame)])
        states.note_bases([step for step in frame.parts if step.term not in self._steps])
        states.meter.spend(run.meter.spent)
        moves = self._cache.fixed(rules, (*self._edits, *effective(recorder.edits)))
        after = self[state] = state if moves is None else moves[state]
        if moves is not None and moves.timed:
            self.timed[state] = moves.timed[state]
        return after


class _FixedMoves(Moves):
    def __init__(self, states: States, rules: Rules, edits: Edits, *, is_own: bool) -> None:
        super().__init__()
        self._states, self._rules, self._edits, self._is_own = states, rules, edits, is_own
        terms = [edit.slot.term for edit in edits]
        self._needs_checks = any(t.rows or t.names_of or limit_codes([t]) for t in terms)
        self._timed = [
            (fold(edit.given), int(edit.rounds or 0))
            for edit in edits
            if edit.slot.term is rules.book.conditions.names
            and (edit.rounds or edit.operator == "-=")
        ]

    def __missing__(self, state: State) -> State:
        before, own = state.sheet_under(self._rules), state.fighter.rules
        self._states.meter.spend(2_000 if self._rules.may_refuse_changes else 30)
        try:
            character = self._edited(before)
        except PastLimit:
            raise
        except Refusal as refusal:
            if self._is_own:
                self.refused[state], self[state] = str(refusal), state
                return state
            raise Refusal("It can come to an attack that the rules refuse. ", refusal) from None
        if self._timed:
            self.timed[state] = self._timed
        is_same = own_bonuses(character) == own_bonuses(before.character)
        if own is not self._rules:
            character = character.under(own.book, own.options)
        after = self[state] = self._states.of(character, state.fighter if is_same else None)
        return after

    def _edited(self, before: Sheet) -> Character:
        buffer = EditBuffer(before.character)
        for slot, operator, rounds, given in self._edits:
            if isinstance(slot.term, NamesTerm):
                buffer.hold(slot, operator, given, rounds)
                continue
            old = None if buffer.written else before.value(slot.term, slot.row, True)
            if operator != "=" and isinstance(old, int) and not slot.term.rows:
                # The buffer would work out a whole new sheet to learn what `before` knows.
                operator, given = "=", old + given if operator == "+=" else old - given
            buffer.change(slot, operator, given)
        if self._needs_checks:
            buffer.refuse_mistakes()
        if self._rules.may_refuse_changes:
            refuse_new_violations(before, buffer.character())
        return buffer.character()


class Recorder(EditBuffer):
    """A buffer that records an action's changes, so that they can be applied to any state."""

    def __init__(self, stakes: list[str]) -> None:
        self._stakes = stakes
        self.edits: list[SlotChange] = []

    def change(self, slot: Slot, operator: str, given: Any) -> None:
        if field_id(slot.term) in self._stakes:
            self.edits.append(SlotChange(slot, operator, None, hashable(given)))

    def hold(self, slot: Slot, operator: str, name: str, rounds: Number | None) -> None:
        if field_id(slot.term) in self._stakes:
            self.edits.append(SlotChange(slot, operator, settled(rounds), name))


def effective(edits: Iterable[SlotChange]) -> Edits:
    """Return the edits other than those that add or take away nothing."""
    return tuple(edit for edit in edits if edit.operator == "=" or edit.given != 0)
