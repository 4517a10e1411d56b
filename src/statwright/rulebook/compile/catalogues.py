"""Building a rulebook's catalogues, and filling its library."""

from statwright.errors import Refusal
from statwright.formula.code import FLAG, NUMBER
from statwright.rulebook.compile.loops import GrantLoop, check_loops
from statwright.rulebook.compile.names import Names
from statwright.rulebook.compile.term_compiler import TermCompiler
from statwright.rulebook.library import entries
from statwright.rulebook.model import Case, Family, FieldTerm, Rows, Term, ValueTerm
from statwright.rulebook.syntax.faults import KeyPath, RulebookError
from statwright.words import fold, quote, suggest


def complete_catalogues(compiler: TermCompiler) -> None:
    """Compile what needs every term's type: when grants count, and the defaults that picks give."""
    for id, rows in compiler.book.lists.items():
        path = ("fields", id)
        with compiler.checking(path):
            if text := rows.spec.grants_when:
                names = Names(compiler.book, rows=rows)
                code = compiler.code((*path, "grants_when"), text, names, FLAG)
                rows.grants_when = Case(text, code)
            if rows.is_offered and rows.names.cases and rows.names.plain_default is None:
                raise RulebookError(
                    (*path, "default"), "A pick's default is a name, not a formula."
                )
        for column in rows.columns.values():
            section = "columns" if isinstance(column, FieldTerm) else "values"
            place = (*path, section, column.key.partition(".")[0], "default_for")
            with compiler.checking(place):
                if target := getattr(column.spec, "default_for", None):
                    _give_default(compiler, place, rows, column, target)


def _give_default(compiler: TermCompiler, path: KeyPath, rows: Rows, column: Term, id: str) -> None:
    book = compiler.book
    named = book.named.get(id)
    target = named.members.get(column.key.partition(".")[2]) if isinstance(named, Family) else named
    if not isinstance(target, FieldTerm) or target.type != NUMBER or column.type != NUMBER:
        if book.spec.extends and column.basis.kind != "house":
            # House rules have made the game's field into something else.
            return
        raise RulebookError(path, f"{quote(id)} and this must both be numbers, and it a field.")
    when, text = f"count({rows.id}) > 0", f"sum({column.id})"
    if rows.holds_one:
        when, text = f"given({rows.id if isinstance(column, ValueTerm) else column.id})", column.id
    test, code = (compiler.code(path, each, Names(book)) for each in (when, text))
    target.picked_default = Case(text, code, test, column.basis, when)


def fill_library(compiler: TermCompiler) -> None:
    """Compile every entry, so that what is wrong with one is found before anybody picks it."""
    book = compiler.book
    written = list(entries.written_entries(book.spec))
    places: dict[tuple[str, str], KeyPath] = {}
    with compiler.checking(("library",)):
        entries.check_count(len(written))
        for path, id, name, keys in written:
            with compiler.checking(path):
                if entries.find_list(book, id) != id:
                    fix = suggest(id, book.lists)
                    raise RulebookError(path[:2], f"Name the list by its id. {fix}")
                if places.get((id, fold(name)), ())[:1] == path[:1]:
                    raise Refusal(f"{quote(name)} is here twice, in two spellings. Keep one.")
                places[id, fold(name)] = path
                _add(compiler, path, id, name, keys)
    try:
        check_loops(book)
    except GrantLoop as loop:
        path = (*places[loop.entry.key], "grants") if loop.entry else ("fields",)
        compiler.note(RulebookError(path, str(loop)))


def _add(compiler: TermCompiler, path: KeyPath, id: str, name: str, keys: entries.Written) -> None:
    book = compiler.book
    if keys == entries.DELETED:
        book.library.pop((id, fold(name)), None)
        return
    book.library[id, fold(name)] = entries.compile_entry(
        book, id, name, keys, lambda part: compiler.checking((*path, *part))
    )
