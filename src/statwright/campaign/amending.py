"""Amending a roll: its changes are taken back, and it runs again with the same faces."""

from collections.abc import Sequence
from contextlib import suppress

from statwright.campaign import play
from statwright.campaign.history import undo
from statwright.campaign.history.log import LogRecord, Replay
from statwright.campaign.history.replay import digest
from statwright.campaign.storage.records import Forbidden, Member
from statwright.campaign.view import CampaignView
from statwright.engine.actions.attempt import Attempt, Run, no_dice, prepare
from statwright.engine.character import Character
from statwright.engine.checks.problems import BrokenRules
from statwright.engine.edit.assignments import Given, assignments
from statwright.errors import Refusal
from statwright.rulebook.model import Term
from statwright.words import fold_id, listed


def amend(table: CampaignView, id: str, given: Given, dice: str | None = None) -> play.LoggedAction:
    """Run a logged action again with these inputs changed. `dice` are only the new faces."""
    entry = table.log.entry(id)
    replay = _replay_to_amend(table, entry)
    members = [table.own(replay.actor), *map(table.member, replay.targets)]
    try:
        undo.take_back_to_amend(table, entry)
    except BrokenRules:
        if all(map(table.may_read, members)):
            raise
        raise _changed_since(table, entry, members) from None
    actor, *targets = map(table.character, members)
    if not (attempts := _as_rolled(replay, actor, targets)):
        raise _changed_since(table, entry, members)
    changes = [each._replace(id=fold_id(each.id)) for each in assignments(given)]
    named = {each.id for each in changes}
    inputs = [*assignments({k: v for k, v in replay.inputs.items() if k not in named}), *changes]
    reroll = False
    try:
        amended = prepare(actor, replay.action, inputs, targets)[0]
    except Refusal:
        # `play.do` meets it again, and words it without the numbers of a target.
        pass
    else:
        _check_changes(table, attempts[0], amended)
        rerolling = (term for term in amended.action.inputs.values() if term.typed.rerolls)
        reroll = any(_is_raised(term, attempts[0], amended) for term in rerolling)
    asked = replay.actor, replay.action, inputs, replay.targets
    return play.do(table, *asked, dice=dice, amends=entry, reroll=reroll)


def _replay_to_amend(table: CampaignView, entry: LogRecord) -> Replay:
    if not entry.is_whole_for(table.player):
        raise Forbidden("Only the GM can amend that. Ask the GM.")
    if entry.story.creation:
        raise Refusal("Creation rolls stand, and cannot be amended.")
    if entry.story.replay is None:
        raise Refusal("That entry cannot be amended. Choose the roll of an action with inputs.")
    table.own(entry.story.replay.actor)
    if entry.is_amended:
        raise Refusal("That roll has been amended already. Its latest version is in the log.")
    if entry.undone:
        raise Refusal("That roll is undone. Redo it first.")
    return entry.story.replay


def _as_rolled(replay: Replay, actor: Character, targets: Sequence[Character]) -> list[Attempt]:
    """Return the action as it was asked, or nothing if these sheets give it other numbers."""
    with suppress(Refusal):
        attempts = prepare(actor, replay.action, replay.inputs, targets)
        if not actor.draft and digest(attempts, replay.faces) == replay.digest:
            return attempts
    return []


def _changed_since(table: CampaignView, entry: LogRecord, members: Sequence[Member]) -> Refusal:
    """Return a refusal that names the later changes to these sheets, as the reader saw them."""
    ids = {member.id for member in members}
    later = [
        f"“{story.in_brief()}”"
        for each in table.log.changes_since(entry.id)
        if any(change.character in ids or change.is_to_rules for change in each.changes or [])
        if (story := each.shown_to(table.player))
    ]
    by = f" The latest changes are {listed(later[:3], 'and')}." if later[1:] else ""
    by = f" The later change is {later[0]}." if len(later) == 1 else by
    return Refusal(f"What this roll used has changed since.{by} Undo that first, or roll again.")


def _check_changes(table: CampaignView, old: Attempt, new: Attempt) -> None:
    changed = [
        term
        for term in old.action.inputs.values()
        if old.inputs.get(term, term.plain_default) != new.inputs.get(term, term.plain_default)
    ]
    if not changed:
        raise Refusal("That changes nothing. Give an input a new value.")
    for term in changed if table.player else ():
        if not term.typed.late:
            raise Forbidden(f"Only the GM can change {term.label} after the roll. Ask the GM.")
        if not _is_raised(term, old, new):
            raise Forbidden(f"{term.label} can only be turned on or raised. Ask the GM.")


def _is_raised(term: Term, old: Attempt, new: Attempt) -> bool:
    """Return whether a number or a flag has gone up, or another input is given its first value."""
    if term.type.kind not in ("number", "flag"):
        return bool(old.inputs.get(term, term.plain_default) == term.plain_default)
    before, after = (Run(each, no_dice).step(term).value or 0 for each in (old, new))
    return bool(after > before)
