"""Rolling at the table: actions, loose dice, and the party's rest."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from statwright.arithmetic import show
from statwright.campaign.action_results import (
    FACES_SHOWN,
    TEXT_SHOWN,
    has_rolls,
    log_result,
    save_result,
)
from statwright.campaign.characters import party
from statwright.campaign.characters.sheets import check_no_spare_dice
from statwright.campaign.history.log import Highlights, LogLine, LogRecord
from statwright.campaign.history.new_entry import LoggedRefusal, NewEntry
from statwright.campaign.history.replay import replay_of
from statwright.campaign.storage.records import Member
from statwright.campaign.view import CampaignView
from statwright.dice import rolling
from statwright.dice.pool import Pool
from statwright.dice.sources import RealDice, Source, source_for
from statwright.engine.actions import action, own_dice
from statwright.engine.actions.action import Result
from statwright.engine.actions.attempt import (
    Attempt,
    Run,
    check_refusals,
    find_action,
    no_dice,
    prepare,
)
from statwright.engine.character import Character
from statwright.engine.creation import creation
from statwright.engine.edit.assignments import Given
from statwright.engine.sheet.sheet import Sheet
from statwright.errors import Refusal
from statwright.formula import notation
from statwright.messages import FOR_READERS
from statwright.rulebook.dependencies import reads_target, terms_read
from statwright.rulebook.model import Action, RollTerm, Rulebook
from statwright.rulebook.typed_values import as_stored
from statwright.words import clean_name, listed

NO_TARGET = "With no target, this is rolled against a blank NPC, and harms nobody."


class LoggedAction(NamedTuple):
    entry: LogRecord
    outcome: str | None
    # None where it would give away the numbers of a target.
    result: Result | None


def do(
    table: CampaignView,
    id: str,
    name: str,
    inputs: Given = (),
    targets: Sequence[str] = (),
    *,
    dice: str | None = None,
    secret: bool = False,
    amends: LogRecord | None = None,
    reroll: bool = False,
    allow_stand_in: bool = False,
) -> LoggedAction:
    """Roll an action, make its changes and log it. It may change other people's characters.

    One that `amends` an entry is as secret as it was, and keeps its faces unless `reroll`.
    With `allow_stand_in`, an attack needs no target. What happens to its stand-in is dropped.
    """
    earlier = amends.story.replay if amends else None
    encounter = table.campaign.encounter
    turn = earlier.turn if earlier else (encounter.round, encounter.turn)
    actor_at = action.actor_among(id, targets)
    members = [table.own(id), *map(table.member, targets)]
    for member in members:
        member.check_in_play()
    before = [table.character(member) for member in members]
    is_open = all(map(table.may_read, members))
    source = Source() if dice is None else _CheckedDice(dice)
    asked = find_action(table.book, name)
    stand_in = allow_stand_in and needs_stand_in(table.book, asked, targets)
    if not is_open:
        check_own_rules(before[0], asked)
    try:
        faces = earlier.faces if earlier and not reroll else None
        aimed_at = [blank_npc(table.book)] if stand_in else before[1:]
        result = action.do(before[0], name, inputs, aimed_at, source, actor_at, faces)
        if stand_in:
            result = replace(
                result,
                changes=[each for each in result.changes if not each.who],
                timed=[each for each in result.timed if not each.who],
                notes=(*result.notes, NO_TARGET),
            )
        if result.timed and turn != (encounter.round, encounter.turn):
            raise Refusal("This gives a timed condition, and its turn has passed. Undo that first.")
    except Refusal as refusal:
        if is_open:
            raise
        raise _without_numbers(refusal, members, before, asked, inputs, source) from None
    title = f"{members[0].title}: {result.action.label}{', amended' if amends else ''}"
    # An action aimed only at hidden NPCs would give them away.
    unseen = bool(targets) and all(member.visibility == "hidden" for member in members[1:])
    player = table.player_id
    if amends:
        secret = amends.is_secret_for(None)
        player = amends.player if amends.secret else player
    rolls = has_rolls(result)
    gm_only, creating = unseen or (secret and not player), rolls and before[0].draft
    if creating:
        check_no_spare_dice(source)
    new = NewEntry(title, members[0], gm_only=gm_only, creation=creating)
    if rolls or targets or amends:
        new.rolled(result.steps, *members)
    if rolls and not (creating or amends):
        given = result.resolutions[0].run.attempt.inputs.items()
        kept = {t.key: as_stored(v) for t, v in given if not (t.typed.optional or t.typed.late)}
        new.remember(members[0], result.action.id, kept)
    real_dice = bool(dice or (earlier and earlier.real_dice))
    if not (before[0].draft or asked.is_step or stand_in):
        new.story.replay = replay_of(result, members, turn, real_dice=real_dice)
    log_result(new, result, members, real_dice=real_dice)
    save_result(table, new, result, members, before)
    for member in members:
        if secret and player and member.player == player:
            new.keep_secret(member)
    entry = table.write(new, secret=secret, player=player)
    return LoggedAction(entry, result.outcome, result if is_open else None)


def check_ahead(
    actor: Character, chosen: Action, inputs: dict[str, Any], targets: Sequence[Character]
) -> None:
    """Raise a refusal that no roll would avoid, as far as the inputs and targets are given."""
    missing = any(term.is_needed and term.key not in inputs for term in chosen.inputs.values())
    if missing or (chosen.needs_target and not targets):
        check_own_rules(actor, chosen)
    elif any(isinstance(term, RollTerm) for term in chosen.results.values()):
        prepare(actor, chosen.id, inputs, targets)
    else:
        action.do(actor, chosen.id, inputs, targets)


def check_own_rules(actor: Character, asked: Action) -> None:
    """Raise a refusal that depends on neither the target nor the inputs."""
    own = [
        rule
        for rule in asked.refusals
        if not reads_target([rule.when])
        if terms_read([rule.when]).isdisjoint(asked.inputs.values())
    ]
    check_refusals(Attempt(replace(asked, refusals=own, inputs={}), Sheet(actor), None, {}))


def check_against_blanks(
    actor: Character, asked: Action, inputs: Given, names: Sequence[str]
) -> None:
    """Raise a refusal that blank targets of these names would meet, as for want of a weapon."""
    blanks = [blank_npc(actor.book, name) for name in names]
    run = Run(prepare(actor, asked.id, inputs, blanks)[0], no_dice)
    for term in asked.inputs.values():
        if not any(isinstance(each, RollTerm) for each in terms_read(term.codes())):
            run.step(term)


def needs_stand_in(book: Rulebook, chosen: Action, targets: Sequence[str]) -> bool:
    """Return whether this is the game's attack, and it has no target."""
    return not targets and chosen.needs_target and chosen.id == book.roles.attack


