"""Sheets and cards of characters with a lot on them."""

import io

import pytest
from pypdf import PdfReader

from statwright.engine.creation.creation import new
from statwright.exports.export import export
from statwright.rulebook.load import from_text
from statwright.rulebook.samples import samples


@pytest.fixture(scope="module")
def wizard():
    given = ["name=Ilsa", "race=Human", "class=Wizard", "level=5", "skills.Stealth=proficient"]
    given += [f"spells+={name}" for name in ("Fire Bolt", "Magic Missile", "Fireball")]
    given += ["weapons+=Dagger", "weapons+=Quarterstaff", "gear+=Torch", "gear+=Backpack"]
    return new(from_text(samples()["srd"].text), given, npc=True).character


def pages(characters, format, **more):
    [data] = export(characters, format, **more).files.values()
    return [" ".join(page.extract_text().split()) for page in PdfReader(io.BytesIO(data)).pages]


@pytest.mark.parametrize("paper", ["a4", "letter"])
def test_eight_full_cards_share_a_page(wizard, paper):
    [page] = pages([wizard] * 8, "cards", paper=paper)
    assert page.count("Ilsa") == 8


def test_a_card_has_computed_defaults_and_only_trained_skills(wizard):
    [page] = pages([wizard], "cards")
    assert "Armor Class 10" in page and "Stealth +3" in page and "Acrobatics" not in page


def test_a_full_sheet_is_one_page_with_no_empty_rolls(wizard):
    [page] = pages([wizard], "pdf")
    assert "Fireball" in page and "Drink a potion" not in page
    assert "spell dice 8d6" in page and "on a critical 0" not in page


def test_a_card_has_a_weapons_dice_even_at_their_default():
    book = from_text("""extends = "atlantean"
[fields.weapons]
columns.damage = { type = "dice", default = "d4" }
rows.Unarmed = {}
""")
    [page] = pages([new(book, npc=True).character], "cards")
    assert "Unarmed d4" in page
