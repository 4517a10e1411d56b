"""A store and a backup of each format, in the middle of a fight, open whole and play on."""

import asyncio
import shutil
from contextlib import closing

import httpx
import pytest
from promises.stored import FIRST, FORMATS, SECOND, THIRD, holds, records

from statwright.campaign import players
from statwright.campaign.storage import backup
from statwright.campaign.storage.store import Store
from statwright.web.app import create_app
from statwright.web.site import Site

each_format = pytest.mark.parametrize("folder", FORMATS, ids=lambda folder: folder.name)


@pytest.fixture
def answers(folder):
    """Who asked for which address, and what they were told."""
    return records(folder / "answers.jsonl")


@pytest.fixture
def fight(answers):
    return answers[0]["path"].removesuffix("/characters")


@pytest.fixture
def store(folder, tmp_path):
    with closing(Store(shutil.copyfile(folder / "store.statwright", tmp_path / "store"))) as store:
        yield store


def asking(store):
    client = httpx.AsyncClient(transport=httpx.ASGITransport(create_app(Site(store, 0))))

    def ask(token, path, method="GET", body=None):
        url, headers = f"http://localhost{path}", {"Authorization": f"Bearer {token}"}
        answer = asyncio.run(client.request(method, url, headers=headers, json=body))
        assert answer.status_code == 200, answer.text
        return answer

    return ask


@each_format
def test_everyone_is_told_what_they_were(store, answers):
    ask = asking(store)
    for then in answers:
        assert holds(ask(then["token"], then["path"]).json(), then["answer"]), then["path"]


@pytest.mark.parametrize("folder", [FIRST])
def test_the_fight_goes_on(store, answers, fight):
    ask, gm = asking(store), answers[0]["token"]
    assert "Kurn: Attack" in ask(gm, fight.replace("/api/v1/campaigns", "/c") + "/table").text
    assert ask(gm, f"{fight}/undo", "POST").json()["title"] == "Undone: Kurn: Attack"
    order = ask(gm, f"{fight}/encounter").json()["order"]
    kurn, ogre = (f"{fight}/characters/{order[place]['id']}" for place in (0, -1))
    assert ask(gm, ogre).json()["values"]["hp"] == 777
    turns = 0
    while ask(gm, kurn).json()["bonuses"]:
        ask(gm, f"{fight}/encounter/next", "POST")
        turns += 1
    assert turns == 3 * len(order)


@pytest.mark.parametrize("folder", [SECOND])
def test_conditions_run_out_when_they_were_to(store, answers, fight):
    ask, gm = asking(store), answers[0]["token"]
    order = ask(gm, f"{fight}/encounter").json()["order"]
    held = []
    for _ in range(2 * len(order)):
        ask(gm, f"{fight}/encounter/next", "POST")
        sheets = (ask(gm, f"{fight}/characters/{each['id']}").json() for each in order)
        held.append(" ".join(bonus["label"] for sheet in sheets for bonus in sheet["bonuses"]))
    assert held == ["Guard Dazed"] * 2 + ["Dazed"] * 3 + [""]


@pytest.mark.parametrize("folder", [THIRD])
def test_what_the_gm_had_set_up_is_still_waiting(store, answers, fight):
    ask, gm, player = asking(store), answers[0]["token"], answers[-1]["token"]
    pages = fight.replace("/api/v1/campaigns", "/c")
    table = ask(player, f"{pages}/table").text
    assert "Roll Wits" in table and "Torches" in table and "Ambush" not in table
    with store.reading() as db:
        (request,) = db.execute("SELECT roll_request ->> 'id' FROM campaigns").fetchone()
    ask(player, f"{pages}/roll-request/roll", "POST", {"id": request})
    assert "Ada: Notice" in [entry["title"] for entry in ask(gm, f"{fight}/log").json()]
    ask(gm, f"{pages}/prepared/start", "POST", {"name": "Ambush"})
    order = ask(gm, f"{fight}/encounter").json()["order"]
    assert {each["name"] for each in order} == {"Ada", "Eel 1", "Eel 2"}


@each_format
def test_a_backup_is_restored_whole(folder, store, answers, fight, tmp_path):
    path = shutil.copyfile(folder / "backup.statwright", tmp_path / "backup")
    (restored,) = backup.restore(store, path, "the backup")
    with store.transaction() as db:
        ask, gm = asking(store), players.gm_token(db)
    for then in answers:
        if then["token"] == gm and then["path"].startswith(fight):
            path = then["path"].replace(fight, f"/api/v1/campaigns/{restored}")
            assert holds(ask(gm, path).json(), then["answer"]), path
