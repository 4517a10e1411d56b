"""The server as a process: killed, interrupted, and unable to start."""

import itertools
import multiprocessing
import os
import random
import shutil
import signal
import socket
import subprocess
import sys
import threading
import time
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urlsplit

import httpx
import ifaddr
import pytest
import uvicorn
from campaign import sample
from common import ASCII_LOCALE
from web import child

from statwright.campaign.storage.store import Store
from statwright.cli.main import run, with_paths_expanded


def test_every_acknowledged_change_survives_fifty_kills(tmp_path, monkeypatch):
    seats = sample.build(path := tmp_path / "store")
    forks = "forkserver" in multiprocessing.get_all_start_methods()
    context = multiprocessing.get_context("forkserver" if forks else "spawn")
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parent.parent), prepend=os.pathsep)
    if forks:
        context.set_forkserver_preload(["web.child"])
    kurn, chance = seats.ids["Kurn"], random.Random(0)
    numbers, acknowledged = itertools.count(1), []
    client = httpx.Client(
        trust_env=False, headers={"Authorization": f"Bearer {seats.tokens['GM']}"}
    )

    def write(port, going):
        url = f"http://127.0.0.1:{port}/api/v1/campaigns/{seats.campaign}/characters/{kurn}/do"
        with suppress(httpx.TransportError):
            while amount := next(numbers):
                answer = client.post(url, json={"action": "hurt", "inputs": {"amount": amount}})
                acknowledged.append((amount, answer.json()["entry"]["id"]))
                going.set()

    for _ in range(50):
        ours, theirs = context.Pipe()
        process = context.Process(target=child.serve, args=(path, theirs), daemon=True)
        process.start()
        assert ours.poll(60)
        going, port = threading.Event(), ours.recv()
        writers = [threading.Thread(target=write, args=(port, going)) for _ in range(2)]
        for writer in writers:
            writer.start()
        assert going.wait(60)
        time.sleep(chance.uniform(0, 0.02))
        process.kill()
        for each in (process, *writers):
            each.join()
    with closing(client), closing(Store(path)) as seats.store, seats.table() as table:
        assert table.db.execute("PRAGMA integrity_check").fetchone()[0] == "ok"
        hurts = [e for e in table.log.latest(10**6) if e.story.title == "Kurn: Damage"]
        damage = table.read(kurn).fields["damage"]
    logged = {
        entry.id: change.after["fields.damage"] - (change.before["fields.damage"] or 0)
        for entry in hurts
        for change in entry.changes
    }
    assert len(acknowledged) >= 50 and all(logged[id] == amount for amount, id in acknowledged)
    # So no change is there without its entry, or an entry without its change.
    assert damage == sum(logged.values())


@contextmanager
def started(path):
    command = [sys.executable, "-m", "statwright", "serve", path, "--port", "0", "--no-browser"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen(command, env=os.environ | ASCII_LOCALE, **pipes) as process:
        try:
            yield process, next(line.strip() for line in process.stdout if line.startswith("http"))
        finally:
            process.kill()


def refusal(capsys, *arguments):
    assert run(["serve", *map(str, arguments), "--no-browser"]) == 1
    return capsys.readouterr().err


@pytest.mark.skipif(os.name == "nt", reason="Windows sends Ctrl-C to a whole console")
def test_an_evening_in_an_ascii_locale_ends_with_ctrl_c(tmp_path, capsys):
    seats = sample.build(path := tmp_path / "Zoë's campaigns")
    with started(path) as (process, address), httpx.Client(trust_env=False, timeout=60) as client:
        here = f"{address.partition('/join')[0]}/c/{seats.campaign}"
        client.get(address)
        assert "Zoë Ñandú 龍" in client.get(f"{here}/table").text
        file = client.get(f"{here}/characters/{seats.ids['Zoë Ñandú 龍']}/file")
        assert file.json()["name"] == "Zoë Ñandú 龍"
        assert client.post(f"{here}/name", json={"name": "Кира"}).is_success
        assert "is running on" in refusal(capsys, path, "--port", 0)
        with (
            client.stream("GET", f"{here}/events") as events,
            socket.create_connection(("127.0.0.1", urlsplit(address).port)) as asleep,
        ):
            half = "HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n\r\n{"
            asleep.sendall(f"POST /c/{seats.campaign}/name {half}".encode())
            client.get(here)
            for _ in range(2):
                process.send_signal(signal.SIGINT)
                time.sleep(0.2)
            assert process.wait(30) == 0
            events.read()
        assert process.stderr.read() == ""
    assert not Path(f"{path}-wal").exists()
    with closing(Store(path)) as seats.store, seats.table() as table:
        assert table.campaign.name == "Кира"


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such signals")
@pytest.mark.parametrize("name", ["SIGHUP", "SIGTERM"])
def test_a_copy_taken_after_a_signal_is_whole(tmp_path, name):
    seats = sample.build(path := tmp_path / "store")
    with started(path) as (process, address), httpx.Client(trust_env=False, timeout=60) as client:
        client.get(address)
        here = f"{address.partition('/join')[0]}/c/{seats.campaign}"
        assert client.post(f"{here}/name", json={"name": "Late"}).is_success
        process.send_signal(getattr(signal, name))
        process.wait(30)
        assert process.stderr.read() == ""
    with closing(Store(shutil.copy(path, tmp_path / "copy"))) as seats.store:
        assert seats.gm(lambda table: table.campaign.name) == "Late"


def test_share_listens_everywhere_and_links_to_the_home_network(tmp_path, monkeypatch, capsys):
    asked, listen = [], socket.create_server

    def on_loopback(address):
        asked.append(address[0])
        return listen(("127.0.0.1", 0))

    async def announce_and_stop(self, sockets):
        asked.append(self.site.addresses)
        self.ready()

    ips = ["127.0.0.1", "169.254.1.1", "172.17.0.1", ("::1", 0, 0), "10.0.0.5", "192.168.1.7"]
    adapter = SimpleNamespace(ips=[SimpleNamespace(ip=ip) for ip in ips])
    monkeypatch.setattr(socket, "create_server", on_loopback)
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: [adapter])
    monkeypatch.setattr(uvicorn.Server, "serve", announce_and_stop)
    for flags in ["--share"], []:
        assert run(["serve", str(tmp_path / "store"), "--no-browser", *flags]) == 0
        assert ("plain HTTP" in capsys.readouterr().out) == bool(flags)
    assert asked == ["", ["192.168.1.7", "10.0.0.5", "172.17.0.1"], "127.0.0.1", None]


def test_on_windows_only_paths_are_expanded(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GOLD", "secret")
    Path("Kurn.json").touch()
    texts = ["notes=50%GOLD% and $GOLD", "d%", "2d6*3"]
    assert with_paths_expanded(["*.json", *texts]) == ["Kurn.json", *texts]


def test_a_busy_port(tmp_path, capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        said = refusal(capsys, tmp_path / "store", "--port", taken.getsockname()[1])
    assert "Choose another with --port" in said and not any(tmp_path.iterdir())


def test_a_place_that_cannot_be_written(tmp_path, capsys):
    (tmp_path / "file").touch()
    (tmp_path / "locked").mkdir(0o500)
    places = [tmp_path, tmp_path / "missing" / "store", tmp_path / "file" / "store"]
    # An administrator writes even there.
    places += [] if os.access(tmp_path / "locked", os.W_OK) else [tmp_path / "locked" / "store"]
    for place in places:
        assert "can be written" in refusal(capsys, place, "--port", 0)
