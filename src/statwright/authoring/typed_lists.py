"""Reading the lists of names and numbers that answer a kit's questions."""

import re
from collections.abc import Iterator

from statwright.errors import Refusal
from statwright.words import clean_name, fold, one_line, quote

_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+")


def items_in(text: str) -> list[str]:
    """Split a list at its commas, but for those in brackets."""
    return [each for each in re.split(r"[,;\n、，](?![^({\n]*[)}])", text) if each.strip()]


def numbers_in(text: str) -> Iterator[str]:
    """Yield each number of a list such as `3,2,1` or `1,500, 3,000`."""
    parts = [each.strip(",") for each in re.findall(r"[^\s;/]+", text)]
    for part in parts:
        if not _THOUSANDS.fullmatch(part):
            yield from filter(None, part.split(","))
        elif len(parts) > 1:
            yield part.replace(",", "")
        else:
            one, several = part.replace(",", ""), part.replace(",", ", ")
            raise Refusal(f"{quote(part)} could mean {one}, or {several}. Write one of those.")


def names_with_details(text: str) -> Iterator[tuple[str, str]]:
    """Yield each name of a list such as `Might (MGT), Wits`, with what it has in brackets."""
    seen = set()
    for each in items_in(text):
        found = re.fullmatch(r"(.+?)\s*\(([^()]*)\)", one_line(each))
        name, detail = found.groups() if found else (each, "")
        if fold(name) in seen:
            raise Refusal(f"{quote(name.strip())} is there twice. Keep one.")
        seen.add(fold(name))
        yield clean_name(name, "A name"), detail.strip()
