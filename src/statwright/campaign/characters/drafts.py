"""What the builder does to a draft: stepping a score, a random build, and Undo."""

from statwright.campaign.characters import permissions, sheets
from statwright.campaign.history import draft_history
from statwright.campaign.storage import documents
from statwright.campaign.storage.records import Member
from statwright.campaign.view import CampaignView
from statwright.dice.sources import Source
from statwright.engine.character import Character
from statwright.engine.checks import scores
from statwright.engine.checks.problems import BrokenRules, new_violations
from statwright.engine.creation import creation, progress, random_choices, steps
from statwright.engine.creation.random_spending import priced_terms
from statwright.engine.sheet.sheet import Sheet
from statwright.errors import Refusal
from statwright.rulebook.dependencies import field_id
from statwright.rulebook.model import FieldTerm
from statwright.words import quote

RANDOM_BUILD = "the random build"


def _draft(table: CampaignView, id: str) -> Member:
    member = sheets.editable(table, id)
    if not member.draft:
        raise Refusal(f"{member.title} is no longer a draft. Change it on its sheet.")
    return member


def choosable(character: Character) -> list[str]:
    """Return the attributes that a draft's player chooses, where the dice did not."""
    free = creation.free_attributes(character.book)
    return [
        id
        for id in free
        if not _is_held(character, id)
        if not character.creation.get(id, {}).get("rolled")
        if not progress.is_awaited(character, character.book.attributes[id].term)
    ]


def _is_held(character: Character, id: str) -> bool:
    return any(id in (*each.scores, *each.settled) for each in character.progress.values())


def has_random_build(character: Character) -> bool:
    """Return whether a random build has anything to choose."""
    can_swap = any(progress.assigning(character, id) for id in character.book.attributes)
    return bool(choosable(character) or can_swap or random_choices.pickable(character))


def assign(table: CampaignView, id: str, attribute: str, score: int) -> None:
    """Give an attribute one of the assignable scores, swapping it with its current one."""
    character = table.character(_draft(table, id))
    sheets.edit(table, id, steps.swapped(character, attribute, score))


def step(
    table: CampaignView, id: str, attribute: str, direction: int, *, override: bool = False
) -> None:
    """Move a score to the next one that the rules allow, upward for 1 and downward for -1."""
    character = table.character(sheets.editable(table, id))
    if attribute not in character.book.attributes:
        raise Refusal(f"{character.book.name} has no attribute {quote(attribute)}.")
    score = scores.next_score(Sheet(character), attribute, direction)
    sheets.edit(table, id, {attribute: score}, override=override)


def build_randomly(table: CampaignView, id: str) -> None:
    """Replace the chosen scores with a random legal build, and fill in the blank picks."""
    member, source = _draft(table, id), Source()
    character = _without_random_picks(table, member)
    kept = [term.id for term in random_choices.pickable(character) if character.fields.get(term.id)]
    # A score that only a won roll allows is kept.
    fields = (term for term in character.book.terms if isinstance(term, FieldTerm))
    locks = [term for term in fields if term.stored.locked and term.family]
    sheet = Sheet(character)
    unwon = sheet.with_fields(dict.fromkeys((term.id for term in locks), None))

    def is_won(id: str) -> bool:
        score = sheet.value(character.book.attributes[id].term, permanent=True)
        return scores.allows(sheet, id, score) > scores.allows(unwon, id, score)

    free = [id for id in choosable(character) if not is_won(id)]
    # With the scores back at their start, so that their points do not crowd out a pick.
    built = sheet.with_fields(dict.fromkeys(free, character.book.start)).character
    built = random_choices.pick_first(built, kept, source.chance)
    built = creation.fill_randomly(random_choices.shuffled(built, (), source.chance), free, source)
    sheets.rewrite(
        table, member, random_choices.pick_rest(built, kept, source.chance), RANDOM_BUILD
    )


def _without_random_picks(table: CampaignView, member: Member) -> Character:
    """Return the draft without the last random builds' picks, so that the next picks again."""
    character = table.character(member)
    terms = [*random_choices.pickable(character), *priced_terms(character.book)]
    keys = {f"fields.{field_id(term)}" for term in terms}
    earlier = draft_history.before_run(table, member, RANDOM_BUILD)
    return documents.with_parts(character, {key: earlier[key] for key in keys & earlier.keys()})


def undo(table: CampaignView, id: str) -> None:
    """Take back the reader's last edit of a draft. Rolls stand."""
    member = _draft(table, id)
    edit = draft_history.last(table, member)
    if edit is None:
        raise Refusal("There is nothing to undo. Rolls stand.")
    now = table.character(member)
    earlier = documents.with_parts(now, edit.earlier)
    permissions.check_edit(table, now, earlier)
    for part in permissions.changed_parts(now, earlier):
        if any(part.id in each.settled for each in now.progress.values()):
            raise Refusal(f"{part.label} has been rolled on since, and rolls stand.")
    if broken := new_violations(Sheet(now), Sheet(earlier)):
        raise BrokenRules(broken)
    table.save(member, steps.follow(now, earlier, typed=False))
    draft_history.forget_from(table, member, edit)
