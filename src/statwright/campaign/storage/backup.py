"""Backing a campaign up, and restoring it, while play goes on.

A backup is a store that holds one campaign, so the same upgrade keeps it readable.
"""

import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, suppress
from pathlib import Path
from typing import Any

from statwright import limits
from statwright.campaign.history.log import LogRecord
from statwright.campaign.rules.settings import unused_name
from statwright.campaign.storage.records import Campaign, Member, Player, Record, insert
from statwright.campaign.storage.store import Store, new_id, new_token
from statwright.errors import Refusal

# Tells a restored campaign from the one that it was made from.
_RESTORED = " (restored)"
# The tables that grow without bound, and so are restored a batch at a time.
_LARGE: dict[str, type[Record]] = {"characters": Member, "log": LogRecord}
# How long a batch takes to read. Writing it, which others wait for, takes about as long.
_BATCH_SECONDS = 0.05

Columns = dict[str, Any]


def back_up(store: Store, campaign: str, path: Path) -> None:
    """Write one campaign, as it stands at one moment, to a new file."""
    with store.snapshot() as source:
        with closing(Store(path, "the backup")) as backup, backup.transaction() as db:
            _finish_copy(source, db, campaign, campaign)
        source.execute("ATTACH ? AS backup", (str(path),))
        # Flushing so large a file to the disk would hold up the store's own commits.
        source.executescript("PRAGMA backup.journal_mode = OFF; PRAGMA backup.synchronous = OFF;")
        # SQLite copies these by itself, with no Python to compete with other threads.
        for table in _LARGE:
            rows = f"SELECT * FROM main.{table} WHERE campaign = ? ORDER BY rowid"
            source.execute(f"INSERT INTO backup.{table} {rows}", (campaign,))


def restore(
    store: Store,
    path: Path,
    name: str,
    last_transaction: Callable[[], AbstractContextManager[sqlite3.Connection]] | None = None,
) -> list[str]:
    """Add each campaign in the file beside those that are here, and return their ids.

    Nobody can reach what is copied until the last transaction adds the campaigns' own rows.
    """
    with closing(Store(path, name, untrusted=True)) as backup, backup.reading() as source:
        copies = {
            Campaign.read(row).id: new_id() for row in source.execute("SELECT * FROM campaigns")
        }
        if not copies:
            raise Refusal(f"{name} holds no campaign. Choose a file made by Back up.")
        for row in source.execute("SELECT * FROM players"):
            Player.read(row)
        try:
            for id, copy in copies.items():
                for table, record in _LARGE.items():
                    for batch in _checked_batches(_rows(source, table, id, copy), record):
                        with store.transaction() as db:
                            insert(db, table, *batch)
            with (last_transaction or store.transaction)() as db:
                for id, copy in copies.items():
                    _finish_copy(source, db, id, copy)
        except BaseException:
            # If the disk is what failed, the next start does it.
            with suppress(Refusal):
                for copy in copies.values():
                    _discard(store, copy)
            raise
    return list(copies.values())


def discard_unfinished(store: Store) -> None:
    """Delete what a restore had copied when its process was killed. None may be running."""
    copied = " UNION ".join(f"SELECT DISTINCT campaign FROM {table}" for table in _LARGE)
    with store.transaction() as db:
        unfinished = db.execute(f"{copied} EXCEPT SELECT id FROM campaigns").fetchall()
    for (copy,) in unfinished:
        _discard(store, copy)


def _discard(store: Store, copy: str) -> None:
    for table in _LARGE:
        batch = f"SELECT rowid FROM {table} WHERE campaign = ? LIMIT 1000"
        while True:
            with store.transaction() as db:
                if not db.execute(f"DELETE FROM {table} WHERE rowid IN ({batch})", [copy]).rowcount:
                    break
            store.give_way()


def _checked_batches(rows: Iterator[Columns], record: type[Record]) -> Iterator[list[Columns]]:
    while True:
        batch, deadline = [], time.monotonic() + _BATCH_SECONDS
        for columns in rows:
            record.read(columns)
            batch.append(columns)
            if time.monotonic() > deadline:
                break
        if not batch:
            return
        yield batch


def _rows(source: sqlite3.Connection, table: str, id: str, copy: str) -> Iterator[Columns]:
    """Yield a campaign's rows for its copy. Tokens are new, so a leaked backup gives no access."""
    for row in source.execute(f"SELECT * FROM {table} WHERE campaign = ? ORDER BY rowid", (id,)):
        columns = dict(zip(row.keys(), row, strict=True), campaign=copy)
        columns.pop("number", None)
        if columns.get("token"):
            columns["token"] = new_token()
        yield columns


def _finish_copy(source: sqlite3.Connection, db: sqlite3.Connection, id: str, copy: str) -> None:
    """Copy the players, the library and the campaign's own row, which makes the copy visible."""
    row = source.execute("SELECT * FROM campaigns WHERE id = ?", (id,)).fetchone()
    name = row["name"]
    if unused_name(db, name) != name:
        name = unused_name(db, name[: limits.NAME_LENGTH - len(_RESTORED)] + _RESTORED)
    insert(db, "campaigns", dict(row) | {"id": copy, "name": name})
    for table in ("players", "entries"):
        for columns in _rows(source, table, id, copy):
            insert(db, table, columns)
