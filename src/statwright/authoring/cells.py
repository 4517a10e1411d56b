"""One box of a form: showing a key of a part in it, and writing its answer back."""

import re
from itertools import filterfalse
from typing import Any

from statwright.arithmetic import is_number, parse_number
from statwright.authoring.boxes import Box
from statwright.authoring.kinds import type_of
from statwright.authoring.labels import Labels, label_of
from statwright.authoring.rules_text import Data, plain
from statwright.authoring.toml_edits import find
from statwright.words import clean_text, label_from, one_line

# Begins the type of something that is chosen from a list.
FROM = "from "
_BRACES = re.compile(r"(?<=\{)[^{}]*(?=\})")


def is_editable(part: Data, key: str) -> bool:
    """Return whether one box can show all of a key. It cannot show cases."""
    held = part if key == "formula" else part.get(key)
    if not isinstance(held, dict):
        return True
    takes_formula = key != "default" or type_of(part) != "flag"
    return "cases" not in held and (takes_formula or "formula" not in held)


def shown(part: Data, id: str, key: str, box: Box, labels: Labels) -> str | bool:
    """Return what a box shows of a part, by its dotted key."""
    if key in ("label", "key"):
        return id and label_of(id, part) if key == "label" else id
    if key == "type" and part.get("whole") is False:
        return "fraction"
    if key == "type":
        return FROM + part["from"][0] if len(part.get("from", ())) == 1 else type_of(part)
    if key == "uses":
        return next(filter(_is_action, part.get(key, ())), "")
    value, is_formula = find(part, tuple(key.split("."))), box.widget == "formula"
    if isinstance(value, dict):
        is_formula, value = "formula" in value, value.get("formula", value.get("value"))
    is_formula = is_formula or type_of(part) == "attribute"
    if box.widget == "flag":
        return value is True
    text = ", ".join(map(_as_text, value)) if isinstance(value, list) else _as_text(value)
    # A box of one line drops line breaks, which must not count as a change.
    text = text.strip() if box.widget == "long" else one_line(text)
    if key == "message":
        return _BRACES.sub(lambda found: labels.with_labels(found[0]), text)
    return labels.with_labels(text) if is_formula else text or box.usual


def write(part: Data, id: str, key: str, box: Box, answer: Any, labels: Labels) -> None:
    """Put an answer in a part. An empty one takes its key out."""
    *tables, key = key.split(".")
    for table in tables:
        part = part.setdefault(table, {})
    if isinstance(answer, str):
        answer = clean_text(answer, box.title).strip()
        answer = answer if box.widget == "long" else one_line(answer)
    if key == "uses":
        answer = [*filter(None, [answer]), *filterfalse(_is_action, part.get(key, ()))]
    if key == "type":
        part.pop("from", None)
        part.pop("whole", None)
        if answer == "fraction":
            part["whole"], answer = False, "number"
        if answer.startswith(FROM):
            part.pop(key, None)
            key, answer = "from", [answer.removeprefix(FROM)]
    value = _as_held(part, id, key, box, answer, labels) if answer else None
    if key == "formula" and value is not None:
        part.pop("cases", None)
    if value is None:
        part.pop(key, None)
    elif isinstance(value, dict) and isinstance(old := part.get(key), dict):
        rest = {
            k: v for k, v in old.items() if k not in ("formula", "value", "cases") or k in value
        }
        part[key] = rest | value
    else:
        part[key] = value


def _is_action(used: str) -> bool:
    return used.startswith("actions.")


def split(text: str) -> list[str]:
    return [each for each in map(one_line, text.split(",")) if each]


def _as_held(part: Data, id: str, key: str, box: Box, answer: Any, labels: Labels) -> Any:
    """Return an answer as the rulebook holds it, or None if it goes without saying."""
    if key == "default":
        takes_formula = type_of(part) == "number" or "formula" in part.get(key, {})
        if answer is True or not takes_formula:
            return {"value": labels.with_ids(answer) if type_of(part) == "attribute" else answer}
        return (
            {"value": plain(answer)} if is_number(answer) else {"formula": labels.with_ids(answer)}
        )
    if not isinstance(answer, str):
        return list(map(plain, answer)) if isinstance(answer, list) else answer
    if (key, answer) in (("label", label_from(id)), ("type", "number")):
        return None
    if key == "message":
        return _BRACES.sub(lambda found: labels.with_ids(found[0]), answer)
    if box.widget == "formula":
        formula = labels.with_ids(answer)
        return {"formula": formula} if key in ("at_least", "at_most") else formula
    if box.widget == "number":
        return plain(str(parse_number(answer, box.title)))
    return split(answer) if key == "choices" else plain(answer) if key == "value" else answer


def _as_text(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "" if value is None else str(value)
