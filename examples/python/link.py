"""Carries envelopes to and from the server, encrypted, on three channels of ENet.

Client.step() sends and receives through this. It can also drop unreliable packets, to simulate loss.
"""

import random
import time
from typing import Iterator, Optional

import enet

from noise import Handshake
from pieces import Joiner, cut
from tables import Table, unwrap

CHANNELS = 3
RELIABLE, STATE = 0, 1
HOST_CLOSED, LEFT, KEY_MISMATCH = 12, 13, 17
PATIENCE = 10.0  # Seconds of silence after which the client gives up.


class Closed(ConnectionError):
    """The server ended the connection, with one of the codes in docs/protocol.md."""

    def __init__(self, code: int, reason: str) -> None:
        super().__init__(f"{reason} (code {code})")
        self.code = code


class Link:
    def __init__(self, host: str, port: int, pin: Optional[bytes], loss: float) -> None:
        """Returns once the handshake is done. `loss` is the share of unreliable packets to drop, each way."""
        self._loss = loss
        self._pieces = Joiner()
        self._enet = enet.Host(None, 1, CHANNELS, 0, 0)
        self._peer = self._enet.connect(enet.Address(host.encode(), port), CHANNELS)
        self._await(enet.EVENT_TYPE_CONNECT)

        handshake = Handshake()
        self._transmit(RELIABLE, handshake.greeting())
        self._seal, key = handshake.finish(self._await(enet.EVENT_TYPE_RECEIVE).packet.data)
        if pin is not None and key != pin:
            self.close(KEY_MISMATCH)
            raise ConnectionError(f"the server's key is x25519-public:{key.hex()}, and not the pinned one")
        self.send(RELIABLE, b"")
        self._heard = time.monotonic()

    def send(self, channel: int, envelope: bytes) -> None:
        for plain in cut(envelope) if channel == RELIABLE else [envelope]:
            packet = self._seal.seal(channel, plain)
            if not self._loses(channel):
                self._transmit(channel, packet)

    def receive(self, until: float) -> Iterator[tuple[int, str, Table]]:
        """Yields the channel, kind and body of each envelope that comes before time.monotonic() is `until`."""
        while (event := self._service(until)).type == enet.EVENT_TYPE_RECEIVE:
            channel = event.channelID
            if self._loses(channel):
                continue
            plain = self._seal.open(channel, event.packet.data)
            if plain is None:
                if channel == RELIABLE:
                    raise ConnectionError("a reliable packet was not authentic")
                continue
            self._heard = time.monotonic()
            kind, body = unwrap(plain)
            if kind != "Piece":
                yield channel, kind, body
            elif whole := self._pieces.add(body):
                yield channel, *unwrap(whole)
        if time.monotonic() - self._heard > PATIENCE:
            raise ConnectionError("the server fell silent")

    def close(self, code: int = LEFT) -> None:
        self._peer.disconnect_now(code)

    def _loses(self, channel: int) -> bool:
        return channel != RELIABLE and random.random() < self._loss

    def _transmit(self, channel: int, packet: bytes) -> None:
        flag = enet.PACKET_FLAG_RELIABLE if channel == RELIABLE else enet.PACKET_FLAG_UNSEQUENCED
        self._peer.send(channel, enet.Packet(packet, flag))

    def _service(self, until: float) -> enet.Event:
        event = self._enet.service(max(0, round((until - time.monotonic()) * 1000)))
        if event.type == enet.EVENT_TYPE_DISCONNECT:
            raise Closed(event.data, "the server disconnected")
        return event

    def _await(self, event_type: int) -> enet.Event:
        event = self._service(time.monotonic() + PATIENCE)
        if event.type != event_type:
            raise ConnectionError("the server did not answer")
        return event
