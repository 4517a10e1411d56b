"""Checking a sheet against its game's rules."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from statwright.arithmetic import show
from statwright.engine.character import Character
from statwright.engine.checks.dice_notes import sheet_dice_notes
from statwright.engine.checks.picks import is_met, nearest_entry
from statwright.engine.checks.ranges import stored_out_of_range
from statwright.engine.checks.reach import reach
from statwright.engine.creation import progress
from statwright.engine.explain.prose import prose
from statwright.engine.sheet.frame import Frame
from statwright.engine.sheet.sheet import Sheet
from statwright.engine.sheet.trace import FormulaFailed, Step, walk
from statwright.errors import Missing, Refusal
from statwright.formula import tree
from statwright.formula.code import FLAG, Code
from statwright.messages import Advice, Fix, Message, Subject
from statwright.rulebook.dependencies import fields_read
from statwright.rulebook.model import Basis, FieldTerm, Reference, Rule, Rulebook, Term, ValueTerm
from statwright.rulebook.syntax.schema import Level
from statwright.words import listed, quote

_ORDER = ("error", "warning", "note")
_MARKS = {"ruling": "a ruling", "house": "a house rule"}
_MOST_FACTS = 3


@dataclass(frozen=True)
class Problem:
    id: str
    level: Level
    message: str
    basis: Basis = field(default_factory=Basis)
    at_creation: bool = False
    # The rule that is broken, for which row, and the fields that it looked at.
    rule: Rule | None = field(default=None, compare=False)
    row: str | None = None
    fields: tuple[Step, ...] = field(default=(), compare=False)
    # What the rule tested that its message does not name, as ids with their values.
    facts: str = field(default="", compare=False)
    is_requirement: bool = False
    # Whether it only says that a step of creation has yet to be taken.
    is_reminder: bool = False
    # The numbers and words that broke a creation rule. A waiver covers only these.
    values: tuple[str, ...] = ()

    @property
    def is_waivable(self) -> bool:
        return self.at_creation or self.is_requirement

    @property
    def waiver(self) -> dict[str, Any]:
        """The record that a character keeps when the GM waives this problem."""
        values = {"values": list(self.values)} if self.values else {}
        return {"id": self.id, "message": self.message, **values}

    def is_waived_by(self, override: Mapping[str, Any]) -> bool:
        """Return whether a record covers this problem. The wording of messages plays no part."""
        waived = override["id"], tuple(override.get("values", ()))
        return self.is_waivable and waived == (self.id, self.values)

    def __str__(self) -> str:
        return Message(self.message, self.aside())

    def aside(self, facts: str = "") -> str:
        """Return what follows the message in brackets: these facts, and whose rule it is."""
        aside = "; ".join(filter(None, (facts, _MARKS.get(self.basis.kind))))
        return f" ({aside})" if aside else ""


class BrokenRules(Refusal):
    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = list(problems)
        # The facts use ids, for a reader who is not looking at a sheet.
        lines = (
            Message(each.message, Subject(each.aside(each.facts), each.aside()))
            for each in self.problems
        )
        super().__init__(Message.joined("\n", lines))


def problems(sheet: Sheet) -> list[Problem]:
    """Return all of a sheet's problems, errors first, except those that the GM waived."""
    character = sheet.character
    creating = character.is_being_made
    permanent = sheet.without_bonuses() if creating else sheet
    found = list(_failed_formulas(sheet, sheet.book.terms, creating))
    for rule in sheet.book.rules:
        if creating or not rule.at_creation:
            found += check(permanent if rule.at_creation else sheet, rule)
    if creating:
        found += _unfinished_steps(character)
        for term in unchosen(permanent):
            choose = Message(term.subject(), " has yet to be chosen.")
            found.append(Problem(term.id, "error", choose, at_creation=True, is_reminder=True))
    found += _out_of_range(sheet)
    found += [*unmet_requirements(sheet), *_misspelt(character), *_mismatched(sheet)]
    found += [
        Problem(f"dice.{n}", "note", note) for n, note in enumerate(sheet_dice_notes(sheet), 1)
    ]
    first: dict[str, Problem] = {}
    for problem in found:
        if not any(map(problem.is_waived_by, character.overrides)):
            first.setdefault(problem.id, problem)
    return sorted(first.values(), key=lambda problem: _ORDER.index(problem.level))


def errors(sheet: Sheet) -> list[Problem]:
    return [problem for problem in problems(sheet) if problem.level == "error"]


