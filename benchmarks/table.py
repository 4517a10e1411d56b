"""A full table: how soon a roll reaches everyone, and what pages and heavy work cost."""

import asyncio
import io
import itertools
import json
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import httpx

from benchmarks.harness import duration, held, print_table, size, within
from statwright.campaign import play, players
from statwright.campaign.characters import roster, sheets
from statwright.campaign.encounter import tracker
from statwright.campaign.rules import settings
from statwright.campaign.storage.records import insert
from statwright.campaign.storage.store import Store, new_id
from statwright.campaign.view import CampaignView
from statwright.rulebook import load

CLIENTS, CHARACTERS, ENTRIES = 50, 500, 100_000
LARGE_CHARACTERS, LARGE_ENTRIES = 2_000, 200_000
ROLLS, OPENINGS = 40, 60
# Between two attacks: far quicker than people play.
PAUSE = 1.0
_HUGE_ATTACK = "10000d1! against 50 targets"
ARMED = {"race_hp": 5000, "weapons.Sword.dr": 8}


@dataclass
class Campaign:
    id: str
    gm: str
    # Each player's token, and their hero.
    seats: list[tuple[str, str]]
    foe: str
    url: str = ""
    pid: int = 0


def main() -> bool:
    return print_table(
        ("Work", "Measured", "Beside", "Target"),
        itertools.chain(_rows(), _heavy_rows()),
    )


def _rows() -> Iterator[tuple[str, ...]]:
    with _served(1) as full, _served(10) as tenth, httpx.Client(trust_env=False) as client:
        pages = ("a sheet", "/characters/{hero}", "player"), ("the table", "/table", "GM")
        for name, path, who in pages:
            large, small = _openings(client, [full, tenth], path, who)
            yield (
                f"Opening {name}, as a {who}",
                duration(large),
                f"a tenth of the data, {duration(small)}",
                held("at most 1.5 times", large / small <= 1.5),
            )
        for name, attacks in ("A roll", False), ("An attack that every page redraws for", True):
            delays = asyncio.run(_rolls(full, attacks))
            slow = statistics.quantiles(delays, n=20, method="inclusive")[-1]
            yield (
                f"{name}, to the last of {CLIENTS} clients, 95th percentile",
                duration(slow),
                f"the median, {duration(statistics.median(delays))}",
                within(slow, 0.1),
            )
        peak = _peak_megabytes(full.pid)
        yield "The server's peak memory", size(peak), "", held("under 200 MB", (peak or 0) < 200)


def _heavy_rows() -> Iterator[tuple[str, ...]]:
    for name, (seconds, wait) in _heavy_work().items():
        work = f"The longest wait of a roll beside {name}"
        yield work, duration(wait), f"the work itself, {duration(seconds)}", within(wait, 0.5)


def _heavy_work() -> dict[str, tuple[float, float]]:
    """How long each heavy request takes, and the longest that a roll waits meanwhile."""
    with (
        _served(1, LARGE_CHARACTERS, LARGE_ENTRIES) as campaign,
        httpx.Client(base_url=campaign.url, trust_env=False, timeout=600) as client,
        ThreadPoolExecutor(1) as pool,
    ):
        client.headers["Authorization"] = f"Bearer {campaign.gm}"
        here, measured = f"/c/{campaign.id}", {}

        def post(path: str, **body: object) -> Any:
            return client.post(path, json=body).raise_for_status().json()

        def beside_rolls(name: str, method: str, path: str, **more: Any) -> httpx.Response:
            work, waits = pool.submit(client.request, method, path, **more), []
            while not waits or not work.done():
                start = time.perf_counter()
                post(f"/api/v1/campaigns/{campaign.id}/roll", expression="3d6")
                waits.append(time.perf_counter() - start)
                time.sleep(0.05)
            answer = work.result().raise_for_status()
            measured[name] = answer.elapsed.total_seconds(), max(waits)
            return answer

        backup = beside_rolls("a backup", "GET", f"{here}/backup").content
        # In pieces, as a browser sends it. Sent whole, it would hold up this process's own rolls.
        beside_rolls("a restore", "POST", "/restore", content=io.BytesIO(backup))
        export = {"everyone": True, "format": "csv"}
        table = beside_rolls("an export", "POST", f"{here}/export", json=export).content
        # A new attribute, so that every character must be written again.
        rules = {"rules": 'extends = "talislanta"\nattributes.luck = "Luck"'}
        beside_rolls("adopting rules", "POST", f"{here}/workbench/rulebook/adopt", json=rules)
        beside_rolls("an import", "POST", f"{here}/import?filename=npcs.csv", content=table)

        other = post("/api/v1/campaigns", game="seventh-sun")["id"]
        characters = f"/api/v1/campaigns/{other}/characters"
        armed = {"weapons.Storm.damage": "10000d1!"}
        actor, *targets = (post(characters, npc=True, values=armed)["id"] for _ in range(51))
        for id in actor, *targets:
            client.put(f"{characters}/{id}/visibility", json={"visibility": "open"})
        attack = {"action": "attack", "targets": targets, "inputs": {"defense": 0}}
        beside_rolls(_HUGE_ATTACK, "POST", f"{characters}/{actor}/do", json=attack)
        return measured


