"""Converting between a stat block, whose numbers include grants, and a template's base numbers."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from statwright.arithmetic import Number, show, to_json
from statwright.engine.creation import creation
from statwright.engine.edit.assignments import Assignment
from statwright.engine.edit.totals import split_totals
from statwright.engine.sheet.sheet import Sheet
from statwright.engine.sheet.slots import known_slot
from statwright.errors import Refusal
from statwright.prep.private_copies import private_copies
from statwright.prep.templates import (
    at_middle,
    is_for_a_condition,
    normalized,
    template_values,
    variation,
)
from statwright.rulebook.library.entries import Written
from statwright.rulebook.model import FieldTerm, Rulebook, Term
from statwright.rulebook.places import place_of
from statwright.rulebook.typed_values import read_number
from statwright.words import listed


def includes_grants(book: Rulebook, term: Term, *, scores: bool) -> bool:
    """Return whether a stat block's number for a field includes the grants to it."""
    if not (isinstance(term, FieldTerm) and term.type.kind == "number" and term.takes_bonuses):
        return False
    if term.id in book.attributes:
        return scores
    # A weapon's computed To hit is a total, but a skill's level is only part of one.
    return not term.rows or bool(term.cases and term.plain_default is None)


def less_grants(
    book: Rulebook,
    given: Sequence[Assignment],
    *,
    scores: bool = False,
    template: Written | None = None,
) -> list[Assignment]:
    """Return a stat block's assignments without the grants. `scores` includes attributes.

    The grants of the `template` that the assignments override are taken out as well.
    """
    changed = _shifted(book, template or {}, given, -1, scores)
    return [each._replace(value=changed.get(each.id, each.value)) for each in given]


def from_stated(book: Rulebook, stated: Written, *, scores: bool = False) -> dict[str, Any]:
    """Return the template whose NPCs have the numbers that are stated."""
    return _shifted_template(book, stated, -1, scores)


def as_stated(book: Rulebook, template: Written) -> dict[str, Any]:
    """Return a template, normalized, with the numbers that its NPCs have."""
    return normalized(book, _shifted_template(book, template, 1, False))


def _shifted_template(book: Rulebook, written: Written, sign: int, scores: bool) -> dict[str, Any]:
    changed = _shifted(book, written, (), sign, scores)

    def rewritten(table: Written, prefix: str) -> dict[str, Any]:
        return {
            key: rewritten(raw, f"{prefix}{key}.")
            if isinstance(raw, Mapping)
            else changed.get(prefix + key, raw)
            for key, raw in table.items()
        }

    return rewritten(written, "")


def _shifted(
    book: Rulebook, template: Written, given: Sequence[Assignment], sign: int, scores: bool
) -> Mapping[str, Any]:
    """Return, by id, each number that a grant reaches, with the grant added or taken out."""
    given, kept = template_values(book, template, given), private_copies(book, template)
    given = [each for each in given if not is_for_a_condition(book, each)]
    stated = [
        each
        for each in given
        if (slot := place_of(book, each.id)) and each.operator == "=" and each.value is not None
        if includes_grants(book, slot.term, scores=scores)
    ]
    if not (stated and (book.library or kept)):
        return {}
    try:
        typical = [at_middle(book, each) for each in split_totals(book, given)[0]]
        sheet = Sheet(creation.fill_plainly(creation.begin(book, typical, npc=True, kept=kept)[0]))
    except Refusal:
        # Making the character reports the mistake.
        return {}
    changed = {}
    for each in stated:
        slot = known_slot(sheet.character, each.id)
        if not (slot and sheet.grants_to(slot.term, slot.row)):
            continue
        is_score = slot.term.id in book.attributes
        step = (sheet.without_bonuses() if is_score else sheet).step(*slot)
        if amount := sum(part.value for part in step.bonuses):
            least = slot.term.minimum
            if sign < 0 and least is not None and step.value - 2 * amount < least:
                names = listed((part.label for part in step.bonuses), "and")
                raise Refusal(
                    slot.subject,
                    f" is a total, and {each.value} is too low with {show(amount)} from {names}. "
                    "Raise it, or leave it empty.",
                )
            changed[each.id] = _plus(each.value, sign * amount, slot.term)
    return changed


def _plus(raw: Any, amount: Number, term: Term) -> Any:
    """Return a number, a range or dice with an amount added."""
    varies = variation(raw, term.id, term.spec.prefix) if isinstance(raw, str) else None
    if isinstance(varies, range):
        return f"{varies[0] + amount}..{varies[-1] + amount}"
    if varies:
        found = re.fullmatch(r"(.*?)(?:\s*([+-])\s*(\d+))?\s*", varies, re.DOTALL)
        assert found
        amount += int(found[2] + found[3]) if found[2] else 0
        return found[1] + (f"{'+' * (amount > 0)}{amount}" if amount else "")
    return to_json(read_number(raw, term.subject()) + amount)
