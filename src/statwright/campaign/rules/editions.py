"""Keeping campaigns up to date with a game that a static site publishes.

An update is a three-way merge of the new edition, the campaign, and the edition that it last took.
That one is not stored: it is the campaign with the visitor's own changes, from its log, taken back.
"""

import sqlite3
from collections.abc import Collection
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple, Self

from statwright.campaign.history.new_entry import NewEntry
from statwright.campaign.rules import house_rules, library, moving, settings
from statwright.campaign.storage import stored_library, upgrade
from statwright.campaign.storage.records import SITE_AUTHOR, Campaign
from statwright.campaign.storage.store import Store, StoreFailure
from statwright.campaign.storage.stored_library import Library
from statwright.campaign.view import CampaignView
from statwright.errors import Refusal
from statwright.rulebook import load
from statwright.rulebook.library import library_text
from statwright.rulebook.library.entries import Written
from statwright.rulebook.model import TEMPLATES, Rulebook
from statwright.rulebook.syntax.toml_positions import statements
from statwright.words import listed, quote

_FILE = "the site's rulebook"
# How many of the visitor's own entries a message names.
_NAMED = 5


class Edition(NamedTuple):
    """Rules without their library, and each entry's name and keys by its list and folded name."""

    rules: str | None
    entries: dict[tuple[str, str], tuple[str, Written]]

    @classmethod
    def of(cls, rules: str | None, library: Library) -> Self:
        return cls(rules, {key: (e.name, e.written) for key, e in library.entries.items()})

    @classmethod
    def from_book(cls, book: Rulebook) -> Self:
        rules, entries = library_text.split(book)
        return cls.of(rules, Library().with_changes(entries))


class UpdateReport(NamedTuple):
    """The notice of a campaign's update. The message is empty if the update was taken whole."""

    campaign: str
    message: str = ""
    is_blocked: bool = False


class _SiteTable(CampaignView):
    @property
    def author(self) -> str:
        return SITE_AUTHOR


def without_templates(book: Rulebook) -> str | None:
    """Return the rulebook's text without its NPC templates, or any comment among its entries."""
    if not (book.text and book.spec.library.get(TEMPLATES)):
        return book.text
    rules = library_text.without_section(_without_last_comment(book.text), "library")
    if book.spec.extended:
        held = {"text": _without_last_comment(book.spec.extended.text)}
        rules = library_text.without_section(rules, "extended")
        rules += library_text.section(("extended",), held)
    entries = library_text.split(book)[1].items()
    return rules + library_text.sections({key: e for key, e in entries if key[0] != TEMPLATES})


def _without_last_comment(text: str) -> str:
    """Cut what follows the last statement, which may be a note on a template that stood there."""
    return text[: statements(text)[-1].end]


