"""A game's reference, made from its rulebook. The terminal, the web and the docs all draw this."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace

from statwright import limits
from statwright.arithmetic import show
from statwright.engine.explain.prose import change_prose, prose
from statwright.engine.explain.working import in_words
from statwright.formula import tree
from statwright.formula.code import Code, Type
from statwright.reports.library_listing import described, find_entries
from statwright.rulebook.model import (
    Action,
    Basis,
    Case,
    Change,
    Family,
    FieldTerm,
    ResultTerm,
    RollTerm,
    Rows,
    Rule,
    Rulebook,
    Term,
    ValueTerm,
)
from statwright.rulebook.syntax import schema
from statwright.sorting import matches
from statwright.words import label_from, listed, one_line

_STACKING = {
    "sum": "they add up",
    "best": "only the best increase counts",
    "best_and_worst": "only the best increase and the worst penalty count",
}


@dataclass(frozen=True)
class Clause:
    """One line of an article. `formula` is as the rulebook writes it, or in words for players."""

    text: str
    formula: str = ""
    basis: Basis | None = None


@dataclass(frozen=True)
class Article:
    """One part of a game, such as a value or an action. For players it has no `id`."""

    id: str
    label: str
    help: str
    basis: Basis | None = None
    clauses: list[Clause] = field(default_factory=list)


def reference(
    book: Rulebook, *, for_players: bool = False, search: str = ""
) -> dict[str, list[Article]]:
    """Return the articles that have every word of `search`, by chapter.

    Players get labels and words in place of ids and formulas.
    """
    spec, writer = book.spec, ArticleWriter(book, for_players)

    def named(ids: Iterable[str]) -> list[Article]:
        return [article for id in ids for article in writer.part(id)]

    # A rule with `each` is compiled many times under one id.
    rules = {rule.id.partition(".")[0]: rule for rule in book.rules}
    steps = {step.id: step for step in book.creation}
    chapters = {
        "Attributes": [_scale(book), *map(writer.attribute, book.attributes)],
        "Options": [*map(writer.term, book.options.values())],
        "Fields": named(spec.fields),
        "Values": named(spec.values),
        "Conditions": [*map(writer.term, book.conditions.columns.values())],
        "Tables": named(spec.tables),
        "Rules": [writer.rule(id, rules[id]) for id in spec.rules],
        "Creation": [*map(writer.action, steps.values())],
        "Actions": [*map(writer.action, book.actions.values())],
        "Library": [*library_articles(book, book.lists, search)],
        "For the GM to judge": [Article("", title, text) for title, text in spec.guidance.items()],
    }
    return {
        title: [replace(each, id="") if for_players else each for each in found]
        for title, articles in chapters.items()
        if (found := [each for each in articles if matches(search, _words(each))])
    }


def _words(article: Article) -> str:
    """Return all that a reader can see of an article, with the reasons for its rulings."""
    bases = filter(None, (article.basis, *(clause.basis for clause in article.clauses)))
    words = [f"{clause.text} {clause.formula}" for clause in article.clauses]
    return " ".join([article.label, article.help, *words, *(b.reason or b.source for b in bases)])


def departures(chapters: dict[str, list[Article]]) -> list[tuple[str, Basis]]:
    """Return every rule that is not the book's own, once, with the labels of its articles."""
    found: dict[tuple[Basis, str], list[str]] = {}
    for article in (each for articles in chapters.values() for each in articles):
        for basis in (article.basis, *(clause.basis for clause in article.clauses)):
            if basis and basis.kind != "book":
                unexplained = "" if basis.reason or basis.source else article.label
                found.setdefault((basis, unexplained), []).append(article.label)
    return [(", ".join(dict.fromkeys(labels)), basis) for (basis, _), labels in found.items()]


def library_articles(book: Rulebook, lists: Collection[str], search: str = "") -> Iterator[Article]:
    """Yield these lists, with the entries that match. Templates are secret, and left out."""
    for id, rows in book.lists.items():
        entries = find_entries(book, id, search) if id in lists else []
        clauses = []
        for entry in (described(book, each) for each in entries[: limits.REFERENCE_ENTRIES]):
            summary = ". ".join(filter(None, (entry.summary, one_line(entry.help))))
            clauses.append(Clause(f"{entry.name}: {summary}" if summary else entry.name))
        if more := len(entries) - len(clauses):
            clauses.append(Clause(f"And {more:,} more"))
        if clauses:
            yield Article(f"library.{id}", rows.label, "", clauses=clauses)


def _basis(part: schema.Sourced) -> Basis:
    return Basis(part.basis or "book", part.reason, part.source)


