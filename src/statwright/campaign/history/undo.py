"""Taking a change back, and making it again. Its entry stays in the log, with any roll in it."""

import json
from contextlib import suppress
from itertools import takewhile
from typing import Any

from statwright.campaign.encounter.encounter import Encounter
from statwright.campaign.history.log import LoggedChange, LogRecord, Story
from statwright.campaign.history.new_entry import NewEntry
from statwright.campaign.rules import house_rules, moving
from statwright.campaign.storage import documents, stored_library
from statwright.campaign.storage.records import Campaign, Forbidden, Member, counters_in, update
from statwright.campaign.view import CampaignView, OpenTable
from statwright.engine.checks.problems import BrokenRules, new_violations
from statwright.engine.rows import options_from_json
from statwright.engine.sheet.sheet import Sheet
from statwright.errors import Refusal
from statwright.words import fold

_MEMBER_COLUMNS = Member.model_fields.keys()


class _ChangedSince(Exception):
    """A part has changed again. `paths` lead to it within a character, or the campaign (None)."""

    def __init__(self, character: str | None, *paths: tuple[str, ...]) -> None:
        self.character, self.paths = character, paths

    def is_by(self, entry: LogRecord) -> bool:
        return any(
            _at(change.before, path) != _at(change.after, path)
            for change in entry.changes or []
            if change.character == self.character
            for path in self.paths
        )


def _at(parts: Any, path: tuple[str, ...]) -> Any:
    for key in path:
        parts = parts.get(key) if isinstance(parts, dict) else None
    return parts


def undo(table: CampaignView, id: str | None = None) -> LogRecord:
    """Take back the entry with this id, or else the last one that changed anything."""
    return _reverse(table, _entry_to_undo(table, id))


def redo(table: CampaignView, id: str | None = None) -> LogRecord:
    """Make an undone entry's changes again, with the same dice. The default is the last undone."""
    return _reverse(table, _entry_to_redo(table, id))


def in_steps(open_table: OpenTable, id: str | None, *, redoing: bool = False) -> LogRecord:
    """Undo or redo an entry. If it changes the rules, read the characters while play goes on."""
    choose = _entry_to_redo if redoing else _entry_to_undo
    with open_table() as table:
        entry = choose(table, id)
        if not entry.changes_rules:
            return _reverse(table, entry)
        campaign, stored = table.campaign, moving.stored_documents(table)
    known = {}
    # Whatever stands in the way is found again below, and reported from there.
    with suppress(Refusal, _ChangedSince):
        for change in _changes_to_reverse(entry):
            if change.character in stored:
                document = stored[change.character]
                stored[change.character] = _earlier_document(document, change)
            elif change.is_to_rules:
                earlier = _earlier_rules(campaign, change)
                known = moving.moves(campaign, earlier, stored.values(), undoing=True)
    with open_table() as table:
        is_stale = moving.has_other_rules(table.campaign, campaign)
        return _reverse(table, choose(table, entry.id), {} if is_stale else known)


def _entry_to_redo(table: CampaignView, id: str | None) -> LogRecord:
    table.check_gm()
    entry = table.log.entry(id) if id else table.log.last_undone()
    if entry is None:
        raise Refusal("There is nothing to redo. For an earlier entry, choose it in the log.")
    if not entry.undone:
        raise Refusal("That is not undone, so there is nothing to redo.")
    return entry


def _send_again(table: CampaignView, entry: LogRecord) -> Story | None:
    """Have open pages redraw an entry, and return what players may now read of it."""
    hidden = table.log.hidden_in(entry)
    public = entry.public.effects(hidden) if entry.public and hidden else entry.public
    table.news.entries.append(entry.model_copy(update={"public": public}))
    return public


def _announce(table: CampaignView, entry: LogRecord, *, undone: bool) -> LogRecord:
    """Log an undo or a redo. Each reader gets the title that they saw on the entry, if any."""
    hidden, word = table.log.hidden_in(entry), "Undone" if undone else "Redone"
    public = _send_again(table, entry.model_copy(update={"undone": undone}))
    named = entry.mentions
    if public and (hidden or (entry.secret and table.is_gm)):
        public = public.effects()
        named = [line.about for line in public.lines if line.about] if public else []
    title = (public or entry.story).title
    members = [table.member(id, withdrawn_too=True) for id in named]
    new = NewEntry(f"{word}: {title}", *members, gm_only=public is None)
    new.story.title = f"{word}: {entry.story.title}"
    if undone:
        new.undoes(entry.id)
    return table.write(new, undoable=False, secret=entry.secret)


