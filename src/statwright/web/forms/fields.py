"""A rulebook's inputs and columns as the fields of a form."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from statwright import limits
from statwright.arithmetic import show
from statwright.engine.actions.attempt import offered_names
from statwright.engine.checks.offers import columns_in_words
from statwright.engine.explain.prose import prose
from statwright.engine.sheet.frame import Frame
from statwright.engine.sheet.sheet import Sheet
from statwright.errors import Refusal
from statwright.rulebook.dependencies import terms_read
from statwright.rulebook.model import (
    Action,
    ActionTerm,
    InputTerm,
    LibraryEntry,
    Rows,
    Rulebook,
    Term,
)
from statwright.rulebook.typed_values import as_stored

YES_OR_NO = {"yes": "yes", "no": "no"}


@dataclass(frozen=True)
class Field:
    term: Term
    value: Any
    # Labels by value, for a field that is chosen from a list. "" leaves it to the rules.
    choices: dict[str, str] | None = None
    # Suggested names, where any other name is accepted too.
    offers: tuple[str, ...] = ()
    # For a pick from the library, what each name costs and requires.
    about: dict[str, str] = field(default_factory=dict)

    @property
    def is_main(self) -> bool:
        """Whether most rolls set this field. The other fields are collapsed."""
        entry = self.term.typed
        return not entry.optional and bool(self.term.is_needed or entry.signed or entry.from_)

    @property
    def lacks_entries(self) -> bool:
        """Whether it must be picked from a list of the library, which has nothing to offer."""
        return self.term.is_needed and bool(_library_lists(self.term)) and not self.offers

    @property
    def is_folded(self) -> bool:
        """Whether a roll's form folds it away: it is optional, and offers no row of the sheet."""
        entry = self.term.typed
        has_rows = len(entry.from_) == 1 and any(self.choices or self.offers)
        return entry.optional and not (has_rows and "." not in entry.from_[0])


def choices_of(book: Rulebook, term: Term) -> dict[str, str] | None:
    """Return labels by value, for a term that is an attribute or one of some words."""
    if term.type.kind == "attribute":
        return {id: each.label for id, each in book.attributes.items()}
    return {word: book.word(word) for word in term.type.words} if term.type.words else None


def _choices(term: Term, actor: Sheet, target: Sheet | None = None) -> dict[str, str] | None:
    """Return a term's choices. With `from`, they are the names in that list on the sheets."""
    if not term.typed.from_:
        return choices_of(actor.book, term)
    return {
        name: actor.book.attributes[name].label if source == "attribute" else name
        for source in term.typed.from_
        for name in offered_names(source, actor, target)
    }


def _library_lists(term: Term) -> list[str]:
    """Return the ids of the library's lists that a term chooses from."""
    sources = (source.partition(".") for source in term.typed.from_)
    return [id for where, _, id in sources if where == "library"]


def _about(book: Rulebook, entry: LibraryEntry) -> str:
    requires = [f"Requires {prose(book, entry.requires.code)}"] if entry.requires else []
    return " · ".join([*columns_in_words(book, entry), *requires])


def stored_field(term: Term, value: Any, sheet: Sheet) -> Field:
    """Return a stored value as a field to type over."""
    choices = _choices(term, sheet)
    if choices is not None and _library_lists(term):
        # Every row has its own copy, so a whole library would make the sheet several times larger.
        return Field(term, value or "", offers=tuple(choices)[: limits.NAMES_SUGGESTED])
    if choices is not None and (value is None or term.typed.optional):
        choices = {"": "—"} | choices
    if choices is not None and value is not None:
        # The row that it names may have been dropped since.
        choices.setdefault(value, value)
    if value is None:
        value = ""
    elif term.type.kind == "many":
        value = ", ".join(value)
    elif term.type.kind == "number" and not term.typed.whole:
        value = show(value)
    return Field(term, value, choices)


def form_field(
    term: Term, typed: Any, actor: Sheet, target: Sheet | None = None, *, sample: bool = False
) -> Field:
    """Return the field for a term. No attribute is chosen for the reader, unless as a `sample`."""
    book, entry = actor.book, term.typed
    plain = term.plain_default is not None
    usual = as_stored(term.plain_default) if plain else entry.suggested
    value = usual if typed is None else typed
    choices = _choices(term, actor, target)
    if choices is not None and (ids := _library_lists(term)):
        entries = (each for id in ids for each in actor.character.offered(id))
        about = {each.name: _about(book, each) for each in entries}
        return Field(term, value or "", offers=tuple(choices), about=about)
    if choices is not None:
        lists = [book.named.get(source.removeprefix("target.")) for source in entry.from_]
        unknown = target is None and any(source.startswith("target.") for source in entry.from_)
        if unknown or any(isinstance(held, Rows) and held.spec.if_missing for held in lists):
            first = next(iter(choices), "") if value is None and not entry.optional else value
            return Field(term, first or "", offers=tuple(choices))
    elif term.type.kind == "flag" and not plain and not term.is_needed:
        choices = YES_OR_NO
    if choices is None:
        return Field(term, "" if value is None else value)
    if entry.optional or (term.cases and not plain):
        usual = _usual(term, actor)
        label = choices.get(usual, "as usual" if term.cases else "—")
        choices = {"": label} | {key: each for key, each in choices.items() if key != usual}
    elif term.type.kind == "attribute" and usual is None and not sample:
        choices = {"": "Choose…"} | choices
    return Field(term, value if str(value) in choices else next(iter(choices), ""), choices)


def _usual(term: Term, actor: Sheet) -> Any:
    """Return an input's default, if it depends only on the sheet."""
    read = terms_read(term.codes())
    if isinstance(term, InputTerm) and not any(isinstance(each, ActionTerm) for each in read):
        with suppress(Refusal):
            return Frame(actor, actor.meter).work_out(term).value
    return None


def action_fields(
    action: Action,
    typed: Mapping[str, Any],
    actor: Sheet,
    target: Sheet | None = None,
    *,
    sample: bool = True,
) -> list[Field]:
    return [
        form_field(term, typed.get(id), actor, target, sample=sample)
        for id, term in action.inputs.items()
    ]


def lines(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip()]


def filled(typed: Mapping[str, Any]) -> dict[str, Any]:
    """Return what was typed, without the empty fields that a form also sends."""
    return {id: value for id, value in typed.items() if value != ""}
