"""Converting what earlier releases stored. No other module knows the older shapes of a store.

`Store` calls `convert` after the SQL migrations, in the same transaction. A part that is damaged is
left as it is, so that the rest opens.
"""

import hashlib
import json
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from statwright.campaign.storage import documents, rulebooks, stored_library
from statwright.campaign.storage.documents import Parts, PrivateCopy
from statwright.campaign.storage.records import SITE_AUTHOR, update
from statwright.campaign.storage.stored_library import Library
from statwright.errors import Refusal
from statwright.files.upgrade import upgraded
from statwright.rulebook import load
from statwright.rulebook.library import library_text
from statwright.rulebook.model import Rulebook
from statwright.rulebook.upgrade import explicit_dice
from statwright.words import fold

# The first format whose contents need no conversion.
FORMAT = 5
# What reading damaged JSON or TOML raises.
_DAMAGE = (Refusal, ValueError, LookupError, TypeError, AttributeError, RecursionError)

# A logged change as JSON, and whether it is undone.
History = list[tuple[dict[str, Any], bool]]


def convert(db: sqlite3.Connection) -> None:
    """Convert each campaign's library, encounter, characters and undo history."""
    for campaign in db.execute("SELECT * FROM campaigns").fetchall():
        id, log = campaign["id"], dict(_logged_changes(db, campaign["id"]))
        histories: dict[str | None, History] = {None: []}
        for changes, undone in log.values():
            for change in reversed(changes):
                histories.setdefault(change["character"], []).append((change, undone))
        with suppress(*_DAMAGE):
            query = "SELECT id FROM characters WHERE campaign = ? AND visibility != 'hidden'"
            seen = {row["id"] for row in db.execute(query, (id,))}
            encounter = _convert_encounter(json.loads(campaign["encounter"]), histories[None], seen)
            update(db, "campaigns", {"encounter": json.dumps(encounter)}, id=id)
        unfollowed = {}
        with suppress(*_DAMAGE):
            book = _convert_library(db, campaign, histories[None])
            unfollowed = _convert_characters(db, campaign, book, histories)
        for number, (changes, _) in log.items():
            replaced = _convert_rules_change(changes, unfollowed)
            columns = {"changes": json.dumps(changes), "replaced_copies": json.dumps(replaced)}
            update(db, "log", columns, number=number)
    db.execute("DROP TABLE library_texts")


def _logged_changes(db: sqlite3.Connection, campaign: str) -> Iterator[tuple[int, Any]]:
    """Yield each log entry's number, with its changes and whether it is undone, newest first."""
    query = "SELECT number, changes, undone FROM log WHERE campaign = ? AND changes IS NOT NULL"
    for number, text, undone in db.execute(f"{query} ORDER BY number DESC", (campaign,)):
        with suppress(*_DAMAGE):
            changes = [
                {"character": c["character"] and str(c["character"])}
                | {side: dict(c[side]) for side in ("before", "after")}
                for c in json.loads(text)
            ]
            yield number, (changes, bool(undone))


def _convert_history(now: Parts, history: History, convert: Callable[[Parts], Parts]) -> None:
    """Convert changes in place, newest first. Each side is converted as a whole, as it stood."""
    for change, undone in history:
        with suppress(*_DAMAGE):
            sides = now | change["before"], now | change["after"]
            now = now if undone else sides[0]
            before, after = documents.differing(convert(sides[0]), convert(sides[1]))
            if before:
                change.update(before=before, after=after)


# The encounter


def _convert_encounter(stored: dict[str, Any], history: History, seen: set[str]) -> dict[str, Any]:
    """Return the encounter's parts, and convert the changes to them. `seen` are not hidden."""
    timers = {f"{each['character']} {fold(each['label'])}": each for each in stored["timers"]}
    now = stored | {"turn": [stored.pop("round"), stored["turn"]], "timers": timers}
    now = _with_acted({"skip_down": False, "initiative_each_round": False} | now, seen)
    is_format_1 = "acted" not in stored
    converted = now | {"timers": _converted_timers(timers)}
    for change, undone in history:
        with suppress(*_DAMAGE):
            # In format 1 a new order also changed who had yet to act.
            known = now | {"acted": []} if is_format_1 else now
            before, after = (_with_acted(known | change[s], seen) for s in ("before", "after"))
            now = now if undone else before
            is_format_1 |= before["turn"][1] != after["turn"][1] and "acted" not in change["after"]
            for side, whole in (change["before"], before), (change["after"], after):
                if before["acted"] != after["acted"] and "acted" not in side:
                    side.update(acted=whole["acted"], last_seen=whole["last_seen"])
        for side in change["before"], change["after"]:
            with suppress(*_DAMAGE):
                side["timers"] = _converted_timers(side["timers"])
    return converted


def _with_acted(parts: Parts, seen: set[str]) -> Parts:
    """Add who has acted this round, and the last turn in sight. Format 1 kept only the turn."""
    round, turn = parts["turn"]
    if turn is None:
        return parts | {"acted": [], "last_seen": None}
    if parts.get("acted", [])[-1:] == [turn]:
        return parts
    ids = [each["id"] for each in parts["order"]]
    place = ids.index(turn)
    round -= seen.isdisjoint(ids[:place])
    shown = next((id for id in reversed(ids[place:] + ids[:place]) if id in seen), None)
    last = {"round": round, "turn": shown if round else None, "rounds": {}, "order": []}
    return parts | {"acted": ids[: place + 1], "last_seen": last}


