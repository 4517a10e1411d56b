"""`python -m benchmarks` runs every part, and `python -m benchmarks NAME...` some."""

import argparse
import importlib
import os
import platform
import sys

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
        # A part gives something true if it missed a target.
        if importlib.import_module(f"benchmarks.{name}").main():
            missed.append(name)
    if missed:
        print(f"\nA target was missed in: {', '.join(missed)}.")
    return bool(missed)


if __name__ == "__main__":
    sys.exit(main())
