"""Nothing that the browser sends to another server on this computer lets that server into the workbench."""

import http.client
import re
import threading
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

# This page reports everything that its scripts can read.
NEIGHBOUR_PAGE = b"""<!doctype html><script>
const seen = JSON.stringify([document.cookie, document.referrer, window.name, {...localStorage}, {...sessionStorage}]);
fetch("/report", {method: "POST", body: seen}).then(() => document.title = "reported");
</script>"""


@pytest.fixture
def neighbour():
    """A second server on 127.0.0.1. Its `received` lists the path, headers and body of each request."""

    class Recorder(BaseHTTPRequestHandler):
        def do_GET(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
            server.received.append((self.path, dict(self.headers), body))
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(NEIGHBOUR_PAGE)

        def do_POST(self):
            self.do_GET()

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Recorder) as server:
        server.received = []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def status_of(server, path, headers):
    with closing(http.client.HTTPConnection("127.0.0.1", server.port, timeout=120)) as connection:
        connection.request("GET", path, headers=headers)
        return connection.getresponse().status


def replays(received):
    """Yield each recorded request as it came, and each long word in it in every place where a secret is accepted."""
    for path, headers, body in received:
        kept = {name: value for name, value in headers.items() if name not in ("Host", "Origin", "Content-Length")}
        yield path, kept
        yield "/", kept
        for word in set(re.findall(r"[\w-]{16,}", f"{path} {headers} {body}")):
            yield f"/?token={word}", {}
            yield f"/{word}/", {}
            yield "/token", {"Authorization": f"Bearer {word}"}


def test_replaying_what_another_local_server_received_is_refused(serve, open_tab, neighbour):
    with serve("cove.toml") as server:
        page = open_tab(server.address).page
        key = page.evaluate("localStorage.getItem('sim7c-key')")
        for path in ("/", "/assets/workbench.css"):
            page.evaluate("address => { location.href = address; }", f"http://127.0.0.1:{neighbour.server_port}{path}")
            expect(page).to_have_title("reported")
            page.go_back()
            expect(page.get_by_role("heading", level=1)).to_be_visible()
        assert page.context.cookies() == []
        assert [path for path, _, _ in neighbour.received].count("/report") == 2
        assert key not in str(neighbour.received) and server.token not in str(neighbour.received)
        assert {status_of(server, path, headers) for path, headers in replays(neighbour.received)} == {403}
        # The same replay does get in when it is handed the real secrets.
        for secret in (key, server.token):
            assert 200 in {status_of(server, path, headers) for path, headers in replays([("/", {}, secret)])}


def test_only_a_browser_that_had_the_token_gets_in_without_it(serve, open_tab, browser):
    with serve("cove.toml") as server, closing(browser.new_context()) as stranger:
        first = open_tab(server.address)
        plain_address = f"http://127.0.0.1:{server.port}/"
        expect(open_tab(plain_address).page).to_have_url(f"{plain_address}?view=difficulty")
        page = stranger.new_page()
        page.goto(plain_address)
        expect(page.get_by_text("Open the whole address")).to_be_visible()
        first.page.evaluate("window.fromBeforeTheRestart = true")
    with serve("cove.toml", port=server.port):
        first.page.wait_for_function("!window.fromBeforeTheRestart")  # The open tab reloads by itself.
        expect(first.page.get_by_role("heading", level=1)).to_be_visible()
