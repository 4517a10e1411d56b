"""Trying rules on a character, to show what they give while a form is being filled in."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import islice
from typing import Any

from statwright.analysis.odds.odds import mean, odds
from statwright.arithmetic import half_up, percent, roughly
from statwright.authoring.game_facts import GameFacts
from statwright.dice.sources import Source
from statwright.engine.character import Character
from statwright.engine.checks.problems import problems
from statwright.engine.creation import creation
from statwright.engine.explain.working import equation, in_words
from statwright.engine.sheet.sheet import Sheet
from statwright.errors import Refusal
from statwright.rulebook.model import Action, Rulebook, ValueTerm
from statwright.words import fold_id, listed

_LINES = 4


def sample_hero(book: Rulebook) -> Character:
    """Return a random legal hero, who is the same each time."""
    return creation.new(book, {"name": "A sample hero"}, random=True, source=Source(1)).character


def sample_character(book: Rulebook) -> Character:
    """Return a sample hero, or an NPC if no hero can be made yet, as with no class to pick."""
    try:
        return sample_hero(book)
    except Refusal:
        return creation.new(book, {"name": "A sample NPC"}, npc=True).character


def chances_by_strength(book: Rulebook) -> dict[str, dict[str, Fraction]]:
    """Return the chances of the attribute roll's outcomes for a weak, average and strong score."""
    game, found = GameFacts(book), {}
    assert game.check and game.stat
    id, step = game.attributes[0], max(1, half_up(book.spread))
    for name, away in ("Weak", -step), ("Average", 0), ("Strong", step):
        score = game.nearest_score(
            book.average + away * (2 if game.scale.steps and step == 1 else 1)
        )
        hero = Character(book, fields=dict.fromkeys(game.attributes, score))
        title = f"{name} ({game.scale.prefix}{score})"
        found[title] = odds(hero, game.check.id, {game.stat.key: id}).odds
    return found


def results(character: Character, section: str, id: str) -> list[str]:
    """Return what one part of the rules gives for a character, in a few lines."""
    try:
        return list(islice(_results(Sheet(character), section, id), _LINES))
    except Refusal as refusal:
        return [str(refusal)]


def _results(sheet: Sheet, section: str, id: str) -> Iterator[str]:
    book = sheet.book
    if section == "rules":
        draft = Sheet(replace(sheet.character, draft=True))
        broken = [p.message for p in problems(draft) if f"{p.id}.".startswith(f"{id}.")]
        yield from broken or ["This character keeps to it."]
    elif section == "actions" and book.actions[fold_id(id)].has_odds:
        yield _odds(sheet.character, book.actions[fold_id(id)])
    terms = [term for term in book.terms if book.paths.get(term, ())[:2] == (section, id)]
    for slot in sheet.slots(t for t in terms if not t.rows or isinstance(t, ValueTerm)):
        if sheet.step(*slot).value is not None:
            yield f"{slot.label}: {equation(sheet.step(*slot), book)}"


def _odds(character: Character, action: Action) -> str:
    """Return an action's odds, with the first answer on offer for each input that needs one."""
    book, given = character.book, dict[str, Any]()
    for id, term in action.inputs.items():
        rows = book.lists.get(next(iter(term.typed.from_), ""))
        usual = [term.typed.suggested or 0] if term.type.kind == "number" else []
        offered = character.row_names(rows) if rows else term.type.words or usual
        if term.is_needed and offered:
            given[id] = offered[0]
    targets = [creation.new(book, npc=True).character] if action.needs_target else []
    chances = odds(character, action.id, given, targets).odds
    said = [
        f"{action.inputs[id].label} {in_words(book, each, action.inputs[id])}"
        for id, each in given.items()
    ]
    said += ["an average NPC as its target"] * len(targets)
    found = (f"{book.word(outcome)} {percent(chance)}" for outcome, chance in chances.items())
    text = ", ".join(found) if action.outcomes else f"on average {roughly(mean(chances))}"
    return f"With {listed(said, 'and')}: {text}" if said else text.capitalize()