def blank_npc(book: Rulebook, name: str = "Blank NPC") -> Character:
    """Return a stand-in for a target that is missing, or whose numbers are secret."""
    return replace(creation.new(book, npc=True).character, name=name)


class _CheckedDice(RealDice):
    """Real dice that remember why they were refused."""

    def __init__(self, given: str) -> None:
        super().__init__(given)
        self.given = given
        self.fault: Refusal | None = None

    def face(self, pool: Pool) -> int:
        try:
            return super().face(pool)
        except Refusal as refusal:
            self.fault = refusal
            raise


def _without_numbers(
    refusal: Refusal,
    members: list[Member],
    before: list[Character],
    asked: Action,
    inputs: Given,
    source: Source,
) -> LoggedRefusal:
    """Return a refusal that quotes nothing of the targets' sheets.

    It is logged, because even "too few dice" tells a player that the attack would have hit.
    """
    names = listed((member.title for member in members[1:]), "and")
    message: str | Refusal = f"That cannot be done to {names}. Ask the GM."
    fault = source.fault if isinstance(source, _CheckedDice) else None
    rolls = (term for term in asked.results.values() if isinstance(term, RollTerm))
    if fault and not any(map(own_dice.is_hidden, rolls)):
        message = fault
    else:
        try:
            check_against_blanks(before[0], asked, inputs, [each.name for each in before[1:]])
        except Refusal as general:
            message = general
    new = NewEntry(f"{members[0].title}: {asked.label} is refused", members[0])
    faces = (
        f", with real dice {source.given[:TEXT_SHOWN]}" if isinstance(source, _CheckedDice) else ""
    )
    full, safe = (
        LogLine(text=f"Against {names}{faces}: {FOR_READERS(why)}")
        for why in (fault or refusal, message)
    )
    new.say(full, *members, otherwise=safe)
    return LoggedRefusal(message, new)


def roll(
    table: CampaignView,
    expression: str,
    *,
    label: str = "",
    dice: str | None = None,
    secret: bool = False,
) -> tuple[LogRecord, rolling.Roll]:
    source = source_for(dice)
    rolled = rolling.roll(notation.read_dice(expression), source)
    title = clean_name(label, "The roll's label") if label.strip() else "Dice"
    new = NewEntry(title, gm_only=secret and table.is_gm)
    new.rolled([])
    large = Highlights(result=show(rolled.total), faces=rolled.each_die[:FACES_SHOWN])
    new.say(LogLine(text=f"{rolled.working} =", result=large.result, highlights=large))
    for text in (*(["With real dice."] if dice else []), *rolled.notes):
        new.note(text)
    return table.write(new, secret=secret), rolled


def rest(table: CampaignView, inputs: Given = ()) -> LogRecord:
    """Have the whole party take the game's rest."""
    table.check_gm()
    if table.book.roles.rest is None:
        raise Refusal(f"{table.book.name} has no rule for resting.")
    if not (heroes := party.heroes(table)):
        raise Refusal("There is no party yet. Finish a hero first.")
    return party.do(table, heroes, table.book.roles.rest, inputs)
