"""Actors for Foundry VTT's Simple Worldbuilding system."""

import html
import json
import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from statwright.arithmetic import Number
from statwright.dice.bounds import boundary_faces
from statwright.dice.pool import FaceTest, Pool
from statwright.engine.character import Character
from statwright.engine.sheet.layout import Cell, cell, layout, subtitle
from statwright.engine.sheet.sheet import Sheet
from statwright.exports.rolls.formula import (
    ExportedFormula,
    Prompt,
    SheetNumber,
    ToolNotation,
    Unwritable,
    simplified,
)
from statwright.exports.rolls.listing import Listed, list_rolls
from statwright.files.exported import Exported, by_file_name, distinct
from statwright.reports.handout import asides
from statwright.rulebook.places import Slot

# Simple Worldbuilding 0.8.2 is verified for Foundry 11.
_STATS = {"coreVersion": "11.315", "systemId": "worldbuilding", "systemVersion": "0.8.2"}
_LOST = (
    "Foundry does not run the rules: derived values are today's numbers, and bonuses are added "
    "in. The bonuses' labels, lists and notes are text only, and an outcome is read from the "
    "roll's label."
)
# A group with one of these keys would be hidden by the actor's own data.
_TAKEN_GROUPS = ("attr", "attributes", "biography", "groups", "health", "item", "items", "power")
# A group that holds one of these would be taken for an attribute.
_TAKEN_KEYS = ("dtype", "key", "value")


def actors(characters: Sequence[Character]) -> Exported:
    files, notes = {}, [_LOST]
    for name, character in by_file_name(characters, ".json").items():
        actor = _Actor(Sheet(character))
        files[name] = (json.dumps(actor.document(), ensure_ascii=False, indent=2) + "\n").encode()
        notes += actor.notes
    return Exported(files, notes)


def _key(words: str, taken: Iterable[str]) -> str:
    """Return a unique key of ASCII letters, digits and underscores, which a formula can name."""
    plain = unicodedata.normalize("NFKD", words.lower()).encode("ascii", "ignore").decode()
    return distinct(["_".join(re.findall("[a-z0-9]+", plain)) or "entry"], "_", taken)[0]


def _as_text(words: str) -> str:
    """Escape HTML, and brackets too: Foundry finds [[rolls]] and @Links[...] after unescaping."""
    return html.escape(words, quote=False).replace("[", "\u2060[")


def _number(number: Number) -> int | float:
    return number if isinstance(number, int) else float(number)


