"""Writes the few envelopes of schemas/protocol.fbs that the hostile clients send."""

import struct
from typing import NamedTuple, Union

JOIN, MESSAGE, PIECE = 1, 4, 7


class Table(NamedTuple):
    buffer: bytes


def _aligned(data: bytes) -> bytes:
    return data + bytes(-len(data) % 8)


def table(*fields: Union[int, bytes, Table]) -> Table:
    """A FlatBuffer with these fields, in the schema's order. Each takes 8 bytes, which suits every unsigned integer."""
    places = range(8, 8 + 8 * len(fields), 8)
    vtable = struct.pack(f"<{2 + len(fields)}H", 4 + 2 * len(fields), places.stop, *places)
    root = len(_aligned(bytes(4) + vtable))
    head = _aligned(struct.pack("<I", root) + vtable) + struct.pack("<Q", root - 4)
    tail = b""
    for place, field in zip(places, fields):
        to_tail_end = places.stop - place + len(tail)
        if isinstance(field, int):
            head += struct.pack("<Q", field)
        elif isinstance(field, Table):
            head += struct.pack("<Q", to_tail_end + int.from_bytes(field.buffer[:4], "little"))
            tail += field.buffer
        else:
            head += struct.pack("<Q", to_tail_end + 4)
            tail += _aligned(struct.pack("<II", 0, len(field)) + field + b"\0")
    return Table(head + tail)


def type_key(name: str) -> int:
    key = 0x811C9DC5
    for byte in name.encode():
        key = (key ^ byte) * 0x01000193 % 2**32
    return key


def join(fingerprint: int) -> bytes:
    return table(JOIN, table(1, fingerprint, b"", 0, table().buffer)).buffer


def message(key: int, ticket: int) -> bytes:
    """With every field at its default."""
    return table(MESSAGE, table(key, ticket, 0, table().buffer)).buffer


def piece(total: int, size: int) -> bytes:
    return table(PIECE, table(total, bytes(size))).buffer
