"""The states that fighters get into, and which of them an action can tell apart."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from math import floor
from typing import Any

from statwright import limits
from statwright.analysis.combat.deferred import Deferred
from statwright.analysis.combat.relevance import Relevance, Role
from statwright.analysis.combat.stakes import (
    Stakes,
    attack_and_status,
    standing_rules,
    turn_actions,
)
from statwright.engine.actions.attempt import Attempt, Run, no_dice
from statwright.engine.character import Character
from statwright.engine.checks.picks import with_offers
from statwright.engine.sheet.frame import Frame
from statwright.engine.sheet.sheet import KnownSteps, Sheet
from statwright.engine.sheet.trace import Step, walk
from statwright.errors import PastLimit, Refusal
from statwright.formula.code import Code
from statwright.meter import Meter
from statwright.rulebook.dependencies import reading
from statwright.rulebook.model import BONUSES, CONDITIONS, Basis, Term
from statwright.words import fold


class Viewpoint:
    """What one action reads of a fighter in one role, and which of that a fight can change."""

    def __init__(self, relevance: Relevance, role: Role, stakes: Stakes, status: Term) -> None:
        self.action = relevance.action
        # The formulas, grouped by the fields at stake that are behind them.
        self.parts: dict[tuple[str, ...], list[Code]] = {}
        for code in relevance.parts[role]:
            self.parts.setdefault(stakes.behind([code], status), []).append(code)
        # Terms outside those formulas are compared by their fighter, and the fields behind them.
        loose = [*map(reading, relevance.loose[role])]
        self.loose_fields = stakes.behind(loose) if loose else None


class Rules:
    """A rulebook with its options. Each fighter acts under its own."""

    def __init__(self, character: Character, stakes: Stakes) -> None:
        self.book, self.options = character.book, character.options
        self.attack, self.status = attack_and_status(self.book)
        self.attacks = self.book.role(self.book.roles.attacks)
        self.may_refuse_changes = bool(stakes.behind(standing_rules(self.book)))
        self.deferred = Deferred(self.attack, stakes)
        relevance = Relevance(self.deferred.rest, self.deferred.terms)
        self.actor = Viewpoint(relevance, "actor", stakes, self.status)
        self.target = Viewpoint(relevance, "target", stakes, self.status)
        self.turn_start, self.turn_end = (
            Viewpoint(Relevance(action), "actor", stakes, self.status) if action else None
            for action in turn_actions(self.book)
        )

    def apply_to(self, character: Character) -> bool:
        return (character.book, character.options) == (self.book, self.options)


@dataclass(eq=False)
class Fighter:
    """The part of a character that a fight does not change. Identical characters share one."""

    rules: Rules
    states: dict[tuple[str, ...], "State"] = field(default_factory=dict)
    # The steps of the sheet that are the same in every state.
    known: KnownSteps = field(default_factory=dict)
    # What each group of a viewpoint's formulas gives, by the values of the fields behind it.
    views: dict[Hashable, int] = field(default_factory=dict)


@dataclass(eq=False, slots=True)
class State:
    """A fighter at one moment of a fight, with its wounds and conditions."""

    fighter: Fighter
    sheet: Sheet
    is_up: bool
    # The folded labels of its bonuses and conditions.
    conditions: frozenset[str]
    # How many attacks it makes in a turn.
    attacks: int = 0
    # A view is a number shared by all the states that an action cannot tell apart in that role.
    # It is None for a turn action that the game lacks.
    as_actor: int = -1
    as_target: int = -1
    at_start: int | None = None
    at_end: int | None = None

    def sheet_under(self, rules: Rules) -> Sheet:
        if rules is self.fighter.rules:
            return self.sheet
        return Sheet(self.sheet.character.under(rules.book, rules.options))


class States:
    """A registry of one `State` for each character, and of the basis of each rule used."""

    def __init__(self, characters: Sequence[Character], meter: Meter) -> None:
        first = characters[0]
        for other in characters:
            if other.book != first.book:
                other.under(first.book, first.options)  # This refuses a character of another game.
        self.meter, self._characters = meter, characters
        self.stakes = Stakes(characters)
        self._rules: list[Rules] = []
        for character in characters:
            if not any(rules.apply_to(character) for rules in self._rules):
                self._rules.append(Rules(character, self.stakes))
        self._fighters: dict[Hashable, Fighter] = {}
        self._views: dict[Hashable, int] = {}
        self._noted: set[Step] = set()
        self._bases = {id(r.attack.basis): (r.attack.basis, r.attack.label) for r in self._rules}

    @property
    def used(self) -> dict[Basis, str]:
        """Return the label of a rule with each basis that was used."""
        return dict(reversed(self._bases.values()))

    def note_bases(self, steps: Sequence[Step]) -> None:
        # By identity, because hashing each basis would take longer than the attack.
        for step in steps:
            if step not in self._noted:
                self._noted.add(step)
                if id(step.basis) not in self._bases:
                    self._bases[id(step.basis)] = step.basis, step.rule_label
                self.note_bases(step.parts)

    def of(self, character: Character, fighter: Fighter | None = None) -> State:
        """Return a character's state. Its `fighter` is given where that is known already."""
        if fighter is None:
            character = self._with_offers(character)
            fighter = self._fighter(character)
        held = {id: _held(character, id) for id in self.stakes.ids}
        key = tuple(held.values())
        if key not in fighter.states:
            fighter.states[key] = self._new_state(character, fighter, held)
        return fighter.states[key]

    def _with_offers(self, character: Character) -> Character:
        """Return a character that can be given the conditions which only its foes' files hold."""
        for other in self._characters:
            if other.kept and other.book == character.book:
                conditions = (each for each in other.kept.values() if each.list == CONDITIONS)
                character = with_offers(character, conditions)
        return character

    def _fighter(self, character: Character) -> Fighter:
        rules = next(rules for rules in self._rules if rules.apply_to(character))
        fields = sorted(
            e for e in character.fields.items() if e[0] not in (*self.stakes.ids, BONUSES)
        )
        kept = [(entry.key, entry.written) for entry in character.kept.values()]
        held = [fields, kept, own_bonuses(character), character.stat_block]
        key = rules, character.npc, character.draft, repr(held)
        return self._fighters.setdefault(key, Fighter(rules))

    def _new_state(self, character: Character, fighter: Fighter, held: dict[str, str]) -> State:
        if len(fighter.states) == limits.DUEL_STATES:
            raise self.meter.refusal(
                f"more than {limits.DUEL_STATES:,} states of {character.title}"
            )
        sheet, rules = Sheet(character, fighter.known), fighter.rules
        status = sheet.step(rules.status)
        self.note_bases([status])
        conditions = frozenset(fold(bonus.name) for bonus in character.bonuses)
        state = State(fighter, sheet, status.value == "up", conditions)
        held = {**held, rules.status.id: status.value}
        if state.is_up:
            state.attacks = self._attacks(sheet, rules)
            state.as_actor = self._view(state, held, rules, rules.actor)
            views = [self._view(state, held, each, each.target) for each in self._rules]
            state.as_target = self._number(tuple(views))
        if rules.turn_start:
            state.at_start = self._view(state, held, rules, rules.turn_start)
        if rules.turn_end:
            state.at_end = self._view(state, held, rules, rules.turn_end)
        if not fighter.states:
            fighter.known = {
                key: step
                for key, step in sheet.known.items()
                if not self.stakes.affect_term(key[0])
            }
        self.meter.spend(100 + sheet.meter.spent)
        return state

    def _attacks(self, sheet: Sheet, rules: Rules) -> int:
        """Return the whole number of attacks in a turn, which is 1 where none is given."""
        step = sheet.step(rules.attacks) if rules.attacks else None
        if step is None or step.value is None:
            return 1
        self.note_bases([step])
        if step.value > limits.ATTACKS:
            raise PastLimit(
                f"{sheet.character.title} makes more than {limits.ATTACKS} attacks in a turn, "
                f"which is past the limit. Lower {step.label}."
            )
        return max(0, floor(Fraction(step.value)))

    def _view(self, state: State, held: dict[str, str], rules: Rules, point: Viewpoint) -> int:
        fighter, view = state.fighter, list[Hashable]([point])
        if rules is not fighter.rules:
            held = {**held, rules.status.id: state.sheet_under(rules).value(rules.status)}
        for fields, codes in point.parts.items():
            key = point, fields, *map(held.get, fields)
            if (seen := fighter.views.get(key)) is None:
                sheet = state.sheet_under(rules)
                # Each part reads one side alone, so the same sheet can stand for both.
                target = sheet if point.action is rules.deferred.rest else None
                frame = Run(Attempt(point.action, sheet, target, {}), no_dice).frame()
                values = [_value(frame, code) for code in codes]
                # Equal numbers still differ if one depends on a ruling, as the result must name it.
                bases = None if fields else frozenset(step.basis for step in walk(frame.parts))
                seen = fighter.views[key] = self._number((bases, *values))
            view.append(seen)
        if point.loose_fields is not None:
            view += (fighter, *[held[id] for id in point.loose_fields])
        return self._number(tuple(view))

    def _number(self, view: Hashable) -> int:
        return self._views.setdefault(view, len(self._views))


def _held(character: Character, id: str) -> str:
    """Return a field as text that can be compared. The order of conditions does not matter."""
    if id == BONUSES:
        return repr(sorted((row.name, sorted(row.cells.items())) for row in character.bonuses))
    return repr(character.fields.get(id))


def own_bonuses(character: Character) -> list[tuple[str, Any]]:
    """Return the bonuses with amounts of their own. When one ends, any number may change."""
    return [(bonus.name, bonus.amounts) for bonus in character.bonuses if bonus.amounts]


def _value(frame: Frame, code: Code) -> Hashable:
    try:
        return hashable(frame.run(code))
    except Refusal as refusal:
        # The action may never reach this part, so it is not yet a reason to refuse.
        return Refusal, str(refusal)


def hashable(value: Hashable | list[str]) -> Hashable:
    return tuple(value) if isinstance(value, list) else value
