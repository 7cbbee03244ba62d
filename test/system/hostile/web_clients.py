"""Clients that misbehave towards a test's own WebSocket and WebTransport listeners on loopback."""

import contextlib
import random
import select
import socket
import ssl
import struct
import subprocess
import time
from collections import deque
from typing import Optional

from clients import RELIABLE, send_junk
from relays import PREAMBLE, Link, port_of

UPGRADE = (b"GET / HTTP/1.1\r\nHost: x\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
           b"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Protocol: replicate\r\n\r\n")
BINARY, PING = 0x82, 0x89
CLOSE_CLASS = 3
CONTROL_STREAM, REQUEST_STREAM, PACKET_STREAM = 2, 0, 4
SEND_WINDOW = 65536


def frame(channel: int, data: bytes) -> bytes:
    return struct.pack(">H", channel << 14 | len(data)) + data


def take_frames(stream: bytearray) -> list[tuple[int, bytes]]:
    """Takes the whole frames off the front, and returns their packets."""
    packets = []
    while len(stream) >= 2:
        channel, length = divmod(int.from_bytes(stream[:2], "big"), 1 << 14)
        if len(stream) < 2 + length:
            break
        if channel != CLOSE_CLASS:
            packets.append((channel, bytes(stream[2:2 + length])))
        del stream[:2 + length]
    return packets


def websocket_frame(first: int, payload: bytes) -> bytes:
    """Its mask is all zeros, which changes nothing."""
    size = len(payload)
    length = struct.pack(">BH", 0x80 | 126, size) if size >= 126 else bytes([0x80 | size])
    return bytes([first]) + length + bytes(4) + payload


class WssLink:
    """Never blocks, and ignores the end of its connection. TLS's handshake goes on whenever it sends or receives."""

    def __init__(self, tls: ssl.SSLContext, tcp: socket.socket, first: bytes = UPGRADE) -> None:
        self._socket = tls.wrap_socket(tcp, do_handshake_on_connect=False)
        self._unsent = bytearray(first)
        self._unread = bytearray()
        self._packets: deque[tuple[int, bytes]] = deque()
        self._sent = 0
        self.connected = False

    def close(self) -> None:
        self._socket.close()

    def send(self, channel: int, data: bytes) -> None:
        self._unsent += websocket_frame(BINARY, frame(channel, data))

    def flush(self) -> None:
        with contextlib.suppress(OSError):
            while self._unsent:
                size = self._socket.send(self._unsent[:16384])
                self._sent += size
                del self._unsent[:size]

    def receive(self, wait: float = 0.001) -> Optional[tuple[int, bytes]]:
        self.flush()
        if not self._packets:
            ready = select.poll()
            ready.register(self._socket, select.POLLIN)
            ready.poll(wait * 1000)
            with contextlib.suppress(OSError):
                self._unread += self._socket.recv(65536)
            self._take_messages()
        return self._packets.popleft() if self._packets else None

    def bytes_sent(self) -> int:
        return self._sent

    def _take_messages(self) -> None:
        if not self.connected and b"\r\n\r\n" in self._unread:
            head, _, self._unread = self._unread.partition(b"\r\n\r\n")
            self.connected = head.startswith(b"HTTP/1.1 101")
        while self.connected and len(self._unread) >= 4:
            start, size = 2, self._unread[1]
            if size == 126:
                start, size = 4, int.from_bytes(self._unread[2:4], "big")
            if len(self._unread) < start + size:
                return
            if self._unread[0] == BINARY:
                self._packets += take_frames(self._unread[start:start + size])
            del self._unread[:start + size]


class WssCrowd:
    """Connections that have said nothing. Pumping takes them through TLS's handshake, and then to their first words."""

    def __init__(self, links: list[WssLink]) -> None:
        self._waiting = links
        self.connected = 0

    def pump(self, junk: random.Random) -> None:
        for link in self._waiting:
            link.receive(0)
            self.connected += link.connected
            if link.connected and self.connected % 2 == 0:
                link.send(RELIABLE, PREAMBLE + junk.randbytes(32))
                link.flush()
        self._waiting = [link for link in self._waiting if not link.connected]


class WssAttacks:
    """They come from another address of loopback than the honest bots do."""

    # Most of the largest request, most of the largest message, a flood of pings, and nothing amiss.
    FIRST_WORDS = (UPGRADE[:-2] + b"a:\r\n" * 4000, UPGRADE + websocket_frame(BINARY, bytes(16384))[:-1],
                   UPGRADE + websocket_frame(PING, bytes(125)) * 200, UPGRADE, UPGRADE)

    def __init__(self, server: str, closer: contextlib.ExitStack) -> None:
        self._port = port_of(server)
        self._closer = closer
        self._tls = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        self._tls.check_hostname = False
        self._tls.verify_mode = ssl.CERT_NONE

    def link(self, first: bytes = UPGRADE) -> WssLink:
        link = WssLink(self._tls, self._connect(), first)
        self._closer.callback(link.close)
        return link

    def stop_reading(self, link: Link) -> None:
        """A link that only flushes has stopped already."""

    def send_junk(self, junk: random.Random) -> None:
        """In place of TLS, as the start of a record, and as a ClientHello."""
        for size in (0, 48, 9000):
            for header in (b"", b"\x16\x03\x01\x40\x00", b"\x16\x03\x01\x00\x30\x01\x00\x00\x2c\x03\x03"):
                with self._connect() as tcp, contextlib.suppress(OSError):
                    tcp.send(header + junk.randbytes(size))

    def stallers(self, count: int) -> WssCrowd:
        return WssCrowd([self.link(self.FIRST_WORDS[i % len(self.FIRST_WORDS)]) for i in range(count)])

    def _connect(self) -> socket.socket:
        tcp = socket.socket()
        tcp.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        tcp.bind(("127.0.0.2", 0))
        tcp.connect(("127.0.0.1", self._port))
        tcp.setblocking(False)
        return tcp


