"""Characters as printouts, spreadsheets, or other tools' files."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from statwright import limits
from statwright.engine.character import Character
from statwright.engine.sheet.sheet import Sheet
from statwright.errors import PastLimit, Refusal
from statwright.files.exported import Exported
from statwright.words import fold, quote, suggest

PAPERS = ("a4", "letter")
PRINTED = ("pdf", "cards")
# These are for reading, so a player may be shown one.
_HANDOUTS = (*PRINTED, "markdown", "obsidian")


@dataclass(frozen=True)
class Format:
    label: str
    suffix: str
    # `one` file for everyone, a file for `each`, or a file for each that can be `joined`.
    files: Literal["one", "each", "joined"]
    most: int = limits.EXPORTED_CHARACTERS


FORMATS = {
    "pdf": Format("Character sheets (PDF)", ".pdf", "one", limits.PRINTED_SHEETS),
    "cards": Format("Cards (PDF)", ".pdf", "one"),
    "csv": Format("Spreadsheet (CSV)", ".csv", "one", limits.SPREADSHEET_CHARACTERS),
    "xlsx": Format("Spreadsheet (Excel)", ".xlsx", "one", limits.SPREADSHEET_CHARACTERS),
    "markdown": Format("Markdown", ".md", "joined"),
    "foundry": Format("Foundry VTT actors", ".json", "each"),
    "roll20": Format("Roll20 macros", ".txt", "joined"),
    "obsidian": Format("Obsidian statblocks", ".md", "each"),
}


def find_format(name: str) -> str:
    if fold(name) not in FORMATS:
        raise Refusal(f"There is no format {quote(name)}. {suggest(name, FORMATS)}")
    return fold(name)


def check_count(count: int, format: str) -> None:
    """Refuse too many characters, or none. Call it before reading any of them."""
    if not count:
        raise Refusal("There is nobody to export. Give at least one character.")
    if count > (limit := FORMATS[find_format(format)].most):
        raise PastLimit(
            f"{count:,} characters is past the limit of {limit:,} for {format}. "
            "Export fewer at a time."
        )


def _without_npc_notes(characters: Sequence[Character]) -> list[Character]:
    return [replace(each, notes="") if each.npc else each for each in characters]


def printout(
    characters: Sequence[Character], format: str, *, npc_notes: bool = False
) -> list[dict[str, Any]]:
    """Return the data of each sheet or card, for a web page to print when no PDF can be made."""
    from statwright.exports.formats.cards import card_data
    from statwright.exports.formats.sheets import sheet_data

    sheets = map(Sheet, characters if npc_notes else _without_npc_notes(characters))
    return [card_data(each, []) if format == "cards" else sheet_data(each) for each in sheets]


def export(
    characters: Sequence[Character], format: str, *, paper: str = "a4", npc_notes: bool = False
) -> Exported:
    """Return the files of a format. A handout has an NPC's notes only with `npc_notes`."""
    from statwright.exports.formats import cards, foundry, markdown, obsidian, roll20, sheets
    from statwright.spreadsheets.writing import character_table

    format = find_format(format)
    if fold(paper) not in PAPERS:
        raise Refusal(f"There is no paper {quote(paper)}. Use a4 or letter.")
    check_count(len(characters), format)
    left_out = []
    if format in _HANDOUTS and not npc_notes and any(c.npc and c.notes for c in characters):
        characters, left_out = _without_npc_notes(characters), ["NPCs' notes were left out."]
    if format in PRINTED:
        done = (sheets.sheets if format == "pdf" else cards.cards)(characters, fold(paper))
    elif format in ("csv", "xlsx"):
        done = character_table.as_spreadsheet(characters, format)
    else:
        done = {
            "markdown": markdown.pages,
            "foundry": foundry.actors,
            "roll20": roll20.macros,
            "obsidian": obsidian.statblocks,
        }[format](characters)
    return Exported(done.files, list(dict.fromkeys([*done.notes, *left_out])))
