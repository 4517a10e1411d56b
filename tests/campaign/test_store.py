"""The file: versions, failures, damage and backups."""

import os
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest
from campaign import sample

from statwright.campaign import play, players
from statwright.campaign.characters import roster, sheets
from statwright.campaign.encounter import tracker
from statwright.campaign.history.undo import undo
from statwright.campaign.rules import settings
from statwright.campaign.storage import backup
from statwright.campaign.storage import store as storing
from statwright.campaign.storage.store import Store, StoreFailure
from statwright.campaign.view import CampaignView
from statwright.errors import Refusal

FORMAT = len(storing.MIGRATIONS)


def run(path, script):
    with closing(sqlite3.connect(path)) as db:
        db.executescript(script)


def version(path):
    with closing(sqlite3.connect(path)) as db:
        return db.execute("PRAGMA user_version").fetchone()[0]


def later_release(monkeypatch, *scripts):
    monkeypatch.setattr(storing, "MIGRATIONS", [*storing.MIGRATIONS, *scripts])


def test_migrations_run_in_order_and_once(fight, path, monkeypatch):
    before = sample.contents(fight.store)
    fight.store.close()
    later_release(monkeypatch, "CREATE TABLE maps (name)", "INSERT INTO maps VALUES ('Cymril')")
    for _ in range(2):
        with closing(Store(path)) as store:
            assert sample.contents(store) == before | {"maps": [("Cymril",)]}
    assert version(path) == FORMAT + 2


def test_a_migration_that_fails_leaves_the_store_as_it_was(fight, path, monkeypatch):
    before = sample.contents(fight.store)
    fight.store.close()
    later_release(monkeypatch, "DELETE FROM log; INSERT INTO nowhere VALUES (1)")
    with pytest.raises(StoreFailure):
        Store(path)
    monkeypatch.undo()
    with closing(Store(path)) as store:
        assert (version(path), sample.contents(store)) == (FORMAT, before)


def newer(path):
    Store(path).close()
    run(path, f"PRAGMA user_version = {FORMAT + 1}")


def cut_off(path):
    Store(path).close()
    path.write_bytes(path.read_bytes()[:5000])


STRANGE_FILES = [
    (newer, "Upgrade Statwright"),
    (lambda path: run(path, "CREATE TABLE songs (title)"), "another program's database"),
    (lambda path: path.write_text('{"format": 1}' * 50, "utf-8"), "not a file of campaigns"),
    (cut_off, "is damaged"),
]


@pytest.mark.parametrize(("make", "message"), STRANGE_FILES)
def test_a_strange_file_is_refused_and_left_alone(store, tmp_path, make, message):
    make(file := tmp_path / "strange")
    before = file.read_bytes()
    for use in (lambda: Store(file), lambda: backup.restore(store, file, "the file")):
        with pytest.raises(Refusal, match=message) as refusal:
            use()
        assert not isinstance(refusal.value, StoreFailure)
    assert file.read_bytes() == before


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such file name")
def test_a_store_called_memory_is_still_a_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Store(Path(":memory:")).close()
    assert version(tmp_path / ":memory:") == FORMAT


def test_an_action_and_its_entry_are_stored_together_or_not_at_all(fight):
    kurn, _, zoe, _ = fight.encounter().ids
    before = sample.contents(fight.store)
    with fight.store.transaction() as db:
        db.execute("CREATE TEMP TRIGGER no AFTER INSERT ON log BEGIN SELECT RAISE(FAIL, 'no'); END")
    for operation in [
        lambda table: play.do(table, kurn, "attack", targets=[zoe], dice="15"),
        lambda table: sheets.add_bonus(table, kurn, "Rage", {"str": 1}, 2),
        lambda table: sheets.begin(table, "New"),
        lambda table: roster.archive(table, kurn, True),
        tracker.next_turn,
        tracker.end,
        undo,
    ]:
        with pytest.raises(StoreFailure):
            fight.gm(operation)
        assert sample.contents(fight.store) == before


@pytest.mark.parametrize(
    "damage",
    ['\'{"format": 1, "ga\'', "'[]'", "x'ff00'", "CAST(x'22ff' AS TEXT)", "7"],
)
def test_an_unreadable_character_stops_no_fight_and_is_kept(fight, path, damage):
    kurn, _, zoe, _ = fight.encounter().ids
    run(path, f"UPDATE characters SET document = {damage} WHERE id = '{kurn}'")
    stored = fight.gm(lambda table: table.document(table.member(kurn)))
    with pytest.raises(Refusal, match="Kurn cannot be read"):
        fight.character(kurn)
    fight.gm(sheets.edit, zoe, {"damage": 5})
    fight.gm(play.rest)
    fight.gm(tracker.join, [kurn])
    fight.gm(tracker.next_turn)
    fight.gm(sample.adopt, 'extends = "talislanta"')
    fight.gm(tracker.end)
    assert fight.value(zoe, "damage") == 0
    assert fight.gm(lambda table: table.document(table.member(kurn))) == stored


def whole(seats):
    with seats.table() as table:
        members = [*table.members(), *table.members(archived=True)]
        name = table.campaign.name.removesuffix(" (restored)")
        return (
            table.campaign.model_copy(update={"id": "", "name": name}),
            [(member, table.document(member)) for member in members],
            [(each.id, each.name, each.token is None) for each in players.everyone(table)],
            table.log.latest(1000),
        )


