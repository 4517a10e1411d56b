import os
import stat
from pathlib import Path

import pytest

from statwright import limits
from statwright.errors import PastLimit, Refusal
from statwright.files import disk

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX modes and links")


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "old.json"
    path.write_bytes(b"old")
    return path


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_no_file_is_replaced_until_all_are_written(old):
    with pytest.raises(Refusal, match="Nothing was changed"):
        disk.write_all({old: b"new", old.parent / "gone" / "b.json": b"new"})
    assert contents(old.parent) == {"old.json": b"old"}


def test_a_file_that_cannot_be_replaced_says_which_were(old, monkeypatch):
    replace = Path.replace

    def in_use(draft, path):
        if path.name == "b.json":
            raise PermissionError(13, "In use")
        replace(draft, path)

    monkeypatch.setattr(Path, "replace", in_use)
    with pytest.raises(Refusal, match=r"b\.json: In use\. The files up to old\.json were saved"):
        disk.write_all({old: b"new", old.with_name("b.json"): b"new"})
    assert contents(old.parent) == {"old.json": b"new"}


@pytest.mark.parametrize("method", ["open", "replace"])
def test_a_file_that_is_in_use_for_a_moment_is_waited_for(old, monkeypatch, method):
    use, failures = getattr(Path, method), [PermissionError(13, "In use")] * 2

    def in_use(path, argument):
        if failures:
            raise failures.pop()
        return use(path, argument)

    monkeypatch.setattr(disk, "_RETRY_SECONDS", (0, 0))
    monkeypatch.setattr(Path, method, in_use)
    assert disk.read_bytes(old, 3) == b"old"
    disk.write_all({old: b"new"})
    assert (disk.read_bytes(old, 3), failures) == (b"new", [])


@posix_only
def test_a_folder_with_two_real_paths_is_locked_once(old, monkeypatch):
    # A link that is not resolved stands for the same name in another case.
    other = old.with_name("other")
    other.symlink_to(old.parent)
    monkeypatch.setattr(os.path, "realpath", lambda path, **how: os.fspath(path))
    monkeypatch.setattr(limits, "LOCK_SECONDS", 0)
    disk.write_new({old: b"new", other / "b.json": b"new"}, force=True)
    assert old.read_bytes() == old.with_name("b.json").read_bytes() == b"new"


def test_a_read_only_file_is_left_alone(old, monkeypatch):
    monkeypatch.setattr(os, "access", lambda path, mode: False)
    with pytest.raises(Refusal, match="read-only"):
        disk.write_new({old: b"new"}, force=True)
    assert old.read_bytes() == b"old"


def test_a_read_only_folder_is_named(old, monkeypatch):
    def refuse(*arguments, **more):
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr("filelock.FileLock.acquire", refuse)
    with pytest.raises(Refusal, match=r"Cannot write in .*: Permission denied"):
        disk.write_new({old: b"new"}, force=True)


def test_one_file_in_the_way_stops_them_all(old):
    with pytest.raises(Refusal, match="exists already"):
        disk.write_new({old.with_name("b.json"): b"new", old: b"new"}, force=False)
    assert contents(old.parent) == {"old.json": b"old"}


def test_a_lock_that_stays_held_is_a_refusal(old, monkeypatch):
    monkeypatch.setattr(limits, "LOCK_SECONDS", 0)
    with disk.locked([old]), pytest.raises(Refusal, match="Another command"):
        disk.write_new({old: b"new"}, force=True)
    assert contents(old.parent) == {"old.json": b"old"}


@posix_only
def test_a_save_keeps_a_link_and_the_files_mode(old):
    link = old.with_name("link.json")
    link.symlink_to(old)
    old.chmod(0o600)
    disk.write_new({link: b"new"}, force=True)
    assert link.is_symlink()
    assert (old.read_bytes(), stat.S_IMODE(old.stat().st_mode)) == (b"new", 0o600)


def test_reading_stops_at_the_limit(old):
    assert disk.read_bytes(old, 3) == b"old"
    with pytest.raises(PastLimit):
        disk.read_bytes(old, 2)
