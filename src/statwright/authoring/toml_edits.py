"""Setting, removing and moving one key of a TOML text. Every other byte stays as it is."""

import re
import tomllib
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from statwright.rulebook.library.library_text import as_toml, toml_key
from statwright.rulebook.syntax.toml_positions import Item, KeyPath, folded, scan
from statwright.words import fold

# A longer table or list gets lines of its own.
_SHORT = 70
# What may follow a value on its line.
_REST_OF_LINE = re.compile(r"[ \t]*,?[ \t]*(?:#.*)?\n")
_COMMA = re.compile(r"(?:\s|#.*)*+,[ \t]*")


@lru_cache(maxsize=4)
def _parsed(text: str) -> dict[str, Any]:
    return tomllib.loads(text, parse_float=str)


def written(text: str, path: KeyPath) -> Any:
    """Return what the text has at a path, or None."""
    return find(_parsed(text), path)


def find(data: Any, path: KeyPath) -> Any:
    """Return what nested tables and lists have at a path, in any letter case, or None."""
    for key in path:
        if isinstance(data, list) and isinstance(key, int):
            data = data[key] if key < len(data) else None
        elif isinstance(data, Mapping):
            data = next((v for k, v in data.items() if fold(k) == folded((key,))[0]), None)
        else:
            return None
    return data


def assign(text: str, path: KeyPath, value: Any) -> str:
    """Return the text with this value at a path. A new key comes last among its neighbours."""
    at = folded(path)
    for item in scan(text).items:
        if item.path == at and item.form != "header":
            start = scan(text).values[at][0]
            return text[:start] + _as_value(value, item.form == "line") + text[item.end :]
    text = remove(text, path)
    if holder := holder_of(text, path):
        return _add_inline(text, holder, path, value)
    return _add_statement(text, path, value)


def holder_of(text: str, path: KeyPath) -> Item | None:
    """Return the innermost braces or brackets that a path leads into, if any."""
    at = folded(path)
    holders = (each for each in scan(text).items if each.form != "header" and _has(at, each.path))
    return max(holders, key=lambda each: len(each.path), default=None)


def are_beside(text: str, path: KeyPath, other: KeyPath) -> bool:
    """Return whether two keys are written in the same section or braces."""
    return _outermost(text, path)[-1].parent == _outermost(text, other)[-1].parent


def remove(text: str, path: KeyPath) -> str:
    """Return the text without a key, and without the comments directly above and beside it."""
    for item in reversed(_outermost(text, path)):
        text = _cut(text, item)
    return text


def move(text: str, path: KeyPath, after: KeyPath) -> str:
    """Return the text with a key, and its comments, moved down to follow a neighbour."""
    moved, last = _outermost(text, path), _outermost(text, after)[-1]
    pieces = {each: text[slice(*_span(text, each))] for each in moved}
    if last.form == "inline":
        for each in reversed(moved):
            text = _insert_inline(text, last, text[each.start : each.end], _comments(text, each))
    elif all(each.form == "line" and each.parent == last.parent for each in moved):
        text = _inserted(text, _span(text, last)[1], "".join(pieces.values()))
    else:
        # Lines of another section cannot follow it as they are, so they become a section.
        lines = [each for each in moved if not _has(each.parent, folded(path))]
        new = "".join("\n" * (e.form == "header") + pieces[e] for e in moved if e not in lines)
        if lines:
            notes = (note.lstrip() for each in lines for note in _comments(text, each))
            keys = {key: written(text, (*path, key)) for key in _keys_of(text, lines, path)}
            new = dotted_section(path, keys, "".join(notes)) + new
        text = _inserted(text, _section_end(text, last), new)
    for each in reversed(moved):
        text = _cut(text, each)
    return text


def _keys_of(text: str, lines: list[Item], path: KeyPath) -> list[str]:
    """Return the keys of a table that these lines give."""
    given = {each.path[len(path) :][:1] for each in lines}
    return [key for key in written(text, path) if not given.isdisjoint({(), (fold(key),)})]


def _cut(text: str, item: Item) -> str:
    start, end = _span(text, item)
    leaves_a_gap = text.endswith("\n\n", 0, start) and text[end : end + 1] in ("\n", "")
    return text[: start - leaves_a_gap] + text[end:]


def _has(path: KeyPath, prefix: KeyPath) -> bool:
    return path[: len(prefix)] == prefix


def _outermost(text: str, path: KeyPath) -> list[Item]:
    """Return the headers, lines and inline items that make up a path, in order."""
    at = folded(path)
    within = (each for each in scan(text).items if _has(each.path, at))
    return [each for each in within if each.form != "inline" or not _has(each.parent, at)]


def _line_of(text: str, item: Item) -> tuple[int, int] | None:
    """Return where an item's lines start and end, if it has them to itself."""
    start, rest = text.rfind("\n", 0, item.start) + 1, _REST_OF_LINE.match(text, item.end)
    return (start, rest.end()) if rest and not text[start : item.start].strip() else None


