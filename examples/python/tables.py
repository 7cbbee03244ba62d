"""Turns flatc's objects into bytes and back.

flatc's Python has no type annotations, and makes a module for each table. Only this file imports those modules. The
others call it for everything that they send or receive, and know flatc's objects as `Table`.
"""

import importlib
from typing import Any

import flatbuffers

# An object of flatc's object API, such as JoinT. Its attributes are the table's fields, which mypy cannot check.
Table = Any


def generated(name: str, suffix: str = "") -> Any:
    """flatc's class for a qualified name, such as cubes.Refusal."""
    return getattr(importlib.import_module(name), name.rpartition(".")[2] + suffix)


def make(name: str, /, **fields: object) -> Table:
    table = generated(name, "T")()
    for field, value in fields.items():
        getattr(table, field)  # A misspelt field would otherwise be left out silently.
        setattr(table, field, value)
    return table


def pack(table: Table) -> bytes:
    builder = flatbuffers.Builder(256)
    builder.Finish(table.Pack(builder))
    return bytes(builder.Output())


def unpack(name: str, data: bytes) -> Table:
    return generated(name, "T").InitFromObj(generated(name).GetRootAs(data))


def enum_name(enum: str, value: int) -> str:
    names = {number: name for name, number in vars(generated(enum)).items() if isinstance(number, int)}
    return names.get(value, str(value))


def type_hash(name: str) -> int:
    """32-bit FNV-1a, by which the wire names a game's table."""
    value = 2166136261
    for byte in name.encode():
        value = (value ^ byte) * 16777619 % 2**32
    return value


def wrap(kind: str, /, **fields: object) -> bytes:
    """Makes the table of protocol.fbs that `kind` names, and returns the bytes of an envelope around it."""
    body_type = getattr(generated("replicate.protocol.Body"), kind)
    body = make(f"replicate.protocol.{kind}", **fields)
    return pack(make("replicate.protocol.Envelope", bodyType=body_type, body=body))


def unwrap(data: bytes) -> tuple[str, Table]:
    """Returns the name of the table in an envelope, and that table."""
    envelope = unpack("replicate.protocol.Envelope", data)
    return enum_name("replicate.protocol.Body", envelope.bodyType), envelope.body
