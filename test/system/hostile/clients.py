"""Clients that misbehave towards a test's own Cubes server on loopback. Each acts only when it is called."""

import random
import socket
import time
from typing import Callable

import enet
import envelopes
from harness import PATIENCE
from relays import CHANNELS, PREAMBLE, EnetLink, Link, NoiseEnd, port_of

RELIABLE, MESSAGES = 0, 2
PICK_UP = envelopes.type_key("cubes.PickUp")


def send_junk(sender: socket.socket, server: str, junk: random.Random, valid_header: bytes) -> None:
    """Every second datagram starts with the header, so that it is read further."""
    for size in (0, 1, 3, 8, 48, 52, 200, 1400, 9000) * 4:
        for header in (b"", valid_header):
            sender.sendto(header + junk.randbytes(size), ("127.0.0.1", port_of(server)))


class Stallers:
    """Many links from one socket. They go no further than asking ENet to connect, unless they are pumped."""

    def __init__(self, server: str, count: int) -> None:
        self._host = enet.Host(enet.Address(b"127.0.0.1", 0), count, CHANNELS, 0, 0)
        for _ in range(count):
            self._host.connect(enet.Address(b"127.0.0.1", port_of(server)), CHANNELS)
        self._host.flush()
        self.connected = 0

    def pump(self, junk: random.Random) -> None:
        """Finishes ENet's handshakes. Every second link then starts Noise's, and none finishes it."""
        for _ in range(200):
            event = self._host.service(0)
            if event.type == enet.EVENT_TYPE_NONE:
                return
            if event.type == enet.EVENT_TYPE_CONNECT:
                self.connected += 1
                if self.connected % 2 == 0:
                    event.peer.send(RELIABLE, enet.Packet(PREAMBLE + junk.randbytes(32), enet.PACKET_FLAG_RELIABLE))


class Intruder(NoiseEnd):
    """A client that has finished Noise's handshake, and has sent nothing since."""

    def __init__(self, link: Link) -> None:
        super().__init__(link, True)
        self._tickets = 0
        self.heard = b""  # On the reliable channel.
        self.read_until(lambda: self.open)
        link.flush()

    def read_until(self, done: Callable[[], object]) -> None:
        deadline = time.monotonic() + PATIENCE
        while not done():
            assert time.monotonic() < deadline, f"the server's last words were {self.heard[-200:]!r}"
            packet = self.receive()
            if packet and packet[0] == RELIABLE:
                self.heard += packet[1]

    def join(self, fingerprint: int) -> "Intruder":
        self.send(RELIABLE, envelopes.join(fingerprint))
        self.read_until(lambda: 1 in self.channels_heard)
        return self

    def request(self, count: int) -> None:
        """Reads no packet, so over ENet it acknowledges nothing either."""
        for _ in range(count):
            self._tickets += 1
            self.send(MESSAGES, envelopes.message(PICK_UP, self._tickets))
        self.link.flush()

    def hoard(self) -> None:
        """Sends nearly all of a message of the greatest size."""
        for _ in range(1000):
            self.send(RELIABLE, envelopes.piece(2**20, 1040))
        self.read_until(lambda: self.link.bytes_sent() > 10**6)


class EnetAttacks:
    """The attacks that depend on the transport. web_clients.py has the same for the other two."""

    def __init__(self, server: str, sender: socket.socket) -> None:
        self._server = server
        self._sender = sender

    def link(self) -> Link:
        return EnetLink(self._server)

    def stop_reading(self, link: Link) -> None:
        """A link that only flushes has stopped already."""

    def send_junk(self, junk: random.Random) -> None:
        send_junk(self._sender, self._server, junk, b"\x8f\xff\x00\x00")  # From one who is not yet ENet's peer.

    def stallers(self, count: int) -> Stallers:
        return Stallers(self._server, count)
