"""The scores that one attribute may have, going by the rules that read it and no other.

Rules about several attributes, and the budget, are for the solver.
"""

from collections.abc import Callable

from statwright import limits
from statwright.arithmetic import Number
from statwright.engine.checks.problems import check
from statwright.engine.sheet.sheet import Sheet
from statwright.rulebook.caching import cached_with_book
from statwright.rulebook.dependencies import fields_read, terms_read
from statwright.rulebook.model import Rule, Rulebook


@cached_with_book(32)
def _own_rules(book: Rulebook) -> dict[str, list[Rule]]:
    """Return, for each attribute, the rules that read it and no other attribute."""
    found: dict[str, list[Rule]] = {id: [] for id in book.attributes}
    for rule in book.rules:
        read = [term.id for term in terms_read([rule.when]) if term.id in book.attributes]
        if len(read) == 1:
            found[read[0]].append(rule)
    return found


def binds(book: Rulebook, rule: Rule, *, creating: bool, warnings: bool) -> bool:
    """Return whether a build must keep a rule. `warnings` adds creation warnings on one score."""
    if rule.at_creation and not creating:
        return False
    if warnings and rule.at_creation and rule.level == "warning":
        return any(rule.id == own.id for rules in _own_rules(book).values() for own in rules)
    return rule.level == "error"


def _allowed(sheet: Sheet, attribute: str, creating: bool, warnings: bool) -> Callable[[int], bool]:
    book, own = sheet.book, _own_rules(sheet.book)[attribute]
    rules = [rule for rule in own if binds(book, rule, creating=creating, warnings=warnings)]

    def is_allowed(score: int) -> bool:
        tried = sheet.with_fields({attribute: score}) if rules else sheet
        return not any(
            next(check(tried.without_bonuses() if rule.at_creation else tried, rule), None)
            for rule in rules
        )

    return is_allowed


def allows(sheet: Sheet, attribute: str, score: int) -> bool:
    """Return whether a score breaks none of the attribute's own rules or creation warnings."""
    return _allowed(sheet, attribute, creating=True, warnings=True)(score)


def next_score(sheet: Sheet, attribute: str, direction: int) -> int:
    """Return the next score up (1) or down (-1) that the attribute's own rules allow.

    At the end of the range it is simply one further, so that the broken rule can be shown.
    """
    score: int = sheet.value(sheet.book.attributes[attribute].term, permanent=True)
    is_allowed = _allowed(sheet, attribute, sheet.character.is_being_made, warnings=False)
    return next(filter(is_allowed, _beyond(score, direction)), score + direction)


def _beyond(score: int, direction: int) -> range:
    return range(score + direction, score + direction * (limits.BUILD_GAP + 1), direction)


def nearest_allowed(
    sheet: Sheet, attribute: str, wanted: int, *, creating: bool = False, warnings: bool = True
) -> int:
    """Return the allowed score nearest to `wanted`, or `wanted` itself if there is none."""
    is_allowed = _allowed(sheet, attribute, creating, warnings)
    if is_allowed(wanted):
        return wanted
    average = sheet.book.average
    tries = (average + sign * away for away in range(2 * limits.BUILD_REACH) for sign in (1, -1))
    good, bad = next(filter(is_allowed, tries), wanted), wanted
    while abs(bad - good) > 1:
        middle = (bad + good) // 2
        good, bad = (middle, bad) if is_allowed(middle) else (good, middle)
    # That is the edge of a gap, and a nearer score may lie across it.
    while True:
        beyond = _beyond(good, 1 if wanted > good else -1)
        nearer = (score for score in beyond if abs(score - wanted) < abs(good - wanted))
        if (found := next(filter(is_allowed, nearer), None)) is None:
            return good
        good = found


@cached_with_book(1)
def priced_fields(book: Rulebook) -> set[str]:
    """Return the ids of all that the points left depend on. A column counts as its field."""
    points = book.role(book.roles.points_left)
    return fields_read(points.codes() if points else [])


def points_left(sheet: Sheet) -> Number | None:
    """Return the points left to spend, or None if the game or the character has no budget."""
    term = sheet.book.role(sheet.book.roles.points_left)
    left: Number | None = sheet.value(term) if term else None
    return left
