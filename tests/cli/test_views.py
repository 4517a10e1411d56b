"""What people see."""

import pytest

import statwright


@pytest.mark.parametrize("columns", [50, 80])
@pytest.mark.parametrize("game", statwright.games())
def test_a_sheet_fits_the_screen_and_cuts_nothing_off(terminal, monkeypatch, game, columns):
    monkeypatch.setenv("COLUMNS", str(columns))
    sheet = terminal.text(f"new {game} --random --draft --seed 1 -o hero.json")
    assert max(map(len, sheet.splitlines())) <= columns
    attributes = statwright.load("hero.json")._state.book.attributes.values()
    for attribute in attributes:
        assert attribute.label in sheet
        assert set(attribute.spec.governs.split()) <= set(sheet.split())


def test_a_sheet_marks_what_is_rounded_and_what_is_a_ruling(fight):
    sheet = fight.text("show kurn.json")
    assert "≈5.6 mph" in sheet
    assert "150 lb†" in sheet
    assert "† shaped by a ruling" in sheet
    assert "‡" not in sheet
    assert "50/9 (≈5.6)" in fight.text("explain kurn.json mph")


def test_an_edit_shows_only_what_changed(fight):
    assert fight.text("set rat.json damage=10").splitlines()[1:] == [
        " hp 10 → 0",
        " status up → down",
    ]
    assert "Rage (str +2)" in fight.text("bonus rat.json Rage str=2")


def test_a_hit_shows_its_sum_and_what_it_did(fight):
    told = fight.text("do kurn.json attack --target rat.json --dice 10")
    assert "d20 (10) + axe rating 3 = 13: full success" in told
    assert "Rat: hp 10 → −6, status up → down" in told
    assert "[ruling] Defense" in told


@pytest.mark.parametrize("command", ["do", "odds"])
def test_why_gives_the_reason_for_a_ruling(fight, command):
    reason = statwright.load("kurn.json")._state.book.actions["initiative"].basis.reason
    assert reason[:30] not in fight.text(f"{command} kurn.json initiative")
    assert reason[:30] in fight.text(f"{command} kurn.json initiative --why")


@pytest.mark.parametrize("columns", [50, 80])
def test_bars_keep_their_proportions(fight, monkeypatch, columns):
    monkeypatch.setenv("COLUMNS", str(columns))
    lines = fight.text("dist 2d2").splitlines()[2:5]
    low, middle, high = (line.count("█") for line in lines)
    assert 2 * low == middle == 2 * high > 0


def test_many_totals_are_gathered_into_bands(terminal):
    assert "1 to 10" in terminal.text("dist d1000")
    tails = terminal.text("dist 100d6")
    assert "100 to 286" in tails and "414 to 600" in tails


def test_several_targets_are_shown_apart_and_together(terminal):
    terminal.json("new seventh-sun --npc weapons.bomb=2d6 -o a.json")
    terminal.json("new seventh-sun --npc agility=2 -o b.json")
    attack = "odds a.json attack --target a.json --target b.json"
    assert "wound, wound 25.9% 7/27" in " ".join(terminal.text(attack).split())
    assert terminal.text(f"{attack} --vary modifier=0..1").count("Modifier") == 2


def test_a_name_is_never_markup(terminal):
    name = "[red]Zoë[/] :smile: 龍"
    assert name in terminal.text(f"new talislanta 'name={name}' 'weapons.{name}=1' -o z.json")
    assert name in terminal.text("do z.json hurt amount=1")


def test_a_pipe_on_windows_gets_the_same_drawing(fight, monkeypatch):
    drawn = fight.text("show kurn.json")
    monkeypatch.setattr("rich.console.detect_legacy_windows", lambda: True)
    assert fight.text("show kurn.json") == drawn
