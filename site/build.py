"""Writes the static site: the shell, the pages' own files, and Python with Statwright in it."""

import argparse
import gzip
import hashlib
import html
import json
import re
import shutil
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory

from statwright.campaign.rules.editions import without_templates
from statwright.errors import Refusal
from statwright.files.disk import open_game
from statwright.rulebook.model import TEMPLATES

HERE = Path(__file__).parent
PROJECT = HERE.parent
PACKAGE = PROJECT / "src/statwright"
KEPT = PROJECT / "dist/site-python"
PYODIDE = HERE / "node_modules/pyodide"
PYODIDE_FILES = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm")
# Only the commands, the listening server, the manual and the PDFs use these.
NOT_NEEDED = {
    "filelock",
    "ifaddr",
    "markdown-it-py",
    "platformdirs",
    "pypdf",
    "rich",
    "typer",
    "typst",
    "uvicorn",
}
NOT_SHIPPED = shutil.ignore_patterns("__pycache__", "cli", "static", "*.typ")
# The larger parts of Python and of the libraries that the app never imports.
LEFT_OUT = """
    _markupbase.py _pydatetime.py _pyio.py _pyrepl argparse.py asyncio/proactor_events.py
    asyncio/tools.py asyncio/windows* bdb.py cmd.py code.py compileall.py
    concurrent/futures/process.py concurrent/interpreters configparser.py cProfile.py ctypes
    doctest.py email/_header_value_parser.py email/contentmanager.py email/generator.py
    email/headerregistry.py email/mime email/policy.py encodings/cp[!4]* encodings/iso*
    encodings/k* encodings/mac* filecmp.py fileinput.py ftplib.py getopt.py gettext.py
    html/parser.py http/cookiejar.py http/server.py imaplib.py logging/config.py
    logging/handlers.py mailbox.py modulefinder.py multiprocessing optparse.py pdb.py
    pickletools.py plistlib.py poplib.py profile.py pstats.py pyclbr.py pydoc.py rlcompleter.py
    sched.py shelve.py smtplib.py socketserver.py statistics.py symtable.py tabnanny.py tarfile.py
    timeit.py trace.py unittest wave.py wsgiref xml/dom xmlrpc zipapp.py

    **/*.so **/*.pyd **/*.pyi **/__main__.py */METADATA */RECORD bin share
    anyio/_backends/_trio.py anyio/pytest_plugin.py fastapi/.agents idna* jinja2/ext.py
    jinja2/sandbox.py lark/grammars/python.lark lark/tools pydantic_core* pydantic/experimental
    pydantic/mypy.py pydantic/v1 pyodide/console.py segno/cli.py segno/helpers.py
    starlette/testclient.py
"""


def build(out: Path, game: str | None, with_templates: bool) -> None:
    book = open_game(game) if game else None
    text = (book and (book.text if with_templates else without_templates(book))) or ""
    if out.exists() and any(out.iterdir()) and not (out / "service-worker.js").exists():
        raise Refusal(f"{out} holds other files than a site's. Choose an empty folder.")
    with TemporaryDirectory() as folder:
        site = Path(folder, "site")
        shutil.copytree(HERE / "shell", site, ignore=shutil.ignore_patterns("*.py", "__pycache__"))
        shutil.copytree(PACKAGE / "web/static", site / "static")
        shutil.copytree(python_folder(book and book.file, text), site / "python")
        published = book and {"id": book.id, "text": text, "edition": digest(text.encode())}
        (site / "game.json").write_text(json.dumps(published), "utf-8")
        name = book.name if book else "Statwright"
        fill_in(site / "index.html", NAME=html.escape(name))
        fill_in(site / "manifest.json", NAME=json.dumps(name)[1:-1])
        list_files(site)
        shutil.rmtree(out, ignore_errors=True)
        shutil.copytree(site, out)
    if book and book.entries(TEMPLATES) and not with_templates:
        print("The NPC templates are left out. TEMPLATES=yes or --with-templates publishes them.")


def python_folder(game_file: Path | None, published: str) -> Path:
    """Return the site's Python, which is slow to make, and so is kept until its sources change."""
    sources = [HERE / name for name in ("build.py", "package.json", "precompile.mjs")]
    sources += [PROJECT / "constraints.txt", PROJECT / "pyproject.toml"]
    with TemporaryDirectory() as folder:
        app, made = Path(folder, "app"), Path(folder, "python")
        shutil.copytree(PACKAGE, app / "statwright", ignore=NOT_SHIPPED)
        # The app wants this folder, though the service worker serves its files.
        (app / "statwright/web/static").mkdir()
        (app / "statwright/web/static/none").touch()
        shutil.copytree(PROJECT / "examples", app / "statwright/examples")
        if game_file and game_file.is_relative_to(examples := (PROJECT / "examples").resolve()):
            # Or else its templates would be published with the examples.
            copy = app / "statwright/examples" / game_file.relative_to(examples)
            copy.write_text(published, "utf-8")
        shutil.copy(HERE / "shell/bridge.py", app)
        kept = KEPT / digest(*(each.read_bytes() for each in (*sources, *files_in(app))))
        if not kept.exists():
            make_python(made, app, Path(folder, "libraries"))
            shutil.rmtree(KEPT, ignore_errors=True)
            shutil.copytree(made, KEPT / "unfinished").rename(kept)
    return kept


