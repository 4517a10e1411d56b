"""Logging an action's result, and saving its changes."""

from collections.abc import Sequence

from statwright.arithmetic import show
from statwright.campaign.encounter import timers
from statwright.campaign.history.log import Highlights, LogLine
from statwright.campaign.history.new_entry import NewEntry
from statwright.campaign.storage.records import Member
from statwright.campaign.view import CampaignView
from statwright.engine.actions import own_dice
from statwright.engine.actions.action import Resolution, Result
from statwright.engine.character import Character
from statwright.engine.explain.explanation import account
from statwright.engine.explain.working import in_words
from statwright.formula.code import NUMBER
from statwright.messages import FOR_READERS

TEXT_SHOWN = 300
FACES_SHOWN = 20


def has_rolls(result: Result) -> bool:
    return any(step.roll for each in result.resolutions for step in each.run.steps.values())


def log_result(
    new: NewEntry, result: Result, members: Sequence[Member], *, real_dice: bool = False
) -> None:
    """Add an action's rolls, outcomes and inputs. `members` are the actor and then its targets."""
    for index, resolution in enumerate(result.resolutions):
        _log_resolution(new, resolution, members[0], members[index + 1] if members[1:] else None)
    real = ["With real dice."] if real_dice and has_rolls(result) else []
    for text in (*_inputs(result), *real, *map(FOR_READERS, result.notes)):
        new.note(text, *members)


def save_result(
    table: CampaignView,
    new: NewEntry,
    result: Result,
    members: Sequence[Member],
    before: Sequence[Character],
) -> None:
    """Save and log an action's changes, and time the conditions that it gave."""
    after = result.actor, *result.targets
    # A miss that wrote down 0 damage would tell open pages that something had struck.
    for who in dict.fromkeys(change.who for change in result.changes):
        table.save(members[who], after[who])
        new.changed(members[who], before[who], after[who])
    for each in result.timed:
        timers.time_given(table, members[each.who], before[each.who], each, new)


def _log_resolution(
    new: NewEntry, resolution: Resolution, actor: Member, target: Member | None
) -> None:
    report, involved = account(resolution), [actor, *([target] if target else [])]
    against = f"Against {target.title}: " if target else ""
    rolls = {term: step for term, step in resolution.run.steps.items() if step.roll}
    is_own = actor.visibility == "open"
    faces = ", ".join(filter(None, map(own_dice.shown, rolls.values()))) if is_own else ""
    full = _highlights(resolution, target)
    safe = _highlights(resolution, target, only_own=True)
    if not is_own:
        safe = Highlights(result=report.outcome, tone=full.tone, target=full.target)
    if report.headline or report.outcome:
        line = _line(against, report.headline, report.outcome, full)
        new.say(line, *involved, otherwise=_line(against, faces, report.outcome, safe))
    elif faces and target and target.visibility == "seen":
        line = _line(against, faces, "", safe)
        new.say(line, *involved, otherwise=line)
    if target and target.visibility != "open":
        rolls = {term: step for term, step in rolls.items() if not own_dice.is_hidden(term)}
    if cause := own_dice.changed_by(resolution.run.attempt, rolls):
        line = LogLine(text=cause, detail=True)
        new.say(line, *involved, otherwise=line if is_own else None)
    for detail in report.details:
        new.note(detail, *involved)


def _highlights(
    resolution: Resolution, target: Member | None, *, only_own: bool = False
) -> Highlights:
    """Return a roll's outcome, amounts and dice. With `only_own`, no number is the target's."""
    attempt, steps = resolution.run.attempt, resolution.run.steps
    book, outcome = attempt.actor.book, resolution.outcome
    numbers = {
        term: step.value
        for term, step in steps.items()
        if term.type == NUMBER and (not only_own or own_dice.is_own(term))
    }
    total = attempt.action.results.get("total")
    # Against a stand-in the outcome means little, and the total is what the GM asks for.
    if attempt.target and not target and total in numbers and own_dice.is_own(total):
        outcome = None
    reported = [term for term in attempt.action.reported if attempt.target and term is not total]
    rolls = (step for step in steps.values() if not only_own or own_dice.shown(step))
    return Highlights(
        result=book.word(outcome) if outcome else show(numbers[total]) if total in numbers else "",
        tone=book.tone(outcome),
        target=target.title if target else "",
        amounts={term.label: show(numbers[term]) for term in reported if numbers.get(term)},
        faces=[face for step in rolls if step.roll for face in step.roll.each_die][:FACES_SHOWN],
    )


def _line(against: str, working: str, outcome: str, highlights: Highlights) -> LogLine:
    text = against + working + (":" if working and outcome else "")
    return LogLine(text=text.rstrip(), result=outcome, highlights=highlights)


def _inputs(result: Result) -> list[str]:
    """Return a line of what was typed in, where it is not just the default."""
    attempt, book = result.resolutions[0].run.attempt, result.actor.book
    given = [
        f"{term.label}: {in_words(book, value, term)[:TEXT_SHOWN]}"
        for term, value in attempt.inputs.items()
        if value or not term.cases
    ]
    return [" · ".join(given)] if given else []
