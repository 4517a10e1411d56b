"""`python -m benchmarks` runs every part, and `python -m benchmarks NAME...` some."""

import argparse
import os
import platform
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

from benchmarks import harness

PARTS = "taps", "table", "library", "forms", "site", "commands", "odds", "pools", "fights"


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks")
    parser.add_argument("parts", nargs="*", metavar="NAME", help=", ".join(PARTS))
    parts = parser.parse_args().parts or PARTS
    for name in set(parts) - set(PARTS):
        parser.error(f"There is no part {name}. Use {', '.join(PARTS)}.")
    system = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"
    print(f"Python {platform.python_version()} on {system}")
    missed = []
    for name in parts:
        print(f"\n## {name.capitalize()}\n", flush=True)
        # Each has a fresh process, since a child's peak memory starts from its parent's.
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            # A part returns something true if it missed a target.
            if pool.submit(harness.run_part, name).result():
                missed.append(name)
    if missed:
        print(f"\nA target was missed in: {', '.join(missed)}.")
    return bool(missed)


if __name__ == "__main__":
    sys.exit(main())