def _build(path: Path, share: int, characters: int, entries: int) -> Campaign:
    """The same fight of eight, among 1/`share` of the characters and of the log."""
    with closing(Store(path)) as store, store.transaction() as db:
        table = CampaignView(db, settings.begin(db, load.built_in("talislanta")), None)
        seats = []
        for number in range(CLIENTS):
            player = players.invite(table, f"Player {number}")
            if number < CLIENTS // share:
                hero = sheets.begin(table, f"Hero {number}", given=ARMED).id
                sheets.finish(table, hero)
                roster.assign(table, hero, player.id)
                seats.append((player.token or "", hero))
        npcs = [
            sheets.begin(table, f"Thug {number}", npc=True, given=ARMED).id
            for number in range(characters // share - len(seats))
        ]
        roster.show(table, npcs[0], "open")
        roster.show(table, npcs[1], "seen")
        tracker.join(table, [*(hero for _, hero in seats[:5]), *npcs[:3]])
        tracker.next_turn(table)
        for target in npcs[:3]:
            play.do(table, seats[0][1], "attack", targets=[target], dice="15")
        play.roll(table, "3d6")
        # The rest of the log repeats these last entries, of which one is secret.
        usual = itertools.cycle(entry.columns() for entry in table.log.latest(4))
        (written,) = db.execute("SELECT count(*) FROM log").fetchone()
        for entry in itertools.islice(usual, entries // share - written):
            insert(db, "log", entry | {"campaign": table.campaign.id, "id": new_id()})
        return Campaign(table.campaign.id, players.gm_token(db), seats, npcs[0])


@contextmanager
def _served(share: int, characters: int = CHARACTERS, entries: int = ENTRIES) -> Iterator[Campaign]:
    with tempfile.TemporaryDirectory() as folder:
        campaign = _build(path := Path(folder, "store"), share, characters, entries)
        with serving(path) as (campaign.url, campaign.pid):
            yield campaign


@contextmanager
def serving(store: Path) -> Iterator[tuple[str, int]]:
    """A real server on loopback: its address, and its process's id."""
    command = [sys.executable, "-m", "statwright", "serve", store, "--port=0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as server:
        try:
            address = next(line for line in server.stdout or () if line.startswith("http"))
            yield address.partition("/join")[0], server.pid
        finally:
            server.kill()


def _get(client: httpx.Client, url: str, token: str) -> httpx.Response:
    return client.get(url, headers={"Authorization": f"Bearer {token}"}).raise_for_status()


def _openings(client: httpx.Client, campaigns: list[Campaign], path: str, who: str) -> list[float]:
    """Each one's median. They take turns, so that a busy spell slows them alike."""

    def opening(campaign: Campaign) -> float:
        token, hero = campaign.seats[0]
        url = f"{campaign.url}/c/{campaign.id}{path.format(hero=hero)}"
        start = time.perf_counter()
        _get(client, url, campaign.gm if who == "GM" else token)
        return time.perf_counter() - start

    rounds = [list(map(opening, campaigns)) for _ in range(OPENINGS)]
    return list(map(statistics.median, zip(*rounds, strict=True)))


async def _ask(
    campaign: Campaign, token: str, path: str, body: object = None
) -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
    """By hand, because fifty of a library's clients would take the cores from the server."""
    reader, writer = await asyncio.open_connection("127.0.0.1", urlsplit(campaign.url).port)
    data = json.dumps(body) if body else ""
    accept = "text/html" if path.endswith("/table") else "*/*"
    writer.write(
        f"{'POST' if body else 'GET'} {path} HTTP/1.0\r\nHost: localhost\r\n"
        f"Authorization: Bearer {token}\r\nContent-Type: application/json\r\n"
        f"Accept: {accept}\r\nContent-Length: {len(data)}\r\n\r\n{data}".encode()
    )
    if b" 200 " not in (status := await reader.readline()):
        raise SystemExit(f"{path} was answered with {status!r}.")
    return reader, writer


async def _rolls(campaign: Campaign, attacks: bool) -> list[float]:
    """From sending each roll until the last client has its entry. Clients do as live.js does."""
    here, api = f"/c/{campaign.id}", f"/api/v1/campaigns/{campaign.id}"
    heard: asyncio.Queue[float] = asyncio.Queue()
    chance = random.Random(0)

    async def fetch(token: str, path: str, body: object = None, after: float = 0) -> None:
        await asyncio.sleep(after)
        reader, writer = await _ask(campaign, token, path, body)
        await reader.read()
        writer.close()

    async def listen(token: str) -> None:
        reader, writer = await _ask(campaign, token, f"{here}/events")
        with closing(writer):
            async for line in reader:
                event = json.loads(line[5:]) if line.startswith(b"data:") else {}
                if line.startswith(b"retry:") or event.get("entries"):
                    heard.put_nowait(time.perf_counter())
                if event.get("changed"):
                    tasks.create_task(
                        fetch(token, f"{here}/table", after=chance.uniform(0.05, 0.25))
                    )

    async def everyone() -> float:
        async with asyncio.timeout(60):
            return max([await heard.get() for _ in campaign.seats])

    delays = []
    async with asyncio.TaskGroup() as tasks:
        pages = [tasks.create_task(listen(token)) for token, _ in campaign.seats]
        await everyone()
        for token, hero in itertools.islice(itertools.cycle(campaign.seats), ROLLS):
            attack = f"{here}/characters/{hero}/actions/attack"
            path, body = (
                (attack, {"targets": [campaign.foe], "dice": "15"})
                if attacks
                else (f"{api}/roll", {"expression": "3d6"})
            )
            start = time.perf_counter()
            tasks.create_task(fetch(token, path, body))
            delays.append(await everyone() - start)
            await asyncio.sleep(PAUSE if attacks else 0.05)
        for page in pages:
            page.cancel()
    return delays


def _peak_megabytes(pid: int) -> float | None:
    status = Path(f"/proc/{pid}/status")
    found = status.exists() and re.search(r"VmHWM:\s*(\d+)", status.read_text())
    return int(found[1]) / 1024 if found else None
