"""Giving gear and money, and the party's stash. Each gift is one log entry and one Undo."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from statwright.arithmetic import Number, show
from statwright.campaign.characters import permissions, sheets
from statwright.campaign.history.log import LogRecord
from statwright.campaign.history.new_entry import NewEntry
from statwright.campaign.storage import documents
from statwright.campaign.storage.records import STASH, Forbidden, Member, NotFound, insert
from statwright.campaign.view import CampaignView
from statwright.engine.character import Character
from statwright.engine.checks.problems import BrokenRules, new_violations
from statwright.engine.checks.ranges import newly_out_of_range
from statwright.engine.edit import transfer
from statwright.engine.edit.assignments import Given
from statwright.engine.edit.edit import Editor
from statwright.engine.edit.transfer import Gift
from statwright.engine.sheet.sheet import Sheet
from statwright.errors import Refusal
from statwright.rulebook.places import Slot

THE_STASH = Member(
    id=STASH,
    name="The stash",
    npc=True,
    draft=False,
    player=None,
    visibility="open",
    archived=False,
)


def _empty(table: CampaignView) -> Character:
    return Character(table.book, THE_STASH.name, npc=True, options=table.campaign.options)


def _has_stash(table: CampaignView) -> bool:
    try:
        return bool(table.member(STASH, withdrawn_too=True))
    except NotFound:
        return False


def holder(table: CampaignView, id: str, *, own: bool = False) -> Member:
    """Return the stash, which is everyone's, or a character that can give and take."""
    if id == STASH:
        return THE_STASH
    member = table.own(id) if own else table.member(id)
    member.check_in_play()
    if member.draft:
        raise Refusal(f"{member.title} is still a draft. Finish it first.")
    return member


def contents(table: CampaignView, member: Member = THE_STASH) -> Character:
    """Return a holder as a character. The stash has none of what a new sheet starts with."""
    if not member.is_stash:
        return table.character(member)
    stash = table.character(member) if _has_stash(table) else _empty(table)
    coins, lists = transfer.money(table.book), transfer.lists(table.book)
    nothing = {rows.key: () for rows in lists} | ({coins.id: 0} if coins else {})
    return replace(stash, fields={**nothing, **stash.fields})


def may_give(table: CampaignView, giver: Character, gift: Gift) -> bool:
    """Return whether the reader could change this list or number by typing."""
    parts = filter(None, (gift.term, gift.rows.names if gift.rows else None))
    guarded = (giver.is_locked(each) or permissions.is_for_gm(giver, each) for each in parts)
    return table.is_gm or not (any(guarded) or (gift.rows and gift.rows.spec.gm_only))


def give(table: CampaignView, id: str, to: str, given: Given, reason: str = "") -> LogRecord:
    giver, taker = holder(table, id, own=True), holder(table, to)
    if giver == taker:
        raise Refusal(f"{giver.title} has it already. Choose somebody else.")
    gifts = list(transfer.gifts(contents(table, giver), given))
    if not gifts:
        raise Refusal("Choose what to give.")
    title = f"{giver.title} gives to {'the stash' if taker.is_stash else taker.title}"
    if giver.is_stash:
        title = f"{taker.title} takes from the stash"
    entry = NewEntry(sheets.with_reason(title, reason), giver, taker)
    _hand_over(table, entry, giver, [taker], gifts)
    return table.write(entry)


