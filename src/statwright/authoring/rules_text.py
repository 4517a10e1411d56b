"""A rulebook's text, seen as plain data that can be changed and written back.

The data is that of the whole game, with every short form spelt out. For house rules, only what
differs from their game is written.
"""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import cached_property
from typing import Any

from statwright.authoring import toml_edits
from statwright.authoring.toml_edits import find, written
from statwright.errors import Refusal
from statwright.rulebook import load, upgrade
from statwright.rulebook.library.library_text import as_toml
from statwright.rulebook.model import Rulebook
from statwright.rulebook.syntax import house, schema
from statwright.rulebook.syntax.faults import KeyPath
from statwright.rulebook.syntax.reader import read

Data = dict[str, Any]

_FILE = "the rulebook"
# The keys that a short form leaves out, as in `dodge = "6 + wits"`.
_IMPLIED = ("formula", "value", "label")
_HEADING = re.compile(r"^## (.+)$", re.M)
_OWN_HEADING = "Our own rules"
_SECTIONS_OF_PARTS = ("fields", "values", "tables", "rules", "actions", "creation")


def as_data(spec: schema.RulebookFile) -> Data:
    """Return the rules as nested tables and lists, without the library."""
    left_out = {"library", "extended", "gained"}
    return spec.model_dump(by_alias=True, exclude_unset=True, exclude=left_out, warnings=False)


class RulesText:
    """The text of `book`, which is None for a built-in game that has no house rules yet."""

    def __init__(self, book: Rulebook, text: str | None) -> None:
        self.book = book
        self.data = as_data(book.spec)
        self._original = text
        new = f"format = {schema.FORMAT}\nextends = {as_toml(book.id)}\n"
        self._text = text.removesuffix("\n") + "\n" if text else new
        self._unchanged = self._text
        self._game = load.extended_game(book) if book.spec.extends or not text else None

    @property
    def text(self) -> str:
        """The text as changed. It is empty for a built-in game with no changes."""
        if self._text == self._unchanged:
            return self._original or ""
        if self._game and self._may_raise_format:
            return toml_edits.assign(self._text, ("format",), schema.FORMAT)
        return self._text

    @property
    def _may_raise_format(self) -> bool:
        """Whether house rules can name their game's newer parts without taking their place."""
        own = read(self._unchanged, _FILE)
        newest = own.model_copy(update={"format": schema.FORMAT})
        with suppress(Refusal):
            assert self._game
            then, now = (as_data(upgrade.extend(self._game.spec, each)) for each in (own, newest))
            return own.format < schema.FORMAT and then | {"format": 0} == now | {"format": 0}
        return False

    @cached_property
    def _inherited(self) -> Data:
        """What house rules have from their game."""
        if not self._game:
            return {}
        return as_data(house.without_removed(self._game.spec, read(self._unchanged, _FILE)))

    def write(self, new: Data) -> None:
        """Change the text where this data differs from `data`."""
        for key in self.data | new:
            empty: Data | None = {} if isinstance(new.get(key), dict) else None
            self._patch((key,), self.data.get(key, empty), new.get(key))
        self.data = new

    def drop_examples(self, places: Collection[int]) -> None:
        for place in sorted(set(places), reverse=True):
            self._text = toml_edits.remove(self._text, ("examples", place))

    def append(self, heading: str, sections: str) -> None:
        """Add sections at the end, under this heading unless it is the last one already."""
        if sections and _HEADING.findall(self._text)[-1:] != [heading]:
            self._text += f"\n## {heading}\n"
        self._text += sections

    def can_append(self, path: KeyPath) -> bool:
        """Return whether a section is new, and not within a table that is written in braces."""
        is_new = find(self.data, path) is None and written(self._text, path) is None
        return is_new and not toml_edits.holder_of(self._text, path)

    def _patch(self, path: KeyPath, old: Any, new: Any) -> None:
        if _same(old, new):
            return
        own = written(self._text, path)
        is_inherited = find(self._inherited, path) is not None and house.is_merged(path)
        has_keys = own is not None or is_inherited or len(path) == 1
        if new is None:
            self._remove(path)
        elif isinstance(old, dict) and isinstance(new, dict) and has_keys:
            self._patch_table(path, old, new)
        elif isinstance(old, list) and isinstance(new, list) and isinstance(own, list):
            self._patch_list(path, old, new)
        elif old is None and self._belongs_at_end(path):
            keys = {key: _shortened((*path, key), each) for key, each in new.items()}
            self.append(_OWN_HEADING, toml_edits.dotted_section(path, keys))
        else:
            self._assign(path, _shortened(path, new))

    def _belongs_at_end(self, path: KeyPath) -> bool:
        """Return whether a new part would otherwise stand under the heading of some kit."""
        is_part = len(path) == 2 and path[0] in _SECTIONS_OF_PARTS
        return is_part and bool(_HEADING.search(self._text)) and self.can_append(path)

    def _assign(self, path: KeyPath, value: Any) -> None:
        self._text = toml_edits.assign(self._text, path, value)

    def _patch_table(self, path: KeyPath, old: Data, new: Data) -> None:
        changed = [key for key in old | new if not _same(old.get(key), new.get(key))]
        if (implied := self._implied_key(path)) and changed == [implied] and implied in _IMPLIED:
            return self._assign(path, _shortened((*path, implied), new.get(implied, {})))
        self._spell_out(path)
        # What is added comes first, so that it has neighbours to stand beside.
        for key in sorted(changed, key=lambda key: key not in new):
            self._patch((*path, key), old.get(key), new.get(key))
        present = [key for key in old | new if key in new]
        if present == list(new):
            return None
        if any(key in (find(self._inherited, path) or ()) for key in new) and house.is_merged(path):
            return self._assign(("order", ".".join(map(str, path))), list(new))
        for place, after in _moves(present, list(new)):
            self._spell_out((*path, present[place]), unless_beside=(*path, present[after]))
            self._text = toml_edits.move(
                self._text, (*path, present[place]), (*path, present[after])
            )
        return None

    def _implied_key(self, path: KeyPath) -> str | None:
        """Return the key that the text leaves out, if it has a short form at this path."""
        if isinstance(written(self._text, path), dict | None):
            return None
        return str(next(iter(find(as_data(read(self._text, _FILE)), path))))

    def _spell_out(self, path: KeyPath, unless_beside: KeyPath | None = None) -> None:
        if unless_beside and toml_edits.are_beside(self._text, path, unless_beside):
            return
        if key := self._implied_key(path):
            self._assign(path, {key: written(self._text, path)})

    def _patch_list(self, path: KeyPath, old: list[Any], new: list[Any]) -> None:
        """Change a list item by item, so that those which stay keep their comments."""
        unused, sources = list(range(len(old))), {}
        for place, item in enumerate(new):
            if (same := next((n for n in unused if old[n] == item), None)) is not None:
                sources[place] = unused.pop(unused.index(same))
        length = len(old)
        for place in (place for place in range(len(new)) if place not in sources):
            sources[place] = source = unused.pop(0) if unused else length
            self._patch((*path, source), find(old, (source,)), new[place])
            length += source == length
        for source in reversed(unused):
            self._text = toml_edits.remove(self._text, (*path, source))
        wanted = [sources[place] for place in range(len(new))]
        for place, after in _moves(sorted(wanted), wanted):
            self._text = toml_edits.move(self._text, (*path, place), (*path, after))

    def _remove(self, path: KeyPath) -> None:
        self._text = toml_edits.remove(self._text, path)
        own = read(self._unchanged, _FILE)
        *section, id = map(str, path)
        if id in (ordered := own.order.get(".".join(section), [])):
            self._assign(("order", ".".join(section)), [each for each in ordered if each != id])
        if find(self._inherited, path) is not None and house.is_merged(path[:-1]):
            removed = written(self._text, ("remove",)) or []
            dotted = ".".join(map(str, path))
            if isinstance(removed, list) and removed:
                self._assign(("remove", len(removed)), dotted)
            else:
                self._assign(("remove",), [*own.remove, dotted])


