"""Beginning, editing and finishing a character in a campaign."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from statwright.arithmetic import show
from statwright.campaign.characters import permissions, roster
from statwright.campaign.encounter import timers
from statwright.campaign.history import draft_history
from statwright.campaign.history.new_entry import NewEntry
from statwright.campaign.storage.records import Forbidden, Member
from statwright.campaign.view import CampaignView
from statwright.dice.sources import Source, source_for
from statwright.engine.character import Character
from statwright.engine.checks.problems import Problem
from statwright.engine.creation import creation, steps
from statwright.engine.edit import edit as editing
from statwright.engine.edit.assignments import Assignment, Given, assignments
from statwright.engine.sheet.layout import condition_title
from statwright.engine.sheet.sheet import Sheet
from statwright.engine.sheet.slots import find_slot
from statwright.errors import Refusal
from statwright.messages import FOR_READERS
from statwright.rulebook.model import FieldTerm
from statwright.words import clean_name, fold


def begin(
    table: CampaignView,
    name: str,
    *,
    npc: bool = False,
    random: bool = False,
    dice: str | None = None,
    given: Given = (),
    template: str | None = None,
) -> Member:
    """Add a finished NPC, or a draft whose creation rolls are logged and cannot be undone."""
    if table.player:
        if npc or given or template is not None:
            raise Forbidden("Only the GM makes NPCs, or gives values in place of rolls.")
        if draft := unfinished(table):
            raise Refusal(f"{draft.title} is still a draft, and its rolls stand. Finish it first.")
    table.check_room(1)
    values = [*table.campaign.given_options, Assignment("name", "=", name), *assignments(given)]
    source = source_for(dice)
    if template is None:
        made = creation.new(
            table.book, values, npc=npc, draft=not npc, random=random, source=source
        )
    else:
        (copy,) = roster.copies(table, template, 1, given, source)
        made = creation.Made(editing.edit(copy, {"name": name}) if name.strip() else copy)
    check_no_spare_dice(source)
    permissions.check_beginning(table, made.character)
    member = roster.seat(table, made.character)
    entry = NewEntry(f"New character: {member.title}", member, creation=member.draft)
    _log_rolls(entry, member, made.character)
    remarks = (FOR_READERS(each.message) for each in made.remarks)
    for text in (*(["With real dice."] if dice else []), *remarks):
        entry.note(text, member)
    table.write(entry)
    return member


def _log_rolls(
    entry: NewEntry, member: Member, character: Character, logged: Collection[str] = ()
) -> None:
    book = character.book
    for id, origin in character.creation.items():
        is_known = id in book.attributes or id in book.named
        if origin.get("rolled") and is_known and id not in logged:
            entry.rolled([])
            label, value = find_slot(character, id).term.label, str(origin["value"])
            text = f"{label}: {origin['working'].removesuffix(f' = {value}')} →"
            entry.note(text, member, result=value)


def check_no_spare_dice(source: Source) -> None:
    """Refuse extra faces. A creation roll cannot be undone, so a typo must be caught first."""
    if source.notes():
        raise Refusal(
            "That is more faces than this roll has dice, so nothing was rolled. Type one number "
            "for each die; a d100 is one number, such as 35."
        )


def unfinished(table: CampaignView) -> Member | None:
    """Return the player's draft. They have one at a time, so that they cannot reroll."""
    player = table.player
    return next((m for m in table.party() if player and m.player == player.id and m.draft), None)


def editable(table: CampaignView, id: str) -> Member:
    """Return the reader's own character. Refuse an archived one."""
    member = table.own(id)
    member.check_in_play()
    return member


def with_reason(title: str, reason: str) -> str:
    """Return a log entry's title, followed by the reason that was typed for it, if any."""
    return f"{title}: {clean_name(reason, 'The reason')}" if reason.strip() else title


def edit(
    table: CampaignView,
    id: str,
    given: Given,
    remove: Iterable[str] = (),
    *,
    override: bool = False,
    reason: str = "",
) -> None:
    member = editable(table, id)
    if override:
        table.check_gm()
    before = table.character(member)
    typed = editing.as_typed(before, given, remove=remove, override=override)
    rewrite(table, member, typed, reason=reason)


