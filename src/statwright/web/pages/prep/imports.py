"""Importing a file: characters on the Prepare page, and entries on the Library page."""

import hashlib
from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Body, Depends, Response

from statwright import limits
from statwright.campaign.characters import importing
from statwright.campaign.history import undo
from statwright.campaign.rules import house_rules, library, moving
from statwright.campaign.rules.library import LibraryEdit
from statwright.campaign.storage.records import Campaign
from statwright.campaign.view import CampaignView
from statwright.errors import Refusal
from statwright.limits import SPREADSHEET_BYTES
from statwright.rulebook.library import library_text
from statwright.rulebook.model import TEMPLATES, Rulebook
from statwright.spreadsheets.columns.meanings import IGNORE
from statwright.spreadsheets.entries import compared
from statwright.spreadsheets.preview import ImportRequest, Preview, overview, preview
from statwright.spreadsheets.writing.sample import sample_csv
from statwright.web import render
from statwright.web.api.bodies import Text
from statwright.web.http.access import Gm, GmTable, Visitor
from statwright.web.http.uploads import Upload, UploadedFile

router = APIRouter(prefix="/c/{campaign}")

_CHANGED = (
    "Nothing was imported: the file or the campaign has changed since the preview. "
    "Choose the file again."
)


@dataclass
class ImportForm:
    """The GM's choices about a file. With no `list_id` it holds characters."""

    list_id: str | None = None
    tab: str = ""
    # What some columns are, as in `0=name,4=ignore`, and the tab of which that was said.
    columns: str = ""
    columns_of: str = ""
    players: bool = False
    scores_include_race: bool = False

    @property
    def chosen(self) -> dict[int, str]:
        said = self.columns if self.tab == self.columns_of else ""
        pairs = (each.partition("=") for each in said.split(","))
        return {int(place[:9]): id for place, _, id in pairs if place.isdecimal()}


Form = Annotated[ImportForm, Depends()]


@dataclass
class _Reading:
    """An uploaded file, read under this campaign's rules."""

    table: CampaignView
    found: Preview
    namesakes: list[importing.Namesake | None]
    # The file, the GM's choices and the characters that it could replace, for the fingerprint.
    basis: bytes

    def fingerprint(self, book: Rulebook) -> str:
        """Return text that differs whenever importing it would do something else."""
        entries = self.found.entries.new | self.found.entries.changed
        rules = (entries, library.version(book, entries)) if self.found.list_id else book.text
        return hashlib.sha256(ascii(rules).encode() + self.basis).hexdigest()


def _read(visitor: Visitor, file: UploadedFile, form: ImportForm) -> _Reading:
    with visitor.table() as table:
        book, options = table.book, table.campaign.options
        id = library.open_list(table, form.list_id) if form.list_id else None
    if id and file.name.lower().endswith(".toml"):
        found = visitor.run(_shared_entries, file, table.campaign, id)
    else:
        said = form.tab or None, form.chosen, form.players, form.scores_include_race
        found = visitor.run(preview, book, ImportRequest(file.data, file.name, id, *said), options)
    with visitor.table() as later:
        here = importing.namesakes(later, found.characters)
    holders = [each and (each.member.id, each.member.player) for each in here]
    basis = options, found.tab, form.chosen, form.players, form.scores_include_race, holders
    return _Reading(table, found, here, ascii(basis).encode() + file.data)


def _shared_entries(file: UploadedFile, campaign: Campaign, list_id: str) -> Preview:
    """Return what the entries of another GM's rulebook would do to the library."""
    book = campaign.book
    try:
        theirs = file.rulebook()
        if theirs.id != book.id:
            raise Refusal(
                f"{file.name} is for {theirs.id}, and the campaign plays {book.id}. "
                "Begin another campaign with it, from the first page."
            )
        if not (entries := {(e.list, e.name): e.written for e in theirs.library.values()}):
            raise Refusal(f"{file.name} has no entries. Rules are taken in on the Workbench.")
        after = house_rules.with_entries(campaign, entries).book
    except Refusal as refusal:
        return Preview(book, list_id, refusal=refusal)
    rules = library_text.without_entries(theirs)
    has_others = rules and rules != library_text.without_entries(book)
    notes = ["Its house rules are left out. The Workbench adopts those."] if has_others else []
    return Preview(after, list_id, entries=compared(book, entries), notes=notes)


@router.get("/import/sample")
def download_sample(visitor: Gm) -> Response:
    with visitor.table() as table:
        book, options = table.book, table.campaign.options
    return render.download(f"{book.id}-sample.csv", sample_csv(book, options))


@router.post("/import/preview", max_body_size=SPREADSHEET_BYTES)
@router.post("/library/{list_id}/import/preview", max_body_size=SPREADSHEET_BYTES)
def preview_import(visitor: Gm, file: Upload, form: Form) -> Response:
    reading = _read(visitor, file, form)
    table, found = reading.table, reading.found
    changed = found.entries.new | found.entries.changed
    with visitor.table() as later:
        stored = moving.stored_documents(later) if changed else {}
    first = found.characters[: limits.PREVIEWED_ROWS]
    return render.page(
        "panels/import.html",
        table,
        found=found,
        form=form,
        makes_characters=found.list_id in (None, TEMPLATES),
        choices={IGNORE: "Ignore it"} | found.choices,
        labels={id: library.label_of(table.book, id) for id in (*table.book.lists, TEMPLATES)},
        overview=overview(first) if first else {},
        namesakes=reading.namesakes,
        entries=found.changed_entries(table.book),
        reached=[each.title for each in library.holders(table.campaign, stored, changed).values()],
        shown=reading.fingerprint(table.book),
        most_rows=limits.PREVIEWED_ROWS,
        most_columns=limits.PREVIEWED_COLUMNS,
    )


@router.post("/import", max_body_size=SPREADSHEET_BYTES)
@router.post("/library/{list_id}/import", max_body_size=SPREADSHEET_BYTES)
def import_file(
    visitor: Gm,
    file: Upload,
    form: Form,
    namesakes: importing.ImportChoice | None = None,
    shown: str = "",
) -> Response:
    """Import the file. `namesakes` says what to do with names that the campaign has already."""
    reading = _read(visitor, file, form)
    table, found = reading.table, reading.found
    found.check()
    previewed = reading.fingerprint(table.book)
    if shown not in ("", previewed):
        raise Refusal(_CHANGED)
    if found.list_id is None:
        ready = importing.Import(table, found.characters, reading.namesakes, namesakes or "add")
        with visitor.table() as table:
            added, replaced = ready.write(table)
        entry = table.news.entries[-1].id if added or replaced else None
        return render.page(
            "panels/added.html", table, members=added, replaced=len(replaced), undoes=entry
        )
    changed = {} if namesakes == "skip" else found.entries.changed

    def plan(book: Rulebook) -> LibraryEdit:
        if previewed != reading.fingerprint(book):
            raise Refusal(_CHANGED)
        return LibraryEdit(found.entries.new | changed)

    library.change_in_steps(visitor.table, plan)
    counts = {"added": len(found.entries.new), "changed": len(changed)}
    return render.page("panels/imported_entries.html", table, **counts)


@router.post("/import/undo")
def undo_import(table: GmTable, entry: Annotated[Text, Body(embed=True)]) -> Response:
    undo.undo(table, entry)
    return render.page("panels/added.html", table, members=[], replaced=0, is_undone=True)
