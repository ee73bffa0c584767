"""Who may use the server: only a browser that has the token, at the server's own address, from its own pages."""

import secrets
from dataclasses import dataclass

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from sim7c import limits

LOOPBACK = "127.0.0.1"

_HEADERS = {
    # Vue compiles its templates in the browser, and NiceGUI's page has inline scripts.
    "Content-Security-Policy": "default-src 'self' data: blob: 'unsafe-inline' 'unsafe-eval'; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_COOKIE_SECONDS = 30 * 24 * 3600
_POLICY_VIOLATION = 1008  # a websocket's closing code


@dataclass(frozen=True)
class Access:
    """The server's addresses and secrets."""

    port: int
    token: str  # new at each start
    local_key: str  # kept in a cookie on this computer, so that its tabs outlive a restart
    lan_address: str = ""

    @property
    def address(self) -> str:
        """The address to open on this computer."""
        return f"http://{LOOPBACK}:{self.port}/?token={self.token}"

    @property
    def phone_address(self) -> str:
        """The address to open on a phone; empty unless the server is open to the local network."""
        return self.lan_address and f"http://{self.lan_address}:{self.port}/?token={self.token}&view=table"

    @property
    def hosts(self) -> set[str]:
        """The values that a request's Host header may have."""
        names = filter(None, (LOOPBACK, "localhost", self.lan_address))
        return {f"{name}:{self.port}".removesuffix(":80") for name in names}


class Guard:
    """ASGI middleware that refuses every other request and websocket, and any body past the limit on uploads."""

    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app, self._access = app, access
        self._cookie = f"sim7c-{access.port}"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        connection = HTTPConnection(scope)
        key = self._access.local_key if scope["server"][0] == LOOPBACK else self._access.token
        has_token = _equal(connection.query_params.get("token", ""), self._access.token)
        admitted = has_token or _equal(connection.cookies.get(self._cookie, ""), key)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                if has_token:
                    cookie = f"{self._cookie}={key}; Path=/; Max-Age={_COOKIE_SECONDS}; HttpOnly; SameSite=Strict"
                    headers.append("Set-Cookie", cookie)
            await send(message)

        refusal = self._refusal(connection, admitted=admitted)
        if refusal is None:
            await self._app(scope, receive, send_with_headers)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close", "code": _POLICY_VIOLATION})
        else:
            await refusal(scope, receive, send)

    def _refusal(self, connection: HTTPConnection, *, admitted: bool) -> PlainTextResponse | None:
        headers = connection.headers
        host = headers.get("host", "").lower()
        if host not in self._access.hosts:
            return PlainTextResponse("The workbench does not answer to this host name.", 403)
        if headers.get("origin", f"http://{host}").lower() != f"http://{host}":
            return PlainTextResponse("The workbench answers only its own pages.", 403)
        if not admitted:
            return PlainTextResponse("Open the whole address that sim7c workbench printed, with its token.", 403)
        if "transfer-encoding" in headers:
            return PlainTextResponse("An upload must give its length.", 411)
        if int(headers.get("content-length", 0)) > limits.UPLOAD_BYTES:
            return PlainTextResponse(f"An upload is larger than the limit of {limits.UPLOAD_BYTES:,} bytes.", 413)
        return None


def _equal(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), secret.encode())
