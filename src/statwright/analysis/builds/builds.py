"""Counting the legal builds of a point buy, and finding the best of them."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, permutations

from statwright import limits
from statwright.analysis.builds import goals
from statwright.analysis.builds.goals import Goal, OutcomeGoal
from statwright.arithmetic import Number
from statwright.dice.sources import Source
from statwright.engine.character import Character
from statwright.engine.checks.problems import errors
from statwright.engine.checks.scores import nearest_allowed
from statwright.engine.creation import creation
from statwright.engine.creation.progress import assigned, progress_of, steps_left
from statwright.engine.edit.assignments import Given, assignments
from statwright.engine.sheet.sheet import Sheet
from statwright.engine.solver.build_set import BuildSet, Scores
from statwright.engine.solver.legality import Check
from statwright.engine.solver.solver import Solver, search_effort
from statwright.errors import PastLimit, Refusal
from statwright.formula.code import Code
from statwright.messages import Advice, Fix, Message
from statwright.meter import Meter, Progress
from statwright.rulebook.dependencies import field_id, terms_read
from statwright.rulebook.model import CreationStep, Rulebook, Term
from statwright.words import listed, quote

__all__ = ["Build", "Builds", "OutcomeGoal", "best_finish", "builds"]

_STEPS_AN_ORDER = 50


@dataclass(frozen=True)
class Build:
    score: Number
    # The score of each attribute that a player chooses.
    values: dict[str, int]


@dataclass(frozen=True)
class Builds:
    count: int
    # Empty if there is no goal to rank by.
    best: list[Build]
    # Shown in place of the usual count: why there are none, or what was counted.
    notes: tuple[str, ...] = ()


def builds(
    book: Rulebook,
    given: Given = (),
    *,
    require: Iterable[str] = (),
    maximize: str | None = None,
    chance: OutcomeGoal | None = None,
    top: int = 5,
    progress: Progress | None = None,
) -> Builds:
    """Count and rank the legal builds that spend every point and have the `given` values."""
    points = _points(book)
    texts = [require] if isinstance(require, str) else list(require)
    if len(texts) > limits.REQUIREMENTS:
        raise PastLimit(
            f"That is past the limit of {limits.REQUIREMENTS} requirements. Give fewer."
        )
    if not 0 <= top <= limits.BUILDS_LISTED:
        raise Refusal(f"top cannot be {quote(top)}. Ask for 0 to {limits.BUILDS_LISTED:,} builds.")
    draft, free = _draft(book, given)
    meter = search_effort(progress=progress)
    meter.report(0)
    solver = _solver(draft, free, points)
    goal = _goal(solver, maximize, chance)
    requirements = [goals.requirement(solver.analyzer, text) for text in texts]
    placing = _placing_step(draft) if solver.points and not solver.points.reads else None
    asked = [*requirements, *filter(None, [goal])]
    _check_nothing_is_left_to_dice(draft, free, points, asked, steps_left(draft) if placing else [])
    required = [check for each in requirements for check in each.checks]
    if broken := [p for p in solver.errors({}, fixable=False) if not (placing and p.is_reminder)]:
        return Builds(0, [], ("No build is legal with the values given.", *map(str, broken)))
    if placing:
        return _placed(solver, placing, _placements(solver, placing, required, meter), goal, top)
    found = solver.solve("all", meter, required=required, goal=goal.checks if goal else ())
    best = []
    for scores in islice(_best_first(found, book), top) if goal else ():
        sheet = solver.sheet.with_fields(scores)
        best.append(_build(sheet, goal))
        meter.spend(sheet.meter.spent)
    meter.report(1)
    meets = f"meets {listed(map(quote, texts), 'and')}" if texts else "spends all the points"
    return Builds(found.count(), best, () if found else (f"No build {meets}.",))


def _build(sheet: Sheet, goal: Goal | None) -> Build:
    values = {id: sheet.character.fields[id] for id in creation.free_attributes(sheet.book)}
    return Build(goal.score(sheet) if goal else 0, values)


def _placing_step(draft: Character) -> CreationStep | None:
    """Return the step that has given the draft a set of scores to place, with no dice."""
    for step in draft.book.steps.values():
        is_rolled = any(action.rolls for action in step.actions)
        if step.spec.assign == "any_order" and assigned(draft, step) and not is_rolled:
            return step
    return None


def _placements(
    solver: Solver, step: CreationStep, required: Sequence[Check], meter: Meter
) -> Iterator[Sheet]:
    """Yield a sheet for each legal way to place the step's scores on the free attributes."""
    draft, seen = solver.sheet.character, set()
    now, offered = assigned(draft, step), progress_of(draft, step).scores
    fixed = {id: score for id, score in now.items() if id not in solver.starts}
    for order in permutations(offered[id] for id in now):
        meter.spend(_STEPS_AN_ORDER)
        placed = dict(zip(now, order, strict=True))
        if order in seen or not fixed.items() <= placed.items():
            continue
        seen.add(order)
        # Keep what later steps have added to each attribute.
        sheet = solver.sheet.with_fields(
            {id: score + draft.fields[id] - now[id] for id, score in placed.items()}
        )
        if all(check.judge(sheet) is not None for check in (*solver.checks, *required)):
            yield sheet
        meter.spend(sheet.meter.spent)


