"""A sheet and its explanations, drawn for a terminal."""

import math
from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import chain, zip_longest

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.rule import Rule
from rich.table import Table
from rich.text import Text
from rich.tree import Tree

from statwright.arithmetic import roughly, show
from statwright.cli.common import console
from statwright.cli.wording import in_terminal
from statwright.engine.checks.problems import Problem, problems
from statwright.engine.edit.typed_over import value_underneath
from statwright.engine.explain.difference import Difference, bonus_text, differences
from statwright.engine.explain.explanation import Explanation, ExplanationLine
from statwright.engine.explain.working import in_words
from statwright.engine.sheet.layout import (
    LEGENDS,
    MARKS,
    Cell,
    RowsTable,
    Section,
    layout,
    subtitle,
)
from statwright.engine.sheet.sheet import Sheet
from statwright.reports.handout import option_lines
from statwright.rulebook.model import Basis, FieldTerm, ValueTerm
from statwright.words import fold_id

_BASIS_STYLES = {"book": "dim", "published": "blue", "ruling": "yellow", "house": "magenta"}
_LEVEL_STYLES = {"error": "bold red", "warning": "yellow", "note": "blue"}
# Widths, in characters.
_GAUGE, _NAME, _LABEL, _VALUE = 5, 23, 27, 14
_GOVERNS, _NARROW = 22, 60


def plain_table(*headers: str, show_header: bool = True) -> Table:
    table = Table(box=None, show_header=show_header, header_style="dim", pad_edge=False)
    for header in headers:
        table.add_column(Text(header), overflow="fold")
    return table


def heading(title: str) -> Rule:
    return Rule(Text(title, "bold cyan"), align="left", style="dim")


def basis_tag(basis: Basis) -> Text:
    return Text(f"[{basis.kind}]", _BASIS_STYLES[basis.kind])


def footnotes(used: Iterable[tuple[str, Basis]]) -> Iterator[Text]:
    for label, basis in used:
        why = basis.reason or basis.source
        yield Text.assemble(basis_tag(basis), (f" {label}{': ' if why else ''}{why}", "dim"))


def sheet_view(sheet: Sheet, remarks: Iterable[Problem] = ()) -> RenderableType:
    sections, width = layout(sheet), console().width - 1
    parts: list[RenderableType] = [_title(sheet)]
    for section in sections:
        drawn = Group(*_section(section, width))
        parts += [heading(section.title), Padding(drawn, (0, 0, 0, 1))]
    for name, lines in _extras(sheet).items():
        parts += [heading(name), Padding(Text("\n".join(lines)), (0, 0, 0, 1))] if lines else []
    cells = [cell for section in sections for cell in section.all_cells()]
    marks = {cell.mark for cell in cells}
    if keys := [legend for kind, legend in LEGENDS.items() if kind in marks]:
        parts.append(Text("  ".join([*keys, "(see `explain`)"]), "dim"))
    if typed := [cell.id for cell in cells if cell.underneath]:
        parts.append(Text(f"To take back what is typed over, {_how_to_clear(typed[0])}", "dim"))
    return Group(*parts, *map(_problem, (*remarks, *problems(sheet))))


def _how_to_clear(id: str) -> str:
    blank = f'"{id}="' if " " in id else f"{id}="
    return f"set it to nothing: {blank}"


def difference_line(difference: Difference) -> Text:
    return Text.assemble(difference.start, (f" {difference.new}".rstrip(), "bold"))


def edit_view(before: Sheet, after: Sheet, remarks: Iterable[Problem]) -> RenderableType:
    lines = [difference_line(each) for each in differences(before, after, ids=True)]
    for slot in after.slots():
        underneath = value_underneath(after.character, slot)
        if underneath is not None and underneath != value_underneath(before.character, slot):
            rules = f"{slot.id} is typed over {in_words(after.book, underneath, slot.term)}."
            lines.append(Text(f"{rules} To take that back, {_how_to_clear(slot.id)}", "magenta"))
    was, now = _extras(before), _extras(after)
    for name, prefix in (("Waived by the GM", "Waived"), ("Notes", "Notes")):
        lines += [Text(f"{prefix}: {each}") for each in now[name] if each not in was[name]]
    body = Padding(Group(*lines or [Text("No number on the sheet changes.")]), (0, 0, 0, 1))
    return Group(_title(after), body, *map(_problem, (*remarks, *problems(after))))


def _title(sheet: Sheet) -> Text:
    return Text.assemble((sheet.character.title, "bold"), f" · {subtitle(sheet.character)}")


def _problem(problem: Problem) -> Text:
    level = (f"{problem.level.capitalize()}: ", _LEVEL_STYLES[problem.level])
    return Text.assemble(level, in_terminal(problem))


def _extras(sheet: Sheet) -> dict[str, list[str]]:
    character = sheet.character
    return {
        "Bonuses": [bonus_text(sheet, bonus) for bonus in character.bonuses],
        "Options": option_lines(sheet),
        "Waived by the GM": [str(each["message"]) for each in character.overrides],
        "Notes": [character.notes] if character.notes else [],
    }


