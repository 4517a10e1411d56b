"""Rolling dice. An expression becomes a closure once; its working is written only when asked."""

from collections.abc import Callable, Collection, Iterable
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any, NamedTuple, assert_never

from statwright import limits
from statwright.arithmetic import OPERATIONS, Number, bounded, show
from statwright.dice.ambiguous import notes_on
from statwright.dice.expression import (
    Applied,
    Chain,
    Dice,
    Group,
    Labelled,
    Several,
    Writer,
    check_count,
    check_dice,
    kept_sum,
    readable,
    with_count,
)
from statwright.dice.pool import Pool
from statwright.dice.readings import TOTAL, Reading
from statwright.dice.sources import Source
from statwright.errors import PastLimit

# What was rolled. For a plain pool, its faces. For any other pool, each die's rerolled faces and
# its rolls. For a group, its members' totals, which come before the members' own records.
Fallen = list[Any]
Roller = Callable[[Source, list[Fallen]], Number]

_SHOWN_DICE = 100


class Face(NamedTuple):
    """One die as it fell, such as a `d20` that shows `17`."""

    die: str
    shown: str
    is_kept: bool


class Roll:
    """Dice that were rolled: the `total`, the `working` that led to it, and any `notes`."""

    __slots__ = ("_dice", "_fallen", "_source", "total")

    def __init__(self, dice: Dice, roller: Roller, source: Source) -> None:
        self._dice, self._source = dice, source
        self._fallen: list[Fallen] = []
        self.total: Number = roller(source, self._fallen)

    @property
    def working(self) -> str:
        """The faces, as in `4d6kh3 (5, [1], 3, 6) + 2`. Dice in square brackets did not count."""
        return _Working(self._fallen).whole(self._dice)

    @property
    def each_die(self) -> list[Face]:
        """The dice in the order of rolling, as far as the working shows them."""
        found = []
        for pool, fallen in self._pools():
            kept = _kept(pool, fallen)
            for index, (_, rolls) in enumerate(_by_die(pool, fallen[:_SHOWN_DICE])):
                found.append(Face(pool.die, "!".join(map(show, rolls)), index in kept))
        return found

    def _pools(self) -> list[tuple[Pool, Fallen]]:
        """Return the pools that the working shows, each with what it rolled."""
        writer = _Working(self._fallen)
        writer.whole(self._dice)
        return writer.pools

    @property
    def notes(self) -> tuple[str, ...]:
        """Notes on notation that other tools read differently, and on unused real dice."""
        return (*notes_on(self._dice), *self._source.notes())

    def __repr__(self) -> str:
        return f"{self.working} = {show(self.total)}"


class NamedRoll(Roll):
    """One of an action's rolls, which its formulas may read in several ways."""

    def __init__(self, dice: Dice, source: Source) -> None:
        super().__init__(dice, roller_for(dice), source)
        self.dice = dice
        # For each reading so far, its value and the indexes of the dice that it used.
        self.readings: dict[Reading, tuple[int, list[int]]] = {}

    @cached_property
    def working(self) -> str:
        return super().working

    @property
    def faces(self) -> str:
        """The working of the dice alone, without the numbers that were added to them."""
        return ", ".join(_write_pool(*each) for each in self._pools())

    def read(self, reading: Reading) -> Number:
        if reading not in self.readings:
            pool, fallen = self._pool
            self.readings[reading] = reading.of(pool, [rolls for _, rolls in fallen])
        return self.readings[reading][0]

    def marked(self, reading: Reading) -> str:
        """Return the working, with the dice that a reading did not use in square brackets."""
        self.read(reading)
        pool, fallen = self._pool
        counted = self.readings[reading][1]
        return f"{pool} ({_write_dice(pool, fallen, counted)})" if fallen else "no dice"

    @cached_property
    def _pool(self) -> tuple[Pool, Fallen]:
        pool = readable(self.dice)
        fallen = self._fallen[-1] if pool.count else []
        return with_count(pool, len(fallen)), _by_die(pool, fallen)


def roll(dice: Dice, source: Source) -> Roll:
    return Roll(dice, roller_for(dice), source)


@lru_cache(maxsize=256)
def roller_for(dice: Dice) -> Roller:
    check_count(dice)
    return _roller(dice)


def _roller(dice: Dice) -> Roller:
    match dice:
        case Pool():
            return _pool_roller(dice)
        case Chain(Pool() as pool, (("+" | "-" as sign, int() as number),)):
            return _pool_roller(pool, number if sign == "+" else -number)
        case Chain():
            return _chain_roller(dice)
        case Applied(_, operands, apply):
            rollers = [_roller(operand) for operand in operands]
            return lambda source, fallen: apply(*[each(source, fallen) for each in rollers])
        case Group():
            return _group_roller(dice)
        case Several():
            return _several_roller(dice)
        case Labelled(operand):
            return _roller(operand)
        case int() | Fraction():
            return lambda source, fallen: dice
    assert_never(dice)


