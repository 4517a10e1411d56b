"""Character sheets for print."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from statwright.engine.character import Character
from statwright.engine.sheet.layout import MARKS, Section, layout, subtitle
from statwright.engine.sheet.sheet import Sheet
from statwright.exports.formats.pdf import Data, gauge_data, printed, value_data
from statwright.exports.rolls.formula import for_people
from statwright.exports.rolls.listing import Listed, list_rolls
from statwright.files.exported import Exported, file_for
from statwright.reports import handout
from statwright.rulebook.model import Rulebook


def sheets(characters: Sequence[Character], paper: str) -> Exported:
    data = (sheet_data(Sheet(character)) for character in characters)
    return printed("sheets.typ", data, paper, file_for(characters, ".pdf"), [])


def sheet_data(sheet: Sheet) -> Data:
    character, sections = sheet.character, layout(sheet)
    marks = "".join(MARKS.get(cell.mark, "") for each in sections for cell in each.all_cells())
    # A row with nothing to roll, such as a torch under "Drink a potion", comes out as 0.
    rolls = [roll for roll in list_rolls(sheet, variants=False).rolls if roll.dice != "0"]
    return {
        "name": character.title,
        "subtitle": subtitle(character),
        "attributes": [_attributes(section) for section in sections if section.attributes],
        "panels": [
            {
                "title": each.title,
                "cells": [value_data(c) | {"gauge": gauge_data(c)} for c in each.cells],
            }
            for each in sections
            if each.cells
        ],
        "tables": [
            {
                "title": table.rows.label,
                "columns": [column.label for column in table.columns],
                "rows": [[name, *map(value_data, cells)] for name, cells in table.lines.items()],
            }
            for section in sections
            for table in section.tables
        ],
        "rolls": list(_rolls(sheet.book, rolls)),
        "asides": list(handout.asides(sheet).items()),
        "notes": character.notes.strip(),
        "legend": handout.legend(marks),
    }


def _attributes(section: Section) -> Data:
    return {
        "title": section.title,
        "columns": [family.label for family in section.columns],
        "lines": [
            {
                "label": line.attribute.label,
                "short": line.attribute.abbreviation,
                "governs": line.attribute.spec.governs,
                "score": value_data(line.score),
                "cells": [value_data(cell) for cell in line.cells],
            }
            for line in section.attributes
        ],
    }


def _rolls(book: Rulebook, rolls: list[Listed]) -> Iterator[Data]:
    """Yield a line for each action, grouping neighbours that have the same outcomes."""
    short = {each.label: each.abbreviation or each.label for each in book.attributes.values()}
    lines = []
    for action, same in groupby(rolls, lambda roll: roll.action):
        group = list(same)
        choices = [short.get(roll.choice, roll.choice) for roll in group]
        dice = [[choice, roll.dice] for choice, roll in zip(choices, group, strict=True)]
        line: Data = {"title": action.label, "dice": dice, "bands": []}
        readings = list(dict.fromkeys(str(roll.outcomes) for roll in group))
        if len(readings) > 1 and all(roll.outcomes.bands for roll in group):
            line["bands"], readings = _bands(choices, group), [group[0].outcomes.remark]
            if len(formulas := {for_people(roll.formula) for roll in group}) == 1:
                line["dice"] = [["", *formulas]]
        lines.append((". ".join(readings), line))
    for reading, run in groupby(lines, lambda line: line[0]):
        yield {"actions": [line for _, line in run], "reading": reading}


def _bands(choices: list[str], rolls: list[Listed]) -> list[list[str]]:
    """Return a table with a column for each choice, and a row for each outcome."""
    fullest = sorted((roll.outcomes.bands for roll in rolls), key=len, reverse=True)
    table = [["", *choices]]
    for outcome in dict.fromkeys(band.outcome for bands in fullest for band in bands):
        spans = (
            ", ".join(b.span(for_people) for b in roll.outcomes.bands if b.outcome == outcome)
            for roll in rolls
        )
        table.append([outcome, *spans])
    return table
