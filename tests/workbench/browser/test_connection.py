"""The page goes on after a dropped connection, and says so if any input may have been lost."""

import select
import socket
import socketserver
import threading
from contextlib import suppress

from playwright.sync_api import expect

from tests.workbench.browser.serving import Tab


class Relay(socketserver.BaseRequestHandler):
    """One SOCKS5 connection, which goes to the workbench whatever address the browser asks for."""

    def handle(self):
        self.silent = False
        self.request.recv(257)
        self.request.sendall(b"\5\0")
        self.request.recv(262)
        self.upstream = socket.create_connection(("127.0.0.1", self.server.workbench_port))
        self.server.relays.append(self)
        self.request.sendall(b"\5\0\0\1" + bytes(6))
        other_end = {self.request: self.upstream, self.upstream: self.request}
        with suppress(OSError, ValueError):
            while data := (source := select.select(list(other_end), [], [])[0][0]).recv(65536):
                if not self.silent:
                    other_end[source].sendall(data)


class Proxy(socketserver.ThreadingTCPServer):
    """A loopback proxy that can drop the browser's connections without the workbench noticing."""

    daemon_threads = True
    request_queue_size = 64

    def __init__(self, workbench_port):
        super().__init__(("127.0.0.1", 0), Relay)
        self.workbench_port, self.relays = workbench_port, []
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()
        for relay in self.relays:
            relay.upstream.close()


def hang_up(connections):
    for connection in connections:
        with suppress(OSError):
            connection.shutdown(socket.SHUT_RDWR)


def test_the_page_outlives_a_dropped_connection_and_reports_lost_taps(serve, browser):
    with (
        serve() as server,
        Proxy(server.port) as proxy,
        browser.new_context(proxy={"server": f"socks5://127.0.0.1:{proxy.server_address[1]}"}) as context,
    ):
        tab = Tab(context, server.address)
        notice = tab.part("connection")
        expect(tab.part("shipped")).to_contain_text("Goddess")
        tab.go("Edit")

        old = list(proxy.relays)
        for relay in old:
            relay.silent = True
        tab.press("Choose a curse")
        hang_up(relay.request for relay in old)
        expect(notice).to_contain_text("may not have arrived")
        tab.press("OK")
        expect(notice).to_be_hidden()

        hang_up(relay.upstream for relay in old)  # Only now does the server learn that the old connection is gone.
        for view in ("Balance", "Replay"):
            tab.go(view)

        tab.page.go_back()
        expect(tab.page.get_by_role("button", name="Balance")).to_have_attribute("aria-current", "page")
        tab.page.go_forward()
        expect(tab.page.get_by_role("button", name="Replay")).to_have_attribute("aria-current", "page")
        assert tab.faults == []