def _entry_to_undo(table: CampaignView, id: str | None) -> LogRecord:
    entry = table.log.entry(id) if id else table.log.last_change()
    for latest in () if id else table.log.latest(1):
        # Somebody who has just made a creation roll means that, and not an older change.
        if latest.story.creation and latest.player == table.player_id:
            entry = latest
    if entry is None:
        raise Refusal("There is nothing to undo.")
    if entry.story.creation:
        raise Refusal(
            "Creation rolls cannot be undone, nor can beginning or finishing a character. "
            "The GM can send a hero back to a draft from its menu. "
            "To undo an earlier change, choose it in the log."
        )
    if entry.undone:
        raise Refusal("That is undone already.")
    if entry.is_amended:
        raise Refusal("That roll has been amended. Undo the amendment first.")
    if not entry.changes:
        raise Refusal("That has no change to undo. A roll stays in the log.")
    if not entry.may_be_undone_by(table.player):
        raise Forbidden("Only the GM can undo that. Ask the GM.")
    _check_arrivals_untouched(table, entry)
    return entry


def _check_arrivals_untouched(table: CampaignView, entry: LogRecord) -> None:
    """Refuse to take away a character that this entry brought in, and a later one changed."""
    added = {change.character for change in entry.changes or [] if "withdrawn" in change.before}
    for later in table.log.changes_since(entry.id) if added else ():
        for change in later.changes or []:
            if change.character in added:
                raise _blocked(table, entry, _ChangedSince(change.character, ()))


def _changes_to_reverse(entry: LogRecord) -> list[LoggedChange]:
    """Return the changes whose `before` an undo or a redo restores, in the order to take them."""
    changes = (entry.changes or [])[::-1]
    if entry.undone:
        changes = [
            LoggedChange(character=change.character, before=change.after, after=change.before)
            for change in reversed(changes)
        ]
    # Sheets have their old names back before the old rules read them.
    return sorted(changes, key=lambda change: change.is_to_rules)


def _reverse(
    table: CampaignView, entry: LogRecord, known: dict[str, moving.Move] | None = None
) -> LogRecord:
    """Undo an entry, or redo one that is undone. `known` is as for `moving.move`."""
    fighting, changes = table.campaign.encounter.ids, _changes_to_reverse(entry)
    replaced = {}
    try:
        for change in changes:
            if change.is_to_rules:
                earlier = _earlier_rules(table.campaign, change)
                replaced = moving.move(table, earlier, known, entry.replaced_copies)
            elif change.is_amendment:
                ((id, amended),) = change.before["amended"].items()
                _mark_amended(table, table.log.entry(id), amended)
            elif change.character is None:
                _reverse_campaign(table, change)
            else:
                member = table.own(change.character, withdrawn_too=True)
                if change.before.keys() <= _MEMBER_COLUMNS:
                    _reverse_place(table, member, change)
                elif entry.changes_rules:
                    document = _earlier_document(table.document(member), change)
                    moving.write_document(table, member.id, document)
                else:
                    _reverse_sheet(table, member, change)
        for id in table.campaign.encounter.ids:
            if id not in fighting and table.member(id, withdrawn_too=True).archived:
                raise _ChangedSince(id, ("archived",))
    except _ChangedSince as conflict:
        raise _blocked(table, entry, conflict) from None
    columns = {"undone": not entry.undone, "replaced_copies": json.dumps(replaced)}
    update(table.db, "log", columns, campaign=table.campaign.id, id=entry.id)
    return _announce(table, entry, undone=not entry.undone)


def take_back_to_amend(table: CampaignView, entry: LogRecord) -> None:
    """Reverse an action's changes and mark it as amended, as part of the next log entry."""
    # What an amendment did to the roll before it stands.
    own = takewhile(lambda change: not change.is_amendment, _changes_to_reverse(entry))
    try:
        for change in own:
            if change.character is None:
                _reverse_campaign(table, change)
            else:
                _reverse_sheet(table, table.member(change.character), change)
    except _ChangedSince as conflict:
        raise _blocked(table, entry, conflict) from None
    _mark_amended(table, entry, True)


def _mark_amended(table: CampaignView, entry: LogRecord, amended: bool) -> None:
    if entry.undone or entry.is_amended == amended:
        raise Refusal("The roll that this amended has been undone or amended since.")
    entry = entry.model_copy(deep=True)
    assert entry.story.replay
    entry.story.replay.amended = amended
    story = entry.story.model_dump_json()
    update(table.db, "log", {"story": story}, campaign=table.campaign.id, id=entry.id)
    table.record(None, {"amended": {entry.id: not amended}}, {"amended": {entry.id: amended}})
    _send_again(table, entry)


