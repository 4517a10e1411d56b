"""Every route of the app, each with a request that it would take."""

from dataclasses import dataclass
from types import SimpleNamespace

from fastapi.routing import iter_route_contexts
from pydantic import TypeAdapter

from statwright.web.app import create_app

# By the name of a path's part, a query's parameter or a body's field.
SAMPLES = {
    "a": "{Kurn}",
    "action": "cast",
    "amounts": {"str": 1},
    "archived": False,
    "b": "{Ogre}",
    "document": "none",
    "entry": "none",
    "expression": "d6",
    "expressions": "d6",
    "file": "README.md",
    "finding": 0,
    "format": "markdown",
    "game": "yaugs",
    "id": "defense",
    "ids": [],
    "initiative": "3",
    "inputs": {},
    "job": "none",
    "keep": False,
    "kind": "number",
    "label": "Shield",
    "list_id": "weapons",
    "name": "cast",
    "number": 0,
    "places": 1,
    "player": "{Ben}",
    "renew": True,
    "rules": "",
    "sample": "srd",
    "shown": True,
    "to": "party",
    "values": {"weapons.Sword": 1},
    "visibility": "open",
}


@dataclass(frozen=True)
class Route:
    method: str
    # With the names that `Served` fills in for the campaign.
    path: str
    # Whether each is required.
    query: dict
    # Its JSON Schema.
    body: dict | None

    def __str__(self):
        return f"{self.method} {self.path}"

    def request(self, server, character, **other_parts):
        def sample(name, schema=()):
            value = SAMPLES[name]
            if "array" in dict(schema).values():
                return []
            return server.address(value) if isinstance(value, str) else value

        parts = {name: sample(name) for name in SAMPLES} | other_parts
        if "/print/" in self.path and parts["format"] == SAMPLES["format"]:
            parts["format"] = "pdf"
        if "/log/" in self.path:
            rolls = (each.id for each in server.seats.log() if each.story.replay)
            parts["id"] = parts["entry"] = next(rolls)
        path = self.path.format(**parts, api="{api}", here="{here}", character=character)
        body = None
        if self.body is not None:
            needed = self.body.get("required", [])
            body = {name: sample(name, self.body["properties"][name]) for name in needed}
        query = {name: sample(name) for name, required in self.query.items() if required}
        return {"method": self.method, "path": path, "body": body, "params": query}


def _routes():
    for route in iter_route_contexts(
        create_app(SimpleNamespace(addresses=None, public_host=None)).routes
    ):
        # Checked by themselves: these three take no token, or take it in their path.
        if route.path in ("/static", "/api/v1/openapi.json", "/join/{token}"):
            continue
        path = route.path.replace("/api/v1/campaigns/{campaign}", "{api}").replace(":path", "")
        query = {p.alias: p.field_info.is_required() for p in route.dependant.query_params}
        body = route.body_field and TypeAdapter(route.body_field.field_info.annotation)
        for method in route.methods:
            yield Route(
                method, path.replace("/c/{campaign}", "{here}"), query, body and body.json_schema()
            )


ROUTES = list(_routes())
