"""All the heroes that a draft can become, and the odds of a formula among them."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any

from statwright import limits
from statwright.analysis.odds.joined_paths import Merger, MergingRun, MergingSheet
from statwright.analysis.odds.paths import Path, Paths
from statwright.arithmetic import tidy
from statwright.dice.odds.joint import Joint, Quantity
from statwright.dice.odds.sums import SummingRolls
from statwright.dice.sources import Source
from statwright.engine.actions.action import Roller
from statwright.engine.actions.attempt import Attempt, check_given, read_inputs
from statwright.engine.character import Character
from statwright.engine.creation import creation
from statwright.engine.creation import steps as creation_steps
from statwright.engine.creation.progress import blank_picks, is_left
from statwright.engine.edit.assignments import Given, assignments
from statwright.engine.edit.buffer import EditBuffer
from statwright.engine.edit.writes import change_codes
from statwright.engine.sheet.trace import note_bases
from statwright.errors import PastLimit
from statwright.formula.code import NUMBER, Code
from statwright.messages import Subject
from statwright.meter import Meter, Progress
from statwright.rulebook.dependencies import Graph, field_id
from statwright.rulebook.model import Action, Basis, CreationStep, Term, Value
from statwright.rulebook.places import Slot
from statwright.words import fold_id

# The keys are numbers, words, or True and False.
ValueChances = dict[Any, Fraction]


class Heroes:
    """The heroes made by the steps of creation that a formula depends on. No rule is checked."""

    def __init__(
        self,
        draft: Character,
        typed: Collection[Slot],
        code: Code,
        inputs: Mapping[CreationStep, Given] = {},
    ) -> None:
        self.draft, self.typed, self.code = draft, typed, code
        # The label of a rule with each basis that was used.
        self.used: dict[Basis, str] = {}
        self.steps, self.read = _steps_behind(draft, code)
        started = creation_steps.start(draft, typed)
        self._inputs: dict[Action, dict[Term, Value]] = {}
        for step in draft.book.steps.values():
            if step.actions[0] in self.steps and is_left(started, step):
                _check_decided(started, step, given := inputs.get(step, ()))
                if step.is_by_hand:
                    self._inputs[step.actions[0]] = read_inputs(draft, step.actions[0], given)

    @property
    def has_dice(self) -> bool:
        return any(step.rolls for step in self.steps)

    def exactly(self, most_steps: int, most_work: int) -> ValueChances | None:
        """Return the exact odds, or None if they are past a limit."""
        meter = Meter(most_steps, error=_TooMuchWork)
        work = Meter(most_work, error=_TooMuchWork, at_once=limits.ROLLED_TABLE_WORK)
        paths = Paths(meter, _Rolls(work))
        path = Path(paths.rolls, meter)
        try:
            tree = path.tree(lambda: (path.unwrapped(self._value(path, None)),))
        except _TooMuchWork:
            return None
        try:
            return self._in_order({key: chance for (key,), chance in paths.chances([tree]).items()})
        except (_TooMuchWork, PastLimit):
            return None

    def sampled(self, runs: int, source: Source, progress: Progress | None) -> ValueChances:
        """Return the share of `runs` random heroes that has each value."""
        total = Meter(
            limits.ROLLED_SAMPLE_STEPS, "The sample needs", "Ask for fewer runs.", progress
        )
        counts: Counter[Any] = Counter()
        for run in range(runs):
            total.report(run / runs)
            meter = Meter(limits.STEPS)
            counts[self._value(Path(Paths(meter).rolls, meter), source)] += 1
            total.foresee(meter.spent * (runs - run) / 2)
            total.spend(meter.spent)
        return self._in_order({value: Fraction(count, runs) for value, count in counts.items()})

    def _value(self, path: Path, source: Source | None) -> Any:
        """Make a hero as `creation.new` does, with dice from `source` or else uncertain ones."""
        merger, hero = Merger(path, self.used), self.draft
        for step in self.steps:
            attempt = Attempt(step, MergingSheet(hero, merger), None, self._inputs.get(step, {}))
            draw = Roller(source).draw if source else partial(path.draw, attempt)
            run = MergingRun(attempt, draw, merger)
            hero = replace(hero, **merger.merged(partial(self._stored_after, run)))
        sheet = MergingSheet(creation.fill_plainly(hero), merger)
        buffer = EditBuffer(sheet.character)
        read = (term for term in sheet.book.terms if field_id(term) in self.read)
        creation.write_down(sheet, read, buffer)
        frame = MergingSheet(replace(buffer.character(), draft=False), merger).frame()
        value = merger.merged(partial(frame.run, self.code))
        note_bases(self.used, frame.parts)
        return value

    def _stored_after(self, run: MergingRun) -> dict[str, Any]:
        buffer = EditBuffer(run.attempt.actor.character)
        typed = () if run.attempt.action in self._inputs else self.typed
        note_bases(self.used, creation_steps.take_step(run, typed, buffer))
        return {"fields": buffer.character().fields, "options": buffer.character().options}

    def _in_order(self, chances: Mapping[Any, Fraction]) -> ValueChances:
        if self.code.type.kind == "flag":
            return {truth: chances.get(truth, Fraction(0)) for truth in (True, False)}
        if self.code.type == NUMBER:
            return {tidy(value): chances[value] for value in sorted(chances)}
        words = [word for word in self.code.type.words or () if word in chances]
        return {word: chances[word] for word in [*words, *sorted(chances)]}


def _check_decided(draft: Character, step: CreationStep, given: Given) -> None:
    """Refuse to go on without a pick or an input, since no die decides those."""
    keys = {fold_id(each.id) for each in assignments(given)}
    needed = [term.subject() for term in blank_picks(draft, step, finishing=True)]
    needed += [
        Subject(f"{step.id}.{key}", term.label)
        for key, term in step.inputs.items()
        if term.is_needed and key not in keys
    ]
    check_given(step.actions[0], needed)


def _steps_behind(draft: Character, code: Code) -> tuple[list[Action], set[str]]:
    """Return the steps of creation that affect a formula, and the ids of the fields they read."""
    book = draft.book
    given = {id for id, _ in book.given_by_rules}
    entries = [entry for id in given for entry in book.entries(id)]
    granted = [*draft.granted, *((book.lists[e.list], g) for e in entries for g in e.grants)]
    graph = Graph(granted)
    steps, codes, read = [], [code], graph.fields_read([code])
    for step in reversed(book.creation):
        if any(field_id(term) in read for each in step.changes for term in each.reference.terms()):
            own = [code for change in step.changes for code in change_codes(change)]
            own += [rule.when for rule in step.refusals]
            read |= graph.fields_read(own)
            codes += own
            steps.append(step)
    # Dice are stored as text, which may name any number on the sheet.
    if any(term.type.kind == "dice" for term in graph.terms_read(codes)):
        return book.creation, set(map(field_id, book.terms))
    return steps[::-1], read


class _TooMuchWork(Exception):
    """The exact odds are past a limit. It is not a `Refusal`, so no formula catches it."""


class _Rolls(SummingRolls):
    """Rolls that also give up on exact odds when one roll alone is past its limit."""

    def joint_weights(self, wanted: tuple[Quantity, ...], given: Mapping[Quantity, Any]) -> Joint:
        try:
            return super().joint_weights(wanted, given)
        except PastLimit:
            raise _TooMuchWork from None
