"""The result of an export, and the names of its files."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from importlib.util import find_spec

from statwright.engine.character import Character

_STEM_BYTES = 80
# Windows keeps these for devices, whatever follows the dot.
_DEVICES = {"con", "prn", "aux", "nul"} | {p + n for p in ("com", "lpt") for n in "0123456789¹²³"}


@dataclass(frozen=True)
class Exported:
    # By file name, each safe on any system and distinct in any letter case.
    files: dict[str, bytes]
    # What the format cannot hold.
    notes: list[str] = field(default_factory=list)


def can_make_pdf() -> bool:
    """Return whether typst is installed. Some computers and the static site lack it."""
    return find_spec("typst") is not None


def stem(name: str) -> str:
    """Return a name's letters and digits, in any script, with hyphens between the words."""
    folded = unicodedata.normalize("NFC", name.casefold())
    kept = "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in folded)
    text = "-".join(kept.split()).encode()[:_STEM_BYTES].decode(errors="ignore").strip("-")
    return f"{text}-character" if text in _DEVICES else text or "unnamed"


def distinct(words: Iterable[str], joiner: str, taken: Iterable[str] = ()) -> list[str]:
    """Return the words, with a number after any that is already used."""
    used, times, found = set(taken), Counter[str](), []
    for word in words:
        numbered = word
        while numbered in used:
            times[word] += 1
            numbered = f"{word}{joiner}{times[word] + 1}"
        used.add(numbered)
        found.append(numbered)
    return found


def file_names(names: Iterable[str], suffix: str) -> list[str]:
    return [each + suffix for each in distinct(map(stem, names), "-")]


def file_for(characters: Sequence[Character], suffix: str) -> str:
    """Return the name for a file that holds these characters."""
    return (stem(characters[0].name) if len(characters) == 1 else "characters") + suffix


def by_file_name(characters: Sequence[Character], suffix: str) -> dict[str, Character]:
    """Return each character by the name of a file of its own."""
    return dict(zip(file_names((c.name for c in characters), suffix), characters, strict=True))
