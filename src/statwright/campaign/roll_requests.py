"""The GM asks heroes for a roll, and each rolls once. A campaign has one request at a time."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from statwright.campaign import play
from statwright.campaign.history.log import LogRecord
from statwright.campaign.reader import CampaignReader
from statwright.campaign.storage.records import Member, NotFound, RollRequest
from statwright.campaign.storage.store import new_id
from statwright.campaign.view import CampaignView
from statwright.engine.actions.attempt import find_action, prepare
from statwright.engine.explain.working import in_words
from statwright.errors import Refusal
from statwright.rulebook.model import Action, Change, InputTerm, Reference, Rulebook, Term


class Answer(NamedTuple):
    member: Member
    has_rolled: bool
    # None unless the reader may see the roll.
    entry: LogRecord | None


def subject_of(action: Action) -> Term | None:
    """Return the input that says what is rolled: an attribute, or a row such as a skill."""
    needed = (term for term in action.inputs.values() if term.is_needed)
    return next(
        (term for term in needed if term.type.kind == "attribute" or term.typed.from_), None
    )


def actions(book: Rulebook) -> list[Action]:
    """Return the actions that can be asked for: rolls that need no target and change nothing."""
    return [
        each
        for each in book.actions.values()
        if each.rolls and subject_of(each) and not each.needs_target
        if all(map(_waits_for_late_input, each.changes))
    ]


def _waits_for_late_input(change: Change) -> bool:
    """Return whether a change is made only if the player then asks, as in spending luck."""
    read = change.when.reference if change.when else None
    term = read.first if isinstance(read, Reference) else None
    return isinstance(term, InputTerm) and term.typed.late and not term.plain_default


def ask(
    table: CampaignView, ids: Sequence[str], name: str, inputs: dict[str, Any], *, secret: bool
) -> None:
    """Ask these characters for a roll, in place of any earlier request."""
    table.check_gm()
    action = find_action(table.book, name)
    if action not in actions(table.book):
        raise Refusal("Choose what to roll.")
    if not ids:
        raise Refusal("Choose who rolls.")
    for member in map(table.member, ids):
        member.check_in_play()
        character = table.character(member)
        try:
            given = prepare(character, action.id, inputs, [])[0].inputs
        except Refusal as refusal:
            raise Refusal(f"{member.title} cannot make this roll. ", refusal) from None
    subject = subject_of(action)
    assert subject
    what = in_words(table.book, given[subject], subject)
    is_plain = action.id == table.book.roles.check or subject.type.kind != "attribute"
    details = (
        f"{term.label}: {in_words(table.book, value, term)}"
        for term, value in given.items()
        if term is not subject and value
    )
    request = RollRequest(
        id=new_id(),
        title=what if is_plain else f"{what} ({action.label})",
        details=" · ".join(details),
        action=action.id,
        inputs=inputs,
        secret=secret,
        entries=dict.fromkeys(ids),
    )
    table.amend(roll_request=request)


def _asked(table: CampaignReader) -> list[Member]:
    request = table.campaign.roll_request
    return [each for each in table.party() if each.id in request.entries] if request else []


def waiting(table: CampaignReader) -> list[Member]:
    """Return those who have yet to roll, and for whom the reader may roll."""
    request = table.campaign.roll_request
    own = filter(table.may_change, _asked(table))
    return [each for each in own if request and not request.entries[each.id]]


def answers(table: CampaignReader) -> list[Answer]:
    """Return each of those who were asked, with its roll as far as the reader may see it."""
    request = table.campaign.roll_request
    if request is None:
        return []
    found = []
    for member in _asked(table):
        id, entry = request.entries[member.id], None
        # A player's log lacks a secret roll, and one made while the hero was hidden.
        with suppress(NotFound):
            entry = table.log.entry(id) if id else None
        found.append(Answer(member, bool(id), entry))
    return found


def roll(table: CampaignView, id: str, only: str | None = None) -> list[LogRecord]:
    """Roll for all who are `waiting`, or `only` for one, and return the new log entries."""
    request = table.campaign.roll_request
    if request is None or request.id != id:
        raise Refusal("The GM is no longer asking for that roll.")
    roller = table
    if request.secret:
        # It is the GM's own secret roll, whoever taps the button.
        roller = CampaignView(table.db, table.campaign.id, None)
        roller.news = table.news
    made = {}
    for member in (each for each in waiting(table) if only in (None, each.id)):
        try:
            done = play.do(roller, member.id, request.action, request.inputs, secret=request.secret)
        except Refusal:
            if request.secret and not table.is_gm:
                # The reason might quote the difficulty.
                raise Refusal(f"{member.title} cannot make this roll. Ask the GM.") from None
            raise
        made[member.id] = done.entry
    entries = request.entries | {character: entry.id for character, entry in made.items()}
    table.amend(roll_request=request.model_copy(update={"entries": entries}))
    return list(made.values())


def dismiss(table: CampaignView, id: str) -> None:
    """Take the request away, unless another has replaced it. Its rolls stay in the log."""
    table.check_gm()
    if table.campaign.roll_request and table.campaign.roll_request.id == id:
        table.amend(roll_request=None)
