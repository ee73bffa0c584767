"""The workbench answers only a browser with its token, at its own address. Every socket here is on loopback."""

import asyncio
import errno
import http.client
import json
import re
import socket
from contextlib import closing
from types import SimpleNamespace
from typing import NamedTuple
from unittest import mock

import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from sim7c import InputError, limits
from sim7c.workbench import network
from sim7c.workbench.access import Access, Guard
from sim7c.workbench.server import Server
from tests.support.command import LEDGE, sim7c
from tests.workbench.browser.serving import Served

ACCESS = Access(8777, "the-token", "the-secret", lan_address="127.0.0.2")
INSIDE = "/the-token/assets/workbench.css"
KINDS = ["http", "websocket"]


class Answer(NamedTuple):
    reached: bool  # the app behind the guard
    code: int | None  # of the response, or with which the websocket was closed
    headers: dict
    body: bytes


def ask(kind="http", query="", *, path="/", access=ACCESS, listening="127.0.0.1", **headers):
    """Hand one request to the guard, with no socket. A header that is None is left out."""
    reached, sent = [], []

    async def app(scope, receive, send):
        reached.append(scope)
        await send({"type": "http.response.start", "status": 200, "headers": []} if kind == "http" else {"type": "ok"})

    async def send(message):
        sent.append(message)

    headers = {"host": f"{listening}:{access.port}"} | headers
    raw = [(name.replace("_", "-").encode(), value.encode()) for name, value in headers.items() if value is not None]
    scope = {"type": kind, "server": (listening, access.port), "query_string": query.encode(), "headers": raw}
    scope["path"] = path
    asyncio.run(Guard(app, access)(scope, None, send))
    given = {name.decode(): value.decode() for name, value in sent[0].get("headers", ())}
    return Answer(bool(reached), sent[0].get("status", sent[0].get("code")), given, sent[-1].get("body"))


def key_of(access, listening="127.0.0.1"):
    return access.sign_in_key(SimpleNamespace(scope={"server": (listening, access.port)}))


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    "asked",
    [
        {"query": "view=table&token=the-token"},
        {"path": INSIDE},
        {"path": INSIDE, "host": "LocalHost:8777", "origin": "http://localhost:8777"},
        {"path": INSIDE, "host": "127.0.0.1", "access": Access(80, "the-token", "the-secret")},
        {"path": INSIDE, "listening": "127.0.0.2"},
    ],
)
def test_the_token_admits_in_the_query_or_the_path(kind, asked):
    answer = ask(kind, **asked)
    assert answer.reached and "set-cookie" not in answer.headers


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    "asked",
    [
        {},
        *({"query": f"token={token}"} for token in ("", "the-toke", "the-secret", key_of(ACCESS), "%ff%C3%A9")),
        *({"path": path} for path in ("/the-toke/", "/the-tokens/", "//the-token/", "/assets/the-token/", "/é/")),
        *({"cookie": f"sim7c-8777={secret}"} for secret in ("the-token", "the-secret", key_of(ACCESS))),
        *({"authorization": f"Bearer {key}"} for key in ("", "null", "é", "the-secret")),
        {"authorization": f"Bearer {key_of(Access(8778, 'the-token', 'the-secret'))}"},
        {"authorization": f"Bearer {key_of(ACCESS)}", "listening": "127.0.0.2"},
        {"authorization": f"Bearer {key_of(ACCESS)}", "origin": "http://127.0.0.1:8778"},
        *(
            {"query": "token=the-token", "host": host}
            for host in (None, "other.test:8777", "127.0.0.1:8778", "127.0.0.1", "localhost.other.test:8777")
        ),
        *(
            {"path": INSIDE, "origin": origin}
            for origin in ("http://other.test", "null", "", "http://127.0.0.1:8778", "https://127.0.0.1:8777")
        ),
        {"query": "token=the-token", "host": "127.0.0.2:8777", "access": Access(8777, "the-token", "the-secret")},
    ],
)
def test_any_other_token_key_host_or_origin_is_refused(kind, asked):
    answer = ask(kind, **asked)
    assert (answer.reached, answer.code) == (False, 403 if kind == "http" else 1008)
    assert b"the-token" not in (answer.body or b"")


@pytest.mark.parametrize(("listening", "outlives_a_restart"), [("127.0.0.1", True), ("127.0.0.2", False)])
def test_the_key_earns_the_token_and_outlives_a_restart_only_on_this_computer(listening, outlives_a_restart):
    request = {"path": "/token", "listening": listening, "authorization": f"Bearer {key_of(ACCESS, listening)}"}
    assert ask(**request).body == b"the-token"
    restarted = Access(8777, "a-new-token", "the-secret", lan_address="127.0.0.2")
    assert (ask(access=restarted, **request).body == b"a-new-token") == outlives_a_restart


@pytest.mark.parametrize("path", [INSIDE, "/"])
def test_a_page_may_not_be_framed_or_load_from_elsewhere(path):
    headers = ask(path=path).headers
    assert re.fullmatch(r"default-src 'self' .*; frame-ancestors 'none'", headers["content-security-policy"])
    assert headers["referrer-policy"] == "same-origin"


@pytest.mark.parametrize(
    ("headers", "code"),
    [
        ({"content_length": str(limits.UPLOAD_BYTES)}, 200),
        ({"content_length": str(limits.UPLOAD_BYTES + 1)}, 413),
        ({"transfer_encoding": "chunked"}, 411),
        ({"transfer_encoding": "chunked", "content_length": "5"}, 411),
    ],
)
def test_a_body_needs_a_length_within_the_limit(headers, code):
    assert ask(path=INSIDE, **headers)[:2] == (code == 200, code)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A working directory in which the command fails the test if it goes on to serve."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(Server, "run", lambda server: pytest.fail("it started"))
    return tmp_path


