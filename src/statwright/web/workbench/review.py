"""A preview of what other rules or options would do to a campaign."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from statwright.campaign.rules import house_rules, moving, settings
from statwright.campaign.storage.records import Campaign
from statwright.engine.checks.problems import Problem, problems
from statwright.engine.edit.assignments import assignments
from statwright.engine.explain.difference import differences
from statwright.engine.sheet.sheet import Sheet
from statwright.errors import Refusal
from statwright.prep.examples import run_examples
from statwright.reports.analyses.finding import ResultCell, ResultTable, text
from statwright.rulebook import advice, load
from statwright.rulebook.model import TEMPLATES
from statwright.rulebook.places import place_of
from statwright.rulebook.syntax import house
from statwright.rulebook.syntax.faults import BrokenRulebook, Fault
from statwright.web.wording import in_page
from statwright.web.work.worker import progress
from statwright.words import listed


@dataclass(frozen=True)
class Review:
    """The editor's answer to Check."""

    text: str
    faults: list[Fault] = field(default_factory=list)
    # Why the campaign cannot adopt the text, although it is a valid rulebook.
    objections: list[str] = field(default_factory=list)
    tables: list[ResultTable] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    # For each rulebook that the text is compared with, the ids added, changed and removed.
    differences: dict[str, dict[str, list[str]]] = field(default_factory=dict)
    # The campaign has taken other rules since this text was begun.
    is_outdated: bool = False
    # From `checked`, which Adopt must match.
    checked: str = ""
    # The names of the library's entries that the text has another version of.
    differing: list[str] = field(default_factory=list)
    # Whether the text's versions are to replace them.
    replaces_entries: bool = False
    # From `rules_fingerprint`, by which the editor can tell that the text has been adopted.
    adopted_as: str = ""


def fingerprint(*rulebooks: str | None) -> str:
    return hashlib.sha256(ascii(rulebooks).encode()).hexdigest()


def rules_fingerprint(campaign: Campaign) -> str:
    """Return a fingerprint of the rules with the library."""
    return fingerprint(campaign.rulebook, campaign.library.version)


def checked(campaign: Campaign, written: str, replaces_entries: bool) -> str:
    """Return a fingerprint of a text, and of all that adopting it would replace."""
    replaced = [ascii(house_rules.entries_replaced(campaign, written))] if replaces_entries else []
    return fingerprint(campaign.rulebook, written, *replaced)


def review(
    campaign: Campaign, written: str, begun_from: str, stored: Sequence[str], replaces_entries: bool
) -> Review:
    """Check a rulebook, and try it on the stored characters. `begun_from` is a fingerprint."""
    found = Review(written, replaces_entries=replaces_entries)
    try:
        differing = [name for _, name in house_rules.entries_replaced(campaign, written)]
        found = replace(found, differing=differing)
        changed = house_rules.with_rules(campaign, written, keep_entries=not replaces_entries)
    except BrokenRulebook as error:
        return replace(found, faults=error.faults)
    book = changed.book
    if faults := run_examples(book, "the rulebook", written):
        return replace(found, faults=faults)
    objections, rows = _effects(campaign, changed, stored)
    objections += _misread_templates(campaign, changed)
    effects = ResultTable("What would change", ["Character", "Value", "Now", "Then"], rows)
    against = {"the book": load.extended_game(book)} if book.spec.extends else {}
    if campaign.rulebook is not None:
        against["the rules in play"] = campaign.book
    notes = [*advice.notes(book), *settings.overridden_defaults(book, changed.options).values()]
    new = changed.library.entries.items()
    added = [each.name for key, each in new if key not in campaign.library.entries]
    if added:
        notes.append(f"These entries go to the Library page: {listed(added, 'and')}.")
    if book.name != campaign.book.name and not book.spec.extends and campaign.rulebook:
        notes.append(f"{book.name} takes the place of {campaign.book.name} in this campaign.")
    return replace(
        found,
        objections=objections,
        tables=[effects] if rows else [],
        notes=notes,
        differences={name: house.differences(old.spec, book.spec) for name, old in against.items()},
        is_outdated=begun_from not in ("", fingerprint(campaign.rulebook)),
        checked=checked(campaign, written, replaces_entries),
        adopted_as=rules_fingerprint(changed),
    )


def _effects(
    campaign: Campaign, changed: Campaign, stored: Sequence[str]
) -> tuple[list[str], list[list[ResultCell]]]:
    """Return why any character would not fit, and a row for each number that would change."""
    objections, rows = [], []
    for index, (_, character) in enumerate(moving.readable(campaign, stored)):
        progress(index / len(stored))
        try:
            before, after = Sheet(character), Sheet(moving.moved(character, changed))
        except Refusal as refusal:
            objections.append(str(refusal))
            continue
        changes = [
            (each.label, each.old or "—", each.new or "—") for each in differences(before, after)
        ]
        changes += [
            ("Breaks a rule" if each.level == "error" else "Warning", "—", in_page(each))
            for each in _new_problems(before, after, "error", "warning")
        ]
        rows += [list(map(text, (character.title, *change))) for change in changes]
    return objections, rows


def _misread_templates(campaign: Campaign, changed: Campaign) -> Iterator[str]:
    """Yield why a template would lose a row, or have a row's number put in another column."""
    with suppress(BrokenRulebook):
        gone = campaign.book.lists.keys() - changed.book.lists.keys()
        for entry in changed.book.entries(TEMPLATES):
            # A row with only a name gives no value, so the rulebook's own checks do not see it.
            for id in gone & entry.written.keys():
                label = campaign.book.lists[id].label
                yield f"{label} cannot be removed, because it is used by the template {entry.name}."
        for entry in campaign.book.entries(TEMPLATES):
            for id, _, _ in assignments(entry.written):
                old, new = (place_of(each.book, id) for each in (campaign, changed))
                if old and new and old.row and old.term.key != new.term.key:
                    yield (
                        f"The template {entry.name} gives {old.label}, which would be read as "
                        f"{new.label}. Change the template, or keep {old.term.label} first."
                    )


def made_illegal(
    campaign: Campaign, changed: Campaign, stored: Sequence[str]
) -> list[tuple[str, list[str]]]:
    """Return the name of each stored character that would newly break a rule, and the messages."""
    found = []
    for _, character in moving.readable(campaign, stored):
        before, after = Sheet(character), Sheet(moving.moved(character, changed))
        if broken := _new_problems(before, after, "error"):
            found.append((character.title, [problem.message for problem in broken]))
    return found


def _new_problems(before: Sheet, after: Sheet, *levels: str) -> list[Problem]:
    found = [each for each in problems(after) if each.level in levels]
    known = {(each.id, each.level) for each in problems(before)} if found else set()
    return [each for each in found if (each.id, each.level) not in known]
