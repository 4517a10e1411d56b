"""The fields that a fight can change, and the formulas that depend on them."""

from collections.abc import Iterable, Sequence

from statwright.engine.character import Character
from statwright.engine.edit.writes import change_codes
from statwright.engine.sheet.sheet import Sheet
from statwright.errors import Refusal
from statwright.formula.code import DICE, Code
from statwright.rulebook.compile.names import typed_formula
from statwright.rulebook.dependencies import Graph, field_id, reading
from statwright.rulebook.model import (
    BONUSES,
    Action,
    ActionTerm,
    Change,
    Reference,
    RowNames,
    Rulebook,
    Term,
    ValueTerm,
)
from statwright.words import fold_id


class Stakes:
    """The `ids` of the fields that a fight changes, except tallies that nothing reads, like XP."""

    def __init__(self, characters: Sequence[Character]) -> None:
        self._graph = Graph(grant for each in characters for grant in each.granted)
        self.ids = sorted(_at_stake(characters, self._graph))
        self._characters = characters

    def behind(self, codes: Iterable[Code], status: Term | None = None) -> tuple[str, ...]:
        """Return the ids of the fields at stake that may change the formulas' values.

        Where they name `status`, its own id stands for the fields behind it, as it seldom changes.
        """
        found: set[str] = set()
        for read in (read for code in codes for read in code.references):
            assert isinstance(read, Reference | RowNames)
            if status and read in (Reference(status), Reference(status, of_target=True)):
                found.add(status.id)
            elif not self._is_always_empty(read):
                for term in read.terms():
                    found.update(self._graph.fields_among(term, self.ids))
        return tuple(sorted(found))

    def _is_always_empty(self, read: Reference | RowNames) -> bool:
        """Return whether it is a whole column of a list that nobody has, or can get, a row in."""
        rows = read.first.rows if isinstance(read, Reference) and read.is_whole else None
        if rows is None or rows.key in self.ids or rows.standard or rows.names.plain_default:
            return False
        return not any(each.held(rows) for each in self._characters)

    def affect_term(self, term: Term) -> bool:
        """Return whether a term's value may change in a fight."""
        return self._graph.term_depends_on(term, self.ids)


def attack_and_status(book: Rulebook) -> tuple[Action, Term]:
    """Return the game's attack, and the value that says who is up. Refuse a game without."""
    status = book.role(book.roles.status)
    if not book.roles.attack or not status:
        role = "status" if book.roles.attack else "attack"
        raise Refusal(
            f"{book.name} has no {role}, so it has no duels or fights. "
            f"A house rule can add one, and name it under [roles] as {role}."
        )
    return book.actions[fold_id(book.roles.attack)], status


def turn_actions(book: Rulebook) -> list[Action | None]:
    """Return the actions at the start and at the end of a turn, where the game has them."""
    ids = book.roles.turn_start, book.roles.turn_end
    return [book.actions[fold_id(id)] if id else None for id in ids]


def _fields_changed(changes: Iterable[Change]) -> set[str]:
    return {field_id(term) for change in changes for term in change.reference.terms()}


def deciding_codes(action: Action) -> list[Code]:
    """Return the formulas that decide an action's refusals, its outcome and its changes."""
    codes = [rule.when for rule in action.refusals]
    for term in action.inputs.values():
        if limits := limit_codes([term]):
            codes += (reading(term), *limits)
    if outcome := action.results.get("outcome"):
        codes += outcome.codes()
    return codes + [code for change in action.changes for code in change_codes(change)]


def limit_codes(terms: Iterable[Term]) -> list[Code]:
    """Return the formulas that are the `min` or the `max` of any of these terms."""
    return [case.code for term in terms for case in (term.min_formula, term.max_formula) if case]


def standing_rules(book: Rulebook) -> list[Code]:
    return [rule.when for rule in book.rules if rule.level == "error" and not rule.at_creation]


def _at_stake(characters: Sequence[Character], graph: Graph) -> set[str]:
    changes: list[Change] = []
    codes: list[Code] = []
    for book in {character.book for character in characters}:
        attack, status = attack_and_status(book)
        for action in filter(None, (attack, *turn_actions(book))):
            changes += action.changes
            codes += deciding_codes(action)
        roles = status, book.role(book.roles.health), book.role(book.roles.attacks)
        codes += [*standing_rules(book), *map(reading, filter(None, roles))]
    codes += limit_codes(term for change in changes for term in change.reference.terms())
    changed = _fields_changed(changes)
    unread = changed - _fields_changed(filter(_may_run_out, changes))
    for read in graph.references(codes):
        unread -= set(map(field_id, read.terms()))
        if not unread:
            break
    if unread:
        typed = _typed_dice_read(characters, codes, changed, graph)
        unread = set() if typed is None else unread - graph.fields_read(typed)
    # A bonus may end, and one with amounts of its own can affect any number.
    ending = {BONUSES} if any(character.bonuses for character in characters) else set()
    return changed - unread | ending


def _typed_dice_read(
    characters: Sequence[Character], codes: list[Code], changed: set[str], graph: Graph
) -> list[Code] | None:
    """Return the typed dice that the formulas read, or None if any dice may change in a fight."""
    found: list[Code] = []
    for term in graph.terms_read(codes):
        if term.type != DICE or isinstance(term, ActionTerm):
            continue
        is_worked_out = any(code.size > 1 or code.reference for code in term.codes())
        if isinstance(term, ValueTerm) or is_worked_out or field_id(term) in changed:
            return None
        for sheet in map(Sheet, characters):
            slots = [s for s in (*sheet.slots(), *sheet.option_slots()) if s.term.id == term.id]
            texts = filter(None, (sheet.value(*slot) for slot in slots))
            found += [typed_formula(sheet.book, text, DICE) for text in texts]
    return found


def _may_run_out(change: Change) -> bool:
    terms = change.reference.terms()
    ends = [term.minimum for term in terms if change.operator != "+="]
    ends += [term.maximum for term in terms if change.operator != "-="]
    return bool(limit_codes(terms)) or any(end is not None for end in ends)
