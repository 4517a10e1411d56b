"""How long commands take, each as a whole process."""

import compileall
import random
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import statwright
from benchmarks.harness import duration, in_turn, print_table, size, within

GAME = "talislanta"
HEADER = ["name", "int", "per", "wil", "cha", "str", "dex", "con", "spd", "cr", "rc", "mr"]
MANY, RUNS = 1_000, 3


def main() -> bool:
    # An installed package is compiled, and a checkout may not be.
    compileall.compile_dir(Path(statwright.__file__).parent, quiet=1)
    with tempfile.TemporaryDirectory() as folder:
        return print_table(("Work", "Time", "Memory", "Target"), _rows(Path(folder)))


def _rows(folder: Path) -> Iterator[tuple[str, ...]]:
    def npcs(count: int, *values: str) -> Path:
        made = folder / f"npcs-{count}"
        in_turn([_command("npc", GAME, "-n", count, *values, "--seed", 1, "-o", made)], 1)
        return made

    hero, out = folder / "hero.json", ("--force", "-o")
    statwright.new(GAME).save(hero)
    yield _row("The odds of a roll", 1, "odds", hero, "attribute_roll", "stat=str")
    yield _row(f"Making {MANY:,} NPCs", 5, "npc", GAME, "-n", MANY, *out, folder / "many")
    for suffix in "csv", "xlsx":
        file = _roster(folder / f"roster.{suffix}", MANY)
        work = f"Importing {MANY:,} rows of {suffix.upper()}"
        yield _row(work, 5, "import", file, "--game", GAME, *out, folder / suffix)
    pdf = *out, folder / "printed.pdf"
    yield _row("Printing 100 cards", 5, "export", npcs(100), "--as", "cards", *pdf)
    noted = npcs(20, "notes=" + "Owes the ferryman forty gold. " * 300)
    yield _row("Printing 20 sheets with long notes", 5, "export", noted, "--as", "pdf", *pdf)


def _command(*words: object) -> tuple[str, ...]:
    return sys.executable, "process.run", sys.executable, "-m", "statwright", *map(str, words)


def _row(work: str, most: int, *words: object) -> tuple[str, ...]:
    (found,) = in_turn([_command(*words)], RUNS)
    return work, duration(found.seconds), size(found.megabytes), within(found.seconds, most)


def _roster(path: Path, count: int) -> Path:
    from openpyxl import Workbook

    chance = random.Random(count)
    rows = [[f"Guard {n}", *(chance.randint(-4, 4) for _ in HEADER[1:])] for n in range(count)]
    if path.suffix == ".csv":
        path.write_text("".join(",".join(map(str, row)) + "\n" for row in [HEADER, *rows]))
        return path
    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet()
    for row in [HEADER, *rows]:
        sheet.append(row)
    workbook.save(path)
    return path
