"""Reads the packets on a tape as docs/protocol.md describes them, with none of the library's code."""

from dataclasses import dataclass
from pathlib import Path
from typing import Iterator

import flat
from schemas import Schema

CALM_UNTIL_MS = 3300
SCALARS = {"tag": "B", "byte": "b", "ubyte": "B"}


@dataclass
class Packet:
    at: int  # When it arrives, in milliseconds.
    port: str
    peer: int
    channel: int
    data: bytes


class Bits:
    def __init__(self, data: bytes) -> None:
        self.rest = int.from_bytes(data, "little")

    def take(self, count: int) -> int:
        self.rest, value = divmod(self.rest, 1 << count)
        return value

    def optional(self, count: int) -> int:
        return self.take(count * self.take(1))


def packets(tape: Path) -> list[Packet]:
    return [Packet(int(at), port, int(peer), int(what), bytes.fromhex(data))
            for at, port, peer, what, data in map(str.split, tape.read_text().splitlines()) if what.isdigit()]


def states(tape: Path) -> list[Packet]:
    return [each for each in packets(tape) if each.channel == 1 and each.port != "host"]


def replies(tape: Path) -> list[Packet]:
    return [each for each in packets(tape) if each.channel == 1 and each.port == "host"]


def calm_updates(tape: Path) -> set[str]:
    """The packed states without their headers, from the part of the harbour that leaves a scheduler no choice."""
    found = set()
    for state in states(tape):
        bits = Bits(state.data[4:])
        for size in (22, 12):
            bits.optional(size)
        if 1100 < state.at < CALM_UNTIL_MS:
            found.add(f"{bits.rest:x}")
    return found


def confirmation(state: Packet, packed: bool) -> tuple[int, int]:
    """A state's sequence, and the newest frame of input that it says has arrived, or 0."""
    if not packed:
        body = flat.root(state.data).table(1)
        return body.number(0, "H"), body.number(2, "I") % 65536 + body.number(3, "B")
    bits = Bits(state.data)
    sequence, _ = bits.take(16), bits.take(16)
    return sequence, sum(divmod(bits.optional(22), 65536))


def frames(reply: Packet, packed: bool) -> tuple[int, range]:
    """The sequence that a reply without resyncs answers, and the numbers of its frames."""
    if packed:
        bits = Bits(reply.data)
        sequence = bits.take(16)
        bits.take(32 * bits.take(4) + 1)
        count = bits.take(6)
        first = bits.take(32)
    else:
        body = flat.root(reply.data).table(1)
        sequence, count, first = body.number(0, "H"), body.length(4), body.number(3, "I")
    return sequence, range(first, first + count)


def vocabulary(schema: Schema) -> set[str]:
    """Every field of a table, and every member of an enum or a union."""
    return ({f"{name}.{field}" for name, each in schema.objects.items() if not each.struct_layout
             for field in each.fields}
            | {f"{name}.{member}" for name, enum in schema.enums.items() for member in enum.members})


def spoken(schema: Schema, name: str, table: flat.Table) -> Iterator[str]:
    """The part of the vocabulary that a table uses. A field at its default does not count."""
    for key, field in schema.objects[name].fields.items():
        type = field.type
        if type.base in SCALARS and type.name:
            value = table.number(field.id, SCALARS[type.base], field.default[0])
            [(member, inner)] = [(member, inner) for member, (number, inner) in schema.enums[type.name].members.items()
                                 if number == value]
            yield f"{type.name}.{member}"
            if inner:
                yield from spoken(schema, inner, table.table(field.id + 1))
        if table.length(field.id) if type.base in ("vector", "string") else table.place(field.id):
            yield f"{name}.{key}"
        if type.element == "object" and not schema.objects[type.name].struct_layout:
            for element in table.tables(field.id):
                yield from spoken(schema, type.name, element)


def ring_kind(packet: Packet) -> int:
    return packet.data[0] & 31


def ring_sender(packet: Packet) -> str:
    """A link's peer has the caller's number plus one as its hundreds, and the listener's as its tens."""
    return f"player{packet.peer // 100 - 1 if packet.port.startswith('ring') else packet.peer // 10 % 10}"