def _converted_timers(timers: dict[str, Any]) -> dict[str, Any]:
    """Rename `began_on` to `turn`, and add `at`, which was left out for the start of a turn."""
    return {
        key: {"at": "start"} | {"turn" if k == "began_on" else k: v for k, v in timer.items()}
        for key, timer in timers.items()
    }


# The library and the characters


def _convert_library(db: sqlite3.Connection, campaign: sqlite3.Row, history: History) -> Rulebook:
    """Turn the library's TOML text into rows, and return the campaign's whole rulebook."""
    id, game, rules = campaign["id"], campaign["game"], campaign["rulebook"]
    row = db.execute("SELECT text FROM library_texts WHERE campaign = ?", (id,)).fetchone()
    library = Library()
    if row and row[0]:
        text = (rules or library_text.as_shipped(load.built_in(game))) + row[0]
        try:
            library = library.with_changes(library_text.split(load.from_text(text))[1])
        except Refusal:
            # The GM fixes unreadable rules in an editor, which then takes in their entries.
            update(db, "campaigns", {"rulebook": text}, id=id)
            raise
        stored_library.write(db, id, Library(), library)
    book = rulebooks.with_library(game, rules, library)
    for side in (change[side] for change, _ in history for side in ("before", "after")):
        for key in filter(stored_library.is_part, side):
            side[key] = side[key] and explicit_dice(book.spec, key.split(".")[1], side[key])
    return book


def _convert_characters(
    db: sqlite3.Connection,
    campaign: sqlite3.Row,
    book: Rulebook,
    histories: dict[str | None, History],
) -> dict[str, list[PrivateCopy]]:
    """Convert each document and its history. A document held a copy of every entry that it used.

    Return, by character, what it held of the entries that were added after it was last saved.
    """

    def convert_parts(parts: Parts) -> Parts:
        return documents.split(upgraded(documents.join(parts), book), book.rows)

    unfollowed = {}
    query = "SELECT id, CAST(document AS TEXT) FROM characters WHERE campaign = ?"
    for id, text in db.execute(query, (campaign["id"],)).fetchall():
        with suppress(*_DAMAGE):
            character = documents.parse(text, book, json.loads(campaign["options"]))
            parts = documents.split(json.loads(text), book.rows)
            document = json.dumps(documents.to_document(character))
            update(db, "characters", {"document": document}, campaign=campaign["id"], id=id)
            unfollowed[id] = [
                (entry.list, entry.name, copy.written if copy else None)
                for _, _, entry in character.picks
                if (copy := character.kept.get(entry.key)) != entry
            ]
            edits = [each for each in histories.get(id, ()) if "." in "".join(each[0]["before"])]
            _convert_history(parts, edits, convert_parts)
            _convert_draft_edits(db, campaign["id"], id, parts, convert_parts)
    return unfollowed


def _convert_draft_edits(
    db: sqlite3.Connection, campaign: str, id: str, now: Parts, convert: Callable[[Parts], Parts]
) -> None:
    query = "SELECT number, parts FROM draft_edits WHERE campaign = ? AND character = ?"
    edits = {}
    for number, text in db.execute(f"{query} ORDER BY number DESC", (campaign, id)):
        pairs = json.loads(text).items()
        edits[number] = {
            "before": {key: old for key, (old, _) in pairs},
            "after": {key: new for key, (_, new) in pairs},
        }
    _convert_history(now, [(each, False) for each in edits.values()], convert)
    for number, edit in edits.items():
        parts = {key: (old, edit["after"][key]) for key, old in edit["before"].items()}
        update(db, "draft_edits", {"parts": json.dumps(parts)}, number=number)


def _convert_rules_change(
    changes: list[dict[str, Any]], unfollowed: dict[str, list[PrivateCopy]]
) -> dict[str, list[PrivateCopy]]:
    """Return a log entry's `replaced_copies`, and drop the copies that a rename logged."""
    before = {k: v for c in changes if not c["character"] for k, v in c["before"].items()}
    entries = stored_library.changes_in(before)
    if not (entries or "rulebook" in before):
        return {}
    for change in changes:
        for side in change["before"], change["after"]:
            side.pop("sheet.library", None)
    found = {
        id: [each for each in copies if "rulebook" in before or each[:2] in entries]
        for id, copies in unfollowed.items()
    }
    return {id: copies for id, copies in found.items() if copies}


# A published site


def site_campaigns(db: sqlite3.Connection, fingerprint: str) -> list[str]:
    """Sign the updates that the first release of a site made, and return the campaigns it began.

    That release logged its updates as the GM's. It kept a fingerprint of the last rules that it
    published in the browser, outside the store, so this cannot be a part of `convert`.
    """

    def is_edition(rules: str | None) -> bool:
        return hashlib.sha256(ascii((rules,)).encode()).hexdigest() == fingerprint

    signed = "SELECT 1 FROM log WHERE author = ? AND player IS NULL"
    if not fingerprint or db.execute(signed, (SITE_AUTHOR,)).fetchall():
        return []
    began = []
    # It began the oldest campaign of each game.
    query = "SELECT id, rulebook, min(rowid) FROM campaigns GROUP BY game"
    for id, rules, _ in db.execute(query).fetchall():
        is_reached = False
        for number, (changes, undone) in list(_logged_changes(db, id)):
            change = next((each for each in changes if "rulebook" in each["after"]), None)
            if change and not undone:
                is_reached |= is_edition(change["after"]["rulebook"])
                if is_reached:
                    update(db, "log", {"author": SITE_AUTHOR}, number=number)
                else:
                    rules = change["before"].get("rulebook")
        if rules or is_edition(None):
            began.append(id)
    return began
