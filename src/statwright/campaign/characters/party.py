"""What the GM does to several heroes at once, as one entry that one Undo takes back."""

from collections.abc import Callable, Sequence

from statwright.arithmetic import Number
from statwright.campaign.characters import creation_policy, sheets
from statwright.campaign.encounter import timers
from statwright.campaign.history.log import LogRecord
from statwright.campaign.history.new_entry import NewEntry
from statwright.campaign.storage.records import Member
from statwright.campaign.view import CampaignView
from statwright.engine.actions import action
from statwright.engine.actions.action import Timed
from statwright.engine.actions.attempt import find_action
from statwright.engine.character import Character
from statwright.engine.edit import edit
from statwright.engine.edit.assignments import Assignment, Given
from statwright.errors import Refusal
from statwright.messages import FOR_READERS
from statwright.rulebook.model import Action, FieldTerm, RollTerm, Rulebook, Term
from statwright.words import clean_name, fold, quote


def heroes(table: CampaignView) -> list[Member]:
    return [member for member in table.party() if not member.draft]


def actions(book: Rulebook) -> list[Action]:
    """Return the actions with no dice, target or choice, such as taking damage."""
    return [
        each for each in book.actions.values() if each.id == book.roles.rest or _suits_anyone(each)
    ]


def _suits_anyone(each: Action) -> bool:
    changed = creation_policy.changed_by(each)
    return (
        bool(changed)
        and each.spec.targets == "none"
        and not any(term.spec.creation for term in changed)
        and not any(isinstance(term, RollTerm) for term in each.results.values())
        and all(term.type.kind in ("number", "flag") for term in each.inputs.values())
    )


def numbers(book: Rulebook) -> list[Term]:
    """Return the typed numbers that can be added to, such as XP."""
    fields = (
        term for term in book.terms if isinstance(term, FieldTerm) and term.type.kind == "number"
    )
    return [
        term
        for term in fields
        if not (term.rows or term.family or term.id in book.attributes)
        if not (term.stored.locked or term.spec.creation or term.spec.hidden is True)
    ]


def do(
    table: CampaignView, members: Sequence[Member], name: str, inputs: Given, reason: str = ""
) -> LogRecord:
    """Have each hero take an action that has no target."""
    entry = NewEntry(
        sheets.with_reason(f"The party: {find_action(table.book, name).label}", reason)
    )
    given: list[tuple[Character, Sequence[Timed]]] = []

    def act(hero: Character) -> Character:
        result = action.do(hero, name, inputs)
        given.append((hero, result.timed))
        return result.actor

    for member, (before, timed) in zip(_change(table, members, entry, act), given, strict=True):
        for each in timed:
            timers.time_given(table, member, before, each, entry)
    return table.write(entry)


def add(
    table: CampaignView, members: Sequence[Member], term: Term, amount: Number, reason: str = ""
) -> LogRecord:
    """Add an amount to a number on each hero's sheet."""
    entry = NewEntry(sheets.with_reason(f"The party: {term.label}", reason))
    given = [Assignment(term.id, "+=", amount)]
    _change(table, members, entry, lambda hero: edit.edit(hero, given))
    return table.write(entry)


def add_bonus(
    table: CampaignView,
    members: Sequence[Member],
    label: str,
    amounts: Given,
    rounds: int | None = None,
    until: timers.Until | None = None,
) -> LogRecord:
    """Give each hero a bonus or a condition. None is shortened, and no untimed bonus replaced."""
    label = clean_name(label, "The bonus's label")
    held = {
        member.id: bonus
        for member in members
        for bonus in table.character(member).bonuses
        if fold(bonus.name) == fold(label)
    }
    for member in members:
        has_amounts = member.id in held and held[member.id].amounts
        if has_amounts and not table.campaign.encounter.timer(member.id, label):
            raise Refusal(f"{member.title} has a bonus called {quote(label)}. Use another label.")
    entry = NewEntry(f"The party: {label}")
    for member in _change(table, members, entry, lambda hero: edit.add_bonus(hero, label, amounts)):
        timers.time_bonus(table, member, label, rounds, until, entry, was_held=member.id in held)
    return table.write(entry)


def _change(
    table: CampaignView,
    members: Sequence[Member],
    entry: NewEntry,
    change: Callable[[Character], Character],
) -> list[Member]:
    """Change each hero, and return those changed. A refusal is logged, and stops no other."""
    table.check_gm()
    changed, refusals = [], []
    for member in members:
        try:
            member.check_in_play()
            before = table.character(member)
            after = change(before)
        except Refusal as refusal:
            refusals.append(refusal)
            entry.note(f"{member.title}: {FOR_READERS(refusal)}", member)
        else:
            changed.append(table.save(member, after))
            entry.changed(member, before, after)
    if not changed:
        raise refusals[0] if refusals else Refusal("There is nobody to give it to. Choose a hero.")
    return changed
