"""`sim7c workbench`."""

import sys
import threading
import webbrowser
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from sim7c.cli.output import note


def command(
    scenario: Annotated[str | None, Argument(metavar="SCENARIO", help="A file or a shipped curse to open.")] = None,
    *,
    folder: Annotated[
        Path | None,
        Option(
            "--folder", metavar="FOLDER", help="The one folder that it may read.  [default: SCENARIO's, or this one]"
        ),
    ] = None,
    port: Annotated[
        int | None, Option("--port", metavar="N", min=0, max=65535, help="0 is any.  [default: 8777, if it is free]")
    ] = None,
    browser: Annotated[bool, Option("--browser/--no-browser", help="Open it in your browser.")] = True,
    lan: Annotated[bool, Option("--lan", help="Also open it to a phone on your local network.")] = False,
    lan_address: Annotated[
        str | None, Option("--lan-address", metavar="ADDRESS", help="As --lan, on this address of this computer.")
    ] = None,
) -> None:
    """Open the workbench in your browser: difficulty, live edits, tuning, replays, and a companion for the table.

    The first line printed is its address, with the token that it needs. Ctrl-C stops it, and unsaved edits are kept.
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
    if browser:  # opening one can block until it is closed
        threading.Thread(target=webbrowser.open, args=[server.access.address], daemon=True).start()
    server.run()