def rewrite(
    table: CampaignView, member: Member, typed: Character, title: str = "", reason: str = ""
) -> None:
    """Save an edit so that it can be undone. `title` names it on the builder's Undo."""
    before = table.character(member)
    permissions.check_edit(table, before, typed)
    after = steps.follow(before, typed)
    member = table.save(member, after)
    # Notes are saved as they are typed, and would flood the log.
    if replace(after, notes=before.notes) == before:
        return
    if before.draft:
        draft_history.record(table, member, title or _what_changed(before, typed), before, typed)
        if after.overrides == before.overrides:
            return
    title = with_reason(f"{member.title} is edited", reason)
    entry = NewEntry.about_sheet(title, member)
    if after.name != before.name:
        entry.note(f"It was called {before.title}.", member)
    entry.changed(member, before, after)
    _log_overrides(entry, member, before, after)
    table.write(entry)


def _what_changed(before: Character, after: Character) -> str:
    """Return the label of the one field or list that differs, if there is just one."""
    changed = permissions.changed_parts(before, after)
    return changed[0].label if len(changed) == 1 else "the last change"


def _log_overrides(entry: NewEntry, member: Member, before: Character, after: Character) -> None:
    for waived in after.overrides:
        if waived not in before.overrides:
            entry.note(f"The GM's override: {waived['message']}", member)


def finish(table: CampaignView, id: str, *, override: bool = False) -> tuple[Problem, ...]:
    member = editable(table, id)
    if override:
        table.check_gm()
    before = table.character(member)
    permissions.check_finishing(table, before)
    after, warnings = creation.finish(before, override=override)
    draft_history.clear(table, member)
    # Only the GM goes back to a draft, by `reopen`.
    entry = NewEntry(f"{member.title} is ready to play", table.save(member, after), creation=True)
    _log_rolls(entry, member, after, before.creation)
    for warning in warnings:
        entry.note(FOR_READERS(warning.message), member)
    _log_overrides(entry, member, before, after)
    table.write(entry)
    return warnings


def reopen(table: CampaignView, id: str) -> None:
    """Make a finished hero a draft again. The rolls that it has made stand."""
    table.check_gm()
    member = editable(table, id)
    if member.draft or member.npc:
        raise Refusal(f"{member.title} is not a finished hero. Change it on its own page.")
    before = table.character(member)
    sheet = Sheet(before).without_bonuses()
    # What finishing wrote down follows the scores again, unless play has changed it since.
    unchanged = {
        term.id
        for term in table.book.terms
        if isinstance(term, FieldTerm) and term.stored.set_at_finish and not term.rows
        if not before.creation.get(term.id, {}).get("rolled")
        if sheet.with_fields({term.id: None}).value(term) == sheet.value(term)
    }
    fields = {id: value for id, value in before.fields.items() if id not in unchanged}
    draft = replace(before, draft=True, fields=fields, progress=steps.holding(before))
    member = table.save(member, draft)
    table.write(NewEntry(f"{member.title} is a draft again", member, creation=True))


def add_bonus(
    table: CampaignView,
    id: str,
    label: str,
    amounts: Given,
    rounds: int | None = None,
    until: timers.Until | None = None,
) -> None:
    member = editable(table, id)
    after = editing.add_bonus(table.character(member), label, amounts)
    bonus = next(each for each in after.bonuses if fold(each.name) == fold(label))
    permissions.check_bonus(table, after, bonus)
    permissions.check_edit(table, table.character(member), after)
    table.save(member, after)
    title = f"{member.title}: {condition_title(Sheet(after), bonus.name)}"
    entry = NewEntry.about_sheet(title, member)
    for changed, amount in bonus.amounts.items():
        text = find_slot(after, changed).term.label
        entry.note(text, member, result=show(amount, signed=True))
    timers.time_bonus(table, member, bonus.name, rounds, until, entry)
    table.write(entry)


def remove_bonus(table: CampaignView, id: str, label: str) -> None:
    member = editable(table, id)
    table.save(member, editing.remove_bonus(table.character(member), label))
    timers.stop_timer(table, member, label)
    table.write(NewEntry.about_sheet(f"{member.title}: {label} is removed", member))
