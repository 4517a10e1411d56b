"""A sheet in plain Markdown, for a wiki or a chat."""

import re
from collections.abc import Iterable, Iterator, Sequence

from statwright.engine.character import Character
from statwright.engine.sheet.layout import Section, layout, subtitle
from statwright.engine.sheet.sheet import Sheet
from statwright.files.exported import Exported, by_file_name
from statwright.reports.handout import asides, in_full, legend
from statwright.words import one_line

_LOST = "Markdown holds the sheet as it reads today, without its rules. It cannot be imported."
# Anywhere: CommonMark's own marks, and those of tables, maths, highlights and comments.
# At the start of a line: what would begin a list, or underline a heading.
_MARKUP = re.compile(r"[\\`*_\[\]<>|#&~$]|==|%%|^[-+=](?!\d)")


def escaped(text: str) -> str:
    """Return the text as one line, with Markdown's special characters escaped."""
    line = one_line(text)
    line = _MARKUP.sub(lambda found: "".join(f"\\{mark}" for mark in found[0]), line)
    return re.sub(r"^(\d+)([.)](?: |$))", r"\1\\\2", line)


def paragraphs(text: str) -> str:
    """Escape the text, keeping its paragraphs and line breaks."""
    blocks = re.split(r"\n\s*\n", text.strip())
    return "\n\n".join("  \n".join(map(escaped, block.splitlines())) for block in blocks)


def pages(characters: Sequence[Character]) -> Exported:
    named = by_file_name(characters, ".md")
    return Exported({name: _page(Sheet(each)).encode() for name, each in named.items()}, [_LOST])


def _page(sheet: Sheet) -> str:
    character = sheet.character
    blocks = [f"# {escaped(character.title)}", escaped(subtitle(character))]
    for section in layout(sheet):
        if found := list(_section(section)):
            blocks += [f"## {escaped(section.title)}", *found]
    key = legend("".join(blocks[1:]))
    for title, lines in asides(sheet).items():
        blocks += [f"## {title}", "\n".join(f"- {escaped(line)}" for line in lines)]
    if character.notes.strip():
        blocks += ["## Notes", paragraphs(character.notes)]
    return "\n\n".join([*blocks, key] if key else blocks) + "\n"


def _section(section: Section) -> Iterator[str]:
    if section.attributes:
        yield _table(
            ["Attribute", "Score", *(family.label for family in section.columns)],
            (
                [line.attribute.title, in_full(line.score, top=False), *map(in_full, line.cells)]
                for line in section.attributes
            ),
        )
    if section.cells:
        yield "\n".join(f"- **{escaped(c.label)}:** {escaped(in_full(c))}" for c in section.cells)
    for table in section.tables:
        if table.lines:
            yield _table(
                [table.rows.label, *(column.label for column in table.columns)],
                ([name, *map(in_full, cells)] for name, cells in table.lines.items()),
            )


def _table(header: list[str], rows: Iterable[list[str]]) -> str:
    lines = [list(map(escaped, row)) for row in (header, *rows)]
    lines.insert(1, ["---"] * len(header))
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