def split(
    table: CampaignView, ids: Sequence[str], amount: Number | None = None, reason: str = ""
) -> LogRecord:
    """Share the stash's money, or so much of it, in whole coins. The remainder stays."""
    coins = transfer.money(table.book)
    takers = [holder(table, id) for id in dict.fromkeys(ids) if id != STASH]
    if coins is None:
        raise Refusal("These rules have no money. Name its field as `money` under [roles].")
    if not takers:
        raise Refusal("There is nobody to give it to. Choose a hero.")
    has = transfer.held(contents(table), coins)
    amount = has if amount is None else amount
    if amount > has:
        raise Refusal(f"The stash has only {show(has)} of {coins.label}, not {show(amount)}.")
    if amount < len(takers):
        raise Refusal(f"{show(amount)} is too little to split among {len(takers)}.")
    entry = NewEntry(sheets.with_reason(f"The party splits {coins.label}", reason), THE_STASH)
    _hand_over(table, entry, THE_STASH, takers, [Gift(coins, amount // len(takers))])
    return table.write(entry)


def _hand_over(
    table: CampaignView, entry: NewEntry, giver: Member, takers: list[Member], gifts: list[Gift]
) -> None:
    source = contents(table, giver)
    for gift in gifts:
        if not may_give(table, source, gift):
            raise Forbidden(f"Only the GM moves {gift.label}. Ask the GM.")
    for taker in takers:
        target = contents(table, taker)
        for gift in gifts:
            source, target = _move(table, source, target, taker, gift)
        _save(table, entry, taker, target, gifts)
    _save(table, entry, giver, source, gifts)


def _move(
    table: CampaignView, source: Character, target: Character, taker: Member, gift: Gift
) -> tuple[Character, Character]:
    try:
        return transfer.move(source, target, gift)
    except Refusal:
        if table.may_read(taker):
            raise
    # Any fault on the giver's side is named. The taker's would reveal its sheet.
    transfer.move(source, _empty(table), gift)
    raise Refusal(f"{taker.title} does not take it. Ask the GM.")


def _save(
    table: CampaignView, entry: NewEntry, member: Member, after: Character, gifts: list[Gift]
) -> None:
    before = contents(table, member)
    if member.is_stash:
        _save_stash(table, entry, before, after)
        return
    # A refusal would let a player probe a hidden sheet's limits.
    if table.may_read(member):
        old, new = Sheet(before), Sheet(after)
        if broken := new_violations(old, new):
            raise Refusal(f"{member.title}: ", BrokenRules(broken))
        for term, _, rows, row in gifts:
            if term is None or (rows and not after.row(rows, row)):
                continue
            if fault := newly_out_of_range(old, new, Slot(term, row or None)):
                raise Refusal(f"{member.title}: ", fault)
    table.save(member, after)
    entry.changed(member, before, after)


def _save_stash(table: CampaignView, entry: NewEntry, before: Character, after: Character) -> None:
    if not _has_stash(table):
        columns = {"campaign": table.campaign.id, "document": documents.write(before)}
        insert(table.db, "characters", THE_STASH.columns() | columns)
    table.store(THE_STASH, after)
    old, new = ({each.id: each for each in transfer.holdings(c)} for c in (before, after))
    for id, gift in (old | new).items():
        was, now = (each[id].amount if id in each else 0 for each in (old, new))
        if was != now:
            entry.effect(f"The stash: {gift.label} {show(was)} →", THE_STASH, result=show(now))


def _edited(character: Character, given: Given, remove: Iterable[str] = ()) -> Character:
    # As a draft, since limits that read a hero's scores mean nothing here.
    edited = Editor(replace(character, draft=True), override=True).write(given, remove)
    return replace(character, fields=edited.fields)


def edit_stash(
    table: CampaignView, given: Given, remove: Iterable[str] = (), reason: str = ""
) -> None:
    table.check_gm()
    before, entry = contents(table), NewEntry(sheets.with_reason("The stash is edited", reason))
    if (after := _edited(before, given, remove)) != before:
        _save_stash(table, entry, before, after)
        table.write(entry)


def add_loot(table: CampaignView, given: Given, reason: str = "") -> LogRecord:
    """Add new money and rows to what the stash holds."""
    table.check_gm()
    before = after = contents(table)
    nothing = {id: () if isinstance(held, tuple) else 0 for id, held in before.fields.items()}
    loot = _edited(replace(_empty(table), fields=nothing), given)
    for gift in transfer.holdings(loot):
        loot, after = transfer.move(loot, after, gift)
    if after == before:
        raise Refusal("That adds nothing. Type an amount above 0, or an item's name.")
    entry = NewEntry(sheets.with_reason("Loot", reason))
    _save_stash(table, entry, before, after)
    return table.write(entry)
