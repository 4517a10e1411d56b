"""The one function behind an action. Rolling, real dice and exact odds differ only in `draw`."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from statwright import limits
from statwright.dice.expression import Dice
from statwright.dice.rolling import NamedRoll
from statwright.engine.character import Character
from statwright.engine.checks.dice_notes import dice_notes
from statwright.engine.checks.picks import with_offers
from statwright.engine.checks.problems import BrokenRules, Problem, breach, errors
from statwright.engine.checks.ranges import out_of_range
from statwright.engine.creation.progress import check_ready
from statwright.engine.edit.assignments import Given, assignments
from statwright.engine.sheet.frame import Frame
from statwright.engine.sheet.sheet import Sheet
from statwright.engine.sheet.slots import how_to_add
from statwright.engine.sheet.trace import Step
from statwright.errors import PastLimit, Refusal
from statwright.messages import Advice, Fix, Message, Subject
from statwright.meter import Meter
from statwright.rulebook.model import Action, CreationStep, RollTerm, Rows, Rulebook, Term, Value
from statwright.rulebook.places import Slot
from statwright.rulebook.typed_values import find_attribute, read_text, read_typed
from statwright.words import clean_name, fold, fold_id, listed, nearest, quote, suggest

Draw = Callable[[Term, Dice], NamedRoll]


class Attempt(NamedTuple):
    """An action that is ready to run, against one target or none."""

    action: Action
    actor: Sheet
    target: Sheet | None
    inputs: dict[Term, Value]
    notes: tuple[str, ...] = ()


class Run:
    """One evaluation of an action. Each input, roll and value is worked out once, when needed."""

    def __init__(self, attempt: Attempt, draw: Draw, meter: Meter | None = None) -> None:
        self.attempt, self.draw, self.target = attempt, draw, attempt.target
        self.meter = meter or Meter(limits.STEPS)
        self.steps: dict[Term, Step] = {}

    def frame(self) -> Frame:
        return Frame(self.attempt.actor, self.meter, self)

    def is_given(self, term: Term) -> bool:
        return term in self.attempt.inputs

    def step(self, term: Term) -> Step:
        if term not in self.steps:
            self.steps[term] = self._work_out(term)
        return self.steps[term]

    def _work_out(self, term: Term) -> Step:
        if term in self.attempt.inputs:
            return Step.of(term, None, self.attempt.inputs[term])
        frame = self.frame()
        step = frame.work_out(term)
        if isinstance(term, RollTerm):
            step.roll = self.draw(term, step.value)
            step.value = step.roll.total
        frame.hold_within_bounds(term, step)
        return step

    def headline(self) -> list[Step]:
        """Return the steps of the total and the outcome, where the action has them."""
        results = self.attempt.action.results
        return [self.step(results[id]) for id in ("total", "outcome") if id in results]


def no_dice(term: Term, dice: Dice) -> NamedRoll:
    raise Refusal(f"{term.label} has not been rolled yet.")


def find_action(book: Rulebook, name: str) -> Action:
    """Return an action, or else a step of creation, by its id or its label."""
    by_id = {id: step.actions[0] for id, step in book.steps.items()} | book.actions
    action = ({fold_id(each.label): each for each in by_id.values()} | by_id).get(fold_id(name))
    if action is None:
        known = [*book.actions, *(id for id, step in book.steps.items() if step.is_by_hand)]
        raise Refusal(f"{book.name} has no action {quote(name)}. {suggest(name, known)}")
    return action


def prepare(
    actor: Character, name: str, given: Given = (), targets: Sequence[Character] = ()
) -> list[Attempt]:
    """Return one attempt for each target, or one with none, all under the actor's rules."""
    action = find_action(actor.book, name)
    check_targets(action, len(targets))
    if action.is_step:
        _check_step(actor, actor.book.steps[fold_id(action.id)])
    raw = _match_inputs(action, given)
    sheet = Sheet(actor)
    others: list[Sheet | None] = [Sheet(_as_target(each, actor, action)) for each in targets]
    attempts = []
    for target in others or [None]:
        notes: list[str] = []
        inputs = {term: _read_input(term, each, sheet, target, notes) for term, each in raw.items()}
        attempts.append(Attempt(action, sheet, target, inputs, tuple(notes)))
        check_refusals(attempts[-1])
    return attempts


def adds_names(action: Action) -> bool:
    """Return whether an action offers the library, or can put a name from it on a sheet."""
    if any("library." in source for term in action.inputs.values() for source in term.typed.from_):
        return True
    terms = (change.reference.first for change in action.changes)
    return any(term.rows or term.type.kind in ("text", "many") for term in terms)


def _as_target(target: Character, actor: Character, action: Action) -> Character:
    """Return a target under the actor's rules, able to be given the entries that the actor has."""
    target = target.under(actor.book, actor.options)
    return with_offers(target, actor.kept.values()) if actor.kept and adds_names(action) else target


