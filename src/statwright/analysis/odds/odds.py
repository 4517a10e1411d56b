"""The exact odds of an action's outcomes, or of its total."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from statwright import limits
from statwright.analysis.odds.paths import Paths, Results, Tree
from statwright.arithmetic import Number, parse_range
from statwright.engine.actions.attempt import Attempt, Run, prepare
from statwright.engine.character import Character
from statwright.engine.edit.assignments import Assignment, Given, assignments
from statwright.engine.sheet.trace import Step, note_bases
from statwright.errors import PastLimit, Refusal
from statwright.messages import Fix, Message, Part
from statwright.meter import Meter
from statwright.rulebook.compile.actions import is_for_each_target
from statwright.rulebook.dependencies import terms_read
from statwright.rulebook.model import Action, Basis, FieldTerm, TypedTerm, ValueTerm
from statwright.words import fold_id, quote

# The keys are outcomes, or totals if the action has no outcomes.
Chances = dict[Any, Fraction]
# A step of a formula takes far longer than one of the arithmetic on weights.
_WORK_IN_A_STEP = 30


@dataclass(frozen=True)
class Odds:
    action: Action
    odds: Chances
    targets: list[Chances]
    # The label of a rule with each basis that was used.
    used: dict[Basis, str]
    notes: tuple[str, ...]

    @property
    def bases(self) -> list[str]:
        return sorted({basis.kind for basis in self.used})


def odds(
    actor: Character,
    name: str,
    given: Given = (),
    targets: Sequence[Character] = (),
    meter: Meter | None = None,
) -> Odds:
    attempts = prepare(actor, name, given, targets)
    action = attempts[0].action
    if not action.has_odds:
        raise Refusal(action.subject, " has no outcome and no total, so it has no odds.", Fix.DO)
    meter = meter or Meter(limits.ODDS_STEPS)
    paths, used = Paths(meter), {action.basis: action.label}
    notes = [note for attempt in attempts for note in attempt.notes]
    try:
        trees = [_tree(paths, attempt, used) for attempt in attempts]
        own = [_in_order(action, paths.chances([tree])) for tree in trees]
        meter.spend(int(paths.rolls.work.spent) // _WORK_IN_A_STEP)
    except PastLimit:
        raise _too_much(attempts) from None
    joint = own[0] if len(trees) == 1 else _together(paths, action, trees, own)
    if not joint:
        notes.append(
            f"The results for {len(trees)} targets combine in too many ways to list. "
            "Each target's own odds are exact."
        )
    return Odds(action, joint, own if targets else [], used, tuple(dict.fromkeys(notes)))


def _together(paths: Paths, action: Action, trees: list[Tree], own: list[Chances]) -> Chances:
    """Return the chance of each list of the targets' results, or nothing if there are too many."""
    roll_separately = any(map(is_for_each_target, action.results.values()))
    if roll_separately and math.prod(map(len, own)) > limits.ODDS_PATHS:
        return {}
    try:
        return _in_order(action, paths.chances(trees))
    except PastLimit:
        return {}


def _too_much(attempts: list[Attempt]) -> PastLimit:
    """Return a refusal that suggests changes to the inputs or targets, not to the rules."""
    action = attempts[0].action
    fixes: list[Part] = ["fewer targets"] if len(attempts) > 1 else []
    rolls = action.rolls
    read = terms_read(code for roll in rolls for code in roll.codes())
    typed = [t for t in read if isinstance(t, TypedTerm) and t.type.kind in ("number", "dice")]
    for term in sorted(typed, key=lambda term: term.id)[:3]:
        fixes.append(Message("less in ", term.subject()))
    advice = Message("Ask with ", Message.joined(", or ", fixes), ". ") if fixes else ""
    return PastLimit(
        f"The exact odds of {action.label} are past the limit of {limits.ODDS_STEPS:,} steps "
        f"or {limits.ODDS_PATHS:,} results. ",
        advice,
        "It can still be rolled.",
    )


def vary(
    actor: Character, name: str, given: Given, targets: Sequence[Character], varied: str
) -> tuple[str, dict[int, Odds]]:
    """Return the input that `INPUT=LOW..HIGH` names, and the odds at each of its values."""
    id, equals, span = varied.partition("=")
    if not equals:
        raise Refusal(f"{quote(varied)} is not INPUT=LOW..HIGH. Write it as difficulty=-5..5.")
    values = parse_range(span, id)
    if values.stop - values.start > limits.VARY_ROWS:
        raise PastLimit(f"{quote(span)} is past the limit of {limits.VARY_ROWS} rows. Narrow it.")
    fixed = [each for each in assignments(given) if fold_id(each.id) != fold_id(id)]
    meter = Meter(limits.VARY_STEPS)
    rows = {}
    for value in values:
        rows[value] = odds(actor, name, [*fixed, Assignment(id, "=", value)], targets, meter)
        if meter.spent * len(values) > 2 * meter.limit * len(rows):
            # At this rate the limit will be passed, so do not keep anyone waiting for it.
            meter.spend(meter.limit)
    return fold_id(id), rows


def mean(chances: Mapping[Number, Fraction]) -> Number:
    return sum(total * chance for total, chance in chances.items())


def _tree(paths: Paths, attempt: Attempt, used: dict[Basis, str]) -> Tree:
    """Return the attempt's paths to its outcome or total, and note the bases on them in `used`."""
    on_sheet: dict[int, Step] = {}

    def result(run: Run) -> Results:
        value = run.headline()[-1].value
        for step in run.steps.values():
            used.setdefault(step.basis, step.rule_label)
            for part in step.parts:
                if isinstance(part.term, FieldTerm | ValueTerm) and not part.term.parameters:
                    on_sheet[id(part)] = part
                elif part.term not in run.steps:
                    note_bases(used, [part])
        return (value,)

    tree = paths.explore(attempt, result)
    note_bases(used, on_sheet.values())
    return tree


def _in_order(action: Action, chances: dict[Results, Fraction]) -> Chances:
    """Sort outcomes in the rulebook's order, and totals from the lowest."""
    rank = {outcome: index for index, outcome in enumerate(action.outcomes)}
    ordered = sorted(chances, key=lambda results: [rank.get(each, each) for each in results])
    return {(key[0] if len(key) == 1 else ",".join(map(str, key))): chances[key] for key in ordered}
