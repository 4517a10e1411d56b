"""A character's gains and spends of experience and money, read from the log."""

from fractions import Fraction
from typing import NamedTuple

from statwright import limits
from statwright.arithmetic import Number, bounded
from statwright.campaign.history.log import LogRecord
from statwright.campaign.view import CampaignView
from statwright.engine.edit import transfer
from statwright.engine.sheet.sheet import Sheet
from statwright.rulebook.model import Rulebook, Term


class LedgerLine(NamedTuple):
    time: str
    label: str
    amount: Number
    total: Number
    reason: str
    # What else the entry did to the character, such as the skill that was bought.
    details: list[str]


def terms(book: Rulebook) -> list[Term]:
    return list(filter(None, map(book.role, (book.roles.experience, book.roles.money))))


def lines(table: CampaignView, id: str) -> list[LedgerLine]:
    """Return the lines that are not undone and that the reader saw happen, newest first."""
    sheet = Sheet(table.read(id))
    starts = {
        term: transfer.held(sheet.with_fields({term.id: None}).character, term)
        for term in terms(table.book)
    }
    found = []
    parts = [f'"fields.{term.id}"' for term in starts]
    for entry in table.log.changes_to(parts, id, limits.LOG_LOOK_BACK):
        story = entry.shown_to(table.player)
        if story is None or entry.changes_rules:
            continue
        said = [str(line) for line in story.lines if line.about == id]
        is_authors = table.player is None or entry.player == table.player.id
        for term, start in starts.items():
            others = [text for text in said if f": {term.label} " not in text]
            if (ends := _ends(entry, id, term, start)) and (is_authors or others != said):
                amount = bounded(ends[1] - ends[0])
                line = LedgerLine(entry.time, term.label, amount, ends[1], story.title, others)
                found += [line] if amount else []
    return found


def _ends(entry: LogRecord, id: str, term: Term, start: Number) -> list[Number]:
    """Return a number before and after an entry. One that was not stored was `start`."""
    key = f"fields.{term.id}"
    changes = [each for each in entry.changes or [] if each.character == id and key in each.before]
    ends = [changes[0].before[key], changes[-1].after[key]] if changes else []
    try:
        return [start if each is None else bounded(Fraction(each)) for each in ends]
    except (TypeError, ValueError):
        # Earlier rules had something other than a number under this id.
        return []