def _blocked(table: CampaignView, entry: LogRecord, conflict: _ChangedSince) -> Refusal:
    """Return a refusal that names the entry in the way, if the reader knows of it."""
    id = conflict.character
    what = table.member(id, withdrawn_too=True).title if id else "The table"
    later = next(filter(conflict.is_by, table.log.changes_since(entry.id)), None)
    if story := later and later.shown_to(table.player):
        return Refusal(
            f"{what} has changed there since, by “{story.in_brief()}”. Undo the later change first."
        )
    if entry.undone:
        return Refusal(f"{what} is not as it was then. Redo what came before it first.")
    return Refusal(f"{what} has changed there since. Undo the later change first.")


def _earlier_rules(campaign: Campaign, change: LoggedChange) -> Campaign:
    """Return the campaign with the rules and the entries that it had before a change."""
    named = stored_library.changes_in(change.before)
    keys = {(id, fold(name)) for id, name in named}
    held = {key: each for key, each in campaign.library.entries.items() if key in keys}
    # An entry has taken one of the names since, in another spelling.
    if any((each.list, each.name) not in named for each in held.values()):
        raise _ChangedSince(None)
    parts = {"rulebook": campaign.rulebook} | stored_library.as_parts(held)
    parts |= _earlier(change, parts)
    library = campaign.library.with_changes(stored_library.changes_in(parts))
    earlier = campaign.model_copy(update={"rulebook": parts["rulebook"], "library": library})
    house_rules.check_entries(earlier, "Undo the later change first.")
    options_from_json(earlier.book, earlier.options)
    return earlier


def _earlier_document(document: str, change: LoggedChange) -> str:
    """Return a document without what a change of rules did to it. Its values are not checked."""
    parts = documents.split(documents.load(document))
    return json.dumps(documents.join(parts | _earlier(change, parts)))


def _reverse_campaign(table: CampaignView, change: LoggedChange) -> None:
    parts = table.campaign.parts()
    # What players last saw follows the turn, and never stands in the way.
    before = change.before.copy()
    last_seen = before.pop("last_seen", parts["last_seen"])
    parts |= _earlier(change.model_copy(update={"before": before}), _as_started(change, parts))
    if "turn" in before:
        parts["last_seen"] = last_seen
    try:
        encounter = Encounter.from_parts(parts)
    except ValueError:
        raise _ChangedSince(None, ("order",), ("turn",)) from None
    if "turn" in before:
        encounter = encounter.with_endings_of(table.campaign.encounter, _timers_changed(change))
    table.amend(encounter=encounter, options=parts["options"], counters=counters_in(parts))


def _timers_changed(change: LoggedChange) -> set[str]:
    before, after = (each.get("timers") or {} for each in (change.before, change.after))
    return {key for key in before | after if before.get(key) != after.get(key)}


def _as_started(change: LoggedChange, parts: dict[str, Any]) -> dict[str, Any]:
    """Return the parts without the rounds that undoing a turn gave to this change's timers."""
    timers = dict(parts["timers"])
    for key in _timers_changed(change) & timers.keys():
        then = change.after["timers"].get(key)
        if then and "turn" not in change.before and timers[key]["rounds"] > then["rounds"]:
            timers[key] = timers[key] | {"rounds": then["rounds"]}
    return parts | {"timers": timers}


def _reverse_place(table: CampaignView, member: Member, change: LoggedChange) -> None:
    earlier = _earlier(change, member.columns())
    restored = Member.read(member.columns() | earlier)
    if restored.player and restored.visibility != "open":
        raise Refusal(f"{member.title} has a player, who must see it. Take it back first.")
    if restored.archived and member.id in table.campaign.encounter.ids:
        raise Refusal(f"{member.title} is in the encounter, and must leave that first.")
    table.place(member, **earlier)


def _reverse_sheet(table: CampaignView, member: Member, change: LoggedChange) -> None:
    # An archived character's bonuses run out too, and that must not block an undo.
    if change.before.keys() - {"sheet.bonuses", "sheet.name"}:
        member.check_in_play()
    character = table.stored_character(member)
    earlier = documents.with_parts(character, _earlier(change, documents.parts_of(character)))
    if not member.is_stash and (broken := new_violations(Sheet(character), Sheet(earlier))):
        raise BrokenRules(broken)
    table.store(member, earlier)


def _earlier(change: LoggedChange, parts: dict[str, Any]) -> dict[str, Any]:
    """Return what the change touched, as it was. Later changes to other rows or columns stand."""

    def merged(*path: str) -> Any:
        before, after, now = (_at(each, path) for each in (change.before, change.after, parts))
        if now == after:
            return before
        if before == after:
            return now
        if not all(isinstance(each, dict) for each in (before, after, now)):
            raise _ChangedSince(change.character, path)
        inner = {key: merged(*path, key) for key in now | before | after}
        return {key: value for key, value in inner.items() if value is not None}

    return {key: merged(key) for key in change.before}
