"""Notes for Obsidian's Fantasy Statblocks plugin, and a layout for each game."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from statwright.engine.character import Character
from statwright.engine.sheet.layout import Cell, Section, cell, layout, subtitle
from statwright.engine.sheet.sheet import Sheet
from statwright.exports.formats.markdown import escaped, paragraphs
from statwright.exports.rolls.listing import list_rolls
from statwright.files.exported import Exported, by_file_name, distinct, file_names
from statwright.reports.handout import asides, in_full, is_blank, legend
from statwright.rulebook.model import Rulebook
from statwright.rulebook.places import Slot

_LOST = "A statblock holds the sheet as it reads today, without its rules. It cannot be imported."
# The plugin rewrites links before it parses, a fence would end the block, and YAML takes the
# last three for line breaks or a byte-order mark.
_UNSAFE = re.compile("[\\[\\]`<\u2028\u2029\ufeff]")
# Makes a simple roll such as d20+4 tappable. Any other stays text, so it is never rolled in part.
_DICE_PARSING = {
    "id": "statwright-dice",
    "desc": "d20+4",
    "regex": r"(^|[a-z] )((\d*)(d\d+(?:[+−]\d+)?))(?=[.,]|$)",
    "parser": (
        "const [, before, shown, count, rest] = matches;\n"
        'return [before, { text: (count || "1") + rest.replace("−", "-"), original: shown }]'
    ),
}

Trait = tuple[str, str]


def statblocks(characters: Sequence[Character]) -> Exported:
    books = list(dict.fromkeys(each.book for each in characters))
    titles = dict(zip(books, distinct((f"{b.name} (Statwright)" for b in books), " "), strict=True))
    files, notes = {}, [_LOST]
    for name, character in by_file_name(characters, ".md").items():
        files[name] = _note(Sheet(character), titles[character.book], notes).encode()
    names = file_names((f"{book.id} layout" for book in books), ".json")
    for name, book in zip(names, books, strict=True):
        text = json.dumps(_layout(book, titles[book]), ensure_ascii=False, indent=2)
        files[name] = (text + "\n").encode()
        notes.append(
            f"Import {name} once, under Layouts in the settings of Fantasy Statblocks. "
            "Then turn the plugin off and on again."
        )
    return Exported(files, notes)


def _layout(book: Rulebook, title: str) -> dict[str, Any]:
    def block(type: str, property: str, **more: Any) -> dict[str, Any]:
        return {"type": type, "id": property, "properties": [property], "conditioned": True, **more}

    headers = [each.abbreviation or each.label for each in book.attributes.values()]
    health = book.role(book.roles.health)
    return {
        "name": title,
        "blocks": [
            block("heading", "name", size=1),
            block("subheading", "type", hasRule=True),
            *([block("property", "hp", display=health.label, hasRule=True)] if health else []),
            block("table", "stats", headers=headers, calculate=False, hasRule=True),
            block("traits", "traits"),
            block("traits", "actions", heading="Rolls", dice=True),
        ],
        "diceParsing": [_DICE_PARSING],
    }


def _scalar(value: object) -> str:
    """Write a YAML value. Text is always quoted, or 08 would be a number and `no` false."""
    if isinstance(value, int):
        return str(value)
    quoted = json.dumps(str(value), ensure_ascii=False)
    return _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", quoted)


def _number(shown: Cell) -> str:
    return _scalar(shown.value if isinstance(shown.value, int) else shown.text)


def _note(sheet: Sheet, title: str, notes: list[str]) -> str:
    book, character, found = sheet.book, sheet.character, list_rolls(sheet, variants=False)
    notes += found.notes
    lines = [
        f"layout: {_scalar(title)}",
        f"name: {_scalar(character.title)}",
        f"type: {_scalar(subtitle(character))}",
    ]
    if health := book.role(book.roles.health):
        lines.append(f"hp: {_number(cell(sheet, Slot(health)))}")
    lines.append("stats:")
    lines += [f"  - {_number(cell(sheet, Slot(each.term)))}" for each in book.attributes.values()]
    traits = [trait for section in layout(sheet) for trait in _traits(section)]
    key = legend("".join(text for _, text in traits))
    traits += [(heading, "; ".join(texts)) for heading, texts in asides(sheet).items()]
    lines += _list("traits", [*traits, *([("Key", key)] if key else [])])
    rolls = [(each.title, f"{each.dice}. {each.outcomes}".strip()) for each in found.rolls]
    lines += _list("actions", rolls)
    body = f"\n{paragraphs(character.notes)}\n" if character.notes.strip() else ""
    return "---\nstatblock: inline\n---\n\n```statblock\n" + "\n".join(lines) + "\n```\n" + body


def _traits(section: Section) -> Iterator[Trait]:
    for place, family in enumerate(section.columns):
        scores = (
            f"{line.attribute.abbreviation or line.attribute.label} {in_full(line.cells[place])}"
            for line in section.attributes
        )
        yield f"{family.label} ({section.title.lower()})", ", ".join(scores)
    if cells := [f"{c.label}: {in_full(c)}" for c in section.cells if not is_blank(c)]:
        yield section.title, "; ".join(cells)
    for table in section.tables:
        for name, row in table.lines.items():
            summary = ", ".join(f"{c.label} {in_full(c)}" for c in row if not is_blank(c))
            yield name, f"{table.rows.label}: {summary}" if summary else table.rows.label


def _list(key: str, traits: list[Trait]) -> Iterator[str]:
    yield f"{key}:" if traits else f"{key}: []"
    # The plugin shows traits of one name or one text as one, so each differs by zero-width spaces.
    names, texts = Counter[str](), Counter[str]()
    for name, text in ((escaped(name), escaped(text)) for name, text in traits):
        yield f"  - name: {_scalar(name + chr(0x200B) * names[name])}"
        yield f"    desc: {_scalar(text + chr(0x200B) * texts[text])}"
        names[name] += 1
        texts[text] += 1
