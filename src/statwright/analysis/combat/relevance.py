"""The values that an action reads from its actor and its target.

Pairs of fighters that agree on those values get the same results, so it is run only once for them.
"""

from collections.abc import Sequence
from typing import Literal

from statwright.analysis.combat.stakes import deciding_codes
from statwright.engine.edit.writes import change_codes
from statwright.formula import tree
from statwright.formula.code import Code
from statwright.rulebook.compile.names import CHARACTER_FLAGS
from statwright.rulebook.dependencies import reading
from statwright.rulebook.model import (
    Action,
    ActionTerm,
    Reference,
    RollTerm,
    RowNames,
    TableTerm,
    Term,
)

Role = Literal["actor", "target"]
# What a formula varies with, as bits.
_ACTOR, _TARGET, _ROLL = 1, 2, 4
_SIDES: dict[int, Role] = {_ACTOR: "actor", _TARGET: "target"}


class Relevance:
    """What an action reads of each side.

    `parts` are the largest parts of its formulas that read one side and no roll. So a penalty of
    `floor(damage / 10)` is compared as a whole, and not by each point of damage. `loose` are the
    terms outside those parts, as in `target.defense_vs[style]`, where the actor picks the row.
    """

    def __init__(self, action: Action, also: Sequence[Term] = ()) -> None:
        self.action = action
        self.parts: dict[Role, list[Code]] = {"actor": [], "target": []}
        self.loose: dict[Role, list[Term]] = {"actor": [], "target": []}
        # For each formula: what it varies with, what its own name varies with, and its parts.
        self._found: dict[Code, tuple[int, int, tuple[Code, ...]]] = {}
        for change in action.changes:
            if rows := change.every_row_of:
                self.loose["target" if change.reference.of_target else "actor"].append(rows.names)
                self._mark_rows(change_codes(change))
        waiting = [*deciding_codes(action), *map(reading, also)]
        for code in waiting:
            self._varies_with(code)
        for code in waiting:
            causes, own, beneath = self._found.pop(code, (0, 0, ()))
            if causes in _SIDES:
                self.parts[_SIDES[causes]].append(code)
            elif causes & ~_ROLL:
                waiting += beneath
                if own in _SIDES and isinstance(code.reference, Reference | RowNames):
                    self.loose[_SIDES[own]] += code.reference.terms()

    def _mark_rows(self, codes: Sequence[Code]) -> None:
        """Treat the present row of a change to every row as a roll: it has no one value."""
        for code in (part for whole in codes for part in whole.walk()):
            is_bare = not (code.parts or code.reference) and isinstance(code.node, tree.Name)
            if is_bare and not is_flag(code):
                self._found[code] = _ROLL, _ROLL, ()

    def _varies_with(self, code: Code) -> int:
        if code in self._found:
            return self._found[code][0]
        reference, beneath, own = code.reference, code.parts, 0
        term = reference.first if isinstance(reference, Reference) else None
        if isinstance(term, ActionTerm):
            beneath, own = (*beneath, *term.codes()), _ROLL if isinstance(term, RollTerm) else 0
        elif isinstance(reference, (Reference, RowNames)) and not isinstance(term, TableTerm):
            own = _TARGET if reference.of_target else _ACTOR
        elif not beneath and isinstance(code.node, tree.Name):
            # A name with no reference is a flag of the character, such as `npc`.
            own = _ACTOR
        causes = own
        for part in beneath:
            causes |= self._varies_with(part)
        self._found[code] = causes, own, beneath
        return causes


def is_flag(code: Code) -> bool:
    """Return whether a formula names a flag of the actor, such as `npc`."""
    head = code.node.path[0] if isinstance(code.node, tree.Name) else None
    return isinstance(head, tree.Word) and head.text in CHARACTER_FLAGS
