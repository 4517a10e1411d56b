"""Never edit the files in a format's folder. A new format gets one of its own."""

import json
from pathlib import Path

FORMATS = [Path(__file__).with_name(f"format-{number}") for number in (1, 2, 3)]
FIRST, SECOND, THIRD = FORMATS


def records(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def holds(now, then):
    """A later version may add keys, and loses none."""
    if isinstance(then, dict):
        return all(key in now and holds(now[key], then[key]) for key in then)
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then
