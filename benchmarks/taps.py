"""How soon a tap shows its result on a slow phone, and how heavy the pages are."""

import statistics
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser, Locator, Page, sync_playwright

from benchmarks.harness import HERE, duration, held, print_table

# The tests' own server.
sys.path.insert(0, str(HERE.parent / "tests"))
import chromium
from browser.scenes import GAMES, fight
from browser.serving import Server
from browser.visiting import PHONE, button, go, panel

SLOWER, TAPS, PAUSE_MS = 4, 7, 600
# The wait ends with the first frame that is drawn once the answer is on the page.
STOPWATCH = """addEventListener("click", event => {
    const check = () => document.querySelector(window.awaited)
        ? setTimeout(() => (window.waited = performance.now() - event.timeStamp))
        : requestAnimationFrame(check);
    requestAnimationFrame(check);
}, true)"""
# What a script fetches after the page is shown may or may not have arrived yet.
WEIGHT = """performance.getEntries().filter(each => each.initiatorType !== "fetch")
    .reduce((sum, each) => sum + (each.decodedBodySize ?? 0), 0)"""


def main() -> bool:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory()))
        stack.callback((server := Server(folder / "store")).stop)
        launcher = stack.enter_context(sync_playwright()).chromium
        browser = launcher.launch(executable_path=chromium.on_path())
        return print_table(("Work", "Measured", "Beside", "Target"), _rows(browser, server))


def _rows(browser: Browser, server: Server) -> Iterator[tuple[str, ...]]:
    for game in GAMES:
        scene = fight(server, game)
        here, link = scene.campaign.here, scene.player.link
        sheet = f"{here}/characters/{scene.hero}"
        with browser.new_page(viewport=PHONE) as page:
            page.add_init_script(STOPWATCH)
            page.request.get(link)
            go(page, sheet)
            slow, quick = (_waits(page, rate) for rate in (SLOWER, 1))
        for name, seconds in slow.items():
            beside = f"at full speed, {duration(quick[name])}"
            yield f"{game}: {name}", duration(seconds), beside, held("300 ms", seconds <= 0.3)
        paths = "", "/table", "/rules", "/library", "/prepare", "/workbench", "/settings", "/log"
        addresses = {path or "/": here + path for path in paths} | {"a sheet": sheet}
        sizes = {name: _kilobytes(browser, server.link, each) for name, each in addresses.items()}
        name, size = max(sizes.items(), key=lambda each: each[1])
        yield (
            f"{game}: the heaviest of {len(sizes)} pages ({name}), with its assets",
            f"{size:.0f} KB",
            f"the table, {sizes['/table']:.0f} KB",
            held("under 200 KB", size < 200),
        )


def _waits(page: Page, rate: int) -> dict[str, float]:
    """Return the median seconds from each tap of an attack to its result."""
    page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": rate})
    opening, rolling = [], []
    for _ in range(TAPS):
        opening.append(_wait(page, button(page, "Roll Mace"), "#panel[open] form[data-preview]"))
        rolling.append(_wait(page, button(panel(page), "Roll"), "#result"))
        page.keyboard.press("Escape")
        page.locator("#result").wait_for(state="detached")
    return {
        "a weapon's tap, to its form": statistics.median(opening),
        "Roll, to the result": statistics.median(rolling),
    }


def _wait(page: Page, control: Locator, result: str) -> float:
    page.wait_for_timeout(PAUSE_MS)
    page.evaluate("result => { window.awaited = result; window.waited = 0 }", result)
    control.click()
    return float(page.wait_for_function("() => window.waited", polling=400).json_value()) / 1000


def _kilobytes(browser: Browser, link: str, address: str) -> float:
    with browser.new_page() as page:
        page.request.get(link)
        go(page, address)
        return float(page.evaluate(WEIGHT)) / 1000
