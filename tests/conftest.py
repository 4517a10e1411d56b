import gc
import json
import shlex
from functools import wraps
from itertools import count
from pathlib import Path
from random import Random
from types import SimpleNamespace

import pytest
from common import SRD_ABILITIES
from hypothesis import HealthCheck, settings

import statwright
from statwright.campaign.storage.store import Store
from statwright.cli.main import run
from statwright.dice import sources
from statwright.dice.sources import Source
from statwright.engine.creation import creation
from statwright.engine.edit import edit
from statwright.files.disk import open_game
from statwright.rulebook import load

# Every run tries the same examples, however slow the machine is.
settings.register_profile(
    "repeatable",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("repeatable")


@pytest.fixture(autouse=True)
def repeatable_dice(request, monkeypatch):
    """In this process, dice with no seed fall the same way each time that a test is run."""
    seeds = Random(request.node.nodeid)

    def chance(seed):
        return Random(seeds.random() if seed is None else seed)

    monkeypatch.setattr(sources, "random", SimpleNamespace(Random=chance))


@pytest.fixture(autouse=True, scope="session")
def unflushed_stores():
    """In this process, a store does not wait for the disk. Only a power cut could tell."""
    open_store = Store.__init__

    @wraps(open_store)
    def opened(store, *arguments, **more):
        open_store(store, *arguments, **more)
        with store.reading() as db:
            db.execute("PRAGMA synchronous = OFF")

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Store, "__init__", opened)
        yield


class Terminal:
    """Runs commands in this process, in an empty folder."""

    def __init__(self, capsys):
        self.capsys = capsys

    def run(self, command):
        status = run(shlex.split(command))
        return status, self.capsys.readouterr()

    def text(self, command):
        status, printed = self.run(command)
        assert (status, printed.err) == (0, "")
        return printed.out

    def json(self, command):
        return json.loads(self.text(f"{command} --json"))

    def refusal(self, command, status=1):
        before = self.tree()
        found, printed = self.run(command)
        assert (found, printed.out) == (status, "")
        assert self.tree() == before
        return printed.err

    def tree(self):
        return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}

    def files(self):
        return {path.name: path.read_bytes() for path in Path().iterdir() if path.is_file()}


@pytest.fixture
def terminal(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")
    return Terminal(capsys)


@pytest.fixture
def rulebook(tmp_path):
    """Saves a rulebook's text, in a new file unless one is named, and gives its path."""
    numbers = count()

    def save(text, name=None):
        path = tmp_path / (name or f"rules{next(numbers)}.toml")
        path.write_bytes(text.encode())
        return path

    return save


def pytest_collection_finish():
    # Searching all that the imports made for garbage, again and again, took a quarter of the time.
    gc.freeze()
    gc.set_threshold(100_000)


# What each game's hero has beyond its attributes.
KIT = {
    "talislanta": [
        *("str=3", "dex=-2", "cr=4", "con=1", "damage=30", "load=200", "body_weight=301/2"),
        *("skills.St. Elmo's Lore=3", "skills.St. Elmo's Lore.attribute=int", "race=Thrall"),
        *("weapons.Sword=8", "weapons.Axe=6", "weapons.Axe.kind=thrown", "options.offsets=no"),
        'allegiances="Kings, all",Tribe',
    ],
    "seventh-sun": ["brawn=3", "agility=-1", "skills.combat=expert", "weapons.Axe=2d4 + brawn"],
    "twelve-point": ["intelligence=2", "language_rank=1", "languages.Elvish=learned"],
}


@pytest.fixture(params=[*load.built_in_ids(), SRD_ABILITIES], ids=lambda game: Path(game).stem)
def book(request):
    return open_game(request.param)


@pytest.fixture
def hero(book):
    given = ["name=Łucja Кира", "notes=Owes 40 gold.\n\nHates boats.", *KIT.get(book.id, ())]
    made = creation.new(book, given, random=book.id != "talislanta", source=Source(1)).character
    return edit.add_bonus(made, "Potion, blue", {next(iter(book.attributes)): 2})


@pytest.fixture
def npc():
    return lambda game, *given: creation.new(open_game(game), given, npc=True).character


@pytest.fixture
def imported(tmp_path):
    """Import a table into one of a game's lists, and return the path of the rules."""

    def into(list_id, table, game="talislanta", **said):
        (tmp_path / "table.csv").write_bytes(table.encode())
        statwright.import_entries(
            tmp_path / "table.csv", game, list_id, tmp_path / "ours.toml", force=True, **said
        )
        return tmp_path / "ours.toml"

    return into


@pytest.fixture
def saved(tmp_path):
    """Return a character as it is after being saved and opened again."""

    def again(character):
        character.save(tmp_path / "saved.json")
        return statwright.load(tmp_path / "saved.json")

    return again
