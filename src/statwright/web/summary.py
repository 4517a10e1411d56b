"""A one-line summary of a character, limited to what the user may see."""

from dataclasses import dataclass, field
from typing import NamedTuple

from statwright.campaign.storage.records import Member
from statwright.campaign.view import CampaignView
from statwright.engine.actions.scheduler import Timer
from statwright.engine.sheet.layout import Cell, cell, condition_title
from statwright.engine.sheet.sheet import Sheet
from statwright.engine.sheet.tones import bonus_tone
from statwright.errors import Refusal
from statwright.rulebook.places import Slot
from statwright.words import fold


class BonusSummary(NamedTuple):
    # As it is shown, such as `Frightened 2`.
    title: str
    # Good, bad, mixed or neutral.
    tone: str
    # None for one that stays.
    rounds: int | None
    # When it counts down. Only the GM gets this, as it may name a hidden NPC.
    ending: str


@dataclass(frozen=True)
class Summary:
    member: Member
    health: Cell | None = None
    # Left empty while the character is up.
    status: str = ""
    # By label.
    bonuses: dict[str, BonusSummary] = field(default_factory=dict)
    unreadable: bool = False


def summarize(table: CampaignView, member: Member) -> Summary:
    try:
        sheet = Sheet(table.character(member))
    except Refusal:
        return Summary(member, unreadable=True)
    return summarize_sheet(table, member, sheet)


def status_of(table: CampaignView, member: Member) -> str:
    """Return a character's status in words. It is empty for one that is up or unreadable."""
    try:
        sheet = Sheet(table.character(member))
    except Refusal:
        return ""
    return _status(sheet)


def _status(sheet: Sheet) -> str:
    status = sheet.book.role(sheet.book.roles.status)
    state = sheet.value(status) if status else None
    return "" if state in (None, "up") else sheet.book.word(str(state))


def summarize_sheet(table: CampaignView, member: Member, sheet: Sheet) -> Summary:
    health, word = table.book.role(table.book.roles.health), _status(sheet)
    if not table.may_read(member):
        return Summary(member, status=word)
    timers = {fold(timer.label): timer for timer in table.timers(member)}
    bonuses = {}
    for label in (bonus.name for bonus in sheet.character.bonuses):
        timer = timers.get(fold(label))
        ending = _ending(table, timer) if timer and table.is_gm else ""
        title, tone = condition_title(sheet, label), bonus_tone(sheet, label)
        bonuses[label] = BonusSummary(title, tone, timer.rounds if timer else None, ending)
    return Summary(member, cell(sheet, Slot(health)) if health else None, word, bonuses)


def _ending(table: CampaignView, timer: Timer) -> str:
    if timer.turn not in table.campaign.encounter.ids:
        return "counted at the end of each round"
    return f"counted at the {timer.at} of {table.member(timer.turn or '').title}'s turn"


def own_turn(table: CampaignView) -> Member | None:
    """Return the player's character whose turn it is."""
    turn = table.player and table.encounter().turn
    member = table.member(turn) if turn else None
    return member if member and table.may_change(member) else None
