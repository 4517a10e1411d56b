"""The changes of an attack that are worked out on each target, and not in its table.

`target.damage += min(dealt, target.hp)` would need a table for every hit point. With that change
deferred, one table of `dealt` serves them all.
"""

from collections.abc import Iterable
from dataclasses import replace

from statwright.analysis.combat.relevance import is_flag
from statwright.analysis.combat.stakes import Stakes
from statwright.engine.edit.writes import change_codes
from statwright.formula.code import Code
from statwright.rulebook.dependencies import field_id, reading
from statwright.rulebook.model import (
    Action,
    ActionTerm,
    Change,
    InputTerm,
    Reference,
    ResultTerm,
    RowNames,
    TableTerm,
    Term,
)


class Deferred:
    """The deferred `changes`, the attack's `terms` that they name, and the `rest` of the attack."""

    def __init__(self, attack: Action, stakes: Stakes) -> None:
        # The changes to one field are made in order, so they are deferred together or not at all.
        by_field: dict[str, list[Change]] = {}
        for change in attack.changes:
            if change.reference.of_target:
                by_field.setdefault(field_id(change.reference.first), []).append(change)
        self.changes = [c for each in by_field.values() if _can_wait(each, stakes) for c in each]
        named = (term for read in _reads(self.changes) for term in read.terms())
        self.terms: list[Term] = [t for t in dict.fromkeys(named) if isinstance(t, ActionTerm)]
        if not self.terms:
            self.changes = []
        self.rest = replace(attack, changes=[c for c in attack.changes if c not in self.changes])


def _reads(changes: Iterable[Change]) -> list[Reference | RowNames]:
    found = (read for c in changes for code in change_codes(c) for read in code.references)
    return [read for read in found if isinstance(read, Reference | RowNames)]


def _can_wait(changes: list[Change], stakes: Stakes) -> bool:
    """Return whether changes read the target's state, and no more of the attack than its values."""
    of_target: list[Code] = []
    for read in _reads(changes):
        term = read.terms()[0]
        if read.of_target:
            of_target += map(reading, read.terms())
        elif not isinstance(term, InputTerm | ResultTerm | TableTerm) or term.type.kind == "dice":
            return False
    parts = (part for c in changes for code in change_codes(c) for part in code.walk())
    if any(change.reference.family for change in changes) or any(map(is_flag, parts)):
        return False
    return bool(stakes.behind(of_target))
