"""Making a rulebook's text, and its entries, follow an entry that is renamed."""

import re
from collections.abc import Hashable, Iterable, Iterator, Mapping
from typing import Any

from statwright.arithmetic import PLAIN_SIGNS
from statwright.errors import Refusal
from statwright.formula.code import DICE, FLAG, Type
from statwright.formula.tokens import QUOTED
from statwright.rulebook.compile.names import typed_formula
from statwright.rulebook.library.entries import Written
from statwright.rulebook.library.library_text import toml_key, toml_string
from statwright.rulebook.library.name_uses import (
    FormulaLinks,
    Mention,
    TableKeys,
    linked,
    rulebook_links,
)
from statwright.rulebook.model import (
    TEMPLATES,
    Family,
    FieldTerm,
    InputTerm,
    Rows,
    Rulebook,
    TableTerm,
    Term,
    TypedTerm,
)
from statwright.rulebook.places import place_of
from statwright.rulebook.syntax.toml_positions import KeyPath, decoded, folded, scan
from statwright.words import fold, quote

# A word in quotes, or a bare one after a dot.
_WORD = re.compile(rf"{QUOTED}|\w+")
_QUOTES = ("''", '""', "‘’", "“”")


class Renaming:
    """The changes that follow from renaming one entry. The entry's own heading is not changed."""

    def __init__(self, book: Rulebook, list_id: str, old: str, new: str) -> None:
        self._book, self._rows = book, book.lists.get(list_id)
        self._old, self._name, self._new = old, fold(old), new
        start = [self._rows.names] if self._rows else []
        self._linked = linked(start, rulebook_links(book, self._name), self._holds_names)
        for each in self._linked:
            self._check(each)
        self._terms = {t for t in self._linked if isinstance(t, Term) and self._holds_names(t)}
        # The fields and columns in which a character may hold the name.
        self.terms = {term for term in self._terms if isinstance(term, FieldTerm)}

    def _holds_names(self, term: Term) -> bool:
        """Return whether a term may hold this list's names. A list with its own does not."""
        rows = term.names_of
        if rows is None or rows is self._rows or term.typed.from_:
            return True
        return not (rows.has_cells or rows.is_conditions or self._book.entries(rows.id))

    def _check(self, other: Hashable) -> None:
        """Refuse if the name is matched against the same word in something that keeps it."""
        if not isinstance(other, TypedTerm) or isinstance(other, InputTerm):
            return
        rows, has_choice = other.names_of, self._is_among(other.typed.choices)
        if rows is not self._rows:
            if has_choice or (rows and (rows.id, self._name) in self._book.library):
                raise self._refusal(f"the rules match it with the same word in {other.id}")
        elif has_choice:
            for family in self._book.named.values():
                member = family.members.get(self._name) if isinstance(family, Family) else None
                if member and member.spec.each == other.id:
                    raise self._refusal(f"it is part of the id {member.id}")

    def _refusal(self, reason: str) -> Refusal:
        return Refusal(
            f"{quote(self._old)} cannot be renamed, because {reason}. "
            "Change that in the rules first, or add a new entry."
        )

    def _is_among(self, words: Iterable[object]) -> bool:
        return any(fold(str(word)) == self._name for word in words)

    # The rulebook's text

    def text(self) -> str | None:
        """Return the rulebook's text with the new name. A plain built-in game has no text."""
        places, tables = _Places(), self._book.spec.tables
        for each in self._linked:
            if isinstance(each, Mention):
                places.formulas.setdefault(each.path, set()).add(each.offset)
            elif isinstance(each, TableKeys) and self._is_among(tables[each.table].rows):
                places.keys.add(("tables", each.table, "rows", self._name))
        places.words.update(path for term in self._terms for path in self._word_paths(term))
        if self._rows and self._is_among(self._rows.standard):
            places.keys.add(("fields", self._rows.id, "rows", self._name))
        text = self._book.text and self._renamed_text(self._book.text, places)
        for path in sorted({*places.formulas, *places.words, *places.keys}, key=str):
            part = ".".join(map(str, path[:2]))
            raise self._refusal(f"the built-in game's {part} names it")
        return text

    def _word_paths(self, term: Term) -> Iterator[KeyPath]:
        """Yield the places where a term's definition has the name, outside any formula."""
        if isinstance(term, TableTerm):
            id, _, column = term.id.partition(".")
            table = self._book.spec.tables[id]
            for key, cell in table.rows.items():
                index = [table.columns.index(column)] if column else []
                if self._is_among([cell.value[index[0]] if index else cell.value]):
                    yield "tables", id, "rows", fold(key), "value", *index
        elif isinstance(term, TypedTerm) and (path := self._book.paths.get(term)):
            spec = term.typed
            written: dict[KeyPath, Any] = {("choices",): spec.choices}
            written["default", "value"] = spec.default and spec.default.value
            for key, default in getattr(spec, "defaults", {}).items():
                written["defaults", key, "value"] = default.value
            for keys, raw in written.items():
                if isinstance(raw, list):
                    yield from ((*path, *keys, n) for n, w in enumerate(raw) if self._is_among([w]))
                elif isinstance(raw, str) and self._names(raw, term) != raw:
                    yield *path, *keys

    def _renamed_text(self, text: str, places: "_Places") -> str:
        """Return one file's text, renamed. The places that it has are taken out of `places`."""
        layout, new = scan(text), {}
        strings = {path: at for path, at in layout.values.items() if text[at[0]] in "\"'"}

        def replace(path: KeyPath, value: str) -> None:
            start, end = strings[path]
            if value != decoded(text[start:end]):
                new[start, end] = toml_string(value, like=text[start:end])

        def value_at(path: KeyPath) -> str:
            return decoded(text[slice(*strings[path])])

        for path in [*places.formulas, *places.words]:
            if written := _as_written(path, strings):
                if offsets := places.formulas.pop(path, None):
                    replace(written, self._renamed_formula(value_at(written), offsets))
                else:
                    places.words.remove(path)
                    replace(written, self._names(value_at(written)))
        for path, (start, end) in strings.items():
            if (inside := _in_entry(path)) and self._may_hold(text[start:end]):
                replace(path, self._value(*inside, value_at(path)))
        for path, (start, end) in layout.keys:
            if path in places.keys:
                new[start, end] = toml_key(self._new)
            elif (inside := _in_entry(path)) and self._may_hold(text[start:end]):
                key = decoded(text[start:end])
                if (renamed := self._key(*inside, key)) != key:
                    new[start, end] = toml_key(renamed)
        places.keys -= {path for path, _ in layout.keys}
        if (extended := ("extended", "text")) in strings:
            replace(extended, self._renamed_text(value_at(extended), places))
        parts, position = [], 0
        for (start, end), token in sorted(new.items()):
            parts += [text[position:start], token]
            position = end
        return "".join(parts) + text[position:]

    def _may_hold(self, token: str) -> bool:
        return "\\" in token or self._name in fold(token)

    # Entries

    def entry(self, list_id: str, written: Written) -> Written:
        """Return an entry of any list, or a template, with the new name wherever it has the old."""

        def renamed(raw: Any, keys: tuple[str, ...]) -> Any:
            if isinstance(raw, Mapping):
                return {
                    self._key(list_id, (*keys, fold(key)), key): renamed(each, (*keys, fold(key)))
                    for key, each in raw.items()
                }
            if isinstance(raw, list):
                return [renamed(each, keys) for each in raw]
            is_candidate = isinstance(raw, str) and self._may_hold(raw)
            return self._value(list_id, keys, raw) if is_candidate else raw

        result: Written = renamed(written, ())
        return result

    def _key(self, list_id: str, keys: tuple[str, ...], key: str) -> str:
        """Return the last of an entry's keys, renamed if it is part of an id of the row."""
        if not (self._rows and self._may_hold(key)):
            return key
        head, _, rest = ".".join(keys).partition(".")
        if list_id == TEMPLATES and head == "bonuses":
            if self._rows.is_conditions and rest == self._name:
                return self._new
            id = rest.partition(".")[2]
        else:
            id = ".".join(keys) if list_id == TEMPLATES else rest if head == "grants" else ""
        slot = place_of(self._book, id.removeprefix("target."))
        if not (slot and slot.term.rows is self._rows and self._is_among([slot.row])):
            return key
        segment = rf"(?i)(?<![^.]){re.escape(self._old)}(?![^.])"
        return re.sub(segment, lambda found: self._new, key, count=1)

    def _value(self, list_id: str, keys: tuple[str, ...], raw: str) -> str:
        """Return the text at an entry's keys, renamed."""
        book, id = self._book, ".".join(keys)
        rows = book.lists.get(list_id)
        if id == "requires" and rows:
            return self._entry_formula(raw, FLAG, rows)
        if id.startswith("grants.") and rows:
            return self._entry_formula(raw, DICE, rows)
        term: Term | None
        if rows:
            term = rows.columns.get(id)
        elif id.startswith("input."):
            term = next((each for each in self._terms if each.id == id), None)
        elif id in book.lists:
            term = book.lists[id].names
        else:
            slot = place_of(book, id.removeprefix("target."))
            term = slot.term if slot else None
        if term and term.type == DICE:
            return self._entry_formula(raw, DICE, None)
        return self._names(raw, term) if term in self._terms else raw

    def _entry_formula(self, text: str, want: Type, rows: Rows | None) -> str:
        try:
            code = typed_formula(self._book, text, want, rows)
        except Refusal:
            # It came from other rules, and does nothing under these.
            return text
        links = FormulaLinks(self._name, (), 0, rows).within(code)
        found = linked(self._linked, links, self._holds_names) - self._linked
        return self._renamed_formula(text, {m.offset for m in found if isinstance(m, Mention)})

    # Words

    def _names(self, raw: str, term: Term | None = None) -> str:
        """Return a name, or a list's names with commas between them, renamed."""
        if fold(raw) == self._name:
            return self._new
        if term and not term.type.item:
            return raw
        new = f'"{self._new}"' if "," in self._new else self._new
        item = rf'(?i)(^|,)(\s*)("?){re.escape(self._old)}\3(?=\s*(?:,|$))'
        return re.sub(item, lambda found: f"{found[1]}{found[2]}{new}", raw)

    def _renamed_formula(self, text: str, offsets: set[int]) -> str:
        for offset in sorted(offsets, reverse=True):
            word = _WORD.match(text, offset)
            assert word
            before, after = text[:offset], text[word.end() :]
            quoted = self._quoted(word[0][0] + word[0][-1])
            if re.match(r"\w", word[0]):
                before, quoted = before.rstrip().removesuffix("."), f"[{quoted}]"
            text = before + quoted + after
        return text

    def _quoted(self, preferred: str) -> str:
        new = self._new
        # A formula reads a dash as a minus sign, and a message ends a formula at a brace.
        if fold(new.translate(PLAIN_SIGNS)) == fold(new) and not set("{}") & set(new):
            for opening, closing in map(tuple, sorted(_QUOTES, key=preferred.__ne__)):
                if closing not in new:
                    return f"{opening}{new}{closing}"
        raise self._refusal(f"a formula names it, and cannot hold the signs in {quote(new)}")


