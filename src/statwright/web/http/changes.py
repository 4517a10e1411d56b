"""Running routes in transactions. Each one that may change something is atomic and idempotent."""

import inspect
import json
from collections.abc import Callable
from functools import wraps
from typing import Any

from fastapi import APIRouter, Response
from fastapi.routing import APIRoute, iter_route_contexts
from pydantic import BaseModel
from pydantic_core import to_json

from statwright.campaign.history.new_entry import LoggedRefusal
from statwright.campaign.storage import receipts
from statwright.campaign.storage.receipts import Receipt
from statwright.errors import Refusal
from statwright.web.http.access import AlreadyDone, Visitor


def made_atomic(router: APIRouter) -> APIRouter:
    """Wrap the routes. One that is not a GET must be a plain `def` with a visitor or a `table`."""
    # An included router's routes are not among `router.routes`.
    for route in (each.original_route for each in iter_route_contexts(router.routes)):
        assert isinstance(route, APIRoute)
        if "table" in inspect.signature(route.endpoint).parameters:
            route.endpoint = _at_table(route.endpoint)
        if route.methods != {"GET"}:
            route.endpoint = _atomic(route.endpoint)
    return router


def _at_table(endpoint: Callable[..., Any]) -> Callable[..., Any]:
    """Wrap a route to hold the store throughout. One with slow work takes a visitor instead.

    A dependency cannot open the table, since it runs on another thread than its route.
    """

    @wraps(endpoint)
    def answer(table: Visitor, **arguments: Any) -> Any:
        with table.table() as opened:
            return endpoint(table=opened, **arguments)

    return answer


def _atomic(endpoint: Callable[..., Any]) -> Callable[..., Any]:
    """Wrap a route to commit its change with its response, or to replay an earlier response."""
    assert not inspect.iscoroutinefunction(endpoint), "A transaction belongs to one thread."

    @wraps(endpoint)
    def answer(**arguments: Any) -> Any:
        visitor = next(each for each in arguments.values() if isinstance(each, Visitor))
        _check_text(arguments)
        try:
            with visitor.one_change():
                result = endpoint(**arguments)
                # A page or a file that changed nothing may be large, and is safe to make again.
                if visitor.key and (visitor.has_written or not isinstance(result, Response)):
                    with visitor.transaction() as db:
                        receipts.keep(db, visitor.player, visitor.key, _receipt(result))
                return result
        except AlreadyDone as done:
            status, media_type, body = done.receipt
            return Response(body, status, {"Idempotent-Replayed": "true"}, media_type)
        except LoggedRefusal as refusal:
            # In a transaction of its own, since the route's has been rolled back.
            with visitor.table() as table:
                table.write(refusal.entry, secret=True)
            raise

    return answer


def _receipt(result: Any) -> Receipt:
    if isinstance(result, Response):
        return Receipt(result.status_code, result.media_type or "", bytes(result.body))
    return Receipt(200, "application/json", to_json(result))


def _check_text(arguments: dict[str, Any]) -> None:
    """Refuse a lone surrogate, which JSON can carry, and no page, file or store can."""

    def fields(argument: object) -> object:
        return vars(argument) if isinstance(argument, BaseModel) else None

    try:
        json.dumps(arguments, ensure_ascii=False, default=fields).encode()
    except UnicodeEncodeError:
        raise Refusal("That holds half of a character, such as a cut emoji. Retype it.") from None
    except RecursionError:
        raise Refusal("That is nested too deeply. Send plain values.") from None
