"""The exact odds of common mechanics, beside icepool."""

import tempfile
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from statistics import geometric_mean, median

import httpx

from benchmarks.harness import duration, held, in_turn, ours, peers_python, print_table, within
from benchmarks.table import serving
from statwright.campaign import players
from statwright.campaign.characters import sheets
from statwright.campaign.rules import settings
from statwright.campaign.storage.store import Store
from statwright.campaign.view import CampaignView
from statwright.rulebook import load
from statwright.rulebook.samples import samples

# By icepool's job: its title, and its notation. With none it is an action in jobs/mechanics.toml.
MECHANICS = {
    "successes_and_ones": ("30d10, for successes and ones", None),
    "roll_and_keep": ("Roll and keep", "10d10!kh5"),
    "exploding_attack": ("A wild die to hit, exploding damage, a third die on a raise", None),
    "largest_set": ("The largest set in 10d10", None),
    "best_two": ("The best two", "10d6kh2"),
    "sixes_and_best": ("6d6, for sixes and the best die", None),
    "glitch": ("20d6, for hits and a glitch", None),
    "five_named": ("Five named d10s, less the lowest", None),
    "exploding_successes": ("Exploding successes", "20d10!cs>=8"),
    "exploding_percentiles": ("Exploding percentiles", "3d100!"),
    "wild_die": ("A wild die", "{d8!, d6!}kh1"),
    "dice_as_the_count": ("Dice as the count", "(2d6)d6"),
}
LONG = 0.01
MEAN_TARGET = 5


def main() -> bool:
    beside = print_table(("Mechanic", "Statwright", "icepool", "Times as fast", "Target"), _rows())
    return print_table(("Work", "The slowest", "The median", "Target"), [_typing()]) or beside


def _typing() -> tuple[str, ...]:
    """Each pool is new to the server, as it is to somebody who types another number."""
    with tempfile.TemporaryDirectory() as folder:
        with closing(Store(path := Path(folder, "store"))) as store, store.transaction() as db:
            book = load.from_text(samples()["salt-road"].text)
            table = CampaignView(db, settings.begin(db, book), None)
            guard = sheets.begin(table, "Guard", npc=True, given={"grit": 0}).id
            form = f"/c/{table.campaign.id}/characters/{guard}/actions/attempt/preview"
            headers = {"Authorization": f"Bearer {players.gm_token(db)}"}
        with serving(path) as (url, _), httpx.Client(headers=headers, trust_env=False) as client:
            asked = [{"inputs": {"stat": "grit", "extra": dice}} for dice in range(21)]
            _opening, *answers = (client.post(url + form, json=each) for each in asked)
    if not all("Exact odds" in each.text for each in answers):
        raise SystemExit("The roll form gave no odds.")
    waits = [each.elapsed.total_seconds() for each in answers]
    work, verdict = "The roll form's odds, for 1 to 20 dice", within(max(waits), 0.1)
    return work, duration(max(waits)), duration(median(waits)), verdict


def _rows() -> Iterator[tuple[str, ...]]:
    peers, leads = peers_python(), []
    for name, (title, notation) in MECHANICS.items():
        job = ours("distribution", notation) if notation else ours("mechanic", name)
        own, peer = in_turn([job, (peers, "mechanics_icepool.mechanic", name)], 3)
        if own.answer is None or own.answer != peer.answer:
            raise SystemExit(f"{title}: the answers differ.")
        leads.append(peer.seconds / own.seconds)
        verdict = held("no slower", leads[-1] >= 1) if peer.seconds > LONG else "none"
        work = f"{title}: `{notation}`" if notation else title
        yield work, duration(own.seconds), duration(peer.seconds), f"{leads[-1]:.1f}", verdict
    mean = geometric_mean(leads)
    yield (
        "The geometric mean",
        "",
        "",
        f"{mean:.1f}",
        held(f"{MEAN_TARGET} times", mean >= MEAN_TARGET),
    )
