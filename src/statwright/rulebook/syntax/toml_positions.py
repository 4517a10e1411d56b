"""Where each key and value is in a TOML text. Neither tomllib nor tomlkit reports that."""

import re
import tomllib
from functools import lru_cache
from typing import Literal, NamedTuple

from statwright.words import fold

# The keys that lead to a part of the file, with a number for a place in a list.
KeyPath = tuple[str | int, ...]
# The offsets of a token's start and end.
TextSpan = tuple[int, int]

_TOKEN = re.compile(
    r"""(?P<skip>[ \t\r]+|\#[^\n]*)"""
    r'''|(?P<text>"""(?:\\.|[^\\])*?"{3,5}|\'\'\'.*?\'{3,5}|"(?:\\.|[^"\\])*"|'[^']*')'''
    r"""|(?P<word>[^\s\[\]{}=,.\#"']+)|(?P<mark>.)""",
    re.S,
)


class Statement(NamedTuple):
    """A section's header, or a key with its value. `end` is just past its last line."""

    path: KeyPath
    is_header: bool
    end: int


class Item(NamedTuple):
    """A header, a key with its value, or an item of a list, from its first token to its last."""

    path: KeyPath
    # The section, the braces or the list that it is written in.
    parent: KeyPath
    form: Literal["header", "line", "inline"]
    start: int
    end: int


class TomlPositions:
    """The positions in a valid TOML text. The keys in its paths are folded."""

    def __init__(self, text: str) -> None:
        # The first token of each value and section.
        self.values: dict[KeyPath, TextSpan] = {}
        self.keys: list[tuple[KeyPath, TextSpan]] = []
        self.statements: list[Statement] = []
        self.items: list[Item] = []
        self._tokens = [each for each in _TOKEN.finditer(text + "\n") if each.lastgroup != "skip"]
        self._tokens.reverse()
        # How many sections each [[list]] has had so far.
        self._lengths: dict[KeyPath, int] = {}
        table: KeyPath = ()
        while self._tokens:
            if self._peek() == "\n":
                self._tokens.pop()
                continue
            start = self._tokens[-1].start()
            if is_header := self._peek() == "[":
                path = table = self._header()
                self.items.append(Item(path, path, "header", start, self._tokens[-1].start()))
            else:
                path = self._key(table)
                self.items.append(Item(path, table, "line", start, self._value(path)))
            self.statements.append(Statement(path, is_header, self._tokens[-1].end()))

    def _peek(self) -> str:
        return self._tokens[-1][0]

    def _header(self) -> KeyPath:
        bracket = self._tokens.pop()
        is_list = self._peek() == "["
        path = self._key(())
        if is_list:
            self._lengths[path] = self._lengths.get(path, 0) + 1
            path += (self._lengths[path] - 1,)
        self.values[path] = bracket.span()
        return path

    def _key(self, path: KeyPath) -> KeyPath:
        while self._peek() not in ("=", "]"):
            token = self._tokens.pop()
            if token.lastgroup != "mark":
                path += (self._lengths[path] - 1,) if path in self._lengths else ()
                path += (fold(decoded(token[0])),)
                self.keys.append((path, token.span()))
        while self._peek() in ("=", "]"):
            self._tokens.pop()
        return path

    def _value(self, path: KeyPath) -> int:
        """Read a value, and return where it ends."""
        token = self._tokens.pop()
        self.values[path] = token.span()
        if token[0] not in ("[", "{"):
            while self._peek() not in (",", "]", "}", "\n"):
                token = self._tokens.pop()
            return token.end()
        index = 0
        while self._peek() not in ("]", "}"):
            if self._peek() in (",", "\n"):
                self._tokens.pop()
                continue
            start = self._tokens[-1].start()
            inner = (*path, index) if token[0] == "[" else self._key(path)
            self.items.append(Item(inner, path, "inline", start, self._value(inner)))
            index += 1
        return self._tokens.pop().end()


scan = lru_cache(maxsize=2)(TomlPositions)


def statements(text: str) -> list[Statement]:
    return scan(text).statements


def folded(path: KeyPath) -> KeyPath:
    """Return a path as `TomlPositions` has it, in one letter case."""
    return tuple(fold(key) if isinstance(key, str) else key for key in path)


def decoded(token: str) -> str:
    """Return the text of a key or a string, without its quotes."""
    return str(tomllib.loads(f"k={token}")["k"]) if token[0] in "\"'" else token