class PublishedGame:
    """One edition of a game, and a visitor's store.

    `text` is empty for a built-in game. `old_fingerprint` is for `upgrade.site_campaigns`.
    """

    def __init__(self, store: Store, id: str, text: str, old_fingerprint: str = "") -> None:
        self._store, self._id, self._text = store, id, text
        self._old_fingerprint = old_fingerprint

    @cached_property
    def _book(self) -> Rulebook:
        return load.from_text(self._text, _FILE) if self._text else load.built_in(self._id)

    def open(self, settled: Collection[str] = ()) -> tuple[str, list[UpdateReport]]:
        """Update each campaign not `settled`, and return one to open, with reports.

        It begins a campaign if none follows this game.
        """
        with self._store.transaction() as db:
            everyone = settings.campaigns(db)
            active = [each.id for each in everyone if not each.archived]
            tables: dict[str, _SiteTable] = {}
            for each in everyone:
                # A damaged campaign must not keep the others from opening.
                with suppress(Refusal):
                    tables[each.id] = _SiteTable(db, each.id, None)
            due = [id for id in active if id not in settled]
            if due:
                self._enrol(db, tables.values())
            following = [id for id in active if id in tables and self._follows(tables[id])]
            if not following:
                following = [settings.begin(db, self._book)]
                _sign(_SiteTable(db, following[0], None))
                due += following
        reports = [self.update(id) if id in following else UpdateReport(id) for id in due]
        return following[0], reports

    def _follows(self, table: CampaignView) -> bool:
        return _is_signed(table) and self._is_same_game(table.campaign)

    def _enrol(self, db: sqlite3.Connection, tables: Collection[_SiteTable]) -> None:
        """Mark the campaigns that came from this site as following it, and no others."""
        began = upgrade.site_campaigns(db, self._old_fingerprint)
        taken = {}
        for table in tables:
            with suppress(Refusal):
                if self._is_same_game(table.campaign):
                    taken[table] = _last_taken(table)
                    if table.campaign.id in began:
                        _sign(table)
        known = [Edition.from_book(self._book), *(taken[t] for t in taken if _is_signed(t))]
        for table, edition in taken.items():
            if edition in known:
                _sign(table)

    def _is_same_game(self, campaign: Campaign) -> bool:
        """Return whether a campaign plays this game, whose id may have changed with its name."""
        if campaign.game == self._id:
            return True
        if load.find_built_in(campaign.game) or load.find_built_in(self._id):
            return False
        try:
            old, new = campaign.book, self._book
        except Refusal:
            return False
        if old.name != new.name and _states_id(old) and _states_id(new):
            return False
        ids = {term.id for term in old.terms}
        return 2 * len(ids & {term.id for term in new.terms}) > len(ids)

    def update(self, campaign: str, *, overwrite: bool = False) -> UpdateReport:
        """Apply the edition whole or not at all. The visitor's changes stay, unless `overwrite`."""
        with self._store.reading() as db:
            table = _SiteTable(db, campaign, None)
            name = quote(table.campaign.name)
            try:
                with self._store.transaction():
                    kept = self._merge(table, overwrite)
            except StoreFailure:
                raise
            except Refusal as refusal:
                message = (
                    f"The game's new edition does not fit {name}, which stays as it was. {refusal} "
                    "The site tries again each time it opens, and with each later edition."
                )
                return UpdateReport(campaign, message, is_blocked=True)
        if not kept:
            return UpdateReport(campaign)
        more = [f"{len(kept) - _NAMED:,} more"] if kept[_NAMED:] else []
        what = listed([*kept[:_NAMED], *more], "and")
        said = f"The game has a new edition. {quote(table.campaign.name)} keeps its own version of"
        return UpdateReport(campaign, f"{said} {what}.")

    def _merge(self, table: CampaignView, overwrite: bool) -> list[str]:
        """Apply what the edition changed, and return the names of what the visitor changed too."""
        campaign, book = table.campaign, self._book
        if campaign.game != book.id:
            # Characters record their game's id, so the campaign keeps the one that it began with.
            book = load.from_text(load.with_id(self._text, _FILE, campaign.game), _FILE)
        old, new = _last_taken(table), Edition.from_book(book)
        own = Edition.of(campaign.rulebook, campaign.library)
        rules = own.rules if new.rules == old.rules else new.rules
        keeps_rules = own.rules not in (old.rules, rules) and not overwrite
        kept = ["the rules"] if keeps_rules else []
        changes: dict[tuple[str, str], Written | None] = {}
        for key in new.entries | old.entries:
            was, now, mine = (each.entries.get(key) for each in (old, new, own))
            if now in (was, mine):
                continue
            name = next(each[0] for each in (now, mine) if each)
            is_needed = not now and _is_in_own_template(campaign, key, old, own)
            if (mine != was or is_needed) and not overwrite:
                kept.append(quote(name))
            else:
                changes[key[0], name] = now[1] if now else None
        # The new entries were written for the new rules, so they wait for them.
        if not keeps_rules and (changes or rules != own.rules):
            entries = campaign.library.with_changes(changes)
            changed = house_rules.with_rules(
                campaign.model_copy(update={"library": entries}), rules
            )
            moving.adopt(table, changed)
            # A campaign that is called after its game follows it, if the new name is free.
            with suppress(Refusal):
                if campaign.name == campaign.book.name:
                    settings.rename(table, changed.book.name)
        return kept


def _last_taken(table: CampaignView) -> Edition:
    """Return the rules and entries as the site last gave them to this campaign."""
    campaign = table.campaign
    before_own: dict[str, Any] = {"rulebook": campaign.rulebook}
    given: dict[str, Any] = {}
    for entry in table.log.changes_to(["rulebook", "library"]):
        for change in (each for each in entry.changes or [] if each.is_to_rules):
            if entry.author == SITE_AUTHOR and not entry.player:
                given = change.after | given
            else:
                before_own |= change.before
    parts = before_own | given
    return Edition.of(
        parts["rulebook"], campaign.library.with_changes(stored_library.changes_in(parts))
    )


def _is_signed(table: CampaignView) -> bool:
    query = "SELECT 1 FROM log WHERE campaign = ? AND author = ? AND player IS NULL LIMIT 1"
    return bool(table.db.execute(query, (table.campaign.id, SITE_AUTHOR)).fetchall())


def _sign(table: _SiteTable) -> None:
    if not _is_signed(table):
        table.write(NewEntry("The campaign follows this site's editions of the game", gm_only=True))


def _states_id(book: Rulebook) -> bool:
    return _states_id(load.extended_game(book)) if book.spec.extended else bool(book.spec.id)


def _is_in_own_template(
    campaign: Campaign, key: tuple[str, str], old: Edition, own: Edition
) -> bool:
    """Return whether a template of the visitor's uses the entry."""
    users = library.templates_using(campaign.book, *key)
    return any(own.entries.get(each.key) != old.entries.get(each.key) for each in users)