def _same(old: Any, new: Any) -> bool:
    """Return whether two values are equal, in the order of their keys too."""
    return repr(old) == repr(new)


def _moves(present: list[Any], wanted: list[Any]) -> Iterator[tuple[int, int]]:
    """Yield which place to move down after which, to put `present` in order. It follows along."""
    for last in reversed(range(len(wanted))):
        if (place := present.index(wanted[last])) != last:
            yield place, last
            present.insert(last, present.pop(place))


def _shortened(path: KeyPath, value: Any) -> Any:
    """Return a value with the short forms that a person would write."""
    if isinstance(value, list):
        return [_shortened((*path, place), each) for place, each in enumerate(value)]
    if not isinstance(value, dict):
        return plain(value) if path[-1] in ("formula", "min", "max", "spread") else value
    takes = {"values": "formula", "rolls": "formula", "attributes": "label", "rows": "value"}
    own = {"at_least": "formula", "at_most": "formula", "default": "value"}
    implied = takes.get(str(path[-2])) if len(path) % 2 == 0 else own.get(str(path[-1]))
    value = {key: _shortened((*path, key), each) for key, each in value.items()}
    return value[implied] if list(value) == [implied] else value


def plain(value: Any) -> Any:
    """Return text that is a whole number as one, so that the rulebook has it without quotes."""
    return int(value) if re.fullmatch(r"-?[1-9][0-9]{0,14}|0", str(value)) else value
