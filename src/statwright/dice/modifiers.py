"""Dice modifiers, and building a pool from a die, a count and modifiers."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from statwright import limits
from statwright.arithmetic import Number
from statwright.dice.pool import FACE_SIGNS, FaceTest, Pool, Selection
from statwright.errors import Refusal
from statwright.words import quote

_ALIASES = {"k": "kh", "d": "dl", "ph": "dh", "pl": "dl"}
# What each word does. A pool has at most one of each kind.
KINDS = {
    **dict.fromkeys(("kh", "kl", "dh", "dl", *_ALIASES), "keep or drop"),
    **dict.fromkeys(("ro", "rr"), "reroll"),
    **dict.fromkeys(("!", "!!", "x", "e"), "explosion"),
    **dict.fromkeys(("min", "mi"), "minimum"),
    **dict.fromkeys(("max", "ma"), "maximum"),
    "cs": "count of successes",
    "df": "count of failures",
}


class Modifier(NamedTuple):
    """A modifier such as `cs>=8`, split into `cs`, `>=` and 8."""

    word: str
    comparison: str = ""
    number: Number | None = None

    def __str__(self) -> str:
        return f"{self.word}{self.comparison}{'' if self.number is None else self.number}"

    @property
    def selection(self) -> Selection:
        many = 1 if self.number is None else _whole(self.number, str(self), least=0)
        return Selection(_ALIASES.get(self.word, self.word), many)


def check_words(modifiers: Iterable[Modifier]) -> None:
    """Refuse modifiers that are invalid whatever their numbers are."""
    kinds: list[str] = []
    for modifier in modifiers:
        kind = KINDS[modifier.word]
        if kind in kinds:
            raise Refusal(f"These dice have more than one {kind}. Use one.")
        if modifier.comparison not in (("",) if kind in ("minimum", "maximum") else FACE_SIGNS):
            raise Refusal(f"{modifier.word} cannot take {modifier.comparison}. Take it out.")
        kinds.append(kind)
    if KINDS["df"] in kinds and KINDS["cs"] not in kinds:
        raise Refusal("df takes failures from successes. Count those too, as in 5d10cs>=8df=1.")


def one_die(sides: str | Number | tuple[Number, ...]) -> Pool:
    """Return a pool of one die, given a number of sides, `%`, `f` or a list of faces."""
    if isinstance(sides, tuple):
        die = f"d{{{','.join(map(str, sides))}}}"
        return Pool(1, die, tuple(sorted(_whole(face, die) for face in sides)))
    if sides == "f":
        return Pool(1, "dF", range(-1, 2))
    top = 100 if isinstance(sides, str) else _whole(sides, f"d{sides}")
    if not 1 <= top <= limits.SIDES:
        raise Refusal(f"There is no d{top}: a die has 1 to {limits.SIDES:,} sides.")
    return Pool(1, f"d{top}", range(1, top + 1), is_percent=sides == "%")


def modified(die: Pool, count: Number, modifiers: Sequence[Modifier]) -> Pool:
    """Return a pool of `count` dice. The modifiers must have passed `check_words`."""
    written = "".join(map(str, modifiers))
    text = f"{count}{die.die}{written}"
    pool = replace(die, count=_whole(count, text), modifiers=written)
    for modifier in modifiers:
        kind = KINDS[modifier.word]
        least = 0 if kind == "keep or drop" else None
        number = die.faces[-1] if modifier.number is None else _whole(modifier.number, text, least)
        test = FaceTest(modifier.comparison, number)
        if kind == "keep or drop":
            pool = replace(pool, selection=modifier.selection)
        elif kind == "reroll":
            pool = replace(pool, reroll=test, rerolls_again=modifier.word == "rr")
        elif kind == "explosion":
            pool = replace(pool, explosion=test)
        elif kind == "minimum":
            pool = replace(pool, least=number)
        elif kind == "maximum":
            pool = replace(pool, most=number)
        elif modifier.word == "cs":
            pool = replace(pool, success=test)
        else:
            pool = replace(pool, failure=test)
    _check(pool, quote(text))
    return pool


def _check(pool: Pool, text: str) -> None:
    if pool.explodes and pool.die == "dF":
        raise Refusal(f"{text}: Fudge dice do not explode. Take that out.")
    if pool.least is not None and pool.most is not None and pool.least > pool.most:
        raise Refusal(f"{text} has a minimum above its maximum. Swap them.")
    if pool.reroll and pool.rerolls_again and all(map(pool.reroll.holds, pool.faces)):
        raise Refusal(f"{text} would reroll every face, for ever. Reroll fewer, or use ro.")


def _whole(number: Number, text: str, least: int | None = None) -> int:
    if number.denominator != 1 or (least is not None and number < least):
        raise Refusal(
            f"It comes to {text}, which is not dice. "
            "Use floor(...) or max(...) to make each number whole and positive."
        )
    return int(number)
