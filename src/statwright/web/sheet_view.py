"""A sheet as one user sees it. Templates ask this which boxes and buttons to offer."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self
from urllib.parse import quote, urlencode

from statwright.arithmetic import Number
from statwright.campaign.characters import permissions
from statwright.campaign.characters.creation_policy import changed_by
from statwright.campaign.storage.records import Member
from statwright.campaign.view import CampaignView
from statwright.engine.checks import offers, scores
from statwright.engine.sheet import layout
from statwright.engine.sheet.layout import Cell, RowsTable, Section
from statwright.engine.sheet.sheet import Sheet
from statwright.rulebook.dependencies import terms_read
from statwright.rulebook.model import Action, FieldTerm, LibraryEntry, Rows, Term
from statwright.rulebook.places import Slot
from statwright.web import play_view
from statwright.web.forms.fields import Field, stored_field


@dataclass(frozen=True)
class SheetView:
    table: CampaignView
    member: Member
    sheet: Sheet

    @classmethod
    def of(cls, table: CampaignView, id: str) -> Self:
        return cls(table, table.member(id), Sheet(table.read(id)))

    @property
    def is_own(self) -> bool:
        """Whether the user is the character's player or the GM."""
        return self.table.may_change(self.member)

    @property
    def editable(self) -> bool:
        return self.is_own and not self.member.archived

    def can_edit(self, part: Term | Rows) -> bool:
        """Return whether the user may edit this field, or add to this list."""
        if not isinstance(part, FieldTerm | Rows):
            return False
        character = self.sheet.character
        is_locked = character.is_locked(part.names if isinstance(part, Rows) else part)
        for_gm = permissions.is_for_gm(character, part)
        return self.editable and not is_locked and (self.table.is_gm or not for_gm)

    def field(self, term: Term, value: Any) -> Field:
        return stored_field(term, value, self.sheet)

    @cached_property
    def sections(self) -> list[Section]:
        return layout.layout(self.sheet, with_unused=True)

    def points_for(self, rows: Rows) -> Number | None:
        """Return the points that a draft has left, if this list costs points."""
        is_priced = rows.id in scores.priced_fields(self.sheet.book)
        is_spending = self.sheet.character.is_being_made and is_priced
        return scores.points_left(self.sheet) if is_spending else None

    def has_entries(self, list_id: str) -> bool:
        return offers.has_entries(self.sheet.character, list_id)

    def is_picked(self, term: Term) -> bool:
        """Return whether a field is picked from the library, and not typed."""
        rows = self.sheet.book.lists.get(term.id)
        return bool(rows and (rows.closed or self.has_entries(term.id)))

    def entry(self, list_id: str, name: str | None) -> LibraryEntry | None:
        """Return the entry that a name on the sheet follows."""
        return self.sheet.character.entry(list_id, name or "")

    def columns(self, entry: LibraryEntry) -> list[str]:
        return offers.columns_in_words(self.sheet.book, entry)

    def grants(self, entry: LibraryEntry) -> list[str]:
        return offers.grants_in_words(self.sheet, entry)

    def shown_in(self, held: RowsTable, name: str) -> list[Cell]:
        """Return a row's cells, except those that a formula hides in this row."""
        return [c for c in held.lines[name] if not layout.is_hidden(c.term, self.sheet, name)]

    def condition_cells(self, name: str) -> list[Cell]:
        return layout.condition_cells(self.sheet, name)

    def unused(self, cells: list[Cell]) -> list[Cell]:
        """Return the cells that say nothing about their row."""
        return [c for c in cells if layout.is_unused(self.sheet, c.term, c.slot.row or "")]

    def leading(self, held: RowsTable, *, is_folded: bool) -> list[Term]:
        """Return the columns beside a row's name: its results, or in a folded list the first."""
        used = [
            term
            for term in held.columns
            if not all(layout.is_unused(self.sheet, term, name) for name in held.lines)
        ]
        results = [term for term in used if not isinstance(term, FieldTerm)]
        first = [term for term in used if term is not self.switch(held)][:is_folded]
        # A box for dice is too wide to stand there.
        return results or [term for term in first if term.type.kind != "dice"]

    def switch(self, held: RowsTable) -> Term | None:
        """Return the tick box column that turns a row's grants on and off."""
        when = held.rows.grants_when
        read = terms_read([when.code]) if when else set()
        flags = (each for each in held.columns if each.type.kind == "flag" and each in read)
        return next((each for each in flags if isinstance(each, FieldTerm)), None)

    @property
    def spares(self) -> list[Rows]:
        """The optional lists that are off the sheet, and that the user could add to."""
        return [
            rows
            for rows in self.sheet.book.lists.values()
            if layout.is_spare(rows, self.sheet.character) and not rows.closed
            if self.can_edit(rows)
            if not layout.is_hidden(rows.names, self.sheet)
        ]

    @property
    def spare_fields(self) -> list[Cell]:
        """The fields that the user could start, such as money, which hide while they are unused."""
        return [
            layout.cell(self.sheet, Slot(term))
            for term in self.sheet.book.terms
            if term.hidden_when and not (term.rows or term.names_of) and self.can_edit(term)
            if term in terms_read([term.hidden_when]) and layout.is_hidden(term, self.sheet)
        ]

    @cached_property
    def setup(self) -> set[Term]:
        """The fields that are set once, and so are folded away from whoever can edit them."""
        fields = () if self.member.draft else play_view.setup_fields(self.sheet.book)
        return {term for term in fields if self.can_edit(term)}

    def is_trained(self, rows: Rows, name: str) -> bool:
        return play_view.is_trained(self.sheet.character, rows, name)

    def in_use(self, held: RowsTable) -> list[str]:
        """Return the rows that can be rolled, except the standard ones that are untrained."""
        rows = held.rows
        names = held.lines if self._roller(rows) else ()
        return [name for name in names if name not in rows.standard or self.is_trained(rows, name)]

    def figures(self, held: RowsTable, name: str) -> str:
        found = self._roller(held.rows)
        cells = self.shown_in(held, name)
        return play_view.figures(self.sheet.book, found[0], cells) if found else ""

    def uses(self, cell: Cell, others: list[Cell]) -> play_view.Uses | None:
        return play_view.uses(self.sheet.book, cell, others)

    def bonus_target(self, id: str) -> str:
        """Return the label of what a bonus changes, or its id if the sheet no longer has that."""
        slot = self.sheet.bonus_slot(id)
        return slot.label if slot else id

    @cached_property
    def actions(self) -> list[Action]:
        """The actions to offer as buttons, except those shown beside each attribute."""
        if not self.editable:
            return []
        beside = [self._changer(term) for term in self.table.book.terms if term.family]
        offered = play_view.offered_actions(self.table, self.member)
        return [each for each in offered if not (self.member.draft and each in beside)]

    def _changer(self, term: Term) -> Action | None:
        """Return the action that changes a locked field."""
        if not isinstance(term, FieldTerm) or not term.stored.locked:
            return None
        actions = self.table.book.actions.values()
        return next((each for each in actions if term in changed_by(each)), None)

    # Each of these returns the URL of an action's form, relative to the sheet's, or None.

    def change_form(self, term: Term, attribute: str) -> str | None:
        """Return the form that fills an attribute's locked field."""
        return _attribute_form(self._changer(term), attribute)

    def check_form(self, attribute: str) -> str | None:
        """Return the form that rolls an attribute."""
        book = self.table.book
        check = book.actions.get(book.roles.check or "") if self.editable else None
        return _attribute_form(check, attribute)

    def row_form(self, rows: Rows, name: str) -> str | None:
        """Return the form of the first action that rolls for a row, such as a skill."""
        found = self._roller(rows)
        return _form(found[0], {found[1]: name}) if found else None

    def _roller(self, rows: Rows) -> tuple[Action, str] | None:
        """Return the action that rolls for a list's rows, and the input that takes the row."""
        found = [
            (action, id)
            for action in self.actions
            for id, term in action.inputs.items()
            if action.outcomes or (action.has_odds and action.id == self.sheet.book.roles.attack)
            if term.typed.from_ == [rows.id]
        ]
        return min(found, key=lambda each: each[0].inputs[each[1]].typed.optional, default=None)


def _attribute_form(action: Action | None, attribute: str) -> str | None:
    if action is None:
        return None
    ids = [id for id, term in action.inputs.items() if term.type.kind == "attribute"]
    return _form(action, dict.fromkeys(ids[:1], attribute))


def _form(action: Action, inputs: dict[str, str]) -> str:
    return f"actions/{quote(action.id)}?{urlencode(inputs)}"