def test_a_backup_is_restored_whole_with_new_links(fight, tmp_path):
    fight.gm(sample.adopt, 'extends = "talislanta"\nname = "Ours"')
    fight.gm(settings.set_options, {"offsets": False})
    fight.gm(roster.archive, fight.npc("Retired"), True)
    fight.gm(tracker.next_turn)
    backup.back_up(fight.store, fight.campaign, file := tmp_path / "backup")
    data = file.read_bytes()
    assert not any(word.encode() in data for word in (*fight.tokens.values(), "Olga"))
    with closing(Store(tmp_path / "elsewhere")) as elsewhere:
        for store in elsewhere, fight.store:
            (id,) = backup.restore(store, file, "the backup")
            copy = replace(fight, store=store, campaign=id)
            assert id != fight.campaign and whole(copy) == whole(fight)
            copy.gm(undo)
            assert copy.encounter().turn == fight.ids["Kurn"] != fight.encounter().turn


def test_an_old_backup_is_restored_by_a_later_release(fight, tmp_path, monkeypatch):
    backup.back_up(fight.store, fight.campaign, file := tmp_path / "backup")
    later_release(monkeypatch, "ALTER TABLE characters ADD COLUMN portrait TEXT")
    with closing(Store(tmp_path / "later")) as store:
        (id,) = backup.restore(store, file, "the backup")
        assert whole(replace(fight, store=store, campaign=id)) == whole(fight)


def test_unreadable_rules_are_backed_up_and_restored(fight, path, tmp_path):
    run(path, "UPDATE campaigns SET rulebook = 'extends = '")
    backup.back_up(fight.store, fight.campaign, file := tmp_path / "backup")
    copy = replace(fight, campaign=backup.restore(fight.store, file, "the backup")[0])
    assert whole(copy) == whole(fight) and len(copy.gm(CampaignView.members)) == 4


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("CREATE TRIGGER t AFTER INSERT ON log BEGIN SELECT 1; END", "altered"),
        ("PRAGMA user_version = 0", "altered"),
        ("UPDATE log SET story = '{'", "damaged"),
        ('UPDATE campaigns SET encounter = \'{"turn": "nobody"}\'', "damaged"),
        ("DELETE FROM campaigns", "holds no campaign"),
    ],
)
def test_a_tampered_backup_adds_nothing(fight, tmp_path, change, message):
    backup.back_up(fight.store, fight.campaign, file := tmp_path / "backup")
    run(file, change)
    before = sample.contents(fight.store)
    with pytest.raises(Refusal, match=message):
        backup.restore(fight.store, file, "the backup")
    assert sample.contents(fight.store) == before


def test_a_copy_of_the_file_alone_has_every_change(fight, path, tmp_path):
    fight.gm(sheets.edit, fight.ids["Kurn"], {"damage": 5})
    with closing(Store(shutil.copy(path, tmp_path / "copy"))) as copy:
        assert sample.contents(copy) == sample.contents(fight.store)
    assert {file.name for file in tmp_path.iterdir()} == {"store", "copy"}


def test_a_store_that_was_left_with_a_wal_opens_whole(fight, path, tmp_path):
    fight.store.close()
    with closing(sqlite3.connect(path)) as db:
        db.executescript("PRAGMA journal_mode = WAL; UPDATE campaigns SET name = 'In the WAL'")
        for suffix in "", "-wal", "-shm":
            shutil.copy(f"{path}{suffix}", tmp_path / f"left{suffix}")
    left = tmp_path / "left"
    assert b"In the WAL" not in left.read_bytes()
    with closing(Store(left)) as store:
        assert replace(fight, store=store).gm(lambda table: table.campaign.name) == "In the WAL"
        assert b"In the WAL" in left.read_bytes() and list(tmp_path.glob("left*")) == [left]


@pytest.mark.parametrize("lost", [1, 100, 4096, 5000])
def test_a_backup_that_is_cut_short_is_refused(fight, tmp_path, lost):
    backup.back_up(fight.store, fight.campaign, file := tmp_path / "backup")
    file.write_bytes(file.read_bytes()[:-lost])
    before = sample.contents(fight.store)
    with pytest.raises(Refusal, match="is damaged"):
        backup.restore(fight.store, file, "the backup")
    assert sample.contents(fight.store) == before


def test_a_backup_holds_what_was_played_while_it_was_made(fight, tmp_path, monkeypatch):
    actions = [lambda: fight.gm(sheets.edit, fight.ids["Kurn"], {"damage": 5})]
    monkeypatch.setattr(storing, "_SNAPSHOT_PAGES", 4)
    monkeypatch.setattr(fight.store, "give_way", lambda: actions and actions.pop()())
    backup.back_up(fight.store, fight.campaign, file := tmp_path / "backup")
    (id,) = backup.restore(fight.store, file, "the backup")
    assert not actions and whole(replace(fight, campaign=id)) == whole(fight)


def test_nothing_stays_of_a_restore_that_was_killed(fight, path, tmp_path, monkeypatch):
    def kill():
        shutil.copytree(tmp_path, tmp_path / "killed")
        raise Refusal("Killed.")

    monkeypatch.setattr(backup, "_BATCH_SECONDS", 0)
    before = sample.contents(fight.store)
    with fight.store.scratch_file() as file, pytest.raises(Refusal, match="Killed"):
        backup.back_up(fight.store, fight.campaign, file)
        backup.restore(fight.store, file, "the backup", kill)
    with closing(Store(left := tmp_path / "killed" / path.name)) as store:
        assert sample.contents(store) != before and len(list(left.parent.iterdir())) == 2
        store.clear_scratch()
        backup.discard_unfinished(store)
        assert sample.contents(store) == before and list(left.parent.iterdir()) == [left]
