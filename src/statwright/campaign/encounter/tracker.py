"""Running an encounter, which only the GM does."""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import reduce
from typing import Any

from statwright import limits
from statwright.arithmetic import Number, show
from statwright.campaign.action_results import log_result, save_result
from statwright.campaign.encounter.encounter import Encounter, LastSeen
from statwright.campaign.encounter.timers import end_bonuses, runs_out
from statwright.campaign.history.log import LogLine
from statwright.campaign.history.new_entry import NewEntry
from statwright.campaign.reader import without_bonuses
from statwright.campaign.storage.records import Member
from statwright.campaign.view import CampaignView
from statwright.engine.actions import action
from statwright.engine.actions.scheduler import Edge, Timer
from statwright.engine.actions.turn_order import Combatant, take_initiative
from statwright.engine.character import Character
from statwright.engine.checks.problems import BrokenRules
from statwright.engine.explain.explanation import account
from statwright.engine.sheet.sheet import Sheet
from statwright.errors import PastLimit, Refusal
from statwright.messages import FOR_READERS
from statwright.words import fold

_OPTIONS = {
    "skip_down": "Skip those who are down:",
    "initiative_each_round": "New initiative each round:",
}

# The order


def join(table: CampaignView, ids: Sequence[str], gm_notes: Sequence[str] = ()) -> None:
    """Add combatants, with initiative by the game's rule. Any already in take it again.

    When everyone takes it again, a round's last turn gives way to the next round, and its first
    turn to whoever is now first. In between, those yet to act go on in the new order.
    """
    table.check_gm()
    before = table.campaign.encounter
    if not ids:
        raise Refusal("Nobody is chosen. Choose who joins the encounter.")
    check_size(len({*before.ids, *ids}))
    members = [table.member(id) for id in dict.fromkeys(ids)]
    for member in members:
        member.check_in_play()
    entry = NewEntry("Initiative", gm_only=all(m.visibility == "hidden" for m in members))
    entry.tell_gm(*gm_notes)
    is_everyone = before.turn and set(before.ids) <= set(ids)
    ends_round = is_everyone and is_last_turn(table)
    if ends_round:
        before = _act(table, before, "end", entry)
    combatants = [Combatant(each.id, _take_initiative(table, each, entry)) for each in members]
    if ends_round:
        newcomers = (id for id in ids if id not in before.ids)
        over = replace(before, acted=(*newcomers, *before.acted))
        _start_next_turn(table, over.sorted(combatants), entry)
    elif is_everyone and before.acted == (before.turn,):
        rewound = replace(before.rewound(), begun=(*before.begun, *before.acted))
        _start_next_turn(table, rewound.sorted(combatants), entry)
    else:
        table.amend(encounter=reduce(Encounter.placed, combatants, before))
    table.write(entry)


def check_size(combatants: int) -> None:
    if combatants > limits.COMBATANTS:
        raise PastLimit(f"An encounter has at most {limits.COMBATANTS} combatants. Choose fewer.")


def _take_initiative(table: CampaignView, member: Member, entry: NewEntry) -> Number | None:
    total, text = None, "joins"
    try:
        total, result = take_initiative(table.character(member))
        if result:
            text = str(account(result.resolutions[0]))
            if result.changes:
                table.save(member, result.actor)
        elif term := table.book.role(table.book.roles.initiative):
            text = f"{term.label} {'—' if total is None else show(total)}"
    except Refusal as refusal:
        text = f"goes last. {FOR_READERS(refusal)}"
    entry.rolled([])
    joins = LogLine(text=f"{member.title} joins", detail=True)
    is_new = member.id not in table.campaign.encounter.ids
    line = LogLine(text=f"{member.title}: {text}", detail=True)
    entry.say(line, member, otherwise=joins if is_new else None)
    return total


def set_initiative(table: CampaignView, id: str, initiative: Number) -> None:
    """Set a combatant's initiative to a number that the GM types."""
    table.check_gm()
    member = table.combatant(id)
    table.amend(encounter=table.campaign.encounter.placed(Combatant(id, initiative)))
    title = f"{member.title} has initiative {show(initiative)}"
    table.write(NewEntry.about_sheet(title, member))


