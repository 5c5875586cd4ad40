"""Listens on a port, and runs the app there."""

import socket
import sys
from ipaddress import ip_address

import ifaddr
import uvicorn

from hitmath.errors import HitmathError, quote
from hitmath.web.app import create_app

EVERYWHERE = "0.0.0.0"
_TURN_SECONDS = 0.0002
"""How long one thread may keep the interpreter. Python's own 5 ms would let heavy odds slow every other request."""


def listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (while")[0].rstrip(".")
        raise HitmathError(f"Cannot listen on {quote(host)}, port {port}: {cause}. Try another --port.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # Else each answer waits 40 ms for an ACK.
    return listener


def links(listener: socket.socket, token: str | None) -> list[str]:
    """Where the page is: first for this machine, then for the others on its networks."""
    host, port = listener.getsockname()[:2]
    hosts = ["127.0.0.1", *_network_addresses()] if host == EVERYWHERE else [f"[{host}]" if ":" in host else host]
    return [f"http://{host}:{port}/{f'?token={token}' if token else ''}" for host in hosts]


def _network_addresses() -> list[str]:
    own = [ip_address(one.ip) for adapter in ifaddr.get_adapters() for one in adapter.ips if isinstance(one.ip, str)]
    return [str(address) for address in own if not (address.is_loopback or address.is_link_local)]


def serve(listener: socket.socket, token: str | None) -> None:
    sys.setswitchinterval(_TURN_SECONDS)
    config = uvicorn.Config(
        create_app(token),
        log_level="warning",
        access_log=False,
        lifespan="off",
        ws="none",
        proxy_headers=False,
        server_header=False,
        timeout_graceful_shutdown=2,
    )
    uvicorn.Server(config).run([listener])
