"""The commands' JSON, exit statuses and effects on files."""

from pathlib import Path

import pytest

SHEET = {"game", "name", "npc", "draft", "values", "bonuses", "problems", "overrides"}


def test_every_edit_answers_with_a_sheet(terminal):
    Path("ours.toml").write_text('extends = "seventh-sun"\nvalues.speed.formula = 5', "utf-8")
    assert terminal.json("new seventh-sun --draft -o ilsa.json").keys() == SHEET
    edited = terminal.json("set ilsa.json brawn=4")
    assert edited.keys() == SHEET | {"changes"}
    assert [problem["level"] for problem in edited["problems"]] == ["error", "warning"]
    assert "Brawn" in terminal.refusal("finish ilsa.json")
    assert terminal.json("finish ilsa.json --override")["overrides"][0]["id"] == "highest.brawn"
    assert terminal.json("bonus ilsa.json Shield defense=1")["bonuses"] == [
        {"label": "Shield", "amounts": {"defense": 1}}
    ]
    assert terminal.json("bonus ilsa.json shield --remove")["bonuses"] == []
    assert terminal.json("adopt ilsa.json ours.toml")["changes"] == [
        {"character": "ilsa", "id": "speed", "old": 6, "new": 5}
    ]
    Path("ours.toml").unlink()
    assert terminal.json("explain ilsa.json speed")["bases"] == ["house"]
    assert terminal.json("adopt ilsa.json seventh-sun")["values"]["speed"] == 6
    assert terminal.files().keys() == {"ilsa.json"}


def test_a_fraction_is_text_in_lowest_terms(fight):
    assert fight.json("show kurn.json")["values"]["mph"] == "50/9"
    assert fight.json("roll 6/4")["total"] == "3/2"
    report = fight.json("dist d2")
    assert report == {"odds": {"1": "1/2", "2": "1/2"}, "mean": "3/2", "notes": []}


def test_explain_goes_down_to_the_fields(fight):
    steps = fight.json("explain rat.json hp")["steps"]
    assert steps.keys() >= {"id", "label", "formula", "value", "basis", "parts"}
    assert [part["id"] for part in steps["parts"][0]["parts"]] == ["race_hp", "con"]


def test_do_saves_only_whom_it_changes(fight):
    before = fight.files()
    done = fight.json("do kurn.json attack --target rat.json --dice 10,4")
    assert (done["outcome"], done["values"]["total"], done["values"]["dealt"]) == ("full", 13, 16)
    assert done["changes"] == [{"character": "Rat", "id": "damage", "old": 0, "new": 16}]
    assert "'4'" in done["notes"][0]
    assert fight.json("show rat.json")["values"]["status"] == "down"
    assert fight.files()["kurn.json"] == before["kurn.json"]


def test_do_alone_lists_the_actions(fight):
    actions = {action["id"]: action for action in fight.json("do kurn.json")["actions"]}
    assert [(each["id"], each["required"]) for each in actions["hurt"]["inputs"]] == [
        ("amount", True)
    ]
    assert "amount=" in fight.text("do kurn.json")


def test_odds_by_outcome_by_total_and_varied(fight):
    before = fight.files()
    attack = fight.json("odds kurn.json attack --target rat.json")
    assert attack["odds"]["critical"] == "1/5"
    assert attack["targets"] == [attack["odds"]]
    assert fight.json("odds kurn.json initiative")["odds"]["20"] == "1/20"
    rows = fight.json("odds kurn.json attribute_roll stat=dex --vary difficulty=−1..0")["rows"]
    assert [(row["input"], row["odds"].get("mishap")) for row in rows] == [(-1, "1/20"), (0, None)]
    assert fight.files() == before


def test_a_seed_repeats_a_run(terminal):
    assert terminal.text("roll 20d20 --seed 7") == terminal.text("roll 20d20 --seed 7")
    assert terminal.text("roll 20d20 --seed 7") != terminal.text("roll 20d20 --seed 8")


def test_dice_may_start_with_a_minus(terminal):
    assert terminal.json("roll -1d6 + 2 --dice 5")["total"] == -3
    assert terminal.json("roll 1d20+-4 --dice 10")["total"] == 6


def test_only_force_replaces_a_file(fight):
    assert "--force" in fight.refusal("new yaugs -o kurn.json")
    assert fight.json("new yaugs -o kurn.json --force")["game"] == "yaugs"


@pytest.mark.parametrize(
    ("command", "told"),
    [
        ("new talislant -o x.json", "Did you mean talislanta"),
        ("new gone.toml -o x.json", "gone.toml"),
        ("new talislanta", "-o"),
        ("new talislanta -o gone/x.json", "gone"),
        ("new talislanta -o . --force", "not a plain file"),
        ("new atlantean --dice 3 -o x.json", "d6"),
        ("new atlantean --dice 3,7 -o x.json", "'7'"),
        ("show gone.json", "gone.json"),
        ("show .", "Cannot read"),
        ("set gone/x.json str=1", "x.json"),
        ("set kurn.json", "FIELD=VALUE"),
        ("set kurn.json str=1 dex=x", "dex"),
        ("set kurn.json --remove weapons.ax", "Did you mean axe"),
        ("bonus kurn.json Rage --remove", "'Rage'"),
        ("bonus kurn.json Rage str=1 --remove", "amounts"),
        ("adopt kurn.json yaugs", "convert"),
        ("explain kurn.json max_hit", "Did you mean max_hp"),
        ("explain kurn.json name", "plain text"),
        ("do kurn.json --target rat.json", "which action"),
        ("do kurn.json attack --target rat.json --target rat.json", "one target"),
        ("do kurn.json attack --target rat.json --dice 21", "d20"),
        ("do kurn.json initiative --seed x", "--seed"),
        ("odds kurn.json rest", "no odds"),
        ("odds kurn.json initiative --vary penalty", "LOW..HIGH"),
        ("roll 3d", "3d"),
    ],
)
def test_a_refusal_names_its_cause_and_changes_no_file(fight, command, told):
    assert told in fight.refusal(command)


@pytest.mark.parametrize("command", ["shw x.json", "show x.json --jsn", "roll d6 --dic 1", "--x"])
def test_an_unknown_command_or_flag_exits_with_2(terminal, command):
    assert "--help" in terminal.refusal(command, status=2)


def test_the_help_and_the_version(terminal):
    assert terminal.text("--help").index("  games") < terminal.text("--help").index("  odds")
    assert "Example" in terminal.text("odds --help")
    assert "statwright serve" in " ".join(terminal.text("--help").split())
    for command in "serve", "npc", "library", "export", "fight":
        usage = terminal.text(f"{command} --help").partition("\n\n")[0]
        assert "[[" not in usage and usage.count("...") <= 1
    assert terminal.text("--version").startswith("statwright 1.")
