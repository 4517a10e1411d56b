"""A formula in words, for players: labels in place of ids, as in `Strength × 2, rounded down`."""

from enum import IntEnum, auto
from typing import NamedTuple, assert_never

from statwright.dice.expression import SIGNS
from statwright.engine.explain.working import COMPARISON_SIGNS, in_words
from statwright.formula import tree
from statwright.formula.code import FLAG, TEXT, Code, Type
from statwright.formula.dice import write_dice
from statwright.formula.parse import parse
from statwright.rulebook.model import Change, InputTerm, Reference, RowNames, Rulebook, Term
from statwright.words import fold, label_from, listed, one_line

_CHARACTER_FLAGS = {"draft": "still being made", "npc": "an NPC"}


def prose(book: Rulebook, code: Code, each: str = "") -> str:
    """Return a formula in words.

    A formula under `each =` is compiled once for every attribute or choice. Give its variable as
    `each` to have it read "the attribute", and not as the one that it was compiled for.
    """
    return _Prose(book, each).write(code, code.type).text


def change_prose(book: Rulebook, change: Change, each: str = "") -> str:
    """Return an action's change in words: `the target's Damage goes up by Dealt, if ...`."""
    writer, written = _Prose(book, each), parse(change.text, "change")
    assert isinstance(written, tree.ParsedChange)
    term = change.reference.first
    verbs = ("gains", "loses") if term.type.item else ("goes up by", "goes down by")
    verb = {"=": "becomes", "+=": verbs[0], "-=": verbs[1]}[change.operator]
    # Every change is permanent, which is worth saying only of a score.
    changed = change.reference._replace(permanent=term.id in book.attributes)
    amount = writer.within(change.code, _Binding.LOGIC, term.type)
    when = writer.within(change.when, _Binding.LOGIC) if change.when else ""
    if rows := change.every_row_of:
        whose = ("the target's " if changed.of_target else "") + rows.label
        each_row = f"each of {whose}" + (f" for which {when}" if when else "")
        if term is rows.names:
            return f"{each_row} is dropped"
        return f"in {each_row}, {term.label} {verb} {amount}"
    if change.rounds:
        rounds = writer.within(change.rounds, _Binding.NAME)
        amount += f" for {rounds} {'round' if rounds == '1' else 'rounds'}"
    name = writer.name(changed, written.target).text
    return f"{name} {verb} {amount}" + (f", if {when}" if when else "")


class _Binding(IntEnum):
    """The precedence of a phrase. A looser phrase gets brackets inside a tighter one."""

    LOOSE = auto()
    LOGIC = auto()
    STATEMENT = auto()
    PHRASE = auto()
    SUM = auto()
    PRODUCT = auto()
    NAME = auto()


class _Words(NamedTuple):
    text: str
    binding: _Binding = _Binding.NAME
    # The negation, where that reads better than "not (...)".
    opposite: str = ""


def _statement(subject: str, rest: str) -> _Words:
    return _Words(f"{subject} is {rest}", _Binding.STATEMENT, f"{subject} is not {rest}")