class _Places:
    """The places in a rulebook that have the old name, and are still to be found in a text."""

    def __init__(self) -> None:
        self.formulas: dict[KeyPath, set[int]] = {}
        self.words: set[KeyPath] = set()
        self.keys: set[KeyPath] = set()


def _as_written(path: KeyPath, strings: Mapping[KeyPath, object]) -> KeyPath | None:
    """Return the path of a string in the text, which may be written in a short form."""
    path = folded(path)
    short = tuple(key for at, key in enumerate(path) if key != "value" or at < len(path) - 2)
    is_optional = path[-1] in ("formula", 0)
    forms = (path, short, *([path[:-1]] if is_optional else []))
    return next((form for form in forms if form in strings), None)


def _in_entry(path: KeyPath) -> tuple[str, tuple[str, ...]] | None:
    """Return the list and the keys within an entry, if a path leads into one or an example."""
    match [key for key in path if isinstance(key, str)]:
        case ["library", id, _, *keys]:
            return id, tuple(keys)
        case ["fields", id, "catalogue" | "suggestions" | "rows", _, *keys]:
            return id, tuple(keys)
        case ["examples", "character" | "targets" | "expect", *keys]:
            return TEMPLATES, tuple(keys)
        case ["examples", "bonuses", *keys]:
            return TEMPLATES, ("bonuses", *keys)
        case ["examples", "inputs", *keys]:
            return TEMPLATES, ("input", *keys)
    return None
