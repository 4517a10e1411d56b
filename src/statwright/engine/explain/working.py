"""A formula with its numbers filled in: `d20 (10) + Strength 8 × 2 − 15 = 11`."""

import re
from typing import Any, NamedTuple, assert_never

from statwright.arithmetic import show
from statwright.dice.expression import ATOM, PRODUCT, SUM, joined, write
from statwright.dice.expression import rank as rank_of
from statwright.dice.readings import Reading
from statwright.engine.sheet.frame import Frame
from statwright.engine.sheet.trace import Step, walk
from statwright.formula import tree
from statwright.formula.code import DICE, Code
from statwright.formula.compiler import COMPARISONS
from statwright.rulebook.compile.pool_functions import PoolFunction
from statwright.rulebook.model import InputTerm, Reference, ResultTerm, Rulebook, Term
from statwright.words import listed

_LOGIC = 0
COMPARISON_SIGNS = {"==": "=", "!=": "≠", "<": "<", "<=": "≤", ">": ">", ">=": "≥"}
_OPPOSITES = {"==": "!=", "!=": "==", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}
_FLAGS = {"draft": "Still being made", "npc": "An NPC"}
_WORKED = re.compile(r" [+−×/] |, |^−|\w\(|^the ")
# Helper values are written out in place, but a rulebook could nest them without end.
_MOST_EXPANSIONS = 40
_LONGEST_ARGUMENT = 120


class _Piece(NamedTuple):
    text: str
    rank: int = ATOM
    # A die or an attribute is worth showing even at 0.
    essential: bool = False


def in_words(book: Rulebook, value: Any, term: Term | None = None) -> str:
    """Return a value as the sheet shows it, without its unit."""
    if value is None:
        return "—"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        return ", ".join(in_words(book, item) for item in value) or "none"
    if isinstance(value, str):
        if term and term.type.kind == "attribute":
            return book.attributes[value].label
        return book.word(value) if term and term.type.words else value
    return (term.spec.prefix if term else "") + show(value, signed=bool(term and term.spec.signed))


def working(step: Step, *, brief: bool = False) -> str:
    """Return how a step's value was reached, or "" if it was given. `brief` leaves out zeros."""
    writer = _Writer(brief)
    if step.roll:
        text = step.roll.working
    elif step.term and step.term.type == DICE:
        # Dice show their own numbers, bonuses and all.
        return ""
    elif step.case and not isinstance(step.case.code.node, tree.Literal):
        least = SUM if any(part.is_bonus for part in step.adjustments) else _LOGIC
        text = writer.within(step.case.code, step.frame.aside(), least).text
    else:
        text = ""
    bonuses = step.bonuses
    if bonuses and not text and step.term:
        before = step.value - sum(bonus.value for bonus in bonuses)
        text = show(step.case.code.run(None) if step.case else before)
    for part in step.adjustments:
        if part in bonuses:
            text += f" {'−' if part.value < 0 else '+'} {part.label} {show(abs(part.value))}"
        elif not part.is_bonus:
            text += f", {part.label.lower()} {show(part.value)}"
    return text


def read_faces(step: Step, reading: Reading) -> str:
    """Return a reading of a roll with its faces, such as `the 6s in 3d6 (6, [2], 6)`."""
    assert step.roll
    return f"{reading} {step.roll.marked(reading)}"


def reason(step: Step, *, brief: bool = False) -> str:
    """Return why a step took its case: the case's condition, or else the last one that failed."""
    if not step.case or not step.term or len(step.term.cases) < 2:
        return ""
    when = step.case.when or step.term.cases[-2].when
    return _Writer(brief, names_all=True).write(when, step.frame.aside()).text if when else ""


def calls_behind(step: Step, shown: str, skipping: list[Step]) -> list[str]:
    """Return the calls in an action that led to a step, unless `shown` has all their arguments."""
    found, skipped = [], set(walk(skipping))
    for part in walk([step]):
        # A function that gives dice has shown its result in the roll.
        is_dice = part.term and part.term.type == DICE
        if part.call and part.call[1].action and part not in skipped and not is_dice:
            arguments, frame = part.call
            writer = _Writer(brief=True, names_all=True)
            texts = [writer.argument(each, frame.aside()).text for each in arguments]
            values = [each.run(frame.aside()) for each in arguments]
            if any(value and text not in shown for value, text in zip(values, texts, strict=True)):
                found.append(f"{part.label} of {listed(texts, 'and')}")
    return list(dict.fromkeys(found))


