"""Two things to put between a test's own client and server, on loopback. Each runs only inside its `pump`."""

import hashlib
import select
import socket
from typing import Any, Callable, Optional, Protocol

import enet
from dissononce.cipher.chachapoly import ChaChaPolyCipher
from dissononce.dh.x25519.x25519 import X25519DH
from dissononce.hash.sha256 import SHA256Hash
from dissononce.processing.handshakepatterns.interactive.NX import NXHandshakePattern
from dissononce.processing.impl.cipherstate import CipherState
from dissononce.processing.impl.handshakestate import HandshakeState
from dissononce.processing.impl.symmetricstate import SymmetricState
from dissononce.processing.modifiers.psk import PSKPatternModifier

PREAMBLE = b"NoiseNX\x01"
CHANNELS = 3
ROUNDS = 100


def port_of(address: str) -> int:
    return int(address.rsplit(":", 1)[1])


class RecordingRelay:
    """Passes one client's datagrams to a server and back, and keeps them. `tamper` may give others in their place."""

    def __init__(self, held: socket.socket, server: str) -> None:
        self._socket = held
        self._client: Any = None
        self.server = server
        self.datagrams: list[bytes] = []
        self.tamper: Callable[[bytes, bool], list[bytes]] = lambda data, to_client: [data]

    def send_to_client(self, data: bytes) -> None:
        self._socket.sendto(data, self._client)

    def pump(self) -> None:
        server = ("127.0.0.1", port_of(self.server))
        for _ in range(ROUNDS):
            if not select.select([self._socket], [], [], 0.002)[0]:
                continue
            data, sender = self._socket.recvfrom(65536)
            self.datagrams.append(data)
            if sender != server:
                self._client = sender
            for datagram in self.tamper(data, sender == server):
                self._socket.sendto(datagram, self._client if sender == server else server)


class Link(Protocol):
    """One end of a connection that carries packets, each on a channel."""

    connected: bool

    def send(self, channel: int, data: bytes) -> None: ...

    def flush(self) -> None:
        """Sends what it can, and takes no packet."""

    def receive(self) -> Optional[tuple[int, bytes]]:
        """Takes at most one event."""

    def bytes_sent(self) -> int: ...


class EnetLink:
    """Connects to the server, or waits for one client if there is none."""

    def __init__(self, server: Optional[str] = None) -> None:
        self._host = enet.Host(enet.Address(b"127.0.0.1", 0), 1, CHANNELS, 0, 0)
        self._peer: Any = None
        self.address = f"127.0.0.1:{self._host.address.port}"
        self.connected = False
        if server is not None:
            self._host.connect(enet.Address(b"127.0.0.1", port_of(server)), CHANNELS)

    def send(self, channel: int, data: bytes) -> None:
        flag = enet.PACKET_FLAG_RELIABLE if channel == 0 else enet.PACKET_FLAG_UNSEQUENCED
        self._peer.send(channel, enet.Packet(data, flag))

    def flush(self) -> None:
        self._host.flush()

    def receive(self) -> Optional[tuple[int, bytes]]:
        event = self._host.service(1)
        if event.type == enet.EVENT_TYPE_CONNECT:
            self._peer, self.connected = event.peer, True
        return (event.channelID, event.packet.data) if event.type == enet.EVENT_TYPE_RECEIVE else None

    def bytes_sent(self) -> int:
        return int(self._host.totalSentData)


class NoiseEnd:
    """One end of an encrypted link as docs/protocol.md describes it, made of dissononce and a plain link alone."""

    def __init__(self, link: Link, initiator: bool, match_key: str = "") -> None:
        self.link = link
        self._initiator = initiator
        self.identity = X25519DH().generate_keypair()
        self.noise = HandshakeState(SymmetricState(CipherState(ChaChaPolyCipher()), SHA256Hash()), X25519DH())
        pattern = PSKPatternModifier(0).modify(NXHandshakePattern()) if match_key else NXHandshakePattern()
        psks = [hashlib.sha256(match_key.encode()).digest()]
        self.noise.initialize(pattern, self._initiator, PREAMBLE, s=self.identity, psks=psks)
        self._initiated = False
        self._sending: Any = None
        self._receiving: Any = None
        self._sent = [0] * CHANNELS
        self.open = False
        self.channels_heard: set[int] = set()

    def send(self, channel: int, plain: bytes) -> None:
        counter = self._sent[channel]
        self._sent[channel] += 1
        self._sending.set_nonce(channel << 62 | counter)
        self.link.send(channel, counter.to_bytes(3, "little") + self._sending.encrypt_with_ad(b"", plain))

    def receive(self) -> Optional[tuple[int, bytes]]:
        """Takes at most one event. Raises for a packet that does not decrypt."""
        packet = self.link.receive()
        if self._initiator and self.link.connected and not self._initiated:
            self._initiated = True
            self._write_handshake()
        if packet and self._receiving is None:
            self._read_handshake(packet[1])
        elif packet:
            channel, data = packet
            self._receiving.set_nonce(channel << 62 | int.from_bytes(data[:3], "little"))
            plain = self._receiving.decrypt_with_ad(b"", data[3:])
            if self.open:
                self.channels_heard.add(channel)
                return channel, plain
            self.open = (channel, plain) == (0, b"")
        return None

    def _write_handshake(self) -> Any:
        message = bytearray()
        ciphers = self.noise.write_message(b"", message)
        self.link.send(0, PREAMBLE + bytes(message))
        return ciphers

    def _read_handshake(self, data: bytes) -> None:
        assert data.startswith(PREAMBLE)
        ciphers = self.noise.read_message(data[len(PREAMBLE):], bytearray())
        if self._initiator:
            self._sending, self._receiving = ciphers
            self.send(0, b"")
            self.open = True
        else:
            self._receiving, self._sending = self._write_handshake()


class DecryptingRelay:
    """A server to one client and a client to the server, which decrypts each packet and encrypts it again."""

    def __init__(self, server: str, match_key: str = "") -> None:
        listening = EnetLink()
        self.address = listening.address
        self.front = NoiseEnd(listening, False, match_key)
        self.back = NoiseEnd(EnetLink(server), True, match_key)

    def passes_to_client(self, channel: int) -> bool:
        """Asked about each of the server's packets. A subclass may refuse some, which loses them."""
        return True

    def pump(self) -> None:
        for _ in range(ROUNDS):
            if packet := self.front.receive():
                self.back.send(*packet)
            if (packet := self.back.receive()) and self.passes_to_client(packet[0]):
                self.front.send(*packet)
