"""The client's side of the Noise handshake, and the encryption of every packet after it.

link.py runs the handshake once, when ENet has connected, and then passes each packet through the Seal.
"""

from typing import Optional

from dissononce.cipher.chachapoly import ChaChaPolyCipher
from dissononce.dh.x25519.x25519 import X25519DH
from dissononce.exceptions.decrypt import DecryptFailedException
from dissononce.hash.sha256 import SHA256Hash
from dissononce.processing.handshakepatterns.interactive.NX import NXHandshakePattern
from dissononce.processing.impl.cipherstate import CipherState
from dissononce.processing.impl.handshakestate import HandshakeState
from dissononce.processing.impl.symmetricstate import SymmetricState

PREAMBLE = b"NoiseNX\x01"
ANSWER_SIZE = 104
COUNTER_SIZE = 3
COUNTER_RANGE = 1 << 24
WINDOW = 1024


class Seal:
    def __init__(self, sending: CipherState, receiving: CipherState) -> None:
        self._sending = sending
        self._receiving = receiving
        self._sent = [0, 0, 0]
        self._expected = [0, 0, 0]
        # For each channel, bit i is set if the packet whose counter is i below the newest has arrived.
        self._seen = [0, 0, 0]

    def seal(self, channel: int, plain: bytes) -> bytes:
        counter = self._sent[channel]
        self._sent[channel] += 1
        self._sending.set_nonce(channel << 62 | counter)
        sealed: bytes = self._sending.encrypt_with_ad(b"", plain)
        return (counter % COUNTER_RANGE).to_bytes(COUNTER_SIZE, "little") + sealed

    def open(self, channel: int, packet: bytes) -> Optional[bytes]:
        """Decrypts a packet. Returns None for one that is forged, repeated or too old.

        A packet carries only the low 24 bits of its counter. The whole counter is taken to be the first one with those
        bits, counting from the start of the replay window. On channel 0, which is reliable, it must be the very next.
        """
        expected = self._expected[channel]
        oldest = max(0, expected - WINDOW)
        counter = oldest + (int.from_bytes(packet[:COUNTER_SIZE], "little") - oldest) % COUNTER_RANGE
        age = expected - 1 - counter
        if (channel == 0 and counter != expected) or (age >= 0 and self._seen[channel] >> age & 1):
            return None
        self._receiving.set_nonce(channel << 62 | counter)
        try:
            plain: bytes = self._receiving.decrypt_with_ad(b"", packet[COUNTER_SIZE:])
        except DecryptFailedException:
            return None
        if age >= 0:
            self._seen[channel] |= 1 << age
        else:
            self._seen[channel] = (self._seen[channel] << -age | 1) % (1 << WINDOW)
            self._expected[channel] = counter + 1
        return plain


class Handshake:
    def __init__(self) -> None:
        self._state = HandshakeState(SymmetricState(CipherState(ChaChaPolyCipher()), SHA256Hash()), X25519DH())
        self._state.initialize(NXHandshakePattern(), True, PREAMBLE)

    def greeting(self) -> bytes:
        packet = bytearray(PREAMBLE)
        self._state.write_message(b"", packet)
        return bytes(packet)

    def finish(self, answer: bytes) -> tuple[Seal, bytes]:
        """Returns the seal and the server's public key."""
        if len(answer) != ANSWER_SIZE or not answer.startswith(PREAMBLE):
            raise ConnectionError("the server did not answer with Noise's handshake")
        try:
            sending, receiving = self._state.read_message(answer[len(PREAMBLE):], bytearray())
        except (DecryptFailedException, ValueError):
            raise ConnectionError("the server's handshake is not authentic") from None
        return Seal(sending, receiving), self._state.rs.data
