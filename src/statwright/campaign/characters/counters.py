"""The party's named counters, for clocks and supplies. Only the GM changes them."""

from statwright import limits
from statwright.arithmetic import bounded
from statwright.campaign.history.new_entry import NewEntry
from statwright.campaign.storage.records import Counter
from statwright.campaign.view import CampaignView
from statwright.errors import PastLimit, Refusal
from statwright.words import clean_name, fold, quote


def shown(table: CampaignView) -> list[Counter]:
    """Return the counters that the reader may see, by name."""
    campaign = table.campaign
    every = [each for _, each in sorted(campaign.counters.items())]
    return every if table.is_gm else campaign.shown_counters


def find(table: CampaignView, name: str) -> Counter:
    table.check_gm()
    if found := table.campaign.counters.get(fold(name)):
        return found
    raise Refusal(f"There is no counter called {quote(name)}. Add it first.")


def add(table: CampaignView, new: Counter) -> None:
    table.check_gm()
    new = new._replace(name=clean_name(new.name, "The counter's name"))
    if fold(new.name) in table.campaign.counters:
        raise Refusal(f"There is a counter called {quote(new.name)}. Choose another name.")
    if len(table.campaign.counters) >= limits.COUNTERS:
        raise PastLimit(f"That is past the limit of {limits.COUNTERS} counters. Remove one.")
    _put(table, new, f"{new.name} is added", hidden=new.hidden)


def step(table: CampaignView, name: str, by: int) -> None:
    old = find(table, name)
    if by:
        new = old._replace(value=int(bounded(old.value + by)))
        _put(table, new, f"{old.name} {by:+}", hidden=old.hidden)


def hide(table: CampaignView, name: str, hidden: bool) -> None:
    old = find(table, name)
    if hidden != old.hidden:
        title = f"{old.name} is {'hidden' if hidden else 'shown'}"
        _put(table, old._replace(hidden=hidden), title, hidden=hidden)


def remove(table: CampaignView, name: str) -> None:
    old = find(table, name)
    table.amend(
        counters={key: each for key, each in table.campaign.counters.items() if each != old}
    )
    table.write(NewEntry(f"{old.name} is removed", gm_only=old.hidden))


def _put(table: CampaignView, new: Counter, title: str, *, hidden: bool) -> None:
    if new.top is not None and new.top < 1:
        raise Refusal(f"{new.name} cannot be out of {new.top}. Make that 1 or more, or blank.")
    if new.value < 0 or (new.top is not None and new.value > new.top):
        span = "0 or more" if new.top is None else f"from 0 to {new.top}"
        raise Refusal(f"{new.name} cannot be {new.value}. It is {span}.")
    table.amend(counters=table.campaign.counters | {fold(new.name): new})
    entry, top = NewEntry(title, gm_only=hidden), f" of {new.top}" if new.top else ""
    entry.note(f"{new.name}:", result=f"{new.value}{top}")
    table.write(entry)