def read_inputs(actor: Character, action: Action, given: Given) -> dict[Term, Value]:
    """Return the inputs of an action that has no target."""
    sheet, raw = Sheet(actor), _match_inputs(action, given)
    return {term: _read_input(term, each, sheet, None, []) for term, each in raw.items()}


def _check_step(actor: Character, step: CreationStep) -> None:
    """Refuse a step that is not ready, or that would roll on a pick which is not allowed."""
    check_ready(actor, step)
    read = tuple(f"{term.id}." for term in step.picks)
    if unmet := [p for p in errors(Sheet(actor)) if p.is_requirement and p.id.startswith(read)]:
        raise BrokenRules(unmet)


def check_refusals(attempt: Attempt) -> None:
    run = Run(attempt, no_dice)
    for term in attempt.action.inputs.values():
        value = run.step(term).value if term.min_formula or term.max_formula else None
        if message := value is not None and out_of_range(Slot(term), value, run.frame()):
            raise BrokenRules([Problem(term.key, "error", message)])
    for rule in attempt.action.refusals:
        frame = run.frame()
        if frame.run(rule.when):
            raise BrokenRules([breach(rule.id, rule, frame)])


def check_targets(action: Action, count: int) -> None:
    takes = action.spec.targets
    if count > limits.TARGETS:
        raise PastLimit(f"{count} targets are past the limit of {limits.TARGETS}. Give fewer.")
    if not count and action.needs_target:
        raise Refusal(action.subject, " needs a target.", Fix.ADD_TARGET)
    if count and takes == "none":
        raise Refusal(action.subject, " takes no target. Leave it out.")
    if count > 1 and takes not in ("several", "any"):
        raise Refusal(action.subject, f" takes one target, not {count}. Give one.")


def _match_inputs(action: Action, given: Given) -> dict[Term, object]:
    raw: dict[Term, object] = {}
    for id, operator, value in assignments(given):
        term = action.inputs.get(fold_id(id))
        if term is None:
            raise Refusal(f"{action.id} has no input {quote(id)}. {suggest(id, action.inputs)}")
        if operator != "=" or term in raw:
            raise Refusal("Give ", term.subject(), " once, with =.")
        if value is not None and (value != "" or not term.typed.optional):
            raw[term] = value
    needed = [t.subject() for t in action.inputs.values() if t.is_needed and t not in raw]
    check_given(action, needed)
    return raw


def check_given(action: Action, lacking: Sequence[Subject]) -> None:
    """Refuse an action that lacks any of its inputs or picks."""
    if lacking:
        names = Message.joined(" and ", lacking)
        raise Refusal(action.subject, " needs ", names, ".", Advice(Fix.GIVE, tuple(lacking)))


def offered_names(source: str, actor: Sheet, target: Sheet | None) -> list[str]:
    """Return the names that one of an input's `from` sources offers."""
    if source == "attribute":
        return list(actor.book.attributes)
    if source.startswith("library."):
        return [each.name for each in actor.character.offered(source.removeprefix("library."))]
    sheet = target if source.startswith("target.") else actor
    held = actor.book.named[source.removeprefix("target.")]
    if sheet is None:
        return []
    if isinstance(held, Rows):
        return sheet.character.row_names(held)
    assert isinstance(held, Term)
    return list(sheet.value(held) or ())


def _read_input(
    term: Term, raw: object, actor: Sheet, target: Sheet | None, notes: list[str]
) -> Value:
    book, sources, subject = actor.book, term.typed.from_, term.subject()
    if not sources:
        value = read_typed(book, term, raw, subject)
        notes += dice_notes(actor, value, subject) if term.type.kind == "dice" else []
        return value
    name = clean_name(read_text(raw, subject), subject)
    if target is None and any(source.startswith("target.") for source in sources):
        raise Refusal(subject, f": {quote(name)} needs a target.", Fix.ADD_TARGET)
    offered: list[str] = []
    for source in sources:
        if source == "attribute" and (id := find_attribute(book, name)):
            return id
        offered += offered_names(source, actor, target)
        if found := next((each for each in offered if fold(each) == fold(name)), None):
            return found
    source = next((each for each in sources if each != "attribute"), "attribute")
    if source.startswith("library."):
        fix = suggest(name, offered) if offered else "Add it to the library first."
        raise Refusal(subject, f": the library has no {quote(name)}. {fix}")
    who = (target if target and source.startswith("target.") else actor).character.title
    held = book.named.get(source.removeprefix("target."))
    near = nearest(name, offered, cutoff=0.7)
    fix = f" Did you mean {near}?" if near else ""
    lacks = f"{who} has no {quote(name)} among {held.label.lower() if held else 'attributes'}."
    if isinstance(held, Rows) and held.spec.if_missing:
        notes.append(f"{lacks} {held.spec.if_missing}{fix}")
        return name
    if not fix:
        fix = f" Use {listed(offered)}." if offered else " There are none."
        fix = Message(fix, how_to_add(held, name)) if isinstance(held, Rows) else fix
    raise Refusal(subject, f": {lacks}", fix)
