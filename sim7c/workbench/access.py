"""Access control: the server answers only requests that carry its token and come from its own pages.

The token is new at each start. The page is opened with the token in its query string, and everything that the page then
loads has the token as the first part of its path. We use no cookies, because a browser sends the cookies of 127.0.0.1
to every port, and so to every other server on this computer.

So that a tab survives a reload or a restart of the server, the page keeps a sign-in key in the browser's localStorage,
which is separate for each port. A browser that arrives without the token gets a small page that exchanges the key for
the token.
"""

import hmac
import secrets
from dataclasses import dataclass
from pathlib import Path

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from sim7c import limits

LOOPBACK = "127.0.0.1"
ASSETS = Path(__file__).parent / "assets"

_SECURITY_HEADERS = {
    # Vue compiles its templates in the browser, and NiceGUI's page has inline scripts.
    "Content-Security-Policy": "default-src 'self' data: blob: 'unsafe-inline' 'unsafe-eval'; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_WEBSOCKET_POLICY_VIOLATION = 1008


@dataclass(frozen=True)
class Access:
    """The server's addresses, and the secrets that let a browser use it.

    Attributes:
        port: The port that the server listens on.
        token: The secret in the printed address. It is new at each start.
        lasting_secret: A secret that is kept on disk and never sent. This computer's sign-in key is derived from it.
        lan_address: The server's address on the local network, or empty if it is not open to the network.
    """

    port: int
    token: str
    lasting_secret: str
    lan_address: str = ""

    @property
    def address(self) -> str:
        """The address to open on this computer."""
        return f"http://{LOOPBACK}:{self.port}/?token={self.token}"

    @property
    def phone_address(self) -> str:
        """The address to open on a phone, or an empty string if the server is not open to the local network."""
        return f"http://{self.lan_address}:{self.port}/?token={self.token}&view=table" if self.lan_address else ""

    @property
    def path_prefix(self) -> str:
        """The start of the path of every script, style sheet, upload and websocket that the page requests."""
        return f"/{self.token}"

    @property
    def hosts(self) -> set[str]:
        """The values that a request's Host header may have."""
        names = filter(None, (LOOPBACK, "localhost", self.lan_address))
        return {f"{name}:{self.port}".removesuffix(":80") for name in names}

    def sign_in_key(self, connection: HTTPConnection) -> str:
        """Return the key that the browser at the other end of a connection can later exchange for the token.

        On this computer, the key stays valid after a restart on the same port. The local network is not encrypted, so a
        key that is sent over it is valid only until the server stops.
        """
        secret = self.lasting_secret if connection.scope["server"][0] == LOOPBACK else self.token
        return hmac.new(secret.encode(), f"port {self.port}".encode(), "sha256").hexdigest()

    def sign_in_script(self, connection: HTTPConnection) -> str:
        """Return an HTML script element that stores the sign-in key in the browser."""
        return f'<script>localStorage.setItem("sim7c-key", "{self.sign_in_key(connection)}");</script>'


class Guard:
    """ASGI middleware that refuses requests that lack the token, come from another site, or are too large."""

    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app, self._access = app, access
        self._sign_in_page = (ASSETS / "sign_in.html").read_text(encoding="utf-8")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Pass one request on to the application, or refuse it."""
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_SECURITY_HEADERS)
            await send(message)

        connection, prefix = HTTPConnection(scope), self._access.path_prefix
        path = prefix + scope["path"] if self._has_token_in_query(connection) else scope["path"]
        response = self._intercept(connection, has_token=_equal(path[: len(prefix) + 1], f"{prefix}/"))
        if response is None:
            await self._app({**scope, "path": path, "root_path": prefix}, receive, send_with_headers)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close", "code": _WEBSOCKET_POLICY_VIOLATION})
        else:
            response.headers["Cache-Control"] = "no-store"
            await response(scope, receive, send_with_headers)

    def _has_token_in_query(self, connection: HTTPConnection) -> bool:
        return _equal(connection.query_params.get("token", ""), self._access.token)

    def _intercept(self, connection: HTTPConnection, *, has_token: bool) -> Response | None:
        """Return the response to send instead of running the application, or None if the request may go through."""
        headers = connection.headers
        host = headers.get("host", "").lower()
        if host not in self._access.hosts:
            return PlainTextResponse("The workbench does not answer to this host name.", 403)
        if headers.get("origin", f"http://{host}").lower() != f"http://{host}":
            return PlainTextResponse("The workbench answers only its own pages.", 403)
        if not has_token:
            if _equal(headers.get("authorization", ""), f"Bearer {self._access.sign_in_key(connection)}"):
                return PlainTextResponse(self._access.token)
            return HTMLResponse(self._sign_in_page, 403)
        if "transfer-encoding" in headers:
            return PlainTextResponse("An upload must give its length.", 411)
        if int(headers.get("content-length", 0)) > limits.UPLOAD_BYTES:
            return PlainTextResponse(f"An upload is larger than the limit of {limits.UPLOAD_BYTES:,} bytes.", 413)
        return None


def _equal(given: str, secret: str) -> bool:
    """Compare a value with a secret, taking a time that does not reveal how much of it was right."""
    return secrets.compare_digest(given.encode(errors="replace"), secret.encode())