def _scale(book: Rulebook) -> Article:
    scale = book.spec.scale
    average, start, *steps = (
        scale.prefix + show(n) for n in (book.average, book.start, *scale.steps)
    )
    help = f"The average is {average}, which an NPC takes unless told otherwise."
    help += "" if start == average else f" A new hero starts from {start}."
    help += f" A score is {listed(steps)}." if steps else ""
    spread = Basis("ruling", "The spread serves only to draw NPCs and to convert between games.")
    own = book.text is not None and not book.spec.extends
    clause = Clause(f"Spread: {show(book.spread)}", basis=None if own else spread)
    return Article("", "The scale", help, _basis(book.spec.scale), [clause])


@dataclass(frozen=True)
class ArticleWriter:
    """A writer of articles about a rulebook's parts, for its designer or for players."""

    book: Rulebook
    for_players: bool = False
    # The variable of the `each =` that the part is under.
    each: str = ""

    def name(self, id: str, label: str) -> str:
        return label if self.for_players else id

    def word(self, word: str, type: Type) -> str:
        is_attribute = type.kind == "attribute" and word in self.book.attributes
        label = self.book.attributes[word].label if is_attribute else self.book.word(word)
        return self.name(word, label)

    def formula(self, text: str, code: Code) -> str:
        return prose(self.book, code, self.each) if self.for_players else text

    def change(self, change: Change) -> str:
        return change_prose(self.book, change, self.each) if self.for_players else change.text

    def attribute(self, id: str) -> Article:
        attribute = self.book.attributes[id]
        clauses = [Clause(attribute.spec.governs)] if attribute.spec.governs else []
        if attribute.is_derived:
            clauses += self.cases(attribute.term, "Set when creation ends")
        return Article(id, attribute.label, attribute.spec.help, attribute.term.basis, clauses)

    def part(self, id: str) -> list[Article]:
        """Return the articles of a field, value or table, with how its picks count."""
        first, *others = self.named(self.book.named[id])
        rows = self.book.lists.get(id)
        if not (rows and rows.is_offered):
            return [first, *others]
        if not rows.has_cells:
            others += map(self.term, rows.columns.values())
        return [replace(first, clauses=[*first.clauses, *self.picks(rows)]), *others]

    def picks(self, rows: Rows) -> Iterator[Clause]:
        if rows.closed:
            yield Clause("Only what the library lists can be picked")
        entries = self.book.entries(rows.id)
        if not (rows.spec.grants_basis or any(entry.grants for entry in entries)):
            return
        how = "are lasting" if rows.lasting else "count as bonuses"
        if when := rows.grants_when:
            formula = self.formula(when.text, when.code)
            yield Clause(f"A pick's grants {how} when", formula, rows.grants_basis)
        else:
            yield Clause(f"A pick's grants {how}", basis=rows.grants_basis)

    def named(self, named: Term | Family | Rows) -> list[Article]:
        if isinstance(named, Term):
            return [self.term(named)]
        if isinstance(named, Rows):
            standard = listed(named.standard, "and")
            has = [Clause(f"Every sheet has {standard}")] if named.standard else []
            own = Article(f"{named.id}.NAME", named.label, named.spec.help, named.basis, has)
            return [own, *map(self.term, named.columns.values())]
        first, *others = named.members.values()
        variable = (first.spec.each or "").rpartition(".")[2]
        clauses = replace(self, each=variable).term(first).clauses
        for other in others:
            if isinstance(other.spec, schema.StoredField) and other.key in other.spec.defaults:
                clauses += self.cases(other, f"Default for {self.word(other.key, named.key_type)}")
        id = f"{named.id}.{variable.upper()}"
        label = self.name(named.label, f"{named.label}, for each {label_from(variable).lower()}")
        return [Article(id, label, first.spec.help, first.basis, clauses)]

    def term(self, term: Term) -> Article:
        id = term.id_in("NAME")
        label = f"{term.rows.label}: {term.label}" if term.rows else term.label
        if term.parameters:
            id += f"({', '.join(term.parameters)})"
            given = "; ".join(f"the {label_from(each).lower()}" for each in term.parameters)
            label = self.name(label, f"{label} ({given})")
        if term.lookup:
            rows = [(self.word(row.key, term.lookup.key_type), row) for row in term.lookup.rows]
            text = "; ".join(f"{key}: {in_words(self.book, row.value, term)}" for key, row in rows)
            own = [Clause(f"Row {key}", basis=_basis(r.cell)) for key, r in rows if r.cell.basis]
            return Article(id, label, term.spec.help, term.basis, [Clause(text), *own])
        clauses = [] if isinstance(term, ValueTerm) else [Clause(f"Takes {self.entry(term)}")]
        clauses += self.cases(term, "" if isinstance(term, ValueTerm) else "Default")
        if (pool := term.bonus) and (pool.stacking != "sum" or pool.shares):
            others = [self.name(other.id, other.label) for other in pool.shares]
            shares = f", along with those to {listed(others, 'and')}" if others else ""
            how = _STACKING[pool.stacking]
            clauses.append(Clause(f"Of its bonuses{shares}, {how}", basis=pool.basis))
            if pool.stacking == "best":
                clauses.append(Clause("Every penalty counts", basis=pool.penalties))
        return Article(id, label, term.spec.help, term.basis, clauses)

    def entry(self, term: Term) -> str:
        """Return what may be typed for a field, option, column or input."""
        entry = term.typed
        kinds = {"flag": "yes or no", "many": "a list", "number": "a number"}
        text = kinds.get(term.type.kind, str(term.type))
        if entry.choices:
            text = listed(self.word(choice, term.type) for choice in entry.choices)
        elif entry.from_:
            text = f"one of {listed(map(self.source, entry.from_))}"
        if term.minimum is not None:
            text += f", at least {show(term.minimum)}"
        if term.maximum is not None:
            text += f", at most {show(term.maximum)}"
        for word, limit in ("least", term.min_formula), ("most", term.max_formula):
            if limit:
                formula = prose(self.book, limit.code) if self.for_players else limit.text
                text += f", at {word} {formula}"
        if entry.late:
            text += ", to roll again" if entry.rerolls else ", even after the roll"
        if isinstance(term, FieldTerm) and term.stored.locked:
            text += ", locked"
        return text + (", optional" if entry.optional else "")

    def source(self, source: str) -> str:
        """Return one of the lists that an input chooses `from`."""
        if source == "attribute":
            return "the attributes"
        target, _, id = source.rpartition(".")
        if target == "library":
            return f"the library's {self.book.lists[id].label.lower()}"
        return ("the target's " if target else "") + self.name(id, self.book.named[id].label)

    def default(self, term: Term) -> str:
        case = term.cases[0]
        if (
            len(term.cases) > 1
            or case.code.reference
            or not isinstance(case.code.node, tree.Literal)
        ):
            return self.formula(case.text, case.code)
        value = case.code.run(None)
        is_word = isinstance(value, str) and term.type.words
        return in_words(self.book, value, term if self.for_players and is_word else None)

    def cases(self, term: Term, title: str) -> list[Clause]:
        """Return a term's formula or its cases, and then its floor and cap."""

        def clause(text: str, case: Case) -> Clause:
            formula = self.formula(case.text, case.code)
            if case.when:
                formula = f"{self.formula(case.when_text, case.when)} → {formula}"
            heading = f"{title}, {text.lower()}" if title and text else title or text
            return Clause(heading, formula, case.basis)

        if len(term.cases) != 1:
            clauses = [clause("If" if case.when else "Otherwise", case) for case in term.cases]
        elif isinstance(term, ValueTerm | RollTerm | ResultTerm):
            clauses = [clause("", term.cases[0])]
        else:
            clauses = [Clause(title, self.default(term), term.cases[0].basis)]
        bounds = (("At least", term.at_least), ("At most", term.at_most))
        return clauses + [clause(text, bound) for text, bound in bounds if bound]

    def rule(self, id: str, rule: Rule) -> Article:
        spec = self.book.spec.rules[id]
        binds = "a new hero" if rule.at_creation else "anyone"
        level = {"error": "An error", "warning": "A warning", "note": "A note"}[rule.level]
        writer = replace(self, each="attribute") if spec.each == "attribute" else self
        clause = Clause(f"{level} for {binds} when", writer.formula(rule.when_text, rule.when))
        return Article(id, label_from(id), spec.help, rule.basis, [clause])

    def action(self, action: Action) -> Article:
        each = action.spec.each if isinstance(action.spec, schema.CreationStepSpec) else None
        clauses = list(replace(self, each=each or "").action_clauses(action))
        return Article(action.id, action.label, action.spec.help, action.basis, clauses)

    def action_clauses(self, action: Action) -> Iterator[Clause]:
        def own(basis: Basis) -> Basis | None:
            return basis if basis != action.basis and basis.kind != "book" else None

        if action.spec.targets != "none":
            yield Clause(f"Targets: {action.spec.targets}")
        for term in action.inputs.values():
            default = f", by default {self.default(term)}" if term.cases else ""
            basis = (term.cases[0].basis if term.cases else None) or own(term.basis)
            name = self.name(f"Input {term.key}", term.label)
            yield Clause(
                f"{name}: {self.entry(term)}{default}. {term.spec.help}".strip(), "", basis
            )
        for rule in action.refusals:
            yield Clause("Refused when", self.formula(rule.when_text, rule.when), own(rule.basis))
        for term in action.results.values():
            for clause in self.cases(term, self.name(term.id, term.label)):
                yield replace(clause, basis=clause.basis or own(term.basis))
        yield from (Clause("Changes", self.change(change)) for change in action.changes)