def move(table: CampaignView, id: str, places: int) -> None:
    table.check_gm()
    member = table.combatant(id)
    table.amend(encounter=table.campaign.encounter.moved(id, places))
    way = "later" if places > 0 else "earlier"
    table.write(NewEntry(f"{member.title} goes {way}", gm_only=True))


def leave(table: CampaignView, id: str) -> None:
    table.check_gm()
    member = table.combatant(id)
    entry = NewEntry(f"{member.title} leaves the encounter", member)
    take_out(table, id, entry)
    table.write(entry)


def take_out(table: CampaignView, id: str, entry: NewEntry) -> None:
    """Remove a combatant, and pass on its turn. The last to leave ends the encounter."""
    if table.campaign.encounter.ids == [id]:
        return _close(table, entry)
    if table.campaign.encounter.turn == id:
        _pass_turn(table, entry, leaving=id)
    encounter = table.campaign.encounter.without(id)
    if encounter.last_seen and encounter.last_seen.turn == id:
        encounter = replace(encounter, last_seen=replace(encounter.last_seen, turn=None))
    return table.amend(encounter=encounter)


# Turns


def set_options(table: CampaignView, **options: Any) -> None:
    """Set any of `_OPTIONS`, for this fight and later ones. None leaves an option as it is."""
    table.check_gm()
    before, entry = table.campaign.encounter, NewEntry("How turns pass", gm_only=True)
    changed = {key: on for key, on in options.items() if on not in (None, getattr(before, key))}
    for key, on in changed.items():
        entry.note(_OPTIONS[key], result="yes" if on else "no")
    if changed:
        table.amend(encounter=replace(before, **changed))
        table.write(entry)


def next_turn(table: CampaignView) -> None:
    table.check_gm()
    if not table.campaign.encounter.order:
        raise Refusal("Nobody is in the encounter. Add combatants first.")
    entry = NewEntry("")
    _pass_turn(table, entry)
    after = table.campaign.encounter
    member = table.member(after.turn or "")
    entry.retitle(f"Round {after.round}: {member.title}", member)
    table.write(entry)


def is_last_turn(table: CampaignView) -> bool:
    """Return whether everyone else has acted or is skipped. If all are down, none is skipped."""
    now = table.campaign.encounter
    down = {id for id in now.ids if _is_skipped(table, now, id)}
    return bool(now.turn) and not now.waiting(down if down != set(now.ids) else ())


def _pass_turn(table: CampaignView, entry: NewEntry, leaving: str | None = None) -> None:
    def initiative(id: str) -> Number | None:
        return None if id == leaving else _take_initiative(table, table.member(id), entry)

    now = _act(table, table.campaign.encounter, "end", entry)
    _start_next_turn(table, now, entry, leaving, initiative if now.initiative_each_round else None)


def _start_next_turn(
    table: CampaignView,
    now: Encounter,
    entry: NewEntry,
    leaving: str | None = None,
    initiative: Callable[[str], Number | None] | None = None,
) -> None:
    """Go on to the next turn that is played. A skipped turn starts and ends on the way."""
    order, staying = table.campaign.encounter.order, set(now.ids) - {leaving}
    down = {id for id in staying if _is_skipped(table, now, id)}
    # Turn actions could put each combatant down in its turn, so skipping must have an end.
    skips_left = 2 * len(staying)
    while True:
        round, now = now.round, now.next_turn(initiative)
        id, begun = now.turn or "", now.begun if now.round == round else ()
        if id == leaving:
            continue
        now = replace(now, begun=tuple(each for each in begun if each != id))
        if id not in begun:
            now = _act(table, now, "start", entry)
        down = down | {id} if _is_skipped(table, now, id) else down - {id}
        if id not in down or down == staying or not skips_left:
            break
        now, skips_left = _act(table, now, "end", entry), skips_left - 1
    if now.order != order and table.member(id).visibility == "hidden":
        entry.keep_from_players()
    _store_turn(table, now, entry)


