"""Games as the kits and the forms make them."""

from statwright.authoring.change import Change
from statwright.authoring.new_game import new_game
from statwright.authoring.rules_text import RulesText
from statwright.rulebook import load


def made(**answers):
    """Returns the game for these answers, in which __ stands for a dot and _ for a hyphen."""
    keys = {key.replace("__", ".").replace("_", "-"): each for key, each in answers.items()}
    game = new_game(keys)
    assert not game.mistakes
    return game.book


def form(book, kind, id="", answers=None):
    return Change(RulesText(book, book.text), kind, id, None, answers or {})


def changed(book, kind, id="", answers=None, **how):
    return load.from_text(form(book, kind, id, answers).text(**how))
