"""Opens the sockets that the server listens on."""

import errno
import ipaddress
import os
import socket

import ifaddr

import sim7c
from sim7c.workbench.access import LOOPBACK

USUAL_PORT = 8777
LAN_WARNING = (
    "The workbench is open to your local network, without encryption. Whoever gets this address, or can watch the "
    "network, can read the scenarios in this folder and add files to it. Use it only on a network that you trust."
)


def listen(port: int | None, lan_address: str) -> list[socket.socket]:
    """Return a listening socket on 127.0.0.1, and a second one on `lan_address` if that is not empty.

    If `port` is None, the usual port is used if it is free, and otherwise any free port.
    """
    try:
        sockets = [_listening(LOOPBACK, USUAL_PORT if port is None else port)]
    except sim7c.InputError:
        if port is not None:
            raise
        sockets = [_listening(LOOPBACK, 0)]
    if lan_address:
        try:
            sockets.append(_listening(lan_address, sockets[0].getsockname()[1]))
        except sim7c.InputError:
            sockets[0].close()
            raise
    return sockets


def local_network_address(given: str | None) -> str:
    """Return the address at which phones on the local network can reach this computer.

    A given address is checked to be private. If none is given, we choose the address of this computer that is most
    likely to be on a home network.
    """
    if given is not None:
        if not _is_private(given) or given == LOOPBACK:
            raise sim7c.InputError(
                f"lan-address: must be an address of this computer on a private network, such as 192.168.1.20, "
                f'not "{given[:60]}"'
            )
        return given
    found = [str(entry.ip) for adapter in ifaddr.get_adapters() for entry in adapter.ips if entry.is_IPv4]
    usable = [address for address in found if _is_private(address) and not address.startswith("127.")]
    if not usable:
        raise sim7c.InputError("lan: this computer is on no private network (join one, or give --lan-address)")
    return min(usable, key=lambda address: (not address.startswith("192.168."), not address.startswith("10.")))


def _is_private(text: str) -> bool:
    try:
        address = ipaddress.IPv4Address(text)
    except ValueError:
        return False
    return address.is_private and not (address.is_unspecified or address.is_link_local or address.is_reserved)


def _listening(address: str, port: int) -> socket.socket:
    try:
        return socket.create_server((address, port))
    except OSError as error:
        if error.errno == errno.EADDRNOTAVAIL and address != LOOPBACK:
            raise sim7c.InputError(f"lan-address: {address} is not an address of this computer") from None
        cause = os.strerror(error.errno) if error.errno else error
        raise sim7c.InputError(f"port: cannot listen on {address}:{port}: {cause}") from None
