"""A process that dies halfway through writing an upgrade loses nothing.

The system ends a process that writes past its limit on a file's size. That gives it no chance to
tidy up, as with any kill, and it comes at the same byte every time.
"""

import shutil
import signal
import subprocess
import sys
from contextlib import closing

import pytest
from promises.stored import FIRST, SECOND, THIRD

import statwright
from statwright.campaign.storage import backup
from statwright.campaign.storage.store import Store

pytestmark = [
    pytest.mark.skipif(sys.platform == "win32", reason="Windows has no limit on a file's size."),
    pytest.mark.parametrize("folder", [FIRST, SECOND], ids=lambda folder: folder.name),
]

SCRIPT = """
import resource, signal
from pathlib import Path
import statwright
from statwright.campaign.storage import backup
from statwright.campaign.storage.store import Store
{setup}
signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_FSIZE, ({size}, {size}))
{work}
"""


def kill_at(size, path, work, setup=""):
    """Runs some Python in the path's folder until it writes past this size of file."""
    script = SCRIPT.format(size=size, setup=setup, work=work)
    ended = subprocess.run([sys.executable, "-B", "-c", script], cwd=path.parent, timeout=120)
    assert ended.returncode == -signal.SIGXFSZ


def contents(path):
    """Returns all that a store holds once a server has opened it."""
    with closing(Store(path)) as store:
        backup.discard_unfinished(store)
        with store.reading() as db:
            return list(db.iterdump())


def test_a_half_written_upgrade_is_made_again(folder, tmp_path):
    old = folder / "store.statwright"
    path, whole = (shutil.copyfile(old, tmp_path / name) for name in ("store", "whole"))
    expected = contents(whole)
    kill_at(whole.stat().st_size - 1, path, "Store(Path('store'))")
    assert path.read_bytes() not in (old.read_bytes(), whole.read_bytes())
    assert path.with_name("store-journal").exists()
    assert contents(path) == expected


def test_a_half_restored_backup_leaves_nothing_and_can_be_restored_again(folder, tmp_path):
    path = shutil.copyfile(THIRD / "store.statwright", tmp_path / "store")
    file = shutil.copyfile(folder / "backup.statwright", tmp_path / "backup")
    before = contents(path)
    size = path.stat().st_size
    kill_at(size, path, "backup.restore(Store(Path('store')), Path('backup'), 'the backup')")
    assert path.with_name("store-journal").exists()
    assert contents(path) == before
    with closing(Store(path)) as store:
        assert len(backup.restore(store, file, "the backup")) == 1


def test_a_half_saved_character_is_still_the_old_file(folder, tmp_path):
    old = folder / "house.json"
    path = shutil.copyfile(old, tmp_path / "hero.json")
    kill_at(100, path, "hero.save('hero.json')", setup="hero = statwright.load('hero.json')")
    assert [each.stat().st_size for each in tmp_path.glob(".*.tmp")] == [100]
    assert path.read_bytes() == old.read_bytes()
    statwright.load(path).save(path)
    assert list(tmp_path.iterdir()) == [path]