def equation(step: Step, book: Rulebook, *, brief: bool = False) -> str:
    text, value = working(step, brief=brief), in_words(book, step.value, step.term)
    plain = in_words(book, step.value)
    # A lone die, or a lone name, ends in its value already.
    if text.endswith((f"({plain})", f" {plain}")) and not _WORKED.search(text):
        return text
    return f"{text} = {value}" if text and text != plain else value


def derivation(step: Step, book: Rulebook) -> str:
    """Return one line with the rolls and table rows behind a step, or else with its formula."""
    found = list(walk([step]))
    if not any(part.roll for part in found):
        return working(step)
    text = "; ".join(
        equation(part, book) if part.roll else f"{part.label} gives {in_words(book, part.value)}"
        for part in found
        if part.roll or (part.term and part.term.lookup)
    )
    is_shown = any(part.value == step.value for part in found if part is not step)
    return text if is_shown else f"{text}, which gives {in_words(book, step.value)}"


class _Writer:
    def __init__(self, brief: bool, *, names_all: bool = False) -> None:
        # A sum reads best with its inputs as bare numbers, and a comparison with them named.
        self.brief, self.names_all = brief, names_all
        self.expansions = 0
        # What stands for each parameter, in the frames of values that are written out in place.
        self.arguments: dict[int, dict[str, _Piece]] = {}

    def within(self, code: Code, frame: Frame, least: int) -> _Piece:
        piece = self.write(code, frame)
        return piece if piece.rank >= least else _Piece(f"({piece.text})", ATOM, piece.essential)

    def value(self, code: Code, frame: Frame) -> _Piece:
        value = code.run(frame)
        book = frame.sheet.book
        is_attribute = code.type.kind == "attribute"
        text = book.attributes[value].label if is_attribute else in_words(book, value)
        return _Piece(text, rank_of(value))

    def write(self, code: Code, frame: Frame) -> _Piece:
        """Write a formula with its values. It reruns only what ran before, so it rolls no dice."""
        node = code.node
        if code.type == DICE and (code.reference or (code.function and code.function.fold == "+")):
            return _Piece(write(dice := code.run(frame)), rank_of(dice))
        if isinstance(code.reference, Reference) and not code.type.item:
            return self.name(code.reference, frame)
        match node:
            case tree.Arithmetic():
                return self.arithmetic(node, code, frame)
            case tree.Choose():
                test, yes, no = code.parts
                return self.write(yes if test.run(frame) else no, frame)
            case tree.Comparison():
                return self.comparison(node, code, frame)
            case tree.Logic():
                return self.logic(node, code, frame)
            case tree.Among():
                item, *others = code.parts
                among = ", ".join(self.value(other, frame).text for other in others)
                verb = "is" if code.run(frame) else "is not"
                return _Piece(f"{self.value(item, frame).text} {verb} among {among}", _LOGIC)
            case tree.Call():
                return self.call(node, code, frame)
            case tree.Name(path=(tree.Word() as only,)):
                if only.text in self.arguments.get(id(frame), {}):
                    return self.arguments[id(frame)][only.text]
                if only.text in _FLAGS:
                    return _Piece(f"{_FLAGS[only.text]}: {self.value(code, frame).text}")
            case tree.Name() | tree.Literal() | tree.Word() | tree.ParsedChange():
                pass
            case tree.PoolNotation() | tree.Counted() | tree.Braces() | tree.Label():
                return _Piece(write(code.run(frame)))
            case _:
                assert_never(node)
        return self.value(code, frame)

    def name(self, reference: Reference, frame: Frame) -> _Piece:
        step, book = frame.step(reference), frame.sheet.book
        term = step.term
        assert term
        if step.roll:
            return _Piece(step.roll.working, rank_of(step.roll.dice), True)
        is_helper = term.spec.hidden is True or term.parameters or isinstance(term, ResultTerm)
        is_helper = is_helper and not (isinstance(term, ResultTerm) and term.id == "total")
        if is_helper and not term.spec.label and step.case and step.frame and not step.adjustments:
            self.expansions += 1
            if self.expansions <= _MOST_EXPANSIONS:
                return self.expanded(reference, step, frame)
        text = in_words(book, step.value, term).removeprefix(term.spec.prefix).removeprefix("+")
        rank = rank_of(step.value)
        is_unlabelled = isinstance(term, InputTerm | ResultTerm) and not term.spec.label
        if is_unlabelled and term.type.kind == "number":
            return _Piece(f"{term.label.lower()} {text}" if self.names_all else text, rank)
        label = step.label
        if reference.of_target:
            label = f"{frame.whose(True).character.title}'s {label}"
        colon = "" if term.type.kind == "number" else ":"
        return _Piece(f"{label}{colon} {text}", rank, term.id in book.attributes)

    def expanded(self, reference: Reference, step: Step, frame: Frame) -> _Piece:
        assert step.term and step.case
        inner = step.frame.aside()
        pieces = [self.argument(argument, frame) for argument in reference.arguments]
        self.arguments[id(inner)] = dict(zip(step.term.parameters, pieces, strict=True))
        piece = self.write(step.case.code, inner)
        del self.arguments[id(inner)]
        return piece

    def argument(self, code: Code, frame: Frame) -> _Piece:
        piece = self.write(code, frame)
        return piece if len(piece.text) <= _LONGEST_ARGUMENT else self.value(code, frame)

    def arithmetic(self, node: tree.Arithmetic, code: Code, frame: Frame) -> _Piece:
        rank = SUM if node.operators[0] in "+-" else PRODUCT
        pieces = [self.within(code.parts[0], frame, rank)]
        text = pieces[0].text
        for sign, part in zip(node.operators, code.parts[1:], strict=True):
            piece = self.within(part, frame, rank if sign == "+" else rank + 1)
            if self.brief and rank == SUM and not piece.essential and part.run(frame) == 0:
                continue
            pieces.append(piece)
            text += joined(sign, piece.text)
        if len(pieces) == 1:
            return self.write(code.parts[0], frame)
        return _Piece(text, rank, any(piece.essential for piece in pieces))

    def comparison(self, node: tree.Comparison, code: Code, frame: Frame) -> _Piece:
        """Write the true relation between the sides, even if the formula tested its opposite."""
        first = self.within(code.parts[0], frame, SUM).text
        if code.parts[0].type.kind != "number":
            return _Piece(first, _LOGIC)
        for sign, left, right in zip(node.operators, code.parts, code.parts[1:], strict=False):
            holds = COMPARISONS[sign](left.run(frame), right.run(frame))
            shown = COMPARISON_SIGNS[sign if holds else _OPPOSITES[sign]]
            first += f" {shown} {self.within(right, frame, SUM).text}"
            if not holds:
                break
        return _Piece(first, _LOGIC)

    def logic(self, node: tree.Logic, code: Code, frame: Frame) -> _Piece:
        """Write the one part that decided an `and` or an `or`, or every part if all were needed."""
        for part in code.parts:
            if part.run(frame) == ("or" in node.operators):
                return self.write(part, frame)
        return _Piece(", ".join(self.write(part, frame).text for part in code.parts), _LOGIC)

    def call(self, node: tree.Call, code: Code, frame: Frame) -> _Piece:
        function = node.function
        if function == "not":
            return self.write(code.parts[0], frame)
        if function == "negate":
            piece = self.within(code.parts[0], frame, ATOM)
            return piece._replace(text=f"−{piece.text}".removeprefix("−−"))
        if function == "given":
            return self.given(code, frame)
        if isinstance(code.function, PoolFunction):
            roll, *arguments = code.parts
            assert isinstance(roll.reference, Reference)
            reading = code.function.reading(*(each.run(frame) for each in arguments))
            return _Piece(read_faces(frame.step(roll.reference), reading), ATOM, True)
        if code.function and not code.function.shows_arguments:
            return self.value(code, frame)
        if code.parts[0].type.item:
            many = code.parts[0].run(frame)
            texts = [show(each) if each >= 0 else f"({show(each)})" for each in many]
            if function == "sum":
                texts = self.named_conditions(code.parts[0], frame) or texts
                return _Piece(" + ".join(texts) or "0", SUM if len(texts) > 1 else ATOM)
        else:
            texts = [self.within(part, frame, SUM).text for part in code.parts]
        assert code.function
        every = ", ".join([*texts[:-2], " and ".join(texts[-2:])])
        return _Piece(code.function.words.format(every), _LOGIC)

    def named_conditions(self, column: Code, frame: Frame) -> list[str]:
        """Write what each condition adds to a sum, by name, so that a penalty shows its cause."""
        read = column.reference
        if not (isinstance(read, Reference) and read.first.rows is frame.sheet.book.conditions):
            return []
        return [f"{step.row} {show(step.value)}" for step in frame.read_steps(read) if step.value]

    def given(self, code: Code, frame: Frame) -> _Piece:
        what = "a target"
        if code.parts and isinstance(reference := code.parts[0].reference, Reference):
            what = frame.place(reference)[0].label
        return _Piece(f"{what} is {'' if code.run(frame) else 'not '}given", _LOGIC)
