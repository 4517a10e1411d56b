"""A grid of a form, which has a row for each column, roll, outcome or row of a table."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest

from statwright import limits
from statwright.authoring import cells
from statwright.authoring.boxes import Answers, Box, list_in
from statwright.authoring.kinds import type_of
from statwright.authoring.labels import NAMED, Labels, free_id, label_of
from statwright.authoring.rules_text import Data
from statwright.authoring.toml_edits import find
from statwright.errors import Refusal
from statwright.words import clean_name, fold, quote

# The cells by key, and under `id` the id or the place that the row had, if any.
GridRow = dict[str, str]


@dataclass(frozen=True)
class Grid:
    key: str
    heading: Box
    columns: dict[str, Box]
    # Whether its rows are in a list, and so have no ids.
    is_list: bool

    def _held(self, part: Data) -> dict[str, Data]:
        held = part.get(self.key, {})
        if isinstance(held, dict):
            return held
        return {str(n): {"change": e} if isinstance(e, str) else e for n, e in enumerate(held)}

    def shown(self, data: Data, part: Data, labels: Labels) -> Answers:
        def cell(id: str, row: Data, key: str) -> str:
            if self.key != "outcomes" or key == "when":
                return str(cells.shown(row, id, key, self.columns[key], labels))
            word = find(data, ("labels" if key == "label" else "tones", row["id"]))
            return str(word or (row["id"].replace("_", " ") if key == "label" else ""))

        rows = self._held(part)
        columns = {key: [cell(*each, key) for each in rows.items()] for key in self.columns}
        return {f"{self.key}.{key}": each for key, each in ({"id": list(rows)} | columns).items()}

    def _sent(self, answers: Answers) -> list[GridRow]:
        keys = ["id", *self.columns]
        columns = (list_in(answers, f"{self.key}.{key}") for key in keys)
        return [dict(zip(keys, row, strict=True)) for row in zip_longest(*columns, fillvalue="")]

    def _is_empty(self, row: GridRow) -> bool:
        return not (row["id"] or any(row[key] for key, b in self.columns.items() if not b.choices))

    def rows(self, answers: Answers) -> list[GridRow]:
        """Return the rows as they were sent, and then an empty one."""
        rows = self._sent(answers)
        is_full = not (rows and self._is_empty(rows[-1]))
        return rows + [dict.fromkeys(["id", *self.columns], "")] * is_full

    def filled(self, answers: Answers) -> list[GridRow]:
        return [row for row in self._sent(answers) if not self._is_empty(row)]

    def write(
        self, data: Data, part: Data, was: Answers, now: Answers, labels: Labels, *, is_new: bool
    ) -> None:
        """Give a part the rows that were sent. `data` is the whole game."""
        present, old = self._held(part), {row["id"]: row for row in self.filled(was)}
        sent = self.filled(now)
        if len(sent) > limits.FORM_ROWS:
            raise Refusal(f"A form holds at most {limits.FORM_ROWS} rows. Edit the rules as text.")
        rows: dict[str, Data] = {}
        if is_new and self.key == "columns":
            # A new list's first column is only a suggestion, and its id would say "quantity".
            is_kept = {
                row["id"] for row in sent if row["label"] == old.get(row["id"], row)["label"]
            }
            sent = [row if row["id"] in is_kept else row | {"id": ""} for row in sent]
        for id, row in self._with_ids(data, part, old, sent):
            held, before = present.get(id, {}), old.get(id, {}) if id in present else {}
            for key, box in self.columns.items():
                if self.key == "outcomes" and key != "when":
                    if key == "tone" and (is_new or not before):
                        _check_tone(data, part, held["id"], row[key])
                    _write_outcome(data, held, key, row[key], None if is_new else before.get(key))
                elif key != "key" and row[key] != before.get(key, ""):
                    is_listed = key == "value" and part.get("columns")
                    answer = cells.split(row[key]) if is_listed else row[key]
                    cells.write(held, id, key, box, answer, labels)
            if self.key == "columns" and not before and "default" not in held:
                usual = {"number": 0, "flag": False}.get(type_of(held))
                held |= {"optional": True} if usual is None else {"default": {"value": usual}}
            if not (id := row.get("key", id)) or id in rows:
                raise Refusal(f"Each row needs its own “{self.columns['key'].title}”.")
            rows[id] = held
        # Somebody else has added these since the form was opened.
        rows |= {id: held for id, held in present.items() if id not in old and id not in rows}
        listed = [
            each.get("change", "") if "change" in self.columns else each for each in rows.values()
        ]
        part[self.key] = listed if self.is_list else rows
        if "report" in part and self.key in ("rolls", "values"):
            part["report"] = [id for id in part["report"] if id in rows or id not in present]
        if not rows:
            del part[self.key]

    def _with_ids(
        self, data: Data, part: Data, old: dict[str, GridRow], sent: list[GridRow]
    ) -> Iterator[tuple[str, GridRow]]:
        """Yield each row that was sent with its id, which a new row gets from its name."""
        present = self._held(part)
        # A new id must not hide anything that the part's formulas may name.
        sections = [*(data.get(key) for key in NAMED), *part.values()]
        taken = {id for each in sections if isinstance(each, dict) for id in each}
        # A row that is removed and typed again keeps the id that formulas know it by.
        gone = (old.keys() & present.keys()) - {row["id"] for row in sent}
        known = {fold(old[id].get("label", "")): id for id in gone}
        asked = _asked(data, part) if self.key == "values" else ()
        known |= {fold(label_of(id, each)): id for id, each in asked if id not in present}
        for place, row in enumerate(sent):
            name = row.get("label", row.get("message"))
            if row["id"] in present:
                id = row["id"]
            elif name == "":
                raise Refusal(f"A row of “{self.heading.title}” needs its name.")
            elif self.is_list or not name:
                id = f"new {place}"
            else:
                id = known.pop(fold(name), "") or free_id(name, taken)
            taken.add(id)
            yield id, row


def _asked(data: Data, part: Data) -> Iterator[tuple[str, Data]]:
    """Yield the inputs of the roll that a part builds on. A value of that id answers one."""
    for used in part.get("uses", ()):
        yield from (find(data, (*used.split("."), "inputs")) or {}).items()


def _check_tone(data: Data, part: Data, outcome: str, tone: str) -> None:
    """Refuse a new outcome that would change what its name means in another roll."""
    if tone in ("", data.get("tones", {}).get(outcome, tone)):
        return
    for id, action in data.get("actions", {}).items():
        if action is not part and any(each["id"] == outcome for each in action.get("outcomes", ())):
            raise Refusal(
                f"In {label_of(id, action)}, {quote(outcome.replace('_', ' '))} is "
                f"{data['tones'][outcome]} for the roller. Give this outcome another name."
            )


def _write_outcome(data: Data, outcome: Data, key: str, answer: str, before: str | None) -> None:
    """Write an outcome's name or its tone, which every roll with that outcome shares."""
    if answer == before or not (answer or before):
        return
    if key == "label":
        answer = clean_name(answer, "An outcome's name")
        outcome["id"] = outcome["id"] if before else free_id(answer)
    id, words = outcome["id"], data.setdefault("labels" if key == "label" else "tones", {})
    if answer and (key == "tone" or fold(answer) != id.replace("_", " ")):
        words[id] = answer
    elif before:
        words.pop(id, None)