def make_python(target: Path, app: Path, libraries: Path) -> None:
    """Write Pyodide, a zip that it imports from, and one for the app, which needs real files."""
    run("npm", "install", "--silent", "--no-package-lock", "--no-audit", "--ignore-scripts")
    target.mkdir()
    for name in PYODIDE_FILES:
        shutil.copy(PYODIDE / name, target)
    lock = json.loads((PYODIDE / "pyodide-lock.json").read_text("utf-8")) | {"packages": {}}
    (target / "pyodide-lock.json").write_text(json.dumps(lock), "utf-8")

    install_libraries(libraries, app, lock["info"])
    shutil.unpack_archive(PYODIDE / "python_stdlib.zip", libraries)
    for pattern in LEFT_OUT.split():
        for path in list(libraries.glob(pattern)):
            (shutil.rmtree if path.is_dir() else Path.unlink)(path)
    (core,) = app.glob("pydantic_core/*.so")
    core = core.rename(core.with_name("_pydantic_core.so"))
    run("node", "precompile.mjs", libraries, app)
    # python.js links it, and Python only has to find a file of its name.
    core.rename(target / "pydantic_core.wasm")
    core.touch()
    pack(libraries, target / "python_stdlib.zip")
    pack(app, target / "statwright.zip")


def install_libraries(pure: Path, compiled: Path, pyodide: dict[str, str]) -> None:
    """Install the project's pinned dependencies, with pydantic-core as built for Pyodide."""
    project = tomllib.loads((PROJECT / "pyproject.toml").read_text("utf-8"))["project"]
    names = {re.split(r"[^\w.-]", each)[0] for each in project["dependencies"]} - NOT_NEEDED
    pip = (sys.executable, "-m", "pip", "install", "--quiet", "--disable-pip-version-check")
    pip += ("--no-compile", "--only-binary=:all:", "-c", PROJECT / "constraints.txt", "--target")
    run(*pip, pure, "--no-warn-conflicts", *sorted(names))
    version, platform = pyodide["python"], f"pyemscripten_{pyodide['abi_version']}_wasm32"
    for_pyodide = ("--python-version", version, "--platform", platform, "--no-deps")
    run(*pip, compiled, *for_pyodide, "pydantic-core")


def files_in(folder: Path) -> list[Path]:
    return sorted(each for each in folder.rglob("*") if each.is_file())


def digest(*contents: bytes) -> str:
    return hashlib.sha256(b"\0".join(contents)).hexdigest()[:16]


def pack(folder: Path, target: Path) -> None:
    """Zip it uncompressed, so that each start is quicker."""
    with zipfile.ZipFile(target, "w") as archive:
        for file in files_in(folder):
            name = file.relative_to(folder).as_posix()
            archive.writestr(zipfile.ZipInfo(name), file.read_bytes())


def list_files(site: Path) -> None:
    """Tell the service worker what to keep. Any change gives it a new version, hence an update."""
    version = digest(*(file.read_bytes() for file in files_in(site)))
    fill_in(site / "python.js", VERSION=version)
    # Many hosts compress nothing, so the service worker unpacks what only it will fetch.
    listed, first_page = [], (site / "index.html").read_text("utf-8")
    for file in files_in(site):
        name, data, packed = file.relative_to(site).as_posix(), file.read_bytes(), None
        if name.startswith(("python/", "static/")) and f'"{name}"' not in first_page:
            # Not .gz, which some hosts unpack on the way.
            packed, data = f"{name}.{digest(data)}.packed", gzip.compress(data, mtime=0)
            file.rename(site / packed).write_bytes(data)
        if name != "service-worker.js":
            listed.append({"name": name, "bytes": len(data), "packed": packed})
    fill_in(site / "service-worker.js", VERSION=version, FILES=json.dumps(listed))


def fill_in(file: Path, **values: str) -> None:
    text = re.sub(r"__([A-Z]+)__", lambda blank: values[blank[1]], file.read_text("utf-8"))
    file.write_text(text, "utf-8")


def run(program: str, *arguments: str | Path) -> None:
    if not (path := shutil.which(program)):
        raise Refusal(f"Building the site needs {program}. Install Node.js, version 20 or later.")
    if subprocess.run([path, *arguments], cwd=HERE, check=False).returncode:
        raise Refusal(f"The site was not built, because {Path(program).name} failed. See above.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--game", help="a rulebook file or a game's id, for the site to open on")
    parser.add_argument("--out", type=Path, default=PROJECT / "dist/site", help="the folder")
    parser.add_argument(
        "--with-templates", action="store_true", help="publish the NPC templates and their notes"
    )
    asked = parser.parse_args()
    try:
        build(asked.out, asked.game, asked.with_templates)
    except Refusal as refusal:
        sys.exit(str(refusal))
    print(f"The site is in {asked.out}. Any static host can serve that folder.")