def new_violations(before: Sheet, after: Sheet) -> list[Problem]:
    """Return the errors that a change brings. Only these refuse it, so any sheet can be fixed.

    Most changes bring none, which the parts of the sheet that they reach are enough to show.
    """
    reached = reach(before.character, after.character)
    found = [*_failed_formulas(after, reached.terms, False), *unmet_requirements(after)]
    for rule in reached.rules:
        found += () if rule.at_creation else check(after, rule)
    if all(problem.level != "error" for problem in found):
        return []
    broken = [problem for problem in errors(after) if not problem.at_creation]
    known = {problem.id for problem in errors(before)} if broken else set()
    return [problem for problem in broken if problem.id not in known]


def refuse_new_violations(before: Sheet, after: Character) -> None:
    if broken := new_violations(before, Sheet(after)):
        raise BrokenRules(broken)


def _failed_formulas(sheet: Sheet, terms: list[Term], creating: bool) -> Iterator[Problem]:
    for term in terms:
        at_creation = term.spec.creation
        for row in sheet.rows_of(term.rows) if creating or not at_creation else ():
            try:
                sheet.step(term, row)
            except Missing:
                pass
            except Refusal as refusal:
                yield _failure(term.id_in(row), refusal, at_creation)
                if sheet.meter.left < 0:
                    return


def _out_of_range(sheet: Sheet) -> Iterator[Problem]:
    """Yield each number that is past its limit's formula. Once finished, that only warns."""
    draft = sheet.character.draft
    for slot in sheet.slots():
        with suppress(Refusal):
            if message := stored_out_of_range(sheet, slot):
                yield Problem(slot.id, "error" if draft else "warning", message, at_creation=draft)


def _unfinished_steps(character: Character) -> Iterator[Problem]:
    for step in character.book.steps.values():
        id = f"creation.{step.id}"
        if progress.is_left(character, step):
            message, blocks = progress.reminder(character, step)
            level: Level = "error" if blocks else "note"
            yield Problem(id, level, message, at_creation=True, is_reminder=True)
        elif wrong := progress.misassigned(character, step):
            scores = tuple(map(str, progress.misassigned_scores(character, step)))
            basis = step.actions[0].basis
            yield Problem(id, "error", wrong, basis, at_creation=True, values=scores)


def unchosen(sheet: Sheet) -> list[Term]:
    """Return the blank choices, such as a class, that a creation rule needs to be checked."""
    book, character = sheet.book, sheet.character
    blank = [
        each.names
        for each in book.lists.values()
        if each.closed and each.holds_one and each.columns
        if not (character.row_names(each) or each.spec.optional)
        if not any(each.id in step.fills for step in book.steps.values())
    ]
    rules = [rule for rule in book.rules if blank and rule.at_creation and rule.level == "error"]
    waiting = [rule.when for rule in rules if _reads_a_blank(sheet, rule)]
    return [term for term in blank if term.id in fields_read(waiting)]


def _reads_a_blank(sheet: Sheet, rule: Rule) -> bool:
    try:
        for row in sheet.rows_of(rule.rows):
            sheet.evaluate(rule.when, row)
    except Refusal as refusal:
        return isinstance(refusal, Missing)
    return False


def unmet_requirements(sheet: Sheet) -> Iterator[Problem]:
    """Yield a problem for each pick whose requirement fails. For an NPC it is only a warning."""
    character = sheet.character
    for pick in character.picks:
        id, requires = f"{pick.rows.id}.{pick.name}", pick.entry.requires
        try:
            if requires and not is_met(sheet, pick):
                needs = Subject(requires.text, prose(sheet.book, requires.code))
                yield Problem(
                    id,
                    "warning" if character.npc else "error",
                    Message(f"{pick.name} requires ", needs, "."),
                    at_creation=character.is_being_made,
                    is_requirement=True,
                )
        except Refusal as refusal:
            yield _failure(id, refusal, character.is_being_made)


def _misspelt(character: Character) -> Iterator[Problem]:
    for rows in character.book.lists.values():
        for name in character.row_names(rows):
            near = nearest_entry(character, rows.id, name)
            if near and not character.find_row(rows, near):
                message = f"The library has no {quote(name)}. Did you mean {near}?"
                yield Problem(f"library.{rows.id}.{name}", "note", message)