def _span(text: str, item: Item) -> tuple[int, int]:
    """Return the text that belongs to an item: with its comments, or else with one comma."""
    ends = [each.end for each in scan(text).items if each.end <= item.start]
    line, comma = _line_of(text, item), _COMMA.match(text, item.end)
    if line and (not comma or comma.end() < line[1]):
        start = line[0]
        while start and (above := text.rfind("\n", 0, start - 1) + 1) >= max(ends, default=0):
            if not text[above:start].lstrip().startswith("#"):
                break
            start = above
        return start, line[1]
    if comma:
        return item.start, comma.end()
    before = (e.end for e in scan(text).items if e.parent == item.parent and e.end <= item.start)
    return max(before, default=item.start), item.end


def _comments(text: str, item: Item) -> tuple[str, str]:
    """Return the comment lines above an item, and the end of its line without any comma."""
    line = _line_of(text, item)
    if not line:
        return "", "\n"
    beside = re.sub(r"^[ \t]*,", "", text[item.end : line[1]])
    return text[_span(text, item)[0] : line[0]], beside


def _inserted(text: str, place: int, new: str) -> str:
    return text[:place] + new + text[place:]


def _add_inline(text: str, holder: Item, path: KeyPath, value: Any) -> str:
    keys = path[len(holder.path) :]
    new = as_toml(value) if isinstance(keys[0], int) else f"{_dotted(keys)} = {as_toml(value)}"
    inside = [each for each in scan(text).items if each.parent == holder.path]
    if inside := [each for each in inside if each.form == "inline"]:
        return _insert_inline(text, inside[-1], new)
    start = scan(text).values[holder.path][0]
    return (
        text[:start] + (f"[{new}]" if text[start] == "[" else f"{{ {new} }}") + text[holder.end :]
    )


def _insert_inline(text: str, after: Item, new: str, comments: tuple[str, str] = ("", "\n")) -> str:
    line = _line_of(text, after)
    if not line:
        return _inserted(text, after.end, f", {new}")
    indent, has_comma = text[line[0] : after.start], _COMMA.match(text, after.end)
    text = _inserted(text, line[1], f"{comments[0]}{indent}{new},{comments[1]}")
    return text if has_comma else _inserted(text, after.end, ",")


def _add_statement(text: str, path: KeyPath, value: Any) -> str:
    """Add a line beside its nearest relatives, or else a section after them."""
    at = folded(path)
    statements = [each for each in scan(text).items if each.form != "inline"]
    depth = max(n for n in range(len(at)) if not n or any(_has(e.path, at[:n]) for e in statements))
    near = [each for each in statements if _has(each.path, at[:depth])]
    open_to_it = [each for each in near if _has(at[:depth], each.parent)]
    is_table = isinstance(value, Mapping)
    is_long = len(at) <= 2 and len(as_toml(value)) > _SHORT
    needs_section = is_table and (is_long or len(at) == 1 or near[-1:] != open_to_it[-1:])
    if open_to_it and (depth or len(at) == 1) and not needs_section:
        last = open_to_it[-1]
        return _inserted(text, _span(text, last)[1], _line(path[len(last.parent) :], value))
    length = min(len(at), max(2, depth + 1)) if is_table else min(len(at) - 1, max(2, depth))
    for key in reversed(path[length:]):
        value = {key: value}
    place = _section_end(text, near[-1]) if depth else len(text)
    return _inserted(text, place, dotted_section(path[:length], value))


def _section_end(text: str, item: Item) -> int:
    """Return the end of the last line in the section that holds an item."""
    for each in scan(text).items:
        if each.start > item.start and each.form == "header":
            break
        if each.start > item.start and each.form == "line":
            item = each
    return _span(text, item)[1]


def dotted_section(path: KeyPath, keys: Mapping[str, Any], comments: str = "") -> str:
    """Return a section after an empty line. A table of tables gets a dotted line for each."""
    header = f"[[{_dotted(path)}]]" if isinstance(path[-1], int) else f"[{_dotted(path)}]"
    lines = []
    for key, value in keys.items():
        inner = value.items() if isinstance(value, Mapping) and value else None
        lines += [_line((key, k), v) for k, v in inner] if inner else [_line((key,), value)]
    return f"\n{comments}{header}\n{''.join(lines)}"


def _line(keys: KeyPath, value: Any) -> str:
    return f"{_dotted(keys)} = {_as_value(value, is_line=True)}\n"


def _dotted(keys: KeyPath) -> str:
    return ".".join(toml_key(key) for key in keys if isinstance(key, str))


def _as_value(value: Any, is_line: bool) -> str:
    """Return a value as TOML. A long list that ends a line gets a line for each item."""
    if is_line and isinstance(value, list) and len(as_toml(value)) > _SHORT:
        return "[\n" + "".join(f"    {as_toml(each)},\n" for each in value) + "]"
    return as_toml(value)
