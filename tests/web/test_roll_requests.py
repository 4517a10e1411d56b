"""The GM asks for a roll, and each hero rolls once."""

import pytest

ASK = "{here}/roll-request"


def ask(server, **more):
    heroes = [server.address("{Kurn}")]
    form = {"what": "attribute_roll per", "characters": heroes, "inputs": {"difficulty": -17}}
    server.ok("GM", "POST", ASK, form | more)
    with server.site.store.reading() as db:
        query = "SELECT roll_request ->> 'id' FROM campaigns WHERE roll_request != 'null'"
        return {"id": db.execute(query).fetchone()[0]}


def page(server, who, path="{here}/table"):
    response = server.ask(who, "GET", path)
    assert response.status_code == 200
    return response.text


def test_a_hero_rolls_once_whoever_taps_again(server):
    request, before = ask(server), len(server.seats.log())
    server.ok("Ben", "POST", f"{ASK}/roll", request)
    assert len(server.seats.log()) == before
    for who in "Ana", "Ana", "GM":
        assert server.ask(who, "POST", f"{ASK}/roll", request).status_code == 200
    assert len(server.seats.log()) == before + 1


def test_only_the_asked_player_gets_the_button_until_it_is_used(server):
    request = ask(server)
    assert "Roll Perception" in page(server, "Ana", "{here}/rules")
    assert "Roll Perception" not in page(server, "Ben", "{here}/rules")
    assert "Roll for Kurn" in page(server, "GM")
    server.ok("GM", "POST", f"{ASK}/roll", request)
    assert "Roll Perception" not in page(server, "Ana", "{here}/rules")


@pytest.mark.parametrize("secret", [False, True])
def test_a_secret_roll_shows_players_neither_difficulty_nor_result(server, secret):
    request = ask(server, secret=secret)
    seen = page(server, "Ana") + server.ask("Ana", "POST", f"{ASK}/roll", request).text
    seen += page(server, "Ana") + page(
        server, "Ana", "{here}/characters/{Kurn}/actions/attribute_roll"
    )
    assert any(sign + "17" in seen for sign in (": -", ": −", 'value="-')) != secret
    assert ("Kurn: Attribute roll" in seen) != secret
    assert "Kurn: Attribute roll" in page(server, "GM")


def test_a_dismissed_or_replaced_request_cannot_be_rolled(server):
    old, new = ask(server), ask(server)
    server.ok("GM", "POST", f"{ASK}/dismiss", old)
    assert server.ask("Ana", "POST", f"{ASK}/roll", old).status_code == 422
    assert server.ask("Ana", "POST", f"{ASK}/dismiss", new).status_code == 403
    server.ok("GM", "POST", f"{ASK}/dismiss", new)
    assert server.ask("Ana", "POST", f"{ASK}/roll", new).status_code == 422


@pytest.mark.parametrize(
    "wrong", [{"characters": []}, {"what": "hurt 3"}, {"inputs": {"difficulty": "hard"}}]
)
def test_a_roll_that_cannot_be_made_is_refused_when_it_is_asked_for(server, wrong):
    form = {"what": "attribute_roll per", "characters": [server.address("{Kurn}")]}
    assert server.ask("GM", "POST", ASK, form | wrong).status_code == 422


def test_a_player_is_shown_the_roll_of_each_of_their_heroes(server):
    heroes = [server.address("{Kurn}"), server.seats.hero("Ana", "Tam")]
    shown = server.ask("Ana", "POST", f"{ASK}/roll", ask(server, characters=heroes)).text
    assert "Kurn: Attribute roll" in shown and "Tam: Attribute roll" in shown
    assert shown.count('class="highlights"') == 2
