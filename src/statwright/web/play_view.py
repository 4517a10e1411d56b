"""What a character uses in play: the actions that it can take, its rolls and its counted uses."""

from dataclasses import dataclass

from statwright.campaign import play
from statwright.campaign.characters.creation_policy import actions_of, changed_by
from statwright.campaign.storage.records import Member
from statwright.campaign.view import CampaignView
from statwright.engine.character import Character
from statwright.engine.sheet.layout import Cell
from statwright.errors import Refusal
from statwright.rulebook.dependencies import terms_read
from statwright.rulebook.model import Action, FieldTerm, Rows, Rulebook, Term

_MOST_BOXES = 10


def own_hero(table: CampaignView) -> Member | None:
    """Return a player's first finished hero."""
    party = table.party() if table.player else []
    return next((each for each in party if table.may_change(each) and not each.draft), None)


def offered_actions(table: CampaignView, member: Member) -> list[Action]:
    """Return the actions that a character could take now, except those that its turn takes."""
    book, character = table.book, table.character(member)
    automatic = (book.roles.turn_start, book.roles.turn_end)
    # Outside an encounter no turn comes, so a roll such as a death save is made by hand.
    has_turns = member.id in table.encounter().ids
    return [
        action
        for action in actions_of(book, member)
        if action.id not in automatic or (action.outcomes and not has_turns)
        if member.draft or _is_possible(character, action)
    ]


def _is_possible(character: Character, action: Action) -> bool:
    for term in action.inputs.values():
        lists = [character.book.lists.get(id) for id in term.typed.from_]
        are_empty = all(rows and rows.has_cells and not character.row_names(rows) for rows in lists)
        if term.is_needed and lists and are_empty:
            return False
    try:
        play.check_own_rules(character, action)
    except Refusal:
        return False
    return True


def is_trained(character: Character, rows: Rows, name: str) -> bool:
    """Return whether a row that every sheet has, such as a skill, was raised or filled in."""
    if name not in rows.standard:
        return False
    return any(
        value and value != rows.standard[name].get(term.key, term.plain_default)
        for term in rows.columns.values()
        for value in [character.stored(term, name)]
    )


def figures(book: Rulebook, action: Action, cells: list[Cell]) -> str:
    """Return what a row adds to an action's roll and then its damage, as in `+6, 1d8+4`."""
    total = action.results.get("total") or action.results["outcome"]
    rolled = terms_read(total.codes())
    read = terms_read(code for term in action.results.values() for code in term.codes())
    cells = [c for c in cells if c.term in read and c.term.type.kind in ("number", "dice")]
    # A rating stands for the level that it is worked out from.
    results = (each.term for each in cells if not isinstance(each.term, FieldTerm))
    sources = terms_read(code for term in results for code in term.codes())
    cells = [c for c in cells if c.term not in sources and c.value is not None]
    parts = [c.text for c in cells if c.term in rolled and c.term.spec.signed]
    dice = [c.text for c in cells if c.term.type.kind == "dice" and c.text != "0"]
    if dice and parts == ["0"]:
        parts = []
    if action.id == book.roles.attack:
        for each in cells:
            if each.term in rolled or each.term.type.kind == "dice" or not each.value:
                continue
            if dice and each.term.spec.signed:
                dice[-1] += each.text
            else:
                dice.append(f"{each.label} {each.text}")
    return ", ".join(parts + dice)


def setup_fields(book: Rulebook) -> set[Term]:
    """Return the fields beside health that no action changes, and those that a pick fills in."""
    health = book.role(book.roles.health)
    changed = _changed_in_play(book)
    fields = [term for term in book.terms if isinstance(term, FieldTerm)]
    beside = {t for t in fields if health and t.spec.group == health.spec.group and not t.rows}
    filled = {getattr(term.spec, "default_for", None) for term in book.terms}
    found = beside if beside & changed else set()
    found |= {term for term in fields if term.id in filled}
    return {t for t in found - changed if t is not health and not t.out_of and not t.names_of}


def _changed_in_play(book: Rulebook) -> set[Term]:
    actions = (action for action in book.actions.values() if not action.is_step)
    return {term for action in actions for term in changed_by(action)}


@dataclass(frozen=True)
class Uses:
    """A small counter, drawn as boxes. Ticking one raises `counter`."""

    counter: Cell
    most: int


def uses(book: Rulebook, cell: Cell, others: list[Cell]) -> Uses | None:
    """Return the boxes for a count up to a small limit, or for what is left of such a count."""
    most = cell.out_of or cell.term.maximum
    if not (isinstance(most, int) and 0 < most <= _MOST_BOXES and isinstance(cell.value, int)):
        return None
    if cell.id == book.roles.health or cell.id in book.attributes:
        return None
    read = terms_read(cell.term.codes())
    spent = [each for each in others if each.term in read and each.value == most - cell.value]
    changed = _changed_in_play(book)
    counters = (c for c in (cell, *spent) if c.term in changed and c.term.minimum == 0)
    return next((Uses(each, most) for each in counters if not each.boosted), None)
