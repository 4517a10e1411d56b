"""The kinds of part that forms can change, from `forms.toml`, and the boxes of each."""

import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from typing import Any, Literal, get_args, get_origin

from pydantic.fields import FieldInfo

from statwright.authoring.boxes import Box, Widget
from statwright.authoring.rules_text import Data
from statwright.rulebook.syntax import schema
from statwright.rulebook.syntax.short_forms import Formula, LongText, NumberOrFormula, Part
from statwright.words import label_from

_FORMS = tomllib.loads((files(__package__) / "forms.toml").read_text("utf-8"))
ROLE_SECTIONS: dict[str, list[str]] = _FORMS["roles"]
_TYPES = ("number", "fraction", "text", "flag", "dice", "attribute")


@dataclass(frozen=True)
class Kind:
    id: str
    title: str
    heading: str
    section: str
    boxes: list[str]
    about: str = ""
    has: list[Data] = field(default_factory=lambda: [{}])
    new: Data | None = None
    grids: dict[str, list[str]] = field(default_factory=dict)

    def fits(self, part: Data) -> bool:
        """Return whether a part has the keys of this kind. "*" is any value but an empty one."""
        part = part | {"type": type_of(part)}

        def matches(key: str, wanted: Any) -> bool:
            if wanted == "*":
                return part.get(key) not in (None, [])
            return bool(part.get(key, [] if wanted == [] else None) == wanted)

        return any(all(matches(*each) for each in keys.items()) for keys in self.has)

    def field(self, key: str) -> FieldInfo | None:
        """Return the schema's field at a dotted key within a part of this kind."""
        found, model = None, schema.RulebookFile
        for name in filter(None, (self.section, *key.split("."))):
            if not (found := model.model_fields.get(name)):
                return None
            model = next(_models(found), Part)  # type: ignore[assignment]
        return found

    def box(self, key: str) -> Box:
        """Return the box for a key, or for a grid's column, which is written `grid.key`."""
        found, last = self.field(key), key.rpartition(".")[2]
        title, *help = _FORMS["boxes"].get(key) or _FORMS["boxes"].get(last) or [label_from(last)]
        about = help[0] if help else (found and found.description) or ""
        words = {"type": _TYPES, "tone": ("", *get_args(schema.Tone))}.get(last) or _words(found)
        choices = {each: _FORMS["words"].get(each, label_from(each) or "—") for each in words}
        if not choices:
            return Box(key, title, _widget(found, last), about)
        return Box(key, title, "choice", about, choices, usual=(found and found.default) or "")

    def is_list(self, key: str) -> bool:
        found = self.field(key)
        return get_origin(found and found.annotation) is list


@cache
def kinds() -> dict[str, Kind]:
    return {id: Kind(id, **each) for id, each in _FORMS["kinds"].items()}


def kind_of(section: str, part: Data) -> Kind | None:
    fitting = (each for each in kinds().values() if each.section == section and each.fits(part))
    return next(fitting, None)


def type_of(part: Data) -> str:
    """Return the type of something that is typed in, or "" for a list of rows."""
    if part.get("choices") or part.get("from_") or part.get("from"):
        return "choice"
    if isinstance(part.get("default", {}).get("value"), bool):
        return "flag"
    return str(part.get("type") or ("" if part.get("columns") else "number"))


def _parts_of(annotation: Any) -> Iterator[Any]:
    """Yield an annotation and all that is nested in it."""
    yield annotation
    for each in get_args(annotation):
        yield from _parts_of(each)


def _models(found: FieldInfo) -> Iterator[type[Part]]:
    parts = _parts_of(found.annotation)
    return (each for each in parts if isinstance(each, type) and issubclass(each, Part))


def _words(found: FieldInfo | None) -> tuple[str, ...]:
    literals = (p for p in _parts_of(found and found.annotation) if get_origin(p) is Literal)
    return next(map(get_args, literals), ())


def _widget(found: FieldInfo | None, key: str) -> Widget:
    parts = list(_parts_of(found.annotation)) if found else []
    if key == "change" or schema.CaseSpec in parts or schema.Default in parts:
        return "formula"
    if any(get_origin(each) is list for each in parts):
        return "text"
    widgets: list[tuple[Any, Widget]] = [
        (Formula, "formula"),
        (NumberOrFormula, "formula"),
        (bool, "flag"),
        (int, "number"),
    ]
    is_long = LongText in parts and key in ("help", "about")
    return next(
        (widget for kind, widget in widgets if kind in parts), "long" if is_long else "text"
    )
