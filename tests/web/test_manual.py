"""The manual, as the web app shows it."""

import re
from urllib.parse import urljoin

START = "/manual/README.md#manual"


def test_the_first_screens_link_to_it(server):
    for who, path in ("GM", "/"), ("Ana", "{here}"):
        assert f'href="{START}"' in server.ask(who, "GET", path).text


def test_its_links_lead_to_pages_and_headings(server):
    pages, waiting, missing = {}, [START], set()
    while waiting:
        path, _, heading = waiting.pop().partition("#")
        if path not in pages:
            pages[path] = answer = server.ask("Ana", "GET", path)
            if answer.status_code != 200:
                missing.add(path)
            elif path.endswith(".md"):
                links = re.findall(r'<(?:a href|img src)="([^":]+)"', answer.text)
                waiting += [urljoin(path, link) for link in links]
        assert not heading or f'id="{heading}"' in pages[path].text, (path, heading)
    assert "/manual/docs/images/table.png" in pages
    assert not missing


def test_no_other_file_is_served(server):
    for file in "pyproject.toml", "docs/%2E%2E/pyproject.toml", "docs":
        assert server.ask("GM", "GET", f"/manual/{file}").status_code == 404
