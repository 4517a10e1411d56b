"""Finding the files that `FILE...` names, and writing the files that `-o PATH` names."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from statwright.engine.character import Character
from statwright.errors import Refusal
from statwright.exports.export import FORMATS, find_format
from statwright.files import character_file, disk
from statwright.files.exported import Exported, by_file_name, stem
from statwright.rulebook.model import Rulebook
from statwright.sorting import natural_key

# Other programs rely on these suffixes to identify a file's contents.
_TRUSTED_SUFFIXES = (".pdf", ".csv", ".xlsx")


def characters_at(path: Path) -> list[Path]:
    """Return the file, or a folder's character files with Guard 2 before Guard 10."""
    if not path.is_dir():
        return [path]
    if not (found := [each for each in path.glob("*.json") if not each.name.startswith(".")]):
        raise Refusal(f"The folder {path} has no characters (.json files). Check its name.")
    return sorted(found, key=lambda each: natural_key(each.stem))


def character_files(characters: Sequence[Character], folder: Path) -> dict[Path, bytes]:
    placed = {_inside(folder, name): c for name, c in by_file_name(characters, ".json").items()}
    return {path: character_file.dumps(each, path) for path, each in placed.items()}


def numbered_in(folder: Path, name: str) -> list[str]:
    """Return names such as `Goblin 4`, for each file of a folder that is numbered after `name`."""
    start = os.fsdecode(stem(f"{name} 1")[:-1].encode())
    numbers = (each.stem.removeprefix(start) for each in folder.glob(f"{start}*.json"))
    return [f"{name} {number}" for number in numbers]


def _inside(folder: Path, name: str) -> Path:
    # Under an ASCII locale, the system takes a name in another script only as its bytes.
    return folder / os.fsdecode(name.encode())


def _export_files(done: Exported, format: str, out: str | os.PathLike[str]) -> dict[Path, bytes]:
    """Return each file's path and contents, treating `out` as a folder or as one file."""
    id, path = find_format(format), Path(out)
    kind, suffix = FORMATS[id], path.suffix.lower()
    is_folder = path.is_dir() or os.fspath(out).endswith(("/", os.sep))
    if not is_folder and suffix in _TRUSTED_SUFFIXES and suffix != kind.suffix:
        raise Refusal(f"{path} would not hold what its name says. End it in {kind.suffix}.")
    if is_folder or (kind.files != "one" and suffix not in (".md", ".txt", ".json")):
        return {_inside(path, name): data for name, data in done.files.items()}
    main = [data for name, data in done.files.items() if name.endswith(kind.suffix)]
    if len(main) > 1 and kind.files == "each":
        raise Refusal(
            f"{id} has a file for each character, so {len(main)} do not fit in {path}. "
            f"Give a folder, such as {path.with_suffix('')}"
        )
    beside = {
        _inside(path.parent, name): data
        for name, data in done.files.items()
        if not name.endswith(kind.suffix)
    }
    return {path: b"\n".join(main), **beside}


def write_export(
    done: Exported,
    format: str,
    out: str | os.PathLike[str],
    *,
    force: bool,
    keep: Iterable[Path] = (),
) -> list[Path]:
    """Write an export. Even with `force`, never overwrite `keep`, the characters' own files."""
    placed = _export_files(done, format, out)
    kept = set(map(disk.identity, keep)) - {None}
    for path in placed:
        if disk.identity(path) in kept:
            raise Refusal(f"{path} is a character that is being exported. Choose another place.")
    # A game's layout that an earlier export wrote is no reason to refuse this one.
    suffix = FORMATS[find_format(format)].suffix
    shared = {data for name, data in done.files.items() if not name.endswith(suffix)}
    new = {p: data for p, data in placed.items() if not (data in shared and _holds(p, data))}
    write(new, force=force)
    return list(placed)


def write_rulebook(book: Rulebook, out: Path, *, force: bool, keep: Path) -> None:
    """Write a rulebook. Even with `force`, never overwrite `keep`, the imported spreadsheet."""
    if out.is_dir() or disk.identity(out) == disk.identity(keep):
        raise Refusal(f"{out} cannot take the rulebook. Name a file for it, such as ours.toml.")
    write({out: (book.text or "").encode()}, force=force)


def write_list(book: Rulebook, list_name: str, out: Path, *, force: bool) -> None:
    """Write one of the library's lists as CSV or Excel, according to the suffix of `out`."""
    from statwright.spreadsheets.writing.entry_table import list_as_spreadsheet

    kind = out.suffix.lower().removeprefix(".")
    if kind not in ("csv", "xlsx"):
        raise Refusal(f"{out} cannot take a list. Name a file that ends in .csv or .xlsx.")
    write({out: list_as_spreadsheet(book, list_name, kind)}, force=force)


def _holds(path: Path, data: bytes) -> bool:
    return path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data


def write(placed: Mapping[Path, bytes], *, force: bool) -> None:
    """Write the files, creating any missing folders."""
    for folder in {path.parent for path in placed}:
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except (OSError, ValueError) as error:
            is_file = isinstance(error, FileExistsError)
            cause = "it is a file" if is_file else getattr(error, "strerror", error)
            raise Refusal(f"Cannot make the folder {folder}: {cause}. Choose another.") from None
    disk.write_new(placed, force=force)
