"""`sim7c workbench`."""

import sys
import threading
import webbrowser
from pathlib import Path

from sim7c.cli.declaring import Argument, Option, command
from sim7c.cli.output import note


@command(
    {
        "scenario": Argument("SCENARIO", "A file or a built-in curse to open.", default=None),
        "folder": Option(
            "--folder FOLDER", "The one folder that it may read.  [default: SCENARIO's, or this one]", Path
        ),
        "port": Option("--port N", "0 is any.  [default: 8777, if it is free]", int, bounds=(0, 65535)),
        "browser": Option("--browser/--no-browser", "Open it in your browser.", default=True),
        "lan": Option("--lan", "Also open it to a phone on your local network.", default=False),
        "lan_address": Option("--lan-address ADDRESS", "As --lan, on this address of this computer."),
    }
)
def workbench(
    *,
    scenario: str | None = None,
    folder: Path | None = None,
    port: int | None = None,
    browser: bool,
    lan: bool,
    lan_address: str | None = None,
) -> None:
    """Open most of the commands below as an app in your browser.

    The workbench shows a curse's difficulty, and has live edits, tuning, replays and a companion for the table. The
    first line printed is its address, with the token that it needs. Ctrl-C stops it, and unsaved edits are kept.
    """
    from sim7c.workbench import network
    from sim7c.workbench.server import Server

    address = network.local_network_address(lan_address) if lan or lan_address is not None else ""
    server = Server(scenario, folder=folder, port=port, lan_address=address)
    print(server.access.address, flush=True)
    note(f"The workbench works in {server.folder}. Ctrl-C stops it.")
    if server.access.phone_address:
        import segno

        note(f"warning: {network.LAN_WARNING}\nOn a phone, scan this or open {server.access.phone_address}")
        segno.make(server.access.phone_address).terminal(sys.stderr, compact=True)
    if browser:  # Opening a browser can block until it is closed, so a thread does it.
        threading.Thread(target=webbrowser.open, args=[server.access.address], daemon=True).start()
    server.run()