def _placed(
    solver: Solver, step: CreationStep, sheets: Iterable[Sheet], goal: Goal | None, top: int
) -> Builds:
    """Return the ways to place a set of scores, where the points buy other things."""
    found = [_build(sheet, goal) for sheet in sheets]
    notes = [f"Points buy no scores here. Legal ways to place “{step.label}”: {len(found):,}."]
    if left := [f"“{each.label}”" for each in steps_left(solver.sheet.character)]:
        notes.append(f"The numbers are from before {listed(left, 'and')}.")
    best = sorted(found, key=lambda build: -build.score)[:top] if goal else []
    return Builds(len(found), best, tuple(notes))


def best_finish(
    character: Character, *, maximize: str | None = None, chance: OutcomeGoal | None = None
) -> Character:
    """Return the draft with as many points spent as possible, and no score lowered.

    A score that was rolled, or put below the start, rises only if no legal build keeps it. Points
    that do not help the goal are spread evenly, as all are if there is no goal.
    """
    book, sheet = character.book, Sheet(character)
    points = _points(book)
    if character.npc or not character.draft:
        raise Refusal(f"{character.title} has no points to spend. Only a player's draft has.")
    free = creation.free_attributes(book)
    now = {id: sheet.value(book.attributes[id].term, permanent=True) for id in free}
    solver = _solver(sheet.with_fields(now).character, free, points)
    goal = _goal(solver, maximize, chance)
    broken = {error.id for error in errors(sheet.with_fields(now))}
    rising, kept = {}, {}
    for id, score in now.items():
        # A score may stay outside its range if only a warning or the GM's waiver covers it.
        stays = [score] * broken.isdisjoint(check.problem for check in solver.own_checks(id))
        rising[id] = [*stays, *(each for each in solver.ranges[id] if each > score)]
        start = nearest_allowed(sheet, id, book.start, creating=True)
        if stays and (score < start or character.creation.get(id, {}).get("rolled")):
            kept[id] = stays
    meter = search_effort()
    for ranges in [rising | kept] * bool(kept) + [rising]:
        found = solver.solve("most", meter, ranges, goal=goal.checks if goal else ())
        for scores in _best_first(found, book):
            finished = solver.sheet.with_fields(scores)
            if goal:
                # This refuses a goal that no build can work out.
                goal.score(finished)
            return finished.character
    raise Refusal("No legal build keeps every score of this draft. Lower the highest ones first.")


def _best_first(found: BuildSet, book: Rulebook) -> Iterator[Scores]:
    """Yield the builds from best to worst. In a tie, the most even scores come first."""
    return found.ranked(lambda id, score: (score - book.average) ** 2)


def _points(book: Rulebook) -> Term:
    points = book.role(book.roles.points_left)
    if not points:
        raise Refusal(
            f"{book.name} has no point budget, so it has no builds to search. "
            "A house rule can add one, and name it under [roles] as points_left."
        )
    return points


def _draft(book: Rulebook, given: Given) -> tuple[Character, list[str]]:
    """Return a new hero with the given values, and the attributes that were not given."""
    given = assignments(given)
    draft = creation.new(book, given, draft=True, source=Source(0)).character
    typed, _ = creation.begin(book, given)
    return draft, [id for id in creation.free_attributes(book) if id not in typed.fields]


def _solver(draft: Character, free: list[str], points: Term) -> Solver:
    solver = Solver(Sheet(draft), free)
    if not solver.points:
        raise Refusal(
            "There is no point budget with these values and options: ",
            points.subject(),
            " is blank.",
        )
    return solver


def _goal(solver: Solver, maximize: str | None, chance: OutcomeGoal | None) -> Goal | None:
    if maximize is not None and chance:
        raise Refusal("There are two goals, a formula and a chance. Give one.")
    if chance:
        return goals.best_chance(solver.analyzer, chance)
    return None if maximize is None else goals.most_of(solver.analyzer, maximize)


def _check_nothing_is_left_to_dice(
    draft: Character,
    free: Collection[str],
    points: Term,
    asked: Sequence[Goal],
    left_out: Sequence[CreationStep],
) -> None:
    """Refuse a count that depends on a creation roll, or on a value set from the first scores."""
    book = draft.book
    codes: list[Code] = [*points.codes(), *(code for goal in asked for code in goal.codes)]
    for rule in book.rules:
        if rule.level == "error" and any(term.id in free for term in terms_read([rule.when])):
            codes.append(rule.when)
    read = {term.id: term for term in terms_read(codes)}
    for id, origin in draft.creation.items():
        if origin.get("rolled") and id in read:
            rolled = read[id].subject()
            advice = Advice(Fix.GIVE, (rolled,))
            raise Refusal("The builds depend on ", rolled, f", which {book.name} rolls.", advice)
    for term, sources in creation.worked_out_from(book, free).items():
        if term.id in read and not any(field_id(term) in step.changed for step in left_out):
            subjects = tuple(book.attributes[id].term.subject() for id in sources)
            raise Refusal(
                *("The builds depend on ", term.subject(), ", which creation works out from "),
                *(Message.joined(", ", subjects), ".", Advice(Fix.GIVE, subjects)),
            )
