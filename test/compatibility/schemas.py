"""Reads a FlatBuffers schema as flatc compiles it, and says what a later one breaks.

`flatc --conform` will not do: it lets a field be removed, deprecated or made required, and a struct grow.
"""

import os
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Iterator

import flat

# BaseType of FlatBuffers' reflection.fbs, which also gives the ids of the fields that are read here.
BASE_TYPES = "none tag bool byte ubyte short ushort int uint long ulong float double string vector object union array"


@dataclass
class Type:
    base: str
    element: str
    name: str  # Of the table, struct, enum or union, if it is one or holds them.
    length: int


@dataclass
class Field:
    id: int
    type: Type
    default: tuple[int, float]
    deprecated: bool
    required: bool
    optional: bool


@dataclass
class Object:
    struct_layout: tuple[int, ...]  # Alignment and size. Empty for a table.
    fields: dict[str, Field]


@dataclass
class Enum:
    base: str
    members: dict[str, tuple[int, str]]  # The value, and a union's table.


@dataclass
class Schema:
    root: str
    identifier: str
    objects: dict[str, Object]
    enums: dict[str, Enum]


def load(path: Path) -> Schema:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([os.environ["FLATC"], "-b", "--schema", "-o", folder, path], check=True)
        schema = flat.root((Path(folder) / f"{path.stem}.bfbs").read_bytes())
    objects, enums = schema.tables(0), schema.tables(1)

    def type_of(type: flat.Table) -> Type:
        base, element = (BASE_TYPES.split()[type.number(id, "b")] for id in (0, 1))
        index = type.number(2, "i", -1)
        name = "" if index < 0 else (objects if "object" in (base, element) else enums)[index].text(0)
        return Type(base, element, name, type.number(3, "H"))

    def field_of(field: flat.Table) -> Field:
        return Field(field.number(2, "H"), type_of(field.table(1)), (field.number(4, "q"), field.number(5, "d")),
                     *(bool(field.number(id, "B")) for id in (6, 7, 11)))

    def object_of(object: flat.Table) -> Object:
        layout = (object.number(3, "i"), object.number(4, "i")) if object.number(2, "B") else ()
        return Object(layout, {field.text(0): field_of(field) for field in object.tables(1)})

    def enum_of(enum: flat.Table) -> Enum:
        members = {member.text(0): (member.number(1, "q"), type_of(member.table(3)).name if member.place(3) else "")
                   for member in enum.tables(1)}
        return Enum(type_of(enum.table(3)).base, members)

    return Schema(schema.table(4).text(0), schema.text(2) if schema.place(2) else "",
                  {each.text(0): object_of(each) for each in objects}, {each.text(0): enum_of(each) for each in enums})


def facts(schema: Schema) -> Iterator[tuple[str, object]]:
    yield "the root", (schema.root, schema.identifier)
    for name, each in schema.objects.items():
        # A table may gain fields, unless they are required. A struct may gain none, even in its padding.
        yield name, (each.struct_layout, [key for key, field in each.fields.items()
                                          if field.required or each.struct_layout])
        yield from ((f"{name}.{key}", field) for key, field in each.fields.items())
    for name, enum in schema.enums.items():
        yield name, enum.base
        yield from ((f"{name}.{key}", member) for key, member in enum.members.items())


def breaks(old: Schema, new: Schema) -> list[str]:
    now = dict(facts(new))
    return [f"{name} was {fact}, and is {now.get(name, 'gone')}" for name, fact in facts(old) if now.get(name) != fact]