class QuicLink:
    """One peer of the program quic_peers. It has sent its first packet, and does no more until it is told to."""

    def __init__(self, attacks: "QuicAttacks") -> None:
        self._ask = attacks.ask
        self._number = int(self._ask("new")[0])
        self._unread = bytearray()
        self._packets: deque[tuple[int, bytes]] = deque()
        self._unwritten = bytearray()
        self._written = self._unacknowledged = 0
        self.reading = True
        self.connected = False
        self.flush()

    def tell(self, command: str, *words: object) -> list[str]:
        return self._ask(command, self._number, *words)

    def write(self, stream: int, data: bytes) -> None:
        self.tell("write", stream, data.hex())

    def send(self, channel: int, data: bytes) -> None:
        self._unwritten += frame(channel, data)

    def flush(self) -> None:
        """One step sends no more than a window, which would slow a flood down. So this takes as many as it needs."""
        if self._unwritten:
            self._written += len(self._unwritten)
            self.write(PACKET_STREAM, bytes(self._unwritten))
            self._unwritten.clear()
        for _ in range(200):
            self._step()
            if self._unacknowledged <= SEND_WINDOW or not (self.reading and self.connected):
                return
            time.sleep(0.002)

    def _step(self) -> None:
        in_session, unacknowledged, stream, *datagrams = self.tell("step" if self.reading else "step-without-reading")
        self.connected = in_session == "1"
        self._unacknowledged = int(unacknowledged)
        self._unread += bytes.fromhex(stream)
        self._packets += take_frames(self._unread)
        # A datagram starts with its session's number, which is 0, and its class.
        self._packets += [(data[1], data[2:]) for data in map(bytes.fromhex, datagrams)]

    def receive(self) -> Optional[tuple[int, bytes]]:
        if not self._packets:
            time.sleep(0.001)
            self.flush()
        return self._packets.popleft() if self._packets else None

    def bytes_sent(self) -> int:
        return self._written - self._unacknowledged


class QuicCrowd:
    """Pumping finishes QUIC's handshakes. Then a peer asks for nothing, writes junk, or opens a session."""

    def __init__(self, links: list[QuicLink]) -> None:
        self._waiting = links
        self._begun = False
        self.connected = 0

    def pump(self, junk: random.Random) -> None:
        for index, link in enumerate(self._waiting):
            if not self._begun:
                self._begin(link, index % 5, junk)
            link.flush()
            self.connected += link.connected
            if link.connected and self.connected % 2 == 0:
                link.send(RELIABLE, PREAMBLE + junk.randbytes(32))
                link.flush()
        self._begun = True
        self._waiting = [link for link in self._waiting if not link.connected]

    @staticmethod
    def _begin(link: QuicLink, kind: int, junk: random.Random) -> None:
        if kind == 1:
            link.write(REQUEST_STREAM, b"\x01\x5f\xff" + junk.randbytes(8000))  # Most of the largest HEADERS frame.
        elif kind == 2:
            link.write(CONTROL_STREAM, b"\x00" + junk.randbytes(2000))
        elif kind >= 3:
            link.tell("session")


class QuicAttacks:
    def __init__(self, server: str, program: str, sender: socket.socket, closer: contextlib.ExitStack) -> None:
        self._server = server
        self._sender = sender
        self._peers = closer.enter_context(
            subprocess.Popen([program, server], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True))

    def ask(self, *words: object) -> list[str]:
        assert self._peers.stdin and self._peers.stdout
        print(*words, file=self._peers.stdin, flush=True)
        answer: str = self._peers.stdout.readline()
        assert answer, "quic_peers has ended"
        return answer.rstrip("\n").split(" ")

    def link(self) -> QuicLink:
        link = QuicLink(self)
        link.tell("session")
        return link

    def stop_reading(self, link: Link) -> None:
        assert isinstance(link, QuicLink)
        link.reading = False

    def send_junk(self, junk: random.Random) -> None:
        # An Initial packet of version 1, with an id for the server, no other id, no token, and 1,200 bytes more.
        send_junk(self._sender, self._server, junk, b"\xc0\0\0\0\x01\x08" + junk.randbytes(8) + b"\0\0\x44\xb0")

    def stallers(self, count: int) -> QuicCrowd:
        return QuicCrowd([QuicLink(self) for _ in range(count)])
