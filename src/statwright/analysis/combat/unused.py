"""The spells and items that fighters have, and that a forecast does not use."""

from collections.abc import Iterator, Sequence

from statwright.analysis.combat.stakes import attack_and_status
from statwright.engine.character import Character
from statwright.engine.edit.writes import change_codes
from statwright.engine.sheet.sheet import Sheet
from statwright.rulebook.dependencies import Graph, field_id
from statwright.rulebook.model import BONUSES, Action, Rows

_MOST_NAMED = 6


def unused_notes(
    fighters: Sequence[Character], titles: Sequence[str], stakes: Sequence[str]
) -> list[str]:
    """Return a note for each set of unused rows, naming the fighters who hold it."""
    holders: dict[tuple[str, ...], list[str]] = {}
    for fighter, title in zip(fighters, titles, strict=True):
        if names := tuple(dict.fromkeys(_unused(fighter, {*stakes, BONUSES}))):
            holders.setdefault(names, []).append(title)
    return [
        f"Spells or items of {', '.join(dict.fromkeys(who))} were not used: {_shortened(names)}."
        for names, who in holders.items()
    ]


def _shortened(names: Sequence[str]) -> str:
    more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(names[:_MOST_NAMED]) + more


def _unused(fighter: Character, stakes: set[str]) -> Iterator[str]:
    """Yield the rows that another action offers, if it could change the fight with them."""
    attack, _ = attack_and_status(fighter.book)
    weapons, sheet = _offered(fighter, attack), Sheet(fighter)
    for action in fighter.book.actions.values():
        for rows in _offered(fighter, action):
            if rows in weapons or not (names := fighter.row_names(rows)):
                continue
            # Using up the row itself is no effect on the fight.
            changes = [
                c for c in action.changes if field_id(c.reference.first) in stakes - {rows.key}
            ]
            read = Graph().terms_read(code for change in changes for code in change_codes(change))
            columns = [term for term in rows.columns.values() if term in read]
            for name in names if changes else ():
                # Rope is offered with the potions, but has nothing in the columns that act.
                cells = (sheet.value(column, name) for column in columns)
                if not columns or any(cell not in (None, 0, "", "0") for cell in cells):
                    yield name


def _offered(fighter: Character, action: Action) -> list[Rows]:
    """Return the actor's own lists, other than conditions, that an action's inputs offer."""
    sources = (source for term in action.inputs.values() for source in term.typed.from_)
    lists = map(fighter.book.lists.get, sources)
    return [rows for rows in lists if rows and not rows.is_conditions]
