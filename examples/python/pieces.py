"""Cuts a reliable envelope that is too large for one packet into pieces, and joins the pieces that the host sends.

link.py calls this as it sends and receives.
"""

from typing import Optional

from tables import Table, wrap

MAX_PACKET = 1200
PIECE_SIZE = 1024


def cut(envelope: bytes) -> list[bytes]:
    if len(envelope) <= MAX_PACKET:
        return [envelope]
    starts = range(0, len(envelope), PIECE_SIZE)
    return [wrap("Piece", total=len(envelope), bytes=envelope[start:start + PIECE_SIZE]) for start in starts]


class Joiner:
    def __init__(self) -> None:
        self._data = bytearray()

    def add(self, piece: Table) -> Optional[bytes]:
        """Returns the whole envelope if this was its last piece, and otherwise None."""
        self._data += bytes(piece.bytes)
        if len(self._data) < piece.total:
            return None
        whole, self._data = bytes(self._data), bytearray()
        return whole