def _chain_roller(chain: Chain[Dice]) -> Roller:
    start = _roller(chain.first)
    steps = [(OPERATIONS[sign], _roller(operand)) for sign, operand in chain.rest]

    def roller(source: Source, fallen: list[Fallen]) -> Number:
        total = start(source, fallen)
        for operation, operand in steps:
            total = operation(total, operand(source, fallen))
        return bounded(total)

    return roller


def _group_roller(group: Group[Dice]) -> Roller:
    members = [_roller(operand) for operand in group.operands]

    def roller(source: Source, fallen: list[Fallen]) -> Number:
        totals: list[Number] = []
        fallen.append(totals)
        totals += [member(source, fallen) for member in members]
        return bounded(kept_sum(group.kept, *totals))

    return roller


def _several_roller(several: Several[Dice]) -> Roller:
    count = _roller(several.count)

    def roller(source: Source, fallen: list[Fallen]) -> Number:
        pool = with_count(several.pool, count(source, fallen))
        check_dice(pool.count + sum(map(len, fallen)))
        return _pool_roller(pool)(source, fallen)

    return roller


def _pool_roller(pool: Pool, plus: int = 0) -> Roller:
    dice = range(pool.count)

    def plain(source: Source, fallen: list[Fallen]) -> Number:
        faces = []
        for _ in dice:
            faces.append(source.face(pool))
        fallen.append(faces)
        return sum(faces, plus)

    def modified(source: Source, fallen: list[Fallen]) -> Number:
        rolled = [_roll_die(pool, source) for _ in dice]
        fallen.append(rolled)
        if pool.selection:
            return plus + TOTAL.of(pool, [rolls for _, rolls in rolled])[0]
        return plus + sum([pool.score(rolls) for _, rolls in rolled])

    return modified if pool.modifiers else plain


def _roll_die(pool: Pool, source: Source) -> tuple[list[int], list[int]]:
    """Roll one die. Return the faces that were rerolled, and the rolls that count."""
    rerolled: list[int] = []
    face = source.face(pool)
    while pool.reroll and pool.reroll.holds(face) and (pool.rerolls_again or not rerolled):
        if len(rerolled) * pool.count >= limits.REROLLS:
            raise PastLimit(f"{pool} is past the limit of rerolls. Reroll fewer faces, or use ro.")
        rerolled.append(face)
        face = source.face(pool)
    rolls = [face]
    while pool.explosion and pool.explosion.holds(rolls[-1]) and len(rolls) <= limits.EXPLOSIONS:
        rolls.append(source.face(pool))
    return rerolled, rolls


class _Working(Writer):
    def __init__(self, fallen: Iterable[Fallen]) -> None:
        self._fallen = iter(fallen)
        self.pools: list[tuple[Pool, Fallen]] = []

    def pool(self, pool: Pool) -> str:
        self.pools.append((pool, next(self._fallen)))
        return _write_pool(*self.pools[-1])

    counted = pool

    def leaves_out(self, added: Dice) -> bool:
        return isinstance(added, Pool) and added.count == 0

    def members(self, group: Group[Dice]) -> list[str]:
        totals = next(self._fallen)
        order = sorted(range(len(totals)), key=totals.__getitem__, reverse=True)
        kept = [order[place] for place in group.kept]
        texts = super().members(group)
        return [text if index in kept else f"[{text}]" for index, text in enumerate(texts)]


def _by_die(pool: Pool, fallen: Fallen) -> Fallen:
    """Return each die's rerolled faces and its rolls, for a plain pool too."""
    return fallen if pool.modifiers else [((), [face]) for face in fallen]


def _kept(pool: Pool, fallen: Fallen) -> Collection[int]:
    if not pool.selection:
        return range(len(fallen))
    return TOTAL.of(with_count(pool, len(fallen)), [rolls for _, rolls in fallen])[1]


def _write_pool(pool: Pool, fallen: Fallen) -> str:
    if not pool.modifiers:
        return f"{pool} ({_listed([show(face) for face in fallen[:_SHOWN_DICE]], fallen)})"
    return f"{pool} ({_write_dice(pool, fallen, _kept(pool, fallen))})"


def _write_dice(pool: Pool, fallen: Fallen, counted: Collection[int]) -> str:
    texts = []
    for index, (rerolled, rolls) in enumerate(fallen[:_SHOWN_DICE]):
        text = "!".join(map(show, rolls))
        if pool.clamp(sum(rolls)) != sum(rolls) and not (pool.success and rolls[1:]):
            text += f"→{show(pool.clamp(sum(rolls)))}"
        before = f"[{_listed(list(map(show, rerolled[:_SHOWN_DICE])), rerolled)}] "
        texts.append((before if rerolled else "") + (text if index in counted else f"[{text}]"))
    return _listed(texts, fallen)


def _listed(shown: list[str], whole: Collection[object]) -> str:
    more = len(whole) - len(shown)
    return ", ".join([*shown, f"and {more:,} more"] if more else shown)
