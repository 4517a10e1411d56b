"""The form for one part of a game: what it shows, and the rules that its answers give.

A form remembers what it first showed, and only a box that differs from that is written. So it
leaves alone what it cannot show, and what somebody else has changed meanwhile.
"""

from collections.abc import Callable, Collection
from copy import deepcopy
from dataclasses import replace
from functools import cached_property
from typing import Any

from statwright import limits
from statwright.authoring import cells
from statwright.authoring.boxes import Answers, Box, text_in
from statwright.authoring.grids import Grid
from statwright.authoring.kinds import ROLE_SECTIONS, Kind, kind_of, type_of
from statwright.authoring.labels import NAMED, Labels, free_id, label_of
from statwright.authoring.rules_text import Data
from statwright.authoring.toml_edits import find
from statwright.errors import Refusal
from statwright.words import fold, quote

_FIRST = "(first)"


class PartForm:
    """The form for the part with this id, or for a new one if the id is empty."""

    def __init__(self, data: Data, kind: Kind, id: str = "", avoided: Collection[str] = ()) -> None:
        self.data, self.kind, self.id, self._avoided = data, kind, id, avoided
        self.is_new = bool(kind.section and not id)
        part = kind.new if self.is_new else find(data, (kind.section, id) if id else ())
        if part is None or (id and kind_of(kind.section, part) is not kind):
            raise Refusal("That is no longer in the game as it was. Close this, and look again.")
        self.part: Data = part
        self.labels = Labels(data, part if kind.section else None)

    @property
    def title(self) -> str:
        return label_of(self.id, self.part) if self.id else self.kind.title

    @cached_property
    def boxes(self) -> list[Box]:
        keys = [key for key in self.kind.boxes if cells.is_editable(self.part, key)]
        return [*map(self._box, keys + ["position"] * bool(self.id and self._neighbours))]

    @cached_property
    def grids(self) -> list[Grid]:
        kind, part = self.kind, self.part
        return [
            Grid(
                key, kind.box(key), {c: self._box(f"{key}.{c}") for c in columns}, kind.is_list(key)
            )
            for key, columns in kind.grids.items()
            if len(part.get(key, ())) <= limits.FORM_ROWS
            # These two stand in place of a formula.
            if not (key == "cases" and key not in part)
            and not (key == "outcomes" and "outcome" in part)
        ]

    def _box(self, key: str) -> Box:
        box, choices = self.kind.box(key), {}
        lists = self._labels("fields", lambda part: not type_of(part)).items()
        if key == "position":
            choices = {_FIRST: "Nothing"} | self._neighbours
        elif key == "each":
            choices = {"": "Once", "attribute": "For each attribute"}
            choices |= {id: f"For each of {label}" for id, label in lists}
        elif key.endswith(".type"):
            choices = {**box.choices, **{cells.FROM + id: f"One of {each}" for id, each in lists}}
        elif key == "uses":
            rolls = self._labels("actions", lambda part: "rolls" in part).items()
            choices = {"": "Nothing"} | {f"actions.{id}": n for id, n in rolls if id != self.id}
        elif key.startswith("roles."):
            choices = {"": "—"}
            for section in ROLE_SECTIONS[key.removeprefix("roles.")]:
                choices |= self._labels(section, lambda part: type_of(part) == "number")
        elif key == "default" and type_of(self.part) != "number":
            return replace(box, widget="flag" if type_of(self.part) == "flag" else "text")
        return replace(box, widget="choice", choices=choices) if choices else box

    def _labels(self, section: str, fits: Callable[[Data], bool]) -> dict[str, str]:
        parts = self.data.get(section, {}).items()
        return {id: label_of(id, part) for id, part in parts if fits(part)}

    @cached_property
    def _neighbours(self) -> dict[str, str]:
        """The labels of the other parts that stand with this one, by id."""
        return {
            id: label_of(id, part)
            for id, part in self.data[self.kind.section].items()
            if id != self.id and part.get("group") == self.part.get("group")
            if (kind := kind_of(self.kind.section, part)) and kind.heading == self.kind.heading
        }

    def shown(self) -> Answers:
        """Return the answers that say what the part is now."""
        answers: dict[str, Any] = {
            box.key: cells.shown(self.part, self.id, box.key, box, self.labels)
            for box in self.boxes
        }
        if "position" in answers:
            ids = [id for id in self.data[self.kind.section] if id in (self.id, *self._neighbours)]
            answers["position"] = [_FIRST, *ids][ids.index(self.id)]
        for grid in self.grids:
            answers |= grid.shown(self.data, self.part, self.labels)
        return answers

    def changed(self, was: Answers, now: Answers) -> tuple[Data, str]:
        """Return the whole game's data with the answers that differ, and the part's id."""
        grids = [each for each in self.grids if self.is_new or each.filled(was) != each.filled(now)]
        for grid in grids:
            if grid.is_list and grid.filled(was) != grid.filled(self.shown()):
                raise Refusal(
                    f"Somebody has changed “{grid.heading.title}” meanwhile. Start again."
                )
        # The names come first, so that a formula may use one that was typed beside it.
        data, id = self._changed(was, now, grids)
        self.labels = Labels(data, data[self.kind.section][id] if id else None)
        return self._changed(was, now, grids)

    def _changed(self, was: Answers, now: Answers, grids: list[Grid]) -> tuple[Data, str]:
        data, section, id = deepcopy(self.data), self.kind.section, self.id
        name_key = "message" if section == "rules" else "label"
        name = text_in(now, name_key)
        if self.is_new or name != text_in(was, name_key):
            self._check_name(name, name_key)
        if self.is_new:
            id = self.new_id(name)
            data.setdefault(section, {})[id] = {name_key: "", **deepcopy(self.part)}
        part = data[section][id] if section else data
        for box in (each for each in self.boxes if now.get(each.key) != was.get(each.key)):
            if box.key == "position":
                data[section] = _placed(data[section], id, text_in(now, box.key))
            else:
                cells.write(part, id, box.key, box, now.get(box.key), self.labels)
        for grid in grids:
            grid.write(data, part, was, now, self.labels, is_new=self.is_new)
        return data, id

    def new_id(self, name: str) -> str:
        """Return the id that a new part of this name would have."""
        section = self.kind.section
        sections = NAMED if section in NAMED else (section, "actions", "creation")
        return free_id(
            name, {*self._avoided, *(id for s in sections for id in self.data.get(s, ()))}
        )

    def differences(self, was: Answers, now: Answers) -> list[str]:
        """Return the titles of the boxes and grids whose answers differ."""
        boxes = [each.title for each in self.boxes if now.get(each.key) != was.get(each.key)]
        return boxes + [g.heading.title for g in self.grids if g.filled(was) != g.filled(now)]

    def only_removed(self, was: Answers, now: Answers) -> list[str]:
        """Return the names of the rows taken out of a grid, if that is all that differs."""
        for grid in self.grids if len(self.differences(was, now)) == 1 else ():
            before, after = grid.filled(was), grid.filled(now)
            if before != after and all(row in before for row in after):
                return [row["label"] for row in before if row not in after and "label" in row]
        return []

    def _check_name(self, name: str, key: str) -> None:
        if not name:
            raise Refusal(f"Fill in “{self.kind.box(key).title}” first.")
        section = self.kind.section
        for each in NAMED if section in NAMED else (section,):
            for id, part in self.data.get(each, {}).items():
                if id != self.id and fold(label_of(id, part)) == fold(name):
                    raise Refusal(f"The game has {quote(name)} already. Choose another name.")


def without_part(data: Data, section: str, id: str) -> Data:
    """Return the data without a part, or the roles and the stacking that it has."""
    data = deepcopy(data)
    del data[section][id]
    if not any(id in data.get(each, ()) for each in (*NAMED, "actions")):
        data["roles"] = {role: each for role, each in data.get("roles", {}).items() if each != id}
    if section in NAMED:
        data.get("bonuses", {}).pop(id, None)
    return data


def _placed(parts: Data, id: str, after: str) -> Data:
    ids = [each for each in parts if each != id]
    ids.insert(ids.index(after) + 1 if after in ids else 0, id)
    return {each: parts[each] for each in ids}
