"""What Windows and macOS need, as far as any system can check it."""

from contextlib import closing
from pathlib import Path

from statwright.campaign.storage.store import Store
from statwright.cli.main import with_paths_expanded


def test_brackets_in_a_file_name_are_no_wildcard(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("kurn1.json", "kurn[1].json"):
        Path(name).touch()
    assert with_paths_expanded(["kurn[1].json", "kurn[1].*"]) == ["kurn[1].json"] * 2


def test_the_store_asks_for_a_full_flush(tmp_path, monkeypatch):
    # As it opens outside the tests, which turn flushing off.
    monkeypatch.setattr(Store, "__init__", Store.__init__.__wrapped__)
    with closing(Store(tmp_path / "store")) as store, store.reading() as db:
        assert db.execute("PRAGMA fullfsync").fetchone()[0] == 1
        assert db.execute("PRAGMA synchronous").fetchone()[0] == 3