class _Actor(ToolNotation):
    def __init__(self, sheet: Sheet) -> None:
        self.sheet, self.notes = sheet, list[str]()
        self.attributes: dict[str, dict[str, Any]] = {}
        self.groups: dict[str, dict[str, str]] = {}
        self._paths: dict[Slot | Prompt, str] = {}
        for section in layout(sheet):
            for each in section.all_cells():
                self._add_cell(each.term.rows.label if each.term.rows else section.title, each)
        found = list_rolls(sheet)
        self.notes += found.notes
        for roll in found.rolls:
            try:
                self._add_roll(roll)
            except Unwritable as why:
                self.notes.append(f"{roll.action.label} has no formula: {why}.")

    def _add(self, title: str, id: str, label: str, dtype: str, **held: Any) -> str:
        group = next((key for key, each in self.groups.items() if each["label"] == title), None)
        if group is None:
            words = f"{title} values" if title.lower() in _TAKEN_GROUPS else title
            group = _key(words, [*self.groups, *_TAKEN_GROUPS])
            self.groups[group] = {"key": group, "label": title, "dtype": dtype}
        members = self.attributes.setdefault(group, {})
        key = _key(id, [*members, *_TAKEN_KEYS])
        members[key] = {**held, "label": label, "dtype": dtype, "group": group}
        return f"{group}.{key}"

    def _add_cell(self, title: str, shown: Cell) -> None:
        term, row, value = shown.term, shown.slot.row, shown.value
        id, label = (
            (f"{row} {term.key or term.id}", f"{row}: {term.label}")
            if row
            else (term.id, term.label)
        )
        label += f" ({term.spec.unit})" if term.spec.unit else ""
        if isinstance(value, bool):
            self._add(title, id, label, "Boolean", value=value)
        elif not isinstance(value, Number):
            self._add(title, id, label, "String", value="" if value in (None, []) else shown.text)
        else:
            # Not a Resource, which Foundry would clamp: a bonus may pass a gauge's top.
            path = self._add(title, id, label, "Number", value=_number(value))
            if _number(value) == value:
                self._paths[shown.slot] = path

    def _add_roll(self, roll: Listed) -> None:
        outcomes = str(roll.outcomes)
        titled = {f"{roll.title}. {outcomes}" if outcomes else roll.title: ("", roll.formula)}
        titled |= {f"{roll.title}: {label}": (label, each) for label, each in roll.extras.items()}
        for label, (part, formula) in titled.items():
            written = self.write(simplified(formula, lambda leaf: leaf))
            # The label heads the roll in the chat, as HTML.
            id = f"{roll.action.id} {roll.choice} {part}"
            self._add("Rolls", id, _as_text(label), "Formula", value=written)
        self.notes += roll.explosion_notes("Foundry")

    def operator(self, sign: str) -> str:
        return f" {sign} "

    def known(self, known: SheetNumber) -> str:
        path = self._paths.get(known.slot)
        return f"(@{path})" if path else self.number(known.value)

    def asked(self, asked: Prompt) -> str:
        """Refer to a number on the actor's sheet, since Foundry cannot prompt before a roll."""
        health = self.sheet.book.role(self.sheet.book.roles.health)
        if health and asked == Prompt(health.label, self.sheet.value(health)):
            return "(@health.value)"
        if asked not in self._paths:
            value = _number(asked.default)
            self._paths[asked] = self._add(
                "Situation", asked.label, asked.label, "Number", value=value
            )
        return f"(@{self._paths[asked]})"

    def group(self, members: tuple[ExportedFormula, ...], keep: str) -> str:
        if keep[2:] == "0":
            raise Unwritable("Foundry cannot keep or drop none of several totals")
        return super().group(members, keep)

    def pool(self, pool: Pool) -> str:
        _check_pool(pool)
        if pool.selection and not pool.selection.many:
            # Foundry reads kh0 and dl0 as kh1 and dl1.
            pool = replace(pool, count=len(pool.kept), selection=None)
        bounds = [f"{w}{n}" for w, n in (("min", pool.least), ("max", pool.most)) if n is not None]
        written = f"{pool.count}{pool.die}"
        if pool.reroll:
            written += ("rr" if pool.rerolls_again else "r") + _test(pool.reroll)
        if pool.explosion:
            # Modifiers are told apart by the numbers between them.
            top = str(pool.faces[-1]) if pool.success else ""
            written += "x" + (top if pool.explodes_on_top else _test(pool.explosion))
        # Dice are kept by their faces, before any is raised or lowered.
        written += str(pool.selection or "") + "".join(bounds)
        tests = (("cs", pool.success), ("df", pool.failure))
        return written + "".join(word + _test(test) for word, test in tests if test)

    def document(self) -> dict[str, Any]:
        return {
            "name": self.sheet.character.title,
            "type": "character",
            "items": [],
            "effects": [],
            "flags": {},
            "system": {
                "biography": self._biography(),
                "health": self._health(),
                "power": {"value": 0, "min": 0, "max": 0},
                "attributes": self.attributes,
                "groups": self.groups,
            },
            "_stats": _STATS,
        }

    def _health(self) -> dict[str, int | float]:
        book = self.sheet.book
        term = book.role(book.roles.health)
        shown = cell(self.sheet, Slot(term)) if term else None
        if shown is None or not isinstance(shown.value, Number):
            self.notes.append(f"{book.name} has no health, so Foundry's health bar is empty.")
            return {"value": 0, "min": 0, "max": 0}
        top = max(shown.value, shown.out_of or 0)
        # The bar is clamped, so health that has no bound needs room below 0.
        bottom = min(shown.value, 0 if shown.term.at_least or shown.term.at_most else -top)
        return {"value": _number(shown.value), "min": _number(bottom), "max": _number(top)}

    def _biography(self) -> str:
        character = self.sheet.character
        parts = [f"<p>{_as_text(subtitle(character))}</p>"]
        parts += [
            f"<p>{_as_text(line)}</p>" for line in character.notes.split("\n") if line.strip()
        ]
        for title, lines in asides(self.sheet).items():
            items = "".join(f"<li>{_as_text(line)}</li>" for line in lines)
            parts.append(f"<h3>{title}</h3><ul>{items}</ul>")
        return "".join(parts)


def _check_pool(pool: Pool) -> None:
    """Refuse dice to which Foundry would give another meaning."""
    if not isinstance(pool.faces, range):
        raise Unwritable("Foundry has no die with faces of its own")
    if pool.die == "dF" and (pool.success or pool.is_bounded):
        raise Unwritable("Foundry can only reroll, keep and drop Fudge dice")
    if pool.explodes and pool.selection:
        raise Unwritable("Foundry would keep or drop each extra roll as a die of its own")
    is_negative = min(pool.least or 0, pool.most or 0) < 0
    if is_negative or (pool.is_bounded and pool.explodes and not pool.success):
        raise Unwritable("Foundry cannot give these dice their minimum or maximum")
    if pool.success is None:
        return
    for face in boundary_faces(pool):
        # Foundry tests the face as it was rolled, and a failure replaces a success.
        score = -1 if pool.failure and pool.failure.holds(face) else pool.success.holds(face)
        if score != pool.score([face]):
            raise Unwritable(f"Foundry would count a {face} differently in {pool}")


def _test(test: FaceTest) -> str:
    if test.number < 0:
        raise Unwritable("Foundry does not compare a die with a negative number")
    return f"{test.comparison or '='}{test.number}"