def _mismatched(sheet: Sheet) -> Iterator[Problem]:
    """Yield what the rules need and the character lacks, and what it holds that they do not use."""
    for id, attribute in sheet.book.attributes.items():
        if not attribute.is_derived and sheet.character.fields.get(id) is None:
            score = sheet.value(attribute.term, permanent=True)
            give = Advice(Fix.GIVE, (attribute.term.subject(),))
            message: str = Message(f"{attribute.title} is blank, so {score} stands in.", give)
            yield Problem(id, "warning", message)
    for bonus in sheet.character.bonuses:
        if gone := [id for id, n in bonus.amounts.items() if not sheet.bonus_slot(id, n)]:
            message = f"The bonus {quote(bonus.name)} has no effect on {listed(gone, 'and')} now."
            yield Problem(f"bonuses.{bonus.name}", "note", message)
    if strays := sheet.character.strays():
        ids = listed(map(quote, strays), "and")
        yield Problem("fields", "note", f"Kept, though these rules have no use for it: {ids}.")


def _failure(id: str, refusal: Refusal, at_creation: bool) -> Problem:
    id = refusal.id if isinstance(refusal, FormulaFailed) else id
    return Problem(id, "error", str(refusal), at_creation=at_creation)


def check(sheet: Sheet, rule: Rule) -> Iterator[Problem]:
    """Yield a problem for each row that breaks a rule. A rule that reads a blank does not apply."""
    for row in sheet.rows_of(rule.rows):
        id = rule.id if row is None else f"{rule.id}.{row}"
        frame = sheet.frame(row)
        try:
            if frame.run(rule.when):
                yield breach(id, rule, frame)
        except Missing:
            pass
        except Refusal as refusal:
            if sheet.meter.left < 0:
                yield _failure("limit", refusal, False)
                return
            yield _failure(id, refusal, rule.at_creation)


def breach(id: str, rule: Rule, frame: Frame) -> Problem:
    """Return the problem for a broken rule, whose condition `frame` has just found true."""
    tested = list(frame.parts)
    fields = tuple(step for step in walk(tested) if isinstance(step.term, FieldTerm))
    message = _message_of(rule, frame)
    facts = _facts(tested, message, frame) if rule.level == "error" else ""
    values = sorted(_compared(rule.when, frame)) if rule.at_creation else ()
    return Problem(
        id,
        rule.level,
        message,
        rule.basis,
        rule.at_creation,
        rule,
        frame.row,
        fields,
        facts,
        values=tuple(values),
    )


def _compared(code: Code, scope: Frame) -> Iterator[str]:
    """Yield the numbers and words that decided a condition: 19, for `max(base) > 18`."""
    frame = Frame(scope.sheet, scope.meter, None, scope.row, scope.arguments)
    value = _value_or_none(code, frame)
    if value is None or code.type.item or isinstance(code.node, tree.Literal):
        return
    if code.type != FLAG:
        yield str(value)
    elif isinstance(code.reference, Reference):
        step = frame.step(code.reference)
        if step.case:
            yield from _compared(step.case.code, step.frame)
    else:
        for part in code.parts:
            # Of the two sides of an `and` or an `or`, only one that agrees with it decided it.
            if part.type != FLAG or len(code.parts) == 1 or _value_or_none(part, frame) == value:
                yield from _compared(part, frame)


def _value_or_none(code: Code, frame: Frame) -> Any:
    try:
        return frame.run(code)
    except Refusal:
        return None


def _facts(tested: list[Step], message: str, frame: Frame) -> str:
    said = set(re.findall(r"\w+(?:\.\w+)*", message.casefold()))
    facts = {
        step.id: _for_message(frame.sheet.book, step.value, False)[:60]
        for step in tested
        if step.term
        and isinstance(step.term, FieldTerm | ValueTerm)
        and not (step.term.spec.hidden is True or step.term.parameters)
        and step.value is not None
        and step.row in (None, frame.row)
        and step.id not in said
    }
    shown = [f"{id}: {value}" for id, value in facts.items()]
    return ", ".join(shown) if len(shown) <= _MOST_FACTS else ""


def _message_of(rule: Rule, frame: Frame) -> str:
    def filled(code: Code) -> str:
        try:
            return _for_message(frame.sheet.book, frame.run(code), code.type.kind == "attribute")
        except Missing:
            return "blank"

    return Message(*(filled(part) if isinstance(part, Code) else part for part in rule.message))


def _for_message(book: Rulebook, value: Any, is_attribute: bool) -> str:
    if isinstance(value, list):
        return listed((_for_message(book, each, False) for each in value), "and")
    if isinstance(value, str):
        return book.attributes[value].title if is_attribute else value
    if isinstance(value, bool):
        return "yes" if value else "no"
    # A plain hyphen, so that the number can be searched for and typed back in.
    return show(value).replace("−", "-")
