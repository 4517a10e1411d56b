"""Authentication. A page sends its token in a cookie, and a program as `Authorization: Bearer`."""

import sqlite3
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass, field
from typing import Annotated, Any, TypeVar

from fastapi import Depends, Request, Response
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from statwright import limits
from statwright.campaign import players
from statwright.campaign.storage import receipts
from statwright.campaign.storage.receipts import Receipt
from statwright.campaign.storage.records import Forbidden, Player
from statwright.campaign.view import CampaignView, News
from statwright.errors import PastLimit, Refusal
from statwright.web.http import proxy
from statwright.web.http.guard import check_size
from statwright.web.site import Site

Answer = TypeVar("Answer")

_PLAYER_COOKIE = "statwright-player-"
_YEAR = 365 * 24 * 60 * 60
_NEEDS_A_LINK = (
    "This needs a link that works. Players: open your link again, in this browser. If it was "
    "revoked, ask the GM for a new one. GM: open the address that Statwright printed when it "
    "started."
)
_BEARER = HTTPBearer(auto_error=False, description="The last part of a join link.")


class Unauthorized(Refusal):
    """The request has no token that works."""


class AlreadyDone(Exception):
    """The request's Idempotency-Key has been answered before."""

    def __init__(self, receipt: Receipt) -> None:
        self.receipt = receipt


@dataclass
class Visitor:
    """The user who made one request, and that request's access to the store."""

    site: Site
    # None for the GM.
    player: Player | None
    campaign: str
    token: str
    # The request's Idempotency-Key, if it is a change and has one.
    key: str = ""
    has_written: bool = False
    # Within `one_change`, the lock and the transaction that stay open until it ends.
    _held: ExitStack | None = None
    _news: list[tuple[str, News]] = field(default_factory=list)

    @contextmanager
    def one_change(self) -> Iterator[None]:
        """Delay the commit until this block ends. The store is locked only from the first write."""
        with ExitStack() as self._held:
            try:
                yield
            finally:
                self._held = None

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        with ExitStack() as stack:
            # The lock outlasts the transaction, so that pages hear of changes in their order.
            stack.enter_context(self.site.store.lock)
            if not self.has_written:
                stack.enter_context(self._publishing())
            db = stack.enter_context(self.site.store.transaction())
            # While the request waited, its link may have been revoked, or a duplicate answered.
            if not self.has_written:
                if not (players.holder(db, self.token) or players.is_gm(db, self.token)):
                    raise Unauthorized(_NEEDS_A_LINK)
                if self.key and (receipt := receipts.find(db, self.player, self.key)):
                    raise AlreadyDone(receipt)
            before = db.total_changes
            yield db
            if self._held and db.total_changes > before:
                self.has_written = True
                self._held.enter_context(stack.pop_all())

    @contextmanager
    def _publishing(self) -> Iterator[None]:
        self._news = []
        yield
        for campaign, news in self._news:
            self.site.hub.publish(campaign, news)

    @contextmanager
    def table(self, campaign: str | None = None) -> Iterator[CampaignView]:
        with self.transaction() as db:
            table = CampaignView(db, campaign or self.campaign, self.player)
            yield table
            self._news.append((table.campaign.id, table.news))

    def store(self) -> AbstractContextManager[sqlite3.Connection]:
        """Return a transaction outside any campaign, for the GM."""
        self.check_gm()
        return self.transaction()

    def events(self) -> AsyncIterator[str]:
        def check() -> None:
            with self.table():
                pass

        check()
        self.site.hub.check_room(self.campaign, self.player)
        return self.site.hub.stream(self.campaign, self.player, check)

    def run(self, work: Callable[..., Answer], *arguments: Any) -> Answer:
        """Return `work(*arguments)`, from another process so that nobody else waits for it."""
        answer: Answer = self.site.jobs.run(self.player, work, *arguments)
        return answer

    def check_gm(self) -> None:
        if self.player:
            raise Forbidden("Only the GM can do that. Ask the GM.")


def identify(request: Request, tokens: list[str]) -> Visitor:
    """Return the holder of the first valid token. A request's address alone never admits it."""
    site: Site = request.app.state.site
    with site.store.transaction() as db:
        good = (each for each in tokens if players.holder(db, each) or players.is_gm(db, each))
        token = next(good, None)
        player = players.holder(db, token) if token else None
    address = request.client.host if request.client else ""
    is_own_computer = proxy.is_loopback(address) and not _is_https(request)
    if tokens and not is_own_computer:
        site.rates.count_guess(address, token)
    site.rates.count_request(token or f"from {address}")
    if token is None:
        raise Unauthorized(_NEEDS_A_LINK)
    key = _key(request)
    if "statwright-replay-only" in request.headers:
        # A page that lost an answer asks for it, and must not make the change this late.
        with site.store.transaction() as db:
            if receipts.find(db, player, key) is None:
                raise Refusal("The server is back. Your last change was not made, so do it again.")
    return Visitor(site, player, request.path_params.get("campaign", ""), token, key)


def _is_https(request: Request) -> bool:
    return bool(request.scope["scheme"] == "https")


def _key(request: Request) -> str:
    key = "" if request.method == "GET" else request.headers.get("idempotency-key", "")
    if len(key) > limits.KEY_LENGTH:
        raise PastLimit(f"An Idempotency-Key has at most {limits.KEY_LENGTH} characters.")
    return key


def _visitor(
    request: Request, bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(_BEARER)]
) -> Visitor:
    check_size(request)
    if bearer:
        return identify(request, [bearer.credentials])
    # A player's link goes before the GM's, so a GM who opens one sees what that player sees.
    own = _PLAYER_COOKIE + request.path_params.get("campaign", "")
    names = [own, gm_cookie(request), *_player_cookies(request)]
    return identify(request, [request.cookies[name] for name in names if name in request.cookies])


def _gm(visitor: "Anyone") -> Visitor:
    visitor.check_gm()
    return visitor


def _in_campaign(campaign: str, visitor: "Anyone") -> Visitor:
    """Declare the `campaign` path parameter, for the API's description."""
    return visitor


Anyone = Annotated[Visitor, Depends(_visitor)]
Seated = Annotated[Visitor, Depends(_in_campaign)]
Gm = Annotated[Visitor, Depends(_gm)]
# For a route's `table` parameter. `changes.made_atomic` puts the visitor's open table in its place.
SeatedTable = Annotated[CampaignView, Depends(_in_campaign)]
GmTable = Annotated[CampaignView, Depends(_gm)]


def gm_cookie(request: Request) -> str:
    # A browser shares cookies between ports, and two stores have two tokens.
    return f"statwright-gm-{request.app.state.site.port}"


def _player_cookies(request: Request) -> list[str]:
    return [name for name in request.cookies if name.startswith(_PLAYER_COOKIE)][:20]


def remember(request: Request, response: Response, player: Player | None, token: str) -> None:
    name = _PLAYER_COOKIE + player.campaign if player else gm_cookie(request)
    response.set_cookie(name, token, _YEAR, secure=_is_https(request), httponly=True)
    if player is None:
        forget_players(request, response)


def forget_players(request: Request, response: Response) -> None:
    for name in _player_cookies(request):
        if name.removeprefix(_PLAYER_COOKIE).isalnum() and name.isascii():
            response.delete_cookie(name)
