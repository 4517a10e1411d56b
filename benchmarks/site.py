"""The static site in Chromium: its size, a later start, and opening a sheet."""

import shutil
import statistics
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import BrowserContext, Page, sync_playwright

from benchmarks.harness import HERE, RUNS, duration, held, print_table

# The tests' own servers.
sys.path.insert(0, str(HERE.parent / "tests"))
import chromium
from browser.serving import Campaign, Server
from integration.hosting import NPM, START_MS, FileServer, Tab, build

OPENINGS = 15
# Pyodide as it comes, in a worker as ours is.
BARE = {
    "index.html": """<script>
        new Worker("worker.js", { type: "module" }).onmessage = () => (window.shownAt = Date.now());
    </script>""",
    "worker.js": """import { loadPyodide } from "./pyodide.mjs";
        postMessage((await loadPyodide()).runPython("1"));""",
}
# Each of the app's pages, in a frame or not, notes when a link is tapped and when it has loaded.
STOPWATCH = """
    addEventListener("click", () => (sessionStorage.tappedAt = Date.now()), true);
    addEventListener("load", () => document.getElementById("page") && (top.shownAt = Date.now()));
"""


def main() -> bool:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory()))
        if (built := build(folder / "site")).returncode:
            raise SystemExit(built.stderr)
        shutil.copytree(NPM / "pyodide", folder / "bare")
        for name, text in BARE.items():
            (folder / "bare" / name).write_text(text)
        stack.callback((host := FileServer(folder)).stop)
        stack.callback((server := Server(folder / "store")).stop)
        # A profile on the disk, as a person's is.
        context = stack.enter_context(sync_playwright()).chromium.launch_persistent_context(
            folder / "profile", executable_path=chromium.on_path()
        )
        stack.callback(context.close)
        context.set_default_timeout(START_MS)
        context.add_init_script(STOPWATCH)
        header = "Work", "Measured", "Beside", "Times as long", "Target"
        return print_table(header, _rows(context, host, server))


def _rows(context: BrowserContext, host: FileServer, server: Server) -> Iterator[tuple[str, ...]]:
    def start(name: str) -> float:
        with context.new_page() as page:
            page.goto(f"{host.address}/{name}/")
            return _seconds_since(page, "performance.timeOrigin")

    first = start("site")
    sent = [host.folder / path[1:].partition("?")[0] for path, code in host.asked if code == 200]
    megabytes = sum((f / "index.html" if f.is_dir() else f).stat().st_size for f in sent) / 1e6
    yield (
        "The first visit's download",
        f"{megabytes:.2f} MB",
        "",
        "",
        held("10 MB", megabytes <= 10),
    )
    yield "The first start", duration(first), "", "", "none"
    start("bare")
    ours, bare = _medians([lambda: start("site"), lambda: start("bare")], RUNS)
    yield _beside("A later start, to the first page", ours, "bare Pyodide", bare, 2)

    campaign = Campaign(server, "talislanta")
    campaign.hero("Kurn", {"con": 2, "weapons.Sword.dr": 8})
    (host.folder / "backup").write_bytes(server.client.get(f"{campaign.here}/backup").content)
    site, installed = Tab(context.new_page()).goto(f"{host.address}/site/"), context.new_page()
    site.get_by_label("Restore a backup").set_input_files(host.folder / "backup")
    installed.goto(server.link)
    installed.goto(campaign.here)

    def open_sheet(page: Page) -> float:
        page.get_by_role("link", name="Characters", exact=True).click()
        page.get_by_role("link", name="Kurn").wait_for()
        page.wait_for_timeout(500)
        page.evaluate("delete window.shownAt")
        page.get_by_role("link", name="Kurn").click()
        seconds = _seconds_since(page, "sessionStorage.tappedAt")
        page.locator(".vitals").wait_for()
        return seconds

    pages = site, installed
    ours, theirs = _medians([lambda page=page: open_sheet(page) for page in pages], OPENINGS)
    yield _beside("Opening a sheet, from the tap", ours, "the server", theirs, 3)


def _seconds_since(page: Page, moment: str) -> float:
    page.wait_for_function("() => window.shownAt", polling=100)
    return page.evaluate(f"(shownAt - {moment}) / 1000")


def _medians(timers: list[Callable[[], float]], runs: int) -> list[float]:
    """They take turns, so that a busy spell slows them alike."""
    rounds = [[timer() for timer in timers] for _ in range(runs)]
    return [statistics.median(each) for each in zip(*rounds, strict=True)]


def _beside(work: str, ours: float, peer: str, theirs: float, most: int) -> tuple[str, ...]:
    times = ours / theirs
    target = held(f"at most {most} times", times <= most)
    return work, duration(ours), f"{peer}, {duration(theirs)}", f"{times:.1f}", target
