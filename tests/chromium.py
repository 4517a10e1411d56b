"""Finds Chromium for the browser tests. Run as a script, it installs one if there is none."""

import os
import shutil
import subprocess
import sys

_NAMES = ("chromium", "chromium-browser", "google-chrome")

_UNUSED = (
    # The window's own controls, which are web pages too.
    *("InitialWebUI", "PreloadTopChromeWebUI", "WebUIReloadButton"),
    *("WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "WebUIOmniboxFullPopup"),
    # Making ready for the next page.
    *("SpareRendererForSitePerProcess", "RenderDocument"),
    # Playwright turns these off, in a list that this one replaces.
    *("AimEnabled", "AvoidUnnecessaryBeforeUnloadCheckSync", "DestroyProfileOnBrowserClose"),
    *("HttpsUpgrades", "LensOverlay", "MediaRouter", "OptimizationHints", "PaintHolding"),
    *("NetworkTimeServiceQuerying", "Translate"),
)
# With no imitation of a graphics card and fewer processes, a test costs about a quarter less.
LEAN = [
    *("--disable-gpu", "--disable-software-rasterizer", "--in-process-gpu"),
    "--disable-site-isolation-trials",
    "--enable-features=NetworkServiceInProcess2",
    f"--disable-features={','.join(_UNUSED)}",
]


def on_path():
    """None leaves Playwright to use the copy that it downloads."""
    return os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, _NAMES)), None)


if __name__ == "__main__" and not on_path():
    install = [sys.executable, "-m", "playwright", "install", "chromium"]
    if subprocess.run(install, check=False).returncode:
        sys.exit("Chromium could not be downloaded. Install it, or set CHROMIUM to its path.")