@pytest.fixture
def create_server(monkeypatch):
    """Takes the place of the call that would open a socket."""
    monkeypatch.setattr(socket, "create_server", fake := mock.Mock())
    return fake


@pytest.mark.parametrize("address", ["0.0.0.0", "127.0.0.1", "255.255.255.255", "224.0.0.1", "::", "localhost", ""])
def test_the_lan_address_must_be_a_private_one(folder, create_server, address):
    message = sim7c("workbench", "--no-browser", f"--lan-address={address}").refusal
    assert "lan-address: must be an address of this computer on a private network" in message
    create_server.assert_not_called()


def test_a_lan_address_of_another_computer_is_refused_and_no_socket_stays_open(folder, create_server):
    first = mock.Mock(getsockname=lambda: ("127.0.0.1", 8777))
    create_server.side_effect = [first, OSError(errno.EADDRNOTAVAIL, "")]
    message = sim7c("workbench", "--no-browser", "--lan-address=127.0.0.2").refusal
    assert "lan-address: 127.0.0.2 is not an address of this computer" in message
    first.close.assert_called_once()


def test_lan_picks_the_likeliest_home_network_and_never_a_public_one(monkeypatch):
    def pick(*addresses):
        adapters = [SimpleNamespace(ips=[SimpleNamespace(ip=one, is_IPv4=True)]) for one in addresses]
        monkeypatch.setattr(network.ifaddr, "get_adapters", lambda: adapters)
        return network.local_network_address(None)

    assert pick("127.0.0.1", "172.17.0.2", "10.0.0.2", "192.168.1.20") == "192.168.1.20"
    assert pick("172.17.0.2", "10.0.0.2") == "10.0.0.2"
    with pytest.raises(InputError, match="lan: this computer is on no private network"):
        pick("127.0.0.1", "169.254.7.7", "100.64.0.2", "11.0.0.2")


def test_a_port_in_use_is_refused_if_asked_for_and_else_passed_over(folder, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        message = sim7c("workbench", "--no-browser", f"--port={port}").refusal
        assert f"port: cannot listen on 127.0.0.1:{port}: " in message
        monkeypatch.setattr(network, "USUAL_PORT", port)
        (listening,) = network.listen(None, "")
        with listening:
            assert listening.getsockname()[0] == "127.0.0.1"
            assert listening.getsockname()[1] != port


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["gone.toml"], "gone.toml: no such file"),
        (["bad.toml"], 'bad.toml: line 3: rules: unknown key "savng"'),
        ([LEDGE, "--folder=."], "ledge.toml: it lies outside the folder that may be read"),
        (["--folder=gone"], "gone: cannot open the folder"),
    ],
)
def test_a_bad_scenario_or_folder_is_refused_before_listening(folder, create_server, arguments, message):
    (folder / "bad.toml").write_text("format = 1\ninclude = []\nrules.savng = true", encoding="utf-8")
    assert message in sim7c("workbench", "--no-browser", *arguments).refusal
    create_server.assert_not_called()


def test_the_page_its_assets_its_websocket_and_its_uploads_are_all_guarded(tmp_path):
    def fetch(path, headers, body=None):
        with closing(http.client.HTTPConnection("127.0.0.1", served.port, timeout=120)) as connection:
            connection.request("GET" if body is None else "POST", path, body, headers)
            response = connection.getresponse()
            return response.status, response.read().decode()

    def websocket(prefix, query, headers):
        address = f"ws://127.0.0.1:{served.port}{prefix}/_nicegui_ws/socket.io/?EIO=4&transport=websocket&{query}"
        return connect(address, additional_headers=headers, proxy=None, open_timeout=120, max_size=None)

    with Served(tmp_path, tmp_path / "state") as served:
        _, page = fetch(f"/?token={served.token}", {})
        inside = f"/{served.token}"
        strangers = [("", {}), (inside, {"Origin": "http://other.test"})]
        client = re.search(r"client_id['\"]: ['\"]([\w-]+)", page)[1]
        query = f"client_id={client}&tab_id=tab&document_id=page&next_message_id=0&implicit_handshake=true"
        for prefix, headers in strangers:
            with pytest.raises(InvalidStatus, match="403"), websocket(prefix, query, headers):
                pass
        with websocket(inside, query, {}) as connection:
            assert "sid" in json.loads(connection.recv(120)[1:])
            connection.send("40")  # socket.io's greeting, after which the page is built and sent
            while not (upload := re.search(r"/_nicegui/client/[\w-]+/upload/\d+", connection.recv(120))):
                pass
            form = '--x\r\nContent-Disposition: form-data; name="a"; filename="a.csv"\r\n\r\ncard\r\n--x--\r\n'
            script = re.search(r"/_nicegui/[^\"]+/nicegui\.js", page)[0]
            kind = {"Content-Type": "multipart/form-data; boundary=x"}
            for path, body in [("/assets/workbench.css", None), (script, None), (upload[0], form), ("/", None)]:
                for prefix, headers in [*strangers, (inside, {"Host": f"other.test:{served.port}"})]:
                    assert fetch(prefix + path, headers | kind, body)[0] == 403, (path, headers)
                assert fetch(inside + path, kind, body)[0] == 200, path
            assert fetch(inside + upload[0], {"Content-Length": str(limits.UPLOAD_BYTES + 1)}, "")[0] == 413
