"""Building a rulebook's actions and creation steps."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, zip_longest
from typing import Any, NamedTuple, TypeVar

from statwright.formula.code import FLAG, NUMBER, Code, Type, constant
from statwright.rulebook.compile.names import Names
from statwright.rulebook.compile.term_compiler import DEFINITION, TermCompiler
from statwright.rulebook.dependencies import Graph
from statwright.rulebook.model import (
    Action,
    Case,
    InputTerm,
    Reference,
    ResultTerm,
    RollTerm,
    RowNames,
    Rows,
    Term,
)
from statwright.rulebook.syntax import schema
from statwright.rulebook.syntax.faults import KeyPath, RulebookError, check_known
from statwright.rulebook.syntax.reserved import KEYWORDS, RESERVED
from statwright.words import label_from, one_line, quote, suggest

T = TypeVar("T", bound=Term)


def is_for_each_target(term: Term) -> bool:
    return isinstance(term.spec, schema.ValueSpec) and term.spec.each == "target"


class _Owner(NamedTuple):
    """Something that an action takes parts from."""

    spec: schema.Common
    # The ids of the values that answer its inputs: those of the actions that use it.
    answered: frozenset[str]


class ActionBuilder:
    """A compiler for one action. `attribute` is set for a creation step that has `each`."""

    def __init__(
        self, compiler: TermCompiler, path: KeyPath, spec: schema.ActionSpec, attribute: str = ""
    ):
        self.compiler, self.book, self.path = compiler, compiler.book, path
        id = str(path[-1])
        self.bound = {"attribute": (attribute, self.book.scores.key_type)} if attribute else {}
        # By path, the action and then all that it uses.
        self.owners: dict[KeyPath, _Owner] = {}
        self._add_owner(path, spec, frozenset())
        said = (each for each, _ in self.owners.values() if "targets" in each.model_fields_set)
        targets = getattr(next(said, spec), "targets", "none")
        self.spec = spec = spec.model_copy(update={"targets": targets})
        self.action = Action(id, spec.label or label_from(id), compiler.basis(path, spec), spec)

    def _add_owner(self, path: KeyPath, spec: schema.Common, answered: frozenset[str]) -> None:
        self.owners[path] = _Owner(spec, answered)
        common, actions = self.book.spec.common, self.book.spec.actions
        for index, name in enumerate(spec.uses if isinstance(spec, schema.ActionSpec) else ()):
            id = name.removeprefix("actions.")
            if name in common:
                self.owners.setdefault(("common", name), _Owner(common[name], answered))
            elif id == name or id not in actions:
                fix = suggest(name, [*common, *(f"actions.{each}" for each in actions)])
                message = f"There is no common part {quote(name)}. {fix}"
                raise RulebookError((*path, "uses", index), message)
            elif ("actions", id) == self.path:
                raise RulebookError((*path, "uses", index), "An action cannot use itself.")
            elif ("actions", id) not in self.owners:
                self._add_owner(("actions", id), actions[id], answered.union(spec.values))

    def names(self, path: KeyPath, *, dice: bool = False) -> Names:
        answered = self.owners[path[:2]].answered
        return Names(self.book, action=self.action, bound=self.bound, dice=dice, answered=answered)

    def parts(self, section: str) -> Iterator[tuple[KeyPath, str, Any]]:
        """Yield the action's own parts, and then those that it uses and does not replace."""
        found: dict[str, tuple[KeyPath, Any]] = {}
        for owner, (spec, _) in self.owners.items():
            self.compiler.count(1 + len(getattr(spec, section)))
            for id, part in getattr(spec, section).items():
                found.setdefault(id, (owner, part))
        for id, (owner, part) in found.items():
            yield (*owner, section, id), id, part

    def listed(self, section: str) -> Iterator[tuple[KeyPath, Any]]:
        """Yield the action's own changes or outcomes, and then those that it uses."""
        for owner, (spec, _) in self.owners.items():
            for index, part in enumerate(getattr(spec, section)):
                yield (*owner, section, index), part

    def term(self, path: KeyPath, id: str, kind: type[T], spec: schema.Shown) -> T:
        # A shared part is the book's unless it says otherwise, whichever action uses it.
        basis = self.compiler.basis(path, spec, None if path[0] == "common" else self.action.basis)
        term = kind(id, spec.label or label_from(id), basis, spec, key=id)
        return replace(term, id=f"input.{id}") if kind is InputTerm else term

    def _attribute_answered(self, id: str, value: schema.Computed) -> str | None:
        """Return the attribute that a value names, if it answers an input that asks for one."""
        asked = (spec.inputs.get(id) for spec, answered in self.owners.values() if id in answered)
        named = (value.formula or "").strip("' ").lower()
        is_asked = any(each and each.type == "attribute" for each in asked)
        return named if is_asked and named in self.book.attributes else None

    def build(self) -> Action:
        action, compiler = self.action, self.compiler
        compiler.count(DEFINITION + len(self.spec.report))
        for path, id, entry in self.parts("inputs"):
            if id in self.owners[path[:2]].answered:
                continue
            compiler.check_id(path, id, RESERVED - KEYWORDS)
            action.inputs[id] = self.term(path, id, InputTerm, entry)
            compiler.entry(action.inputs[id], path, self.names(path))
            if entry.from_:
                self.check_sources(path, entry)
        kinds: dict[str, type[Term]] = {"rolls": RollTerm, "values": ResultTerm}
        for section, kind in kinds.items():
            for path, id, value in self.parts(section):
                compiler.check_id(path, id)
                is_each_target = kind is RollTerm and value.each == "target"
                if id in action.results or value.parameters or (value.each and not is_each_target):
                    raise RulebookError(
                        path,
                        "It needs an id of its own, and no `parameters`. "
                        'Only a roll takes `each`, and only each = "target".',
                    )
                action.results[id] = term = self.term(path, id, kind, value)
                names, want = self.names(path, dice=kind is RollTerm), None
                if attribute := self._attribute_answered(id, value):
                    term.type = want = self.book.scores.key_type
                    value = value.model_copy(update={"formula": f"'{attribute}'"})
                compiler.value(term, path, value, names, want)
        self.outcome()
        compiler.compile_pending()
        for path, id, condition in self.parts("refuse"):
            with compiler.checking(path):
                basis = compiler.basis(path, condition, action.basis)
                rule = compiler.rule(id, path, condition, self.names(path), basis)
                if any(isinstance(read.terms()[0], RollTerm) for read in self.reads(rule.codes)):
                    raise RulebookError(
                        path, "A refusal comes before any roll. Make this an outcome."
                    )
                action.refusals.append(rule)
        for path, text in self.listed("changes"):
            with compiler.checking(path):
                action.changes.append(compiler.change(path, text, self.names(path)))
        self.report()
        if self.spec.targets in ("several", "any"):
            self.check_several()
        return action

    def reads(self, codes: Iterable[Code]) -> list[Reference | RowNames]:
        found = list(Graph().references(codes))
        self.compiler.count(len(found) // 5)
        return found

    def varies_by_target(self, codes: Iterable[Code]) -> bool:
        reads = self.reads(codes)
        return any(read.of_target or is_for_each_target(read.terms()[0]) for read in reads)

    def check_sources(self, path: KeyPath, entry: schema.TypedSpec) -> None:
        lists = [
            id
            for id, named in self.book.named.items()
            if isinstance(named, Rows) or (isinstance(named, Term) and named.type.kind == "many")
        ]
        known = ["attribute", *lists, *(f"library.{id}" for id in self.book.lists)]
        if self.spec.targets != "none":
            known += [f"target.{id}" for id in lists]
        for source in entry.from_:
            check_known((*path, "from"), source, known, "It cannot choose from")

    def outcome(self) -> None:
        compiler = self.compiler
        owners = self.owners.items()
        deciding = [(path, spec) for path, (spec, _) in owners if spec.outcome or spec.outcomes]
        for path, spec in deciding:
            if spec.outcome and spec.outcomes:
                raise RulebookError(path, "It has both `outcome` and `outcomes`. Keep one.")
        if not deciding:
            return
        owner, formula = deciding[0][0], deciding[0][1].outcome
        path = (*owner, "outcome" if formula else "outcomes")
        term = self.term(path, "outcome", ResultTerm, formula or schema.ValueSpec.model_construct())
        self.action.results["outcome"] = term

        def compile() -> None:
            if formula:
                compiler.formula(term, path, formula, self.names(path))
                if not term.type.words:
                    raise RulebookError(path, "An outcome is a word, from a table or in 'quotes'.")
            else:
                term.cases = tuple(self.cases())
                term.type = Type("text", tuple(dict.fromkeys(case.text for case in term.cases)))
            if any("," in word for word in term.type.words or ()):
                raise RulebookError(
                    path, "Commas join several targets' outcomes. Take this one out."
                )

        compiler.later(term, path, compile)

    def cases(self) -> Iterator[Case]:
        """Yield the outcomes, up to the one that takes the rest. That must end its own list."""
        outcomes = list(self.listed("outcomes"))
        for (path, outcome), after in zip_longest(outcomes, outcomes[1:]):
            is_misplaced = after and after[0][:-1] == path[:-1] and outcome.when is None
            if is_misplaced or not (after or outcome.when is None):
                raise RulebookError(
                    path, "Every outcome needs a `when` but the last, which takes the rest."
                )
            when = None
            if outcome.when is not None:
                when = self.compiler.code((*path, "when"), outcome.when, self.names(path), FLAG)
            basis = self.compiler.basis(path, outcome) if outcome.basis else None
            word = constant(1, outcome.id, Type("text", (outcome.id,)))
            yield Case(outcome.id, word, when, basis, one_line(outcome.when or ""))
            if when is None:
                return

    def report(self) -> None:
        results = self.action.results
        for index, id in enumerate(self.spec.report):
            check_known((*self.path, "report", index), id, results, "It has no roll or value")
        if "total" in results and results["total"].type != NUMBER:
            raise RulebookError((*self.path, "values", "total"), "A total is a number.")
        used = (getattr(spec, "report", ()) for spec, _ in self.owners.values())
        ids = dict.fromkeys(chain(["total"], *used))
        self.action.reported = [results[id] for id in ids if id in results and id != "outcome"]

    def check_several(self) -> None:
        """Refuse a roll or a change that happens once but depends on which target is meant."""
        for id, term in self.action.results.items():
            is_shared = isinstance(term, RollTerm) and not is_for_each_target(term)
            if is_shared and self.varies_by_target(term.codes()):
                raise RulebookError(
                    (*self.path, "rolls", id),
                    "One roll serves every target, so it cannot read the target or its rolls. "
                    'Use a value, or add each = "target".',
                )
        for (path, _), change in zip(self.listed("changes"), self.action.changes, strict=False):
            codes = filter(None, (change.code, change.when, change.reference.key))
            if not change.reference.of_target and self.varies_by_target(codes):
                raise RulebookError(
                    path,
                    "With several targets, the actor changes once, so this cannot read a target.",
                )
