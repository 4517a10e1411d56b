"""Searching the log. Only what the reader is shown of an entry can match."""

from typing import NamedTuple

from statwright import limits
from statwright.campaign.history.log import LogRecord, Story
from statwright.campaign.reader import CampaignReader
from statwright.sorting import matches


class Found(NamedTuple):
    entries: list[LogRecord]
    # The entry before which the search goes on. None if it reached the start of the log.
    stopped_at: str | None


def search(
    table: CampaignReader, words: str, character: str, most: int, before: str | None = None
) -> Found:
    """Return the latest entries that have all the words and involve the character, if given."""
    found: list[LogRecord] = []
    for _ in range(0, limits.LOG_SEARCHED, most + 1):
        batch = table.log.latest(most + 1, before)
        for entry in batch:
            story = entry.shown_to(table.player)
            is_about = story and (not character or character in _involved(table, entry, story))
            if story and is_about and matches(words, _text(entry, story)):
                if len(found) == most:
                    return Found(found, before)
                found.append(entry)
            before = entry.id
        if len(batch) <= most:
            return Found(found, None)
    return Found(found, before)


def _text(entry: LogRecord, story: Story) -> str:
    return " ".join([story.title, entry.author, *map(str, story.lines)])


def _involved(table: CampaignReader, entry: LogRecord, story: Story) -> set[str | None]:
    """Return the ids of the characters that the reader knows to be in an entry."""
    ids = {line.about for line in story.lines}
    if entry.is_whole_for(table.player):
        ids.update(entry.mentions)
    if table.is_gm:
        ids.update(change.character for change in entry.changes or ())
        ids.update([story.replay.actor, *story.replay.targets] if story.replay else ())
    return ids
