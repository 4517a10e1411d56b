"""Kits: small pieces of rulebook with a few questions, such as hit points or a dice pool.

Each file in `kits/` is one. Its `rules` are a Jinja template of TOML, in which every value that is
written is escaped for a "basic string", and `$armor` is `armor` or else an id that is free. A kit
calls `refuse` if it does not fit the game or the answers. Later kits see what it `set`s:
`usual` suggests scores, and `bonus` goes before an attribute's id to read what it adds to a roll.
"""

import re
import tomllib
from collections.abc import Iterator, Mapping
from copy import deepcopy
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cache, cached_property, lru_cache
from importlib.resources import files
from typing import Any, NoReturn

from jinja2 import Environment, StrictUndefined, Template

from statwright import limits
from statwright.arithmetic import parse_number
from statwright.authoring.boxes import Answers, Box, Widget, text_in
from statwright.authoring.game_facts import GameFacts
from statwright.authoring.labels import Labels
from statwright.authoring.rules_text import Data, RulesText, as_data
from statwright.authoring.typed_lists import items_in, names_with_details, numbers_in
from statwright.errors import Refusal
from statwright.formula import notation, tree
from statwright.formula.code import DICE, NUMBER, Code
from statwright.formula.parse import parse
from statwright.formula.tree import FormulaError
from statwright.messages import Message
from statwright.rulebook.compile.names import Names, typed_formula
from statwright.rulebook.library.library_text import as_toml
from statwright.rulebook.syntax.reader import read
from statwright.rulebook.syntax.toml_positions import statements
from statwright.words import clean_name, clean_text, one_line, quote

_WIDGETS: dict[str, Widget] = {
    **dict.fromkeys(("number", "numbers", "dice", "sheet_dice", "dice_list", "name"), "text"),
    "names": "long",
    "formula": "formula",
    "formula_with_dice": "formula",
    "flag": "flag",
    "choice": "choice",
    "attribute": "choice",
}

_DICE = re.compile(r"(?<!\w)\d*d([\d(%]|f\b)", re.I)


def _refuse(reason: str) -> NoReturn:
    raise Refusal(reason)


_JINJA = Environment(
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    finalize=lambda value: as_toml(value)[1:-1] if isinstance(value, str) else as_toml(value),
)
_JINJA.globals.update(refuse=_refuse)
_JINJA.filters.update(totals=notation.distribution)
_JINJA.tests.update(rolled=_DICE.search)


@lru_cache(maxsize=64)
def _template(source: str) -> Template:
    return _JINJA.from_string(re.sub(r"\$(\w+)", r'{{ game.free("\1") }}', source))


_expression = lru_cache(maxsize=256)(_JINJA.compile_expression)


@dataclass(frozen=True)
class Question:
    label: str
    type: str = "number"
    # An expression, which may read the game and the earlier answers.
    default: str = "''"
    help: str = ""
    choices: Mapping[str, str] = field(default_factory=dict)
    min: int = -limits.KIT_NUMBER
    max: int = limits.KIT_NUMBER
    # What may be typed before the number, as the d of d10.
    prefix: str = ""
    # An expression. The question is asked only if it holds.
    when: str = "true"


@dataclass(frozen=True)
class Kit:
    id: str
    label: str
    about: str
    # What it is a choice of: scores, roll, harm or extra.
    kind: str
    # Kits are added in this order.
    order: int
    rules: str
    # Whether a new game has it, until its maker says otherwise.
    usual: bool = False
    # Reasons not to offer it, each with the expression that says whether it applies.
    unless: Mapping[str, str] = field(default_factory=dict)
    questions: Mapping[str, Question] = field(default_factory=dict)
    examples: list[Data] = field(default_factory=list)


@cache
def kits() -> dict[str, Kit]:
    found = []
    for file in (files(__package__) / "kits").iterdir():
        keys = tomllib.loads(file.read_text("utf-8"))
        keys["questions"] = {id: Question(**q) for id, q in keys.get("questions", {}).items()}
        found.append(Kit(file.name.removesuffix(".toml"), **keys))
    return {each.id: each for each in sorted(found, key=lambda each: each.order)}


