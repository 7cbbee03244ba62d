"""Receives the host's state packets.

Client.step() passes each one here as it arrives. This drops the packets that are stale or repeated, applies the others
to the mirror, and remembers them for the next reply to acknowledge. Updates that are too large for one packet come in
parts, which are joined here.
"""

from dataclasses import dataclass, field
from typing import Optional

from mirror import Mirror
from tables import Table, unwrap

ACK_WORDS = 8
ACK_BITS = 32 * ACK_WORDS


def ahead(a: int, b: int) -> int:
    """Returns how far a is past b, going by their low 16 bits. The result is negative if a is before b."""
    return (a - b + 0x8000) % 0x10000 - 0x8000


@dataclass
class Lane:
    """An envelope that is arriving in parts."""

    tick: int
    data: bytearray
    # Bit i is set while byte i has not come.
    missing: int = field(init=False)

    def __post_init__(self) -> None:
        self.missing = (1 << len(self.data)) - 1

    def add(self, offset: int, data: bytes) -> bool:
        """Stores a part. Returns True only for the part that makes the envelope whole."""
        was_missing = self.missing
        self.data[offset:offset + len(data)] = data
        self.missing &= ~((1 << len(data)) - 1 << offset)
        return bool(was_missing) and not self.missing


class StateReceiver:
    def __init__(self, mirror: Mirror, welcome_tick: int) -> None:
        self._mirror = mirror
        self._lanes: dict[int, Lane] = {}
        self._tick = welcome_tick
        self.sequence = (welcome_tick - 1) % 0x10000
        # Bit i is set if the packet i before `sequence` was applied.
        self._applied = 0

    def receive(self, state: Table) -> bool:
        """Applies a packet. Returns False if it was dropped, for being a repeat or from an earlier tick."""
        ticks = ahead(state.tick, self._tick)
        if ticks < 0 or not self._note(state.sequence):
            return False
        self._tick += ticks
        for update in state.updates or []:
            self._mirror.apply(update)
        for part in state.parts or []:
            if whole := self._add_part(part):
                for update in whole.updates:
                    self._mirror.apply(update)
        return True

    def applied(self) -> list[int]:
        """Returns the acknowledgement bits as the 32-bit words of a reply."""
        return [self._applied >> 32 * word & 0xFFFFFFFF for word in range(ACK_WORDS)] if self._applied else []

    def _note(self, sequence: int) -> bool:
        """Marks a packet as applied. Returns False if it already was, or is too old to acknowledge."""
        age = ahead(self.sequence, sequence)
        if age < 0:
            self.sequence = sequence
            self._applied = (self._applied << -age | 1) % (1 << ACK_BITS)
            return True
        if age >= ACK_BITS or self._applied >> age & 1:
            return False
        self._applied |= 1 << age
        return True

    def _add_part(self, part: Table) -> Optional[Table]:
        made = self._tick - part.age
        lane = self._lanes.get(part.lane)
        if lane is None or lane.tick != made:
            lane = self._lanes[part.lane] = Lane(made, bytearray(part.total))
        return unwrap(bytes(lane.data))[1] if lane.add(part.offset, bytes(part.bytes)) else None