def _act(table: CampaignView, now: Encounter, edge: Edge, entry: NewEntry) -> Encounter:
    """Run the game's action for the start or end of the present turn, and return the encounter."""
    roles = table.book.roles
    name = roles.turn_start if edge == "start" else roles.turn_end
    if name is None or now.turn is None:
        return now
    member = table.member(now.turn)
    if member.draft or member.archived:
        return now
    title = f"{member.title}: {table.book.actions[name].label}"
    try:
        before = _character(table, now, member)
        result = action.do(before, name)
    except BrokenRules:
        return now
    except Refusal as failure:
        entry.tell_gm(f"{title} failed. {FOR_READERS(failure)}", detail=False)
        return now
    # A roll may have no dice, as the sum of no poisons has none.
    if not (result.changes or result.timed or any(result.faces.values())):
        return now
    _store_turn(table, now, entry)
    told = NewEntry(title)
    told.rolled(result.steps)
    log_result(told, result, [member])
    entry.include(told, member)
    save_result(table, entry, result, [member], [before])
    return table.campaign.encounter


def _character(table: CampaignView, now: Encounter, member: Member) -> Character:
    """Return a character without the bonuses that have run out by a turn not yet stored."""
    ended = {fold(t.label) for t in now.timers if t.character == member.id and not t.rounds}
    return without_bonuses(table.character(member), ended)


def _is_skipped(table: CampaignView, now: Encounter, id: str) -> bool:
    if now.skip_down and (status := table.book.role(table.book.roles.status)):
        with suppress(Refusal):
            return Sheet(_character(table, now, table.member(id))).value(status) not in (None, "up")
    return False


def _store_turn(table: CampaignView, after: Encounter, entry: NewEntry) -> None:
    """Store the new turn, and remove the bonuses that have run out.

    Players notice nothing of a hidden turn. A bonus that runs out on one stays in the store,
    for their eyes only, until the next turn in sight.
    """
    before = table.campaign.encounter
    ended = [timer for timer in after.timers if not timer.rounds]
    last_seen = None
    if table.member(after.turn or "").visibility == "hidden":
        seen = table.for_players(before)
        rounds = {timer.key: timer.rounds for timer in before.timers_for_players()}
        order = before.last_seen.order if before.last_seen else ()
        if after.order != before.order:
            order = order or before.order
        last_seen = LastSeen(seen.round, seen.turn, rounds, order)
        for timer in list(ended):
            member = table.member(timer.character)
            if member.visibility == "open":
                ended.remove(timer)
                if timer not in before.timers:
                    text = f"{runs_out(member, timer)}. Players see that on the next turn in sight"
                    entry.tell_gm(text)
    timers = tuple(timer for timer in after.timers if timer not in ended)
    table.amend(encounter=replace(after, timers=timers, last_seen=last_seen))
    end_bonuses(table, ended, entry)


def end(table: CampaignView, keep: Collection[str] = ()) -> None:
    """End the encounter, and the timed bonuses except those whose timers' keys are in `keep`."""
    table.check_gm()
    encounter = table.campaign.encounter
    if encounter.order or encounter.timers:
        entry = NewEntry("The encounter ends", gm_only=not table.for_players(encounter).order)
        _close(table, entry, keep)
        table.write(entry)


def _close(table: CampaignView, entry: NewEntry, keep: Collection[str] = ()) -> None:
    """Clear the order. A bonus that is kept goes on counting at the end of later fights' rounds."""
    over = table.campaign.encounter
    kept = {t.key: Timer(t.character, t.label, t.rounds) for t in over.running if t.key in keep}
    fresh = Encounter(skip_down=over.skip_down, initiative_each_round=over.initiative_each_round)
    table.amend(encounter=replace(fresh, timers=tuple(kept.values())))
    end_bonuses(table, (timer for timer in over.timers if timer.key not in kept), entry)
