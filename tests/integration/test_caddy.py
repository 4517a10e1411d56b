"""The manual's Caddyfile, in a real Caddy with TLS on loopback."""

import os
import re
import shutil
import socket
import subprocess
from contextlib import contextmanager

import pytest
from browser.serving import Campaign, Server
from browser.visiting import PHONE, go, panel, press, roll, settle
from common import DOCS
from playwright.sync_api import Error, expect

MANUAL = DOCS / "online.md"
# Caddy is told to hang up on a stream that is silent for so long.
IDLE_SECONDS = 18
ON_LOOPBACK = """{
admin off
skip_install_trust
default_bind 127.0.0.1
auto_https disable_redirects
"""


@contextmanager
def caddy(folder, host, port):
    """Gives the lines that it logs once it is ready."""
    assert shutil.which("caddy"), "Install Caddy, and put it on the path."
    recipe = re.search(r"```caddyfile[^\n]*\n\{\n(.*?)```", MANUAL.read_text("utf-8"), re.S)[1]
    impatient = f"127.0.0.1:{port} {{\ntransport http {{\nread_timeout {IDLE_SECONDS}s\n}}\n}}"
    recipe = recipe.replace("table.example", host).replace("127.0.0.1:8420", impatient)
    (folder / "Caddyfile").write_text(ON_LOOPBACK + recipe, "utf-8")
    env = os.environ | dict.fromkeys(["HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"], str(folder))
    command = ["caddy", "run"]
    with subprocess.Popen(command, cwd=folder, env=env, stderr=subprocess.PIPE, text=True) as run:
        try:
            assert any("certificate obtained" in line for line in run.stderr)
            yield run.stderr
        finally:
            run.kill()


@pytest.fixture
def online(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        # Browsers take any such name for this computer, and Caddy certifies it itself.
        host = f"table.localhost:{free.getsockname()[1]}"
    server = Server(tmp_path / "store", "--public-url", f"https://{host}")
    try:
        with caddy(tmp_path, host, server.port) as log:
            yield server, f"https://{host}", log
    finally:
        server.stop()


def test_two_players_finish_a_fight(online, browser):
    server, public, log = online
    campaign = Campaign(server, "talislanta")
    table = f"{public}/c/{campaign.id}/table"

    def visit(link):
        page = browser.new_page(ignore_https_errors=True, viewport=PHONE, reduced_motion="reduce")
        page.goto(link)
        go(page, table)
        return page

    gm, links, phones = visit(server.link.replace(server.address, public)), [], []
    fighters = [campaign.npc("Ogre", {"race_hp": 16})]
    campaign.api("PUT", f"/characters/{fighters[0]}/visibility", visibility="seen")
    for name in "Ann", "Bob":
        invited = server.ask("POST", f"{campaign.here}/players", name=name)["panel"]
        links.append(re.search(r'value="(https://.*?)"', server.client.get(invited).text)[1])
        fighters.append(hero := campaign.hero(f"{name}'s hero", {"weapons.Sword.dr": 8}))
        server.ask("POST", f"{campaign.here}/characters/{hero}/player", player=invited[-12:])
        phones.append(visit(links[-1]))
    assert [each["secure"] for each in phones[0].context.cookies()] == [True]
    campaign.api("POST", "/encounter/combatants", characters=fighters)
    for id, initiative in zip(fighters, (1, 30, 20), strict=True):
        campaign.api("PATCH", f"/encounter/combatants/{id}", initiative=initiative)

    go(gm, table)
    reconnections = []
    phones[0].on("request", lambda r: r.url.endswith("/events") and reconnections.append(r))
    gm.wait_for_timeout((IDLE_SECONDS + 3) * 1000)
    for phone in phones:
        gm.locator("#next").click()
        press(phone.locator(".turn"), "Act")
        press(panel(phone), "Attack")
        expect(roll(phone, "15")).to_contain_text("Ogre")
        settle(phone)
    expect(gm.locator("#log")).to_contain_text("Bob's hero: Attack")
    assert campaign.value(fighters[0], "hp") == 0 and not reconnections

    server.stop()
    with pytest.raises(Error, match="RESPONSE_CODE"):
        phones[1].goto(links[1])
    for line in log:
        assert links[1].rpartition("/")[2] not in line
        if "502" in line and "text/html" in line:
            break
    server.start()
    expect(phones[0].locator("#offline")).to_be_hidden()
    campaign.api("POST", "/roll", expression="d6", label="After the restart")
    expect(phones[0].locator("#log")).to_contain_text("After the restart")
    for page in gm, *phones:
        page.close()
