"""Datagrams that never hold up tracking."""

import logging
import re
import socket
from typing import Any, Self

from mukam_live.errors import InputError, OutputError

log = logging.getLogger(__name__)

LOOPBACK = "127.0.0.1"


def parse_address(address: int | str) -> tuple[str, int]:
    """PORT, HOST:PORT or [IPV6]:PORT."""
    match = re.fullmatch(r"(?:\[([^\]\s]+)\]:|([^:\s]+):)?([0-9]{1,5})", str(address).strip())
    if not match or not 0 < int(match[3]) < 65536:
        raise InputError(f"{address!r} is not PORT or HOST:PORT, with a port from 1 to 65535")
    return match[1] or match[2] or LOOPBACK, int(match[3])


class UdpSender:
    """The host is looked up once. A datagram that cannot leave at once is dropped: the next frame's is newer."""

    def __init__(self, address: int | str) -> None:
        host, port = parse_address(address)
        try:
            # IPv4 first: most receivers listen on nothing else, and "localhost" names both.
            family, _, _, _, target = min(socket.getaddrinfo(host, port, type=socket.SOCK_DGRAM))
            self._socket = socket.socket(family, socket.SOCK_DGRAM)
        except (OSError, UnicodeError) as error:
            raise OutputError(f"cannot send to {host}: {error}") from None
        self._address: tuple[Any, ...] = target
        self._socket.setblocking(False)
        self._warned = False

    def send(self, datagram: bytes) -> None:
        try:
            self._socket.sendto(datagram, self._address)
        except OSError as error:
            if not self._warned:
                log.warning("dropping what cannot be sent to %s port %s: %s", *self._address[:2], error)
            self._warned = True

    def close(self) -> None:
        self._socket.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()
