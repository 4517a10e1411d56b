"""The manual, shown from the Markdown files that are installed with the app."""

import re
from pathlib import Path
from urllib.parse import urljoin, urlsplit

from fastapi import APIRouter, Response
from fastapi.responses import FileResponse
from markupsafe import Markup

from statwright.campaign.storage.records import NotFound
from statwright.rulebook.samples import project_folder
from statwright.web import render
from statwright.web.http.access import Anyone

router = APIRouter()

_FILES = ("README.md", "CHANGELOG.md", "docs/**/*.md", "docs/images/*.png", "examples/*.toml")


def files() -> dict[str, Path]:
    """Return the manual's files by their paths in the project, which its links follow."""
    root = project_folder()
    return {path.relative_to(root).as_posix(): path for each in _FILES for path in root.glob(each)}


@router.get("/manual/{file:path}")
def manual(visitor: Anyone, file: str) -> Response:
    path = files().get(file)
    if path is None:
        raise NotFound("That file is not part of the installed manual.")
    if path.suffix != ".md":
        return FileResponse(path, media_type="image/png" if path.suffix == ".png" else "text/plain")
    text = path.read_text("utf-8")
    title = text.partition("\n")[0].lstrip("# ")
    return render.html("manual.html", title=title, body=_html(file, text))


def _html(file: str, text: str) -> Markup:
    # The static site has neither the manual nor this library.
    from markdown_it import MarkdownIt

    parser = MarkdownIt("js-default")
    tokens, installed = parser.parse(text), files()
    for index, token in enumerate(tokens):
        # The pages' security policy forbids inline styles, which align a table's columns.
        token.attrs.pop("style", None)
        if token.type == "table_open":
            # A wide table scrolls, so the keyboard must be able to reach it.
            token.attrs["tabindex"] = 0
        if token.type == "heading_open":
            heading = re.sub(r"[^\w -]", "", tokens[index + 1].content.lower())
            token.attrs["id"] = heading.replace(" ", "-")
        for link in token.children or ():
            target = urlsplit(urljoin(file, str(link.attrs.get("href", ""))))
            if not target.scheme and target.path not in installed:
                del link.attrs["href"]
    return Markup(parser.renderer.render(tokens, parser.options, {}))
