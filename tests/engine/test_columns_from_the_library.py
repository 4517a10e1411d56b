"""A field or column that is picked from one of the library's lists."""

from pathlib import Path

from statwright.rulebook.library.renaming import Renaming
from statwright.rulebook.load import from_text

RULES = """
fields.gear.columns.gives = { from = "library.conditions", optional = true }
library.conditions.Brave.help = "Fears nothing."
library.gear.Tonic.gives = "Brave"
"""


def test_a_name_is_spelt_as_the_library_has_it_and_an_unlisted_one_is_kept(game, npc):
    given = {"gear.Wine.gives": "brave", "gear.Ale.gives": "Merry"}
    hero = npc(game(RULES), *(f"{id}={name}" for id, name in given.items()))
    assert [hero[id] for id in given] == ["Brave", "Merry"]


def test_a_rename_reaches_the_column(game):
    text = Renaming(
        from_text(Path(game(RULES)).read_text("utf-8")), "conditions", "Brave", "Bold"
    ).text()
    assert 'Tonic.gives = "Bold"' in text
