"""The dependency graph: what each term reads, through its formulas and through grants to it."""

from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from statwright import limits
from statwright.formula import tree
from statwright.formula.code import Code
from statwright.rulebook.caching import cached_with_book
from statwright.rulebook.model import Case, Grant, Reference, RowNames, Rows, Rulebook, Term

# Grants that may be in play, each with the list that it comes from.
Granted = Iterable[tuple[Rows, Grant]]


class Edge(NamedTuple):
    """One thing that a term reads. `rows` and `grant` are set if it is read through a grant."""

    read: Reference | RowNames
    rows: Rows | None = None
    grant: Grant | None = None


class Graph:
    """The terms of a rulebook, joined by their formulas and by the given grants."""

    def __init__(self, granted: Granted = ()) -> None:
        self._grant_edges: dict[str, dict[tuple[Rows, Reference | RowNames, bool], Edge]] = {}
        for rows, grant in granted:
            edges = self._grant_edges.setdefault(grant.term.id, {})
            # A term that takes a grant also depends on which rows the list holds.
            for read in (Reference(rows.names), *_read_by(grant_codes(rows, grant))):
                edges.setdefault((rows, read, grant.is_cell), Edge(read, rows, grant))
        self._fields: dict[Term, set[str] | None] = {}

    def edges(self, term: Term, permanent: bool = False) -> Iterator[Edge]:
        """Yield what a term reads directly. A permanent value takes no grants."""
        yield from map(Edge, _read_by(term.codes()))
        for taker in term.bonus_takers:
            edges = self._grant_edges.get(taker.id, {}).values()
            yield from (e for e in edges if not permanent or (e.grant and e.grant.is_cell))

    def references(self, codes: Iterable[Code]) -> Iterator[Reference | RowNames]:
        """Yield everything that the formulas may read, directly or through other terms."""
        waiting, seen = list(_read_by(codes)), set()
        while waiting:
            yield (read := waiting.pop())
            if isinstance(read, Reference):
                for term in read.terms():
                    if (term, read.permanent) not in seen:
                        seen.add((term, read.permanent))
                        waiting += (edge.read for edge in self.edges(term, read.permanent))

    def terms_read(self, codes: Iterable[Code]) -> set[Term]:
        found = (each for each in self.references(codes) if isinstance(each, Reference))
        return {term for reference in found for term in reference.terms()}

    def fields_read(self, codes: Iterable[Code]) -> set[str]:
        """Return the ids of all that the formulas may read. A column counts as its field."""
        return {field_id(term) for read in self.references(codes) for term in read.terms()}

    def term_depends_on(self, term: Term, fields: Collection[str]) -> bool:
        """Return whether a term's value may change when any of these fields does."""
        read = self._fields_behind(term, 0)
        return read is None or not read.isdisjoint(fields)

    def fields_among(self, term: Term, fields: Collection[str]) -> Collection[str]:
        """Return those of some fields that a term's value may change with."""
        read = self._fields_behind(term, 0)
        return fields if read is None else read.intersection(fields)

    def _fields_behind(self, term: Term, depth: int) -> set[str] | None:
        """Return the ids of the fields that a term depends on, or None if it may be any."""
        if term not in self._fields:
            # None is the safe answer for a loop, a very long chain, and dice, which are stored as
            # text that may name any number. A function's dice are never stored.
            self._fields[term] = None
            is_text = term.type.kind == "dice" and not term.parameters
            if not is_text and depth <= limits.CHAIN_DEPTH:
                read = (each for edge in self.edges(term) for each in edge.read.terms())
                below = [self._fields_behind(each, depth + 1) for each in read]
                if None not in below:
                    self._fields[term] = {field_id(term)}.union(*filter(None, below))
        return self._fields[term]

    def depends_on(self, codes: Iterable[Code], fields: Collection[str]) -> bool:
        """Return whether a formula's value may change when any of these fields does."""
        terms = (term for read in _read_by(codes) for term in read.terms())
        return any(self.term_depends_on(term, fields) for term in terms)


@cached_with_book(1)
def graph_of(book: Rulebook) -> Graph:
    """Return the graph with all the grants of a rulebook's library. The loop check builds it."""
    entries = book.library.values()
    return Graph((book.lists[entry.list], grant) for entry in entries for grant in entry.effects)


def _read_by(codes: Iterable[Code]) -> Iterator[Reference | RowNames]:
    for code in codes:
        for read in code.references:
            assert isinstance(read, Reference | RowNames)
            yield read


def grant_codes(rows: Rows, grant: Grant) -> list[Code]:
    """Return the formulas that say whether a grant counts, and how much."""
    when = None if grant.is_cell else rows.grants_when
    return [case.code for case in (when, grant.amount) if isinstance(case, Case)]


def field_id(term: Term) -> str:
    """Return the id under which a character stores a term."""
    rows = term.rows or term.names_of
    return rows.key if rows else term.id


def reading(term: Term, *, permanent: bool = False) -> Code:
    """Return a formula that only names this term, for asking what the term depends on."""
    reference = Reference(term, permanent=permanent)
    return Code(
        tree.Word(0, term.id), term.type, lambda scope: scope.read(reference), (), reference
    )


# Short forms, for a single question.


def terms_read(codes: Iterable[Code], granted: Granted = ()) -> set[Term]:
    return Graph(granted).terms_read(codes)


def fields_read(codes: Iterable[Code], granted: Granted = ()) -> set[str]:
    return Graph(granted).fields_read(codes)


def reads_target(codes: Iterable[Code]) -> bool:
    return any(reference.of_target for reference in Graph().references(codes))
