"""Doing an action: its dice are rolled, and its changes are made together or not at all."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import NamedTuple

from statwright.dice.expression import Dice
from statwright.dice.rolling import NamedRoll
from statwright.dice.sources import RememberedFaces, Source
from statwright.engine.actions.attempt import Attempt, Run, prepare
from statwright.engine.character import Character
from statwright.engine.checks.problems import refuse_new_violations
from statwright.engine.creation import steps as creation_steps
from statwright.engine.edit.assignments import Given
from statwright.engine.edit.buffer import EditBuffer
from statwright.engine.edit.writes import Write, make_writes, writes_of
from statwright.engine.sheet import trace
from statwright.engine.sheet.sheet import Sheet
from statwright.engine.sheet.trace import Step
from statwright.errors import Refusal
from statwright.rulebook.compile.actions import is_for_each_target
from statwright.rulebook.model import Action, InputTerm, Term, Value
from statwright.rulebook.places import Slot
from statwright.words import fold_id

# By roll, and then by kind of die, the faces that were shown. It can be stored as JSON.
RolledFaces = Mapping[str, Mapping[str, Sequence[int]]]


class Changed(NamedTuple):
    # 0 is the actor, and 1 its first target.
    who: int
    character: str
    slot: Slot
    old: Value
    new: Value


class Timed(NamedTuple):
    """A condition that was given for some rounds. Only a fight can count them."""

    who: int
    label: str
    rounds: int


class Resolution(NamedTuple):
    """The result of an action against one target, or with none."""

    run: Run
    steps: list[Step]

    @property
    def target(self) -> Character | None:
        return self.run.target.character if self.run.target else None

    @property
    def values(self) -> dict[str, Value]:
        """The rolls and values that were needed."""
        found = self.run.steps.items()
        return {
            t.id: step.value
            for t, step in found
            if not isinstance(t, InputTerm) and t.id != "outcome"
        }

    @property
    def outcome(self) -> str | None:
        term = self.run.attempt.action.results.get("outcome")
        return str(self.run.step(term).value) if term else None


@dataclass(frozen=True)
class Result:
    action: Action
    resolutions: list[Resolution]
    changes: list[Changed]
    actor: Character
    targets: list[Character]
    notes: tuple[str, ...]
    timed: Sequence[Timed] = ()
    faces: RolledFaces = field(default_factory=dict)

    @property
    def outcome(self) -> str | None:
        outcomes = [each.outcome for each in self.resolutions if each.outcome]
        return ",".join(outcomes) or None

    @property
    def values(self) -> dict[str, Value]:
        """Where targets differ, the first that needed a value gives it."""
        return {id: value for each in self.resolutions[::-1] for id, value in each.values.items()}

    @cached_property
    def steps(self) -> list[Step]:
        shown = (step for each in self.resolutions for step in each.steps)
        return [Step.of_action(self.action), *shown]

    @property
    def bases(self) -> list[str]:
        return trace.bases(self.steps)


class Roller:
    """Makes each of an action's rolls once, or once per target if the roll asks for that.

    A roll shows its `earlier` faces again, and only further dice come from the source.
    """

    def __init__(self, source: Source, earlier: RolledFaces | None = None) -> None:
        self._source, self._earlier = source, earlier or {}
        self._made: dict[str, tuple[NamedRoll, RememberedFaces]] = {}

    def draw(self, term: Term, dice: Dice, target: int = 0) -> NamedRoll:
        key = f"{term.id} {target}" if is_for_each_target(term) else term.id
        if key not in self._made:
            source = RememberedFaces(self._earlier.get(key, {}), self._source)
            self._made[key] = NamedRoll(dice, source), source
        return self._made[key][0]

    @property
    def faces(self) -> RolledFaces:
        return {**self._earlier, **{key: dict(s.faces) for key, (_, s) in self._made.items()}}


def do(
    actor: Character,
    name: str,
    given: Given = (),
    targets: Sequence[Character] = (),
    source: Source | None = None,
    actor_at: int | None = None,
    earlier: RolledFaces | None = None,
) -> Result:
    """Roll an action. `actor_at` is the actor's place among the targets, if it is one of them.

    To amend a roll, give the `faces` of its result as `earlier`.
    """
    source = source or Source()
    attempts = prepare(actor, name, given, targets)
    if attempts[0].action.is_step:
        return _take_step(attempts[0], source)
    roller, buffer = Roller(source, earlier), EditBuffer(actor)
    resolutions, changes, changed_targets, timed = [], [], [], []
    for index, attempt in enumerate(attempts):
        other = EditBuffer(attempt.target.character) if attempt.target else None
        other = buffer if index == actor_at else other
        run = Run(attempt, partial(roller.draw, target=index))
        resolutions.append(resolve(run, None if index else buffer, other))
        if attempt.target and other and other is not buffer:
            changes += _checked_changes(index + 1, attempt.target, other)
            timed += [Timed(index + 1, *each) for each in other.rounds.items()]
            own = targets[index]
            changed_targets.append(other.character().under(own.book, own.options))
    changes = _checked_changes(0, attempts[0].actor, buffer) + changes
    if actor_at is not None:
        changed_targets.insert(actor_at, buffer.character())
    notes = (*dict.fromkeys(note for each in attempts for note in each.notes), *source.notes())
    timed = [Timed(0, *each) for each in buffer.rounds.items()] + timed
    action, after = attempts[0].action, buffer.character()
    return Result(action, resolutions, changes, after, changed_targets, notes, timed, roller.faces)


def _take_step(attempt: Attempt, source: Source) -> Result:
    """Take a step of creation. No rule refuses its changes, since its dice stand."""
    before = attempt.actor
    step = before.book.steps[fold_id(attempt.action.id)]
    taken = creation_steps.take(before.character, step, source, attempt.inputs)
    after = Sheet(creation_steps.take_diceless(taken.character))
    changes = []
    for slot in dict.fromkeys(taken.written):
        old, new = (_held(sheet, slot) for sheet in (before, after))
        changes += [Changed(0, before.character.name, slot, old, new)] if old != new else []
    resolutions = [Resolution(*each) for each in taken.runs]
    notes = (*attempt.notes, *source.notes())
    return Result(attempt.action, resolutions, changes, after.character, [], notes)


def resolve(run: Run, actor: EditBuffer | None, target: EditBuffer | None) -> Resolution:
    """Run an action and write its changes to the buffers. Formulas read the sheets as they were."""
    action = run.attempt.action
    shown = [*run.headline(), *map(run.step, action.reported)]
    frame = run.frame()
    writes: dict[EditBuffer, list[Write]] = {}
    for change in action.changes:
        if buffer := target if change.reference.of_target else actor:
            writes.setdefault(buffer, []).extend(writes_of(change, frame))
    for buffer, own in writes.items():
        make_writes(buffer, own)
    return Resolution(run, [*shown, *frame.parts])


def actor_among(actor: object, targets: Sequence[object]) -> int | None:
    """Return the actor's index among the targets, which may be given as any kind of id."""
    if any(target in targets[:index] for index, target in enumerate(targets)):
        raise Refusal("A target is in this action twice. Give each one once.")
    return targets.index(actor) if actor in targets else None


def _held(sheet: Sheet, slot: Slot) -> Value:
    """Return a slot's value without bonuses. A row that the sheet lacks has none, not a default."""
    term, row, _ = slot
    is_missing = term.rows and not sheet.character.find_row(term.rows, row or "")
    return None if is_missing else sheet.value(term, row, permanent=True)


def _checked_changes(who: int, before: Sheet, buffer: EditBuffer) -> list[Changed]:
    if not buffer.written:
        return []
    buffer.refuse_mistakes()
    refuse_new_violations(before, buffer.character())
    olds = {slot: _held(before, slot) for slot in buffer.written}
    name = before.character.name
    return [
        Changed(who, name, s, olds[s], new) for s, new in buffer.written.items() if new != olds[s]
    ]
