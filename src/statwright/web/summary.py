"""A one-line summary of a character, limited to what the user may see."""

from dataclasses import dataclass, field

from statwright.campaign.storage.records import Member
from statwright.campaign.view import CampaignView
from statwright.engine.actions.scheduler import Timer
from statwright.engine.sheet.layout import Cell, cell, condition_title
from statwright.engine.sheet.sheet import Sheet
from statwright.engine.sheet.tones import bonus_tone
from statwright.errors import Refusal
from statwright.rulebook.places import Slot
from statwright.words import fold


@dataclass(frozen=True)
class Summary:
    member: Member
    health: Cell | None = None
    # Left empty while the character is up.
    status: str = ""
    # The rounds left of each bonus, or None for one that stays.
    bonuses: dict[str, int | None] = field(default_factory=dict)
    # When each timed bonus counts down. Only the GM gets this, as it may name a hidden NPC.
    endings: dict[str, str] = field(default_factory=dict)
    # The labels of the bonuses that have no amounts of their own.
    conditions: tuple[str, ...] = ()
    # By label, each bonus as it is shown, such as `Frightened 2`.
    titles: dict[str, str] = field(default_factory=dict)
    # By label: good, bad, mixed or neutral.
    tones: dict[str, str] = field(default_factory=dict)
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
    timed = {bonus.name: timers.get(fold(bonus.name)) for bonus in sheet.character.bonuses}
    return Summary(
        member,
        cell(sheet, Slot(health)) if health else None,
        word,
        {label: timer.rounds if timer else None for label, timer in timed.items()},
        {label: _ending(table, timer) for label, timer in timed.items() if timer and table.is_gm},
        tuple(bonus.name for bonus in sheet.character.bonuses if not bonus.amounts),
        {label: condition_title(sheet, label) for label in timed},
        {label: bonus_tone(sheet, label) for label in timed},
    )


def _ending(table: CampaignView, timer: Timer) -> str:
    if timer.turn not in table.campaign.encounter.ids:
        return "counted at the end of each round"
    return f"counted at the {timer.at} of {table.member(timer.turn or '').title}'s turn"


def own_turn(table: CampaignView) -> Member | None:
    """Return the player's character whose turn it is."""
    turn = table.player and table.encounter().turn
    member = table.member(turn) if turn else None
    return member if member and table.may_change(member) else None
