"""Roll20 macros in the default roll template, one for each roll."""

import re
from collections.abc import Sequence

from statwright.dice.expression import pools
from statwright.dice.pool import FaceTest, Pool
from statwright.engine.character import Character
from statwright.engine.sheet.sheet import Sheet
from statwright.exports.rolls.formula import (
    ExportedFormula,
    Prompt,
    ToolNotation,
    Unwritable,
    asked_in,
    for_people,
    with_sheet,
)
from statwright.exports.rolls.listing import Listed, list_rolls
from statwright.files.exported import Exported, by_file_name, distinct, stem
from statwright.words import one_line

_LOST = (
    "Roll20 macros hold only the rolls, with today's numbers: no other fields, notes or changes "
    "such as damage. Export again when a sheet changes."
)
# Each starts or ends a query, a call, a roll, a row or some markup.
_SPECIAL = re.compile(r"[|,{}\[\]@%?#&=*`<>$~\\]")


def text(words: str) -> str:
    return _SPECIAL.sub(lambda found: f"&#{ord(found[0])};", one_line(words))


class Roll20(ToolNotation):
    def asked(self, asked: Prompt) -> str:
        # Roll20 asks once for each label, however often it appears in a macro.
        return f"(?{{{text(asked.label)}|{asked.default}}})"

    def call(self, function: str, operands: tuple[ExportedFormula, ...]) -> str:
        if function not in ("min", "max"):
            return super().call(function, operands)
        return self.group(operands, "kh1" if function == "max" else "kl1")

    def group(self, members: tuple[ExportedFormula, ...], keep: str) -> str:
        # A group may not mix rolls with plain numbers, so each of those gets no dice added.
        mixed = any(map(pools, members))
        written = (("0d1+" if mixed and not pools(m) else "") + self.write(m) for m in members)
        return f"{{{','.join(written)}}}{keep}"

    def label(self, words: str) -> str:
        # The space keeps its bracket from closing the inline roll.
        return super().label(words) + " "

    def count(self, count: ExportedFormula) -> str:
        # The innermost roll is made first, and its total is put in its place.
        return f"[[{self.write(count)}]]"

    def pool(self, pool: Pool) -> str:
        if not isinstance(pool.faces, range):
            raise Unwritable("Roll20 needs a rollable table for a die with faces of its own")
        if pool.is_bounded:
            raise Unwritable("Roll20 has no minimum or maximum for each die")
        if pool.explodes and pool.selection and pool.success:
            raise Unwritable("Roll20 cannot keep exploded dice and count each of their faces")
        if pool.explodes and pool.reroll:
            raise Unwritable("Roll20 may reroll a die's extra rolls as well as its first")
        written = f"{pool.count}{pool.die}"
        if pool.reroll:
            written += ("r" if pool.rerolls_again else "ro") + _test(pool.reroll)
        if pool.explosion:
            # !! adds the extra rolls to their die, which is what keeping must see.
            written += "!!" if pool.selection else "!"
            if not pool.explodes_on_top:
                written += _test(pool.explosion).removeprefix("=")
            elif pool.success:
                # Or else the target would be read as the face that explodes.
                written += f">{pool.faces[-1]}"
        written += str(pool.selection or "")
        if pool.success:
            written += _test(pool.success)
        return written + (f"f{_test(pool.failure)}" if pool.failure else "")


def _test(test: FaceTest) -> str:
    """Write a comparison for Roll20, whose < and > include the number itself."""
    if test.holds(test.number - 1):
        sign, number = "<", test.number - (not test.holds(test.number))
    elif test.holds(test.number + 1):
        sign, number = ">", test.number + (not test.holds(test.number))
    else:
        sign, number = "=", test.number
    if number < 0:
        raise Unwritable("Roll20 does not compare a die with a negative number")
    return f"{sign}{number}"


def macros(characters: Sequence[Character]) -> Exported:
    files, notes = {}, [_LOST]
    for name, character in by_file_name(characters, ".txt").items():
        found, blocks = list_rolls(Sheet(character)), []
        notes += found.notes
        # A macro is called by its name, which can hold no space.
        calls = [f"{name.removesuffix('.txt')}-{stem(roll.title)}" for roll in found.rolls]
        for call, roll in zip(distinct(calls, "-"), found.rolls, strict=True):
            try:
                blocks.append(f"{call}\n{macro(character, roll)}\n")
            except Unwritable as why:
                notes.append(f"{roll.action.label} has no macro: {why}.")
            notes += roll.explosion_notes("Roll20")
        if not blocks:
            notes.append(f"{character.book.name} has no rolls to make macros of.")
        files[name] = "\n".join(blocks).encode()
    return Exported(files, notes)


def macro(character: Character, roll: Listed) -> str:
    def inline(formula: ExportedFormula) -> str:
        return f"[[{Roll20().write(with_sheet(formula))}]]"

    def edge(formula: ExportedFormula) -> str:
        return inline(formula) if asked_in(formula) else for_people(formula)

    rows = [("Roll", inline(roll.formula))]
    rows += [(text(label), inline(formula)) for label, formula in roll.extras.items()]
    rows += [(text(band.outcome.capitalize()), band.span(edge)) for band in roll.outcomes.bands]
    rows += [("Reading", text(roll.outcomes.remark))] if roll.outcomes.remark else []
    # A later row would replace an earlier one with the same key.
    keys = distinct((key for key, _ in rows), " ", taken=["name"])
    written = " ".join(f"{{{{{key}={value}}}}}" for key, (_, value) in zip(keys, rows, strict=True))
    return (
        f"&{{template:default}} {{{{name={text(f'{character.title}: {roll.title}')}}}}} {written}"
    )
