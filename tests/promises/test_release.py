"""What a release stored gives the answers that it gave then, through undo and redo too.

Each release made every file in its folder, so never edit them. Format 3 has a recording too.

A campaign's recording begins with its id, tokens and answers by address, where `player` is the
encounter as a player sees it. Each later line has an address to `post` to, any `body`, and the
answers that this changed. Its `note` is for the reader, and is not compared.
"""

import asyncio
import json
import shutil
from contextlib import closing
from pathlib import Path

import httpx
import pytest
from promises.stored import THIRD, records

import statwright
from statwright.campaign.storage.store import Store
from statwright.cli.main import run
from statwright.web.app import create_app
from statwright.web.site import Site

FOLDER = Path(__file__).with_name("release-28c6c8f")
SHEETS = records(FOLDER / "sheets.jsonl")
# Each recording, with the backup that it begins from.
BACKUPS = {THIRD / "wardens.jsonl": "backup.statwright"} | {
    FOLDER / f"{game}-{part}.jsonl": f"{game}.statwright"
    for game in ("talislanta", "skyhaulers")
    for part in ("undo", "turns")
}
ONLY_IN_STORES = [
    # A backup does not hold the builder's undo history.
    FOLDER / "skyhaulers-draft.jsonl",
    # Two hidden NPCs act in a row, and the order changes in the middle of a round.
    FOLDER.with_name("release-a691212") / "reordered.jsonl",
]


def without_new_keys(now, then):
    """Drops the keys that a later version has added, so that a failure shows the difference."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: without_new_keys(now[key], then[key]) for key in then if key in now}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(without_new_keys, now, then))
    return now


def rows(sheet):
    return {id.rpartition(".")[0] for id in sheet["values"] if id.count(".") >= 2}


def assert_same(now, then, where):
    assert without_new_keys(now, then) == then, where
    if "values" in then:
        # A row or an amount that should have gone must not pass as a new key.
        assert rows(now) == rows(then), where
        amounts = [[bonus["amounts"] for bonus in sheet["bonuses"]] for sheet in (now, then)]
        assert amounts[0] == amounts[1], where


@pytest.fixture
def ask(recording, tmp_path):
    copy = shutil.copyfile(recording.with_name("store.statwright"), tmp_path / "store")
    with closing(Store(copy)) as store:
        client = httpx.AsyncClient(transport=httpx.ASGITransport(create_app(Site(store, 0))))

        def ask(token, path, method="GET", **body):
            url, headers = f"http://localhost{path}", {"Authorization": f"Bearer {token}"}
            answer = asyncio.run(client.request(method, url, headers=headers, **body))
            assert answer.is_success, f"{method} {path}: {answer.text}"
            return answer

        yield ask


def replay(ask, start, steps):
    """Takes each step, and compares every answer after it, whether or not it was to change."""
    api, expected = f"/api/v1/campaigns/{start['campaign']}", {}
    for line, step in enumerate([start, *steps], 1):
        if "post" in step:
            address = step["post"].format(campaign=start["campaign"])
            ask(start["gm"], address, "POST", json=step.get("body"))
        expected |= step["answers"]
        for path, then in expected.items():
            where = f"{path} at line {line} {step.get('note', '')}"
            if path != "player":
                assert_same(ask(start["gm"], api + path).json(), then, where)
            elif start["player"]:
                assert_same(ask(start["player"], f"{api}/encounter").json(), then, where)


@pytest.mark.parametrize("recording", [*BACKUPS, *ONLY_IN_STORES], ids=lambda path: path.stem)
def test_a_store_answers_as_it_did_after_each_step(ask, recording):
    start, *steps = records(recording)
    replay(ask, start, steps)


@pytest.mark.parametrize("recording", BACKUPS, ids=lambda path: path.stem)
def test_a_restored_backup_answers_as_it_did_after_each_step(ask, recording):
    start, *steps = records(recording)
    backup = recording.with_name(BACKUPS[recording])
    page = ask(start["gm"], "/restore", "POST", content=backup.read_bytes()).json()["go"]
    # The players of a restored campaign have new tokens.
    replay(ask, start | {"campaign": page.rpartition("/")[2], "player": None}, steps)


@pytest.fixture
def command(capsys):
    def command(name, path, *arguments):
        assert run([name, str(path), *arguments, "--json"]) == 0
        # One die of 66 sides is now spelled d(66). The recorded rolls show that it is that die.
        return json.loads(capsys.readouterr().out.replace("d(66)", "d66"))

    return command


@pytest.mark.parametrize("then", SHEETS, ids=lambda then: then["file"])
def test_a_character_opens_and_plays_on_as_it_did(then, command, tmp_path):
    path = shutil.copytree(FOLDER, tmp_path / "files") / then["file"]
    assert_same(command("show", path), then["sheet"], "as stored")
    statwright.load(path).save(path)
    assert_same(command("show", path), then["sheet"], "saved again")
    for step in then["commands"]:
        name, *arguments = step["command"]
        answer = command(name, path, *arguments)
        if "values" in step:
            assert without_new_keys(answer["values"], step["values"]) == step["values"]
        assert_same(command("show", path), step["sheet"], step["command"])


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.toml")), ids=lambda path: path.name)
def test_a_rulebook_opens_and_gives_the_same_numbers(path):
    assert statwright.lint(path) == []
    character = statwright.load(path.with_suffix(".json"))
    assert character.adopt(path).values == character.values
