"""Running a job in fresh processes, and printing what was measured."""

import importlib
import json
import os
import subprocess
import sys
import venv
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

HERE = Path(__file__).parent
PINS = HERE / "peers.txt"
RUNS = 5


@dataclass(frozen=True)
class Measured:
    seconds: float
    # None where the system does not say.
    megabytes: float | None
    answer: Any
    # The name of the exception, if the job ended in one.
    failure: str | None


def run_part(name: str) -> bool:
    return bool(importlib.import_module(f"benchmarks.{name}").main())


def peers_python() -> Path:
    """The peers have an environment of their own, because d20's old parser replaces lark."""
    folder = HERE.parent / ".venv-peers"
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    installed = folder / PINS.name
    if not installed.exists() or installed.read_bytes() != PINS.read_bytes():
        venv.create(folder, clear=True, with_pip=True)
        install = ["-m", "pip", "install", "--quiet", "--disable-pip-version-check", "-r", PINS]
        subprocess.run([python, *install], check=True)
        installed.write_bytes(PINS.read_bytes())
    return python


def once(python: Path | str, job: str, *arguments: object, timeout: float = 300) -> Measured:
    """`job` is a function in jobs/, such as `ours.duel`."""
    command = [python, "-m", "benchmarks.jobs", job, json.dumps(arguments)]
    done = subprocess.run(
        command, cwd=HERE.parent, stdout=subprocess.PIPE, check=True, timeout=timeout
    )
    return Measured(**json.loads(done.stdout))


def in_turn(jobs: Sequence[tuple[Any, ...]], runs: int = RUNS) -> list[Measured]:
    """Each job's quickest run. They take turns, so that a busy spell slows them alike."""
    rounds = [[once(*job) for job in jobs] for _ in range(runs)]
    return [min(each, key=lambda run: run.seconds) for each in zip(*rounds, strict=True)]


def ours(job: str, *arguments: object) -> tuple[Any, ...]:
    return sys.executable, f"ours.{job}", *arguments


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


def size(megabytes: float | None) -> str:
    return "not measured" if megabytes is None else f"{megabytes:.0f} MB"


def held(target: str, holds: bool) -> str:
    return f"{target}: {'met' if holds else 'MISSED'}"


def within(seconds: float, most: float) -> str:
    return held(f"under {most:g} s" if most >= 1 else f"under {duration(most)}", seconds < most)


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> bool:
    """In Markdown, each row as it is measured. Says whether any missed its target."""
    print(f"| {' | '.join(header)} |\n|{'---|' * len(header)}")
    missed = False
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
        missed |= row[-1].endswith("MISSED")
    print()
    return missed
