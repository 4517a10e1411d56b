"""Building the terms of a sheet: attributes, options, fields, tables and values."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property, partial
from typing import Any, TypeVar

from statwright.formula.code import FLAG, NUMBER, Type, constant
from statwright.rulebook.compile.catalogues import complete_catalogues
from statwright.rulebook.compile.names import Names
from statwright.rulebook.compile.table_terms import declare_table
from statwright.rulebook.compile.term_compiler import AlreadyReported, TermCompiler
from statwright.rulebook.model import (
    CONDITIONS,
    NAMES,
    Attribute,
    BonusPool,
    Case,
    Family,
    FieldTerm,
    FunctionTerm,
    NamesTerm,
    OptionTerm,
    Rows,
    Term,
    ValueTerm,
)
from statwright.rulebook.syntax import schema
from statwright.rulebook.syntax.faults import KeyPath, RulebookError, check_known
from statwright.rulebook.syntax.reserved import FREE_AFTER_A_DOT, KEYWORDS, RESERVED
from statwright.rulebook.typed_values import as_stored, read_typed
from statwright.words import clean_name, fold, fold_id, label_from, quote, suggest

T = TypeVar("T", bound=Term)


class SheetTerms:
    def __init__(self, compiler: TermCompiler) -> None:
        self.compiler, self.book, self.spec = compiler, compiler.book, compiler.book.spec
        self.gauges: list[tuple[Term, KeyPath, str, Names]] = []
        self.declared: list[tuple[Term, KeyPath, Names]] = []
        # What every attribute is, as a field.
        self.score = schema.StoredField.model_construct(
            signed=self.spec.scale.signed,
            prefix=self.spec.scale.prefix,
            default=schema.Default.model_construct(value=self.book.start),
            set_at_finish=True,
            locks_at_finish=self.spec.scale.locks_at_finish,
        )

    def declare(self) -> None:
        """Give everything its name, so that a formula may use what is written below it."""
        self.book.scores.key_type = Type("attribute", tuple(self.spec.attributes))
        fields = self.spec.fields
        sections: list[tuple[str, dict[str, Any], Any]] = [
            ("attributes", self.spec.attributes, self.attribute),
            ("options", self.spec.options, self.option),
            ("fields", {id: spec for id, spec in fields.items() if not spec.each}, self.field),
            ("fields", {id: spec for id, spec in fields.items() if spec.each}, self.field),
            ("tables", self.spec.tables, partial(declare_table, self.compiler)),
            ("values", self.spec.values, self.value),
        ]
        for section, parts, declare in sections:
            for id, part in parts.items():
                with self.compiler.checking((section, id)):
                    is_option = section == "options"
                    self.compiler.check_id(
                        (section, id), id, RESERVED - KEYWORDS if is_option else set()
                    )
                    if id in self.book.named and not is_option:
                        raise RulebookError(
                            (section, id), f"The id {quote(id)} is taken. Choose another."
                        )
                    declare((section, id), id, part)
        with self.compiler.checking((CONDITIONS,)):
            self.conditions((CONDITIONS,), self.spec.conditions)
        self.spell()

    def complete(self) -> None:
        self.compiler.compile_pending()
        for term, path, text, names in self.gauges:
            with self.compiler.checking(path):
                if term.type != NUMBER:
                    raise RulebookError(path, "Only a number can be drawn as a gauge.")
                term.out_of = self.compiler.code(path, text, names, NUMBER)
        for term, path, names in self.declared:
            with self.compiler.checking(path):
                if isinstance(hidden := term.spec.hidden, str):
                    # A column is shown for all its rows or for none.
                    names = Names(self.book) if term.rows else names
                    term.hidden_when = self.compiler.code((*path, "hidden"), hidden, names, FLAG)
                if isinstance(term, FieldTerm):
                    self.check_sources(path, term)
        complete_catalogues(self.compiler)
        for id, bonus in self.spec.bonuses.items():
            with self.compiler.checking(("bonuses", id)):
                self.bonus(("bonuses", id), id, bonus)

    def check_sources(self, path: KeyPath, term: Term) -> None:
        book = self.book
        lists = [id for id, each in book.lists.items() if not each.holds_one and id in book.named]
        lists += [f"library.{id}" for id in book.lists]
        for source in term.typed.from_:
            check_known((*path, "from"), source, lists, "It cannot choose from")

    def term(self, path: KeyPath, id: str, kind: type[T], spec: schema.Shown) -> T:
        label = spec.label or label_from(id.rpartition(".")[2])
        return kind(id, label, self.compiler.basis(path, spec), spec)

    def add(self, term: Term, path: KeyPath, names: Names) -> None:
        if term.spec.out_of is not None:
            self.gauges.append((term, (*path, "out_of"), term.spec.out_of, names))
        self.declared.append((term, path, names))
        # A pick's columns are the library's, and appear on no sheet.
        if not term.parameters and (not term.rows or term.rows in self.book.rows):
            self.book.terms.append(term)

    def attribute(self, path: KeyPath, id: str, spec: schema.AttributeSpec) -> None:
        group, scale = spec.group or "Attributes", self.spec.scale
        own = {"label": spec.label, "help": spec.help, "group": group}
        stored = self.score.model_copy(update=own | {"default": spec.default or self.score.default})
        term = FieldTerm(id, spec.label or label_from(id), self.compiler.basis(path, spec), stored)
        short = id.upper() if len(id) <= 4 and fold(term.label) != id else ""
        abbreviation = short if spec.abbreviation is None else spec.abbreviation
        self.book.attributes[id] = Attribute(id, term.label, abbreviation, group, spec, term)
        self.book.scores.members[id] = self.book.named[id] = term
        names = Names(self.book, bound={"attribute": (id, self.book.scores.key_type)})
        self.compiler.entry(term, path, names)
        self.add(term, path, names)
        if scale.out_of is not None:
            self.gauges.append((term, ("scale", "out_of"), scale.out_of, names))

    def option(self, path: KeyPath, id: str, spec: schema.TypedSpec) -> None:
        self.book.options[id] = term = self.term(path, f"options.{id}", OptionTerm, spec)
        term.key = id
        self.compiler.entry(term, path, Names(self.book))
        if spec.default is None and not term.cases:
            raise RulebookError(path, "An option needs a default.")

    def field(self, path: KeyPath, id: str, spec: schema.StoredField) -> None:
        if spec.columns and not spec.type:
            self.rows(path, id, spec)
            return
        if spec.rows or spec.if_missing or (spec.values and not spec.columns):
            raise RulebookError(path, "Rows need columns. Add some under `columns`.")
        keys = []
        for term, names in self.each(path, id, FieldTerm, spec):
            if term.rows:
                raise RulebookError(
                    (*path, "each"), f"Make this a column of {term.rows.id} instead."
                )
            own = spec.defaults.get(term.key)
            default = ((*path, "defaults", term.key), own) if own else None
            self.compiler.entry(term, path, names, default)
            self.add(term, path, names)
            keys.append(term.key)
        field = self.book.named[id]
        if isinstance(field, FieldTerm) and field.type.kind in ("text", "many"):
            self.columns(path, Rows(id, field.label, spec, field.basis, field))
        elif spec.columns or spec.catalogue is not None:
            raise RulebookError(
                path, "Only one text, choice or list has columns or a catalogue. Give its `type`."
            )
        for key in spec.defaults:
            check_known((*path, "defaults", key), key, keys, "It has no")

    def value(self, path: KeyPath, id: str, spec: schema.ValueSpec) -> None:
        if spec.each and spec.parameters:
            raise RulebookError(path, "A value has either `each` or `parameters`. Drop one.")
        for term, names in self.each(
            path, id, FunctionTerm if spec.parameters else ValueTerm, spec
        ):
            for name, type in spec.parameters.items():
                place = (*path, "parameters", name)
                self.compiler.check_id(place, name, FREE_AFTER_A_DOT)
                term.parameters[name] = self.compiler.type_named(place, type)
                if type in ("dice", "list"):
                    raise RulebookError(place, "A parameter is a number, flag, text or attribute.")
            names.parameters, names.allows_dice = term.parameters, True
            self.compiler.value(term, path, spec, names)
            self.add(term, path, names)

    def each(
        self, path: KeyPath, id: str, kind: type[T], spec: schema.Shown
    ) -> Iterator[tuple[T, Names]]:
        """Yield the terms that one definition declares, each with the names that it can use."""
        term = self.term(path, id, kind, spec)
        over = self.book.named.get(spec.each or "")
        if spec.each is None or isinstance(over, Rows):
            term.rows = over if isinstance(over, Rows) else None
            self.book.named[id] = term
            yield term, Names(self.book, rows=term.rows)
            return
        variable, key_type = self.keys((*path, "each"), spec.each)
        self.book.named[id] = family = Family(id, term.label, key_type)
        for word in key_type.words or ():
            key = fold(word)
            if key_type.kind == "attribute" and key not in self.book.attributes:
                raise AlreadyReported
            of = (
                self.book.attributes[key].label
                if key_type.kind == "attribute"
                else self.book.word(word)
            )
            member = replace(term, id=f"{id}.{key}", label=f"{term.label} ({of})", key=key)
            member.family, family.members[key] = family, member
            yield member, Names(self.book, bound={variable: (word, key_type)})

    def keys(self, path: KeyPath, each: str) -> tuple[str, Type]:
        choices = {"attribute": self.book.scores.key_type}
        for term in (*self.book.terms, *self.book.options.values()):
            if not isinstance(term, ValueTerm) and term.typed.choices:
                choices[term.id] = term.type
        if each not in choices:
            known = [*choices, *(rows.id for rows in self.book.rows)]
            raise RulebookError(
                path, f"{quote(each)} has no rows or choices. {suggest(each, known)}"
            )
        return each.rpartition(".")[2], choices[each]

    def rows(self, path: KeyPath, id: str, spec: schema.StoredField) -> None:
        if spec.each or spec.default:
            raise RulebookError(path, "A field of rows has no `each` or `default`.")
        names = self.term(path, id, NamesTerm, spec)
        names.type, names.cases = NAMES, (Case("empty", constant(1, [], NAMES)),)
        self.declared.append((names, path, Names(self.book)))
        self.book.named[id] = rows = Rows(id, names.label, spec, names.basis, names, has_cells=True)
        self.columns(path, rows)
        rows.standard = {clean_name(name, "A row"): {} for name in spec.rows}

    def conditions(self, path: KeyPath, spec: schema.ConditionsSpec) -> None:
        rows = self.book.conditions
        if spec.values and not spec.columns:
            raise RulebookError(path, "Rows need columns. Add some under `columns`.")
        if spec.columns:
            if CONDITIONS in self.book.named:
                raise RulebookError(path, f"The id {quote(CONDITIONS)} is taken. Rename that part.")
            # A character's file has these keys beside a condition's cells.
            for key in spec.columns.keys() & {"label", "amounts"}:
                raise RulebookError((*path, "columns", key), "That id is reserved. Choose another.")
            rows.spec = rows.spec.model_copy(
                update={"columns": spec.columns, "values": spec.values}
            )
            rows.basis, rows.has_cells = self.compiler.basis(path, spec), True
            self.book.named[CONDITIONS] = rows
        self.columns(path, rows)

    def columns(self, path: KeyPath, rows: Rows) -> None:
        """Declare a list's columns, and add the list, so that the library can have entries."""
        if basis := rows.spec.grants_basis:
            rows.grants_basis = self.compiler.basis((*path, "grants_basis"), basis)
        self.book.lists.setdefault(rows.id, rows)
        rows.names.names_of = rows
        for id, column in rows.spec.columns.items():
            place = (*path, "columns", id)
            target = self.spec.fields.get(column.default_for or "")
            is_for_each = target and target.each == "attribute" and rows.holds_one
            for key in self.spec.attributes if is_for_each else [""]:
                term, names = self.column(place, rows, FieldTerm, column, key)
                self.compiler.entry(term, place, names)
        for id, value in rows.spec.values.items():
            place = (*path, "values", id)
            term, names = self.column(place, rows, ValueTerm, value)
            names.allows_dice = True
            self.compiler.value(term, place, value, names)

    def column(
        self, path: KeyPath, rows: Rows, kind: type[Term], spec: schema.Shown, attribute: str = ""
    ) -> tuple[Term, Names]:
        """Declare a column, or with `attribute` that attribute's own copy of the column."""
        key = str(path[-1])
        self.compiler.check_id(path, key, FREE_AFTER_A_DOT - {"name"})
        if key in rows.columns:
            raise RulebookError(path, f"{quote(key)} is a column already. Choose another id.")
        term, names = self.term(path, f"{rows.id}.{key}", kind, spec), Names(self.book, rows=rows)
        if attribute:
            key, term.id = f"{key}.{attribute}", f"{term.id}.{attribute}"
            term.label += f" ({self.book.attributes[attribute].label})"
        term.basis = self.compiler.basis(path, spec, rows.basis)
        term.rows, term.key, rows.columns[key] = rows, key, term
        self.add(term, path, names)
        return term, names

    def check_rows(self) -> None:
        """Read the cells of the rows that every sheet has."""
        for rows in self.book.rows:
            for name, cells in rows.spec.rows.items():
                path = ("fields", rows.id, "rows", name)
                with self.compiler.checking(path):
                    rows.standard[clean_name(name, "A row")] = self.cells(path, rows, cells)

    def cells(self, path: KeyPath, rows: Rows, cells: dict[str, Any]) -> dict[str, Any]:
        columns = {column.key: column for column in rows.typed_columns}
        stored = {}
        for key, raw in cells.items():
            check_known(path, key, columns, "There is no column")
            stored[key] = as_stored(read_typed(self.book, columns[key], raw, key))
        for key, column in columns.items():
            if key not in stored and column.is_needed:
                raise RulebookError(path, f"It needs its {key}, which has no default.")
        return stored

    def bonus(self, path: KeyPath, id: str, spec: schema.StackingSpec) -> None:
        basis = self.compiler.basis(path, spec)
        own = spec.penalties
        penalties = self.compiler.basis((*path, "penalties"), own) if own else basis
        pool = BonusPool((), spec.stacking, basis, penalties)
        owners = self.takers(path, id)
        for term in owners:
            term.bonus = pool
        for index, other in enumerate(spec.shared_with):
            for term in self.takers((*path, "shared_with", index), other):
                term.bonus = replace(
                    pool, shares=tuple(each for each in owners if each is not term)
                )

    def takers(self, path: KeyPath, id: str) -> list[Term]:
        if id not in self.by_bonus_id:
            fix = suggest(id, self.by_bonus_id)
            raise RulebookError(path, f"{quote(id)} is not a number that takes bonuses. {fix}")
        self.compiler.count(len(self.by_bonus_id[id]))
        return self.by_bonus_id[id]

    @cached_property
    def by_bonus_id(self) -> dict[str, list[Term]]:
        """A family's id stands for all its members. Bonuses to dice always just add."""
        found: dict[str, list[Term]] = {}
        for term in self.book.terms:
            if term.takes_bonuses and term.type.kind == "number":
                found[term.id] = [term]
                if term.family:
                    found.setdefault(term.family.id, []).append(term)
        return found

    def spell(self) -> None:
        """Index the terms by every spelling. Ids come first, so that no label hides one."""
        terms = [term for term in self.book.terms if not term.rows] + [*self.book.options.values()]
        spellings = [(term.id, term) for term in terms]
        for attribute in self.book.attributes.values():
            for name in filter(None, (attribute.label, attribute.abbreviation, attribute.title)):
                spellings.append((name, attribute.term))
                spellings += [
                    (f"{term.family.id}.{name}", term)
                    for term in terms
                    if term.family and term.key == attribute.id
                ]
        spellings += [(term.label, term) for term in terms if not isinstance(term, OptionTerm)]
        for name, term in spellings:
            self.book.spellings.setdefault(fold_id(name), term)
