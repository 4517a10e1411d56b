"""What only a process of its own can show."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from common import ASCII_LOCALE

import statwright

STATWRIGHT = [sys.executable, "-m", "statwright"]


def test_accents_survive_an_ascii_locale(terminal):
    command = [*STATWRIGHT, "new", "talislanta", "name=Zoë Ñandú 龍", "-o", "z.json"]
    done = subprocess.run(command, env=os.environ | ASCII_LOCALE, capture_output=True, check=True)
    assert "Zoë Ñandú 龍" in done.stdout.decode()
    assert statwright.load("z.json").name == "Zoë Ñandú 龍"


def test_tables_survive_an_ascii_locale_and_only_what_is_used_is_loaded(terminal):
    Path("t.csv").write_text("name,str\nZoë 龍,1\n", "utf-8")
    script = """
import sys
from statwright.cli.main import run
assert not {"statwright.analysis.combat", "statwright.analysis.builds"} & sys.modules.keys()
assert not run("import t.csv --game talislanta -o out --json".split())
assert not run("npc yaugs -o npcs --json".split())
assert not run("export out --as csv -o back.csv --json".split())
assert not run("export out --as markdown -o md --json".split())
assert not {"typst", "openpyxl"} & sys.modules.keys()
"""
    subprocess.run([sys.executable, "-c", script], env=os.environ | ASCII_LOCALE, check=True)
    assert "Zoë 龍" in Path("back.csv").read_text("utf-8")


@pytest.mark.skipif(os.name == "nt", reason="Windows reports a closed pipe as another error")
def test_a_closed_pipe_is_quiet():
    reader, writer = os.pipe()
    os.close(reader)
    buffered = {key: value for key, value in os.environ.items() if key != "PYTHONUNBUFFERED"}
    command = [*STATWRIGHT, "roll", "d6"]
    done = subprocess.run(command, env=buffered, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert done.returncode == 1
    assert b"Traceback" not in done.stderr and b"Exception" not in done.stderr


def test_commands_at_once_lose_no_change(fight):
    script = (
        "from statwright.cli.main import run\n"
        "for _ in range(8): assert run(['set', 'kurn.json', 'xp+=1', '--json']) == 0"
    )
    command = [sys.executable, "-c", script]
    workers = [subprocess.Popen(command, stdout=subprocess.DEVNULL) for _ in range(3)]
    assert [worker.wait(60) for worker in workers] == [0, 0, 0]
    assert statwright.load("kurn.json")["xp"] == 24
    assert fight.files().keys() == {"kurn.json", "rat.json"}


def test_a_killed_save_leaves_the_old_file_and_the_next_clears_up(fight):
    script = (
        "import os; os.fsync = lambda file: os._exit(9)\n"
        "from statwright.cli.main import run; run(['set', 'kurn.json', 'xp=5'])"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 9
    assert json.loads(Path("kurn.json").read_bytes())["name"] == "Kurn"
    assert fight.json("set kurn.json xp+=1")["values"]["xp"] == 1
    assert fight.files().keys() == {"kurn.json", "rat.json"}


@pytest.mark.parametrize(
    ("failure", "status", "told"),
    [(KeyboardInterrupt(), 130, ""), (OSError(28, "No space left"), 1, "Nothing was changed")],
)
def test_a_save_that_is_stopped_changes_nothing(fight, monkeypatch, failure, status, told):
    def fail(file):
        raise failure

    monkeypatch.setattr(os, "fsync", fail)
    assert told in fight.refusal("set kurn.json xp=5", status)
