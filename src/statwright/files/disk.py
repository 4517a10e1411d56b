"""Reading files within limits, and replacing them so that a crash leaves the old or the new."""

import hashlib
import os
import shutil
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from statwright import limits
from statwright.errors import PastLimit, Refusal
from statwright.messages import Fix
from statwright.rulebook import load
from statwright.rulebook.model import Rulebook
from statwright.words import quote, suggest

T = TypeVar("T")

_LOCK = ".statwright.lock"
# Windows refuses a file while another program has it open, which is often only for a moment.
_RETRY_SECONDS = (0.01, 0.05, 0.1, 0.2, 0.5) if os.name == "nt" else ()


def _retried(use: Callable[[], T]) -> T:
    for seconds in _RETRY_SECONDS:
        with suppress(PermissionError):
            return use()
        time.sleep(seconds)
    return use()


@contextmanager
def _explained(doing: str, path: Path, fix: str) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise Refusal(f"Cannot {doing} {path}: {cause}. {fix}") from None


def read_bytes(path: Path, limit: int) -> bytes:
    fix = "Check its name and folder."
    with _explained("read", path, fix), _retried(lambda: path.open("rb")) as file:
        data = file.read(limit + 1)
    if len(data) > limit:
        raise PastLimit(f"{path} is past the limit of {limit:,} bytes. Is it the right file?")
    return data


def decode(data: bytes, name: object) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise Refusal(f"{name} is not UTF-8 text. Save it again as UTF-8.") from None


def read_rulebook_text(game: str | os.PathLike[str]) -> str:
    path = Path(game)
    with _explained("read", path, "Check its name and folder."):
        is_an_id = not path.suffix and len(path.parts) <= 1 and not path.is_file()
    if is_an_id:
        fix = suggest(str(game), load.built_in_ids())
        raise Refusal(f"There is no game {quote(game)}, and no rulebook file by that name. {fix}")
    return decode(read_bytes(path, limits.RULEBOOK_BYTES), path)


def open_game(game: str | os.PathLike[str], depth: int = 0) -> Rulebook:
    """Return a built-in game by its id, or a rulebook by its path, with any that it extends."""
    if isinstance(game, str) and load.find_built_in(game):
        return load.built_in(game)
    text, file = read_rulebook_text(game), Path(os.path.realpath(game))
    if name := load.home_made_base(text, str(game)):
        beside = (Path(game).parent / each for each in (name, f"{name}.toml"))
        if base := next(filter(os.path.isfile, beside), None):
            if depth == limits.EXTENDED_RULEBOOKS:
                raise PastLimit(f"{game}: {load.LONG_CHAIN}")
            book = load.over_game(text, str(game), open_game(base, depth + 1))
            return replace(book, file=file)
    return replace(load.from_text(text, str(game)), file=file)


def written_text(book: Rulebook) -> str | None:
    """Return the text in a rulebook's file, which lacks any game that it extends."""
    return read_rulebook_text(book.file) if book.file and book.spec.extended else None


def identity(path: Path) -> tuple[int, int] | None:
    """Return a file's identity, which is the same if `Kurn.json` is also `kurn.json`."""
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_dev, status.st_ino


@contextmanager
def locked(paths: Iterable[Path]) -> Iterator[None]:
    """Lock each path's folder, in a fixed order so that two commands never deadlock."""
    spelt = {Path(os.path.realpath(path)).parent for path in paths}
    # On macOS one folder has many real paths, which differ in case.
    folders = {identity(folder) or folder: folder for folder in spelt}
    with ExitStack() as held:
        for folder in sorted(folders.values(), key=lambda each: (str(each).casefold(), each)):
            with _explained("write in", folder, "Choose a folder that exists and can be written."):
                # Without this check, filelock would create a mistyped folder.
                folder.stat()
                held.enter_context(_lock(folder))
        yield


@contextmanager
def _lock(folder: Path) -> Iterator[None]:
    """Lock a folder with a file inside it, which applies to every account that writes there."""
    from filelock import FileLock, Timeout

    lock = FileLock(folder / _LOCK, timeout=limits.LOCK_SECONDS)
    try:
        lock.acquire()
    except Timeout:
        raise Refusal(f"Another command is still writing in {folder}. Try again.") from None
    try:
        yield
    finally:
        # Removed while it is still held: whoever was waiting on it sees that, and starts afresh.
        # Windows refuses, and there filelock removes it on release.
        with suppress(OSError):
            (folder / _LOCK).unlink()
        lock.release()


def write_all(files: Mapping[Path, bytes]) -> None:
    """Write every file to a temporary one, then move them all into place. Hold `locked`."""
    drafts: dict[Path, Path] = {}
    try:
        for path, data in files.items():
            with _explained(
                "write", path, "Nothing was changed. Check permissions and free space."
            ):
                real = Path(os.path.realpath(path))
                # Always the same name, so that the next save clears up after a killed one.
                mark = hashlib.sha256(os.fsencode(real.name)).hexdigest()[:16]
                drafts[real] = real.with_name(f".{mark}.tmp")
                _write_beside(real, drafts[real], data)
        saved = "Nothing was changed."
        for real in list(drafts):
            with _explained("replace", real, f"{saved} Close any program that has it open."):
                _retried(partial(drafts[real].replace, real))
                del drafts[real]
            saved = f"The files up to {real.name} were saved."
    finally:
        for draft in drafts.values():
            with suppress(OSError):
                draft.unlink()


def _write_beside(path: Path, draft: Path, data: bytes) -> None:
    replaces = path.exists()
    if replaces and not (path.is_file() and os.access(path, os.W_OK)):
        raise OSError("it is read-only, or not a plain file")
    draft.unlink(missing_ok=True)
    with draft.open("xb") as file:
        file.write(data)
        if replaces:
            # Only here could a power cut lose something that was safe before.
            file.flush()
            os.fsync(file.fileno())
            shutil.copymode(path, draft)


def write_new(files: Mapping[Path, bytes], *, force: bool) -> None:
    with locked(files):
        if not force and (taken := next(filter(os.path.lexists, files), None)):
            raise Refusal(f"{taken} exists already.", Fix.REPLACE)
        write_all(files)
