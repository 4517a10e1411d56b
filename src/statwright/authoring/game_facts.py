"""What a kit may ask about the game that it is added to. It knows the game only by its roles."""

import re
from functools import cached_property

from statwright.authoring.labels import free_id
from statwright.errors import Refusal
from statwright.rulebook.dependencies import terms_read
from statwright.rulebook.model import Action, FieldTerm, LibraryEntry, Rulebook, Term
from statwright.rulebook.syntax.faults import KeyPath
from statwright.rulebook.typed_values import find_attribute
from statwright.words import fold, fold_id, quote, suggest


class GameFacts:
    def __init__(self, book: Rulebook) -> None:
        self.book, self.roles, self.scale = book, book.roles, book.spec.scale
        self.attributes = list(book.attributes)
        self.check = book.actions.get(fold_id(book.roles.check or ""))

    def has(self, id: str) -> bool:
        """Return whether the sheet has this id, as something other than an attribute."""
        return id in self.book.named and id not in self.book.attributes

    def has_action(self, *ids: str) -> bool:
        return any(id in self.book.actions or id in self.book.steps for id in ids)

    def free(self, id: str) -> str:
        return free_id(id, self.book.named)

    def outcome(self, word: str, tone: str) -> str:
        """Return an id for an outcome. A tone holds in every roll, and a dodge's `hit` is bad."""
        others = (id for action in self.book.actions.values() for id in action.outcomes)
        return free_id(word, [id for id in others if self.book.tone(id) != tone])

    def attribute(self, *meanings: str) -> str:
        """Return the attribute with the first of these meanings that any has, or else the first."""
        attributes = self.book.attributes.items()
        found = (id for meaning in meanings for id, a in attributes if meaning in a.spec.meanings)
        return next(found, self.attributes[0])

    def attribute_behind(self, id: str) -> str | None:
        """Return an attribute that a value is worked out from, if the game has that value."""
        value = self.book.named.get(id)
        read = terms_read(value.codes()) if isinstance(value, Term) else set()
        return next((name for name, a in self.book.attributes.items() if a.term in read), None)

    def attribute_called(self, name: str) -> str:
        if id := find_attribute(self.book, name):
            return id
        labels = [each.label for each in self.book.attributes.values()]
        raise Refusal(f"There is no attribute {quote(name)}. {suggest(name, labels)}")

    def entry(self, list_id: str, name: str) -> LibraryEntry | None:
        return self.book.library.get((list_id, fold(name)))

    def standard_row(self, list_id: str, name: str) -> str | None:
        """Return the spelling of a row that every sheet has, if there is one of this name."""
        rows = self.book.lists[list_id].spec.rows
        return next((each for each in rows if fold(each) == fold(name)), None)

    def nearest_score(self, score: float) -> int:
        return min(self.scale.steps or [round(score)], key=lambda step: abs(step - score))

    def spread_out(self, average: int, lowest: int, highest: int) -> list[int]:
        """Return a score for each attribute, evenly from high to low around the average."""
        reach, count = min(average - lowest, highest - average), len(self.attributes)
        shares = (1 - 2 * place / (count - 1) if count > 1 else 0 for place in range(count))
        return [self.nearest_score(average + reach * share) for share in shares]

    @cached_property
    def _inputs(self) -> list[Term]:
        return list(self.check.inputs.values()) if self.check else []

    @property
    def stat(self) -> Term | None:
        """The input of the attribute roll that names the attribute."""
        return next((each for each in self._inputs if each.type.kind == "attribute"), None)

    @property
    def reads_only_the_score(self) -> bool:
        """Whether any number could stand in for that attribute, since nothing asks which it is."""
        text = self.check.spec.model_dump_json(warnings=False) if self.check else ""
        # It is asked by a lookup, or by a comparison with a word.
        asks = r"{0}(\]|\s*([=!]?=|(not )?in)\s*\(?')"
        return self.stat is not None and not re.search(asks.format(self.stat.id), text)

    @property
    def modifier(self) -> Term | None:
        """Its input that makes it easier: a signed number that is usually 0."""
        return next((t for t in self._inputs if t.spec.signed and t.plain_default == 0), None)

    @property
    def difficulty(self) -> Term | None:
        """Its input that is the number to reach."""
        numbers = (t for t in self._inputs if t.type.kind == "number" and t is not self.modifier)
        fitting = (t for t in numbers if t.is_needed or t.plain_default or t.key == "difficulty")
        return next(fitting, None)

    @property
    def own_success(self) -> str:
        """When it succeeds, if it has two outcomes with names of its own, such as `saved`."""
        plain = self.check.spec.outcomes if self.check else []
        is_own = len(plain) == 2 and self.successes == [plain[0].id] != ["success"]
        return when if is_own and "input." not in (when := plain[0].when or "") else ""

    @property
    def successes(self) -> list[str]:
        """Its outcomes that are good or mixed."""
        outcomes = self.check.outcomes if self.check else ()
        return [each for each in outcomes if self.book.tone(each) in ("good", "mixed")]

    @property
    def harm(self) -> tuple[str, bool] | None:
        """The field that health follows, and whether damage raises it."""
        hurt = self.book.actions.get(fold_id(self.roles.hurt or ""))
        health = self.book.role(self.roles.health)
        behind = {health, *terms_read(health.codes())} if health else set()
        for change in hurt.changes if hurt else ():
            term = change.reference.first
            if term in behind and isinstance(term, FieldTerm) and change.operator != "=":
                return term.id, change.operator == "+="
        return None

    @property
    def health_has_floor(self) -> bool:
        health = self.book.role(self.roles.health)
        return bool(health and health.at_least)

    @property
    def checks(self) -> list[Action]:
        """The actions that roll as the attribute roll does, but for those that use another."""
        shared = {term.key for term in (self.modifier, self.difficulty) if term}
        return [
            action
            for action in self.book.actions.values()
            if action.rolls and shared & action.inputs.keys()
            if all(each in self.book.spec.common for each in action.spec.uses)
        ]

    def with_modifier(self, more: str) -> dict[KeyPath, str]:
        """Return the formulas of those actions that read the modifier, with `more` added to it."""
        name = self.modifier.id if self.modifier else "(?!)"
        pattern = re.compile(rf"\b{name}\b", re.I)
        return {
            self.book.paths[term]: pattern.sub(f"({name} {more})", term.cases[0].text)
            for action in self.checks
            for id, term in action.results.items()
            if id != "outcome" and len(term.cases) == 1 and pattern.search(term.cases[0].text)
        }
