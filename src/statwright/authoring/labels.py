"""Formulas with labels, as a form shows them, and with ids, as a rulebook holds them."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from itertools import chain, count, product
from typing import Any

from statwright.formula.functions import FUNCTIONS
from statwright.formula.parse import starts_with_dice
from statwright.formula.tokens import QUOTED
from statwright.rulebook.compile.pool_functions import POOL_FUNCTIONS
from statwright.rulebook.syntax.reserved import RESERVED
from statwright.words import fold, label_from

# The sections whose ids a formula can name, which must differ from each other.
NAMED = ("attributes", "fields", "tables", "values")

_LANGUAGE = RESERVED | {*FUNCTIONS, *POOL_FUNCTIONS}
_LANGUAGE |= {"last", "tone", "lasting", "conditions", "templates"}
_ID_LENGTH = 30
_NOT_A_LABEL = rf"{QUOTED}|#.*|(?:input|options)\.\w+|\w+"
# After any other dot comes a column, a row or an attribute.
_READS_A_SHEET = re.compile(r"(?<!\w)(?:target|base|lasting)\.$", re.I)


def free_id(label: str, taken: Container[str] = ()) -> str:
    """Return an id for a label that is not taken, and is no word of the language."""
    letters = unicodedata.normalize("NFKD", fold(label))
    plain = "".join(each for each in letters if not unicodedata.combining(each))
    # Only Latin letters are still themselves without their accents.
    words = re.findall(r"[^\W_]+", re.sub("['’]", "", plain if plain.isascii() else fold(label)))
    id = "_".join(words)[:_ID_LENGTH].rstrip("_")
    if not id[:1].isalpha() or starts_with_dice(id.partition("_")[0]):
        id = f"the_{id}".rstrip("_")
    ids = chain([id], (f"{id}_{number}" for number in count(2)))
    return next(each for each in ids if each not in taken and each not in _LANGUAGE)


def label_of(id: str, part: Mapping[str, Any]) -> str:
    """Return what a part is called. A rule has no label, and goes by its message if it can."""
    message = "" if "{" in part.get("message", "") else part.get("message")
    return str(part.get("label") or message or label_from(id))


def _labelled(parts: Mapping[str, Any], *sections: str) -> Iterator[tuple[str, str]]:
    """Yield the label of each part in these sections, with what a formula writes for it."""
    for section in sections:
        prefix = {"inputs": "input.", "options": "options."}.get(section, "")
        # A table's columns are only a list of ids.
        for id, part in each.items() if isinstance(each := parts.get(section), dict) else ():
            yield label_of(id, part), prefix + id


def _for_attributes(data: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """Yield the ways to name something that each attribute has, such as `Might bonus`."""
    parts = chain(*(data.get(section, {}).items() for section in ("fields", "values")))
    families = [(id, label_of(id, part)) for id, part in parts if part.get("each") == "attribute"]
    for (id, label), (key, each) in product(families, data.get("attributes", {}).items()):
        for name in filter(None, (label_of(key, each), each.get("abbreviation"))):
            yield f"{name} {label.lower()}", f"{id}.{key}"
            yield f"{label} ({name})", f"{id}.{key}"


def _outcomes(data: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """Yield the name and id of each outcome, in quotes, unless the rules use that word."""
    labels, rules = data.get("labels", {}), fold(repr({**data, "labels": None}))
    for id, label in labels.items():
        if "'" not in label and f"'{fold(label)}'" not in rules:
            yield f"'{label}'", f"'{id}'"


class _Names:
    """Labels and ids that stand for each other. Of two with one label, the first has it."""

    def __init__(self, pairs: Iterable[tuple[str, str]]) -> None:
        self.ids: dict[str, str] = {}
        self.labels: dict[str, str] = {}
        for label, id in pairs:
            is_word = re.search(r"[^\W\d]", label) and not starts_with_dice(label)
            is_free = label not in _LANGUAGE and self.ids.get(fold(label), id) == id
            if is_word and is_free:
                self.ids[fold(label)] = id
            self.labels.setdefault(id, label if is_word and is_free else id)
        # Written in lower case, these mean themselves whatever the labels are.
        self.kept = {*_LANGUAGE, *(id for id, label in self.labels.items() if id == label)}


class Labels:
    """The labels that the formulas of one part may use. `data` is from `RulesText`."""

    def __init__(self, data: Mapping[str, Any], part: Mapping[str, Any] | None = None) -> None:
        fields, scopes = data.get("fields", {}), [part or {}]
        owners = {f"actions.{id}": each for id, each in data.get("actions", {}).items()}
        owners |= data.get("common", {})
        for scope in scopes:
            used = [fields.get(scope.get("each")), *map(owners.get, scope.get("uses", ()))]
            scopes += [each for each in used if each and each not in scopes]
        local = (_labelled(each, "inputs", "rolls", "values", "columns") for each in scopes)
        attributes = data.get("attributes", {})
        short = ((a["abbreviation"], id) for id, a in attributes.items() if a.get("abbreviation"))
        named = _labelled(data, *NAMED, "options")
        self._names = _Names(chain(*local, named, short, _for_attributes(data), _outcomes(data)))
        self._names.kept |= {
            *scopes[0].get("parameters", ()),
            scopes[0].get("each", "").rpartition(".")[2],
        }
        columns = [
            pair for each in fields.values() for pair in _labelled(each, "columns", "values")
        ]
        pairs = [*columns, *_labelled(data, "attributes")]
        # A label that two lists give to different columns is left to their ids.
        meant = defaultdict(set)
        for label, id in pairs:
            meant[fold(label)].add(id)
            meant[id].add(id)
        self._members = _Names((label, id) for label, id in pairs if len(meant[fold(label)]) == 1)
        typed = (pair for each in scopes for pair in each.get("inputs", {}).items())
        asked = [rf"input\.{id}" for id, each in typed if each.get("type") == "attribute"]
        self._which_attribute = re.compile(
            rf"\b((?:{'|'.join(['attribute', *asked])})\s*[=!]?=\s*)"
            rf"({'|'.join(attributes)})(?!\w|\s*[-+*/×÷−])"
        )
        spellings = sorted({*self._names.ids, *self._members.ids}, key=len, reverse=True)
        either = "".join(re.escape(each).replace(r"\ ", r"\s+") + r"(?!\w)|" for each in spellings)
        self._label_or_word = re.compile(f"(?:input|options)\\.\\w+|{either}{_NOT_A_LABEL}", re.I)
        dotted = "".join(rf"{re.escape(id)}\b|" for id in self._names.labels if "." in id)
        self._id_or_word = re.compile(dotted + _NOT_A_LABEL)

    @property
    def offered(self) -> list[str]:
        """What a formula's box completes."""
        labels = chain(self._names.labels.values(), self._members.labels.values())
        return [each for each in dict.fromkeys(labels) if not each.startswith("'")]

    def with_ids(self, formula: str) -> str:
        """Return a formula as it was typed, with each label turned into its id."""

        def id_for(names: _Names, word: str) -> str:
            return word if word in names.kept else names.ids.get(fold(word), word)

        text = self._replaced(self._label_or_word, unicodedata.normalize("NFC", formula), id_for)
        # Without quotes, `attribute == Might` would compare two scores.
        return self._which_attribute.sub(r"\1'\2'", text)

    def with_labels(self, formula: str) -> str:
        """Return a formula with labels for its ids, unless it would then read differently."""
        shown = self._replaced(
            self._id_or_word, formula, lambda names, id: names.labels.get(id, id)
        )
        return shown if self.with_ids(shown) == formula else formula

    def _replaced(
        self, words: re.Pattern[str], text: str, new: Callable[[_Names, str], str]
    ) -> str:
        def replace(found: re.Match[str]) -> str:
            before = text[max(0, found.start() - 10) : found.start()]
            is_member = before.endswith(".") and not _READS_A_SHEET.search(before)
            if fold(found[0]) in _LANGUAGE and text.startswith("(", found.end()):
                return found[0]
            return new(self._members if is_member else self._names, found[0])

        return words.sub(replace, text)
