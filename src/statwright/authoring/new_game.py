"""Making a game from a name, its attributes and the answers to some kits' questions."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib.resources import files
from typing import Any

from statwright import limits
from statwright.authoring.boxes import Answers, text_in
from statwright.authoring.kits import Kit, KitForm, kits
from statwright.authoring.labels import free_id
from statwright.authoring.rules_text import RulesText
from statwright.authoring.typed_lists import names_with_details
from statwright.errors import PastLimit, Refusal
from statwright.rulebook import load
from statwright.rulebook.library.library_text import as_toml, section
from statwright.rulebook.model import Rulebook
from statwright.rulebook.syntax import schema
from statwright.rulebook.syntax.faults import BrokenRulebook
from statwright.words import clean_name, fold, fold_id

# What the sample shows until a name and attributes are typed.
SAMPLE = {"name": "My game", "attributes": "Might, Agility, Wits"}
# A game has one kit of each of these kinds, and any extras.
ONE_OF = ("scores", "roll", "harm")

_MEANINGS = tomllib.loads((files(__package__) / "meanings.toml").read_text("utf-8"))


@dataclass
class NewGame:
    """A game as far as its answers allow. A wrong answer is a mistake, and its default is used."""

    book: Rulebook
    forms: dict[str, KitForm] = field(default_factory=dict)
    # By a kit's id, or "" for the name and the attributes.
    mistakes: dict[str, str] = field(default_factory=dict)


def is_chosen(kit: Kit, answers: Answers) -> bool:
    if kit.kind not in ONE_OF:
        return answers.get(kit.id, kit.usual) is True
    return (
        text_in(answers, kit.kind) == kit.id if text_in(answers, kit.kind) in kits() else kit.usual
    )


def new_game(answers: Answers) -> NewGame:
    try:
        game = NewGame(_bare(*(text_in(answers, key) or SAMPLE[key] for key in SAMPLE)))
    except Refusal as refusal:
        game = NewGame(_bare(*SAMPLE.values()), mistakes={"": str(refusal)})
    known: Mapping[str, Any] = {}
    for kit in (each for each in kits().values() if is_chosen(each, answers)):
        for given in answers, {}:
            rules = RulesText(game.book, game.book.text)
            form = KitForm(kit, rules, given, known)
            game.forms.setdefault(kit.id, form)
            try:
                form.add()
                game.book, known = load.from_text(rules.text), form.for_later
                break
            except BrokenRulebook as broken:
                game.mistakes.setdefault(kit.id, broken.faults[0].message)
            except Refusal as refusal:
                game.mistakes.setdefault(kit.id, str(refusal))
    return game


def _bare(name: str, attributes: str) -> Rulebook:
    """Return a game with nothing but its name and attributes."""
    name, written = clean_name(name, "The name"), dict[str, Any]()
    for label, short in names_with_details(attributes):
        if len(written) == limits.ATTRIBUTES:
            raise PastLimit(f"A game has at most {limits.ATTRIBUTES} attributes.")
        meanings = [meaning for meaning, names in _MEANINGS.items() if fold(label) in names]
        keys = {"label": label, "abbreviation": short, "meanings": meanings}
        keys = {key: each for key, each in keys.items() if each}
        written[free_id(label, written)] = keys if len(keys) > 1 else label
    if not written:
        raise Refusal("A game needs an attribute. Name them with commas: Might, Agility, Wits.")
    id = free_id(name, [fold_id(each) for each in load.built_in_ids()]).replace("_", "-")
    top = {"format": schema.FORMAT, "name": name, "id": id}
    lines = "".join(f"{key} = {as_toml(each)}\n" for key, each in top.items())
    roles = "\n# What the builder, the tracker and forecasts use.\n[roles]\n"
    note = "\n# Meanings match attributes when a character is converted to another game."
    attributes = section(("attributes",), written)
    return load.from_text(lines + note * ("meanings =" in attributes) + attributes + roles)
