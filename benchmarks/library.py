"""Whether a library's size slows a campaign's sheets and actions."""

import asyncio
import csv
import io
import random
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

import httpx

from benchmarks.harness import duration, held, print_table
from statwright.campaign import players
from statwright.campaign.storage.store import Store
from statwright.rulebook import load
from statwright.spreadsheets.preview import ImportRequest, preview
from statwright.web.app import create_app
from statwright.web.site import Site

SIZES, RUNS = (0, 10), 40
Requests = dict[str, Callable[[], object]]
GAME = "talislanta"
# As many as the SRD 5.1 has races and classes, armor and gear, weapons, and monsters.
ENTRIES = {"race": 25, "gear": 160, "weapons": 37, "templates": 334}
SCORES = ["str", "dex", "con", "int", "wil", "cha"]
# With no library, the hero has the same numbers typed in.
TYPED = {"race_hp": 24, "weapons.Blade.dr": 8, "gear.Pack.weight": 5, "str": 3, "con": 2}
PICKED = {"race": "Folk", "weapons": ["Blade"], "gear": ["Pack"], "str": 1, "con": 1}
_USED = {
    "race": {"Name": "Folk", "HP": 24, "str": 2, "con": 1},
    "gear": {"Name": "Pack", "Weight": 5},
    "weapons": {"Name": "Blade", "DR": 8, "Kind": "melee"},
}


def spreadsheet(list_id: str, times: int) -> bytes:
    """Return a list of made-up entries as CSV. The first is the one that the hero picks."""
    chance = random.Random(times)

    def row(number: int) -> dict[str, object]:
        scores = {id: chance.randint(-3, 3) for id in SCORES}
        cells: dict[str, dict[str, object]] = {
            "race": {"HP": chance.randint(12, 30), **scores},
            "gear": {"Weight": chance.randint(1, 200) / 4, "Armor": int(number % 12 == 0)},
            "weapons": {"DR": chance.randint(1, 14), "Kind": "melee"},
            "templates": {
                **scores,
                "race_hp": f"{chance.randint(1, 20)}d8+{chance.randint(1, 40)}",
                "Armor": chance.randint(0, 6),
                "Weapons": f"Bite: {chance.randint(1, 14)}",
            },
        }
        return {"Name": f"{list_id.title()} of kind {number}", **cells[list_id]}

    rows = [row(number) for number in range(ENTRIES[list_id] * times)]
    rows[0] = _USED.get(list_id, rows[0])
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[-1]))
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue().encode()


def rules_with_library(times: int) -> str:
    """Return house rules that hold so many times `ENTRIES`, imported from spreadsheets."""
    book = load.from_text(f'extends = "{GAME}"\nname = "Ours"\n')
    for list_id in ENTRIES if times else ():
        found = preview(book, ImportRequest(spreadsheet(list_id, times), "made.csv", list_id))
        found.check()
        book = found.book
    return book.text or ""


def main() -> bool:
    with tempfile.TemporaryDirectory() as folder, closing(Store(Path(folder, "store"))) as store:
        with store.transaction() as db:
            headers = {"Authorization": f"Bearer {players.gm_token(db)}"}
        transport = httpx.ASGITransport(create_app(Site(store, 0)))
        client = httpx.AsyncClient(
            transport=transport, base_url="http://localhost", headers=headers
        )
        with asyncio.Runner() as runner:

            def ask(method: str, path: str, **more: Any) -> httpx.Response:
                return runner.run(client.request(method, path, **more)).raise_for_status()

            header = "Work", "Measured", "Beside", "Times as long", "Target"
            return print_table(header, _rows([_campaign(ask, times) for times in SIZES]))


def _campaign(ask: Callable[..., httpx.Response], times: int) -> Requests:
    """Return what is timed, in a new campaign where a hero fights an NPC."""
    here = ask("POST", "/rulebook", content=rules_with_library(times)).json()["go"]
    api, values = here.replace("/c/", "/api/v1/campaigns/"), PICKED if times else TYPED
    hero, foe = (
        ask("POST", f"{api}/characters", json={"npc": npc, "values": given}).json()["id"]
        for npc, given in ((False, values), (True, {"race_hp": 5000}))
    )
    ask("POST", f"{api}/characters/{hero}/finish")
    ask("POST", f"{api}/encounter/combatants", json={"characters": [hero, foe]})
    sheet, attack = f"{here}/characters/{hero}", {"targets": [foe], "dice": "15"}
    return {
        "Opening a sheet": partial(ask, "GET", sheet),
        "An attack that wounds": partial(ask, "POST", f"{sheet}/actions/attack", json=attack),
        "Passing the turn": partial(ask, "POST", f"{api}/encounter/next"),
    }


def _rows(campaigns: list[Requests]) -> Iterator[tuple[str, ...]]:
    for work in campaigns[0]:
        # They take turns, so that a busy spell slows them alike.
        rounds = [[_seconds(each[work]) for each in campaigns] for _ in range(RUNS)]
        empty, *others = map(statistics.median, zip(*rounds, strict=True))
        for times, seconds in zip(SIZES[1:], others, strict=True):
            yield (
                f"{work}, {times * sum(ENTRIES.values()):,} entries",
                duration(seconds),
                f"an empty library, {duration(empty)}",
                f"{seconds / empty:.2f}",
                held("at most 1.5 times", seconds / empty <= 1.5),
            )


def _seconds(request: Callable[[], object]) -> float:
    start = time.process_time()
    request()
    return time.process_time() - start
