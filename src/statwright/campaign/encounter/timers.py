"""Timing a bonus, and removing it when it runs out."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

from statwright import limits
from statwright.campaign.history.log import LogLine
from statwright.campaign.history.new_entry import NewEntry
from statwright.campaign.storage.records import Member
from statwright.campaign.view import CampaignView
from statwright.engine.actions.action import Timed
from statwright.engine.actions.scheduler import Edge, Timer
from statwright.engine.character import Character
from statwright.engine.edit.edit import remove_bonus
from statwright.errors import Refusal
from statwright.words import fold

# In place of a combatant: the turn on which the bonus that is being changed ends already.
SAME_TURN = "same"


@dataclass(frozen=True)
class Until:
    """The start or end of a combatant's turn, on which a bonus ends."""

    turn: str
    at: Edge = "start"


def time_bonus(
    table: CampaignView,
    member: Member,
    label: str,
    rounds: int | None,
    until: Until | None,
    entry: NewEntry,
    *,
    was_held: bool = False,
) -> None:
    """Set when a bonus ends, and log that. A bonus that `was_held` never gets shorter.

    With `rounds` alone it ends when the present turn has come round so many times. With `until`
    it ends on that turn, `rounds` after this round or else the next time that it comes. With
    neither it stays.
    """
    if rounds is not None and not 1 <= rounds <= limits.BONUS_ROUNDS:
        raise Refusal(f"A bonus lasts 1 to {limits.BONUS_ROUNDS:,} rounds, not {rounds}.")
    encounter = table.campaign.encounter
    running = encounter.timer(member.id, label)
    whose = table.combatant(until.turn) if until and until.turn != SAME_TURN else None
    if until and whose:
        timer = encounter.timer_until(member.id, label, whose.id, until.at, rounds or 0)
    elif rounds:
        timer = Timer(member.id, label, rounds, encounter.turn)
    else:
        return stop_timer(table, member, label)
    if was_held and encounter.would_shorten(timer):
        return entry.note(f"{member.title} had it for longer already.", member)
    if rounds:
        entry.note("Rounds:", member, result=str(rounds))
    if until and whose:
        line = LogLine(text=f"Ends at the {until.at} of {whose.title}'s turn", detail=True)
        entry.say(line, member, whose, otherwise=line)
    elif until and running:
        recounted = encounter.recounted(running, timer.rounds, as_players_count=not table.is_gm)
        return table.amend(encounter=recounted)
    return table.amend(encounter=encounter.timed(timer))


def time_given(
    table: CampaignView, member: Member, before: Character, timed: Timed, entry: NewEntry
) -> None:
    """Time a condition that an action gave. One that was held already never gets shorter."""
    encounter = table.campaign.encounter
    timer = Timer(member.id, timed.label, timed.rounds, encounter.turn)
    was_held = fold(timed.label) in (fold(bonus.name) for bonus in before.bonuses)
    if was_held and encounter.would_shorten(timer):
        return
    table.amend(encounter=encounter.timed(timer))
    entry.effect(f"{member.title}: rounds of {timed.label}", member, result=str(timed.rounds))


def stop_timer(table: CampaignView, member: Member, label: str) -> None:
    table.amend(encounter=table.campaign.encounter.untimed(member.id, label))


def runs_out(member: Member, timer: Timer) -> str:
    return f"{member.title}: {timer.label} runs out"


def end_bonuses(table: CampaignView, timers: Iterable[Timer], entry: NewEntry) -> None:
    for timer in timers:
        member = table.member(timer.character)
        # The bonus went with a replaced sheet, or the sheet is unreadable. The fight goes on.
        with suppress(Refusal):
            table.save(member, remove_bonus(table.character(member), timer.label))
            entry.effect(runs_out(member, timer), member)
