"""Dice notation that other tools, or the people who type it, may read differently.

Some is refused when typed, such as `d66`. Where that is already stored, it is rewritten as it is
read and keeps its meaning. The rest is accepted with a note.
"""

import re
from collections.abc import Iterator

from statwright.dice.expression import (
    BRANCHES,
    SUM,
    Applied,
    Chain,
    Dice,
    Several,
    Writer,
    parts_of,
    pools,
    rank,
)
from statwright.dice.pool import Pool
from statwright.errors import Refusal

# The first three alternatives skip a label, a comment and quoted text.
_DIGIT_DIE = re.compile(
    r"""\[[^\[\]]*\]|\#.* | '[^']*' | "[^"]*"
    | (?<![\w.]) (?P<count>\d*) d (?P<sides>(?P<digit>[468])(?P=digit){1,3})
      (?=(?:k[hl]?|[dp][hl]|d|r[or]|cs|df|min?|max?|e|x|\d*(?<=[a-z])\d+)*\b)""",
    re.IGNORECASE | re.VERBOSE,
)
_REPEAT = re.compile(
    r"\s*(?P<times>\d+)\s*#\s*(?P<dice>.*?(?<![^\W\d])d(?:[\d%({]|f\b).*)", re.IGNORECASE
)
# On a sheet, 1-8 is a range of damage and 1d6/1d8 a choice of grips, not a sum or a quotient.
_TWO_VALUES = re.compile(r"\d+ ?[-−–] ?\d+|\d*d\d+ ?/ ?\d*d\d+", re.IGNORECASE)
_LATE_REROLL = re.compile(r"(k|p|d(?!f)|m|!|x|e).*(ro|rr)")


def ambiguities(text: str) -> Iterator[str]:
    """Yield a message for each part of the text that could mean two things."""
    if repeat := _REPEAT.match(text):
        times = repeat["times"]
        yield (
            f"Some tools repeat a roll with {times}#, but here # starts a comment, which leaves "
            f"just the number {times}. Make each roll separately, or join them with + for a total."
        )
    for die in _DIGIT_DIE.finditer(text):
        if sides := die["sides"]:
            each = f"d{die['digit']}"
            places = [f"{each} * {10**place}" for place in range(len(sides) - 1, 0, -1)]
            yield (
                f"d{sides} can mean two things. For a {each} for each digit, write "
                f"{' + '.join(places)} + {each}. For one die of {sides} sides, write d({sides})."
            )


def refuse_ambiguous(text: str) -> None:
    for message in ambiguities(text):
        raise Refusal(message)


def holds_two_values(cell: str) -> bool:
    """Return whether the dice in a sheet's cell are written as a range or a choice."""
    return bool(_TWO_VALUES.fullmatch(cell.strip()))


def unambiguous(text: str) -> str:
    """Return the text with the meaning that it has here made explicit: `d(66)` for `d66`."""
    if repeat := _REPEAT.match(text):
        return f"({repeat['times']}){text[repeat.end('times') :]}"
    return _DIGIT_DIE.sub(
        lambda die: f"{die['count']}d({die['sides']})" if die["sides"] else die[0], text
    )


def as_notation(dice: Dice) -> str:
    """Write the dice as notation that parses back to the same dice."""
    return unambiguous(_Rereadable().whole(dice))


class _Rereadable(Writer):
    def write(self, dice: Dice) -> str:
        """Leave out terms that are zero, so that a sheet shows `d8` and not `d8 + 0`."""
        if isinstance(dice, Chain) and rank(dice) == SUM:
            terms = [each for each in (("+", dice.first), *dice.rest) if not _is_nothing(each[1])]
            if terms and terms[0][0] == "+":
                dice = Chain(terms[0][1], tuple(terms[1:])) if terms[1:] else terms[0][1]
        return super().write(dice)

    def pool(self, pool: Pool) -> str:
        """Bracket the count of a pool that the parser would otherwise refuse as a typo."""
        keeps_too_many = pool.selection and pool.selection.many > pool.count
        if keeps_too_many or pool.explodes_on_no_face:
            return f"({pool.count}){pool.die}{pool.modifiers}"
        return str(pool)


def _is_nothing(dice: Dice) -> bool:
    return dice.count == 0 if isinstance(dice, Pool) else isinstance(dice, int) and dice == 0


def notes_on(dice: Dice) -> tuple[str, ...]:
    counted = [part.pool for part in parts_of(dice) if isinstance(part, Several)]
    notes: list[str] = []
    for pool in pools(dice):
        is_counted = any(pool is each for each in counted)
        notes += _notes(pool, keeps_one=len(pool.kept) == 1 and not is_counted)
    if pools(dice) and _divides(dice):
        notes.append(
            "Division is exact here. Avrae drops the fraction from the total: "
            "to round down, write floor(...)."
        )
    return tuple(dict.fromkeys(notes))


def _divides(dice: Dice) -> bool:
    """Return whether the expression has a division that is not rounded."""
    if isinstance(dice, Applied) and dice.function in ("floor", "ceil", "round"):
        return False
    if isinstance(dice, Chain) and any(sign == "/" for sign, _ in dice.rest):
        return True
    return isinstance(dice, BRANCHES) and any(map(_divides, dice.operands))


def _notes(pool: Pool, *, keeps_one: bool) -> Iterator[str]:
    for test in (pool.reroll, pool.explosion):
        if test and test.comparison in ("<", ">"):
            sign, number = test
            yield (
                f"In {pool}, {sign}{number} leaves out the {number}. Roll20 includes it: "
                f"for that, write {sign}={number}."
            )
    if pool.is_percent:
        yield "d% is 1 to 100 here, as is d100. Avrae's d% is the tens die alone: 0, 10, up to 90."
    # `5d10cs>=8` is the usual way to count successes, and has no note.
    if pool.success and (keeps_one or (pool.success.comparison == "=" and not pool.failure)):
        yield (
            f"{pool} counts successes here, as in Foundry. In Roll20 and rpg-dice-roller, cs only "
            "marks a critical and the dice are added up: for that, leave the cs out."
        )
    if pool.explodes and pool.selection and "!!" not in pool.modifiers:
        yield (
            f"In {pool}, a die's extra rolls are added to it before any is kept or dropped, as "
            "with Roll20's !!. Foundry, Avrae and Roll20's ! treat each extra roll as a new die."
        )
    if pool.explodes and pool.success and "!!" in pool.modifiers:
        yield f"In {pool}, each extra roll counts apart. Roll20's !! tests each die's sum."
    if pool.is_bounded and pool.success:
        yield f"In {pool}, the limit comes before the count. Foundry counts the faces as rolled."
    elif pool.is_bounded and pool.explodes:
        yield f"In {pool}, the limit is on each die's sum. Foundry and Avrae put it on each roll."
    if _LATE_REROLL.search(pool.modifiers):
        yield f"In {pool}, the reroll comes first. Foundry and Avrae go in the order written."
    if pool.selection and re.search(r"k\d", pool.modifiers):
        many = pool.selection.many
        yield f"k{many} keeps the highest {many} here. Avrae keeps the dice that show {many}."