class _Prose:
    def __init__(self, book: Rulebook, each: str) -> None:
        self.book, self.each = book, each
        self.variable = f"the {label_from(each).lower()}"

    def within(self, code: Code, least: int, like: Type = TEXT) -> str:
        words = self.write(code, like)
        return words.text if words.binding >= least else f"({words.text})"

    def write(self, code: Code, like: Type = TEXT) -> _Words:
        """Return a formula in words. `like` is its expected type, as `'str'` may be a score."""
        node, parts = code.node, code.parts
        if isinstance(code.reference, Reference):
            return self.name(code.reference, node)
        if isinstance(code.reference, RowNames):
            whose = "the target's " if code.reference.of_target else ""
            return _Words(whose + code.reference.rows.label)
        match node:
            case tree.Literal(value=value):
                return _Words(self.literal(value, code.type, like))
            case tree.PoolNotation() | tree.Counted() | tree.Braces() | tree.Label():
                return _Words(write_dice(node, parts, lambda part: self.write(part).text))
            case tree.Name(path=path):
                word = path[0].text if isinstance(path[0], tree.Word) else ""
                if word in _CHARACTER_FLAGS:
                    return _statement("the character", _CHARACTER_FLAGS[word])
                return _Words("its name" if word == "row" else f"the {label_from(word).lower()}")
            case tree.Arithmetic(operators=operators):
                binding = _Binding.SUM if operators[0] in "+-" else _Binding.PRODUCT
                text = self.within(parts[0], binding)
                for sign, part in zip(operators, parts[1:], strict=True):
                    text += f" {SIGNS[sign]} {self.within(part, binding + 1)}"
                return _Words(text, binding)
            case tree.Comparison(operators=operators):
                return self.comparison(operators, parts)
            case tree.Logic(operators=operators):
                statements = (self.within(part, _Binding.STATEMENT) for part in parts)
                return _Words(f" {operators[0]} ".join(statements), _Binding.LOGIC)
            case tree.Among():
                among = parts[1].type.item
                item, *others = (
                    self.within(p, _Binding.PHRASE, among or parts[0].type) for p in parts
                )
                return _statement(
                    item, f"among {others[0]}" if among else f"one of {', '.join(others)}"
                )
            case tree.Choose():
                test = self.within(parts[0], _Binding.LOGIC)
                yes = self.within(parts[1], _Binding.LOGIC, like)
                no = self.write(parts[2], like).text
                return _Words(f"if {test}, then {yes}; otherwise {no}", _Binding.LOOSE)
            case tree.Call(function=function):
                return self.call(function, code)
            case tree.Word() | tree.ParsedChange():
                raise TypeError(f"{node} is not a formula")
        assert_never(node)

    def literal(self, value: object, type: Type, like: Type) -> str:
        if not isinstance(value, str):
            return in_words(self.book, value)
        # The variable of `each` is compiled to a word, but keeps the type of all that it can be.
        if self.each and type != Type("text", (value,)):
            return self.variable
        is_choice = like.kind == "text" and like.words
        if fold(value) in self.book.attributes and not is_choice:
            return self.book.attributes[fold(value)].label
        return self.book.word(value) or "blank"

    def comparison(self, operators: tuple[str, ...], parts: tuple[Code, ...]) -> _Words:
        like = next((part.type for part in parts if not isinstance(part.node, tree.Literal)), TEXT)
        first, *others = (self.within(part, _Binding.PHRASE, like) for part in parts)
        if parts[0].type.kind != "number" and len(others) == 1:
            same = _statement(first, others[0])
            return same if operators[0] == "==" else _Words(same.opposite, same.binding, same.text)
        for sign, other in zip(operators, others, strict=True):
            first += f" {COMPARISON_SIGNS[sign]} {other}"
        return _Words(first, _Binding.STATEMENT)

    def call(self, function: str, code: Code) -> _Words:
        parts = code.parts
        if function == "negate":
            return _Words(f"−{self.within(parts[0], _Binding.NAME)}", _Binding.SUM)
        if function == "not":
            words = self.write(parts[0])
            plain = words.text if words.binding == _Binding.NAME else f"({words.text})"
            return _Words(words.opposite or f"not {plain}", _Binding.STATEMENT)
        if function == "given":
            return _statement(self.write(parts[0]).text if parts else "a target", "given")
        least = _Binding.PHRASE if len(parts) == 1 else _Binding.NAME
        arguments = [self.within(part, least) for part in parts]
        wording = code.function.words if code.function else ""
        if "{0}" in wording:
            return _Words(one_line(wording.format(*arguments, "")), _Binding.PHRASE)
        if function == "count" and (len(parts) == 2 or parts[0].type.item == FLAG):
            many, wanted, *_ = *arguments, "yes"
            return _Words(f"the count of {wanted} among {many}", _Binding.PHRASE)
        is_short = len(parts) == 1 and wording.endswith("{}")
        text = wording.format(", ".join([*arguments[:-2], listed(arguments[-2:], "and")]))
        return _Words(text, _Binding.PHRASE if is_short else _Binding.LOOSE)

    def name(self, reference: Reference, node: tree.Node) -> _Words:
        """Return what a name reads, with whose it is and whether its bonuses are left out."""
        words = self.label(reference, node)
        lead = ("target's " if reference.of_target else "") + (
            "permanent " if reference.permanent else "lasting " if reference.lasting else ""
        )
        if not lead:
            return words
        article = "the " if reference.of_target or words.text.startswith("the ") else ""
        return words._replace(text=article + lead + words.text.removeprefix("the "))

    def label(self, reference: Reference, node: tree.Node) -> _Words:
        term, key = reference.first, reference.key
        is_score = term.id in self.book.attributes
        if reference.family and key is None:
            return _Words("the attributes" if is_score else f"every {reference.family.label}")
        if reference.family or (self.is_variable(node) and (is_score or term.family)):
            which = self.key(key, self.book.scores.key_type) if key else self.variable
            return _Words(f"{term.family.label} ({which})" if term.family else which)
        if reference.arguments:
            given = zip(reference.arguments, term.parameters.values(), strict=True)
            arguments = "; ".join(self.write(code, type).text for code, type in given)
            return _Words(f"{term.label} ({arguments})")
        if key is None:
            return _Words(self.plain_label(term))
        # A column that is named alone reads its own row.
        if key.node is node:
            return _Words(term.label)
        if term.lookup:
            return _Words(
                f"{term.label} for {self.key(key, term.lookup.key_type)}", _Binding.PHRASE
            )
        return _Words(f"{term.label} of {self.key(key, TEXT)}")

    def plain_label(self, term: Term) -> str:
        if term.rows:
            return f"the {term.label} of all {term.rows.label}"
        namesake = self.book.named.get(term.key) if isinstance(term, InputTerm) else None
        is_ambiguous = namesake is not None and namesake.label == term.label
        for action in self.book.actions.values():
            is_ambiguous |= action.inputs.get(term.key) is term and term.key in action.results
        return f"the {term.label.lower()} entered" if is_ambiguous else term.label

    def key(self, code: Code, like: Type) -> str:
        """Return what picks a row or a member. An input that is a word reads as a choice."""
        read = code.reference
        if isinstance(read, Reference) and isinstance(read.first, InputTerm) and code.type.is_word:
            return f"the chosen {read.first.label.lower()}"
        return self.within(code, _Binding.NAME, like)

    def is_variable(self, node: tree.Node) -> bool:
        """Return whether a name resolved at load, such as `save[attribute]`, came from `each`."""
        last = node.path[-1] if isinstance(node, tree.Name) else node
        is_word = isinstance(last, tree.Word) and last.text == self.each
        return bool(self.each) and (is_word or isinstance(last, tree.Name) or last is node)
