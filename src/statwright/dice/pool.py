"""A pool: some dice of one kind, such as `4d6kh3`."""

import operator
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from statwright import limits
from statwright.arithmetic import ORDERINGS
from statwright.errors import PastLimit

# A face is tested for being equal where no sign is written.
FACE_SIGNS = ORDERINGS | {"=": operator.eq, "": operator.eq}


class FaceTest(NamedTuple):
    comparison: str
    number: int

    def holds(self, face: int) -> bool:
        return FACE_SIGNS[self.comparison](face, self.number)


class Selection(NamedTuple):
    """A keep or drop: `kh`, `kl`, `dh` or `dl`, and the number of dice."""

    how: str
    many: int

    def __str__(self) -> str:
        return f"{self.how}{self.many}"

    def places(self, count: int) -> range:
        """Return the positions that are kept, of `count` results sorted from the highest."""
        many = min(self.many, count)
        kept = many if self.how[0] == "k" else count - many
        return range(kept) if self.how in ("kh", "dl") else range(count - kept, count)


@dataclass(frozen=True)
class Pool:
    """Dice of one kind. Modifiers apply in this order: reroll, explode, keep or drop, score."""

    count: int
    die: str
    # Sorted from the lowest. A face that is listed twice is twice as likely.
    faces: Sequence[int]
    # The modifiers as they were written.
    modifiers: str = ""
    reroll: FaceTest | None = None
    rerolls_again: bool = False
    explosion: FaceTest | None = None
    selection: Selection | None = None
    least: int | None = None
    most: int | None = None
    success: FaceTest | None = None
    failure: FaceTest | None = None
    # Whether the die was written as d%.
    is_percent: bool = field(default=False, compare=False)

    def __post_init__(self) -> None:
        if self.count > limits.DICE:
            raise PastLimit(f"{self} is past the limit of {limits.DICE:,} dice. Roll fewer.")

    def __str__(self) -> str:
        return f"{'' if self.count == 1 else self.count}{self.die}{self.modifiers}"

    @property
    def explodes(self) -> bool:
        return self.explosion is not None

    @property
    def is_bounded(self) -> bool:
        return self.least is not None or self.most is not None

    @property
    def explodes_on_top(self) -> bool:
        return self.explosion == FaceTest("", self.faces[-1])

    @property
    def explodes_on_no_face(self) -> bool:
        ends, test = (self.faces[0], self.faces[-1]), self.explosion
        if test is None:
            return False
        return not any(test.holds(face) for face in (*ends, test.number) if face in self.faces)

    @property
    def kept(self) -> range:
        """The positions that are kept, with the dice sorted from highest to lowest."""
        return self.selection.places(self.count) if self.selection else range(self.count)

    def clamp(self, number: int) -> int:
        """Clamp a face or a die's total to the pool's minimum and maximum."""
        if self.least is not None:
            number = max(number, self.least)
        return number if self.most is None else min(number, self.most)

    def passes(self, test: FaceTest | None, rolls: Sequence[int]) -> int:
        """Return how many of one die's rolls pass the test."""
        return sum(test.holds(self.clamp(face)) for face in rolls) if test else 0

    def score(self, rolls: Sequence[int]) -> int:
        """Return what one die adds to the total, given its face and any extra rolls."""
        if self.success:
            return self.passes(self.success, rolls) - self.passes(self.failure, rolls)
        return self.clamp(sum(rolls))


def sort_key(rolls: Sequence[int]) -> tuple[int, list[int]]:
    """Return a key that sorts dice by their totals, and breaks ties by their rolls."""
    return sum(rolls), sorted(rolls)
