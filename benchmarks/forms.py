"""How long a form takes to check a change, beside the rulebook editor's Check of the same text."""

import re
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from httpx import Response

from benchmarks.harness import HERE, RUNS, duration, held, print_table

# The tests' own server.
sys.path.insert(0, str(HERE.parent / "tests"))
from browser.serving import Campaign, Server

CHARACTERS = 20


def main() -> bool:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory()))
        stack.callback((server := Server(folder / "store")).stop)
        return print_table(("Work", "Measured", "Beside", "Target"), _rows(server))


def _rows(server: Server) -> Iterator[tuple[str, ...]]:
    for game in "talislanta", "srd":
        campaign = Campaign(server, game)
        for number in range(CHARACTERS):
            campaign.npc(f"Guard {number}")
        text = server.client.get(f"{campaign.here}/library/file").text
        # The editor's text has no entries.
        rules = text.partition("\n[library.")[0]
        # Each run has another formula, so that no compiled rulebook is reused.
        ours, editor = {"preview": [], "check": []}, []
        for run in range(RUNS):
            form = {"values": {"label": "Renown", "formula": f"{run} + Strength"}}
            post = partial(server.client.post, json=form)
            for step, times in ours.items():
                address = f"{campaign.here}/change/value/{step}"
                times.append(_seconds(partial(post, address), "Renown"))
            written = f'{rules}\n[values.renown]\nformula = "{run + RUNS} + str"\n'
            editor.append(_seconds(partial(_check, server, campaign, written), "Renown"))
        editor_time = statistics.median(editor)
        for work, times in zip(("change and its preview", "Check"), ours.values(), strict=True):
            yield (
                f"{game}: a form's {work}, with {CHARACTERS} characters",
                duration(statistics.median(times)),
                f"the editor's Check, {duration(editor_time)}",
                held("at most twice as long", statistics.median(times) <= 2 * editor_time),
            )


def _check(server: Server, campaign: Campaign, rules: str) -> Response:
    answer = server.client.post(f"{campaign.here}/workbench/rulebook/check", json={"rules": rules})
    while waiting := re.search(r'data-poll="([^"]+)"', answer.text):
        answer = server.client.get(waiting[1])
    return answer


def _seconds(ask: Callable[[], Response], expected: str) -> float:
    start = time.perf_counter()
    text = ask().text
    seconds = time.perf_counter() - start
    assert expected in text, text
    return seconds