class KitForm:
    """A kit's questions for one game, with the answers. An empty one takes its default."""

    def __init__(
        self, kit: Kit, rules: RulesText, answers: Answers, earlier: Mapping[str, Any] = {}
    ) -> None:
        self.kit, self._rules, self._data_before = kit, rules, rules.data
        self.known: Data = {"usual": {}, "bonus": "", **earlier, "game": GameFacts(rules.book)}
        self.known["with_ids"] = lambda formula: self.labels.with_ids(formula)
        self.for_later = dict(earlier)
        self.boxes: list[Box] = []
        self.shown: dict[str, str | bool] = {}
        self.why_not = next((why for why, when in kit.unless.items() if self._value(when)), "")
        self.mistake = self.why_not
        for id, question in {} if self.why_not else kit.questions.items():
            self._ask(id, question, answers)

    @cached_property
    def labels(self) -> Labels:
        """The labels that an answer may use, which leave out the kit's own parts."""
        return Labels(self._data_before)

    def _value(self, expression: str) -> Any:
        return _expression(expression)(self.known)

    def _ask(self, id: str, question: Question, answers: Answers) -> None:
        key, default = f"{self.kit.id}.{id}", self._value(question.default)
        is_asked = self._value(question.when)
        if question.type == "flag":
            self.known[id] = self.shown[key] = is_asked and answers.get(key, default) is True
            self.boxes += [Box(key, question.label, "flag", question.help)] if is_asked else []
            return
        self.known[id] = self._read(question, str(default))
        if not is_asked:
            return
        self.shown[key] = typed = text_in(answers, key)
        self.boxes.append(self._box(key, question, str(default)))
        try:
            if typed:
                self.known[id] = self._read(question, clean_text(typed, question.label))
        except Refusal as refusal:
            self.mistake = self.mistake or Message(f"{question.label}: ", refusal)

    def _choices(self, question: Question) -> Mapping[str, str]:
        attributes = self._rules.book.attributes.items()
        return (
            {id: a.label for id, a in attributes}
            if question.type == "attribute"
            else question.choices
        )

    def _box(self, key: str, question: Question, default: str) -> Box:
        # The default has no value of its own, so that it follows the earlier answers.
        choices = {
            "" if id == default else id: each for id, each in self._choices(question).items()
        }
        widget = _WIDGETS[question.type]
        hint = self.labels.with_labels(default) if widget == "formula" else default
        return Box(key, question.label, widget, question.help, choices, hint)

    def _read(self, question: Question, text: str) -> Any:
        match question.type:
            case "number":
                return self._number(question, text)
            case "numbers":
                return [self._number(question, each) for each in numbers_in(text)]
            case "names":
                return list(names_with_details(text))
            case "name":
                return clean_name(text, "It")
            case "dice":
                notation.distribution(text)
                return one_line(text)
            case "sheet_dice":
                typed_formula(self._rules.book, text := self.labels.with_ids(one_line(text)), DICE)
                return text
            case "dice_list":
                return [self._read(replace(question, type="dice"), each) for each in items_in(text)]
            case "formula" | "formula_with_dice":
                return text and self._formula(question, self.labels.with_ids(one_line(text)))
        if text not in self._choices(question):
            raise Refusal(f"{quote(text)} is not on offer. Choose again.")
        return text

    def _number(self, question: Question, text: str) -> int:
        # A step die's score is written d8.
        prefix = question.prefix or self._rules.book.spec.scale.prefix
        number = parse_number(text.lower().removeprefix(prefix), "It")
        if not (isinstance(number, int) and question.min <= number <= question.max):
            raise Refusal(f"It needs a whole number from {question.min:,} to {question.max:,}.")
        return number

    def _formula(self, question: Question, text: str) -> str:
        if "#" in text:
            raise Refusal("Leave out the # and what follows it.")
        has_dice = bool(_DICE.search(text))
        if has_dice and question.type != "formula_with_dice":
            raise Refusal("This takes a number or a formula, but no dice.")
        names = Names(self._rules.book, dice=has_dice)
        try:
            code = names.compile(parse(text, is_id=names.is_id), DICE if has_dice else NUMBER)
        except FormulaError as error:
            raise Refusal(str(error)) from None
        # Half a hit point could never be taken away.
        return f"floor({text})" if _may_be_a_fraction(code) else text

    def add(self) -> None:
        """Copy the kit's parts into the rules. A list that they have already grows."""
        if self.mistake:
            raise Refusal(self.mistake)
        module = _template(self.kit.rules).make_module(self.known)
        self.for_later |= {k: each for k, each in vars(module).items() if not k.startswith("_")}
        text, rules = str(module).strip("\n") + "\n", self._rules
        parts, data = as_data(read(text, self.kit.label)), deepcopy(rules.data)
        new = ""
        for path, section in _sections(text):
            if rules.can_append(path):
                new += "\n" + section.lstrip("\n")
            else:
                _merge(data, parts, path)
        rules.write(data)
        rules.append(self.kit.label, new)


def _may_be_a_fraction(code: Code) -> bool:
    match code.node:
        case tree.Call(function="floor" | "ceil" | "round"):
            return False
        case tree.Literal(value=Fraction()):
            return True
        case tree.Arithmetic(operators=operators) if "/" in operators:
            return True
    return any(map(_may_be_a_fraction, code.parts))


def _sections(text: str) -> Iterator[tuple[tuple[str, ...], str]]:
    """Yield each section's path and its text, with the comments above it."""
    found, start = statements(text), 0
    header = found[0]
    for each, after in zip(found, [*found[1:], None], strict=True):
        if after is None or after.is_header:
            yield tuple(map(str, header.path)), text[start : each.end]
            start, header = each.end, after or header


def _merge(into: Data, parts: Data, path: tuple[str, ...] = ()) -> None:
    """Merge what `parts` has at a path into other data."""
    for key in path[:1] or parts:
        old, new = into.get(key), parts[key]
        if isinstance(new, dict) and (old is not None or path[1:]):
            _merge(into.setdefault(key, {}), new, path[1:])
        else:
            into[key] = [*old, *new] if isinstance(old, list) else new