def _section(section: Section, width: int) -> Iterator[RenderableType]:
    if section.attributes:
        yield from _attributes(section, width)
    if section.cells:
        yield _cells(section.cells, width)
    for rows in section.tables:
        yield _rows(rows, titled=rows.rows.label != section.title)


def _attributes(section: Section, width: int) -> Iterator[RenderableType]:
    """Draw the attributes, with what each governs beside it if there is room, or else below."""
    header = [Text(), Text(), *(Text(family.label, "dim") for family in section.columns)]
    rows = [
        [_label(line.score), _value(line.score, gauge=False), *(_value(c, "") for c in line.cells)]
        for line in section.attributes
    ]
    widths = [max(text.cell_len for text in column) for column in zip(header, *rows, strict=True)]
    widths[0] = max(widths[0], _NAME if width > _NARROW else 0)
    gap = Text("  " if width > _NARROW else " ")
    lines = [gap.join(_aligned(row, widths)) for row in rows]
    if section.columns:
        yield gap.join(_aligned(header, widths))
    has_room = width - lines[0].cell_len >= _GOVERNS
    table = plain_table("", "", show_header=False)
    table.columns[0].no_wrap = True
    for line, each in zip(lines, section.attributes, strict=True):
        governs = Text(each.attribute.spec.governs, "dim italic")
        if has_room:
            table.add_row(line, governs)
        else:
            yield from (line, Padding(governs, (0, 0, 0, 2))) if governs else (line,)
    if has_room:
        yield table


def _aligned(row: list[Text], widths: list[int]) -> list[Text]:
    label, *numbers = (text.copy() for text in row)
    label.align("left", widths[0])
    for number, width in zip(numbers, widths[1:], strict=True):
        number.align("right", width)
    return [label, *numbers]


def _cells(cells: list[Cell], width: int) -> Table:
    """Draw the cells in two columns if they fit, or else in one."""
    pairs = [(_label(cell), _value(cell)) for cell in cells]
    half = -(-len(pairs) // 2)
    sides = [pairs[:half], pairs[half:]]
    labels = [max((label.cell_len for label, _ in side), default=0) for side in sides]
    values = [max((value.cell_len for _, value in side), default=0) for side in sides]
    least = _LABEL if width > _NARROW else 0
    left = max(labels[0], least) + max(values[0], _VALUE)
    if not sides[1] or width <= _NARROW or left + labels[1] + values[1] + 6 > width:
        sides = [pairs]
    table = plain_table(*("", "") * len(sides), show_header=False)
    table.columns[0].min_width = least
    table.columns[1].min_width = _VALUE if len(sides) > 1 else None
    for row in zip_longest(*sides, fillvalue=(Text(), Text())):
        table.add_row(*chain(*row))
    return table


def _rows(rows: RowsTable, *, titled: bool) -> RenderableType:
    if not rows.lines:
        return Text(f"No {rows.rows.label.lower()} yet: set {rows.rows.id}.NAME=...", "dim")
    title = rows.rows.label if titled else ""
    table = plain_table(title, *(column.label for column in rows.columns))
    for name, cells in rows.lines.items():
        values = (
            _value(cell, "bold" if isinstance(cell.term, ValueTerm) else "") for cell in cells
        )
        table.add_row(Text(name), *values)
    return table


def _label(cell: Cell) -> Text:
    """Return a cell's label, followed by its id if the two differ."""
    if cell.term.family or fold_id(cell.label) == cell.id:
        return Text(cell.label)
    return Text.assemble(cell.label, (f" [{cell.id}]", "dim"))


def _value(cell: Cell, style: str = "bold", *, gauge: bool = True) -> Text:
    text = Text.assemble((cell.text, style))
    if gauge and cell.out_of:
        text.append(f"/{show(cell.out_of)}")
    if cell.unit:
        text.append(f" {cell.unit}")
    text.append(MARKS.get(cell.mark, ""), "yellow")
    if cell.underneath:
        text.append(f" (typed over {cell.underneath})", "magenta")
    if cell.boosted and isinstance(cell.term, FieldTerm):
        text.append(f" (base {show(cell.permanent)})", "dim")
    if gauge and cell.out_of:
        full = math.ceil(cell.fill * _GAUGE)
        text.append(" " + "█" * full, "cyan").append("░" * (_GAUGE - full), "dim")
    return text


def explanation_view(explanation: Explanation) -> RenderableType:
    used: dict[Basis, str] = {}

    def branch(line: ExplanationLine) -> Tree:
        text = Text(f"{line.label} ").append(line.shown, "strike dim" if line.unused else "bold")
        if isinstance(line.value, Fraction) and "/" in line.shown:
            text.append(f" ({roughly(line.value)})")
        if line.working:
            text.append(f" = {line.working}")
        if line.note:
            text.append(f"  {line.note}", "italic dim")
        if line.basis.kind != "book":
            used.setdefault(line.basis, line.label)
        node = Tree(Text.assemble(text, "  ", basis_tag(line.basis)), guide_style="dim")
        node.children = [branch(part) for part in line.parts]
        return node

    tree = branch(explanation.top)
    help = [Text(explanation.help, "italic")] if explanation.help else []
    return Group(tree, *help, *footnotes((label, basis) for basis, label in used.items()))
